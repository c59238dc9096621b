"""Long work on memory: imports, exports and model downloads. They take turns, show progress and can be cancelled."""

import asyncio
import threading
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Protocol, TypeVar

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFileDialog, QFrame, QVBoxLayout, QWidget

from banyan_desktop.errors import BanyanError
from banyan_desktop.memory.access.namespaces import PRIVATE_NAMESPACE, project_namespace
from banyan_desktop.memory.embedding.status import EmbedderInfo
from banyan_desktop.memory.importing.report import ImportReport, LinkedFolder
from banyan_desktop.memory.records import DEFAULT_NAMESPACE, Filters, Progress
from banyan_desktop.settings.memory import DEFAULT_EMBEDDER, MULTILINGUAL_EMBEDDER
from banyan_desktop.text import list_some, plural
from banyan_desktop.ui.actions import Actions
from banyan_desktop.ui.memory.operations.sharing import share
from banyan_desktop.ui.memory.operations.unread import UnreadFiles, list_reasons
from banyan_desktop.ui.session import Notice, Refresh, WindowSession
from banyan_desktop.ui.widgets.bars import ProgressBar
from banyan_desktop.ui.widgets.controls import Button, Dropdown, labelled
from banyan_desktop.ui.widgets.dialogs import Form, choose_folder, choose_paths, show_dialog
from banyan_desktop.ui.widgets.layout import arrange, column, row
from banyan_desktop.ui.widgets.text import Line, Text

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)
_PRIVATE = " Only you and the assistant read your library."
_NO_MODEL = "Search goes by words and spelling for now. One download of about {} MB lets it search by meaning, offline."
_OTHER_LANGUAGES = "Some notes are not in English. One download of about {} MB finds them by meaning too, offline."
_DOWNLOAD_MB = {DEFAULT_EMBEDDER: 130, MULTILINGUAL_EMBEDDER: 480}
# So many are looked at for their language at once, and more in the background.
_NEW_PASSAGES = 1000
_PROGRESS_SECONDS = 0.1


class _Transfer(Protocol[T_co]):
    def __call__(self, *, progress: Callable[[Progress], object], cancel: threading.Event) -> T_co: ...


def cancellable(job: Callable[..., T], message: str) -> _Transfer[T]:
    """Lets a job that only reports its progress be cancelled, by raising from its progress callback."""

    def run(*, progress: Callable[[Progress], object], cancel: threading.Event) -> T:
        def report(update: Progress) -> None:
            if cancel.is_set():
                raise BanyanError(message)
            progress(update)

        return job(progress=report)

    return run


