"""Drives one task, from being dispatched until it ends or has to wait."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from enum import Enum, auto
from functools import partial

from banyan_desktop.errors import BanyanError, ConfigurationError, InputError, is_disk_full
from banyan_desktop.kernel.budget.meter import Meter
from banyan_desktop.kernel.checks.check_runs import Phase, run_checks
from banyan_desktop.kernel.proof.attempts import was_asked_for_proof
from banyan_desktop.kernel.proof.integration import integrate_best_rival, integrate_earlier
from banyan_desktop.kernel.proof.lead_verification import verify_lead
from banyan_desktop.kernel.proof.rivals import rivals_of
from banyan_desktop.kernel.review import stages
from banyan_desktop.kernel.run import dependency_layers, failures
from banyan_desktop.kernel.run.context import GoalRun, Suspended, TaskWithdrawn
from banyan_desktop.kernel.run.failures import LimitReached, StuckError
from banyan_desktop.kernel.state.records import Role, Task, TaskState
from banyan_desktop.kernel.worker.handle import TaskHandle
from banyan_desktop.kernel.worker.protocols import GaveUp, Worker
from banyan_desktop.models.messages import ModelError
from banyan_desktop.store.leases import LeaseLostError
from banyan_desktop.telemetry import traced
from banyan_desktop.workspace.commands.shell import in_thread
from banyan_desktop.workspace.task_workspace import Dependencies, TaskWorkspace

_log = logging.getLogger(__name__)


class Ending(Enum):
    # The worker returned, with the work done or given up.
    RETURNED = auto()
    SUSPENDED = auto()
    # An error or a withdrawal cut it short, so its workspace may hold something half done.
    ABORTED = auto()


async def drive_task(
    run: GoalRun, task: Task, work: Callable[[Meter], Awaitable[GaveUp | None]], fail: Callable[[GaveUp], None]
) -> Ending:
    """Runs and charges the work of any task, the assistant's too. Raises only what stops the whole goal."""
    meter, ending = Meter(run, task), Ending.ABORTED
    try:
        try:
            gave_up = await work(meter)
            ending = Ending.RETURNED
        except Suspended:
            return Ending.SUSPENDED
        except (ConfigurationError, InputError, LeaseLostError, TaskWithdrawn):
            raise
        except Exception as error:
            if is_disk_full(error):
                raise
            gave_up = _explain(task, error)
        if gave_up:
            fail(gave_up)
    except TaskWithdrawn:
        return Ending.ABORTED
    finally:
        with run.writing():
            meter.charge()
    return ending


def _explain(task: Task, error: Exception) -> GaveUp:
    match error:
        case LimitReached():
            return GaveUp(str(error), too_big=True)
        case StuckError():
            return GaveUp(f"The {'assistant' if task.role == Role.ASSISTANT else 'agent'} was stopped: {error}.")
        case BanyanError() | OSError():
            return GaveUp(str(error), resumable=True)
    _log.error("A task stopped unexpectedly", exc_info=error)
    return GaveUp(f"Banyan met an unexpected error: {error!r}", resumable=True)


@asynccontextmanager
async def _baseline_ahead(run: GoalRun, task: Task, is_starting: bool) -> AsyncIterator[None]:
    """Runs a task's checks on its first files while its agent works, since handing in needs their result."""
    # Beside the agent's own commands, a check could disturb them at one of the user's servers.
    checks = task.contract.checks if is_starting and task.role == Role.EXECUTOR and run.pool.width > 1 else []
    ahead = asyncio.create_task(run_checks(run, task, checks, task.base or "", Phase.BEFORE))
    try:
        yield
    finally:
        ahead.cancel()
        # Whatever went wrong here is met again when the work is handed in.
        await asyncio.gather(ahead, return_exceptions=True)


