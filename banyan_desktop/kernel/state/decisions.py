"""The register of answered questions. A decision binds the tasks under whoever made it, and is only ever added to."""

import hashlib
import re
import time
from collections.abc import Collection
from dataclasses import dataclass, field

from banyan_desktop.errors import InputError
from banyan_desktop.kernel.state.task_store import TaskStore
from banyan_desktop.store.request_payloads import AgentQuestion
from banyan_desktop.store.requests import Request

LEFT_OPEN = "The user gave no answer. Use your own judgement."


@dataclass(frozen=True)
class Question:
    text: str
    recommendation: str = ""
    alternatives: list[str] = field(default_factory=list)
    evidence: str = ""
    # The answer that the agent objects to.
    disputed: str = ""
    # Its answer goes into the register.
    binding: bool = True

    @property
    def topic(self) -> str:
        """Identifies the question, whatever its case, spacing or punctuation."""
        return hashlib.sha256(" ".join(re.findall(r"\w+", self.text.casefold())).encode()).hexdigest()[:16]

    @property
    def particulars(self) -> dict[str, str]:
        parts = {
            "It objects to this answer": self.disputed,
            "It recommends": self.recommendation,
            "Alternatives": "\n".join(self.alternatives),
            "Evidence": self.evidence,
        }
        return {name: text for name, text in parts.items() if text}


@dataclass(frozen=True)
class Decision:
    id: int
    goal_id: str
    scope_id: str
    topic: str
    version: int
    question: str
    answer: str
    # None if it was the user's.
    lead_id: str | None
    key: str | None
    at: float


def read(store: TaskStore, condition: str, *values: object) -> list[Decision]:
    rows = store.database.rows(
        f"""SELECT decisions.id, goal_id, scope_id, topic, version, asked.body, said.body, lead_id, key, at
            FROM decisions JOIN texts asked ON asked.id = question_id JOIN texts said ON said.id = answer_id
            WHERE {condition} ORDER BY decisions.id""",
        *values,
    )
    return [Decision(*row) for row in rows]


def in_force(store: TaskStore, goal_id: str, scope_ids: Collection[str]) -> dict[str, Decision]:
    """Returns the latest decision on each topic, among those made for these tasks."""
    return {one.topic: one for one in read(store, "goal_id = ?", goal_id) if one.scope_id in scope_ids}


def register(store: TaskStore, goal_id: str, question: str, answer: str, lead_id: str | None, key: str | None) -> None:
    topic, journal = Question(question).topic, store.journal
    with store.database.transaction(durable=lead_id is None):
        number = store.database.insert(
            "decisions",
            goal_id=goal_id,
            scope_id=lead_id or goal_id,
            topic=topic,
            version=len(read(store, "goal_id = ? AND topic = ?", goal_id, topic)) + 1,
            question_id=journal.store_text(question),
            answer_id=journal.store_text(answer),
            lead_id=lead_id,
            key=key,
            at=time.time(),
        )
        journal.record("decision", goal_id, lead_id or goal_id, decision=number)


def register_wish(store: TaskStore, goal_id: str, text: str) -> None:
    """Keeps what the user said about a goal, for every task that is yet to start."""
    number = len(read(store, "goal_id = ?", goal_id)) + 1
    register(store, goal_id, f"What the user added along the way ({number})", text.strip(), None, None)


def on_answered(store: TaskStore, request: Request) -> None:
    question = request.payload_as(AgentQuestion)
    if question.binding:
        answer = request.answer or question.disputed or LEFT_OPEN
        register(store, request.goal_id, request.summary, answer, None, request.key)


def overrule(store: TaskStore, number: int, answer: str) -> None:
    found = read(store, "decisions.id = ?", number)
    if not found:
        raise InputError(f"There is no decision {number}.")
    if not answer.strip():
        raise InputError("The answer is empty.")
    register(store, found[0].goal_id, found[0].question, answer.strip(), None, None)
