"""What a person does to a goal. Any process may call these; whoever drives the goal notices and follows."""

import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from banyan_desktop.errors import InputError
from banyan_desktop.kernel.goals import tree
from banyan_desktop.kernel.goals.plan import MAX_TEXT, Plan
from banyan_desktop.kernel.state import artifacts, decisions, graph
from banyan_desktop.kernel.state.limits import MAX_DEPTH, Limits
from banyan_desktop.kernel.state.records import (
    Contract,
    Effort,
    Goal,
    GoalPhase,
    GoalState,
    Recipe,
    Role,
    StageKind,
    Task,
    TaskState,
)
from banyan_desktop.kernel.state.task_store import TaskStore
from banyan_desktop.settings.config import LimitSettings
from banyan_desktop.store.journal import new_id
from banyan_desktop.store.request_payloads import (
    AgentQuestion,
    BudgetIncrease,
    EnvironmentRemedy,
    MergeOffer,
    PlanApproval,
    PlanGrowth,
)
from banyan_desktop.store.requests import Request, RequestState

_STAGES = {
    Recipe.DEEP: {
        StageKind.CLARIFY: "Clarify the goal",
        StageKind.RESEARCH: "Research",
        StageKind.STRESS: "Stress the spec",
        StageKind.DRAFT: "Draft plans",
        StageKind.JUDGE: "Judge the plans",
    },
    Recipe.DEBUG: {StageKind.SUSPECT: "List the hypotheses", StageKind.PROBE: "Test the hypotheses"},
    Recipe.LEARN: {StageKind.RESEARCH: "Research"},
    Recipe.REVIEW: {StageKind.REVIEW: "Review panel"},
}


def default_budget(limits: LimitSettings) -> Limits:
    usd = limits.goal_usd or None
    return Limits(tokens=limits.goal_tokens, usd=usd, seconds=limits.goal_seconds, depth=limits.goal_depth)


def create(store: TaskStore, folder: Path, text: str, budget: Limits, *, supervised: bool) -> str:
    """Creates a goal whose root task is ready to be planned."""
    text = text.strip().encode(errors="replace").decode()
    if not text:
        raise InputError("Say what you want done.")
    if len(text) > MAX_TEXT:
        raise InputError(f"Say what you want done, in at most {MAX_TEXT:,} characters.")
    goal_id = new_id()
    with store.database.transaction(durable=True):
        store.database.insert(
            "goals",
            id=goal_id,
            project_id=store.open_project(folder),
            text=text,
            state=GoalState.RUNNING,
            phase=GoalPhase.PLANNING,
            supervised=supervised,
            created_at=time.time(),
        )
        store.database.insert(
            "tasks",
            id=goal_id,
            goal_id=goal_id,
            position=0,
            key="root",
            title=store.goal(goal_id).title,
            contract=Contract(text, budget=budget).stored(),
            role=Role.LEAD,
            state=TaskState.READY,
        )
        store.journal.record("goal.created", goal_id)
    return goal_id


def propose(store: TaskStore, goal_id: str, plan: Plan) -> None:
    """Replaces the plan, and asks for approval of exactly this one."""
    with store.database.transaction(durable=True):
        goal = store.goal(goal_id)
        if goal.phase not in (GoalPhase.PLANNING, GoalPhase.PLANNED) or goal.state.ended:
            raise InputError("This plan has been decided, so it can no longer be changed.")
        _drop_plan(store, goal_id)
        apply_terms(store, store.task(goal_id), plan)
        tree.insert(store, store.task(goal_id), plan)
        store.move_task(store.task(goal_id), TaskState.WAITING, reason=None, started_at=None)
        store.move_goal(goal_id, GoalState.AWAITING_APPROVAL, phase=GoalPhase.PLANNED)
        store.requests.add(PlanApproval(), f"Plan: {goal.title}", goal_id=goal_id, task_id=goal_id)


def apply_terms(store: TaskStore, root: Task, plan: Plan) -> None:
    """Gives the goal a plan's checks, budget and effort.

    What the plan leaves unsaid of the goal's budget stays as it is. By default, its deepest task may still split.
    """
    depth = plan.budget.depth
    if depth is None:
        depth = min(max(root.contract.budget.depth or 0, plan.levels + 1), MAX_DEPTH)
    budget = root.contract.budget.changed(plan.budget.by_unit | {"depth": max(depth, plan.levels)})
    store.set_contract(root.id, replace(root.contract, checks=plan.checks, findings=plan.findings, budget=budget))
    if plan.supervised is not None:
        store.database.update("goals", root.id, supervised=plan.supervised)
    if "effort" in plan.model_fields_set and plan.effort != (store.goal(root.id).effort or Effort.LIGHT):
        set_effort(store, root.id, plan.effort)


