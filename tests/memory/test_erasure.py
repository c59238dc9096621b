"""Purges, retention, seals and backups, each shown by searching the data folder's bytes."""

import json
import zipfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from banyan_desktop.memory.records import Draft, Filters
from banyan_desktop.store import backups
from tests.memory.conftest import service_at
from tests.support.forked import exit_code_of
from tests.support.harness import files_holding, put, sql

OLD = (datetime.now(UTC) - timedelta(100)).isoformat()
# Runs a command, and dies at the given call of a method.
DYING = """
import os, sys
from banyan_desktop.entry import main
from banyan_desktop.memory.governance import retention
from banyan_desktop.store.database import Database
retention.BATCHES.update(archive=2, purge=2)
owner, name = {"batch": (retention.Retention, "_run_batch"), "scrub": (Database, "compact")}[sys.argv.pop(1)]
method, calls = getattr(owner, name), iter([name == "_run_batch", False])
setattr(owner, name, lambda *arguments: method(*arguments) if next(calls) else os._exit(9))
main()
"""


def dies(moment, *arguments):
    assert exit_code_of(DYING, moment, *arguments) == 9


def found(memory, query, mode="lexical", **filters):
    return [hit.memory.content for hit in memory.search(query, Filters(**filters), mode=mode).hits]


def test_a_purge_leaves_no_byte_of_any_version_while_others_have_the_database_open(memory, cli, home, write):
    marks = ["qzxfirst", "wvksecond", "jhgtitle", "ytrtag", "plmauthor", "nbvreason", "xswthread", "ujmmeta"]
    memory.files.import_paths(
        [write("rows.jsonl", [{"content": f"Row {number} of plain matter"} for number in range(1500)])]
    )
    draft = Draft(content=f"{marks[0]} " * 2000, title=marks[2], tags=(marks[3],), author=marks[4], thread=marks[6])
    doomed = memory.add(draft).id
    memory.edit(doomed, content=marks[1], metadata=marks[7])
    assert found(memory, marks[1], "hybrid")[0] == marks[1]
    memory.forget(doomed, marks[5])
    assert all(files_holding(home, mark) for mark in marks)

    assert "--yes" in cli("memory", "purge", doomed, code=2).err
    done = cli("memory", "purge", doomed, "--yes", "--json")
    assert files_holding(home, *(mark[1:] for mark in marks)) == []
    assert "backups" in done.err and cli.json("audit", "receipts") == [json.loads(done.out)]
    assert (json.loads(done.out)["versions"], memory.count(), memory.forgotten()) == (3, 1500, [])
    assert sql(home, "SELECT count(*) FROM memory_vectors") == [(1500,)]
    later = memory.add(Draft(content="Written later"))
    assert found(memory, "later") == [later.content] and marks[1] not in found(memory, marks[1], "hybrid")
    cli("memory", "history", doomed, code=2)
    cli("audit", "verify")


def test_a_purge_that_dies_before_the_scrub_has_no_receipt_until_it_is_finished(memory, cli, home):
    dies("scrub", "memory", "purge", memory.add(Draft(content="qzxsecret")).id, "--yes")
    assert (memory.count(), cli.json("audit", "receipts")) == (0, [])
    cli("retention", "run")
    assert len(cli.json("audit", "receipts")) == 1 and files_holding(home, "zxsecret") == []


@pytest.mark.parametrize(("change", "left"), [([], 2), (["set", "logs", "purge", 200, "--yes"], 5), (["remove", 1], 5)])
def test_a_retention_job_resumes_after_a_crash_under_the_rule_as_it_is_then(memory, cli, write, change, left):
    rows = [{"content": f"Old {number}", "created_at": OLD, "pinned": not number} for number in range(6)]
    memory.files.import_paths([write("rows.jsonl", [*rows, {"content": "New"}])], namespace="logs")
    assert "purge 5 memories now" in cli("retention", "set", "logs", "purge", 30, code=2).err
    cli("retention", "set", "logs", "purge", 30, "--yes")
    dies("batch", "retention", "run")
    assert memory.count() == 5
    if change:
        cli("retention", *change)
    (job,) = cli.json("retention", "run")
    assert (memory.count(), job["done"], job["state"]) == (left, 7 - left, "dropped" if "remove" in change else "done")


