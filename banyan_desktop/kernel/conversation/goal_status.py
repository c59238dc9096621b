"""Describes a goal for the assistant that is asked about it."""

from collections import Counter

from banyan_desktop.kernel.state.records import Goal, Task, TaskState
from banyan_desktop.kernel.state.task_store import TaskStore

_MOST_TASKS, _MOST_GAPS, _MOST_CHARACTERS = 30, 20, 400


def describe_goal(store: TaskStore, goal: Goal) -> str:
    """Words its state, tasks, open requests and proof, and last its difference. Blocks."""
    root, *tasks = store.subtree(store.task(goal.id))
    counts = ", ".join(f"{count} {state}" for state, count in Counter(task.state for task in tasks).items())
    # In a large tree, what went wrong or is under way says most.
    tasks.sort(key=lambda task: task.state in (TaskState.DONE, TaskState.WAITING, TaskState.READY))
    lines = [
        f"Goal: {goal.text[: 4 * _MOST_CHARACTERS]}",
        f"State: {goal.state}. {(goal.reason or '')[:_MOST_CHARACTERS]}",
        f"Result: {goal.result or 'not merged'}. Spent: {root.spent_tokens:,} tokens.",
        f"Tasks: {counts or 'not planned yet'}",
        *map(_describe_task, tasks[:_MOST_TASKS]),
        *(
            f"Waits for the user: {one.summary[:_MOST_CHARACTERS]}"
            for one in store.requests.open(goal.id)[:_MOST_TASKS]
        ),
    ]
    if root.proof and root.evidence:
        lines.append(f"Proof: {root.proof}. {' '.join(root.evidence.reasons)}")
        lines += [f"Not covered: {gap.path}:{gap.line}. {gap.why}" for gap in root.uncovered[:_MOST_GAPS]]
    if goal.snapshot and goal.head:
        lines.append(store.repository(goal).patch(goal.snapshot, goal.head))
    return "\n".join(lines)


def _describe_task(task: Task) -> str:
    account = " ".join((task.reason or task.summary or task.contract.objective)[:_MOST_CHARACTERS].split())
    checks = f" Checks: {'; '.join(task.contract.checks)[:_MOST_CHARACTERS]}" if task.contract.checks else ""
    return f"- {task.title} ({task.proof or task.state}): {account}{checks}"
