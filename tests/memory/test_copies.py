"""A purge reaches every copy that Banyan keeps, and what it exports is private."""

import os
import subprocess
import zipfile
from functools import partial
from pathlib import Path

import pytest

from banyan_desktop.memory.card import Card, Citation
from banyan_desktop.memory.governance.quotations import Quotations
from banyan_desktop.memory.records import Draft
from tests.released.test_formats import FORMATS, load
from tests.support.forked import exit_code_of
from tests.support.harness import FINISH, Cli, Hold, files_holding, git, put, repository, shell, task, write

SECRET, MARK = "The safe opens with qzxsecret and nothing else", "zxsecret"
# Runs a command, and dies once its scratch folder holds a copy.
DYING = """
import os, sys
from banyan_desktop.entry import main
from banyan_desktop.store import backups
from banyan_desktop.workspace.git.rewriting import Rewriter
owner, name = {"copy": (backups, "_check_database"), "drop": (Rewriter, "drop")}[sys.argv.pop(1)]
setattr(owner, name, lambda *_: os._exit(9))
main()
"""


@pytest.fixture
def cli(project, server, home):
    return Cli(project, server, home)


@pytest.fixture
def note(cli):
    return cli.json("memory", "add", f"{SECRET}.")["memoryId"]


def dies(moment, *arguments):
    assert exit_code_of(DYING, moment, *arguments) == 9


def copies(folder, mark=MARK):
    """Searches plain files, the objects of every repository, and both inside every backup."""
    found = files_holding(folder, mark)
    for history in folder.glob("projects/*/history.git"):
        objects = ["git", "--git-dir", history, "cat-file", "--batch", "--batch-all-objects"]
        if mark.encode() in subprocess.run(objects, check=True, capture_output=True).stdout:
            found.append(history.name)
    for backup in folder.glob("backups/*.banyanbackup"):
        inside = folder.parent / f"unpacked-{os.urandom(4).hex()}"
        with zipfile.ZipFile(backup) as archive:
            archive.extractall(inside)
        for history in inside.glob("projects/*/history.git"):
            (history / "refs").mkdir(exist_ok=True)
        found += [f"backup/{name}" for name in copies(inside, mark)]
    return found


def is_sound(home):
    (history,) = home.glob("projects/*/history.git")
    return "missing" not in git(home, "--git-dir", history, "fsck", "--no-dangling")


@pytest.mark.parametrize("packed", [False, True])
def test_a_purge_reaches_agents_commits_and_backups_and_the_work_can_still_be_merged(cli, home, note, tmp_path, packed):
    repository(cli.folder, {"app.py": "x = 1\n"})
    turns = (write("docs/safe.md", f"Before. {SECRET}. After.\n"), shell("cp docs/safe.md $HOME/kept"), FINISH)
    cli.act(*turns, checks=["test -f docs/safe.md"], options=("--autonomy", "yolo"))
    (history,) = home.glob("projects/*/history.git")
    put(history.parent, {"builds/one/out.txt": SECRET, "builds/two/out.txt": "Other"})
    put(home, {"logs/banyan.log": f"An error about {SECRET}"})
    if packed:
        names = git(home, "--git-dir", history, "cat-file", "--batch-all-objects", "--batch-check=%(objectname)")
        pack = ["git", "--git-dir", history, "pack-objects", "-q", history / "objects/pack/pack"]
        subprocess.run(pack, input=names.encode(), check=True, capture_output=True)
        git(home, "--git-dir", history, "prune-packed")
    cli("memory", "add", "Kept as it is")
    earlier = cli.json("restore", cli.json("backup", tmp_path)["path"], "--yes")["earlier"]
    assert {"history.git", "backup/history.git", "backup/banyan.db", "out.txt"} <= set(copies(home))
    users = {path: path.stat().st_mtime_ns for path in cli.folder.rglob("*")}

    cli("memory", "purge", note, "--yes")
    assert copies(home) == [] and is_sound(home) and (history.parent / "builds/two/out.txt").exists()
    assert users == {path: path.stat().st_mtime_ns for path in cli.folder.rglob("*")}
    assert not cli.json("status")["verified"]
    cli("restore", earlier, "--yes")
    assert [one["content"] for one in cli.json("memory", "list")] == ["Kept as it is"]
    cli("audit", "verify")
    cli("recovery", "merge")
    assert (cli.folder / "docs/safe.md").read_text() == "Before. [erased] After.\n"


