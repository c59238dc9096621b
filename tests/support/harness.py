"""A project folder, a scripted model, and the command line pointed at both."""

import asyncio
import io
import json
import re
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import threading
import uuid
from contextlib import closing, redirect_stderr, redirect_stdout
from dataclasses import dataclass

import psutil
import pytest

from banyan_desktop.cli.main import run
from banyan_desktop.entry import _serve_http
from banyan_desktop.models.hosted import retries
from banyan_desktop.settings.config import SettingsFile
from tests.support.forked import ForkedProcess
from tests.support.scripted_server import ScriptedServer, call, first_user_message, say

FINISH = call("finish", summary="Finished.")


def write(path, content):
    return call("write_file", path=path, content=content)


def shell(command, **options):
    return call("run", command=command, **options)


def task(key, **fields):
    """A task whose script is found by the words "Do KEY."."""
    return {"id": key, "title": key.title(), "objective": f"Do {key}.", **fields}


def sketch(key, **fields):
    """Its planner's script is found by the words "Plan KEY."."""
    return {"id": key, "title": key.title(), "sketch": f"Plan {key}.", **fields}


def submit(*tasks, **fields):
    return call("submit_plan", goal="A part", tasks=tasks, **fields)


def meeting(barrier, turn):
    def arrive(_):
        barrier.wait(60)
        return turn

    return arrive


def results(body):
    """What tools answered in a request, without the frames."""
    texts = [message["content"] for message in body["messages"] if message["role"] == "tool"]
    return [re.sub(r"(?s)\A<(data-\w+) step=\d+>\n(.*)\n</\1>", r"\2", text) for text in texts]


def is_paired(body):
    waiting = []
    for message in body["messages"]:
        if message["role"] == "tool":
            waiting.remove(message["tool_call_id"])
        elif waiting:
            return False
        else:
            waiting = [one["id"] for one in message.get("tool_calls") or ()]
    return not waiting


def git(folder, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "protocol.file.allow=always"]
    return subprocess.run(["git", *identity, *arguments], cwd=folder, check=True, capture_output=True, text=True).stdout


def put(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())


def repository(folder, files):
    put(folder, files)
    git(folder, "init", "-q", "-b", "trunk")
    git(folder, "add", "-A")
    git(folder, "commit", "-qm", "Start")
    return folder


def processes_named(marker):
    return [process for process in psutil.process_iter(["cmdline"]) if marker in (process.info["cmdline"] or [])]


def left_running(marker):
    return psutil.wait_procs(processes_named(marker), timeout=5)[1]


@dataclass
class Done:
    code: int
    out: str
    err: str


class Cli:
    def __init__(self, folder, server, home):
        self.folder, self.server, self.home = folder, server, home

    def __call__(self, *arguments, code=0):
        out, err = io.StringIO(), io.StringIO()
        # A window's loop may be running on this thread, and a command starts its own.
        windows = asyncio.events._get_running_loop()
        asyncio.events._set_running_loop(None)
        try:
            with redirect_stdout(out), redirect_stderr(err):
                actual = run(
                    [str(argument) for argument in arguments], open_window=None, serve_mcp=None, serve_http=_serve_http
                )
        finally:
            asyncio.events._set_running_loop(windows)
        assert code in (actual, None), out.getvalue() + err.getvalue()
        return Done(actual, out.getvalue(), err.getvalue())

    def process(self, *arguments, stdin=""):
        """Starts a command in a process of its own. `stdin` must fit in a pipe's buffer."""
        process = ForkedProcess(arguments)
        with process.stdin:
            process.stdin.write(stdin)
        return process

    def fresh_process(self, *arguments, stdin=""):
        """Starts a command in a new interpreter, for a test that depends on how it starts or ends."""
        pipes = dict.fromkeys(("stdout", "stderr"), subprocess.PIPE)
        with tempfile.TemporaryFile() as typed:
            typed.write(stdin.encode())
            typed.seek(0)
            return subprocess.Popen(
                [sys.executable, "-m", "banyan_desktop", *arguments], stdin=typed, text=True, **pipes
            )

    def json(self, *arguments):
        return json.loads(self(*arguments, "--json").out)

    def load(self, *tasks, code=0, **fields):
        path = self.folder.parent / "plan.json"
        path.write_text(json.dumps({"goal": "Improve things", "tasks": tasks, **fields}))
        return self("plan", path, code=code)

    def start(self, *tasks, **fields):
        self.load(*tasks, **fields)
        self("approve", "root")

    def script(self, key, *turns):
        self.server.script(f"Do {key}.", *turns)

    def act(self, *turns, code=0, options=(), **fields):
        """Runs a goal of one task whose agent takes these turns, and returns what its tools answered."""
        self.script("work", *turns)
        self.start(task("work", **fields))
        self("run", *options, code=code)
        return self.heard("work")

    def requests(self, key):
        return [body for body in self.server.requests if f"Do {key}." in first_user_message(body)]

    def heard(self, key):
        return results(self.requests(key)[-1])

    def say(self, prompt, *options, code=0):
        """One headless turn. Returns its result."""
        return json.loads(self("-p", prompt, "--output-format", "json", *options, code=code).out)

    def talk(self, *turns, options=(), code=0):
        """A new conversation whose assistant takes these turns and then answers. Returns what its tools answered."""
        self.script("work", *turns, say("Done."))
        self.turn = self.say("Do work.", *options, code=code)
        return self.heard("work")

    def tasks(self):
        return {one["key"]: one for one in self.json("status")["tasks"]}

    def states(self):
        return {key: one["state"] for key, one in self.tasks().items()}

    def request(self):
        (request,) = self.json("inbox")
        return request

    def result(self):
        """Merges, and returns the folder's files."""
        self("recovery", "merge")
        return {path.name: path.read_text() for path in self.folder.iterdir() if path.is_file()}

    def stored_texts(self):
        with closing(sqlite3.connect(self.home / "banyan.db")) as database:
            return "\n".join(body for (body,) in database.execute("SELECT body FROM texts"))

    def limit(self, **limits):
        self.home.mkdir(exist_ok=True)
        SettingsFile(self.home).change(lambda settings: [setattr(settings.limits, *item) for item in limits.items()])


