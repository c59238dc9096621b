"""Answers a reply's calls. Those whose paths do not conflict run together, and their results are stored as one."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from pydantic import ValidationError

from banyan_desktop.agents.core.tool import Finished, PathAccess, Tool, ToolContext, ToolError, arguments_of
from banyan_desktop.agents.loop.diagnostics import EditCheck
from banyan_desktop.kernel.run.context import AgentRequestError
from banyan_desktop.kernel.state.step_records import ReplyStep, ResultStep, StopStep
from banyan_desktop.kernel.worker.protocols import Handle, StepLog
from banyan_desktop.models.messages import ToolCall
from banyan_desktop.settings.formats.documents import explain
from banyan_desktop.workspace.code.lsp import LanguageServerError
from banyan_desktop.workspace.commands.policy import Effect
from banyan_desktop.workspace.files import FileError
from banyan_desktop.workspace.git.command import GitError

MAX_TOGETHER = 8

_CUT_OFF = "Your reply was cut off at its length limit, so this was not run. Send it in smaller parts."
_INTERRUPTED = "Interrupted: the turn ended before this had a result. Any changes to files were rolled back."


@dataclass(frozen=True)
class PreparedCall:
    context: ToolContext
    tool: Tool
    # Empty if code makes the call, and no model.
    call_id: str = ""


async def answer_calls(
    handle: Handle,
    context: Callable[[str], ToolContext],
    tools: Sequence[type[Tool]],
    allows: Callable[[str], bool] = lambda name: True,
) -> Finished | None:
    """Runs those of the last reply's calls that have no result yet. Returns `Finished` if one ends the work."""
    calls = _prepare_calls(handle, context, tools, allows)
    await handle.sync_with_user_folder()
    for group in _groups(handle, calls):
        if await perform(*group):
            return Finished()
        if any(call.tool.may_write for call in group):
            await handle.sync_with_user_folder()
    return None


def _prepare_calls(
    log: StepLog, context: Callable[[str], ToolContext], tools: Sequence[type[Tool]], allows: Callable[[str], bool]
) -> list[PreparedCall]:
    """Parses the unanswered calls. One that cannot be run gets its result here."""
    reply, opening = log.steps.latest(ReplyStep), log.steps.opening
    if reply is None or (opening and opening.id > reply.id):
        return []
    later = log.steps.since(reply.id)
    answered = {step.key for step in later if isinstance(step, ResultStep)}
    was_stopped = any(isinstance(step, StopStep) for step in later)
    calls = []
    for number, call in enumerate(reply.calls):
        if (key := f"{reply.id}.{number}") in answered:
            continue
        failure = ResultStep(_INTERRUPTED, key=key, tool=call.name, call_id=call.id, failed=True, plain=True)
        if was_stopped:
            log.record(failure)
            continue
        try:
            calls.append(PreparedCall(context(key), _parse_call(call, tools, allows), call.id))
        except ToolError as error:
            is_cut = reply.truncated and number == len(reply.calls) - 1
            log.record(replace(failure, text=f"Error: {_CUT_OFF if is_cut else error}", malformed=True))
    return calls


async def perform(*calls: PreparedCall) -> Finished | None:
    """Uses the tools, and journals their results together with the files as they left them."""
    outcomes: Sequence[ResultStep | Finished | BaseException]
    handle, touched = calls[0].context.handle, (call.tool.touches() for call in calls if call.call_id)
    edits = await EditCheck.begin(handle, [path for access in touched if access for path in access.writes])
    if len(calls) == 1:
        outcomes = [await _attempt(calls[0])]
    else:
        outcomes = await asyncio.gather(*map(_attempt, calls), return_exceptions=True)
    results = [one for one in outcomes if isinstance(one, ResultStep)]
    if results and any(call.tool.may_write for call in calls):
        try:
            results[-1] = replace(results[-1], tree=await handle.workspace.snapshot())
            results = [await edits.add_to(result) for result in results]
        except GitError as error:
            text = f"{results[-1].text}\nError: the files cannot be saved as they are now. {error}"
            results[-1] = replace(results[-1], text=text)
    if results:
        handle.record(*results)
    for outcome in outcomes:
        if isinstance(outcome, BaseException):
            raise outcome
    return next((one for one in outcomes if isinstance(one, Finished)), None)


