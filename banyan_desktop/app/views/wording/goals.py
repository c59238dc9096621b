"""Goals, tasks, checks and results in a person's words."""

from collections.abc import Sequence
from dataclasses import replace

from banyan_desktop.app.views.interruptions import INTERRUPTED
from banyan_desktop.app.views.records import CheckView, DecisionView, GoalView
from banyan_desktop.app.views.wording.proof import grade
from banyan_desktop.app.views.wording.quantities import against, estimate
from banyan_desktop.kernel.budget.budgets import amount
from banyan_desktop.kernel.checks import check_kinds
from banyan_desktop.kernel.checks.check_runs import Phase
from banyan_desktop.kernel.checks.red_tests import RedTestOutcome
from banyan_desktop.kernel.checks.trial import Trial, facts
from banyan_desktop.kernel.proof.attempts import AttemptOutcome
from banyan_desktop.kernel.review.lead_review import NO_CHANGES
from banyan_desktop.kernel.review.stages import NOT_NEEDED
from banyan_desktop.kernel.state.records import Effort, Goal, GoalPhase, GoalState, ResultState, Role, Task, TaskState
from banyan_desktop.text import list_some, plural

EFFORTS = {
    Effort.LIGHT: "Only its checks judge the work.",
    Effort.STANDARD: "Another agent adds tests first, a lead reads each task, and a panel reviews the result.",
    Effort.DEEP: "As standard, with research and rival plans first, and a second round of review.",
}
RESEARCH_FIRST = "Approving begins the research. You then approve the plan that wins."
UNSENT = "Banyan has sent no request for this task. An outside agent keeps its own."
ATTEMPTS = {
    AttemptOutcome.PASSED: "accepted",
    AttemptOutcome.CHECK_FAILED: "claimed done, but a check failed",
    AttemptOutcome.OUT_OF_SCOPE: "changed files it may not",
    AttemptOutcome.SENT_BACK: "passed its checks, but its lead sent it back",
    AttemptOutcome.AMENDED: "passed its checks, and its lead asked for a change",
    AttemptOutcome.ENVIRONMENT: "could not be checked, since the sandbox lacked something",
    AttemptOutcome.WEAK_PROOF: "passed its checks, and was asked for stronger proof",
    AttemptOutcome.CONFLICT: "conflicted with another task",
}


def spend(view: GoalView) -> str:
    caps = {cap.unit: against(cap) for cap in view.caps}
    money = caps.get("usd") or (amount("usd", view.goal.usd) if view.goal.usd else "")
    return " · ".join(filter(None, [money, caps["tokens"]]))


def effort(view: GoalView) -> str:
    """Words the effort and likely cost of a plan that waits."""
    cost = view.estimates[view.effort]
    short = any(
        cap.spent + {"tokens": cost.tokens, "usd": cost.usd or 0}.get(cap.unit, 0) > cap.limit for cap in view.caps
    )
    warning = ", which is more than its cap leaves" if short else ""
    return f"Effort: {view.effort}, {estimate(cost)} from here{warning}."


def decider(view: DecisionView) -> str:
    who = "you" if view.lead is None else f"the lead of “{view.lead}”"
    return f"Decided by {who}, and since replaced" if view.superseded else f"Decided by {who}"


def task_state(task: Task) -> str:
    if task.state == TaskState.DONE:
        if task.is_stage and task.summary == NOT_NEEDED:
            return "not needed"
        if task.role in (Role.SCOUT, Role.ADVISER) or task.is_stage:
            return "done" if task.is_stage else "reported"
        if NO_CHANGES in task.notes:
            return "no changes"
        return grade(task).lower()
    if task.state == TaskState.CANCELLED and task.contract.is_rival:
        return "not kept"
    if task.state == TaskState.CANCELLED and task.contract.stage_kind and not task.is_stage:
        return "not run" if task.role == Role.ADVISER else "not fixed"
    if task.role == Role.SKETCH and task.state in (TaskState.WAITING, TaskState.READY, TaskState.RUNNING):
        return "planning" if task.state.active else "sketch"
    if task.state == TaskState.RUNNING and task.role == Role.LEAD:
        return "in progress"
    return {TaskState.READY: "queued", TaskState.BLOCKED: "needs you"}.get(task.state, task.state.value)


