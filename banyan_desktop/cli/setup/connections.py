"""Commands for connections and the embedded model."""

import asyncio
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from banyan_desktop.app.goals.spending import read_amount, read_price
from banyan_desktop.app.setup.connection_secrets import KeyAndHeaders
from banyan_desktop.app.setup.connections import ANY_MODEL, ChosenConnection, choose_protocol, make_connection
from banyan_desktop.app.views import wording
from banyan_desktop.cli.commands import Commands
from banyan_desktop.cli.options import AllowDownload, AsJson
from banyan_desktop.cli.output import show, show_json, show_notice
from banyan_desktop.cli.session import CliSession
from banyan_desktop.errors import BanyanError, ConfigurationError, InputError
from banyan_desktop.models import embedded, listing
from banyan_desktop.settings.connections import EMBEDDED, PRESETS, Format, KeySource, presets
from banyan_desktop.settings.headers import parse_headers
from banyan_desktop.text import plural

if TYPE_CHECKING:
    from rich.progress import Progress as Bar

commands = Commands("connection", "Named connections to language models.")
models = Commands("model", "The embedded model, and what is known of others.")

EmbeddedName = Annotated[str | None, typer.Argument(metavar="MODEL", help="Default: that of the embedded connection.")]


@commands.command()
def add(
    session: CliSession,
    name: str,
    preset: Annotated[str | None, typer.Option(help=f"{', '.join(PRESETS)} or embedded. Default: NAME.")] = None,
    base_url: Annotated[str, typer.Option(help="The server's address. Default: the preset's.")] = "",
    fast_model: Annotated[str, typer.Option(help="For executing tasks. Default: the one given with --model.")] = "",
    profile: Annotated[Literal["full", "compact"], typer.Option(help="compact suits small models.")] = "full",
    key: Annotated[Literal["keyring", "file", "none"] | None, typer.Option(help="Where to keep the key.")] = None,
    key_variable: Annotated[str, typer.Option(help="Read the key from this environment variable.")] = "",
    wire_format: Annotated[
        Format | None, typer.Option("--format", help="Default: the one that suits the server and model.")
    ] = None,
    header: Annotated[
        list[str] | None,
        typer.Option(metavar="'NAME: VALUE'", help="Also send this header. It is kept as a key is. Repeats."),
    ] = None,
) -> None:
    """Save a connection and use it from now on. A key is read from standard input.

    Name its model with --model, or else one is chosen from those that the server lists.
    """
    connections, preset = session.banyan.connections, preset or name
    services, problems = presets(session.banyan.home)
    known = services.get(preset)
    if known is None and preset != EMBEDDED and not (base_url and preset == name):
        raise InputError(
            " ".join([f"Give --base-url, or --preset with one of: {', '.join(services)}, {EMBEDDED}.", *problems])
        )
    source: KeySource = "environment" if key_variable else key or ("keyring" if known and not known.local else "none")
    address, headers = base_url or (known.base_url if known else ""), parse_headers(header or [])
    is_embedded = known is None and preset == EMBEDDED
    connection = make_connection(
        **({"kind": EMBEDDED} if is_embedded else choose_protocol(preset, known, address, wire_format or "")),
        base_url=address,
        heavy_model=session.model or ("" if is_embedded else ANY_MODEL),
        fast_model=fast_model,
        profile=profile,
        key_source=source,
        key_variable=key_variable,
        header_names=list(headers),
    )
    secret = ""
    if source in ("keyring", "file"):
        secret = typer.prompt("API key", hide_input=True, err=True) if sys.stdin.isatty() else sys.stdin.readline()
    typed = KeyAndHeaders(secret, headers)
    if not session.model:
        try:
            found = asyncio.run(connections.find_model(ChosenConnection(name, connection), typed))
        except BanyanError as error:
            raise InputError(f"{error}\nName the model with --model.") from error
        connection = connection.model_copy(update={"heavy_model": found})
    connections.save(name, connection, typed)
    show(f"Now using {connections.describe(ChosenConnection(name, connection))}.")


@commands.command("models")
def list_offered(session: CliSession, name: Annotated[str | None, typer.Argument()] = None) -> None:
    """List the models that a connection's server offers."""
    connections = session.banyan.connections
    chosen = connections.choose(name or session.connection)
    if chosen.connection.kind == EMBEDDED:
        raise InputError("This connection has no server. See “banyan model list”.")
    for model in asyncio.run(connections.offered_models(chosen)):
        show(model)


@commands.command("list")
def list_connections(session: CliSession) -> None:
    """List connections. A star marks the one in use."""
    connections = session.banyan.connections
    chosen = connections.choose()
    for name, connection in {**connections.saved(), chosen.name: chosen.connection}.items():
        show(
            f"{'*' if name == chosen.name else ' '} {name}: {connections.describe(ChosenConnection(name, connection))}"
        )


@commands.command()
def use(session: CliSession, name: str) -> None:
    """Use this connection from now on."""
    session.banyan.connections.use(name)


@commands.command()
def remove(session: CliSession, name: str) -> None:
    """Remove a connection and its key."""
    session.banyan.connections.remove(name)


