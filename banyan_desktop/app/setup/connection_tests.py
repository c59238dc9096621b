"""Tries a model for real. The calls are small and the user asked for them, so they are charged but wait for no cap."""

import secrets
import time
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass, replace
from typing import Literal

from banyan_desktop.errors import BanyanError
from banyan_desktop.models.billing import BilledCall
from banyan_desktop.models.counting import size_of
from banyan_desktop.models.messages import Model, ModelError, ModelRequest, Prompt, Reply, ToolResult, ToolSpec, Usage
from banyan_desktop.settings.connections import Price

State = Literal["ok", "warning", "failed"]
# Records what a test of this model cost.
Charge = Callable[[str, Usage], None]
Notify = Callable[[str], object]

NO_TOOLS = "Switch on tool calling in the server, or choose the compact profile, which needs none."

_PATIENCE_SECONDS = 6
_REPORT = ToolSpec(
    "report", "Report a word.", {"type": "object", "properties": {"word": {"type": "string"}}, "required": ["word"]}
)
_REQUEST = ModelRequest("You are testing a connection.", [Prompt("Call report with the word “banyan”.")], [_REPORT])
# Some providers cache nothing below 4,096 tokens. A local server caches any length, and may read slowly.
_FILLER, _HOSTED_LINES, _LOCAL_LINES = "This line only makes the request long enough to be cached.\n", 450, 20
_LONGEST_REPLY = 4096


@dataclass(frozen=True)
class Diagnosis:
    name: str
    state: State
    detail: str
    remedy: str = ""


@dataclass(frozen=True)
class ConnectionTest:
    model: Model
    charge: Charge
    notify: Notify

    async def calls_a_tool(self) -> bool:
        reply, _ = await self._ask(_REQUEST)
        return _has_reported(reply)

    async def examine(self, *, is_local: bool, needs_tools: bool) -> AsyncIterator[Diagnosis]:
        """Yields what it finds from two calls: one for a tool, and one that returns its result."""
        facts, name, started = await self.model.facts(), self.model.name, time.monotonic()
        filler = _FILLER * (_LOCAL_LINES if is_local else _HOSTED_LINES)
        request = replace(
            _REQUEST,
            # The mark keeps an earlier test's cache from passing this one.
            system=f"{_REQUEST.system} {secrets.token_hex(4)}\n{filler}",
            max_tokens=min(_LONGEST_REPLY, facts.output or _LONGEST_REPLY, (facts.window or 10**6) // 8),
            effort="low" if facts.reasoning else "",
        )
        first, _ = await self._ask(request)
        counting = "Now count from one to twenty, in words."
        if _has_reported(first):
            yield Diagnosis("Tools", "ok", f"{name} called a tool in {time.monotonic() - started:.1f} s.")
        else:
            yield Diagnosis("Tools", "failed" if needs_tools else "warning", f"{name} did not call the tool.", NO_TOOLS)
        results = [ToolResult(call.id, call.name, "Reported.") for call in first.calls]
        try:
            second, pieces = await self._ask(
                replace(request, messages=[*request.messages, first, *results, Prompt(counting)])
            )
        except BanyanError as error:
            yield Diagnosis("Tool results", "failed", str(error), "Try another format for the connection.")
            return
        if results:
            reasoning = ", with its own reasoning" if first.provider_state else ""
            yield Diagnosis("Tool results", "ok", f"It took the tool's result back{reasoning}.")
        else:
            yield Diagnosis("Tool results", "warning", "There was no call to answer.", NO_TOOLS)
        yield _judge_streaming(pieces)
        yield _judge_usage(first.usage, second.usage)
        yield _judge_caching(second.usage)

    async def _ask(self, request: ModelRequest) -> tuple[Reply, int]:
        """Returns the reply, and the number of pieces in which it came."""
        call = _TestCall(self, request, await self.model.price())
        return await call.ask(), call.pieces


def _has_reported(reply: Reply) -> bool:
    return any(call.name == _REPORT.name for call in reply.calls)


def _judge_streaming(pieces: int) -> Diagnosis:
    if pieces > 1:
        return Diagnosis("Streaming", "ok", f"A reply arrived in {pieces} pieces.")
    remedy = "A long reply may be taken for silence. Switch off any gateway's buffering, or raise idle_seconds."
    return Diagnosis("Streaming", "warning", "A reply arrived all at once.", remedy)


def _judge_usage(first: Usage, second: Usage) -> Diagnosis:
    if first.estimated_tokens or second.estimated_tokens:
        remedy = "Banyan estimates them, on the high side, so caps are reached sooner."
        return Diagnosis("Usage", "warning", "The server does not report all of its tokens.", remedy)
    read, written = first.input_tokens + second.input_tokens, first.output_tokens + second.output_tokens
    cost = "Its price is unknown" if second.usd is None else f"That cost ${(first.usd or 0) + second.usd:.4f}"
    return Diagnosis("Usage", "ok", f"The server counted {read:,} tokens in and {written:,} out. {cost}.")


def _judge_caching(usage: Usage) -> Diagnosis:
    if usage.cached_tokens:
        detail = f"{usage.cached_tokens:,} of the second request's {usage.input_tokens:,} tokens came from the cache."
        return Diagnosis("Caching", "ok", detail)
    remedy = "Some providers cache only now and then. Without it, long tasks cost more and are trimmed sooner."
    return Diagnosis("Caching", "warning", "The server reported no cached tokens for a repeated start.", remedy)


class _TestCall(BilledCall):
    def __init__(self, trial: ConnectionTest, request: ModelRequest, price: Price | None) -> None:
        super().__init__(trial.model, request, size_of(request), price, reasons=bool(request.effort))
        self._trial = trial
        self._running_cost: Usage | None = None
        self.pieces = 0

    async def ask(self) -> Reply:
        try:
            reply = await super().ask()
            self._running_cost = reply.usage
            return reply
        finally:
            if self._running_cost:
                self.charge(self._running_cost)

    async def reserve(self) -> None:
        return

    def note_cost(self, usage: Usage | None) -> None:
        self._running_cost = usage

    def charge(self, usage: Usage) -> None:
        self._running_cost = None
        self._trial.charge(self.model.name, usage)

    def received(self, piece: str) -> None:
        super().received(piece)
        self.pieces += bool(piece)

    def notice(self, message: str) -> None:
        if message:
            self._trial.notify(message)

    def waiting(self, seconds: float, why: str) -> None:
        if seconds > _PATIENCE_SECONDS:
            raise ModelError(f"{why} Try again later.")
