"""`banyan machine`."""

from typing import Annotated

import typer

from banyan_desktop.cli.commands import Commands
from banyan_desktop.cli.options import AsJson
from banyan_desktop.cli.output import show, show_notice, show_result
from banyan_desktop.cli.session import CliSession
from banyan_desktop.errors import ConfigurationError

commands = Commands("machine", "Your other computers, which can run commands and checks.")


@commands.command()
def add(
    session: CliSession,
    name: str,
    via: Annotated[
        str,
        typer.Option(
            metavar="COMMAND", help="What runs a command line there, such as 'ssh box', or a Dask cluster's address."
        ),
    ],
    slots: Annotated[int, typer.Option(min=0, metavar="N", help="Commands at once. Default: one for each core.")] = 0,
    tls_ca: Annotated[str, typer.Option(metavar="FILE", help="A cluster's certificate authority.")] = "",
    tls_cert: Annotated[str, typer.Option(metavar="FILE", help="Your certificate for the cluster.")] = "",
    tls_key: Annotated[str, typer.Option(metavar="FILE", help="Its key, if that file lacks it.")] = "",
) -> None:
    """Install the worker on a machine, and test its sandbox. No project is sent yet."""
    for view in session.banyan.machines.add(name, via, slots, (tls_ca, tls_cert, tls_key)):
        show(f"{view.name}: {view.summary}")
    show_notice(f"Let a project use it with “banyan machine allow {name}”, or one goal with “banyan run --on {name}”.")


@commands.command("list")
def list_machines(session: CliSession, as_json: AsJson = False) -> None:
    """Reach each machine, and show its state."""
    views, allowed = session.banyan.machines.examine_all(), session.banyan.settings.load().of_project(session.folder)
    found = [
        {"name": view.name, "state": view.state, "cores": view.machine.cores, "via": view.machine.via}
        | {"toolchains": view.toolchains, "allowed": view.name in allowed.machines}
        for view in views
    ]
    lines = [
        f"{view.name}{' (allowed here)' if view.name in allowed.machines else ''}: {view.summary}" for view in views
    ]
    show_result(as_json, found, "\n".join(lines) or "There are no machines.")


@commands.command()
def allow(
    session: CliSession,
    name: str,
    off: Annotated[bool, typer.Option("--off", help="Stop sending it there.")] = False,
) -> None:
    """Let this project's files be sent to a machine, so that its commands and checks can run there."""
    session.banyan.machines.set_allowed(session.banyan.work.project(session.folder), name, not off)
    show(f"This project {'no longer uses' if off else 'may use'} {name}.")


@commands.command()
def update(session: CliSession, name: str) -> None:
    """Install this version's worker on a machine."""
    for view in session.banyan.machines.update(name):
        show(f"{view.name}: {view.summary}")


@commands.command()
def remove(
    session: CliSession,
    name: str,
    leave_files: Annotated[bool, typer.Option("--leave-files", help="For one that cannot be reached.")] = False,
) -> None:
    """Remove a machine, and all of Banyan's files from it."""
    try:
        session.banyan.machines.remove(name, leave_files=leave_files)
    except ConfigurationError as error:
        raise ConfigurationError(
            f"{error}\nBanyan's files are still on it. To forget it anyway, add --leave-files."
        ) from error
    show(f"Removed {name}.")
