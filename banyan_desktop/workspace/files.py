"""File access for agents: nothing that their commands cannot see, and no byte changed by accident."""

import hashlib
import math
import os
import re
import stat
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice, product
from pathlib import Path
from typing import BinaryIO

from pathspec import GitIgnoreSpec

from banyan_desktop.errors import BanyanError, InputError
from banyan_desktop.settings.formats.encodings import decode
from banyan_desktop.settings.formats.office import document_to_text, is_office_or_pdf
from banyan_desktop.workspace.code.lines import describe_nearest
from banyan_desktop.workspace.code.notebooks import Notebook, is_notebook
from banyan_desktop.workspace.code.search import FoundLine, search_lines
from banyan_desktop.workspace.git.worktree import Worktree
from banyan_desktop.workspace.sandbox.secrets import is_secret

MAX_FILE_BYTES = 20 * 1024**2
_BOM = "\ufeff"
_MOST_GLOBS = 1000
# A folder, and a path in it.
_Place = tuple[Path, str]


class FileError(BanyanError):
    pass


class Files:
    def __init__(self, worktree: Worktree, locate_ignored: Callable[[str], list[tuple[Path, str]]]) -> None:
        self._worktree, self._locate_ignored = worktree, locate_ignored
        self._root = worktree.path
        # Tells whether a rule keeps a file's content from agents.
        self.is_denied: Callable[[str], bool] = lambda path: False

    def resolve(self, path: str) -> str:
        """Returns the project-relative path that `path` leads to, after following links."""
        if "\0" in path:
            raise FileError("A path cannot hold a NUL character.")
        target = Path(os.path.realpath(self._root / path))
        # Commands see the worktree at the project's own path, so paths and links may be spelled that way.
        project = self._worktree.repository.folder
        if target.is_relative_to(project) and not target.is_relative_to(self._root):
            target = Path(os.path.realpath(self._root / target.relative_to(project)))
        if not target.is_relative_to(self._root):
            raise FileError(f"{path} leads outside the project.")
        relative = target.relative_to(self._root)
        if ".git" in (part.lower() for part in relative.parts):
            raise FileError(f"{path} belongs to git.")
        return relative.as_posix()

    def exists(self, path: str) -> bool:
        return (self._root / self.resolve(path)).is_file()

    def read_bytes(self, path: str) -> bytes:
        if self.is_denied(self.resolve(path)):
            raise FileError(f"A rule denies reading {path}.")
        return self._read_bytes(path, next(self._find_mounted(path), None))

    def read(self, path: str) -> str:
        with suppress(UnicodeDecodeError):
            if "\0" not in (text := decode(self.read_bytes(path))):
                return text.replace("\r\n", "\n")
        raise FileError(f"{path} is not a text file.")

    def read_for_model(self, path: str) -> str:
        """Returns a file's text, a document's words, or a notebook's cells."""
        if is_office_or_pdf(path):
            with _naming(path):
                return document_to_text(path, self.read_bytes(path), MAX_FILE_BYTES)
        text = self.read(path)
        # One that is broken can only be mended as text.
        with suppress(InputError):
            return Notebook(text).render() if is_notebook(path) else text
        return text

    @contextmanager
    def changing_notebook(self, path: str) -> Iterator[Notebook]:
        with _naming(path):
            notebook = Notebook(self.read(path) if self.exists(path) else "")
            yield notebook
        self.write(path, notebook.dump())

    def digest(self, path: str) -> str:
        """Returns a short hash of a file, or nothing if there is no such file."""
        return hashlib.sha256(self._read_bytes(path)).hexdigest()[:16] if self.exists(path) else ""

    def is_ignored(self, path: str) -> bool:
        git = self._worktree.git.with_patterns()
        return git.attempt("check-ignore", "-q", "--", f"./{self.resolve(path)}").returncode == 0

    @contextmanager
    def all_or_nothing(self, paths: Iterable[str]) -> Iterator[None]:
        """Puts these files back as they were if the block fails."""
        before = {path: (self._read_bytes(path), self._mode(path)) if self.exists(path) else None for path in paths}
        try:
            yield
        except BaseException:
            for path, kept in sorted(before.items(), key=lambda item: item[1] is not None):
                if kept:
                    self._save(path, *kept)
                elif self.exists(path):
                    self.remove(path)
            raise

    def remove(self, path: str) -> None:
        if not self.exists(path) or os.path.islink(self._root / path):
            raise FileError(f"{path} is not a file.")
        self._worktree.record_edit(self.resolve(path))
        with self._open_parent(path) as (folder, name):
            os.unlink(name, dir_fd=folder)

    def move(self, path: str, target: str) -> None:
        if self.exists(target):
            raise FileError(f"{target} is there already.")
        self._save(target, self._read_bytes(path), self._mode(path))
        self.remove(path)

    def write(self, path: str, content: str) -> None:
        """Writes a file. One that is replaced keeps its byte-order mark, line endings and mode."""
        if self.exists(path):
            data = self._read_bytes(path)
            if not _is_utf8(data):
                raise FileError(f"{path} is not UTF-8, so rewriting it would damage it. Use edit_file.")
            old = data.decode()
            mark = _BOM if old.startswith(_BOM) else ""
            content = mark + (_match_line_endings(content, old) if "\r\n" in old else content).removeprefix(_BOM)
        self._save(path, content.encode())

    def edit(self, path: str, old: str, new: str, *, everywhere: bool = False) -> None:
        if any(self._find_mounted(path)):
            raise FileError(f"Git ignores {path}, so it is no part of the work. Only a command can change it.")
        data = self._read_bytes(path)
        if is_office_or_pdf(path) and not path.lower().endswith(".rtf"):
            raise FileError(f"{path} can be read, but only a program can change it without damage.")
        if b"\0" in data:
            raise FileError(f"{path} is binary or UTF-16, and cannot be edited as text without damage.")
        if not _is_utf8(data) and not (old + new).isascii():
            raise FileError(f"{path} is not UTF-8, so only ASCII text can be matched or put into it without damage.")
        old, new = old.removeprefix(_BOM), new.removeprefix(_BOM)
        if not old:
            raise FileError("`old` is empty. Give the text to replace, or use write_file.")
        # Bytes that are not UTF-8 pass through untouched.
        text = data.decode(errors="surrogateescape")
        if is_notebook(path) and self._edit_cells(path, old, new, everywhere=everywhere):
            return
        pattern = re.compile(r"\r?\n".join(map(re.escape, re.split(r"\r?\n", old))))
        usual = _match_line_endings(new, text)
        edited, found = pattern.subn(lambda one: _match_line_endings(new, one[0]) if "\n" in one[0] else usual, text)
        if not found:
            nearest = describe_nearest(self.read_for_model(path), old)
            raise FileError(f"That text is not in {path}. {nearest or 'Read the file and copy the text exactly.'}")
        if found > 1 and not everywhere:
            lines = [str(text.count("\n", 0, match.start()) + 1) for match in islice(pattern.finditer(text), 10)]
            raise FileError(
                f"That text occurs {found} times in {path}, at lines {', '.join(lines)}. "
                "Include more around it, or set replace_all."
            )
        self._save(path, edited.encode(errors="surrogateescape"))

    def entries(self, path: str) -> list[str]:
        places = [self._root / self.resolve(path), *(root / rest for root, rest in self._find_mounted(path))]
        if not (folders := [place for place in places if place.is_dir()]):
            raise FileError(f"{path} is not a folder.")
        entries = [entry for folder in folders for entry in folder.iterdir() if entry.name != ".git"]
        return sorted({f"{entry.name}/" if entry.is_dir() else entry.name for entry in entries})

    def glob(self, pattern: str) -> list[str]:
        paths = self._worktree.repository.files(self._worktree.snapshot())
        return sorted(_compile_glob(pattern).match_files(paths))

    def grep(self, pattern: str, path: str, glob: str, *, around: int, ignore_case: bool) -> list[FoundLine]:
        options = [f"-C{around}", *(["-i"] if ignore_case else [])]
        try:
            found = search_lines(self._worktree, pattern, self.resolve(path), options)
        except ValueError as error:
            raise FileError(str(error)) from error
        if not found and self.resolve(path) != ".":
            if any(self._find_mounted(path)) or self.is_ignored(path):
                raise FileError(f"Git ignores {path}, so search it with a command.")
            if not (self._root / self.resolve(path)).exists():
                raise FileError(f"There is no {path}.")
        named = _compile_glob(glob or "*").match_files({line.path for line in found})
        shown = {name for name in named if not self.is_denied(name)}
        return [line for line in found if line.path in shown]

    def _edit_cells(self, path: str, old: str, new: str, *, everywhere: bool) -> bool:
        """Edits the cells of a notebook. Returns False if none has the text."""
        try:
            sources = Notebook(self.read(path)).sources
        except InputError:
            return False
        if (found := sum(source.count(old) for source in sources)) > 1 and not everywhere:
            raise FileError(f"That text occurs {found} times in {path}. Include more around it, or set replace_all.")
        if found:
            with self.changing_notebook(path) as notebook:
                for number, source in enumerate(sources, 1):
                    if old in source:
                        notebook.replace(number, source.replace(old, new))
        return bool(found)

    def _find_mounted(self, path: str) -> Iterator[_Place]:
        """Yields what commands see at a path in an ignored folder, such as that of the packages, topmost first."""
        if (self._root / (path := self.resolve(path))).is_file() or is_secret(self._root, path):
            return
        for folder, rest in self._locate_ignored(path):
            target = Path(os.path.realpath(folder / rest))
            root, project = folder.resolve(), self._worktree.repository.folder
            if not target.is_relative_to(root):
                # In a workspace of pnpm, a package's links lead to the root's own packages.
                if target.is_relative_to(project) and not self.is_denied(linked := str(target.relative_to(project))):
                    yield from () if linked == path else self._find_mounted(linked)
            elif target.exists():
                inner = target.relative_to(root)
                if ".git" not in inner.parts and not is_secret(root.parent, f"{root.name}/{inner.as_posix()}"):
                    yield root, inner.as_posix()

    def _read_bytes(self, path: str, place: _Place | None = None) -> bytes:
        with self._open(path, os.O_RDONLY, place) as file:
            data = file.read(MAX_FILE_BYTES + 1)
        if len(data) > MAX_FILE_BYTES:
            raise FileError(f"{path} is larger than {MAX_FILE_BYTES // 1024**2} MB. Use a command on it.")
        return data

    def _mode(self, path: str) -> int:
        return stat.S_IMODE((self._root / self.resolve(path)).stat().st_mode)

    def _save(self, path: str, data: bytes, mode: int | None = None) -> None:
        self._worktree.record_edit(self.resolve(path))
        with self._open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC) as file:
            file.write(data)
            if mode is not None:
                os.fchmod(file.fileno(), mode)

    @contextmanager
    def _open(self, path: str, flags: int, place: _Place | None = None) -> Iterator[BinaryIO]:
        creating = bool(flags & os.O_CREAT)
        with self._open_parent(path, place, creating=creating) as (folder, name):
            descriptor = os.open(name, flags | os.O_NOFOLLOW | os.O_NONBLOCK, 0o666, dir_fd=folder)
            if not stat.S_ISREG(os.fstat(descriptor).st_mode):
                os.close(descriptor)
                raise FileError(f"{path} is not a file.")
            with open(descriptor, "wb" if creating else "rb") as file:
                yield file

    @contextmanager
    def _open_parent(
        self, path: str, place: _Place | None = None, *, creating: bool = False
    ) -> Iterator[tuple[int, str]]:
        # One folder at a time and refusing links: a background command may swap one in after `resolve`.
        root, rest = place or (self._root, self.resolve(path))
        *parents, name = rest.split("/")
        folder = os.open(root, os.O_RDONLY)
        try:
            for parent in parents:
                if creating:
                    with suppress(FileExistsError):
                        os.mkdir(parent, dir_fd=folder)
                inner = os.open(parent, os.O_RDONLY | os.O_NOFOLLOW | os.O_DIRECTORY, dir_fd=folder)
                os.close(folder)
                folder = inner
            yield folder, name
        except OSError as error:
            raise FileError(f"{path}: {error.strerror}.") from error
        finally:
            os.close(folder)


@contextmanager
def _naming(path: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise FileError(f"{path}: {error}") from error


def _compile_glob(pattern: str) -> GitIgnoreSpec:
    """Reads a pattern as in .gitignore, with groups of choices such as *.{js,ts}."""
    pieces = re.split(r"\{([^{},]*,[^{}]*)\}", pattern.removeprefix("./"))
    choices = [piece.split(",") if place % 2 else [piece] for place, piece in enumerate(pieces)]
    if math.prod(map(len, choices)) > _MOST_GLOBS:
        raise FileError(f"A pattern may stand for {_MOST_GLOBS:,} others.")
    patterns = ["".join(chosen) for chosen in product(*choices)]
    try:
        return GitIgnoreSpec.from_lines(patterns)
    except ValueError as error:
        raise FileError(str(error)) from error


def _is_utf8(data: bytes) -> bool:
    return data.decode(errors="ignore").encode() == data


def _match_line_endings(text: str, example: str) -> str:
    ending = "\r\n" if example.count("\r\n") * 2 > example.count("\n") else "\n"
    return re.sub(r"\r?\n", ending, text)
