"""What a person does to a conversation. Any process may call these; whoever drives it notices and follows.

Between turns, its goal's `snapshot` and `head` are its latest changes, so they are merged like any goal's result.
During a turn, its task's `base` and `tree` are the files being worked on.
"""

import json
import time
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from banyan_desktop.errors import InputError
from banyan_desktop.kernel.checks import check_runs
from banyan_desktop.kernel.goals import lifecycle
from banyan_desktop.kernel.goals.plan import MAX_TEXT
from banyan_desktop.kernel.state import graph, mail, steps, texts
from banyan_desktop.kernel.state.limits import Limits
from banyan_desktop.kernel.state.records import (
    MAX_TITLE,
    Contract,
    Goal,
    GoalPhase,
    GoalState,
    ResultState,
    Role,
    Task,
    TaskState,
)
from banyan_desktop.kernel.state.step_records import Step, StopStep
from banyan_desktop.kernel.state.task_store import TaskStore
from banyan_desktop.settings.connections import ModelChoice
from banyan_desktop.store.request_payloads import AgentQuestion, BudgetIncrease
from banyan_desktop.store.requests import RequestState

STOPPED = "Stopped."


class Mode(StrEnum):
    PLAN = "plan"
    BUILD = "build"
    REVIEW = "review"
    ASK = "ask"


@dataclass(frozen=True)
class Conversation:
    id: str
    mode: Mode
    choice: ModelChoice
    plan: str
    plan_version: int
    # During a turn with isolation off: the commit that the user's folder was last known to match.
    delivered: str | None
    active_at: float
    # The files that its earlier turns changed in the folder, and that are in no commit yet.
    uncommitted: list[str]
    # The goal that its messages are about.
    subject_id: str | None


def read(store: TaskStore, conversation_id: str) -> Conversation:
    row = store.database.row("SELECT * FROM conversations WHERE id = ?", conversation_id)
    if row is None:
        raise InputError("This conversation has been deleted.")
    _, mode, connection, model, effort, *rest, uncommitted, subject_id = row
    choice = ModelChoice(connection=connection, model=model, effort=effort)
    return Conversation(conversation_id, Mode(mode), choice, *[*rest, json.loads(uncommitted), subject_id])


def steps_after(store: TaskStore, conversation_id: str, step_id: int) -> list[Step]:
    # Naming its only round lets the index skip the earlier steps.
    return steps.read(store, "task_id = ? AND round = 1 AND steps.id > ?", conversation_id, step_id)


def create(store: TaskStore, folder: Path, title: str, budget: Limits, mode: Mode, choice: ModelChoice) -> str:
    with store.database.transaction(durable=True):
        made = lifecycle.create(store, folder, title_of(title), budget, supervised=False)
        store.database.update("goals", made, phase=GoalPhase.CONVERSATION, state=GoalState.DONE)
        contract = Contract(budget=budget).stored()
        store.database.update("tasks", made, role=Role.ASSISTANT, state=TaskState.DONE, contract=contract)
        store.database.insert("conversations", id=made, mode=mode, active_at=time.time(), **vars(choice))
    return made


def change(store: TaskStore, conversation_id: str, **columns: object) -> None:
    """Updates a conversation's settings. The assistant follows from its next step."""
    with store.database.transaction(durable=True):
        store.database.update("conversations", conversation_id, **columns)
        store.journal.record("conversation.changed", conversation_id)


def set_plan(store: TaskStore, conversation_id: str, text: str) -> int:
    """Returns its version."""
    if len(text) > MAX_TEXT:
        raise InputError(f"A plan may have {MAX_TEXT:,} characters.")
    with store.database.transaction(durable=True):
        now = read(store, conversation_id)
        if text != now.plan:
            change(store, conversation_id, plan=text, plan_version=now.plan_version + 1)
        return read(store, conversation_id).plan_version


def send(
    store: TaskStore,
    conversation_id: str,
    kind: mail.MailKind,
    text: str,
    images: Sequence[str] = (),
    attachments: Sequence[mail.Attachment] = (),
) -> None:
    with store.database.transaction(durable=True):
        wake(store, conversation_id)
        asking = (one for one in store.requests.open(conversation_id) if isinstance(one.payload, AgentQuestion))
        if question := next(asking, None) if kind == mail.MailKind.SAY else None:
            mail.check(text)
            store.requests.decide(question.id, RequestState.ANSWERED, text.strip())
        if not question or images or attachments:
            mail.post(store, conversation_id, kind, text, images, attachments)


def wake(store: TaskStore, conversation_id: str) -> None:
    """Begins a turn, unless one is under way."""
    with store.database.transaction(durable=True):
        read(store, conversation_id)
        lifecycle.resume(store, conversation_id)
        if store.goal(conversation_id).state.ended:
            store.requests.withdraw(conversation_id, conversation_id)
            for request in store.requests.denied(conversation_id, BudgetIncrease.kind):
                store.requests.allow_again(request.id)
            store.move_task(store.task(conversation_id), TaskState.READY, started_at=None)
            store.move_goal(conversation_id, GoalState.RUNNING, archived=False)
        store.database.update("conversations", conversation_id, active_at=time.time())


def start_goal(store: TaskStore, conversation_id: str, text: str, budget: Limits, *, supervised: bool) -> str:
    """Creates a goal. What it spends also counts against the conversation's caps."""
    with store.database.transaction(durable=True):
        goal_id = lifecycle.create(store, store.goal(conversation_id).folder, text, budget, supervised=supervised)
        store.database.update("goals", goal_id, conversation_id=conversation_id)
        set_subject(store, conversation_id, goal_id)
    return goal_id


