"""Lark grammars, in llguidance's dialect, that allow only replies of the shape a request asks for."""

import json
from typing import Any

from banyan_desktop.models.fences import MARKDOWN
from banyan_desktop.models.messages import FenceShape, JsonShape, ModelError, ModelRequest, ToolSpec

# With free whitespace, a weak model can pad for ever.
_JSON_OPTIONS = {"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": ", "coerce_one_of": True}

# Inside three backticks a bare ``` has to end the reply, or the model's closing remarks would land in the file; so only
# labelled fences nest there. Inside four, any fence nests, and the model may still close with three out of habit:
# a bare ``` followed by a blank line or by nothing.
_FENCE = r"""
LINE: /`{0,2}([^`\n][^\n]*)?\n/
NAMED: (/``` ?[^`\s][^`\n]*\n/ & ~BARRED) LINE* "```\n"
BARE: "```\n" (LINE & /[^\n]+\n/) LINE* "```\n"
SHORT: "```" LANGUAGE "\n" (LINE | NAMED)* /```\n{0,2}/
LONG: "````" LANGUAGE "\n" (LINE | NAMED | BARE)* /````?\n{0,2}/
"""


def build_grammar(request: ModelRequest) -> str | None:
    """Returns the request's grammar, checked, because llama.cpp ignores one that it cannot read."""
    if grammar := _write_grammar(request):
        from llguidance import LLMatcher

        if problem := LLMatcher.validate_grammar(grammar):
            raise ModelError(f"The embedded model cannot keep to the reply’s required shape: {problem[:500]}")
    return grammar


def _write_grammar(request: ModelRequest) -> str | None:
    if request.tools:
        return "start: " + "\n    | ".join(_build_call_rule(tool) for tool in request.tools)
    match request.shape:
        case JsonShape(schema):
            return f"start: {_build_json_rule(schema)}"
        case FenceShape(language, nests_markdown):
            label = json.dumps(language) if language else "/([A-Za-z][A-Za-z0-9_+#.-]{0,23})?/"
            fences = "LONG" if language.lower() in MARKDOWN else "SHORT | LONG"
            barred = '"`"' if nests_markdown else r"/```markdown[^\n]*\n/"
            return f"start: FENCE\nFENCE: {fences}\nLANGUAGE: {label}\nBARRED: {barred}{_FENCE}"
        case None:
            return None


def _build_call_rule(tool: ToolSpec) -> str:
    opening = f'{{"name": {json.dumps(tool.name)}, "arguments": '
    arguments = _build_json_rule({"type": "object", "additionalProperties": False} | tool.parameters)
    return f'{json.dumps(opening)} {arguments} "}}"'


def _build_json_rule(schema: dict[str, Any]) -> str:
    return "%json " + json.dumps(schema | {"x-guidance": _JSON_OPTIONS})
