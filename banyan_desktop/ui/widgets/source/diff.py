"""Changed files, and the highlighted difference of the selected one."""

from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QAbstractListModel, QEvent, QModelIndex, QPoint, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QFont,
    QFontMetrics,
    QFontMetricsF,
    QGuiApplication,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
)
from PySide6.QtWidgets import QListView, QSplitter, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from banyan_desktop.app.views.records import TreeDiff
from banyan_desktop.ui.session import Refresh, WindowSession
from banyan_desktop.ui.style.theme import CODE, colour, scaled
from banyan_desktop.ui.widgets.context_menu import Entry, add_context_menu
from banyan_desktop.ui.widgets.layout import column
from banyan_desktop.ui.widgets.lists import NO_PARENT, Index, Row, RowList, TonedText
from banyan_desktop.ui.widgets.source.code import Spans
from banyan_desktop.ui.widgets.source.patch import PatchLine, read_patch, wrap

_GUTTER, _FEWEST_COLUMNS = 8, 16
_SCROLL_BAR = 16


def _file_rows(difference: TreeDiff, warnings: Mapping[str, str]) -> list[Row]:
    moved, rows = {change.path: change for change in difference.renames.values()}, []
    for change in (moved.get(one.path, one) for one in difference.files if one.path not in difference.renames):
        notes: list[TonedText] = [("renamed", "dim")] if change.path in moved else []
        if change.added is None:
            notes.append(("binary", "dim"))
        elif change.added or change.removed or not notes:
            notes += [(f"+{change.added}", "accent"), (f"-{change.removed}", "failed")]
        row = Row(change.path, change.path, notes=tuple(notes), mono=True)
        if warning := warnings.get(change.path):
            row = replace(row, icon="warning", tone="needs_you", state=warning)
        rows.append(row)
    return rows


def _button_shape(row: QRect, font: QFont, text: str) -> QRectF:
    metrics = QFontMetricsF(scaled(font, CODE, mono=True))
    left, width = metrics.horizontalAdvance(" " * _GUTTER), metrics.horizontalAdvance(f" {text} ")
    return QRectF(row.left() + left, row.top() + 0.5, width, row.height() - 2)


class _Lines(QAbstractListModel):
    """A line that is too long for the view goes on in the next rows."""

    def __init__(self, view: QListView) -> None:
        super().__init__(view)
        self.lines: list[PatchLine] = []
        self.rows: list[tuple[int, int, int]] = []
        self.columns = 80

    def replace(self, lines: list[PatchLine]) -> None:
        self.beginResetModel()
        self.lines, self.rows = lines, wrap(lines, self.columns)
        self.endResetModel()

    def start_of(self, line: int) -> QModelIndex:
        return self.index(bisect_left(self.rows, (line, 0, 0)) if line >= 0 else -1)

    def line_at(self, index: QModelIndex) -> int:
        return self.rows[index.row()][0] if index.isValid() else -1

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if not index.isValid() or role != Qt.ItemDataRole.DisplayRole:
            return None
        line, start, stop = self.rows[index.row()]
        return self.lines[line].mark.strip("@#").ljust(1) + self.lines[line].text[start:stop]


class _LineDelegate(QStyledItemDelegate):
    def __init__(self, model: _Lines) -> None:
        super().__init__(model)
        self._model = model

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, QFontMetrics(scaled(option.font, CODE, mono=True)).height() + 4)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        place, start, stop = self._model.rows[index.row()]
        line, rect = self._model.lines[place], option.rect
        font = scaled(option.font, CODE, mono=True)
        metrics = QFontMetricsF(font)
        if line.mark in "+-":
            painter.fillRect(rect, colour("accent" if line.mark == "+" else "failed", 36))
        elif line.mark == "#":
            painter.fillRect(
                rect.adjusted(round(metrics.horizontalAdvance(" " * (_GUTTER - 1))), 0, 0, 0), colour("raised")
            )
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(rect, colour("running", 48))
        painter.setFont(font)
        if line.on_press:
            shape = _button_shape(rect, option.font, line.text[start:stop])
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(colour("accent"))
            painter.drawRoundedRect(shape, 6, 6)
            painter.drawText(shape, Qt.AlignmentFlag.AlignCenter, line.text[start:stop])
            return
        gutter = " " * _GUTTER if start else f"{line.number or '':>{_GUTTER - 3}} {line.mark.strip('@#'):1} "
        spans: Spans = [(gutter, "dim"), *line.between(start, stop)]
        left = float(rect.left())
        for text, tone in spans:
            painter.setPen(colour(tone))
            painter.drawText(
                QRect(round(left), rect.top(), rect.width(), rect.height()), Qt.AlignmentFlag.AlignVCenter, text
            )
            left += metrics.horizontalAdvance(text)


