"""The only code that changes the user's folder or repository, and only when they ask."""

import os
import stat
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from banyan_desktop.errors import BanyanError, InputError
from banyan_desktop.workspace.folder import Origin, is_repository
from banyan_desktop.workspace.git import IDENTITY, Git, nul_separated
from banyan_desktop.workspace.repository import Change, Repository
from banyan_desktop.workspace.worktree import Worktree

_LINK = "120000"
_EXECUTABLE = "100755"


@dataclass(frozen=True)
class Delivery:
    """Commits of the user's folder as it is, and as it will be."""

    before: str
    after: str
    # The files whose changes gave way to the user's own.
    overtaken: Sequence[str] = ()


def prepare(repository: Repository, old: str, new: str, *, yielding: bool = False) -> Delivery:
    """Works out what applying the difference from `old` to `new` does to the folder. Changes nothing."""
    before = repository.snapshot(also=[change.path for change in repository.changes(old, new)])
    worktree = Worktree(repository)
    try:
        merge = worktree.merge(base=old, ours=before, theirs=repository.tree_of(new), yielding=yielding)
    finally:
        worktree.release()
    changes = repository.changes(before, merge.tree)
    if conflicts := (not yielding and merge.conflicts) or _obstructed(repository.folder, changes):
        raise BanyanError(
            f"Nothing was changed: your own edits to {', '.join(conflicts)} conflict with this change. "
            "Set those edits aside and try again."
        )
    return Delivery(before, repository.commit(merge.tree, before, "The folder afterwards"), merge.conflicts)


def apply(repository: Repository, delivery: Delivery) -> None:
    try:
        _write(repository, repository.changes(delivery.before, delivery.after))
    except OSError as error:
        undone = "Nothing was changed."
        try:
            touched = {change.path for change in repository.changes(delivery.before, delivery.after)}
            back = repository.changes(repository.snapshot(also=[*touched]), delivery.before)
            _write(repository, [change for change in back if change.path in touched])
        except OSError:
            undone = "Some files were written; try again to finish."
        raise BanyanError(f"{repository.folder} cannot be written: {error.strerror}. {undone}") from error


def keep_branch(repository: Repository, origin: Origin, snapshot: str, result: str, name: str, message: str) -> str:
    """Adds a branch on the commit the goal started from, and returns its name. Uncommitted work gets its own commit."""
    _require_repository(repository.folder)
    git = Git.of_user(repository.folder)
    taken = set(git("for-each-ref", "--format=%(refname:strip=2)", "refs/heads").splitlines())
    name = next(n for n in (name, *(f"{name}-{i}" for i in range(2, len(taken) + 3))) if n not in taken)
    changed = [change.path for change in repository.changes(snapshot, result)]
    nested = [path for path in changed if _in_nested_repository(repository.folder, path)]
    if nested:
        raise BanyanError(f"A branch cannot hold changes inside a submodule ({nested[0]}). Merge the result instead.")
    head = origin.head
    with tempfile.TemporaryDirectory() as scratch:
        writer = _with_identity(git).using(GIT_INDEX_FILE=str(Path(scratch, "index")))
        writer("read-tree", head or "--empty")
        if origin.uncommitted:
            head = _commit_files(repository, writer, snapshot, origin.uncommitted, head, "Work that was uncommitted")
        head = _commit_files(repository, writer, result, changed, head, message)
    _with_identity(git)("update-ref", f"refs/heads/{name}", head, "")
    return name


def commit_merged(folder: Path, paths: Sequence[str], message: str) -> str:
    """Commits these working files as the user would, hooks included. A refusal leaves the index as it was."""
    _require_repository(folder)
    git = _with_identity(Git.of_user(folder))
    tracked = set(git.fields("ls-files", "-z"))
    new = [path for path in paths if path not in tracked and os.path.lexists(folder / path)]
    chosen = [*new, *(path for path in paths if path in tracked)]
    if not chosen:
        raise BanyanError("The merge changed no files, so there is nothing to commit.")
    try:
        git.stage(add=new, remove=[])
        selection = nul_separated(f":(literal){path}" for path in chosen)
        git("commit", "--only", "-m", message, "--pathspec-from-file=-", "--pathspec-file-nul", stdin=selection)
    except BanyanError:
        git.stage(add=[], remove=new)
        raise
    return git("rev-parse", "--short", "HEAD")


def _commit_files(
    repository: Repository, writer: Git, source: str, paths: Sequence[str], parent: str | None, message: str
) -> str:
    entries = (line.split("\t", 1) for line in repository.git.fields("ls-tree", "-r", "-z", source))
    present = {path: info.split() for info, path in entries}
    prefix = writer("rev-parse", "--show-prefix")
    lines = []
    for path in paths:
        if path in present:
            mode, _, blob = present[path]
            # With a path, the user's own line-ending rules and filters apply.
            filters = "--no-filters" if mode == _LINK else f"--path={path}"
            stored = writer("hash-object", "-w", "--stdin", filters, stdin=repository.blob(blob))
            lines.append(f"{mode} {stored}\t{prefix}{path}")
    writer.stage(add=[], remove=[path for path in paths if path not in present and not path.endswith("/")])
    writer("update-index", "--replace", "-z", "--index-info", stdin=nul_separated(lines))
    return writer("commit-tree", writer("write-tree"), *(["-p", parent] if parent else []), stdin=message.encode())


def _with_identity(git: Git) -> Git:
    return git if git.attempt("var", "GIT_COMMITTER_IDENT").returncode == 0 else git.using(**IDENTITY)


def _require_repository(folder: Path) -> None:
    if not is_repository(folder):
        raise InputError(f"{folder} is not a git repository, so it has no branches or commits.")


def _in_nested_repository(folder: Path, path: str) -> bool:
    return any((folder / parent / ".git").exists() for parent in Path(path).parents[:-1])


def _obstructed(folder: Path, changes: list[Change]) -> list[str]:
    """New files whose place is taken by something that snapshots ignore."""
    removed = {folder / change.path for change in changes if change.removed}

    def is_obstructed(path: str) -> bool:
        for parent in reversed([folder / parent for parent in Path(path).parents[:-1]]):
            if parent.is_symlink() or parent.is_file():
                return parent not in removed
        target = folder / path
        return target.is_dir() and any(not inner.is_dir() and inner not in removed for inner in target.rglob("*"))

    return [change.path for change in changes if change.added and is_obstructed(change.path)]


def _write(repository: Repository, changes: list[Change]) -> None:
    for change in sorted(changes, key=lambda change: not change.removed):
        target = repository.folder / change.path
        if change.removed:
            target.unlink(missing_ok=True)
            with suppress(OSError):
                for parent in Path(change.path).parents[:-1]:
                    (repository.folder / parent).rmdir()
            continue
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".banyan-{change.new_blob[:12]}")
        draft.unlink(missing_ok=True)
        try:
            if change.new_mode == _LINK:
                draft.symlink_to(os.fsdecode(repository.blob(change.new_blob)))
            else:
                draft.write_bytes(repository.blob(change.new_blob))
                draft.chmod(_permissions(change, target if change.old_mode.startswith("100") else draft))
            if target.is_dir() and not target.is_symlink():
                target.rmdir()
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def _permissions(change: Change, model: Path) -> int:
    """Git knows only the executable bit; the rest stays as the user had it."""
    mode = stat.S_IMODE(model.stat().st_mode)
    if change.new_mode == change.old_mode:
        return mode
    return mode | (mode & 0o444) >> 2 if change.new_mode == _EXECUTABLE else mode & ~0o111
