"""Stores what commands wrote outside the work: installed dependencies, and the output of a first build.

A layer has a folder for each place that was written to. A sandbox sees those stacked on the user's own, which never
changes. A place is named by its path in the project, by an absolute path, or by `HOME`.
"""

import filecmp
import hashlib
import json
import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from banyan_desktop.workspace.git.worktree import remove_path

HOME = "~/"
# A folder above either of these is mounted and not copied. It then cannot be removed or renamed as a whole.
_LARGE_FILES, _LARGE_BYTES = 3000, 100 * 1024**2
_INDEX = ".banyan-layer.json"
_IN_FORMAT_8 = {".venv", "venv", "node_modules", "vendor"}


@dataclass
class _Index:
    # Whether each place replaces what is below it, or only adds to that.
    places: dict[str, bool] = field(default_factory=dict)
    # For build output: the files that it was built from, and when that began.
    tree: str = ""
    started: float = 0


class Layer:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        try:
            self.index = _Index(**json.loads((folder / _INDEX).read_bytes()))
        except FileNotFoundError:
            self.index = _Index(dict.fromkeys(self._unindexed_copies(), True))

    def path_of(self, place: str) -> Path:
        if is_in_project(place):
            return self.folder / place
        return self.folder / ".banyan-outside" / digest(place)

    def open(self, place: str) -> Path:
        """Returns the folder that takes a place's changes."""
        if place not in self.index.places:
            self._record(place, replaces=False)
        self.path_of(place).mkdir(parents=True, exist_ok=True)
        return self.path_of(place)

    def take(self, place: str, source: Path, *, replaces: bool) -> None:
        """Moves a folder or a file in."""
        self._record(place, replaces=replaces)
        remove_path(target := self.path_of(place))
        target.parent.mkdir(parents=True, exist_ok=True)
        source.rename(target)

    def has(self, place: str) -> bool:
        if place not in self.index.places or not os.path.lexists(path := self.path_of(place)):
            return False
        return self.index.places[place] or not path.is_dir() or any(path.iterdir())

    def first_changed_file(self, project: Path) -> str | None:
        """Finds a file of the user's dependencies that this layer has another version of. Caches do not count."""
        for place in filter(is_in_project, self.index.places):
            for parent, folders, names in os.walk(self.path_of(place)):
                folders[:] = [name for name in folders if not name.startswith((".cache", ".vite", "__pycache__"))]
                for path in (os.path.relpath(os.path.join(parent, name), self.folder) for name in names):
                    if (project / path).is_file() and not filecmp.cmp(project / path, self.folder / path):
                        return path
        return None

    def save(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        (draft := self.folder / f"{_INDEX}.draft").write_text(json.dumps(asdict(self.index)))
        draft.replace(self.folder / _INDEX)

    def _record(self, place: str, *, replaces: bool) -> None:
        self.index.places[place] = replaces
        self.save()

    def _unindexed_copies(self) -> list[str]:
        """Finds the whole copies that format 8 kept, with no index."""
        found = []
        for parent, names, _ in os.walk(self.folder):
            found += [os.path.relpath(Path(parent, name), self.folder) for name in _IN_FORMAT_8.intersection(names)]
            names[:] = set(names) - _IN_FORMAT_8
        return found


def is_in_project(place: str) -> bool:
    return place != HOME and not os.path.isabs(place)


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode(errors="replace")).hexdigest()[:16]


def list_sources(place: str, own: str | None, layers: Sequence[Layer]) -> list[str]:
    """Lists the folders that make up a place, lowest first. `own` is the user's."""
    sources = [own] if own else []
    for layer in layers:
        if layer.has(place):
            if layer.index.places[place]:
                sources.clear()
            sources.append(str(layer.path_of(place)))
    return sources


def is_large(folder: str | Path, most_files: int = _LARGE_FILES, most_bytes: int = _LARGE_BYTES) -> bool:
    files = size = 0
    for parent, _, names in os.walk(folder):
        files += len(names)
        if files > most_files:
            return True
        for name in names:
            with suppress(OSError):
                size += os.lstat(os.path.join(parent, name)).st_size
        if size > most_bytes:
            return True
    return False
