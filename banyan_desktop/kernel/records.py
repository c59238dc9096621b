"""Goals and tasks as they are stored."""

import json
import sqlite3
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Self

from banyan_desktop.workspace.folder import Origin


class GoalState(StrEnum):
    AWAITING_APPROVAL = "awaiting_approval"
    RUNNING = "running"
    PAUSED = "paused"
    BLOCKED = "blocked"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"

    @property
    def ended(self) -> bool:
        return self in (GoalState.DONE, GoalState.FAILED, GoalState.CANCELLED)


class Stage(StrEnum):
    PLANNING = "planning"
    PLANNED = "planned"
    APPROVED = "approved"


class Result(StrEnum):
    """What the user did with a goal's changes."""

    MERGING = "merging"
    MERGED = "merged"
    KEPT = "kept"
    DISCARDED = "discarded"


class TaskState(StrEnum):
    WAITING = "waiting"
    READY = "ready"
    RUNNING = "running"
    VERIFYING = "verifying"
    BLOCKED = "blocked"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"

    @property
    def ended(self) -> bool:
        return self in (TaskState.DONE, TaskState.FAILED, TaskState.CANCELLED)

    @property
    def active(self) -> bool:
        return self in (TaskState.RUNNING, TaskState.VERIFYING)


class Role(StrEnum):
    # A lead is `running` while its children work, and `ready` once its own checks are due.
    LEAD = "lead"
    EXECUTOR = "executor"
    REPAIR = "repair"


@dataclass(frozen=True)
class Contract:
    objective: str = ""
    after: list[str] = field(default_factory=list)
    writes: list[str] = field(default_factory=list)
    protect: list[str] = field(default_factory=list)
    checks: list[str] = field(default_factory=list)
    changes_dependencies: bool = False

    def stored(self) -> str:
        return json.dumps(asdict(self))


@dataclass(frozen=True)
class Task:
    id: str
    goal_id: str
    parent_id: str | None
    position: int
    key: str
    title: str
    contract: Contract
    role: Role
    state: TaskState
    # Dependencies that are not done, plus one until the parent has started.
    unmet: int
    open_children: int
    # A retry starts a new round, with new steps and a new allowance of attempts.
    round: int
    attempts: int
    verified: bool
    notes: list[str]
    summary: str | None
    reason: str | None
    # It failed through no fault of the work, so a retry goes on from its last step.
    resumable: bool
    # The commit it builds on, and its files at its latest step.
    base: str | None
    tree: str | None
    seconds: float
    started_at: float | None
    ended_at: float | None

    @classmethod
    def from_row(cls, row: sqlite3.Row) -> Self:
        parsed = {
            "contract": Contract(**json.loads(row["contract"])),
            "role": Role(row["role"]),
            "state": TaskState(row["state"]),
            "notes": json.loads(row["notes"]),
            "verified": bool(row["verified"]),
            "resumable": bool(row["resumable"]),
        }
        return cls(**{**row, **parsed})

    @property
    def is_root(self) -> bool:
        return self.parent_id is None


@dataclass(frozen=True)
class Goal:
    id: str
    project_id: str
    folder: Path
    text: str
    state: GoalState
    stage: Stage
    reason: str | None
    fence: int
    # Which model does the work, and whose key pays, in words.
    connection: str | None
    # Commits of the folder at the start, and with every finished task merged in.
    snapshot: str | None
    head: str | None
    origin: Origin
    # The copy of the installed dependencies that a task changed.
    dependencies: str | None
    result: Result | None
    before_merge: str | None
    after_merge: str | None
    branch: str | None
    calls: int
    input_tokens: int
    output_tokens: int
    usd: float | None
    seconds: float
    created_at: float

    @classmethod
    def from_row(cls, row: sqlite3.Row) -> Self:
        parsed = {
            "folder": Path(row["folder"]),
            "state": GoalState(row["state"]),
            "stage": Stage(row["stage"]),
            "origin": Origin(**json.loads(row["origin"] or "{}")),
            "result": row["result"] and Result(row["result"]),
        }
        return cls(**{**row, **parsed})

    @property
    def title(self) -> str:
        line = self.text.splitlines()[0]
        return line if len(line) <= 100 else line[:99].rstrip() + "…"
