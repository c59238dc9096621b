"""How strongly a passage bears on a query, and the `score` that says whether it is worth a place in a prompt.

Nothing here is scaled to the best hit, so an unrelated query scores low throughout.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from banyan_desktop.memory.embedding.runtime import Floats
from banyan_desktop.memory.search.chunk_table import Ids
from banyan_desktop.memory.search.lexical import WordMatches
from banyan_desktop.memory.search.vectors import Vectors

_BLANDNESS = 0.8
_STEEPNESS = 3
_ENOUGH_WORDS = 3
_MAX_CREDIT = 4
_MAX_PASSAGES = 10_000
# How far above the bar a passage with every word of the query is at least, and how its other evidence still orders it.
_FLOOR, _SLOPE = 0.05, 0.3


@dataclass(frozen=True)
class QueryVector:
    """A query's vector, with the chunks near it."""

    vectors: Vectors
    query: Floats
    nearest: Ids
    cosines: Floats
    spoken: Floats | None = None
    """The vector of the query in the first person, if it names an author."""


class _Scale(NamedTuple):
    coverage: float
    bm25: float
    bar: float
    """The evidence that scores 0.50 in a store of three."""
    growth: float
    """Chance resemblances grow with the number of passages, and the bar with them."""

    def bar_for(self, passages: int) -> float:
        return self.bar + self.growth * math.log(min(max(passages, 3), _MAX_PASSAGES) / 3)


_MODEL = _Scale(0.3, 1.1, 0.61, 0.13)
_HASHING = _Scale(0.3, 1.6, 0.76, 0.15)
_MODEL_ALONE = _Scale(0, 0, 0.52, 0.11)
_HASHING_ALONE = _Scale(0, 0, 0.5, 0.085)
_WORDS_ALONE = _Scale(0.8, 3.0, 0.7, 0.18)


class MatchSignals:
    """Weighs passages for one query, each by itself. `passages` is how many the caller can read."""

    def __init__(self, words: WordMatches | None, meaning: QueryVector | None, passages: int) -> None:
        self.words, self.meaning = words, meaning if meaning and len(meaning.nearest) else None
        self._scale = _WORDS_ALONE
        if self.meaning and self.meaning.vectors.manifest.runtime == "hashing":
            self._scale = _HASHING if words else _HASHING_ALONE
        elif self.meaning:
            self._scale = _MODEL if words else _MODEL_ALONE
        self.has_model = self._scale in (_MODEL, _MODEL_ALONE)
        self.bar, self._bar_of_words = self._scale.bar_for(passages), _WORDS_ALONE.bar_for(passages)

    def of(self, chunks: Ids) -> Floats:
        """Weighs each chunk: about 0 for another subject, and above `bar` for what is relevant."""
        words, meaning, scale = self.words, self.meaning, self._scale
        share = covered = bm25 = np.zeros(len(chunks), np.float32)
        if words:
            share, bm25 = words.coverage(chunks), words.bm25[chunks] / np.float32(words.ceiling)
            # A task is described in many words, and a memory that bears on it shares only a few.
            credit = np.float32(np.clip(len(words.found) / _ENOUGH_WORDS, 1, _MAX_CREDIT))
            covered, bm25 = np.minimum(share * credit, 1), np.minimum(bm25 * credit, 1 + bm25 / 2)
        by_words = _WORDS_ALONE.coverage * covered + _WORDS_ALONE.bm25 * bm25
        if meaning is None:
            return np.asarray(by_words, np.float32)
        both = _similarity(chunks, meaning.vectors, meaning.query) + scale.coverage * covered + scale.bm25 * bm25
        # Models make little of names and codes, so a passage with every word of the query is at least relevant.
        floor = self.bar + _FLOOR + _SLOPE * np.maximum(both, 0) / (1 + self.bar)
        both = np.where(share > 0.999, np.maximum(both, floor), both)
        # A chunk that is waiting for its vector is judged by its words alone.
        waiting = by_words * self.bar / self._bar_of_words
        return np.asarray(np.where(meaning.vectors.has(chunks), both, waiting), np.float32)

    def in_first_person(self, chunks: Ids) -> Floats:
        """Returns each chunk's similarity to the query as an author whom it names would put it."""
        if (meaning := self.meaning) is None or not self.has_model:
            return np.zeros(len(chunks), np.float32)
        similarity = _similarity(chunks, meaning.vectors, meaning.query if meaning.spoken is None else meaning.spoken)
        return np.asarray(np.where(meaning.vectors.has(chunks), similarity, 0), np.float32)


def scores(margins: Floats) -> Floats:
    """Turns the evidence above the bar into 0..1."""
    return np.asarray(1 / (1 + np.exp(-_STEEPNESS * np.clip(margins, -10, 10))), np.float32)


def _similarity(chunks: Ids, vectors: Vectors, query: Floats) -> Floats:
    """Returns about 0 for another subject and 1 for an answer, whatever the range of the model's cosines."""
    manifest = vectors.manifest
    above = vectors.cosines(query, chunks) - manifest.unrelated
    if manifest.usual_query:
        # Some queries are close to every text, and some texts to every query. That closeness is no evidence.
        query_to_any = float(query @ vectors.usual_passage) - manifest.unrelated
        any_to_passage = vectors.to_usual_query[chunks] - manifest.unrelated
        above = above - _BLANDNESS * (query_to_any + any_to_passage)
    return np.asarray(above / max(manifest.related - manifest.unrelated, 0.01), np.float32)
