"""One paid call of a model: its cost is set aside first, and whatever it cost is recorded, usable or not."""

import json
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace

from banyan_desktop.agents.context.measure import IMAGE_TOKENS
from banyan_desktop.kernel.budgets import Call
from banyan_desktop.kernel.steps import Step, StepKind
from banyan_desktop.kernel.worker import Handle
from banyan_desktop.models.messages import Message, Model, OutageError, Prompt, Reply, Request, Usage
from banyan_desktop.settings.connections import Tier

# Opens the model of this name, or with no name that of the tier.
Models = Callable[[Tier, str | None], Awaitable[Model]]
# Both are below what tokenizers give for prose and code, so that a guess errs on the dear side.
_BYTES_PER_TOKEN, _BYTES_PER_TOKEN_OF_OURS = 2, 3


async def call_model(handle: Handle, model: Model, request: Request) -> Reply:
    """The caller records the reply, in a step that names the model."""
    listener = _Listener(handle, Call(model.name, await model.price(), input_tokens(request)), request.max_tokens)
    outages = 0
    while True:
        try:
            reply = await model.reply(replace(request, max_tokens=await listener.allowance()), listener)
        except OutageError as outage:
            if not await handle.outlast(str(outage), outages):
                raise
            outages += 1
            continue
        if not (reply.truncated and listener.cap and reply.usage.output_tokens >= 0.9 * listener.cap):
            return reply
        cut = f"A reply was cut short at {listener.cap:,} tokens by the budget, and is asked for again."
        handle.record(Step(StepKind.ASIDE, cut, {"cut_at": listener.cap}, reply.usage, model=model.name))


@dataclass
class _Listener:
    handle: Handle
    call: Call
    own_limit: int | None
    cap: int | None = None

    def text(self, delta: str) -> None:
        self.handle.text(delta)

    def notice(self, message: str) -> None:
        self.handle.notice(message)

    def waiting(self, seconds: float, why: str) -> None:
        self.handle.waiting(seconds, why)

    def discarded(self, usage: Usage) -> None:
        self.handle.record(Step(StepKind.ASIDE, "A reply could not be used.", usage=usage, model=self.call.model))

    async def allowance(self) -> int | None:
        self.cap = await self.handle.reserve(self.call)
        return min(filter(None, (self.cap, self.own_limit)), default=None)


def input_tokens(request: Request) -> int:
    """What the provider counted last time, and a guess for what is new."""
    new = 0
    for message in reversed(request.messages):
        if isinstance(message, Reply) and message.usage.input_tokens:
            return message.usage.input_tokens + message.usage.output_tokens + new // _BYTES_PER_TOKEN
        new += _size(message)
    ours = len(request.system) + len(json.dumps([vars(tool) for tool in request.tools]))
    return new // _BYTES_PER_TOKEN + ours // _BYTES_PER_TOKEN_OF_OURS


def _size(message: Message) -> int:
    calls = message.calls if isinstance(message, Reply) else ()
    images = len(message.images) * IMAGE_TOKENS * _BYTES_PER_TOKEN if isinstance(message, Prompt) else 0
    texts = (message.text, *(one.arguments for one in calls))
    return images + sum(len(text.encode(errors="replace")) + 16 for text in texts)