def set_effort(store: TaskStore, goal_id: str, effort: Effort) -> None:
    """Changes the effort of whatever has not finished."""
    with store.database.transaction(durable=True):
        goal = store.goal(goal_id)
        if goal.state == GoalState.DONE or goal.result or goal.is_conversation or goal.only_reports:
            raise InputError("Only a goal that still has work to do has an effort to change.")
        supervised = goal.supervised or effort != Effort.LIGHT
        store.database.update("goals", goal_id, effort=effort, supervised=supervised)
        store.journal.record("goal.effort", goal_id, effort=effort)
        if (goal.recipe, goal.phase) == (Recipe.DEEP, GoalPhase.PLANNING) and effort != Effort.DEEP:
            # A planner takes over, with what the finished stages left.
            _drop_stages(store, goal_id)
            graph.recount(store, goal_id)
            if goal.state == GoalState.BLOCKED:
                store.move_goal(goal_id, GoalState.RUNNING)


def begin_recipe(store: TaskStore, goal_id: str, recipe: Recipe, diff_range: Sequence[str] = ()) -> None:
    """Puts the recipe's stages, one after the other, before whatever else the goal does."""
    with store.database.transaction(durable=True):
        root, added, after = store.task(goal_id), list[str](), list[str]()
        for stage_kind, title in _STAGES[recipe].items():
            contract = Contract(after=after, stage_kind=stage_kind, diff_range=list(diff_range))
            added.append(tree.add_stage_task(store, root, key := f"stage:{stage_kind}", title, contract))
            if len(added) > 1:
                store.database.execute("INSERT INTO dependencies VALUES (?, ?)", added[-1], added[-2])
            after = [key]
        if recipe == Recipe.DEEP:
            set_effort(store, goal_id, Effort.DEEP)
        store.journal.record("goal.grown", goal_id, goal_id, added=added, background=False)
        store.move_task(root, TaskState.WAITING)
        phase = GoalPhase.APPROVED if recipe.only_reports else GoalPhase.PLANNING
        store.move_goal(goal_id, GoalState.RUNNING, phase=phase, recipe=recipe)
        graph.recount(store, goal_id)


def is_unresearched(store: TaskStore, goal: Goal) -> bool:
    """Tells whether the waiting plan is a planner's first thought. A plan from a file is the user's own."""
    planned = store.database.value("SELECT 1 FROM steps WHERE task_id = ?", goal.id)
    return goal.phase == GoalPhase.PLANNED and goal.recipe is None and bool(planned)


def needs_research(store: TaskStore, goal: Goal) -> bool:
    return goal.effort == Effort.DEEP and is_unresearched(store, goal)


def replan(store: TaskStore, goal_id: str, feedback: str) -> None:
    with store.database.transaction(durable=True):
        goal, root = store.goal(goal_id), store.task(goal_id)
        if goal.state != GoalState.AWAITING_APPROVAL:
            raise InputError("Only a plan that waits for approval can be replaced.")
        rejected = tree.stored_plan(store, goal_id).model_dump_json(
            exclude_defaults=True, exclude={"budget", "supervised", "effort"}
        )
        brief = f"The user turned down this plan:\n{rejected}\nThey said: {feedback.strip() or 'Try another way.'}"
        _drop_plan(store, goal_id)
        if feedback.strip():
            decisions.register_wish(store, goal_id, feedback)
        store.move_task(root, TaskState.READY, round=root.round + 1, reason=brief, base=None, tree=None)
        store.move_goal(goal_id, GoalState.RUNNING, phase=GoalPhase.PLANNING)