@commands.command()
def test(session: CliSession, name: Annotated[str | None, typer.Argument()] = None) -> None:
    """Have the connection's models call a tool, for real."""
    connections = session.banyan.connections
    show(
        asyncio.run(connections.test(connections.choose(name or session.connection, session.model), notify=show_notice))
    )


@models.command("list")
def list_models() -> None:
    """List the embedded models, and what each is good for."""
    for name, info in embedded.list_models().items():
        wanted = f"{wording.size(info.download_bytes)} to download" if info.download_bytes else "damaged"
        advice = " Recommended for this computer." if name == embedded.recommend_model() else ""
        show(f"{name} ({'installed' if embedded.is_installed(name) else wanted})\n  {info.good_for}{advice}")


@models.command("add")
def add_model(session: CliSession, file: Annotated[Path, typer.Argument(metavar="FILE.gguf")]) -> None:
    """Make a GGUF file the embedded model, under the file's name, and use it from now on. The file is copied."""
    with _printing_progress() as on_progress:
        name = asyncio.run(embedded.add_file(file.expanduser(), on_progress))
    session.banyan.connections.use_embedded(name)
    show(f"Now using {name}, on this computer.")


@models.command()
def download(session: CliSession, name: EmbeddedName = None, yes: AllowDownload = False) -> None:
    """Download an embedded model. An interrupted download goes on where it stopped."""
    install_missing(_choose_embedded(session, name), yes=yes)
    show("The embedded model is ready.")


@models.command("remove")
def remove_model(session: CliSession, name: EmbeddedName = None) -> None:
    """Delete an embedded model's files."""
    for model in _choose_embedded(session, name).models:
        session.banyan.connections.remove_embedded(model)


@models.command("info")
def show_facts(session: CliSession, as_json: AsJson = False) -> None:
    """Show the window, abilities and price of the model in use, or of the one named with --model."""
    chosen = session.banyan.connections.choose(session.connection, session.model)
    facts, price = asyncio.run(session.banyan.connections.facts(chosen))
    if as_json:
        show_json({"model": chosen.models[0], **facts.model_dump(), "price": price.model_dump() if price else None})
    else:
        show(f"{chosen.models[0]}: {wording.model_facts(facts, price)}")


@models.command("set")
def set_facts(
    session: CliSession,
    name: str,
    window: Annotated[str | None, typer.Option(metavar="N", help="Tokens of request and reply together.")] = None,
    output: Annotated[str | None, typer.Option(metavar="N", help="Tokens of a reply.")] = None,
    images: Annotated[bool | None, typer.Option(help="Whether it takes images.")] = None,
    reasoning: Annotated[bool | None, typer.Option(help="Whether it takes a reasoning effort.")] = None,
    price: Annotated[str | None, typer.Option(metavar="'IN OUT'", help="Dollars for a million tokens.")] = None,
) -> None:
    """Override what is known of a model. This replaces what you set before, so with no option it takes that back."""
    sizes = {
        key: read_amount("tokens", text) if text else text for key, text in (("window", window), ("output", output))
    }
    cost = read_price(price) if price else None
    session.banyan.connections.set_model_facts(name, cost, images=images, reasoning=reasoning, **sizes)


@models.command()
def refresh(session: CliSession, source: Annotated[str, typer.Option(metavar="URL")] = listing.SOURCE) -> None:
    """Get the limits, prices and abilities of hosted models from models.dev."""
    show(f"{plural(session.banyan.connections.renew_listing(source), 'model')} listed.")


def install_missing(chosen: ChosenConnection, *, yes: bool) -> None:
    for model in chosen.missing_downloads:
        info = embedded.get_info(model)
        offer = f"{embedded.damage(model)}The embedded model is {info.label}. {wording.model_download(info)}"
        if not info.download_bytes:
            raise ConfigurationError(offer)
        offer += f" Good for: {info.good_for}"
        if not (yes or (sys.stdin.isatty() and typer.confirm(f"{offer}\nDownload it now?", err=True))):
            raise ConfigurationError(
                f"{offer}\nAdd --yes to download it, or connect another model with “banyan connection add”."
            )
        show_notice(f"Getting {info.label}.")
        with _printing_progress() as on_progress:
            asyncio.run(embedded.install(model, on_progress))


@contextmanager
def _printing_progress() -> Iterator["_InstallProgressPrinter"]:
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), disable=not sys.stderr.isatty(), transient=True) as bar:
        yield _InstallProgressPrinter(bar)


class _InstallProgressPrinter:
    """Moves the bar in a terminal, and elsewhere prints a line for each tenth."""

    def __init__(self, bar: "Bar") -> None:
        self._bar = bar
        self._row = bar.add_task("Starting")
        self._last = ""

    def __call__(self, progress: embedded.InstallProgress) -> None:
        self._bar.update(self._row, description=progress.stage, completed=progress.done, total=progress.total)
        line = f"{progress.stage}: {10 * progress.done // progress.total * 10}%" if progress.total else progress.stage
        if self._bar.disable and line != self._last:
            self._last = line
            show_notice(line)


def _choose_embedded(session: CliSession, name: str | None) -> ChosenConnection:
    if name:
        return ChosenConnection(EMBEDDED, make_connection(kind=EMBEDDED, heavy_model=name))
    return session.banyan.connections.choose(EMBEDDED, session.model)
