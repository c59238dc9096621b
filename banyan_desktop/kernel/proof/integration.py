"""Merges a task's accepted work into its goal, and marks the task done."""

from functools import partial

from banyan_desktop.kernel.proof import rivals
from banyan_desktop.kernel.proof.attempts import AttemptOutcome, add_attempt
from banyan_desktop.kernel.proof.merge_queue import merge_in_turn
from banyan_desktop.kernel.run import failures
from banyan_desktop.kernel.run.context import GoalRun
from banyan_desktop.kernel.run.queued_merges import AcceptedWork, MergeProblem, QueuedMerge
from banyan_desktop.kernel.state import graph
from banyan_desktop.kernel.state.records import Task, TaskState
from banyan_desktop.workspace.commands.shell import in_thread


async def integrate(run: GoalRun, task: Task, key: str, work: AcceptedWork) -> MergeProblem | None:
    if not task.contract.is_rival:
        return await merge_in_turn(run, QueuedMerge(task, key, work))
    tree = await in_thread(partial(run.pool.repository.tree_of, work.evidence.commit))
    with run.writing_for(task) as task:
        add_attempt(run, task, key, AttemptOutcome.PASSED, "")
        graph.finish(run.store, task, **work.stored(), base=work.base, tree=tree)
    return None


async def integrate_earlier(run: GoalRun, task: Task) -> None:
    """Falls back on the work that had passed before its agent was asked for stronger proof."""
    if problem := await integrate(run, task, "earlier", await _read_accepted(run, run.current(task))):
        with run.writing_for(task) as task:
            failures.fail(run, task, problem.feedback, too_big=True)


async def integrate_best_rival(run: GoalRun, task: Task) -> None:
    """Waits for every way that the task is tried in, and delivers the best proven one that merges."""
    with run.writing_for(task) as task:
        tried = rivals.rivals_of(run.store, task)
        if unfinished := [one for one in tried if not one.state.ended]:
            graph.block(run.store, task, unfinished[0].id, TaskState.WAITING)
            return
    for rival in rivals.rank_finished(tried):
        if not await integrate(run, task, rival.key, await _read_accepted(run, rival)):
            with run.writing():
                for other in tried:
                    if other != rival and other.state == TaskState.DONE:
                        run.store.move_task(other, TaskState.CANCELLED, reason=f"“{rival.title}” was kept.")
            return
    with run.writing_for(task) as task:
        reason = f"{task.reason}\n\nIt was then tried in {len(tried)} other ways, and none worked."
        failures.fail(run, task, reason, too_big=True)


async def _read_accepted(run: GoalRun, task: Task) -> AcceptedWork:
    assert task.evidence
    base = await in_thread(partial(run.pool.repository.git, "rev-parse", f"{task.evidence.commit}^"))
    return AcceptedWork(base, task.summary or "", task.notes, task.evidence)
