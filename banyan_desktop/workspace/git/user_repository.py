"""Reads the user's folder. Nothing here changes it, its index or its configuration."""

import json
import os
import stat
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from banyan_desktop.errors import InputError, MissingFolderError
from banyan_desktop.workspace.git.command import SUBMODULE, Git, GitError
from banyan_desktop.workspace.git.ignores import NEVER_WORK, without_marked
from banyan_desktop.workspace.sandbox.secrets import is_secret

MAX_FILES = 200_000
MAX_BYTES = 5 * 1024**3


@dataclass(frozen=True)
class SnapshotOrigin:
    """Where a snapshot came from, in the terms of the user's own repository."""

    is_repository: bool = False
    head: str | None = None
    uncommitted: tuple[str, ...] = ()
    # The one that was checked out, under its name at the remote that it follows.
    branch: str = ""

    def stored(self) -> str:
        return json.dumps(vars(self))


def require_folder(folder: Path) -> None:
    if not folder.exists():
        raise MissingFolderError(folder)
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder.")


@dataclass(frozen=True)
class UserRepository:
    """The repository that a folder is, or lies in."""

    root: Path
    # The one that all its worktrees share.
    git_folder: Path


def find_repository(folder: Path) -> UserRepository | None:
    git = Git.of_user(folder)
    found = git.attempt("rev-parse", "--show-toplevel", "--git-common-dir")
    if found.returncode:
        if b"not a git repository" in found.stderr:
            return None
        raise GitError(f"git cannot read {folder}: {found.stderr.decode(errors='replace').strip()}")
    root, git_folder = ((folder / os.fsdecode(line)).resolve() for line in found.stdout.splitlines())
    # A folder that an enclosing repository ignores is no part of it.
    if root != folder.resolve() and git.attempt("check-ignore", "-q", ".").returncode == 0:
        return None
    return UserRepository(root, git_folder)


def is_repository(folder: Path) -> bool:
    return find_repository(folder) is not None


def origin_of(folder: Path) -> SnapshotOrigin:
    if not is_repository(folder):
        return SnapshotOrigin()
    git = Git.of_user(folder)
    prefix = git("rev-parse", "--show-prefix")
    status = git.fields("status", "--porcelain", "-z", "-uno", "--no-renames", "--ignore-submodules", "--", ".")
    changed = {line[3:].removeprefix(prefix) for line in status}
    new = _without_output_or_secrets(folder, _list_untracked(git))
    return SnapshotOrigin(True, find_head(folder), tuple(sorted({*changed, *new})), find_followed_branch(git))


def find_head(folder: Path) -> str | None:
    return Git.of_user(folder).query("rev-parse", "-q", "--verify", "HEAD") or None


def list_committed_since(folder: Path, earlier: str | None, now: str | None) -> set[str]:
    """Lists the files that differ between the commits that were checked out then and now."""
    if not now or now == earlier:
        return set()
    command, *arguments = ("diff-tree", "--relative", earlier) if earlier else ("ls-tree",)
    found = Git.of_user(folder).attempt(command, "-r", "-z", "--name-only", *arguments, now)
    return set(os.fsdecode(found.stdout).split("\0")[:-1])


def find_followed_branch(git: Git) -> str:
    """Returns the remote's name for the branch that is checked out, or its own if it follows none."""
    current = git.query("branch", "--show-current")
    return git.query("config", f"branch.{current}.merge").removeprefix("refs/heads/") or current


def list_files(folder: Path, private: Git, *, is_tracked: bool, without: Path) -> list[str]:
    """Lists what a snapshot holds: tracked files, and new ones that are neither ignored, secret nor in `without`."""
    paths = _list_repository_files(folder) if is_tracked else _without_output_or_secrets(folder, private.untracked())
    if without.is_relative_to(folder):
        inside = without.relative_to(folder).as_posix() + "/"
        paths = [path for path in paths if not path.startswith(inside)]
    if len(paths) > MAX_FILES:
        raise _too_large(folder, f"{MAX_FILES:,} files")
    sizes = sizes_of_present(folder, paths)
    if sum(sizes.values()) > MAX_BYTES:
        raise _too_large(folder, f"{MAX_BYTES // 1024**3} GB")
    return list(sizes)


def sizes_of_present(folder: Path, paths: list[str]) -> dict[str, int]:
    """Returns the sizes of those of `paths` that are files or links now, reached through real folders."""

    @cache
    def is_real(parent: str) -> bool:
        return not parent or (is_real(os.path.dirname(parent)) and not (folder / parent).is_symlink())

    sizes = {}
    for path in paths:
        try:
            status = os.lstat(os.path.join(folder, path))
        except (FileNotFoundError, NotADirectoryError):
            continue
        if (stat.S_ISREG(status.st_mode) or stat.S_ISLNK(status.st_mode)) and is_real(os.path.dirname(path)):
            sizes[path] = status.st_size
    return sizes


def list_absent_paths(folder: Path) -> tuple[list[str], list[str]]:
    """Lists what git tracks but has not checked out: submodules, and files outside a sparse checkout."""
    index = Git.of_user(folder).read_index().items()
    submodules = [path for path, entry in index if entry.mode == SUBMODULE and not (folder / path / ".git").exists()]
    return submodules, [path for path, entry in index if entry.is_sparse and not os.path.lexists(folder / path)]


def _list_repository_files(repository: Path) -> list[str]:
    git = Git.of_user(repository)
    index = git.read_index()
    submodules = {path for path, entry in index.items() if entry.mode == SUBMODULE}
    new = _list_untracked(git)
    paths = index.keys() - submodules
    paths.update(_without_output_or_secrets(repository, [path for path in new if not path.endswith("/")]))
    for nested in submodules | {path.rstrip("/") for path in new if path.endswith("/")}:
        if (repository / nested / ".git").exists():
            paths.update(f"{nested}/{path}" for path in _list_repository_files(repository / nested))
    return sorted(paths)


def _list_untracked(git: Git) -> list[str]:
    excluded = [f"--exclude={pattern}" for pattern in NEVER_WORK]
    return git.fields("ls-files", "-z", "--others", "--exclude-standard", *excluded)


def _without_output_or_secrets(folder: Path, untracked: list[str]) -> list[str]:
    return [path for path in without_marked(folder, untracked) if not is_secret(folder, path)]


def _too_large(folder: Path, limit: str) -> InputError:
    return InputError(f"{folder} holds more than {limit}. Choose a smaller folder, or list the bulk in .gitignore.")
