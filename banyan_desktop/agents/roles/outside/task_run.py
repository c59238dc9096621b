"""One task in an outside agent's hands. Its doings become steps, its requests Banyan's, and its result is verified."""

import asyncio
import hashlib
import json
import shlex
from contextlib import suppress
from typing import Any

from acp import schema

from banyan_desktop.agents.core.briefs import executor_brief, system_prompt
from banyan_desktop.agents.core.model_calls import Models, estimate_outside_turn
from banyan_desktop.agents.core.news import news
from banyan_desktop.agents.core.recall import ProjectMemory
from banyan_desktop.agents.core.tool import MAX_RESULT_CHARACTERS, ToolContext
from banyan_desktop.agents.loop.tool_calls import PreparedCall, perform
from banyan_desktop.agents.roles.outside.process import (
    AcpProcess,
    PermissionAsked,
    ProcessEnded,
    RecallAsked,
    SignInWanted,
)
from banyan_desktop.agents.tools.commands import Finish
from banyan_desktop.errors import BanyanError
from banyan_desktop.extensions.servers.sign_ins import SignInNeededError
from banyan_desktop.kernel.budget import budgets
from banyan_desktop.kernel.run.context import Suspended, TaskWithdrawn
from banyan_desktop.kernel.state.step_records import (
    AsideStep,
    IntentStep,
    MessageStep,
    PermissionStep,
    PromptStep,
    ReplyStep,
    ResultStep,
    Step,
    StepKind,
)
from banyan_desktop.kernel.worker.protocols import GaveUp, Handle
from banyan_desktop.models.messages import Usage
from banyan_desktop.settings.connections import Price
from banyan_desktop.settings.extensions import OutsideAgent
from banyan_desktop.store.leases import LeaseLostError
from banyan_desktop.text import truncate
from banyan_desktop.workspace.commands.policy import Effect

# The tool of Banyan's that each kind of call is like, for hooks, and its effect.
_KINDS = {
    **dict.fromkeys(("read", "search"), ("read_file", Effect.READ)),
    **dict.fromkeys(("edit", "delete", "move"), ("edit_file", Effect.EDIT)),
    "execute": ("run", Effect.COMMAND),
    "fetch": ("fetch", Effect.FETCH),
}
_AGAIN = "You were interrupted. Your changes so far are in the files. Go on."


