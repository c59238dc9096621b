"""Sends a message of a conversation again, in place of all that came of it."""

import json
from collections.abc import Sequence

from banyan_desktop.errors import InputError
from banyan_desktop.kernel.conversation import conversations
from banyan_desktop.kernel.goals import lifecycle
from banyan_desktop.kernel.state import mail, steps
from banyan_desktop.kernel.state.records import Goal, GoalPhase
from banyan_desktop.kernel.state.step_history import StepHistory
from banyan_desktop.kernel.state.step_records import GoalStartStep, MessageStep, RewindStep, Step
from banyan_desktop.kernel.state.task_store import TaskStore


def resend(store: TaskStore, conversation_id: str, step_id: int, text: str = "") -> None:
    """Sends the message of this step again, with its attachments, and with a new `text` if there is one.

    Changes that came of it and still wait are taken back, and plans that were not approved are cancelled.
    """
    with store.database.transaction(durable=True):
        goal = store.goal(conversation_id)
        if not goal.state.ended:
            raise InputError("The assistant is still working. Wait for it, or stop it.")
        dropped = StepHistory(conversations.steps_after(store, conversation_id, step_id - 1))
        if not dropped or not isinstance(first := dropped[0], MessageStep) or first.id != step_id:
            raise InputError("That message is no longer part of the conversation.")
        mail_ids = json.dumps([step.mail_id for step in dropped.all(MessageStep)])
        messages = mail.read(
            store, "tasks.id = ? AND messages.id IN (SELECT value FROM json_each(?))", conversation_id, mail_ids
        )
        if any(one.is_passed_on for one in messages):
            raise InputError("Since then a goal has been told something, which cannot be unsaid. Write a new message.")
        sent = messages[0]
        _take_back_changes(store, goal, dropped)
        for started in (store.goal(step.goal_id) for step in dropped.all(GoalStartStep) if step.key):
            if started.phase != GoalPhase.APPROVED and not started.state.ended:
                lifecycle.cancel(store, started.id)
        if text and conversations.title_of(sent.text) == goal.text:
            store.database.update("goals", goal.id, text=conversations.title_of(text))
        steps.record(store, store.task(goal.id), RewindStep("", first_dropped=step_id))
        conversations.change(store, goal.id, subject_id=sent.subject_id)
        images = list(map(store.journal.text, sent.images))
        conversations.send(store, goal.id, sent.kind, text or sent.text, images, sent.attachments)


def _take_back_changes(store: TaskStore, goal: Goal, dropped: Sequence[Step]) -> None:
    first = next((step for step in dropped if step.tree_before), None)
    if first and first.base and goal.head and not goal.result:
        # If the user has merged, kept or discarded since, all that waits now came later.
        was_decided = store.journal.where("goal_id = ? AND kind = 'goal.result' AND at > ?", goal.id, first.at)
        is_empty = was_decided or first.tree_before == store.repository(goal).tree_of(first.base)
        head = None if is_empty else first.tree_before
        store.database.update("goals", goal.id, snapshot=first.base, head=head, reviewed_head=None)
        store.database.update("tasks", goal.id, proof=None, evidence=None)
