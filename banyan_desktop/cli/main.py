"""Registers the commands, runs the one that is named, and turns every error into one message and an exit code."""

import shlex
from collections.abc import Callable
from functools import cache
from typing import Annotated, Any

import typer

from banyan_desktop import __version__
from banyan_desktop.app.maintenance.error_log import explained, logging_errors
from banyan_desktop.cli.assistant import conversations, prompt
from banyan_desktop.cli.commands import Commands
from banyan_desktop.cli.goals import decisions, recipes, recovery, running, schedules, spending, steering
from banyan_desktop.cli.governance import access, audit, identity, node, operators, retention
from banyan_desktop.cli.memory import ask, embedder, knowledge, mcp, memories, packs, wiki
from banyan_desktop.cli.options import ConnectionOption, DirectoryOption, ModelOption
from banyan_desktop.cli.output import show, show_notice
from banyan_desktop.cli.session import CliSession, ServeHttp
from banyan_desktop.cli.setup import connections, desktop, doctor, extensions, machines, project, web_search
from banyan_desktop.errors import BanyanError, MissingFolderError
from banyan_desktop.settings.config import SettingsFile
from banyan_desktop.settings.paths import data_folder

# In the order of `banyan --help`. A new module of commands is added here.
COMMANDS = (
    project.commands,
    ask.commands,
    knowledge.consolidation,
    mcp.commands,
    doctor.commands,
    web_search.commands,
    running.commands,
    recipes.commands,
    steering.commands,
    decisions.commands,
    spending.commands,
    recovery.commands,
    schedules.commands,
    machines.commands,
    decisions.rules,
    connections.commands,
    connections.models,
    conversations.commands,
    memories.commands,
    knowledge.commands,
    embedder.commands,
    wiki.commands,
    access.commands,
    access.pool,
    access.policy,
    audit.commands,
    retention.commands,
    retention.retention,
    packs.commands,
    identity.authority,
    identity.agent,
    extensions.commands,
    extensions.extensions,
    desktop.commands,
    node.commands,
    operators.commands,
)
_GLOBAL_OPTIONS = ("-C", "--connection", "--model")


def _start(
    context: typer.Context,
    directory: DirectoryOption = None,
    connection: ConnectionOption = None,
    model: ModelOption = None,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """State a goal for a folder, approve the plan, and get work that its checks have proven.

    With no command, opens the window. With -p, takes one turn of a conversation: see “banyan -p --help”.
    """
    session: CliSession = context.obj
    session.directory, session.connection, session.model = directory or session.directory, connection, model
    if version:
        show(f"banyan {__version__}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        raise typer.Exit(session.open_window(session.directory))


@cache
def build_command_line() -> Any:
    """Returns the root command. Typer does not export its type."""
    root = Commands()
    root.callback(invoke_without_command=True)(_start)
    for commands in COMMANDS:
        root.add_typer(commands)
    return typer.main.get_command(root)


def run(
    arguments: list[str],
    *,
    open_window: Callable[[str | None], int],
    serve_mcp: Callable[[str], None],
    serve_http: ServeHttp,
) -> int:
    """Runs a command line, and returns its exit code."""
    session = CliSession(open_window, serve_mcp, serve_http)
    with logging_errors(data_folder(), session.known_keys):
        problems = SettingsFile(data_folder()).problems()
        for problem in problems:
            show_notice(problem)
        try:
            with session.resources:
                _dispatch(session, arguments)
        except SystemExit as ending:
            return int(ending.code or 0)
        except Exception as error:
            return _report_error(error, already_shown=problems)
        return 0


def _dispatch(session: CliSession, arguments: list[str]) -> None:
    global_options, rest = _split_global_options(arguments)
    if rest and rest[0].startswith("-") and {"-p", "--print"} & set(rest):
        prompt.commands([*global_options, *rest], prog_name="banyan -p", obj=session)
    else:
        build_command_line()([*global_options, *rest], prog_name="banyan", obj=session)


def _split_global_options(arguments: list[str]) -> tuple[list[str], list[str]]:
    """Picks out `-C`, `--connection` and `--model`, which may stand anywhere, since typer wants them first.

    Declared on each command instead, `-C` would be found inside text such as “- buy Cheese”.
    """
    global_options: list[str] = []
    rest: list[str] = []
    words = iter(arguments)
    for word in words:
        if word == "--":
            rest += [word, *words]
        elif word in _GLOBAL_OPTIONS and (value := next(words, None)) is not None:
            global_options += [word, value]
        elif word.startswith(("--connection=", "--model=")):
            global_options.append(word)
        else:
            rest.append(word)
    return global_options, rest


def _report_error(error: Exception, already_shown: list[str]) -> int:
    """Prints what went wrong, and returns the exit code for it."""
    if isinstance(error, UnicodeEncodeError):
        show_notice("An argument is not valid text.")
        return 2
    if isinstance(error, RuntimeError) and "home directory" in str(error):
        show_notice("A path begins with ~ and the name of no known user.")
        return 2
    if (message := explained(error, data_folder())) not in already_shown:
        show_notice(message)
    if isinstance(error, MissingFolderError):
        show_notice(
            f"If a project was there, run “banyan project --moved-from {shlex.quote(str(error.folder))}” "
            "in its new place, or in an empty folder to get its files back."
        )
    return error.exit_code if isinstance(error, BanyanError) else 1
