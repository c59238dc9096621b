"""Colours source code in the theme's tones. It touches no widget, so any thread may call it."""

from contextlib import suppress

from banyan_desktop.ui.style.theme import Tone

_MAX_HIGHLIGHTED = 300_000
_TONES: dict[str, Tone] = {
    "Keyword": "running",
    "String": "accent",
    "Number": "needs_you",
    "Comment": "dim",
    "Tag": "running",
    "Inserted": "accent",
    "Deleted": "failed",
}

Spans = list[tuple[str, Tone]]


def highlight(texts: list[str], *, path: str = "", language: str = "") -> list[Spans]:
    from pygments.lexers import find_lexer_class_by_name, find_lexer_class_for_filename

    source, lexer = "\n".join(texts) + "\n", None
    if len(source) <= _MAX_HIGHLIGHTED and (path or language):
        with suppress(ValueError):
            lexer = find_lexer_class_for_filename(path) if path else find_lexer_class_by_name(language)
    lines: list[Spans] = [[]]
    for kind, value in lexer(stripnl=False).get_tokens(source) if lexer else ():
        tone: Tone = next((_TONES[part] for part in kind if part in _TONES), "text")
        for place, piece in enumerate(value.split("\n")):
            lines += [[]] if place else []
            lines[-1] += [(piece, tone)] if piece else []
    # What is shown must be the text itself, whatever a lexer made of it.
    if ["".join(piece for piece, _ in spans) for spans in lines[:-1]] != texts:
        return [[(text, "text")] for text in texts]
    return lines[:-1]
