"""The kernel and its agents on a loop of their own, so that a window never waits for them.

One thread lives as long as the window, because a sandbox dies with the thread that started it.
"""

import asyncio
import math
import threading
import time
from collections.abc import Callable, Coroutine, Sequence
from concurrent.futures import Future
from contextlib import nullcontext, suppress
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from banyan_desktop.app.banyan import Banyan
from banyan_desktop.app.runtime import schedule_loop
from banyan_desktop.app.views.announcements import Announcement
from banyan_desktop.errors import BanyanError, ConfigurationError
from banyan_desktop.kernel.goals import lifecycle
from banyan_desktop.kernel.run.context import LiveText
from banyan_desktop.kernel.state.records import GoalState
from banyan_desktop.settings.login_path import LoginPath
from banyan_desktop.store.journal import FOLLOW_SECONDS

if TYPE_CHECKING:
    from banyan_desktop.app.memory.answers import Answer
    from banyan_desktop.app.runtime.curation import CurationReport
    from banyan_desktop.app.runtime.runner import Runner
    from banyan_desktop.memory.knowledge.transcripts import TranscriptFile

T = TypeVar("T")
# An embedded model holds gigabytes. It stays long enough for a person to read and approve its plan.
UNLOAD_SECONDS = 300
LOOK_SECONDS, IDLE_SECONDS, RETRY_SECONDS = 60, 240, 3600
_CLAIMS = 4
_MOST_STREAMED = 20_000


