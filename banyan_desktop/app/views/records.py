"""The records that the window and the command line show of goals, tasks and requests."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from banyan_desktop.app.views.estimates import Estimate
from banyan_desktop.app.views.reviews import ReviewSummary
from banyan_desktop.kernel.budget import budgets
from banyan_desktop.kernel.budget.budgets import Cap
from banyan_desktop.kernel.checks.check_runs import CheckRun
from banyan_desktop.kernel.checks.trial import Trial
from banyan_desktop.kernel.proof.attempts import Attempt
from banyan_desktop.kernel.review import stages
from banyan_desktop.kernel.state.decisions import Decision
from banyan_desktop.kernel.state.evidence import Proof
from banyan_desktop.kernel.state.records import Effort, Goal, Role, StageKind, Task, TaskState
from banyan_desktop.memory.access.namespaces import project_of
from banyan_desktop.memory.records import Memory
from banyan_desktop.models.messages import Usage
from banyan_desktop.store.request_payloads import (
    CardDispute,
    CardReview,
    NamespaceAccess,
    SetupTrust,
)
from banyan_desktop.store.requests import Request
from banyan_desktop.text import list_some
from banyan_desktop.workspace.git.repository import ChangeSize


@dataclass(frozen=True)
class CheckView:
    command: str
    latest: CheckRun | None
    # None until it has been tried on the files as they were.
    passed_before: bool | None

    @property
    def passed(self) -> bool | None:
        return self.latest.passed if self.latest else None


@dataclass(frozen=True, slots=True)
class TaskView:
    task: Task
    checks: Sequence[CheckView]
    waiting_on: str | None
    activity: str | None

    @property
    def seconds(self) -> float | None:
        started = self.task.started_at
        return None if started is None else (self.task.ended_at or time.time()) - started

    @property
    def own_checks(self) -> list[CheckView]:
        return [check for check in self.checks if check.command in self.task.contract.checks]

    def caveats(self, *, is_covered: bool) -> Iterator[str]:
        """Yields what its checks do not show. It `is_covered` if it, or a task above it, has a check."""
        task, title = self.task, f"“{self.task.title}”"
        is_done, is_cancelled = task.state == TaskState.DONE, task.state == TaskState.CANCELLED
        has_reported = task.role == Role.ADVISER and is_done
        if task.role in (Role.LEAD, Role.SCOUT) or task.contract.is_rival or has_reported:
            if task.is_stage and is_cancelled:
                yield f"{title} was cancelled"
            return
        yield from (f"{title} {note}" for note in task.notes)
        if task.contract.stage_kind:
            if is_cancelled and task.contract.stage_kind not in (StageKind.REVIEW, StageKind.FIX):
                yield f"{title} was not done"
        elif is_cancelled:
            yield f"{title} was cancelled"
        elif is_done and not is_covered:
            yield f"No check covers {title}"
        elif (
            is_done and not task.verified and self.own_checks and all(check.passed_before for check in self.own_checks)
        ):
            yield f"The checks of {title} already passed before the work"


@dataclass(frozen=True)
class GoalView:
    goal: Goal
    root: TaskView
    # Without the root, parents first.
    tasks: list[TaskView]
    requests: list[Request]
    # Some process is running it now.
    driven: bool
    # The journal's latest event when this was read.
    event: int
    # The one that its planner started from.
    template: Memory | None = None
    review: ReviewSummary = field(default_factory=ReviewSummary)
    # What each finished stage left.
    briefs: list[tuple[Task, str]] = field(default_factory=list)
    # While the plan waits.
    estimates: dict[Effort, Estimate] = field(default_factory=dict)
    # Approving this plan begins the research, which ends in another.
    needs_research: bool = False
    # What trying its checks showed, while the plan waits.
    trial: Trial | None = None

    @property
    def effort(self) -> Effort:
        return self.goal.effort or Effort.LIGHT

    def brief(self, kind: StageKind) -> str:
        return next((text for stage, text in self.briefs if stage.contract.stage_kind == kind), "")

    @property
    def verdict(self) -> str:
        """Returns the judge's reasons, unless another plan has since taken the winner's place."""
        is_winner = any(view.task.contract.artifact == stages.DELIVERY for view in self.tasks)
        return self.brief(StageKind.JUDGE) if is_winner else ""

    @property
    def diagnosis(self) -> str:
        return self.brief(StageKind.PROBE)

    @cached_property
    def stage_tasks(self) -> list[Task]:
        """Lists the tasks that work within stages."""
        return [view.task for view in self.tasks if view.task.contract.stage_kind and not view.task.is_stage]

    @cached_property
    def work(self) -> list[Task]:
        tasks = (view.task for view in self.tasks if not view.task.contract.stage_kind)
        return [task for task in tasks if task.role not in (Role.LEAD, Role.SCOUT) and not task.contract.is_rival]

    @property
    def is_graded(self) -> bool:
        """Tells whether there is a result for the root's grade to be about."""
        return bool(self.root.task.proof and self.goal.head) and not self.goal.only_reports

    @property
    def caps(self) -> list[Cap]:
        return budgets.caps_of(self.root.task)

    @cached_property
    def still_red(self) -> list[str]:
        """Lists the tests that failed before the goal, and fail on its result."""
        latest = {
            check.command: check.latest for view in (*self.tasks, self.root) for check in view.checks if check.latest
        }
        return list(dict.fromkeys(name for run in latest.values() for name in run.still_red))

    @cached_property
    def accounts(self) -> list[tuple[str, str]]:
        """Lists each finished task's title, with what its agent said of it."""
        return [(task.title, task.summary) for task in self.work if task.state == TaskState.DONE and task.summary]

    @cached_property
    def caveats(self) -> list[str]:
        """Lists what a person should know that a passing check does not show."""
        drift = self.goal.drift
        caveats = [f"Your later edits to {path} conflict with the work, which has not seen them" for path in drift]
        if self.goal.is_conversation:
            if self.goal.head and self.root.task.proof in (None, Proof.NONE):
                caveats.append("No check has passed on these changes")
            return caveats
        caveats += self.review.caveats
        covered: dict[str | None, bool] = {None: False}
        for view in (self.root, *self.tasks):
            covered[view.task.id] = bool(view.own_checks) or covered[view.task.parent_id]
            caveats += view.caveats(is_covered=covered[view.task.id])
        if red := self.still_red:
            verb = "fails" if len(red) == 1 else "fail"
            caveats.append(f"Failed before the work, and still {verb}: {list_some(red)}")
        return caveats


