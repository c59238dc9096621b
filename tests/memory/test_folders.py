"""Linked folders."""

import threading
from contextlib import closing

import pytest

from banyan_desktop.api import Memories
from banyan_desktop.app.memory.folder_watch import FolderWatch
from banyan_desktop.errors import InputError
from banyan_desktop.memory.importing.report import ImportReport
from banyan_desktop.memory.records import Draft
from banyan_desktop.memory.store import ARCHIVED
from banyan_desktop.models.activity import replying
from tests.support.documents import pdf, zipped


@pytest.fixture
def notes(write):
    write("notes/deep/b.md", "Beans")
    write("notes/rows.csv", "content\nCorn\nDates")
    return write("notes/a.md", "Apples").parent


def contents(memory):
    return sorted(listed.content for listed in memory.browse())


def on_disk(folder):
    return {path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes()) for path in folder.rglob("*")}


def test_memory_follows_the_folder_and_never_the_reverse(memory, notes, write):
    assert memory.files.link_folder(notes, namespace="food") == ImportReport(added=4)
    write("notes/a.md", "Apricots")
    write("notes/rows.csv", "content\nCorn\nEggs")
    (notes / "deep/b.md").unlink()
    before = on_disk(notes)
    assert memory.files.sync_folders() == {notes: ImportReport(added=1, updated=1, skipped=1, removed=2)}
    assert contents(memory) == ["Apricots", "Corn", "Eggs"]

    note = memory.search("apricots").hits[0].memory
    assert (note.version, note.namespace) == (2, "food")
    memory.forget(memory.search("corn").hits[0].memory.id)
    assert memory.files.sync_folders() == {notes: ImportReport()}
    assert on_disk(notes) == before


def test_an_edit_that_the_next_scan_would_replace_is_refused_and_names_the_file(memory, notes, write, cli, home):
    cli("memory", "link", notes)
    write("notes/a.md", "Apricots")
    cli("memory", "sync")
    note = memory.search("apricots").hits[0].memory.id
    assert str(notes / "a.md") in cli("memory", "update", note, "Mine", code=2).err
    assert "Edit that file" in cli("memory", "restore", note, 1, code=2).err
    with Memories(home) as api:
        for change in ({"content": "Mine"}, {"title": "Mine"}, {"tags": ["mine"]}):
            with pytest.raises(InputError, match="linked folder"):
                api.update(note, **change)
    assert memory.get(note).version == 2

    memory.pin(note)
    memory.edit(note, namespace="food")
    cli("memory", "forget", note)
    cli("memory", "restore", note, 4)
    write("notes/a.md", "Almonds")
    cli("memory", "sync")
    kept = memory.get(note)
    assert (kept.content, kept.pinned, kept.namespace) == ("Almonds", True, "food")
    cli("memory", "unlink", notes)
    cli("memory", "update", note, "Mine")


def test_a_note_that_is_brought_back_after_its_file_went_outlasts_the_next_scan(memory, notes, cli):
    cli("memory", "link", notes)
    (notes / "a.md").unlink()
    cli("memory", "sync")
    (gone,) = memory.forgotten()
    cli("memory", "restore", gone.id, gone.version)
    cli("memory", "update", gone.id, "Apples, kept")
    assert cli.json("memory", "sync")[0]["removed"] == 0 and "Apples, kept" in contents(memory)
    assert cli.json("memory", "who", gone.id)["readers"] == []


def test_a_file_that_returns_is_the_same_memory(memory, notes, tmp_path):
    memory.files.link_folder(notes)
    pinned = memory.pin(memory.search("apples").hits[0].memory.id)
    (notes / "a.md").rename(tmp_path / "a.md")
    assert memory.files.sync_folders()[notes].removed == 1
    (tmp_path / "a.md").rename(notes / "a.md")
    assert memory.files.sync_folders()[notes].added == 1
    assert memory.get(pinned.id).pinned


def test_what_cannot_be_read_is_not_taken_for_deleted(memory, notes, write, tmp_path):
    memory.files.link_folder(notes)
    write("notes/a.md", bytes(range(256)))
    write("notes/rows.csv", "content\nCorn\nDates,with,stray,commas".replace("content", "content,tags"))
    memory.files.sync_folders()
    assert "a.md" in memory.files.linked_folders()[0].problem
    notes.rename(tmp_path / "unplugged")
    assert memory.files.sync_folders()[notes].errors
    assert contents(memory) == ["Apples", "Beans", "Corn", "Dates"]


def test_linking_what_was_imported_adds_no_duplicates(memory, notes):
    memory.files.import_paths([notes / "deep"])
    assert memory.files.link_folder(notes) == ImportReport(added=3, updated=1)
    assert memory.files.import_paths([notes]) == ImportReport(skipped=4)
    with pytest.raises(InputError, match="already linked"):
        memory.files.link_folder(notes / "deep")


