"""How progress travels through a task tree. Call these inside a transaction.

Finishing a task touches only its neighbours. What a person does, which is rare, recounts the whole goal.
"""

from collections import Counter

from banyan_desktop.kernel.state.records import Contract, GoalPhase, GoalState, Role, Task, TaskState
from banyan_desktop.kernel.state.task_store import TaskStore
from banyan_desktop.store.journal import new_id
from banyan_desktop.store.request_payloads import MergeOffer
from banyan_desktop.workspace.git.user_repository import SnapshotOrigin

_SETTLED = (TaskState.DONE, TaskState.CANCELLED)


def start(store: TaskStore, goal_id: str, snapshot: str, origin: SnapshotOrigin) -> None:
    store.database.update("goals", goal_id, snapshot=snapshot, head=snapshot, origin=origin.stored())
    root = store.task(goal_id)
    # It is a sketch if a new plan was asked for before the first run.
    store.move_task(root, TaskState.RUNNING if root.role == Role.LEAD else TaskState.WAITING, base=snapshot, tree=None)
    recount(store, goal_id)


def finish(store: TaskStore, task: Task, **columns: object) -> None:
    store.move_task(task, TaskState.DONE, reason=None, **columns)
    for dependant in store.dependants(task):
        _meet_dependency(store, dependant)
    cancel_background_tasks(store, task)
    _leave_parent(store, task)


def fail(store: TaskStore, task: Task, reason: str, **columns: object) -> None:
    if not columns.get("resumable"):
        cancel_background_tasks(store, task)
    store.move_task(task, TaskState.CANCELLED if task.is_dispensable else TaskState.FAILED, reason=reason, **columns)
    if task.is_dispensable:
        _leave_parent(store, task)


def cancel_background_tasks(store: TaskStore, task: Task) -> None:
    for helper in store.background_tasks(task):
        if not helper.state.ended:
            store.requests.withdraw(helper.goal_id, helper.id)
            fail(store, helper, "The task that asked for it had ended.")


def block(store: TaskStore, task: Task, blocker_id: str, state: TaskState = TaskState.BLOCKED) -> None:
    store.move_task(task, state, blocked_by=blocker_id)


def release(store: TaskStore, goal_id: str, blocker_id: str) -> None:
    """Queues again what waited for this request or background task."""
    for task in store.tasks("blocked_by = ?", blocker_id):
        store.move_task(task, TaskState.READY)
    if store.goal(goal_id).state == GoalState.BLOCKED:
        store.move_goal(goal_id, GoalState.RUNNING)


def start_added(store: TaskStore, task_ids: list[str]) -> None:
    """Starts tasks just stored under one parent that has started. The first is directly under it."""
    added = [store.task(task_id) for task_id in task_ids]
    top = [task for task in added if task.parent_id == added[0].parent_id]
    store.database.execute(
        "UPDATE tasks SET open_children = open_children + ? WHERE id = ?", len(top), added[0].parent_id
    )
    for task in top:
        _meet_dependency(store, task)


def add_repair(store: TaskStore, lead: Task, contract: Contract) -> None:
    position = store.next_position(lead.goal_id)
    repair_id = new_id()
    store.database.insert(
        "tasks",
        id=repair_id,
        goal_id=lead.goal_id,
        parent_id=lead.id,
        position=position,
        key=f"repair-{position}",
        title="Repair the final result" if lead.is_root else f"Repair “{lead.title}”",
        contract=contract.stored(),
        role=Role.REPAIR,
        state=TaskState.WAITING,
    )
    store.journal.record("goal.grown", lead.goal_id, lead.id, added=[repair_id], background=False)
    store.move_task(lead, TaskState.RUNNING, open_children=1)
    store.move_task(store.task(repair_id), TaskState.READY)