@pytest.fixture
def server(monkeypatch):
    with ScriptedServer() as scripted:
        monkeypatch.setenv("BANYAN_LLM_BASE_URL", scripted.url)
        monkeypatch.setenv("BANYAN_HEAVY_MODEL", "heavy")
        monkeypatch.setenv("BANYAN_FAST_MODEL", "fast")
        monkeypatch.setattr(retries, "BACKOFF_SECONDS", (0, 0, 0))
        monkeypatch.setattr(retries, "THROTTLED_SECONDS", (0,) * 8)
        yield scripted


@pytest.fixture
def project(tmp_path, monkeypatch):
    folder = tmp_path / "my project"
    folder.mkdir()
    monkeypatch.setenv("BANYAN_WORKSPACE", str(folder))
    monkeypatch.setenv("BANYAN_EMBEDDER", "hashing")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    return folder


@pytest.fixture
def cli(project, server, home):
    return Cli(project, server, home)


def edit_plan(cli, change, code=0):
    plan = json.loads(cli("export-plan").out)
    change(plan)
    (path := cli.folder.parent / "edited.json").write_text(json.dumps(plan))
    return cli("plan", path, "--replace", "root", code=code)


def wait_for_process(mark):
    pause = threading.Event()
    for _ in range(600):
        if processes_named(mark):
            return
        pause.wait(0.1)
    raise AssertionError("The command never started.")


def wait_for_begun(home, process):
    """Returns the file that a sandboxed command made with `touch $TMPDIR/begun`."""
    while not (found := list(home.glob("projects/*/worktrees/*/scratch/tmp/begun"))):
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(0.02)
    return found[0]


class Hold:
    """A turn that the model is still thinking about."""

    def __init__(self, turn=FINISH):
        self.reached, self.release, self.turn = threading.Event(), threading.Event(), turn

    def __call__(self, _):
        self.reached.set()
        self.release.wait(60)
        return self.turn


@pytest.fixture
def mark():
    return f"600.{uuid.uuid4().int % 10**9}"


@pytest.fixture
def keyring():
    """The keyring's entries. Clearing them stands for another computer."""
    import keyring as library

    entries = {}

    class Kept(library.backend.KeyringBackend):
        priority = -1

        def get_password(self, service, name):
            return entries.get((service, name))

        def set_password(self, service, name, secret):
            entries[service, name] = secret

        def delete_password(self, service, name):
            del entries[service, name]

    before = library.get_keyring()
    library.set_keyring(Kept())
    yield entries
    library.set_keyring(before)


def files_holding(folder, *texts):
    """Searches every byte, whatever the case, since the word index keeps words in lower case."""
    contents = {path: path.read_bytes().lower() for path in folder.rglob("*") if path.is_file()}
    return [path.name for path, data in contents.items() if any(text.lower().encode() in data for text in texts)]


def sql(home, *statements):
    """As another program would."""
    with closing(sqlite3.connect(home / "banyan.db")) as database, database:
        return [database.execute(statement).fetchall() for statement in statements][-1]


def skip_without(program):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
