"""Use cases for making, changing and reading schedules."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from banyan_desktop.app.goals.work import GoalService
from banyan_desktop.app.schedules import runs
from banyan_desktop.app.schedules.records import Schedule, ScheduleRun, read_runs, read_schedules
from banyan_desktop.app.schedules.runs import MonthSpend
from banyan_desktop.app.schedules.timing import Cron
from banyan_desktop.app.setup.connections import ChosenConnection
from banyan_desktop.app.setup.extensions import Extensions
from banyan_desktop.errors import InputError
from banyan_desktop.kernel.goals import lifecycle
from banyan_desktop.kernel.goals.plan import MAX_TEXT, Plan
from banyan_desktop.kernel.state import rules
from banyan_desktop.kernel.state.limits import Limits
from banyan_desktop.kernel.state.task_store import TaskStore
from banyan_desktop.kernel.state.terms import RunTerms, list_permissions
from banyan_desktop.settings.config import Autonomy
from banyan_desktop.store.journal import new_id
from banyan_desktop.workspace.results.pushing import choose_remote

MAX_SCHEDULES, MAX_NAME = 100, 100
# Unless a month's cap is given, it is that of this many runs.
RUNS_IN_A_MONTH = 5
_HISTORY = 60


@dataclass(frozen=True)
class ScheduleDraft:
    name: str
    cron: str
    work: str | Plan
    chosen: ChosenConnection
    autonomy: Autonomy
    # Empty for the connection's own.
    model: str = ""
    approves_plans: bool = False
    run_cap: Limits | None = None
    month_cap: Limits | None = None
    # Where to publish proven work, if anywhere. Empty for the project's usual remote.
    remote: str | None = None
    # The one machine on which its commands run, if any.
    machine: str | None = None


@dataclass(frozen=True)
class ScheduleView:
    schedule: Schedule
    # The next three times, or none while it is paused.
    upcoming: list[datetime]
    # The newest first.
    runs: list[ScheduleRun]
    spent_this_month: MonthSpend


class Schedules:
    def __init__(
        self, store: TaskStore, work: GoalService, extensions: Extensions, redact: Callable[[str], str]
    ) -> None:
        self._store, self._work, self._extensions, self._redact = store, work, extensions, redact

    def save(self, folder: Path, draft: ScheduleDraft, *, replacing: str = "") -> Schedule:
        """Adds a schedule, or changes the one with the id `replacing`. It gets the project's permissions of now."""
        store, folder, name = self._store, self._work.project(folder), " ".join(draft.name.split())
        if not name or len(name) > MAX_NAME or not name.isprintable():
            raise InputError(f"Give the schedule a name of at most {MAX_NAME} characters.")
        cron = Cron.parse(draft.cron)
        columns = {"name": name, "cron": cron.expression, "since": cron.mark_of(time.time())}
        columns |= self._describe_work(folder, draft)
        with store.database.transaction(durable=True):
            project_id = store.open_project(folder)
            others = read_schedules(store, "project_id = ? AND schedules.id != ?", project_id, replacing)
            if any(other.name == name for other in others):
                raise InputError(f"This project has a schedule “{name}” already.")
            if len(others) >= MAX_SCHEDULES:
                raise InputError(f"A project may have {MAX_SCHEDULES} schedules.")
            if replacing:
                store.database.update("schedules", replacing, **columns)
                # Its earlier marks may be on another kind of clock. `since` keeps them from coming due again.
                store.database.execute("UPDATE schedule_runs SET due = NULL WHERE schedule_id = ?", replacing)
            else:
                store.database.insert("schedules", id=new_id(), project_id=project_id, **columns)
            store.journal.record("schedule.changed", None)
        return self.find(folder, name)

    def find(self, folder: Path, name: str) -> Schedule:
        known = read_schedules(self._store, "path = ?", str(folder))
        if found := next((one for one in known if one.name == " ".join(name.split())), None):
            return found
        there = f" There are: {', '.join(one.name for one in known)}." if known else ""
        raise InputError(f"{folder} has no schedule “{name}”.{there}")

    def views(self, folder: Path | None) -> list[ScheduleView]:
        """Returns one project's schedules, or with None those of all."""
        store, now = self._store, time.time()
        return [
            ScheduleView(
                one,
                [] if one.paused is not None else one.cron.list_next(now, 3, after=runs.find_last_due(store, one, now)),
                read_runs(store, "schedule_id = ?", one.id, limit=_HISTORY),
                runs.sum_month(store, one, now),
            )
            for one in read_schedules(store, "?1 IS NULL OR path = ?1", folder and str(folder))
        ]

    def set_paused(self, schedule: Schedule, paused: bool) -> None:
        """Pauses or resumes. What was due during a pause is not made up for."""
        resumed = {"paused": None, "failures": 0, "since": schedule.cron.mark_of(time.time())}
        with self._store.database.transaction(durable=True):
            self._store.database.update("schedules", schedule.id, **({"paused": ""} if paused else resumed))
            self._store.journal.record("schedule.changed", None)

    def remove(self, schedule: Schedule) -> None:
        """Removes a schedule. Its goals and their results stay."""
        with self._store.database.transaction(durable=True):
            self._store.database.execute("DELETE FROM schedules WHERE id = ?", schedule.id)
            self._store.journal.record("schedule.changed", None)

    def _describe_work(self, folder: Path, draft: ScheduleDraft) -> dict[str, object]:
        settings, setup = self._work.settings_for(folder), self._extensions.read_and_ask_for_trust(folder)
        plan = draft.work if isinstance(draft.work, Plan) else None
        text = self._redact(draft.work.goal if isinstance(draft.work, Plan) else draft.work).strip()
        if not text or len(text) > MAX_TEXT:
            raise InputError(f"Say what you want done, in at most {MAX_TEXT:,} characters.")
        if plan:
            plan.require_agents(setup.executors)
        if draft.remote is not None:
            choose_remote(folder, draft.remote)
        usual = lifecycle.default_budget(settings.limits).changed(plan.budget.by_unit if plan else {})
        run_cap = Limits(tokens=usual.tokens, usd=usual.usd).changed(draft.run_cap.by_unit if draft.run_cap else {})
        month_cap = Limits().changed({unit: RUNS_IN_A_MONTH * limit for unit, limit in run_cap.by_unit.items()})
        month_cap = month_cap.changed(draft.month_cap.by_unit if draft.month_cap else {})
        saved = rules.of_project(self._store, self._store.open_project(folder))
        allowed = list_permissions(settings, folder, [one.rule for one in saved if not one.goal_id], setup.servers)
        approves = draft.approves_plans or draft.autonomy.at_least(Autonomy.AUTO_ACCEPT)
        terms = RunTerms(draft.chosen.saved_as, draft.model, draft.autonomy, approves, tuple(allowed), draft.machine)
        return {
            "goal": text.encode(errors="replace").decode(),
            "plan": plan and plan.model_dump_json(exclude_unset=True),
            "terms": terms.stored(),
            "run_cap": run_cap.model_dump_json(),
            "month_cap": month_cap.model_dump_json(),
            "remote": draft.remote,
        }
