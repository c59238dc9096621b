"""Jobs, attachments, hooks, servers' questions, the proxy, and what a sandbox shows."""

import json
import socket
import subprocess
import sys
import time
from pathlib import Path

from banyan_desktop.app.goals.attachments import read_attachment
from banyan_desktop.errors import InputError
from tests.benchmarks.limits.trying import MEGA, banyan, prose, whole_if
from tests.benchmarks.limits.work import answered, compactly, planned
from tests.support.documents import docx
from tests.support.extensions import FAULTY, use
from tests.support.harness import FINISH, put, shell, task
from tests.support.scripted_server import call

_CONNECTING = """
import select, socket
held = [socket.create_connection(("127.0.0.1", {port})) for _ in range({count})]
print("closed:", len(select.select(held, [], [], 2)[0]))
"""


def with_jobs(server, count):
    return answered(server, [call("start_job", command="sleep 60")] * count, lambda heard: "Started" in heard)


def attached(name, content):
    """Only the window attaches a file from outside the project, so this calls what it calls."""
    put(Path(), {name: content})
    started = time.perf_counter()
    try:
        read_attachment(Path(name))
    except InputError as error:
        return 2, time.perf_counter() - started, str(error)
    return 0, time.perf_counter() - started, ""


def hooked(server, size):
    hook = f'[[hooks]]\non = "before_tool"\ncommand = "head -c {size} /dev/zero | tr -c x x"'
    put(Path("home"), {"settings.toml": hook})
    return answered(server, [shell("echo ran")], lambda heard: heard.startswith("ran"))


def questioned(server, questions, fields):
    banyan("extensions", "add-server", "asks", "--", *FAULTY, "mark", 0)
    server.script("Do work.", use("asks", "pid", questions=questions, fields=fields), FINISH, FINISH)
    planned(task("work"))
    banyan("approve", "root")
    started, command = time.perf_counter(), [sys.executable, "-m", "banyan_desktop", "run", "--wait"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as running:
        while running.poll() is None:
            for request in json.loads(banyan("inbox", "--json")[2]):
                if request["kind"] == "input":
                    banyan("answer", request["id"], "f0=yes")
    heard = server.requests[-1]["messages"][-1]["content"]
    return 2 * ("All answered" not in heard), time.perf_counter() - started, heard.strip().replace("\n", " ")


def connected(server, count):
    with socket.create_server(("127.0.0.1", 0), backlog=1000) as listener:
        banyan("project", "--port", port := listener.getsockname()[1])
        put(Path("project"), {"connect.py": _CONNECTING.format(port=port, count=count)})
        return answered(server, [shell("python3 connect.py")], lambda heard: "closed: 0" in heard)


def with_ignored_folders(server, count):
    put(Path("project"), {".gitignore": "built*\n"} | {f"built{number}/file": "x" for number in range(count)})
    return answered(server, [shell("cat built*/file | wc -c")], lambda heard: heard.startswith(str(count)))


def with_examples(server, count):
    examples = " ".join(f"double({number}) should return {2 * number}." for number in range(1, count + 1))
    files = {"a.txt": "A", "sums.py": "def double(number):\n    return 0\n"}
    outcome = compactly(server, f"Fix sums.py. {examples}", files)
    return whole_if(outcome, f"double({count})" in json.dumps(json.loads(banyan("status", "--json")[2])["trial"]))


def limits(server):
    return {
        "an agent's jobs": (4, lambda n: with_jobs(server, n)),
        "an attachment's characters": (100_000, lambda n: attached("a.txt", prose(n))),
        "an attached document's bytes": (50 * MEGA, lambda n: attached("a.docx", docx("A fox").rjust(n, b"\0"))),
        "a hook's output": (16 * MEGA, lambda n: hooked(server, n)),
        "a server's questions": (20, lambda n: questioned(server, n, 1)),
        "a question's fields": (50, lambda n: questioned(server, 1, n)),
        "connections through the proxy": (256, lambda n: connected(server, n)),
        "ignored folders": (400, lambda n: with_ignored_folders(server, n)),
        "a compact goal's examples": (10, lambda n: with_examples(server, n)),
    }
