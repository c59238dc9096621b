"""Orders chunks by their evidence, with the conversation around a turn counted in. A score follows from the same value.

Ranking sees text, authors, threads and dates. It never sees `metadata`.
"""

from dataclasses import dataclass
from datetime import UTC, datetime

import numpy as np

from banyan_desktop.memory.embedding.runtime import Floats
from banyan_desktop.memory.records import to_micros
from banyan_desktop.memory.search import turns
from banyan_desktop.memory.search.chunk_table import ChunkTable, Ids, Mask
from banyan_desktop.memory.search.dates import periods_named
from banyan_desktop.memory.search.relevance import MatchSignals
from banyan_desktop.memory.search.results import RRF_K
from banyan_desktop.memory.words import STOP_WORDS, words_of
from banyan_desktop.settings.memory import Fusion

POOL = 100
AUTHOR = 0.25
DATE = 0.8
# People tell of a day in the days after it.
_DATE_FADE = 7 * 86_400e6


@dataclass(frozen=True)
class RankedChunks:
    """Each memory's best chunk, best first, in parallel arrays. A rank of 0 means that ranker missed it."""

    chunks: Ids
    margins: Floats
    """Each one's own evidence, in its conversation, less the bar."""
    lexical_ranks: Ids
    vector_ranks: Ids
    by_thread: Mask
    by_author: Mask
    by_date: Mask


def select_top(ids: Ids, values: Floats, count: int) -> Ids:
    """Returns the ids with the highest values, in order. Among equals the newer comes first."""
    if len(ids) > count:
        kept = np.flatnonzero(values >= np.partition(values, -count)[-count])
        ids, values = ids[kept], values[kept]
    return ids[np.lexsort((-ids, -values))[:count]]


class Ranking:
    def __init__(self, table: ChunkTable, scope: Mask, evidence: MatchSignals) -> None:
        self._table, self._scope, self._evidence = table, scope, evidence
        self._meaning, words = evidence.meaning, evidence.words
        self._matching = np.flatnonzero(words.bm25 > 0) if words else np.zeros(0, np.intp)
        self._bm25 = words.bm25[self._matching] if words else np.zeros(0, np.float32)

    def top(self, query: str, count: int, fusion: Fusion) -> RankedChunks:
        pool = max(POOL, 2 * count)
        while True:
            ranked, exhausted = self._rank(query, count, pool, fusion)
            # A few long documents can fill the pool with their chunks.
            if exhausted or len(ranked.chunks) >= count:
                return ranked
            pool *= 8

    def _rank(self, query: str, count: int, pool: int, fusion: Fusion) -> tuple[RankedChunks, bool]:
        meaning = self._meaning
        by_words = select_top(self._matching, self._bm25, pool)
        by_meaning = select_top(meaning.nearest, meaning.cosines, pool) if meaning else by_words[:0]
        chunks = np.union1d(by_words, by_meaning)
        if fusion == "rrf":
            values = _reciprocal(_ranks(by_words, chunks)) + _reciprocal(_ranks(by_meaning, chunks))
            margins = self._margins(chunks, self._evidence.of(chunks))
            by_thread = by_author = by_date = np.zeros(len(chunks), np.bool_)
        else:
            periods = [(to_micros(start), to_micros(stop)) for start, stop in periods_named(query, datetime.now(UTC))]
            chunks = self._widen(chunks, periods, pool)
            authors = self._table.authors_named(set(words_of(query)) - STOP_WORDS)
            by_author = np.isin(self._table["author"][chunks], authors)
            values, by_thread = turns.weigh(self._table, self._scope, self._evidence, chunks, query, by_author)
            closeness = self._date_closeness(chunks, periods)
            values = margins = self._margins(chunks, values + np.where(by_author, AUTHOR, 0) + DATE * closeness)
            by_date = closeness > 0.5
        order = np.lexsort((-chunks, -values))
        firsts = np.unique(self._table["memory"][chunks[order]], return_index=True)[1]
        order = order[np.sort(firsts)[:count]]
        chunks = chunks[order]
        ranks = _ranks(by_words, chunks), _ranks(by_meaning, chunks)
        ranked = RankedChunks(chunks, margins[order], *ranks, by_thread[order], by_author[order], by_date[order])
        return ranked, max(len(by_words), len(by_meaning)) < pool

    def _margins(self, chunks: Ids, evidence: Floats) -> Floats:
        margins = evidence - self._evidence.bar
        # A stale card that is relevant is only just so, which puts it below the other relevant hits and no further.
        stale = self._table.are_stale(chunks) & (margins > 0)
        return np.asarray(np.where(stale, 0.001 + margins / 1000, margins), np.float32)

    def _widen(self, chunks: Ids, periods: list[tuple[int, int]], pool: int) -> Ids:
        """Adds what context could lift: the best of a named period, and the turns around each candidate."""
        more = [chunks]
        if periods:
            more.append(select_top(self._matching, self._bm25 * self._date_closeness(self._matching, periods), pool))
            if meaning := self._meaning:
                above = meaning.cosines - meaning.vectors.mean_cosine(meaning.query, self._scope)
                more.append(select_top(meaning.nearest, above * self._date_closeness(meaning.nearest, periods), pool))
        if self._meaning:
            # Without meaning, a result must itself have one of the words.
            more += [turns.find_neighbours(self._table, self._scope, side, chunks) for side in ("previous", "next")]
        return np.setdiff1d(np.concatenate(more), [0])

    def _date_closeness(self, chunks: Ids, periods: list[tuple[int, int]]) -> Floats:
        closeness = np.zeros(len(chunks), np.float32)
        times = self._table["created_at"][chunks]
        for start, stop in periods:
            distance = np.maximum(np.maximum(times - stop, 4 * (start - times)), 0)
            closeness = np.maximum(closeness, 1 - distance / _DATE_FADE, dtype=np.float32)
        return closeness


def _ranks(order: Ids, chunks: Ids) -> Ids:
    places = dict(zip(order.tolist(), range(1, len(order) + 1), strict=True))
    return np.array([places.get(chunk, 0) for chunk in chunks.tolist()], np.intp)


def _reciprocal(ranks: Ids) -> Floats:
    return np.where(ranks > 0, 1 / (RRF_K + ranks), 0).astype(np.float32)
