"""`score`: how likely a passage is worth a place in a prompt, from its own cosine and word coverage.

Nothing here is scaled to the best hit, so an unrelated query scores low throughout.
"""

import numpy as np

from banyan_desktop.memory.embedding.catalog import Manifest
from banyan_desktop.memory.embedding.runtime import Floats

WINDOW = 20


def by_words(coverage: Floats) -> Floats:
    return _logistic(7 * (coverage - 0.45))


def by_meaning(manifest: Manifest, cosines: Floats, coverage: Floats) -> Floats:
    similarity = (cosines - manifest.unrelated) / max(manifest.related - manifest.unrelated, 0.01)
    return _logistic(5 * (similarity + 0.6 * coverage - 1))


def descending(scores: Floats) -> Floats:
    """Scores may not rise down the list, so each window's scores are dealt out in rank order.

    That keeps the number above any threshold, and a hit's score does not depend on how many were asked for.
    """
    windows = [np.sort(scores[start : start + WINDOW])[::-1] for start in range(0, len(scores), WINDOW)]
    return np.minimum.accumulate(np.concatenate(windows))


def _logistic(logits: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-np.clip(logits, -30, 30))), np.float32)
