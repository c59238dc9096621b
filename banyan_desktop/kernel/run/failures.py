"""What happens when work goes wrong, by rule.

| Trouble | Remedy | Where |
|---|---|---|
| A check fails, or a change is out of bounds | Retry, within the attempts | `verification` |
| The request is too long for the model | Retry smaller | The agent's loop |
| Attempts, steps, tokens or time run out, or it stays too long | Split | Here |
| The provider is in trouble | Wait, at no cost in attempts | The connection, then the handle |
| Anything else | The task fails, or for a key, billing or a full disk the goal pauses | Here, and the runner |
"""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from banyan_desktop.kernel.run.context import GoalRun
from banyan_desktop.kernel.state import graph
from banyan_desktop.kernel.state.records import Replanning, Role, Task, TaskState, limits_in_force
from banyan_desktop.kernel.state.step_records import IntentStep, ReplyStep, Step
from banyan_desktop.settings.config import LimitSettings

# The same action on the same files this often, among the latest actions, is a loop.
MAX_REPEATS = 8
MAX_SAME_QUESTION = 3
MAX_IDLE_QUESTIONS = 8
MAX_IDLE_REPLIES = 60
OUTAGE_SECONDS = (30, 60, 120, 300, 600, 900, 900, 900, 900, 900, 900, 900)
_RECENT_ACTIONS = 30


class LimitReached(Exception):
    """The task is too big for one agent."""


class StuckError(Exception):
    """A breaker tripped. Splitting would only spend more."""


def fail(run: GoalRun, task: Task, reason: str, *, too_big: bool = False, **columns: object) -> None:
    """Splits a task that is too big, or fails it. Call it in a transaction, with the task as it is now."""
    if too_big and _may_split(run, task):
        tried: dict[str, Any] = {"base": task.base, "tree": columns.get("tree", task.tree)}
        fresh = {"round": task.round + 1, "seconds": 0, "base": None, "tree": None}
        graph.cancel_background_tasks(run.store, task)
        run.store.move_task(
            task, TaskState.READY, role=Role.SKETCH, replanning=Replanning.SPLIT, reason=reason, **fresh
        )
        run.store.journal.record("task.split", task.goal_id, task.id, **tried)
    elif task.replanning == Replanning.SPLIT and not columns.get("resumable"):
        reason = f"{task.reason}\n\nIt could not be split. {reason}"
        # Its last try is what the user will want to see.
        *_, split = run.store.journal.where("task_id = ? AND kind = 'task.split'", task.id)
        graph.fail(run.store, task, reason, role=Role.EXECUTOR, replanning=None, **split.data)
    else:
        graph.fail(run.store, task, reason, **columns)


def check_limits(steps: Sequence[Step], limits: LimitSettings) -> None:
    calls = [step.usage for step in steps if step.model]
    tokens = sum(usage.counted_tokens for usage in calls)
    for used, limit, unit in ((len(calls), limits.task_steps, "steps"), (tokens, limits.task_tokens, "tokens")):
        if used >= limit:
            raise LimitReached(f"The task reached its limit of {limit:,} {unit}. Limits are in Settings.")


def check_progress(steps: Sequence[Step], *, writes: bool) -> None:
    actions: list[object] = []
    topics: Counter[str] = Counter()
    tree, idle_replies, idle_questions = None, 0, 0
    for step in steps:
        if step.tree and step.tree != tree:
            tree, idle_replies, idle_questions = step.tree, 0, 0
        if isinstance(step, ReplyStep):
            asked = [(call.name, call.arguments) for call in step.calls]
            # Waiting again for a slow job is no loop. The limits on steps and time bound it.
            if {name for name, _ in asked} != {"wait_for"}:
                actions.append((asked or step.text, tree))
                idle_replies += 1
        elif isinstance(step, IntentStep) and step.topic:
            topics[step.topic] += 1
            idle_questions += 1
    if actions and actions[-_RECENT_ACTIONS:].count(actions[-1]) >= MAX_REPEATS:
        raise StuckError(f"it repeated the same action {MAX_REPEATS} times")
    if max(topics.values(), default=0) >= MAX_SAME_QUESTION:
        raise StuckError(f"it asked the same question {MAX_SAME_QUESTION} times")
    if idle_questions >= MAX_IDLE_QUESTIONS:
        raise StuckError(f"it asked {MAX_IDLE_QUESTIONS} questions and changed nothing")
    if writes and idle_replies >= MAX_IDLE_REPLIES:
        raise StuckError(f"it changed no file in {MAX_IDLE_REPLIES} steps")


def _may_split(run: GoalRun, task: Task) -> bool:
    if task.role != Role.EXECUTOR or task.sponsor_id or not run.is_supervised():
        return False
    allowed = limits_in_force(run.store.lineage(task))
    return (allowed.depth or 0) > 0 and (allowed.children is None or allowed.children > 1)
