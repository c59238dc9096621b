"""Moves every schedule on: settles the runs that have ended, starts those that are due, and sums them up.

Any process may do this at any moment, and a kill in between only delays it.
"""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field

from filelock import FileLock, Timeout

from banyan_desktop.app.goals.publishing import Publishing, UncheckedBranchError
from banyan_desktop.app.goals.work import GoalService
from banyan_desktop.app.schedules import runs
from banyan_desktop.app.schedules.records import RunOutcome, Schedule, ScheduleRun, read_runs, read_schedules
from banyan_desktop.app.schedules.wording import NOT_PUBLISHED, describe_outcome
from banyan_desktop.app.views import wording
from banyan_desktop.app.views.announcements import Announcement
from banyan_desktop.errors import BanyanError
from banyan_desktop.kernel.budget import budgets
from banyan_desktop.kernel.results import results
from banyan_desktop.kernel.state.records import Goal, GoalState
from banyan_desktop.kernel.state.task_store import TaskStore
from banyan_desktop.store.request_payloads import BudgetIncrease

# The summary waits for runs that are due this soon, but not longer than a night.
_SOON_SECONDS, _NIGHT_SECONDS = 3 * 3600, 8 * 3600
_MOST_SUMMED = 4
_MAY_HAVE_CHANGED = """EXISTS (SELECT 1 FROM goals WHERE goals.id = goal_id AND state != 'running'
    AND (outcome IS NULL OR head IS NOT settled_head OR state != replace(outcome, 'nothing_to_do', 'done')))"""


@dataclass
class Tick:
    # The scheduled goals that can move.
    running: list[str] = field(default_factory=list)
    # Those that were due, and have no goal.
    not_started: list[tuple[Schedule, ScheduleRun]] = field(default_factory=list)


