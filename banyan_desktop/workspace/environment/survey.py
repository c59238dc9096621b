"""Finds what the user's folder holds besides its snapshot, and sorts it by what a task may have of it."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from glob import escape, glob
from pathlib import Path

from pathspec import GitIgnoreSpec

from banyan_desktop.workspace.code.notebooks import is_notebook
from banyan_desktop.workspace.environment.toolchains import is_environment
from banyan_desktop.workspace.git.command import Git
from banyan_desktop.workspace.git.ignores import CACHES, NEVER_WORK, list_left_out
from banyan_desktop.workspace.git.repository import Repository
from banyan_desktop.workspace.git.user_repository import UserRepository, find_repository, list_absent_paths
from banyan_desktop.workspace.results.replace import blob_at
from banyan_desktop.workspace.sandbox.paths import is_too_broad, is_within, is_within_any
from banyan_desktop.workspace.sandbox.secrets import find_secrets_below, is_secret

# Past this many ignored folders, the deepest are not shown.
MAX_FOLDERS = 400
_GENERATED = re.compile(rb"generated (by|from|automatically|file)|(auto|automatically )-?generated|do not edit", re.I)
# People ignore these to keep them to themselves.
_PERSONAL = re.compile(r"[._]?(private|personal|confidential|secrets?|notes?|journal|diary|backups?|worktrees)", re.I)
_COMPILED = (".so", ".dylib", ".pyd", ".dll", ".node", ".wasm", ".jar", ".mo", ".qm")


@dataclass(frozen=True)
class SandboxGrants:
    """What the user gave a project's sandbox."""

    read: tuple[str, ...] = ()
    ports: tuple[int, ...] = ()
    domains: tuple[str, ...] = ()
    setup: str = ""
    # The names of variables that it inherits.
    variables: tuple[str, ...] = ()


@dataclass
class Survey:
    """What the user's folder holds, by kind. Its paths are relative to the project."""

    files: list[str] = field(default_factory=list)
    # Ignored folders: installed packages, and all others, which are mostly what builds made.
    dependencies: list[str] = field(default_factory=list)
    outputs: list[str] = field(default_factory=list)
    # Ignored files that a tool made, such as a version module or a compiled extension, and links to dependencies.
    generated: list[str] = field(default_factory=list)
    # Ignored files that the user wants in every worktree.
    included: list[str] = field(default_factory=list)
    secrets: list[str] = field(default_factory=list)
    # Git's names for what the withheld ones hold, unless the project's own files hold the same.
    withheld_blobs: list[str] = field(default_factory=list)
    # Other ignored files, which tasks do not see.
    hidden: list[str] = field(default_factory=list)
    submodules: list[str] = field(default_factory=list)
    sparse: frozenset[str] = frozenset()
    repository: UserRepository | None = None
    # When each folder of dependencies last gained or lost a package.
    installed_at: tuple[float, ...] = ()

    @cached_property
    def has_notebooks(self) -> bool:
        return any(map(is_notebook, self.files))

    @property
    def withheld(self) -> list[str]:
        return [path for path in self.secrets if path not in self.included]

    @property
    def shown(self) -> list[list[str]]:
        return [self.dependencies, self.outputs, self.included, self.secrets]

    def refusal(self, path: str) -> str | None:
        """Returns why no task may write a path: it would replace something that the task cannot see."""
        if path in self.secrets:
            return "is the user's own file of secrets"
        if path in self.sparse:
            return "exists in the repository, outside the user's sparse checkout"
        if is_within_any(path, self.submodules):
            return "is inside a submodule that is not checked out"
        return None


def holds_dependencies(folder: Path) -> bool:
    """Tells installed packages from other ignored folders, by what their tools look for."""
    if folder.name in ("node_modules", "vendor", ".yarn") or is_environment(str(folder)):
        return True
    return bool(glob(f"{escape(str(folder))}/*.dist-info"))


