"""The append-only log and the tables projected from it. An event and its projection commit together.

Nothing here checks who is asking: `store` does, and is the only module that uses this one.
"""

import json
import os
import sqlite3
import time
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import PurePosixPath

from banyan_desktop.memory.card import Card
from banyan_desktop.memory.chunks import Chunk, chunks_of
from banyan_desktop.memory.records import EventType, Memory, Origin, folded, from_micros, to_micros
from banyan_desktop.store.database import Database

_DETAILS = ("title", "tags", "author", "thread", "source", "location", "links")

CURRENT = "SELECT m.*, t.details, t.content FROM memories m JOIN memory_texts t ON t.id = m.text"
EVENTS = """SELECT e.id AS event_id, e.memory_id AS id, e.version, e.type, e.caller, e.occurred_at, e.namespace, e.kind,
    e.pinned, e.created_at, e.updated_at, e.text, t.details, t.content
    FROM memory_events e JOIN memory_texts t ON t.id = e.text"""


def memory_from(row: sqlite3.Row) -> Memory:
    details = json.loads(row["details"])
    return Memory(
        id=row["id"],
        version=row["version"],
        content=row["content"],
        namespace=row["namespace"],
        kind=row["kind"],
        pinned=bool(row["pinned"]),
        created_at=from_micros(row["created_at"]),
        updated_at=from_micros(row["updated_at"]),
        title=details.get("title", ""),
        tags=tuple(details.get("tags", ())),
        author=details.get("author", ""),
        thread=details.get("thread", ""),
        source=details.get("source", ""),
        location=details.get("location", ""),
        links=tuple(details.get("links", ())),
        metadata=details.get("metadata"),
        origin=Origin(*details["origin"]) if "origin" in details else None,
        card=Card.from_stored(details["card"]) if "card" in details else None,
    )


def revision(database: Database) -> int:
    return int(database.value("SELECT coalesce(max(revision), 0) FROM memories"))