class AcpTaskRun:
    def __init__(self, handle: Handle, agent: OutsideAgent, models: Models, memory: ProjectMemory) -> None:
        self._handle, self._agent, self._models, self._memory = handle, agent, models, memory
        self._name = handle.assignment.agent
        self._process: AcpProcess | None = None

    async def work(self) -> GaveUp | None:
        handle = self._handle
        self._process = handle.workspace.outside_agents.pop(self._name, None)
        try:
            while True:
                ended = handle.steps.last_turn_end()
                if ended and not any(map(_is_verdict, handle.steps.since(ended.id))):
                    context = ToolContext(handle, f"{ended.id}.0", self._memory, self._models)
                    if await perform(PreparedCall(context, Finish(summary=ended.text or "It gave no summary."))):
                        return None
                elif gave_up := await self._take_turn():
                    return gave_up
        except Suspended:
            if self._process:
                handle.workspace.outside_agents[self._name], self._process = self._process, None
            raise
        finally:
            if self._process:
                await self._stop(self._process)

    async def _stop(self, process: AcpProcess) -> None:
        """Ends the agent, and charges what it says that a cancelled turn has cost."""
        if (response := await process.close()) and response.usage:
            usage = Usage(max(response.usage.input_tokens, 0), max(response.usage.output_tokens, 0))
            with suppress(TaskWithdrawn, LeaseLostError):
                self._handle.record(AsideStep("Its turn was cancelled.", usage=usage, model=self._name))

    async def _take_turn(self) -> GaveUp | None:
        handle, process = self._handle, self._process
        if not process or process.is_gone or not process.is_busy:
            # What it will spend cannot be known, so a cap only keeps it from beginning.
            await handle.budget.reserve(budgets.ModelCall(self._name, Price(input=0, output=0), 0))
            process = await self._send_prompt()
        while True:
            match event := await process.next():
                case ProcessEnded(why):
                    raise BanyanError(f"The agent “{self._name}” stopped: {why}")
                case SignInWanted(why):
                    # A new process will read the new login.
                    self._process, needed = None, SignInNeededError(self._name, why, is_agent=True)
                    await process.close()
                    await handle.workspace.shell.close()
                    handle.questions.ask_to_sign_in("sign-in", needed)
                    raise needed
                case schema.PromptResponse():
                    process.acknowledge()
                    return await self._end_turn(process, event)
                case schema.AgentMessageChunk(content=schema.TextContentBlock(text=text)):
                    process.said += text[: MAX_RESULT_CHARACTERS - len(process.said)]
                    handle.show_text(text)
                case schema.ToolCallStart() | schema.ToolCallProgress():
                    await self._follow(process, event)
                case PermissionAsked(call, allowed) if not allowed.done():
                    is_allowed = await self._judge(process, self._known(process, call))
                    _answer(allowed, is_allowed)
                case RecallAsked(query, found) if not found.done():
                    text = await self._recall(query)
                    _answer(found, text)
            process.acknowledge()

    async def _send_prompt(self) -> AcpProcess:
        """Sends the agent what it has not been told. A new process is told again all that the last one was."""
        handle, memory = self._handle, self._memory
        if not any(step.is_outside_brief for step in handle.steps.all(PromptStep)):
            memories = await memory.offer(handle.assignment.objective, handle.assignment)
            brief = f"{system_prompt('outside')}\n{executor_brief(handle.assignment)}"
            handle.record(PromptStep(brief, is_outside_brief=True, memories=memories))
        for mail in handle.mail():
            handle.record(MessageStep(mail.text, mail_kind=mail.kind, mail_id=mail.id))
        if latest := await news(handle):
            handle.record(PromptStep("\n\n".join(latest.values()), told=list(latest)))
        ended, is_new = handle.steps.last_turn_end(), not self._process or self._process.is_gone
        steps = handle.steps if is_new or not ended else handle.steps.since(ended.id)
        told = [
            step.text + handle.redact(memory.quote(step.memories))
            for step in steps
            if step.kind == StepKind.PROMPT or _is_verdict(step)
        ]
        if not self._process or is_new:
            if handle.steps.intents:
                told.append(_AGAIN)
            await handle.workspace.shell.close()
            await handle.prepare_command()
            self._process = AcpProcess(handle.workspace, self._agent)
        self._process.prompt("\n\n".join(told))
        return self._process

    async def _end_turn(self, process: AcpProcess, response: schema.PromptResponse) -> GaveUp | None:
        used = response.usage
        usage = Usage(max(used.input_tokens, 0), max(used.output_tokens, 0)) if used else Usage()
        if not (usage.input_tokens or usage.output_tokens):
            usage = estimate_outside_turn(self._handle.steps, process.said)
        has_ended = response.stop_reason == "end_turn"
        await self._handle.workspace.keep_installed(None)
        tree = await self._handle.workspace.snapshot()
        self._handle.record(
            ReplyStep(process.said.strip(), turn_ended=has_ended, usage=usage, tree=tree, model=self._name)
        )
        process.said, process.is_busy = "", False
        if has_ended:
            return None
        return GaveUp(f"The agent “{self._name}” stopped: {response.stop_reason.replace('_', ' ')}.")

    def _known(self, process: AcpProcess, update: Any) -> dict[str, Any]:
        call = process.calls.setdefault(
            update.tool_call_id, {"key": f"{self._handle.steps[-1].id}/{len(process.calls)}"}
        )
        call |= {name: value for name, value in vars(update).items() if value}
        return call

    def _begin(self, process: AcpProcess, call: dict[str, Any]) -> None:
        if said := process.said.strip():
            self._handle.record(ReplyStep(said))
            self._handle.show_notice("")
        process.said = ""
        ToolContext(self._handle, call["key"]).begin(IntentStep(_activity(call), network=self._agent.network))

    async def _follow(self, process: AcpProcess, update: Any) -> None:
        call, handle = self._known(process, update), self._handle
        # A call is announced before its arguments are known, a command perhaps with its folder alone.
        if call.get("status", "pending") != "pending" or _input(call).keys() - {"cwd"}:
            self._begin(process, call)
        if call.get("status") in ("completed", "failed") and not call.get("is_over"):
            tool, effect = _KINDS.get(call.get("kind", ""), (self._name, Effect.TOOL))
            failed = call["status"] == "failed"
            tree = None if effect == Effect.READ else await handle.workspace.snapshot()
            handle.record(ResultStep(_content(call), key=call["key"], tool=tool, failed=failed, tree=tree))
            process.calls[update.tool_call_id] = {"key": call["key"], "is_over": True}
            result = handle.redact(_content(call))
            if reason := await handle.run_hooks("after_tool", tool=tool, arguments=_input(call), result=result):
                text = f"A hook objects, but the agent already has the result: {reason}"
                handle.record(AsideStep(text, warning=True))

    async def _judge(self, process: AcpProcess, call: dict[str, Any]) -> bool:
        """Decides a request for permission. It is known by its content, so an answer holds for a new process too."""
        handle, (tool, effect) = self._handle, _KINDS.get(call.get("kind", ""), (self._name, Effect.TOOL))
        given, subject = _input(call), _subject(call)
        if effect == Effect.TOOL:
            subject = f"{self._name}: {subject}"
        elif effect == Effect.COMMAND and self._agent.network:
            effect = Effect.NETWORK
        arguments = "" if tool == "run" else json.dumps(given, indent=2, ensure_ascii=False)
        preview = handle.redact(_content(call) or arguments)
        mark = hashlib.sha256(json.dumps([effect, subject, preview]).encode()).hexdigest()[:16]
        key = f"asked/{mark}/{sum(step.digest == mark for step in handle.steps.all(PermissionStep))}"
        self._begin(process, call)
        refusal = await handle.run_hooks("before_tool", tool=tool, arguments=given) or handle.permissions.permit(
            key, effect, subject, preview
        )
        text = f"Not allowed: {refusal.rstrip('.')}." if refusal else f"Allowed: {subject[:200]}"
        handle.record(PermissionStep(text, digest=mark), durable=not refusal)
        return not refusal

    async def _recall(self, query: str) -> str:
        try:
            found = await self._memory.recall(query)
        except BanyanError as error:
            return str(error)
        self._handle.record(AsideStep(f"Recalled {len(found)} for “{query[:200]}”.", memories=found))
        return self._handle.redact(self._memory.quote(found)).strip() or "No matching memories found."