@pytest.mark.parametrize("borrowed", [False, True])
def test_a_purge_leaves_the_users_own_lines_and_words_as_they_are(cli, home, note, borrowed):
    mine = f"{SECRET}.\n\n\n\nx = 1\n"
    repository(cli.folder, {"notes.txt": mine, "app.py": "import pathlib\n"})
    cli.act(write("app.py", "import pathlib\nx = 2\n"), FINISH, checks=["grep -q 2 app.py"])
    (history,) = home.glob("projects/*/history.git")
    if borrowed:
        put(history, {"objects/info/alternates": str(cli.folder / ".git/objects")})
        for theirs in cli.folder.glob(".git/objects/??/*"):
            (history / theirs.relative_to(cli.folder / ".git")).unlink(missing_ok=True)
    users = {path: path.stat().st_mtime_ns for path in cli.folder.rglob("*")}
    cli("memory", "purge", note, cli.json("memory", "add", "import pathlib")["memoryId"], "--yes")
    assert users == {path: path.stat().st_mtime_ns for path in cli.folder.rglob("*")}
    # Git lists the objects that it borrows too, and those are the user's.
    assert copies(home) == (["history.git"] if borrowed else [])
    assert cli.json("status")["verified"]
    assert cli.result() == {"notes.txt": mine, "app.py": "import pathlib\nx = 2\n"}


def test_a_purge_waits_for_work_that_holds_the_text_and_the_work_then_goes_on(cli, home, note):
    repository(cli.folder, {"app.py": "x = 1\n"})
    cli.script("work", write("safe.md", SECRET), hold := Hold())
    cli.start(task("work"))
    with cli.process("run") as running:
        assert hold.reached.wait(60)
        assert "Pause that work" in cli("memory", "purge", note, "--yes", code=1).err
        cli("memory", "purge", cli.json("memory", "add", "Something else altogether")["memoryId"], "--yes")
        running.kill()
    hold.release.set()
    dies("drop", "memory", "purge", note, "--yes")
    cli("memory", "purge", note, "--yes")
    assert copies(home) == [] and is_sound(home)
    cli.script("work", write("more.md", "More"), FINISH)
    cli("run")
    assert cli.result()["safe.md"] == "[erased]"


def test_a_purge_removes_what_a_killed_backup_or_restore_left(cli, home, note, tmp_path):
    (shelf := tmp_path / "shelf").mkdir()
    backup = cli.json("backup", tmp_path)["path"]
    dies("copy", "restore", backup, "--yes")
    assert files_holding(next(home.glob(".banyan-scratch-*")), MARK)
    dies("copy", "backup", shelf)
    assert files_holding(shelf, MARK)
    put(home, dict.fromkeys((".restore-old/banyan.db", "backups/.banyan-backup-old/banyan.db"), SECRET))
    put(home, {"replaced-one/banyan.db": f"{note} {SECRET}", "replaced-other/banyan.db": "Other memories"})
    cli("memory", "purge", note, "--yes")
    assert copies(home) == list(shelf.iterdir()) == [] and (home / "replaced-other").exists()


def test_a_purge_reaches_the_backup_from_before_an_upgrade(cli, home):
    load(cli, FORMATS / "format-8.sql")
    old = cli.json("memory", "search", "invoices", "--namespace", "default")["hits"][0]
    assert "backup/banyan.db" in copies(home, "are stored in cents")
    cli("memory", "purge", old["memoryId"], "--yes")
    assert copies(home, "are stored in cents") == []
    cli("restore", next(home.glob("backups/*")), "--check")


