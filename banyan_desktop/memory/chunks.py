"""Cuts a memory into passages that a small model can read whole, at the strongest break available."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath

from banyan_desktop.memory.places import PAGE_BREAK, find_headings
from banyan_desktop.memory.properties import properties_of
from banyan_desktop.memory.records import Draft, Span
from banyan_desktop.memory.words import to_indexed, words_of

# Sizes are UTF-8 bytes, which follow a model's tokens across scripts better than characters do.
MAX_BYTES = 1200
MIN_SECTION_BYTES = 120
MAX_CONTEXT = 200

# Bits of `Chunk.traits`.
ASKS = 1
TELLS_TIME = 2
# Only in the turns of a thread: it has a name or a title, past who says it.
NAMES = 4

_BREAKS = (r"\n[ \t\r]*\n", r"\n", r"[.!?]\s|[。！？]", r"\s")
_NAME = re.compile(r'[a-z,] [A-Z][a-z]+ |"')
_TIME_WORDS = frozenset(
    """yesterday today tonight tomorrow ago last next recently week weeks weekend month months year years monday
    tuesday wednesday thursday friday saturday sunday january february march april june july august september october
    november december""".split()  # noqa: SIM905
)


@dataclass(frozen=True, slots=True)
class Chunk:
    start: int
    stop: int
    words: str
    """What is indexed and embedded: the passage, under its title and headings."""
    length: int
    traits: int
    pack_vector: tuple[str, bytes] | None = None
    """A model's name and its vector of this passage, if a pack brought one."""


def chunks_of(draft: Draft) -> list[Chunk]:
    content = draft.content
    # A document, and a note in a vault, go by the name of their file.
    is_named = draft.location.endswith(".md") or (draft.kind == "document" and draft.origin)
    names = (PurePosixPath(draft.location).stem if is_named else "", draft.title)
    chunks = []
    for headings, section in _find_sections(content):
        for start, stop in _split_section(content, section, 0):
            passage = content[start:stop].strip()
            if not passage:
                continue
            start = content.index(passage[0], start)
            opening = passage[:MAX_CONTEXT].partition("\n")[0].strip("# \r")
            context = " › ".join(dict.fromkeys(name for name in (*names, *headings) if name and name != opening))
            text = "\n".join(filter(None, (context[:MAX_CONTEXT], passage, " ".join(draft.tags)[:MAX_CONTEXT])))
            names_something = bool(draft.thread and _NAME.search(passage))
            chunks.append(_make_chunk((start, start + len(passage)), passage, text, NAMES if names_something else 0))
    if chunks and (properties := properties_of(draft)):
        # They are no part of the text, so a match in them leads to its start.
        for span in _split_section(properties, (0, len(properties)), 1):
            text = f"{draft.title[:MAX_CONTEXT]}\n{properties[slice(*span)]}"
            chunks.append(_make_chunk((chunks[0].start, chunks[0].stop), "", text))
    return chunks


def _make_chunk(span: Span, passage: str, text: str, traits: int = 0) -> Chunk:
    words = re.findall(r"[a-z0-9]+", text.lower()) if text.isascii() else words_of(text)
    if "?" in passage or "？" in passage:
        traits |= ASKS
    if not _TIME_WORDS.isdisjoint(words):
        traits |= TELLS_TIME
    return Chunk(*span, to_indexed(text), len(words), traits)


def _size(content: str, start: int, stop: int) -> int:
    return stop - start if stop - start > MAX_BYTES else len(content[start:stop].encode())


def _find_sections(content: str) -> Iterator[tuple[tuple[str, ...], Span]]:
    """Yields each page, or else each section of a long text, with the headings above it."""
    if PAGE_BREAK in content:
        yield from (((), page.span()) for page in re.finditer(f"[^{PAGE_BREAK}]+", content))
        return
    start = 0
    path: dict[int, str] = {}
    headings: tuple[str, ...] = ()
    if _size(content, 0, len(content)) > MAX_BYTES:
        for offset, level, heading in find_headings(content):
            path = {above: name for above, name in path.items() if above < level} | {level: heading[:MAX_CONTEXT]}
            if _size(content, start, offset) >= MIN_SECTION_BYTES:
                yield headings, (start, offset)
                start = offset
            headings = tuple(path.values())
    yield headings, (start, len(content))


def _split_section(content: str, span: Span, level: int) -> Iterator[Span]:
    start, stop = span
    if _size(content, start, stop) <= MAX_BYTES:
        yield span
    elif level == len(_BREAKS):
        step = MAX_BYTES // 3
        yield from ((cut, min(cut + step, stop)) for cut in range(start, stop, step))
    else:
        end = start
        for cut in (*(match.end() for match in re.compile(_BREAKS[level]).finditer(content, start, stop)), stop):
            if _size(content, start, cut) > MAX_BYTES and _size(content, start, end) >= MIN_SECTION_BYTES:
                yield from _split_section(content, (start, end), level + 1)
                start = end
            end = cut
        yield from _split_section(content, (start, stop), level + 1)
