"""A conversation with a model, rebuilt from journalled steps. Nothing is kept that a restart would lose."""

from dataclasses import asdict, replace

from banyan_desktop.agents.remembering import ProjectMemory
from banyan_desktop.kernel.steps import Step, StepKind
from banyan_desktop.kernel.worker import Handle
from banyan_desktop.models.messages import Message, Model, Prompt, Reply, Request, ToolCall, ToolResult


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
        return self._handle.steps[self._start :]

    def tell(self, text: str, **data: object) -> None:
        opening = {} if self.steps else {"opens": self._profile}
        self._handle.record(Step(StepKind.PROMPT, text, {**data, **opening}))

    def messages(self) -> list[Message]:
        messages: list[Message] = []
        for step in self.steps:
            match step.kind:
                case StepKind.PROMPT:
                    messages.append(Prompt(self._with_memories(step)))
                case StepKind.REPLY:
                    messages.append(reply_of(step))
                case StepKind.RESULT if "call_id" in step.data:
                    messages.append(ToolResult(step.data["call_id"], step.data["tool"], self._with_memories(step)))
        return messages

    async def hear(self, model: Model, request: Request) -> Step:
        """Asks the model within the task's limits, and journals the reply before anything acts on it."""
        self._handle.reserve()
        reply = await model.reply(request, self._handle)
        data = {name: value for name, value in asdict(replace(reply, text="")).items() if value and name != "usage"}
        self._handle.record(Step(StepKind.REPLY, reply.text, data, reply.usage))
        return self._handle.steps[-1]

    def _with_memories(self, step: Step) -> str:
        return step.text + (self._memory.quote(step.data.get("memories", ())) if self._memory else "")


def reply_of(step: Step) -> Reply:
    calls = tuple(ToolCall(**call) for call in step.data.get("calls", ()))
    return Reply(step.text, calls, step.usage, step.data.get("truncated", False), step.data.get("provider_state", {}))