@dataclass(frozen=True)
class TreeDiff:
    goal_id: str
    old: str
    new: str
    files: list[ChangeSize]
    # By the earlier path. In `files`, each is a removal and an addition.
    renames: dict[str, ChangeSize]


@dataclass(frozen=True)
class Screenshot:
    page: str
    image_id: int
    # Its task changed no file afterwards.
    is_current: bool


@dataclass(frozen=True)
class TaskDetail:
    checks: list[CheckView]
    attempts: list[Attempt]
    usage: Usage
    difference: TreeDiff | None
    # What a stage left, or an adviser handed in.
    artifact: str
    screenshots: list[Screenshot]


@dataclass(frozen=True)
class MemoryUsed:
    id: str
    # Its beginning, as the agent saw it. None once it is forgotten.
    text: str | None
    changed_since: bool


@dataclass(frozen=True)
class DecisionView:
    decision: Decision
    # The title of the lead that made it, or None if the user did.
    lead: str | None
    superseded: bool


@dataclass(frozen=True)
class RequestView:
    request: Request
    # None for a request about memory or trust.
    of_goal: Goal | None
    task_title: str
    # The grade of its task, if that is done.
    proof: Proof | None = None

    @property
    def goal(self) -> Goal:
        assert self.of_goal
        return self.of_goal

    @property
    def whose(self) -> str:
        return "conversation" if self.of_goal and self.of_goal.is_conversation else "goal"

    @property
    def folder(self) -> Path | None:
        """Returns the project that it concerns, or None if it concerns every project."""
        match self.request.payload:
            case SetupTrust(folder=folder):
                return Path(folder)
            case CardReview() | CardDispute() | NamespaceAccess() as about_memory:
                return project_of(about_memory.namespace)
        return self.of_goal.folder if self.of_goal else None
