"""Drives one goal: starts what is ready, stops what no longer should run, and says why when nothing can move.

The queue is the database, so a decision made in any process takes effect the same way.
"""

import asyncio
import os
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import count

from banyan_desktop.kernel.checks import trial
from banyan_desktop.kernel.drive import recovery
from banyan_desktop.kernel.drive.task_driver import GoalTasks
from banyan_desktop.kernel.goals import lifecycle
from banyan_desktop.kernel.peers import peers
from banyan_desktop.kernel.run import dependency_layers
from banyan_desktop.kernel.run.context import GoalRun
from banyan_desktop.kernel.state import graph
from banyan_desktop.kernel.state.records import GoalPhase, GoalState, Role, Task, TaskState
from banyan_desktop.kernel.worker.protocols import Worker
from banyan_desktop.settings.extensions import Event
from banyan_desktop.store.journal import FOLLOW_SECONDS
from banyan_desktop.store.leases import LeaseLostError
from banyan_desktop.telemetry import traced
from banyan_desktop.workspace.commands.shell import in_thread
from banyan_desktop.workspace.git.user_repository import origin_of
from banyan_desktop.workspace.scope import overlap

# How far down the queue to look for a task whose files nobody is writing.
_LOOKAHEAD = 200
_PAGE = 500
_UPKEEP_SECONDS = 1.0
_Writes = tuple[str, ...]


@dataclass
class WorkerSlots:
    """The worker slots that all goals of one process share."""

    busy: int = 0
    on_free: list[Callable[[], None]] = field(default_factory=list)


@dataclass(frozen=True)
class _RunningTask:
    task: Task
    # None for one that writes nothing.
    writes: _Writes | None
    worker: int
    running: asyncio.Task[None]


