"""The embedded model: what it is good for, and its download, which starts only from a button that names the size."""

import asyncio
from collections.abc import Coroutine
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFileDialog, QFrame, QVBoxLayout

from banyan_desktop.app.views import wording
from banyan_desktop.models import embedded
from banyan_desktop.settings.connections import EMBEDDED
from banyan_desktop.ui.session import Refresh, WindowSession
from banyan_desktop.ui.widgets.bars import ProgressBar
from banyan_desktop.ui.widgets.controls import Button, Dropdown
from banyan_desktop.ui.widgets.dialogs import choose_paths, confirm
from banyan_desktop.ui.widgets.layout import arrange, column, row
from banyan_desktop.ui.widgets.text import Line, Text


class Download(QObject):
    """The embedded model's download, which goes on whichever page is in view."""

    changed = Signal()
    progressed = Signal(embedded.InstallProgress)

    def __init__(self, session: WindowSession) -> None:
        super().__init__(session)
        self._session = session
        self._task: asyncio.Task[None] | None = None

    @property
    def running(self) -> bool:
        return self._task is not None

    def get_and_use(self, model: str) -> None:
        async def install() -> str:
            await embedded.install(model, self.progressed.emit)
            return model

        self._start(install())

    def add_and_use(self, file: Path) -> None:
        self._start(embedded.add_file(file, self.progressed.emit))

    def cancel(self) -> None:
        if self._task:
            self._task.cancel()
            self._session.notify("Stopped. A download goes on from there if you start it again.")

    def _start(self, getting: Coroutine[None, None, str]) -> None:
        self._task = self._session.spawn(self._use(getting))
        self.changed.emit()

    async def _use(self, getting: Coroutine[None, None, str]) -> None:
        session = self._session
        try:
            model = await session.on_kernel(getting)
            await session.change(session.banyan.connections.use_embedded, model)
            session.notify(f"Now using {embedded.get_info(model).label}, on this computer.")
        finally:
            self._task = None
            self.changed.emit()


class EmbeddedPanel(QFrame):
    def __init__(self, session: WindowSession, download: Download) -> None:
        super().__init__()
        self._session, self._download = session, download
        self._picked, self._labels = False, dict[str, str]()
        self._model = Dropdown("Embedded model")
        self._about, self._size = Text(), Text(tone="dim")
        self._get = Button("Download", lambda: download.get_and_use(self._model.value), look="primary")
        self._delete = Button("Delete its files", lambda: session.spawn(self._confirm_delete()))
        self._add = Button("Add a GGUF file…", lambda: session.spawn(self._choose_file()))
        self._stage, self._meter = Line(tone="dim"), ProgressBar("Download progress")
        self._idle = row(self._get, self._add, self._delete, None)
        self._busy = row(column(self._stage, self._meter, gap=4), Button("Cancel", download.cancel))
        self._idle.hide()
        self._busy.hide()
        arrange(QVBoxLayout(self), [self._model, self._about, self._size, self._idle, self._busy])
        self._model.activated.connect(self._on_picked)
        download.progressed.connect(self._show_progress)
        changes = (self._model.activated, download.changed, session.settings_changed)
        Refresh(session, self, self._load, *changes, on_show=True)

    def _on_picked(self) -> None:
        self._picked = True

    async def _load(self) -> None:
        connections, running = self._session.banyan.connections, self._download.running
        saved, in_use, known, installed, best = await self._session.call(
            lambda: (
                connections.saved()[EMBEDDED].heavy_model,
                connections.in_use() == EMBEDDED,
                embedded.list_models(),
                set(filter(embedded.is_installed, embedded.list_models())),
                embedded.recommend_model(),
            )
        )
        labels = {name: f"{info.label}, recommended" if name == best else info.label for name, info in known.items()}
        if labels != self._labels:
            self._labels = labels
            self._model.offer(labels)
        if not self._picked:
            self._model.choose(saved)
        name = self._model.value
        info = known[name]
        self._about.setText(f"Good for: {info.good_for}")
        self._size.setText(
            f"It takes {wording.size(info.installed_bytes)} on this computer, and works offline."
            if name in installed
            else embedded.damage(name) + wording.model_download(info)
        )
        fetched = wording.size(info.download_bytes)
        self._get.relabel("Use this model" if name in installed else f"Download {fetched} and use it")
        self._get.setVisible(not (in_use and name == saved) if name in installed else bool(info.download_bytes))
        self._delete.setVisible(name in installed or not info.download_bytes)
        self._model.setEnabled(not running)
        self._idle.setVisible(not running)
        if running and self._busy.isHidden():
            self._show_progress(embedded.InstallProgress("Starting", 0, 0))
        self._busy.setVisible(running)

    def _show_progress(self, progress: embedded.InstallProgress) -> None:
        share = f": {wording.size(progress.done)} of {wording.size(progress.total)}" if progress.total else "…"
        self._stage.setText(progress.stage + share)
        self._meter.show_share(progress.done, progress.total)

    async def _choose_file(self) -> None:
        for file in await choose_paths(self, "Add a model", QFileDialog.FileMode.ExistingFile, "Models (*.gguf)"):
            self._picked = False
            self._download.add_and_use(file)

    async def _confirm_delete(self) -> None:
        name = self._model.value
        info = embedded.get_info(name)
        again = f"Using it again takes another download of {wording.size(info.download_bytes)}."
        warning = Text(again if info.download_bytes else "This deletes Banyan’s copy, and not the file that you added.")
        remove = partial(self._session.banyan.connections.remove_embedded, name)
        await confirm(self._session, self, f"Delete {info.label}?", "Delete", warning, action=remove)
        self._download.changed.emit()
