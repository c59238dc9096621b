"""Tries stated limits from both sides, through the command line. Usage: python -m tests.benchmarks.limits [WORD...]

Each command is a process of its own, capped at 3 GB of data and 300 s. The model is a scripted server.
"""

import json
import os
import resource
import socket
import subprocess
import sys
import tempfile
import time
import zipfile
from contextlib import ExitStack
from pathlib import Path

from tests.harness import FINISH, put, shell, task
from tests.learning import cards
from tests.memory import test_packs
from tests.scripted_server import ScriptedServer, call, say
from tests.served import serving

MEGA, MEMORY_BYTES, SECONDS = 10**6, 3 * 10**9, 300
PROSE = "The quick brown fox jumps over the lazy dog, and again.\n\n"


def prose(size):
    return (PROSE * (size // len(PROSE) + 1))[: size - 1] + "."


def nested(levels, wrap, inner):
    for level in range(levels):
        inner = wrap(inner, level)
    return inner


def banyan(*arguments, stdin=""):
    """Its exit code, seconds and output."""

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
        resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))

    with tempfile.TemporaryFile("w+") as typed, tempfile.TemporaryFile("w+") as said:
        typed.write(stdin)
        typed.seek(0)
        started, command = time.perf_counter(), [sys.executable, "-m", "banyan_desktop", *map(str, arguments)]
        process = subprocess.Popen(command, stdin=typed, stdout=said, stderr=said, preexec_fn=cap)
        process.wait()
        said.seek(0)
        return process.returncode, time.perf_counter() - started, said.read()


def imported(name, content):
    put(Path(), {name: content})
    return banyan("memory", "import", name)


def row(**fields):
    return imported("row.jsonl", json.dumps({"content": "A row", **fields}))


def zipped(levels):
    put(Path(), {"0.zip": b""})
    for level in range(1, levels + 1):
        with zipfile.ZipFile(f"{level}.zip", "w") as archive:
            archive.writestr("a.md", "A note") if level == 1 else archive.write(f"{level - 1}.zip")
    return banyan("memory", "import", f"{levels}.zip")


def planned(*tasks, **fields):
    put(Path(), {"plan.json": json.dumps({"goal": "A goal", "tasks": tasks, "budget": {"depth": 16}, **fields})})
    return banyan("plan", "plan.json")


def ran(server, *turns):
    """A tool's refusal counts as the command's."""
    server.script("Do work.", *turns, FINISH)
    planned(task("work"))
    banyan("approve", "root")
    code, seconds, said = banyan("run")
    heard = [one["content"] for one in server.requests[-1]["messages"] if one["role"] == "tool"] if turns else [""]
    is_refused = turns and "BEGIN" not in heard[0]
    return code or 2 * bool(is_refused), seconds, heard[0].split("\n")[1] if is_refused else said


