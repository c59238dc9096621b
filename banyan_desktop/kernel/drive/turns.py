"""Drives one conversation, turn by turn. It takes no worker slot, so it answers while goals fill them all."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from banyan_desktop.errors import BanyanError
from banyan_desktop.kernel.budget.meter import Meter
from banyan_desktop.kernel.conversation import conversations, turn_files
from banyan_desktop.kernel.drive import recovery
from banyan_desktop.kernel.drive.task_driver import Ending, drive_task
from banyan_desktop.kernel.run.context import GoalRun, TaskWithdrawn
from banyan_desktop.kernel.state import graph, mail, steps
from banyan_desktop.kernel.state.records import GoalState, Task, TaskState
from banyan_desktop.kernel.state.step_history import StepHistory
from banyan_desktop.kernel.state.step_records import PartialReplyStep
from banyan_desktop.kernel.worker.protocols import GaveUp, Turn
from banyan_desktop.kernel.worker.turn_handle import TurnHandle
from banyan_desktop.store.journal import FOLLOW_SECONDS
from banyan_desktop.store.leases import LeaseLostError
from banyan_desktop.workspace.commands.shell import in_thread
from banyan_desktop.workspace.pool import WorkspacePool
from banyan_desktop.workspace.task_workspace import Dependencies, TaskWorkspace

_log = logging.getLogger(__name__)


@dataclass
class ConversationCache:
    """What a process keeps of a conversation between turns, so that its jobs go on and its steps are read once."""

    pool: WorkspacePool
    workspace: TaskWorkspace | None = None
    steps: StepHistory = field(default_factory=StepHistory)
    # The last tree of the workspace that the journal knows.
    last_tree: str = ""
    # How many purges had changed steps or files when they were last read.
    purges: int = 0

    @property
    def has_jobs(self) -> bool:
        return bool(self.workspace and self.workspace.shell.jobs)

    async def clear(self) -> None:
        workspace, self.workspace, self.steps = self.workspace, None, StepHistory()
        if workspace:
            await workspace.close()
        self.pool.release_spare()


class Turns:
    def __init__(
        self, run: GoalRun, cache: ConversationCache, assistant: Callable[[Turn], Awaitable[GaveUp | None]]
    ) -> None:
        self._run, self._store, self._cache, self._assistant = run, run.store, cache, assistant
        self._handle: TurnHandle | None = None

    async def drive(self) -> None:
        run = self._run
        recovery.recover(run)
        while (state := run.goal().state) == GoalState.RUNNING or (run.keeps_waiting and state == GoalState.BLOCKED):
            if state == GoalState.RUNNING:
                # A script's flags and output belong to its own turn, and not to one that follows a stop.
                if not await self._take_turn() and not run.keeps_waiting:
                    return
            else:
                await asyncio.sleep(FOLLOW_SECONDS)
                recovery.close_lapsed_requests(self._store, run.goal_id, run.settings())

    async def _take_turn(self) -> bool:
        """Runs one turn. Returns False if another has taken its place."""
        run, root = self._run, self._store.task(self._run.goal_id)
        with run.writing():
            if run.goal().state != GoalState.RUNNING:
                return True
            self._store.move_task(root, TaskState.RUNNING)
            began = self._store.task(root.id).started_at
        self._handle = None
        working = asyncio.create_task(self._perform(root))
        try:
            while not working.done() and self._is_wanted():
                await asyncio.wait([working], timeout=FOLLOW_SECONDS / 2)
        finally:
            working.cancel()
            with suppress(asyncio.CancelledError):
                await asyncio.wait([working])
            with suppress(LeaseLostError), run.writing():
                graph.requeue(self._store, root.id)
        if not working.cancelled():
            working.result()
        return self._store.task(root.id).started_at == began

    def _is_wanted(self) -> bool:
        # After a stop and a new message it is running again, but its task is then only ready.
        root = self._store.task(self._run.goal_id)
        going = root.state in (TaskState.RUNNING, TaskState.BLOCKED)
        return going and self._run.goal().state in (GoalState.RUNNING, GoalState.BLOCKED)

    async def _perform(self, root: Task) -> None:
        run, ending = self._run, Ending.ABORTED
        try:
            ending = await drive_task(run, root, partial(self._work, root), partial(self._end, root))
            if ending == Ending.SUSPENDED:
                with run.writing():
                    is_blocked = self._store.tasks("goal_id = ? AND state = 'blocked'", root.id)
                    if is_blocked and run.goal().state == GoalState.RUNNING:
                        self._store.move_goal(root.id, GoalState.BLOCKED)
        except LeaseLostError:
            raise
        except (BanyanError, OSError) as error:
            self._end(root, GaveUp(str(error)))
            raise
        finally:
            self._keep_partial(root)
            if ending == Ending.ABORTED:
                # Whatever a tool left half done is in no step, and goes with the workspace.
                await self._cache.clear()
            self._cache.pool.release_spare()

    async def _work(self, root: Task, meter: Meter) -> GaveUp | None:
        self._handle = await self._open_handle(root, meter)
        try:
            gave_up = await self._assistant(self._handle)
        finally:
            self._cache.last_tree = self._store.task(root.id).tree or ""
        if not gave_up:
            self._end(root, None)
        return gave_up

    async def _open_handle(self, root: Task, meter: Meter) -> TurnHandle:
        run, cache = self._run, self._cache
        if (purges := self._store.database.value("SELECT count(*) FROM purges WHERE quotations > 0")) != cache.purges:
            await cache.clear()
            cache.purges = purges
        if root.base is None:
            await turn_files.begin(run, root, isolated=run.settings().of_project(run.goal().folder).isolated)
        if cache.workspace and cache.has_jobs and cache.last_tree:
            await turn_files.merge_job_changes(run, run.current(root), cache.workspace, cache.last_tree)
        root = run.current(root)
        assert root.base and root.tree
        earlier = run.pool.survey
        await in_thread(partial(run.pool.survey_folder, root.tree))
        if cache.workspace and earlier.shown == run.pool.survey.shown:
            await cache.workspace.follow(root.base, root.tree)
        else:
            await cache.clear()
            cache.workspace = TaskWorkspace(run.pool, Dependencies())
            await cache.workspace.reset(root.base, root.tree)
        known = cache.steps[-1].id if cache.steps else 0
        for step in await in_thread(partial(conversations.steps_after, self._store, root.id, known)):
            cache.steps.append(step)
        return TurnHandle(run, root, cache.workspace, meter, run.pool.files, cache.steps)

    def _end(self, root: Task, gave_up: GaveUp | None) -> None:
        with suppress(TaskWithdrawn), self._run.writing_for(root, durable=True):
            if gave_up or not mail.waiting(self._store, "tasks.id = ?", root.id):
                conversations.end_turn(self._store, root.id, gave_up.reason if gave_up else None)

    def _keep_partial(self, root: Task) -> None:
        if self._handle and (text := self._handle.unfinished.strip()):
            with suppress(LeaseLostError), self._run.writing():
                steps.record(self._store, root, PartialReplyStep(self._run.redact(text)))
            self._handle.show_notice("")
