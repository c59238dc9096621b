"""Judges the work that an agent hands in: its scope, its checks, its grade, and its lead's review."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from banyan_desktop.kernel.change import sides, weakening
from banyan_desktop.kernel.change.parts import SplitChange
from banyan_desktop.kernel.checks import check_kinds, remedies
from banyan_desktop.kernel.checks.check_runs import CheckRun, Phase, read, run_checks
from banyan_desktop.kernel.checks.red_tests import RedTestOutcome
from banyan_desktop.kernel.goals import lifecycle
from banyan_desktop.kernel.goals.plan import MAX_TEXT
from banyan_desktop.kernel.proof import strengthening
from banyan_desktop.kernel.proof.attempts import (
    Attempt,
    AttemptOutcome,
    Verdict,
    add_attempt,
    attempts_in_round,
    count_used,
    reject,
    report_failures,
    was_asked_for_proof,
)
from banyan_desktop.kernel.proof.conflict_markers import RESOLVING, has_markers
from banyan_desktop.kernel.proof.grading import grade
from banyan_desktop.kernel.proof.integration import integrate
from banyan_desktop.kernel.review.lead_review import NO_CHANGES, LeadReviewer, Submission
from banyan_desktop.kernel.run import dependency_layers, failures
from banyan_desktop.kernel.run.context import GoalRun
from banyan_desktop.kernel.run.queued_merges import AcceptedWork
from banyan_desktop.kernel.state import graph, steps
from banyan_desktop.kernel.state.records import Role, Task, TaskState
from banyan_desktop.kernel.state.step_records import IntentStep, Judgement, Ruling
from banyan_desktop.telemetry import traced
from banyan_desktop.text import list_some
from banyan_desktop.workspace.commands.policy import Allowed, Effect
from banyan_desktop.workspace.commands.shell import in_thread
from banyan_desktop.workspace.environment.manifests import is_manifest, uses_package_manager
from banyan_desktop.workspace.environment.test_command import find_test_command
from banyan_desktop.workspace.git.command import REGULAR
from banyan_desktop.workspace.git.repository import Change
from banyan_desktop.workspace.sandbox.layers import is_in_project
from banyan_desktop.workspace.scope import OUTSIDE
from banyan_desktop.workspace.task_workspace import TaskWorkspace

HOW_TO_ASK = "If the task cannot be done without such a file, ask the user for it with request_scope."
NOT_DELIVERED = "which is no part of the result"
PATCHED = "It was checked with a change to an installed package, which is no part of the result."
LEFT_UNDONE = "left undone"

_UNREVIEWED = "was not accepted by its lead: its agent stopped while it was asked for stronger proof"
_LEAD_DOUBTS = {Judgement.UNCHECKED: "was not checked by its lead", Judgement.ESCALATE: "was doubted by its lead"}


@dataclass(frozen=True)
class HandedIn:
    key: str
    summary: str
    # What its agent says of it, as notes.
    notes: Sequence[str]
    # The blob of each test file that another agent wrote, and that this one may not change.
    locked_tests: Mapping[str, str]


@traced("kernel.verify")
async def verify_work(
    run: GoalRun, task: Task, workspace: TaskWorkspace, handed: HandedIn, lead: LeadReviewer | None
) -> Verdict:
    earlier, key = attempts_in_round(run.store, task), handed.key
    if repeated := next((attempt for attempt in earlier if attempt.key == key), None):
        is_last = count_used(earlier) >= run.settings().limits.attempts
        return Verdict(is_last and was_asked_for_proof(run.store, task), repeated.feedback)
    repository = run.pool.repository
    # Before the snapshot, so that what a hook changes is checked too.
    blocked = task.role.writes and await run.run_hooks(
        "task_end", task.id, workspace, outcome="handed_in", summary=handed.summary
    )
    locked = {path: (REGULAR, blob) for path, blob in handed.locked_tests.items()}
    tree = await in_thread(partial(repository.tree_with, await workspace.snapshot(), locked))
    with run.writing_for(task) as task:
        run.store.move_task(task, TaskState.VERIFYING, tree=tree)
    base = task.base
    assert base
    if locked:
        await workspace.follow(base, tree)
    fail = partial(reject, run, task, key, AttemptOutcome.CHECK_FAILED)
    if blocked:
        return fail(f"The task is not done: a hook blocked it.\n\n{blocked}")
    changes = await run.pool.changes(base, tree)
    if breach := _find_breach(run, task, changes):
        return reject(run, task, key, AttemptOutcome.OUT_OF_SCOPE, breach)
    if await _has_markers(run, task, earlier, tree):
        return fail("Rejected: conflict markers (<<<<<<<) are still in the files.")

    if not earlier:
        await run_checks(run, task, task.contract.checks, base, Phase.BEFORE)
    commit = await run.pool.commit(tree, base, task.title)
    results = await _run_all_checks(run, task, workspace, commit, has_new_tests=bool(locked))
    if faulty := remedies.first_fault(run, results):
        return _wait_for_remedy(run, task, key, faulty, earlier)
    if failed := report_failures(results):
        return fail(f"The task is not done: a check failed.\n\n{failed}")
    is_repeated = _was_handed_in_before(run, task, tree)
    if not is_repeated and (doubt := _question_red_tests(run, results, earlier)):
        return fail(doubt)

    # Tests that another agent wrote count as tests that were there.
    old = (
        await run.pool.commit(await in_thread(partial(repository.tree_with, base, locked)), base, "Tests")
        if locked
        else base
    )
    request = "\n".join([run.goal().text, task.contract.request])
    change = await in_thread(partial(SplitChange, repository, old, commit, [one.command for one in results], request))
    found = await grade(run, task, change, results, each_part=task.contract.is_rival)
    if problem := found.refusal or ("" if is_repeated else found.objection):
        return fail(f"The task is not done. {problem}")
    notes, evidence = [*await _flag_work(run, task, change), *handed.notes], found.evidence
    if patched := await _edited_packages(run, task, changes):
        notes.append(f"was checked with a change to {patched}, {NOT_DELIVERED}")
        evidence = evidence.doubted(PATCHED)
    was_asked = was_asked_for_proof(run.store, task)
    wish = (
        ""
        if was_asked or is_repeated
        else await in_thread(partial(strengthening.describe_missing_proof, run, task, change, found))
    )
    if wish:
        kept = AcceptedWork(base, handed.summary, [*notes, _UNREVIEWED] if lead else notes, evidence)
        return reject(run, task, key, AttemptOutcome.WEAK_PROOF, wish, **kept.stored())
    # A lead is asked only now, so it has no say over a check that failed.
    if lead:
        ruling = await lead(Submission(handed.summary, await in_thread(partial(repository.patch, base, tree)), notes))
        if ruling.judgement == Judgement.SEND_BACK:
            return _send_back(run, task, key, ruling)
        if ruling.judgement == Judgement.AMEND:
            wanted = f"The checks pass, but your lead wants a change: {ruling.contract}\nWhy: {ruling.reason}"
            return reject(run, task, key, AttemptOutcome.AMENDED, f"{wanted}\nYour work is kept. Then finish again.")
        if ruling.judgement in _LEAD_DOUBTS:
            notes.append(f"{_LEAD_DOUBTS[ruling.judgement]}: {ruling.reason[:300].rstrip('.')}")
    if merging := await integrate(run, task, key, AcceptedWork(base, handed.summary, notes, evidence)):
        await workspace.reset(merging.base, merging.tree)
        outcome = AttemptOutcome.CONFLICT if merging.is_conflict else AttemptOutcome.CHECK_FAILED
        return reject(run, task, key, outcome, merging.feedback, base=merging.base, tree=merging.tree)
    return Verdict(True, "Done.")


def _find_breach(run: GoalRun, task: Task, changes: Sequence[Change]) -> str:
    scope = run.store.scope(task)
    refusals = {one.path: scope.refusal(one.path) or run.pool.survey.refusal(one.path) for one in changes}
    if not (breaches := [f"{path} {why}" for path, why in refusals.items() if why]):
        return ""
    asking = f" {HOW_TO_ASK}" if OUTSIDE in refusals.values() else ""
    return f"Rejected: {list_some(breaches)}. Undo those changes with revert_file.{asking}"


async def _has_markers(run: GoalRun, task: Task, earlier: Sequence[Attempt], tree: str) -> bool:
    if task.key.startswith(RESOLVING):
        # A task that brings a result up to date finds the markers in the files that it starts from.
        clean = run.goal().snapshot
    elif any(attempt.outcome == AttemptOutcome.CONFLICT for attempt in earlier) or run.store.background_tasks(task):
        clean = task.base
    else:
        clean = None
    return clean is not None and await in_thread(partial(has_markers, run.pool.repository, clean, tree))


async def _run_all_checks(
    run: GoalRun, task: Task, workspace: TaskWorkspace, commit: str, *, has_new_tests: bool
) -> list[CheckRun]:
    """Runs the task's checks, and the suites that can speak for it although its plan does not list them there."""
    if task.key.startswith(strengthening.ASKED_TEST) and not any(map(check_kinds.is_suite, task.contract.checks)):
        # The goal had no suite, so nothing would run the new test.
        found = await in_thread(lambda: find_test_command(workspace.files, run.pool.repository.files(commit)))
        if found and isinstance(run.judge(Effect.COMMAND, found), Allowed):
            with run.writing_for(task) as task:
                run.store.set_contract(task.id, replace(task.contract, checks=[*task.contract.checks, found]))
            task = run.current(task)
    results = await run_checks(run, task, task.contract.checks, commit, Phase.WORK)
    if report_failures(results) or not (task.contract.is_rival or strengthening.should_be_tested(run, task)):
        return results
    # Unless tests were added for this task, a failure of the goal's suite is for the goal's own final check to find.
    is_required = has_new_tests or was_asked_for_proof(run.store, task)
    suites = strengthening.find_goal_suites(run.store, task)
    return results + await run_checks(run, task, suites, commit, Phase.WORK, keeps_failures=is_required)


