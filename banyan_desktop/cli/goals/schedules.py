"""Commands for standing work."""

import asyncio
import time
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal

import typer

from banyan_desktop.app.desktop import timer as system_timer
from banyan_desktop.app.goals.spending import read_caps
from banyan_desktop.app.schedules import wording
from banyan_desktop.app.schedules.records import ScheduleRun
from banyan_desktop.app.schedules.service import RUNS_IN_A_MONTH, ScheduleDraft, ScheduleView
from banyan_desktop.cli.commands import Commands
from banyan_desktop.cli.goals.driving import AutonomyOption
from banyan_desktop.cli.goals.running import run_to_its_end
from banyan_desktop.cli.options import AllowDownload, AsJson
from banyan_desktop.cli.output import show, show_notice, show_result
from banyan_desktop.cli.session import CliSession, cancel_on_signals
from banyan_desktop.errors import InputError
from banyan_desktop.kernel.goals.plan import read_plan
from banyan_desktop.settings.login_path import LoginPath

commands = Commands("schedule", "Standing work: goals that run by the clock.")
Amount = str | None


@commands.command()
def add(
    session: CliSession,
    name: str,
    cron: Annotated[str, typer.Option(metavar="EXPR", help="When, as five fields in local time, such as '0 2 * * *'.")],
    goal: Annotated[str | None, typer.Option(metavar="TEXT", help="What to do. It is planned for each run.")] = None,
    plan: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A plan, which this approves for every run.")
    ] = None,
    starter: Annotated[str | None, typer.Option(metavar="NAME", help=f"{', '.join(wording.STARTERS)}.")] = None,
    approve_plans: Annotated[bool, typer.Option("--approve-plans", help="Run each plan without asking.")] = False,
    publish: Annotated[bool, typer.Option("--publish", help="Open a pull request for verified work.")] = False,
    remote: Annotated[str, typer.Option(metavar="NAME", help="Where --publish pushes to.")] = "",
    max_tokens: Annotated[Amount, typer.Option(metavar="N", help="The cap of one run. Default: a goal's.")] = None,
    max_usd: Annotated[Amount, typer.Option(metavar="N", help="The same in dollars.")] = None,
    month_tokens: Annotated[
        Amount, typer.Option(metavar="N", help=f"The cap of a month. Default: that of {RUNS_IN_A_MONTH} runs.")
    ] = None,
    month_usd: Annotated[Amount, typer.Option(metavar="N", help="The same in dollars.")] = None,
    on: Annotated[str | None, typer.Option(metavar="MACHINE", help="Run its commands only on this machine.")] = None,
    autonomy: AutonomyOption = None,
) -> None:
    """Add a schedule to this project. It keeps the model and the permissions that are in force now."""
    banyan = session.banyan
    if [goal, plan, starter].count(None) != 2:
        raise InputError("Give one of --goal, --plan and --starter.")
    if starter is not None and starter not in wording.STARTERS:
        raise InputError(f"There is no starter “{starter}”. There are: {', '.join(wording.STARTERS)}.")
    if remote and not publish:
        raise InputError("--remote says where --publish pushes to. Give both, or neither.")
    folder = banyan.work.project(session.folder)
    draft = ScheduleDraft(
        name,
        cron,
        read_plan(plan) if plan else wording.STARTERS[starter].goal if starter else goal or "",
        banyan.connections.choose(session.connection, session.model),
        banyan.effective_settings(autonomy, folder).autonomy,
        session.model or "",
        approve_plans,
        read_caps(max_tokens, max_usd),
        read_caps(month_tokens, month_usd),
        remote if publish else None,
        None if on is None else banyan.machines.choose_one(on),
    )
    show(_format(_view(session, banyan.schedules.save(folder, draft).name)))
    if not system_timer.is_on(banyan.home):
        show_notice("Schedules run while the window or tray does. For other times, use “banyan schedule timer on”.")


@commands.command("list")
def list_schedules(session: CliSession, as_json: AsJson = False) -> None:
    """List this project's schedules, with the next time and the last run of each."""
    views = session.banyan.schedules.views(session.folder)
    facts = [
        {
            "name": view.schedule.name,
            "cron": view.schedule.cron.expression,
            "next": next(iter(view.upcoming), None),
            "last": _run_json(view.runs[0]) if view.runs else None,
            "paused": view.schedule.paused is not None,
        }
        for view in views
    ]
    show_result(as_json, facts, "\n\n".join(map(_format, views)) or "This project has no schedule.")


