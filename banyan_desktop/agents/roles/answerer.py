"""Answers a question from the memory, with no project. Its tools only search and read."""

import json
from collections.abc import Awaitable, Callable
from datetime import date
from typing import Protocol

from pydantic import BaseModel, Field, ValidationError

from banyan_desktop.agents.core.briefs import system_prompt
from banyan_desktop.errors import InputError
from banyan_desktop.models.counting import size_of
from banyan_desktop.models.messages import Message, ModelRequest, Prompt, Reply, ToolCall, ToolResult, ToolSpec
from banyan_desktop.settings.formats.documents import explain
from banyan_desktop.workspace.commands.shell import in_thread

MAX_STEPS = 6
_MOST_CALLS = 4
_COMPACT_REPLY_TOKENS = 400
_ANSWER_NOW = "There is no room for more. Answer now, from what you have."


class Passages(Protocol):
    """Its methods block, and return passages as numbered lines of JSON."""

    def search(self, query: str) -> str: ...

    def read(self, number: int, start: int) -> str: ...


class _Search(BaseModel, extra="forbid"):
    query: str = Field(min_length=1)


class _Read(BaseModel, extra="forbid"):
    passage: int
    start: int = Field(0, ge=0, description="The character to begin at.")


_TOOLS = (
    ToolSpec("search_notes", "Search the notes by words and meaning.", _Search.model_json_schema()),
    ToolSpec("read_note", "Read the whole note that a numbered passage is from.", _Read.model_json_schema()),
)


async def write_answer(
    question: str,
    found: str,
    passages: Passages,
    ask: Callable[[ModelRequest], Awaitable[Reply]],
    *,
    window: int,
    compact: bool,
) -> str:
    """Returns the model's answer, or nothing if it gave none. `found` is what a search for the question gave."""
    messages: list[Message] = [Prompt(f"Passages:\n{found}\n\nToday is {date.today()}.\nQuestion: {question}")]
    tools, longest = ((), _COMPACT_REPLY_TOKENS) if compact else (_TOOLS, None)
    for step in range(1, MAX_STEPS + 1):
        reply = await ask(ModelRequest(system_prompt("answerer"), tuple(messages), tools, max_tokens=longest))
        if not reply.calls:
            text = reply.text.rpartition("</think>")[2].strip()
            return f"{text}… (cut short)" if text and reply.truncated else text
        messages.append(reply)
        for number, call in enumerate(reply.calls):
            is_full = size_of(ModelRequest("", messages)).estimate > window // 2
            is_over = is_full or step >= MAX_STEPS - 1 or number >= _MOST_CALLS
            result = _ANSWER_NOW if is_over else await _run_tool(call, passages)
            messages.append(ToolResult(call.id, call.name, result))
    return ""


async def _run_tool(call: ToolCall, passages: Passages) -> str:
    try:
        if call.name == "search_notes":
            query = _Search.model_validate_json(call.arguments).query
            return await in_thread(lambda: passages.search(query)) or "Nothing new was found."
        if call.name == "read_note":
            wanted = _Read.model_validate_json(call.arguments)
            return await in_thread(lambda: passages.read(wanted.passage, wanted.start))
    except ValidationError as error:
        return f"Error: {explain(error)}."
    except InputError as error:
        return f"Error: {error}"
    return f"Error: there is no tool {json.dumps(call.name)}."
