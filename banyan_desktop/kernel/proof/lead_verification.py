"""Checks and grades the combined work of a group, or of the whole goal, once its tasks are done."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from banyan_desktop.kernel.change.parts import SplitChange
from banyan_desktop.kernel.checks import remedies
from banyan_desktop.kernel.checks.check_runs import CheckRun, Phase, run_checks
from banyan_desktop.kernel.proof.attempts import AttemptOutcome, add_attempt, attempts_of, report_failures
from banyan_desktop.kernel.proof.conflict_markers import RESOLVING, has_markers
from banyan_desktop.kernel.proof.grading import GradingResult, grade
from banyan_desktop.kernel.proof.verification import NOT_DELIVERED, PATCHED
from banyan_desktop.kernel.review import review_rounds
from banyan_desktop.kernel.review.findings import FindingState
from banyan_desktop.kernel.run.context import GoalRun
from banyan_desktop.kernel.state import artifacts, graph
from banyan_desktop.kernel.state.evidence import Evidence, Proof
from banyan_desktop.kernel.state.records import Contract, Role, Task, TaskState
from banyan_desktop.kernel.state.task_store import TaskStore
from banyan_desktop.workspace.commands.shell import in_thread


async def verify_lead(run: GoalRun, lead: Task) -> None:
    """Checks everything merged so far. At the root that means every check in the tree, on the final result."""
    head = run.head()
    assert head and lead.base
    below = run.store.subtree(lead)[1:]
    commands = list(lead.contract.checks)
    if lead.is_root:
        commands += [command for task in below if task.state == TaskState.DONE for command in task.contract.checks]
    # After a review that changed nothing, they have passed on these very files.
    has_passed = lead.is_root and lead.tree == head and lead.evidence is not None and lead.evidence.commit == head
    if has_passed:
        failed, evidence = "", lead.evidence
    else:
        await run_checks(run, lead, lead.contract.checks, lead.base, Phase.BEFORE)
        results = await run_checks(run, lead, commands, head, Phase.FINAL if lead.is_root else Phase.WORK)
        if faulty := remedies.first_fault(run, results):
            remedies.ask(run, lead, faulty)
            with run.writing_for(lead) as lead:
                run.store.move_task(lead, TaskState.FAILED, reason=remedies.refusal_reason(faulty), tree=None)
            return
        failed, evidence = f"{await _find_markers(run, lead, below, head)}\n\n{report_failures(results)}".strip(), None
        if not failed:
            found = await _grade_lead(run, lead, below, head, results)
            failed, evidence = found.refusal, found.evidence
    undone = await in_thread(partial(review_rounds.undone_fixes, run, head)) if lead.is_root else []
    with run.writing_for(lead, durable=lead.is_root) as lead:
        for number in undone:
            run.store.database.update("findings", number, state=FindingState.OPEN, note="Later work undid its fix.")
        earlier = attempts_of(run.store, lead.id)
        if not has_passed:
            outcome = AttemptOutcome.CHECK_FAILED if failed else AttemptOutcome.PASSED
            add_attempt(run, lead, str(len(earlier)), outcome, failed)
        if evidence and not failed:
            run.store.database.update("tasks", lead.id, **evidence.stored())
            if not (lead.is_root and review_rounds.add_next_stage(run, lead, head)):
                graph.finish(run.store, lead, summary=_summarise(run.store, lead, below)[:4000], tree=head)
        elif any(attempt.round == lead.round and attempt.outcome != AttemptOutcome.PASSED for attempt in earlier):
            reason = f"A check still fails after a repair.\n\n{failed}"
            run.store.move_task(lead, TaskState.FAILED, reason=reason, tree=head)
        else:
            graph.add_repair(run.store, lead, _repair_contract(run.store, lead, commands, failed))


async def _find_markers(run: GoalRun, lead: Task, below: Sequence[Task], head: str) -> str:
    snapshot = run.goal().snapshot
    was_updated = lead.is_root and any(task.key.startswith(RESOLVING) for task in below)
    if snapshot and was_updated and await in_thread(partial(has_markers, run.pool.repository, snapshot, head)):
        return "Conflict markers (<<<<<<<) are still in the files."
    return ""


async def _grade_lead(
    run: GoalRun, lead: Task, below: Sequence[Task], head: str, results: Sequence[CheckRun]
) -> GradingResult:
    done = [task for task in below if task.state == TaskState.DONE and task.evidence]
    found = GradingResult(Evidence(Proof.NONE, head))
    if lead.is_root or results:
        objectives = (task.contract.request for task in below if task.role == Role.EXECUTOR)
        request = "\n".join([run.goal().text, *objectives])
        old = await in_thread(partial(_find_start, run, lead, done, head))
        change = await in_thread(
            partial(SplitChange, run.pool.repository, old, head, [one.command for one in results], request)
        )
        found = await grade(run, lead, change, results, each_part=lead.is_root)
    if not lead.is_root and not found.objection and not found.refusal:
        # Its tasks' checks are not run again until the end, so their own experiments have to speak for them.
        evidences = [found.evidence, *(task.evidence for task in done if task.evidence)]
        best = min(evidences, key=lambda evidence: list(Proof).index(evidence.proof))
        found.evidence = replace(best, commit=head)
    if not (lead.is_root and found.has_judged_all_checks):
        # That one task may change the tests gives no other leave to.
        for reason in (one for task in done if task.evidence for one in task.evidence.weakenings):
            found.evidence = found.evidence.doubted(reason)
    if any(NOT_DELIVERED in note for task in done for note in task.notes):
        found.evidence = found.evidence.doubted(PATCHED)
    return found


def _find_start(run: GoalRun, lead: Task, done: Sequence[Task], head: str) -> str:
    """Returns a commit of the files without the lead's work, and with that of every other task."""
    repository, snapshot = run.pool.repository, run.goal().snapshot
    assert lead.base and snapshot
    if lead.is_root:
        return snapshot
    spans = [(task.base, task.tree) for task in done if task.role.writes and task.base and task.tree]
    own = {change.path for old, new in spans for change in repository.changes(old, new)}
    undone = {one.path: (one.old_mode, one.old_blob) for one in repository.changes(lead.base, head) if one.path in own}
    return repository.commit(repository.tree_with(head, undone), lead.base, "Without the group's work")


def _summarise(store: TaskStore, lead: Task, below: Sequence[Task]) -> str:
    if lead.is_root and store.goal(lead.goal_id).only_reports:
        return "".join(artifact.text for _, artifact in artifacts.of_stages(store, lead.goal_id))
    done = [task for task in below if task.parent_id == lead.id and task.state == TaskState.DONE]
    children = [one for one in done if one.role != Role.SCOUT and not one.is_stage and not one.contract.is_rival]
    return "\n".join(f"{child.title}: {child.summary}" for child in children)


def _repair_contract(store: TaskStore, lead: Task, checks: list[str], failed: str) -> Contract:
    objective = (
        f"The tasks of “{lead.title}” have finished, but their combined result fails a check. Find the cause and "
        f"fix it, without weakening any check.\n\n{failed}"
    )
    return store.build_repair_contract(lead, objective, checks)
