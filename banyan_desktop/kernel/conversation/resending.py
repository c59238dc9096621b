"""Sends a message of a conversation again, in place of all that came of it."""

import json
from collections.abc import Sequence
from itertools import pairwise

from banyan_desktop.errors import InputError
from banyan_desktop.kernel.conversation import conversations
from banyan_desktop.kernel.goals import lifecycle
from banyan_desktop.kernel.state import mail, steps
from banyan_desktop.kernel.state.records import Goal, GoalPhase, ResultState
from banyan_desktop.kernel.state.step_history import StepHistory
from banyan_desktop.kernel.state.step_records import GoalStartStep, MessageStep, ReplyStep, ResultStep, RewindStep, Step
from banyan_desktop.kernel.state.task_store import TaskStore
from banyan_desktop.models.messages import ToolCall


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
        _take_back_plan(store, goal, dropped)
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
        is_empty = _was_decided_since(store, goal, first.at) or first.tree_before == store.repository(goal).tree_of(
            first.base
        )
        head = None if is_empty else first.tree_before
        store.database.update("goals", goal.id, snapshot=first.base, head=head, reviewed_head=None)
        store.database.update("tasks", goal.id, proof=None, evidence=None)


def _was_decided_since(store: TaskStore, goal: Goal, time: float) -> bool:
    """Tells whether a result was kept, discarded or published, or merged and not undone."""
    events = store.journal.where("goal_id = ? AND kind = 'goal.result' AND at > ? ORDER BY id", goal.id, time)
    results = [event.data["result"] for event in events]
    merges = list(pairwise(results)).count((ResultState.MERGING, ResultState.MERGED))
    is_set_aside = any(one in results for one in (ResultState.KEPT, ResultState.DISCARDED, ResultState.PUBLISHED))
    return is_set_aside or merges > results.count(None)


def _take_back_plan(store: TaskStore, goal: Goal, dropped: StepHistory) -> None:
    """Returns to the plan that the assistant had saved before, unless the user has edited the present one."""
    present = f"plan/{conversations.read(store, goal.id).plan_version}"
    if not any(present in step.told for step in dropped.all(ResultStep)):
        return
    plan, version, calls = "", 0, dict[str, ToolCall]()
    for step in conversations.steps_after(store, goal.id, 0):
        if isinstance(step, ReplyStep):
            calls = {call.id: call for call in step.calls}
        elif isinstance(step, ResultStep) and (saved := _find_saved_version(step)):
            if step.id > dropped[0].id:
                # A version in between is the user's own, and the present plan is the only one that has their edits.
                if saved == version + 1:
                    conversations.change(store, goal.id, plan=plan, plan_version=version)
                return
            plan, version = json.loads(calls[step.call_id].arguments)["plan"], saved


def _find_saved_version(step: ResultStep) -> int:
    return next((int(name.removeprefix("plan/")) for name in step.told if name.startswith("plan/")), 0)