def on_plan_decided(store: TaskStore, request: Request) -> None:
    if isinstance(request.payload, PlanGrowth):
        on_request_decided(store, request)
    elif request.state == RequestState.APPROVED and needs_research(store, store.goal(request.goal_id)):
        first = tree.stored_plan(store, request.goal_id).model_dump_json(
            exclude_defaults=True, include={"tasks", "checks"}
        )
        _drop_plan(store, request.goal_id)
        store.database.update("tasks", request.goal_id, reason=f"Before any research, a planner drafted this:\n{first}")
        begin_recipe(store, request.goal_id, Recipe.DEEP)
    elif request.state == RequestState.APPROVED:
        store.move_goal(request.goal_id, GoalState.RUNNING, phase=GoalPhase.APPROVED)
    else:
        cancel(store, request.goal_id)


def add_permission(store: TaskStore, goal_id: str, kind: str, value: str) -> None:
    """Lets a scheduled goal use what the user has just given its project for it. Its schedule gains nothing."""
    with store.database.transaction(durable=True):
        if terms := store.goal(goal_id).terms:
            store.database.update("goals", goal_id, terms=terms.with_permission(kind, value).stored())


def wait_for_trust(store: TaskStore, goal_id: str, request: Request) -> None:
    """Holds a goal back from planning until the user has said whether its project's instructions count."""
    with store.database.transaction():
        if store.goal(goal_id).state == GoalState.RUNNING and store.requests.get(request.id).state == RequestState.OPEN:
            store.database.update("tasks", goal_id, blocked_by=request.id)
            store.move_goal(goal_id, GoalState.BLOCKED)


def on_trust_decided(store: TaskStore, request: Request) -> None:
    for root in store.tasks("blocked_by = ?", request.id):
        store.database.update("tasks", root.id, blocked_by=None)
        if store.goal(root.id).state == GoalState.BLOCKED:
            store.move_goal(root.id, GoalState.RUNNING)


def on_request_decided(store: TaskStore, request: Request) -> None:
    if isinstance(request.payload, AgentQuestion):
        decisions.on_answered(store, request)
    graph.release(store, request.goal_id, request.id)


def pause(store: TaskStore, goal_id: str, reason: str | None = None) -> bool:
    with store.database.transaction(durable=True):
        moving = store.goal(goal_id).state in (GoalState.RUNNING, GoalState.BLOCKED)
        if moving:
            store.move_goal(goal_id, GoalState.PAUSED, reason)
    return moving


def resume(store: TaskStore, goal_id: str) -> None:
    with store.database.transaction(durable=True):
        if store.goal(goal_id).state == GoalState.PAUSED:
            store.move_goal(goal_id, GoalState.RUNNING)


def cancel(store: TaskStore, task_id: str) -> None:
    """Cancels a task, what is under it, and what can then never start. The rest of the goal goes on."""
    with store.database.transaction(durable=True):
        target = store.task(task_id)
        goal = store.goal(target.goal_id)
        # A hook can hold up a goal whose work is all done.
        if target.state == TaskState.DONE and (goal.state.ended or not target.is_root):
            raise InputError(f"“{target.title}” is already done.")
        if goal.phase != GoalPhase.APPROVED and not target.is_root:
            raise InputError("The plan is not approved yet. Edit it, or cancel the whole goal.")
        if goal.result:
            raise InputError("This goal's result has already been dealt with.")
        # A stage is still concluded, so that what its finished agents found or fixed is kept.
        members = store.tasks("parent_id = ?", task_id) if target.is_stage else []
        pending = [one.id for one in members] or [task_id]
        while pending:
            task = store.task(pending.pop())
            if task.state in (TaskState.DONE, TaskState.CANCELLED):
                continue
            store.move_task(task, TaskState.CANCELLED)
            store.requests.withdraw(goal.id, task.id)
            pending += [
                other.id
                for other in (
                    *store.tasks("parent_id = ?", task.id),
                    *store.dependants(task),
                    *store.background_tasks(task),
                )
            ]
            work_left = "parent_id = ? AND state != 'cancelled' AND json_extract(contract, '$.stage_kind') IS NULL"
            is_member = task.contract.stage_kind and not task.is_stage
            if task.parent_id and not is_member and not store.has_task(work_left, task.parent_id):
                pending.append(task.parent_id)
        if store.task(goal.id).state in (TaskState.CANCELLED, TaskState.DONE):
            store.move_goal(goal.id, GoalState.CANCELLED)
        else:
            reopen(store, [lead for lead in store.ancestors(target) if lead.state == TaskState.FAILED], goal.id)


