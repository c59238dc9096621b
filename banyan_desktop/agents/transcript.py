"""A conversation with a model, rebuilt from journalled steps. Nothing is kept that a restart would lose."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace

from banyan_desktop.agents.calls import call_model
from banyan_desktop.agents.context import room
from banyan_desktop.agents.context.entries import WORTH_A_POINTER, Entry, Part, Reader, entries
from banyan_desktop.agents.context.measure import Measure, Scale
from banyan_desktop.agents.remembering import ProjectMemory
from banyan_desktop.kernel.steps import Step, StepKind, Trail
from banyan_desktop.kernel.worker import Handle
from banyan_desktop.models.messages import ContextOverflowError, Model, Request, ToolSpec
from banyan_desktop.settings.connections import Effort

ASSUMED_WINDOW = 128_000

# Shares of what a request may take. Each rewrite costs the cached prefix, so it makes room for many steps.
_ENOUGH_AFTER_TRIMS, _LEFT_AFTER_ARCHIVING, _SPARED = 0.6, 0.45, 0.25
_AFTER_A_REFUSAL = 0.6
_REPLY_TOKENS, _LONG_REPLY_TOKENS = 8192, 32_768
# No tokenizer gets this many bytes into a token, and no window is as small as the second.
_MOST_BYTES_PER_TOKEN, _LEAST_WINDOW = 7, 512


class Transcript:
    def __init__(self, handle: Handle, profile: str, memory: ProjectMemory | None = None) -> None:
        """If the task was begun under another profile, this one starts a conversation of its own, on the same files."""
        self._handle, self._trail, self._profile, self._memory = handle, handle.steps, profile, memory
        self._scale: Scale | None = None

    @property
    def opening(self) -> Step | None:
        step = self._trail.latest("opens")
        return step if step and step.data["opens"] == self._profile else None

    @property
    def steps(self) -> list[Step]:
        return (
            [step for step in self._trail.since(self.opening.id) if step.kind != StepKind.ASIDE] if self.opening else []
        )

    def tell(self, text: str, *also: Step, tree: str | None = None, **data: object) -> None:
        opening = {} if self.opening else {"opens": self._profile}
        self._handle.record(Step(StepKind.PROMPT, text, {**data, **opening}, tree=tree), *also)

    async def window(self, model: Model) -> int:
        learnt = await self._learnt(model)
        return int(learnt.get("window") or (await model.facts()).window or ASSUMED_WINDOW)

    async def ask(self, model: Model, system: str, tools: Sequence[ToolSpec], effort: Effort = "") -> Step:
        """Sends the transcript, made to fit. Raises `ContextOverflowError` once nothing more can be left out."""
        facts, refusal = await model.facts(), ""
        while True:
            window = await self.window(model)
            for_reply = min(window // 4, facts.output or _REPLY_TOKENS, _LONG_REPLY_TOKENS)
            learnt, limit = await self._learnt(model), window - for_reply
            found, measure = await self._fitted(model, system, tools, min(limit, learnt.get("aim", limit)), window)
            if measure.total > limit or measure.total >= learnt.get("too_many", window):
                raise ContextOverflowError(
                    refusal
                    or f"The request needs about {measure.total:,} tokens, and the window of {model.name} has room for "
                    f"{limit:,}. Send less, serve the model with a larger window, or use the compact profile."
                )
            left = (window - measure.total) * 9 // 10
            longest = min(left, facts.output or _REPLY_TOKENS) if left < (facts.output or _LONG_REPLY_TOKENS) else None
            messages, asked = [entry.message for entry in found], effort if facts.reasoning is not False else ""
            try:
                return await self._hear(
                    model, Request(system, messages, tools, max_tokens=longest, effort=asked), found, measure
                )
            except ContextOverflowError as error:
                refusal = str(error)
                self._learn(model, facts.window, error.window or window, measure)

    async def hear(self, model: Model, request: Request) -> Step:
        """Sends a request that stands alone, and follows the prompt that was last told."""
        found = [Entry(self._trail[-1], Part.MESSAGES, message) for message in request.messages]
        return await self._hear(model, request, found, await self._measure(model, request.system, request.tools, found))

    async def archive_all(self, model: Model) -> bool:
        """False if that would save no room."""
        found = await self._entries(model)
        sizes = (await self._measure(model, "", (), found)).sizes
        return self._archive(found, sizes, sum(sizes), await self.window(model), to_the_end=True)

    async def _hear(self, model: Model, request: Request, found: list[Entry], measure: Measure) -> Step:
        """Journals the reply before anything acts on it."""
        reply = await call_model(self._handle, model, request)
        data = {name: value for name, value in asdict(replace(reply, text="")).items() if value and name != "usage"}
        known = bool((await model.facts()).window or (await self._learnt(model)).get("window"))
        data["sent"] = measure.summary(found) | {"window": await self.window(model), "assumed": not known}
        self._handle.record(Step(StepKind.REPLY, reply.text, data, reply.usage, model=model.name))
        step, read = self._trail[-1], reply.usage.input_tokens
        warned = any(one.data["cut_by"] == model.name for one in self._trail.having("cut_by"))
        if _LEAST_WINDOW <= read < measure.bytes / _MOST_BYTES_PER_TOKEN and not measure.exact and not warned:
            warning = (
                f"Warning: about {measure.total:,} tokens were sent, and the server counted {read:,}. It may be "
                f"truncating the prompt silently. Serve {model.name} with a larger context window, or state its window "
                "in Settings or with “banyan model set”."
            )
            self._handle.record(Step(StepKind.ASIDE, warning, {"cut_by": model.name, "warning": True}))
        return step

    async def _fitted(
        self, model: Model, system: str, tools: Sequence[ToolSpec], limit: int, window: int
    ) -> tuple[list[Entry], Measure]:
        async def look(trims: Mapping[int, int] | None = None) -> tuple[list[Entry], Measure]:
            found = await self._entries(model, trims)
            return found, await self._measure(model, system, tools, found)

        found, measure = await look()
        if measure.total <= limit:
            return found, measure
        fixed = measure.total - sum(measure.sizes)
        trims: dict[int, int] = {}
        # Shortening a result brings out the repeat that pointed to it.
        while more := room.needless(found, measure.sizes, (limit - fixed) * _SPARED).items() - trims.items():
            trims |= more
            found, measure = await look(trims)
        self._trim(trims)
        if measure.total - fixed > (limit - fixed) * _ENOUGH_AFTER_TRIMS:
            wanted = measure.total - fixed - (limit - fixed) * _LEFT_AFTER_ARCHIVING
            self._archive(found, measure.sizes, wanted, window, to_the_end=False)
            found, measure = await look()
        trims = {}
        while measure.total > limit and (halved := self._halved(found, trims)):
            trims |= halved
            found, measure = await look(trims)
        self._trim(trims)
        # What is left is the last reply itself, such as one that wrote a large file.
        if measure.total > limit and self._archive(found, measure.sizes, measure.total, window, to_the_end=True):
            return await self._fitted(model, system, tools, limit, window)
        return found, measure

    def _halved(self, found: list[Entry], trims: Mapping[int, int]) -> dict[int, int]:
        """The longest text that may be shortened. What the agent is working on now may not."""
        request = self._request()
        lengths = {
            entry.step.id: trims.get(entry.step.id) or min(len(entry.message.text), len(entry.step.text))
            for entry in found
            if entry.part in (Part.RESULTS, Part.MESSAGES) and entry.step.id not in request
        }
        longest = max(lengths, key=lengths.__getitem__, default=0)
        return {longest: lengths[longest] // 2} if lengths.get(longest, 0) > 2 * room.BULK_LEFT else {}

    def _trim(self, trims: Mapping[int, int]) -> None:
        if trims:
            text = f"Shortened {len(trims):,} earlier result{'s' * (len(trims) > 1)} to save room."
            self._handle.record(Step(StepKind.ASIDE, text, {"trims": [list(one) for one in trims.items()]}))

    def _archive(self, found: list[Entry], sizes: list[int], wanted: float, window: int, *, to_the_end: bool) -> bool:
        if not self.opening:
            return False
        binding = [step.id for step in self._trail.having("binds") if step.id > self.opening.id]
        pinned = {self.opening.id, *self._request(), *([] if self._handle.assignment.converses else binding)}
        movable = [
            (one, size)
            for one, size in zip(found, sizes, strict=True)
            if one.part != Part.ARCHIVE and one.step.id not in pinned
        ]
        span = room.span_to_archive(
            [one for one, _ in movable], [size for _, size in movable], wanted, to_the_end=to_the_end
        )
        if not span:
            return False
        earlier = self._trail.latest("archive")
        first_live = max(span[-1].step.id + 1, earlier.data["archive"] if earlier else 0)
        keeps = sorted(
            one.step.id for one in found if one.part == Part.MESSAGES and one.step.id < first_live and one not in span
        )
        mark = room.archive_mark(self._trail, [one.step for one in span], first_live, keeps, window)
        saves = (
            sum(len(one.message.text) + len(str(one.step.data.get("calls", ""))) for one in span)
            > len(mark.data["card"]) + WORTH_A_POINTER
        )
        if saves:
            self._handle.record(mark)
        return saves

    def _request(self) -> list[int]:
        """The steps that say what is wanted now."""
        if not self._handle.assignment.converses:
            return [self.opening.id] if self.opening else []
        said = self._trail.latest("said")
        return [said.id] if said and not is_over(self._trail) else []

    async def _entries(self, model: Model, trims: Mapping[int, int] | None = None) -> list[Entry]:
        def quote(step: Step) -> str:
            references = step.data.get("memories")
            return self._handle.redact(self._memory.quote(references)) if references and self._memory else ""

        reader = Reader(model.name, quote, self._handle.image if (await model.facts()).images else None)
        return entries(self._trail, self.opening.id, reader, trims) if self.opening else []

    async def _measure(self, model: Model, system: str, tools: Sequence[ToolSpec], found: list[Entry]) -> Measure:
        if self._scale is None or self._scale.model is not model:
            self._scale = Scale(model)
        return await self._scale.measure(system, tools, found, self._trail.latest("sent"))

    async def _learnt(self, model: Model) -> dict[str, int]:
        """From a refusal. It lapses when the model's window is stated or served differently."""
        about = [model.name, (await model.facts()).window]
        return next(
            (step.data for step in reversed(self._trail.having("refused")) if step.data["refused"] == about), {}
        )

    def _learn(self, model: Model, believed: int | None, window: int, sent: Measure) -> None:
        data: dict[str, object] = {"refused": [model.name, believed], "too_many": sent.total}
        if sent.total <= window:
            # The window does not explain the refusal: it is not known, or our count was too low.
            data["aim"] = sent.total - round(sum(sent.sizes) * (1 - _AFTER_A_REFUSAL))
        data |= {"window": window} if window != ASSUMED_WINDOW or believed else {}
        text = "The request was too long for the model, and is sent again smaller."
        self._handle.record(Step(StepKind.ASIDE, text, data))


def is_over(trail: Trail) -> bool:
    """Whether an agent that ends with a plain reply has nothing more to do."""
    for step in reversed(trail):
        if "stopped" in step.data or "ends" in step.data:
            return True
        if step.kind in (StepKind.REPLY, StepKind.PROMPT):
            return step.kind == StepKind.REPLY and not step.data.get("calls")
    return True
