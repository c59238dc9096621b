"""Delivers a result to the user's folder, a branch or a commit, and only when they ask."""

import os
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from banyan_desktop.errors import BanyanError, InputError
from banyan_desktop.workspace.git.command import EXECUTABLE, IDENTITY, LINK, REGULAR, Git, nul_separated
from banyan_desktop.workspace.git.ignores import filter_ignored
from banyan_desktop.workspace.git.repository import Change, Repository
from banyan_desktop.workspace.git.user_repository import SnapshotOrigin, is_repository, list_absent_paths
from banyan_desktop.workspace.git.worktree import Worktree
from banyan_desktop.workspace.results.replace import SavedMeanwhileError, blob_at, clear_drafts, write_changes
from banyan_desktop.workspace.sandbox.secrets import is_secret

# Stop at a conflict, let the user's own edit win, or write conflict markers.
OnConflict = Literal["stop", "yield", "mark"]
_TRIES = 3


@dataclass(frozen=True)
class Delivery:
    """Commits of the user's folder as it is, and as it will be."""

    before: str
    after: str
    # The files in which the change met the user's own edits.
    conflicts: Sequence[str] = ()


class ConflictError(BanyanError):
    def __init__(self, paths: Sequence[str], advice: str = "Set those edits aside and try again.") -> None:
        super().__init__(
            f"Nothing was changed: your own edits to {', '.join(paths)} conflict with this change. {advice}"
        )
        self.paths = paths


class StoppedError(BanyanError):
    """A delivery was given up. What it had written was taken back, unless `is_partial`."""

    def __init__(self, cause: str, *, is_partial: bool) -> None:
        outcome = "Some files were written; try again to finish." if is_partial else "Nothing was changed."
        super().__init__(f"{cause} {outcome}")
        self.is_partial = is_partial


def prepare(repository: Repository, old: str, new: str, on_conflict: OnConflict = "stop") -> Delivery:
    """Works out what applying the difference from `old` to `new` does to the folder. Changes nothing."""
    wanted = repository.changes(old, new)
    # A file of secrets is read only if the private repository has that very content already.
    known = [
        change.path
        for change in wanted
        if is_secret(repository.folder, change.path)
        and blob_at(repository.folder / change.path) in (change.old_blob, change.new_blob)
    ]
    before = repository.snapshot(also=[change.path for change in wanted], even_secret=known)
    worktree = Worktree(repository)
    try:
        merge = worktree.merge(base=old, ours=before, theirs=repository.tree_of(new), yielding=on_conflict == "yield")
    finally:
        worktree.release()
    if merge.conflicts and on_conflict == "stop":
        raise ConflictError(merge.conflicts)
    if obstructed := _find_obstructed(repository.folder, repository.changes(before, merge.tree)):
        raise BanyanError(
            f"Nothing was changed: your own edits to {', '.join(obstructed)} are in the way of this change, in "
            "files that are ignored or secret. Move them aside and try again."
        )
    return Delivery(before, repository.commit(merge.tree, before, "The folder afterwards"), merge.conflicts)


def deliver(
    repository: Repository,
    old: str,
    new: str,
    on_conflict: OnConflict = "stop",
    announce: Callable[[Delivery], None] = lambda _: None,
) -> Delivery:
    """Applies the difference from `old` to `new` to the folder, around whatever the user saves meanwhile.

    `announce` comes before anything is written.
    """
    clear_drafts(repository, [change.path for change in repository.changes(old, new)])
    planned, written, tries = prepare(repository, old, new, on_conflict), list[Change](), 1
    announce(planned)
    try:
        while True:
            try:
                write_changes(repository, repository.changes(planned.before, planned.after), written.append)
                return planned
            except SavedMeanwhileError as saved:
                # Markers that are already written would be merged a second time.
                if tries == _TRIES or saved.kept_as or (written and on_conflict == "mark"):
                    raise
            planned, tries = prepare(repository, old, new, on_conflict), tries + 1
    except (SavedMeanwhileError, ConflictError, OSError) as error:
        cause = str(error)
        if isinstance(error, OSError):
            cause = f"{repository.folder} cannot be written: {error.strerror}."
        elif isinstance(error, ConflictError):
            cause = f"What you saved meanwhile in {', '.join(error.paths)} conflicts with this change."
        raise StoppedError(cause, is_partial=not _roll_back(repository, written)) from error


def _roll_back(repository: Repository, written: list[Change]) -> bool:
    """Undoes what was written, but for files that the user has saved since. Returns whether that was all of it."""
    is_complete = True
    for change in reversed(written):
        back = Change(change.path, change.new_mode, change.old_mode, change.new_blob, change.old_blob)
        try:
            write_changes(repository, [back], lambda _: None)
        except (SavedMeanwhileError, OSError):
            is_complete = False
    return is_complete


def keep_branch(
    repository: Repository, origin: SnapshotOrigin, snapshot: str, result: str, name: str, message: str
) -> str:
    """Adds a branch on the commit the goal started from, and returns its name. Uncommitted work gets its own commit."""
    require_repository(repository.folder)
    git = Git.of_user(repository.folder)
    taken = set(git("for-each-ref", "--format=%(refname:strip=2)", "refs/heads").splitlines())
    name = next(n for n in (name, *(f"{name}-{i}" for i in range(2, len(taken) + 3))) if n not in taken)
    changed = list_branch_changes(repository, snapshot, result)
    # A goal of an earlier release may have taken in a file of secrets that was never committed.
    tracked = set(git.fields("ls-files", "-z"))
    uncommitted = [path for path in origin.uncommitted if path in tracked or not is_secret(repository.folder, path)]
    head = origin.head
    with tempfile.TemporaryDirectory() as scratch:
        writer = with_identity(git).using(GIT_INDEX_FILE=str(Path(scratch, "index")))
        writer("read-tree", head or "--empty")
        if uncommitted:
            tree = stage_files(repository, writer, snapshot, uncommitted)
            head = commit_tree(writer, tree, head, "Work that was uncommitted")
        head = commit_tree(writer, stage_files(repository, writer, result, changed), head, message)
    with_identity(git)("update-ref", f"refs/heads/{name}", head, "")
    return name


