"""Compares two texts: by line, and by word within short changes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal

_MAX_REFINED = 8000


@dataclass(frozen=True)
class DiffPiece:
    change: Literal["same", "removed", "added"]
    text: str


def differences(old: str, new: str) -> tuple[DiffPiece, ...]:
    return tuple(_diff(old.splitlines(keepends=True), new.splitlines(keepends=True), refine=True))


def _diff(old: list[str], new: list[str], *, refine: bool) -> Iterator[DiffPiece]:
    for operation, old_start, old_stop, new_start, new_stop in SequenceMatcher(None, old, new).get_opcodes():
        before, after = "".join(old[old_start:old_stop]), "".join(new[new_start:new_stop])
        if operation == "equal":
            yield DiffPiece("same", before)
        elif refine and len(before) + len(after) <= _MAX_REFINED:
            yield from _diff(re.findall(r"\w+|\W", before), re.findall(r"\w+|\W", after), refine=False)
        else:
            yield from (change for change in (DiffPiece("removed", before), DiffPiece("added", after)) if change.text)
