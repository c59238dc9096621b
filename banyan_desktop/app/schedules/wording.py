"""Schedules in a person's words, and the goals that are offered to start from."""

from datetime import datetime
from typing import NamedTuple

from banyan_desktop.app.schedules.records import RunOutcome, Schedule, ScheduleRun
from banyan_desktop.app.schedules.runs import MonthSpend
from banyan_desktop.app.views import wording
from banyan_desktop.kernel.budget.budgets import Cap, amount


class Starter(NamedTuple):
    title: str
    cron: str
    goal: str


_ELSE = "If there is nothing to do, change no file."
STARTERS = {
    "dependencies": Starter(
        "Update dependencies",
        "0 2 * * *",
        "Update the dependencies to their newest compatible versions, with the project's own package manager, and "
        f"mend what that breaks. Leave major versions alone. {_ELSE}",
    ),
    "flaky-tests": Starter(
        "Find flaky tests",
        "0 3 * * 6",
        "Find flaky tests. Run the suite five times, in another order each time if the runner can. Fix the cause of "
        f"each test that passes only sometimes, without skipping, retrying or weakening it. {_ELSE}",
    ),
    "coverage": Starter(
        "Cover untested code",
        "0 3 * * 0",
        "Add tests for the one module that matters most and is tested least. Each test must assert on behaviour, and "
        f"the code under test stays as it is. {_ELSE}",
    ),
    "digest": Starter(
        "Digest new notes",
        "0 7 * * 1",
        "Digest the new notes. For each note in this folder that DIGEST.md does not name yet, add its path and a "
        f"summary of two sentences at the top of DIGEST.md. {_ELSE}",
    ),
}
NOT_PUBLISHED = "It was not published."
_OUTCOMES = {
    RunOutcome.RUNNING: "Running",
    RunOutcome.NEEDS_YOU: "Needs you",
    RunOutcome.NOTHING_TO_DO: "Nothing to do",
    RunOutcome.FAILED: "Failed",
    RunOutcome.CANCELLED: "Cancelled",
    RunOutcome.OVER_CAP: "Skipped at its cap",
}


def describe_outcome(run: ScheduleRun) -> str:
    if run.outcome != RunOutcome.DONE or not run.root:
        return _OUTCOMES[run.outcome]
    is_held_back = run.note.startswith(NOT_PUBLISHED) and run.goal and not run.goal.result
    return wording.grade(run.root) + (" but not published" if is_held_back else "")


def describe_run(run: ScheduleRun) -> str:
    """Says what a run cost, and what became of its result."""
    spent = []
    if run.root and run.root.spent_tokens:
        dollars = f" ({amount('usd', run.root.spent_usd)})" if run.root.spent_usd else ""
        spent = [f"{wording.tokens(run.root.spent_tokens)} tokens{dollars}"]
    result = [wording.goal_state(run.goal)] if run.goal and run.outcome == RunOutcome.DONE else []
    return " · ".join(filter(None, [*spent, *result, run.note]))


def describe_time(moment: datetime) -> str:
    return f"{moment:%a} {wording.day(moment)}, {moment:%H:%M}"


def describe_caps(schedule: Schedule, spent: MonthSpend) -> str:
    month = (Cap(None, unit, limit, getattr(spent, unit)) for unit, limit in schedule.month_cap.by_unit.items())
    return f"At most {wording.limits(schedule.run_cap)} a run. This month: {', '.join(map(wording.against, month))}."


def describe_terms(schedule: Schedule) -> str:
    terms = schedule.terms
    plans = "Its plan is approved for every run" if schedule.plan else "Each plan waits for your approval"
    plans = "Its plans are approved without you" if terms.approves_plans and not schedule.plan else plans
    result = (
        "Results wait for you" if schedule.remote is None else "Each verified result replaces the last on its branch"
    )
    place = f" Its commands run only on {terms.machine}." if terms.machine else ""
    return f"{plans}. {result}.{place} It keeps the permissions that the project had when it was saved."
