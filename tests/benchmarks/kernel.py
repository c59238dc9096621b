"""The kernel's speed. Usage: python -m tests.benchmarks.kernel [--scratch DIR] [PART...]

Run it from the checkout. The parts `alone` and `chain` leave out git and the sandbox. The others
run the `banyan` command against a scripted server in this process, whose own CPU time is not counted.
With WEAK_CHECKS=1 each check only looks for a file, so there is nothing to prove by experiment.
"""

import argparse
import asyncio
import itertools
import json
import os
import re
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from unittest import mock

from banyan_desktop.app.banyan import Banyan
from banyan_desktop.kernel.drive import task_driver
from banyan_desktop.kernel.drive.scheduler import Scheduler, WorkerSlots
from banyan_desktop.kernel.run.context import GoalRun
from banyan_desktop.store.leases import Lease
from banyan_desktop.workspace.environment.survey import SandboxGrants, Survey
from banyan_desktop.workspace.git.worktree import Merge
from banyan_desktop.workspace.sandbox.confinement import Sandbox
from tests.support.harness import FINISH, Cli, Hold, put, repository, shell, task, write
from tests.support.scripted_server import ScriptedServer, first_user_message

RESTART = """
import time
from banyan_desktop.cli.main import run
from banyan_desktop.app.runtime import runner
print(time.time(), flush=True)
run(["run"], open_window=None, serve_mcp=None, serve_http=None)
"""


class NoRepository:
    git = folder_git = mock.Mock()
    folder = path = area = Path("nowhere")

    def tree_of(self, *_):
        return "commit"

    tree_with = snapshot = tree_of

    def changes(self, *_):
        return []

    def pick_ignored(self, _):
        return set()

    def renames(self, *_):
        return {}

    read_blobs = renames


class Nowhere:
    """A pool and workspace that hold no files."""

    files, width, pinned_machine, _commits = (), 1, "", itertools.count()

    def __init__(self, *_):
        self.repository = NoRepository()

    def survey_folder(self, *_):
        return "commit"

    snapshot = release_spare = survey_folder
    survey, access, sandbox = Survey(), SandboxGrants, Sandbox("none")

    def has_layer(self, _):
        return False

    async def commit(self, *_):
        return str(next(self._commits))

    async def changes(self, *_):
        return []

    async def merge(self, *, theirs, **_):
        return Merge(theirs, [])


@contextmanager
def project(scratch):
    with tempfile.TemporaryDirectory(dir=scratch) as area, ScriptedServer() as server:
        (folder := Path(area, "project")).mkdir()
        os.environ.update(BANYAN_HOME=f"{area}/home", BANYAN_WORKSPACE=str(folder), BANYAN_EMBEDDER="hashing")
        os.environ.update(BANYAN_LLM_BASE_URL=server.url, BANYAN_HEAVY_MODEL="heavy", BANYAN_FAST_MODEL="fast")
        yield Cli(folder, server, Path(area, "home"))


class NoWorkspace(Nowhere):
    files = mock.Mock()

    async def snapshot(self, *_):
        return "tree"

    reset = close = snapshot


class Instant:
    def __init__(self):
        self.starts = []

    async def execute(self, handle):
        self.starts.append(time.time())
        await handle.hand_in.verify("finish", "Done.", [], None)


def drive_instantly(cli, tasks):
    """The worker, the CPU seconds that driving took, and the journal."""
    cli.start(*tasks)
    banyan, worker, pool = Banyan(), Instant(), Nowhere()
    (goal,) = banyan.store.goals("1")
    (lease := Lease(banyan.database, goal.id)).acquire()
    settings = banyan.settings.load()
    settings.workers = 8
    run = GoalRun(banyan.store, goal.id, lease, pool, banyan.extensions.active(goal.folder), lambda: settings, print)
    before = time.process_time()
    with mock.patch.object(task_driver, "TaskWorkspace", NoWorkspace):
        asyncio.run(Scheduler(run, worker, WorkerSlots()).drive())
    spent = time.process_time() - before
    assert banyan.store.goal(goal.id).state == "done"
    return worker, spent, banyan.store.journal.of_goal(goal.id)


def alone(scratch):
    for size in (100, 1000, 10_000):
        with project(scratch) as cli:
            # Groups of ten, in which each task of the second half needs one of the first.
            leaves = [task(f"t{n}", writes=[f"/f{n}"], after=[f"t{n - 5}"] * (n % 10 >= 5)) for n in range(size)]
            groups = [{"id": f"g{n}", "title": "Group", "tasks": leaves[n : n + 10]} for n in range(0, size, 10)]
            grouped = drive_instantly(cli, groups)[1]
        with project(scratch) as cli:
            flat = drive_instantly(cli, [task(f"t{n}", writes=[f"/f{n}"]) for n in range(size)])[1]
        print(f"{size:,} tasks: {flat / size * 1000:.2f} ms CPU each, {grouped / size * 1000:.2f} ms in groups")


