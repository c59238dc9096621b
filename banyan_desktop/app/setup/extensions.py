"""Use cases for extensions, and for trust in a project's. Methods block, except `try_server`."""

import os
import re
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from banyan_desktop.errors import InputError
from banyan_desktop.extensions import project_settings, setup
from banyan_desktop.extensions.active import ActiveExtensions
from banyan_desktop.extensions.configuration import CONFIG, build_server_part
from banyan_desktop.extensions.discovery import Discovery
from banyan_desktop.extensions.formats.commands import to_command_name
from banyan_desktop.extensions.formats.server_files import servers_in
from banyan_desktop.extensions.restrictions import Restrictions
from banyan_desktop.extensions.servers.sign_ins import SignIns
from banyan_desktop.extensions.setup import Setup
from banyan_desktop.extensions.trust import ProjectTrust
from banyan_desktop.kernel.state.task_store import TaskStore
from banyan_desktop.settings.config import Settings, SettingsFile
from banyan_desktop.settings.connections import presets
from banyan_desktop.settings.extensions import NAME, McpServer, OutsideAgent
from banyan_desktop.settings.formats.documents import Document
from banyan_desktop.settings.secrets import Secrets
from banyan_desktop.workspace.sandbox.confinement import resolve_login_paths

if TYPE_CHECKING:
    from banyan_desktop.extensions.servers.client import ServerTool

_TOML_TABLE = re.compile(r"(?m)^\s*\[mcp_servers\b")


