"""Says where in a note a passage stands, and finds the place that a link names."""

import re
from collections.abc import Iterator

from banyan_desktop.memory.properties import properties_of
from banyan_desktop.memory.records import Memory, Span, folded

# Between the pages of a PDF or a scan, as in the output of other tools.
PAGE_BREAK = "\f"
_FENCE_OR_HEADING = re.compile(r"(?m)^ {0,3}(?:(```|~~~)|(#{1,6})[ \t]+(.*))")
_MAX_HEADING, _MAX_PROPERTIES = 100, 1000


def page_at(content: str, offset: int) -> int:
    return content.count(PAGE_BREAK, 0, offset) + 1


def describe_place(memory: Memory, passage: Span) -> str:
    """Returns the page, or else the first and last heading of a passage. Headings also name slides and sheets."""
    start, stop = passage
    if PAGE_BREAK in memory.content:
        return f"page {page_at(memory.content, start)}"
    line_end = memory.content.find("\n", max(start, stop - 1))
    headings = list(find_headings(memory.content[:line_end] if line_end >= 0 else memory.content))
    above = [heading for offset, _, heading in headings if offset <= start]
    if not above or above[-1] == memory.title:
        return ""
    return " to ".join(dict.fromkeys(heading[:_MAX_HEADING] for heading in (above[-1], headings[-1][2])))


def describe_note(memory: Memory, passage: Span) -> dict[str, str]:
    """Returns what a model is told with a passage."""
    facts = {
        "title": memory.title,
        "place": ", ".join(filter(None, (memory.location, describe_place(memory, passage)))),
        "date": f"{memory.created_at:%Y-%m-%d}",
        "author": memory.author,
        "properties": properties_of(memory)[:_MAX_PROPERTIES],
    }
    return {name: text for name, text in facts.items() if text}


def find_anchor(content: str, anchor: str) -> int:
    """Returns the offset of a heading, a `^block`, a `[^footnote]` or `page=N`; or 0 if there is none."""
    if page := re.fullmatch(r"page=(\d{1,6})", anchor):
        return sum(len(text) + 1 for text in content.split(PAGE_BREAK)[: max(int(page[1]) - 1, 0)])
    if anchor.startswith(("^", "[^")):
        pattern = rf"^{re.escape(anchor)}:" if anchor.startswith("[") else rf"{re.escape(anchor)}[ \t]*$"
        return found.start() if (found := re.search(pattern, content, re.MULTILINE)) else 0
    wanted = _letters(anchor.rpartition("#")[2])
    return next((offset for offset, _, heading in find_headings(content) if wanted and _letters(heading) == wanted), 0)


def _letters(heading: str) -> str:
    return re.sub(r"[\W_]+", "", folded(heading))


def find_headings(content: str) -> Iterator[tuple[int, int, str]]:
    """Yields the offset, level and text of each heading outside blocks of code."""
    fence = None
    for match in _FENCE_OR_HEADING.finditer(content):
        if match[1]:
            fence = None if fence == match[1] else fence or match[1]
        elif not fence:
            yield match.start(), len(match[2]), match[3].strip("# \r")