class GoalTasks:
    """Chooses the work for each task of a goal, and keeps their workspaces."""

    def __init__(self, run: GoalRun, worker: Worker) -> None:
        self._run = run
        self._worker = worker
        # A task that waits keeps its workspace, with its build products and servers, but no worker slot.
        self._workspaces: dict[tuple[str, int], TaskWorkspace] = {}

    @traced("kernel.task")
    async def perform(self, task: Task) -> None:
        run, ending = self._run, Ending.ABORTED
        try:
            ending = await drive_task(run, task, partial(self._work, task), partial(self._fail, task))
            if run.extensions.hooks("task_end") and run.store.task(task.id).state == TaskState.FAILED:
                await run.run_hooks("task_end", task.id, outcome="failed")
        finally:
            if ending != Ending.SUSPENDED and (workspace := self._workspaces.pop((task.id, task.round), None)):
                await workspace.close()

    async def clear_workspaces(self, *, everyone: bool = False) -> None:
        """Closes the workspaces that no task will use again. Call it when the goal has no work in hand."""
        for task_id, number in list(self._workspaces):
            task = self._run.store.task(task_id)
            if everyone or task.round != number or task.state.ended:
                workspace = self._workspaces.pop((task_id, number), None)
                if workspace:
                    await workspace.close()
        self._run.pool.release_spare()

    async def _work(self, task: Task, meter: Meter) -> GaveUp | None:
        if task.is_stage:
            await stages.advance(self._run, task)
        elif task.state == TaskState.VERIFYING:
            await verify_lead(self._run, task)
        elif rivals_of(self._run.store, task):
            await integrate_best_rival(self._run, task)
        else:
            return await self._run_or_fall_back(task, meter)
        return None

    async def _run_or_fall_back(self, task: Task, meter: Meter) -> GaveUp | None:
        """Runs the worker. Work that had passed is not lost if seeking stronger proof for it comes to nothing."""
        store = self._run.store
        try:
            gave_up = await self._run_worker(task, meter)
        except (LimitReached, StuckError, ModelError) as error:
            if isinstance(error, ConfigurationError) or not was_asked_for_proof(store, task):
                raise
            gave_up = None
        now = store.task(task.id)
        if now.state.active and now.round == task.round and was_asked_for_proof(store, task):
            await integrate_earlier(self._run, task)
            return None
        return gave_up

    async def _run_worker(self, task: Task, meter: Meter) -> GaveUp | None:
        run = self._run
        meter.join_queue()
        workspace, files = await self._workspace(task), run.pool.files
        if task.role == Role.SKETCH and task.base:
            files = await in_thread(partial(run.pool.repository.files, task.base))
        handle = TaskHandle(run, task, workspace, meter, files)
        is_starting = task.role.writes and not handle.steps
        if is_starting and (reason := await handle.run_hooks("task_start")):
            raise BanyanError(f"A task_start hook blocked the task: {reason}")
        allowed = run.settings().limits.task_seconds
        work = self._worker.plan if task.role in (Role.LEAD, Role.SKETCH) else self._worker.execute
        try:
            async with (
                asyncio.timeout(allowed - task.seconds) as meter.deadline,
                _baseline_ahead(run, task, is_starting),
            ):
                return await work(handle)
        except TimeoutError:
            if meter.deadline and meter.deadline.expired():
                raise LimitReached(f"The task reached its limit of {allowed:,.0f} seconds.") from None
            raise

    async def _workspace(self, task: Task) -> TaskWorkspace:
        if workspace := self._workspaces.get((task.id, task.round)):
            return workspace
        run = self._run
        outputs = await in_thread(partial(dependency_layers.outputs_of, run.pool.repository, [task]))
        # Its layers are chosen before its first command, since that may mean running the project's set-up.
        workspace = self._workspaces[task.id, task.round] = TaskWorkspace(run.pool, Dependencies(), outputs)
        # A reviewer's workspace shows the change as work that is not committed.
        base, tree = task.contract.diff_range or (task.base, task.tree)
        assert base
        await workspace.reset(base, tree)
        return workspace

    def _fail(self, task: Task, gave_up: GaveUp) -> None:
        with self._run.writing_for(task) as task:
            failures.fail(self._run, task, gave_up.reason, too_big=gave_up.too_big, resumable=gave_up.resumable)