def recount(store: TaskStore, goal_id: str) -> None:
    # A goal may have 10,000 tasks, so only those that move are read whole.
    in_goal = "FROM tasks WHERE goal_id = ? AND NOT removed"
    states = {one: TaskState(state) for one, state in store.database.execute(f"SELECT id, state {in_goal}", goal_id)}
    parents = store.database.execute(f"SELECT parent_id, state {in_goal}", goal_id)
    open_children = Counter(parent_id for parent_id, state in parents if state not in _SETTLED)
    edges = store.database.execute(
        "SELECT task_id, after_id FROM dependencies JOIN tasks ON tasks.id = task_id WHERE goal_id = ?", goal_id
    )
    undone = Counter(task_id for task_id, after_id in edges if states[after_id] != TaskState.DONE)
    goal = store.goal(goal_id)
    head, begun = goal.head, goal.head is not None or goal.phase == GoalPhase.PLANNING
    blockers = {request.id for request in store.requests.open(goal_id)}
    blockers |= {task_id for task_id, state in states.items() if not state.ended}
    query = f"SELECT id, parent_id, role, blocked_by, unmet, open_children {in_goal} ORDER BY +position"
    for task_id, parent_id, role, blocked_by, *counts in list(map(tuple, store.database.execute(query, goal_id))):
        state = states[task_id]
        parent_started = states[parent_id] != TaskState.WAITING if parent_id else begun
        unmet = undone[task_id] + (0 if parent_started else 1)
        if [unmet, open_children[task_id]] != counts:
            store.database.update("tasks", task_id, unmet=unmet, open_children=open_children[task_id])
        due_to_move = role == Role.LEAD or state in (TaskState.WAITING, TaskState.BLOCKED)
        if state.ended or blocked_by in blockers or not due_to_move:
            continue
        if unmet:
            if state == TaskState.BLOCKED:
                store.move_task(store.task(task_id), TaskState.WAITING)
            continue
        due = TaskState.RUNNING if open_children[task_id] else TaskState.READY
        if state != due and (state, due) != (TaskState.VERIFYING, TaskState.READY):
            states[task_id], task = due, store.task(task_id)
            store.move_task(task, due, base=task.base or (head if role == Role.LEAD else None))


def requeue(store: TaskStore, goal_id: str) -> None:
    """Puts interrupted work back in the queue. Recovery needs nothing else."""
    for task in store.tasks("goal_id = ? AND state IN ('running', 'verifying') AND open_children = 0", goal_id):
        store.move_task(task, TaskState.READY)


def settle(store: TaskStore, goal_id: str, *, changed: bool) -> None:
    """Says why a goal in which nothing can move has stopped."""
    if store.task(goal_id).state == TaskState.DONE:
        store.move_goal(goal_id, GoalState.DONE)
        for request in store.requests.open(goal_id):
            store.requests.withdraw(goal_id, request.task_id)
        if changed:
            offer_merge(store, goal_id)
    elif store.requests.open(goal_id):
        store.move_goal(goal_id, GoalState.BLOCKED)
    else:
        failed = store.tasks("goal_id = ? AND state = 'failed'", goal_id)
        for task in failed:
            for lead in store.ancestors(task):
                if not lead.state.ended:
                    store.move_task(lead, TaskState.FAILED, reason=f"“{task.title}” failed.")
        first = failed[0]
        reason = first.reason if first.is_root else f"“{first.title}” failed. {first.reason}"
        store.move_goal(goal_id, GoalState.FAILED, reason)


def offer_merge(store: TaskStore, goal_id: str) -> None:
    store.requests.add(MergeOffer(), f"Merge: {store.goal(goal_id).title}", goal_id=goal_id, task_id=goal_id)


def _leave_parent(store: TaskStore, task: Task) -> None:
    if task.sponsor_id:
        release(store, task.goal_id, task.id)
    count_down = "UPDATE tasks SET open_children = open_children - 1 WHERE id = ? RETURNING open_children"
    if task.parent_id and store.database.rows(count_down, task.parent_id)[0][0] == 0:
        store.move_task(store.task(task.parent_id), TaskState.READY)


def _meet_dependency(store: TaskStore, task: Task) -> None:
    unmet = store.database.value("UPDATE tasks SET unmet = unmet - 1 WHERE id = ? RETURNING unmet", task.id)
    if unmet or task.state != TaskState.WAITING:
        return
    if task.role != Role.LEAD:
        store.move_task(task, TaskState.READY)
        return
    state = TaskState.RUNNING if task.open_children else TaskState.READY
    store.move_task(task, state, base=task.base or store.goal(task.goal_id).head)
    for child in store.tasks("parent_id = ?", task.id):
        _meet_dependency(store, child)
