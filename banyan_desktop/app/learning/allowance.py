"""The curator's calls. Each must fit both its own daily tokens and the daily caps that it shares with goals."""

from dataclasses import replace

from banyan_desktop.agents.calls import input_tokens
from banyan_desktop.errors import BanyanError
from banyan_desktop.kernel import budgets
from banyan_desktop.kernel.budgets import Call
from banyan_desktop.kernel.ledger import Ledger
from banyan_desktop.models.messages import Model, Reply, Request, Usage
from banyan_desktop.settings.config import Settings

_SHORTEST_REPLY, _LONGEST_REPLY = 500, 8192


class Exhausted(BanyanError):
    exit_code = 4


class Allowance:
    """It is also the listener of its calls."""

    def __init__(self, ledger: Ledger, settings: Settings, model: Model) -> None:
        self._ledger, self._settings, self._model = ledger, settings, model
        self._call = Call(model.name, None, 0)

    async def ask(self, request: Request) -> Reply:
        name = self._model.name
        self._call = Call(name, self._settings.prices.get(name) or await self._model.price(), input_tokens(request))
        reply = await self._model.reply(replace(request, max_tokens=await self.allowance()), self)
        self._charge(reply.usage)
        return reply

    async def allowance(self) -> int:
        call, shared = self._call, budgets.daily_caps(self._ledger, self._settings.limits)
        if call.price is None and any(cap.unit == "usd" for cap in shared):
            raise Exhausted(f"There is a daily cap in money, and {call.model} has no known price.")
        own = budgets.learning_cap(self._ledger, self._settings.learning.daily_tokens)
        rooms = {
            "The curator's tokens for today are": own.room(call),
            "The daily cap is": budgets.room_beside_holds(self._ledger, shared, call),
        }
        for what, room in rooms.items():
            if room < _SHORTEST_REPLY:
                raise Exhausted(f"{what} spent. It goes on tomorrow, or when you raise that in Settings.")
        return int(min(_LONGEST_REPLY, *rooms.values()))

    def discarded(self, usage: Usage) -> None:
        self._charge(usage)

    def text(self, delta: str) -> None:
        pass

    def notice(self, message: str) -> None:
        pass

    def waiting(self, seconds: float, why: str) -> None:
        pass

    def _charge(self, usage: Usage) -> None:
        usage = usage.at(self._settings.prices.get(self._model.name))
        with self._ledger.database.transaction():
            budgets.record_spend(self._ledger, budgets.LEARNING, self._model.name, usage)
