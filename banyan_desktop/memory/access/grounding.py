"""Checks a claim's words against those of its source, after the gate. It can only mark or take away.

A card is one claim, whose source is its quotations. A page made from memories has one for each sentence. Any other
memory is its own source.
"""

import os
import re
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from pydantic import ValidationError

from banyan_desktop.errors import ConfigurationError
from banyan_desktop.memory.access.callers import USER
from banyan_desktop.memory.access.namespaces import WIKI
from banyan_desktop.memory.card import Standing
from banyan_desktop.memory.reading import MemoryReader
from banyan_desktop.memory.records import Memory, Span, UnknownMemoryError
from banyan_desktop.memory.search.results import Hit
from banyan_desktop.memory.words import STOP_WORDS, words_of
from banyan_desktop.settings.formats.documents import explain
from banyan_desktop.settings.memory import MemorySettings
from banyan_desktop.store.database import Database

VARIABLES = {
    "BANYAN_DISCLOSURE_QUALITY_MODE": "grounding",
    "BANYAN_DISCLOSURE_QUALITY_TIMEOUT_MS": "grounding_milliseconds",
    "BANYAN_DISCLOSURE_GROUNDING_MIN_COVERAGE": "grounding_coverage",
}
# Words are compared by their beginnings, so that “stores” supports “stored”.
_STEM = 5
_SENTENCE = r"(?m)^#.*|[^\s].{0,2000}?(?:[.!?](?=\s)|[。！？]|$)[ \t]*|\S.{2000}"


def needs_grounding(memory: Memory) -> bool:
    return memory.namespace.startswith(WIKI) or memory.standing not in ("", Standing.TEMPLATE)


def _shift(offset: int, removed: list[Span]) -> int:
    """Returns where an offset lies once these spans are cut out."""
    return offset - sum(min(offset, stop) - start for start, stop in removed if start < offset)


class Grounding:
    """Checks the memories of one operation, within one time limit."""

    def __init__(self, database: Database, settings: MemorySettings) -> None:
        given = {name: os.environ[variable].lower() for variable, name in VARIABLES.items() if os.environ.get(variable)}
        try:
            self._settings = MemorySettings.model_validate(settings.model_dump() | given) if given else settings
        except ValidationError as error:
            raise ConfigurationError(f"A BANYAN_DISCLOSURE variable cannot be used. {explain(error)}") from error
        self._database = database
        self._deadline = time.monotonic() + self._settings.grounding_milliseconds / 1000

    def memory(self, memory: Memory) -> Memory | None:
        return self._ground(memory)[0]

    def hit(self, hit: Hit) -> Hit | None:
        memory, removed = self._ground(hit.memory)
        if memory is None:
            return None
        if not removed:
            return replace(hit, memory=memory)
        start, stop = (_shift(offset, removed) for offset in hit.passage)
        if not memory.content[start:stop].strip():
            return None
        return replace(hit, memory=memory, passage=(start, stop), spans=())

    def _ground(self, memory: Memory) -> tuple[Memory | None, list[Span]]:
        """Returns the memory as it may be served, if at all, and the spans that were cut from it."""
        mode = self._settings.grounding
        if mode == "off" or not needs_grounding(memory):
            return memory, []
        try:
            unsupported = self._find_unsupported(memory)
        except TimeoutError:
            return (replace(memory, grounding="unchecked") if mode == "advisory" else None), []
        if not unsupported:
            return memory, []
        if mode == "advisory":
            return replace(memory, grounding="unsupported"), []
        edges = [0, *(edge for span in unsupported for edge in span), len(memory.content)]
        kept = "".join(memory.content[start:stop] for start, stop in zip(edges[::2], edges[1::2], strict=True))
        return (replace(memory, content=kept, links=()) if kept.strip() else None), unsupported

    def _find_unsupported(self, memory: Memory) -> list[Span]:
        claims: Iterable[Span]
        if memory.card:
            support = self._stems(" ".join(one.quote for one in memory.card.citations))
            claims = [(0, len(memory.content))]
        elif sources := self._database.rows("SELECT memory_id FROM page_sources WHERE page_id = ?", memory.id):
            support, reader = set(), MemoryReader(self._database, USER)
            for (source,) in sources:
                with suppress(UnknownMemoryError):
                    found = reader.get(source)
                    support |= self._stems(f"{found.title} {found.content}")
            claims = (match.span() for match in re.finditer(_SENTENCE, memory.content) if not match[0].startswith("#"))
        else:
            return []
        least = self._settings.grounding_coverage
        stems = ((span, self._stems(memory.content[slice(*span)])) for span in claims)
        return [span for span, own in stems if len(own & support) < least * len(own)]

    def _stems(self, text: str) -> set[str]:
        stems = set()
        for piece in re.finditer(r"(?s).{1,10000}\S{0,100}", text):
            if time.monotonic() > self._deadline:
                raise TimeoutError
            stems |= {word if word.isdigit() else word[:_STEM] for word in words_of(piece[0]) if word not in STOP_WORDS}
        return stems
