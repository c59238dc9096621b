"""Use cases for deciding requests, and the rules that such decisions leave behind."""

import shlex
from pathlib import Path
from typing import Literal

from banyan_desktop.errors import InputError
from banyan_desktop.kernel import results, rules
from banyan_desktop.kernel.ledger import Ledger
from banyan_desktop.kernel.rules import SavedRule
from banyan_desktop.store.requests import Request, RequestKind, RequestState
from banyan_desktop.workspace.commands import parse
from banyan_desktop.workspace.policy import Effect, Rule

Reach = Literal["once", "goal", "project"]


class Inbox:
    """Deciding returns False if the request had been decided already."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def find(self, reference: str) -> Request | None:
        rows = self._ledger.database.rows("SELECT id FROM requests WHERE id = ?", reference)
        return self._ledger.requests.get(reference) if rows else None

    def of_task(self, task_id: str) -> Request:
        """What a task's or goal's id stands for in a decision. For a goal that is its plan, and never its merge."""
        request_id = self._ledger.database.value(
            """SELECT id FROM requests WHERE task_id = ? AND kind != 'merge' AND state != 'withdrawn'
                ORDER BY rowid DESC""",
            task_id,
        )
        if request_id is None:
            raise InputError(f"“{self._ledger.task(task_id).title}” has asked for nothing.")
        return self._ledger.requests.get(request_id)

    def approve(self, request_id: str, reach: Reach = "once") -> bool:
        request = self._ledger.requests.get(request_id)
        if request.kind == RequestKind.QUESTION:
            raise InputError("This is a question. Answer it, or deny it to let the agent decide.")
        if request.kind == RequestKind.MERGE:
            return request.state == RequestState.OPEN and results.merge(self._ledger, request.goal_id)
        return self._decide(request, RequestState.APPROVED, reach)

    def deny(self, request_id: str, reach: Reach = "once", note: str = "") -> bool:
        request = self._ledger.requests.get(request_id)
        if request.kind == RequestKind.MERGE and request.state == RequestState.OPEN:
            results.discard(self._ledger, request.goal_id)
            return True
        return self._decide(request, RequestState.DENIED, reach, note.strip() or None)

    def answer(self, request_id: str, text: str) -> bool:
        request = self._ledger.requests.get(request_id)
        if request.kind != RequestKind.QUESTION:
            raise InputError("This is not a question. Approve or deny it.")
        if not text.strip():
            raise InputError("The answer is empty.")
        return self._decide(request, RequestState.ANSWERED, "once", text.strip())

    def rules(self, folder: Path) -> list[SavedRule]:
        return rules.of_project(
            self._ledger, self._ledger.database.value("SELECT id FROM projects WHERE path = ?", str(folder))
        )

    def add_rule(self, folder: Path, command: str, *, allow: bool, network: bool = False) -> None:
        try:
            script = parse(command)
        except ValueError as error:
            raise InputError(f"This is no rule: {error}.") from error
        if not script.plain or len(script.parts) != 1:
            raise InputError("A rule is the first words of one command, such as “git status”, with no shell syntax.")
        rule = Rule(allow, Effect.NETWORK if network else Effect.COMMAND, script.parts[0])
        rules.save(self._ledger, self._ledger.open_project(folder), None, rule)

    def remove_rule(self, rule_id: int) -> None:
        if not rules.remove(self._ledger, rule_id):
            raise InputError(f"There is no rule {rule_id}.")

    def _decide(self, request: Request, state: RequestState, reach: Reach, answer: str | None = None) -> bool:
        words = request.details.get("rule_words", []) if reach != "once" else []
        if reach != "once" and not words:
            raise InputError("Only a plain command, with no redirect, variable or substitution, can become a rule.")
        with self._ledger.database.transaction(durable=True):
            if not self._ledger.requests.decide(request.id, state, answer):
                return False
            goal = self._ledger.goal(request.goal_id)
            for part in words:
                rule = Rule(state == RequestState.APPROVED, Effect(request.details["effect"]), tuple(part))
                rules.save(self._ledger, goal.project_id, goal.id if reach == "goal" else None, rule)
        return True


def describe_rule(rule: Rule) -> str:
    command = f"“{shlex.join(rule.words)}”"
    subject = {
        Effect.READ: "reading files",
        Effect.EDIT: "editing files within the write scope",
        Effect.COMMAND: f"commands that start with {command}",
        Effect.NETWORK: f"network for commands that start with {command}",
    }[rule.effect]
    return f"{'Allow' if rule.allow else 'Deny'} {subject}"
