"""Work that has passed, and waits to be merged into its goal."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from banyan_desktop.kernel.state.evidence import Evidence
from banyan_desktop.kernel.state.records import Task


@dataclass(frozen=True)
class AcceptedWork:
    base: str
    summary: str
    notes: Sequence[str]
    # Its commit is the work.
    evidence: Evidence

    def stored(self) -> dict[str, object]:
        return {"summary": self.summary, "notes": json.dumps(self.notes), **self.evidence.stored()}


@dataclass(frozen=True)
class MergeProblem:
    is_conflict: bool
    feedback: str
    # The files with the other tasks' work in them.
    base: str
    tree: str


@dataclass(eq=False)
class QueuedMerge:
    task: Task
    key: str
    work: AcceptedWork
    is_merged: bool = False
    problem: MergeProblem | None = None
