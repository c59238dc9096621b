"""Several processes on one data folder, and processes that are killed."""

import gc
import json
import os
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing

import psutil
import pytest

from banyan_desktop.api import Memories
from banyan_desktop.memory.records import Draft
from tests.support.forked import ForkedProcess
from tests.support.harness import put

pytestmark = pytest.mark.slow

WRITER = """
import sys
from banyan_desktop.api import Memories
print("ready", flush=True)
sys.stdin.readline()
memories = Memories()
for number in range(int(sys.argv[1])):
    added = memories.add(f"draft {number}")
    print(memories.update(added.id, f"final {added.id}").id, flush=True)
"""


def writers(count, writes):
    """They all open the database at the same moment."""
    started = [ForkedProcess([writes], WRITER) for _ in range(count)]
    assert [process.stdout.readline() for process in started] == ["ready\n"] * count
    for process in started:
        print(file=process.stdin, flush=True)
    return started


def assert_sound(home):
    with closing(sqlite3.connect(home / "banyan.db")) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        database.execute("INSERT INTO memory_words (memory_words) VALUES ('integrity-check')")


def test_six_processes_create_the_database_and_write_at_once(home):
    started = writers(6, 20)
    acknowledged = [line for process in started for line in process.communicate()[0].split()]
    assert [process.returncode for process in started] == [0] * 6
    with Memories() as memories:
        found = memories.search("final", k=1000, mode="lexical")
    assert len(acknowledged) == 120
    assert sorted(hit.text for hit in found) == sorted(f"final {memory_id}" for memory_id in acknowledged)
    assert_sound(home)


def test_a_killed_writer_loses_nothing_that_it_acknowledged(memory, home):
    (process,) = writers(1, 10**6)
    acknowledged = [process.stdout.readline().strip() for _ in range(25)]
    process.kill()
    process.communicate()
    assert [memory.get(memory_id).version for memory_id in acknowledged] == [2] * 25
    assert_sound(home)


def test_an_import_lets_others_write_and_is_finished_after_a_kill(memory, home, cli, write, eventually):
    rows = 6000
    path = write("many.jsonl", [{"content": f"row {n}", "thread": str(n // 50)} for n in range(rows)])
    process = cli.process("memory", "import", path)
    eventually(memory.count)
    meanwhile = memory.add(Draft(content="Written meanwhile"))
    process.kill()
    process.communicate()
    kept = memory.count() - 1
    assert 0 < kept < rows
    assert_sound(home)

    report = json.loads(cli("memory", "import", path, "--json").out)
    assert (report["added"], report["skipped"], report["errors"]) == (rows - kept, kept, [])
    assert (memory.count(), memory.get(meanwhile.id)) == (rows + 1, meanwhile)
    assert memory.search("5999", mode="lexical").hits[0].text == "row 5999"


def test_a_thread_that_ends_leaves_no_file_open(memory):
    def count_on_a_thread():
        (thread := threading.Thread(target=memory.count)).start()
        thread.join()
        return psutil.Process().num_fds()

    gc.disable()
    try:
        first, *_, last = [count_on_a_thread() for _ in range(20)]
    finally:
        gc.enable()
    assert last <= first + 2


def test_a_file_too_large_for_the_free_memory_is_named_and_the_rest_import(cli, tmp_path):
    put(notes := tmp_path / "notes", {"large.jsonl": "", "small.md": "A note"})
    os.truncate(notes / "large.jsonl", 999_000_000)
    capped = ["sh", "-c", 'ulimit -d 900000; exec "$@"', "sh", sys.executable, "-m", "banyan_desktop"]
    done = subprocess.run([*capped, "memory", "import", notes], capture_output=True, text=True)
    assert "large.jsonl: There is too little free memory" in done.stdout + done.stderr
    assert "Added 1," in done.stdout