class Scheduler:
    def __init__(self, run: GoalRun, worker: Worker, slots: WorkerSlots, *, max_units: int | None = None) -> None:
        self._run = run
        self._store = run.store
        self._tasks = GoalTasks(run, worker)
        self._slots = slots
        self._units_left = max_units
        self._active: dict[str, _RunningTask] = {}
        self._wake = asyncio.Event()
        self._stale = True
        self._seen = 0
        self._error: BaseException | None = None
        self._places: dict[str, set[str]] = defaultdict(set)
        self._overlap = lru_cache(4096)(partial(overlap, places=self._places))
        self._known_writes: dict[str, _Writes | None] = {}

    @traced("kernel.goal")
    async def drive(self) -> None:
        announce = partial(asyncio.get_running_loop().call_soon_threadsafe, self._wake.set)
        self._slots.on_free.append(self._request_reconcile)
        try:
            with self._store.journal.listening(announce):
                await self._prepare()
                await self._loop()
            if self._run.running_trial:
                await trial.while_plan_waits(self._run, self._run.running_trial)
        finally:
            self._slots.on_free.remove(self._request_reconcile)
            await self._stop()

    async def _prepare(self) -> None:
        run = self._run
        recovery.recover(run)
        recovery.limit_effort_to_model(run)
        if run.goal().snapshot:
            await recovery.merge_user_edits(run)
        goal = run.goal()
        if goal.phase == GoalPhase.APPROVED and not goal.snapshot and await self._is_blocked("goal_start"):
            return
        snapshot = goal.snapshot if goal.phase == GoalPhase.APPROVED else self._store.task(goal.id).base
        if snapshot is None:
            snapshot = await self._take_snapshot()
            origin = await in_thread(partial(origin_of, goal.folder))
            with run.writing():
                if goal.phase != GoalPhase.APPROVED:
                    self._store.database.update("tasks", goal.id, base=snapshot)
                elif not run.goal().state.ended:
                    graph.start(self._store, goal.id, snapshot, origin)
        await in_thread(partial(run.pool.survey_folder, snapshot))
        if goal.phase == GoalPhase.PLANNING:
            run.running_trial = asyncio.create_task(trial.try_project(run, snapshot))
        for path in run.pool.files:
            while path and path not in self._places[os.path.basename(path)]:
                self._places[os.path.basename(path)].add(path)
                path = os.path.dirname(path)

    async def _take_snapshot(self) -> str:
        """Commits the user's folder. The tasks are read a page at a time, and kept only if they declare an output."""
        store, goal_id, repository = self._store, self._run.goal_id, self._run.pool.repository
        declaring: list[Task] = []
        for first in range(0, store.next_position(goal_id), _PAGE):
            tasks = store.tasks("goal_id = ? AND position >= ? AND position < ?", goal_id, first, first + _PAGE)
            if await in_thread(partial(dependency_layers.outputs_of, repository, tasks)):
                declaring += tasks
        return await in_thread(partial(dependency_layers.snapshot_with_outputs, repository, declaring))

    async def _loop(self) -> None:
        run, loop = self._run, asyncio.get_running_loop()
        phase, looked_at = run.goal().phase, 0.0
        self._seen = self._store.journal.latest()
        while True:
            self._wake.clear()
            if self._error:
                raise self._error
            if time.monotonic() - looked_at > _UPKEEP_SECONDS:
                looked_at = time.monotonic()
                recovery.close_lapsed_requests(self._store, run.goal_id, run.settings())
                peers.wake(self._store, run.goal_id)
            if self._follow() or self._stale:
                self._stale = False
                if not await self._reconcile(phase):
                    return
            # Other processes cannot wake this one.
            alarm = loop.call_later(FOLLOW_SECONDS, self._wake.set)
            try:
                await self._wake.wait()
            finally:
                alarm.cancel()

    def _follow(self) -> bool:
        """Stops the jobs whose tasks were taken from them. Returns whether anything may be able to start or end."""
        latest = self._store.journal.latest()
        events = self._store.database.rows(
            """SELECT kind, task_id, json_extract(data, '$.state') FROM events
                WHERE goal_id = ? AND id > ? AND id <= ? AND (kind = 'task.state' OR kind GLOB 'goal.*')""",
            *(self._run.goal_id, self._seen, latest),
        )
        self._seen = latest
        for kind, task_id, state in events:
            if kind in ("goal.revised", "goal.grown"):
                self._known_writes.clear()
            job = self._active.get(task_id)
            if job and state in (TaskState.CANCELLED, TaskState.WAITING) and not job.running.cancelling():
                task = self._store.task(task_id)
                if task.round != job.task.round or task.state == TaskState.CANCELLED:
                    job.running.cancel()
        return any(state not in (TaskState.RUNNING, TaskState.VERIFYING) or not task_id for _, task_id, state in events)

    async def _reconcile(self, phase: GoalPhase) -> bool:
        """Starts what is ready, or settles the goal. Returns False once there is nothing more to do."""
        goal = self._run.goal()
        if goal.phase != phase:
            return False
        if goal.state != GoalState.RUNNING:
            await self._tasks.clear_workspaces()
            if goal.state in (GoalState.FAILED, GoalState.CANCELLED):
                await self._run.run_hooks("goal_end", goal.id, outcome=goal.state)
            return self._run.keeps_waiting and goal.state == GoalState.BLOCKED
        self._dispatch()
        if self._active:
            return True
        await self._tasks.clear_workspaces()
        if self._has_ready():
            return self._units_left != 0
        if peers.awaited_by(self._store, goal.id):
            return True
        if self._store.task(goal.id).state == TaskState.DONE and await self._is_blocked("goal_end", outcome="done"):
            return False
        changed = bool(goal.snapshot and goal.head and await self._run.pool.changes(goal.snapshot, goal.head))
        with self._run.writing(durable=True):
            if not self._has_ready() and self._run.goal().state == GoalState.RUNNING:
                graph.settle(self._store, goal.id, changed=changed)
        return True

    async def _is_blocked(self, event: Event, **facts: object) -> bool:
        if reason := await self._run.run_hooks(event, self._run.goal_id, None, **facts):
            with self._run.writing():
                lifecycle.pause(self._store, self._run.goal_id, f"A {event} hook blocked the goal: {reason}")
        return bool(reason)

    def _has_ready(self) -> bool:
        query = "SELECT 1 FROM tasks WHERE goal_id = ? AND state = 'ready' LIMIT 1"
        return bool(self._store.database.value(query, self._run.goal_id))

    def _dispatch(self) -> None:
        while self._slots.busy < self._run.settings().workers and self._has_ready():
            with self._run.writing():
                free = (
                    one for one in self._queue() if one not in self._active and not self._collides(self._writes(one))
                )
                if (task_id := next(free, None)) is None:
                    return
                task, goal = self._store.task(task_id), self._run.goal()
                checking = task.role == Role.LEAD and goal.phase == GoalPhase.APPROVED and not task.is_stage
                taken = {job.worker for job in self._active.values()}
                worker = next(number for number in count(1) if number not in taken)
                base = task.base or goal.head or self._store.task(goal.id).base
                state = TaskState.VERIFYING if checking else TaskState.RUNNING
                self._store.move_task(task, state, worker=worker, base=base)
                task = self._store.task(task.id)
            self._slots.busy += 1
            running = asyncio.create_task(self._tasks.perform(task))
            job = self._active[task.id] = _RunningTask(task, self._known_writes.pop(task.id), worker, running)
            job.running.add_done_callback(partial(self._finished, job))

    def _queue(self) -> Iterator[str]:
        """Yields the ready tasks in the plan's order. The first usually can start, so the rest are read only if not."""
        writing = [job.writes for job in self._active.values() if job.writes is not None]
        enough = self._units_left is not None and len(writing) >= self._units_left
        among = "INDEXED BY tasks_by_state WHERE"
        if enough or () in writing:
            among = "INDEXED BY ready_readers WHERE role NOT IN ('executor', 'repair') AND"
        if enough:
            among += " role != 'sketch' AND"
        query = f"SELECT id FROM tasks {among} state = 'ready' AND goal_id = ? ORDER BY position LIMIT ? OFFSET ?"
        for page in ((1, 0), (_LOOKAHEAD, 1)):
            yield from (row[0] for row in self._store.database.rows(query, self._run.goal_id, *page))

    def _writes(self, task_id: str) -> _Writes | None:
        if task_id not in self._known_writes:
            task = self._store.task(task_id)
            # Changing the dependencies changes every other task's ground, so such a task runs alone.
            writes = () if task.contract.changes_dependencies else tuple(self._store.scope(task).writes)
            self._known_writes[task_id] = writes if task.role.writes and not task.contract.is_rival else None
        return self._known_writes[task_id]

    def _collides(self, writes: _Writes | None) -> bool:
        others = [job.writes for job in self._active.values() if job.writes is not None]
        return writes is not None and any(self._overlap(writes, other) for other in others)

    def _finished(self, job: _RunningTask, running: asyncio.Task[None]) -> None:
        del self._active[job.task.id]
        self._known_writes.pop(job.task.id, None)
        self._slots.busy -= 1
        if not running.cancelled() and (error := running.exception()):
            self._error = self._error or error
        if self._units_left and job.writes is not None and self._store.task(job.task.id).state.ended:
            self._units_left -= 1
        for wake in self._slots.on_free:
            wake()

    def _request_reconcile(self) -> None:
        self._stale = True
        self._wake.set()

    async def _stop(self) -> None:
        running = [*(job.running for job in self._active.values()), *filter(None, [self._run.running_trial])]
        for one in running:
            one.cancel()
        await asyncio.gather(*running, return_exceptions=True)
        await self._tasks.clear_workspaces(everyone=True)
        with suppress(LeaseLostError), self._run.writing():
            graph.requeue(self._store, self._run.goal_id)