@commands.command()
def history(session: CliSession, name: str, as_json: AsJson = False) -> None:
    """List a schedule's runs, the newest first."""
    runs = _view(session, name).runs
    show_result(as_json, list(map(_run_json, runs)), "\n".join(map(_format_run, runs)) or "It has not run yet.")


@commands.command()
def run(session: CliSession, name: str, yes: AllowDownload = False, as_json: AsJson = False) -> None:
    """Run a schedule now, or go on with its unfinished run. The exit codes are those of “banyan run”."""
    banyan = session.banyan
    goal_id = banyan.schedule_clock.start_now(banyan.schedules.find(session.folder, name), time.time())
    run_to_its_end(session, goal_id, yes=yes, as_json=as_json)


@commands.command()
def pause(session: CliSession, name: str) -> None:
    """Start no more runs of a schedule."""
    session.banyan.schedules.set_paused(session.banyan.schedules.find(session.folder, name), True)


@commands.command()
def resume(session: CliSession, name: str) -> None:
    """Go on with a paused schedule, from its next time."""
    session.banyan.schedules.set_paused(session.banyan.schedules.find(session.folder, name), False)


@commands.command()
def remove(session: CliSession, name: str) -> None:
    """Remove a schedule. Its goals and their results stay."""
    session.banyan.schedules.remove(session.banyan.schedules.find(session.folder, name))


@commands.command()
def timer(session: CliSession, state: Annotated[Literal["on", "off"] | None, typer.Argument()] = None) -> None:
    """Show or set whether the system starts due schedules while Banyan is closed."""
    if state:
        (system_timer.turn_on if state == "on" else system_timer.turn_off)(session.banyan.home)
    show(f"The timer is {'on' if system_timer.is_on(session.banyan.home) else 'off'}.")


@commands.command()
def tick(session: CliSession) -> None:
    """Run what is due, in every project. The timer calls this."""
    if not session.banyan.has_schedules():
        return
    from banyan_desktop.app.runtime.runner import Overrides, Runner
    from banyan_desktop.app.runtime.schedule_loop import run_due

    async def run_all() -> None:
        cancel_on_signals()
        runner = Runner(session.banyan, Overrides(), lambda live: show_notice(live.text) if live.is_notice else None)
        with suppress(asyncio.CancelledError):
            try:
                await run_due(session.banyan, runner, show_notice)
            finally:
                await runner.close()

    # A timer does not have the shell's PATH or keys.
    LoginPath().adopt(session.banyan.settings.load().key_variables)
    asyncio.run(run_all())


def _view(session: CliSession, name: str) -> ScheduleView:
    schedules = session.banyan.schedules
    wanted = schedules.find(session.folder, name)
    return next(view for view in schedules.views(session.folder) if view.schedule.id == wanted.id)


def _format(view: ScheduleView) -> str:
    schedule = view.schedule
    upcoming = f"Next: {'; '.join(map(wording.describe_time, view.upcoming))}."
    lines = [
        upcoming if schedule.paused is None else f"Paused. {schedule.paused}".strip(),
        wording.describe_caps(schedule, view.spent_this_month),
        wording.describe_terms(schedule),
        *(f"Last: {_format_run(run)}" for run in view.runs[:1]),
    ]
    return "\n  ".join([f"{schedule.name}: {schedule.cron.words}", *lines])


def _format_run(run: ScheduleRun) -> str:
    when = wording.describe_time(datetime.fromtimestamp(run.started_at))
    facts = [when, wording.describe_outcome(run), wording.describe_run(run), run.goal.id if run.goal else ""]
    return " · ".join(filter(None, facts))


def _run_json(run: ScheduleRun) -> dict[str, object]:
    return {
        "goal": run.goal and run.goal.id,
        "state": run.goal.state if run.goal else "failed",
        "proof": run.root and run.root.proof,
        "outcome": run.outcome,
        "note": run.note or None,
        "started_at": datetime.fromtimestamp(run.started_at).astimezone(),
        "spent": {"tokens": run.root.spent_tokens if run.root else 0, "usd": run.root.spent_usd if run.root else 0},
    }