class Transfers(QObject):
    changed = Signal()
    progressed = Signal(Progress)

    def __init__(self, session: WindowSession, actions: Actions, window: QWidget) -> None:
        super().__init__(window)
        self._session, self.window = session, window
        self._lock = asyncio.Lock()
        self._cancel = threading.Event()
        self.latest = Progress("", 0, 0)
        actions.bind(
            {
                "import_files": lambda: session.spawn(self._pick_files()),
                "add_notes": lambda: session.spawn(self._add_notes()),
                "import_folder": lambda: session.spawn(self._pick_folder(link=False)),
                "link_folder": lambda: session.spawn(self._pick_folder(link=True)),
                "export_lines": lambda: session.spawn(self._export(lines=True)),
                "export_markdown": lambda: session.spawn(self._export(lines=False)),
            }
        )

    @property
    def busy(self) -> bool:
        return self._lock.locked()

    def cancel(self) -> None:
        self._cancel.set()

    def take(self, paths: list[Path]) -> None:
        self._session.spawn(self._import(partial(self._session.banyan.memory.files.import_paths, paths), paths))

    def download_models(self) -> None:
        memory = self._session.banyan.memory

        def download(*, progress: Callable[[Progress], object], cancel: threading.Event) -> None:
            memory.models.download(reranker=memory.models.settings().rerank, progress=progress, cancel=cancel)

        self._session.spawn(self.run("Getting the search model", download))

    def download_comparer(self) -> None:
        download = self._session.banyan.memory.models.download_comparer
        self._session.spawn(self.run("Getting the model that compares cards", download))

    def download_ocr(self) -> None:
        async def download() -> None:
            files = self._session.banyan.memory.files
            await self.run("Getting text recognition", files.download_ocr)
            if files.has_ocr():
                self._session.notify("Text recognition is ready. Import again what could not be read.")

        self._session.spawn(download())

    def use_embedder(self, name: str) -> None:
        self._session.spawn(self.run("Getting the search model", partial(self._session.banyan.memory.models.use, name)))

    async def run(self, label: str, job: _Transfer[T]) -> T:
        reported = 0.0

        def progress(update: Progress) -> None:
            nonlocal reported
            self.latest = update
            if time.monotonic() - reported > _PROGRESS_SECONDS:
                reported = time.monotonic()
                self.progressed.emit(update)

        try:
            async with self._lock:
                cancel = self._cancel = threading.Event()
                self.latest = Progress(label, 0, 0)
                self.changed.emit()
                try:
                    return await self._session.change(job, progress=progress, cancel=cancel)
                finally:
                    # Quitting cancels this coroutine, and its thread has to follow.
                    cancel.set()
        finally:
            self.changed.emit()

    async def _pick_files(self) -> None:
        if paths := await choose_paths(self.window, "Import files", QFileDialog.FileMode.ExistingFiles):
            self.take(paths)

    async def _add_notes(self) -> None:
        if folder := await choose_folder(self.window, "Choose the folder with your notes"):
            await self._import(partial(self._session.banyan.memory.files.link_folder, folder), [folder], is_linked=True)

    async def _pick_folder(self, *, link: bool) -> None:
        files, project = self._session.banyan.memory.files, self._session.project
        verb = "Link" if link else "Import"
        if not (folder := await choose_folder(self.window, f"{verb} a folder")):
            return
        readers = {"": "You and the assistant, until you share it"}
        readers |= {project_namespace(project): f"You and the agents of {project.name}"} if project else {}
        place = Dropdown("Who may read its notes", readers | {PRIVATE_NAMESPACE: "Only you"})
        about = "What an agent reads is sent to its model. You can change this under Settings › Access."
        if await Form(self.window, f"{verb} {folder.name}", verb, labelled(place, about)).run():
            job = partial(files.link_folder, folder) if link else partial(files.import_paths, [folder])
            await self._import(
                partial(job, namespace=place.value or None), [folder], is_linked=link, readers=place.value
            )

    async def _import(
        self, job: _Transfer[ImportReport], paths: list[Path], *, is_linked: bool = False, readers: str | None = None
    ) -> None:
        """Runs an import and reports it. `readers` is the namespace that was chosen, if the person was asked."""
        report = await self.run("Importing", job)
        resolved = {path.expanduser().resolve() for path in paths}
        imports = await self._session.call(lambda: self._session.banyan.governance.imports())
        private = [Path(one.source) for one in imports if Path(one.source) in resolved and not one.shared_with]
        counts = {
            "added": report.added,
            "updated": report.updated,
            "already there": report.skipped,
            "removed": report.removed,
        }
        text = ", ".join(f"{number:,} {what}" for what, number in counts.items() if number) or "nothing to add"
        text = f"{'Stopped' if report.cancelled else 'Imported'}: {text}."
        reasons = list_reasons(report)
        if len(reasons) == 1 and report.errors:
            text += f" Could not read {Path(report.errors[0].source).name}: {report.errors[0].message}"
        elif reasons:
            text += f" {plural(len(reasons), 'file or part', 'files or parts')} could not be read."
        if is_linked:
            text += " The folder is followed from now on, deletions included."
        if readers in ("", PRIVATE_NAMESPACE):
            facets = await self._session.call(
                self._session.banyan.memory.facets, Filters(sources=tuple(map(str, resolved)))
            )
            if wider := [
                one.label
                for one in facets.namespaces
                if one.value not in (readers or DEFAULT_NAMESPACE, PRIVATE_NAMESPACE)
            ]:
                text += f" Its notes from before are still in {list_some(wider)}, where others can read them."
        offer: tuple[str, Callable[[], object]] | None = None
        if reasons:
            offer = "What was not read", lambda: self._session.spawn(self._show_unread(reasons, private))
        elif private:
            offer = "Share…", lambda: self._session.spawn(share(self._session, self.window, private))
        self._session.noticed.emit(Notice(text + (_PRIVATE if private else ""), bool(report.errors), offer))

    async def check_folder(self, folder: LinkedFolder) -> None:
        """Reads a linked folder again, and lists what gave no memory."""
        report = await self.run(
            "Reading the folder", partial(self._session.banyan.memory.files.sync, folder, every_file=True)
        )
        if reasons := list_reasons(report):
            await self._show_unread(reasons, [])
        elif not report.cancelled:
            self._session.notify("Every file was read.")

    async def _show_unread(self, reasons: dict[str, str], private: list[Path]) -> None:
        offers = []
        if not await self._session.call(self._session.banyan.memory.files.has_ocr) and "OCR" in "".join(
            reasons.values()
        ):
            offers.append(Button("Get text recognition", self.download_ocr, "download-simple"))
        if private:
            offers.append(
                Button("Share what was read…", lambda: self._session.spawn(share(self._session, self.window, private)))
            )
        await show_dialog(self.window, "What was not read", UnreadFiles(reasons), row(*offers, None), width=720)

    async def _export(self, *, lines: bool) -> None:
        mode, name = QFileDialog.FileMode.AnyFile, "memories.jsonl" if lines else "memories"
        for chosen in await choose_paths(
            self.window, "Export to a file" if lines else "Export to a new folder", mode, save_as=name
        ):
            path = chosen.with_name(f"{chosen.name}.jsonl") if lines and chosen.suffix != ".jsonl" else chosen

            export = cancellable(partial(self._session.banyan.memory.files.export, path), "The export was stopped.")
            written = await self.run("Exporting", export)
            self._session.notify(f"Exported {plural(written, 'memory', 'memories')} to {path}.")


