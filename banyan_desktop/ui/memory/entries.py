"""A memory or a hit, cut down to what its row shows. It touches no widget, so any thread may call it."""

import re
from dataclasses import dataclass
from pathlib import Path

from banyan_desktop.app.views import wording
from banyan_desktop.memory.access.namespaces import namespace_label
from banyan_desktop.memory.card import Standing
from banyan_desktop.memory.places import describe_place
from banyan_desktop.memory.records import Memory, Span
from banyan_desktop.memory.search.results import RELEVANT, Hit
from banyan_desktop.memory.wiki.paths import replace_links

_SHOWN = 320
_LEAD_IN = 50
_MARKS = re.compile(
    r"""(?mx) ^[ \t]*(?:>[ ]?)*(?:\#{1,6}[ ] | [-*+][ ](?:\[[ xX]\][ ])? | \[![\w-]+\][+-]? | ```.* | [|:\ -]{3,}$)
    | ^(?:>[ ]?)+ | \*\*+ | ~~ | (?<=\S)== | ==(?=\S) | ` | !?\[(?=[^\[\]]*\]\() | \]\([^()\s]*(?:\)|$) | \[\^\w+\]:?
    | (?<!\S)[*_](?=\w[^*_\n]*\w[*_](?!\w)) | (?<=\w)\*(?![\w*]) | \\(?=[^\w\s]) | \f"""
)
_EMBEDDED_IMAGE = re.compile(r"(?i)!\[\[[^\[\]|]+\.(png|jpe?g|gif|webp|svg)[^\[\]]*\]\]|!(?=\[\[)")
_CELL_BORDER = re.compile(r"(?m)^\|.*")


@dataclass(frozen=True)
class Place:
    """Where the reader opens a memory, and the words that it marks there."""

    memory_id: str
    offset: int = 0
    words: tuple[str, ...] = ()


def place_of(memory_id: str, hit: Hit | None) -> Place:
    if hit is None:
        return Place(memory_id)
    words = tuple(dict.fromkeys(hit.memory.content[slice(*span)] for span in hit.spans))
    return Place(memory_id, hit.passage[0], words)


@dataclass(frozen=True)
class MemoryEntry:
    id: str
    version: int
    title: str
    # Pieces of text, each with whether it matched.
    pieces: tuple[tuple[str, bool], ...]
    kind: str
    pinned: bool
    facts: str
    hit: Hit | None = None
    # For a card that is not simply in use: its standing in words.
    standing: str = ""

    @property
    def text(self) -> str:
        return "".join(piece for piece, _ in self.pieces)


def source_of(memory: Memory) -> str:
    return " › ".join(filter(None, [Path(memory.source).name, memory.location]))


def match_reason(hit: Hit) -> str:
    reasons = " and ".join(filter(None, [", ".join(hit.reasons[:-1]), *hit.reasons[-1:]]))
    return f"{'matched' if hit.score > RELEVANT else 'weak match'} by {reasons}" if reasons else "weak match"


def entry_of(found: Memory | Hit) -> MemoryEntry:
    hit, memory = (found, found.memory) if isinstance(found, Hit) else (None, found)
    passage, spans = (hit.passage, hit.spans) if hit else ((0, len(memory.content)), ())
    heading = re.match(rf"\s*#* *{re.escape(memory.title)}[ \t]*\r?\n\s*", memory.content) if memory.title else None
    if heading and passage[0] < heading.end() < passage[1]:
        passage = (heading.end(), passage[1])
    if memory.standing == Standing.TEMPLATE and (shape := re.search(r"(?<=## Shape\n- ).+", memory.content)):
        passage = shape.span()
    place = source_of(memory) or namespace_label(memory.namespace)
    if len(folders := memory.location.split("/")) > 2:
        # A long path is cut at its end, where the file's name is.
        place = place.removesuffix(memory.location) + f"{folders[0]}/…/{folders[-1]}"
    inside = describe_place(memory, hit.focus) if hit and memory.kind == "document" else ""
    facts = filter(None, [place, inside, match_reason(hit) if hit else wording.day(memory.created_at)])
    pieces = _pieces(memory.content, passage, spans)
    standing = {Standing.REVIEW: "to review", Standing.ACTIVE: "", Standing.TEMPLATE: ""}
    words = standing.get(memory.card.standing, memory.standing) if memory.card else ""
    if memory.standing == Standing.STALE and memory.card and memory.card.changed:
        words += f": {Path(memory.card.changed[0]).name} changed"
    title = "" if memory.card and memory.standing != Standing.TEMPLATE else memory.title
    return MemoryEntry(
        memory.id, memory.version, title, pieces, memory.kind, memory.pinned, " · ".join(facts), hit, words
    )


def _pieces(content: str, passage: Span, spans: tuple[Span, ...]) -> tuple[tuple[str, bool], ...]:
    start, end = passage
    inside = sorted(span for span in spans if span[0] >= start)
    pieces = []
    if inside and inside[0][0] - start > 2 * _LEAD_IN:
        start = inside[0][0] - _LEAD_IN
        start = content.find(" ", start, inside[0][0]) + 1 or start
        pieces.append(("…", False))
    shown, done = _without_marks(content[start : min(end, start + _SHOWN)]), 0
    for first, last in ((first - start, last - start) for first, last in inside):
        if done <= first and last <= len(shown):
            pieces += [(shown[done:first], False), (shown[first:last], True)]
            done = last
    pieces.append((shown[done:], False))
    pieces[0] = pieces[0][0].lstrip("\0 \n"), False
    cleaned = ((re.sub(r"\s+", " ", text.replace("\0", "")), matched) for text, matched in pieces)
    return tuple((wording.visible(text), matched) for text, matched in cleaned if text)


def _without_marks(text: str) -> str:
    """Replaces Markdown's marks by NULs, so that the matches keep their places."""

    def link(target: str, rest: str) -> str:
        shown = rest.partition("|")[2] if "|" in rest else target + rest
        return f"{shown}\0\0".rjust(len(target + rest) + 4, "\0")

    def blank(mark: re.Match[str]) -> str:
        return "\0" * len(mark[0])

    text = _MARKS.sub(blank, replace_links(_EMBEDDED_IMAGE.sub(blank, text), link))
    return _CELL_BORDER.sub(lambda cells: cells[0].replace("|", " "), text)