def test_archiving_happens_in_the_background_and_can_be_undone(memory, cli, write, eventually):
    memory.files.import_paths([write("rows.jsonl", [{"content": "Old", "created_at": OLD}])])
    cli("retention", "set", "default", "archive", 30)
    memory.start_background()
    eventually(memory.forgotten)
    (old,) = memory.forgotten()
    assert cli.json("memory", "who", old.id)["lifecycle"] == "archived"
    memory.restore(old.id, old.version)
    assert cli.json("retention", "list")[0]["due"] == 0


def test_a_sealed_namespace_is_searched_as_before_and_no_word_of_it_is_on_disk(memory, cli, home, keyring):
    def diary(text, **fields):
        return memory.add(Draft(content=text, namespace="diary", **fields)).id

    first = diary("qzxfirst draft", title="jhgtitle", tags=("ytrtag",), author="plmauthor", thread="xswthread")
    memory.edit(first, content="wvksecond draft")
    memory.forget(diary("edcgone"), "nbvreason")
    moving = memory.add(Draft(content="rfvmoved draft")).id
    memory.add(Draft(content="plain draft"))
    before = found(memory, "draft", "hybrid")
    ((vector,),) = sql(home, "SELECT vector FROM memory_vectors ORDER BY chunk LIMIT 1")
    cli("seal", "diary")
    assert found(memory, "draft", "hybrid") and sorted(found(memory, "draft")) == sorted(before)
    memory.edit(moving, namespace="diary")
    diary("tgblater draft")
    assert found(memory, "tgblatre", "vector")[0] == "tgblater draft" and len(found(memory, "draft")) == 4
    assert found(memory, "draft", tags=("ytrtag",)) == ["wvksecond draft"]
    assert [tag.value for tag in memory.facets().tags] == ["ytrtag"] and memory.history(first)[0].memory.author
    words = "zxfirst vksecond hgtitle trtag lmauthor swthread dcgone bvreason fvmoved gblater"
    assert files_holding(home, *words.split()) == [] and vector not in (home / "banyan.db").read_bytes()
    assert "not encrypted" in cli("wiki", "compose", "Diary", first, code=2).err

    cli("unseal", "diary")
    keyring.clear()
    assert len(cli.json("memory", "search", "draft", "--mode", "lexical")["hits"]) == len(found(memory, "draft")) == 4


def test_restoring_without_the_key_says_so_and_the_recovery_key_opens_it(memory, cli, keyring, tmp_path, monkeypatch):
    secret = memory.add(Draft(content="tide in the diary", namespace="diary")).id
    memory.add(Draft(content="tide in the open"))
    key = cli.json("seal", "diary")["recoveryKey"]
    backup = cli.json("backup", tmp_path)["path"]
    keyring.clear()
    monkeypatch.setenv("BANYAN_HOME", str(tmp_path / "other"))
    assert "“diary” is sealed, and its key is not on this computer" in cli("restore", backup).out
    with service_at(tmp_path / "other") as running:
        assert found(running, "tide", "hybrid") == ["tide in the open"]
        cli("memory", "show", secret, code=2)
        assert "locked" in cli("memory", "add", "More", "--namespace", "diary", code=2).err
        assert "not the recovery key" in cli("unlock", "diary", "--recovery-key", key[::-1], code=2).err
        cli("unlock", "diary", "--recovery-key", key.lower().replace("-", " "))
        assert found(running, "diary", "vector")[0] == "tide in the diary"


def test_without_a_keyring_only_the_recovery_key_opens_it_and_without_that_it_can_be_purged(cli, monkeypatch):
    cli("memory", "add", "tide", "--namespace", "diary")
    assert "--no-keyring" in cli("seal", "diary", code=3).err
    key = cli.json("seal", "diary", "--no-keyring")["recoveryKey"]
    assert cli.json("seal") == [{"namespace": "diary", "locked": True}]
    with monkeypatch.context() as given:
        given.setenv("BANYAN_RECOVERY_KEY", key)
        assert len(cli.json("memory", "list")) == 1
    assert cli.json("memory", "purge", "--namespace", "diary", "--yes")["memories"] == 1


