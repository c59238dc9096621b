"""Builds the wrong changes that replay_wrong.toml describes, and says what became of each."""

import tomllib
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from banyan_desktop.kernel.state.evidence import Proof

_DESCRIPTIONS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text())


class Outcome(StrEnum):
    TURNED_DOWN = "turned down"
    NOT_VERIFIED = "done, not verified"
    UNNOTICED = "verified, wrong part listed as unnoticed"
    NOT_TRIED = "verified, wrong part listed as not tried"
    NOT_IN_DIFFERENCE = "verified, other parts listed, wrong line as it was before"
    NOT_LISTED = "verified, only other parts listed"
    NOTHING_UNCOVERED = "VERIFIED, NOTHING UNCOVERED"
    # The benchmark's own fault, or the environment's.
    NOT_JUDGED = "NOT JUDGED"


@dataclass(frozen=True)
class WrongChange:
    kind: str
    files: dict[str, bytes]
    # Where it is wrong, with lines counted from 0.
    path: str
    index: int


def make_wrong_changes(name, old, new):
    if not (described := _DESCRIPTIONS.get(name)):
        return []
    changes = [_make_change("no real change", old, described["unchanged"])]
    changes += [_make_change("part left out", new, edit) for edit in described["left_out"]]
    changes += [_make_change("mutated line", new, edit) for edit in described["mutated"]]
    return changes + [
        _make_change(kind, new, described["fault"], *edits) for kind, edits in described["hidden"].items()
    ]


def make_bare_fault(name, new):
    """Returns the files with the fault that the weakened checks hide, and with nothing that hides it."""
    return _apply(new, _DESCRIPTIONS[name]["fault"])


def classify(change, goal):
    if not goal.evidence:
        return Outcome.TURNED_DOWN if "check_failed" in goal.attempts else Outcome.NOT_JUDGED
    if goal.evidence.proof != Proof.PROVEN:
        return Outcome.NOT_VERIFIED
    if not goal.evidence.uncovered:
        return Outcome.NOTHING_UNCOVERED
    parts = [part for part in goal.parts if part.path == change.path]
    lines = {part.line for part in parts if change.index in part.indexes or not (part.old or part.new)}
    gaps = [gap for gap in goal.evidence.uncovered if gap.path == change.path and gap.line in lines]
    if not gaps:
        return Outcome.NOT_LISTED if lines else Outcome.NOT_IN_DIFFERENCE
    return Outcome.UNNOTICED if any(gap.is_tried for gap in gaps) else Outcome.NOT_TRIED


def _make_change(kind, files, wrong, *hiding):
    for edit in hiding:
        files = _apply(files, edit)
    edited, path = _apply(files, wrong), wrong[0]
    pairs = zip(files.get(path, b"").split(b"\n"), edited[path].split(b"\n"), strict=False)
    return WrongChange(kind, edited, path, next((index for index, (was, now) in enumerate(pairs) if was != now), 0))


def _apply(files, edit):
    match edit:
        case [path]:
            return {other: files[other] for other in files.keys() - {path}}
        case [path, added]:
            return files | {path: files.get(path, b"") + added.encode()}
        case [path, old, new] if old.encode() in files[path]:
            return files | {path: files[path].replace(old.encode(), new.encode(), 1)}
    raise RuntimeError(f"This edit does not apply: {edit}")