class PatchView(QListView):
    # A line was double-clicked, or Enter was pressed on it.
    opened = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Difference")
        self.setProperty("surface", "well")
        self.lines = _Lines(self)
        self.setModel(self.lines)
        self.setItemDelegate(_LineDelegate(self.lines))
        self.setUniformItemSizes(True)
        self.setLayoutMode(QListView.LayoutMode.Batched)
        self.setBatchSize(2000)
        self.setSelectionMode(QListView.SelectionMode.ContiguousSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.doubleClicked.connect(self._open)

    def go_to(self, line: int) -> None:
        # A line that is not laid out yet cannot be scrolled to.
        self.setLayoutMode(QListView.LayoutMode.SinglePass)
        self.doItemsLayout()
        self.setCurrentIndex(self.lines.start_of(line))
        self.scrollTo(self.currentIndex(), QListView.ScrollHint.PositionAtCenter)
        self.setFocus()

    @property
    def top_number(self) -> int:
        """Returns the number of the file's first line in view, or 0 at the very top."""
        top = self.lines.line_at(self.indexAt(QPoint(1, 1)))
        return next((line.number for line in self.lines.lines[top:] if line.number), 0) if top > 0 else 0

    def scroll_to_number(self, number: int) -> None:
        place = next((place for place, line in enumerate(self.lines.lines) if (line.number or 0) >= number), -1)
        self.setLayoutMode(QListView.LayoutMode.SinglePass)
        self.doItemsLayout()
        self.scrollTo(self.lines.start_of(place), QListView.ScrollHint.PositionAtTop)

    def redraw(self, lines: list[PatchLine]) -> None:
        """Replaces the lines, and keeps the selection and the scroll position."""
        current, top = (self.lines.line_at(index) for index in (self.currentIndex(), self.indexAt(QPoint(1, 1))))
        self.setLayoutMode(QListView.LayoutMode.SinglePass if max(current, top) > 0 else self.layoutMode())
        self.lines.replace(lines)
        self.setCurrentIndex(self.lines.start_of(current))
        self.scrollTo(self.lines.start_of(top), QListView.ScrollHint.PositionAtTop)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.FontChange):
            character = QFontMetricsF(scaled(self.font(), CODE, mono=True)).horizontalAdvance(" ")
            # The room for a scroll bar is always left, or its coming and going would wrap the lines again.
            columns = max(int((self.width() - _SCROLL_BAR) / character) - _GUTTER, _FEWEST_COLUMNS)
            if columns != self.lines.columns:
                self.lines.columns = columns
                if wrap(self.lines.lines, columns) != self.lines.rows:
                    self.redraw(self.lines.lines)
        return super().event(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        index = self.indexAt(event.position().toPoint())
        line = self._line(index)
        if not (line and line.on_press) or event.button() != Qt.MouseButton.LeftButton:
            return
        is_inside = _button_shape(self.visualRect(index), self.font(), line.text).contains(event.position())
        # A drag that ends on the button has selected other lines too.
        if is_inside and self.selectedIndexes() == [index]:
            line.on_press()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and not event.modifiers()
        current = self._line(self.currentIndex())
        if event.matches(QKeySequence.StandardKey.Copy):
            chosen = sorted(set(map(self.lines.line_at, self.selectedIndexes())))
            QGuiApplication.clipboard().setText("\n".join(self.lines.lines[line].text for line in chosen))
        elif current and current.on_press and (is_enter or event.key() == Qt.Key.Key_Space):
            current.on_press()
        elif is_enter:
            self.opened.emit()
        else:
            super().keyPressEvent(event)

    def _line(self, index: QModelIndex) -> PatchLine | None:
        return self.lines.lines[self.lines.line_at(index)] if index.isValid() else None

    def _open(self, index: QModelIndex) -> None:
        if (line := self._line(index)) and not line.on_press:
            self.opened.emit()


class DiffView(QSplitter):
    # Another file's lines are in view.
    file_shown = Signal(str)

    def __init__(self, session: WindowSession, orientation: Qt.Orientation, *below: QWidget) -> None:
        super().__init__(orientation)
        self._session = session
        self._difference: TreeDiff | None = None
        self._files = RowList("Changed files", fitted=orientation == Qt.Orientation.Vertical)
        self._patch = PatchView()
        self.setProperty("seam", "none")
        self.setHandleWidth(8)
        self.setChildrenCollapsible(False)
        self.addWidget(self._files)
        self.addWidget(column(self._patch, *below, gap=4))
        self.setStretchFactor(1, 1)
        self.setSizes([240, 600])
        self._paths: list[str] = []
        self._shown: object = None
        add_context_menu(self._files, lambda _: self._file_entries())
        self._refresh = Refresh(session, self, self._load, self._files.chosen)

    def present(self, difference: TreeDiff | None) -> None:
        if difference != self._difference:
            self._difference = difference
            rows = _file_rows(difference, self._file_warnings()) if difference else []
            self._paths = paths = [one.key for one in rows]
            self._files.fill(rows, None if self._files.key in paths else "".join(paths[:1]))
            if self.orientation() == Qt.Orientation.Vertical:
                self.setSizes([self._files.maximumHeight(), max(self.height(), 1)])
            self._patch.lines.replace([])
            self._shown = None
            self._refresh.request()

    def _file_entries(self) -> list[Entry]:
        return [("Copy the path", lambda: self._session.copy(self._files.key))]

    def _file_warnings(self) -> Mapping[str, str]:
        return {}

    async def _load(self) -> None:
        difference, path, view = self._difference, self._files.key, self._patch
        if difference and path:
            lines = await self._session.call(lambda: self._read(difference, path))
            if (difference, path) == (self._difference, self._files.key):
                again, self._shown = self._shown == (difference, path), (difference, path)
                if again:
                    view.redraw(lines)
                else:
                    view.setLayoutMode(QListView.LayoutMode.Batched)
                    view.lines.replace(lines)
                    self.file_shown.emit(path)

    def _read(self, difference: TreeDiff, path: str) -> list[PatchLine]:
        """Reads one file's patch, off the UI thread."""
        views = self._session.banyan.views
        return read_patch(views.file_patch(difference, path), path, views.new_text(difference, path))
