"""One thing that was added, with the fingerprint by which it is trusted."""

import hashlib
import os
import re
import shlex
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Generic, Literal, TypeVar

Kind = Literal["settings", "server", "hook", "rules", "steering", "skill", "command", "agent", "folder"]
T = TypeVar("T", covariant=True)

_SCRIPTS = re.compile(r"\.(sh|bash|zsh|ps1|bat|cmd|py|[cm]?[jt]s|rb|pl|php|lua|jar|go)$")
_READ_BY = {"npm": "package.json", "pnpm": "package.json", "yarn": "package.json", "make": "Makefile"}
_MAX_SCRIPTS, _MAX_WORDS = 1000, 100
_MAX_READ_CHARACTERS = 1_000_000
_WORD = re.compile(r"[^\s\"'=;|&<>()\0]+")
# A redirect, or the variable or substitution that a path begins with.
_PLACE = re.compile(r">+\s*\S+|(\$\{[^}]{0,200}\}|\$\([^)]{0,200}\)|\$\w+)\"?/")
_RUNS = re.compile(r"(?m)(?:^|[\s;|&(])((?:(?:source|\.|exec|sh|bash|python3?|node)[ \t]|\./).{1,500})")
_REQUIRES = re.compile(r"(?:require\(|import\(?|from) ?[\"'](\.[^\"'\n\0]{1,200})[\"']")
_IMPORTS = re.compile(r"(?m)^[ \t]*(?:from (\.*)([\w.]*) )?import (\([^)]{1,2000}|.{1,500})")


@dataclass(frozen=True)
class ExtensionPart(Generic[T]):
    kind: Kind
    name: str
    path: Path
    value: T
    # For a person: what would run, or what it is for.
    shown: str
    # The fingerprint of what can run in a project's part, as trust stores it. Empty for prose, and for the user's own.
    mark: str = ""


def fingerprint(text: str, scripts: Iterable[Path] = ()) -> str:
    digest = hashlib.sha256(text.encode(errors="replace"))
    for path in sorted(set(scripts)):
        with suppress(OSError), path.open("rb") as file:
            digest.update(bytes(path) + hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def scripts_of(folder: Path, command: str) -> list[Path]:
    """Returns the project's programs that a command seems to name. What those load is followed only in `.banyan`."""
    command = _PLACE.sub("", command)
    words = _WORD.findall(command)[:_MAX_WORDS]
    with suppress(ValueError):
        words += shlex.split(command)[:_MAX_WORDS]
    names = {name for word in words for name in (word, f"{word.replace('.', '/')}.py", f"{word}/__main__.py")}
    names |= {_READ_BY[word] for word in words if word in _READ_BY}
    places = {folder, *(folder / word for word in words if os.path.isdir(folder / word))}
    named = {Path(os.path.normpath(place / name)) for place in places for name in names if "\0" not in name}
    found = [path for path in named if path.is_relative_to(folder) and _may_run(path)]
    return sorted({*found, *(list_scripts(folder / ".banyan") if ".banyan" in command else ())})


def add_loaded_scripts(folder: Path, scripts: list[Path]) -> list[Path]:
    """Adds the project's files that these scripts source, run or import by name, and so on from those."""
    found, unread = set(scripts), sorted(scripts)
    while unread and len(found) < _MAX_SCRIPTS:
        script, text = unread.pop(), ""
        with suppress(OSError), script.open(errors="replace") as file:
            text = "" if script.name in _READ_BY.values() else file.read(_MAX_READ_CHARACTERS)
        for name in _find_loaded_names(text):
            named = (Path(os.path.normpath(place / name)) for place in (folder, script.parent))
            new = {path for path in named if path.is_relative_to(folder) and _may_run(path)} - found
            found |= new
            unread += sorted(new)
    return sorted(found)


def _find_loaded_names(text: str) -> Iterator[str]:
    for command in _RUNS.findall(text):
        yield from _WORD.findall(_PLACE.sub("", command))[:_MAX_WORDS]
    for name in _REQUIRES.findall(text):
        yield from (name, f"{name}.js", f"{name}.ts", f"{name}/index.js")
    for dots, package, members in _IMPORTS.findall(text):
        above = "../" * (len(dots) - 1)
        for module in (package, *(f"{package}.{member}".strip(".") for member in re.findall(r"[\w.]+", members))):
            yield from (f"{above}{module.replace('.', '/')}{ending}" for ending in (".py", "/__init__.py"))


def _may_run(path: Path) -> bool:
    return os.path.isfile(path) and (not path.suffix or path.name in _READ_BY.values() or _is_script(path))


def list_scripts(folder: Path) -> Iterator[Path]:
    return filter(_is_script, islice(folder.rglob("*"), _MAX_SCRIPTS))


def _is_script(path: Path) -> bool:
    try:
        return path.is_file() and bool(_SCRIPTS.search(path.name) or (path.stat().st_mode & 0o111 and not path.suffix))
    except OSError:
        return False
