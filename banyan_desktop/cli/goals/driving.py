"""Prepares the model and drives a goal, printing its progress. The commands that call a model share this."""

import asyncio
from contextlib import suppress
from typing import Annotated

import typer

from banyan_desktop.app.banyan import Banyan
from banyan_desktop.app.goals.recipes import STAYS_LIGHT
from banyan_desktop.app.setup.connections import ChosenConnection
from banyan_desktop.app.views import wording
from banyan_desktop.cli.goals import reports
from banyan_desktop.cli.output import show, show_json, show_notice
from banyan_desktop.cli.session import WAITING_FOR_PERSON, CliSession, cancel_on_signals
from banyan_desktop.cli.setup.connections import install_missing
from banyan_desktop.kernel.run.context import LiveText
from banyan_desktop.kernel.state.records import GoalState
from banyan_desktop.settings.config import Autonomy
from banyan_desktop.store.journal import FOLLOW_SECONDS
from banyan_desktop.text import plural

AutonomyOption = Annotated[Autonomy | None, typer.Option("--autonomy", help="What runs without asking.")]
MaxTokens = Annotated[str | None, typer.Option("--max-tokens", metavar="N", help="The goal's cap, planning included.")]
MaxUsd = Annotated[str | None, typer.Option("--max-usd", metavar="N", help="The same in dollars.")]
_SHOWN_EVENTS = ("check", "budget.warning", "goal.grown", "task.split", "decision", "request.opened")
EXIT_CODES = {
    GoalState.FAILED: 1,
    GoalState.CANCELLED: 1,
    GoalState.AWAITING_APPROVAL: WAITING_FOR_PERSON,
    GoalState.BLOCKED: WAITING_FOR_PERSON,
    GoalState.PAUSED: WAITING_FOR_PERSON,
}


def prepare_model(
    session: CliSession,
    yes: bool,
    chosen: ChosenConnection | None = None,
    *,
    wants_leads: bool = False,
    is_elsewhere: bool = False,
) -> ChosenConnection:
    """Chooses the model, downloads it if need be, and prints what the user should know before it runs.

    With `is_elsewhere`, the work is not in the current folder, whose set-up is then not read.
    """
    connections = session.banyan.connections
    chosen = chosen or connections.choose(session.connection, session.model)
    install_missing(chosen, yes=yes)
    show_notice(f"Model: {connections.describe(chosen)}.")
    if not session.banyan.sandbox.working:
        show_notice(
            f"WARNING: no sandbox. Commands and checks can touch anything you can. {session.banyan.sandbox.problem}"
        )
    if session.folder.is_dir():
        setup = session.banyan.extensions.read(None if is_elsewhere else session.folder)
        kinds = ", ".join(dict.fromkeys(wording.PARTS[part.kind] for part in setup.waiting))
        for problem in (*setup.own.problems, *setup.project.problems):
            show_notice(problem)
        if left_out := len(setup.project.unsupported):
            show_notice(
                f"Unsupported in the project's set-up: {plural(left_out, 'item')}. See “banyan extensions list”."
            )
        if kinds:
            show_notice(f"Not used until you agree with “banyan trust”: {kinds}.")
    if wants_leads and chosen.connection.compact:
        show_notice(STAYS_LIGHT)
    return chosen


def show_goal(banyan: Banyan, goal_id: str, as_json: bool) -> None:
    view = banyan.views.goal(goal_id)
    if view.goal.state in (GoalState.FAILED, GoalState.PAUSED) and view.goal.reason:
        show_notice(wording.abridged(view.goal.reason))
    if as_json:
        show_json(reports.goal_json(view))
    else:
        show(reports.format_goal(view, with_reason=False) + reports.format_overlaps(banyan, goal_id))


def try_plan(session: CliSession, goal_id: str) -> None:
    from banyan_desktop.app.runtime.runner import Overrides, Runner

    async def try_it() -> None:
        # The plan is stored, so an interruption only cuts the trial short.
        cancel_on_signals()
        runner = Runner(session.banyan, Overrides(), ProgressPrinter(session.banyan, goal_id).on_live)
        with suppress(asyncio.CancelledError):
            try:
                await runner.try_plan(goal_id)
            finally:
                await runner.close()

    asyncio.run(try_it())


def drive(
    session: CliSession,
    goal_id: str,
    *,
    autonomy: Autonomy | None = None,
    workers: int | None = None,
    max_units: int | None = None,
    plan_only: bool = False,
    stay: bool = False,
) -> None:
    """Runs a goal until nothing can move, or follows the process that runs it. A signal pauses it and exits."""
    from banyan_desktop.app.runtime.runner import Overrides, Runner

    banyan = session.banyan
    printer = ProgressPrinter(banyan, goal_id)
    runner = Runner(banyan, Overrides(session.connection, session.model, autonomy, workers), printer.on_live)
    received: list[int] = []

    async def follow() -> None:
        nonlocal received
        received = cancel_on_signals()
        try:
            following = False
            while not await runner.drive(goal_id, plan_only=plan_only, max_units=max_units, stay=stay):
                if not following:
                    show_notice("Another Banyan process is running this goal. Following it.")
                following = True
                printer.catch_up()
                if banyan.work.goal(goal_id).state != GoalState.RUNNING:
                    return
                await asyncio.sleep(FOLLOW_SECONDS)
        except asyncio.CancelledError:
            if not banyan.views.goal(goal_id).driven and banyan.work.pause(goal_id):
                show_notice(f"Paused. Go on with “banyan run {goal_id}”.")
        finally:
            with suppress(asyncio.CancelledError):
                await runner.close()

    with banyan.activity.listening(printer.catch_up):
        asyncio.run(follow())
    if received:
        raise typer.Exit(128 + received[0])


class ProgressPrinter:
    """Prints a goal's notable journal events on standard error."""

    def __init__(self, banyan: Banyan, goal_id: str) -> None:
        self._banyan, self._goal_id = banyan, goal_id
        self._seen = banyan.activity.latest_id()

    def catch_up(self) -> None:
        for event in self._banyan.activity.events_since(self._seen):
            self._seen = event.id
            ended = event.kind == "task.state" and event.data["state"] in ("done", "failed")
            rejected = event.kind == "attempt" and event.data["outcome"] != "passed"
            is_shown = (
                ended or rejected or event.kind in _SHOWN_EVENTS or event.data.get("step_kind") in ("intent", "aside")
            )
            if is_shown and event.goal_id == self._goal_id and event.task_id:
                entry = self._banyan.activity.entry(event, self._name(event.task_id))
                line = " ".join(f"{entry.headline} {entry.details.get('command', '')}".split())
                if line:
                    show_notice(f"[{entry.title}] {line if line.startswith('Warning') else line[:160]}")

    def on_live(self, live: LiveText) -> None:
        if live.is_notice and live.text:
            show_notice(f"[{self._name(live.task_id)}] {live.text}")

    def _name(self, task_id: str) -> str:
        return "goal" if task_id == self._goal_id else self._banyan.work.task(task_id).key
