"""`banyan embedder`."""

from dataclasses import asdict
from typing import Annotated

import typer

from banyan_desktop.cli.commands import Commands
from banyan_desktop.cli.options import AsJson
from banyan_desktop.cli.output import show, show_json_line, show_notice
from banyan_desktop.cli.session import CliSession
from banyan_desktop.cli.terminal import showing_progress
from banyan_desktop.errors import BanyanError

commands = Commands("embedder", "The model that searches memory by meaning.")


@commands.command()
def download(
    session: CliSession,
    reranker: Annotated[bool, typer.Option(help="Also fetch the reranking model.")] = True,
    multilingual: Annotated[bool, typer.Option(help="Also fetch the model for other languages.")] = True,
    comparer: Annotated[bool, typer.Option(help="Also fetch the model that compares cards.")] = True,
) -> None:
    """Fetch and prepare the search model. Does nothing when it is there."""
    with showing_progress() as progress:
        session.memory.models.download(reranker=reranker, multilingual=multilingual, progress=progress)
        state = session.memory.embedder_info()
        try:
            if comparer and not state.hashing:
                session.memory.models.download_comparer(progress=progress)
        except BanyanError as error:
            show_notice(f"{error} Search does not need it. Until it is there, cards are compared by their words.")
    show(state.notice or f"{state.serving} is ready.")


@commands.command()
def use(
    session: CliSession, name: Annotated[str, typer.Argument(help="auto, hashing, or a sentence-transformers model.")]
) -> None:
    """Change the search model, fetching it first if need be."""
    with showing_progress() as progress:
        session.memory.models.use(name, progress=progress)
    info(session)


@commands.command()
def info(session: CliSession, as_json: AsJson = False) -> None:
    """Show which model serves, and how much is left to embed."""
    state = session.memory.embedder_info()
    if as_json:
        show_json_line(asdict(state))
        return
    show(f"Embedder: {state.serving} ({state.runtime}, {state.dimensions} dimensions)")
    show(f"Reranker: {'ready' if state.reranker_ready else 'not downloaded'}")
    show(f"Embedded: {state.passages - state.pending:,} of {state.passages:,} passages")
    if state.notice:
        show(f"{state.notice} Run “banyan embedder download”." if state.downloadable else state.notice)
    if state.overridden:
        show("BANYAN_EMBEDDER is set, and overrides the setting.")
    if state.pending:
        show("Run “banyan memory index” to embed the rest.")
