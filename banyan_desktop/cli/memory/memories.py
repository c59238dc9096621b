"""`banyan memory`. Results go to stdout; progress and notices to stderr."""

import json
import re
import sys
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, cast

import typer
from typer.core import TyperCommand

from banyan_desktop.app.memory.memory_json import event_json, memory_json, results_json
from banyan_desktop.cli.commands import Commands
from banyan_desktop.cli.memory import files
from banyan_desktop.cli.options import AsJson, Confirmed, MemoryId, Namespace, Namespaces
from banyan_desktop.cli.output import show, show_json_line, show_notice
from banyan_desktop.cli.session import CliSession
from banyan_desktop.cli.terminal import require_confirmation, showing_progress
from banyan_desktop.errors import InputError
from banyan_desktop.memory.access.namespaces import namespace_label
from banyan_desktop.memory.records import Draft, Filters, Memory
from banyan_desktop.memory.search.results import MODES, Mode, Results
from banyan_desktop.settings.formats.encodings import decode

commands = Commands("memory", "Keep, find, import and export memories.")
commands.add_typer(files.commands)

# Text such as “--dry-run” or “- buy milk” is an argument, not a mistyped option.
_FREE_TEXT = {"ignore_unknown_options": True, "help_option_names": ["--help"]}
_PREVIEW_LENGTH = 300