def _was_handed_in_before(run: GoalRun, task: Task, tree: str) -> bool:
    """Tells whether these very files have been turned down once. An agent that insists is believed."""
    same = "task_id = ? AND round = ? AND phase = 'work' AND tree = ?"
    commands = [one.command for one in read(run.store, same, task.id, task.round, tree, with_output=False)]
    return len(commands) > len(set(commands)) and bool(attempts_in_round(run.store, task))


def _question_red_tests(run: GoalRun, results: Sequence[CheckRun], earlier: Sequence[Attempt]) -> str:
    """Questions work that the red tests may be about, unless this is its last attempt."""
    unchanged = [result for result in results if result.excuse == RedTestOutcome.UNCHANGED]
    if not unchanged or count_used(earlier) + 1 >= run.settings().limits.attempts:
        return ""
    advice = "If these tests have nothing to do with your task, call finish again."
    return f"The task is not done: a check fails as it did before your work. {advice}\n\n{unchanged[0].report()}"


def _wait_for_remedy(run: GoalRun, task: Task, key: str, faulty: CheckRun, earlier: list[Attempt]) -> Verdict:
    """Asks the user for what a check lacks. An agent that may install packages is first told to, once."""
    assert faulty.fault
    was_told = sum(attempt.outcome == AttemptOutcome.ENVIRONMENT for attempt in earlier)
    feedback = f"The task is not done: a check cannot run. {faulty.fault.cause}"
    if task.contract.changes_dependencies and faulty.fault.is_uninstalled and not was_told:
        return reject(run, task, key, AttemptOutcome.ENVIRONMENT, f"{feedback} Install it.\n\n{faulty.report()}")
    refused = remedies.ask(run, task, faulty)
    if refused.answer and was_told < run.settings().limits.attempts:
        return reject(
            run,
            task,
            key,
            AttemptOutcome.ENVIRONMENT,
            f"{feedback} The user says: {refused.answer}\n\n{faulty.report()}",
        )
    with run.writing_for(task) as task:
        # A retry goes on from this very step, so the work is kept.
        failures.fail(run, task, remedies.refusal_reason(faulty), resumable=True)
    return Verdict(True, feedback)


