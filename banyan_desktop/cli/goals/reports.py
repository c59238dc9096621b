"""Formats goals as text and as JSON. The JSON is a public interface: fields may be added, never changed."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from textwrap import indent
from typing import Any

from banyan_desktop.app.banyan import Banyan
from banyan_desktop.app.requests.kinds import handler_for
from banyan_desktop.app.views import wording
from banyan_desktop.app.views.context_usage import PARTS, ContextUsage
from banyan_desktop.app.views.records import CheckView, GoalView, TaskView
from banyan_desktop.cli.output import MARKS, show_result
from banyan_desktop.kernel.checks.trial import Trial
from banyan_desktop.kernel.state.records import Goal, GoalPhase, GoalState, Role, Task, TaskState
from banyan_desktop.store.request_payloads import MergeOffer

_MAX_SUMMARIES = 30
_MARKS = {TaskState.DONE: "✓", TaskState.FAILED: "✗", TaskState.CANCELLED: "–", TaskState.BLOCKED: "?"}


def goal_json(view: GoalView) -> dict[str, Any]:
    goal = view.goal
    return {
        "id": goal.id,
        "goal": goal.text,
        "state": goal.state,
        "planning": goal.phase == GoalPhase.PLANNING,
        "reason": goal.reason,
        "folder": str(goal.folder),
        **wording.proof_json(view.root.task),
        "result": goal.result,
        "usage": {
            "input_tokens": goal.input_tokens,
            "output_tokens": goal.output_tokens,
            "usd": goal.usd,
            "estimated_tokens": goal.estimated_tokens,
        },
        "budget": view.root.task.contract.budget.by_unit,
        "checks": [_check_json(check) for check in view.root.checks],
        "caveats": view.caveats,
        "effort": view.effort,
        "recipe": goal.recipe,
        "diagnosis": view.diagnosis or None,
        "estimates": {effort: vars(cost) for effort, cost in view.estimates.items()},
        "review": view.review.as_json() if view.review.reviewers else None,
        "template": {"id": view.template.id, "title": view.template.title} if view.template else None,
        "trial": _trial_json(view.trial) if view.trial else None,
        "tasks": [_task_json(task) for task in view.tasks],
    }


def format_goal(view: GoalView, *, with_reason: bool = True) -> str:
    goal = view.goal
    facts = [wording.goal_state(goal), wording.progress(view), wording.spend(view) if goal.calls else "", goal.id]
    lines = [goal.title, " · ".join(filter(None, facts)), "", *_tree_lines(view)]
    if view.template:
        lines += ["", wording.planned_from(view.template)]
    if view.diagnosis:
        lines += ["", view.diagnosis]
    if view.root.checks:
        lines += ["", "Checks on the final result:", *(f"  {_check_line(check)}" for check in view.root.checks)]
    if view.is_graded:
        lines += ["", *wording.proof_lines(view.root.task)]
    if view.review.concluded:
        lines += ["", view.review.markdown()]
    if goal.phase == GoalPhase.PLANNED:
        if view.trial:
            lines += _trial_lines(view.trial)
        if view.verdict:
            lines += ["", view.verdict]
        lines += ["", f"{wording.effort(view)} See “banyan effort”."]
        if view.needs_research:
            lines.append(wording.RESEARCH_FIRST)
        lines += [f"Its caps: {wording.limits(view.root.task.contract.budget)}. See “banyan budget --help”."]
    if goal.state.ended and (accounts := view.accounts):
        summaries = [indent(f"{title}: {summary}", "  ") for title, summary in accounts[-_MAX_SUMMARIES:]]
        more = ["  See “banyan report” for the others."] if len(accounts) > _MAX_SUMMARIES else []
        lines += ["", "In the agents' words:", *summaries, *more]
    told = view.review.told_caveats if view.review.concluded else []
    if caveats := [caveat for caveat in view.caveats if caveat not in told]:
        lines += ["", *(f"Note: {caveat}." for caveat in caveats)]
    if goal.reason and with_reason:
        lines += ["", wording.abridged(goal.reason)]
    if advice := format_next_step(view):
        lines += ["", advice]
    return "\n".join(lines)


def format_overlaps(banyan: Banyan, goal_id: str) -> str:
    return "".join(f"\nNote: {wording.overlap(*one)}." for one in banyan.views.overlaps(goal_id))


def format_result(banyan: Banyan, goal_id: str) -> str:
    """Returns the goal's tree, the evidence of its checks, and its diff."""
    detail = banyan.views.detail(goal_id)
    parts = [format_goal(banyan.views.goal(goal_id)) + format_overlaps(banyan, goal_id)]
    parts += [
        f"{check.latest.report()} in {wording.duration(check.latest.seconds)}, on tree {check.latest.tree[:7]}"
        for check in detail.checks
        if check.latest
    ]
    if detail.difference:
        parts.append(banyan.views.patch(detail.difference).rstrip("\n") or "No file was changed.")
    return "\n\n".join(parts)


def format_context(sent: ContextUsage | None) -> str:
    if sent is None:
        return wording.UNSENT
    bars = [
        f"{name:<22} {sent.parts[part]:>8,}  {'█' * round(40 * sent.parts[part] / sent.tokens)}".rstrip()
        for part, name in PARTS.items()
        if sent.parts[part]
    ]
    largest = [f"{size:>8,}  {label}" for label, size in sent.largest]
    return "\n".join([sent.headline, sent.method, "", *bars, "", "The largest messages:", *largest])


def show_goals(goals: Sequence[Goal], as_json: bool, if_none: str) -> None:
    facts = [
        {
            "id": goal.id,
            "goal": goal.text,
            "title": goal.title,
            "state": goal.state,
            "result": goal.result,
            "archived": goal.archived,
        }
        for goal in goals
    ]
    lines = [f"{goal.id}  {wording.goal_state(goal):<20}  {goal.title}" for goal in goals]
    show_result(as_json, facts, "\n".join(lines) or if_none)


