"""The only widgets that show text from users, files and models. Qt's own would read it as HTML."""

import html
import re
from typing import Literal

from PySide6.QtCore import QSize, QSizeF, Qt, QUrl
from PySide6.QtGui import QEnterEvent, QPainter, QPaintEvent, QTextOption
from PySide6.QtWidgets import QLabel, QSizePolicy, QTextBrowser, QWidget

from banyan_desktop.app.views.wording import visible
from banyan_desktop.ui.style.theme import Tone

Face = Literal["plain", "strong", "title", "hero", "section", "small", "mono"]
# Laying out more than this at once would be felt.
MAX_SHOWN = 200_000
_LONGEST_HEADING = 60


def tooltip(text: str) -> str:
    return f"<p style='white-space: pre-wrap'>{html.escape(visible(text[:2000]))}</p>" if text else ""


def one_line(text: str) -> str:
    return visible(" ".join(text[:1000].split()))


def shorten(text: str) -> str:
    """Cuts text to the length of a heading, at a word."""
    whole = one_line(text)
    return whole if len(whole) <= _LONGEST_HEADING else re.sub(r" \S{0,16}$", "", whole[:_LONGEST_HEADING]) + "…"


def caption(text: str) -> str:
    """Escapes text for buttons, tabs and menus, where & marks a shortcut."""
    return one_line(text).replace("&", "&&")


def restyle(widget: QWidget, name: str, value: str) -> None:
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().polish(widget)
        widget.update()


class Line(QLabel):
    """One line. Unless `fixed`, it takes the room there is, and ends in … if that is too little."""

    def __init__(self, text: str = "", face: Face = "plain", tone: Tone = "text", *, fixed: bool = False) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("face", face)
        self.setProperty("tone", tone)
        self.setIndent(0)
        self.setSizePolicy(QSizePolicy.Policy.Fixed if fixed else QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setText(text)

    def setText(self, text: str) -> None:
        super().setText(one_line(text))

    def enterEvent(self, event: QEnterEvent) -> None:
        self.setToolTip(tooltip(self.text()) if self.sizeHint().width() > self.width() else "")

    def paintEvent(self, event: QPaintEvent) -> None:
        rect = self.contentsRect()
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, rect.width() + 1)
        with QPainter(self) as painter:
            painter.drawText(rect, self.alignment(), text)


class Text(QTextBrowser):
    """Selectable text that wraps anywhere and is as tall as it needs, or scrolls beyond `max_lines`."""

    def __init__(self, text: str = "", face: Face = "plain", tone: Tone = "text", *, max_lines: int = 1000) -> None:
        super().__init__()
        self._max_lines = max_lines
        self._shown: str | None = None
        self.setProperty("face", face)
        self.setProperty("tone", tone)
        self.setOpenLinks(False)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setWordWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setTabStopDistance(32)
        # For each viewport whose background it paints, Qt's style sheet keeps a kilobyte that it never frees.
        self.viewport().setAutoFillBackground(False)
        self.document().setDocumentMargin(0)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        self.setText(text)

    def setText(self, text: str) -> None:
        if text != self._shown:
            self._shown = text
            rest = f"\n[{len(text) - MAX_SHOWN:,} more characters]" if len(text) > MAX_SHOWN else ""
            self._render(text[:MAX_SHOWN].replace("\r\n", "\n") + rest)

    def centred(self) -> "Text":
        option = self.document().defaultTextOption()
        option.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        self.document().setDefaultTextOption(option)
        return self

    def scroll_to_end(self) -> "Text":
        """Makes it open at its end if it scrolls."""
        bar = self.verticalScrollBar()
        bar.rangeChanged.connect(lambda _, most: bar.setValue(most))
        return self

    def loadResource(self, kind: int, name: QUrl | str) -> str:
        return ""

    def sizeHint(self) -> QSize:
        return QSize(120, self.minimumHeight())

    def minimumSizeHint(self) -> QSize:
        return QSize(40, self.minimumHeight())

    def _render(self, text: str) -> None:
        self.setPlainText(visible(text))

    def _fit(self, size: QSizeF) -> None:
        most = self._max_lines * self.fontMetrics().lineSpacing()
        scrolls = size.height() > most
        bar = Qt.ScrollBarPolicy.ScrollBarAlwaysOn if scrolls else Qt.ScrollBarPolicy.ScrollBarAlwaysOff
        self.setVerticalScrollBarPolicy(bar)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus if scrolls else Qt.FocusPolicy.ClickFocus)
        self.setFixedHeight(min(round(size.height() + 0.5), most))
