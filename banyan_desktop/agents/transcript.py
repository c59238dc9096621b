"""A conversation with a model, rebuilt from journalled steps. Nothing is kept that a restart would lose."""

from dataclasses import asdict, replace
from itertools import takewhile

from banyan_desktop.agents.calls import call_model
from banyan_desktop.agents.remembering import ProjectMemory
from banyan_desktop.kernel.steps import Step, StepKind
from banyan_desktop.kernel.worker import Handle
from banyan_desktop.models.messages import Message, Model, Prompt, Reply, Request, ToolCall, ToolResult

# The characters left of each earlier result, the first and the second time that a request is too long.
_SHRUNK_TO = (2000, 200)


class Transcript:
    def __init__(self, handle: Handle, profile: str, memory: ProjectMemory | None = None) -> None:
        """If the task was begun under another profile, this one starts a conversation of its own, on the same files."""
        self._handle = handle
        self._profile = profile
        self._memory = memory
        openings = [(place, step.data["opens"]) for place, step in enumerate(handle.steps) if "opens" in step.data]
        self._start = openings[-1][0] if openings and openings[-1][1] == profile else len(handle.steps)

    @property
    def steps(self) -> list[Step]:
        return [step for step in self._handle.steps[self._start :] if step.kind != StepKind.ASIDE]

    def tell(self, text: str, *, tree: str | None = None, **data: object) -> None:
        opening = {} if self.steps else {"opens": self._profile}
        self._handle.record(Step(StepKind.PROMPT, text, {**data, **opening}, tree=tree))

    def messages(self, model: Model) -> list[Message]:
        messages: list[Message] = []
        room = None
        for step in reversed(self._handle.steps[self._start :]):
            match step.kind:
                case StepKind.PROMPT:
                    messages.append(Prompt(self._with_memories(step)))
                case StepKind.REPLY:
                    reply = reply_of(step)
                    # One model's signed reasoning means nothing to another, and its provider refuses it.
                    messages.append(reply if step.model == model.name else replace(reply, provider_state={}))
                case StepKind.RESULT if "call_id" in step.data:
                    text = _shortened(self._with_memories(step), room)
                    messages.append(ToolResult(step.data["call_id"], step.data["tool"], text))
                case StepKind.ASIDE if "shrinks" in step.data:
                    room = min(step.data["shrinks"], room or step.data["shrinks"])
        return messages[::-1]

    def shrink(self) -> bool:
        """Shortens the results so far. False once that cannot help."""
        latest = takewhile(lambda step: step.kind != StepKind.REPLY, reversed(self._handle.steps))
        tried = sum("shrinks" in step.data for step in latest)
        if tried == len(_SHRUNK_TO) or not any(step.kind == StepKind.RESULT for step in self.steps):
            return False
        text = "The request was too long for the model, so earlier results were shortened."
        self._handle.record(Step(StepKind.ASIDE, text, {"shrinks": _SHRUNK_TO[tried]}))
        return True

    async def hear(self, model: Model, request: Request) -> Step:
        """Asks the model within the task's limits, and journals the reply before anything acts on it."""
        reply = await call_model(self._handle, model, request)
        data = {name: value for name, value in asdict(replace(reply, text="")).items() if value and name != "usage"}
        self._handle.record(Step(StepKind.REPLY, reply.text, data, reply.usage, model=model.name))
        return self._handle.steps[-1]

    def _with_memories(self, step: Step) -> str:
        return step.text + (self._memory.quote(step.data.get("memories", ())) if self._memory else "")


def reply_of(step: Step) -> Reply:
    calls = tuple(ToolCall(**call) for call in step.data.get("calls", ()))
    return Reply(step.text, calls, step.usage, step.data.get("truncated", False), step.data.get("provider_state", {}))


def _shortened(text: str, room: int | None) -> str:
    if room is None or len(text) <= room:
        return text
    return f"{text[: room // 2]}\n[left out to save room; ask again for the part you need]\n{text[-room // 2 :]}"