class Extensions:
    def __init__(self, store: TaskStore, settings: SettingsFile, secrets: Secrets) -> None:
        self._settings, self._home = settings, settings.path.parent
        self.sign_ins = SignIns(self._home, secrets.seen.update)
        self.trust = ProjectTrust(store.database, store.journal, store.requests)

    def read(self, folder: Path | None) -> Setup:
        settings = self._settings.load()
        own = setup.read_own(self._home, settings, folder)
        own.problems += presets(self._home)[1]
        if folder is None:
            return Setup(own, Discovery(), None, settings.outside_agents, Restrictions())
        project, marks = self._read_project(folder, settings, own), self.trust.marks(folder)
        return Setup(own, project, marks, settings.outside_agents, self.trust.restrictions(folder))

    def read_and_ask_for_trust(self, folder: Path) -> Setup:
        found = self.read(folder)
        self.trust.ask(folder, found.project)
        return found

    def expand_command(self, folder: Path, typed: str) -> str | None:
        """Returns the prompt that `/name arguments` stands for, or None if no custom command has that name."""
        if not typed.lstrip().startswith("/"):
            return None
        (name, *arguments), found = typed.split(maxsplit=1), self.read(folder)
        if name in found.commands:
            return found.commands[name].fill_in("".join(arguments).strip())
        if any(
            to_command_name(one.name.lstrip("/")) == name for one in found.waiting if one.kind in ("command", "skill")
        ):
            raise InputError(f"{name} is the project's, and waits for your trust. See Approvals, or “banyan trust”.")
        return None

    def list_signed_in(self, found: Setup, folder: Path | None) -> list[str]:
        """Returns the names of the servers for which tokens or inputs are kept."""
        return [name for name, part in found.servers.items() if self.sign_ins.is_signed_in(part, folder or self._home)]

    def agent_names(self, folder: Path) -> list[str]:
        return self.read(folder).executors

    def revision(self, folder: Path | None) -> object:
        return self._settings.revision(), folder and (self.trust.marks(folder), self.trust.restrictions(folder))

    def environment_without_keys(self) -> dict[str, str]:
        withheld = {"BANYAN_LLM_API_KEY", *self._settings.load().key_variables}
        return {name: value for name, value in os.environ.items() if name not in withheld}

    def empty_folder(self) -> Path:
        (folder := self._home / "empty").mkdir(exist_ok=True)
        return folder

    def active(self, folder: Path) -> ActiveExtensions:
        return ActiveExtensions(folder, self, self.sign_ins)

    def settings_for_new_work(self, folder: Path) -> Settings:
        """Returns the settings, and fails if the project's cannot be read, since a goal keeps its first caps."""
        self._configuration(self._settings.load(), folder).require_readable()
        return self.settings_for(folder)

    def settings_for(self, folder: Path) -> Settings:
        self._layer(settings := self._settings.load(), folder)
        return settings

    def origins(self, folder: Path) -> list[project_settings.Value]:
        """Returns the value and origin of each setting that a project may state."""
        values, level = self._layer(self._settings.load(), folder), os.environ.get("BANYAN_AUTONOMY")
        return [
            project_settings.Value(one.key, level, "BANYAN_AUTONOMY") if level and one.key == "autonomy" else one
            for one in values
        ]

    def add_servers(self, pasted: str, source: str = "The JSON") -> list[str]:
        """Adds all of the servers, or none. Each takes the place of any of the same name."""
        fenced = re.fullmatch(r"(?s)\s*```\w*(\n.*\n)```\s*", pasted)
        text = fenced[1] if fenced else pasted
        found, document = Discovery(), Document(source, f"{{{text}}}" if text.lstrip().startswith('"') else text)
        with found.attempt():
            stated = document.toml() if _TOML_TABLE.search(text) else document.json(with_comments=True)
            servers = dict(servers_in(found, document, stated))
        problems = found.problems + [str(one) for one in found.unsupported if one.what.startswith("the server ")]
        if problems or not servers:
            raise InputError("\n".join(problems) or f"{source} names no server that is switched on.")
        self._change(mcp_servers=servers)
        return list(servers)

    def add_server(self, name: str, target: str) -> None:
        """Adds a server by its address or its command line."""
        is_address = target.strip().startswith(("http://", "https://"))
        command, *args = [""] if is_address else _words(target)
        fields = {"url": target.strip()} if is_address else {"command": command, "args": args}
        self._change(mcp_servers={name.strip(): McpServer.model_validate(fields)})

    def add_outside_agent(self, name: str, line: str, *, network: bool, credentials: Sequence[str]) -> None:
        command, *args = _words(line)
        resolve_login_paths(credentials, self._home)
        agent = OutsideAgent(command=command, args=args, network=network, credentials=list(credentials))
        self._change(outside_agents={name.strip(): agent})

    def remove(self, name: str, table: str = "") -> None:
        """Removes a server with its sign-in, or an outside agent."""

        def edit(settings: Settings) -> None:
            tables = [table] if table else ["mcp_servers", "outside_agents"]
            if not any(getattr(settings, one).pop(name, None) for one in tables):
                raise InputError(f"Your settings have no server or outside agent called “{name}”.")

        server = self._settings.load().mcp_servers.get(name)
        if name not in self._settings.change(edit).mcp_servers and server:
            self.sign_ins.forget(build_server_part(name, self._settings.path, server), self._home)

    async def try_server(self, folder: Path | None, name: str) -> list["ServerTool"]:
        active = self.active(folder or self._home)
        try:
            return list((await (await active.link(name)).tools()).values())
        finally:
            await active.close()

    def _read_project(self, folder: Path, settings: Settings, own: Discovery) -> Discovery:
        found = setup.read_project(folder, settings, own)
        # What a broken file seems to lack is not offered for the user to give up.
        if not found.blocking and (lifted := self.trust.restrictions(folder).lifted_part(folder / CONFIG, found.parts)):
            found.parts.append(lifted)
        return found

    def _configuration(self, settings: Settings, folder: Path) -> Setup:
        marks = self.trust.marks(folder)
        found = Discovery() if marks is None else setup.read_configuration(folder, settings)
        return Setup(Discovery(), found, marks, {}, self.trust.restrictions(folder))

    def _layer(self, settings: Settings, folder: Path) -> list[project_settings.Value]:
        return project_settings.layer(settings, folder, self._configuration(settings, folder).settings)

    def _change(self, **tables: dict[str, McpServer] | dict[str, OutsideAgent]) -> None:
        for name in (name for entries in tables.values() for name in entries):
            if not re.fullmatch(NAME, name):
                raise InputError("Give it a name of letters, digits and dashes.")
        self._settings.change(lambda settings: [getattr(settings, key).update(new) for key, new in tables.items()])


def _words(line: str) -> list[str]:
    try:
        words = shlex.split(line.replace("\0", ""))
    except ValueError as error:
        raise InputError(f"This is not a command: {str(error).lower()}.") from error
    if not words or not words[0]:
        raise InputError("Give the command that starts it.")
    return words