class TransferBar(QFrame):
    def __init__(self, transfers: Transfers) -> None:
        super().__init__()
        self._transfers = transfers
        self._label, self._meter = Line(tone="dim"), ProgressBar("Progress")
        bar = row(column(self._label, self._meter, gap=4), Button("Cancel", transfers.cancel), margin=8, surface="card")
        arrange(QVBoxLayout(self), [bar])
        transfers.changed.connect(self._on_changed)
        transfers.progressed.connect(self._show)
        self._show(transfers.latest)
        if not transfers.busy:
            self.hide()

    def _on_changed(self) -> None:
        self.setVisible(self._transfers.busy)
        self._show(self._transfers.latest)

    def _show(self, progress: Progress) -> None:
        self._label.setText(f"{progress.label}…")
        self._meter.show_share(progress.done, progress.total)


class SearchModelOffer(QFrame):
    """Offers the search model while it is missing."""

    def __init__(self, session: WindowSession, transfers: Transfers, *, only_with_notes: bool = False) -> None:
        super().__init__()
        self._session, self._transfers, self._only_with_notes = session, transfers, only_with_notes
        self._words = Text(tone="dim")
        self._offer = row(self._words, Button("Download", transfers.download_models), margin=8, surface="card")
        arrange(QVBoxLayout(self), [self._offer])
        self._offer.hide()
        Refresh(session, self, self._load, session.memory_changed, session.settings_changed, transfers.changed)

    async def _load(self) -> None:
        def read() -> EmbedderInfo:
            memory = self._session.banyan.memory
            memory.models.choose_for_search(_NEW_PASSAGES)
            return memory.embedder_info()

        info = await self._session.call(read)
        self._words.setText((_NO_MODEL if info.hashing else _OTHER_LANGUAGES).format(_DOWNLOAD_MB.get(info.model, 130)))
        is_useful = info.passages > 0 or not self._only_with_notes
        self._offer.setVisible(info.downloadable and is_useful and not self._transfers.busy)
