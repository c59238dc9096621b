"""Merges waiting work in batches. The goal's head moves only to files on which every merged task's checks passed.

Whichever task has the turn merges for all that wait. A batch whose checks fail is halved until the cause stands alone.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from banyan_desktop.kernel.checks.check_runs import Phase, run_checks
from banyan_desktop.kernel.proof.attempts import AttemptOutcome, add_attempt, report_failures
from banyan_desktop.kernel.run import dependency_layers
from banyan_desktop.kernel.run.concurrency import side_by_side
from banyan_desktop.kernel.run.context import GoalRun, TaskWithdrawn
from banyan_desktop.kernel.run.queued_merges import MergeProblem, QueuedMerge
from banyan_desktop.kernel.state import graph
from banyan_desktop.text import list_some
from banyan_desktop.workspace.commands.shell import in_thread

_MOVED = "Other tasks finished first, and their changes are now in your files."


@dataclass(frozen=True)
class _Stacked:
    """One task's work on top of that of the tasks before it."""

    queued: QueuedMerge
    base: str
    commit: str
    tree: str


async def merge_in_turn(run: GoalRun, queued: QueuedMerge) -> MergeProblem | None:
    run.merge_queue.append(queued)
    try:
        async with run.merging:
            while not (queued.is_merged or queued.problem):
                run.current(queued.task)
                # If another task is withdrawn meanwhile, the batch is put together again without it.
                with suppress(TaskWithdrawn):
                    await _merge(run, _choose_batch(run, queued))
        return queued.problem
    finally:
        run.merge_queue.remove(queued)


def _choose_batch(run: GoalRun, first: QueuedMerge) -> list[QueuedMerge]:
    batch = [first]
    # Packages that a task installed are seen by its checks alone, until it is merged.
    for other in [] if _own_layer(run, first) else run.merge_queue:
        if other is not first and not (other.is_merged or other.problem or _own_layer(run, other)):
            with suppress(TaskWithdrawn):
                run.current(other.task)
                batch.append(other)
    return batch


def _own_layer(run: GoalRun, queued: QueuedMerge) -> list[str]:
    return list(filter(run.pool.has_layer, [dependency_layers.own_layer(queued.task)]))


async def _merge(run: GoalRun, batch: Sequence[QueuedMerge]) -> None:
    if not (stack := await _stack(run, batch)):
        return
    top = stack[-1]
    unchecked = [one.queued.task for one in stack if one.queued.work.evidence.commit != top.commit]
    checking = (run_checks(run, task, task.contract.checks, top.commit, Phase.MERGE) for task in unchecked)
    if not (failed := report_failures([result for results in await side_by_side(*checking) for result in results])):
        _finish(run, stack)
    elif len(stack) == 1:
        top.queued.problem = MergeProblem(False, f"{_MOVED} With them, a check failed.\n\n{failed}", top.base, top.tree)
    else:
        for half in (stack[: len(stack) // 2], stack[len(stack) // 2 :]):
            await _merge(run, [one.queued for one in half])


async def _stack(run: GoalRun, batch: Sequence[QueuedMerge]) -> list[_Stacked]:
    """Merges each onto the last. One that conflicts with work that is not yet merged waits for a later batch."""
    head, stack = run.head(), list[_Stacked]()
    assert head
    for queued in batch:
        commit = queued.work.evidence.commit
        if head != queued.work.base:
            merge = await run.pool.merge(base=queued.work.base, ours=head, theirs=commit)
            if merge.conflicts:
                feedback = f"{_MOVED} Resolve the conflict in {list_some(merge.conflicts)}, then finish again."
                queued.problem = None if stack else MergeProblem(True, feedback, head, merge.tree)
                continue
            commit = await run.pool.commit(merge.tree, head, queued.task.title)
        stack.append(_Stacked(queued, head, commit, await in_thread(partial(run.pool.repository.tree_of, commit))))
        head = commit
    return stack


def _finish(run: GoalRun, stack: Sequence[_Stacked]) -> None:
    with run.writing():
        for one in stack:
            task = run.current(one.queued.task)
            add_attempt(run, task, one.queued.key, AttemptOutcome.PASSED, "")
            layers = ",".join([*dependency_layers.installed_by_tasks(run), *_own_layer(run, one.queued)]) or None
            run.store.database.update("goals", run.goal_id, head=one.commit, dependencies=layers)
            graph.finish(run.store, task, **one.queued.work.stored(), base=one.base, tree=one.tree)
    for one in stack:
        one.queued.is_merged = True
