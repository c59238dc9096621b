"""Rules that deny an action, or ask before it, as other tools' settings state them. None can allow anything."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import lru_cache
from pathlib import Path
from urllib.parse import urlsplit

from pathspec import GitIgnoreSpec

from banyan_desktop.workspace.commands.parsing import parse
from banyan_desktop.workspace.commands.policy import Effect

# The programs whose arguments are taken for files that they read, or change.
# Their first operand is a pattern or a script, unless an option gives that.
_SEARCHERS = frozenset({"grep", "rg", "sed", "awk", "jq"})
_NAMES_PATTERN = re.compile(r"-[a-zA-Z]*[ef]|--(regexp|file|expression|from-file)")
_READERS = frozenset(
    {"cat", "head", "tail", "less", "more", "sed", "awk", "grep", "rg", "cut", "sort", "uniq", "nl", "tac", "diff"}
    | {"cp", "mv", "jq", "xxd", "od", "strings", "base64", "source", "."}
)
_WRITERS = frozenset({"tee", "rm", "mv", "touch", "truncate"})
_LIKE = {Effect.NETWORK: Effect.COMMAND, Effect.LOOKUP: Effect.TOOL}


@dataclass(frozen=True)
class PermissionRule:
    # As its file states it.
    text: str
    effect: Effect
    # By effect: of a command, a host or a tool's name, with * for any text; or a .gitignore's lines.
    patterns: tuple[str, ...]
    # Otherwise it denies.
    asks: bool = False
    # The folder that patterns of paths start from.
    base: Path = Path("/")

    def __str__(self) -> str:
        return f"{'ask before' if self.asks else 'deny'} {self.text}"

    def matches_text(self, text: str) -> bool:
        return any(fnmatchcase(text, re.sub(r"([\[?])", r"[\1]", pattern)) for pattern in self.patterns)

    def matches_path(self, path: Path) -> bool:
        return path.is_relative_to(self.base) and _compile(self.patterns).match_file(path.relative_to(self.base))

    def matches(self, effect: Effect, subject: str, folder: Path) -> bool:
        """Checks one action. The subject of a read or an edit is a path from `folder`."""
        effect = _LIKE.get(effect, effect)
        if self.effect in (Effect.READ, Effect.EDIT):
            # What may not be read may not be changed or moved either.
            kinds = {self.effect} if self.asks else {self.effect, Effect.EDIT}
            touched = _list_touched(subject) if effect == Effect.COMMAND else [(effect, subject)]
            paths = (Path(os.path.normpath(folder / path)) for kind, path in touched if kind in kinds and path)
            return any(map(self.matches_path, paths))
        if effect != self.effect:
            return False
        if effect == Effect.COMMAND:
            return any(map(self.matches_text, _list_commands(subject)))
        return self.matches_text(urlsplit(subject).hostname or "" if effect == Effect.FETCH else subject)


@dataclass(frozen=True)
class PermissionRules:
    rules: tuple[PermissionRule, ...] = ()

    def find(self, effect: Effect, subjects: Sequence[str], folder: Path) -> PermissionRule | None:
        """Returns the strictest rule that covers the action on any of the subjects."""
        matching = (rule for rule in self.rules if any(rule.matches(effect, one, folder) for one in subjects))
        return min(matching, key=lambda rule: rule.asks, default=None)

    def may_ask(self, effect: Effect) -> bool:
        return any(rule.asks and rule.effect == effect for rule in self.rules)

    def read_denial(self, folder: Path) -> Callable[[str], bool]:
        """Returns a test of whether a path from `folder` may not be read."""
        denying = [rule for rule in self.rules if rule.effect == Effect.READ and not rule.asks]
        return lambda path: any(rule.matches_path(folder / path) for rule in denying)


def check_path_patterns(patterns: tuple[str, ...]) -> None:
    """Raises `ValueError` for one that is no line of a .gitignore."""
    _compile(patterns)


@lru_cache(4096)
def _compile(patterns: tuple[str, ...]) -> GitIgnoreSpec:
    return GitIgnoreSpec.from_lines(patterns)


@lru_cache(16)
def _list_commands(line: str) -> list[str]:
    """Returns the line, and each command that it may start."""
    try:
        script = parse(line)
    except ValueError:
        return [line]
    return [line.strip(), *(" ".join(words) for words in (*script.parts, *script.reach))]


@lru_cache(16)
def _list_touched(line: str) -> list[tuple[Effect, str]]:
    try:
        return list(_find_touched(line))
    except ValueError:
        return []


def _find_touched(line: str) -> Iterator[tuple[Effect, str]]:
    """Yields the files that a command plainly names. What a program opens by itself cannot be known."""
    script = parse(line)
    yield from ((Effect.EDIT, path) for path in script.redirect_targets)
    for program, *arguments in script.reach:
        operands = [os.path.expanduser(word) for word in arguments if not word.startswith("-") and "\0" not in word]
        is_in_place = program == "sed" and any(word.startswith(("-i", "--in-place")) for word in arguments)
        if program in _WRITERS or is_in_place or program == "cp":
            yield from ((Effect.EDIT, path) for path in (operands[-1:] if program == "cp" else operands))
        if program in _READERS:
            has_pattern = program in _SEARCHERS and not any(map(_NAMES_PATTERN.match, arguments))
            yield from ((Effect.READ, path) for path in (operands[1:] if has_pattern else operands))
