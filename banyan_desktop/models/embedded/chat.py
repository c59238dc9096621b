"""Lays a conversation out with the model's own template. Text that spells a control token stays text.

The template sees only a placeholder for each turn, so no message can switch thinking on. Tools and calls are text of
the turns, since many templates drop them.
"""

import json
import re
import uuid
from dataclasses import asdict
from itertools import groupby

from banyan_desktop.models.embedded.server import LlamaServer
from banyan_desktop.models.messages import Message, ModelRequest, Prompt, Reply, ToolResult

_DEFAULT_SYSTEM = "You are a helpful AI assistant."
_TOOLS = """### Tools

You may call one or more functions to assist with the user query.
You are provided with function signatures within <tools></tools> XML tags:

<tools>
{}
</tools>

For each function call, return a json object with function name and arguments within <tool_call></tool_call> XML tags:
<tool_call>
{{"name": <function-name>, "arguments": <args-json-object>}}
</tool_call>"""


def list_turns(request: ModelRequest) -> list[tuple[str, str]]:
    """Returns each role and its text. Neighbours of one role are joined, as some templates insist."""
    system = request.system.rstrip() or _DEFAULT_SYSTEM
    if request.tools:
        listed = "\n".join(json.dumps(asdict(tool), ensure_ascii=False) for tool in request.tools)
        system += "\n\n" + _TOOLS.format(listed)
    runs = groupby(map(_format_turn, request.messages), key=lambda turn: turn[0])
    return [("system", system), *((role, "\n\n".join(text for _, text in run)) for role, run in runs)]


async def build_prompt(server: LlamaServer, request: ModelRequest) -> list[int]:
    """Returns the tokens up to the first of the reply."""
    turns, mark = list_turns(request), uuid.uuid4().hex
    layout = await server.apply_template([(role, f"{mark}{index}{mark}") for index, (role, _) in enumerate(turns)])
    start, *rest = re.split(rf"{mark}(\d+){mark}", layout + ("<tool_call>\n" if request.tools else ""))
    tokens = await server.tokenize(start, is_template=True, is_start=True)
    for index, between in zip(rest[::2], rest[1::2], strict=True):
        tokens += await server.tokenize(turns[int(index)][1]) + await server.tokenize(between, is_template=True)
    return tokens


def _format_turn(message: Message) -> tuple[str, str]:
    match message:
        case Prompt() | ToolResult():
            return "user", message.text
        case Reply():
            calls = [
                f'<tool_call>\n{{"name": {json.dumps(call.name)}, "arguments": {call.arguments}}}\n</tool_call>'
                for call in message.calls
            ]
            return "assistant", "\n".join(filter(None, [message.text, *calls]))
