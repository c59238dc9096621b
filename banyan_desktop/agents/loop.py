"""The agent loop: finish the calls of the last reply, ask the model, repeat. It starts wherever the journal ends."""

from collections.abc import Sequence
from itertools import takewhile

from pydantic import ValidationError

from banyan_desktop.agents.calls import Models
from banyan_desktop.agents.news import news
from banyan_desktop.agents.remembering import ProjectMemory
from banyan_desktop.agents.tools import Finished, Noted, Tool, ToolError, Use, arguments_of, spec_of
from banyan_desktop.agents.transcript import Transcript, reply_of
from banyan_desktop.kernel.growth import Objection
from banyan_desktop.kernel.steps import Step, StepKind
from banyan_desktop.kernel.worker import GaveUp, Handle
from banyan_desktop.models.messages import ContextOverflowError, Request, ToolCall
from banyan_desktop.settings.config import explain
from banyan_desktop.workspace.files import FileError
from banyan_desktop.workspace.git import GitError

# Replies in a row that called no tool, or none that could be understood.
MAX_USELESS_REPLIES = 5


async def converse(
    handle: Handle, models: Models, memory: ProjectMemory, *, system: str, brief: str, tools: Sequence[type[Tool]]
) -> GaveUp | None:
    """The last of `tools` is the one that ends the work."""
    model = await models(handle.assignment.tier, handle.assignment.model)
    transcript = Transcript(handle, "full", memory)
    if not transcript.steps:
        assignment = handle.assignment
        memories, known = await memory.offer(assignment.objective, assignment), await news(handle)
        memories += await memory.template() if assignment.plans_goal else []
        transcript.tell("\n\n".join([brief, *known.values()]), memories=memories, told=list(known))
    while True:
        for key, call in _unanswered(transcript.steps):
            if await _answer(Use(handle, key, memory, models), call, tools):
                return None
        if _useless_replies(transcript.steps) >= MAX_USELESS_REPLIES:
            last = transcript.steps[-1].text[:500]
            return GaveUp(f"The model made no usable tool call in {MAX_USELESS_REPLIES} replies. The last: {last}")
        idle = transcript.steps[-1].kind == StepKind.REPLY
        if latest := await news(handle, wait=idle):
            transcript.tell("\n\n".join(latest.values()), tree=await handle.desk.snapshot(), told=list(latest))
        elif idle:
            transcript.tell(f"Nobody reads plain replies. Go on with a tool, and end by calling {tools[-1].name}.")
        try:
            await transcript.hear(model, Request(system, transcript.messages(model), [spec_of(one) for one in tools]))
        except ContextOverflowError as error:
            if not transcript.shrink():
                return GaveUp(str(error), too_big=True)


async def perform(use: Use, tool: Tool, **data: object) -> Finished | None:
    """Uses a tool and journals its result, together with the files as it left them."""
    try:
        outcome = await tool.use(use)
    except (ToolError, Objection, FileError, GitError) as error:
        outcome, data = f"Error: {error}", {**data, "failed": True}
    if isinstance(outcome, Finished):
        return outcome
    if isinstance(outcome, Noted):
        data |= outcome.data
        outcome = outcome.text
    tree = None
    try:
        tree = await use.handle.desk.snapshot() if tool.may_write else None
    except GitError as error:
        outcome += f"\nError: the files cannot be saved as they are now. {error}"
    use.handle.record(Step(StepKind.RESULT, outcome, {"key": use.key, "tool": tool.name, **data}, tree=tree))
    return None


async def _answer(use: Use, call: ToolCall, tools: Sequence[type[Tool]]) -> Finished | None:
    try:
        kind = next((tool for tool in tools if tool.name == call.name), None)
        if kind is None:
            raise ToolError(f"There is no tool “{call.name}”. Use one of: {', '.join(tool.name for tool in tools)}.")
        tool = kind.model_validate(arguments_of(call.arguments))
    except (ToolError, ValidationError) as error:
        problem = explain(error) if isinstance(error, ValidationError) else error
        data = {"key": use.key, "tool": call.name, "call_id": call.id, "failed": True, "malformed": True}
        use.handle.record(Step(StepKind.RESULT, f"Error: {problem}", data))
        return None
    return await perform(use, tool, call_id=call.id)


def _unanswered(steps: list[Step]) -> list[tuple[str, ToolCall]]:
    reply = next((step for step in reversed(steps) if step.kind == StepKind.REPLY), None)
    if reply is None:
        return []
    answered = {step.data["key"] for step in steps if step.kind == StepKind.RESULT}
    calls = [(f"{reply.id}.{number}", call) for number, call in enumerate(reply_of(reply).calls)]
    return [(key, call) for key, call in calls if key not in answered]


def _useless_replies(steps: list[Step]) -> int:
    """Counts replies since the one that last led to a tool being used."""
    recent = list(takewhile(lambda step: step.kind != StepKind.RESULT or "malformed" in step.data, reversed(steps)))
    return sum(step.kind == StepKind.REPLY for step in recent)
