"""The window's speed. Usage: python tests/benchmarks/desktop.py [--scratch DIR] [PART...]

It needs a display with a window manager, and the downloaded search model. The 100,000 memories are random words with
random vectors, and the model server is a script in another process.
"""

import argparse
import asyncio
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

MEMORIES = 100_000
ROUNDS = 9
# Each ends at the first paint of a text box that has the keyboard.
BOX = """
import os
from PySide6 import QtWidgets
def painted(box, event):
    if box.hasFocus() and WANTED in type(box).__name__:
        print(flush=True); os._exit(0)
QtWidgets.QPlainTextEdit = type("Box", (QtWidgets.QPlainTextEdit,), {"paintEvent": painted})
"""
LAUNCHES = {
    "a bare window": f"""WANTED = "Box"{BOX}
application, window = QtWidgets.QApplication([]), QtWidgets.QMainWindow()
window.setCentralWidget(QtWidgets.QPlainTextEdit()); window.resize(1440, 880); window.show(); application.exec()""",
    "the whole window": f"WANTED = 'MessageField'{BOX}from banyan_desktop.entry import window; window()",
}


def write_rows(path, seed, count=MEMORIES):
    chance = random.Random(seed)
    words = ["".join(chance.choices("abcdefghilmnoprstu", k=chance.randint(3, 9))) for _ in range(20_000)]
    rows = ({"content": " ".join(chance.choices(words, k=20))} for _ in range(count))
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def prepare(scratch, count=MEMORIES):
    import numpy as np

    from banyan_desktop.app.banyan import Banyan
    from banyan_desktop.memory.embedding.backlog import packed, store_vectors
    from banyan_desktop.memory.embedding.catalog import manifest_of
    from banyan_desktop.settings.memory import DEFAULT_EMBEDDER

    banyan = Banyan()
    if banyan.memory.count():
        return
    banyan.memory.files.import_paths([write_rows(scratch / "rows.jsonl", 1, count)])
    vectors = np.random.default_rng(1).standard_normal((count, 384), np.float32)
    store_vectors(banyan.database, manifest_of(DEFAULT_EMBEDDER).identity, range(1, count + 1), packed(vectors))
    (scratch / "project").mkdir()
    folder = banyan.work.open_project(scratch / "project")
    tasks = [{"id": f"t{n}", "title": f"Task {n}", "objective": "Do it."} for n in range(20)]
    (scratch / "plan.json").write_text(json.dumps({"goal": "Twenty tasks", "tasks": tasks}))
    banyan.work.load_plan(folder, scratch / "plan.json")


def first_line(*command):
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout.readline()
        took = time.perf_counter() - started
        process.communicate()
    return took


def launch(_):
    runs = [[first_line(sys.executable, "-c", code) for code in LAUNCHES.values()] for _ in range(ROUNDS)]
    medians = [statistics.median(column) for column in zip(*runs, strict=True)]
    for name, took in zip(LAUNCHES, medians, strict=True):
        print(f"Launch until {name}: {took:.2f} s, {took / medians[0]:.1f}× bare")