class ScheduleClock:
    def __init__(self, store: TaskStore, work: GoalService, publishing: Publishing) -> None:
        self._store, self._work, self._publishing = store, work, publishing

    def tick(self, now: float) -> Tick:
        store, tick = self._store, Tick()
        for schedule in read_schedules(store, "1"):
            self._settle_all(schedule)
            is_due = runs.is_due(store, schedule, now)
            run = runs.start(store, self._work, schedule.id, now, by_hand=False) if is_due else None
            if run and not run.goal:
                tick.not_started.append((schedule, run))
            goals = (run.goal for run in runs.list_unfinished(store, schedule) if run.goal)
            tick.running += [goal.id for goal in goals if self._can_move(goal)]
        return tick

    def start_now(self, schedule: Schedule, now: float) -> str:
        """Starts a run, and returns its goal's id. If one is unfinished, it returns that one's."""
        self._settle_all(schedule, patience=-1)
        run = runs.start(self._store, self._work, schedule.id, now, by_hand=True)
        run = run or read_runs(self._store, "schedule_id = ? AND goal_id NOT NULL", schedule.id, limit=1)[0]
        if run.goal is None:
            raise (OverCapError if run.outcome == RunOutcome.OVER_CAP else BanyanError)(run.note)
        return run.goal.id

    def settle(self, goal_id: str) -> ScheduleRun | None:
        """Does what follows from the outcome of a goal, and returns its run, if it is a schedule's."""
        its = "schedules.id = (SELECT schedule_id FROM schedule_runs WHERE goal_id = ?)"
        for schedule in read_schedules(self._store, its, goal_id):
            self._settle_all(schedule, patience=-1)
        return next(iter(read_runs(self._store, "goal_id = ?", goal_id)), None)

    def sum_up(self, now: float) -> Announcement | None:
        """Returns one notification of the runs since the last, once they are all over. Quiet runs get none."""
        store, untold = self._store, "NOT is_told AND outcome NOT NULL"
        if not store.database.value(f"SELECT 1 FROM schedule_runs WHERE {untold}"):
            return None
        with store.database.transaction():
            ended, schedules = read_runs(store, untold), {one.id: one for one in read_schedules(store, "1")}
            is_waiting = any(self._has_more_soon(one, now) for one in schedules.values())
            if not ended or (is_waiting and 0 <= now - ended[-1].started_at < _NIGHT_SECONDS):
                return None
            store.database.execute(f"UPDATE schedule_runs SET is_told = 1 WHERE {untold}")
        notable = [run for run in ended if run.outcome not in (RunOutcome.NOTHING_TO_DO, RunOutcome.CANCELLED)]
        if not notable:
            return None
        counts = Counter(describe_outcome(run).lower() for run in notable)
        latest = {run.schedule_id: run for run in reversed(notable)}
        lines = [
            f"{schedules[key].name}: {describe_outcome(run)}{', and paused' if schedules[key].paused else ''}"
            for key, run in latest.items()
        ]
        title = "Schedules: " + ", ".join(f"{count} {words}" for words, count in counts.items())
        return Announcement(title, wording.visible("\n".join(lines[:_MOST_SUMMED])), None, "")

    def _has_more_soon(self, schedule: Schedule, now: float) -> bool:
        if any(run.outcome == RunOutcome.RUNNING for run in runs.list_unfinished(self._store, schedule)):
            return True
        return schedule.paused is None and schedule.cron.list_next(now, 1)[0].timestamp() < now + _SOON_SECONDS

    def _settle_all(self, schedule: Schedule, patience: float = 0) -> None:
        def list_unsettled() -> list[ScheduleRun]:
            found = read_runs(self._store, f"schedule_id = ? AND {_MAY_HAVE_CHANGED}", schedule.id)
            return [run for run in reversed(found) if not run.outcome.is_open and not run.is_settled]

        if list_unsettled():
            lock = FileLock(self._store.database.path.parent / "locks" / f"schedule-{schedule.id}", timeout=patience)
            with suppress(Timeout), lock:
                for run in list_unsettled():
                    self._settle(schedule, run)

    def _settle(self, schedule: Schedule, run: ScheduleRun) -> None:
        store, goal = self._store, run.goal
        assert goal and run.root
        note = (goal.reason or "").partition("\n\n")[0] if run.outcome == RunOutcome.FAILED else ""
        has_failed = run.outcome == RunOutcome.FAILED
        if run.outcome == RunOutcome.DONE and schedule.remote is not None and not goal.result:
            try:
                note = self._publish(run, schedule.remote)
            except BanyanError as error:
                note, has_failed = f"{NOT_PUBLISHED} {error}", not isinstance(error, UncheckedBranchError)
        with store.database.transaction(durable=True):
            if run.outcome == RunOutcome.DONE:
                self._discard_earlier(run)
            if has_failed:
                runs.count_failure(store, schedule, note)
            elif run.outcome != RunOutcome.CANCELLED:
                store.database.update("schedules", schedule.id, failures=0)
            settled = {"outcome": run.outcome, "note": note, "settled_head": goal.head, "is_told": False}
            store.database.update("schedule_runs", run.id, **settled)
            store.journal.record("schedule.settled", goal.id)

    def _publish(self, run: ScheduleRun, remote: str) -> str:
        """Returns the run's note."""
        assert run.goal and run.root
        if not run.root.verified:
            return f"{NOT_PUBLISHED} It is not verified."
        if self._publishing.latest(run.goal.id):
            return f"{NOT_PUBLISHED} It has been followed up, so look at it first."
        return self._publishing.publish(run.goal.id, remote, only_as_checked=True).note

    def _can_move(self, goal: Goal) -> bool:
        if goal.state == GoalState.BLOCKED:
            waits = (request.payload for request in self._store.requests.open(goal.id))
            return any(isinstance(one, BudgetIncrease) and one.day not in (None, budgets.today()) for one in waits)
        is_approved = goal.state == GoalState.AWAITING_APPROVAL and bool(goal.terms and goal.terms.approves_plans)
        return goal.state == GoalState.RUNNING or is_approved

    def _discard_earlier(self, run: ScheduleRun) -> None:
        """Sets aside the schedule's earlier results that still wait. They can be merged all the same."""
        waiting = "goal_id IN (SELECT id FROM goals WHERE state = 'done' AND result IS NULL)"
        condition = f"schedule_id = ? AND id < ? AND outcome = 'done' AND {waiting}"
        for earlier in read_runs(self._store, condition, run.schedule_id, run.id):
            assert earlier.goal
            results.discard(self._store, earlier.goal.id)
            self._store.database.update("schedule_runs", earlier.id, note="A later run's result took its place.")


class OverCapError(BanyanError):
    exit_code = 4
