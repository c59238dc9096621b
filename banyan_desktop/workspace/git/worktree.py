"""Reusable checkouts of the private repository. One holds no state of its own: any can be reset to any tree.

While it is held it follows which paths are written, and visits only those. On any doubt git compares them all.
"""

import os
import shutil
import threading
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fnmatch import fnmatchcase
from itertools import count
from pathlib import Path, PurePosixPath

from filelock import FileLock, Timeout

from banyan_desktop.workspace.change_detector import ChangeDetector
from banyan_desktop.workspace.git.command import (
    ABSENT,
    EXECUTABLE,
    LINK,
    SUBMODULE,
    Git,
    GitError,
    TreeEntry,
    nul_separated,
)
from banyan_desktop.workspace.git.ignores import declared_files, without_marked
from banyan_desktop.workspace.git.moves import find_moved_to_ignored
from banyan_desktop.workspace.git.objects import NO_ENTRY
from banyan_desktop.workspace.git.repository import Change, Repository, parse_changes
from banyan_desktop.workspace.sandbox.paths import is_within
from banyan_desktop.workspace.scope import pattern_for

# Git matches each named path against every file, so past this it is quicker to look at them all.
_MOST_NAMED = 50
# Past this, git writes the files more quickly.
_MOST_SWITCHED = 1000
# Emptied and kept from one use to the next, since making and removing folders is slow.
_SCRATCH_FOLDERS = {"tmp", "channel", "home", "empty", "git", "git/refs", "git/objects", "git/objects/info", "git/info"}
# The user's editor draws on the same allowance, and a goal has two worktrees for each worker.
_SHARE_OF_WATCHES = 1 / 64
_PATHS_FROM_STDIN = ("--pathspec-file-nul", "--pathspec-from-file=-")


@dataclass(frozen=True)
class Merge:
    # With conflict markers in the files that `conflicts` names.
    tree: str
    conflicts: list[str]


