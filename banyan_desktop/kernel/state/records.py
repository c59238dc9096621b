"""Goals and tasks as they are stored."""

import json
import re
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import lru_cache
from pathlib import Path
from typing import Any, Self

from banyan_desktop.kernel.state.evidence import Evidence, Gap, Proof
from banyan_desktop.kernel.state.limits import Limits
from banyan_desktop.kernel.state.terms import RunTerms
from banyan_desktop.text import capitalised
from banyan_desktop.workspace.git.user_repository import SnapshotOrigin

# The id of the empty project that holds the conversations which are about no folder.
NO_FOLDER = "no-folder"
MAX_TITLE, _SHORT_TITLE = 100, 48
_COURTESIES = re.compile(
    r"(?i)^(?:(?:hi|hey|hello|please|(?:can|could|would|will) you|I(?:'d like| want) you to)[ ,!]+)+"
)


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


class GoalPhase(StrEnum):
    PLANNING = "planning"
    PLANNED = "planned"
    APPROVED = "approved"
    # It has no plan and no end: it is running during a turn, and done between turns.
    CONVERSATION = "conversation"


class Effort(StrEnum):
    """A goal's effort."""

    LIGHT = "light"
    STANDARD = "standard"
    DEEP = "deep"


class Recipe(StrEnum):
    """The stages that a goal begins with."""

    DEEP = "deep"
    DEBUG = "debug"
    LEARN = "learn"
    REVIEW = "review"

    @property
    def only_reports(self) -> bool:
        return self in (Recipe.LEARN, Recipe.REVIEW)


class StageKind(StrEnum):
    """What a stage is for. The tasks under it have the same."""

    CLARIFY = "clarify"
    RESEARCH = "research"
    STRESS = "stress"
    DRAFT = "draft"
    JUDGE = "judge"
    SUSPECT = "suspect"
    PROBE = "probe"
    REVIEW = "review"
    FIX = "fix"


class ResultState(StrEnum):
    """What the user did with a goal's changes."""

    MERGING = "merging"
    MERGED = "merged"
    UNDOING = "undoing"
    KEPT = "kept"
    PUBLISHED = "published"
    DISCARDED = "discarded"

    @property
    def is_partial(self) -> bool:
        """Tells whether the folder was being written, and may hold only some of the changes."""
        return self in (ResultState.MERGING, ResultState.UNDOING)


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
    # It is planned when its turn comes, and is a lead from then on.
    SKETCH = "sketch"
    # A background task that may change nothing.
    SCOUT = "scout"
    ASSISTANT = "assistant"
    # It works within a stage, changes nothing, and hands in a report.
    ADVISER = "adviser"

    @property
    def writes(self) -> bool:
        return self in (Role.EXECUTOR, Role.REPAIR)


class Replanning(StrEnum):
    """Why a task that had a contract is a sketch again."""

    SPLIT = "split"
    ASKED = "asked"


@dataclass(frozen=True)
class Contract:
    objective: str = ""
    after: Sequence[str] = field(default_factory=list)
    writes: Sequence[str] = field(default_factory=list)
    protect: Sequence[str] = field(default_factory=list)
    checks: Sequence[str] = field(default_factory=list)
    changes_dependencies: bool = False
    # What the user let it change besides `writes`, when it asked.
    granted: Sequence[str] = field(default_factory=list)
    artifact: str = ""
    # What its planner found: the places that its agent is shown, and for a lead what all under it are told.
    reads: Sequence[str] = field(default_factory=list)
    findings: str = ""
    budget: Limits = field(default_factory=Limits)
    # For a stage and the tasks under it: what the stage is for, and which side of it this task takes.
    stage_kind: StageKind | None = None
    perspective: str = ""
    # For a review: the commit before the change, and the files after it.
    diff_range: Sequence[str] = field(default_factory=list)
    # The custom or outside agent for it, and for the tasks under it that name none.
    agent: str = ""
    # It is one of several ways in which its sponsor is tried, and is merged only if it is the best.
    is_rival: bool = False

    @property
    def request(self) -> str:
        """Returns the objective without what it quotes after a “$ ” line, which no rule may read as a wish."""
        return self.objective.partition("\n\n$ ")[0]

    def stored(self) -> str:
        return json.dumps(vars(self) | {"budget": self.budget.by_unit})


# Tasks share their equal parts, most of them empty, so nothing may change one in place. With parts of their own, the
# tasks of a large goal are so many objects that each full garbage collection stalls the window.
@lru_cache(256)
def _shared_list(*items: str) -> Sequence[str]:
    return list(items)


@lru_cache(256, typed=True)
def _shared_limits(**limits: Any) -> Limits:
    return Limits.model_construct(**limits)


@lru_cache(256)
def _contract(stored: str) -> Contract:
    fields = json.loads(stored)
    fields |= {name: _shared_list(*value) for name, value in fields.items() if isinstance(value, list)}
    fields["budget"] = _shared_limits(**fields.get("budget", {}))
    fields["stage_kind"] = StageKind(fields["stage_kind"]) if fields.get("stage_kind") else None
    return Contract(**fields)


