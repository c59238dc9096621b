"""The one path to memories. Each store belongs to a caller; what the caller may not reach does not exist for it."""

import json
import sqlite3
import time
import uuid
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import PurePath
from typing import Any, Literal

from banyan_desktop.errors import InputError
from banyan_desktop.memory import log
from banyan_desktop.memory.card import ANY_STANDING, IN_USE
from banyan_desktop.memory.chunks import Chunk, chunks_of
from banyan_desktop.memory.records import (
    DRAFT_FIELDS,
    Caller,
    Draft,
    Event,
    Facet,
    Facets,
    Filters,
    Forgetting,
    Memory,
    Origin,
    Span,
    UnknownMemoryError,
    folded,
    from_micros,
    namespace_label,
    storable,
    to_micros,
)
from banyan_desktop.store.database import Database

BATCH_SECONDS = 0.1
IMPORT_CACHE_KB = 64_000
MAX_TAG_FACETS = 200
_CARDS = "memories m INDEXED BY cards_by_standing WHERE m.standing != ''"
_SOURCE_GONE = "It is no longer in its linked folder."

Outcome = Literal["added", "updated", "skipped"]


@dataclass(frozen=True, slots=True)
class Arrival:
    """An imported item, checked and chunked ahead of the transaction that stores it."""

    draft: Draft
    chunks: Sequence[Chunk]
    created_at: datetime | None = None
    updated_at: datetime | None = None
    id: str | None = None
    earlier: Sequence["Arrival | Forgetting"] = ()


def _memory(draft: Draft, memory_id: str, version: int, created_at: datetime, updated_at: datetime) -> Memory:
    chosen = {name: getattr(draft, name) for name in DRAFT_FIELDS}
    return Memory(id=memory_id, version=version, created_at=created_at, updated_at=updated_at, **chosen)


def _same(one: Draft, other: Draft) -> bool:
    return all(getattr(one, name) == getattr(other, name) for name in DRAFT_FIELDS)


