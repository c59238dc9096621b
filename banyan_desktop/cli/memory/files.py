"""The commands of `banyan memory` that read or write files."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from banyan_desktop.cli.commands import Commands
from banyan_desktop.cli.options import AsJson, Namespace, Namespaces, Until, resolve_caller
from banyan_desktop.cli.output import show, show_json_line, show_notice
from banyan_desktop.cli.session import CliSession
from banyan_desktop.cli.terminal import showing_progress
from banyan_desktop.errors import InputError
from banyan_desktop.memory.access.namespaces import LIBRARY_NAMESPACES
from banyan_desktop.memory.importing.report import ImportReport
from banyan_desktop.memory.records import Filters

commands = Commands()
_MOST_NAMED = 50
_READER = "A client's name, everyone, agents for those of every project, agents:FOLDER, or a dot for this project's."
Reader = Annotated[str, typer.Argument(metavar="WHO", callback=resolve_caller, help=_READER)]
Imported = Annotated[Path | None, typer.Argument(help="An imported file or folder. With none, the whole library.")]


def _resolve(path: Path | None) -> Path | None:
    return path.expanduser().resolve() if path else None


def _show_library_notice(report: ImportReport, namespace: str | None) -> None:
    if report.added and (not namespace or namespace in LIBRARY_NAMESPACES):
        show_notice(
            "Imports in General or About me are your library: goals and clients read only what you “memory share”."
        )


def _show_report(report: ImportReport, as_json: bool) -> None:
    for problem in report.errors:
        show_notice(": ".join(filter(None, (problem.source, problem.message))))
    if as_json:
        show_json_line(asdict(report))
    else:
        named = {problem.source for problem in report.errors}
        others = [one for one in report.unread if one.source not in named]
        for one in others[:_MOST_NAMED]:
            show_notice(f"{one.source}: {one.reason}")
        if len(others) > _MOST_NAMED:
            show_notice(f"{len(others) - _MOST_NAMED:,} more files gave no memory. With --json, “unread” has them all.")
        summary = f"Added {report.added:,}, updated {report.updated:,}, skipped {report.skipped:,}"
        removed = f", removed {report.removed:,}" if report.removed else ""
        ignored = f" Files of other kinds: {report.ignored:,}." if report.ignored else ""
        show(f"{summary}{removed}.{ignored}")


@commands.command("import")
def import_(
    session: CliSession,
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...")],
    namespace: Namespace = None,
    as_json: AsJson = False,
) -> None:
    """Import notes, documents, mail, tables, or the exports of chats and note apps; files, folders or zips."""
    with showing_progress() as progress:
        report = session.memory.files.import_paths(paths, namespace=namespace, progress=progress)
    _show_report(report, as_json)
    _show_library_notice(report, namespace)
    if report.errors and not report.added + report.updated + report.skipped:
        raise typer.Exit(InputError.exit_code)


@commands.command("get-ocr")
def get_ocr(session: CliSession) -> None:
    """Download text recognition, 300 MB on disk, so that imports read scans and pictures."""
    with showing_progress() as progress:
        session.memory.files.download_ocr(progress=progress)
    show("Text recognition is ready. Import again what could not be read; linked folders have caught up.")


@commands.command()
def export(session: CliSession, path: Path, namespace: Namespaces = None) -> None:
    """Write JSON Lines to a .jsonl path, or else a folder of Markdown. Both import again."""
    with showing_progress() as progress:
        count = session.memory.files.export(path, Filters(namespaces=tuple(namespace or ())), progress=progress)
    show(f"Exported {count:,} to {path}.")


@commands.command()
def link(
    session: CliSession, folder: Path, namespace: Namespace = None, until: Until = "", as_json: AsJson = False
) -> None:
    """Import a folder and keep following it, deletions included. The folder is never changed."""
    from banyan_desktop.memory.access.grants import parse_expiry

    with showing_progress() as progress:
        report = session.memory.files.link_folder(
            folder, namespace=namespace, progress=progress, expires_at=parse_expiry(until)
        )
    _show_report(report, as_json)
    _show_library_notice(report, namespace)


@commands.command("library")
def list_library(session: CliSession, as_json: AsJson = False) -> None:
    """List your imports and linked folders, each with whom it is shared."""
    from banyan_desktop.app.governance.wording import shared_with

    imports = session.banyan.governance.imports()
    if as_json:
        show_json_line(list(map(asdict, imports)))
    else:
        show("\n".join(f"{one.source}: {shared_with(one)}" for one in imports) or "Your library is empty.")


@commands.command()
def share(session: CliSession, who: Reader, path: Imported = None, until: Until = "") -> None:
    """Let goals or a client read an import, or the whole library with later imports too."""
    from banyan_desktop.memory.access.grants import parse_expiry

    governance = session.banyan.governance
    granted = governance.grants.share(who, _resolve(path), expires_at=parse_expiry(until))
    show("\n".join(f"{governance.policy.describe(grant)}." for grant in granted))


@commands.command()
def unshare(session: CliSession, who: Reader, path: Imported = None) -> None:
    """Take back what was shared, from the next operation on."""
    session.banyan.governance.grants.unshare(who, _resolve(path))
    show("Taken back.")


@commands.command()
def narrow(session: CliSession, subfolder: Path) -> None:
    """Follow only this part of a linked folder. The rest is kept, for you alone."""
    with showing_progress() as progress:
        session.memory.files.narrow_folder(subfolder, progress=progress)
    show(f"Only {subfolder} is linked now. Agents and clients no longer get the rest.")


@commands.command()
def unlink(
    session: CliSession,
    folder: Path,
    forget: Annotated[bool, typer.Option("--forget", help="Forget its memories.")] = False,
) -> None:
    """Stop following a folder."""
    count = session.memory.files.unlink_folder(folder, forget=forget)
    outcome = f"Memories forgotten: {count:,}." if forget else "Its memories are kept, for you alone."
    show(f"Unlinked {folder}. {outcome}")


@commands.command()
def sync(session: CliSession, as_json: AsJson = False) -> None:
    """Catch up with every linked folder. The window and the MCP server do this by themselves."""
    with showing_progress() as progress:
        reports = session.memory.files.sync_folders(progress=progress)
    if as_json:
        show_json_line([{"folder": str(folder), **asdict(report)} for folder, report in reports.items()])
        return
    for folder, report in reports.items():
        show(str(folder))
        _show_report(report, as_json)
    if not reports:
        show("No folder is linked.")
