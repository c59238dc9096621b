"""`banyan consolidate`, and `banyan knowledge` for what it learnt."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from banyan_desktop.app.memory.memory_json import memory_json
from banyan_desktop.app.views import wording
from banyan_desktop.cli.commands import Commands
from banyan_desktop.cli.options import AsJson, MemoryId
from banyan_desktop.cli.output import MARKS, show, show_json, show_notice, show_result
from banyan_desktop.cli.session import CliSession, run_once
from banyan_desktop.errors import InputError
from banyan_desktop.memory.access.namespaces import namespace_label
from banyan_desktop.memory.card import Standing
from banyan_desktop.memory.records import Memory

if TYPE_CHECKING:
    from banyan_desktop.app.runtime.curation import CurationReport
    from banyan_desktop.memory.knowledge.transcripts import TranscriptFile

consolidation = Commands()
commands = Commands("knowledge", "Cards and templates: what Banyan has learnt from finished work.")


@consolidation.command()
def consolidate(
    session: CliSession,
    files: Annotated[
        list[Path] | None, typer.Argument(metavar="[FILE]...", help="Transcripts of this project.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Learn from finished work, from the project's .banyan/knowledge, and from the given transcripts."""
    from banyan_desktop.memory.knowledge.transcripts import TranscriptFile, read_transcript

    folder = session.existing_folder()
    if files:
        session.banyan.knowledge.require_learning(folder)
    _learn(
        session,
        [TranscriptFile(path.name, folder, read_transcript(path.expanduser())) for path in files or ()],
        as_json,
    )


@commands.command()
def seed(
    session: CliSession,
    only: Annotated[
        list[str] | None, typer.Option(metavar="KIND", help="history, docs or transcripts. May be repeated.")
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Send them to the model without asking.")] = False,
    as_json: AsJson = False,
) -> None:
    """Learn from the project's git history and documents, and from what you told Claude Code and Codex in it."""
    from banyan_desktop.app.learning import seeding

    banyan, folder = session.banyan, session.existing_folder()
    banyan.knowledge.require_learning(folder)
    if unknown := set(only or ()) - set(seeding.SeedKind):
        raise InputError(f"“{unknown.pop()}” is no kind of source. They are: {', '.join(seeding.SeedKind)}.")
    seeds = seeding.gather(folder, map(seeding.SeedKind, only or seeding.SeedKind))
    for one in seeds:
        show_notice(f"{one.kind}: {one.description}; about {one.tokens:,} tokens")
    model = banyan.connections.describe(banyan.connections.choose(session.connection, session.model))
    if seeds and not yes and not (sys.stdin.isatty() and typer.confirm(f"Send these to {model}?", err=True)):
        raise InputError(f"Nothing was sent. To send these to {model}, add --yes.")
    _learn(session, [file for one in seeds for file in one.files], as_json)


def _learn(session: CliSession, transcripts: list["TranscriptFile"], as_json: bool) -> None:
    memory = session.memory
    projects = list(dict.fromkeys([session.folder, *session.banyan.work.recent_projects()]))
    stopped = "Stopped. What was not read yet is read next time."
    report = run_once(
        session, lambda runner: runner.consolidate(projects, transcripts, show_notice, insist=True), stopped
    )
    cards = [(memory.get(memory_id), outcome) for memory_id, outcome in report.cards]
    for problem in report.errors:
        show_notice(f"{problem.source}: {problem.message}")
    lines = [f"{outcome:<9}  {card.id}  {card.content}" for card, outcome in cards]
    lines += [f"refused    a candidate from “{one.source}”: {one.message}" for one in report.refused]
    waiting = any(outcome in ("review", "disputed") for _, outcome in cards)
    show_result(
        as_json,
        _report_json(report, cards),
        "\n".join([*lines, f"{report.summary} See “banyan inbox”." if waiting else report.summary]),
    )
    raise typer.Exit(report.failure.exit_code if report.failure else 0)


def _report_json(report: "CurationReport", cards: list[tuple[Memory, str]]) -> dict[str, Any]:
    return {
        "sources": report.sources,
        "remaining": report.remaining,
        **{name: report.counts[name] for name in ("published", "merged", "review", "disputed", "stale", "templates")},
        "cards": [memory_json(card) | {"outcome": outcome} for card, outcome in cards],
        "refused": [vars(problem) for problem in report.refused],
        "errors": [vars(problem) for problem in report.errors],
    }


@commands.command("list")
def list_cards(
    session: CliSession,
    standing: Annotated[list[Standing] | None, typer.Option(help="Only these. May be repeated.")] = None,
    as_json: AsJson = False,
) -> None:
    """List the cards and templates of this project and of the user. Edit or delete one with “banyan memory”."""
    cards = session.banyan.knowledge.cards(session.existing_folder(), standing or list(Standing))
    if as_json:
        show_json([memory_json(card) for card in cards])
    else:
        lines = [f"{one.id}  {one.standing:<11}  {one.kind:<10}  {one.content.splitlines()[0]}" for one in cards]
        show("\n".join(lines) or "Nothing has been learnt here yet. See “banyan consolidate --help”.")


@commands.command("show")
def show_card(session: CliSession, memory_id: MemoryId, as_json: AsJson = False) -> None:
    """Show why a card or template is trusted, where it came from, and what used it."""
    banyan = session.banyan
    memory = banyan.memory.get(memory_id)
    trust = banyan.knowledge.why(memory.id)
    assert memory.card
    if as_json:
        used_by = [{"goal": goal_id, "title": title} for goal_id, title in trust.users]
        show_json(memory_json(memory) | {"why": [text for text, _ in trust.reasons], "usedBy": used_by})
        return
    lines = [memory.title, f"{memory.kind} · {memory.standing} · {namespace_label(memory.namespace)}", ""]
    lines += [memory.content, "", *(f"{MARKS[good]} {text}" for text, good in trust.reasons), ""]
    show("\n".join([*lines, *map(wording.citation, memory.card.citations)]))


@commands.command()
def trust(session: CliSession, memory_id: MemoryId) -> None:
    """Put a stale or quarantined card back in use, for the files as they are now."""
    session.banyan.knowledge.trust(memory_id)
    show("It is in use again.")


@commands.command()
def quarantine(session: CliSession, memory_id: MemoryId) -> None:
    """Withhold a card from agents and searches, until you trust it again."""
    session.banyan.knowledge.quarantine(memory_id)
    show("Quarantined.")


@commands.command()
def pin(
    session: CliSession, memory_id: MemoryId, off: Annotated[bool, typer.Option("--off", help="Unpin it.")] = False
) -> None:
    """Give a card to every agent in its scope."""
    session.banyan.memory.pin(memory_id, not off)
    show("Unpinned." if off else "Pinned.")


@commands.command()
def export(session: CliSession) -> None:
    """Write the project's cards to .banyan/knowledge, to ship with the repository."""
    show(wording.shipped(*session.banyan.knowledge.export(session.existing_folder())))


@commands.command()
def switch(
    session: CliSession,
    recall: Annotated[bool | None, typer.Option(help="Whether agents are given memories.")] = None,
    learning: Annotated[bool | None, typer.Option(help="Whether finished work is learnt from.")] = None,
) -> None:
    """Show or change this project's two switches."""
    folder = session.existing_folder()
    session.banyan.knowledge.switch(folder, recall=recall, learning=learning)
    now = session.banyan.settings.load().learning
    for name, closed in (("Recall", now.without_recall), ("Learning", now.without_learning)):
        show(f"{name} is {'off' if str(folder) in closed else 'on'}.")
