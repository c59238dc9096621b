"""Counts a request's tokens without a tokenizer: an estimate to charge, and an upper bound to reserve."""

import hashlib
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from banyan_desktop.models.messages import ModelRequest, Prompt, Reply

IMAGE_TOKENS = 1600

# gpt-4o-mini counts an image of eight tiles as 48,169 tokens. Other models count far fewer.
_MAX_IMAGE_TOKENS = 50_000
# What a chat template adds around each part of a request, and once around all of it.
_PART_OVERHEAD, _MAX_PART_OVERHEAD, _MAX_REQUEST_OVERHEAD = 8, 32, 256
_BYTES_PER_TOKEN = 3
# Roughly where tokenizers split, so that digits, hashes and other scripts count for more than their size suggests.
_PIECE = re.compile(rb" ?[A-Za-z][a-z]{2,4}|\s{1,8}|[\x80-\xef]{1,2}|[!-/:-@\[-`{-~]{1,2}|.")


@dataclass(frozen=True)
class CountedRequest:
    """An earlier request, and the provider's count of it."""

    digest: str
    messages: int
    tokens: int


@dataclass(frozen=True)
class Size:
    estimate: int
    at_most: int


def estimate(text: str) -> int:
    """Estimates a text's tokens, erring on the high side."""
    data = text.encode(errors="replace")
    return max(_PIECE.subn(b"", data)[1], len(data) // _BYTES_PER_TOKEN)


def size_of(request: ModelRequest, earlier: CountedRequest | None = None) -> Size:
    """Returns an estimate of a request's tokens, and a bound that takes each byte for a token.

    If the request begins with the `earlier` one, only the rest is guessed.
    """
    known, around = 0, _MAX_REQUEST_OVERHEAD
    if earlier and digest(replace(request, messages=request.messages[: earlier.messages])) == earlier.digest:
        known, around, request = earlier.tokens, 0, ModelRequest("", request.messages[earlier.messages :])
    texts, images = list(_list_texts(request)), len(_list_images(request))
    guessed = sum(estimate(text) + _PART_OVERHEAD for text in texts)
    most = sum(len(text.encode(errors="replace")) + _MAX_PART_OVERHEAD for text in texts)
    return Size(known + guessed + images * IMAGE_TOKENS, known + around + most + images * _MAX_IMAGE_TOKENS)


def digest(request: ModelRequest) -> str:
    parts = [request.effort, *_list_texts(request), *_list_images(request)]
    return hashlib.sha256("\0".join(parts).encode(errors="replace")).hexdigest()[:16]


def digest_shared_start(request: ModelRequest) -> str:
    """Returns a digest of how a request begins, which is the same for all that can share a cached prefix."""
    opening = request.shared_start or "".join(message.text for message in request.messages[:1])
    return digest(ModelRequest(request.system, [Prompt(opening)], request.tools))


def _list_texts(request: ModelRequest) -> Iterator[str]:
    yield request.system
    for tool in request.tools:
        yield json.dumps({"type": "function", "function": vars(tool)})
    for message in request.messages:
        if isinstance(message, Prompt):
            yield message.text
        elif isinstance(message, Reply):
            yield message.text + (json.dumps(message.provider_state) if message.provider_state else "")
            yield from (f"{call.id} {call.name} {call.arguments}" for call in message.calls)
        else:
            yield f"{message.call_id} {message.name} {message.text}"


def _list_images(request: ModelRequest) -> list[str]:
    return [image.data for message in request.messages if not isinstance(message, Reply) for image in message.images]
