"""A unified patch of one file, as numbered and highlighted lines. It touches no widget, so any thread may call it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from banyan_desktop.app.views.wording import visible
from banyan_desktop.ui.style.theme import Tone
from banyan_desktop.ui.widgets.source.code import Spans, highlight

_LONGEST_COLOURED = 1000
# East Asian writing and emoji, which take two columns.
_WIDE = re.compile(r"[\u2e80-\ud7ff\uff00-\uff60\U0001f300-\U0003ffff]")
_HUNK = re.compile(r"@@ -\d+(?:,\d+)? \+(\d+)")


@dataclass(frozen=True)
class PatchLine:
    # The last two are a note from git, and one from a person, a reviewer or the kernel.
    mark: Literal["+", "-", " ", "@", "#"]
    number: int | None
    spans: Spans
    # A line with one is drawn as a button.
    on_press: Callable[[], object] | None = None

    @cached_property
    def text(self) -> str:
        return "".join(text for text, _ in self.spans)

    def between(self, start: int, stop: int) -> Iterator[tuple[str, Tone]]:
        for text, tone in self.spans:
            if piece := text[max(start, 0) : max(stop, 0)]:
                yield piece, tone
            start, stop = start - len(text), stop - len(text)


def wrap(lines: list[PatchLine], columns: int) -> list[tuple[int, int, int]]:
    """Returns each screen row as its line's index, start and stop. A line breaks after a word if it can."""
    narrow, wide = (re.compile(rf".{{1,{n}}}$|.{{{n // 2},{n - 1}}} |.{{{n}}}") for n in (columns, columns // 2))
    rows = []
    for index, line in enumerate(lines):
        if 2 * len(text := line.text) <= columns or (len(text) <= columns and text.isascii()):
            rows.append((index, 0, len(text)))
        else:
            rows += [(index, *piece.span()) for piece in (wide if _WIDE.search(text) else narrow).finditer(text)]
    return rows


def read_patch(patch: str, path: str, new_text: str = "") -> list[PatchLine]:
    """Parses a patch. With the file's `new_text`, a hunk that begins in a string or comment is coloured rightly."""
    lines: list[tuple[Literal["+", "-", " ", "@"], int | None, str]] = []
    number = None
    for line in patch.removesuffix("\n").split("\n"):
        if hunk := _HUNK.match(line):
            number = int(hunk[1])
            lines += [("@", None, "⋯")] if number > 1 else []
        elif line.startswith("diff --git"):
            number = None
        elif number is None or line.startswith("\\"):
            lines += [("@", None, note)] if (note := _note(line)) else []
        elif line.startswith("-"):
            lines.append(("-", None, line[1:]))
        else:
            lines.append(("+" if line.startswith("+") else " ", number, line[1:]))
            number += 1
    texts = [_as_shown(text) for _, _, text in lines]
    last = max((shown or 0 for _, shown, _ in lines), default=0)
    whole = highlight(list(map(_as_shown, new_text.split("\n")[:last])), path=path) if new_text else []
    coloured = highlight(
        ["" if mark == "@" or (whole and mark == "+") else text for (mark, *_), text in zip(lines, texts, strict=True)],
        path=path,
    )
    result = []
    for (mark, shown, _), text, spans in zip(lines, texts, coloured, strict=True):
        if whole and shown:
            spans = whole[shown - 1] if shown <= len(whole) else []
            spans = spans if "".join(piece for piece, _ in spans) == text else [(text, "text")]
        plain: Spans = [(text, "dim" if mark == "@" else "text")]
        result.append(PatchLine(mark, shown, plain if mark == "@" or len(text) > _LONGEST_COLOURED else spans))
    return result


def note_line(text: str, tone: Tone, on_press: Callable[[], object] | None = None) -> PatchLine:
    return PatchLine("#", None, [(visible(" ".join(text.split())), tone)], on_press)


def read_file(text: str, path: str) -> list[PatchLine]:
    return read_patch("@@ -1 +1\n" + "".join(f" {line}\n" for line in text.removesuffix("\n").split("\n")), path)


def _as_shown(line: str) -> str:
    return visible(line.removesuffix("\r")).expandtabs(4)


def _note(header: str) -> str:
    notes = {
        "Binary files": "A binary file; its content is not shown.",
        "new file mode 120000": "A new link to:",
        "new file mode 100755": "A new executable file.",
        "new file mode": "A new file.",
        "deleted file mode": "The file is removed.",
        "new mode 100755": "It becomes executable.",
        "new mode": "It is no longer executable.",
        "\\": header[2:],
    }
    return next((note for start, note in notes.items() if header.startswith(start)), "")