def chain(scratch):
    with project(scratch) as cli:
        worker, _, events = drive_instantly(cli, [task(f"t{n}", after=[f"t{n - 1}"] * (n > 0)) for n in range(1000)])
    ends = [event.at for event in events if event.kind == "task.state" and event.data["state"] == "done"]
    cuts = statistics.quantiles(
        [(start - end) * 1000 for end, start in zip(ends, worker.starts[1:], strict=False)], n=20
    )
    print(f"Done to the dependant's worker starting: p50 {cuts[9]:.1f} ms, p95 {cuts[18]:.1f} ms")


def write_own_file(body, seconds=0, how=write):
    time.sleep(seconds)
    key = re.search(r"Do (\w+)\.", first_user_message(body))[1]
    return FINISH if body["messages"][-1]["role"] == "tool" else how(f"out/{key}", key)


def checked(key, **fields):
    check = f"test -f out/{key}" if os.environ.get("WEAK_CHECKS") else f'test "$(cat out/{key})" = {key}'
    return task(key, writes=[f"/out/{key}"], checks=[check], **fields)


def run_command(cli, workers, prelude="pass"):
    """The CPU seconds of the command and all that it started, and the seconds from first dispatch to the goal's end."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    program = f"{prelude}; from banyan_desktop.entry import main; raise SystemExit(main())"
    subprocess.run([sys.executable, "-c", program, "run", "--workers", workers], check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    assert cli.json("status")["proof"] == ("checked" if os.environ.get("WEAK_CHECKS") else "proven")
    moves = [event.at for event in Banyan().store.journal.where("kind = 'task.state' AND data LIKE '%worker%'")]
    (end,) = Banyan().store.journal.where("kind = 'goal.state' AND data LIKE '%done%'")
    return sum(after[:2]) - sum(before[:2]), end.at - moves[0]


WAYS = {"a file tool": write, "a command": lambda path, text: shell(f"mkdir -p out; echo {text} > {path}")}


def whole(scratch):
    for way, how in WAYS.items():
        with project(scratch) as cli:
            repository(cli.folder, {"src/number.py": "number = 0\n"})
            cli.server.always("", partial(write_own_file, how=how))
            cli.start(*(checked(f"t{n}") for n in range(100)))
            cpu, seconds = run_command(cli, "4")
            print(f"100 tasks, {way}: {cpu / 100 * 1000:.0f} ms CPU each, {seconds:.1f} s in all")


def large(scratch):
    with project(scratch) as cli:
        repository(cli.folder, {f"src/{n // 500}/{n // 25}/{n}.py": f"number = {n}\n" * 40 for n in range(20_000)})
        cli.server.always("", partial(write_own_file, how=WAYS["a command"]))
        cli.start(*(checked(f"t{n}") for n in range(40)))
        started = time.monotonic()
        cpu, _ = run_command(cli, "4")
        print(f"40 tasks, 20,000 files, a command: {time.monotonic() - started:.1f} s in all, {cpu:.1f} s of CPU")


def waves(scratch):
    loaded = "import banyan_desktop.models.hosted.client, banyan_desktop.models.hosted.formats.chat_completions"
    for name, prelude in (("a new process", "pass"), ("the provider's library loaded", loaded)):
        with project(scratch) as cli:
            cli.server.always("", lambda body: write_own_file(body, 1))
            earlier = [[f"t{n}" for n in range(max(wave - 1, 0) * 8, wave * 8)] for wave in range(4)]
            cli.start(*(checked(f"t{n}", after=earlier[n // 8]) for n in range(32)))
            seconds = run_command(cli, "8", prelude)[1]
            print(f"32 tasks in four waves, {name}: {seconds:.2f} s, {seconds / 8:.2f} times the ideal")


def restart(scratch):
    for _ in range(3):
        with project(scratch) as cli:
            put(cli.folder, {"log": ""})
            cli.script("work", shell("echo once >> log"), hold := Hold(), FINISH)
            cli.start(
                task("work", checks=["test $(cat log) = once"]), *(task(f"t{n}", after=["work"]) for n in range(9))
            )
            cli.server.always("", FINISH)
            with cli.fresh_process("run") as process:
                hold.reached.wait()
                process.kill()
            hold.release.set()
            launched = time.time()
            built = json.loads(subprocess.run([sys.executable, "-c", RESTART], capture_output=True).stdout.split()[0])
            (event,) = Banyan().store.journal.where("at > ? AND data LIKE '%worker%' LIMIT 1", built)
            assert cli.result() == {"log": "once\n"}
            print(f"Process start {built - launched:.2f} s, then {event.at - built:.2f} s to the first dispatch")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (alone, chain, whole, large, waves, restart)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*")
    parser.add_argument("--scratch")
    arguments = parser.parse_args()
    for name in arguments.parts or parts:
        parts[name](arguments.scratch)
