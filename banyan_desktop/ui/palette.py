"""The command palette: type a few letters of any action that can be used now."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QDialog, QVBoxLayout, QWidget

from banyan_desktop.ui.actions import Actions
from banyan_desktop.ui.widgets.controls import Field
from banyan_desktop.ui.widgets.dialogs import answered
from banyan_desktop.ui.widgets.layout import arrange
from banyan_desktop.ui.widgets.lists import Row, RowList

_NATIVE = QKeySequence.SequenceFormat.NativeText


class Palette(QDialog):
    def __init__(self, parent: QWidget, actions: Actions) -> None:
        super().__init__(parent)
        self.setWindowTitle("Commands")
        self._actions = {key: action for key, action in actions.all.items() if action.isEnabled() and key != "palette"}
        self._words = Field("Command", hint="Type a command")
        self._matches = RowList("Matching commands")
        self._matches.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        arrange(QVBoxLayout(self), [self._words, self._matches], margin=12)
        self.resize(520, 420)
        self._words.textChanged.connect(self._filter)
        self._words.returnPressed.connect(self.accept)
        self._matches.opened.connect(self.accept)
        self._filter("")

    async def run(self) -> None:
        if await answered(self) and self._matches.key:
            self._actions[self._matches.key].trigger()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
            self._matches.keyPressEvent(event)
        else:
            super().keyPressEvent(event)

    def _filter(self, typed: str) -> None:
        words = typed.casefold().split()
        rows = [
            Row(key, action.text(), action.data(), notes=((action.shortcut().toString(_NATIVE), "dim"),))
            for key, action in self._actions.items()
            if all(word in action.text().casefold() for word in words)
        ]
        rows.sort(key=lambda row: not row.title.casefold().startswith(typed.casefold()))
        self._matches.fill(rows or [Row("", "No command matches")], rows[0].key if rows else "")