def with_files(server, count):
    for number in range(count):
        (folder := Path("project", str(number // 1000))).mkdir(exist_ok=True)
        (folder / str(number)).touch()
    return ran(server)


def reading(server, size):
    put(Path("project"), {"big.txt": "BEGIN" + prose(size - 5)})
    return ran(server, call("read_file", path="big.txt"))


def talked(server, size):
    server.always("", say("Read."))
    banyan("model", "set", "scripted", "--window", 2 * MEGA)
    return banyan("-p", stdin=prose(size))


def supplied(files):
    put(Path("project"), files)
    return banyan("extensions", "list")


def skills(count):
    return supplied({f".agents/skills/s{n}/SKILL.md": "---\ndescription: A skill\n---\n" for n in range(count)})


def servers(count):
    return supplied({".mcp.json": json.dumps({f"s{n}": {"command": "true"} for n in range(count)})})


def padded(name, size, head, line, tail=""):
    """A file of exactly this size: rows that are mostly blank, so that the size is what is tried."""
    count = 1000 if line else 0
    with open(name, "w") as file:
        file.write(head)
        for number in range(count):
            file.write(line.replace("N", str(number)).rjust(size // (count + 1)))
        file.write(tail.rjust(size - file.tell()))
    return name


def large(*shape):
    return lambda size: banyan("memory", "import", padded(shape[0], size, *shape[1:]))


def pdf(pages, size=0):
    """Its first page has the text."""
    text, kids = "BT /F 9 Tf 9 9 Td (A fox) Tj ET", " ".join(f"{n + 4} 0 R" for n in range(pages))
    font = "/Contents 3 0 R /Resources <</Font <</F <</Type /Font /Subtype /Type1 /BaseFont /Helvetica>> >> >>"
    parts = ["<</Type /Catalog /Pages 2 0 R>>", f"<</Type /Pages /Count {pages} /Kids [{kids}]>>"]
    parts += [f"<</Length {len(text)}>> stream\n{text}\nendstream"]
    parts += [f"<</Type /Page /Parent 2 0 R /MediaBox [0 0 99 99] {font * (n == 0)}>>" for n in range(pages)]
    head = "%PDF-1.4\n" + "".join(f"{n} 0 obj {part} endobj\n" for n, part in enumerate(parts, 1))
    return banyan("memory", "import", padded("a.pdf", size, head, "", "\ntrailer <</Root 1 0 R>>\n%%EOF"))


def unpacking(size):
    with zipfile.ZipFile("a.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for number in range(200):
            note = os.urandom(MEGA // 10).hex()
            archive.writestr(f"{number}.md", note.ljust(size // 200 + size % 200 * (number == 0)))
    return banyan("memory", "import", "a.zip")


def crowded(count):
    with zipfile.ZipFile("a.zip", "w") as archive:
        for number in range(count):
            archive.writestr(f"{number}.{'png' if number else 'md'}", "A note")
    return banyan("memory", "import", "a.zip")


def mounted(more):
    put(Path(), {"a.banyanpack": test_packs.zipped(test_packs.entries() | more)})
    return banyan("pack", "mount", "a.banyanpack", "--untrusted")


def pack_records(count):
    records = (json.dumps({"record_id": f"r{n}", "content": f"Record {n}"}) + "\n" for n in range(count))
    return mounted({"memories/records.jsonl": "".join(records)})


def pack_bytes(size):
    return mounted({"filler": os.urandom(5 * MEGA).ljust(size - sum(map(len, test_packs.entries().values())))})


def with_bytes(server, size):
    for number in range(128):
        with open(f"project/{number}", "wb") as file:
            file.truncate(size // 128 + size % 128 * (number == 0))
    return ran(server)


def transcript(server, text):
    server.always("", cards())
    put(Path(), {"chat.txt": text})
    return banyan("consolidate", "chat.txt")


def asked(request):
    """An answer that is no success counts as a refusal."""
    with serving() as node:
        started, answer = time.perf_counter(), request(node)
        return 2 * answer.is_error, time.perf_counter() - started, f"{answer.status_code} {answer.text}"


def posted(size):
    body = json.dumps({"content": "A note"}).ljust(size)
    return asked(lambda node: node.post("/api/memory", content=body, headers={"Content-Type": "application/json"}))


def connected(count):
    def request(node):
        with ExitStack() as others:
            for _ in range(count - 1):
                others.enter_context(socket.create_connection(("127.0.0.1", node.base_url.port)))
            return node.get("/alive")

    return asked(request)


def limits(server):
    """Each with its value, and what tries a value."""
    return {
        "a memory's characters": (5 * MEGA, lambda n: banyan("memory", "add", "-", stdin=prose(n))),
        "metadata's characters": (MEGA, lambda n: row(metadata="a" * (n - 2))),
        "metadata's levels": (64, lambda n: row(metadata=nested(n, lambda inner, _: [inner], 1))),
        "tags": (1000, lambda n: row(tags=[f"t{one}" for one in range(n)])),
        "a title's characters": (4096, lambda n: row(title="a" * n)),
        "hits": (1000, lambda n: banyan("memory", "search", "fox", "-k", n)),
        "an HTML file's bytes": (50 * MEGA, lambda n: imported("a.html", f"<p>A</p><!--{'a' * (n - 15)}-->")),
        "archives in archives": (2, zipped),
        "a wiki path's characters": (500, lambda n: banyan("wiki", "write", "a" * n, "Text")),
        "a wiki path's levels": (32, lambda n: banyan("wiki", "write", "/".join("a" * n), "Text")),
        "a plan's tasks": (20_000, lambda n: planned(*(task(f"t{one}") for one in range(n)))),
        "a plan's levels": (16, lambda n: planned(nested(n - 1, lambda one, k: task(f"g{k}", tasks=[one]), task("a")))),
        "a project's files": (200_000, lambda n: with_files(server, n)),
        "a file that a tool reads": (20 * 2**20, lambda n: reading(server, n)),
        "a command's characters": (200_000, lambda n: ran(server, shell("echo BEGIN".ljust(n - 1) + "a"))),
        "a message's characters": (MEGA, lambda n: talked(server, n)),
        "workers": (
            64,
            lambda n: (
                server.always("", FINISH),
                planned(task("a")),
                banyan("approve", "root"),
                banyan("run", "--workers", n),
            )[-1],
        ),
        "a skill's bytes": (
            MEGA,
            lambda n: supplied({".agents/skills/a/SKILL.md": "---\ndescription: A\n---\n".ljust(n)}),
        ),
        "skills in a folder": (500, skills),
        "servers in a file": (200, servers),
        "a plan file's bytes": (
            20 * 2**20,
            lambda n: banyan("plan", padded("p.json", n, json.dumps({"goal": "A goal", "tasks": [task("a")]}), "")),
        ),
        "a Markdown file's bytes": (50 * MEGA, large("a.md", "A note", "")),
        "a text file's bytes": (20 * MEGA, large("a.txt", "A note", "")),
        "a JSON Lines file's bytes": (1000 * MEGA, large("a.jsonl", "", '{"content": "Row N"}\n')),
        "a JSON file's bytes": (1000 * MEGA, large("a.json", "[", '{"content": "Row N"},', '{"content": "End"}]')),
        "a CSV file's bytes": (1000 * MEGA, large("a.csv", "content,title\n", "Row N,A title\n")),
        "a PDF file's bytes": (500 * MEGA, lambda n: pdf(1, n)),
        "a PDF file's pages": (10_000, pdf),
        "an archive's unpacked bytes": (4000 * MEGA, unpacking),
        "an archive's files": (500_000, crowded),
        "a project's bytes": (5 * 2**30, lambda n: with_bytes(server, n)),
        "a transcript's bytes": (50 * MEGA, lambda n: transcript(server, "User: Hello.\nAssistant: Hello.".ljust(n))),
        "a transcript's turns": (200_000, lambda n: transcript(server, "User: Hello.\n" * n)),
        "a pack's entries": (10_000, lambda n: mounted({str(one): "" for one in range(n - 3)})),
        "a pack's records": (200_000, pack_records),
        "a pack's unpacked bytes": (500 * MEGA, pack_bytes),
        "the node's body": (16 * MEGA, posted),
        "the node's hits": (1000, lambda n: asked(lambda node: node.get(f"/api/memory/search?q=fox&k={n}"))),
        "the node's connections": (500, connected),
    }


def main(words):
    os.environ.update(BANYAN_EMBEDDER="hashing", BANYAN_HEAVY_MODEL="scripted", PYTHONPATH=os.getcwd())
    with ScriptedServer() as server:
        os.environ["BANYAN_LLM_BASE_URL"] = server.url
        for name, (limit, attempt) in limits(server).items():
            for value in (limit, limit + 1) if all(word in name for word in words) else ():
                with tempfile.TemporaryDirectory() as scratch:
                    os.chdir(scratch)
                    os.mkdir("project")
                    os.environ.update(HOME=f"{scratch}/user", BANYAN_HOME=f"{scratch}/home", BANYAN_WORKSPACE="project")
                    server.forget()
                    code, seconds, said = attempt(value)
                verdict = "as stated" if bool(code) == (value > limit) and code in (0, 2, 3) else "WRONG"
                why = said.strip().splitlines()[-1][-150:] if code else ""
                print(f"{name}, {value:,}: {verdict}, exit code {code} in {seconds:.1f} s. {why}", flush=True)
    print(f"The most that any process held: {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1000:.0f} MB")


if __name__ == "__main__":
    main(sys.argv[1:])
