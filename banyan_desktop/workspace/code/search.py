"""Searches a worktree's files with git, which leaves ignored and binary ones out."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from banyan_desktop.workspace.git.worktree import Worktree

_LONGEST_LEAD, _KEPT_LEAD = 250, 100
# Only a line that matches has a column.
_LINE = re.compile(r"(?:--\n)?([^\0]+)\0(\d+)\0(\d+\0)?([^\n]*)\n")


@dataclass(frozen=True)
class FoundLine:
    path: str
    number: int
    text: str
    # Otherwise it only stands near a match.
    matches: bool


def search_lines(worktree: Worktree, pattern: str, path: str, options: Sequence[str]) -> list[FoundLine]:
    """Raises ValueError for a bad pattern."""
    worktree.snapshot()
    usual = ("--cached", "-I", "--line-number", "--column", "--null", "--perl-regexp")
    # In the plain locale a letter beyond ASCII is several bytes, which have no case and make no word.
    git, prefix = (worktree.git, "") if pattern.isascii() else (worktree.git.using(LC_ALL="C.UTF-8"), "(*UCP)")
    found = git.attempt("grep", *usual, *options, "-e", prefix + pattern, "--", path)
    if found.returncode > 1:
        raise ValueError(found.stderr.decode(errors="replace").strip())
    return [
        FoundLine(name, int(number), _skip_to(text.removesuffix("\r"), int(column[:-1] or 0)), bool(column))
        for name, number, column, text in _LINE.findall(found.stdout.decode(errors="replace"))
    ]


def _skip_to(line: str, column: int) -> str:
    """Leaves out the start of a long line, so that its match is not cut off. Git counts columns in bytes."""
    start = len(line.encode()[:column].decode(errors="ignore"))
    return f"…{line[start - _KEPT_LEAD :]}" if start > _LONGEST_LEAD else line
