"""Sets the cost of each of a running task's calls aside, charges it, and keeps the task's clock."""

import asyncio
import math
import time
from dataclasses import replace

from banyan_desktop.errors import BanyanError
from banyan_desktop.kernel.budget import budgets, holds
from banyan_desktop.kernel.budget.budgets import Cap, ModelCall
from banyan_desktop.kernel.run.context import GoalRun, Suspended
from banyan_desktop.kernel.run.failures import LimitReached
from banyan_desktop.kernel.state import graph
from banyan_desktop.kernel.state.records import Task
from banyan_desktop.models.messages import Usage
from banyan_desktop.settings.connections import Price
from banyan_desktop.store.request_payloads import BudgetIncrease, PriceQuestion
from banyan_desktop.store.requests import Request, RequestState

# With room for the first, a reply is left to its model's own limit: most servers refuse a higher one than theirs.
LONGEST_REPLY = 128_000
USUAL_REPLY = 8_192
SHORTEST_REPLY = 256
_LOOK_AGAIN_SECONDS = 0.05


class Meter:
    def __init__(self, run: GoalRun, task: Task) -> None:
        self._run, self._task, self._store = run, task, run.store
        # On the monotonic clock, which stands still while the computer sleeps.
        self._charged_until = time.monotonic()
        self._held: ModelCall | None = None
        self.deadline: asyncio.Timeout | None = None

    def join_queue(self) -> None:
        """Suspends the task before it takes a worktree, if a cap above it already waits for the user."""
        asking = [
            one
            for one in self._store.requests.open(self._run.goal_id)
            if isinstance(one.payload, BudgetIncrease | PriceQuestion)
        ]
        if asking:
            with self._run.writing_for(self._task) as task:
                above = {one.id for one in self._store.lineage(task)}
                request = next((one for one in asking if one.task_id in above), None)
                blocked = request and self._block(self._store.requests.get(request.id))
            if blocked:
                raise Suspended

    async def reserve(self, call: ModelCall, cut_at: int, *, may_ask: bool = True) -> int | None:
        """Sets a call's cost aside, and returns its longest reply. `cut_at` is where the last one was cut short."""
        self._run.extensions.setup.require_guards()
        settings = self._run.settings()
        call = replace(call, price=settings.prices.get(call.model, call.price))
        least = min(max(SHORTEST_REPLY, 2 * cut_at), LONGEST_REPLY)
        longest = max(LONGEST_REPLY, call.longest_reply)
        while True:
            with self._run.writing_for(self._task):
                self.charge()
                task = self._store.task(self._task.id)
                lineage = budgets.payers(self._store, task)
                caps = budgets.caps_above(self._store, lineage, settings.limits)
                if call.price is None and any(cap.unit == "usd" for cap in caps):
                    self._block(budgets.ask_for_price(self._store, task.goal_id, call.model))
                    break
                room = holds.room_beside(self._store, caps, call)
                alone = min(cap.room(call) for cap in caps)
                wanted = longest if room >= longest else int(min(alone, max(least, USUAL_REPLY)))
                if least <= wanted <= room:
                    holds.add(self._store, task.goal_id, [one.id for one in lineage], call, wanted)
                    self._held = call
                    return None if wanted == longest else min(wanted, call.longest_reply or wanted)
                short = next((cap for cap in caps if cap.room(call) < least), None)
                # Calls in flight are waited for, so that the request states what was really spent.
                if short and not may_ask:
                    raise LimitReached("The cap has no room for more.")
                if short and not self._has_holds(short, call):
                    self._block(budgets.ask_for_more(self._store, task.goal_id, short, short.cost(call, least)))
                    break
                holds.settle_abandoned(self._store)
            self.idle(_LOOK_AGAIN_SECONDS)
            await asyncio.sleep(_LOOK_AGAIN_SECONDS)
        raise Suspended

    def tokens_left(self, model: str, price: Price | None) -> float:
        """Returns how many tokens of fresh input the tightest cap above the task has room for."""
        settings, task = self._run.settings(), self._store.task(self._task.id)
        caps = budgets.caps_above(self._store, budgets.payers(self._store, task), settings.limits)
        one_token = ModelCall(model, settings.prices.get(model, price), 1)
        return min(
            ((cap.limit - cap.spent) / each for cap in caps if (each := cap.cost(one_token, 0))), default=math.inf
        )

    def priced(self, model: str, usage: Usage) -> Usage:
        """Prices the usage. A price that the user gave comes before the known one."""
        return usage.at(self._run.settings().prices.get(model))

    def charge(self, model: str | None = None, usage: Usage | None = None) -> None:
        """Charges the time since the last charge, and a call if there was one. Call it in a transaction."""
        task, now = self._task, time.monotonic()
        seconds, self._charged_until = max(now - self._charged_until, 0), max(now, self._charged_until)
        if model and usage:
            holds.drop(self._store, task.id)
            budgets.charge_call(self._store, task.goal_id, model, usage)
        # This asks the database, since a transaction that dropped the hold may have been rolled back.
        holds.settle(self._store, task.id, self._run.settings().limits)
        self._held = None
        budgets.charge_lineage(self._store, task, usage or Usage(), seconds, self._run.settings().limits)
        self._store.database.execute(
            "UPDATE tasks SET seconds = seconds + ? WHERE id = ? AND round = ?", seconds, task.id, task.round
        )

    def note_cost(self, usage: Usage | None) -> None:
        """Stores what to charge if the call in flight gives no reply."""
        assert self._held
        with self._run.writing():
            holds.note_cost(self._store, self._task.id, usage and usage.at(self._held.price))

    def release(self) -> None:
        """Frees what was set aside. A request that is still out is charged at its estimate."""
        if self._held:
            with self._run.writing():
                holds.settle(self._store, self._task.id, self._run.settings().limits)
            self._held = None

    def idle(self, seconds: float) -> None:
        """Takes time spent waiting for a provider, or for other calls, off the task's clock."""
        self._charged_until += seconds
        if self.deadline and not self.deadline.expired() and (when := self.deadline.when()):
            self.deadline.reschedule(when + seconds)

    def seconds_left(self) -> float:
        caps = [cap for task in self._store.lineage(self._store.task(self._task.id)) for cap in budgets.caps_of(task)]
        left = min((cap.limit - cap.spent for cap in caps if cap.unit == "seconds"), default=math.inf)
        return left - (time.monotonic() - self._charged_until)

    def _has_holds(self, cap: Cap, call: ModelCall) -> bool:
        return holds.room_beside(self._store, [cap], call) < cap.room(call)

    def _block(self, request: Request) -> bool:
        if request.state == RequestState.DENIED:
            raise BanyanError("The budget was not raised.")
        if request.state == RequestState.OPEN:
            graph.block(self._store, self._store.task(self._task.id), request.id)
        return request.state == RequestState.OPEN
