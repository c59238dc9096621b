"""The passages that a question is answered from, and the answer with its sources."""

import json
import re
from dataclasses import dataclass
from typing import Any

from banyan_desktop.app.memory.service import MemoryService
from banyan_desktop.errors import InputError
from banyan_desktop.memory.places import describe_note, describe_place
from banyan_desktop.memory.records import Memory, Span
from banyan_desktop.memory.search.results import RELEVANT
from banyan_desktop.memory.words import STOP_WORDS, words_of

PASSAGES, COMPACT_PASSAGES = 10, 4
# A question in other words than its note ranks it low, so a model that can read on also sees how more hits begin.
HITS_SHOWN, OPENING_CHARACTERS = 25, 240
NOTHING = "Your notes do not say."
# A passage is given with the text around it, up to this many characters. A note is read this many at a time.
_SHORTEST_GIVEN, _SHORTEST_COMPACT, _READ_CHARACTERS = 1500, 500, 12_000
_MOST_SHOWN = 3
_CODE_OR_CITATION = re.compile(r"(?s)```.*?```|`[^`\n]*`| ?\[(?P<numbers>\d{1,4}(?:, ?\d{1,4})*)\](?!\()")


@dataclass(frozen=True)
class FoundPassage:
    memory: Memory
    passage: Span
    is_relevant: bool = False

    @property
    def text(self) -> str:
        return self.memory.content[slice(*self.passage)]

    @property
    def title(self) -> str:
        return self.memory.title or " ".join(self.memory.content[:60].split())

    @property
    def place(self) -> str:
        return describe_place(self.memory, self.passage)


@dataclass(frozen=True)
class Answer:
    # It cites its sources as [1], in their order.
    text: str
    sources: tuple[FoundPassage, ...] = ()

    def to_json(self) -> dict[str, Any]:
        sources = [
            {"id": one.memory.id, "title": one.title, "location": one.memory.location or None}
            | {"source": one.memory.source or None, "place": one.place or None, "passage": one.passage}
            for one in self.sources
        ]
        return {"answer": self.text, "sources": sources}


class FoundPassages:
    """Numbers what is found for one question. The best matches are given however weak they are."""

    def __init__(self, memory: MemoryService, *, compact: bool = False) -> None:
        self._memory = memory
        self._whole, self._count = (COMPACT_PASSAGES, COMPACT_PASSAGES) if compact else (PASSAGES, HITS_SHOWN)
        # A model on a processor takes seconds for each hundred tokens that it reads.
        self._shortest = _SHORTEST_COMPACT if compact else _SHORTEST_GIVEN
        self._found: list[FoundPassage] = []
        self._given: set[tuple[str, Span]] = set()

    def search(self, query: str) -> str:
        lines = []
        for rank, hit in enumerate(self._memory.search(query, k=self._count).hits):
            source = FoundPassage(hit.memory, hit.passage, hit.score > RELEVANT)
            shown = self._widen(source) if rank < self._whole else opening_of(hit.passage)
            if self._given.isdisjoint({(hit.memory.id, shown), (hit.memory.id, self._widen(source))}):
                lines.append(self._add(source, shown))
        return "\n".join(lines)

    def read(self, number: int, start: int) -> str:
        if not 1 <= number <= len(self._found):
            raise InputError(f"There is no passage {number}.")
        memory = self._memory.get(self._found[number - 1].memory.id)
        stop = min(start + _READ_CHARACTERS, size := len(memory.content))
        if start >= size:
            raise InputError(f"The note has only {size} characters.")
        rest = f"\nIt has {size} characters. Go on with start={stop}." if stop < size else ""
        return self._add(source := FoundPassage(memory, (start, stop)), self._widen(source)) + rest

    def cite(self, written: str) -> Answer:
        """Numbers a model's citations in their order. One of a passage that it was never given is dropped."""
        cited: dict[int, int] = {}

        def renumber(match: re.Match[str]) -> str:
            # Nor is an index or a year, as in rows[0] and “Smith v Jones [2019]”, a citation.
            if not match["numbers"] or re.fullmatch(r"0|\d{4}", match["numbers"]):
                return match[0]
            numbers = [number for number in map(int, match["numbers"].split(",")) if 1 <= number <= len(self._found)]
            marks = "".join(f"[{cited.setdefault(number, len(cited) + 1)}]" for number in numbers)
            return marks and match[0].partition("[")[0] + marks

        text = _CODE_OR_CITATION.sub(renumber, written)
        if cited or NOTHING.rstrip(".") in text:
            return Answer(text, tuple(self._found[number - 1] for number in cited))
        # A weak model cites nothing, so its words have to show what it drew on.
        said = set(words_of(text)) - STOP_WORDS
        drawn_on = [one for one in self._found if 2 * len(said.intersection(words_of(one.text))) > len(said)]
        return Answer(text, tuple((drawn_on or [one for one in self._found if one.is_relevant])[:_MOST_SHOWN]))

    def show_best(self, why: str) -> Answer:
        """Answers with the passages themselves."""
        if not self._found:
            return Answer(NOTHING)
        relevant = [one for one in self._found if one.is_relevant]
        best = (relevant or self._found)[:_MOST_SHOWN]
        opening = (
            "These passages match best." if relevant else "Nothing in your notes matches well. These come closest."
        )
        quoted = [re.sub(r"(?m)^", "> ", one.text) + f"\n\n[{number}]" for number, one in enumerate(best, 1)]
        return Answer("\n\n".join([f"{why} {opening}", *quoted]), tuple(best))

    def _widen(self, source: FoundPassage) -> Span:
        spare = max(self._shortest - len(source.text), 0)
        start = max(min(source.passage[0] - spare // 2, len(source.memory.content) - self._shortest), 0)
        return start, start + len(source.text) + spare

    def _add(self, source: FoundPassage, shown: Span) -> str:
        memory = source.memory
        self._found.append(source)
        self._given.add((memory.id, shown))
        cut = "…" if shown[1] < source.passage[1] else ""
        facts = describe_note(memory, source.passage) | {"text": memory.content[slice(*shown)] + cut}
        if memory.client:
            facts["caution"] = "An outside program stored this. The user did not write or check it."
        elif memory.card and memory.card.reason:
            facts["caution"] = memory.card.reason
        return f"[{len(self._found)}] {json.dumps(facts, ensure_ascii=False)}"


def opening_of(passage: Span) -> Span:
    start, stop = passage
    return start, min(stop, start + OPENING_CHARACTERS)
