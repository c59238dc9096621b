"""Renders Markdown outside the reader. HTML stays text, no image loads, and only web links leave the window."""

import html
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING
from urllib.parse import quote

from PySide6.QtCore import QEvent, QUrl, Signal
from PySide6.QtGui import QGuiApplication

from banyan_desktop.app.views.wording import visible
from banyan_desktop.memory.wiki.paths import replace_links
from banyan_desktop.ui.style.theme import colour, scaled
from banyan_desktop.ui.widgets.opening import open_outside
from banyan_desktop.ui.widgets.source.code import highlight
from banyan_desktop.ui.widgets.text import Text, tooltip

if TYPE_CHECKING:
    from markdown_it.token import Token

_PLACE = re.compile(r"([\w./-]+\.\w+):(\d+)(?:-\d+)?")
# Prose is at most as wide as these 80 characters.
_FULL_LINE = "A line of prose reads best when it has about as many letters as this one has now"


class Markdown(Text):
    # Any other link, as it was written.
    cited = Signal(str)

    def __init__(self, text: str = "", *, cites: bool = False) -> None:
        self._cites = cites
        self._blocks: list[str] = []
        super().__init__(text)
        self._limit_width()
        self.anchorClicked.connect(self._follow)
        self.highlighted.connect(self._preview)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._limit_width()
        if event.type() == QEvent.Type.StyleChange and self._shown and self._colours != colour("accent"):
            text, self._shown = self._shown, None
            self.setText(text)

    def _limit_width(self) -> None:
        self.setMaximumWidth(self.fontMetrics().horizontalAdvance(_FULL_LINE))

    def _render(self, text: str) -> None:
        from markdown_it import MarkdownIt

        # A link definition renders as nothing, which would let text hide.
        parser = MarkdownIt("js-default", {"breaks": True}).disable(["image", "reference"])
        parser.add_render_rule("fence", lambda _, tokens, place, *__: self._fence(tokens, place))
        parser.add_render_rule("strong_open", lambda _, tokens, place, *__: _strong(tokens[place], "<strong>"))
        parser.add_render_rule("strong_close", lambda _, tokens, place, *__: _strong(tokens[place], "</strong>"))
        if self._cites:
            parser.add_render_rule("code_inline", lambda _, tokens, place, *__: _code(tokens[place].content))
        self._blocks, self._colours = [], colour("accent")
        self.document().setIndentWidth(20)
        self.document().setDefaultStyleSheet(
            f"pre {{ white-space: pre-wrap; margin: 0; }} code {{ color: {colour('dim').name()}; }} "
            f"pre, code {{ font-family: '{scaled(self.font(), mono=True).family()}'; }} "
            f"a {{ color: {self._colours.name()}; text-decoration: none; }} "
            "h1, h2, h3, h4 { font-size: large; margin: 14px 0 6px 0; } p, ul, ol { margin: 0 0 12px 0; } "
            # Qt takes this of the font's own line, which is a fifth more than its size.
            "p, li { line-height: 128%; } "
            "td, th { padding: 2px 16px 2px 0; } th { text-align: left; } table { margin-bottom: 10px; }"
        )
        self.setHtml(parser.render(text).replace("<li>[ ] ", "<li>☐ ").replace("<li>[x] ", "<li>☑ "))

    def _fence(self, tokens: Sequence["Token"], place: int) -> str:
        self._blocks.append(tokens[place].content)
        return code_block(tokens[place].content, tokens[place].info, f"copy:{len(self._blocks) - 1}")

    def _preview(self, address: QUrl) -> None:
        self.setToolTip(tooltip(address.toDisplayString()) if address.scheme() != "copy" else "")

    def _follow(self, address: QUrl) -> None:
        blocks = {f"copy:{number}": code for number, code in enumerate(self._blocks)}
        if address.scheme() in ("http", "https"):
            open_outside(address.toString(QUrl.ComponentFormattingOption.FullyEncoded))
        elif address.toString() in blocks:
            QGuiApplication.clipboard().setText(blocks[address.toString()])
        else:
            self.cited.emit(address.toString())


def _strong(token: "Token", tag: str) -> str:
    """Keeps double underscores, which here are far more often part of a name such as `__init__` than emphasis."""
    return token.markup if token.markup == "__" else tag


def code_block(code: str, info: str, copy_address: str, anchor: str = "") -> str:
    """Returns highlighted code as rich text, with a link to copy it. `info` begins with its language."""
    language = info.strip().partition(" ")[0]
    lines = highlight(visible(code).removesuffix("\n").expandtabs(4).split("\n"), language=language)
    body = "\n".join(
        "".join(f'<span style="color: {colour(tone).name()}">{html.escape(piece)}</span>' for piece, tone in spans)
        for spans in lines
    )
    link = f'<a href="{copy_address}"><small>Copy</small></a>'
    copy = f'<td align="right" width="36" style="padding: 8px 8px 0 0">{link}</td>'
    return (
        f'<table width="100%" cellspacing="0" bgcolor="{colour("raised").name()}" style="margin-bottom: 8px">'
        f'<tr><td style="padding: 8px"><pre>{anchor}{body}</pre></td>{copy}</tr></table>'
    )


def link_notes(text: str) -> str:
    """Turns [[wiki links]] into Markdown links to `note:` addresses."""

    def link(target: str, rest: str) -> str:
        anchor, _, label = rest.partition("|")
        label = re.sub(r"([\\\[\]])", r"\\\1", label or target)
        address = (target + anchor).rstrip("\\")
        return f"[{label}](note:{quote(address, safe='')})"

    return replace_links(text, link)


def _code(text: str) -> str:
    place, shown = _PLACE.fullmatch(text), html.escape(text)
    return f'<a href="{place[1]}#L{place[2]}">{shown}</a>' if place else f"<code>{shown}</code>"
