"""Moves git objects between two private repositories, as the difference from a tree that both have."""

import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from banyan_desktop.errors import BanyanError
from banyan_desktop.workspace.git.command import ABSENT, EXECUTABLE, LINK, REGULAR, SUBMODULE
from banyan_desktop.workspace.git.repository import Change, Repository

MAX_SENT_BYTES, MAX_RETURNED_BYTES = 1024**3, 200 * 1024**2
_MOST_FOLDERS = 100
# A path, a mode and a content.
ReturnedFile = tuple[bytes, str, bytes]


class TransferError(BanyanError):
    pass


@dataclass(frozen=True)
class Delta:
    old: str
    new: str
    # A mode and a blob, by path.
    entries: dict[str, tuple[str, str]]
    # Of the blobs that the other side may lack, by name.
    contents: dict[str, bytes]


def make_delta(repository: Repository, old: str, new: str, known_blobs: Sequence[Collection[str]]) -> Delta:
    """Leaves out the blobs that are in each of `known_blobs`."""
    changes = repository.changes(old, new)
    blobs = {one.new_blob for one in changes if _has_content(one)} - {one.old_blob for one in changes}
    lacking = [blob for blob in blobs if not all(blob in known for known in known_blobs)]
    entries = {one.path: (one.new_mode, one.new_blob) for one in changes}
    return Delta(old, new, entries, _read(repository, lacking, MAX_SENT_BYTES))


def store_delta(repository: Repository, delta: Delta) -> None:
    for content in delta.contents.values():
        repository.objects.write("blob", content)
    if repository.tree_with(delta.old, delta.entries) != delta.new:
        raise TransferError("The files did not arrive as they were sent.")


def list_changed_files(repository: Repository, old: str, new: str) -> list[ReturnedFile]:
    changes = [one for one in repository.changes(old, new) if one.new_mode != SUBMODULE]
    contents = _read(repository, [one.new_blob for one in changes if _has_content(one)], MAX_RETURNED_BYTES)
    return [(os.fsencode(one.path), one.new_mode, contents.get(one.new_blob, b"")) for one in changes]


def accept_changed_files(repository: Repository, tree: str, files: Sequence[ReturnedFile]) -> str:
    """Returns `tree` with the files that a machine returned. It names no object itself, so it can forge none."""
    entries = {}
    for raw_path, mode, content in files:
        path = os.fsdecode(raw_path)
        names = path.split("/")
        is_outside = any(name.rstrip(". ").casefold() in (".git", "git~1") or name in ("", ".", "..") for name in names)
        if is_outside or "\0" in path or len(names) > _MOST_FOLDERS or mode not in (ABSENT, REGULAR, EXECUTABLE, LINK):
            raise TransferError(f"{path[:200]!r} cannot be a file of the project.")
        entries[path] = mode, "0" * 40 if mode == ABSENT else repository.objects.write("blob", content)
    return repository.tree_with(tree, entries)


def _has_content(change: Change) -> bool:
    return change.new_mode not in (ABSENT, SUBMODULE)


def _read(repository: Repository, blobs: Sequence[str], most_bytes: int) -> dict[str, bytes]:
    contents, size = {}, 0
    for blob in blobs:
        contents[blob] = repository.blob(blob)
        if (size := size + len(contents[blob])) > most_bytes:
            raise TransferError(f"The files take more than {most_bytes // 1024**2} MB, which is the limit.")
    return contents
