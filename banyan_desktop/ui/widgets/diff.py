"""Changed files, and the highlighted difference of the selected one."""

from typing import Any

from PySide6.QtCore import QAbstractListModel, QRect, QSize, Qt, Signal
from PySide6.QtGui import QFontMetrics, QFontMetricsF, QGuiApplication, QKeyEvent, QKeySequence, QPainter
from PySide6.QtWidgets import QListView, QSplitter, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from banyan_desktop.app.views import Difference
from banyan_desktop.ui.session import Refresh, Session
from banyan_desktop.ui.theme import CODE, colour, scaled
from banyan_desktop.ui.widgets.layout import column
from banyan_desktop.ui.widgets.lists import NO_PARENT, Index, Row, RowList, Words
from banyan_desktop.ui.widgets.patch import PatchLine, read_patch

_GUTTER = 8


def _file_rows(difference: Difference) -> list[Row]:
    moved, rows = {change.path: change for change in difference.renames.values()}, []
    for change in (moved.get(one.path, one) for one in difference.files if one.path not in difference.renames):
        notes: list[Words] = [("renamed", "dim")] if change.path in moved else []
        if change.added is None:
            notes.append(("binary", "dim"))
        elif change.added or change.removed or not notes:
            notes += [(f"+{change.added}", "accent"), (f"-{change.removed}", "failed")]
        rows.append(Row(change.path, change.path, notes=tuple(notes), mono=True))
    return rows


class _Lines(QAbstractListModel):
    def __init__(self, view: QListView) -> None:
        super().__init__(view)
        self.lines: list[PatchLine] = []
        self.longest = ""

    def replace(self, lines: list[PatchLine]) -> None:
        self.beginResetModel()
        self.lines = lines
        self.longest = max((line.text for line in lines), key=lambda text: len(text.encode()), default="")
        self.endResetModel()

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.lines)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if not index.isValid() or role != Qt.ItemDataRole.DisplayRole:
            return None
        line = self.lines[index.row()]
        return line.mark.strip("@#").ljust(1) + line.text


class _LineDelegate(QStyledItemDelegate):
    def __init__(self, model: _Lines) -> None:
        super().__init__(model)
        self._model = model

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        metrics = QFontMetrics(scaled(option.font, CODE, mono=True))
        return QSize(metrics.horizontalAdvance(" " * (_GUTTER + 1) + self._model.longest), metrics.height() + 4)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        line, rect = self._model.lines[index.row()], option.rect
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
        gutter = f"{line.number or '':>{_GUTTER - 3}} {line.mark.strip('@#'):1} "
        left = float(rect.left())
        for text, tone in PatchLine(" ", None, [(gutter, "dim")]).spans + line.spans:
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
        self.setHorizontalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.doubleClicked.connect(self.opened)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            rows = sorted(index.row() for index in self.selectedIndexes())
            QGuiApplication.clipboard().setText("\n".join(self.lines.lines[row].text for row in rows))
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and not event.modifiers():
            self.opened.emit()
        else:
            super().keyPressEvent(event)


class DiffView(QSplitter):
    def __init__(self, session: Session, orientation: Qt.Orientation, *below: QWidget) -> None:
        super().__init__(orientation)
        self._session = session
        self._difference: Difference | None = None
        self._files = RowList("Changed files", fitted=orientation == Qt.Orientation.Vertical)
        self._patch = PatchView()
        self.setProperty("seam", "none")
        self.setHandleWidth(8)
        self.setChildrenCollapsible(False)
        self.addWidget(self._files)
        self.addWidget(column(self._patch, *below, gap=4))
        self.setStretchFactor(1, 1)
        self.setSizes([240, 600])
        self._shown: object = None
        self._refresh = Refresh(session, self, self._load, self._files.chosen)

    def present(self, difference: Difference | None) -> None:
        if difference != self._difference:
            self._difference = difference
            rows = _file_rows(difference) if difference else []
            paths = [one.key for one in rows]
            self._files.fill(rows, None if self._files.key in paths else "".join(paths[:1]))
            if self.orientation() == Qt.Orientation.Vertical:
                self.setSizes([self._files.maximumHeight(), max(self.height(), 1)])
            self._patch.lines.replace([])
            self._refresh()

    async def _load(self) -> None:
        difference, path, view = self._difference, self._files.key, self._patch
        if difference and path:
            lines = await self._session.call(lambda: self._read(difference, path))
            if (difference, path) == (self._difference, self._files.key):
                again, self._shown = self._shown == (difference, path), (difference, path)
                current, scrolled = view.currentIndex().row(), view.verticalScrollBar().value()
                view.setLayoutMode(QListView.LayoutMode.SinglePass if again else QListView.LayoutMode.Batched)
                view.lines.replace(lines)
                if again:
                    view.doItemsLayout()
                    view.setCurrentIndex(view.lines.index(current))
                    view.verticalScrollBar().setValue(scrolled)

    def _read(self, difference: Difference, path: str) -> list[PatchLine]:
        """Not on the UI thread."""
        return read_patch(self._session.banyan.views.file_patch(difference, path), path)