def extended(scratch):
    """Two data folders take turns. One has 20 servers, and a trusted project with 100 skills."""
    banyan, took = Path(sys.executable).with_name("banyan"), {"plain": [], "extended": []}
    for name, count in (("plain", 0), ("extended", 100)):
        (home := scratch / name / "home").mkdir(parents=True, exist_ok=True)
        (project := scratch / name / "project").mkdir(exist_ok=True)
        servers = (f'[mcp_servers.s{n}]\ncommand = "npx"\nargs = ["server-{n}"]\n' for n in range(count // 5))
        (home / "settings.toml").write_text("".join(servers))
        for n in range(count):
            (skill := project / f".agents/skills/skill-{n}").mkdir(parents=True, exist_ok=True)
            (skill / "SKILL.md").write_text(f"---\ndescription: Does job {n}\n---\n" + "Some advice.\n" * 300)
        os.environ["BANYAN_HOME"] = str(home)
        subprocess.run([banyan, "-C", project, "trust", "--yes"], check=True, capture_output=True)
    for _ in range(3 * ROUNDS):
        for name, times in took.items():
            os.environ["BANYAN_HOME"] = str(scratch / name / "home")
            times.append(first_line(sys.executable, "-c", LAUNCHES["the whole window"], scratch / name / "project"))
    plain, more = (statistics.median(times) for times in took.values())
    print(f"The whole window: {plain:.3f} s; with 20 servers and 100 skills {more:.3f} s, {more / plain - 1:+.1%}")


def commands(scratch):
    banyan = Path(sys.executable).with_name("banyan")
    for arguments in (["--version"], ["status", "-C", scratch / "project"]):
        took = statistics.median(first_line(banyan, *arguments) for _ in range(ROUNDS))
        print(f"banyan {arguments[0]}: {took:.3f} s")


def in_window(measure):
    from banyan_desktop.app.desktop.heap import share_one_heap

    share_one_heap()
    import qasync
    from PySide6.QtWidgets import QApplication

    from banyan_desktop.app.banyan import Banyan
    from banyan_desktop.ui.desktop.application import build_window
    from banyan_desktop.ui.desktop.launch import tune_interpreter
    from banyan_desktop.ui.shell.frame import MainWindow

    async def live():
        banyan = Banyan()
        frame = MainWindow(banyan.home)
        frame.show()
        window = build_window(banyan, frame, None)
        await asyncio.sleep(2)
        await measure(window)
        await window.shut_down()

    application = QApplication([])
    application.setStyle("Fusion")
    tune_interpreter()
    with qasync.QEventLoop(application) as loop:
        loop.run_until_complete(live())


def idle(_):
    import psutil
    from PySide6.QtWidgets import QApplication

    async def measure(window):
        window.session.go("memory")
        QApplication.focusWidget().setText("how do we store money")
        await asyncio.sleep(10)
        window.session.go("work")
        await asyncio.sleep(2)
        before = time.process_time()
        await asyncio.sleep(30)
        share = (time.process_time() - before) / 30
        size, count = psutil.Process().memory_info().rss / 1e6, window.session.banyan.memory.count()
        print(f"Idle after a search in {count:,} memories: {size:.0f} MB, {share:.2%} of a core")

    in_window(measure)


def modest(scratch):
    """`idle`, with a tenth of the memories."""
    (folder := scratch / "modest").mkdir(exist_ok=True)
    os.environ["BANYAN_HOME"] = str(folder / "home")
    prepare(folder, MEMORIES // 10)
    subprocess.run([sys.executable, __file__, "--scratch", folder, "idle"], check=True)


def serve(_):
    """Each task hears 40 words a second for three seconds, writes its file, and finishes."""
    sys.path.insert(0, str(Path(__file__).parents[2]))
    from tests.support.scripted_server import ScriptedServer, call, chunk, first_user_message, raw

    def words(body):
        for _ in range(120):
            time.sleep(0.025)
            yield chunk(content="word ")
        name = first_user_message(body).split("Write ")[1].split()[0]
        function = {"name": "write_file", "arguments": json.dumps({"path": name, "content": "done"})}
        yield chunk(tool_calls=[{"index": 0, "id": "one", "type": "function", "function": function}])
        yield from (chunk(finish="tool_calls"), "[DONE]")

    def turn(body):
        return call("finish", summary="Done.") if len(body["messages"]) > 2 else type(raw())(words(body))

    with ScriptedServer() as server:
        server.always("Write ", turn)
        print(server.url, flush=True)
        sys.stdin.read()


def stall(scratch):
    from PySide6.QtCore import Qt, QTimer

    def leaf(name):
        return {"id": name, "title": f"Task {name}", "objective": f"Write {name} now.", "writes": [f"/{name}"]}

    groups = [
        {"id": f"g{g}", "title": f"Group {g}", "tasks": [leaf(f"f{g}-{n}") for n in range(99)]} for g in range(100)
    ]
    (scratch / "big.json").write_text(json.dumps({"goal": "Ten thousand tasks", "tasks": groups}))
    rows = write_rows(scratch / "more.jsonl", 2)

    async def longest_gaps(until):
        moments = [time.perf_counter()]
        timer = QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(lambda: moments.append(time.perf_counter()))
        timer.start()
        await until
        gaps = sorted(1000 * (later - earlier) for earlier, later in pairwise(moments))
        return f"longest stall {gaps[-1]:.0f} ms, 99th percentile {gaps[len(gaps) * 99 // 100]:.0f} ms"

    async def measure(window):
        session, banyan = window.session, window.session.banyan
        await session.call(lambda: banyan.settings.change(lambda settings: setattr(settings, "workers", 8)))
        folder = await session.call(lambda: banyan.work.open_project(scratch / "project"))
        goal_id = await session.call(lambda: banyan.work.load_plan(folder, scratch / "big.json"))
        session.focus(folder, goal_id)
        print("Opening the tree:", await longest_gaps(asyncio.sleep(5)))
        while not window.commands["approve_plan"].isEnabled():
            await asyncio.sleep(0.1)
        window.commands["approve_plan"].trigger()
        print("Starting the goal:", await longest_gaps(asyncio.sleep(10)))
        window.transfers.take([rows])
        print("Eight agents and an import:", await longest_gaps(asyncio.sleep(30)))
        view = await session.call(lambda: banyan.views.goal(goal_id))
        done, stored = sum(task.state == "done" for task in view.work), await session.call(banyan.memory.count)
        print(f"Meanwhile: {done} tasks done, {session.kernel.busy_workers} running, {stored:,} rows imported")

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with (
        subprocess.Popen([sys.executable, __file__, "serve"], **pipes) as server,
        tempfile.TemporaryDirectory() as home,
    ):
        os.environ.update(BANYAN_HOME=home, BANYAN_LLM_BASE_URL=server.stdout.readline().strip())
        in_window(measure)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--scratch", type=Path)
    parser.add_argument("parts", nargs="*", default=["launch", "extended", "commands", "idle", "modest", "stall"])
    options = parser.parse_args()
    if options.parts == ["serve"] or "BANYAN_BENCHMARK" in os.environ:
        globals()[options.parts[0]](options.scratch)
    else:
        with tempfile.TemporaryDirectory() as temporary:
            scratch = (options.scratch or Path(temporary)).resolve()
            scratch.mkdir(exist_ok=True)
            os.environ.update(BANYAN_HOME=str(scratch / "home"), BANYAN_BENCHMARK="1")
            os.environ.update(BANYAN_LLM_BASE_URL="http://nowhere.invalid/v1", BANYAN_HEAVY_MODEL="scripted")
            prepare(scratch)
            # Each in a process of its own, so that none pays for another's imports.
            for part in options.parts:
                subprocess.run([sys.executable, __file__, "--scratch", scratch, part], check=True)