async def _flag_work(run: GoalRun, task: Task, change: SplitChange) -> list[str]:
    changes = change.files.values()
    notes = [] if changes or task.role == Role.SCOUT or task.contract.stage_kind else [NO_CHANGES]
    if any(map(sides.is_test, change.files)):
        notes += await in_thread(partial(weakening.flag_tests, change))
    if run.pool.has_layer(dependency_layers.own_layer(task)) and not any(is_manifest(one.path) for one in changes):
        layer = run.pool.layer(dependency_layers.own_layer(task))
        if any(layer.has(place) for place in layer.index.places if is_in_project(place)):
            notes.append("was checked with changes to its packages that no manifest records")
    return notes


async def _edited_packages(run: GoalRun, task: Task, changes: list[Change]) -> str | None:
    """Finds an installed file of the user's that the task changed with no package manager."""
    if not run.pool.has_layer(dependency_layers.own_layer(task)) or any(is_manifest(one.path) for one in changes):
        return None
    intents = (step.text for step in steps.read_round(run.store, task.id, task.round) if isinstance(step, IntentStep))
    if any(uses_package_manager(text.partition(" ")[2]) for text in intents):
        return None
    layer = run.pool.layer(dependency_layers.own_layer(task))
    return await in_thread(partial(layer.first_changed_file, run.pool.repository.folder))


def _send_back(run: GoalRun, task: Task, key: str, ruling: Ruling) -> Verdict:
    """Gives the task to a new agent, from the files as they were. Its scope and its checks do not change."""
    with run.writing_for(task) as task:
        add_attempt(run, task, key, AttemptOutcome.SENT_BACK, ruling.reason)
        graph.cancel_background_tasks(run.store, task)
        sharper = f"{task.contract.objective}\n\nAdded after a try that was sent back: {ruling.contract}"
        contract = replace(task.contract, objective=sharper[:MAX_TEXT]).stored()
        run.store.move_task(task, TaskState.READY, **lifecycle.new_round(task), contract=contract, reason=ruling.reason)
    return Verdict(True, ruling.reason)
