"""The themes, each as a small window in its own colours. Choosing one, also by the arrow keys, applies it at once."""

from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QResizeEvent
from PySide6.QtWidgets import QListView, QStyledItemDelegate, QStyleOptionViewItem

from banyan_desktop.errors import ConfigurationError
from banyan_desktop.ui.style.theme import SMALL, SYSTEM, Theme, Tone, load_theme, scaled, theme_files
from banyan_desktop.ui.widgets.lists import Index, Row, RowList, draw_row_background, draw_text

# The parts of the small window, in hundredths of its size.
_SHAPES: list[tuple[Tone, int, int, int, int]] = [
    ("selection", 4, 10, 20, 12),
    ("dim", 7, 32, 13, 4),
    ("dim", 7, 46, 15, 4),
    ("panel", 28, 8, 68, 84),
    ("text", 34, 19, 42, 6),
    ("dim", 34, 34, 54, 4),
    ("running", 34, 49, 14, 6),
    ("needs_you", 51, 49, 14, 6),
    ("failed", 68, 49, 14, 6),
    ("accent", 34, 68, 26, 14),
]


def read_themes(home: Path) -> dict[str, Theme]:
    """Reads the themes that can be used: the system's, and then the light ones before the dark."""
    themes = {}
    for key in (SYSTEM, *theme_files(home)):
        with suppress(ConfigurationError):
            themes[key] = load_theme(home, key)
    return dict(
        sorted(themes.items(), key=lambda one: (one[0] != SYSTEM, QColor(one[1]["background"]).lightness() < 128))
    )


class ThemeGallery(RowList):
    def __init__(self) -> None:
        super().__init__("Themes")
        self.themes: dict[str, Theme] = {}
        self.setItemDelegate(_Preview(self))
        self.setFlow(QListView.Flow.LeftToRight)
        self.setWrapping(True)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def present(self, themes: dict[str, Theme], chosen: str) -> None:
        self.themes = themes
        names = {key: "Follow the system" if key == SYSTEM else key.replace("-", " ").capitalize() for key in themes}
        self.fill([Row(key, name) for key, name in names.items()], chosen)
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        self.doItemsLayout()
        self.setFixedHeight(self.contentsSize().height() + 4)


class _Preview(QStyledItemDelegate):
    def __init__(self, gallery: ThemeGallery) -> None:
        super().__init__(gallery)
        self._gallery = gallery

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        line = option.fontMetrics.height()
        return QSize(9 * line, 7 * line)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row, line = self._gallery.rows[index.row()], option.fontMetrics.height()
        theme, frame = self._gallery.themes[row.key], QRectF(option.rect.adjusted(7, 8, -7, -line - 10))
        painter.save()
        draw_row_background(painter, option, option.rect)
        painter.setPen(QColor(theme["line"]))
        painter.setBrush(QColor(theme["background"]))
        painter.drawRoundedRect(frame, 6, 6)
        painter.setPen(Qt.PenStyle.NoPen)
        across, down = frame.width() / 100, frame.height() / 100
        for tone, left, top, width, height in _SHAPES:
            painter.setBrush(QColor(theme[tone]))
            painter.drawRoundedRect(
                QRectF(frame.left() + left * across, frame.top() + top * down, width * across, height * down), 2, 2
            )
        name = QRect(option.rect.left() + 8, round(frame.bottom()) + 3, option.rect.width() - 12, line)
        draw_text(painter, name, row.title, scaled(option.font, SMALL), "text")
        painter.restore()
