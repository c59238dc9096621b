"""Memory to and from files: imports, exports and linked folders. Methods block."""

import threading
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path

from banyan_desktop.errors import InputError
from banyan_desktop.memory.access.grants import Grants
from banyan_desktop.memory.importing import folders, ocr
from banyan_desktop.memory.importing.report import ImportReport, LinkedFolder
from banyan_desktop.memory.records import EVERYTHING, Filters, OnProgress, ignore_progress, storable
from banyan_desktop.memory.store import MemoryStore
from banyan_desktop.store.database import Database
from banyan_desktop.telemetry import traced


class MemoryFiles:
    def __init__(self, database: Database, store: MemoryStore) -> None:
        self._database, self._store = database, store

    @traced("memory.import")
    def import_paths(
        self,
        paths: Iterable[Path],
        *,
        namespace: str | None = None,
        progress: OnProgress = ignore_progress,
        cancel: threading.Event | None = None,
    ) -> ImportReport:
        """Imports files, into `namespace` if one is given. What was read before a cancellation is kept."""
        from banyan_desktop.memory.importing.importer import Importer

        resolved = [path.expanduser().resolve() for path in paths]
        if missing := [path for path in resolved if not path.exists()]:
            raise InputError(f"{storable(str(missing[0]))} does not exist.")
        importer = Importer(self._store, namespace, progress, cancel or threading.Event())
        importer.import_sources(resolved)
        for pool in importer.pools:
            Grants(self._database).adopt_pool(pool)
        return importer.finish()

    @traced("memory.export")
    def export(self, path: Path, filters: Filters = EVERYTHING, *, progress: OnProgress = ignore_progress) -> int:
        """Writes JSON Lines to a `.jsonl` path, or else a folder of Markdown. Returns how many memories it wrote."""
        from banyan_desktop.memory.export import export

        path = path.expanduser().resolve()
        for folder in self.linked_folders():
            if path.is_relative_to(folder.path):
                raise InputError(f"{folder.path} is linked, and Banyan never writes into a linked folder.")
        return export(self._store, self._database.path.parent, path, filters, progress)

    def has_ocr(self) -> bool:
        return ocr.is_downloaded()

    def download_ocr(self, *, progress: OnProgress = ignore_progress, cancel: threading.Event | None = None) -> None:
        """Gets text recognition, and reads the scans of the linked folders with it."""
        ocr.download(progress, cancel or threading.Event())
        self.sync_folders(progress=progress, cancel=cancel)

    def linked_folders(self) -> list[LinkedFolder]:
        return folders.linked_folders(self._database, self._store)

    def link_folder(
        self,
        path: Path,
        *,
        namespace: str | None = None,
        progress: OnProgress = ignore_progress,
        cancel: threading.Event | None = None,
        expires_at: datetime | None = None,
    ) -> ImportReport:
        """Links the folder, unless it is linked already, and syncs it. After it expires, only the user gets it."""
        folder = folders.link(self._database, self._store, path.expanduser().resolve(), namespace, expires_at)
        return self.sync(folder, progress, cancel)

    def narrow_folder(
        self, part: Path, *, progress: OnProgress = ignore_progress, cancel: threading.Event | None = None
    ) -> ImportReport:
        return self.sync(folders.narrow(self._database, self._store, part.expanduser().resolve()), progress, cancel)

    def unlink_folder(self, path: Path, *, forget: bool = False) -> int:
        """Returns how many of its memories were forgotten."""
        return folders.unlink(self._database, self._store, path.expanduser().resolve(), forget=forget)

    def sync_folders(
        self, *, progress: OnProgress = ignore_progress, cancel: threading.Event | None = None
    ) -> dict[Path, ImportReport]:
        return {folder.path: self.sync(folder, progress, cancel) for folder in self.linked_folders()}

    def sync(
        self, folder: LinkedFolder, progress: OnProgress, cancel: threading.Event | None, *, every_file: bool = False
    ) -> ImportReport:
        from banyan_desktop.memory.importing.sync import sync

        return sync(self._database, self._store, folder, progress, cancel or threading.Event(), every_file=every_file)
