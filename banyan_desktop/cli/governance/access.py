"""`banyan access`, `pool` and `policy`: who may reach which memories."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

import typer

from banyan_desktop.app.views import wording
from banyan_desktop.cli.commands import Commands
from banyan_desktop.cli.options import AsJson, Namespace, NamespaceArgument, Until, resolve_caller
from banyan_desktop.cli.output import show, show_json, show_result
from banyan_desktop.cli.session import CliSession
from banyan_desktop.memory.access.grants import subject_label
from banyan_desktop.settings.memory import GroundingMode

commands = Commands("access", "What agents and outside clients may read and write.")
pool = Commands("pool", "Namespaces that their members share.")
policy = Commands("policy", "Explain a decision on access.")


_WHO = "A client's name, agents for those of every project, agents:FOLDER, or a dot for this project's."
Who = Annotated[str, typer.Argument(callback=resolve_caller, help=_WHO)]


@commands.command("list")
def list_(session: CliSession, as_json: AsJson = False) -> None:
    """List the grants, the clients, and the folders that are withheld."""
    from banyan_desktop.memory.access.grants import subject_label

    governance = session.banyan.governance
    grants, clients, withheld = governance.grants.listed(), governance.grants.clients(), governance.grants.withheld()
    if as_json:
        used = [{"subject": one.subject, "used_at": one.used_at} for one in clients]
        show_json({"grants": list(map(asdict, grants)), "clients": used, "withheld": withheld})
        return
    show("\n".join([*map(governance.policy.describe, grants), "A project's agents also reach its own namespace."]))
    for client in clients:
        show(f"Last use by {subject_label(client.subject)}: {wording.last_use(client.used_at)}")
    for path, reason in withheld.items():
        show(f"For you alone: {path}. {reason}")


@commands.command()
def grant(
    session: CliSession,
    who: Who,
    namespace: NamespaceArgument,
    write: Annotated[bool, typer.Option("--write", help="Also let it write, and change what it wrote.")] = False,
    until: Until = "",
) -> None:
    """Let a caller read a namespace, a part of the wiki, a pool, or pack:ID."""
    from banyan_desktop.memory.access.grants import parse_expiry

    governance = session.banyan.governance
    granted = governance.grants.grant(who, namespace, writes=write, expires_at=parse_expiry(until))
    show(f"{governance.policy.describe(granted)}.")


@commands.command()
def revoke(session: CliSession, who: Who, namespace: NamespaceArgument) -> None:
    """Take a grant away, from the next operation on."""
    grants = session.banyan.governance.grants
    is_known = grants.is_known(grants.read_subject(who))
    revoked = grants.revoke(who, namespace)
    show("Revoked." if is_known else f"Revoked in advance: {subject_label(revoked.subject)} has never connected.")


@commands.command()
def serve(session: CliSession, folder: Path) -> None:
    """Serve the memories of an unlinked folder to agents and clients again."""
    session.banyan.governance.grants.stop_withholding(folder.expanduser().resolve())
    show("Its memories are served like any others.")


@commands.command()
def grounding(session: CliSession, mode: Annotated[GroundingMode, typer.Argument()]) -> None:
    """Check claims against their sources: advisory marks those that are unsupported, and required drops them."""
    session.banyan.settings.change(lambda settings: setattr(settings.memory, "grounding", mode))
    show(f"Grounding is {mode}.")


@pool.command()
def create(
    session: CliSession,
    name: str,
    scope: Literal["personal", "workspace", "agent"] = "workspace",
    owner: Annotated[str, typer.Option(help="A client, which becomes the first member.")] = "",
) -> None:
    """Create a pool, and print its namespace."""
    show(session.banyan.governance.grants.create_pool(name, scope, owner).namespace)


@pool.command("list")
def list_pools(session: CliSession, as_json: AsJson = False) -> None:
    """List the pools with their members."""
    pools = session.banyan.governance.grants.pools()
    lines = [f"{one.namespace}  {one.name}: {', '.join(one.members) or 'no members'}" for one in pools]
    show_result(
        as_json,
        [asdict(one) | {"namespace": one.namespace} for one in pools],
        "\n".join(lines) or "There are no pools.",
    )


@pool.command()
def add_member(
    session: CliSession, name: Annotated[str, typer.Argument(metavar="POOL")], who: Who, until: Until = ""
) -> None:
    """Let a caller read and write the pool."""
    grant(session, who, session.banyan.governance.grants.pool(name).namespace, True, until)


@pool.command()
def remove_member(session: CliSession, name: Annotated[str, typer.Argument(metavar="POOL")], who: Who) -> None:
    """Take a member out."""
    revoke(session, who, session.banyan.governance.grants.pool(name).namespace)


@policy.command()
def evaluate(
    session: CliSession,
    who: Who,
    memory: Annotated[str, typer.Option(metavar="ID", help="Ask about one memory.")] = "",
    namespace: Namespace = None,
    write: Annotated[bool, typer.Option("--write", help="Ask about writing.")] = False,
    as_json: AsJson = False,
) -> None:
    """Say whether a caller would be let in, and why. It reads no text, and changes nothing but the audit log."""
    decision = session.banyan.governance.policy.evaluate(who, memory_id=memory, namespace=namespace or "", write=write)
    show_result(
        as_json,
        asdict(decision),
        f"{'Allowed' if decision.allowed else 'Denied'}. {decision.reason}\nAudit record {decision.record}.",
    )
