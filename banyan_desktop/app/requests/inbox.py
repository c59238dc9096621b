"""Use cases for deciding requests, and the rules that such decisions leave behind."""

import shlex
from pathlib import Path
from urllib.parse import urlsplit

from banyan_desktop.app.goals.work import SHORTEST_PREFIX
from banyan_desktop.app.requests.handler import DecisionScope, Services
from banyan_desktop.app.requests.kinds import handler_for
from banyan_desktop.errors import InputError
from banyan_desktop.kernel.state import rules
from banyan_desktop.kernel.state.rules import SavedRule
from banyan_desktop.store.requests import Request
from banyan_desktop.workspace.commands.parsing import parse
from banyan_desktop.workspace.commands.policy import Effect, Rule


class Inbox:
    """Deciding returns False if the request had been decided already."""

    def __init__(self, services: Services) -> None:
        self._services = services
        self._store = services.store
        self._store.requests.on_decided = lambda request: handler_for(request).on_decided(services)

    def find(self, reference: str) -> Request | None:
        """Finds a request by its id, or by a start of it that no other request, task or key shares."""
        database, bounds = self._store.database, (reference, reference + "~")
        found = database.rows("SELECT id FROM requests WHERE id BETWEEN ? AND ? LIMIT 2", *bounds)
        if len(found) != 1 or len(reference) < SHORTEST_PREFIX:
            return None
        is_shared = database.value("SELECT 1 FROM tasks WHERE id BETWEEN ?1 AND ?2 OR key = ?1", *bounds)
        return None if is_shared else self._store.requests.get(found[0]["id"])

    def count_open(self) -> int:
        return len(self._store.requests.open())

    def of_task(self, task_id: str) -> Request:
        """Returns a task's latest request. For a goal, that is never its merge or its budget."""
        request_id = self._store.database.value(
            """SELECT id FROM requests WHERE task_id = ? AND state != 'withdrawn'
                AND NOT (task_id = goal_id AND kind IN ('merge', 'budget')) ORDER BY rowid DESC""",
            task_id,
        )
        if request_id is None:
            raise InputError(f"“{self._store.task(task_id).title}” has asked for nothing.")
        return self._store.requests.get(request_id)

    def approve(self, request_id: str, reach: DecisionScope = "once") -> bool:
        return handler_for(self._store.requests.get(request_id)).approve(self._services, reach)

    def deny(self, request_id: str, reach: DecisionScope = "once", note: str = "") -> bool:
        return handler_for(self._store.requests.get(request_id)).deny(self._services, reach, note.strip() or None)

    def answer(self, request_id: str, text: str) -> bool:
        return handler_for(self._store.requests.get(request_id)).answer(self._services, text)

    def particulars(self, request: Request) -> dict[str, str]:
        return handler_for(request).read_particulars(self._services)

    def as_json(self, request: Request) -> dict[str, object]:
        """Returns the JSON that scripts receive. Fields may be added; none may be renamed or removed."""
        return {
            "id": request.id,
            "kind": request.kind,
            "task": request.task_id or None,
            "summary": request.summary,
            "goal": request.goal_id or None,
            "particulars": self.particulars(request),
        }

    def rules(self, folder: Path) -> list[SavedRule]:
        project_id = self._store.database.value("SELECT id FROM projects WHERE path = ?", str(folder))
        return rules.of_project(self._store, project_id)

    def add_rule(self, folder: Path, command: str, *, allow: bool, network: bool = False) -> None:
        try:
            script = parse(command)
        except ValueError as error:
            raise InputError(f"This is no rule: {error}.") from error
        if not script.plain or len(script.parts) != 1:
            raise InputError("A rule is the first words of one command, such as “git status”, with no shell syntax.")
        effect = Effect.NETWORK if network else Effect.COMMAND
        if command.startswith("mcp__"):
            effect = Effect.TOOL
        rules.save(self._store, self._store.open_project(folder), None, Rule(allow, effect, script.parts[0]))

    def add_fetch_rule(self, folder: Path, domain: str, *, allow: bool) -> None:
        from banyan_desktop.workspace.network import web

        try:
            host = (
                urlsplit(web.normalise_address(domain if "://" in domain else f"https://{domain.strip()}")).hostname
                or ""
            )
        except web.WebError as error:
            raise InputError(str(error)) from error
        rules.save(self._store, self._store.open_project(folder), None, Rule(allow, Effect.FETCH, (host,)))

    def remove_rule(self, rule_id: int) -> None:
        if not rules.remove(self._store, rule_id):
            raise InputError(f"There is no rule {rule_id}.")


def describe_rule(rule: Rule) -> str:
    command = f"“{shlex.join(rule.words)}”"
    subject = {
        Effect.READ: "reading files",
        Effect.EDIT: "editing files within the write scope",
        Effect.COMMAND: f"commands that start with {command}",
        Effect.NETWORK: f"network for commands that start with {command}",
        Effect.FETCH: f"fetching pages from {' '.join(rule.words)}",
        Effect.LOOKUP: f"the tool {command}, while it only reads",
        Effect.TOOL: f"the tool {command}",
    }[rule.effect]
    return f"{'Allow' if rule.allow else 'Deny'} {subject}"
