"""Saved answers to "may this run?", for one goal or a whole project."""

import json
from dataclasses import dataclass

from banyan_desktop.kernel.state.records import Goal
from banyan_desktop.kernel.state.task_store import TaskStore
from banyan_desktop.workspace.commands.policy import Effect, Rule


@dataclass(frozen=True)
class SavedRule:
    id: int
    goal_id: str | None
    rule: Rule


def save(store: TaskStore, project_id: str, goal_id: str | None, rule: Rule) -> None:
    with store.database.transaction(durable=True):
        if not any((saved.goal_id, saved.rule) == (goal_id, rule) for saved in of_project(store, project_id)):
            columns = {"allow": rule.allow, "effect": rule.effect, "words": json.dumps(rule.words)}
            store.database.insert("rules", project_id=project_id, goal_id=goal_id, **columns)
            store.journal.record("rule.saved", goal_id)


def remove(store: TaskStore, rule_id: int) -> bool:
    with store.database.transaction(durable=True):
        found = store.database.execute("DELETE FROM rules WHERE id = ?", rule_id).rowcount > 0
        if found:
            store.journal.record("rule.removed", None)
    return found


def of_project(store: TaskStore, project_id: str) -> list[SavedRule]:
    return [
        SavedRule(
            row["id"], row["goal_id"], Rule(bool(row["allow"]), Effect(row["effect"]), (*json.loads(row["words"]),))
        )
        for row in store.database.rows("SELECT * FROM rules WHERE project_id = ? ORDER BY id", project_id)
    ]


def in_force(store: TaskStore, goal: Goal) -> list[Rule]:
    return [
        saved.rule
        for saved in of_project(store, goal.project_id)
        if saved.goal_id == goal.id or (not saved.goal_id and (not goal.terms or goal.terms.allows_rule(saved.rule)))
    ]
