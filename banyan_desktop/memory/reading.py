"""The one path by which memories are read. The gate is part of each query, so what it keeps back is never loaded."""

import json
import sqlite3
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from pathlib import PurePath

from banyan_desktop.errors import InputError
from banyan_desktop.memory import log
from banyan_desktop.memory.access import gate
from banyan_desktop.memory.access.callers import Caller
from banyan_desktop.memory.access.gate import Access, placeholders
from banyan_desktop.memory.access.namespaces import WIKI, namespace_label
from banyan_desktop.memory.card import ANY_STANDING
from banyan_desktop.memory.governance.unlocking import sealed_namespaces
from banyan_desktop.memory.records import (
    EVERYTHING,
    Event,
    Facet,
    Facets,
    Filters,
    Memory,
    Origin,
    Span,
    UnknownMemoryError,
    folded,
    from_micros,
    normalize_id,
    storable,
    to_micros,
)
from banyan_desktop.store.database import Database

MAX_TAG_FACETS = 200
_CARDS = "memories m INDEXED BY cards_by_standing WHERE m.standing != ''"


class _CachedAccess(threading.local):
    access: Access | None = None


class MemoryReader:
    """Reads for one caller. What the caller may not reach does not exist for it."""

    def __init__(self, database: Database, caller: Caller) -> None:
        self._database = database
        self._cached = _CachedAccess()
        self.caller = caller

    def revision(self) -> int:
        return log.revision(self._database)

    def access(self) -> Access:
        return self._cached.access or gate.access_of(self._database, self.caller)

    def snapshot(self) -> AbstractContextManager[None]:
        return self._cache_access(self._database.reading())

    def get(self, memory_id: str) -> Memory:
        return self._load(self._get_row(memory_id))

    def history(self, memory_id: str) -> list[Event]:
        """Returns the events, oldest first. A forgotten memory still has its history."""
        return [
            Event(
                id=row["event_id"],
                memory_id=row["id"],
                namespace=row["namespace"],
                type=row["type"],
                version=row["version"],
                occurred_at=from_micros(row["occurred_at"]),
                caller=row["caller"],
                memory=None if row["type"] == "forget" else self._load(row),
                reason=self._database.seals.text(row["content"]) if row["type"] == "forget" else "",
            )
            for row in self._select_events(memory_id)
        ]

    def version(self, memory_id: str, version: int) -> Memory:
        if rows := self._select_events(memory_id, "e.version = ? AND e.type != 'forget'", min(version, 2**62)):
            return self._load(rows[0])
        raise InputError(f"The memory {memory_id} has no text at version {version}.")

    def event_id(self, memory_id: str, version: int) -> str:
        if rows := self._select_events(memory_id, "e.version = ?", version):
            return str(rows[0]["event_id"])
        raise UnknownMemoryError(memory_id)

    def numbers(self, filters: Filters) -> list[int]:
        where, values = self._build_where(filters)
        return [number for (number,) in self._database.execute(f"SELECT number FROM memories m WHERE {where}", *values)]

    def _match_metadata(self, filters: Filters) -> list[int]:
        """Returns the numbers of those that pass. Metadata has no index, so this reads all that is within reach."""
        where, values = self._build_where(replace(filters, metadata=()))
        likely = " AND ".join("instr(t.details, ?)" for _ in filters.metadata)
        rows = self._database.execute(
            f"""SELECT m.number, t.details FROM memories m JOIN memory_texts t ON t.id = m.text
            WHERE {where} AND (typeof(t.details) = 'blob' OR {likely})""",
            *(*values, *(json.dumps(text) for _, text in filters.metadata)),
        )
        found = ((number, json.loads(self._database.seals.text(details)).get("metadata")) for number, details in rows)
        return [
            number
            for number, metadata in found
            if isinstance(metadata, dict) and all(metadata.get(key) == text for key, text in filters.metadata)
        ]

    def browse(self, filters: Filters, offset: int, limit: int, after: tuple[int, str] | None = None) -> list[Memory]:
        """Lists memories, last updated first. `after` is the time of update and the id of the last that was listed."""
        where, values = self._build_where(filters)
        if after:
            where += " AND (updated_at, number) < (?, coalesce((SELECT number FROM memories WHERE id = ?), 1 << 62))"
            values += after
        rows = self._database.rows(
            f"""{log.CURRENT} WHERE m.number IN (
                SELECT number FROM memories m WHERE {where} ORDER BY updated_at DESC, number DESC LIMIT ? OFFSET ?
            ) ORDER BY m.updated_at DESC, m.number DESC""",
            *(*values, max(limit, 0), offset),
        )
        return [self._load(row) for row in rows]

    def forgotten(self, filters: Filters, offset: int, limit: int) -> list[Memory]:
        """Lists forgotten memories, latest first, each as it last was and with the version that restores it."""
        where, values = self._build_where(replace(filters, standings=ANY_STANDING), forgotten=True)
        rows = self._database.rows(
            f"{log.CURRENT} WHERE {where} ORDER BY m.revision DESC, m.number DESC LIMIT ? OFFSET ?",
            *(*values, max(limit, 0), offset),
        )
        return [replace(self._load(row), version=row["version"] - 1) for row in rows]

    def in_order(self, filters: Filters) -> Iterator[Memory]:
        where, values = self._build_where(filters)
        return map(self._load, self._database.execute(f"{log.CURRENT} WHERE {where} ORDER BY m.number", *values))

    def count(self, filters: Filters) -> int:
        where, values = self._build_where(filters)
        return int(self._database.value(f"SELECT count(*) FROM memories m WHERE {where}", *values))

    def facets(self, filters: Filters) -> Facets:
        """Counts each facet under the other facets' filters, so that its own alternatives stay on offer."""

        def count_by(column: str, others: Filters, label: Callable[[str], str]) -> tuple[Facet, ...]:
            where, values = self._build_where(others)
            counts: Counter[str] = Counter()
            # Grouped as the facet index is ordered, which spares a sort of every row.
            for value, count in self._database.rows(
                f"SELECT {column}, count(*) FROM memories m WHERE {where} GROUP BY namespace, kind, source", *values
            ):
                counts[WIKI if column == "namespace" and value.startswith(WIKI) else value] += count
            return tuple(Facet(value, label(value), count) for value, count in counts.most_common())

        with self.snapshot():
            where, values = self._build_where(filters)
            labels = self._database.rows(
                f"""SELECT label, count(*) FROM memory_labels l CROSS JOIN memories m ON m.number = l.memory
                WHERE l.type = 'tag' AND {where} GROUP BY label ORDER BY 2 DESC, 1 LIMIT {MAX_TAG_FACETS}""",
                *values,
            )
            tags: Counter[str] = Counter()
            for stored, count in labels:
                tags[self._database.seals.text(stored)] += count
            anywhere, within = self._build_where(Filters(standings=ANY_STANDING))
            standings = self._database.rows(
                f"SELECT standing, count(*) FROM {_CARDS} AND {anywhere} GROUP BY standing", *within
            )
            return Facets(
                standings=tuple(Facet(standing, standing, count) for standing, count in standings),
                total=self.count(filters),
                pinned=self.count(replace(filters, pinned=True)),
                namespaces=count_by("namespace", replace(filters, namespaces=()), namespace_label),
                kinds=count_by("kind", replace(filters, kinds=()), str),
                tags=tuple(Facet(tag, tag, count) for tag, count in tags.most_common()),
                sources=count_by(
                    "source", replace(filters, sources=()), lambda source: PurePath(source).name or "Written here"
                ),
                folders=self._count_folders(filters) if filters.sources else (),
            )

    def _count_folders(self, filters: Filters) -> tuple[Facet, ...]:
        where, values = self._build_where(filters)
        above = f"{filters.folder}/".lstrip("/")
        rows = self._database.rows(
            f"""SELECT substr(rest, 1, instr(rest, '/') - 1) AS name, count(*)
            FROM (SELECT substr(m.location, ?) AS rest FROM memories m WHERE {where})
            WHERE instr(rest, '/') > 1 GROUP BY name ORDER BY name COLLATE NOCASE""",
            *(len(above) + 1, *values),
        )
        return tuple(Facet(above + name, name, count) for name, count in rows)

    def linked(self, memory_id: str, *, inward: bool, limit: int) -> list[Memory]:
        """Returns the memories that this one's wikilinks name or, inward, those whose wikilinks name it."""
        where, values = self._build_where(Filters())
        own, theirs = ("name", "link") if inward else ("link", "name")
        number = self._get_row(memory_id)["number"]
        rows = self._database.rows(
            f"""{log.CURRENT} WHERE m.number IN (
                SELECT b.memory FROM memory_labels a CROSS JOIN memory_labels b ON b.type = ? AND b.label = a.label
                WHERE a.memory = ? AND a.type = ? AND b.memory != a.memory
            ) AND {where} LIMIT ?""",
            *(theirs, number, own, *values, limit),
        )
        return [self._load(row) for row in rows]

    def find_files(self, source: str, name: str, limit: int) -> list[Memory]:
        """Returns the memories of the files with this name in an import."""
        where, values = self._build_where(Filters())
        is_named = "substr('/' || m.location, -length(?)) = ? COLLATE NOCASE"
        sql = f"SELECT number FROM memories m WHERE m.source = ? AND {is_named} AND {where}"
        return self._load_newest(sql, [source, f"/{name}", f"/{name}", *values], limit)

    def pinned(self, filters: Filters, limit: int) -> list[Memory]:
        where, values = self._build_where(replace(filters, pinned=True))
        return self._load_newest(
            f"SELECT number FROM memories m INDEXED BY memories_pinned WHERE {where}", values, limit
        )

    def cards(self, standings: Sequence[str], namespaces: Sequence[str] = (), limit: int = -1) -> list[Memory]:
        """Returns cards, newest first."""
        where, values = self._build_where(Filters(namespaces=tuple(namespaces), standings=tuple(standings)))
        return self._load_newest(f"SELECT number FROM {_CARDS} AND {where}", values, limit)

    def known_as(self, origin: Origin) -> tuple[Memory, bool] | None:
        """Returns the memory that was stored with this origin, and whether it has been forgotten."""
        row = self._find_row("m.number = ?", self._find_imported(origin, anywhere=False))
        return (self._load(row), bool(row["forgotten"])) if row else None

    def passages(self, chunks: Sequence[int]) -> dict[int, tuple[Memory, Span]]:
        """Loads what the search index found, by chunk. Text is loaded only here, after the caller is checked again."""
        where, values = self._build_where(Filters(standings=ANY_STANDING))
        rows = self._database.rows(
            f"""SELECT m.*, t.details, t.content, c.id AS chunk, c.start, c.stop FROM json_each(?) wanted
            CROSS JOIN memory_chunks c ON c.id = wanted.value CROSS JOIN memories m ON m.number = c.memory
            CROSS JOIN memory_texts t ON t.id = m.text WHERE {where}""",
            *(json.dumps(chunks), *values),
        )
        return {row["chunk"]: (self._load(row), (row["start"], row["stop"])) for row in rows}

    def places(self, filters: Filters) -> list[tuple[str, str]]:
        """Returns the id and namespace of each memory, with no text."""
        where, values = self._build_where(filters)
        return list(map(tuple, self._database.rows(f"SELECT id, namespace FROM memories m WHERE {where}", *values)))

    def labelled(self, kind: str, names: Sequence[str], filters: Filters = EVERYTHING, limit: int = -1) -> list[Memory]:
        """Returns the memories with any of these labels, newest first."""
        where, values = self._build_where(filters)
        forms = [form for name in names for form in self._database.seals.labels(name)]
        sql = f"""SELECT DISTINCT number FROM memory_labels l CROSS JOIN memories m ON m.number = l.memory
            WHERE l.type = ? AND l.label IN ({placeholders(forms)}) AND {where}"""
        return self._load_newest(sql, [kind, *forms, *values], limit)

    @contextmanager
    def _cache_access(self, transaction: AbstractContextManager[None]) -> Iterator[None]:
        """Enters the transaction, and lets one answer of the gate serve all of it."""
        # A keyring may keep us waiting, so it is asked first.
        sealed_namespaces(self._database)
        outer = self._cached.access
        with transaction:
            try:
                self._cached.access = self.access()
                yield
            finally:
                self._cached.access = outer

    def _load(self, row: sqlite3.Row) -> Memory:
        return log.memory_from(row, self._database.seals)

    def _select_events(self, memory_id: str, condition: str = "1", *values: object) -> list[sqlite3.Row]:
        """Returns a memory's events. A version that was written in another namespace is read under that one's rules."""
        with self.snapshot():
            number = self._get_row(memory_id, forgotten_too=True)["number"]
            reached, within = self.access().reach.clause("e.namespace", client="e.client")
            sql = f"{log.EVENTS} WHERE e.memory = ? AND {reached} AND {condition} ORDER BY e.version"
            return self._database.rows(sql, number, *within, *values)

    def _find_row(self, condition: str, *values: object) -> sqlite3.Row | None:
        """Returns the first row that meets the condition and that the caller may reach."""
        reached, within = self.access().reach.clause("m.namespace", "m.source", "m.client")
        return self._database.row(f"{log.CURRENT} WHERE {condition} AND {reached}", *values, *within)

    def _load_newest(self, numbers: str, values: list[object], limit: int) -> list[Memory]:
        sql = f"{log.CURRENT} WHERE m.number IN ({numbers} ORDER BY number DESC LIMIT ?) ORDER BY m.number DESC"
        return [self._load(row) for row in self._database.rows(sql, *values, limit)]

    def _find_imported(self, origin: Origin, *, anywhere: bool) -> int | None:
        """Returns the number of the memory from the same place or, with `anywhere`, of one with the same likeness."""
        rows = self._database.rows("SELECT number, place FROM memories WHERE likeness = ?", origin.likeness)
        if len(origin.place) == len(origin.likeness):
            sql = "SELECT number, place FROM memories WHERE place = ? AND length(place) = length(likeness)"
            rows += self._database.rows(sql, origin.place)
        for number, place in rows:
            if place == origin.place:
                return int(number)
        return rows[0]["number"] if rows and anywhere else None

    def _get_row(self, memory_id: str, *, forgotten_too: bool = False) -> sqlite3.Row:
        row = self._find_row("m.id = ? AND (? OR NOT m.forgotten)", normalize_id(memory_id), forgotten_too)
        if row is None:
            raise UnknownMemoryError(memory_id)
        return row

    def _build_where(self, filters: Filters, *, forgotten: bool = False) -> tuple[str, list[object]]:
        reached, values = self.access().within(filters.namespaces).clause("m.namespace", "m.source", "m.client")
        clauses = ["m.forgotten" if forgotten else "NOT m.forgotten", reached]
        for column, allowed in (
            ("kind", filters.kinds or None),
            ("source", filters.sources or None),
            ("standing", filters.standings),
        ):
            if allowed is not None:
                clauses.append(f"m.{column} IN ({placeholders(allowed)})")
                values += map(storable, allowed)
        for tag in filters.tags:
            forms = self._database.seals.labels(folded(tag).lstrip("#"))
            tagged = f"SELECT memory FROM memory_labels WHERE type = 'tag' AND label IN ({placeholders(forms)})"
            clauses.append(f"m.number IN ({tagged})")
            values += forms
        for comparison, limit in ((">=", filters.since), ("<", filters.until)):
            if limit:
                clauses.append(f"m.created_at {comparison} ?")
                values.append(to_micros(limit))
        if filters.folder:
            # “0” is the character after the slash.
            clauses.append("m.location > ? AND m.location < ?")
            values += (f"{filters.folder}/", f"{filters.folder}0")
        if not filters.packs:
            clauses.append("m.namespace NOT IN (SELECT namespace FROM packs)")
        if filters.metadata:
            clauses.append(f"m.number {log.IN_JSON}")
            values.append(json.dumps(self._match_metadata(filters)))
        if filters.pinned:
            clauses.append("m.pinned")
        return " AND ".join(clauses), values
