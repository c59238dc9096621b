"""Runs goals in this process. Everything here belongs to one event loop."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from banyan_desktop.agents.compact import CompactWorker
from banyan_desktop.agents.full import FullWorker
from banyan_desktop.agents.remembering import ProjectMemory
from banyan_desktop.app.awake import KeepAwake
from banyan_desktop.app.banyan import Banyan
from banyan_desktop.errors import BanyanError, ConfigurationError
from banyan_desktop.kernel import goals
from banyan_desktop.kernel.records import Goal, GoalState, Stage
from banyan_desktop.kernel.run import Live, Run
from banyan_desktop.kernel.scheduler import Crew, Scheduler
from banyan_desktop.models.messages import Model
from banyan_desktop.settings.config import Autonomy, Settings
from banyan_desktop.settings.connections import Connection, Tier
from banyan_desktop.store.leases import Lease
from banyan_desktop.workspace.desk import Office


@dataclass(frozen=True)
class Overrides:
    """What flags say, over the environment and the settings."""

    connection: str | None = None
    model: str | None = None
    autonomy: Autonomy | None = None
    workers: int | None = None


class Runner:
    def __init__(self, banyan: Banyan, overrides: Overrides, on_live: Callable[[Live], None]) -> None:
        self._banyan = banyan
        self._ledger = banyan.ledger
        self._overrides = overrides
        self._on_live = on_live
        self._crew = Crew()
        self._embedded: dict[str, Model] = {}
        self._awake = KeepAwake(self._should_stay_awake)

    @property
    def busy_workers(self) -> int:
        return self._crew.busy

    def settings(self) -> Settings:
        settings = self._banyan.effective_settings(self._overrides.autonomy)
        settings.workers = self._overrides.workers or settings.workers
        return settings

    async def drive(
        self, goal_id: str, *, plan_only: bool = False, max_units: int | None = None, stay: bool = False
    ) -> bool:
        """Runs a goal until nothing can move. False if another process is running it."""
        lease = Lease(self._banyan.database, goal_id)
        if not lease.acquire():
            return False
        try:
            while True:
                goal = self._ledger.goal(goal_id)
                if goal.state == GoalState.AWAITING_APPROVAL and self.settings().autonomy.at_least(
                    Autonomy.AUTO_ACCEPT
                ):
                    self._banyan.inbox.approve(self._banyan.inbox.of_task(goal_id).id)
                    continue
                if goal.state != GoalState.RUNNING or (plan_only and goal.stage != Stage.PLANNING):
                    return True
                await self._drive_stage(goal, lease, max_units, stay)
                if goal.stage == Stage.APPROVED and max_units:
                    return True
        finally:
            lease.release()
            self._ledger.journal.record("goal.released", goal_id)

    async def close(self) -> None:
        self._awake.stop()
        for model in self._embedded.values():
            await model.close()

    async def _drive_stage(self, goal: Goal, lease: Lease, max_units: int | None, stay: bool) -> None:
        banyan = self._banyan
        opened: dict[Tier, Model] = {}
        try:
            chosen = banyan.connections.choose(self._overrides.connection, self._overrides.model)
            tiers: list[Tier] = ["heavy", "fast"]
            for tier in tiers:
                opened[tier] = self._shared(chosen.connection, tier, await banyan.connections.open(chosen, tier))
            sandbox = await asyncio.to_thread(lambda: banyan.sandbox)
            setup_command = self.settings().setup_commands.get(str(goal.folder), "")
            office = Office(self._ledger.repository(goal), sandbox, setup_command)
            run = Run(self._ledger, goal.id, lease, office, self.settings, self._on_live)
            with run.writing():
                banyan.database.update("goals", goal.id, connection=banyan.connections.describe(chosen))
                self._ledger.journal.record("goal.claimed", goal.id)
            memory = ProjectMemory(partial(banyan.memory.recall_for_project, goal.folder), banyan.memory.resolve)
            profile = CompactWorker if chosen.connection.compact else FullWorker
            worker = profile(opened["heavy"], opened["fast"], memory)
            await Scheduler(run, worker, self._crew, max_units=max_units, stay=stay).drive()
        except (BanyanError, OSError) as error:
            with banyan.database.transaction():
                lease.confirm()
                goals.pause(self._ledger, goal.id, str(error))
            raise
        finally:
            for model in opened.values():
                if model not in self._embedded.values():
                    await model.close()

    def _should_stay_awake(self) -> bool:
        try:
            return self._crew.busy > 0 and self._banyan.settings.load().keep_awake
        except ConfigurationError:
            return False

    def _shared(self, connection: Connection, tier: Tier, model: Model) -> Model:
        """An embedded model takes gigabytes, so every goal and tier uses the same one."""
        return self._embedded.setdefault(connection.model(tier), model) if connection.kind == "embedded" else model
