"""Arguments and options that several commands share."""

from typing import Annotated

import typer

from banyan_desktop.memory.access.namespaces import project_namespace


def _resolve_namespace(context: typer.Context, name: str | None) -> str | None:
    return project_namespace(context.obj.folder) if name == "." else name


def _resolve_namespaces(context: typer.Context, names: list[str] | None) -> list[str]:
    return [_resolve_namespace(context, name) or "" for name in names or ()]


def resolve_caller(context: typer.Context, who: str) -> str:
    return f"agents:{context.obj.folder}" if who in (".", "agents:.") else who


DirectoryOption = Annotated[str | None, typer.Option("-C", metavar="DIR", help="The project folder.")]
ConnectionOption = Annotated[str | None, typer.Option(metavar="NAME", help="A saved connection.")]
ModelOption = Annotated[str | None, typer.Option(metavar="NAME", help="The model, for both tiers.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON value.")]
AllowDownload = Annotated[
    bool, typer.Option("--yes", "-y", help="Agree to download the embedded model if it is needed.")
]
Confirmed = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")]
Reference = Annotated[
    str, typer.Argument(metavar="ID", help="An id, a task's id in the plan, or root: the newest goal.")
]
MemoryId = Annotated[str, typer.Argument(metavar="ID")]
Until = Annotated[str, typer.Option("--until", help="A time from now, such as 12h or 7d, or a date.")]
NamespaceArgument = Annotated[
    str,
    typer.Argument(
        metavar="NAMESPACE",
        callback=_resolve_namespace,
        help="A namespace, a dot for this project's, pool:NAME or wiki:PATH.",
    ),
]
Namespace = Annotated[
    str | None, typer.Option("--namespace", callback=_resolve_namespace, help="The namespace. A dot is this project.")
]
Namespaces = Annotated[
    list[str] | None,
    typer.Option("--namespace", callback=_resolve_namespaces, help="Only this namespace, or a dot. May be repeated."),
]
