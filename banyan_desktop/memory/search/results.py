"""The modes of a search, and what it returns. Importing this loads no numpy."""

from dataclasses import dataclass
from typing import Literal

from banyan_desktop.memory.records import Memory, Span

RELEVANT = 0.50
MAX_HITS = 1000
RRF_K = 60
Mode = Literal["hybrid", "lexical", "vector"]
MODES: tuple[Mode, ...] = ("hybrid", "lexical", "vector")


def parse_mode(given: str | None) -> Mode:
    """Parses a mode as outside clients name one: in any case, and anything else is hybrid."""
    return next((mode for mode in MODES if mode == (given or "").strip().lower()), "hybrid")


@dataclass(frozen=True)
class Hit:
    memory: Memory
    score: float
    """Absolute relevance in 0..1. Above 0.50 is worth putting in a prompt."""
    passage: Span
    """The part of `memory.content` that matched best."""
    spans: tuple[Span, ...]
    """The matching words of the passage, as offsets into `memory.content`."""
    reasons: tuple[str, ...]
    """Why it matched: some of words, meaning, spelling, conversation, author and date."""
    lexical_rank: int | None
    vector_rank: int | None
    bm25: float | None
    cosine: float | None

    @property
    def text(self) -> str:
        return self.memory.content[slice(*self.passage)]

    @property
    def focus(self) -> Span:
        """Returns the passage from its first matching word to its last, or all of it if none matched."""
        return (self.spans[0][0], self.spans[-1][1]) if self.spans else self.passage


@dataclass(frozen=True)
class Results:
    mode: Mode
    hits: tuple[Hit, ...]
    notice: str = ""
    """Why the search was weaker than it could be, for a person."""
