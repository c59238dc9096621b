"""The data folder on a full disk and on a network, and the database's log under several writers."""

import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from banyan_desktop.api import Memories
from banyan_desktop.store import disks
from tests.support.harness import FINISH, files_holding, put, shell, sql, write

pytestmark = pytest.mark.slow

BANYAN = f"'{sys.executable}' -m banyan_desktop"
FILL = 'cat /dev/zero >>"$BANYAN_HOME/filler" 2>/dev/null'


def on_a_small_disk(cli, script):
    """The data folder is a copy on a small disk that only these commands see."""
    mounts = ["--dev-bind", "/", "/", "--bind", cli.home, "/mnt", "--size", "8000000", "--tmpfs", cli.home]
    command = ["bwrap", *mounts, "sh", "-c", f'cp -r /mnt/. "$BANYAN_HOME"; rm -f "$BANYAN_HOME"/*-shm; {script}']
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    assert "Traceback" not in done.stdout, done.stdout
    return done.stdout


def test_a_full_disk_is_named_and_can_be_cleaned(cli):
    put(cli.folder, {"big.txt": "b" * 1_000_000})
    cli.act(FINISH)
    steps = [FILL, *(f"{BANYAN} {one}; echo code $?" for one in ("status", "disk --clean", "status")), FILL]
    full, cleaned, status, again = on_a_small_disk(cli, "; ".join([*steps, f"{BANYAN} disk --clean"])).split("code ")
    assert "the disk is full" in full and "banyan disk --clean" in full
    assert "Worktrees: 0 kB" in cleaned and "Improve things" in status and "still full" in again


def test_a_command_whose_log_finds_no_room_goes_on(cli):
    cli("spend")
    cli.script("work", shell("seq 2000000"), shell("true"))
    said = on_a_small_disk(cli, f"{BANYAN} -p 'Do work.' --autonomy yolo")
    assert "running seq" in said and "is full" in said and "could not go on" not in said


def test_on_a_network_folder_the_database_has_no_shared_log(cli, tmp_path, monkeypatch):
    subprocess.run(f"{BANYAN} memory add 'The tide turns at noon.'", shell=True, check=True, cwd=cli.folder)
    mounts = f"/dev/a / ext4 rw 0 0\nserver:/home {cli.home} nfs4 rw 0 0\n"
    (tmp_path / "mounts").write_text(mounts)
    with monkeypatch.context() as patch:
        patch.setattr(disks, "_MOUNTS", tmp_path / "mounts")
        cli.act(write("a.txt", "a"), FINISH, checks=["test -f a.txt"])
        assert cli.result() == {"a.txt": "a"} and "noon" in cli("memory", "search", "tide").out
        assert sql(cli.home, "PRAGMA journal_mode") == [("delete",)] and not list(cli.home.glob("banyan.db-*"))
    cli("status")
    assert sql(cli.home, "PRAGMA journal_mode") == [("wal",)]


def test_no_checkpoint_runs_while_another_connection_could_commit(project, home, monkeypatch):
    connect, could_commit, automatic = sqlite3.connect, [], set()

    def try_writing(statement):
        if "wal_checkpoint" in statement:
            with closing(connect(home / "banyan.db", timeout=0)) as other:
                try:
                    could_commit.append(bool(other.execute("BEGIN IMMEDIATE")))
                except sqlite3.OperationalError:
                    could_commit.append(False)

    class Watched(sqlite3.Connection):
        def execute(self, statement, *values):
            try_writing(statement)
            if statement == "COMMIT":
                automatic.add(super().execute("PRAGMA wal_autocheckpoint").fetchone()[0])
            return super().execute(statement, *values)

    monkeypatch.setattr(sqlite3, "connect", lambda *given, **options: connect(*given, factory=Watched, **options))
    with Memories() as memories, ThreadPoolExecutor(3) as writers:
        list(writers.map(lambda number: memories.add(f"Note {number}", metadata={"x": "x" * 9000}), range(300)))
        assert (home / "banyan.db-wal").stat().st_size < 8_000_000
    assert len(could_commit) > 1 and not any(could_commit) and automatic == {0}
    assert sql(home, "SELECT count(*) FROM memories") == [(300,)]


def test_a_purge_waits_for_another_connections_checkpoint(cli, home, monkeypatch):
    memory_id, connect = cli("memory", "add", "qzxsecret").out.strip(), sqlite3.connect
    writer, checkpointer = (connect(home / "banyan.db", check_same_thread=False, timeout=30) for _ in range(2))

    class Crossed(sqlite3.Connection):
        def execute(self, statement, *values):
            if "TRUNCATE" not in statement or checkpoints:
                return super().execute(statement, *values)
            # The other checkpoint holds its lock while it waits for the writer.
            writer.execute("BEGIN IMMEDIATE")
            while not checkpoints or not super().execute("PRAGMA wal_checkpoint(PASSIVE)").fetchone()[0]:
                if not checkpoints or checkpoints[-1].done():
                    checkpoints.append(thread.submit(checkpointer.executescript, "PRAGMA wal_checkpoint(FULL)"))
            refused = super().execute(statement)
            writer.rollback()
            return refused

    checkpoints = []
    monkeypatch.setattr(sqlite3, "connect", lambda *given, **options: connect(*given, factory=Crossed, **options))
    with closing(writer), closing(checkpointer), ThreadPoolExecutor(1) as thread:
        cli("memory", "purge", memory_id, "--yes")
    assert checkpoints and not files_holding(home, "qzxsecret")
