"""Commands that manage conversations, without running them. `banyan -p` takes a turn."""

from datetime import UTC, datetime
from typing import Annotated

import typer

from banyan_desktop.app.views import wording
from banyan_desktop.app.views.thread_export import as_json, as_markdown
from banyan_desktop.cli.commands import Commands
from banyan_desktop.cli.options import AsJson
from banyan_desktop.cli.output import show, show_json, show_result
from banyan_desktop.cli.session import CliSession
from banyan_desktop.errors import InputError

commands = Commands("conversation", "List, search, export, rename and delete conversations.")

ConversationId = Annotated[str, typer.Argument(metavar="ID", help="An id or its start. Default: the project's latest.")]


@commands.command("list")
def list_conversations(
    session: CliSession,
    words: Annotated[list[str] | None, typer.Argument(help="Only those that have all of these words.")] = None,
    in_json: AsJson = False,
) -> None:
    """List or search the project's conversations, the latest first."""
    found = session.banyan.history.conversations(session.existing_folder(), " ".join(words or ()))
    facts = [
        {
            "id": one.goal.id,
            "title": one.goal.title,
            "state": one.goal.state,
            "archived": one.goal.archived,
            "active_at": datetime.fromtimestamp(one.active_at, UTC).isoformat(),
        }
        for one in found
    ]
    lines = [
        f"{one.goal.id}  {wording.ago(one.active_at):<12}  {wording.goal_state(one.goal):<16}  {one.goal.title}"
        for one in found
    ]
    if_none = "None has those words." if words else "No conversations yet. Begin one with “banyan -p”."
    show_result(in_json, facts, "\n".join(lines) or if_none)


@commands.command()
def export(session: CliSession, reference: ConversationId = "", in_json: AsJson = False) -> None:
    """Print a conversation as Markdown. The JSON also has every tool's result."""
    thread = session.banyan.views.thread(session.banyan.conversations.find(reference, session.folder))
    if in_json:
        show_json(as_json(thread))
    else:
        show(as_markdown(thread).rstrip())


@commands.command()
def rename(session: CliSession, reference: ConversationId, title: str) -> None:
    """Give a conversation another name."""
    session.banyan.history.rename(session.banyan.conversations.find(reference, session.folder), title)


@commands.command()
def delete(
    session: CliSession,
    reference: ConversationId,
    yes: Annotated[bool, typer.Option("--yes", help="It cannot be undone.")] = False,
) -> None:
    """Delete a conversation, with any changes that you have not merged."""
    conversation_id = session.banyan.conversations.find(reference, session.folder)
    if not yes:
        raise InputError("Deleting cannot be undone, and drops any changes that are not merged. Add --yes.")
    session.banyan.conversations.delete(conversation_id)
