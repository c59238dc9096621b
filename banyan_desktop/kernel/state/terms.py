"""The model and permissions of a scheduled goal. It loses what the project loses, and gains nothing."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from banyan_desktop.settings.config import Autonomy, Settings
from banyan_desktop.workspace.commands.policy import Rule

# The lists of a project's settings, by the name of the remedy that adds to each.
_GRANTS = {"read": "read", "port": "ports", "domain": "domains", "variable": "variables", "machine": "machines"}


@dataclass(frozen=True)
class RunTerms:
    connection: str
    # Empty for the connection's own.
    model: str
    autonomy: Autonomy
    approves_plans: bool
    # Each is a kind and a value, such as “port:5432”.
    permissions: tuple[str, ...]
    # The one machine on which its commands run, if any.
    machine: str | None = None

    @classmethod
    def parse(cls, stored: str) -> Self:
        fields = json.loads(stored)
        return cls(**fields | {"autonomy": Autonomy(fields["autonomy"]), "permissions": (*fields["permissions"],)})

    def stored(self) -> str:
        return json.dumps(vars(self))

    def allows_rule(self, rule: Rule) -> bool:
        return not rule.allow or _name_rule(rule) in self.permissions

    def allows_tool(self, name: str) -> bool:
        servers = (one.removeprefix("server:") for one in self.permissions if one.startswith("server:"))
        return any(name.startswith(f"mcp__{server}__") for server in servers)

    def with_permission(self, kind: str, value: str) -> "RunTerms":
        return replace(self, permissions=(*self.permissions, f"{kind}:{value}"))

    def restrict(self, settings: Settings, folder: Path) -> Settings:
        def keep(kind: str, values: Iterable[object]) -> list[object]:
            return [value for value in values if f"{kind}:{value}" in self.permissions]

        own, place = settings.of_project(folder), str(folder)
        setup = settings.setup_commands.get(place)
        lists = {name: keep(kind, getattr(own, name)) for kind, name in _GRANTS.items()}
        changes = {
            "autonomy": self.autonomy,
            "projects": {place: own.model_copy(update=lists)},
            "setup_commands": {place: setup} if f"setup:{setup}" in self.permissions else {},
            "private_hosts": keep("host", settings.private_hosts),
        }
        return settings.model_copy(update=changes)


def list_permissions(settings: Settings, folder: Path, rules: Iterable[Rule], servers: Iterable[str]) -> Iterator[str]:
    own = settings.of_project(folder)
    yield from (f"{kind}:{value}" for kind, name in _GRANTS.items() for value in getattr(own, name))
    yield from (f"setup:{command}" for place, command in settings.setup_commands.items() if place == str(folder))
    yield from (f"host:{host}" for host in settings.private_hosts)
    yield from (_name_rule(rule) for rule in rules if rule.allow)
    yield from (f"server:{name}" for name in servers)


def _name_rule(rule: Rule) -> str:
    return f"rule:{json.dumps([rule.effect, *rule.words])}"
