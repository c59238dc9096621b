"""Tells when a linked folder needs a sync.

The system's reports of writes are only a reason to look sooner. A network drive gives none, and nor does a folder that
cannot be watched, so the files are also compared from time to time.
"""

import time
from pathlib import Path

from banyan_desktop.errors import InputError
from banyan_desktop.memory.importing.listing import is_hidden, list_folder
from banyan_desktop.workspace.change_detector import ChangeDetector

WATCHED_SECONDS = 60
UNWATCHED_SECONDS = 2
# A large folder is compared less often, so that this takes a fiftieth of a core at most.
_REST_FACTOR = 50
_SHARE_OF_WATCHES = 1 / 8


class FolderWatch:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._detector = ChangeDetector(folder.resolve(), share=_SHARE_OF_WATCHES, skips=is_hidden)
        self._due_at = 0.0
        self._fingerprint: int | None = None

    def has_changed(self) -> bool:
        """Tells whether the files differ from those at the last call. The first call says that they do."""
        if self._detector.is_watching and self._detector.take() != set():
            self._due_at = 0.0
        if (began := time.monotonic()) < self._due_at:
            return False
        # Watching begins before the look, so that no change falls between the two.
        self._detector.start()
        before, self._fingerprint = self._fingerprint, _fingerprint(self._folder)
        least = WATCHED_SECONDS if self._detector.is_watching else UNWATCHED_SECONDS
        self._due_at = began + max(least, _REST_FACTOR * (time.monotonic() - began))
        return self._fingerprint != before

    def close(self) -> None:
        self._detector.close()


def _fingerprint(folder: Path) -> int:
    try:
        listing = list_folder(folder)
    except InputError as error:
        return hash(str(error))
    files = frozenset((name, one.st_size, one.st_mtime_ns, one.st_ctime_ns) for name, one in listing.files.items())
    return hash((files, frozenset(listing.unreadable), frozenset(listing.away), frozenset(listing.ignored)))
