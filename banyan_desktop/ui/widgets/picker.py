"""A dialog that narrows a list as one types."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QVBoxLayout, QWidget

from banyan_desktop.ui.widgets.controls import Field
from banyan_desktop.ui.widgets.layout import arrange
from banyan_desktop.ui.widgets.lists import Row, RowList


class Picker(QDialog):
    """A field over a list that it narrows. The arrow keys move in the list, and Enter chooses."""

    def __init__(self, parent: QWidget, title: str, words: Field, listed: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.words, self.matches = words, RowList(listed)
        self.matches.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        arrange(QVBoxLayout(self), [self.words, self.matches], margin=12)
        self.resize(520, 420)
        self.words.returnPressed.connect(self.accept)
        self.matches.opened.connect(self.accept)

    def offer(self, rows: list[Row], otherwise: str) -> None:
        self.matches.fill(rows or [Row("", otherwise)], next((row.key for row in rows if row.key), ""))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
            self.matches.keyPressEvent(event)
        else:
            super().keyPressEvent(event)
