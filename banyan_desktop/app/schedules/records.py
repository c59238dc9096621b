"""Schedules and their runs, as they are stored."""

import sqlite3
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from banyan_desktop.app.schedules.timing import Cron
from banyan_desktop.kernel.state.limits import Limits
from banyan_desktop.kernel.state.records import Goal, GoalState, Task
from banyan_desktop.kernel.state.task_store import TaskStore
from banyan_desktop.kernel.state.terms import RunTerms


class RunOutcome(StrEnum):
    RUNNING = "running"
    NEEDS_YOU = "needs_you"
    DONE = "done"
    NOTHING_TO_DO = "nothing_to_do"
    FAILED = "failed"
    CANCELLED = "cancelled"
    # It was not started, since the month's cap was spent.
    OVER_CAP = "over_cap"

    @property
    def is_open(self) -> bool:
        return self in (RunOutcome.RUNNING, RunOutcome.NEEDS_YOU)


@dataclass(frozen=True)
class Schedule:
    id: str
    project_id: str
    folder: Path
    name: str
    cron: Cron
    goal: str
    # The JSON of a plan that is approved for every run.
    plan: str | None
    terms: RunTerms
    run_cap: Limits
    month_cap: Limits
    # Where it publishes proven work, if it does. Empty for the project's usual remote.
    remote: str | None
    # The mark of when it was saved or resumed. Nothing earlier is due.
    since: float
    # In a row.
    failures: int
    # Why it is paused. Empty if the user paused it.
    paused: str | None


@dataclass(frozen=True)
class ScheduleRun:
    id: int
    schedule_id: str
    started_at: float
    goal: Goal | None
    root: Task | None
    outcome: RunOutcome
    # Why it failed, or was not published.
    note: str
    # Everything that follows from its outcome has been done.
    is_settled: bool


def read_schedules(store: TaskStore, condition: str, *values: object) -> list[Schedule]:
    query = "SELECT schedules.*, path AS folder FROM schedules JOIN projects ON projects.id = project_id"
    return [_to_schedule(row) for row in store.database.rows(f"{query} WHERE {condition} ORDER BY name", *values)]


def read_runs(store: TaskStore, condition: str, *values: object, limit: int = -1) -> list[ScheduleRun]:
    """Returns runs, the newest first."""
    query = f"SELECT * FROM schedule_runs WHERE {condition} ORDER BY id DESC LIMIT ?"
    return [_to_run(store, row) for row in store.database.rows(query, *values, limit)]


def _to_schedule(row: sqlite3.Row) -> Schedule:
    parsed = {"folder": Path(row["folder"]), "cron": Cron(row["cron"]), "terms": RunTerms.parse(row["terms"])}
    caps = {name: Limits.model_validate_json(row[name]) for name in ("run_cap", "month_cap")}
    return Schedule(**{**row, **parsed, **caps})


def _to_run(store: TaskStore, row: sqlite3.Row) -> ScheduleRun:
    stored = row["outcome"] and RunOutcome(row["outcome"])
    if row["goal_id"] is None:
        return ScheduleRun(row["id"], row["schedule_id"], row["started_at"], None, None, stored, row["note"], True)
    goal = store.goal(row["goal_id"])
    # A run that could not go on is cancelled when the next one is due, and stays a failure.
    is_given_up = goal.state == GoalState.CANCELLED and stored == RunOutcome.FAILED
    outcome = RunOutcome.FAILED if is_given_up else _find_outcome(store, goal)
    is_settled = (outcome, goal.head) == (stored, row["settled_head"])
    note = row["note"] if is_settled else ""
    return ScheduleRun(
        row["id"], row["schedule_id"], row["started_at"], goal, store.task(goal.id), outcome, note, is_settled
    )


def _find_outcome(store: TaskStore, goal: Goal) -> RunOutcome:
    match goal.state:
        case GoalState.RUNNING:
            return RunOutcome.RUNNING
        case GoalState.DONE:
            assert goal.snapshot and goal.head
            tree_of = store.repository(goal).tree_of
            return RunOutcome.NOTHING_TO_DO if tree_of(goal.snapshot) == tree_of(goal.head) else RunOutcome.DONE
        case GoalState.CANCELLED:
            return RunOutcome.CANCELLED
        case GoalState.FAILED:
            return RunOutcome.FAILED
        case GoalState.PAUSED | GoalState.BLOCKED | GoalState.AWAITING_APPROVAL:
            # A pause has a reason only if it was not the user's own.
            return RunOutcome.FAILED if goal.state == GoalState.PAUSED and goal.reason else RunOutcome.NEEDS_YOU