def goal_state(goal: Goal) -> str:
    if goal.is_conversation and goal.state == GoalState.RUNNING:
        return "answering"
    if goal.is_conversation and goal.state == GoalState.DONE and not goal.result:
        if goal.head:
            return "changes to merge"
        return "stopped" if goal.reason else "answered"
    if goal.only_reports and goal.state == GoalState.DONE:
        return "finished"
    if goal.result and goal.state.ended:
        results = {
            ResultState.MERGING: "partly merged",
            ResultState.UNDOING: "partly undone",
            ResultState.KEPT: "kept as a branch",
        }
        return results.get(goal.result, goal.result.value)
    if goal.reason == INTERRUPTED:
        return "interrupted"
    if goal.state == GoalState.RUNNING and goal.phase == GoalPhase.PLANNING:
        return "planning"
    words = {GoalState.AWAITING_APPROVAL: "waiting for approval", GoalState.BLOCKED: "needs you"}
    return words.get(goal.state, goal.state.value)


def progress(view: GoalView) -> str:
    work = view.work
    if view.stage_tasks and not work:
        return f"{sum(task.state == TaskState.DONE for task in view.stage_tasks)} of {len(view.stage_tasks)} reported"
    if view.goal.only_reports:
        return ""
    if view.goal.phase != GoalPhase.APPROVED:
        return plural(len(work), "task") if work else ""
    done = [task for task in work if task.state == TaskState.DONE]
    return f"{len(done)} of {len(work)} {'verified' if all(task.verified for task in done) else 'done'}"


def evidence(check: CheckView, *, with_machine: bool = True) -> str:
    machine = with_machine and check.latest and check.latest.machine
    return _verdict(check) + (f"; run on {machine}" if machine else "")


def _verdict(check: CheckView) -> str:
    run = check.latest
    if run is None:
        return "not run yet"
    if run.excuse == RedTestOutcome.UNFINISHED:
        return "no new failure, but the steps after its red tests did not run"
    if run.excuse:
        return f"no new failure; {plural(len(run.still_red), 'test')} failed before the work too"
    if not run.passed:
        return "stopped at its time limit" if run.exit_code is None else f"fails with exit code {run.exit_code}"
    where = {Phase.MERGE: " after merging", Phase.FINAL: " on the final result"}.get(run.phase, " now")
    earlier = {True: "already passed before the work, ", False: "failed before the work, ", None: ""}
    if check.passed_before and check_kinds.is_suite(check.command):
        return f"its earlier tests passed before the work; it passes{where}"
    return f"{earlier[check.passed_before]}passes{where}"


def trial_findings(trial: Trial) -> list[str]:
    """Words what a person should know of the environment before they approve a plan."""
    lines = facts(trial) if trial.is_finished else ["Trying the checks in the sandbox…"]
    if trial.unmatched_protect:
        lines.append(f"Protected, but matching no file: {list_some(list(map(pattern, trial.unmatched_protect)))}.")
    if trial.unmatched_writes:
        lines.append(
            f"May be written, and matching no file yet: {list_some(list(map(pattern, trial.unmatched_writes)))}."
        )
    if trial.registries:
        lines.append(f"A task that changes dependencies can reach only: {', '.join(trial.registries)}.")
    return lines


def weak_checks(trial: Trial) -> dict[str, str]:
    """Says why each weak check is weak. A test suite that passes is the usual start, and is left to the findings."""
    return {command: f"It {why}." for command, why in trial.weak.items() if not check_kinds.is_suite(command)}


def findings_besides_weak(trial: Trial) -> list[str]:
    """Words the findings for a view that shows the weak checks by themselves."""
    weak = weak_checks(trial)
    lines = trial_findings(replace(trial, checks=[one for one in trial.checks if one.command not in weak], weak={}))
    if len(weak) < len(trial.weak):
        lines.append("A suite that already passes proves the work only through a new test.")
    return lines


def markers_written(paths: Sequence[str]) -> str:
    return (
        f"Resolve the conflict markers in {list_some(paths)}. A file that is not text, or that one side removed, has "
        "none, and only one side's version. No check has run on the files as they are now."
    )


def branch_kept(goal: Goal) -> str:
    included = goal.origin.uncommitted
    warning = f" It includes your uncommitted work in {plural(len(included), 'file')}, as a commit of its own."
    return f"Kept as the branch {goal.branch}.{warning if included else ''}"


def overlap(peer: Goal, paths: list[str]) -> str:
    return (
        f"The {'conversation' if peer.is_conversation else 'goal'} “{peer.title}” also works on {list_some(paths, 5)}"
    )


def abridged(reason: str) -> str:
    """Shortens a long reason, and keeps more of its end, where a check's output says most."""
    lines = reason.splitlines()
    return reason if len(lines) <= 24 else "\n".join([*lines[:6], "[… see “banyan log” …]", *lines[-14:]])


def pattern(text: str) -> str:
    """Rewords a leading slash, which reads as the root of the disk."""
    if not text.startswith("/"):
        return text
    return text.removeprefix("/") if "/" in text.strip("/") else f".{text}"
