"""Reads the `memory.db` of Banyan Brain Lite, without writing to it. Its log of events is the truth."""

import sqlite3
import uuid
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from banyan_desktop.errors import InputError
from banyan_desktop.memory.access.callers import ANONYMOUS, CLIENT
from banyan_desktop.memory.access.grants import Pool
from banyan_desktop.memory.importing.formats.rows import parse_json
from banyan_desktop.memory.importing.items import Item, Items, parse_time
from banyan_desktop.memory.importing.report import Problem
from banyan_desktop.memory.records import Draft, ForgetEvent, ImportedEvent, Progress

# Such a file is read only when it is named, never because it lies in a folder.
SUFFIXES = (".db", ".sqlite", ".sqlite3")
LATEST_VERSION = 3
_COLUMNS = ("event_id", "memory_id", "type", "content", "metadata", "agent_nid", "namespace", "occurred_at")
_KNOWN_COLUMNS = {
    "memory_events": _COLUMNS,
    "memories_current": (
        "memory_id",
        "event_id",
        "namespace",
        "content",
        "metadata",
        "agent_nid",
        "created_at",
        "updated_at",
    ),
    "memory_pools": ("id", "name", "scope", "owner_id", "created_at"),
    "pool_memberships": ("pool_id", "member_id", "member_type", "granted_at"),
}
_TABLES = {*_KNOWN_COLUMNS, "schema_migrations", "namespaces", "embeddings", "audit_log", "memory_pool_bindings"}
_INDEXES = ("memories_fts", "embeddings_vec", "sqlite_")
_WRITE, _UPDATE, _TOMBSTONE = 0, 1, 2
_REPORT_EVERY = 500


def read_database(path: Path) -> Items:
    # With no write-ahead log nobody has it open, and reading it then leaves no file beside it.
    how = "mode=ro" if Path(f"{path}-wal").exists() else "immutable=1"
    try:
        with closing(sqlite3.connect(f"{path.as_uri()}?{how}", uri=True)) as database:
            database.row_factory, database.text_factory = sqlite3.Row, _decode
            database.execute("BEGIN")
            tables = {str(row[0]) for row in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}
            if not {"schema_migrations", "memory_events"} <= tables:
                raise InputError("It is not the memory.db of Banyan Brain Lite.")
            yield from (Problem("", message) for message in _describe_unknown(database, tables))
            if "memory_pools" in tables:
                yield from _read_pools(database)
            yield from _read_memories(database)
    except sqlite3.DatabaseError as error:
        raise InputError(f"It cannot be read as a database: {error}.") from error


def _decode(data: bytes) -> str | bytes:
    """Leaves damaged text as bytes, so that it costs one memory and not the whole import."""
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data


def _describe_unknown(database: sqlite3.Connection, tables: set[str]) -> Iterator[str]:
    for (version,) in database.execute("SELECT version FROM schema_migrations WHERE version > ?", (LATEST_VERSION,)):
        yield f"Schema version {version} is not known. What versions 1 to {LATEST_VERSION} hold was read."
    for table in sorted(tables - _TABLES):
        if not table.startswith(_INDEXES):
            yield f"The table “{table}” is not known, and was not imported."
    for table, known in _KNOWN_COLUMNS.items():
        for (column,) in database.execute("SELECT name FROM pragma_table_info(?)", (table,)):
            if column not in known:
                yield f"The column “{column}” of {table} is not known, and was not imported."
    if "memories_current" in tables:
        sql = "SELECT memory_id FROM memories_current EXCEPT SELECT memory_id FROM memory_events"
        for (memory_id,) in database.execute(sql):
            yield f"The memory {memory_id} has no events, and was not imported."


def _read_pools(database: sqlite3.Connection) -> Iterator[Pool | Problem]:
    try:
        for row in database.execute("SELECT id, name, scope, owner_id FROM memory_pools").fetchall():
            members = database.execute("SELECT member_id FROM pool_memberships WHERE pool_id = ?", (row[0],))
            pool_id, name, scope, owner = map(str, row)
            yield Pool(pool_id, name, scope, owner, tuple(str(member) for (member,) in members))
    except sqlite3.OperationalError as error:
        yield Problem("", f"Its pools were not imported: {error}.")


def _read_memories(database: sqlite3.Connection) -> Items:
    (total,) = database.execute("SELECT count(DISTINCT memory_id) FROM memory_events").fetchone()
    events = database.execute(
        f"""SELECT {", ".join(_COLUMNS)} FROM memory_events
        ORDER BY min(occurred_at) OVER (PARTITION BY memory_id), memory_id, occurred_at, event_id"""
    )
    for done, (memory_id, its_events) in enumerate(groupby(events, lambda row: row["memory_id"]), 1):
        if done % _REPORT_EVERY == 0:
            yield Progress("", done, total)
        try:
            yield _make_item(_parse_id(memory_id), list(its_events))
        except InputError as error:
            yield Problem(f"memory {memory_id}", str(error))


def _make_item(memory_id: str, events: list[sqlite3.Row]) -> Item:
    steps = [_parse_event(memory_id, event) for event in events]
    if not isinstance(first := steps[0], Item):
        raise InputError("Its history does not begin with its text.")
    last = max(place for place, step in enumerate(steps) if isinstance(step, Item))
    latest, ending = steps[last], steps[-1]
    assert isinstance(latest, Item)
    return replace(
        latest,
        created_at=first.updated_at,
        earlier=steps[:last],
        ending=ending if isinstance(ending, ForgetEvent) else None,
    )


def _parse_event(memory_id: str, event: sqlite3.Row) -> Item | ForgetEvent:
    if (occurred_at := parse_time(event["occurred_at"])) is None:
        raise InputError("One of its events has no time.")
    stamp = ImportedEvent(_parse_id(event["event_id"]), occurred_at)
    metadata = parse_json(str(event["metadata"])) if event["metadata"] else None
    if event["type"] == _TOMBSTONE:
        return ForgetEvent(str(metadata.get("reason") or "") if isinstance(metadata, dict) else "", stamp)
    if event["type"] not in (_WRITE, _UPDATE):
        raise InputError(f"It has an event of type {event['type']}, which is not known.")
    if not isinstance(event["content"], str) or any(isinstance(value, bytes) for value in event):
        raise InputError("Part of it is not text. It may be damaged or encrypted.")
    namespace, agent = str(event["namespace"] or ""), str(event["agent_nid"] or "")
    # Lite signs an anonymous client's memory with nothing, with its own NID, or with a label that the client chose.
    is_identity = agent.startswith("urn:") and not agent.endswith(":banyan-lite-local")
    client = CLIENT + agent if is_identity else ANONYMOUS.subject
    draft = Draft(content=event["content"], namespace=namespace, agent=agent, client=client, metadata=metadata)
    return Item(draft, f"memory {memory_id}", updated_at=occurred_at, id=memory_id, stamp=stamp)


def _parse_id(given: object) -> str:
    try:
        return str(uuid.UUID(str(given)))
    except ValueError as error:
        raise InputError(f"“{str(given)[:60]}” is not a UUID.") from error