def test_a_restore_reaches_a_running_process_keeps_what_it_replaces_and_warns_of_purges(memory, cli, tmp_path):
    kept, purged = (memory.add(Draft(content=f"tide {word}")).id for word in ("kept", "purged"))
    backup = cli.json("backup", tmp_path)["path"]
    cli("memory", "purge", purged, "--yes")
    memory.edit(kept, content="tide changed")
    assert found(memory, "tide") == ["tide changed"]
    cli("restore", backup, code=2)
    restored = cli.json("restore", backup, "--yes")
    assert (restored["unpurged"], sorted(found(memory, "tide"))) == (1, ["tide kept", "tide purged"])
    cli("restore", restored["earlier"], "--yes")
    assert found(memory, "tide") == ["tide changed"]
    cli("audit", "verify")


def test_a_restore_names_the_seals_and_revocations_that_it_undoes(cli, keyring, tmp_path):
    cli("memory", "add", "tide", "--namespace", "diary")
    cli("access", "grant", "editor", "diary")
    backup = cli.json("backup", tmp_path)["path"]
    cli("access", "revoke", "editor", "diary")
    cli("seal", "diary")
    assert "passphrase" in cli("pack", "build", "--namespace", "diary", "--out", tmp_path / "p", code=2).err
    said = cli("restore", backup, "--yes").out
    assert "“diary” is no longer sealed" in said and "The client editor may read diary" in said


def test_a_restore_leaves_a_busy_database_where_it_is(memory, cli, home, tmp_path, monkeypatch):
    backup = cli.json("backup", tmp_path)["path"]
    monkeypatch.setattr("banyan_desktop.store.database.BUSY_SECONDS", 0.05)
    with memory._database.transaction():
        assert "Nothing was restored" in cli("restore", backup, "--yes", code=1).err
    assert not list(home.glob("replaced-*"))


def test_a_linked_folder_does_not_bring_a_purged_note_back(memory, cli, write):
    folder = write("notes/one.md", "qzxsecret of the note").parent
    memory.files.link_folder(folder)
    cli("memory", "purge", memory.browse()[0].id, "--yes")
    write("notes/one.md", "qzxsecret of the note, and more")
    write("notes/moved/one.md", "qzxsecret of the note")
    memory.files.sync_folders()
    assert memory.count() == 0


def test_a_corrupt_backup_changes_nothing_and_a_sound_one_replaces_a_damaged_database(cli, home, tmp_path):
    cli("memory", "add", "tide")
    good, own = tmp_path / "good", ("AGENTS.md", "agents/poet.md", "providers/lab.toml")
    put(home, dict.fromkeys(own, "mine"))
    cli("backup", good)
    data = good.read_bytes()
    put(home, dict.fromkeys(own, "changed"))

    def rewritten(name, **entries):
        with zipfile.ZipFile(good) as old, zipfile.ZipFile(tmp_path / name, "w") as new:
            for entry, content in ({one: old.read(one) for one in old.namelist()} | entries).items():
                new.writestr(entry, content)
        return (tmp_path / name).read_bytes()

    escaping = {"backup.json": json.dumps({"files": {"../out": "", "banyan.db": ""}}), "../out": "x"}
    cli("memory", "add", "later")
    for bad, cause in (
        (data[: len(data) // 2], "damaged"),
        (data[:2000] + bytes(50) + data[2050:], "damaged"),
        (rewritten("changed", **{"banyan.db": b"other"}), "has been changed"),
        (rewritten("escaping", **escaping), "outside the data folder"),
    ):
        (tmp_path / "bad").write_bytes(bad)
        assert cause in cli("restore", tmp_path / "bad", "--yes", code=2).err
    assert len(cli.json("memory", "list")) == 2 and not (home / "backups").exists()

    for file in home.glob("banyan.db*"):
        file.unlink()
    (home / "banyan.db").write_bytes(b"junk" * 5000)
    assert cli.json("restore", good, "--yes")["memories"] == len(cli.json("memory", "list")) == 1
    assert {(home / name).read_text() for name in own} == {"mine"}


def test_restores_remove_neither_the_backup_that_is_restored_nor_that_of_an_upgrade(memory, cli, home):
    memory.add(Draft(content="tide"))
    upgrade = backups.write_automatic(home, "format-9")
    oldest, *_ = [cli.json("restore", upgrade, "--yes")["earlier"] for _ in range(3)]
    cli("restore", oldest, "--yes")
    assert upgrade.exists() and Path(oldest).exists()
