"""The log, history, callers, and the Python API."""

import sqlite3
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from banyan_desktop.api import Memories
from banyan_desktop.errors import InputError
from banyan_desktop.memory import records
from banyan_desktop.memory.access.callers import Caller
from banyan_desktop.memory.records import Draft, Filters, UnknownMemoryError


def found(memory, query, **options):
    return [hit.memory.content for hit in memory.search(query, mode="lexical", **options).hits]


def test_the_python_api_covers_the_life_of_a_memory(tmp_path, write):
    with Memories(tmp_path / "own") as memories:
        added = memories.add("Rent is due on the first.", tags=["Home", "#bills"], author="Ada", metadata={"n": 1})
        assert (added.tags, added.namespace, uuid.UUID(added.id).version) == (("home", "bills"), "default", 4)
        changed = memories.update(added.id, "Rent is due on the third.")
        assert (changed.version, changed.created_at, changed.metadata) == (2, added.created_at, {"n": 1})
        assert [hit.memory for hit in memories.search("rent", tags="home")] == [changed] == memories.latest()

        memories.forget(added.id, reason="Moved out")
        assert memories.search("rent") == []
        with pytest.raises(UnknownMemoryError):
            memories.get(added.id)
        assert [(event.type, event.reason) for event in memories.history(added.id)] == [
            ("write", ""),
            ("update", ""),
            ("forget", "Moved out"),
        ]
        assert memories.restore(added.id, 1).content == "Rent is due on the first."

        path = write("more.txt", "The rent includes water.")
        assert memories.import_path(path).added == memories.index() - 1 == 1
        assert [hit.text for hit in memories.search("rent", source=path)] == ["The rent includes water."]
        assert memories.export(tmp_path / "all.jsonl") == 2


def test_undo_reverses_each_kind_of_change(memory):
    added = memory.add(Draft(content="first"))
    memory.edit(added.id, content="second")
    assert memory.undo(added.id).content == "first"
    assert memory.pin(added.id).updated_at == added.updated_at
    assert not memory.undo(added.id).pinned
    memory.forget(added.id)
    assert memory.undo(added.id).content == "first"
    assert (found(memory, "first"), found(memory, "second")) == (["first"], [])

    assert memory.undo(memory.add(Draft(content="a slip")).id) is None
    assert memory.count() == 1


def test_a_forgotten_memory_can_be_found_and_restored(memory):
    kept, other = memory.add(Draft(content="one")), memory.add(Draft(content="other", namespace="work"))
    memory.edit(kept.id, content="two")
    memory.forget(other.id)
    memory.forget(kept.id)
    assert [gone.content for gone in memory.forgotten()] == ["two", "other"]
    (gone,) = memory.forgotten(["default"])
    assert memory.restore(gone.id, gone.version).content == "two"
    assert [gone.id for gone in memory.forgotten()] == [other.id]


def test_versions_are_compared_word_by_word(memory):
    added = memory.add(Draft(content="Title\nMeet on Monday at noon.\n"))
    memory.edit(added.id, content="Title\nMeet on Friday at noon.\n")
    changes = [(part.change, part.text) for part in memory.compare(added.id, 1, 2) if part.change != "same"]
    assert changes == [("removed", "Monday"), ("added", "Friday")]
    with pytest.raises(InputError, match="version 3"):
        memory.compare(added.id, 1, 3)


def test_changing_nothing_writes_nothing(memory, other_process):
    added = memory.add(Draft(content="same"))
    before = other_process.revision()
    memory.edit(added.id, content="same")
    assert other_process.revision() == before
    memory.forget(added.id)
    assert other_process.revision() > before


def test_the_current_table_is_rebuilt_from_the_log(memory, home, cli, write):
    edited = memory.add(Draft(content="apples", tags=("fruit",), title="Orchard"))
    memory.edit(edited.id, content="pears")
    memory.pin(edited.id)
    memory.forget(memory.add(Draft(content="plums")).id)
    notes = write("note.md", "Quinces grow in the [[Orchard]].\n\n" + "A long paragraph on soil. " * 200)
    memory.files.import_paths([notes])

    def state():
        hits = [(hit.memory, hit.passage) for hit in memory.search("pears plums quinces apples").hits]
        return memory.browse(), memory.forgotten(), memory.facets(), memory.related(edited.id), hits

    before = state()
    with closing(sqlite3.connect(home / "banyan.db")) as database, database:
        for table in ("memories", "memory_labels", "memory_chunks", "memory_words", "memory_vectors"):
            database.execute(f"DELETE FROM {table}")
    assert memory.count() == 0
    cli("memory", "index", "--rebuild")
    assert state() == before
    assert memory.files.import_paths([notes]).skipped == 1


