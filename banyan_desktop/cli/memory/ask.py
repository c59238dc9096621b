"""`banyan ask`."""

from banyan_desktop.cli.commands import Commands
from banyan_desktop.cli.options import AsJson
from banyan_desktop.cli.output import show_result
from banyan_desktop.cli.session import CliSession, run_once

commands = Commands()


@commands.command()
def ask(session: CliSession, question: str, as_json: AsJson = False) -> None:
    """Answer a question from your notes, with sources. With no model, show the best passages."""
    answer = run_once(session, lambda runner: runner.ask(question))
    sources = [
        f"[{number}] " + ", ".join(filter(None, (one.title, one.memory.location, one.place)))
        for number, one in enumerate(answer.sources, 1)
    ]
    show_result(as_json, answer.to_json(), "\n".join([answer.text, "", *sources]).rstrip())
