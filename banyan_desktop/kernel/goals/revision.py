"""What a person changes in a goal that is under way. What is done stays done, unless it is retried from a step."""

from dataclasses import replace

from banyan_desktop.errors import InputError
from banyan_desktop.kernel.goals import lifecycle, tree
from banyan_desktop.kernel.goals.plan import Plan, PlanTask
from banyan_desktop.kernel.state import decisions, graph, steps
from banyan_desktop.kernel.state.records import Goal, GoalState, Replanning, Role, Task, TaskState
from banyan_desktop.kernel.state.step_records import ForkStep, PromptStep, ReplyStep
from banyan_desktop.kernel.state.task_store import TaskStore


def revise(store: TaskStore, goal_id: str, plan: Plan) -> None:
    """Makes the tree match the plan, task by task. One whose contract changes starts again."""
    with store.database.transaction(durable=True):
        _require_open(store.goal(goal_id), done_too=False)
        root, *tasks = tree.planned_tasks(store, goal_id)
        stored = {task.key: task for task in tasks}
        before = {task.id: _terms(task, parent) for task, parent, _ in tree.stored_plan(store, goal_id).walk()}
        after = {task.id: _terms(task, parent) for task, parent, _ in plan.walk()}
        for key, task in stored.items():
            if task.state == TaskState.DONE and after.get(key) != before[key]:
                raise InputError(f"“{task.title}” is done, so it can no longer be changed or removed.")
            if key in after and after[key]["parent"] != before[key]["parent"]:
                raise InputError(f"“{task.title}” cannot move to another group. Give it a new id there.")
        _remove(store, [task for key, task in stored.items() if key not in after])
        lifecycle.apply_terms(store, root, plan)
        # The result no longer counts as having passed.
        if list(plan.checks) != list(root.contract.checks):
            store.database.update("tasks", goal_id, tree=None)
        ids: dict[str, str] = {}
        within = {"": store.task(goal_id).contract.budget}
        touched: list[Task] = []
        for planned, parent, _ in plan.walk():
            key, parent_id = planned.id, ids[parent.id] if parent else goal_id
            outer = within[parent.id if parent else ""].for_children()
            contract = tree.contract_of(planned, outer)
            within[key] = contract.budget.inheriting(outer)
            if key not in stored:
                if (group := store.task(parent_id)).state == TaskState.DONE:
                    raise InputError(f"“{group.title}” is done, so nothing can be added to it.")
                ids[key] = tree.add_task(store, goal_id, parent_id, planned, contract)
                touched.append(store.task(ids[key]))
                continue
            ids[key] = stored[key].id
            if _without_names(after[key]) == _without_names(before[key]):
                contract = replace(
                    contract, granted=stored[key].contract.granted, findings=stored[key].contract.findings
                )
            store.database.update("tasks", ids[key], title=planned.title, contract=contract.stored())
            if _without_names(after[key]) != _without_names(before[key]):
                role = tree.role_of(planned)
                _restart(store, stored[key], role=role, replanning=None, reason=None)
                touched.append(store.task(ids[key]))
                # What is being done under it was begun on the old terms.
                for below in store.subtree(stored[key])[1:]:
                    if not below.state.ended and below.state != TaskState.WAITING:
                        _restart(store, below)
        store.database.execute_many("DELETE FROM dependencies WHERE task_id = ?", [(one,) for one in ids.values()])
        tree.link(store, plan, ids)
        added = [ids[key] for key in after if key not in stored]
        store.journal.record("goal.revised", goal_id, added=added)
        # A group that failed for a task that is now removed goes on.
        gone = (task for key, task in stored.items() if key not in after)
        touched += [task for task in gone if store.ancestors(task)[-1].state == TaskState.FAILED]
        _reopen_above(store, goal_id, touched)


def replan(store: TaskStore, task_id: str, feedback: str) -> None:
    """Has all that is unfinished of a task, or of the goal, planned again."""
    with store.database.transaction(durable=True):
        task = store.task(task_id)
        _require_open(store.goal(task.goal_id), done_too=False)
        if task.state == TaskState.DONE or not task.is_planned:
            raise InputError(f"“{task.title}” is done or no part of the plan, so it cannot be planned again.")
        every = store.subtree(task)[1:]
        if stage := next((one for one in every if one.is_stage and not one.state.ended), None):
            raise InputError(f"“{stage.title}” is under way. Let it finish and ask for changes, or cancel it.")
        below = [one for one in every if not one.contract.stage_kind]
        # A background task counts only if the task that asked for it is done too.
        done = [one for one in below if store.task(one.sponsor_id or one.id).state == one.state == TaskState.DONE]
        kept = {one.id for finished in done for one in store.lineage(finished)}
        dropped = [one for one in below if one.id not in kept]
        _remove(store, dropped)
        _redirect(store, dropped, task)
        # A group that keeps only finished tasks has nothing left to do.
        for group in (one for one in below if one.id in kept and one.state != TaskState.DONE):
            unchecked = replace(store.task(group.id).contract, checks=[]).stored()
            store.move_task(group, TaskState.DONE, contract=unchecked, open_children=0, summary="Partly done.")
        earlier = "".join(f"\n- {one.title}" for one in dropped[:50])
        reason = f"The user asked for a new plan{f', in place of:{earlier}' if earlier else '.'}"
        reason += f"\nThey said: {feedback.strip() or 'Try another way.'}"
        lifecycle.ask_denied_again(store, task.goal_id)
        if feedback.strip():
            decisions.register_wish(store, task.goal_id, f"About “{task.title}”: {feedback}")
        _restart(store, task, role=Role.SKETCH, replanning=Replanning.ASKED, reason=reason, base=None)
        store.journal.record("goal.revised", task.goal_id, task.id)
        _reopen_above(store, task.goal_id, [task])


