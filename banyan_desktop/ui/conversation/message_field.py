"""Where a message is typed. It completes slash commands and mentions, and takes pasted images and files."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from PySide6.QtCore import QMimeData, Qt, Signal
from PySide6.QtGui import QImage, QKeyEvent, QTextCursor

from banyan_desktop.ui.menus import SLASH_COMMANDS
from banyan_desktop.ui.widgets.controls import Area
from banyan_desktop.ui.widgets.lists import Row, RowList

_MAX_OFFERED = 9
_COMMAND, _MENTION = re.compile(r"/[\w:.-]*"), re.compile(r"(?<!\S)@[^\s\"]*$")


class MessageField(Area):
    sent = Signal()
    escaped = Signal()
    pasted = Signal(QImage)
    files_pasted = Signal(list)
    # A mention was begun, so the files are wanted.
    mentioning = Signal()
    # A slash was typed, so the custom commands are wanted.
    commanding = Signal()

    def __init__(self) -> None:
        super().__init__("Message", lines=2)
        self.setProperty("look", "bare")
        self.setAcceptDrops(False)
        self.offers = RowList("Completions", fitted=True)
        self.offers.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.offers.hide()
        self.offers.opened.connect(self._complete)
        self._files: Sequence[str] = ()
        self._commands: Mapping[str, str] = {}
        self._typed = ""
        self.textChanged.connect(self._offer)

    def set_files(self, files: Sequence[str]) -> None:
        self._files = files
        self._offer()

    def set_commands(self, descriptions: Mapping[str, str]) -> None:
        if descriptions != self._commands:
            self._commands = descriptions
            self._offer()

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        return source.hasImage() or source.hasUrls() or super().canInsertFromMimeData(source)

    def insertFromMimeData(self, source: QMimeData) -> None:
        if paths := [Path(url.toLocalFile()) for url in source.urls() if url.isLocalFile()]:
            self.files_pasted.emit(paths)
        # Spreadsheets offer copied cells as a picture too.
        elif source.hasImage() and (not source.hasText() or source.hasUrls()):
            self.pasted.emit(QImage(source.imageData()))
        else:
            super().insertFromMimeData(source)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, offering = event.key(), self.offers.isVisible()
        enter = (
            key in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and not event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        )
        if offering and key in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.offers.keyPressEvent(event)
        elif offering and (key == Qt.Key.Key_Tab or (enter and self.offers.key != self._typed)):
            self._complete(self.offers.key)
        elif key == Qt.Key.Key_Escape and offering:
            self._show([])
        elif key == Qt.Key.Key_Escape:
            self.escaped.emit()
        elif enter:
            self.sent.emit()
        else:
            super().keyPressEvent(event)

    def _offer(self) -> None:
        cursor, earlier = self.textCursor(), self._typed
        line = cursor.block().text().encode("utf-16-le", "surrogatepass")[: 2 * cursor.positionInBlock()]
        found = _COMMAND.fullmatch(self.value[:40]) or _MENTION.search(line[-600:].decode("utf-16-le", "ignore"))
        typed = self._typed = found[0] if found else ""
        if typed.startswith("/"):
            fitting = ((name, one) for name, one in SLASH_COMMANDS.items() if name.startswith(typed))
            rows = [Row(name, name, one.icon, notes=((one.text.rstrip("…"), "dim"),)) for name, one in fitting]
            custom = [name for name in self._commands if typed[1:] in name][:_MAX_OFFERED]
            self._show(
                rows + [Row(name, name, "terminal", notes=((self._commands[name][:40], "dim"),)) for name in custom]
            )
            if not earlier.startswith("/"):
                self.commanding.emit()
            return
        if typed and not earlier.startswith("@"):
            self.mentioning.emit()
        part = typed[1:].casefold()
        paths = [path for path in self._files if part in path.casefold()] if typed else []
        paths.sort(key=lambda path: (not path.rpartition("/")[2].casefold().startswith(part), len(path)))
        self._show(
            [Row(f'@"{path}"' if " " in path else f"@{path}", path, "file", mono=True) for path in paths[:_MAX_OFFERED]]
        )

    def _show(self, rows: list[Row]) -> None:
        self.offers.fill(rows, rows[0].key if rows else "")
        self.offers.setVisible(bool(rows))
        self.setTabChangesFocus(not rows)

    def _complete(self, text: str) -> None:
        cursor = self.textCursor()
        cursor.movePosition(
            QTextCursor.MoveOperation.PreviousCharacter, QTextCursor.MoveMode.KeepAnchor, len(self._typed)
        )
        cursor.insertText(f"{text} ")