def _event_id(micros: int) -> str:
    """A version 7 UUID."""
    random = int.from_bytes(os.urandom(10)) & ~(0xF << 76 | 0x3 << 62)
    return str(uuid.UUID(int=micros // 1000 << 80 | 0x7 << 76 | 0x2 << 62 | random))


class Writer:
    """Lives for one transaction."""

    def __init__(self, database: Database, caller: str) -> None:
        self._database = database
        self._caller = caller
        self._revision = revision(database) + 1
        self._last_number: int = database.value("SELECT coalesce(max(memory), 0) FROM memory_events")
        self._words: dict[int, str] = {}

    @classmethod
    @contextmanager
    def open(cls, database: Database, caller: str) -> Iterator["Writer"]:
        with database.transaction(durable=True):
            writer = cls(database, caller)
            yield writer
            # Together and last, because FTS5 writes out a segment whenever another statement comes between.
            database.execute_many("INSERT INTO memory_words (rowid, words) VALUES (?, ?)", writer._words.items())

    def write(self, memory: Memory, chunks: Sequence[Chunk]) -> int:
        self._last_number += 1
        text = self._record(self._last_number, "write", memory, memory.content, _details(memory))
        self._project(self._last_number, memory, text, chunks, new=True)
        return self._last_number

    def update(self, number: int, memory: Memory, chunks: Sequence[Chunk]) -> None:
        self._project(number, memory, self._record(number, "update", memory, memory.content, _details(memory)), chunks)

    def forget(self, number: int, memory: Memory, reason: str) -> None:
        self._record(number, "forget", memory, reason, "{}")
        self._database.execute(
            "UPDATE memories SET forgotten = 1, version = ?, revision = ? WHERE number = ?",
            *(memory.version, self._revision, number),
        )
        self._database.execute("DELETE FROM memory_labels WHERE memory = ?", number)
        self._keep_chunks(number, ())

    def project_again(self, number: int) -> None:
        """Replaces all that is derived for one memory with what its events say."""
        latest = f"{EVENTS} WHERE e.memory = ? {{}} ORDER BY e.version DESC LIMIT 1"
        (last,) = self._database.rows(latest.format(""), number)
        (written,) = self._database.rows(latest.format("AND e.type != 'forget'"), number)
        memory = memory_from(written)
        if last["type"] == "forget":
            self._project(number, memory, written["text"], ())
            self._database.execute("DELETE FROM memory_labels WHERE memory = ?", number)
            self._database.execute(
                "UPDATE memories SET forgotten = 1, version = ? WHERE number = ?", last["version"], number
            )
        else:
            self._project(number, memory, written["text"], chunks_of(memory))

    def _record(self, number: int, event: EventType, memory: Memory, content: str, details: str) -> int:
        now = time.time_ns() // 1000
        text = self._database.execute("INSERT INTO memory_texts VALUES (NULL, ?, ?)", details, content).lastrowid
        self._database.execute(
            """INSERT INTO memory_events (id, memory, memory_id, version, type, caller, occurred_at, namespace, kind,
            pinned, created_at, updated_at, text) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
            *(_event_id(now), number, memory.id, memory.version, event, self._caller, now),
            *(memory.namespace, memory.kind, memory.pinned, to_micros(memory.created_at)),
            *(to_micros(memory.updated_at), text),
        )
        return text or 0

    def _project(self, number: int, memory: Memory, text: int, chunks: Sequence[Chunk], *, new: bool = False) -> None:
        database, origin = self._database, memory.origin
        if not new:
            database.execute("DELETE FROM memories WHERE number = ?", number)
            database.execute("DELETE FROM memory_labels WHERE memory = ?", number)
            chunks = self._keep_chunks(number, chunks)
        database.execute(
            """INSERT INTO memories (number, id, version, revision, forgotten, namespace, kind, pinned, created_at,
            updated_at, text, author, thread, source, location, place, likeness, standing)
            VALUES (?, ?, ?, ?, 0, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
            *(number, memory.id, memory.version, self._revision, memory.namespace, memory.kind, memory.pinned),
            *(to_micros(memory.created_at), to_micros(memory.updated_at), text, memory.author, memory.thread),
            *(memory.source, memory.location, origin and origin.place, origin and origin.likeness, memory.standing),
        )
        for label in _labels(memory):
            database.execute("INSERT INTO memory_labels VALUES (?, ?, ?)", number, *label)
        for chunk in chunks:
            cursor = database.execute(
                "INSERT INTO memory_chunks (memory, start, stop, length, traits) VALUES (?, ?, ?, ?, ?)",
                *(number, chunk.start, chunk.stop, chunk.length, chunk.traits),
            )
            self._words[cursor.lastrowid or 0] = chunk.words

    def _keep_chunks(self, number: int, wanted: Sequence[Chunk]) -> list[Chunk]:
        """Keeps the chunks whose text is unchanged, with their vectors; drops the rest; returns those still to add."""
        database = self._database
        stored: dict[str, list[int]] = {}
        for chunk_id, words in database.rows(
            """SELECT c.id, w.words FROM memory_chunks c LEFT JOIN memory_words w ON w.rowid = c.id
            WHERE c.memory = ?""",
            number,
        ):
            stored.setdefault(words or self._words.get(chunk_id, ""), []).append(chunk_id)
        missing = []
        for chunk in wanted:
            if same := stored.get(chunk.words):
                database.update("memory_chunks", same.pop(), start=chunk.start, stop=chunk.stop)
            else:
                missing.append(chunk)
        for chunk_id in sorted(chunk_id for ids in stored.values() for chunk_id in ids):
            self._words.pop(chunk_id, None)
            database.execute("DELETE FROM memory_chunks WHERE id = ?", chunk_id)
            database.execute("DELETE FROM memory_words WHERE rowid = ?", chunk_id)
            database.execute(
                "DELETE FROM memory_vectors WHERE model IN (SELECT id FROM memory_models) AND chunk = ?", chunk_id
            )
        return missing


def _details(memory: Memory) -> str:
    details = {name: value for name in _DETAILS if (value := getattr(memory, name))}
    if memory.metadata is not None:
        details["metadata"] = memory.metadata
    if origin := memory.origin:
        details["origin"] = (origin.place, origin.likeness, origin.digest)
    if memory.card:
        details["card"] = memory.card.stored()
    return json.dumps(details)


def _labels(memory: Memory) -> set[tuple[str, str]]:
    labels = {("tag", tag) for tag in memory.tags}
    labels.update(("link", folded(link).rpartition("/")[2].removesuffix(".md")) for link in memory.links)
    if card := memory.card:
        labels.update(("anchor", name) for name in (*card.checks, *(anchor.path for anchor in card.anchors)))
    if memory.title and not memory.thread:
        labels.add(("name", folded(memory.title)))
        if memory.location.lower().endswith(".md"):
            labels.add(("name", folded(PurePosixPath(memory.location).stem)))
        aliases = memory.metadata.get("aliases") if isinstance(memory.metadata, dict) else None
        names = aliases if isinstance(aliases, list) else [aliases]
        labels.update(("name", folded(name)) for name in names if isinstance(name, str))
    return labels
