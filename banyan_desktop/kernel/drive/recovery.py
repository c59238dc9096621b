"""Brings a goal's records into line with the world before anything is dispatched."""

import json
import time
from dataclasses import replace
from functools import partial

from banyan_desktop.kernel.budget import budgets, holds
from banyan_desktop.kernel.goals import lifecycle
from banyan_desktop.kernel.run.context import GoalRun
from banyan_desktop.kernel.state import graph
from banyan_desktop.kernel.state.records import Effort, TaskState
from banyan_desktop.kernel.state.task_store import TaskStore
from banyan_desktop.settings.config import Settings
from banyan_desktop.store.request_payloads import BudgetIncrease, PlanGrowth, PriceQuestion
from banyan_desktop.store.requests import RequestState
from banyan_desktop.workspace.commands.shell import in_thread
from banyan_desktop.workspace.git.user_repository import origin_of, require_folder


def recover(run: GoalRun) -> None:
    """Charges interrupted calls and queues interrupted tasks again, which is all that work needs after a kill."""
    with run.writing():
        holds.settle_abandoned(run.store, also_of=run.goal_id)
        graph.requeue(run.store, run.goal_id)


def limit_effort_to_model(run: GoalRun) -> None:
    """Lowers the goal's effort if its model can neither lead nor review."""
    if not run.can_lead and run.goal().is_thorough:
        with run.writing():
            lifecycle.set_effort(run.store, run.goal_id, Effort.LIGHT)


async def merge_user_edits(run: GoalRun) -> None:
    """Merges what the user changed since the goal last ran into its files, unless the two conflict."""
    goal, repository = run.goal(), run.pool.repository
    assert goal.snapshot and goal.head
    require_folder(goal.folder)
    origin = await in_thread(partial(origin_of, goal.folder))
    # Another branch is no edit, and the folder may hold the goal's own pull request. Finished work has had its checks.
    is_elsewhere = goal.origin.branch not in ("", origin.branch) and goal.origin.head != origin.head
    if is_elsewhere or run.store.published_branches(goal.id) or run.store.task(goal.id).state == TaskState.DONE:
        return
    now = await in_thread(partial(repository.snapshot_after, goal.snapshot))
    if not await run.pool.changes(goal.snapshot, now):
        columns: dict[str, object] = {"drift": None}
    else:
        merge = await run.pool.merge(base=goal.snapshot, ours=now, theirs=goal.head)
        columns = {"drift": json.dumps(merge.conflicts)}
        if not merge.conflicts:
            head = await run.pool.commit(merge.tree, now, "The work so far")
            columns |= {
                "snapshot": now,
                "head": head,
                "origin": replace(origin, branch=goal.origin.branch or origin.branch).stored(),
            }
    if columns["drift"] or goal.drift:
        with run.writing():
            run.store.database.update("goals", goal.id, **columns)
            run.store.journal.record("goal.drift", goal.id, taken_in="head" in columns)


def close_lapsed_requests(store: TaskStore, goal_id: str, settings: Settings) -> None:
    """Closes the requests that have expired, and those that a new day or a change of settings has answered."""
    for request in store.requests.open(goal_id):
        match request.payload:
            case PlanGrowth(expires_at=float(expiry)) if expiry < time.time():
                store.requests.decide(request.id, RequestState.DENIED, "Nobody answered in time.")
            case PriceQuestion(model) if model in settings.prices:
                store.requests.decide(request.id, RequestState.WITHDRAWN)
            case BudgetIncrease(day=str(day), unit=unit, limit=limit):
                caps = [(cap.unit, cap.limit) for cap in budgets.daily_caps(store, settings.limits)]
                if day != budgets.today() or (unit, limit) not in caps:
                    store.requests.decide(request.id, RequestState.WITHDRAWN)
