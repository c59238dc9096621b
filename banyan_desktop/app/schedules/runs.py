"""Starts a schedule's runs. A run and its goal are stored in one transaction, so each due time has exactly one."""

from datetime import datetime
from typing import NamedTuple

from banyan_desktop.app.goals.work import GoalService
from banyan_desktop.app.schedules.records import RunOutcome, Schedule, ScheduleRun, read_runs, read_schedules
from banyan_desktop.errors import BanyanError, MissingFolderError
from banyan_desktop.kernel.budget import budgets, holds
from banyan_desktop.kernel.goals import lifecycle
from banyan_desktop.kernel.goals.plan import Plan
from banyan_desktop.kernel.state.limits import Limits
from banyan_desktop.kernel.state.task_store import TaskStore
from banyan_desktop.store.requests import RequestState

MAX_FAILURES = 3
# A mark further ahead than any time zone was made while the clock was wrong, and holds nothing back.
_FURTHEST_AHEAD = 2 * 86_400
# With less left than this, and than a run's own cap, a run would only stop to ask for more.
_LEAST_WORTH_STARTING = {"tokens": 50_000, "usd": 0.05}
_UNFINISHED = "goal_id IN (SELECT id FROM goals WHERE state NOT IN ('done', 'failed', 'cancelled'))"


class MonthSpend(NamedTuple):
    tokens: float
    usd: float


def find_last_due(store: TaskStore, schedule: Schedule, now: float) -> float:
    """Returns the mark up to which nothing more is due."""
    query = "SELECT max(due) FROM schedule_runs WHERE schedule_id = ? AND due <= ?"
    return max(schedule.since, store.database.value(query, schedule.id, now + _FURTHEST_AHEAD) or 0)


def sum_month(store: TaskStore, schedule: Schedule, now: float) -> MonthSpend:
    """Sums what the runs that began in this calendar month have spent."""
    first = datetime.fromtimestamp(now).replace(day=1, hour=0, minute=0, second=0, microsecond=0).timestamp()
    query = """SELECT total(spent_tokens), total(spent_usd) FROM schedule_runs AS runs
        JOIN tasks ON tasks.id = runs.goal_id WHERE schedule_id = ? AND runs.started_at >= ?"""
    return MonthSpend(*store.database.rows(query, schedule.id, first)[0])


def list_unfinished(store: TaskStore, schedule: Schedule) -> list[ScheduleRun]:
    return read_runs(store, f"schedule_id = ? AND {_UNFINISHED}", schedule.id)


def is_due(store: TaskStore, schedule: Schedule, now: float) -> bool:
    """Looks only at the latest time that has passed, so one run makes up for all that were missed."""
    return schedule.paused is None and schedule.cron.last_mark(now) > find_last_due(store, schedule, now)


def start(store: TaskStore, work: GoalService, schedule_id: str, now: float, *, by_hand: bool) -> ScheduleRun | None:
    """Starts a run if one is due, or `by_hand`. While an earlier one is unfinished, it starts none."""
    with store.database.transaction(durable=True):
        schedule = next(iter(read_schedules(store, "schedules.id = ?", schedule_id)), None)
        if schedule is None or not (by_hand or is_due(store, schedule, now)):
            return None
        unfinished = list_unfinished(store, schedule)
        if any(run.outcome.is_open or not run.is_settled for run in unfinished):
            return None
        for run in unfinished:
            assert run.goal
            lifecycle.cancel(store, run.goal.id)
        holds.settle_abandoned(store)
        columns = _create_goal(store, work, schedule, now)
        due = None if by_hand else schedule.cron.last_mark(now)
        run_id = store.database.insert("schedule_runs", schedule_id=schedule.id, due=due, started_at=now, **columns)
        if columns.get("outcome") == RunOutcome.FAILED:
            count_failure(store, schedule, columns["note"])
        store.journal.record("schedule.run", columns.get("goal_id"))
        return read_runs(store, "id = ?", run_id)[0]


def count_failure(store: TaskStore, schedule: Schedule, why: str) -> None:
    query = "UPDATE schedules SET failures = failures + 1 WHERE id = ? RETURNING failures"
    if any(failures >= MAX_FAILURES for (failures,) in store.database.rows(query, schedule.id)):
        store.database.update("schedules", schedule.id, paused=f"It failed {MAX_FAILURES} times in a row. {why}")


def _create_goal(store: TaskStore, work: GoalService, schedule: Schedule, now: float) -> dict[str, str]:
    """Returns the columns of the run: its goal, or why it has none."""
    spent, own = sum_month(store, schedule, now)._asdict(), schedule.run_cap.by_unit
    left = {unit: limit - spent[unit] for unit, limit in schedule.month_cap.by_unit.items()}
    for unit, limit in schedule.month_cap.by_unit.items():
        if left[unit] < min(_LEAST_WORTH_STARTING[unit], own.get(unit, limit), limit):
            note = f"This month's cap of {budgets.amount(unit, limit)} has too little left."
            return {"outcome": RunOutcome.OVER_CAP, "note": note}
    cap = schedule.run_cap.inheriting(Limits().changed(left | {"tokens": int(left["tokens"])}))
    try:
        goal_id = work.create_goal(schedule.folder, schedule.goal, cap)
    except MissingFolderError as error:
        advice = f"If it has moved, say where with “banyan project --moved-from {error.folder}” in its new place."
        return {"outcome": RunOutcome.FAILED, "note": f"{error} {advice}"}
    except BanyanError as error:
        return {"outcome": RunOutcome.FAILED, "note": str(error)}
    store.database.update("goals", goal_id, terms=schedule.terms.stored(), machine=schedule.terms.machine)
    if schedule.plan:
        store.database.update("goals", goal_id, supervised=False)
        lifecycle.propose(store, goal_id, Plan.model_validate_json(schedule.plan))
        # The plan has brought its own budget.
        budgets.set_limits(store, store.task(goal_id), cap.by_unit)
        store.requests.decide(store.requests.open(goal_id)[0].id, RequestState.APPROVED)
    return {"goal_id": goal_id}
