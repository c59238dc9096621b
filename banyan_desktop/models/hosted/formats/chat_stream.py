"""Repairs the chunks that OpenAI-compatible servers stream, before pydantic-ai parses them."""

import json
import math
from collections.abc import AsyncIterator
from dataclasses import dataclass, field
from typing import Any

from openai.types.chat import ChatCompletionChunk
from openai.types.chat.chat_completion_chunk import ChoiceDelta, ChoiceDeltaToolCall, ChoiceDeltaToolCallFunction
from pydantic_ai.models.openai import OpenAIChatModel, OpenAIStreamedResponse

# OpenAI's words for the finish reasons that matter to us, and GLM's.
_FINISH_REASONS: dict[str, Any] = {
    "content_filter": "content_filter",
    "length": "length",
    "sensitive": "content_filter",
    "model_context_window_exceeded": "length",
}


class RepairingChatModel(OpenAIChatModel):
    @property
    def streamed_response_cls(self) -> type[OpenAIStreamedResponse]:
        return _RepairedStream


class _RepairedStream(OpenAIStreamedResponse):
    async def validate_chunks(self) -> AsyncIterator[ChatCompletionChunk]:
        calls = _CallSplitter()
        details: list[dict[str, Any]] = []
        async for chunk in super().validate_chunks():
            for choice in (chunk.choices or [])[:1]:
                choice.delta = choice.delta or ChoiceDelta()
                if reason := choice.finish_reason:
                    # Gemini adds the cause, as in "content_filter: RECITATION".
                    choice.finish_reason = _FINISH_REASONS.get(reason.partition(":")[0], reason)
                for fragment in choice.delta.tool_calls or []:
                    calls.renumber(fragment)
                for detail in getattr(choice.delta, "reasoning_details", None) or []:
                    _join_detail(details, detail)
            if (used := chunk.usage) and used.total_tokens and used.prompt_tokens:
                # Gemini and xAI charge for thinking, and count it only in the total.
                used.completion_tokens = max(used.completion_tokens or 0, used.total_tokens - used.prompt_tokens)
            if (billed := _find_billed(chunk)) is not None:
                self.provider_details = {**(self.provider_details or {}), "billed": billed}
            yield chunk
        if details:
            self.provider_details = {**(self.provider_details or {}), "reasoning_details": details}


def _find_billed(chunk: ChatCompletionChunk) -> float | None:
    """Returns the dollars that OpenRouter, or a gateway like it, says that the call cost."""
    extra = (chunk.usage.model_extra if chunk.usage else None) or {}
    costs = [extra.get("cost")]
    # With the user's own key for the provider behind it, `cost` is only OpenRouter's fee.
    if extra.get("is_byok"):
        costs.append((extra.get("cost_details") or {}).get("upstream_inference_cost"))
    amounts = [cost for cost in costs if isinstance(cost, int | float) and 0 <= cost < math.inf]
    return sum(amounts) if len(amounts) == len(costs) else None


def _join_detail(details: list[dict[str, Any]], piece: dict[str, Any]) -> None:
    """Adds a piece to `details`. OpenRouter streams a block of reasoning in pieces, and wants it back whole."""
    last = details[-1] if details else {}
    name = {"reasoning.text": "text", "reasoning.summary": "summary"}.get(piece.get("type", ""))
    if name and all(last.get(key) == piece.get(key) for key in ("type", "index")) and not last.get("signature"):
        text = (last.get(name) or "") + (piece.get(name) or "")
        last.update({key: value for key, value in piece.items() if value} | {name: text})
    else:
        details.append(dict(piece))


@dataclass
class _Call:
    number: int
    id: str | None
    name: str = ""
    pieces: list[str] = field(default_factory=list)

    def is_complete(self) -> bool:
        if not (self.pieces and self.pieces[-1].rstrip().endswith("}")):
            return False
        try:
            json.loads("".join(self.pieces))
        except ValueError:
            return False
        return True


class _CallSplitter:
    """Gives each call an index of its own, whatever the server did with indexes and ids."""

    def __init__(self) -> None:
        self._count = 0
        self._latest: dict[int, _Call] = {}
        self._by_id: dict[tuple[int, str | None], _Call] = {}

    def renumber(self, fragment: ChoiceDeltaToolCall) -> None:
        function = fragment.function = fragment.function or ChoiceDeltaToolCallFunction()
        sent: object = "" if function.arguments is None else function.arguments
        arguments = sent if isinstance(sent, str) else json.dumps(sent, ensure_ascii=False)
        index, call_id = fragment.index or 0, str(fragment.id) if fragment.id else None
        call = self._by_id.get((index, call_id)) if call_id else None
        call = call or self._latest.get(index)
        if call is None or _starts_another(call, call_id, function.name, arguments):
            call = self._by_id[index, call_id] = _Call(self._count, call_id)
            self._count += 1
        self._latest[index] = call
        if call.name:
            # Some servers repeat the name in every fragment, and the parser would join the repeats.
            function.name = None
        else:
            call.name = function.name or ""
        if arguments:
            call.pieces.append(arguments)
        fragment.index, fragment.id, function.arguments = call.number, call.id, arguments


def _starts_another(call: _Call, call_id: str | None, name: str | None, arguments: str) -> bool:
    if call_id and call_id != call.id:
        # Except where a server makes up a new id for each nameless fragment of one call.
        return bool(name) or not arguments
    if not (name and call.name):
        return False
    return name != call.name or (bool(arguments or not call_id) and call.is_complete())