def _is_verdict(step: Step) -> bool:
    return isinstance(step, ResultStep) and step.tool == Finish.name


def _answer(waiting: asyncio.Future[Any], answer: object) -> None:
    """Answers a question, unless the agent has withdrawn it meanwhile."""
    if not waiting.done():
        waiting.set_result(answer)


def _input(call: dict[str, Any]) -> dict[str, Any]:
    return given if isinstance(given := call.get("raw_input"), dict) else {}


def _subject(call: dict[str, Any]) -> str:
    given = _input(call)
    named = given.get("command") or given.get("url") or ", ".join(one.path for one in call.get("locations", ()))
    words = named if isinstance(named, list) else None
    return shlex.join(map(str, words)) if words else str(named or call.get("title", "a tool"))


def _activity(call: dict[str, Any]) -> str:
    verbs = {"read": "reading", "search": "searching", "execute": "running", "fetch": "fetching", "edit": "editing"}
    return f"{verbs.get(call.get('kind', ''), 'using')} {_subject(call)}"[:2000]


def _content(call: dict[str, Any]) -> str:
    texts = []
    for part in call.get("content", ()):
        match part:
            case schema.ContentToolCallContent(content=schema.TextContentBlock(text=text)):
                texts.append(text)
            case schema.FileEditToolCallContent():
                texts.append(f"{part.path}:\n{part.new_text}")
    return truncate("\n".join(texts), MAX_RESULT_CHARACTERS)
