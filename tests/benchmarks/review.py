"""Scrolling a 20,000-line difference, and what a conversation is told of a large tree.

QT_QPA_PLATFORM=offscreen python -m tests.benchmarks.review
"""

import asyncio
import gc
import json
import statistics
import time

from tests.benchmarks.kernel import project
from tests.support.harness import FINISH, shell, submit, task
from tests.support.scripted_server import call, say

LINES = 20_000


def prompts():
    with project(None) as cli:
        cli.server.always("# Your task", call("finish", summary="The part is made, and nothing else was touched."))
        for tasks in (5, 200):
            name = f"Goal of {tasks:03}"
            cli.server.script(f"Goal\n{name}", submit(*(task(f"t{number}") for number in range(tasks))))
            cli.server.script(f"Begin {tasks:03}", call("start_goal", goal=name), say("Fine."))
            cli.say(f"Begin {tasks:03}", "--autonomy", "auto-accept")
            cli.say("How did it go?", "-c")
            body = cli.server.requests[-1]
            whole, messages = len(json.dumps(body)), len(json.dumps(body["messages"]))
            print(f"After {tasks} tasks: {whole:,} bytes, of which messages {messages:,}")


def scrolling():
    import qasync
    from PySide6.QtWidgets import QApplication

    from banyan_desktop.app.banyan import Banyan
    from banyan_desktop.ui.desktop.application import build_window
    from banyan_desktop.ui.shell.frame import MainWindow
    from banyan_desktop.ui.widgets.source.diff import PatchView

    async def time_it(cli):
        banyan = Banyan()
        (frame := MainWindow(banyan.home)).show()
        frame.resize(1440, 860)
        window = build_window(banyan, frame, None)
        await window.session.open_project(cli.folder)
        # As the launcher does.
        gc.freeze()
        await asyncio.sleep(2)
        started, gaps = time.perf_counter(), []
        window.session.go("approvals")

        def laid_out():
            views = [view for view in frame.findChildren(PatchView) if view.isVisible()]
            return [view for view in views if view.verticalScrollBar().maximum() > LINES - 100]

        while not laid_out():
            before = time.perf_counter()
            await asyncio.sleep(0.002)
            gaps.append(time.perf_counter() - before)
        print(f"Opens in {1000 * (time.perf_counter() - started):.0f} ms; longest stall {1000 * max(gaps):.0f} ms")
        (view,), frames = laid_out(), []
        for place in range(0, LINES, 40):
            started = time.perf_counter()
            view.verticalScrollBar().setValue(place)
            view.viewport().repaint()
            frames.append(1000 * (time.perf_counter() - started))
        print(
            f"A page: median {statistics.median(frames):.1f} ms, p99 {statistics.quantiles(frames, n=100)[-1]:.1f} ms"
        )
        await window.shut_down()

    with project(None) as cli:
        line = '    total_%d = add(row["amount"], 17) if row else None  # carried over'
        cli.act(shell(f"for n in $(seq {LINES}); do printf '{line}\\n' $n; done > big.py"), FINISH)
        with qasync.QEventLoop(QApplication([])) as loop:
            asyncio.set_event_loop(loop)
            loop.run_until_complete(time_it(cli))


if __name__ == "__main__":
    prompts()
    scrolling()
