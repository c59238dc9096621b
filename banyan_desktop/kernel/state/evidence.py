"""Defines how well a piece of work is proven, and what shows it."""

import json
from dataclasses import asdict, dataclass, field, replace
from enum import StrEnum
from typing import Self


class Proof(StrEnum):
    # A check fails without the work, passes with it, and looks at what it says.
    PROVEN = "proven"
    # The checks pass, but show no more than that.
    CHECKED = "checked"
    NONE = "none"


@dataclass(frozen=True)
class Gap:
    """A part of a change that no check noticed, by its first changed line."""

    path: str
    line: int
    # One sentence.
    why: str
    # False if the time for experiments ran out first.
    is_tried: bool = True


@dataclass(frozen=True)
class Evidence:
    proof: Proof
    # The commit that was graded. It is empty for a grade that rests on earlier records alone.
    commit: str = ""
    # The check that fails without the work, and how many of its tests do, if its runner says.
    command: str = ""
    mended: int = 0
    still_passing: int | None = None
    # The first few of those tests.
    mended_tests: list[str] = field(default_factory=list)
    # Old tests that fail with the work unless they are changed. If the runner names none, their files.
    changed_tests: list[str] = field(default_factory=list)
    # Those of `reasons` that say how the work weakened a check.
    weakenings: list[str] = field(default_factory=list)
    # Sentences: why it is not proven, and which checks were made of its documents.
    reasons: list[str] = field(default_factory=list)
    document_checks: list[str] = field(default_factory=list)
    # Only for a whole goal or conversation: how many parts its work has, and the time allowed for trying them.
    parts: int = 0
    uncovered: list[Gap] = field(default_factory=list)
    seconds_allowed: float = 0

    def doubted(self, reason: str) -> Self:
        """Returns this evidence with a reason for which it cannot be proven."""
        proof = Proof.CHECKED if self.proof == Proof.PROVEN else self.proof
        return replace(self, proof=proof, reasons=list(dict.fromkeys([reason, *self.reasons])))

    def stored(self) -> dict[str, str]:
        """Returns the columns of a task with this evidence."""
        return {"proof": self.proof, "evidence": json.dumps(asdict(self))}

    @classmethod
    def from_columns(cls, proof: str, stored: str | None) -> Self:
        fields = json.loads(stored or "{}")
        return cls(**fields | {"proof": Proof(proof), "uncovered": [Gap(**gap) for gap in fields.get("uncovered", ())]})