def _trial_lines(trial: Trial) -> list[str]:
    findings = [f"  {line}" for line in wording.trial_findings(trial)]
    remedies = [f"  {fault.advice}{f': {fault.command}' if fault.command else '.'}" for fault in trial.faults]
    return [
        *(["", "Before any work:", *findings] if findings else []),
        *(["", "To mend that:", *remedies] if remedies else []),
    ]


def _trial_json(trial: Trial) -> dict[str, Any]:
    return {
        "toolchain": trial.toolchain,
        "test_commands": trial.test_commands,
        "checks": [
            {"command": one.command, "exit_code": one.exit_code, "seconds": round(one.seconds, 3), "red": one.red}
            for one in trial.checks
        ],
        "faults": [{"cause": one.cause, "remedy": one.advice, "command": one.command or None} for one in trial.faults],
        "findings": wording.trial_findings(trial),
    }


def _task_json(view: TaskView) -> dict[str, Any]:
    task = view.task
    return {
        "id": task.id,
        "key": task.key,
        "parent": None if task.parent_id == task.goal_id else task.parent_id,
        "title": task.title,
        "state": "sketch" if wording.task_state(task) == "sketch" else task.state,
        "verified": task.verified,
        "proof": task.proof,
        "role": task.role,
        "stage": task.contract.stage_kind or None,
        "budget": task.contract.budget.by_unit,
        "spent": {"tokens": task.spent_tokens, "usd": task.spent_usd, "seconds": round(task.spent_seconds, 3)},
        "estimated_tokens": task.estimated_tokens,
        "attempts": task.attempts,
        "waiting_on": view.waiting_on,
        "checks": [_check_json(check) for check in view.checks],
        "objective": task.contract.objective,
        "writes": task.contract.writes,
        "agent": task.contract.agent or None,
        "summary": task.summary,
        "reason": task.reason if task.state in (TaskState.FAILED, TaskState.CANCELLED) else None,
        "notes": task.notes,
    }


def _check_json(check: CheckView) -> dict[str, Any]:
    run = check.latest
    return {
        "command": check.command,
        "passed": check.passed,
        "passed_before": check.passed_before,
        "still_red": list(run.still_red) if run else [],
        "exit_code": run.exit_code if run else None,
        "seconds": round(run.seconds, 3) if run else None,
        "tree": run.tree if run else None,
        "machine": run.machine if run else None,
    }


def _check_line(check: CheckView) -> str:
    mark = MARKS[check.passed]
    mark = "~" if check.latest and check.latest.excuse else mark
    return f"{mark} {check.command}" + (f"  ({wording.evidence(check)})" if check.latest else "")


def _contract_lines(task: Task, *, is_group: bool) -> list[str]:
    contract = task.contract
    writes = contract.writes or ([] if is_group else ["any file"])
    terms = {"after": contract.after, "writes": writes, "protects": contract.protect}
    lines = [contract.objective, *(f"{name}: {', '.join(items)}" for name, items in terms.items() if items)]
    lines += [f"check: {command}" for command in contract.checks]
    if contract.artifact:
        lines.append(f"hands back: {contract.artifact}")
    if contract.agent:
        lines.append(f"done by: {contract.agent}")
    if contract.budget.by_unit:
        lines.append(f"at most: {wording.limits(contract.budget)}")
    if contract.changes_dependencies:
        lines.append("may install packages from your registries")
    return lines


def _tree_lines(goal: GoalView) -> Iterator[str]:
    children, concluded = defaultdict(list), {stage.id for stage, _ in goal.briefs}
    for view in goal.tasks:
        children[view.task.parent_id].append(view)

    def lines_under(parent_id: str, margin: str) -> Iterator[str]:
        for view in children[parent_id]:
            task = view.task
            mark = _MARKS.get(task.state, "▸" if task.state.active else "·")
            if task.role == Role.ADVISER and task.state == TaskState.DONE and parent_id in concluded:
                continue
            if goal.goal.phase == GoalPhase.PLANNED and not task.contract.stage_kind:
                yield f"{margin}{mark} {task.title}  [{task.key}]{'  sketch' if task.role == Role.SKETCH else ''}"
                notes = _contract_lines(task, is_group=bool(children[task.id]))
            else:
                tries = f", attempt {task.attempts}" if task.attempts > 1 else ""
                yield f"{margin}{mark} {task.title}  [{task.key}]  {view.activity or wording.task_state(task)}{tries}"
                notes = [view.waiting_on or "", *(_check_line(check) for check in view.checks if check.latest)]
            yield from (indent(note, margin + "    ") for note in notes if note)
            yield from lines_under(task.id, margin + "  ")

    return lines_under(goal.goal.id, "")


def format_next_step(view: GoalView) -> str:
    goal = view.goal
    requests = [one for one in view.requests if not (goal.result and isinstance(one.payload, MergeOffer))]
    lines = [handler_for(request).next_step(goal.id) for request in requests]
    if goal.result and goal.result.is_partial:
        lines.append(
            f"Your folder may hold only some of the changes. Put them all in with “banyan recovery merge {goal.id}”, "
            f"or take them all out with “banyan recovery undo {goal.id}”."
        )
    elif goal.state == GoalState.FAILED and not goal.result:
        lines.append(f"Try again with “banyan retry {goal.id}”, then “banyan run {goal.id}”.")
    elif goal.state in (GoalState.PAUSED, GoalState.RUNNING) and not (view.driven or goal.is_conversation):
        lines.append(f"Go on with “banyan run {goal.id}”.")
    return "\n".join(lines)