def test_the_log_is_append_only_and_holds_no_text(memory, home):
    added = memory.add(Draft(content="secret", title="secret", tags=("secret",), metadata="secret"))
    memory.forget(added.id, "secret")
    with closing(sqlite3.connect(home / "banyan.db")) as database:
        assert "secret" not in str(database.execute("SELECT * FROM memory_events").fetchall())
        for statement in ("DELETE FROM memory_events", "UPDATE memory_events SET caller = ''"):
            with pytest.raises(sqlite3.IntegrityError, match="append-only"):
                database.execute(statement)


def test_a_caller_reaches_only_its_namespaces(memory, tmp_path):
    closed = memory.add(Draft(content="the salary figures", namespace="private", tags=("pay",), title="Pay"))
    guest = memory.as_caller(Caller.client("guest"))
    own = guest.add(Draft(content="the salary review", links=("Pay",)))

    assert [hit.memory for hit in guest.search("salary figures").hits] == guest.browse() == [own]
    assert guest.search("salary", Filters(namespaces=("private",))).hits == ()
    assert (guest.facets().total, guest.facets().tags, guest.related(own.id)) == (1, (), [])
    assert guest.files.export(tmp_path / "out.jsonl") == 1
    for attempt in (guest.get, guest.history, guest.forget, guest.pin, guest.undo):
        with pytest.raises(UnknownMemoryError):
            attempt(closed.id)
    with pytest.raises(InputError, match="closed"):
        guest.edit(own.id, namespace="private")
    assert memory.history(own.id)[0].caller == "guest"


def test_browsing_pages_and_facets_count_under_the_other_filters(memory):
    for number in range(7):
        namespace, tags = ("work", ("odd",)) if number % 2 else ("user", ())
        memory.add(Draft(content=str(number), namespace=namespace, tags=tags, pinned=number == 3))
    pages = [[listed.content for listed in memory.browse(offset=offset, limit=4)] for offset in (0, 4)]
    assert pages == [["6", "5", "4", "3"], ["2", "1", "0"]]
    facets = memory.facets(Filters(namespaces=("work",)))
    assert (facets.total, facets.pinned) == (3, 1)
    assert [(facet.label, facet.count) for facet in facets.namespaces] == [("About me", 4), ("work", 3)]
    assert [(facet.value, facet.count) for facet in facets.tags] == [("odd", 3)]


def nested(depth):
    return [nested(depth - 1)] if depth else 0


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"content": " \n\0"}, "needs some text"),
        ({"content": "x" * (records.MAX_CONTENT + 1)}, "at most 5,000,000"),
        ({"title": "x" * (records.MAX_NAME + 1)}, "title is too long"),
        ({"tags": ("x",) * (records.MAX_TAGS + 1)}, "at most 1,000 tags"),
        ({"metadata": {1, 2}}, "not JSON"),
        ({"metadata": "x" * records.MAX_METADATA}, "too large"),
        ({"metadata": nested(100)}, "nested"),
    ],
)
def test_what_cannot_be_stored_is_refused_by_name(memory, fields, message):
    with pytest.raises(InputError, match=message):
        memory.add(Draft(**{"content": "fine"} | fields))
    assert memory.revision() == 0


def test_threads_share_one_service(memory):
    memory.start_background()

    def work(number):
        added = memory.add(Draft(content=f"parcel{number} arrived"))
        assert memory.search(f"parcel{number}").hits[0].memory == added
        memory.edit(added.id, content=f"crate{number} left")
        memory.related(added.id)
        assert memory.facets().total and found(memory, f"parcel{number}") == []

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(work, range(60)))
    assert (memory.count(), memory.embedder_info().problem) == (60, "")
