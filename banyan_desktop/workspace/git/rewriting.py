"""Rewrites the files in a private repository, and with them the trees and commits that hold them.

New objects are added first and the old ones dropped last, so a stop in between loses nothing. Objects that are
borrowed from another repository are read, and never changed.
"""

import hashlib
import os
import subprocess
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from graphlib import TopologicalSorter
from pathlib import Path
from typing import IO

from banyan_desktop.workspace.git.command import SUBMODULE, Git, GitError
from banyan_desktop.workspace.git.objects import parse_tree


@dataclass(frozen=True)
class GitObject:
    kind: str
    content: bytes
    # The objects that it names.
    children: tuple[str, ...] = ()


class Rewriter:
    def __init__(self, path: Path) -> None:
        self._path, self._git = path, Git.private(path)
        self._packs = {index: self._list_packed(index) for index in path.glob("objects/pack/*.idx")}
        loose = (file.parent.name + file.name for file in path.glob("objects/??/*") if not file.name.startswith("tmp"))
        self._own = {*loose, *(name for names in self._packs.values() for name in names)}
        self._children: dict[str, tuple[str, ...]] = {}
        self._roots: list[str] = []
        self._matching: list[str] = []

    def search(self, matches: Callable[[str, bytes], bool]) -> bool:
        """Calls `matches` with the name and text of each file and commit message. Tells whether any matched."""
        with self._open_reader() as read:
            pending = list(self._own)
            while pending:
                if (name := pending.pop()) in self._children or (found := read(name)) is None:
                    continue
                self._children[name] = found.children
                pending += found.children
                if found.kind == "commit" and b"\nparent " not in found.content.partition(b"\n\n")[0]:
                    self._roots.append(name)
                if found.kind != "tree" and matches(name, _split_header(found)[1]):
                    self._matching.append(name)
        return bool(self._matching)

    def list_snapshot_objects(self) -> set[str]:
        """Lists the objects of the commits with no parent, which copy the user's folder. Call `search` first."""
        reached, pending = set(), list(self._roots)
        while pending:
            if (name := pending.pop()) not in reached:
                reached.add(name)
                pending += self._children.get(name, ())
        return reached

    def rewrite(self, change: Callable[[bytes], bytes]) -> dict[str, str]:
        """Adds a changed copy of what `search` matched, and of all above it. Returns new names by the old."""
        renamed: dict[str, str] = {}
        matching = set(self._matching)
        with self._open_reader() as read:
            for name in TopologicalSorter(self._children).static_order():
                above = any(child in renamed for child in self._children.get(name, ()))
                if (above or name in matching) and (found := read(name)):
                    head, text = _split_header(found)
                    if found.kind == "tree":
                        content = b"".join(
                            label + bytes.fromhex(renamed.get(child, child)) for label, child in parse_tree(text, name)
                        )
                    else:
                        for child in found.children:
                            head = head.replace(child.encode(), renamed.get(child, child).encode())
                        content = head + change(text)
                    if content != found.content:
                        renamed[name] = self._store(found.kind, content, like=name)
        return renamed

    def drop(self, renamed: dict[str, str]) -> None:
        """Removes the old objects, once nothing outside the repository names them."""
        for line in self._git("for-each-ref", "--format=%(objectname) %(refname)").splitlines():
            name, _, reference = line.partition(" ")
            if name in renamed:
                self._git("update-ref", reference, renamed[name])
        # The index of the user's folder would go on naming files that are gone.
        for index in self._path.glob("folder-index*"):
            index.unlink()
        old = renamed.keys() - renamed.values()
        for index, names in self._packs.items():
            if not old.isdisjoint(names):
                if kept := "".join(f"{name}\n" for name in names if name not in old):
                    self._git("pack-objects", "-q", str(index.with_name("pack")), stdin=kept.encode())
                for file in (*index.parent.glob("multi-pack-index*"), index, *index.parent.glob(f"{index.stem}.*")):
                    _unlink(file)
        # Parents go first, so that a stop leaves no tree without its files.
        for name in reversed(renamed):
            if name in old:
                _unlink(self._loose_path(name))

    def drop_unfinished(self) -> None:
        """Removes what a killed git was writing. Call it only while nothing else writes here."""
        for file in self._path.glob("objects/**/tmp_*"):
            if file.is_file():
                _unlink(file)

    def _loose_path(self, name: str) -> Path:
        return self._path / "objects" / name[:2] / name[2:]

    def _list_packed(self, index: Path) -> list[str]:
        return [line.split()[1] for line in self._git("show-index", stdin=index.read_bytes()).splitlines()]

    def _store(self, kind: str, content: bytes, *, like: str) -> str:
        """Writes a loose object. Git would skip one that it can borrow, and touch that in the other repository."""
        whole = f"{kind} {len(content)}\0".encode() + content
        name = hashlib.new("sha1" if len(like) == 40 else "sha256", whole).hexdigest()
        if not (path := self._loose_path(name)).exists():
            path.parent.mkdir(exist_ok=True)
            with (draft := path.with_name(f"tmp_{path.name}")).open("wb") as file:
                file.write(zlib.compress(whole))
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        return name

    @contextmanager
    def _open_reader(self) -> Iterator[Callable[[str], GitObject | None]]:
        pipe = subprocess.PIPE
        command = ["git", "cat-file", "--batch"]
        environment = self._git.environment
        with subprocess.Popen(command, env=environment, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as git:

            def read(name: str) -> GitObject | None:
                assert git.stdin and git.stdout
                git.stdin.write(f"{name}\n".encode())
                git.stdin.flush()
                return self._read_object(git.stdout, name)

            yield read

    def _read_object(self, stream: IO[bytes], name: str) -> GitObject | None:
        header = stream.readline().decode().split()
        if header[-1:] == ["missing"]:
            return None
        if len(header) != 3:
            raise GitError(f"git cannot read the object {name} in {self._path}.")
        kind, content = header[1], stream.read(int(header[2]) + 1)[:-1]
        if kind == "tree":
            named = [child for label, child in parse_tree(content, name) if not label.startswith(SUBMODULE.encode())]
        elif kind == "commit":
            fields = (
                line.decode(errors="replace").partition(" ") for line in content.partition(b"\n\n")[0].split(b"\n")
            )
            # A borrowed parent is the user's own history.
            named = [value for key, _, value in fields if key == "tree" or (key == "parent" and value in self._own)]
        else:
            named = []
        return GitObject(kind, content, tuple(named))


def _split_header(found: GitObject) -> tuple[bytes, bytes]:
    """Splits an object into the header of a commit, if it is one, and the rest."""
    if found.kind != "commit":
        return b"", found.content
    head, gap, message = found.content.partition(b"\n\n")
    return head + gap, message


def _unlink(file: Path) -> None:
    if file.exists():
        # Windows does not delete a read-only file.
        file.chmod(0o600)
        file.unlink()
