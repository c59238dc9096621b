"""An agent's steps: everything it was told, said and did. A run resumes from these alone."""

import json
import time
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from banyan_desktop.kernel.ledger import Ledger
from banyan_desktop.kernel.records import Task
from banyan_desktop.models.messages import Usage


class StepKind(StrEnum):
    PROMPT = "prompt"
    REPLY = "reply"
    # A tool is about to act. One with no result was interrupted.
    INTENT = "intent"
    RESULT = "result"
    # No part of the conversation: a lead's advice, a reply that was thrown away, or a mark of the kernel's.
    ASIDE = "aside"


@dataclass(frozen=True)
class Step:
    kind: StepKind
    text: str
    data: dict[str, Any] = field(default_factory=dict)
    usage: Usage = field(default_factory=Usage)
    # The worktree's files after this step, if it may have changed them.
    tree: str | None = None
    # Set for a model call, and only then.
    model: str | None = None
    base: str | None = None
    id: int = 0
    round: int = 0
    at: float = 0


def record(ledger: Ledger, task: Task, step: Step) -> int:
    usage = step.usage
    step_id = ledger.database.insert(
        "steps",
        task_id=task.id,
        round=task.round,
        at=time.time(),
        kind=step.kind,
        text_id=ledger.journal.keep_text(step.text),
        data_id=ledger.journal.keep_text(json.dumps(step.data)),
        base=task.base,
        tree=step.tree,
        model=step.model,
        **vars(usage),
    )
    if step.tree:
        ledger.database.update("tasks", task.id, tree=step.tree)
    ledger.journal.record("step", task.goal_id, task.id, step=step_id, step_kind=step.kind)
    return step_id


def read(ledger: Ledger, condition: str, *values: object) -> list[Step]:
    rows = ledger.database.rows(
        f"""SELECT steps.*, said.body AS text, kept.body AS data FROM steps
            JOIN texts said ON said.id = text_id JOIN texts kept ON kept.id = data_id
            WHERE {condition} ORDER BY steps.id""",
        *values,
    )
    return [
        Step(
            StepKind(row["kind"]),
            row["text"],
            json.loads(row["data"]),
            Usage(row["input_tokens"], row["output_tokens"], row["cached_tokens"], row["usd"]),
            row["tree"],
            row["model"],
            row["base"],
            row["id"],
            row["round"],
            row["at"],
        )
        for row in rows
    ]


def of_round(ledger: Ledger, task_id: str, number: int) -> list[Step]:
    """A round that was forked from an earlier one begins with the steps that it took over."""
    own = read(ledger, "task_id = ? AND round = ?", task_id, number)
    if own and "inherits" in own[0].data:
        return read(ledger, "steps.id IN (SELECT value FROM json_each(?))", json.dumps(own[0].data["inherits"])) + own
    return own
