"""Follows what a model call costs. Where the provider gives no figure, it is estimated and marked so."""

from abc import ABC, abstractmethod
from dataclasses import replace

from banyan_desktop.models.counting import Size, estimate
from banyan_desktop.models.messages import Model, ModelRequest, Reply, Usage
from banyan_desktop.settings.connections import Price

# The running cost is stored each time this many bytes have arrived. A reply that never ends is charged as many tokens
# again, for what was on its way.
_UNRECORDED_BYTES = 256
# Many models reason without streaming it, so a call that is cut off does not show what it has cost.
_UNSEEN_REASONING_TOKENS = 4096


class BilledCall(ABC):
    """Sends a request, and is its listener. A subclass says where its cost is reserved and recorded."""

    def __init__(
        self, model: Model, request: ModelRequest, size: Size, price: Price | None, *, reasons: bool = False
    ) -> None:
        self._unseen_tokens = _UNRECORDED_BYTES + (_UNSEEN_REASONING_TOKENS if reasons else 0)
        self.model, self._request, self._size, self._price = model, request, size, price
        self._limit: int | None = None
        self._received_tokens, self._uncounted = 0, ""

    @abstractmethod
    async def reserve(self) -> int | None:
        """Sets aside the most that the request could cost. Returns the most tokens that the reply may have."""

    @abstractmethod
    def note_cost(self, usage: Usage | None) -> None:
        """Stores what to charge if the call is interrupted now. None while no request is out."""

    @abstractmethod
    def charge(self, usage: Usage) -> None:
        """Records what a request cost, and frees what was set aside for it."""

    async def ask(self) -> Reply:
        """Sends the request, and returns the reply with its usage completed. The caller charges that usage."""
        reply = await self.model.reply(replace(self._request, max_tokens=await self.allowance()), self)
        written = reply.usage.output_tokens
        if not written:
            arguments = "".join(call.name + call.arguments for call in reply.calls)
            written = max(self._count_received(), estimate(reply.text + arguments), 1)
            if reply.truncated and self._limit:
                written = self._limit
        return replace(reply, usage=self._complete_usage(reply.usage, written))

    async def allowance(self) -> int | None:
        self._limit = min(filter(None, (await self.reserve(), self._request.max_tokens)), default=None)
        return self._limit

    def sent(self) -> None:
        self._received_tokens, self._uncounted = 0, ""
        self.note_cost(self._estimate_unfinished(Usage()))

    def received(self, piece: str) -> None:
        self._uncounted += piece
        if len(self._uncounted.encode(errors="replace")) >= _UNRECORDED_BYTES:
            self._received_tokens, self._uncounted = self._count_received(), ""
            self.note_cost(self._estimate_unfinished(Usage()))

    def refused(self) -> None:
        self.note_cost(None)

    def discarded(self, usage: Usage, *, finished: bool) -> None:
        if finished:
            self.charge(self._complete_usage(usage, usage.output_tokens or self._count_received()))
        else:
            self.charge(self._estimate_unfinished(usage))

    def text(self, delta: str) -> None:
        return

    def notice(self, message: str) -> None:
        return

    def waiting(self, seconds: float, why: str) -> None:
        return

    def _count_received(self) -> int:
        return self._received_tokens + estimate(self._uncounted)

    def _estimate_unfinished(self, reported: Usage) -> Usage:
        return self._complete_usage(reported, self._count_received() + self._unseen_tokens)

    def _complete_usage(self, reported: Usage, written: int) -> Usage:
        """Returns the reported usage, with estimates for the tokens that the provider left out."""
        read = reported.input_tokens or self._size.estimate
        written = max(reported.output_tokens, min(written, self._limit or written))
        guessed = read + written - reported.input_tokens - reported.output_tokens
        if not guessed:
            return reported
        return replace(reported, input_tokens=read, output_tokens=written, estimated_tokens=guessed).at(self._price)
