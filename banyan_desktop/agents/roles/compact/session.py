"""Every question and action has a name. After a restart the work replays from its start, and the journal answers."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TypeVar

from banyan_desktop.agents.context.entries import reply_of
from banyan_desktop.agents.core.briefs import system_prompt
from banyan_desktop.agents.core.recall import ProjectMemory
from banyan_desktop.agents.core.tool import Tool, ToolContext
from banyan_desktop.agents.loop.role import quote_instructions
from banyan_desktop.agents.loop.tool_calls import PreparedCall, perform
from banyan_desktop.agents.loop.transcript import Transcript
from banyan_desktop.agents.tools.commands import RunCommand
from banyan_desktop.errors import BanyanError
from banyan_desktop.kernel.state.step_records import MessageStep, PromptStep, ReplyStep, ResultStep, Step
from banyan_desktop.kernel.worker.protocols import Handle
from banyan_desktop.models.messages import FenceShape, JsonShape, Model, ModelRequest, Prompt, Reply

MAX_TRIES = 3
# Every token of a prompt costs a small model time and attention.
MEMORY_TOKENS = 300
_INSTRUCTION_CHARACTERS = 1000
# A weak model that decodes greedily gives the same wrong answer again, unless it is held to another shape.
_TEMPERATURE_AFTER_FAILURE = 0.7
_TRIAL_SECONDS = 60
_CANNOT_RUN = re.compile(r"\[exit code 12[67]\]\Z|No module named '?(pytest|yaml|tomllib)\b")

_Answer = TypeVar("_Answer")


class CannotGoOn(BanyanError):
    """Ends the task, with a reason for the user."""


class UnusableReplyError(Exception):
    """Why a reply cannot be used, in words for the model."""


@dataclass(frozen=True)
class CommandResult:
    """A command, tried on the files as they are."""

    output: str
    runs: bool
    # None if it was not allowed, or took too long.
    passes: bool | None


class ReplayableSession:
    def __init__(self, handle: Handle, model: Model, memory: ProjectMemory) -> None:
        self.handle = handle
        self._model = model
        self._memory = memory
        self._transcript = Transcript(handle, "compact")

    async def begin(self, request: str, background: str = "") -> None:
        if not self._transcript.steps:
            memories = await self._memory.offer(request, self.handle.assignment, MEMORY_TOKENS)
            self._transcript.add_prompt(PromptStep(f"{request}\n\n{background}".strip(), memories=memories))

    def recall(self, name: str) -> ResultStep | None:
        """Returns the result that the action of this name had, if it was done before."""
        key = self._key(name)
        return next((step for step in self._transcript.steps if isinstance(step, ResultStep) and step.key == key), None)

    def record(self, name: str, result: ResultStep) -> None:
        self.handle.record(replace(result, key=self._key(name)))

    async def run(self, name: str, tool: Tool) -> ResultStep:
        result = await self.run_final(name, tool)
        assert result
        return result

    async def run_final(self, name: str, tool: Tool) -> ResultStep | None:
        """Runs a tool once, and returns its result, or None if it ended the task."""
        if not self.recall(name):
            await perform(PreparedCall(ToolContext(self.handle, self._key(name)), tool))
        return self.recall(name)

    async def try_command(self, command: str) -> CommandResult:
        output = (await self.run(f"try/{command}", RunCommand(command=command, timeout=_TRIAL_SECONDS))).text
        ending = re.search(r"\[exit code (-?\d+)\]\Z", output)
        return CommandResult(output, not _CANNOT_RUN.search(output), ending[1] == "0" if ending else None)

    async def ask(
        self,
        name: str,
        role: str,
        prompt: str,
        shapes: Sequence[JsonShape | FenceShape],
        accept: Callable[[Reply], _Answer],
        *,
        after_failure: bool = False,
    ) -> _Answer:
        """Asks until `accept` takes a reply, in each of `shapes` by turns.

        Each try stands alone, since a weak model copies its earlier replies.
        """
        complaint = ""
        # The notes come first, as a weak model does what it read last.
        notes = self.handle.redact(self._memory.quote(self._transcript.steps[0].memories).strip())
        instructions = [
            text for _, text in quote_instructions(self.handle.extensions.setup, "", _INSTRUCTION_CHARACTERS)
        ]
        notes = "\n\n".join(filter(None, [*instructions, notes]))
        for mail in self.handle.mail():
            self._transcript.add_prompt(MessageStep(mail.text, mail_kind=mail.kind, mail_id=mail.id, is_note=True))
        # What the user wrote to it, or said on going back to a step.
        prompts_so_far = (step for step in self._transcript.steps if isinstance(step, PromptStep | MessageStep))
        prompt = "\n\n".join([prompt, *(step.text for step in prompts_so_far if step.is_note)])
        for number in range(MAX_TRIES):
            key = self._key(f"{name}/{number}")
            text = f"{prompt}\n\nYour last reply could not be used: {complaint}" if complaint else prompt
            temperature = _TEMPERATURE_AFTER_FAILURE if number >= len(shapes) or after_failure else None
            shape = shapes[number % len(shapes)]
            prompts = [Prompt(f"{notes}\n\n{text}" if notes else text)]
            request = ModelRequest(system_prompt(role), prompts, shape=shape, temperature=temperature)
            try:
                return accept(reply_of(self._reply(key) or await self._send(key, text, request)))
            except UnusableReplyError as problem:
                complaint = str(problem)
        raise CannotGoOn(
            f"The model gave no usable reply in {MAX_TRIES} tries. The last time: {complaint} "
            "Say more exactly what should change in which file, or use a larger model."
        )

    async def _send(self, key: str, text: str, request: ModelRequest) -> ReplyStep:
        if not _asks(self._transcript.steps[-1], key):
            self._transcript.add_prompt(PromptStep(text, key=key))
        return await self._transcript.send_standalone(self._model, request)

    def _reply(self, key: str) -> ReplyStep | None:
        pairs = pairwise(self._transcript.steps)
        return next((b for a, b in pairs if _asks(a, key) and isinstance(b, ReplyStep)), None)

    def _key(self, name: str) -> str:
        # A round that changes profile and back has two sessions, which must not share approvals or verdicts.
        return f"{self._transcript.steps[0].id}/{name}"


def _asks(step: Step, key: str) -> bool:
    return isinstance(step, PromptStep) and step.key == key


def failure_of(result: ResultStep) -> str | None:
    return result.text.removeprefix("Error: ") if result.failed else None