def is_generated(path: Path) -> bool:
    if path.name.endswith(_COMPILED):
        return True
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return bool(_GENERATED.search(file.read(600)))
    return False


def survey_project(repository: Repository, snapshot: str, given: Sequence[str]) -> Survey:
    """Surveys the user's folder. `given` are the absolute paths that the project may also read."""
    folder, private = repository.folder, repository.folder_git
    found = Survey(repository.files(snapshot), repository=find_repository(folder))
    if found.repository:
        found.submodules, sparse = list_absent_paths(folder)
        found.sparse = frozenset(sparse)
        # The history of a home folder is as private as the folder.
        if is_too_broad(str(found.repository.root)):
            found.repository = None
    ignored, others = list_left_out(folder, found.files, private)
    found.secrets = [path for path in others if is_secret(folder, path)]
    for path in sorted(ignored, key=lambda path: path.count("/")):
        if os.path.basename(path) not in CACHES and not repository.home.is_relative_to(folder / path):
            _classify(found, folder, path)
    packages = [path for one in found.dependencies for path in glob(f"{escape(f'{folder}/{one}')}/lib/*/site-packages")]
    found.installed_at = tuple(map(os.path.getmtime, [*packages, *(f"{folder}/{path}" for path in found.dependencies)]))
    inside = [os.path.relpath(path, folder) for path in given if is_within(path, str(folder))]
    found.included = _named_in_worktreeinclude(folder, private, found.files)
    found.included += [path for path in found.secrets + found.hidden if is_within_any(path, inside)]
    # What was given may be a hidden folder, or lie in one.
    for path in [*found.included, *(one for one in inside if is_within_any(one, found.hidden))]:
        if not (folder / path).is_dir():
            found.included.append(path)
        elif (folder / path).is_symlink():
            found.generated.append(path)
        else:
            found.outputs.append(path)
    found.included = [path for path in dict.fromkeys(found.included) if not is_within_any(path, found.dependencies)]
    blobs = {path: blob_at(folder / path) for path in found.withheld if os.access(folder / path, os.R_OK)}
    tracked = {entry.blob for entry in repository.git.read_tree(snapshot).values()} if any(blobs.values()) else set()
    # A build's copy of a tracked file, such as a keystore for tests, is no secret, and the next build replaces it.
    built = {path for path, blob in blobs.items() if blob in tracked and is_within_any(path, found.outputs)}
    found.secrets = [path for path in found.secrets if path not in built]
    found.withheld_blobs = sorted({blob for blob in blobs.values() if blob and blob not in tracked})
    return found


def _classify(found: Survey, folder: Path, path: str) -> None:
    place = folder / path
    if not place.is_dir() and is_secret(folder, path):
        found.secrets.append(path)
    elif place.is_symlink() or not place.is_dir():
        is_shown = holds_dependencies(place) if place.is_dir() else is_generated(place)
        if is_shown:
            found.generated.append(path)
        else:
            found.hidden.append(path)
    elif _PERSONAL.fullmatch(place.name) or len(found.dependencies) + len(found.outputs) >= MAX_FOLDERS:
        found.hidden.append(path)
    elif holds_dependencies(place):
        found.dependencies.append(path)
        found.secrets += find_secrets_below(folder, path, deep=False)
    else:
        found.outputs.append(path)
        found.secrets += find_secrets_below(folder, path, deep=True)


def _named_in_worktreeinclude(folder: Path, private: Git, files: list[str]) -> list[str]:
    patterns = folder / ".worktreeinclude"
    if not patterns.is_file():
        return []
    matching = private.fields("ls-files", "-z", "--others", "--ignored", f"--exclude-from={patterns}")
    unwanted = GitIgnoreSpec.from_lines(NEVER_WORK)
    candidates = [path for path in sorted(set(matching) - set(files)) if not unwanted.match_file(path)]
    return [path for path in candidates if (folder / path).is_file()]
