"""Reads instruction files: those for every prompt, those for a folder or a pattern of paths, and what they import."""

import os
import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from pathspec import GitIgnoreSpec

from banyan_desktop.extensions.discovery import Discovery
from banyan_desktop.extensions.formats.commands import add_command
from banyan_desktop.extensions.markdown_parts import (
    MAX_INSTRUCTION_CHARACTERS,
    add_skill,
    find_files,
    shorten,
    split_file,
)
from banyan_desktop.extensions.parts import ExtensionPart
from banyan_desktop.workspace.sandbox.secrets import is_secret

# Instruction files are looked for in this many of a project's folders, the shallowest first.
MAX_FOLDERS = 2000
MAX_IMPORT_DEPTH, MAX_IMPORTS, MAX_PATTERNS = 5, 200, 500
# Of these, a folder's first is used.
_ALTERNATIVES = ("AGENTS.override.md", "AGENTS.md", "CLAUDE.md")
_AT_THE_TOP = (".claude/CLAUDE.md", ".github/copilot-instructions.md", ".cursorrules")
_SKIPPED_FOLDERS = ("node_modules", "venv", "__pycache__", "target", "dist", "build")
# Each folder of rules, with its files and the key that limits one to some paths.
_RULE_FOLDERS = {
    ".claude/rules": ("**/*.md", "paths"),
    ".cursor/rules": ("**/*.md*", "globs"),
    ".github/instructions": ("**/*.instructions.md", "applyTo"),
}
_CODE = re.compile(r"(?ms)^[ \t]*(```|~~~).*?(?:^[ \t]*\1|\Z)|`[^`\n]*`")
_IMPORT = re.compile(r"(?<![^\s(*])@((?:\\ |[^\s`*()\0]){1,500})")
_BRACES = re.compile(r"\{([^{}]*,[^{}]*)\}")


@dataclass(frozen=True)
class Instructions:
    # The project's folder that it is about. Empty for all of it.
    below: str
    text: str
    # With any, it is only about the paths that match one.
    patterns: tuple[str, ...] = ()
    # The way from where the patterns start to the project's folder.
    prefix: str = ""

    def covers(self, paths: list[str]) -> bool:
        spec = GitIgnoreSpec.from_lines(self.patterns)
        return any(spec.match_file(f"{self.prefix}{path}") for path in paths)


