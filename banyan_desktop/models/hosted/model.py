"""A hosted model gives one complete reply or a clear error. A partial or empty turn is never returned."""

import asyncio
import os
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from banyan_desktop.models.hosted.endpoint import Endpoint
from banyan_desktop.models.hosted.retries import ThrottledError, TransientError, delay_before_retry
from banyan_desktop.models.messages import Listener, Message, ModelError, Reply, Request, ToolResult, Usage
from banyan_desktop.settings.connections import Connection

if TYPE_CHECKING:
    from banyan_desktop.models.hosted.client import Client


class HostedModel:
    def __init__(self, connection: Connection, model_name: str, key: str | None) -> None:
        self._endpoint = Endpoint.of(connection, key)
        self._model_name = model_name.strip()
        self._client: Client | None = None
        self._opening = asyncio.Lock()
        self._throttled_until = 0.0

    async def reply(self, request: Request, listener: Listener) -> Reply:
        _check_pairing(request.messages)
        client = await self._opened()
        if (cool_down := self._throttled_until - time.monotonic()) > 0:
            listener.notice(f"{self._endpoint.address} is limiting requests. Waiting {cool_down:.1f} s.")
            await asyncio.sleep(cool_down)
        discarded: list[Usage | None] = []
        while True:
            try:
                reply = await client.ask(request, listener)
            except TransientError as failure:
                discarded.append(failure.usage)
                delay = delay_before_retry(failure, len(discarded))
                if isinstance(failure, ThrottledError):
                    self._throttled_until = max(self._throttled_until, time.monotonic() + delay)
                listener.notice(f"Trying again in {delay:.1f} s. {failure}")
            else:
                return replace(reply, usage=_total([reply.usage, *filter(None, discarded)]))
            await asyncio.sleep(delay)

    async def close(self) -> None:
        async with self._opening:
            client, self._client = self._client, None
        if client:
            await client.close()

    async def _opened(self) -> "Client":
        async with self._opening:
            if self._client is None:
                self._client = await asyncio.to_thread(_open, self._endpoint, self._model_name)
            return self._client


async def list_models(connection: Connection, key: str | None) -> list[str]:
    client = await asyncio.to_thread(_open, Endpoint.of(connection, key), connection.heavy_model)
    try:
        return await client.model_names()
    finally:
        await client.close()


def _open(endpoint: Endpoint, model_name: str) -> "Client":
    """Takes seconds the first time, because of the imports."""
    os.environ["PYDANTIC_AI_NO_BANNER"] = os.environ["PYDANTIC_AI_NO_VERSION_CHECK"] = "1"
    from banyan_desktop.models.hosted.client import Client

    return Client(endpoint, model_name)


def _check_pairing(messages: Sequence[Message]) -> None:
    """Providers refuse a history unless each call is followed by its one result, before any other message."""
    waiting: Counter[str] = Counter()
    for message in messages:
        if isinstance(message, ToolResult):
            if not waiting[message.call_id]:
                raise ModelError(f"The conversation has a result for “{message.call_id}” that no tool call awaits.")
            waiting[message.call_id] -= 1
        elif waiting.total():
            break
        elif isinstance(message, Reply):
            waiting = Counter(call.id for call in message.calls)
    if waiting.total():
        raise ModelError(f"The conversation has no result for the tool call “{next(waiting.elements())}”.")


def _total(usages: Sequence[Usage]) -> Usage:
    prices = [usage.usd for usage in usages if usage.usd is not None]
    return Usage(
        input_tokens=sum(usage.input_tokens for usage in usages),
        output_tokens=sum(usage.output_tokens for usage in usages),
        cached_tokens=sum(usage.cached_tokens for usage in usages),
        usd=sum(prices) if prices else None,
    )