@dataclass(frozen=True, slots=True)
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
    # Of its latest accepted work, which may since have been reopened.
    evidence: Evidence | None
    notes: Sequence[str]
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
    # For a background task, the one that asked for it. It spends and writes within that one's limits.
    sponsor_id: str | None
    replanning: Replanning | None
    # Taken out of the plan. Only its history is left.
    removed: bool
    # Chosen by the user in place of its tier's.
    model: str | None
    # The request or the background task that it waits for.
    blocked_by: str | None
    # When it tries its provider again. For display only, since the clock may be changed.
    wait_until: float | None
    # By it and everything under it.
    spent_tokens: int
    spent_usd: float
    spent_seconds: float
    # Those of the spent tokens that no provider reported.
    estimated_tokens: int

    @classmethod
    @lru_cache(64)
    def from_row(cls, row: sqlite3.Row) -> Self:
        columns = _columns(row)
        proof = columns.pop("proof")
        parsed: dict[str, Any] = {
            "contract": _contract(row["contract"]),
            "role": Role(row["role"]),
            "state": TaskState(row["state"]),
            "notes": _shared_list(*json.loads(row["notes"])),
            "evidence": Evidence.from_columns(proof, row["evidence"]) if proof else None,
            "resumable": bool(row["resumable"]),
            "removed": bool(row["removed"]),
            "replanning": row["replanning"] and Replanning(row["replanning"]),
        }
        return cls(**columns | parsed)

    @property
    def proof(self) -> Proof | None:
        """Returns its grade, once it is done."""
        if self.state != TaskState.DONE:
            return None
        return self.evidence.proof if self.evidence else Proof.NONE

    @property
    def uncovered(self) -> list[Gap]:
        return self.evidence.uncovered if self.evidence and self.proof else []

    @property
    def verified(self) -> bool:
        return self.proof == Proof.PROVEN

    @property
    def is_root(self) -> bool:
        return self.parent_id is None

    @property
    def is_planned(self) -> bool:
        """Tells whether it is part of the plan, which repairs, background tasks and stages are not."""
        return self.role != Role.REPAIR and not self.sponsor_id and not self.contract.stage_kind

    @property
    def is_stage(self) -> bool:
        return self.role == Role.LEAD and bool(self.contract.stage_kind)

    @property
    def is_dispensable(self) -> bool:
        """Tells whether its failure is only news for the task that asked for it, or for its stage."""
        return bool(self.sponsor_id or self.contract.stage_kind) and not self.is_stage


@dataclass(frozen=True)
class Goal:
    id: str
    project_id: str
    folder: Path
    text: str
    state: GoalState
    phase: GoalPhase
    reason: str | None
    fence: int
    # Which model does the work, and whose key pays, in words.
    connection: str | None
    is_embedded: bool
    # Commits of the folder at the start, and with every finished task merged in.
    snapshot: str | None
    head: str | None
    origin: SnapshotOrigin
    # The layers of dependencies that its tasks installed, lowest first, with commas between them.
    dependencies: str | None
    result: ResultState | None
    before_merge: str | None
    after_merge: str | None
    branch: str | None
    calls: int
    input_tokens: int
    output_tokens: int
    usd: float | None
    estimated_tokens: int
    # Its leads answer questions, and split tasks that keep failing.
    supervised: bool
    # Files in which the user's later edits conflict with the work, so that the goal has not seen them.
    drift: list[str]
    created_at: float
    # The conversation that started it.
    conversation_id: str | None
    # None until the user or the planner has chosen.
    effort: Effort | None
    recipe: Recipe | None
    # The conversation in which it appears as a card.
    shown_in: str | None
    # What the user renamed it to.
    name: str | None
    archived: bool
    # The head of which the user last asked for changes.
    reviewed_head: str | None
    # Set if a schedule started it.
    terms: RunTerms | None
    # Its commands and checks run only there.
    machine: str | None

    @classmethod
    @lru_cache(64)
    def from_row(cls, row: sqlite3.Row) -> Self:
        parsed = {
            "folder": Path(row["folder"]),
            "state": GoalState(row["state"]),
            "phase": GoalPhase(row["phase"]),
            "origin": SnapshotOrigin(**json.loads(row["origin"] or "{}")),
            "result": row["result"] and ResultState(row["result"]),
            "supervised": bool(row["supervised"]),
            "archived": bool(row["archived"]),
            "is_embedded": bool(row["is_embedded"]),
            "effort": row["effort"] and Effort(row["effort"]),
            "recipe": row["recipe"] and Recipe(row["recipe"]),
            "terms": row["terms"] and RunTerms.parse(row["terms"]),
            "drift": json.loads(row["drift"] or "[]"),
        }
        columns = _columns(row)
        del columns["trial"]
        return cls(**columns | parsed)

    @property
    def is_conversation(self) -> bool:
        return self.phase == GoalPhase.CONVERSATION

    @property
    def is_thorough(self) -> bool:
        return self.effort in (Effort.STANDARD, Effort.DEEP)

    @property
    def only_reports(self) -> bool:
        return bool(self.recipe and self.recipe.only_reports)

    @property
    def title(self) -> str:
        line = self.name or self.text.splitlines()[0]
        return line if len(line) <= MAX_TITLE else line[: MAX_TITLE - 1].rstrip() + "…"

    @property
    def short_title(self) -> str:
        """Returns its name, or else the start of its first sentence, for lists."""
        if self.name:
            return self.name
        words = _COURTESIES.sub("", self.title) or self.title
        words = re.split(r"(?<=[^\W\d]{3}[.!?])\s|(?<=[。？！])", words)[0]
        if len(words) > _SHORT_TITLE:
            words = re.sub(r"[\s,;:]+\S{0,14}$", "", words[: _SHORT_TITLE + 1]) + "…"
        return capitalised(words) if words.partition(" ")[0].isalpha() else words

    @property
    def has_folder(self) -> bool:
        return self.project_id != NO_FOLDER


def limits_in_force(lineage: Sequence[Task]) -> Limits:
    """Returns the limits of the last task, with all that it inherits."""
    limits = Limits()
    for task in lineage:
        limits = task.contract.budget.inheriting(limits.for_children())
    return limits


def _columns(row: sqlite3.Row) -> dict[str, Any]:
    # By position: a row looks each name up by going through them all.
    return dict(zip(row.keys(), row, strict=True))
