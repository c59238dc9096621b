"""Reads a goal and its task tree into a `GoalView`, whole or as what changed since an earlier one."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from banyan_desktop.app.views.estimates import estimates
from banyan_desktop.app.views.interruptions import INTERRUPTED, as_idle, with_interruption
from banyan_desktop.app.views.records import CheckView, GoalView, TaskView
from banyan_desktop.app.views.reviews import ReviewSummary
from banyan_desktop.app.views.waits import Waits
from banyan_desktop.errors import InputError
from banyan_desktop.kernel.checks import check_runs, trial
from banyan_desktop.kernel.checks.check_runs import CheckRun, Phase
from banyan_desktop.kernel.goals import lifecycle
from banyan_desktop.kernel.review import findings
from banyan_desktop.kernel.state import artifacts
from banyan_desktop.kernel.state.records import Goal, GoalPhase, Task, TaskState
from banyan_desktop.kernel.state.task_store import TaskStore
from banyan_desktop.memory.access.callers import USER
from banyan_desktop.memory.records import Memory
from banyan_desktop.memory.store import MemoryStore
from banyan_desktop.store.leases import Lease
from banyan_desktop.store.requests import Request


def read_goal(store: TaskStore, goal_id: str, earlier: GoalView | None = None) -> GoalView:
    """Reads a goal. The tasks that have not changed since an `earlier` view are the same objects."""
    driven = Lease(store.database, goal_id).is_taken()
    with store.database.reading():
        goal = with_interruption(store, store.goal(goal_id), driven=driven)
        requests, event = _read_requests(store, goal), store.journal.latest()
        is_interrupted = goal.reason == INTERRUPTED
        known = None
        if earlier and not is_interrupted and (earlier.goal.id, earlier.driven) == (goal_id, driven):
            known = _read_changes(store, earlier)
        if known is None:
            tasks = _read_tasks(store, goal_id, earlier)
            runs = check_runs.read(store, "goal_id = ?", goal_id, with_output=False)
            known = _task_views(store, map(as_idle, tasks) if is_interrupted else tasks, runs, driven=driven)
    waits = Waits(goal, [view.task for view in known.values()], requests, driven)
    root, *views = (
        view if (waiting := waits.of(view.task)) == view.waiting_on else replace(view, waiting_on=waiting)
        for view in known.values()
    )
    view = GoalView(goal, root, views, requests, driven, event, _read_template(store, goal_id))
    if goal.phase == GoalPhase.PLANNED:
        view = replace(view, estimates=estimates(store, goal), needs_research=lifecycle.needs_research(store, goal))
        view = replace(view, trial=trial.read(store, goal_id))
    if goal.effort or goal.recipe:
        review = ReviewSummary.of([one.task for one in views], findings.read(store, goal_id))
        briefs = [(stage, left.text) for stage, left in artifacts.of_stages(store, goal_id)]
        view = replace(view, review=review, briefs=briefs)
    return view


def check_views(task: Task, runs: list[CheckRun]) -> list[CheckView]:
    before = {run.command: run.passed for run in runs if run.phase == Phase.BEFORE}
    # A task that could not be split has failed in a round with no run of its own.
    last = max((run.round for run in runs), default=0) if task.state == TaskState.FAILED else task.round
    latest = {run.command: run for run in runs if run.phase.judges_work and run.round == last}
    commands = dict.fromkeys([*task.contract.checks, *latest])
    return [CheckView(command, latest.get(command), before.get(command)) for command in commands]


def _read_tasks(store: TaskStore, goal_id: str, earlier: GoalView | None) -> Iterator[Task]:
    """Yields every task, and the earlier object for one that is unchanged, so that a large goal is not held twice."""
    known = {view.task.id: view.task for view in earlier.tasks} if earlier else {}
    rows = store.database.execute("SELECT * FROM tasks WHERE goal_id = ? AND NOT removed ORDER BY position", goal_id)
    for task in map(Task.from_row, rows):
        yield known[task.id] if known.get(task.id) == task else task


def _read_requests(store: TaskStore, goal: Goal) -> list[Request]:
    """Returns the goal's open requests, and one for trust in its project if that holds up its planning."""
    requests, blocker = store.requests.open(goal.id), store.task(goal.id).blocked_by
    if goal.phase == GoalPhase.PLANNING and blocker and blocker not in {request.id for request in requests}:
        requests += [request for request in store.requests.open() if request.id == blocker]
    return requests


def _read_template(store: TaskStore, goal_id: str) -> Memory | None:
    memory_id = store.database.value("SELECT memory_id FROM template_goals WHERE goal_id = ? AND planned", goal_id)
    with suppress(InputError):
        return MemoryStore(store.database, USER).version(memory_id, 1) if memory_id else None
    return None


def _read_changes(store: TaskStore, earlier: GoalView) -> dict[str, TaskView] | None:
    """Returns the earlier tasks with those that changed read again, or None if the tree may have another shape."""
    events = [event for event in store.journal.since(earlier.event) if event.goal_id == earlier.goal.id]
    known = {view.task.id: view for view in (earlier.root, *earlier.tasks)}
    touched = {event.task_id for event in events if event.task_id}
    if touched - known.keys() or any(event.kind.startswith("goal.") for event in events):
        return None
    # A group's count of open tasks, and what the goal has spent, change with no event of their own.
    touched |= {parent_id for task_id in touched if (parent_id := known[task_id].task.parent_id)}
    if events:
        touched.add(earlier.goal.id)
    among, ids = "IN (SELECT value FROM json_each(?))", json.dumps(list(touched))
    runs = check_runs.read(store, f"task_id {among}", ids, with_output=False)
    return known | _task_views(store, store.tasks(f"id {among}", ids), runs, driven=earlier.driven)


def _task_views(store: TaskStore, tasks: Iterable[Task], runs: list[CheckRun], *, driven: bool) -> dict[str, TaskView]:
    by_task: dict[str, list[CheckRun]] = defaultdict(list)
    for run in runs:
        by_task[run.task_id].append(run)
    return {
        task.id: TaskView(
            task, tuple(check_views(task, by_task.get(task.id, []))), None, _activity(store, task) if driven else None
        )
        for task in tasks
    }


def _activity(store: TaskStore, task: Task) -> str | None:
    if task.state != TaskState.RUNNING or task.open_children:
        return None
    latest = store.database.row(
        """SELECT kind, substr(body, 1, 200) FROM steps JOIN texts ON texts.id = text_id
            WHERE task_id = ? AND round = ? ORDER BY steps.id DESC""",
        task.id,
        task.round,
    )
    return " ".join(latest[1].split()) if latest and latest[0] == "intent" else "thinking"
