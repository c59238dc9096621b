"""A unified patch of one file, as numbered and highlighted lines. It touches no widget, so any thread may call it."""

import re
from dataclasses import dataclass
from typing import Literal

from banyan_desktop.app.wording import visible
from banyan_desktop.ui.widgets.code import Spans, highlight

# Longer lines continue on the next row, so that nothing sits out of reach.
WIDEST = 240
_HUNK = re.compile(r"@@ -\d+(?:,\d+)? \+(\d+)")


@dataclass(frozen=True)
class PatchLine:
    # The last two are a note from git, and one from a person or a reviewer.
    mark: Literal["+", "-", " ", "@", "#"]
    number: int | None
    spans: Spans

    @property
    def text(self) -> str:
        return "".join(text for text, _ in self.spans)


def read_patch(patch: str, path: str) -> list[PatchLine]:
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
    texts = [visible(text.removesuffix("\r")).expandtabs(4) for _, _, text in lines]
    coloured = highlight(
        ["" if mark == "@" else text for (mark, _, _), text in zip(lines, texts, strict=True)], path=path
    )
    result = []
    for (mark, shown_number, _), text, spans in zip(lines, texts, coloured, strict=True):
        if len(text) > WIDEST:
            pieces = range(0, len(text), WIDEST)
            result += [
                PatchLine(mark, None if at else shown_number, [(text[at : at + WIDEST], "text")]) for at in pieces
            ]
        else:
            result.append(PatchLine(mark, shown_number, [(text, "dim")] if mark == "@" else spans))
    return result


def read_file(text: str, path: str) -> list[PatchLine]:
    return read_patch("@@ -1 +1\n" + "".join(f" {line}\n" for line in text.removesuffix("\n").split("\n")), path)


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
