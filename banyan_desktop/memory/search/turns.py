"""Weighs the turns of chats and mail threads, whose subject is often named only in the turns around them."""

import re
from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import NDArray

from banyan_desktop.memory.chunks import ASKS, NAMES, TELLS_TIME
from banyan_desktop.memory.embedding.runtime import Floats
from banyan_desktop.memory.search.chunk_table import ChunkTable, Ids, Mask
from banyan_desktop.memory.search.relevance import MatchSignals
from banyan_desktop.memory.words import words_of

# A neighbour lends only its evidence above this.
_FLOOR = 0.6
# A word of the query counts for this much less with each turn that it is away, up to so many.
_FADE, _REACH = 0.8, 8
_ASKS_WHEN = re.compile(r"(?i)\W*(when|how long|(what|which) (year|month|day|date))\b")
# What each measure adds to a turn's weight: with a search model, and without one. They were fitted on one labelled set,
# and scaled so that the sum compares with a note's evidence.
_WEIGHTS = {
    "own": (0.08, 0.55),
    "question before": (0.11, 0.2),
    "before": (0.04, 0.05),
    "after": (0, 0.14),
    "two before": (0.05, 0.08),
    "thread's best": (0.19, 0.33),
    "words": (0.22, 0),
    "words beside": (0.24, 0.28),
    "words near": (0.75, 0),
    "as spoken": (0.49, 0),
    "question as spoken": (0.09, 0),
    "after as spoken": (0.15, 0),
    "length": (-0.07, 0.11),
    "asks": (-0.13, -0.08),
    "names": (0.13, 0),
    "tells time": (0.16, 0),
    "tells when": (0.26, 0.2),
    "author": (0.16, 0),
}
_LENT = ("question before", "before", "after", "two before")


def in_first_person(query: str, names: Collection[str]) -> str:
    """Rewords a query as those authors would speak of themselves."""

    def reword(found: re.Match[str]) -> str:
        if not any(word in names for word in words_of(found[1])):
            return found[0]
        return "my" if found[2] else "I"

    return re.sub(r"(\w+)(['’]s\b)?", reword, query)


def find_neighbours(table: ChunkTable, scope: Mask, side: str, chunks: Ids) -> Ids:
    beside = table[side].take(chunks).astype(np.intp)
    inside: Ids = beside * scope.take(beside)
    return inside


def weigh(
    table: ChunkTable, scope: Mask, signals: MatchSignals, chunks: Ids, query: str, by_author: Mask
) -> tuple[Floats, Mask]:
    """Returns each chunk's weight, and whether it owes much to its neighbours. A note has just its own evidence."""
    is_turn = table["thread"][chunks] > 0
    if not is_turn.any():
        return signals.of(chunks), is_turn
    measures, column = (
        _measure(table, scope, signals, chunks, query) | {"author": by_author},
        0 if signals.has_model else 1,
    )
    turn = sum(_WEIGHTS[name][column] * values for name, values in measures.items())
    lent = sum(_WEIGHTS[name][1] * measures[name] for name in _LENT)
    return np.where(is_turn, turn, measures["own"]).astype(np.float32), is_turn & (lent > measures["own"] / 4)


def _measure(table: ChunkTable, scope: Mask, signals: MatchSignals, chunks: Ids, query: str) -> dict[str, NDArray[Any]]:
    earlier, later = [chunks], [chunks]
    for _ in range(_REACH):
        earlier.append(find_neighbours(table, scope, "previous", earlier[-1]))
        later.append(find_neighbours(table, scope, "next", later[-1]))
    close = np.array([chunks, earlier[1], later[1], earlier[2]])
    involved, places = np.unique(close, return_inverse=True)
    places = places.reshape(close.shape)
    own, *around = signals.of(involved)[places]
    before, after, two_before = np.maximum(np.array(around) - _FLOOR, 0)
    spoken, spoken_before, spoken_after, _ = np.where(close > 0, signals.in_first_person(involved)[places], 0)
    threads, thread_of = np.unique(table["thread"][chunks], return_inverse=True)
    thread_best = np.zeros(len(threads), np.float32)
    np.maximum.at(thread_best, thread_of, own)
    traits, answers = table["traits"][chunks], (table["traits"][earlier[1]] & ASKS) > 0
    words = words_beside = words_near = np.zeros(len(chunks), np.float32)
    if signals.words:
        words, words_beside = signals.words.coverage(chunks), signals.words.coverage(*close[:3])
        fading = np.tile(_FADE ** np.arange(_REACH + 1), 2)
        words_near = signals.words.coverage(*earlier, *later, weights=fading)
    return {
        "own": own,
        "question before": before * answers,
        "before": before,
        "after": after,
        "two before": two_before,
        "thread's best": thread_best[thread_of],
        "words": words,
        "words beside": words_beside - words,
        "words near": words_near,
        "as spoken": spoken,
        "question as spoken": spoken_before * answers,
        "after as spoken": spoken_after,
        "length": np.log(np.clip(table["length"][chunks], 5, 60) / 25),
        "asks": (traits & ASKS) > 0,
        "names": (traits & NAMES) > 0,
        "tells time": (traits & TELLS_TIME) > 0,
        "tells when": (traits & TELLS_TIME > 0) & bool(_ASKS_WHEN.match(query)),
    }