class Worktree:
    """The first free checkout, held against other threads and processes until `release`."""

    def __init__(self, repository: Repository) -> None:
        self.repository = repository
        for number in count(1):
            self.area = repository.area / "worktrees" / str(number)
            self._lock = FileLock(self.area.with_suffix(".lock"), thread_local=False)
            try:
                self._lock.acquire(blocking=False)
                break
            except Timeout:
                continue
        self.path = self.area / "files"
        # Home, temporary files and logs of whoever works here.
        self.scratch = self.area / "scratch"
        self.last_used = self.area / "used"
        self._admin = repository.path / "worktrees" / self.area.name
        # The kernel keeps an index of its own, so that `git status` in the sandbox shows the work as unstaged.
        self._index = self._admin / "kernel-index"
        self.visible_index = self._admin / "index"
        self._excludes = self._admin / "not-work"
        # The commit that the files are on top of.
        self.base = ""
        # Patterns of ignored files that count as work all the same.
        self.outputs: list[str] = []
        # The folders that take the writes to mounted folders, by the path of each.
        self.overlays: dict[str, Path] = {}
        # For each ignored folder that was copied in, what tells its untouched files.
        self.copy_stamps: dict[str, set[int]] = {}
        self.git = Git.private(self._admin).on(self.path, self._index)
        # What the kernel's index holds.
        self._tree = ""
        # Every path that was written since the reset, ignored ones too. None if that is not known.
        self._written: set[str] | None = None
        # Those that file tools wrote since the last snapshot.
        self._edited: set[str] = set()
        # All that file tools wrote since the reset, ignored files too.
        self.edited_paths: set[str] = set()
        # Commands have written something since the last snapshot.
        self._is_stale = False
        # Copies of the user's files, and mount points.
        self._placed: list[str] = []
        self._has_run_commands = False
        self._detector = ChangeDetector(self.path, share=_SHARE_OF_WATCHES)
        # Tools that run together share the index.
        self._indexing = threading.Lock()

    def release(self) -> None:
        self._detector.close()
        self._lock.release()

    def reset(self, base: str, tree: str | None = None) -> None:
        """Leaves exactly `tree` (default: that of `base`) on top of the commit `base`, and no ignored file."""
        self._follow_commands()
        wanted, written, self._written = self.repository.tree_of(tree or base), self._written, None
        if written is None or not self._tree or not self._switch(wanted, written):
            self._detector.close()
            remove_folder(self.scratch)
            try:
                self._check_out(base, wanted)
            except (GitError, OSError):
                # The last user may have left anything, such as a folder that git cannot enter.
                remove_folder(self.path)
                remove_folder(self._admin)
                self._check_out(base, wanted)
        self._set_head(base)
        self._tree, self._placed, self._has_run_commands, self._is_stale = wanted, [], False, False
        if tree:
            self.git.using(GIT_INDEX_FILE=str(self.visible_index))("read-tree", base)
        else:
            shutil.copy2(self._index, self.visible_index)
        self._excludes.write_bytes(b"")
        self._written, self._edited, self.outputs, self.overlays = set(), set(), [], {}
        self.edited_paths = set()

    def exclude(self, paths: Iterable[str]) -> None:
        """Keeps these from ever counting as work."""
        with self._excludes.open("ab") as file:
            file.write(os.fsencode("".join(pattern_for(path).replace(" ", "\\ ") + "\n" for path in paths)))

    def is_declared(self, path: str) -> bool:
        return any(
            fnmatchcase(f"/{path}", f"/{one}".replace("/**/", "*/")) or is_within(path, one) for one in self.outputs
        )

    def is_free(self, path: str) -> bool:
        """Tells whether nothing is at a path, and no link leads it elsewhere."""
        target = self.path / path
        return not os.path.lexists(target) and target.resolve() == target

    def copy_from_project(self, paths: Sequence[str]) -> None:
        """Copies files from the user's folder. They never count as work."""
        self.exclude(paths)
        for path in paths:
            if self.is_free(path) and (self.repository.folder / path).is_file():
                (self.path / path).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(self.repository.folder / path, self.path / path)
                self._placed.append(path)

    def record_edit(self, path: str) -> None:
        self._edited.add(path)
        self.edited_paths.add(path)
        if self._written is not None:
            self._written.add(path)

    def forget_known_edits(self) -> None:
        """Makes the next snapshot compare every file. Call it before a change that the worktree cannot follow."""
        self._written = None

    def make_folders(self, paths: Iterable[str]) -> None:
        """Makes mount points. The sandbox would, and that would count as a change."""
        for path in filter(self.is_free, paths):
            if (self.path / path).parent.is_dir():
                self._placed.append(path)
            else:
                self.forget_known_edits()
            with suppress(OSError):
                (self.path / path).mkdir(parents=True)

    def track_commands(self, *, watched: bool) -> None:
        """Starts to detect commands' changes. `watched` is for a sandbox whose writes all use this folder's mount."""
        if self._has_run_commands:
            return
        self._has_run_commands = True
        if watched:
            self._detector.start()
        else:
            self.forget_known_edits()

    def is_unchanged(self) -> bool:
        """Tells whether it is certain that nothing was written since the reset, not even an ignored file."""
        with self._indexing:
            self._follow_commands()
            return self._written == set()

    def snapshot(self) -> str:
        """Returns the tree of the files as they are now."""
        with self._indexing:
            self._follow_commands()
            written, edited, is_stale = self._written, self._edited, self._is_stale
            self._written, self._edited, self._is_stale = None, set(), False
            if written is None:
                self._stage(None, None)
            elif is_stale:
                # A command can change any file through a hard link, so git looks at the times of all.
                written |= self._stage(None, written)
            elif edited and not self._stage(edited, written) >= edited:
                # An edit that git does not find under its own name was ignored, or spelled in another case.
                written |= self._stage(None, None)
            self._tree = self._tree or self.git("write-tree")
            # A file tool may have been at work meanwhile.
            self._written = None if written is None else written | self._edited
            return self._tree

    def follow(self, base: str, tree: str) -> None:
        """Resets the files, but keeps ignored ones and the scratch folder, and so the processes that use them."""
        if self.snapshot() != tree:
            self._tree, self._written = "", None
            self.git("read-tree", "--reset", "-u", tree)
        self._set_head(base)
        self.git.using(GIT_INDEX_FILE=str(self.visible_index))("read-tree", base)

    def apply(self, old: str, new: str) -> None:
        """Writes what differs between two trees, and leaves every other file and any process as it is."""
        changes = [one for one in self.repository.changes(old, new) if one.new_mode != SUBMODULE]
        with self._indexing:
            self._follow_commands()
            written, self._written, self._tree = self._written, None, ""
            for change in changes:
                if os.path.lexists(self.path / change.path):
                    self._remove(change.path, with_parents=change.removed)
            for change in changes:
                if not change.removed:
                    self._write(change.path, TreeEntry(change.new_mode, change.new_blob))
            removed = [change.path for change in changes if change.removed]
            self.git.stage(add=[change.path for change in changes if not change.removed], remove=removed)
            if written is not None:
                written |= {change.path for change in changes}
                # The detector has seen these writes too. Only those of a process call for a look at every file.
                seen = self._detector.take() if self._has_run_commands else set()
                self._written = None if seen is None or ".git" in seen else written | seen
                self._is_stale |= bool(seen and seen - {change.path for change in changes})

    def restore(self, path: str) -> None:
        """Puts a file back as it is in the base commit."""
        self.snapshot()
        self._tree, self._written = "", None
        self.git("restore", "--source=HEAD", "--staged", "--worktree", "--", path)

    def merge(self, *, base: str, ours: str, theirs: str, yielding: bool = False) -> Merge:
        """Applies the difference from `base` to the tree `theirs` onto `ours`, three-way. Reset before using again.

        If `yielding`, a file that conflicts stays as it is in `ours`.
        """
        self.reset(ours)
        self._tree, self._written = "", None
        theirs = self.repository.tree_of(theirs)
        commit, changes = self.repository.commit(theirs, base, "this task"), self.repository.changes(base, theirs)
        removed = {one.path for one in changes if one.removed}
        # A new file of ours stays where it is if they moved its folder. One of theirs belongs with the rest of their
        # work, so it conflicts if we moved the folder.
        folders = {os.path.dirname(path) for path in removed} - {""}
        has_moved_folder = any(self.repository.objects.find(theirs, folder) == NO_ENTRY for folder in folders)
        renames = f"merge.directoryRenames={'false' if has_moved_folder else 'conflict'}"
        picked = self.git.attempt("-c", renames, "cherry-pick", "--no-commit", commit)
        conflicts = sorted({line.split("\t", 1)[1] for line in self.git.fields("ls-files", "-z", "--unmerged")})
        if picked.returncode and not conflicts:
            raise GitError(f"The merge failed: {picked.stderr.decode(errors='replace').strip()}")
        if conflicts:
            self.git("add", "--update")
            if yielding:
                # A conflict in a renamed file is reported under its new name alone.
                moved = {one.path for one in self.repository.changes(base, ours)} - {*self.git.fields("ls-files", "-z")}
                # A file that was renamed to a name in conflict would otherwise be nowhere.
                if any(one.added and one.path in conflicts for one in changes):
                    moved |= removed
                self.git("reset", "-q", *_PATHS_FROM_STDIN, stdin=nul_separated([*conflicts, *moved]))
        self.git("cherry-pick", "--quit")
        return Merge(self.git("write-tree"), conflicts)

    def _follow_commands(self) -> None:
        if self._has_run_commands and self._written is not None:
            paths = self._detector.take()
            self._written = None if paths is None or ".git" in paths else self._written | paths
            self._is_stale |= bool(paths)

    def _list_changes(self, among: set[str] | None) -> list[Change]:
        listing = ("diff-files", "-z", "--no-renames", "--ignore-submodules=dirty")
        return parse_changes(self.git.fields(*listing, *_limit_to(among)))

    def _stage(self, changed_among: set[str] | None, new_among: set[str] | None) -> set[str]:
        """Brings the index up to date with the files, and returns the paths that differed."""
        changes = self._list_changes(changed_among)
        changed = {change.path for change in changes}
        gone = {change.path: change.old_blob for change in changes if change.new_mode in (ABSENT, SUBMODULE)}
        if changed:
            self._tree = ""
            self.git.stage(add=changed - gone.keys(), remove=gone)
        new = without_marked(self.path, self.git.untracked(f"--exclude-from={self._excludes}", *_limit_to(new_among)))
        new += declared_files(self.git, self.outputs)
        new += find_moved_to_ignored(self.git, gone, self.overlays)
        if new:
            self._tree = ""
            self.git.stage(add=new, remove=[])
        return {*changed, *new}

    def _switch(self, tree: str, written: set[str]) -> bool:
        """Writes again only what was written, or differs in `tree`. False if a full checkout is needed."""
        objects = self.repository.objects
        try:
            _empty_scratch(self.scratch, "")
            if self._is_stale or self._edited:
                written |= {change.path for change in self._list_changes(None if self._is_stale else self._edited)}
            changes = self.repository.changes(self._tree, tree)
            stale = _find_topmost({*written, *self._placed, *(change.path for change in changes)})
            files = {
                path: entry
                for top in stale
                for path, _, entry in objects.compare(NO_ENTRY, objects.find(tree, top), top)
            }
            if len(files) > _MOST_SWITCHED or any(entry.mode == SUBMODULE for entry in files.values()):
                return False
            for path in stale:
                self._remove(path)
            for path, entry in files.items():
                self._write(path, entry)
            # Removals come first, so that a folder can take a file's place.
            self.git.stage(add=[*(change.path for change in changes if change.removed), *files], remove=[])
        except (GitError, OSError):
            return False
        return True

    def _remove(self, path: str, *, with_parents: bool = True) -> None:
        """Removes a file or a folder, and the folders that it leaves empty."""
        target = self.path / path
        if target.parent.resolve() != target.parent:
            raise OSError("A link is in the way.")
        remove_path(target)
        with suppress(OSError):
            while with_parents and (target := target.parent) != self.path:
                target.rmdir()

    def _write(self, path: str, entry: TreeEntry) -> None:
        target, content = self.path / path, self.repository.blob(entry.blob)
        if not self.is_free(path):
            raise OSError("A link, or a name in another case, is in the way.")
        target.parent.mkdir(parents=True, exist_ok=True)
        if entry.mode == LINK:
            os.symlink(content, target)
            return
        with open(
            os.open(target, os.O_WRONLY | os.O_CREAT, 0o777 if entry.mode == EXECUTABLE else 0o666), "wb"
        ) as file:
            file.write(content)

    def _set_head(self, base: str) -> None:
        self.base = base
        self.last_used.touch()
        (self._admin / "HEAD").write_text(base + "\n")

    def _check_out(self, base: str, tree: str) -> None:
        self.path.mkdir(parents=True, exist_ok=True)
        self._admin.mkdir(parents=True, exist_ok=True)
        pointer = self.path / ".git"
        pointer.unlink(missing_ok=True)
        pointer.write_bytes(b"gitdir: " + os.fsencode(self._admin) + b"\n")
        (self._admin / "commondir").write_text("../..\n")
        self._set_head(base)
        self.git("read-tree", "--reset", "-u", tree)
        self.git("clean", "-ffdxq")
        # `git clean` passes over a repository that was started inside a tracked folder.
        for folder in self.git.fields("ls-tree", "-r", "-d", "-z", "--name-only", tree):
            if os.path.lexists(f"{self.path}/{folder}/.git"):
                raise GitError("A nested repository was left behind.")


