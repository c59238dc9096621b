"""Drives one goal: starts what is ready, stops what no longer should run, and says why when nothing can move.

The queue is the database, so a decision made in any process takes effect the same way.
"""

import asyncio
import os
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, partial

from banyan_desktop.kernel import graph
from banyan_desktop.kernel.jobs import Jobs
from banyan_desktop.kernel.records import GoalState, Role, Stage, Task, TaskState
from banyan_desktop.kernel.run import Run
from banyan_desktop.kernel.worker import Worker
from banyan_desktop.store.journal import FOLLOW_SECONDS
from banyan_desktop.store.leases import LeaseLostError
from banyan_desktop.workspace.folder import origin_of
from banyan_desktop.workspace.scope import overlap
from banyan_desktop.workspace.shell import in_thread

# How far down the queue to look for a task whose files nobody is writing.
_LOOKAHEAD = 200
_Writes = tuple[str, ...]


@dataclass
class Crew:
    """The worker slots that all goals of one process share."""

    busy: int = 0
    on_free: list[Callable[[], None]] = field(default_factory=list)


@dataclass(frozen=True)
class _Job:
    task: Task
    # None for one that writes nothing.
    writes: _Writes | None
    running: asyncio.Task[None]


class Scheduler:
    def __init__(self, run: Run, worker: Worker, crew: Crew, *, max_units: int | None, stay: bool) -> None:
        """With `stay`, it keeps the goal while that waits for a person."""
        self._run = run
        self._ledger = run.ledger
        self._jobs = Jobs(run, worker)
        self._crew = crew
        self._units_left = max_units
        self._stay = stay
        self._active: dict[str, _Job] = {}
        self._wake = asyncio.Event()
        self._stale = True
        self._seen = 0
        self._error: BaseException | None = None
        self._places: dict[str, set[str]] = defaultdict(set)
        self._overlap = cache(partial(overlap, places=self._places))

    async def drive(self) -> None:
        announce = partial(asyncio.get_running_loop().call_soon_threadsafe, self._wake.set)
        self._crew.on_free.append(self._look_again)
        try:
            with self._ledger.journal.listening(announce):
                await self._prepare()
                await self._loop()
        finally:
            self._crew.on_free.remove(self._look_again)
            await self._stop()

    async def _prepare(self) -> None:
        run, repository = self._run, self._run.office.repository
        with run.writing():
            graph.requeue(self._ledger, run.goal_id)
        goal = run.goal()
        snapshot = goal.snapshot if goal.stage == Stage.APPROVED else self._ledger.task(goal.id).base
        if snapshot is None:
            snapshot = await in_thread(repository.snapshot)
            origin = await in_thread(partial(origin_of, goal.folder))
            with run.writing():
                if goal.stage != Stage.APPROVED:
                    self._ledger.database.update("tasks", goal.id, base=snapshot)
                elif not run.goal().state.ended:
                    graph.start(self._ledger, goal.id, snapshot, origin)
        await in_thread(partial(run.office.survey, snapshot))
        for path in run.office.files:
            while path and path not in self._places[os.path.basename(path)]:
                self._places[os.path.basename(path)].add(path)
                path = os.path.dirname(path)

    async def _loop(self) -> None:
        stage = self._run.goal().stage
        self._seen = self._ledger.journal.latest()
        while True:
            self._wake.clear()
            if self._error:
                raise self._error
            events = self._ledger.journal.since(self._seen)
            self._seen = events[-1].id if events else self._seen
            moved = any(event.goal_id == self._run.goal_id and event.kind.endswith(".state") for event in events)
            if moved or self._stale:
                self._stale = False
                if self._run.goal().stage != stage or not await self._reconcile():
                    return
            with suppress(TimeoutError):
                async with asyncio.timeout(FOLLOW_SECONDS):
                    await self._wake.wait()

    async def _reconcile(self) -> bool:
        """False once there is nothing more for this driver to do."""
        goal = self._run.goal()
        if goal.state != GoalState.RUNNING:
            await self._jobs.clear_desks()
            return self._stay and goal.state == GoalState.BLOCKED
        for job in self._active.values():
            task = self._ledger.task(job.task.id)
            if (task.round != job.task.round or task.state == TaskState.CANCELLED) and not job.running.cancelling():
                job.running.cancel()
        self._dispatch()
        if self._active:
            return True
        await self._jobs.clear_desks()
        repository = self._run.office.repository
        changed = bool(
            goal.snapshot and goal.head and await in_thread(partial(repository.changes, goal.snapshot, goal.head))
        )
        with self._run.writing(durable=True):
            if self._ledger.tasks("goal_id = ? AND state = 'ready'", goal.id, limit=1):
                return self._units_left != 0
            if self._run.goal().state == GoalState.RUNNING:
                graph.settle(self._ledger, goal.id, changed=changed)
        return True

    def _dispatch(self) -> None:
        workers = self._run.settings().workers
        passed_over = -1
        for _ in range(_LOOKAHEAD):
            if self._crew.busy >= workers:
                return
            units = sum(job.writes is not None for job in self._active.values())
            exclusive = any(job.writes == () for job in self._active.values())
            only_leads = exclusive or (self._units_left is not None and units >= self._units_left)
            queue = "goal_id = ? AND state = 'ready' AND position > ?" + " AND role = 'lead'" * only_leads
            with self._run.writing():
                found = self._ledger.tasks(queue, self._run.goal_id, passed_over, limit=1)
                if not found:
                    return
                task = found[0]
                passed_over = task.position
                writes = self._writes(task)
                if task.id in self._active or self._collides(writes):
                    continue
                goal = self._run.goal()
                checking = task.role == Role.LEAD and goal.stage == Stage.APPROVED
                state = TaskState.VERIFYING if checking else TaskState.RUNNING
                self._ledger.move_task(task, state, base=task.base or goal.head)
                task = self._ledger.task(task.id)
            self._crew.busy += 1
            job = self._active[task.id] = _Job(task, writes, asyncio.create_task(self._jobs.perform(task)))
            job.running.add_done_callback(partial(self._finished, job))

    def _writes(self, task: Task) -> _Writes | None:
        if task.role == Role.LEAD:
            return None
        # Changing the dependencies changes every other task's ground, so such a task runs alone.
        return () if task.contract.changes_dependencies else tuple(self._ledger.scope(task).writes)

    def _collides(self, writes: _Writes | None) -> bool:
        others = [job.writes for job in self._active.values() if job.writes is not None]
        return writes is not None and any(self._overlap(writes, other) for other in others)

    def _finished(self, job: _Job, running: asyncio.Task[None]) -> None:
        del self._active[job.task.id]
        self._crew.busy -= 1
        if not running.cancelled():
            self._error = self._error or running.exception()
        if self._units_left and job.writes is not None and self._ledger.task(job.task.id).state.ended:
            self._units_left -= 1
        for look_again in self._crew.on_free:
            look_again()

    def _look_again(self) -> None:
        self._stale = True
        self._wake.set()

    async def _stop(self) -> None:
        running = [job.running for job in self._active.values()]
        for one in running:
            one.cancel()
        await asyncio.gather(*running, return_exceptions=True)
        await self._jobs.clear_desks(everyone=True)
        with suppress(LeaseLostError), self._run.writing():
            graph.requeue(self._ledger, self._run.goal_id)
