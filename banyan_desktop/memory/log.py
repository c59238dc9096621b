"""The append-only log and the tables projected from it. An event and its projection commit together.

Nothing here checks who is asking: `reading` and `store` do. Every version of a memory is stored under the seal of its
present namespace, if that has one.
"""

import json
import os
import sqlite3
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import PurePosixPath
from typing import Any

from banyan_desktop.memory.access.callers import Caller
from banyan_desktop.memory.access.namespaces import PACK, WIKI
from banyan_desktop.memory.card import Card
from banyan_desktop.memory.chunks import Chunk, chunks_of
from banyan_desktop.memory.governance import audit
from banyan_desktop.memory.records import (
    EventType,
    ImportedEvent,
    Memory,
    Origin,
    folded,
    from_micros,
    now_micros,
    to_micros,
)
from banyan_desktop.store.database import Database
from banyan_desktop.store.seals import Seals, seal_of
from banyan_desktop.store.spellings import with_other_spellings

_DETAILS = ("title", "tags", "author", "agent", "thread", "source", "location", "links")

# Its one parameter is a JSON list, so SQLite's limit on parameters does not apply.
IN_JSON = "IN (SELECT value FROM json_each(?))"
CURRENT = "SELECT m.*, t.details, t.content FROM memories m JOIN memory_texts t ON t.id = m.text"
EVENTS = """SELECT e.id AS event_id, e.memory_id AS id, e.version, e.type, e.caller, e.occurred_at, e.namespace, e.kind,
    e.pinned, e.created_at, e.updated_at, e.client, e.text, t.details, t.content
    FROM memory_events e JOIN memory_texts t ON t.id = e.text"""
_TEXTS_OF_MEMORY = "SELECT t.* FROM memory_events e JOIN memory_texts t ON t.id = e.text WHERE e.memory = ?"
# Without the other spellings, which follow character 30 in the word index.
WORDS = """SELECT c.id, coalesce(c.words, substr(w.words, 1, instr(w.words || char(30), char(30)) - 1)), c.seal
    FROM memory_chunks c LEFT JOIN memory_words w ON w.rowid = c.id"""


def memory_from(row: sqlite3.Row, seals: Seals) -> Memory:
    details = json.loads(seals.text(row["details"]))
    return Memory(
        id=row["id"],
        version=row["version"],
        content=seals.text(row["content"]),
        namespace=row["namespace"],
        kind=row["kind"],
        pinned=bool(row["pinned"]),
        created_at=from_micros(row["created_at"]),
        updated_at=from_micros(row["updated_at"]),
        title=details.get("title", ""),
        tags=tuple(details.get("tags", ())),
        author=details.get("author", ""),
        agent=details.get("agent", ""),
        client=row["client"],
        thread=details.get("thread", ""),
        source=details.get("source", ""),
        location=details.get("location", ""),
        links=tuple(details.get("links", ())),
        metadata=details.get("metadata"),
        origin=Origin(*details["origin"]) if "origin" in details else None,
        card=Card.from_stored(details["card"]) if "card" in details else None,
    )


def revision(database: Database) -> int:
    sql = "SELECT max(revision, (SELECT coalesce(max(revision), 0) FROM memories)) FROM memory_state"
    return int(database.value(sql))


def epoch(database: Database) -> int:
    """Returns a number that rises when rows have gone or been resealed, so that nothing cached before may be kept."""
    return int(database.value("SELECT epoch FROM memory_state"))


def merge_word_index(database: Database) -> None:
    """Merges the word index's segments, which until then keep the words of deleted rows."""
    database.execute("INSERT INTO memory_words (memory_words) VALUES ('optimize')")