def _limit_to(paths: set[str] | None) -> list[str]:
    topmost = _find_topmost(paths or set())
    return ["--", *topmost] if 0 < len(topmost) <= _MOST_NAMED else []


def _find_topmost(paths: set[str]) -> list[str]:
    return [path for path in paths if not any(str(above) in paths for above in PurePosixPath(path).parents)]


def _empty_scratch(scratch: Path, below: str) -> None:
    with suppress(FileNotFoundError):
        for entry in list(os.scandir(scratch / below)):
            if f"{below}{entry.name}" in _SCRATCH_FOLDERS and entry.is_dir(follow_symlinks=False):
                os.chmod(entry.path, 0o755)
                _empty_scratch(scratch, f"{below}{entry.name}/")
            else:
                remove_path(Path(entry.path))


def remove_path(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        remove_folder(path)
    else:
        path.unlink(missing_ok=True)


def remove_folder(folder: Path) -> None:
    """Removes a folder, even where a build made it read-only."""
    shutil.rmtree(folder, ignore_errors=True)
    if folder.exists():
        folder.chmod(0o700)
        for parent, names, _ in os.walk(folder):
            for child in (Path(parent, name) for name in names):
                if not child.is_symlink():
                    child.chmod(0o700)
        shutil.rmtree(folder)
