"""Dialogs that are awaited. `exec()` inside a coroutine would wedge every other one."""

import asyncio
import sqlite3
from collections.abc import Awaitable, Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QFileDialog, QVBoxLayout, QWidget

from banyan_desktop.app.maintenance.error_log import explained
from banyan_desktop.errors import BanyanError
from banyan_desktop.settings.paths import data_folder
from banyan_desktop.ui.session import WindowSession
from banyan_desktop.ui.widgets.bars import ProgressBar
from banyan_desktop.ui.widgets.controls import Button
from banyan_desktop.ui.widgets.layout import LayoutBeforePaint, Part, Sheet, arrange, row, settle
from banyan_desktop.ui.widgets.text import Text


async def run_dialog(dialog: QDialog) -> bool:
    done: asyncio.Queue[int] = asyncio.Queue()
    dialog.finished.connect(lambda result: done.put_nowait(result))
    dialog.open()
    try:
        return await done.get() == QDialog.DialogCode.Accepted
    finally:
        dialog.deleteLater()


async def choose_paths(
    parent: QWidget, title: str, mode: QFileDialog.FileMode, kinds: str = "", *, save_as: str = ""
) -> list[Path]:
    dialog = QFileDialog(parent.window(), title, filter=kinds)
    dialog.setFileMode(mode)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly, mode == QFileDialog.FileMode.Directory)
    if save_as:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.selectFile(save_as)
    return [Path(name) for name in dialog.selectedFiles()] if await run_dialog(dialog) else []


async def choose_folder(parent: QWidget, title: str) -> Path | None:
    return next(iter(await choose_paths(parent, title, QFileDialog.FileMode.Directory)), None)


# Saving that takes longer shows that it goes on.
_PATIENCE_SECONDS = 0.5


class Form(QDialog):
    """Stays open, with what was typed, until saving works or the person gives up."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        verb: str,
        *parts: Part,
        height: int = 0,
        width: int = 560,
        cancel_label: str = "Cancel",
        destructive: bool = False,
    ) -> None:
        """`destructive` is for what cannot be undone."""
        super().__init__(parent.window())
        LayoutBeforePaint(self)
        self.setWindowTitle(title)
        self._decisions: asyncio.Queue[bool] = asyncio.Queue()
        self._problem = Text(tone="failed", max_lines=6)
        self._problem.hide()
        self._working = ProgressBar("Working")
        self._working.show_share(0, 0)
        self._working.hide()
        self._save = Button(
            verb, lambda: self._decisions.put_nowait(True), look="destructive" if destructive else "primary"
        )
        self._save.setDefault(True)
        QShortcut(QKeySequence("Ctrl+Return"), self, self._save.click)
        self.rejected.connect(lambda: self._decisions.put_nowait(False))
        body = [Sheet(*parts, gap=12)] if height else [*parts, None]
        self._cancel, self._cancel_label = Button(cancel_label, self.reject), cancel_label
        buttons = row(None, self._cancel, self._save) if cancel_label else row(None, self._save)
        arrange(
            QVBoxLayout(self), [Text(title, "title"), *body, self._problem, self._working, buttons], gap=12, margin=20
        )
        self.resize(width, min(height, parent.window().height() - 32))

    def hide_problem(self) -> None:
        self._problem.hide()

    async def run(self, save: Callable[[], Awaitable[object]] | None = None, *, is_stoppable: bool = False) -> bool:
        """Returns whether it was saved. Closing it stops no saving, unless the caller sees to that and says so."""
        self._find_height()
        self.open()
        try:
            while await self._decisions.get():
                self._save.setEnabled(False)
                self._problem.hide()
                showing = asyncio.get_running_loop().call_later(_PATIENCE_SECONDS, self._show_working, is_stoppable)
                try:
                    if save:
                        await save()
                except (BanyanError, OSError, sqlite3.DatabaseError) as error:
                    # It was closed while it saved, so the window has to tell of this.
                    if not self.isVisible():
                        raise
                    self._problem.setText(explained(error, data_folder()))
                    self._problem.show()
                    self._save.setEnabled(True)
                else:
                    return True
                finally:
                    showing.cancel()
                    self._working.hide()
                    self._cancel.relabel(self._cancel_label)
            return False
        finally:
            self.accept()
            self.deleteLater()

    def _show_working(self, is_stoppable: bool) -> None:
        self._working.show()
        if not is_stoppable:
            self._cancel.relabel("Go on in the background")

    def _find_height(self) -> None:
        """Lays the dialog out unseen. One that grows while it is being shown can land in a corner of an X11 screen."""
        self.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self.show()
        settle()
        self.hide()
        self.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen, False)


async def show_dialog(
    parent: QWidget, title: str, *parts: Part, verb: str = "Close", height: int = 0, width: int = 560
) -> None:
    """Shows something until it is closed."""
    await Form(parent, title, verb, *parts, height=height, width=width, cancel_label="").run()


async def confirm(
    session: WindowSession, parent: QWidget, title: str, verb: str, *parts: Part, action: Callable[[], object]
) -> bool:
    """Asks before an action that cannot be undone, and runs it off the UI thread."""
    return await Form(parent, title, verb, *parts, destructive=True).run(lambda: session.change(action))