def _new_event_id(micros: int) -> str:
    """Returns a version 7 UUID."""
    random = int.from_bytes(os.urandom(10)) & ~(0xF << 76 | 0x3 << 62)
    return str(uuid.UUID(int=micros // 1000 << 80 | 0x7 << 76 | 0x2 << 62 | random))


class Writer:
    """Appends events and updates their projection, within one transaction."""

    def __init__(self, database: Database, caller: Caller) -> None:
        self._database = database
        self._caller = caller
        self._revision = revision(database) + 1
        self._last_number: int = database.value("SELECT coalesce(max(memory), 0) FROM memory_events")
        self._words: dict[int, str] = {}
        self._seals = database.seals
        self._sealed: dict[str, str] = dict(map(tuple, database.rows("SELECT namespace, id FROM seals")))
        self._audit_entries: list[audit.AuditEntry] = []

    @classmethod
    @contextmanager
    def open(cls, database: Database, caller: Caller) -> Iterator["Writer"]:
        with database.transaction(durable=True):
            writer = cls(database, caller)
            yield writer
            # Together and last, because FTS5 writes out a segment whenever another statement comes between.
            indexed = ((chunk, with_other_spellings(words)) for chunk, words in writer._words.items())
            database.execute_many("INSERT INTO memory_words (rowid, words) VALUES (?, ?)", indexed)
            if writer._audit_entries:
                audit.record_all(database, caller, writer._audit_entries)

    def write(self, memory: Memory, chunks: Sequence[Chunk], stamp: ImportedEvent | None = None) -> int:
        self._last_number += 1
        text = self._record(self._last_number, "write", memory, memory.content, stamp)
        self._project(self._last_number, memory, text, chunks, new=True)
        label = _classify_provenance(memory, self._caller)
        self._database.execute("INSERT OR REPLACE INTO memory_provenance VALUES (?, ?)", self._last_number, label)
        return self._last_number

    def update(self, number: int, memory: Memory, chunks: Sequence[Chunk], stamp: ImportedEvent | None = None) -> None:
        if self._sealed:
            self._reseal_texts(number, self._sealed.get(memory.namespace))
        text = self._record(number, "update", memory, memory.content, stamp)
        self._project(number, memory, text, chunks)

    def forget(self, number: int, memory: Memory, reason: str, stamp: ImportedEvent | None = None) -> None:
        self._record(number, "forget", memory, reason, stamp)
        self._mark_forgotten(number, memory.version)
        self._keep_chunks(number, (), None)

    def reseal(self, number: int, namespace: str) -> None:
        """Stores a memory again after its namespace was sealed or unsealed."""
        self._reseal_texts(number, self._sealed.get(namespace))
        self.project_again(number)

    def erase(self, numbers: Sequence[int]) -> int:
        """Removes every row about these memories, and returns how many versions that was. It needs no key."""
        database, listed = self._database, json.dumps(numbers)
        chunks = f"IN (SELECT id FROM memory_chunks WHERE memory {IN_JSON})"
        ids = f"IN (SELECT id FROM memories WHERE number {IN_JSON})"
        versions = database.execute(
            f"DELETE FROM memory_texts WHERE id IN (SELECT text FROM memory_events WHERE memory {IN_JSON})", listed
        ).rowcount
        for rows in (
            f"memory_words WHERE rowid {chunks}",
            f"memory_vectors WHERE model IN (SELECT id FROM memory_models) AND chunk {chunks}",
            f"pack_vectors WHERE chunk {chunks}",
            f"page_sources WHERE page_id {ids}",
            *(f"{table} WHERE memory_id {ids}" for table in ("card_ratings", "template_goals")),
            *(f"memory_{table} WHERE memory {IN_JSON}" for table in ("chunks", "labels", "provenance", "events")),
            f"memories WHERE number {IN_JSON}",
        ):
            database.execute(f"DELETE FROM {rows}", listed)
        database.execute("UPDATE memory_state SET revision = ?, epoch = epoch + 1", self._revision)
        return versions

    def redact(self, number: int, erased: Callable[[str], str]) -> bool:
        """Passes the text, title and quotations of every version through `erased`. Says whether any changed."""
        seals, changed = self._seals, False
        for row in self._database.rows(_TEXTS_OF_MEMORY, number):
            before = {name: seals.text(row[name]) for name in ("details", "content")}
            details = json.loads(before["details"])
            for holder in (details, *details.get("card", {}).get("citations", ())):
                holder.update({name: erased(holder[name]) for name in ("title", "label", "quote") if name in holder})
            after = {"details": json.dumps(details), "content": erased(before["content"])}
            if after != before:
                stored = {name: seals.stored(seal_of(row["content"]), text) for name, text in after.items()}
                self._database.update("memory_texts", row["id"], **stored)
                changed = True
        if changed:
            self.project_again(number)
        return changed

    def project_again(self, number: int) -> None:
        """Replaces all that is derived for one memory with what its events say."""
        latest = f"{EVENTS} WHERE e.memory = ? {{}} ORDER BY e.version DESC LIMIT 1"
        (last,) = self._database.rows(latest.format(""), number)
        (written,) = self._database.rows(latest.format("AND e.type != 'forget'"), number)
        memory = memory_from(written, self._seals)
        if last["type"] == "forget":
            self._project(number, memory, written["text"], ())
            self._mark_forgotten(number, last["version"])
        else:
            self._project(number, memory, written["text"], chunks_of(memory))

    def _mark_forgotten(self, number: int, version: int) -> None:
        sql = "UPDATE memories SET forgotten = 1, version = ?, revision = ? WHERE number = ?"
        self._database.execute(sql, version, self._revision, number)
        self._database.execute("DELETE FROM memory_labels WHERE memory = ?", number)

    def _record(self, number: int, event: EventType, memory: Memory, content: str, stamp: ImportedEvent | None) -> int:
        """Appends an event, and returns the id of its text. The content of a forgetting is its reason."""
        details = json.dumps({} if event == "forget" else collect_details(memory))
        at = to_micros(stamp.occurred_at) if stamp else now_micros()
        seal = self._sealed.get(memory.namespace)
        stored = (self._seals.stored(seal, details), self._seals.stored(seal, content))
        text = self._database.execute("INSERT INTO memory_texts VALUES (NULL, ?, ?)", *stored).lastrowid
        self._audit_entries.append((f"memory.{event}", memory.id, str(memory.version)))
        self._database.execute(
            """INSERT INTO memory_events (id, memory, memory_id, version, type, caller, occurred_at, namespace, kind,
            pinned, created_at, updated_at, text, client) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
            *(
                stamp.id if stamp else _new_event_id(at),
                number,
                memory.id,
                memory.version,
                event,
                self._caller.name,
                at,
            ),
            *(memory.namespace, memory.kind, memory.pinned, to_micros(memory.created_at)),
            *(to_micros(memory.updated_at), text, memory.client),
        )
        return text or 0

    def _reseal_texts(self, number: int, seal: str | None) -> None:
        for row in self._database.rows(_TEXTS_OF_MEMORY, number):
            if seal_of(row["content"]) != seal:
                parts = {name: self._seals.stored(seal, self._seals.text(row[name])) for name in ("details", "content")}
                self._database.update("memory_texts", row["id"], **parts)
                self._database.execute("UPDATE memory_state SET residue = residue + ?", seal is not None)

    def _project(self, number: int, memory: Memory, text: int, chunks: Sequence[Chunk], *, new: bool = False) -> None:
        database, origin, seal = self._database, memory.origin, self._sealed.get(memory.namespace)
        author = "" if seal else memory.author
        thread = self._seals.label(seal, memory.thread) if memory.thread else ""
        if not isinstance(thread, str):
            thread = thread.hex()
        if not new:
            database.execute("DELETE FROM memories WHERE number = ?", number)
            database.execute("DELETE FROM memory_labels WHERE memory = ?", number)
            chunks = self._keep_chunks(number, chunks, seal)
        database.execute(
            """INSERT INTO memories (number, id, version, revision, forgotten, namespace, kind, pinned, created_at,
            updated_at, text, author, thread, source, location, place, likeness, standing, client)
            VALUES (?, ?, ?, ?, 0, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
            *(number, memory.id, memory.version, self._revision, memory.namespace, memory.kind, memory.pinned),
            *(to_micros(memory.created_at), to_micros(memory.updated_at), text, author, thread),
            *(memory.source, memory.location, origin and origin.place, origin and origin.likeness, memory.standing),
            memory.client,
        )
        for kind, label in _collect_labels(memory):
            database.execute("INSERT INTO memory_labels VALUES (?, ?, ?)", number, kind, self._seals.label(seal, label))
        for chunk in chunks:
            cursor = database.execute(
                """INSERT INTO memory_chunks (memory, start, stop, length, traits, seal, words)
                VALUES (?, ?, ?, ?, ?, ?, ?)""",
                *(number, chunk.start, chunk.stop, chunk.length, chunk.traits),
                *(seal, seal and self._seals.stored(seal, chunk.words)),
            )
            if not seal:
                self._words[cursor.lastrowid or 0] = chunk.words
            if chunk.pack_vector:
                database.execute("INSERT INTO pack_vectors VALUES (?, ?, ?)", cursor.lastrowid, *chunk.pack_vector)

    def _keep_chunks(self, number: int, wanted: Sequence[Chunk], seal: str | None) -> list[Chunk]:
        """Keeps the chunks whose text is unchanged, with their vectors; drops the rest; returns those still to add."""
        database = self._database
        stored: dict[str, list[int]] = {}
        for chunk_id, words, its_seal in database.rows(f"{WORDS} WHERE c.memory = ?", number):
            words = self._seals.text(words or self._words.get(chunk_id, "")) if its_seal == seal else ""
            stored.setdefault(words, []).append(chunk_id)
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


def collect_details(memory: Memory) -> dict[str, Any]:
    """Returns the optional fields that are set, as they are stored and exported."""
    details = {name: value for name in _DETAILS if (value := getattr(memory, name))}
    if memory.metadata is not None:
        details["metadata"] = memory.metadata
    if origin := memory.origin:
        details["origin"] = (origin.place, origin.likeness, origin.digest)
    if memory.card:
        details["card"] = memory.card.stored()
    return details


def _classify_provenance(memory: Memory, caller: Caller) -> str:
    if memory.namespace.startswith(PACK):
        return "pack"
    if caller.is_client:
        return "client"
    if memory.source:
        return "imported"
    return "learnt" if memory.card else "manual"


def _collect_labels(memory: Memory) -> set[tuple[str, str]]:
    labels = {("tag", tag) for tag in memory.tags}
    labels.update(("link", folded(link).rpartition("/")[2].removesuffix(".md")) for link in memory.links)
    if memory.namespace.startswith(WIKI):
        labels.add(("page", folded(memory.namespace.removeprefix(WIKI))))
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
