"""Commands that call a model: planning, running and the demo."""

import sys
from pathlib import Path
from textwrap import indent
from typing import Annotated, Any, NoReturn

import typer

from banyan_desktop.app.goals.spending import read_caps
from banyan_desktop.app.schedules.records import RunOutcome
from banyan_desktop.app.views import wording
from banyan_desktop.cli.commands import Commands
from banyan_desktop.cli.goals import reports
from banyan_desktop.cli.goals.driving import (
    EXIT_CODES,
    AutonomyOption,
    MaxTokens,
    MaxUsd,
    drive,
    prepare_model,
    show_goal,
)
from banyan_desktop.cli.options import AllowDownload, AsJson, Reference
from banyan_desktop.cli.output import show, show_notice
from banyan_desktop.cli.session import CliSession
from banyan_desktop.kernel.state.records import Effort, GoalPhase, GoalState, Recipe
from banyan_desktop.settings.config import MAX_WORKERS, Autonomy
from banyan_desktop.store.request_payloads import SetupTrust

commands = Commands()


@commands.command()
def chat(
    session: CliSession,
    goal: str,
    max_tokens: MaxTokens = None,
    max_usd: MaxUsd = None,
    effort: Annotated[Effort | None, typer.Option(help="Default: the planner proposes one.")] = None,
    autonomy: AutonomyOption = None,
    yes: AllowDownload = False,
    as_json: AsJson = False,
) -> None:
    """Plan a goal, which may begin with an issue's address. The tree waits for approval."""
    folder = session.banyan.work.project(session.folder)
    caps = read_caps(max_tokens, max_usd)
    goal = session.banyan.publishing.expand_issue(goal)
    _ask_about_trust(session, folder)
    chosen = prepare_model(session, yes, wants_leads=effort not in (None, Effort.LIGHT))
    _plan(session, session.banyan.recipes.create_goal(folder, goal, caps, effort, chosen), autonomy, as_json)


@commands.command()
def replan(
    session: CliSession,
    feedback: Annotated[str, typer.Argument(help="What should be different.")] = "",
    reference: Annotated[str, typer.Option("--goal", "--task", metavar="ID")] = "root",
    yes: AllowDownload = False,
    as_json: AsJson = False,
) -> None:
    """Ask for a new plan. Once a goal is under way, “run” plans again what is unfinished of it, or of one task."""
    task = session.find_task(reference)
    prepare_model(session, yes, session.banyan.choose_model_for(task.goal_id, session.connection, session.model))
    session.banyan.work.replan(task.id, feedback)
    _plan(session, task.goal_id, None, as_json)


@commands.command()
def run(
    session: CliSession,
    reference: Reference = "root",
    workers: Annotated[int | None, typer.Option(min=1, max=MAX_WORKERS, help="Tasks that run at once.")] = None,
    max_units: Annotated[int | None, typer.Option(min=1, help="Stop after this many tasks have finished.")] = None,
    wait: Annotated[
        bool, typer.Option("--wait", help="Wait for your answers, and sit out a provider's outage.")
    ] = False,
    on: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Run its commands and checks only on this machine. here undoes it."),
    ] = None,
    autonomy: AutonomyOption = None,
    yes: AllowDownload = False,
    as_json: AsJson = False,
) -> None:
    """Run or resume a goal until nothing can move. Exit code 0: done; 1: a task failed; 4: it needs you."""
    options = {"autonomy": autonomy, "workers": workers, "max_units": max_units, "stay": wait}
    goal_id = session.find_goal_id(reference)
    if on is not None:
        session.banyan.machines.pin(goal_id, on)
    run_to_its_end(session, goal_id, yes=yes, as_json=as_json, **options)


def run_to_its_end(session: CliSession, goal_id: str, *, yes: bool, as_json: bool, **options: Any) -> NoReturn:
    """Drives a goal with the options of `drive`, prints it, and exits with its code."""
    banyan = session.banyan
    goal = banyan.work.goal(goal_id)
    if goal.state in (GoalState.RUNNING, GoalState.PAUSED, GoalState.BLOCKED):
        chosen = banyan.choose_model_for(goal_id, session.connection, session.model)
        prepare_model(session, yes, chosen, wants_leads=goal.is_thorough)
    banyan.work.resume(goal_id)
    drive(session, goal_id, **options)
    goal = banyan.work.goal(goal_id)
    stopped = goal.is_conversation and goal.state.ended and bool(goal.reason)
    unreviewed = goal.recipe == Recipe.REVIEW and not banyan.views.goal(goal_id).review.complete
    code = EXIT_CODES.get(goal.state, 1 if stopped or unreviewed else 0)
    if goal.state == GoalState.RUNNING:
        # Stopped by --max-units. Left as running, the window would take it up.
        banyan.work.pause(goal_id)
        code = 1 if banyan.work.has_failed_task(goal_id) else 0
    show_goal(banyan, goal_id, as_json)
    if goal.terms and (scheduled := banyan.schedule_clock.settle(goal_id)) and scheduled.outcome == RunOutcome.DONE:
        published = banyan.publishing.latest(goal_id)
        if said := published.summary if published else scheduled.note:
            show_notice(said)
    raise typer.Exit(code)


@commands.command()
def demo(
    session: CliSession,
    directory: Annotated[Path | None, typer.Argument(metavar="[DIR]", help="A new folder for the sample.")] = None,
    yes: AllowDownload = False,
) -> None:
    """Take the sample project from its goal to a verified result, on the configured model."""
    banyan = session.banyan
    prepare_model(session, yes, is_elsewhere=True)
    folder, goal = banyan.work.copy_sample(directory)
    show_notice(f"The sample is in {folder}.\nGoal: {goal}")
    goal_id = banyan.work.create_goal(folder, goal)
    drive(session, goal_id, plan_only=True)
    if banyan.work.goal(goal_id).state == GoalState.AWAITING_APPROVAL:
        show_notice("The demo approves its own plan.")
        banyan.inbox.approve(banyan.inbox.of_task(goal_id).id)
    drive(session, goal_id)
    show(reports.format_result(banyan, goal_id))
    raise typer.Exit(EXIT_CODES.get(banyan.work.goal(goal_id).state, 0))


def _ask_about_trust(session: CliSession, folder: Path) -> None:
    """Asks at the terminal, if there is one. Otherwise the goal waits for the request to be decided."""
    banyan = session.banyan
    if not sys.stdin or not sys.stdin.isatty():
        return
    banyan.extensions.read_and_ask_for_trust(folder)
    for view in banyan.views.requests():
        if isinstance(view.request.payload, SetupTrust) and view.folder == folder:
            for name, text in banyan.inbox.particulars(view.request).items():
                show_notice(f"{name}:\n{indent(text, '  ')}")
            is_trusted = typer.confirm(wording.visible(view.request.summary), err=True)
            if is_trusted:
                banyan.inbox.approve(view.request.id)
            else:
                banyan.inbox.deny(view.request.id)


def _plan(session: CliSession, goal_id: str, autonomy: Autonomy | None, as_json: bool) -> None:
    drive(session, goal_id, autonomy=autonomy, plan_only=True)
    goal = session.banyan.work.goal(goal_id)
    show_goal(session.banyan, goal_id, as_json)
    raise typer.Exit(EXIT_CODES.get(goal.state, 0) if goal.phase == GoalPhase.PLANNING else 0)
