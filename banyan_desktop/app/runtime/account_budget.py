"""Model calls outside any goal. Each must fit the daily caps, and the curator's also its own daily tokens."""

from dataclasses import replace

from banyan_desktop.errors import BanyanError
from banyan_desktop.kernel.budget import budgets, holds
from banyan_desktop.kernel.budget.budgets import LEARNING, ModelCall
from banyan_desktop.kernel.state.task_store import TaskStore
from banyan_desktop.models.billing import BilledCall
from banyan_desktop.models.counting import size_of
from banyan_desktop.models.messages import Model, ModelRequest, Reply, Usage
from banyan_desktop.settings.config import Settings
from banyan_desktop.settings.connections import ModelFacts, Price

_SHORTEST_REPLY, _LONGEST_REPLY = 500, 8192


class BudgetSpentError(BanyanError):
    exit_code = 4


class AccountBudget:
    """Use it only while holding the account's lock."""

    def __init__(self, store: TaskStore, settings: Settings, model: Model, account: str) -> None:
        self._store, self._settings, self._model, self._account = store, settings, model, account

    async def ask(self, request: ModelRequest) -> Reply:
        price = self._settings.prices.get(self._model.name) or await self._model.price()
        facts = await self._model.facts()
        # A server refuses a limit that its model cannot reach.
        room = facts.window and max(facts.window - size_of(request).at_most, facts.window // 4)
        longest = min(filter(None, (request.max_tokens, facts.output, room)), default=None)
        request = replace(request, max_tokens=longest)
        call = _AccountCall(self._store, self._settings, self._model, request, price, self._account, facts)
        try:
            reply = await call.ask()
            call.charge(reply.usage)
            return reply
        finally:
            with self._store.database.transaction():
                holds.settle(self._store, self._account)


class _AccountCall(BilledCall):
    def __init__(
        self,
        store: TaskStore,
        settings: Settings,
        model: Model,
        request: ModelRequest,
        price: Price | None,
        account: str,
        facts: ModelFacts,
    ) -> None:
        size, self._account = size_of(request), account
        super().__init__(model, request, size, price, reasons=bool(facts.reasoning))
        self._store, self._settings, self._call = store, settings, ModelCall(model.name, price, size.at_most)

    async def reserve(self) -> int:
        store, call = self._store, self._call
        with store.database.transaction():
            holds.settle_abandoned(store, also_of=self._account)
        with store.database.transaction():
            shared = budgets.daily_caps(store, self._settings.limits)
            if call.price is None and any(cap.unit == "usd" for cap in shared):
                raise BudgetSpentError(f"There is a daily cap in money, and {call.model} has no known price.")
            rooms = {}
            if self._account == LEARNING:
                own = budgets.learning_cap(store, self._settings.learning.daily_tokens)
                rooms["The curator's tokens for today are"] = own.room(call)
            rooms["The daily cap is"] = holds.room_beside(store, shared, call)
            for what, room in rooms.items():
                if room < _SHORTEST_REPLY:
                    raise BudgetSpentError(f"{what} spent. It goes on tomorrow, or when you raise that in Settings.")
            longest = int(min(_LONGEST_REPLY, *rooms.values()))
            holds.add(store, self._account, [self._account], call, longest)
        return longest

    def note_cost(self, usage: Usage | None) -> None:
        with self._store.database.transaction():
            holds.note_cost(self._store, self._account, usage)

    def charge(self, usage: Usage) -> None:
        usage = usage.at(self._settings.prices.get(self.model.name))
        with self._store.database.transaction():
            holds.drop(self._store, self._account)
            budgets.charge_call(self._store, self._account, self.model.name, usage)
