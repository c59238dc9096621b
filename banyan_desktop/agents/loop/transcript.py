"""A conversation with a model, rebuilt from stored steps. Nothing is kept that a restart would lose."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import takewhile

from banyan_desktop.agents.context.entries import PromptEntry, PromptPart, Recipient
from banyan_desktop.agents.context.fitting import LEAST_ECONOMISED, Fitting
from banyan_desktop.agents.context.measure import Measure, TokenCounter
from banyan_desktop.agents.core.model_calls import call_model
from banyan_desktop.agents.core.recall import ProjectMemory
from banyan_desktop.kernel.state.step_history import StepHistory
from banyan_desktop.kernel.state.step_records import (
    AsideStep,
    AttachmentStep,
    MessageStep,
    OverflowStep,
    PromptStep,
    ReplyStep,
    ResultStep,
    Step,
    StopStep,
    TruncationStep,
    TurnEndStep,
)
from banyan_desktop.kernel.worker.protocols import Handle
from banyan_desktop.models.counting import digest
from banyan_desktop.models.loading import LateNotice
from banyan_desktop.models.messages import ContextOverflowError, ImageRefusedError, Model, ModelRequest, ToolSpec
from banyan_desktop.settings.connections import Effort

ASSUMED_WINDOW = 128_000

# The share of the messages that is left.
_AFTER_A_REFUSAL = 0.6
_REPLY_TOKENS, _LONG_REPLY_TOKENS = 8192, 32_768
# No tokenizer gets this many bytes into a token, and no window is as small as the second.
_MOST_BYTES_PER_TOKEN, _LEAST_WINDOW = 7, 512
_LEAST_SERVED_WINDOW = 2048
# A request may cost so much that what is left under the caps would pay for this many like it.
_STEPS_TO_AFFORD = 60
_MOST_OPEN_MESSAGES, _LONGEST_OPEN_MESSAGE = 3, 8000
_RECENT_REPLIES = 3


class Transcript:
    def __init__(self, handle: Handle, profile: str, memory: ProjectMemory | None = None) -> None:
        """Opens a profile's transcript. One that was begun under another profile starts afresh, on the same files."""
        self._handle, self._history, self._profile, self._memory = handle, handle.steps, profile, memory
        self._counter: TokenCounter | None = None

    @property
    def opening(self) -> Step | None:
        step = self._history.opening
        return step if step and step.opens == self._profile else None

    @property
    def steps(self) -> list[Step]:
        return (
            [step for step in self._history.since(self.opening.id) if not isinstance(step, AsideStep)]
            if self.opening
            else []
        )

    def add_prompt(self, prompt: PromptStep | MessageStep, *also: Step) -> None:
        """Records a prompt, as the transcript's opening if it has none."""
        self._handle.record(prompt if self.opening else replace(prompt, opens=self._profile), *also)

    async def window(self, model: Model) -> int:
        return await self._known_window(model) or ASSUMED_WINDOW

    async def ask(
        self, model: Model, system: str, tools_for: Callable[[int], Sequence[ToolSpec]], effort: Effort
    ) -> ReplyStep:
        """Sends the transcript, made to fit. Raises `ContextOverflowError` once nothing more can be left out."""
        facts, refusal = await model.facts(), ""
        while True:
            window = await self.window(model)
            for_reply = min(window // 4, facts.output or _REPLY_TOKENS, _LONG_REPLY_TOKENS)
            overflow, limit = await self._last_overflow(model), window - for_reply
            fitting = replace(await self._fitting(model, window), system=system, tools=(tools := tools_for(window)))
            found, measure = await fitting.fit(min(limit, overflow.aim) if overflow and overflow.aim else limit)
            if measure.total > LEAST_ECONOMISED and await fitting.economise(found, measure, await self._afford(model)):
                found, measure = await fitting.fit(limit)
            if measure.total > limit or measure.total >= (overflow.too_many if overflow else window):
                raise ContextOverflowError(
                    refusal
                    or f"The request needs about {measure.total:,} tokens, and the window of {model.name} has room for "
                    f"{limit:,}. Send less, serve the model with a larger window, or use the compact profile."
                )
            left = (window - measure.total) * 9 // 10
            longest = min(left, facts.output or _REPLY_TOKENS) if left < (facts.output or _LONG_REPLY_TOKENS) else None
            messages, asked = [entry.message for entry in found], effort if facts.reasoning is not False else ""
            try:
                return await self._send(
                    model, ModelRequest(system, messages, tools, max_tokens=longest, effort=asked), found, measure
                )
            except ContextOverflowError as error:
                refusal = str(error)
                self._record_overflow(model, facts.window, error.window or window, measure)
            except ImageRefusedError as error:
                if not (shown := [entry for entry in found if entry.images]):
                    raise
                fitting.drop_images(shown, f"The request is sent again without its images. {error}", warning=True)

    async def send_standalone(self, model: Model, request: ModelRequest) -> ReplyStep:
        """Sends a request that stands alone, and follows the prompt that was last told."""
        found = [PromptEntry(self._history[-1], PromptPart.MESSAGES, message) for message in request.messages]
        # The embedded model is loaded to count.
        with LateNotice(self._handle.show_notice, "Loading the model…"):
            measure = await self._counter_for(model).measure(
                request.system, request.tools, found, self._history.last_measured_reply()
            )
        return await self._send(model, request, found, measure)

    async def archive_all(self, model: Model) -> bool:
        """Archives every step that may be. Returns False if that would save no room."""
        if not self.opening:
            return False
        fitting = await self._fitting(model, await self.window(model))
        found, measure = await fitting.build()
        return fitting.archive(found, measure, measure.total, to_the_end=True)

    async def _send(self, model: Model, request: ModelRequest, found: list[PromptEntry], measure: Measure) -> ReplyStep:
        """Stores the reply before anything acts on it."""
        reply = await call_model(self._handle, model, request)
        known = await self._known_window(model)
        read = reply.usage.input_tokens
        read_little = _LEAST_WINDOW <= read < measure.bytes / _MOST_BYTES_PER_TOKEN and not measure.exact
        if read_little and not known and (window := _window_filled_by(read)):
            cut = (
                f"{model.name} read only {read:,} of about {measure.total:,} tokens, so its reply is not used. Serve "
                "it with a larger context window, or state its window in Settings or with “banyan model set”."
            )
            self._handle.record(AsideStep(cut, warning=True, usage=reply.usage, model=model.name))
            raise ContextOverflowError(cut, window)
        step = ReplyStep(
            reply.text,
            usage=reply.usage,
            model=model.name,
            calls=reply.calls,
            truncated=reply.truncated,
            provider_state=reply.provider_state,
            sent=measure.summary(found, known or ASSUMED_WINDOW, digest(request), assumed=not known),
        )
        self._handle.record(step)
        if read_little and not any(one.cut_by == model.name for one in self._history.all(TruncationStep)):
            warning = (
                f"Warning: about {measure.total:,} tokens were sent, and the server counted {read:,}. It may be "
                f"truncating the prompt silently. Serve {model.name} with a larger context window, or state its window "
                "in Settings or with “banyan model set”."
            )
            self._handle.record(TruncationStep(warning, cut_by=model.name, warning=True))
        return self._history.all(ReplyStep)[-1]

    async def _afford(self, model: Model) -> float:
        """Returns the tokens that a request may have, going by how much of the latest came from the cache."""
        recent = [step.usage for step in self._history.all(ReplyStep)[-_RECENT_REPLIES:] if step.usage.input_tokens]
        if len(recent) < _RECENT_REPLIES:
            return math.inf
        # The best of them, since the request after a trim or a pause is cached less than those that follow it.
        weight = min(max(usage.input_tokens - usage.discounted_tokens, 1) / usage.input_tokens for usage in recent)
        return self._handle.budget.tokens_left(model.name, await model.price()) / _STEPS_TO_AFFORD / weight

    def _request(self) -> list[int]:
        """Returns the steps that say what is wanted now."""
        if not self._handle.assignment.is_assistant:
            return [self.opening.id] if self.opening else []
        if not (said := self._history.all(MessageStep)[-_MOST_OPEN_MESSAGES:]) or is_over(self._history):
            return []
        # “Go on”, or a note in the middle of a turn, leaves the messages before it open.
        earlier = takewhile(lambda step: step.id < said[-1].id, self._history.since(said[0].id))
        answered_at = max((step.id for step in earlier if _ends_an_answer(step)), default=0)
        still_open = [one.id for one in said[:-1] if one.id > answered_at and len(one.text) <= _LONGEST_OPEN_MESSAGE]
        return [*still_open, said[-1].id]

    async def _fitting(self, model: Model, window: int) -> Fitting:
        def quote(step: Step) -> str:
            return self._handle.redact(self._memory.quote(step.memories)) if step.memories and self._memory else ""

        assert self.opening
        recipient = Recipient(model.name, quote, self._handle.image if (await model.facts()).images else None)
        is_task = not self._handle.assignment.is_assistant
        return Fitting(
            self._handle, self._counter_for(model), recipient, self.opening.id, self._request(), is_task, window
        )

    def _counter_for(self, model: Model) -> TokenCounter:
        if self._counter is None or self._counter.model is not model:
            self._counter = TokenCounter(model)
        return self._counter

    async def _known_window(self, model: Model) -> int | None:
        overflow = await self._last_overflow(model)
        return overflow.window if overflow and overflow.window else (await model.facts()).window

    async def _last_overflow(self, model: Model) -> OverflowStep | None:
        """Returns what the model's last refusal showed. That lapses when its window is stated or served differently."""
        about = (model.name, (await model.facts()).window)
        return next((step for step in reversed(self._history.all(OverflowStep)) if step.refused == about), None)

    def _record_overflow(self, model: Model, believed: int | None, window: int, sent: Measure) -> None:
        aim = None
        if sent.total <= window:
            # The window does not explain the refusal: it is not known, or our count was too low.
            aim = sent.total - round(sum(sent.sizes) * (1 - _AFTER_A_REFUSAL))
        known = window if window != ASSUMED_WINDOW or believed else None
        text = "The request was too long for the model, and is sent again smaller."
        self._handle.record(
            OverflowStep(text, refused=(model.name, believed), too_many=sent.total, aim=aim, window=known)
        )


def _window_filled_by(tokens: int) -> int | None:
    """Guesses the window of a server that cut a prompt silently: it counts just about a power of two."""
    window = 1 << (tokens - 1).bit_length()
    return window if window >= _LEAST_SERVED_WINDOW and tokens >= 0.99 * window else None


def is_over(history: StepHistory) -> bool:
    """Tells whether an agent that ends with a plain reply has nothing more to do."""
    for step in reversed(history):
        match step:
            case StopStep() | TurnEndStep() | ResultStep(ends_turn=True):
                return True
            case ReplyStep():
                return not step.calls
            case PromptStep() | MessageStep() | AttachmentStep():
                return False
    return True


def _ends_an_answer(step: Step) -> bool:
    return (isinstance(step, ReplyStep) and not step.calls) or (isinstance(step, ResultStep) and step.ends_turn)
