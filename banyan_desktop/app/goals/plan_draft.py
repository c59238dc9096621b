"""Edits to a plan that waits for approval. Each is checked as a whole new plan, and then proposed."""

import re
from collections.abc import Callable, Iterator, Mapping
from itertools import count
from typing import Any

from banyan_desktop.errors import InputError
from banyan_desktop.kernel.goals.plan import Plan, parse_plan
from banyan_desktop.text import capitalised

_Task = dict[str, Any]


class PlanDraft:
    def __init__(self, plan: Plan, propose: Callable[[Plan], None]) -> None:
        self.original = plan
        self._propose = propose
        self._data = plan.model_dump()

    def change_task(self, key: str, fields: Mapping[str, object]) -> None:
        self._find(key)[0].update(fields)
        self._save()

    def add_task(self, fields: Mapping[str, object], beside: str | None) -> None:
        taken = {task["id"] for task, _ in _walk(self._data)}
        stem = re.sub(r"\W+", "-", str(fields["title"]).lower())[:40].strip("-") or "task"
        key = next(key for n in count(1) if (key := stem if n == 1 else f"{stem}-{n}") not in taken)
        parent = self._find(beside)[1] if beside else self._data
        parent["tasks"].append({"id": key, **fields})
        self._save()

    def remove_task(self, key: str) -> None:
        """Removes a task, and any group that this empties. What came after it now comes after what it needed."""
        task, parent = self._find(key)
        while parent is not self._data and len(parent["tasks"]) == 1:
            task, parent = self._find(parent["id"])
        if len(parent["tasks"]) == 1:
            raise InputError("A plan needs at least one task. Edit this one, or ask for a new plan.")
        parent["tasks"].remove(task)
        gone = {one["id"]: one["after"] for one in (task, *(inner for inner, _ in _walk(task)))}
        inherited = [needed for after in gone.values() for needed in after if needed not in gone]
        for other, _ in _walk(self._data):
            if gone.keys() & other["after"]:
                kept = [needed for needed in other["after"] if needed not in gone]
                other["after"] = [needed for needed in dict.fromkeys(kept + inherited) if needed != other["id"]]
        self._save()

    def change_checks(self, checks: list[str]) -> None:
        self._data["checks"] = checks
        self._save()

    def _find(self, key: str) -> tuple[_Task, _Task]:
        for task, parent in _walk(self._data):
            if task["id"] == key:
                return task, parent
        raise InputError("That task is no longer in the plan.")

    def _save(self) -> None:
        try:
            plan = parse_plan(self._data)
        except InputError as error:
            # The place in a file means nothing to someone who is filling in a form.
            problem = re.sub(r"^(tasks\[\d+\]\.?)*(: )?", "", str(error))
            problem = re.sub(r"^(\w+)\[\d+\]:", r"\1:", problem)
            raise InputError(f"This would not be a valid plan. {capitalised(problem)}.") from error
        self._propose(plan)


def _walk(parent: _Task) -> Iterator[tuple[_Task, _Task]]:
    for task in parent.get("tasks", ()):
        yield task, parent
        yield from _walk(task)
