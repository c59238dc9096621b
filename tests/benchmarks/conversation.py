"""A long conversation. Usage: python -m tests.benchmarks.conversation [long] [opening]

`long` runs `banyan -p` against a scripted server in this process. Banyan's own time for a step is from the server's
last byte to the arrival of the next request, so it includes the tool and the provider library. `opening` needs a
display, or QT_QPA_PLATFORM=offscreen.
"""

import asyncio
import gc
import json
import os
import random
import statistics
import sys
import time
from collections import defaultdict
from itertools import pairwise

from banyan_desktop.kernel.state.mail import MailKind
from banyan_desktop.kernel.state.step_records import MessageStep, ReplyStep
from tests.benchmarks.kernel import project
from tests.support import scripted_server
from tests.support.harness import is_paired, repository, results, shell, write
from tests.support.scripted_server import call, say

STEPS, WINDOW, MESSAGES = 500, 32_000, 5000
DETAIL = "The spare key is under the heron statue."


def source(seed, lines):
    chance = random.Random(seed)
    words = ["total", "rows", "invoice", "amount", "parse", "export", "filter", "date", "cents", "ledger"]
    return "".join(
        f"{'_'.join(chance.sample(words, 2))} = {chance.choice(words)}({chance.randrange(999)})\n" for _ in range(lines)
    )


def long():
    chance = random.Random(1)
    files = {f"src/m{number}.py": source(number, chance.choice([15, 30, 60, 120])) for number in range(300)}
    files["notes.txt"] = f"{source(0, 30)}# {DETAIL}\n{source(1, 30)}"
    kinds = chance.choices(["read", "grep", "write", "run"], [70, 10, 10, 10], k=STEPS)
    make = {
        "read": lambda number: call("read_file", path=f"src/m{chance.randrange(300)}.py"),
        "grep": lambda number: call("grep", pattern=rf"cents\({number}\)"),
        "write": lambda number: write(f"out/n{number % 20}.py", source(number, 20)),
        "run": lambda number: shell(f"head -20 src/m{number % 300}.py"),
    }
    turns = [make[kind](number) for number, kind in enumerate(kinds)]
    turns[4], kinds[4] = call("read_file", path="notes.txt"), "read"
    # The server keeps every request, and collecting among those would count as Banyan's time.
    gc.disable()
    arrived, left = [], []
    handle, stream = scripted_server.Handler.do_POST, scripted_server.Handler._stream
    scripted_server.Handler.do_POST = lambda self: (arrived.append(time.perf_counter()), handle(self))
    scripted_server.Handler._stream = lambda *given: (stream(*given), left.append(time.perf_counter()))
    with project(None) as cli:
        repository(cli.folder, files)
        cli("model", "set", "heavy", "--window", WINDOW)
        cli.server.window = WINDOW
        cli.script("work", *turns, call("history", query="where is the spare key"), say("Done."))
        process = cli.fresh_process("-p", "Do work.")
        error = process.communicate()[1]
        assert process.returncode == 0, error[-2000:]
        bodies = cli.server.requests
    sent = [json.dumps([body["tools"], body["messages"]]).encode() for body in bodies]
    repeated = sum(len(os.path.commonprefix(pair)) for pair in pairwise(sent))  # noqa: RUF071
    print(f"{len(bodies)} requests; the largest has {max(map(len, sent)) // 4:,} tokens; {cli.server.refused} refused")
    print(f"Calls parted from their results: {sum(not is_paired(body) for body in bodies)}")
    print(
        f"Step 5 had left the request: {DETAIL.encode() not in sent[-2]}; recalled: {DETAIL in results(bodies[-1])[-1]}"
    )
    print(f"Bytes that repeat the previous prefix: {repeated / sum(map(len, sent)):.1%}")
    own = [1000 * (after - before) for before, after in zip(left, arrived[1:], strict=False)][:STEPS]
    print(f"Own time: median {statistics.median(own):.1f} ms, mean {statistics.mean(own):.1f} ms")
    print("By hundred steps:", *(f"{statistics.median(own[at : at + 100]):.1f}" for at in range(0, STEPS, 100)))
    counts = [len(body["messages"]) for body in bodies]
    print("Messages in a request:", *(statistics.median(counts[at : at + 100]) for at in range(0, STEPS, 100)))
    by_kind = defaultdict(list)
    for kind, took in zip(kinds, own, strict=True):
        by_kind[kind].append(took)
    print("By tool:", *(f"{kind} {statistics.median(times):.1f}" for kind, times in by_kind.items()))


def opening():
    import qasync
    from PySide6.QtWidgets import QApplication

    from banyan_desktop.app.banyan import Banyan
    from banyan_desktop.kernel.state import steps
    from banyan_desktop.ui.desktop.application import build_window
    from banyan_desktop.ui.shell.frame import MainWindow
    from banyan_desktop.ui.widgets.markdown import Markdown

    async def time_it(cli, conversations):
        banyan = Banyan()
        (frame := MainWindow(banyan.home)).show()
        window = build_window(banyan, frame, None)
        await window.session.open_project(cli.folder)
        for size, conversation_id in conversations:
            window.session.focus(cli.folder)
            await asyncio.sleep(2)
            started = time.perf_counter()
            window.session.focus(cli.folder, conversation_id)
            while not any(
                f"Answer {size - 1}" in one.toPlainText() and one.isVisible() for one in frame.findChildren(Markdown)
            ):
                await asyncio.sleep(0.002)
            frame.repaint()
            print(f"{size:,} messages open in {1000 * (time.perf_counter() - started):.0f} ms")
        await window.shut_down()

    with project(None) as cli:
        conversations = []
        for size in (MESSAGES, 50, 10 * MESSAGES):
            cli.talk()
            store, root = Banyan().store, cli.turn["conversation"]
            with store.database.transaction():
                task = store.task(root)
                for number in range(1, size, 2):
                    answer = f"Answer {number}, in **short**:\n\n- one\n- two\n\n```python\n{source(number, 8)}```"
                    steps.record(store, task, MessageStep(f"Question {number}?", mail_kind=MailKind.SAY))
                    steps.record(store, task, ReplyStep(answer))
            conversations.append((size, root))
        # The window then starts on a goal, so the first opening also builds the conversation's pane.
        cli.load({"id": "a", "title": "A", "objective": "A."})
        application = QApplication([])
        with qasync.QEventLoop(application) as loop:
            asyncio.set_event_loop(loop)
            loop.run_until_complete(time_it(cli, conversations))


if __name__ == "__main__":
    for part in sys.argv[1:] or ("long", "opening"):
        {"long": long, "opening": opening}[part]()
