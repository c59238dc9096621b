"""A goal's past, read from the journal: which worker did what, and the tree as it was after any event."""

import time
from bisect import bisect_right
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace

from banyan_desktop.app.views.goal_reader import check_views
from banyan_desktop.app.views.records import GoalView, TaskView
from banyan_desktop.kernel.checks import check_runs
from banyan_desktop.kernel.state.records import GoalState, Role, Task, TaskState
from banyan_desktop.kernel.state.task_store import TaskStore
from banyan_desktop.store.journal import JournalEvent

# A longer silence was a sleep or a change of the clock, and would squeeze all else out of sight.
_LONGEST_GAP_SECONDS = 900


@dataclass(frozen=True)
class WorkerSpan:
    """One worker on one attempt at a task. Times are seconds during which the goal had work in progress."""

    worker: int
    start: float
    end: float
    # Running, if it goes on.
    outcome: TaskState


@dataclass(frozen=True)
class Timeline:
    spans: list[WorkerSpan] = field(default_factory=list)
    # By task: the worker, and since when.
    open: dict[str, tuple[int, float]] = field(default_factory=dict)
    # Each change of the tree: its time, and its event.
    marks: list[tuple[float, int]] = field(default_factory=list)
    clock: float = 0
    event: int = 0
    event_at: float = 0
    # By machine: when each of its commands began and ended.
    machines: dict[str, list[tuple[float, float]]] = field(default_factory=dict)

    def now(self, *, driven: bool) -> float:
        return self.clock + (_gap(self.event_at, time.time()) if driven and self.open else 0)

    def mark_at(self, moment: float) -> int:
        return max(bisect_right(self.marks, (moment, float("inf"))) - 1, 0)


def read_timeline(store: TaskStore, goal_id: str, earlier: Timeline) -> Timeline:
    """Reads only what came after `earlier`."""
    events = store.journal.of_goal(goal_id, earlier.event)
    if not events:
        return earlier
    spans, working, marks = list(earlier.spans), dict(earlier.open), list(earlier.marks)
    clock, last = earlier.clock, earlier.event_at
    machines = {name: list(commands) for name, commands in earlier.machines.items()}

    def close(task_id: str, outcome: TaskState) -> int:
        worker, start = working.pop(task_id)
        spans.append(WorkerSpan(worker, start, clock, outcome))
        return worker

    for event in events:
        task_id, data = event.task_id or "", event.data
        if event.kind == "goal.claimed":
            # Whatever is still open was cut off by a kill.
            for cut_off in list(working):
                close(cut_off, TaskState.READY)
        clock, last = clock + (_gap(last, event.at) if working else 0), event.at
        if event.kind == "attempt" and data["outcome"] != "passed" and task_id in working:
            working[task_id] = close(task_id, TaskState.FAILED), clock
        elif event.kind == "goal.grown" and not data["background"] and task_id in working:
            close(task_id, TaskState.DONE)
        elif event.kind == "machine.ran" and (working or spans):
            machines.setdefault(data["machine"], []).append((max(clock - data["seconds"], 0), clock))
        elif event.kind == "task.state":
            if "worker" in data:
                working[task_id] = data["worker"], clock
            elif task_id in working and not TaskState(data["state"]).active:
                # A planner that has submitted its plan waits.
                planned = task_id == goal_id and data["state"] == TaskState.WAITING
                close(task_id, TaskState.DONE if planned else TaskState(data["state"]))
            if working or spans:
                marks.append((clock, event.id))
    return Timeline(spans, working, marks, clock, events[-1].id, last, machines)


def goal_at(store: TaskStore, goal_id: str, event_id: int) -> tuple[GoalView, float]:
    """Returns the tree as it was after an event, and that event's time. Titles and contracts are today's."""
    with store.database.reading():
        events = store.journal.where("goal_id = ? AND kind NOT IN ('step', 'check') ORDER BY id", goal_id)
        rows = store.database.rows("SELECT * FROM tasks WHERE goal_id = ? ORDER BY position", goal_id)
        goal, runs = store.goal(goal_id), check_runs.read(store, "goal_id = ?", goal_id, with_output=False)
    past = [event for event in events if event.id <= event_id]
    added_later = {task_id for event in events[len(past) :] for task_id in event.data.get("added", ())}
    by_task, checked = defaultdict(list), defaultdict(list)
    for event in past:
        by_task[event.task_id].append(event)
    for run in runs:
        if run.at <= past[-1].at:
            checked[run.task_id].append(run)
    tasks = [
        _task_at(Task.from_row(row), by_task[row["id"]], past[-1].at) for row in rows if row["id"] not in added_later
    ]
    tasks = [task for task in tasks if not (task.removed and task.state == TaskState.CANCELLED)]
    parents, unfinished = {task.parent_id for task in tasks}, Counter(t.parent_id for t in tasks if not t.state.ended)
    views = []
    for task in tasks:
        grew_later = task.role == Role.LEAD and task.id not in parents and not task.is_root
        role = (Role.EXECUTOR if task.attempts else Role.SKETCH) if grew_later else task.role
        number = max((run.round for run in checked[task.id]), default=task.round)
        task = replace(task, role=role, round=number, open_children=unfinished[task.id])
        views.append(TaskView(task, check_views(task, checked[task.id]), None, None))
    goal = replace(goal, state=GoalState.RUNNING, result=None)
    return GoalView(goal, views[0], views[1:], [], True, event_id), past[-1].at


def _task_at(task: Task, events: list[JournalEvent], at: float) -> Task:
    moves = [(TaskState(event.data["state"]), event.at) for event in events if event.kind == "task.state"]
    state, since = moves[-1] if moves else (TaskState.WAITING, at)
    return replace(
        task,
        state=state,
        attempts=sum(event.kind == "attempt" and event.data["outcome"] != "conflict" for event in events),
        started_at=next((moment for reached, moment in moves if reached.active), None),
        ended_at=since if state.ended else at,
    )


def _gap(earlier: float, later: float) -> float:
    return min(max(later - earlier, 0), _LONGEST_GAP_SECONDS)