def test_a_purge_reaches_pages_and_cards_made_from_it_but_no_other_note(cli, home, memory, note):
    cli("wiki", "write", "Safe", "My own words.")
    cli("wiki", "compose", "Safe", note)
    quoting = Card(citations=(Citation("A task", SECRET, "user"),))
    card = memory.add(Draft(content="The safe has a word.", card=quoting)).id
    assert cli.json("memory", "purge", note, "--yes")["pages"] == 1
    assert copies(home) == [] and memory.search("qzxsecret", mode="lexical").hits == ()
    assert memory.wiki.get("Safe").content == "My own words.\n\n[erased]\n"
    assert memory.get(card).card.citations[0].quote == "[erased]"
    one, other = (memory.add(Draft(content=SECRET)).id for _ in range(2))
    cli("memory", "purge", one, "--yes")
    assert memory.get(other).content == SECRET


def test_a_seal_reaches_the_automatic_backups(cli, home, keyring, tmp_path):
    cli("memory", "add", SECRET, "--namespace", "diary")
    earlier = cli.json("restore", cli.json("backup", tmp_path)["path"], "--yes")["earlier"]
    cli("seal", "diary")
    assert copies(home) == []
    cli("restore", earlier, "--yes")
    assert cli.json("memory", "list")[0]["content"] == SECRET


def test_every_export_is_private_whatever_the_umask(cli, memory, note, tmp_path, request):
    request.addfinalizer(partial(os.umask, os.umask(0)))
    repository(cli.folder, {"app.py": "x = 1\n"})
    cli.act(write("app.py", "x = 2\n"), FINISH)
    memory.add(Draft(content="A lesson", namespace=f"project:{cli.folder}", kind="fact", card=Card()))
    out = tmp_path / "out"
    put(out, {"old.jsonl": "An earlier export"})
    (out / "empty").mkdir()
    for name in ("old.jsonl", "new.jsonl", "empty", "notes"):
        cli("memory", "export", out / name)
    cli("pack", "build", "--namespace", "default", "--pack-id", "mine", "--out", out / "mine.banyanpack")
    cli("backup", out)
    cli("knowledge", "export")
    run = Path(cli("export").out.strip())
    written = [*out.rglob("*"), run, *run.rglob("*"), *cli.folder.glob(".banyan/knowledge/*")]
    assert len(written) > 15 and [path for path in written if path.stat().st_mode & 0o077] == []


def test_a_purge_leaves_the_common_lines_of_a_notes_code_in_work_that_also_has_them(cli):
    common, particular = 'if __name__ == "__main__":', "SHED = BlueGiraffe or Lantern"
    note = cli.json("memory", "add", f"How to start:\n```python\n{particular}\n{common}\n    main()\n```")["memoryId"]
    cli.act(write("tool.py", f"{common}\n    {particular}\n"), FINISH)
    cli("memory", "purge", note, "--yes")
    assert cli.result()["tool.py"] == f"{common}\n    [erased]\n"


@pytest.mark.parametrize("sentence", ["Ключ от сарая лежит под камнем {}", "仓库的钥匙放在门口第{}块石头下面"])
def test_many_sentences_in_other_scripts_are_found_by_their_own_words(sentence):
    quotations = Quotations.of(f"- [ ] {sentence.format(number)}" for number in range(100))
    assert quotations.redact_text(f"Hi,\\n{sentence.format(7)}") == "Hi,\\n[erased]"
    assert quotations.redact_text(f"他说 {sentence.format(7)} 了") == "他说 [erased] 了"


def test_prose_that_begins_like_code_is_not_taken_for_common_code():
    prose = ["if Anna finds out about the letter, do this:", "for the hearing against Martin Blake bring:"]
    code = ["for candidate in sorted(candidates):", "if remaining is not None and remaining:"]
    assert Quotations.of(["\n".join([*prose, *code])]).common_code == set(code)
