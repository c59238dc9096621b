"""BM25 over FTS5's postings, cached per term. A write costs each cached term one look at the new rows.

Rarity is counted inside the scope being searched, so memories outside it cannot sway a result. The words of sealed
memories are indexed in this process's memory alone.
"""

import sqlite3
from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from banyan_desktop.memory.embedding.runtime import Floats
from banyan_desktop.memory.search.chunk_table import ChunkTable, Ids, Mask, integers
from banyan_desktop.memory.words import MIN_PREFIX, PHRASE_WEIGHT, TOKENIZER, Stemmer, Term
from banyan_desktop.store.database import Database
from banyan_desktop.store.spellings import with_other_spellings

K1 = 0.9
B = 0.1
PREFIX_WEIGHT = 0.6
_MAX_CACHED_POSTINGS = 8_000_000
_ENTRY_COST = 100
_MAX_CATCH_UP = 500


@dataclass(frozen=True)
class _Postings:
    chunks: Ids
    counts: Floats
    read_below: int


class _FoundWord(NamedTuple):
    is_in: Mask
    """By place in the table."""
    rarity: float
    credit: float
    """What a chunk gains in coverage by having it."""


@dataclass(frozen=True)
class WordMatches:
    terms: list[Term]
    bm25: Floats
    """By place in the table; zero outside the scope."""
    found: list[_FoundWord]
    ceiling: float = 1.0
    """The BM25 that a passage nears as it repeats every word of the query."""

    def coverage(self, chunks: Ids, *neighbours: Ids, weights: ArrayLike = 1) -> Floats:
        """Returns the share of the query's words that each chunk has, with its neighbours. Rare words count more.

        `weights` says how much a word counts in the chunk and in each neighbour.
        """
        together = np.stack([chunks, *neighbours])
        covered = np.zeros(len(chunks), np.float32)
        worth = np.asarray(weights, np.float32).reshape(-1, 1)
        for is_in, _, credit in self.found:
            covered += credit * (is_in.take(together) * worth).max(axis=0)
        return covered / np.float32(sum(word.rarity for word in self.found) or 1)


