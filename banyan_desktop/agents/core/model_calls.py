"""One paid call of a model: its cost is set aside first, and whatever it cost is recorded, usable or not."""

from collections.abc import Awaitable, Callable

from banyan_desktop.kernel.budget.budgets import ModelCall
from banyan_desktop.kernel.state.step_history import StepHistory
from banyan_desktop.kernel.state.step_records import AsideStep, CappedReplyStep, IntentStep, ReplyStep
from banyan_desktop.kernel.worker.protocols import Handle
from banyan_desktop.models.billing import BilledCall
from banyan_desktop.models.counting import CountedRequest, estimate, size_of
from banyan_desktop.models.loading import load_model
from banyan_desktop.models.messages import Model, ModelRequest, OutageError, Reply, UnreachableError, Usage
from banyan_desktop.settings.connections import ModelFacts, Price, Tier

# Opens the model of this name, or with no name that of the tier.
Models = Callable[[Tier, str | None], Awaitable[Model]]


async def call_model(handle: Handle, model: Model, request: ModelRequest) -> Reply:
    """Asks the model, within the budget. The caller records the reply, in a step that names the model."""
    facts = await load_model(model, handle.show_notice)
    call = _TaskCall(handle, model, request, await model.price(), facts)
    while True:
        reply = await _ask_through_outage(handle, call)
        is_cut_by_cap = reply.truncated and call.cap and reply.usage.output_tokens >= 0.9 * call.cap
        if not is_cut_by_cap or call.cap == facts.output:
            return reply
        assert call.cap
        cut = f"A reply was cut short at {call.cap:,} tokens by the budget, and is asked for again."
        handle.record(CappedReplyStep(cut, cut_at=call.cap, usage=reply.usage, model=model.name))


async def _ask_through_outage(handle: Handle, call: BilledCall) -> Reply:
    earlier = 0
    while True:
        try:
            return await call.ask()
        except (OutageError, UnreachableError) as outage:
            if not await handle.budget.wait_out_outage(outage, earlier):
                raise
            earlier += 1


class _TaskCall(BilledCall):
    def __init__(
        self, handle: Handle, model: Model, request: ModelRequest, price: Price | None, facts: ModelFacts
    ) -> None:
        size = size_of(request, _last_counted(handle, model))
        super().__init__(model, request, size, price, reasons=bool(facts.reasoning))
        self._handle, self._call = handle, ModelCall(model.name, price, size.at_most, facts.output or 0)
        self.cap: int | None = None

    async def reserve(self) -> int | None:
        self.cap = await self._handle.budget.reserve(self._call)
        return self.cap

    def note_cost(self, usage: Usage | None) -> None:
        self._handle.budget.note_cost(usage)

    def charge(self, usage: Usage) -> None:
        """Charges a request that failed. A reply is charged with the step that stores it."""
        self._handle.record(AsideStep("A reply could not be used.", usage=usage, model=self.model.name))

    def text(self, delta: str) -> None:
        self._handle.show_text(delta)

    def notice(self, message: str) -> None:
        self._handle.show_notice(message)

    def waiting(self, seconds: float, why: str) -> None:
        self._handle.budget.note_wait(seconds, why)


def estimate_outside_turn(steps: StepHistory, said: str) -> Usage:
    """Estimates an outside agent's usage. Its model read all that we saw, before each tool and at the end."""
    ended, context, read, written = steps.last_turn_end(), 0, 0, estimate(said)
    for step in steps:
        tokens = 0 if isinstance(step, AsideStep) else estimate(step.text)
        if ended is None or step.id > ended.id:
            read += context if isinstance(step, IntentStep) else 0
            written += tokens if isinstance(step, IntentStep | ReplyStep) else 0
        context += tokens
    return Usage(read + context, written, estimated_tokens=read + context + written)


def _last_counted(handle: Handle, model: Model) -> CountedRequest | None:
    step = handle.steps.last_measured_reply()
    if step is None or step.model != model.name or step.usage.estimated_tokens or not step.usage.input_tokens:
        return None
    assert step.sent
    return CountedRequest(step.sent.digest, step.sent.messages, step.usage.input_tokens)
