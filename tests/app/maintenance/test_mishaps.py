"""What goes wrong around Banyan gives a clear message, and a way back."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

from tests.support.harness import FINISH, put, shell, task, write


def lose_the_folder_mid_run(cli, lose):
    put(cli.folder, {"src/a.txt": "a"})
    cli("memory", "add", "Amounts are cents.", "--namespace", ".")
    cli("project", "--check", "true")
    cli.act(write("b.txt", "b"), lambda _: (lose(), shell("cat src/a.txt"))[1], FINISH, checks=["test -f b.txt"])
    refusal = cli("recovery", "merge", code=2).err
    assert "does not exist" in refusal and f"banyan project --moved-from '{cli.folder}'" in refusal


def test_a_folder_that_moves_takes_its_goals_memories_and_settings_along(cli, monkeypatch):
    new, notes = cli.folder.with_name("renamed"), cli.folder.with_name("notes")
    notes.mkdir()
    cli("memory", "link", notes, "--namespace", ".")
    put(notes.parent, {"handbook/leave.md": "Holidays are 25 days.", "handbook/scan.pdf": ""})
    pack = notes.with_name("handbook.banyanpack")
    assert "Left out scan.pdf" in cli("pack", "build", notes.with_name("handbook"), "--out", pack).err
    cli("pack", "mount", pack, "--namespace", ".")
    lose_the_folder_mid_run(cli, lambda: cli.folder.rename(new))
    monkeypatch.setenv("BANYAN_WORKSPACE", str(new))
    cli("rules", "allow", "ls")
    assert "knows no project" in cli("project", "--moved-from", new.with_name("other"), code=2).err
    assert "1 goal and" in cli("project", "--moved-from", cli.folder).err
    cli("recovery", "merge")
    assert (new / "b.txt").read_text() == "b" and cli.json("project")["checks"] == ["true"]
    (notes / "later.md").write_text("Written later")
    cli("memory", "sync")
    assert all(text in cli("memory", "list", "--namespace", ".").out for text in ("cents", "later"))
    assert "25 days" in cli("memory", "search", "holidays", "--namespace", ".").out


def test_a_deleted_folder_gets_its_files_back(cli):
    lose_the_folder_mid_run(cli, lambda: shutil.rmtree(cli.folder))
    cli.folder.mkdir()
    assert "as Banyan last saw them" in cli("project", "--moved-from", cli.folder).err
    assert cli.result() == {"b.txt": "b"} and (cli.folder / "src/a.txt").read_text() == "a"


def test_a_disk_that_fills_mid_run_loses_no_step(cli, tmp_path):
    """The data folder is a small disk that only these commands see."""
    cli.load(task("work", checks=["test -f a.txt"]))
    cli("approve", "root")
    big = write("b.txt", "b" * 900_000)
    cli.script("work", write("a.txt", "a"), big, write("b.txt", "b"), FINISH)
    banyan = f"'{sys.executable}' -m banyan_desktop"
    fill = (
        'cp -r /mnt/. "$BANYAN_HOME"; cd "$BANYAN_HOME"; cat /dev/zero >filler 2>/dev/null; truncate -s -1700K filler'
    )
    script = f"{fill}; {banyan} run; echo code $?; rm filler; cp -r . /mnt"
    mounts = ["--dev-bind", "/", "/", "--bind", cli.home, "/mnt", "--size", "8000000", "--tmpfs", cli.home]
    done = subprocess.run(["bwrap", *mounts, "sh", "-c", script], capture_output=True, text=True)
    assert "code 1" in done.stdout and "Free some space" in done.stderr, done.stderr
    assert cli.json("run")["state"] == "done" and cli.result() == {"a.txt": "a", "b.txt": "b"}


def test_damage_inside_the_database_is_named_and_a_backup_mends_it(cli, home, tmp_path):
    cli("memory", "add", "The tide turns at noon.")
    cli("backup", tmp_path / "backup")
    with closing(sqlite3.connect(home / "banyan.db")) as database:
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        ((page,),) = database.execute("SELECT rootpage FROM sqlite_schema WHERE name = 'memories'")
    with (home / "banyan.db").open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)
    assert "banyan.db is damaged. Restore a backup" in cli("memory", "list", code=1).err
    (home / "settings.toml").write_text("# Newer")
    cli("restore", tmp_path / "backup", "--yes")
    assert "tide" in cli("memory", "list").out and list(home.glob("replaced-*/banyan.db"))
    assert [path.read_text() for path in home.glob("replaced-*/settings.toml")] == ["# Newer"]