def set_subject(store: TaskStore, conversation_id: str, goal_id: str) -> None:
    """Makes a goal what the conversation's messages are about."""
    with store.database.transaction(durable=True):
        store.database.update("goals", goal_id, shown_in=conversation_id)
        store.database.update("conversations", conversation_id, subject_id=goal_id, active_at=time.time())


def end_turn(store: TaskStore, conversation_id: str, problem: str | None = None) -> bool:
    """Ends the turn, short of an answer if there is a `problem`. Returns False if there was no turn."""
    with store.database.transaction(durable=True):
        goal, root = store.goal(conversation_id), store.task(conversation_id)
        if goal.state.ended:
            return False
        for task in store.tasks("goal_id = ? AND state NOT IN ('done', 'cancelled')", goal.id):
            store.requests.withdraw(goal.id, task.id)
            store.move_task(task, TaskState.DONE if task.is_root else TaskState.CANCELLED)
        if problem:
            steps.record(store, root, StopStep(problem))
        if root.base and root.tree:
            _publish(store, goal, root, root.base, root.tree)
        store.move_goal(goal.id, GoalState.DONE, problem)
        if has_changes(store.goal(goal.id)):
            graph.offer_merge(store, goal.id)
    return True


def has_changes(goal: Goal) -> bool:
    """Tells whether it has changes that wait for the user."""
    return bool(goal.head) and (goal.result is None or goal.result.is_partial)


def latest_checks(store: TaskStore, root: Task) -> list[check_runs.CheckRun]:
    """Returns the last run of each of the checks that were last used."""
    latest = "id IN (SELECT max(id) FROM check_runs WHERE task_id = ? GROUP BY command)"
    return [run for run in check_runs.read(store, latest, root.id) if run.command in root.contract.checks]


def delete(store: TaskStore, conversation_id: str) -> None:
    """Deletes a conversation.

    The caller holds its lease. What it spent still counts, and the goals that it started stay.
    """
    database, tasks = store.database, "task_id IN (SELECT id FROM tasks WHERE goal_id = ?)"
    owners = {
        "steps": ("text_id, data_id", tasks),
        "messages": ("text_id, attachments_id", tasks),
        "check_runs": ("output_id", "goal_id = ?"),
        "peer_messages": ("text_id", "goal_id = ?"),
        "decisions": ("question_id, answer_id", "goal_id = ?"),
    }
    with database.transaction(durable=True):
        images = f"{texts.MESSAGE_IMAGES} WHERE {tasks} UNION {texts.RESULT_IMAGES} AND {tasks}"
        own = database.rows(images, conversation_id, conversation_id)
        text_ids = {row[0] for row in own}
        for table, (columns, whose) in owners.items():
            rows = database.rows(f"DELETE FROM {table} WHERE {whose} RETURNING {columns}", conversation_id)
            text_ids.update(text_id for row in rows for text_id in row)
        for request in store.requests.open():
            if request.task_id == conversation_id and request.goal_id != conversation_id:
                store.requests.decide(request.id, RequestState.WITHDRAWN)
        database.execute("UPDATE requests SET task_id = goal_id WHERE task_id = ?", conversation_id)
        for table in ("requests", "rules", "holds", "experiments", "events", "tasks"):
            database.execute(f"DELETE FROM {table} WHERE goal_id = ?", conversation_id)
        database.execute("UPDATE goals SET conversation_id = NULL, shown_in = NULL WHERE shown_in = ?", conversation_id)
        database.execute("DELETE FROM drafts WHERE instr(place, ?) = 1", conversation_id)
        for table in ("conversations", "goals"):
            database.execute(f"DELETE FROM {table} WHERE id = ?", conversation_id)
        texts.delete_unused(database, text_ids, has_images=bool(own))
        store.journal.record("conversation.deleted", None)


def _publish(store: TaskStore, goal: Goal, root: Task, base: str, tree: str) -> None:
    repository, delivered = store.repository(goal), read(store, goal.id).delivered
    columns: dict[str, object] = {"head": None, "result": None} if has_changes(goal) else {}
    if tree != repository.tree_of(base):
        columns = {"snapshot": base, "head": tree, "result": None, "branch": None}
        if not has_changes(goal):
            columns["reviewed_head"] = None
        if delivered and repository.tree_of(delivered) == tree:
            columns |= {"result": ResultState.MERGED, "before_merge": base, "after_merge": delivered}
        elif delivered and repository.tree_of(delivered) != repository.tree_of(base):
            # The turn ended between a change and its delivery.
            columns |= {"result": ResultState.MERGING, "before_merge": base, "after_merge": delivered}
    if columns:
        store.database.update("goals", goal.id, **columns)
    store.database.update("tasks", root.id, base=None, tree=None)
    graded = root.evidence and root.evidence.commit
    if not graded or repository.tree_of(graded) != tree:
        store.database.update("tasks", root.id, proof=None, evidence=None)
    store.database.update("conversations", goal.id, delivered=None, active_at=time.time())


def title_of(text: str) -> str:
    title = " ".join(text.strip()[:1000].partition("\n")[0].split()).encode(errors="replace").decode()
    if not title:
        raise InputError("It needs a name.")
    return title if len(title) <= MAX_TITLE else title[: MAX_TITLE - 1].rstrip() + "…"
