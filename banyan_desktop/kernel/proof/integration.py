"""Merges a task's accepted work into its goal, and marks the task done."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import dropwhile

from banyan_desktop.kernel.goals import lifecycle
from banyan_desktop.kernel.proof import rivals
from banyan_desktop.kernel.proof.attempts import AttemptOutcome, add_attempt, attempts_in_round
from banyan_desktop.kernel.proof.conflict_markers import without_shared
from banyan_desktop.kernel.proof.merge_queue import merge_in_turn
from banyan_desktop.kernel.run import failures
from banyan_desktop.kernel.run.context import GoalRun
from banyan_desktop.kernel.run.queued_merges import AcceptedWork, MergeProblem, QueuedMerge
from banyan_desktop.kernel.state import graph, steps
from banyan_desktop.kernel.state.records import Task, TaskState
from banyan_desktop.kernel.state.step_history import StepHistory
from banyan_desktop.kernel.state.step_records import TestsWrittenStep
from banyan_desktop.workspace.commands.shell import in_thread

_LATER_DOUBTS = {
    AttemptOutcome.CHECK_FAILED: "failed a check once a test was added, and is delivered without that test",
    AttemptOutcome.AMENDED: "is delivered without a change that its lead asked for",
}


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
    work = await _read_accepted(run, run.current(task))
    later = list(dropwhile(lambda one: one.outcome != AttemptOutcome.WEAK_PROOF, attempts_in_round(run.store, task)))
    doubts = [note for outcome, note in _LATER_DOUBTS.items() if any(one.outcome == outcome for one in later)]
    if problem := await integrate(run, task, "earlier", replace(work, notes=[*work.notes, *doubts])):
        with run.writing_for(task) as task:
            if problem.is_conflict:
                _resolve_in_new_round(run, task, task, problem)
            else:
                failures.fail(run, task, problem.feedback, too_big=True)


async def integrate_best_rival(run: GoalRun, task: Task) -> None:
    """Waits for every way that the task is tried in, and delivers the best proven one that merges."""
    with run.writing_for(task) as task:
        tried = rivals.rivals_of(run.store, task)
        if unfinished := [one for one in tried if not one.state.ended]:
            graph.block(run.store, task, unfinished[0].id, TaskState.WAITING)
            return
    conflicts: list[tuple[Task, MergeProblem]] = []
    for rival in rivals.rank_finished(tried):
        work = await _read_accepted(run, rival)
        problem = await integrate(
            run, task, rival.key, replace(work, notes=[*work.notes, "was not checked by its lead"])
        )
        if not problem:
            with run.writing():
                _drop_rivals(run, [one for one in tried if one != rival], f"“{rival.title}” was kept.")
            return
        if problem.is_conflict:
            conflicts.append((rival, problem))
    with run.writing_for(task) as task:
        if conflicts:
            _drop_rivals(run, tried, "One way passed, and is being merged with other tasks' work.")
            _resolve_in_new_round(run, task, *conflicts[0])
        else:
            reason = f"{task.reason}\n\nIt was then tried in {len(tried)} other ways, and none worked."
            failures.fail(run, task, reason, too_big=True)


def _drop_rivals(run: GoalRun, dropped: Sequence[Task], reason: str) -> None:
    for rival in dropped:
        if rival.state == TaskState.DONE:
            run.store.move_task(rival, TaskState.CANCELLED, reason=reason)


def _resolve_in_new_round(run: GoalRun, task: Task, author: Task, conflict: MergeProblem) -> None:
    """Gives a task's agent the work of `author` that passed, with its conflict, and with its tests still locked."""
    locked = StepHistory(steps.read_round(run.store, author.id, author.round)).locked_tests
    columns = lifecycle.new_round(task) | {"base": conflict.base, "tree": conflict.tree}
    reason = f"Other work on this task then passed its checks, and is in your files. {conflict.feedback}"
    run.store.move_task(task, TaskState.READY, **columns, reason=reason)
    task = run.store.task(task.id)
    add_attempt(run, task, "conflict", AttemptOutcome.CONFLICT, conflict.feedback)
    # Also keeps tests from being written again, which would reset the files.
    tests = without_shared(run.pool.repository, conflict.base, locked)
    steps.record(run.store, task, TestsWrittenStep("It goes on from work that passed.", tests=tests))


async def _read_accepted(run: GoalRun, task: Task) -> AcceptedWork:
    assert task.evidence
    base = await in_thread(partial(run.pool.repository.git, "rev-parse", f"{task.evidence.commit}^"))
    return AcceptedWork(base, task.summary or "", task.notes, task.evidence)
