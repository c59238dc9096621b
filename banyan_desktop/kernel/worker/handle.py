"""Puts a worker's handle together from its parts."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace

from banyan_desktop.kernel.budget.meter import Meter
from banyan_desktop.kernel.checks import trial
from banyan_desktop.kernel.peers.client import PeerClient
from banyan_desktop.kernel.run import dependency_layers
from banyan_desktop.kernel.run.context import GoalRun
from banyan_desktop.kernel.state.records import Role, Task
from banyan_desktop.kernel.state.step_history import StepHistory
from banyan_desktop.kernel.state.step_records import AsideStep
from banyan_desktop.kernel.worker.active_task import ActiveTask
from banyan_desktop.kernel.worker.call_budget import TaskBudget
from banyan_desktop.kernel.worker.delegation import TaskDelegation
from banyan_desktop.kernel.worker.hand_in import TaskHandIn
from banyan_desktop.kernel.worker.permissions import TaskPermissions
from banyan_desktop.kernel.worker.protocols import CallBudget, Delegation, HandIn, Permissions, Questions
from banyan_desktop.kernel.worker.questions import TaskQuestions
from banyan_desktop.settings.config import WebSearchSettings
from banyan_desktop.settings.extensions import Event
from banyan_desktop.workspace.task_workspace import TaskWorkspace

# How long a planner waits to hear how the project's checks stand. After that, it is told when they end.
TRIAL_PATIENCE_SECONDS = 20


class TaskHandle(ActiveTask):
    def __init__(
        self,
        run: GoalRun,
        task: Task,
        workspace: TaskWorkspace,
        meter: Meter,
        files: Sequence[str],
        known: StepHistory | None = None,
    ) -> None:
        super().__init__(run, task, workspace, meter, files, known)
        self.extensions = run.extensions
        workspace.files.is_denied = run.extensions.read_denial()
        self.budget: CallBudget = TaskBudget(self)
        self.permissions: Permissions = TaskPermissions(self)
        self.questions: Questions = TaskQuestions(self)
        self.delegation: Delegation = TaskDelegation(self)
        self.hand_in: HandIn = TaskHandIn(self)
        self.peers = PeerClient(run, task, meter)

    async def prepare_command(self, *, installs: bool = False) -> None:
        wanted = await dependency_layers.for_agent(self.run, self.current(), installs=installs)
        if self.workspace.is_in_use:
            # Taking in what other tasks installed would end this one's jobs.
            known = self.workspace.dependencies
            is_same = (known.own, known.registries) == (wanted.own, wanted.registries)
            if is_same and (known.installed == wanted.installed or self.workspace.shell.jobs):
                wanted = known
        elif not wanted.own:
            wanted = replace(wanted, warm=dependency_layers.latest_warm_layer(self.run, wanted))
        await self.workspace.update(wanted)

    @asynccontextmanager
    async def preparing_sandbox(self) -> AsyncIterator[None]:
        preparing = asyncio.create_task(self._prepare_sandbox())
        try:
            yield
            await asyncio.wait([preparing])
        finally:
            preparing.cancel()
            # Whatever went wrong here is met again at the first command.
            await asyncio.gather(preparing, return_exceptions=True)

    async def _prepare_sandbox(self) -> None:
        """Lays out the sandbox if that takes a while, and the task is likely to want it just as it is now."""
        pool, contract, trying = self.run.pool, self.task.contract, self.run.running_trial
        is_slow = (pool.survey.dependencies or pool.survey.outputs) and not self.workspace.is_in_use
        is_settled = not (pool.access().setup or contract.changes_dependencies or (trying and not trying.done()))
        if is_slow and is_settled and contract.checks and self.task.role == Role.EXECUTOR and not pool.machines():
            await self.prepare_command()
            await self.workspace.shell.prepare()

    async def sync_with_user_folder(self) -> None:
        """Does nothing, since a task's changes never go straight to the folder."""

    async def environment_facts(self, *, wait: bool) -> list[str]:
        if wait and self.run.running_trial:
            await asyncio.wait([self.run.running_trial], timeout=TRIAL_PATIENCE_SECONDS)
        found = trial.read(self.store, self.run.goal_id)
        # Which checks are weak is for the person who approves them. It only muddles an agent's task.
        return trial.facts(replace(found, weak={})) if found and found.is_finished else []

    def web_search(self) -> WebSearchSettings:
        return self.run.settings().web_search

    def read_search_key(self) -> str | None:
        return self.run.read_search_key()

    async def run_hooks(self, event: Event, **facts: object) -> str | None:
        if self.extensions.needs_sandbox(event, facts):
            # A formatter or a test that a hook runs needs the project's dependencies.
            async with self.run.hook_turns[self.task.id]:
                await self.prepare_command()
        return await self.run.run_hooks(event, self.task.id, self.workspace, self._warn, **facts)

    def _warn(self, text: str) -> None:
        self.record(AsideStep(text, warning=True))