class MemoryStore:
    def __init__(self, database: Database, caller: Caller) -> None:
        self._database = database
        self.caller = caller

    def revision(self) -> int:
        return log.revision(self._database)

    def snapshot(self) -> AbstractContextManager[None]:
        return self._database.reading()

    def readable_namespaces(self, filters: Filters) -> list[str] | None:
        """The namespaces that a search may cover. None is all."""
        asked = [name for namespace in filters.namespaces if (name := storable(namespace).strip())]
        if asked:
            return [namespace for namespace in asked if self.caller.reaches(namespace)]
        return None if self.caller.namespaces is None else sorted(self.caller.namespaces)

    def permitted(self, namespace: str) -> str:
        if not self.caller.reaches(namespace):
            raise InputError(f"The namespace “{namespace}” is closed to this caller.")
        return namespace

    def get(self, memory_id: str) -> Memory:
        return log.memory_from(self._row(memory_id))

    def history(self, memory_id: str) -> list[Event]:
        """Oldest first. A forgotten memory still has its history."""
        number = self._row(memory_id, forgotten_too=True)["number"]
        return [
            Event(
                id=row["event_id"],
                memory_id=row["id"],
                namespace=row["namespace"],
                type=row["type"],
                version=row["version"],
                occurred_at=from_micros(row["occurred_at"]),
                caller=row["caller"],
                memory=None if row["type"] == "forget" else log.memory_from(row),
                reason=row["content"] if row["type"] == "forget" else "",
            )
            for row in self._database.rows(f"{log.EVENTS} WHERE e.memory = ? ORDER BY e.version", number)
            if self.caller.reaches(row["namespace"])
        ]

    def version(self, memory_id: str, version: int) -> Memory:
        number = self._row(memory_id, forgotten_too=True)["number"]
        row = self._database.row(
            f"{log.EVENTS} WHERE e.memory = ? AND e.version = ? AND e.type != 'forget'", number, min(version, 2**62)
        )
        if row is None or not self.caller.reaches(row["namespace"]):
            raise InputError(f"The memory {memory_id} has no text at version {version}.")
        return log.memory_from(row)

    def browse(self, filters: Filters, offset: int, limit: int) -> list[Memory]:
        where, values = self._where(filters)
        rows = self._database.rows(
            f"""{log.CURRENT} WHERE m.number IN (
                SELECT number FROM memories m WHERE {where} ORDER BY updated_at DESC, number DESC LIMIT ? OFFSET ?
            ) ORDER BY m.updated_at DESC, m.number DESC""",
            *(*values, max(limit, 0), offset),
        )
        return [log.memory_from(row) for row in rows]

    def forgotten(self, filters: Filters, offset: int, limit: int) -> list[Memory]:
        """Each as it last was, with the version that restores it. The last to be forgotten comes first."""
        where, values = self._where(replace(filters, standings=ANY_STANDING), forgotten=True)
        rows = self._database.rows(
            f"{log.CURRENT} WHERE {where} ORDER BY m.revision DESC, m.number DESC LIMIT ? OFFSET ?",
            *(*values, max(limit, 0), offset),
        )
        return [replace(log.memory_from(row), version=row["version"] - 1) for row in rows]

    def in_order(self, filters: Filters) -> Iterator[Memory]:
        where, values = self._where(filters)
        return map(log.memory_from, self._database.execute(f"{log.CURRENT} WHERE {where} ORDER BY m.number", *values))

    def count(self, filters: Filters) -> int:
        where, values = self._where(filters)
        return int(self._database.value(f"SELECT count(*) FROM memories m WHERE {where}", *values))

    def facets(self, filters: Filters) -> Facets:
        """Each facet is counted under the other facets' filters, so its own alternatives stay on offer."""

        def counted(column: str, others: Filters, label: Callable[[str], str]) -> tuple[Facet, ...]:
            where, values = self._where(others)
            counts: Counter[str] = Counter()
            # Grouped as the facet index is ordered, which spares a sort of every row.
            for value, count in self._database.rows(
                f"SELECT {column}, count(*) FROM memories m WHERE {where} GROUP BY namespace, kind, source", *values
            ):
                counts[value] += count
            return tuple(Facet(value, label(value), count) for value, count in counts.most_common())

        where, values = self._where(filters)
        with self.snapshot():
            tags = self._database.rows(
                f"""SELECT label, count(*) FROM memory_labels l CROSS JOIN memories m ON m.number = l.memory
                WHERE l.type = 'tag' AND {where} GROUP BY label ORDER BY 2 DESC, 1 LIMIT {MAX_TAG_FACETS}""",
                *values,
            )
            anywhere, within = self._where(Filters(standings=ANY_STANDING))
            standings = self._database.rows(
                f"SELECT standing, count(*) FROM {_CARDS} AND {anywhere} GROUP BY standing", *within
            )
            return Facets(
                standings=tuple(Facet(standing, standing, count) for standing, count in standings),
                total=self.count(filters),
                pinned=self.count(replace(filters, pinned=True)),
                namespaces=counted("namespace", replace(filters, namespaces=()), namespace_label),
                kinds=counted("kind", replace(filters, kinds=()), str),
                tags=tuple(Facet(tag, tag, count) for tag, count in tags),
                sources=counted(
                    "source", replace(filters, sources=()), lambda source: PurePath(source).name or "Written in Banyan"
                ),
            )

    def linked(self, memory_id: str, *, inward: bool, limit: int) -> list[Memory]:
        """The memories that this one's wikilinks name or, inward, those whose wikilinks name it."""
        where, values = self._where(Filters())
        own, theirs = ("name", "link") if inward else ("link", "name")
        number = self._row(memory_id)["number"]
        rows = self._database.rows(
            f"""{log.CURRENT} WHERE m.number IN (
                SELECT b.memory FROM memory_labels a CROSS JOIN memory_labels b ON b.type = ? AND b.label = a.label
                WHERE a.memory = ? AND a.type = ? AND b.memory != a.memory
            ) AND {where} LIMIT ?""",
            *(theirs, number, own, *values, limit),
        )
        return [log.memory_from(row) for row in rows]

    def pinned(self, filters: Filters, limit: int) -> list[Memory]:
        where, values = self._where(replace(filters, pinned=True))
        return self._numbered(f"SELECT number FROM memories m INDEXED BY memories_pinned WHERE {where}", values, limit)

    def cards(self, standings: Sequence[str], namespaces: Sequence[str] = (), limit: int = -1) -> list[Memory]:
        """The newest first."""
        where, values = self._where(Filters(namespaces=tuple(namespaces), standings=tuple(standings)))
        return self._numbered(f"SELECT number FROM {_CARDS} AND {where}", values, limit)

    def anchored_to(self, names: Sequence[str], limit: int) -> list[Memory]:
        """The cards in use that are about any of these files or checks, the newest first."""
        where, values = self._where(Filters(standings=IN_USE))
        sql = f"""SELECT DISTINCT number FROM json_each(?) name
            CROSS JOIN memory_labels l ON l.type = 'anchor' AND l.label = name.value
            CROSS JOIN memories m ON m.number = l.memory WHERE {where}"""
        return self._numbered(sql, [json.dumps(names), *values], limit)

    def known_as(self, origin: Origin) -> tuple[Memory, bool] | None:
        """The memory that was stored with this origin, and whether it has been forgotten."""
        row = self._seen_before(origin, anywhere=False)
        reachable = row and self.caller.reaches(row["namespace"])
        return (log.memory_from(row), bool(row["forgotten"])) if row and reachable else None

    def passages(self, chunks: Sequence[int]) -> dict[int, tuple[Memory, Span]]:
        """What the search index found, by chunk. Text is loaded only here, after the caller is checked again."""
        where, values = self._where(Filters(standings=ANY_STANDING))
        rows = self._database.rows(
            f"""SELECT m.*, t.details, t.content, c.id AS chunk, c.start, c.stop FROM json_each(?) wanted
            CROSS JOIN memory_chunks c ON c.id = wanted.value CROSS JOIN memories m ON m.number = c.memory
            CROSS JOIN memory_texts t ON t.id = m.text WHERE {where}""",
            *(json.dumps(chunks), *values),
        )
        return {row["chunk"]: (log.memory_from(row), (row["start"], row["stop"])) for row in rows}

    def add(self, draft: Draft) -> Memory:
        now = datetime.now(UTC)
        memory = _memory(self._permitted(draft.checked()), str(uuid.uuid4()), 1, now, now)
        chunks = chunks_of(memory)
        with self._writer() as writer:
            writer.write(memory, chunks)
        return memory

    def change(self, memory_id: str, **changes: Any) -> Memory:
        """Changes the given fields of the latest version. Changing nothing writes nothing."""
        with self._writer() as writer:
            row = self._row(memory_id)
            before = log.memory_from(row)
            draft = before.checked(**changes)
            if _same(draft, before):
                return before
            updated_at = before.updated_at if changes.keys() <= {"pinned", "card"} else datetime.now(UTC)
            return self._update(writer, row, draft, updated_at)

    def forget(self, memory_id: str, reason: str = "") -> None:
        with self._writer() as writer:
            self._forget(writer, self._row(memory_id), reason)

    def restore(self, memory_id: str, version: int) -> Memory:
        """Makes an earlier version the latest, as a new event. It also brings back a forgotten memory."""
        with self._writer() as writer:
            row = self._row(memory_id, forgotten_too=True)
            # What was last imported stays as it is, or the next import would take the file for changed.
            draft = replace(self.version(memory_id, version), origin=log.memory_from(row).origin)
            return self._update(writer, row, draft, datetime.now(UTC))

    def undo(self, memory_id: str) -> Memory | None:
        """Reverses the latest event with a new one. None means that the memory is now forgotten."""
        with self._writer() as writer:
            row = self._row(memory_id, forgotten_too=True)
            events = self.history(memory_id)
            if len(events) > 1 and (before := events[-2].memory):
                return self._update(writer, row, before, before.updated_at)
            self._forget(writer, row, "Undone.")
            return None

    def take_in(self, arrivals: Sequence[Arrival], *, mirrored: bool) -> list[Outcome]:
        """Stores imported items. Those of a mirrored (linked) folder are known by their place alone."""
        outcomes: list[Outcome] = []
        # A batch touches pages all over two indexes; in the default 2 MB they would be written more than once.
        self._database.execute(f"PRAGMA cache_size = -{IMPORT_CACHE_KB}")
        self._in_batches(arrivals, lambda writer, arrival: outcomes.append(self._take(writer, arrival, mirrored)))
        return outcomes

    def locations(self, source: str) -> set[str]:
        where, values = self._where(Filters())
        sql = f"SELECT DISTINCT location FROM memories m WHERE source = ? AND {where}"
        return {row[0] for row in self._database.rows(sql, source, *values)}

    def retire(self, source: str, locations: Iterable[str], keep: set[str]) -> int:
        """Forgets what came from these files, except at the places to keep."""
        where, values = self._where(Filters())
        sql = f"SELECT number, place FROM memories m WHERE source = ? AND location = ? AND {where}"
        rows = (row for location in locations for row in self._database.rows(sql, source, location, *values))
        gone = [number for number, place in rows if place not in keep]

        def forget(writer: log.Writer, number: int) -> None:
            if row := self._database.row(f"{log.CURRENT} WHERE m.number = ? AND NOT m.forgotten", number):
                self._forget(writer, row, _SOURCE_GONE)

        self._in_batches(gone, forget)
        return len(gone)

    def rebuild(self) -> None:
        """Projects every memory from the log again. Passages that come out the same keep their vectors."""
        rows = self._database.rows("SELECT memory, namespace, max(version) FROM memory_events GROUP BY memory")
        self._in_batches([row[0] for row in rows if self.caller.reaches(row[1])], log.Writer.project_again)

    def _numbered(self, numbers: str, values: list[object], limit: int) -> list[Memory]:
        sql = f"{log.CURRENT} WHERE m.number IN ({numbers} ORDER BY number DESC LIMIT ?) ORDER BY m.number DESC"
        return [log.memory_from(row) for row in self._database.rows(sql, *values, limit)]

    def _take(self, writer: log.Writer, arrival: Arrival, mirrored: bool) -> Outcome:
        draft, origin, now = self._permitted(arrival.draft), arrival.draft.origin, datetime.now(UTC)
        row = None
        if arrival.id:
            row = self._database.row(f"{log.CURRENT} WHERE m.id = ?", arrival.id)
            if row and row["namespace"] != draft.namespace:
                arrival, row = replace(arrival, id=None), None
        if row is None and origin:
            row = self._seen_before(origin, anywhere=not mirrored and not arrival.id)
        if row is None:
            self._replay(writer, arrival, arrival.created_at or now)
            return "added"
        if not self.caller.reaches(row["namespace"]):
            return "skipped"
        stored = log.memory_from(row)
        if row["id"] == arrival.id:
            older = arrival.updated_at is not None and arrival.updated_at < stored.updated_at
            versions = (event.memory for event in self.history(stored.id)[len(arrival.earlier) :])
            if row["forgotten"] or older or _same(draft, stored) or any(had and _same(draft, had) for had in versions):
                return "skipped"
            self._update(writer, row, draft, max(arrival.updated_at or now, stored.updated_at), arrival.chunks)
            return "updated"
        # What the person forgot stays forgotten; what only went missing from its folder may return.
        if row["forgotten"] and self.history(stored.id)[-1].reason != _SOURCE_GONE:
            return "skipped"
        chunks: Sequence[Chunk] | None = arrival.chunks
        if origin and stored.origin and stored.origin.digest == origin.digest:
            # The item is as it was, so the person's own edits stand.
            if not row["forgotten"] and (not mirrored or stored.source == draft.source):
                return "skipped"
            draft, chunks = replace(stored, source=draft.source, location=draft.location), None
        draft = replace(draft, pinned=stored.pinned, namespace=stored.namespace)
        self._update(writer, row, draft, arrival.updated_at or now, chunks)
        return "added" if row["forgotten"] else "updated"

    def _replay(self, writer: log.Writer, arrival: Arrival, created_at: datetime) -> None:
        memory_id, number = arrival.id or str(uuid.uuid4()), 0
        for version, step in enumerate((*arrival.earlier, arrival), 1):
            if isinstance(step, Forgetting):
                self._forget(writer, self._row(memory_id, forgotten_too=True), step.reason)
                continue
            memory = _memory(self._permitted(step.draft), memory_id, version, created_at, step.updated_at or created_at)
            if number:
                writer.update(number, memory, step.chunks)
            else:
                number = writer.write(memory, step.chunks)

    def _seen_before(self, origin: Origin, *, anywhere: bool) -> sqlite3.Row | None:
        rows = self._database.rows("SELECT number, place FROM memories WHERE likeness = ?", origin.likeness)
        if len(origin.place) == len(origin.likeness):
            sql = "SELECT number, place FROM memories WHERE place = ? AND length(place) = length(likeness)"
            rows += self._database.rows(sql, origin.place)
        numbers = [number for number, place in rows if place == origin.place] or [row[0] for row in rows if anywhere]
        return self._database.row(f"{log.CURRENT} WHERE m.number = ?", numbers[0]) if numbers else None

    def _in_batches(self, items: Iterable[Any], apply: Callable[[log.Writer, Any], object]) -> None:
        pending = list(items)[::-1]
        while pending:
            with self._writer() as writer:
                deadline = time.monotonic() + BATCH_SECONDS
                apply(writer, pending.pop())
                while pending and time.monotonic() < deadline:
                    apply(writer, pending.pop())
            if pending:
                # Waiting writers poll for the lock, and would never find it free without a gap.
                time.sleep(BATCH_SECONDS / 5)

    def _update(
        self,
        writer: log.Writer,
        row: sqlite3.Row,
        draft: Draft,
        updated_at: datetime,
        chunks: Sequence[Chunk] | None = None,
    ) -> Memory:
        created_at = from_micros(row["created_at"])
        memory = _memory(self._permitted(draft), row["id"], row["version"] + 1, created_at, updated_at)
        writer.update(row["number"], memory, chunks or chunks_of(memory))
        return memory

    def _forget(self, writer: log.Writer, row: sqlite3.Row, reason: str) -> None:
        writer.forget(row["number"], replace(log.memory_from(row), version=row["version"] + 1), storable(reason))

    def _writer(self) -> AbstractContextManager[log.Writer]:
        return log.Writer.open(self._database, self.caller.name)

    def _permitted(self, draft: Draft) -> Draft:
        self.permitted(draft.namespace)
        return draft

    def _row(self, memory_id: str, *, forgotten_too: bool = False) -> sqlite3.Row:
        row = self._database.row(f"{log.CURRENT} WHERE m.id = ?", storable(memory_id).strip().lower())
        if row is None or not self.caller.reaches(row["namespace"]) or (row["forgotten"] and not forgotten_too):
            raise UnknownMemoryError(memory_id)
        return row

    def _where(self, filters: Filters, *, forgotten: bool = False) -> tuple[str, list[object]]:
        clauses = ["m.forgotten" if forgotten else "NOT m.forgotten"]
        values: list[object] = []
        for column, allowed in (
            ("namespace", self.readable_namespaces(filters)),
            ("kind", filters.kinds or None),
            ("source", filters.sources or None),
            ("standing", filters.standings),
        ):
            if allowed is not None:
                clauses.append(f"m.{column} IN ({', '.join('?' * len(allowed))})")
                values += map(storable, allowed)
        for tag in filters.tags:
            clauses.append("m.number IN (SELECT memory FROM memory_labels WHERE type = 'tag' AND label = ?)")
            values.append(folded(tag).lstrip("#"))
        for comparison, limit in ((">=", filters.since), ("<", filters.until)):
            if limit:
                clauses.append(f"m.created_at {comparison} ?")
                values.append(to_micros(limit))
        if filters.pinned:
            clauses.append("m.pinned")
        return " AND ".join(clauses), values
