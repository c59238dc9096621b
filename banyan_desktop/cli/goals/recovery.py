"""Commands for the result of a goal."""

from dataclasses import asdict
from textwrap import indent
from typing import Annotated

import typer

from banyan_desktop.app.views import wording
from banyan_desktop.cli.commands import Commands
from banyan_desktop.cli.goals import reports
from banyan_desktop.cli.options import AsJson, Reference
from banyan_desktop.cli.output import MARKS, show, show_result
from banyan_desktop.cli.session import CliSession
from banyan_desktop.text import plural

commands = Commands("recovery", "The result of a goal: inspect, merge, publish, keep, discard or undo it.")
GoalOption = Annotated[str, typer.Option("--goal", metavar="ID")]


@commands.command("list")
def list_results(session: CliSession, as_json: AsJson = False) -> None:
    """List the project's goals and conversations that have a result."""
    every = session.banyan.views.goals(session.existing_folder(), conversations_too=True)
    goals = [goal for goal in every if goal.head and goal.state.ended and not goal.only_reports]
    reports.show_goals(goals, as_json, "No goal has a result yet.")


@commands.command()
def inspect(session: CliSession, reference: Reference = "root") -> None:
    """Show the evidence and the difference. Given a task, also what that task changed."""
    task = session.find_task(session.find_result_id(reference) if reference == "root" else reference)
    show(reports.format_result(session.banyan, task.goal_id))
    if not task.is_root and (difference := session.banyan.views.detail(task.id).difference):
        show(f"\nChanged by “{task.title}”:\n\n{session.banyan.views.patch(difference)}")


@commands.command()
def merge(
    session: CliSession,
    reference: Reference = "root",
    unverified: Annotated[bool, typer.Option("--unverified", help="Merge what a failed goal had finished.")] = False,
    markers: Annotated[
        bool, typer.Option("--markers", help="Write conflict markers where your edits conflict.")
    ] = False,
) -> None:
    """Apply the result to your working files. HEAD and the index stay as they are."""
    goal_id = session.find_result_id(reference)
    merged = session.banyan.work.merge(goal_id, unverified=unverified, markers=markers)
    show(f"{'Merged' if merged else 'Already merged'}. Take it back with “banyan recovery undo {goal_id}”.")
    if merged and merged.conflicts:
        show(wording.markers_written(merged.conflicts))
    if command := session.banyan.work.offered_install(goal_id):
        show(f"The dependencies changed. Install them with “banyan recovery install {goal_id}”, which runs: {command}")


@commands.command()
def update(session: CliSession, reference: Reference = "root") -> None:
    """Bring the result up to date with your own edits. An agent resolves any conflict, and the checks run again."""
    goal_id = session.find_result_id(reference)
    conflicts = session.banyan.work.bring_up_to_date(goal_id)
    resolving = f"An agent will resolve {', '.join(conflicts)}" if conflicts else "Nothing conflicts"
    show(f"{resolving}, and the checks will run again. Go on with “banyan run {goal_id}”.")


@commands.command()
def install(session: CliSession, reference: Reference = "root") -> None:
    """Install the dependencies that a merge changed, in your own folder and outside the sandbox."""
    show(f"{session.banyan.work.install(session.find_result_id(reference))}\nInstalled.".lstrip())


@commands.command()
def keep(session: CliSession, reference: Reference = "root") -> None:
    """Add the result to your repository as a branch, leaving your files alone."""
    show(wording.branch_kept(session.banyan.work.keep(session.find_result_id(reference))))


@commands.command()
def publish(
    session: CliSession,
    reference: Reference = "root",
    remote: Annotated[str, typer.Option(metavar="NAME", help="Default: your branch's own, or origin.")] = "",
    as_json: AsJson = False,
) -> None:
    """Push the result as a branch, and open a pull request where gh, glab or tea is signed in."""
    published = session.banyan.publishing.publish(session.find_result_id(reference), remote)
    show_result(as_json, vars(published), published.summary)


@commands.command()
def checks(session: CliSession, reference: Reference = "root", as_json: AsJson = False) -> None:
    """Show the checks and comments of a published result's pull request."""
    goal_id = session.find_result_id(reference)
    found = session.banyan.publishing.read_pull_request(goal_id)
    lines = [f"{found.address} ({found.state})", *(f"{MARKS[one.passed]} {one.name}" for one in found.checks)]
    lines += [
        f"{' at '.join(filter(None, [one.author, one.place]))}:\n{indent(one.text, '  ')}" for one in found.comments
    ]
    advice = [f"Have an agent answer these with “banyan recovery follow-up {goal_id}”."] if found.needs_work else []
    show_result(as_json, asdict(found), "\n".join([*lines, *advice]))


@commands.command("follow-up")
def follow_up(session: CliSession, reference: Reference = "root") -> None:
    """Have an agent answer the pull request's failed checks and comments. Publish again afterwards."""
    goal_id = session.find_result_id(reference)
    session.banyan.publishing.follow_up(goal_id)
    show(f"Queued. Go on with “banyan run {goal_id}”.")


@commands.command()
def discard(session: CliSession, reference: Reference = "root") -> None:
    """Set the result aside. It can still be inspected or merged."""
    session.banyan.work.discard(session.find_result_id(reference))
    show("Discarded. Your folder is unchanged.")


@commands.command()
def undo(session: CliSession, reference: Reference = "root") -> None:
    """Take a merge back out of your working files, keeping your own edits."""
    session.banyan.work.undo(session.find_result_id(reference))
    show("The merge is undone.")


@commands.command()
def commit(
    session: CliSession,
    reference: Reference = "root",
    message: Annotated[str, typer.Option("--message", "-m", help="Default: the draft of “describe”.")] = "",
) -> None:
    """Commit the files that a merge changed, as they are now. Your hooks run."""
    banyan, goal_id = session.banyan, session.find_result_id(reference)
    show(f"Committed as {banyan.work.commit(goal_id, message or banyan.result_review.drafts(goal_id).commit)}.")


@commands.command()
def describe(session: CliSession, reference: Reference = "root", as_json: AsJson = False) -> None:
    """Print a drafted commit message and pull-request text."""
    drafts = session.banyan.result_review.drafts(session.find_result_id(reference))
    show_result(as_json, vars(drafts), f"{drafts.commit}\n\n---\n\n{drafts.pull_request}")


@commands.command()
def comment(session: CliSession, file: str, line: int, text: str, reference: GoalOption = "root") -> None:
    """Comment on a line of the result. An empty text takes the comment away."""
    result_review, goal_id = session.banyan.result_review, session.find_result_id(reference)
    result_review.comment(goal_id, file, line, text)
    show(f"{plural(len(result_review.comments(goal_id)), 'comment')} for “banyan recovery ask”.")


@commands.command()
def ask(session: CliSession, remark: Annotated[str, typer.Argument()] = "", reference: GoalOption = "root") -> None:
    """Ask for changes: the comments and the remark become tasks."""
    goal_id = session.find_result_id(reference)
    session.banyan.result_review.ask_for_changes(goal_id, remark)
    show(f"Queued. Go on with “banyan run {goal_id}”.")


@commands.command("ask-for-test")
def ask_for_test(session: CliSession, reference: GoalOption = "root") -> None:
    """Have an agent add tests for the parts of the result that no check notices."""
    goal_id = session.find_result_id(reference)
    session.banyan.result_review.ask_for_tests(goal_id)
    show(f"Queued. Go on with “banyan run {goal_id}”.")
