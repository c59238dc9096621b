"""Copies the folders that a sandbox cannot mount, and only the files that differ from an earlier copy."""

import os
import shutil
import stat
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from banyan_desktop.workspace.git.moves import LONG_AGO
from banyan_desktop.workspace.git.worktree import Worktree, remove_path
from banyan_desktop.workspace.sandbox.layers import digest


def copy_into_worktree(
    worktree: Worktree, place: str, sources: Sequence[str], own: str | None, should_skip: Callable[[Path], bool]
) -> None:
    """Copies what the worktree lacks at a place, and never through a link. `own` is the user's source."""
    earlier, known, stamps = _path_aside(worktree, place), worktree.copy_stamps.get(place, set()), set[int]()

    def copy(source: Path, target: Path, old: Path, is_users: bool) -> None:
        # The user may be changing their folder, and what is gone or unreadable is simply not shown.
        with suppress(FileNotFoundError, PermissionError):
            status = source.lstat()
            if should_skip(target) or target.is_symlink():
                return
            if stat.S_ISDIR(status.st_mode):
                if not target.is_file():
                    target.mkdir(parents=True, exist_ok=True)
                    for name in os.listdir(source):
                        copy(source / name, target / name, old / name, is_users)
            elif (stat.S_ISREG(status.st_mode) or stat.S_ISLNK(status.st_mode)) and not target.exists():
                target.parent.mkdir(parents=True, exist_ok=True)
                if os.path.lexists(old) and _stamp(status, old) in known:
                    old.rename(target)
                else:
                    shutil.copy2(source, target, follow_symlinks=False)
                if is_users:
                    os.utime(target, (LONG_AGO, LONG_AGO), follow_symlinks=False)
                stamps.add(_stamp(status, target))

    worktree.forget_known_edits()
    for source in reversed(sources):
        copy(Path(source), worktree.path / place, earlier, source == own)
    remove_path(earlier)
    worktree.copy_stamps[place] = stamps or known


def set_copies_aside(worktree: Worktree) -> None:
    """Moves the copied folders out of a worktree that is about to be reset, for the next copy to take from."""
    for place in worktree.copy_stamps:
        folder, aside = worktree.path / place, _path_aside(worktree, place)
        if folder.is_dir() and folder.resolve() == folder and not os.path.lexists(aside):
            worktree.forget_known_edits()
            with suppress(OSError):
                folder.rename(aside)


def _path_aside(worktree: Worktree, place: str) -> Path:
    return worktree.area / f"copy-{digest(place)}"


def _stamp(source: os.stat_result, copy: Path) -> int:
    """Differs once either file has been touched. No command can set a file's time of change back."""
    return hash(tuple((one.st_ino, one.st_size, one.st_mtime_ns, one.st_ctime_ns) for one in (source, copy.lstat())))


def mirror(sources: Sequence[str], target: Path) -> None:
    """Makes a folder the same as a stack of others, and copies only what differs. For systems without overlays."""
    wanted: dict[str, list[os.DirEntry[str]]] = {}
    for source in sources:
        with suppress(OSError), os.scandir(source) as entries:
            for entry in entries:
                wanted.setdefault(entry.name, []).append(entry)
    target.mkdir(parents=True, exist_ok=True)
    target.chmod(0o755)
    for name in set(os.listdir(target)) - wanted.keys():
        remove_path(target / name)
    for name, versions in wanted.items():
        top, copy = versions[-1], target / name
        if top.is_dir(follow_symlinks=False):
            if copy.is_symlink() or not copy.is_dir():
                copy.unlink(missing_ok=True)
            mirror([entry.path for entry in versions if entry.is_dir(follow_symlinks=False)], copy)
        elif not _is_same(top, copy):
            remove_path(copy)
            if top.is_symlink() or top.is_file():
                with suppress(FileNotFoundError, PermissionError):
                    shutil.copy2(top.path, copy, follow_symlinks=False)


def _is_same(entry: os.DirEntry[str], copy: Path) -> bool:
    try:
        one, other = entry.stat(follow_symlinks=False), copy.lstat()
    except OSError:
        return False
    return (one.st_mode, one.st_size, one.st_mtime_ns) == (other.st_mode, other.st_size, other.st_mtime_ns)
