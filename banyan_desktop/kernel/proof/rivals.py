"""Tries a task that keeps failing in several ways at once, each as a background task that is not merged."""

from collections.abc import Sequence
from dataclasses import replace

from banyan_desktop.kernel.budget import budgets
from banyan_desktop.kernel.goals import lifecycle, tree
from banyan_desktop.kernel.goals.plan import PlanTask
from banyan_desktop.kernel.run.context import GoalRun
from banyan_desktop.kernel.state import graph, steps
from banyan_desktop.kernel.state.evidence import Proof
from banyan_desktop.kernel.state.records import Effort, Role, Task, TaskState
from banyan_desktop.kernel.state.step_history import StepHistory
from banyan_desktop.kernel.state.step_records import TestsWrittenStep
from banyan_desktop.kernel.state.task_store import TaskStore
from banyan_desktop.workspace.git.command import REGULAR

WAYS = {Effort.STANDARD: 2, Effort.DEEP: 3}
_APPROACHES = {
    "from the cause": "Reproduce the failure first, and change nothing until you can name its cause.",
    "another design": "Assume that the obvious approach is what failed, and take a different one.",
    "smallest change": "Make the smallest change that could meet the objective, one step at a time.",
}


def start_rivals(run: GoalRun, task: Task, reason: str) -> bool:
    """Starts the ways, if the effort calls for them and the caps have room. Call it in a transaction."""
    store, effort = run.store, run.goal().effort
    is_plain = task.role == Role.EXECUTOR and not task.is_dispensable and not task.contract.changes_dependencies
    if effort not in WAYS or not is_plain or not run.can_lead:
        return False
    if not budgets.has_room(store, task, run.settings().limits, times=WAYS[effort]):
        return False
    graph.cancel_background_tasks(store, task)
    if tests := StepHistory(steps.read_round(store, task.id, task.round)).latest(TestsWrittenStep):
        # Other tasks' work may have been merged into the base since the tests were written.
        assert task.base
        entries = {path: (REGULAR, blob) for path, blob in tests.tests.items()}
        tests = replace(tests, tree=run.pool.repository.tree_with(task.base, entries))
    added: list[str] = []
    for name, approach in list(_APPROACHES.items())[: WAYS[effort]]:
        objective = f"{task.contract.objective}\n\nOther agents try this in other ways. Yours: {approach}"
        planned = PlanTask.model_construct(
            id=f"{_key_prefix(task, task.round + 1)}{len(added) + 1}", title=f"{task.title} ({name})"
        )
        contract = replace(task.contract, objective=objective, after=[], is_rival=True)
        assert task.parent_id
        added.append(tree.add_task(store, task.goal_id, task.parent_id, planned, contract))
        store.database.update("tasks", added[-1], sponsor_id=task.id, base=task.base, reason=reason, model=task.model)
        if tests:
            steps.record(store, store.task(added[-1]), tests)
    store.journal.record("goal.grown", task.goal_id, task.id, added=added, background=True)
    graph.start_added(store, added)
    store.move_task(task, TaskState.WAITING, **lifecycle.new_round(task), reason=reason, blocked_by=added[0])
    return True


def rivals_of(store: TaskStore, task: Task) -> list[Task]:
    """Returns the ways that were started for this round of a task."""
    prefix = _key_prefix(task, task.round)
    return [one for one in store.background_tasks(task) if one.contract.is_rival and one.key.startswith(prefix)]


def rank_finished(rivals: Sequence[Task]) -> list[Task]:
    """Returns the ways that passed their checks, the best proven first."""

    def weakness(rival: Task) -> tuple[int, int, int, int]:
        assert rival.evidence
        evidence = rival.evidence
        return list(Proof).index(evidence.proof), len(evidence.uncovered), len(rival.notes), -evidence.mended

    return sorted((one for one in rivals if one.state == TaskState.DONE), key=weakness)


def _key_prefix(task: Task, number: int) -> str:
    return f"{task.key}/way-{number}."
