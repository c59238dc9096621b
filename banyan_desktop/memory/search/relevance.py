"""`score`: whether a passage is worth a place in a prompt, from its own cosine and its share of the query's words.

Nothing here is scaled to the best hit, so an unrelated query scores low throughout.
"""

import math

import numpy as np

from banyan_desktop.memory.embedding.catalog import Manifest
from banyan_desktop.memory.embedding.runtime import Floats

WINDOW = 20
_COVERAGE = 0.9
_BLANDNESS = 0.8
_WORDS_ALONE = 3.0
_STEEPNESS = 3


def bar_for(readable: int) -> float:
    """The evidence that scores 0.50. Chance resemblances grow with the number of passages, and the bar with them."""
    return 1.08 + 0.07 * math.log(min(max(readable, 3), 10_000) / 3)


def by_words(coverage: Floats, bar: float) -> Floats:
    return _logistic(np.float32(_WORDS_ALONE) * coverage - np.float32(bar))


def by_meaning(manifest: Manifest, query: Floats, cosines: Floats, coverage: Floats, bar: float) -> Floats:
    # Some queries, short ones above all, are close to every text. That closeness is no evidence.
    bland = float(query @ np.array(manifest.background)) - manifest.unrelated if manifest.background else 0.0
    similarity = (cosines - manifest.unrelated - _BLANDNESS * bland) / max(manifest.related - manifest.unrelated, 0.01)
    return _logistic(np.asarray(similarity + _COVERAGE * coverage - bar, np.float32))


def descending(scores: Floats) -> Floats:
    """Scores may not rise down the list, so each window's scores are dealt out in rank order.

    That keeps the number above any threshold, and a hit's score does not depend on how many were asked for.
    """
    windows = [np.sort(scores[start : start + WINDOW])[::-1] for start in range(0, len(scores), WINDOW)]
    return np.minimum.accumulate(np.concatenate(windows))


def _logistic(margins: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-_STEEPNESS * np.clip(margins, -10, 10))), np.float32)