class _SearchCommand(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        # Otherwise the k of “- buy milk” would be read as -k.
        return super().parse_args(ctx, [re.sub(r"^(?=-[^-].*k|-k\D)", " ", word, flags=re.DOTALL) for word in args])


Tags = Annotated[list[str] | None, typer.Option("--tag", help="May be repeated.")]


def _read_text(argument: str) -> str:
    try:
        return decode(sys.stdin.buffer.read()) if argument == "-" else argument
    except UnicodeDecodeError as error:
        raise InputError(f"The input is not text, or is damaged at byte {error.start:,}.") from error


def _show_preview(heading: str, shown: Memory, text: str) -> None:
    preview = " ".join(text[: 4 * _PREVIEW_LENGTH].split())
    place = "  ".join(filter(None, (heading, shown.id, namespace_label(shown.namespace), shown.title)))
    show(f"{place}\n    {preview[:_PREVIEW_LENGTH]}{'…' if len(preview) > _PREVIEW_LENGTH else ''}")


@commands.command(context_settings=_FREE_TEXT)
def add(
    session: CliSession,
    text: Annotated[str, typer.Argument(help="The text, or - to read it from stdin.")],
    namespace: Namespace = None,
    title: str = "",
    tag: Tags = None,
    kind: str = "note",
    as_json: AsJson = False,
) -> None:
    """Store a memory, and print its id."""
    draft = Draft(content=_read_text(text), namespace=namespace or "", title=title, tags=tuple(tag or ()), kind=kind)
    added = session.memory.add(draft)
    print(json.dumps({"memoryId": added.id}) if as_json else added.id)


@commands.command(cls=_SearchCommand, context_settings=_FREE_TEXT)
def search(
    session: CliSession,
    query: Annotated[str | None, typer.Argument()] = None,
    namespace: Namespaces = None,
    k: Annotated[int, typer.Option("-k", min=0, help="How many hits.")] = 10,
    mode: Annotated[str, typer.Option(help=", ".join(MODES))] = "hybrid",
    rerank: Annotated[bool | None, typer.Option(help="Reorder the best hits with a cross-encoder.")] = None,
    kind: Annotated[list[str] | None, typer.Option(help="May be repeated.")] = None,
    tag: Tags = None,
    source: Annotated[list[Path] | None, typer.Option(help="An imported file or folder.")] = None,
    since: Annotated[datetime | None, typer.Option(help="Created at or after this time, in UTC.")] = None,
    until: Annotated[datetime | None, typer.Option(help="Created before this time, in UTC.")] = None,
    stdin: Annotated[bool, typer.Option("--stdin", help="Answer one JSON request per line.")] = False,
    as_json: AsJson = False,
) -> None:
    """Find memories by their words and their meaning."""
    if stdin == (query is not None):
        raise InputError("Give either a query or --stdin.")
    shown_notices = {""}

    def run(text: str, namespaces: list[str] | None, count: int, how: str) -> Results:
        filters = Filters(
            namespaces=tuple(namespaces or ()),
            kinds=tuple(kind or ()),
            tags=tuple(tag or ()),
            sources=tuple(str(path.expanduser().resolve()) for path in source or ()),
            since=since,
            until=until,
        )
        results = session.memory.search(text, filters, k=count, mode=cast(Mode, how.lower()), rerank=rerank)
        if results.notice not in shown_notices:
            shown_notices.add(results.notice)
            show_notice(f"{results.notice} See “banyan embedder info”.")
        return results

    if query is not None:
        _show_results(run(query, namespace, k, mode), as_json)
        return
    refused = False
    for line in filter(bytes.strip, sys.stdin.buffer):
        try:
            request = _parse_request(line)
            within = [request["namespace"]] if "namespace" in request else namespace
            show_json_line(results_json(run(request["query"], within, request.get("k", k), request.get("mode", mode))))
        except InputError as error:
            refused = True
            show_json_line({"mode": mode, "hits": [], "error": str(error)})
    if refused:
        raise InputError("Some requests could not be used. Their results have an “error”.")


def _parse_request(line: bytes) -> dict[str, Any]:
    try:
        request = {name: value for name, value in json.loads(line).items() if value is not None}
    except (ValueError, AttributeError, RecursionError) as error:
        raise InputError("A request is a JSON object on one line.") from error
    if "query" not in request:
        raise InputError("“query” is required.")
    for name, kind in {"query": str, "namespace": str, "mode": str, "k": int}.items():
        if name in request and type(request[name]) is not kind:
            raise InputError(f"“{name}” must be {'a whole number' if kind is int else 'text'}.")
    return request


def _show_results(results: Results, as_json: bool) -> None:
    if as_json:
        show_json_line(results_json(results))
        return
    for hit in results.hits:
        _show_preview(f"{hit.score:.2f}", hit.memory, hit.text)
    if not results.hits:
        show("No matching memories.")


@commands.command("list")
def list_(
    session: CliSession,
    namespace: Namespaces = None,
    tag: Tags = None,
    limit: Annotated[int, typer.Option(min=0, max=10**9)] = 20,
    forgotten: Annotated[bool, typer.Option("--forgotten", help="List forgotten memories instead.")] = False,
    as_json: AsJson = False,
) -> None:
    """List memories, the latest update first."""
    if forgotten and tag:
        raise InputError("Forgotten memories cannot be listed by tag.")
    filters = Filters(namespaces=tuple(namespace or ()), tags=tuple(tag or ()))
    if forgotten:
        found = session.memory.forgotten(filters.namespaces, limit=limit)
    else:
        found = session.memory.browse(filters, limit=limit)
    if as_json:
        show_json_line([memory_json(listed) for listed in found])
        return
    for listed in found:
        _show_preview(listed.updated_at.date().isoformat(), listed, listed.content)


@commands.command("show")
def show_(session: CliSession, memory_id: MemoryId, as_json: AsJson = False) -> None:
    """Print one memory in full."""
    found = session.memory.get(memory_id)
    show(json.dumps(memory_json(found)) if as_json else found.content)


@commands.command(context_settings=_FREE_TEXT)
def update(
    session: CliSession, memory_id: MemoryId, text: Annotated[str, typer.Argument(help="The new text, or - for stdin.")]
) -> None:
    """Change a memory's text. The old text stays in its history."""
    changed = session.memory.edit(memory_id, content=_read_text(text))
    show(f"Updated {changed.id} to version {changed.version}.")


@commands.command()
def forget(session: CliSession, memory_id: MemoryId, reason: str = "") -> None:
    """Hide a memory. `restore` brings it back."""
    session.memory.forget(memory_id, reason)
    show(f"Forgot {memory_id}.")


@commands.command()
def purge(
    session: CliSession,
    memory_ids: Annotated[list[str] | None, typer.Argument(metavar="[ID]...")] = None,
    namespace: Namespace = None,
    yes: Confirmed = False,
    as_json: AsJson = False,
) -> None:
    """Erase memories for good: every version, and every copy that Banyan keeps."""
    from banyan_desktop.app.governance import wording
    from banyan_desktop.memory.governance.erasure import BEYOND_REACH

    if bool(memory_ids) == bool(namespace):
        raise InputError("Give either ids or --namespace.")
    banyan = session.banyan
    require_confirmation(yes, "A purge cannot be undone. Go on?")
    governance = banyan.governance
    if namespace:
        receipt = governance.eraser.purge_namespace(governance.grants.read_scope(namespace))
    else:
        receipt = governance.eraser.purge(memory_ids or [])
    show(
        json.dumps(asdict(receipt), default=datetime.isoformat)
        if as_json
        else f"{wording.receipt(receipt)} Receipt {receipt.id}."
    )
    show_notice(BEYOND_REACH)


@commands.command()
def who(session: CliSession, memory_id: MemoryId, as_json: AsJson = False) -> None:
    """Show where a memory came from, and who can read it."""
    from banyan_desktop.memory.access.policy import PROVENANCE, describe_readers

    found = session.banyan.governance.policy.of_memory(memory_id)
    lifecycle = f"{found.lifecycle}, sealed" if found.sealed else found.lifecycle
    lines = [f"Lifecycle: {lifecycle}", f"Provenance: {PROVENANCE[found.provenance]}"]
    show(json.dumps(asdict(found)) if as_json else "\n".join([*lines, f"Who can read it: {describe_readers(found)}"]))


@commands.command()
def history(session: CliSession, memory_id: MemoryId, as_json: AsJson = False) -> None:
    """Show every version of a memory, oldest first."""
    events = session.memory.history(memory_id)
    if as_json:
        show_json_line([event_json(event) for event in events])
        return
    for event in events:
        show(f"{event.version}  {event.occurred_at:%Y-%m-%d %H:%M} UTC  {event.type} by {event.caller}")
        if text := event.memory.content if event.memory else event.reason:
            show(f"    {' '.join(text[:_PREVIEW_LENGTH].split())}")


@commands.command()
def restore(session: CliSession, memory_id: MemoryId, version: Annotated[int, typer.Argument(min=1)]) -> None:
    """Make an earlier version the latest, even of a forgotten memory."""
    restored = session.memory.restore(memory_id, version)
    show(f"Restored version {version} as version {restored.version}.")


@commands.command()
def index(
    session: CliSession,
    rebuild: Annotated[bool, typer.Option("--rebuild", help="First derive the current memories from the log.")] = False,
) -> None:
    """Embed all that is pending."""
    with showing_progress() as progress:
        if rebuild:
            session.memory.rebuild()
        count = session.memory.embed_pending(progress=progress)
        state = session.memory.embedder_info()
    if state.notice:
        show_notice(state.notice)
    show(f"Passages embedded with {state.serving}: {count:,}.")