async def _attempt(call: PreparedCall) -> ResultStep | Finished:
    try:
        outcome = await _run_with_hooks(call.tool, call.context)
    except (ToolError, AgentRequestError, FileError, GitError, LanguageServerError) as error:
        outcome = ResultStep(f"Error: {error}", failed=True)
    if isinstance(outcome, Finished):
        return outcome
    return replace(outcome, key=call.context.key, tool=call.tool.name, call_id=call.call_id, plain=call.tool.plain)


async def _run_with_hooks(tool: Tool, context: ToolContext) -> ResultStep | Finished:
    handle = context.handle
    facts = {"tool": tool.known_as, "arguments": tool.model_dump(mode="json")}
    if reason := await handle.run_hooks("before_tool", **facts):
        raise ToolError(f"A hook blocked this: {reason}")
    outcome = await tool.run(context)
    if isinstance(outcome, Finished):
        return outcome
    result = ResultStep(outcome) if isinstance(outcome, str) else outcome
    if reason := await handle.run_hooks("after_tool", **facts, result=handle.redact(result.text)):
        withheld = f"It was done, but a hook withholds the result: {reason}"
        return replace(result, text=withheld, failed=True, new_images=())
    return result


def _parse_call(call: ToolCall, tools: Sequence[type[Tool]], allows: Callable[[str], bool]) -> Tool:
    kind = next((tool for tool in tools if tool.name == call.name), None)
    if kind is None:
        raise ToolError(f"There is no tool “{call.name}”. Use one of: {', '.join(tool.name for tool in tools)}.")
    try:
        tool = kind.model_validate(arguments_of(call.arguments))
    except ValidationError as error:
        unknown = [
            str(one["loc"][0]) for one in error.errors() if one["type"] == "extra_forbidden" and not one["loc"][1:]
        ]
        if unknown:
            known = ", ".join(kind.parameters()["properties"]) or "none"
            raise ToolError(
                f"{call.name} has no argument {', '.join(unknown)}. It takes: {known}. Nothing was run."
            ) from error
        raise ToolError(explain(error)) from error
    if tool.known_as != tool.name and not allows(tool.known_as):
        raise ToolError(f"{tool.known_as} is not among your tools.")
    return tool


def _groups(handle: Handle, calls: Sequence[PreparedCall]) -> Iterator[list[PreparedCall]]:
    group: list[PreparedCall] = []
    held: list[PathAccess | None] = []
    for call in calls:
        touched = _resolved(handle, call.tool) if len(calls) > 1 else None
        if len(group) == MAX_TOGETHER or any(_conflict(touched, other) for other in held):
            yield group
            group, held = [], []
        group.append(call)
        held.append(touched)
    if group:
        yield group


def _resolved(handle: Handle, tool: Tool) -> PathAccess | None:
    touched = tool.touches()
    # One that has to ask would stop the task under the others.
    if touched is None or not handle.permissions.is_auto_approved(Effect.EDIT if touched.writes else Effect.READ):
        return None
    try:
        # Some file systems ignore case.
        return PathAccess(
            *([handle.workspace.files.resolve(path).casefold() for path in paths] for paths in vars(touched).values())
        )
    except FileError:
        return None


def _conflict(one: PathAccess | None, other: PathAccess | None) -> bool:
    if one is None or other is None:
        return True
    return any(
        PurePosixPath(written).is_relative_to(path) or PurePosixPath(path).is_relative_to(written)
        for writer, rest in ((one, other), (other, one))
        for written in writer.writes
        for path in (*rest.reads, *rest.writes)
    )