def retry_from(store: TaskStore, task: Task, step_id: int, note: str, model: str) -> None:
    """Starts a new round with the conversation and the files as they were just before this step's reply."""
    chosen = next(iter(steps.read(store, "task_id = ? AND steps.id = ?", task.id, step_id)), None)
    if chosen is None:
        raise InputError(f"“{task.title}” has no step {step_id}. “banyan log {task.key}” numbers them.")
    goal = store.goal(task.goal_id)
    _require_open(goal, done_too=True)
    history = steps.read_round(store, task.id, chosen.round)
    if task.contract.stage_kind:
        raise InputError(f"“{task.title}” is part of a stage, so it cannot be taken back to a step. Ask for changes.")
    if not task.role.writes or task.sponsor_id or task.removed:
        raise InputError(f"“{task.title}” is not carried out by one agent. Ask for a new plan of it instead.")
    replies = [place for place, step in enumerate(history) if isinstance(step, ReplyStep)]
    reached = [place for place in replies if history[place].id <= step_id]
    kept = history[: reached[-1] if reached else replies[0] if replies else len(history)]
    base = next((step.base for step in reversed(kept) if step.base), chosen.base)
    files = next((step.tree for step in reversed(kept) if step.tree), None)
    assert base
    if task.state == TaskState.DONE:
        # Its result is merged already. Starting from that makes the new round's difference take the old one's place.
        every = steps.read(store, "task_id = ? AND round = ? AND base = ?", task.id, task.round, base)
        result = next((step.tree for step in reversed(every) if step.tree), None)
        if result is None and (task.round, task.base) != (chosen.round, base):
            raise InputError(f"“{task.title}” was finished in a later round. Choose one of that round's steps.")
        repository = store.repository(goal)
        files = files or repository.tree_of(base)
        base = repository.commit(result or files, base, task.title)
    with store.database.transaction(durable=True):
        if (now := store.task(task.id)).round != task.round or (now.state == TaskState.DONE) != (
            task.state == TaskState.DONE
        ):
            raise InputError(f"“{task.title}” has just moved on. Try again.")
        said = f"The user had you go back to this point, and says: {note.strip()}" if note.strip() else None
        _restart(store, task, base=base, tree=files, reason=said, model=model.strip() or task.model)
        task = store.task(task.id)
        steps.record(store, task, ForkStep(f"Retried from step {step_id}.", inherits=[step.id for step in kept]))
        if said:
            steps.record(store, task, PromptStep(said, is_note=True))
        _reopen_above(store, goal.id, [task])


def _require_open(goal: Goal, *, done_too: bool) -> None:
    if goal.only_reports:
        raise InputError("This goal only reports, so it has no plan to change.")
    if goal.result or goal.state == GoalState.CANCELLED or (goal.state == GoalState.DONE and not done_too):
        raise InputError("This goal is over. State a new goal to build on it.")


def _terms(task: PlanTask, parent: PlanTask | None) -> dict[str, object]:
    return task.model_dump(exclude={"tasks"}) | {"parent": parent and parent.id, "leads": bool(task.tasks)}


def _without_names(terms: dict[str, object]) -> dict[str, object]:
    """Leaves out the title and the budget, whose change is no reason to start again."""
    return {name: value for name, value in terms.items() if name not in ("title", "budget")}


def _restart(store: TaskStore, task: Task, **columns: object) -> None:
    graph.cancel_background_tasks(store, task)
    store.requests.withdraw(task.goal_id, task.id)
    store.move_task(task, TaskState.WAITING, **lifecycle.new_round(task) | columns)


def _remove(store: TaskStore, tasks: list[Task]) -> None:
    for task in tasks:
        for one in (task, *store.background_tasks(task), *store.tasks("parent_id = ? AND role = 'repair'", task.id)):
            store.requests.withdraw(one.goal_id, one.id)
            if one.state != TaskState.DONE:
                store.move_task(one, TaskState.CANCELLED)
            store.database.update("tasks", one.id, removed=True)
        store.database.execute("DELETE FROM dependencies WHERE task_id = ?", task.id)


def _redirect(store: TaskStore, dropped: list[Task], replacement: Task) -> None:
    """Makes whatever needed a dropped task need the task that is planned in its place."""
    keys, inside = {task.key for task in dropped}, {task.id for task in store.subtree(replacement)}
    for other in {other.id: other for task in dropped for other in store.dependants(task)}.values():
        after = [key for key in other.contract.after if key not in keys]
        if other.id not in inside and replacement.key not in after:
            after.append(replacement.key)
            store.database.execute("INSERT INTO dependencies VALUES (?, ?)", other.id, replacement.id)
        store.set_contract(other.id, replace(other.contract, after=after))
    store.database.execute_many("DELETE FROM dependencies WHERE after_id = ?", [(task.id,) for task in dropped])


def _reopen_above(store: TaskStore, goal_id: str, changed: list[Task]) -> None:
    """Resumes the goal, and reopens each group above a change that had ended or was being checked."""
    leads = {lead.id: lead for task in changed for lead in store.ancestors(task)} | {goal_id: store.task(goal_id)}
    for task in (*changed, *leads.values()):
        if needed := next((one for one in store.prerequisites(task) if one.state == TaskState.CANCELLED), None):
            raise InputError(f"“{task.title}” needs “{needed.title}”, which was cancelled. Retry that first.")
    due = [lead for lead in leads.values() if lead.state.ended or lead.state == TaskState.VERIFYING]
    lifecycle.reopen(store, due, goal_id)
