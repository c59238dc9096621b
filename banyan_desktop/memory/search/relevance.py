"""`score`: whether a passage is worth a place in a prompt, from its own cosine and its share of the query's words.

Nothing here is scaled to the best hit, so an unrelated query scores low throughout.
"""

import math
from typing import NamedTuple

import numpy as np

from banyan_desktop.memory.embedding.runtime import Floats
from banyan_desktop.memory.search.lexical import WordMatches
from banyan_desktop.memory.search.outline import Ids
from banyan_desktop.memory.search.ranking import Meaning

WINDOW = 20
_BLANDNESS = 0.8
_STEEPNESS = 3
_ENOUGH_WORDS = 3
_MAX_CREDIT = 4
_MAX_PASSAGES = 10_000


class _Scale(NamedTuple):
    coverage: float
    bar: float
    """The evidence that scores 0.50 in a store of three."""
    growth: float
    """Chance resemblances grow with the number of passages, and the bar with them."""

    def margins(self, covered: Floats, passages: int) -> Floats:
        bar = self.bar + self.growth * math.log(min(max(passages, 3), _MAX_PASSAGES) / 3)
        return np.float32(self.coverage) * covered - np.float32(bar)


_MODEL = _Scale(0.75, 0.61, 0.12)
_HASHING = _Scale(0.75, 0.77, 0.12)
_WORDS_ALONE = _Scale(2.5, 0.9, 0.19)


def scores(chunks: Ids, words: WordMatches, meaning: Meaning | None, passages: int) -> Floats:
    share = words.coverage(chunks)
    # A task is described in many words, and a memory that bears on it shares only a few.
    covered = np.minimum(share * np.float32(np.clip(len(words.found) / _ENOUGH_WORDS, 1, _MAX_CREDIT)), 1)
    margins = _WORDS_ALONE.margins(covered, passages)
    if meaning:
        scale = _HASHING if meaning.vectors.manifest.runtime == "hashing" else _MODEL
        both = _similarity(chunks, meaning) + scale.margins(covered, passages)
        # Models make little of names and codes, so a passage with every word of the query keeps what those earn it.
        both = np.where(share > 0.999, np.maximum(both, np.minimum(margins, 0.2)), both)
        margins = np.where(meaning.vectors.has(chunks), both, margins)
    return _descending(np.asarray(1 / (1 + np.exp(-_STEEPNESS * np.clip(margins, -10, 10))), np.float32))


def _similarity(chunks: Ids, meaning: Meaning) -> Floats:
    """About 0 for another subject and 1 for an answer, whatever the range of the model's cosines."""
    manifest = meaning.vectors.manifest
    above = meaning.vectors.cosines(meaning.query, chunks) - manifest.unrelated
    if manifest.usual_query:
        # Some queries are close to every text, and some texts to every query. That closeness is no evidence.
        query_to_any = float(meaning.query @ np.array(manifest.usual_passage)) - manifest.unrelated
        any_to_passage = meaning.vectors.cosines(np.array(manifest.usual_query, "f"), chunks) - manifest.unrelated
        above = above - _BLANDNESS * (query_to_any + any_to_passage)
    return np.asarray(above / max(manifest.related - manifest.unrelated, 0.01), np.float32)


def _descending(own: Floats) -> Floats:
    """Scores may not rise down the list, so each window's scores are dealt out in rank order.

    That keeps the number above any threshold, and a hit's score does not depend on how many were asked for.
    """
    windows = [np.sort(own[start : start + WINDOW])[::-1] for start in range(0, len(own), WINDOW)]
    return np.minimum.accumulate(np.concatenate(windows))
