"""An export imports back equal."""

import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from banyan_desktop.errors import InputError
from banyan_desktop.memory.importing.report import ImportReport
from banyan_desktop.memory.records import Draft, Filters

FORMS = pytest.mark.parametrize("form", ["out.jsonl", "out"])


def everything(memory, filters=None):
    listed = memory.browse(filters or Filters(), limit=1000)
    return [(one, [(event.type, event.memory) for event in memory.history(one.id)]) for one in listed]


@FORMS
def test_an_export_imports_back_equal(memory, elsewhere, write, tmp_path, form):
    source = write("vault/Note.md", "---\ntags: a\nmood: fine\n---\nSee [[Other]].").parent
    memory.files.import_paths([source])
    for text in ("Which tea?", "Green", "Green"):
        memory.add(Draft(content=text, namespace="chats", kind="chat", thread="t", author="Ada", metadata=[1, None]))
    edited = memory.add(Draft(content="  ---\r\ntitle: no\r\n---\n", title="2025-03-01", tags=("a, b", "no")))
    memory.edit(edited.id, content="缓存 🎉\n\n")
    memory.forget(edited.id, "A slip")
    memory.undo(edited.id)
    memory.pin(edited.id)
    memory.forget(memory.add(Draft(content="Gone for good")).id)

    assert memory.files.export(tmp_path / form) == 5
    assert elsewhere.files.import_paths([tmp_path / form]) == ImportReport(added=5)
    assert everything(elsewhere) == everything(memory)
    assert elsewhere.history(edited.id)[2].reason == "A slip"
    assert elsewhere.files.import_paths([tmp_path / form, source]) == ImportReport(skipped=6)
    assert memory.files.import_paths([tmp_path / form]) == ImportReport(skipped=5)


@FORMS
def test_any_text_survives_the_round_trip(memory, elsewhere, tmp_path, form):
    numbers = itertools.count()
    texts = st.text(st.characters() | st.sampled_from("\n\r-#:'\" \ufeff\x85\u2028"), max_size=30)

    @settings(derandomize=True, database=None, deadline=None, max_examples=80)
    @given(texts, texts, texts)
    def check(content, title, tag):
        namespace = str(next(numbers))
        memory.add(Draft(content=f"{content}x{content}", title=title, tags=(tag,), metadata=tag, namespace=namespace))
        own = Filters(namespaces=(namespace,))
        memory.files.export(tmp_path / namespace / form, own)
        assert elsewhere.files.import_paths([tmp_path / namespace / form]) == ImportReport(added=1)
        assert everything(elsewhere, own) == everything(memory, own)

    check()


def test_a_note_edited_in_its_export_updates_the_memory(memory, tmp_path):
    added = memory.add(Draft(content="Meet on Monday"))
    memory.files.export(tmp_path / "out")
    (note,) = (tmp_path / "out").iterdir()
    note.write_text(note.read_text().replace("Monday", "Friday"))
    assert memory.files.import_paths([note]).updated == 1
    assert memory.get(added.id).content == "Meet on Friday"


def test_an_old_export_does_not_undo_later_work(memory, tmp_path):
    edited, pinned = memory.add(Draft(content="old")), memory.add(Draft(content="other"))
    memory.files.export(tmp_path / "out.jsonl")
    memory.edit(edited.id, content="new")
    memory.pin(pinned.id)
    assert memory.files.import_paths([tmp_path / "out.jsonl"]) == ImportReport(skipped=2)


def test_importing_an_export_into_another_namespace_copies_it_once(memory, tmp_path):
    memory.add(Draft(content="shared"))
    memory.files.export(tmp_path / "out.jsonl")
    reports = [memory.files.import_paths([tmp_path / "out.jsonl"], namespace="copy") for _ in range(2)]
    assert reports == [ImportReport(added=1), ImportReport(skipped=1)]
    assert sorted(one.namespace for one in memory.browse()) == ["copy", "default"]


def test_an_export_never_writes_among_other_notes(memory, write):
    folder = write("notes/mine.md", "Mine").parent
    with pytest.raises(InputError, match="already holds"):
        memory.files.export(folder)
    memory.files.link_folder(folder)
    with pytest.raises(InputError, match="linked"):
        memory.files.export(folder / "all.jsonl")
    assert [path.name for path in folder.iterdir()] == ["mine.md"]