def test_unlinking_keeps_or_forgets(memory, notes, cli):
    cli("memory", "link", notes)
    cli("memory", "unlink", notes)
    assert (memory.count(), memory.files.linked_folders()) == (4, [])
    assert cli.json("memory", "link", notes)["skipped"] == 4
    cli("memory", "unlink", notes, "--forget")
    assert memory.count() == 0
    assert "not linked" in cli("memory", "unlink", notes, code=2).err


def test_two_syncs_at_once_lose_no_file(memory, other_process, notes, write):
    second = threading.Thread(target=other_process.files.sync_folders)

    def meanwhile(_):
        if second.ident is None:
            write("notes/late.md", "Leeks")
            second.start()
            second.join(0.3)

    memory.files.link_folder(notes, progress=meanwhile)
    second.join()
    memory.files.sync_folders()
    assert contents(memory) == ["Apples", "Beans", "Corn", "Dates", "Leeks"]


def test_embedding_waits_while_the_embedded_model_replies(memory, eventually):
    with replying():
        memory.add(Draft(content="A note"))
        memory._background._embed()
        assert memory.embedder_info().pending == 1
    memory.start_background()
    eventually(lambda: memory.embedder_info().pending == 0)


def test_the_background_follows_changes_and_embeds_them(memory, other_process, notes, write, eventually):
    memory.start_background()
    other_process.files.link_folder(notes)
    write("notes/new/f.md", "Figs")
    eventually(lambda: "Figs" in contents(other_process))
    (notes / "a.md").unlink()
    eventually(lambda: "Apples" not in contents(other_process) and not other_process.embedder_info().pending)
    assert memory.embedder_info().problem == ""


@pytest.mark.parametrize("allowance", [0, 24, 80_000])
def test_a_folder_is_followed_however_few_watches_the_system_allows(
    memory, notes, write, eventually, monkeypatch, allowance
):
    monkeypatch.setattr("banyan_desktop.workspace.change_detector._allowed_watches", lambda: allowance)
    monkeypatch.setattr("banyan_desktop.app.memory.folder_watch.UNWATCHED_SECONDS", 0)
    memory.files.link_folder(notes)
    write("notes/early.md", "Endive")
    memory.start_background()
    eventually(lambda: "Endive" in contents(memory))
    write("notes/one/two/three/f.md", "Figs")
    eventually(lambda: "Figs" in contents(memory))
    write("notes/one/two/three/f.md", "Fennel")
    eventually(lambda: "Fennel" in contents(memory))


def test_a_change_that_the_system_does_not_report_is_found(notes, write, monkeypatch):
    monkeypatch.setattr("banyan_desktop.app.memory.folder_watch.WATCHED_SECONDS", 0)
    monkeypatch.setattr("banyan_desktop.app.memory.folder_watch._REST_FACTOR", 0)
    (elsewhere := notes.with_name("elsewhere.md")).hardlink_to(notes / "a.md")
    with closing(FolderWatch(notes)) as watch:
        assert watch.has_changed()
        write("notes/.obsidian/workspace.json", "{}")
        assert not watch.has_changed()
        elsewhere.write_text("Apricots")
        assert watch.has_changed() and not watch.has_changed()


def test_a_folder_that_takes_a_linked_ones_place_is_followed(memory, notes, write, eventually):
    memory.files.link_folder(notes)
    memory.start_background()
    write("notes/early.md", "Endive")
    eventually(lambda: "Endive" in contents(memory))
    restored = write("restored/a.md", "Apricots").parent
    notes.rename(notes.with_name("old"))
    restored.rename(notes)
    eventually(lambda: contents(memory) == ["Apricots"])
    write("notes/late.md", "Leeks")
    eventually(lambda: contents(memory) == ["Apricots", "Leeks"])


def test_an_archive_with_one_unreadable_file_is_still_followed(memory, write):
    folder = write("notes/a.zip", zipped({"bad.docx": "No", "a.md": "Apples", "b.md": "Beans"})).parent
    memory.files.link_folder(folder)
    write("notes/a.zip", zipped({"bad.docx": "No", "a.md": "Apples"}))
    memory.files.link_folder(folder)
    assert contents(memory) == ["Apples"]


def test_a_folder_that_is_suddenly_empty_is_taken_for_a_drive_that_is_away(memory, notes):
    memory.files.link_folder(notes)
    notes.rename(notes.with_name("away"))
    notes.mkdir()
    assert [memory.files.link_folder(notes).removed for _ in range(2)] == [0, 0] and len(contents(memory)) == 4
    assert "It is empty" in memory.files.link_folder(notes).errors[0].message


def test_a_file_that_no_longer_gives_text_keeps_its_memory(memory, write):
    folder = write("notes/lease.pdf", pdf("The rent is due.")).parent
    memory.files.link_folder(folder)
    write("notes/lease.pdf", pdf(""))
    assert memory.files.link_folder(folder).removed == 0


def test_an_archived_file_returns_once_it_is_edited(memory, notes, write):
    memory.files.link_folder(notes)
    (apples,) = (one for one in memory.browse() if one.content == "Apples")
    memory.forget(apples.id, ARCHIVED)
    write("notes/a.md", "Apricots")
    memory.files.link_folder(notes)
    assert "Apricots" in contents(memory)
