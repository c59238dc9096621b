"""Commands that look at a goal or steer it, without running anything."""

from datetime import UTC, datetime
from pathlib import Path
from textwrap import indent
from typing import Annotated, Any

import typer

from banyan_desktop.app.reports.markdown import as_markdown
from banyan_desktop.app.reports.report import read_report
from banyan_desktop.app.views.journal import JournalEntry
from banyan_desktop.cli.commands import Commands
from banyan_desktop.cli.goals import reports
from banyan_desktop.cli.goals.driving import try_plan
from banyan_desktop.cli.options import AsJson, Reference
from banyan_desktop.cli.output import show, show_json, show_result
from banyan_desktop.cli.session import CliSession
from banyan_desktop.errors import InputError
from banyan_desktop.kernel.goals.plan import read_plan

commands = Commands()


@commands.command()
def plan(
    session: CliSession,
    file: Path,
    replace: Annotated[str | None, typer.Option(metavar="ID", help="Replace this goal's plan, even mid-run.")] = None,
    as_json: AsJson = False,
) -> None:
    """Load a plan file and try its checks, with no model call. The tree waits for approval."""
    if replace:
        goal_id = session.find_goal_id(replace)
        session.banyan.work.revise_plan(goal_id, read_plan(file))
    else:
        goal_id = session.banyan.work.load_plan(session.folder, file)
    try_plan(session, goal_id)
    status(session, goal_id, as_json)


@commands.command()
def export_plan(session: CliSession, reference: Reference = "root") -> None:
    """Print a goal's plan as a plan file, to edit and load with “plan --replace”."""
    show_json(session.banyan.work.plan_of(session.find_goal_id(reference)).model_dump(exclude_defaults=True))


@commands.command()
def status(session: CliSession, reference: Reference = "root", as_json: AsJson = False) -> None:
    """Show a goal's task tree."""
    view = session.banyan.views.goal(session.find_goal_id(reference))
    if as_json:
        show_json(reports.goal_json(view))
    else:
        show(reports.format_goal(view) + reports.format_overlaps(session.banyan, view.goal.id))


@commands.command("goals")
def list_goals(
    session: CliSession,
    words: Annotated[list[str] | None, typer.Argument(help="Only those that have all of these words.")] = None,
    as_json: AsJson = False,
) -> None:
    """List or search the project's goals, newest first."""
    found = session.banyan.history.search(session.existing_folder(), " ".join(words or ()))
    goals = [one.goal for one in found if not one.goal.is_conversation]
    reports.show_goals(
        goals, as_json, "None has those words." if words else "No goals yet. State one with “banyan chat”."
    )


@commands.command()
def rename(session: CliSession, reference: Reference, title: str) -> None:
    """Give a goal or a conversation another name."""
    session.banyan.history.rename(session.find_goal_id(reference), title)


@commands.command()
def archive(
    session: CliSession,
    reference: Reference,
    undo: Annotated[bool, typer.Option("--undo", help="Bring it back.")] = False,
) -> None:
    """Take a goal or a conversation off the window's list. A search still finds it."""
    session.banyan.history.archive(session.find_goal_id(reference), not undo)


@commands.command()
def steer(session: CliSession, reference: Reference, text: str) -> None:
    """Tell a whole goal what you want: another plan, a change of course, a retry or a follow-up. Then “run” it."""
    show(session.banyan.work.tell_goal(session.find_goal_id(reference), text))


@commands.command()
def log(session: CliSession, reference: Reference = "root", as_json: AsJson = False) -> None:
    """Show the journal of a goal or a task: every step, check and decision."""
    entries = session.banyan.activity.of_task(session.find_task(reference))
    if as_json:
        show_json([_entry_json(entry) for entry in entries])
        return
    for entry in entries:
        moment = datetime.fromtimestamp(entry.event.at).strftime("%H:%M:%S")
        step = f" (step {entry.event.data['step']})" if entry.event.kind == "step" else ""
        text = f"\n{indent(entry.text, ' ' * 10)}" if entry.text else ""
        show(f"{moment}  {entry.title}: {entry.headline}{step}{text}")


@commands.command()
def pause(session: CliSession, reference: Reference = "root") -> None:
    """Pause a goal, whichever process runs it. “run” resumes it."""
    if not session.banyan.work.pause(session.find_goal_id(reference)):
        raise InputError("This goal is not running.")
    show("Paused.")


@commands.command()
def cancel(session: CliSession, reference: Reference) -> None:
    """Cancel a goal, or one task and those that need it."""
    task = session.find_task(reference)
    session.banyan.work.cancel(task.id)
    show(f"Cancelled “{task.title}”.")


@commands.command()
def retry(
    session: CliSession,
    reference: Reference,
    from_step: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=2**62, help="Go back to this step of “log”.")
    ] = None,
    note: Annotated[str, typer.Option(help="What to tell the agent at that step.")] = "",
) -> None:
    """Queue again what failed or was cancelled. From a step, any task can be retried, and --model names another."""
    task = session.find_task(reference)
    if from_step:
        session.banyan.work.retry_from(task.id, from_step, note, session.model or "")
    elif note or session.model:
        raise InputError("A note or another model needs --from-step.")
    else:
        session.banyan.work.retry(task.id)
    show(f"“{task.title}” is queued again. Go on with “banyan run {task.goal_id}”.")


@commands.command()
def send(session: CliSession, reference: Reference, text: str) -> None:
    """Write to a task's agent, or to a conversation's. It reads the message at its next step."""
    task = session.find_task(reference)
    session.banyan.work.tell(task.id, text)
    show(f"Queued for “{task.title}”.")


@commands.command("context")
def show_context(session: CliSession, reference: Reference = "root", as_json: AsJson = False) -> None:
    """Chart the latest request of a task or a conversation."""
    sent = session.banyan.views.context(session.find_task(reference).id)
    show_result(as_json, vars(sent) if sent else None, reports.format_context(sent))


@commands.command()
def report(session: CliSession, reference: Reference = "root", as_json: AsJson = False) -> None:
    """Print a goal's report in Markdown: changes, checks, decisions, retries, cost and caveats."""
    made = read_report(session.banyan, session.find_goal_id(reference))
    if as_json:
        show_json(made.as_json())
    else:
        show(as_markdown(made))


def _entry_json(entry: JournalEntry) -> dict[str, Any]:
    event = entry.event
    at = datetime.fromtimestamp(event.at, UTC).isoformat()
    return {
        "id": event.id,
        "at": at,
        "kind": event.kind,
        "task": event.task_id,
        "text": entry.text,
        "data": event.data | entry.details,
    }
