"""What ranking knows about each chunk apart from its words and vector, in parallel arrays.

Searching knows a chunk by its place in these, because ids are never used twice and so run far ahead of the number of
chunks. Places are in the order of ids, and 0 stands for "none". `refresh` reads only what changed since the last call.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from banyan_desktop.memory.access.gate import ReadableSet, placeholders
from banyan_desktop.memory.access.namespaces import LIBRARY_NAMESPACES
from banyan_desktop.memory.card import Standing
from banyan_desktop.memory.records import Filters, folded, to_micros
from banyan_desktop.memory.words import words_of
from banyan_desktop.store.database import Database

Ids = NDArray[np.intp]
Mask = NDArray[np.bool_]

_PAGE = 20_000
_MAX_MASKS = 32
_FEW_GAPS = 500
_SELECT = """SELECT c.id, c.memory, c.start, c.length, c.traits, m.created_at, m.pinned,
    m.namespace, m.kind, m.source, m.standing, m.client, m.author,
    iif(m.thread = '', '', m.namespace || char(31) || m.thread)"""
_NUMBERS = {
    "memory": np.int32,
    "start": np.int32,
    "length": np.float32,
    "traits": np.int8,
    "created_at": np.int64,
    "pinned": np.bool_,
}
_NAMES = ("namespace", "kind", "source", "standing", "client", "author", "thread")


def grow(array: NDArray[Any], size: int) -> NDArray[Any]:
    """Returns the array with room for `size` rows. Spare rows cost no memory until they are written."""
    if size <= len(array):
        return array
    larger = np.zeros((size + size // 2 + 64, *array.shape[1:]), array.dtype)
    larger[: len(array)] = array
    return larger


def integers(listed: str | None) -> Ids:
    """Reads a group_concat, which is many times quicker than fetching its rows."""
    return np.fromstring(listed or "", np.intp, sep=",")


class _Codes(dict[str, int]):
    def __missing__(self, name: str) -> int:
        self[name] = len(self)
        return self[name]


class ChunkTable:
    def __init__(self, database: Database) -> None:
        self._database = database
        self.revision = 0
        self.size = 1
        self._gaps = 0
        self._ids: Ids = np.zeros(1, np.intp)
        self._columns: dict[str, NDArray[Any]] = {name: np.zeros(1, kind) for name, kind in _NUMBERS.items()}
        self._columns |= {name: np.zeros(1, np.int32) for name in (*_NAMES, "previous", "next")}
        self._codes = {name: _Codes({"": 0}) for name in _NAMES}
        self._authors_by_word: dict[str, list[int]] = {}
        self._masks: dict[ReadableSet, Mask] = {}

    def __getitem__(self, column: str) -> NDArray[Any]:
        return self._columns[column][: self.size]

    @property
    def ids(self) -> Ids:
        return self._ids[: self.size]

    @property
    def is_mostly_gaps(self) -> bool:
        """Says whether most places are empty, as a chunk that has gone leaves its place."""
        return self._gaps > max(_FEW_GAPS, self.size // 2)

    def places(self, ids: Ids) -> Ids:
        return np.searchsorted(self.ids, ids)

    def refresh(self, revision: int) -> None:
        if revision == self.revision:
            return
        self._masks.clear()
        self._make_places()
        cursor = self._database.connection.cursor()
        cursor.row_factory = None
        threads: set[int] = set()
        if self.revision:
            sql = "SELECT group_concat(number) FROM memories WHERE revision > ?"
            changed = integers(self._database.value(sql, self.revision))
            stale = np.flatnonzero(_is_in(self["memory"], changed))
            threads.update(self["thread"][stale].tolist())
            for column in self._columns.values():
                column[stale] = 0
            cursor.execute(
                f"{_SELECT} FROM memories m CROSS JOIN memory_chunks c ON c.memory = m.number WHERE m.revision > ?",
                (self.revision,),
            )
        else:
            cursor.execute(f"{_SELECT} FROM memory_chunks c CROSS JOIN memories m ON m.number = c.memory")
        known_authors = len(self._codes["author"])
        while rows := cursor.fetchmany(_PAGE):
            threads.update(self["thread"][self._load(rows)].tolist())
        self._link_turns(threads - {0})
        if len(self._codes["author"]) > known_authors:
            for author, code in list(self._codes["author"].items())[known_authors:]:
                for word in words_of(author.partition("@")[0]):
                    self._authors_by_word.setdefault(word, []).append(code)
        self.revision, self._gaps = revision, self.size - int(np.count_nonzero(self["memory"]))

    def scope(self, reach: ReadableSet, filters: Filters) -> Mask:
        mask = self._mask_reach(reach).copy()
        if filters.kinds:
            mask &= self._has("kind", filters.kinds)
        if filters.sources:
            mask &= self._has("source", filters.sources)
        has_cards = len(self._codes["standing"]) > 1
        if has_cards or "" not in filters.standings:
            mask &= self._has("standing", filters.standings)
        for tag in filters.tags:
            forms = self._database.seals.labels(folded(tag).lstrip("#"))
            tagged = f"type = 'tag' AND label IN ({placeholders(forms)})"
            sql = f"SELECT group_concat(memory) FROM memory_labels WHERE {tagged}"
            mask &= _is_in(self["memory"], integers(self._database.value(sql, *forms)))
        if filters.since:
            mask &= self["created_at"] >= to_micros(filters.since)
        if filters.until:
            mask &= self["created_at"] < to_micros(filters.until)
        if filters.pinned:
            mask &= self["pinned"]
        return mask

    def are_stale(self, chunks: Ids) -> Mask:
        stale: Mask = self["standing"][chunks] == self._codes["standing"].get(Standing.STALE, -1)
        return stale

    def authors_named(self, words: Iterable[str]) -> list[int]:
        return [code for word in words for code in self._authors_by_word.get(word, ())]

    def chunks_of(self, memory_id: str) -> Ids:
        sql = "SELECT group_concat(c.id) FROM memories m JOIN memory_chunks c ON c.memory = m.number WHERE m.id = ?"
        return self.places(integers(self._database.value(sql, memory_id)))

    def _mask_reach(self, reach: ReadableSet) -> Mask:
        if reach not in self._masks:
            mask: Mask = self["memory"] != 0
            if reach.scopes is not None or reach.closed:
                covered = [code for name, code in self._codes["namespace"].items() if reach.covers(name)]
                mask &= _is_in(self["namespace"], np.array(covered, np.intp))
            if reach.withheld:
                mask &= ~self._has("source", reach.withheld)
            if reach.shared is not None:
                mask &= self._has("source", ["", *reach.shared]) | ~self._has("namespace", LIBRARY_NAMESPACES)
            if reach.own_only:
                mask &= self._has("client", [reach.client]) | ~self._has("namespace", reach.own_only)
            if len(self._masks) >= _MAX_MASKS:
                self._masks.clear()
            self._masks[reach] = mask
        return self._masks[reach]

    def _has(self, column: str, names: Iterable[str]) -> Mask:
        return _is_in(self[column], np.array([self._codes[column].get(name, -1) for name in names], np.intp))

    def _make_places(self) -> None:
        sql = "SELECT group_concat(id) FROM memory_chunks WHERE id > ?"
        new = np.sort(integers(self._database.value(sql, int(self.ids[-1]))))
        size = self.size + len(new)
        self._columns = {name: grow(column, size) for name, column in self._columns.items()}
        self._ids = grow(self._ids, size)
        self._ids[self.size : size], self.size = new, size

    def _load(self, rows: list[tuple[Any, ...]]) -> Ids:
        listed, *columns = zip(*rows, strict=True)
        at = self.places(np.array(listed, np.intp))
        for name, values in zip((*_NUMBERS, *_NAMES), columns, strict=True):
            self._columns[name][at] = list(map(self._codes[name].__getitem__, values)) if name in _NAMES else values
        return at

    def _link_turns(self, threads: set[int]) -> None:
        if not threads:
            return
        turns = np.flatnonzero(_is_in(self["thread"], np.array(list(threads))))
        turns = turns[np.lexsort((self["start"][turns], self["memory"][turns], self["thread"][turns]))]
        joined = self["thread"][turns[1:]] == self["thread"][turns[:-1]]
        self["previous"][turns] = self["next"][turns] = 0
        self["previous"][turns[1:][joined]] = turns[:-1][joined]
        self["next"][turns[:-1][joined]] = turns[1:][joined]


def _is_in(column: NDArray[Any], values: Ids) -> Mask:
    # In the column's own type, a few values are a few quick comparisons.
    return np.isin(column, values.astype(column.dtype), kind="sort" if len(values) < 16 else "table")
