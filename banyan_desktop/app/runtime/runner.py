"""Runs goals in this process. Everything here belongs to one event loop."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import AsyncFileLock, Timeout

from banyan_desktop.agents.core.recall import ProjectMemory
from banyan_desktop.agents.roles.compact import CompactWorker
from banyan_desktop.agents.roles.full import FullWorker
from banyan_desktop.agents.roles.outside import OutsideWorker
from banyan_desktop.app.banyan import Banyan
from banyan_desktop.app.desktop.awake import KeepAwake
from banyan_desktop.app.learning.goal_memory import GoalMemory
from banyan_desktop.app.runtime.alerts import GoalAlerts, run_alert
from banyan_desktop.app.runtime.goal_machines import GoalMachines
from banyan_desktop.app.setup.connections import ChosenConnection
from banyan_desktop.app.setup.project_access import access_of
from banyan_desktop.errors import BanyanError, ConfigurationError
from banyan_desktop.extensions.active import ActiveExtensions
from banyan_desktop.kernel.checks import trial
from banyan_desktop.kernel.drive import recovery
from banyan_desktop.kernel.drive.scheduler import Scheduler, WorkerSlots
from banyan_desktop.kernel.drive.turns import ConversationCache, Turns
from banyan_desktop.kernel.goals import lifecycle
from banyan_desktop.kernel.run.context import GoalRun, LiveText
from banyan_desktop.kernel.state.records import Goal, GoalPhase, GoalState
from banyan_desktop.kernel.worker.protocols import GaveUp, Turn
from banyan_desktop.models.hosted.retries import CoolDown
from banyan_desktop.models.messages import Model
from banyan_desktop.settings.config import Autonomy, Settings
from banyan_desktop.settings.connections import ModelChoice, Tier
from banyan_desktop.store.journal import FOLLOW_SECONDS
from banyan_desktop.store.leases import Lease
from banyan_desktop.store.request_payloads import (
    SetupTrust,
)
from banyan_desktop.workspace.pool import WorkspacePool

if TYPE_CHECKING:
    from banyan_desktop.app.memory.answers import Answer
    from banyan_desktop.app.runtime.curation import CurationReport
    from banyan_desktop.memory.knowledge.transcripts import TranscriptFile

_JOBS_SECONDS = 1


@dataclass(frozen=True)
class Overrides:
    """What flags say, over the environment and the settings."""

    connection: str | None = None
    model: str | None = None
    autonomy: Autonomy | None = None
    workers: int | None = None
    # Any other changes to the settings.
    adjust: Callable[[Settings], object] | None = None


class Runner:
    def __init__(self, banyan: Banyan, overrides: Overrides, on_live: Callable[[LiveText], None]) -> None:
        self._banyan = banyan
        self._store = banyan.store
        self._overrides = overrides
        self._on_live = on_live
        self._slots = WorkerSlots()
        self._machines = GoalMachines(banyan)
        self._embedded: dict[str, Model] = {}
        self._cool_downs: dict[str, CoolDown] = defaultdict(CoolDown)
        self._settings: dict[Path, tuple[object, Settings]] = {}
        self._active_extensions: dict[Path, ActiveExtensions] = {}
        self._awake = KeepAwake(self._should_stay_awake)
        self._caches: dict[str, ConversationCache] = {}
        self._watching: asyncio.Task[None] | None = None

    @property
    def busy_workers(self) -> int:
        return self._slots.busy

    def settings(self, folder: Path) -> Settings:
        revision, known = self._banyan.extensions.revision(folder), self._settings.get(folder)
        if known is None or known[0] != revision:
            settings = self._banyan.effective_settings(self._overrides.autonomy, folder)
            settings.workers = self._overrides.workers or settings.workers
            if self._overrides.adjust:
                self._overrides.adjust(settings)
            known = self._settings[folder] = revision, settings
        return known[1]

    async def drive(
        self, goal_id: str, *, plan_only: bool = False, max_units: int | None = None, stay: bool = False
    ) -> bool:
        """Runs a goal until nothing can move. False if another process is running it.

        With `stay`, it waits out requests and a provider's outages.
        """
        lease = Lease(self._banyan.database, goal_id)
        if not lease.acquire():
            return False
        try:
            folder = self._store.goal(goal_id).folder
            await self._read_extensions(folder)
            recovery.close_lapsed_requests(self._store, goal_id, self.settings(folder))
            warn = partial(self._warn, goal_id)
            async with GoalAlerts(self._banyan, self._active_extensions[folder], goal_id, warn).watching():
                try:
                    await self._drive_held(goal_id, lease, plan_only, max_units, stay)
                finally:
                    if self._store.goal(goal_id).terms:
                        await asyncio.to_thread(self._banyan.schedule_clock.settle, goal_id)
            return True
        finally:
            lease.release()
            self._store.journal.record("goal.released", goal_id)

    async def alert(self, folder: Path, message: str) -> None:
        """Runs a project's `needs_you` hooks for something that is no goal's."""
        await self._read_extensions(folder)
        await run_alert(self._active_extensions[folder], "needs_you", partial(self._warn, ""), message=message)

    async def _drive_held(self, goal_id: str, lease: Lease, plan_only: bool, max_units: int | None, stay: bool) -> None:
        if (goal := self._store.goal(goal_id)).is_conversation:
            await self._converse(goal, lease, stay)
            return
        while True:
            goal = self._store.goal(goal_id)
            if self._waits_for_trust(goal):
                if not stay:
                    return
                while self._waits_for_trust(self._store.goal(goal_id)):
                    await asyncio.sleep(FOLLOW_SECONDS)
                await self._read_extensions(goal.folder)
                continue
            if goal.state == GoalState.AWAITING_APPROVAL:
                autonomy = self._settings_of(goal).autonomy
                if autonomy.at_least(Autonomy.AUTO_ACCEPT) or (goal.terms and goal.terms.approves_plans):
                    self._banyan.inbox.approve(self._banyan.inbox.of_task(goal_id).id)
                    continue
                await trial.try_plan(self._run(goal, lease, await self._pool(goal), stay))
                if self._store.goal(goal_id).state != goal.state:
                    continue
            moving = goal.state == GoalState.RUNNING or (stay and goal.state == GoalState.BLOCKED)
            if goal.state.ended:
                await asyncio.to_thread(self._banyan.work.clean)
                await asyncio.to_thread(self._banyan.knowledge.apply_rules, [])
            if not moving or (plan_only and goal.phase != GoalPhase.PLANNING):
                return
            await self._drive_stage(goal, lease, max_units, stay)
            if goal.phase == GoalPhase.APPROVED and max_units:
                return

    def _warn(self, goal_id: str, text: str) -> None:
        self._on_live(LiveText(goal_id, self._banyan.secrets.redact(text), is_notice=True))

    def _settings_of(self, goal: Goal) -> Settings:
        settings = self.settings(goal.folder)
        if not (terms := goal.terms and self._store.goal(goal.id).terms):
            return settings
        return replace(terms, autonomy=self._overrides.autonomy or terms.autonomy).restrict(settings, goal.folder)

    async def try_plan(self, goal_id: str) -> None:
        """Tries the checks of a plan that waits for approval, unless another process is at it."""
        lease, goal = Lease(self._banyan.database, goal_id), self._store.goal(goal_id)
        if goal.state == GoalState.AWAITING_APPROVAL and lease.acquire():
            try:
                self._active_extensions.setdefault(goal.folder, self._banyan.extensions.active(goal.folder))
                await trial.try_plan(self._run(goal, lease, await self._pool(goal), False))
            finally:
                lease.release()

    async def consolidate(
        self,
        projects: Sequence[Path],
        transcripts: Sequence["TranscriptFile"] = (),
        tell: Callable[[str], object] = str,
        *,
        insist: bool,
    ) -> "CurationReport":
        """Runs one pass of the curator, after any that another process has under way."""
        from banyan_desktop.app.runtime.curation import Curation

        opened: dict[str, Model] = {}
        chosen = self._banyan.connections.choose(self._overrides.connection, self._overrides.model)
        connection, model = chosen.connection, partial(self._model, chosen, opened, "fast", None)
        try:
            async with AsyncFileLock(self._banyan.home / "locks" / "curator"):
                curation = Curation(self._banyan, model, compact=connection.compact, weak=connection.kind == "embedded")
                return await curation.run(projects, transcripts, tell, insist=insist, host=chosen.host)
        finally:
            for one in opened.values():
                await one.close()

    async def ask(self, question: str) -> "Answer":
        """Answers a question from the memory."""
        from banyan_desktop.app.runtime import asking

        banyan, flags = self._banyan, (self._overrides.connection or "", self._overrides.model or "")
        question = await asyncio.to_thread(asking.clean_question, banyan, question)
        if not any(flags) and not banyan.connections.is_ready():
            return await asyncio.to_thread(asking.show_passages, banyan, question)
        opened: dict[str, Model] = {}
        chosen = banyan.connections.choose(*flags)
        try:
            model = partial(self._model, chosen, opened, "heavy", None)
            return await asking.answer(banyan, question, model, compact=chosen.connection.compact)
        finally:
            for one in opened.values():
                await one.close()

    async def close(self) -> None:
        self._awake.stop()
        if self._watching:
            self._watching.cancel()
        while self._caches:
            await self._caches.popitem()[1].clear()
        await self._machines.close()
        await asyncio.gather(*(extensions.close() for extensions in self._active_extensions.values()))
        for model in self._embedded.values():
            await model.close()

    def _waits_for_trust(self, goal: Goal) -> bool:
        """Blocks a goal that is about to be planned, if its project's instructions have not been decided on."""
        if goal.phase != GoalPhase.PLANNING or goal.calls or goal.state not in (GoalState.RUNNING, GoalState.BLOCKED):
            return False
        for request in self._store.requests.open():
            if isinstance(request.payload, SetupTrust) and request.payload.folder == str(goal.folder):
                lifecycle.wait_for_trust(self._store, goal.id, request)
                return True
        return False

    async def _read_extensions(self, folder: Path) -> None:
        """Reads the project's extensions afresh, as each run and each turn does."""
        extensions = self._active_extensions.setdefault(folder, self._banyan.extensions.active(folder))
        self._settings.pop(folder, None)
        await asyncio.to_thread(extensions.refresh)
        await extensions.close(only_unwanted=True)

    async def _drive_stage(self, goal: Goal, lease: Lease, max_units: int | None, stay: bool) -> None:
        banyan = self._banyan
        opened: dict[str, Model] = {}
        try:
            self._active_extensions[goal.folder].setup.require_guards()
            chosen = self._choose(goal)
            models = partial(self._model, chosen, opened)
            # A missing key or download stops the goal here, before any task is started.
            await models("heavy", None)
            compact = chosen.connection.compact
            run = replace(self._run(goal, lease, await self._pool(goal), stay), can_lead=not compact)
            with run.writing():
                self._note_connection(goal, chosen)
                self._store.journal.record("goal.claimed", goal.id)
            if goal.phase == GoalPhase.PLANNING and not goal.calls:
                await self._learn_before_planning(goal, chosen, partial(models, "fast", None))
            await asyncio.to_thread(banyan.knowledge.apply_rules, [goal.folder])
            memory = ProjectMemory(GoalMemory(self._store, banyan.memory, banyan.knowledge, goal, run.settings))
            worker = OutsideWorker((CompactWorker if compact else FullWorker)(models, memory), models, memory)
            await Scheduler(run, worker, self._slots, max_units=max_units).drive()
        except (BanyanError, OSError) as error:
            with banyan.database.transaction():
                lease.confirm()
                lifecycle.pause(self._store, goal.id, str(error))
            raise
        finally:
            for model in opened.values():
                await model.close()

    async def _learn_before_planning(
        self, goal: Goal, chosen: ChosenConnection, model: Callable[[], Awaitable[Model]]
    ) -> None:
        """Lets a goal start from what the project's last ones left, unless the curator is at work already."""
        if len(self._store.goals("path = ?", str(goal.folder))) == 1:
            return
        from banyan_desktop.app.runtime.curation import Curation

        with suppress(Timeout):
            async with AsyncFileLock(self._banyan.home / "locks" / "curator", timeout=0):
                curation = Curation(self._banyan, model, compact=chosen.connection.compact, weak=False)
                await curation.catch_up(goal.folder, chosen.host)

    async def _converse(self, goal: Goal, lease: Lease, stay: bool) -> None:
        from banyan_desktop.agents.roles.assistant import Assistant

        banyan, cache = self._banyan, self._caches.get(goal.id) or ConversationCache(await self._pool(goal))
        self._caches[goal.id] = cache
        run = self._run(goal, lease, cache.pool, stay)
        self._store.journal.record("goal.claimed", goal.id)
        known: dict[ModelChoice, tuple[ChosenConnection, dict[str, Model]]] = {}

        def current() -> tuple[ChosenConnection, dict[str, Model]]:
            choice = banyan.conversations.get(goal.id).choice
            if choice not in known:
                known[choice] = self._choose(goal), {}
            return known[choice]

        async def models(tier: Tier, name: str | None) -> Model:
            return await self._model(*current(), tier, name)

        async def assistant(turn: Turn) -> GaveUp | None:
            with run.writing():
                self._note_connection(goal, current()[0])
            await asyncio.to_thread(banyan.knowledge.apply_rules, [goal.folder])
            memory = ProjectMemory(
                GoalMemory(self._store, banyan.memory, banyan.knowledge, goal, run.settings), cited=True
            )
            return await Assistant(turn, models, memory, lambda: current()[0].connection.compact).converse()

        try:
            await Turns(run, cache, assistant).drive()
        finally:
            for _, opened in known.values():
                for model in opened.values():
                    await model.close()
        if cache.has_jobs and (not self._watching or self._watching.done()):
            self._watching = asyncio.create_task(self._stop_jobs_of_deleted())

    async def _stop_jobs_of_deleted(self) -> None:
        while busy := [name for name, cache in self._caches.items() if cache.has_jobs]:
            await asyncio.sleep(_JOBS_SECONDS)
            for name in busy:
                if not self._store.goals("goals.id = ?", name):
                    await asyncio.shield(self._caches.pop(name).clear())

    def _note_connection(self, goal: Goal, chosen: ChosenConnection) -> None:
        described, is_embedded = self._banyan.connections.describe(chosen), chosen.connection.kind == "embedded"
        self._banyan.database.update("goals", goal.id, connection=described, is_embedded=is_embedded)

    def _choose(self, goal: Goal) -> ChosenConnection:
        return self._banyan.choose_model_for(goal.id, self._overrides.connection, self._overrides.model)

    async def _pool(self, goal: Goal) -> WorkspacePool:
        sandbox = await asyncio.to_thread(lambda: self._banyan.sandbox)
        settings = partial(self._settings_of, goal)
        pool = WorkspacePool(self._store.repository(goal), sandbox, lambda: access_of(settings(), goal.folder))
        self._machines.offer(pool, goal, settings, partial(self._warn, goal.id))
        return pool

    def _run(self, goal: Goal, lease: Lease, pool: WorkspacePool, stay: bool) -> GoalRun:
        redact, settings = self._banyan.secrets.redact, partial(self._settings_of, goal)
        extensions = self._active_extensions[goal.folder]
        run = GoalRun(self._store, goal.id, lease, pool, extensions, settings, self._on_live, stay)
        return replace(run, redact_keys=redact, read_search_key=self._banyan.web_search.read_key)

    def _should_stay_awake(self) -> bool:
        try:
            return self._slots.busy > 0 and self._banyan.settings.load().keep_awake
        except ConfigurationError:
            return False

    async def _model(self, chosen: ChosenConnection, opened: dict[str, Model], tier: Tier, name: str | None) -> Model:
        connections = self._banyan.connections
        # An embedded model takes gigabytes, so every goal and tier uses the same one.
        known = self._embedded if chosen.connection.kind == "embedded" else opened
        if (name or chosen.connection.model(tier)) not in known:
            wanted = connections.choose(chosen.saved_as, name) if name else chosen
            model = await connections.open(wanted, tier, cool_down=self._cool_downs[chosen.name])
            return known.setdefault(wanted.connection.model(tier), model)
        return known[name or chosen.connection.model(tier)]