class KernelThread:
    def __init__(self, banyan: Banyan, on_error: Callable[[Exception], object]) -> None:
        """`on_error` is called on the kernel's thread."""
        self._banyan, self._on_error = banyan, on_error
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="kernel", daemon=True)
        self._runner: Runner | None = None
        self._unloading: asyncio.Task[None] | None = None
        self._driving: dict[str, asyncio.Task[None]] = {}
        self._asked_again: set[str] = set()
        self._live: dict[str, LiveText] = {}
        self._stopping = False
        self.learning = self._asking = 0
        self.login_path = LoginPath()
        self._thread.start()

    @property
    def driving(self) -> list[str]:
        return list(self._driving)

    @property
    def busy_workers(self) -> int:
        runner = self._runner
        return runner.busy_workers if runner else 0

    @property
    def streaming(self) -> bool:
        return any(live.text for live in list(self._live.values()))

    def saying(self, task_id: str) -> LiveText | None:
        """Returns the reply that a task's model is in the middle of."""
        return self._live.get(task_id)

    def drive(self, goal_id: str) -> None:
        """Runs the goal for as long as it can move or waits for a person, unless another process does."""
        self._loop.call_soon_threadsafe(self._start, goal_id)

    def start_learning(self) -> None:
        """Has the curator run by itself: when no agent has worked for a while, and after each night."""
        self.submit(self._learn_when_due())

    def start_schedules(self, on_summary: Callable[[Announcement], object]) -> None:
        """Runs schedules as they fall due. `on_summary` is called on this thread."""
        self.submit(self._follow_schedules(on_summary))

    async def learn(self, transcripts: Sequence["TranscriptFile"] = (), *, insist: bool) -> "CurationReport":
        """Runs the curator once. Await it on this thread's loop."""
        runner = self._loaded_runner()
        self.learning += 1
        try:
            await asyncio.to_thread(self.adopt_login)
            projects = await asyncio.to_thread(self._banyan.work.recent_projects)
            return await runner.consolidate(projects, transcripts, insist=insist)
        finally:
            self.learning -= 1
            self._unload_when_idle()

    async def ask(self, question: str) -> "Answer":
        """Answers a question from the memory. Await it on this thread's loop."""
        runner = self._loaded_runner()
        self._asking += 1
        try:
            await asyncio.to_thread(self.adopt_login)
            return await runner.ask(question)
        finally:
            self._asking -= 1
            self._unload_when_idle()

    def submit(self, coroutine: Coroutine[Any, Any, T]) -> Future[T]:
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop)

    def stop(self) -> None:
        """Stops the thread and waits for it. Goals stay as running, so that the next start takes them up."""
        self.submit(self._shut_down()).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def adopt_login(self) -> None:
        """Takes the PATH and the keys from the user's shell. Blocks."""
        keys = set[str]()
        # Bad settings are reported by whatever needs them.
        with suppress(ConfigurationError):
            keys = self._banyan.settings.load().key_variables
        self.login_path.adopt(keys)

    def _start(self, goal_id: str) -> None:
        self._asked_again.add(goal_id)
        if goal_id not in self._driving:
            self._driving[goal_id] = asyncio.create_task(self._drive(goal_id))

    async def _drive(self, goal_id: str) -> None:
        runner, store = self._loaded_runner(), self._banyan.store
        try:
            await asyncio.to_thread(self.adopt_login)
            follow = partial(self._loop.call_soon_threadsafe, self._start_goals_of, goal_id)
            with store.journal.listening(follow) if store.goal(goal_id).is_conversation else nullcontext():
                self._start_goals_of(goal_id)
                await self._claim(runner, goal_id)
        except Exception as error:
            if not isinstance(error, BanyanError | OSError):
                # With a reason, a schedule counts it as a failure, and does not wait for the user to resume it.
                lifecycle.pause(
                    store, goal_id, "Banyan met an unexpected error." if store.goal(goal_id).terms else None
                )
            self._on_error(error)
        finally:
            del self._driving[goal_id]
            self._live.pop(goal_id, None)
        self._unload_when_idle()

    async def _claim(self, runner: "Runner", goal_id: str) -> None:
        # A decision may arrive just as the last run winds down.
        while goal_id in self._asked_again:
            self._asked_again.discard(goal_id)
            # A view that only tests the lease can hold it for a moment, on a busy machine.
            for _ in range(_CLAIMS):
                if await runner.drive(goal_id, stay=True):
                    break
                await asyncio.sleep(FOLLOW_SECONDS)

    def _start_goals_of(self, conversation_id: str) -> None:
        if self._stopping:
            return
        for started in self._banyan.conversations.started(conversation_id):
            if started.state == GoalState.RUNNING and started.id not in self._driving:
                self._start(started.id)

    def _loaded_runner(self) -> "Runner":
        from banyan_desktop.app.runtime.runner import Overrides, Runner

        if self._unloading and self._runner:
            self._unloading.cancel()
        self._runner = self._runner or Runner(self._banyan, Overrides(), self._on_live_text)
        return self._runner

    def _unload_when_idle(self) -> None:
        if not self._driving and not self.learning and not self._asking:
            self._live.clear()
            self._unloading = asyncio.create_task(self._unload(UNLOAD_SECONDS))

    async def _learn_when_due(self) -> None:
        banyan, worked_at, failed_at = self._banyan, time.monotonic(), -math.inf
        while True:
            await asyncio.sleep(LOOK_SECONDS)
            now = time.monotonic()
            if self.busy_workers:
                worked_at = now
            if self.learning or now - failed_at < RETRY_SECONDS:
                continue
            try:
                if not banyan.connections.is_ready():
                    continue
                host, idle = banyan.connections.choose().host, now - worked_at >= IDLE_SECONDS
                due = await asyncio.to_thread(partial(banyan.knowledge.is_due, host, idle=idle))
                if due and (await self.learn(insist=False)).failure:
                    failed_at = now
            except Exception as error:
                failed_at = now
                self._on_error(error)

    async def _follow_schedules(self, on_summary: Callable[[Announcement], object]) -> None:
        banyan, last_problem = self._banyan, ""
        while True:
            try:
                if banyan.has_schedules():
                    # Publishing needs the tools on the shell's PATH.
                    await asyncio.to_thread(self.adopt_login)
                    for goal_id in set(await schedule_loop.tick(banyan, self._loaded_runner)) - self._driving.keys():
                        self._start(goal_id)
                    if summary := await schedule_loop.sum_up(banyan):
                        on_summary(summary)
                last_problem = ""
            except Exception as error:
                if str(error) != last_problem:
                    self._on_error(error)
                last_problem = str(error)
            await asyncio.sleep(schedule_loop.TICK_SECONDS)

    async def _unload(self, delay: float) -> None:
        await asyncio.sleep(delay)
        runner, self._runner = self._runner, None
        if runner:
            await runner.close()

    def _on_live_text(self, live: LiveText) -> None:
        earlier = self._live.get(live.task_id)
        if earlier and not live.is_notice and not earlier.is_notice:
            live = LiveText(live.task_id, (earlier.text + live.text)[-_MOST_STREAMED:])
        self._live[live.task_id] = live

    async def _shut_down(self) -> None:
        self._stopping = True
        for task in self._driving.values():
            task.cancel()
        await asyncio.gather(*self._driving.values(), return_exceptions=True)
        await self._unload(0)
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for other in others:
            other.cancel()
        await asyncio.gather(*others, return_exceptions=True)
        await self._loop.shutdown_asyncgens()
