"""Keeps vectors, linked folders and retention up to date in a window or a server. A failure is shown and retried."""

import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path

from banyan_desktop.app.desktop.heap import return_free_memory
from banyan_desktop.app.memory.search_models import SearchModels
from banyan_desktop.memory.importing.report import LinkedFolder
from banyan_desktop.models.activity import is_replying

POLL_SECONDS = 0.5
RETRY_SECONDS = 10
RETENTION_SECONDS = 600
_TRIM_SECONDS = 20


class BackgroundJobs:
    def __init__(
        self,
        models: SearchModels,
        folders: Callable[[], list[LinkedFolder]],
        sync: Callable[[LinkedFolder, threading.Event], object],
        retention: Callable[[Callable[[], bool]], object],
    ) -> None:
        self._models, self._folders, self._sync, self._retention = models, folders, sync, retention
        self._lock = threading.Lock()
        self._stop = threading.Event()
        self._threads: list[threading.Thread] = []
        self._problems = {"Embedding": "", "Watching folders": "", "Retention": ""}

    @property
    def running(self) -> bool:
        return bool(self._threads)

    @property
    def problem(self) -> str:
        return " ".join(filter(None, self._problems.values()))

    def start(self) -> None:
        with self._lock:
            if not self._threads:
                self._stop.clear()
                for job in zip(self._problems, (self._embed, self._watch, self._apply_retention), strict=True):
                    self._threads.append(threading.Thread(target=self._repeat, args=job, name=job[0], daemon=True))
                    self._threads[-1].start()

    def stop(self) -> None:
        with self._lock:
            self._stop.set()
            while self._threads:
                self._threads.pop().join()

    def _repeat(self, name: str, job: Callable[[], None]) -> None:
        while not self._stop.is_set():
            self._problems[name] = ""
            try:
                job()
            except Exception as error:  # Nothing above this thread could report it.
                self._problems[name] = f"{name} is held up: {error}"
            self._stop.wait(RETRY_SECONDS if self._problems[name] else POLL_SECONDS)

    def _embed(self) -> None:
        def should_stop() -> bool:
            # The embedded model's threads wait for each other, so losing one core slows it several times over.
            return self._stop.is_set() or is_replying() or self._models.choice() != choice

        choice = self._models.choose_by_languages(self._stop.is_set)
        self._models.embed_pending(choice, lambda _: None, should_stop)

    def _apply_retention(self) -> None:
        self._retention(self._stop.is_set)
        due = time.monotonic() + RETENTION_SECONDS
        while not self._stop.wait(_TRIM_SECONDS) and time.monotonic() < due:
            return_free_memory()

    def _watch(self) -> None:
        """Syncs each linked folder as it changes. Returns when one is linked or unlinked, or comes or goes."""
        if not (watched := self._state()):
            return
        from banyan_desktop.app.memory.folder_watch import FolderWatch

        with ExitStack() as stack:
            watches = {folder: stack.enter_context(closing(FolderWatch(folder.path))) for folder in watched}
            while not self._stop.is_set() and self._state() == watched:
                for folder, watch in watches.items():
                    if watch.has_changed():
                        self._sync(folder, self._stop)
                self._stop.wait(POLL_SECONDS)

    def _state(self) -> dict[LinkedFolder, tuple[int, int] | None]:
        return {replace(folder, problem=""): _identity(folder.path) for folder in self._folders()}


def _identity(folder: Path) -> tuple[int, int] | None:
    """Returns what tells a folder from one that takes its place, such as a drive that is mounted there."""
    try:
        info = folder.stat()
    except OSError:
        return None
    return info.st_dev, info.st_ino
