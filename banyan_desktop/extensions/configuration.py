"""Reads a project's `.banyan/config.toml`, and makes the parts for servers and hooks from any file."""

import json
import os
from collections.abc import Collection
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from banyan_desktop.extensions import project_settings
from banyan_desktop.extensions.discovery import Discovery
from banyan_desktop.extensions.hooks import ForeignHook, runs_in_sandbox
from banyan_desktop.extensions.parts import ExtensionPart, add_loaded_scripts, fingerprint, scripts_of
from banyan_desktop.extensions.servers.variables import list_environment_names
from banyan_desktop.settings.extensions import Hook, McpServer, Name, OAuthSettings
from banyan_desktop.settings.formats.documents import Document
from banyan_desktop.workspace.commands.policy import refusal

CONFIG = ".banyan/config.toml"
MAX_ENTRIES = 200


def build_server_part(name: str, path: Path, server: McpServer, folder: Path | None = None) -> ExtensionPart[McpServer]:
    """Returns the part for a server.

    With the project's `folder` it gets a fingerprint, and shows all that it sets. The user's own may hold keys.
    """
    if folder is None:
        return ExtensionPart("server", name, path, server, server.url or server.line)
    lines = [server.url or f"$ {server.line}"]
    if server.cwd:
        lines.append(f"in {server.cwd}")
    if server.env_file:
        lines.append(f"with the variables in {server.env_file}")
    if server.oauth != OAuthSettings():
        lines.append(f"signing in with {server.oauth.model_dump_json(exclude_defaults=True)}")
    lines += [f"with {key}={value}" for key, value in (server.env | server.headers).items()]
    lines += [f"{tool} counts as a {effect}" for tool, effect in server.effects.items()]
    shown = "\n".join([*lines, server.description]).strip() + _describe_watched_scripts(folder, server)
    return ExtensionPart("server", name, path, server, shown, compute_mark(folder, name, server))


def build_hook_part(path: Path, hook: Hook, folder: Path | None = None) -> ExtensionPart[Hook]:
    name, notes = " ".join([hook.on, *hook.tools]), ""
    if isinstance(hook, ForeignHook):
        name = " ".join(filter(None, [hook.event, hook.matcher, hook.condition.text if hook.condition else ""]))
        notes = "\nRuns in the sandbox, on the task's copy" if runs_in_sandbox(hook) else ""
    watched, mark = (_describe_watched_scripts(folder, hook), compute_mark(folder, name, hook)) if folder else ("", "")
    return ExtensionPart("hook", name, path, hook, f"$ {hook.command}{notes}{watched}", mark)


def compute_mark(folder: Path, name: str, value: Hook | McpServer) -> str:
    return fingerprint(name + value.model_dump_json(exclude_defaults=True), _find_watched_scripts(folder, value))


def _find_watched_scripts(folder: Path, value: Hook | McpServer) -> list[Path]:
    if isinstance(value, Hook) and runs_in_sandbox(value):
        # It runs on files that the agent edits anyway, so what it loads cannot do more than the agent can.
        return [path for path in scripts_of(folder, value.command) if path.name not in ("package.json", "Makefile")]
    if isinstance(value, Hook):
        # A change to what a guard loads can switch it off as well as one to the guard itself.
        return add_loaded_scripts(folder, scripts_of(folder, value.command))
    return scripts_of(folder, " ".join([value.line, value.cwd, *value.env.values()]))


def _describe_watched_scripts(folder: Path, value: Hook | McpServer) -> str:
    names = [path.relative_to(folder).as_posix() for path in _find_watched_scripts(folder, value)]
    more = ", …" if len(names) > 20 else ""
    return f"\nAsks again after a change to {', '.join(names[:20])}{more}" if names else ""


def read_project(found: Discovery, folder: Path, key_variables: Collection[str]) -> None:
    if os.path.lexists(folder / CONFIG):
        with found.attempt(restricts=True):
            document = found.read(folder / CONFIG)
            stated = document.toml()
            servers, hooks = stated.pop("mcp_servers", {}), stated.pop("hooks", [])
            _add_settings(found, folder, document, stated)
            with found.attempt():
                for name, entry in require_entries(document, dict, servers, "mcp_servers").items():
                    with found.attempt(restricts=_holds_a_restriction(entry)):
                        add_server(found, folder, key_variables, document, name, parse_server(document, name, entry))
            for number, entry in enumerate(require_entries(document, list, hooks, "hooks")):
                with found.attempt(restricts=True):
                    hook = document.checked(Hook.model_validate, entry, "hooks", number)
                    _check_command(document, hook.command, "hooks", number, "command")
                    found.parts.append(build_hook_part(folder / CONFIG, hook, folder))


def _holds_a_restriction(server: object) -> bool:
    """Checks for a restriction in a server's table, where TOML puts a line that is added at the file's end."""
    keys = {"hooks", "limits", *(key.rpartition(".")[2] for key in project_settings.KEYS)}
    return isinstance(server, dict) and not keys.isdisjoint(server)


def require_entries(document: Document, kind: type, value: object, *place: str) -> Any:
    if not isinstance(value, kind) or len(value) > MAX_ENTRIES:  # type: ignore[arg-type]
        wanted = f"{'a list' if kind is list else 'a table'} of at most {MAX_ENTRIES} entries"
        raise document.problem(document.line_of(place), f"{place[0] if place else 'this'} must be {wanted}")
    return value


def parse_server(document: Document, name: str, entry: object) -> McpServer:
    document.checked(TypeAdapter(Name).validate_python, name, name)
    return document.checked(McpServer.model_validate, entry, name)


def add_server(
    found: Discovery, folder: Path, key_variables: Collection[str], document: Document, name: str, server: McpServer
) -> None:
    for variable in list_environment_names(server):
        if variable in key_variables or variable.startswith("BANYAN_"):
            raise document.problem(document.line_of([name]), f"{name}: a project may not use your {variable}")
    _check_command(document, server.line, name)
    found.parts.append(build_server_part(name, Path(document.name), server, folder))


def _add_settings(found: Discovery, folder: Path, document: Document, stated: dict[str, Any]) -> None:
    if isinstance(stated.get("limits"), dict):
        stated |= {f"limits.{name}": value for name, value in stated.pop("limits").items()}
    values = {}
    for key, value in require_entries(document, dict, stated).items():
        # An unknown key may be a misspelt restriction.
        with found.attempt(restricts=key not in ("workers", "setup_command")):
            if key not in project_settings.KEYS:
                raise document.problem(document.line_of(key.split(".")), f"a project cannot set “{key}”")
            place = [key] if key in project_settings.COMMAND_KEYS else []
            alone = document.checked(partial(project_settings.to_settings, folder, key), value, *place)
            for command in {"checks": value, "setup_command": [value]}.get(key, ()):
                _check_command(document, command, key)
            values[key] = project_settings.get_value(alone, folder, key)[0]
    # Only commands are marked, so that a change to one of them cannot lift the project's caps meanwhile.
    commands = {key: values.pop(key) for key in project_settings.COMMAND_KEYS if key in values}
    for some in filter(None, (values, commands)):
        shown = "\n".join(f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in some.items())
        mark = fingerprint(shown, scripts_of(folder, some.get("setup_command", ""))) if some is commands else ""
        found.parts.append(ExtensionPart("settings", CONFIG, folder / CONFIG, some, shown, mark))


def _check_command(document: Document, command: str, *place: str | int) -> None:
    if reason := refusal(command):
        raise document.problem(document.line_of(place), reason)
