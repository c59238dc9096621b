"""Reads and writes the private repository's objects in this process. Starting git for each costs ten times as much.

What is packed is read through git. Work on a tree visits only the folders that differ.
"""

import hashlib
import os
import tempfile
import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from banyan_desktop.workspace.git.command import ABSENT, Git, TreeEntry

FOLDER = "040000"
NO_ENTRY = TreeEntry(ABSENT, "0" * 40)
EMPTY_TREE = hashlib.sha1(b"tree 0\0").hexdigest()
_CACHED_TREES = 512


class ObjectStore:
    def __init__(self, git_folder: Path) -> None:
        self._folder = f"{git_folder}/objects"
        self._git = Git.private(git_folder)
        self.list_tree = lru_cache(_CACHED_TREES)(self._list_tree)

    def read(self, name: str, kind: str) -> bytes:
        """Returns the content of an object, by any of git's names. A commit can stand for its tree."""
        found_kind, content = self.read_loose(name)
        if (found_kind, kind) == ("commit", "tree"):
            return self.read(content[5:45].decode(), kind)
        return content if found_kind == kind else self._git.raw("cat-file", kind, name)

    def read_loose(self, name: str) -> tuple[str, bytes]:
        """Returns an object's kind and content. Both are empty unless it is stored by itself under this hash."""
        with suppress(OSError, zlib.error):
            if name.isalnum():
                with open(f"{self._folder}/{name[:2]}/{name[2:]}", "rb") as file:
                    header, _, content = zlib.decompress(file.read()).partition(b"\0")
                return header.partition(b" ")[0].decode(), content
        return "", b""

    def write(self, kind: str, content: bytes) -> str:
        data = b"%s %d\0%s" % (kind.encode(), len(content), content)
        name = hashlib.sha1(data).hexdigest()
        folder = f"{self._folder}/{name[:2]}"
        if not os.path.exists(target := f"{folder}/{name[2:]}"):
            os.makedirs(folder, exist_ok=True)
            # Named as git names its own, which a purge knows to remove.
            descriptor, draft = tempfile.mkstemp(prefix="tmp_obj_", dir=folder)
            with open(descriptor, "wb") as file:
                file.write(zlib.compress(data, 1))
            os.replace(draft, target)
        return name

    def find(self, tree: str, path: str) -> TreeEntry:
        entry = TreeEntry(FOLDER, tree)
        for name in path.split("/"):
            entry = self.list_tree(entry.blob).get(name, NO_ENTRY) if entry.mode == FOLDER else NO_ENTRY
        return entry

    def compare(self, old: TreeEntry, new: TreeEntry, path: str = "") -> Iterator[tuple[str, TreeEntry, TreeEntry]]:
        """Yields each file that differs at or below `path`, with both of its entries."""
        if old == new:
            return
        files = [NO_ENTRY if entry.mode == FOLDER else entry for entry in (old, new)]
        if files[0] != files[1]:
            yield path, files[0], files[1]
        before, after = (self.list_tree(entry.blob) if entry.mode == FOLDER else {} for entry in (old, new))
        for name in {name for name, _ in before.items() ^ after.items()}:
            below = f"{path}/{name}" if path else name
            yield from self.compare(before.get(name, NO_ENTRY), after.get(name, NO_ENTRY), below)

    def change_tree(self, tree: str, entries: Mapping[str, tuple[str, str]]) -> str:
        """Returns a tree with these modes and blobs at their paths. The mode `ABSENT` removes a file."""
        listing, below = dict(self.list_tree(tree)), defaultdict[str, dict[str, tuple[str, str]]](dict)
        added = {}
        for path, entry in entries.items():
            name, _, rest = path.partition("/")
            if rest:
                below[name][rest] = entry
            elif entry[0] != ABSENT:
                added[name] = TreeEntry(*entry)
            elif listing.get(name, NO_ENTRY).mode != FOLDER:
                listing.pop(name, None)
        for name, inner in below.items():
            is_folder = listing.get(name, NO_ENTRY).mode == FOLDER
            folder = self.change_tree(listing[name].blob if is_folder else EMPTY_TREE, inner)
            if folder != EMPTY_TREE:
                listing[name] = TreeEntry(FOLDER, folder)
            elif is_folder:
                del listing[name]
        # Git sorts a folder as if its name ended in a slash.
        rows = sorted(
            (os.fsencode(name) + (b"/" if entry.mode == FOLDER else b""), entry)
            for name, entry in (listing | added).items()
        )
        content = b"".join(
            b"%s %s\0%s" % (entry.mode.lstrip("0").encode(), name.removesuffix(b"/"), bytes.fromhex(entry.blob))
            for name, entry in rows
        )
        return self.write("tree", content)

    def _list_tree(self, tree: str) -> Mapping[str, TreeEntry]:
        entries = {}
        for label, child in parse_tree(b"" if tree == EMPTY_TREE else self.read(tree, "tree"), EMPTY_TREE):
            mode, _, name = label[:-1].partition(b" ")
            entries[os.fsdecode(name)] = TreeEntry(mode.decode().zfill(6), child)
        return entries


def parse_tree(tree: bytes, name: str) -> Iterator[tuple[bytes, str]]:
    """Yields each entry's mode and file name as they are stored, with its object, whose hash is as long as `name`."""
    start, size = 0, len(name) // 2
    while start < len(tree):
        end = tree.index(b"\0", start) + 1
        yield tree[start:end], tree[end : end + size].hex()
        start = end + size
