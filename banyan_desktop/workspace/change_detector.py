"""Lists what was written under a folder, without reading it. It uses inotify, so only Linux can know.

The kernel queues an event before the write returns, so an empty queue after a command has ended is proof. The libraries
that watch files cannot give that: they deliver events from a thread, and cannot be asked whether it has caught up.
"""

import ctypes
import os
import struct
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

# IN_MODIFY, IN_ATTRIB, IN_CLOSE_WRITE, both halves of a move, IN_CREATE, IN_DELETE, and IN_DONT_FOLLOW.
_CHANGES = 0x3CE | 0x0200_0000
_IS_FOLDER, _WATCH_ENDED, _OVERFLOW = 0x4000_0000, 0x8000, 0x4000
_EVENT = struct.Struct("iIII")


class ChangeDetector:
    """Takes at most `share` of the user's allowance of watches, and leaves out the paths that `skips` names."""

    def __init__(self, root: Path, *, share: float, skips: Callable[[str], bool] = lambda _: False) -> None:
        self._root, self._share, self._skips = root, share, skips
        self._descriptor: int | None = None
        # By watch, its folder's path with a slash at the end, or nothing for the root.
        self._folders: dict[int, str] = {}
        self._refused = sys.platform != "linux"

    @property
    def is_watching(self) -> bool:
        return self._descriptor is not None

    def start(self) -> None:
        """Forgets the changes so far. If the system will not watch every folder, `take` gives None."""
        if self._refused or self.take() is not None:
            return
        try:
            self._descriptor = _check_result(_library().inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC))
            self._watch("")
        except OSError:
            self._refused = True
            self.close()

    def take(self) -> set[str] | None:
        """Returns the paths that were changed since the last call, or None if that is not known.

        A folder stands for all that is in it. A write through a hard link is reported under that link's name alone.
        """
        if self._descriptor is None:
            return None
        try:
            paths, folders = self._read_events()
            for folder in folders:
                if not os.path.islink(self._root / folder):
                    with suppress(FileNotFoundError, NotADirectoryError):
                        self._watch(f"{folder}/")
        except OSError:
            self.close()
            return None
        return paths

    def close(self) -> None:
        descriptor, self._descriptor, self._folders = self._descriptor, None, {}
        if descriptor is not None:
            os.close(descriptor)

    def _watch(self, top: str) -> None:
        waiting = [top]
        while waiting:
            folder = waiting.pop()
            if len(self._folders) >= _allowed_watches() * self._share:
                raise OSError("Too many folders to watch.")
            # Listed after the watch is set, so that no new folder is missed in between.
            path = os.fsencode(f"{self._root}/{folder}".rstrip("/"))
            if (watch := _library().inotify_add_watch(self._descriptor, path, _CHANGES)) < 0 and folder == top:
                os.lstat(path)
            self._folders[_check_result(watch)] = folder
            with os.scandir(f"{self._root}/{folder}") as entries:
                below = [f"{folder}{entry.name}/" for entry in entries if entry.is_dir(follow_symlinks=False)]
            waiting += [one for one in below if not self._skips(one)]

    def _read_events(self) -> tuple[set[str], set[str]]:
        """Empties the queue. Returns its paths, and those of them that were folders."""
        assert self._descriptor is not None
        paths, folders = set[str](), set[str]()
        with suppress(BlockingIOError):
            while events := os.read(self._descriptor, 1 << 16):
                offset = 0
                while offset < len(events):
                    watch, mask, _, size = _EVENT.unpack_from(events, offset)
                    offset += _EVENT.size + size
                    path = self._folders.get(watch, "") + os.fsdecode(events[offset - size : offset].rstrip(b"\0"))
                    if mask & _OVERFLOW or not path:
                        raise OSError("The events do not say what has changed.")
                    if mask & _WATCH_ENDED:
                        del self._folders[watch]
                    elif not self._skips(path):
                        (folders if mask & _IS_FOLDER else paths).add(path.rstrip("/"))
        return paths | folders, folders


@cache
def _library() -> ctypes.CDLL:
    return ctypes.CDLL(None)


@cache
def _allowed_watches() -> int:
    return int(Path("/proc/sys/fs/inotify/max_user_watches").read_text())


def _check_result(result: int) -> int:
    if result < 0:
        raise OSError("The system refused a watch.")
    return result