def has_branch(folder: Path, name: str) -> bool:
    return bool(Git.of_user(folder).query("rev-parse", "-q", "--verify", f"refs/heads/{name}"))


def list_branch_changes(repository: Repository, snapshot: str, result: str) -> list[str]:
    """Lists a result's changed files, if a commit of the user's repository can hold them."""
    changed = [change.path for change in repository.changes(snapshot, result)]
    nested = [path for path in changed if _in_nested_repository(repository.folder, path)]
    if nested:
        raise BanyanError(f"A branch cannot hold changes inside a submodule ({nested[0]}). Merge the result instead.")
    if unseen := sorted({*list_absent_paths(repository.folder)[1]}.intersection(changed)):
        raise BanyanError(f"The result would replace {unseen[0]}, which is outside your sparse checkout.")
    return changed


def commit_merged(folder: Path, paths: Sequence[str], message: str) -> str:
    """Commits these working files as the user would, hooks included. A refusal leaves the index as it was."""
    require_repository(folder)
    git = with_identity(Git.of_user(folder))
    if nested := [path for path in paths if _in_nested_repository(folder, path)]:
        raise BanyanError(f"{nested[0]} is inside a submodule. Commit it there with git, and then the rest.")
    # A removal that the user has staged is no longer in the index.
    removed = git.query("diff", "--cached", "--name-only", "--relative", "--no-renames", "--diff-filter=D", "-z")
    tracked = {
        *git.fields("ls-files", "-z"),
        *(one for one in removed.split("\0") if not os.path.lexists(folder / one)),
    }
    new = [path for path in paths if path not in tracked and os.path.lexists(folder / path)]
    new = sorted(set(new) - filter_ignored(new, git))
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


def stage_files(repository: Repository, writer: Git, source: str, paths: Sequence[str]) -> str:
    """Puts these files, as a private commit has them, into the index of `writer`. Returns its tree."""
    present = repository.git.read_tree(source)
    prefix = writer("rev-parse", "--show-prefix")
    # Where the disk's executable bit means nothing, git keeps the one that it has.
    keeps_modes = not _is_set(writer, "core.fileMode", default=True)
    executable = {path for path, entry in writer.read_index().items() if entry.mode == EXECUTABLE}
    lines = []
    for path in paths:
        if path in present:
            mode, blob = present[path]
            if keeps_modes and mode != LINK:
                mode = EXECUTABLE if path in executable else REGULAR
            # With a path, the user's own line-ending rules and filters apply.
            filters, content = "--no-filters" if mode == LINK else f"--path={path}", repository.blob(blob)
            if b"\r\n" in content and _is_stored_with_crlf(writer, path):
                filters = "--no-filters"
            stored = writer("hash-object", "-w", "--stdin", filters, stdin=content)
            lines.append(f"{mode} {stored}\t{prefix}{path}")
    writer.stage(add=[], remove=[path for path in paths if path not in present and not path.endswith("/")])
    writer("update-index", "--replace", "-z", "--index-info", stdin=nul_separated(lines))
    return writer("write-tree")


def _is_stored_with_crlf(git: Git, path: str) -> bool:
    """Tells whether `git add` would leave a file's line endings alone, which `hash-object` does not find out."""
    return git("ls-files", "--eol", "--", f":(literal){path}").startswith(("i/crlf", "i/mixed"))


def commit_tree(git: Git, tree: str, parent: str | None, message: str) -> str:
    options = ["-p", parent] if parent else []
    if _is_set(git, "commit.gpgSign", default=False):
        options.append("-S")
    return git("commit-tree", tree, *options, stdin=message.encode(errors="replace"))


def _is_set(git: Git, setting: str, *, default: bool) -> bool:
    return git("config", "--type=bool", f"--default={default}", setting) == "true"


def with_identity(git: Git) -> Git:
    return git if git.attempt("var", "GIT_COMMITTER_IDENT").returncode == 0 else git.using(**IDENTITY)


def require_repository(folder: Path) -> None:
    if not is_repository(folder):
        raise InputError(f"{folder} is not a git repository, so it has no branches or commits.")


def _in_nested_repository(folder: Path, path: str) -> bool:
    return any((folder / parent / ".git").exists() for parent in Path(path).parents[:-1])


def _find_obstructed(folder: Path, changes: list[Change]) -> list[str]:
    """Lists the new files whose place is taken by something that snapshots ignore."""
    removed = {folder / change.path for change in changes if change.removed}

    def is_obstructed(path: str) -> bool:
        for parent in reversed([folder / parent for parent in Path(path).parents[:-1]]):
            if parent.is_symlink() or parent.is_file():
                return parent not in removed
        target = folder / path
        if target.is_dir() and not target.is_symlink():
            return any(not inner.is_dir() and inner not in removed for inner in target.rglob("*"))
        return os.path.lexists(target)

    return [change.path for change in changes if change.added and is_obstructed(change.path)]
