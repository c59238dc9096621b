"""Runs the hooks that reach a person who is away: `needs_you` and `finished`. Neither can block anything."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from banyan_desktop.app.banyan import Banyan
from banyan_desktop.app.requests.kinds import handler_for
from banyan_desktop.app.views import wording
from banyan_desktop.errors import BanyanError
from banyan_desktop.extensions.active import ActiveExtensions
from banyan_desktop.kernel.state.records import Goal, GoalState
from banyan_desktop.settings.extensions import Event
from banyan_desktop.store.request_payloads import MergeOffer, SetupTrust

# A request that is decided within this time, as by the autonomy level, is no news.
_LOOK_SECONDS = 1.0


async def run_alert(extensions: ActiveExtensions, event: Event, warn: Callable[[str], object], **facts: object) -> None:
    try:
        failure = await extensions.run_hooks(event, facts, None, warn)
    except BanyanError as error:
        failure = str(error)
    if failure:
        warn(f"The {event} hook failed: {failure}")


class GoalAlerts:
    def __init__(
        self, banyan: Banyan, extensions: ActiveExtensions, goal_id: str, warn: Callable[[str], object]
    ) -> None:
        self._banyan, self._extensions, self._goal_id, self._warn = banyan, extensions, goal_id, warn
        self._before = banyan.store.goal(goal_id).state
        self._told = self._list_open()

    @asynccontextmanager
    async def watching(self) -> AsyncIterator[None]:
        """Tells of requests while the goal is driven, and at the end of how it stands."""
        has_ended = asyncio.Event()
        watching = asyncio.create_task(self._watch(has_ended))
        try:
            yield
        except asyncio.CancelledError:
            watching.cancel()
            raise
        finally:
            has_ended.set()
            await asyncio.gather(watching, return_exceptions=True)

    async def _watch(self, has_ended: asyncio.Event) -> None:
        ending, seen = asyncio.create_task(has_ended.wait()), set[str]()
        while not (await asyncio.wait([ending], timeout=_LOOK_SECONDS))[0]:
            earlier, seen = seen, self._list_open()
            await self._tell_of_requests(earlier & seen)
        await self._tell_of_requests(self._list_open())
        goal = self._banyan.store.goal(self._goal_id)
        if goal.state == self._before or goal.is_conversation:
            return
        if goal.state == GoalState.PAUSED and goal.reason:
            await self._run("needs_you", goal, f"It had to pause. {goal.reason}")
        elif goal.state.ended:
            await self._tell_of_end(goal)

    def _list_open(self) -> set[str]:
        store = self._banyan.store
        goal, requests = store.goal(self._goal_id), store.requests.open(self._goal_id)
        if goal.state == GoalState.BLOCKED and not requests:
            about_trust = (one for one in store.requests.open() if isinstance(one.payload, SetupTrust))
            requests = [one for one in about_trust if one.payload_as(SetupTrust).folder == str(goal.folder)]
        return {one.id for one in requests if not isinstance(one.payload, MergeOffer)}

    async def _tell_of_requests(self, request_ids: set[str]) -> None:
        store = self._banyan.store
        for request in map(store.requests.get, sorted(request_ids - self._told)):
            self._told.add(request.id)
            about = {"id": request.id, "kind": request.kind, "summary": self._banyan.secrets.redact(request.summary)}
            title = handler_for(request).headline(store).title
            await self._run("needs_you", store.goal(self._goal_id), f"{title}.", request=about)

    async def _tell_of_end(self, goal: Goal) -> None:
        store = self._banyan.store
        root, published = store.task(goal.id), self._banyan.publishing.latest(goal.id)
        is_done = goal.state == GoalState.DONE
        is_quiet = is_done and not goal.only_reports and not goal.result and not store.requests.open(goal.id)
        words = "Nothing to do" if is_quiet else wording.grade(root) if is_done else goal.state.capitalize()
        address = published.address if published else None
        facts = {"outcome": "nothing_to_do" if is_quiet else goal.state, "proof": root.proof, "pull_request": address}
        scheduled = await asyncio.to_thread(self._banyan.schedule_clock.settle, goal.id) if goal.terms else None
        await self._run("finished", goal, f"{words}. {address or (scheduled.note if scheduled else '')}", **facts)

    async def _run(self, event: Event, goal: Goal, news: str, **facts: object) -> None:
        message = self._banyan.secrets.redact(f"{goal.short_title} ({goal.folder.name}): {news.strip()}")[:500]
        about = {"id": goal.id, "title": goal.title}
        await run_alert(self._extensions, event, self._warn, goal=about, message=message, **facts)