class InstructionReader:
    """Adds each text once, however many names, copies or imports lead to it."""

    def __init__(self, found: Discovery, folder: Path) -> None:
        self._found, self._folder = found, folder
        self._seen: set[str] = set()
        self._texts: set[Instructions] = set()
        self._imports = 0

    def read_project(self) -> None:
        """Reads from the repository's root down."""
        folder, root = self._folder, self._found.within or self._folder
        for place in (one for one in (*reversed(folder.parents), folder) if one.is_relative_to(root)):
            self.read_folder(place)
            for name in _AT_THE_TOP:
                self.read_file(place / name)
            for name in _RULE_FOLDERS:
                self.read_rules(place, name)
        for place in _walk_folders(folder):
            self.read_folder(place, place.relative_to(folder).as_posix())
        self._note_excess()

    def read_folder(self, place: Path, below: str = "") -> None:
        if present := [place / name for name in _ALTERNATIVES if os.path.isfile(os.path.join(place, name))]:
            self.read_file(present[0], Instructions(below, ""))
            for other in present[1:]:
                self._read_alternative(other, present[0], below)
        self.read_file(place / "CLAUDE.local.md", Instructions(below, ""))

    def read_file(self, path: Path, scope: Instructions | None = None, depth: int = 0) -> None:
        if os.path.isfile(path) and os.path.realpath(path) not in self._seen:
            with self._found.attempt():
                self._add(path, self._found.read(path).text, scope or Instructions("", ""), depth)

    def read_rules(self, place: Path, name: str, moved_to: Path | None = None) -> None:
        files, key = _RULE_FOLDERS[name]
        for path in find_files(self._found, moved_to or place / name, files):
            with self._found.attempt():
                document = self._found.read(path)
                front, body = split_file(document)
                try:
                    patterns = _parse_patterns(front.get(key) or front.get("globs"))
                except ValueError as error:
                    raise document.problem(document.line_of([key]), f"{key}: {error}") from error
                is_default = key == "paths" and not patterns
                if is_default or front.get("alwaysApply") == "true" or {"**", "**/*", "*"}.intersection(patterns):
                    self._add(path, body, Instructions("", ""))
                elif patterns:
                    prefix = os.path.relpath(self._folder, place) if self._found.within else "."
                    self._add(path, body, Instructions("", "", patterns, "" if prefix == "." else f"{prefix}/"))
                elif front.get("description"):
                    # Its tool leaves it to the model whether to read it, which is what a skill is.
                    add_skill(self._found, path, str(front["description"]), body)
                else:
                    add_command(self._found, path, path.name.partition(".")[0], front, body)

    def _read_alternative(self, path: Path, used: Path, below: str) -> None:
        """Reads a file that builds on the one in use. Any other usually says the same again for another tool."""
        with self._found.attempt():
            text = self._found.read(path).text.strip()
            if any(os.path.normpath(name) == used.name for name in _find_imports(text)):
                self.read_file(path, Instructions(below, ""))
            elif os.path.realpath(path) not in self._seen and text != self._found.read(used).text.strip():
                advice = f"To use both, put @{used.name} in {path.name}"
                self._found.leave_out(path, "all of it", f"{used.name} beside it is used instead. {advice}")

    def _add(self, path: Path, text: str, scope: Instructions, depth: int = 0) -> None:
        found, stated = self._found, replace(scope, text=text.strip())
        self._seen.add(os.path.realpath(path))
        if stated in self._texts:
            return
        self._texts.add(stated)
        if len(stated.text) > MAX_INSTRUCTION_CHARACTERS:
            found.problems.append(f"{path}: only its first {MAX_INSTRUCTION_CHARACTERS:,} characters are used.")
        shown = (f"For {', '.join(scope.patterns)}: " if scope.patterns else "") + shorten(stated.text)
        is_near = found.within or path.is_relative_to(self._folder)
        name = Path(os.path.relpath(path, self._folder)).as_posix() if is_near else found.name_of(path)
        found.parts.append(ExtensionPart("steering", name, path, stated, shown))
        for imported in _find_imports(stated.text[:MAX_INSTRUCTION_CHARACTERS]):
            self._import(path, imported, scope, depth + 1)

    def _import(self, source: Path, name: str, scope: Instructions, depth: int) -> None:
        within = self._found.within
        # Cursor's paths start from the project, and Claude Code's from the file.
        places = [source.parent, *([self._folder] if within and source.suffix == ".mdc" else [])]
        named = [Path(os.path.normpath(place / os.path.expanduser(name))) for place in places]
        path = next(filter(os.path.isfile, named), None)
        real = Path(os.path.realpath(path or named[0]))
        if path is None:
            # Most such words are names of people or packages.
            reason = "There is no such file" if name.endswith(".md") else ""
        elif within and not real.is_relative_to(within):
            reason = "It is outside the project"
        elif ".git" in real.parts or is_secret(real.parent.parent, f"{real.parent.name}/{real.name}"):
            reason = "It may hold secrets"
        elif str(real) not in self._seen and (depth > MAX_IMPORT_DEPTH or self._imports >= MAX_IMPORTS):
            reason = f"Imports are followed {MAX_IMPORT_DEPTH} deep, and to {MAX_IMPORTS} files"
        else:
            self._imports += 1
            self.read_file(path, scope, depth)
            return
        if reason:
            self._found.leave_out(source, f"the import @{name}", reason)

    def _note_excess(self) -> None:
        sizes = [len(one.text) for one in self._texts if not (one.below or one.patterns)]
        if len(sizes) > 1 and sum(sizes) > MAX_INSTRUCTION_CHARACTERS:
            reason = (
                f"Those for every prompt have {sum(sizes):,} characters, and {MAX_INSTRUCTION_CHARACTERS:,} are used"
            )
            self._found.leave_out(self._folder, "the ends of the longest instructions", reason)


def _find_imports(text: str) -> list[str]:
    names = (
        name.replace("\\ ", " ").partition("#")[0].rstrip(".,;:!?") for name in _IMPORT.findall(_CODE.sub("", text))
    )
    return list(dict.fromkeys(filter(None, names)))


def _parse_patterns(stated: object) -> tuple[str, ...]:
    """Returns a list's patterns, or those between commas, with `{a,b}` spelled out. Raises `ValueError`."""
    texts = stated if isinstance(stated, list) else [stated or ""]
    waiting = deque(one for text in texts for one in re.findall(r"(?:\{[^{}]*\}|[^,])+", str(text)))
    patterns: list[str] = []
    while waiting:
        pattern = waiting.popleft().strip(" \t\"'")
        if braces := _BRACES.search(pattern):
            waiting += [pattern[: braces.start()] + one + pattern[braces.end() :] for one in braces[1].split(",")]
        elif pattern and pattern != "null":
            patterns.append(pattern.removeprefix("./"))
        if len(waiting) + len(patterns) > MAX_PATTERNS:
            raise ValueError(f"there may be at most {MAX_PATTERNS} patterns")
    GitIgnoreSpec.from_lines(patterns)
    return tuple(patterns)


def _walk_folders(top: Path) -> Iterator[Path]:
    """Yields the folders below `top`."""
    waiting = deque([top])
    for _ in range(MAX_FOLDERS):
        if not waiting:
            return
        if (folder := waiting.popleft()) != top:
            yield folder
        with suppress(OSError), os.scandir(folder) as entries:
            names = [one.name for one in entries if one.is_dir(follow_symlinks=False) and one.name[0] != "."]
            waiting += [folder / name for name in sorted(names) if name not in _SKIPPED_FOLDERS]
