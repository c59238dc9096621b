"""One turn of one task: from being dispatched until it ends, or has to wait for a person."""

import asyncio
import logging
import time
from functools import partial

from banyan_desktop.errors import BanyanError, ConfigurationError, InputError
from banyan_desktop.kernel import goals
from banyan_desktop.kernel.handle import LimitReached, TaskHandle, WaitingForPerson
from banyan_desktop.kernel.plan import Plan
from banyan_desktop.kernel.records import Role, Task, TaskState
from banyan_desktop.kernel.run import Run, TaskWithdrawn
from banyan_desktop.kernel.verification import verify_lead
from banyan_desktop.kernel.worker import GaveUp, Worker
from banyan_desktop.store.leases import LeaseLostError
from banyan_desktop.workspace.desk import Dependencies, Desk
from banyan_desktop.workspace.shell import in_thread

_log = logging.getLogger(__name__)


class Jobs:
    def __init__(self, run: Run, worker: Worker) -> None:
        self._run = run
        self._worker = worker
        # A task that waits for a person keeps its desk, with its build products and servers, but no worker slot.
        self._desks: dict[tuple[str, int], Desk] = {}

    async def perform(self, task: Task) -> None:
        """Raises only what stops the whole goal. Anything else fails this task alone."""
        started = time.monotonic()
        waiting = False
        try:
            try:
                if task.state == TaskState.VERIFYING:
                    await verify_lead(self._run, task)
                else:
                    await self._work(task)
            except WaitingForPerson:
                waiting = True
            except LimitReached as limit:
                self._fail(task, str(limit), resumable=False)
            except (ConfigurationError, InputError, LeaseLostError, TaskWithdrawn):
                raise
            except (BanyanError, OSError) as error:
                self._fail(task, str(error), resumable=True)
            except Exception as error:
                _log.exception("A task stopped unexpectedly")
                self._fail(task, f"Banyan met an unexpected error: {error!r}", resumable=True)
        except TaskWithdrawn:
            pass
        finally:
            self._charge(task, time.monotonic() - started)
            if not waiting and (desk := self._desks.pop((task.id, task.round), None)):
                await desk.close()

    async def clear_desks(self, *, everyone: bool = False) -> None:
        for task_id, number in list(self._desks):
            task = self._run.ledger.task(task_id)
            if everyone or task.round != number or task.state == TaskState.CANCELLED:
                desk = self._desks.pop((task_id, number), None)
                if desk:
                    await desk.close()

    async def _work(self, task: Task) -> None:
        run = self._run
        handle = TaskHandle(run, task, await self._desk(task))
        allowed = run.settings().limits.task_seconds
        try:
            async with asyncio.timeout(allowed - task.seconds) as deadline:
                outcome = await (self._worker.plan(handle) if task.role == Role.LEAD else self._worker.execute(handle))
        except TimeoutError:
            if deadline.expired():
                raise LimitReached(f"The task reached its limit of {allowed:,.0f} seconds.") from None
            raise
        match outcome:
            case Plan():
                with run.writing_for(task, durable=True):
                    goals.propose(run.ledger, run.goal_id, outcome)
            case GaveUp(reason):
                self._fail(task, reason, resumable=False)

    async def _desk(self, task: Task) -> Desk:
        if desk := self._desks.get((task.id, task.round)):
            return desk
        run = self._run
        dependencies = run.dependencies(task, writable=True)
        if dependencies.writable and dependencies.copy:
            shared = Dependencies(run.goal().dependencies)
            await in_thread(partial(run.office.copy_dependencies, shared, dependencies.copy))
        desk = self._desks[task.id, task.round] = Desk(run.office, dependencies)
        assert task.base
        await desk.reset(task.base, task.tree)
        return desk

    def _fail(self, task: Task, reason: str, *, resumable: bool) -> None:
        with self._run.writing_for(task) as task:
            self._run.ledger.move_task(task, TaskState.FAILED, reason=reason, resumable=resumable)

    def _charge(self, task: Task, seconds: float) -> None:
        database = self._run.ledger.database
        with self._run.writing():
            database.execute(
                "UPDATE tasks SET seconds = seconds + ? WHERE id = ? AND round = ?", seconds, task.id, task.round
            )
            database.execute("UPDATE goals SET seconds = seconds + ? WHERE id = ?", seconds, task.goal_id)
