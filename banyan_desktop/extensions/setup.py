"""All that has been added for one project: the user's own parts, and those of the project that are trusted."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar, cast

from banyan_desktop.errors import BanyanError, ConfigurationError, TrustNeededError
from banyan_desktop.extensions import configuration, markdown_parts
from banyan_desktop.extensions.discovery import Discovery
from banyan_desktop.extensions.formats import places
from banyan_desktop.extensions.formats.commands import CustomCommand, to_command_name
from banyan_desktop.extensions.formats.instructions import InstructionReader, Instructions
from banyan_desktop.extensions.markdown_parts import CustomAgent, Skill
from banyan_desktop.extensions.parts import ExtensionPart, Kind
from banyan_desktop.extensions.permissions import PermissionRules
from banyan_desktop.extensions.restrictions import Restrictions, describe_guards
from banyan_desktop.extensions.trust import Marks, is_trusted
from banyan_desktop.settings.config import Settings
from banyan_desktop.settings.extensions import ALERTS, Hook, McpServer, OutsideAgent

T = TypeVar("T")

_STARTED_HERE = "Your own hooks, servers and outside agents start in it, and may then load or run its files."


@dataclass(frozen=True)
class Setup:
    own: Discovery
    project: Discovery
    marks: Marks
    # Only the user can add one, since it gets the network and a login.
    outside_agents: dict[str, OutsideAgent]
    # What the project restricted when the user last agreed to it, and all that it has added since.
    agreed: Restrictions

    @property
    def waiting(self) -> list[ExtensionPart[object]]:
        return [part for part in self.project.parts if not is_trusted(part, self.marks)]

    @property
    def _trusted(self) -> list[ExtensionPart[object]]:
        return [part for part in self.project.parts if is_trusted(part, self.marks)]

    @cached_property
    def settings(self) -> dict[str, Any]:
        stated = {key: value for part in self._active("settings", dict) for key, value in part.value.items()}
        return stated | self.agreed.find_loosened(stated)

    def require_readable(self) -> None:
        """Raises if a file that may hold a guard or a cap cannot be used."""
        if problems := self.own.blocking + (self.project.blocking if self.marks is not None else []):
            raise ConfigurationError(f"{problems[0]} It may restrict what agents do, so none works until it is mended.")

    def require_guards(self) -> None:
        """Raises unless every guard of the user's, and of a trusted project's, is in force."""
        self.require_readable()
        if self._absent_guards:
            raise TrustNeededError(
                f"Work waits, because {self._absent_guards[0]} is not as you trusted it. Undo the change, or agree to "
                "it in Approvals or with “banyan trust”, and then go on."
            )

    @cached_property
    def _absent_guards(self) -> list[str]:
        changed = describe_guards(*self.waiting) if self.marks is not None else []
        return [*changed, *self.agreed.find_missing_guards(Restrictions.of(self._trusted))]

    @cached_property
    def hooks(self) -> list[ExtensionPart[Hook]]:
        return self._active("hook", Hook)

    @cached_property
    def instructions(self) -> list[ExtensionPart[Instructions]]:
        """Returns the instructions for the whole project, and for its folders."""
        return [part for part in self._active("steering", Instructions) if not part.value.patterns]

    @cached_property
    def path_instructions(self) -> list[ExtensionPart[Instructions]]:
        return [part for part in self._active("steering", Instructions) if part.value.patterns]

    @cached_property
    def permissions(self) -> PermissionRules:
        return PermissionRules(
            tuple(rule for one in self._active("rules", PermissionRules) for rule in one.value.rules)
        )

    @cached_property
    def commands(self) -> dict[str, CustomCommand]:
        """Returns what the user can send by name, which includes the skills."""
        skills = {
            to_command_name(part.name): CustomCommand(
                part.value.description, f"{part.value.body}\n\nThis is the skill in {part.path.parent}."
            )
            for part in self._active("skill", Skill)
        }
        return skills | {part.name: part.value for part in self._active("command", CustomCommand)}

    @cached_property
    def servers(self) -> dict[str, ExtensionPart[McpServer]]:
        """Returns the servers by name.

        A project's never takes the name of the user's, and with it the rules that allow its tools.
        """
        return {part.name: part for part in reversed(self._active("server", McpServer))}

    def require_server(self, name: str) -> ExtensionPart[McpServer]:
        if name in self.servers:
            return self.servers[name]
        waits = any(part.kind == "server" and part.name == name for part in self.waiting)
        advice = "The project's waits for your trust" if waits else f"There are: {', '.join(self.servers) or 'none'}"
        raise BanyanError(f"There is no server “{name}”. {advice}.")

    @cached_property
    def skills(self) -> dict[str, ExtensionPart[Skill]]:
        return {part.name: part for part in self._active("skill", Skill) if not part.value.only_by_hand}

    @cached_property
    def agents(self) -> dict[str, CustomAgent]:
        """Returns the custom agents by name.

        While a project's agent waits, the user's of that name, which may have more tools, does not stand in.
        """
        changed = {part.name for part in self.waiting if part.kind == "agent" and self.marks is not None}
        return {part.name: part.value for part in self._active("agent", CustomAgent) if part.name not in changed}

    @property
    def executors(self) -> list[str]:
        """Returns the names of the agents that can be given a task."""
        return [*(name for name, agent in self.agents.items() if not agent.trigger), *self.outside_agents]

    def _active(self, kind: Kind, _: type[T]) -> list[ExtensionPart[T]]:
        """Returns the parts of a kind that are in force, the user's own first."""
        parts = [*self.own.parts, *self._trusted]
        return [cast(ExtensionPart[T], part) for part in parts if part.kind == kind]


def read_own(home: Path, settings: Settings, folder: Path | None) -> Discovery:
    found, path = Discovery(), home / "settings.toml"
    found.parts += [
        configuration.build_server_part(name, path, server) for name, server in settings.mcp_servers.items()
    ]
    found.parts += [configuration.build_hook_part(path, hook) for hook in settings.hooks]
    (instructions := InstructionReader(found, home)).read_folder(home)
    claude = places.find_claude_folder()
    for name in reversed(markdown_parts.SKILL_FOLDERS):
        markdown_parts.read_skills(found, claude / "skills" if name == ".claude/skills" else Path.home() / name)
    for place in (claude / "agents", home / "agents"):
        markdown_parts.read_agents(found, place)
    if settings.use_other_tools:
        places.read_home(found, instructions, folder)
    return found


def read_configuration(folder: Path, settings: Settings) -> Discovery:
    found = Discovery(markdown_parts.find_repository_root(folder))
    configuration.read_project(found, folder, settings.key_variables)
    return found


def read_project(folder: Path, settings: Settings, own: Discovery) -> Discovery:
    found = read_configuration(folder, settings)
    places.read_project(found, folder, settings.key_variables)
    values = [part.value for part in own.parts]
    has_hook = any(isinstance(value, Hook) and value.on not in ALERTS for value in values)
    if settings.outside_agents or has_hook or any(isinstance(value, McpServer) and value.command for value in values):
        found.parts.append(ExtensionPart("folder", folder.name, folder, None, _STARTED_HERE))
    return found