class Lexicon:
    def __init__(self, database: Database, table: ChunkTable, stemmer: Stemmer, seals: Sequence[str]) -> None:
        self._database = database
        self._table = table
        self._stemmer = stemmer
        self._cache: OrderedDict[tuple[tuple[str, ...], bool], _Postings] = OrderedDict()
        self._cached = 0
        self._sealed_below = dict.fromkeys(seals, 0)
        self._sealed = sqlite3.connect(":memory:", check_same_thread=False) if seals else None
        if self._sealed:
            self._sealed.executescript(
                f"""PRAGMA temp_store = MEMORY;
                CREATE VIRTUAL TABLE memory_words USING fts5 (words, columnsize = 0, tokenize = "{TOKENIZER}");
                CREATE VIRTUAL TABLE memory_terms USING fts5vocab (memory_words, instance)"""
            )

    def match(self, terms: Sequence[Term], scope: Mask, unfinished: str = "") -> WordMatches:
        """Scores chunks by BM25. The `unfinished` word being typed, and any that is nowhere, also match as a prefix."""
        self._index_sealed()
        lengths = self._table["length"]
        total = int(np.count_nonzero(scope))
        average = max(float(np.einsum("i,i->", lengths, scope.astype(np.float32))) / max(total, 1), 1.0)
        matches = WordMatches([], np.zeros(len(scope), np.float32), [])
        ceiling = 0.0
        for term in terms:
            chunks, counts = self._find_in_scope(term, scope)
            word = term.words[0]
            typed = word == unfinished and len(word) >= MIN_PREFIX
            guessed = not typed and not len(chunks) and len(word) > MIN_PREFIX and word.isalpha()
            if not term.phrase and (typed or guessed):
                term, whole, whole_counts = self._stemmer.unfinished(term), chunks, counts
                chunks, counts = self._find_in_scope(term, scope)
                counts = counts * np.float32(PREFIX_WEIGHT)
                counts[np.searchsorted(chunks, whole)] = whole_counts
            rarity = float(np.log1p((total - len(chunks) + 0.5) / (len(chunks) + 0.5)))
            weight = rarity * (K1 + 1) * (PHRASE_WEIGHT if term.phrase else 1)
            matches.bm25[chunks] += weight * counts / (counts + (K1 * (1 - B) + K1 * B / average * lengths[chunks]))
            matches.terms.append(term)
            ceiling += weight
            # A small store says little about rarity, so coverage counts it as the corner of a larger one.
            rarity = float(np.log1p((total + 100) / (len(chunks) + 2)))
            is_in = np.zeros(len(scope), np.bool_)
            is_in[chunks] = True
            matches.found.append(_FoundWord(is_in, rarity, rarity * PREFIX_WEIGHT if guessed else rarity))
        return replace(matches, ceiling=ceiling or 1.0)

    def _index_sealed(self) -> None:
        for seal, below in self._sealed_below.items():
            assert self._sealed
            rows = self._database.rows("SELECT id, words FROM memory_chunks WHERE seal = ? AND id >= ?", seal, below)
            opened = [(chunk, with_other_spellings(self._database.seals.text(words))) for chunk, words in rows]
            with self._sealed:
                self._sealed.executemany("INSERT INTO memory_words (rowid, words) VALUES (?, ?)", opened)
            self._sealed_below[seal] = int(self._table.ids[-1]) + 1

    def _rows(self, sql: str, *values: object) -> list[Any]:
        sealed = self._sealed.execute(sql, values).fetchall() if self._sealed else []
        return [*map(tuple, self._database.rows(sql, *values)), *sealed]

    def _select_concatenated(self, sql: str, value: str) -> str:
        return ",".join(listed for (listed,) in self._rows(sql, value) if listed)

    def _find_in_scope(self, term: Term, scope: Mask) -> tuple[Ids, Floats]:
        postings = self._postings(term)
        chunks, counts = postings.chunks, postings.counts
        if term.forms:
            every = [postings, *map(self._postings, term.forms)]
            chunks = np.concatenate([form.chunks for form in every])
            # A stable sort merges runs that are already in order.
            order = np.argsort(chunks, kind="stable")
            chunks, counts = chunks[order], np.concatenate([form.counts for form in every])[order]
            firsts = np.flatnonzero(np.diff(chunks, prepend=0))
            chunks, counts = chunks[firsts], np.add.reduceat(counts, firsts)
        inside = scope[chunks]
        return chunks[inside], counts[inside]

    def _postings(self, term: Term) -> _Postings:
        key, size = (term.stems, term.prefix), self._table.size
        postings = self._cache.pop(key, None)
        if postings:
            self._cached -= len(postings.chunks) + _ENTRY_COST
        if postings is None or size - postings.read_below > (0 if term.prefix else _MAX_CATCH_UP):
            postings = self._read(term, size)
        elif postings.read_below < size:
            postings = self._extend(term, postings, size)
        self._cache[key] = postings
        self._cached += len(postings.chunks) + _ENTRY_COST
        while self._cached > _MAX_CACHED_POSTINGS:
            self._cached -= len(self._cache.popitem(last=False)[1].chunks) + _ENTRY_COST
        return postings

    def _read(self, term: Term, size: int) -> _Postings:
        if term.prefix:
            # MATCH would stem the prefix itself.
            sql = "SELECT group_concat(doc) FROM memory_terms WHERE term >= ?1 AND term <= ?1 || char(1114111)"
            listed = self._select_concatenated(sql, term.stems[0])
        elif len(term.stems) == 1:
            listed = self._select_concatenated(
                "SELECT group_concat(doc) FROM memory_terms WHERE term = ?", term.stems[0]
            )
        else:
            sql = "SELECT group_concat(rowid) FROM memory_words WHERE memory_words MATCH ?"
            listed = self._select_concatenated(sql, term.expression)
        chunks, counts = np.unique(integers(listed), return_counts=True)
        return _Postings(self._table.places(chunks), counts.astype(np.float32), size)

    def _extend(self, term: Term, postings: _Postings, size: int) -> _Postings:
        # Marking each occurrence with one character counts them. A phrase counts once, however often it occurs.
        count = "length(highlight(memory_words, 0, '', '.')) - length(words)" if len(term.stems) == 1 else "1"
        rows = self._rows(
            f"SELECT rowid, {count} FROM memory_words WHERE memory_words MATCH ? AND rowid >= ?",
            *(term.expression, int(self._table.ids[postings.read_below])),
        )
        if not rows:
            return replace(postings, read_below=size)
        ids, counts = zip(*sorted(rows), strict=True)
        chunks = self._table.places(np.array(ids))
        return _Postings(np.append(postings.chunks, chunks), np.append(postings.counts, np.array(counts, "f")), size)