def retry(store: TaskStore, task_id: str, *, cancelled_too: bool = True) -> None:
    """Gives a task, and whatever failed or was cancelled under it, another go."""
    with store.database.transaction(durable=True):
        target = store.task(task_id)
        goal = store.goal(target.goal_id)
        stopped = [task for task in store.subtree(target) if task.state in (TaskState.FAILED, TaskState.CANCELLED)]
        stopped = [task for task in stopped if not task.sponsor_id and _is_still_wanted(store, task)]
        stopped = [one for one in stopped if cancelled_too or one.state == TaskState.FAILED or one.contract.stage_kind]
        if not stopped:
            raise InputError(f"Nothing in “{target.title}” has failed or was cancelled.")
        if goal.result:
            raise InputError("This goal's result has already been dealt with. State a new goal to build on it.")
        chosen = {task.id: task for task in (*store.ancestors(target), *stopped) if task.state.ended}
        for task in list(chosen.values()):
            chosen.update((lead.id, lead) for lead in store.ancestors(task) if lead.state.ended)
            for needed in store.prerequisites(task):
                if needed.state == TaskState.CANCELLED and needed.id not in chosen:
                    raise InputError(f"“{task.title}” needs “{needed.title}”, which was cancelled. Retry that first.")
        ask_denied_again(store, goal.id)
        if goal.phase == GoalPhase.PLANNED:
            store.move_goal(goal.id, GoalState.AWAITING_APPROVAL)
            propose(store, goal.id, tree.stored_plan(store, goal.id))
        elif goal.phase == GoalPhase.PLANNING and not any(task.contract.stage_kind for task in stopped):
            store.move_task(target, TaskState.READY, **_retry_columns(target))
            store.move_goal(goal.id, GoalState.RUNNING)
        else:
            reopen(store, list(chosen.values()), goal.id)


def _is_still_wanted(store: TaskStore, task: Task) -> bool:
    """Tells whether a task may be retried. Later stages have built on a stage that ended without an adviser."""
    planning = task.role == Role.ADVISER and task.contract.stage_kind != StageKind.REVIEW
    return not (planning and task.parent_id and store.task(task.parent_id).state == TaskState.DONE)


def ask_denied_again(store: TaskStore, goal_id: str) -> None:
    for kind in (BudgetIncrease.kind, EnvironmentRemedy.kind):
        for request in store.requests.denied(goal_id, kind):
            store.requests.allow_again(request.id)


def reopen(store: TaskStore, tasks: list[Task], goal_id: str) -> None:
    if store.goal(goal_id).state.ended:
        ask_denied_again(store, goal_id)
    # A branch that was kept lacks the work to come.
    store.database.update("goals", goal_id, branch=None)
    for task in tasks:
        store.move_task(task, TaskState.WAITING, **_retry_columns(task))
    for request in store.requests.open(goal_id):
        if isinstance(request.payload, MergeOffer):
            store.requests.decide(request.id, RequestState.WITHDRAWN)
    graph.recount(store, goal_id)
    if store.goal(goal_id).state not in (GoalState.RUNNING, GoalState.PAUSED):
        store.move_goal(goal_id, GoalState.RUNNING)


def _retry_columns(task: Task) -> dict[str, object]:
    if task.resumable:
        return {"resumable": False, "reason": None}
    return new_round(task)


def new_round(task: Task) -> dict[str, object]:
    fresh = {"round": task.round + 1, "seconds": 0, "proof": None, "evidence": None, "resumable": False, "tree": None}
    return {**fresh} if task.role == Role.LEAD else {**fresh, "base": None, "started_at": None}


def _drop_stages(store: TaskStore, goal_id: str) -> None:
    """Removes the stages that are not done."""
    unfinished = (stage for stage in artifacts.stages(store, goal_id) if stage.state != TaskState.DONE)
    for task in [task for stage in unfinished for task in store.subtree(stage)]:
        store.requests.withdraw(goal_id, task.id)
        store.move_task(task, TaskState.CANCELLED, removed=True)
        store.database.execute("DELETE FROM dependencies WHERE task_id = ?", task.id)


def _drop_plan(store: TaskStore, goal_id: str) -> None:
    _drop_stages(store, goal_id)
    store.requests.withdraw(goal_id, goal_id)
    store.database.execute(
        """DELETE FROM tasks WHERE goal_id = ? AND parent_id IS NOT NULL
            AND json_extract(contract, '$.stage_kind') IS NULL """,
        goal_id,
    )
