"""A hosted model gives one complete reply or a clear error. A partial turn is never returned."""

import asyncio
import os
import time
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from banyan_desktop.models.counting import digest_shared_start
from banyan_desktop.models.hosted import retries
from banyan_desktop.models.hosted.endpoint import Endpoint
from banyan_desktop.models.hosted.retries import (
    CoolDown,
    LoadingError,
    ThrottledError,
    TransientError,
    choose_retry_delay,
)
from banyan_desktop.models.listing import ListedModel
from banyan_desktop.models.loading import LOADING
from banyan_desktop.models.messages import Listener, Message, ModelError, ModelRequest, Reply, ToolResult
from banyan_desktop.settings.connections import Connection, ModelFacts, Price

if TYPE_CHECKING:
    from banyan_desktop.models.hosted.client import ProviderClient


# The longest that a request waits for another to put their shared start into the provider's cache.
SHARING_SECONDS = 15


class HostedModel:
    def __init__(
        self,
        connection: Connection,
        model_name: str,
        key: str | None,
        cool_down: CoolDown | None = None,
        *,
        headers: Mapping[str, str] | None = None,
        listed: ListedModel | None = None,
        stated: ModelFacts | None = None,
    ) -> None:
        """Takes facts from what the user `stated`, then the server, then what is `listed`, and then the libraries."""
        self._listed, self._stated = listed, stated or ModelFacts()
        self._facts: ModelFacts | None = None
        self.name = model_name.strip()
        self._endpoint = Endpoint.of(connection, key, headers)
        self._cool_down = cool_down or CoolDown()
        self._client: ProviderClient | None = None
        self._opening, self._probing = asyncio.Lock(), asyncio.Lock()
        # Set once the first request with this shared start is being answered.
        self._cached: dict[str, asyncio.Event] = {}

    @property
    def is_local(self) -> bool:
        return self._endpoint.is_local

    async def price(self) -> Price | None:
        if self._endpoint.service == "openrouter":
            await self.facts()
        return (await self._get_client()).tariff.highest

    async def facts(self) -> ModelFacts:
        client = await self._get_client()
        async with self._probing:
            if self._facts is None:
                served = await client.probe.facts()
                client.tariff = replace(client.tariff, rates=client.probe.price or client.tariff.rates)
                self._facts = self._stated.over(served.over(self._find_known_facts(client)))
            return self._facts

    async def count(self, text: str) -> int | None:
        await self.facts()
        return await (await self._get_client()).probe.count(text)

    async def reply(self, request: ModelRequest, listener: Listener) -> Reply:
        _check_pairing(request.messages)
        client = await self._get_client()
        answering = await self._wait_for_shared_start(request) if client.format.marks_cache else asyncio.Event()
        try:
            reply = await self._ask_with_retries(client, request, listener, answering)
        finally:
            answering.set()
        if client.probe.awaits_loading:
            self._facts = None
        return reply

    async def close(self) -> None:
        async with self._opening:
            client, self._client = self._client, None
        if client:
            await client.close()

    async def _ask_with_retries(
        self, client: "ProviderClient", request: ModelRequest, listener: Listener, answering: asyncio.Event
    ) -> Reply:
        facts = self._facts or self._stated.over(self._find_known_facts(client))
        failures: Counter[type[TransientError]] = Counter()
        limiting = partial(listener.waiting, why=f"{self._endpoint.address} is limiting requests.")
        loaded_by = time.monotonic() + self._endpoint.patience(reasons=False).first_content
        while True:
            try:
                async with self._cool_down.take_turn(limiting):
                    return await client.ask(request, facts, listener, answering)
            except TransientError as failure:
                paid = failure.paid
                failures[type(failure)] += 1
                if isinstance(failure, LoadingError) and time.monotonic() < loaded_by:
                    if failures[LoadingError] == 1:
                        listener.notice(LOADING)
                    await asyncio.sleep(retries.LOADING_SECONDS)
                elif isinstance(failure, ThrottledError):
                    self._cool_down.begin(choose_retry_delay(failure, failures[ThrottledError]))
                else:
                    delay = choose_retry_delay(failure, failures[type(failure)])
                    listener.waiting(delay, str(failure))
                    await asyncio.sleep(delay)
            if paid:
                request = replace(request, max_tokens=await listener.allowance())

    async def _wait_for_shared_start(self, request: ModelRequest) -> asyncio.Event:
        """Lets one of the requests that begin alike go first, since a cache is filled only once a reply begins.

        Returns the event to set when this request is being answered.
        """
        own = asyncio.Event()
        if request.shared_start and (first := self._cached.setdefault(digest_shared_start(request), own)) is not own:
            with suppress(TimeoutError):
                await asyncio.wait_for(first.wait(), SHARING_SECONDS)
        return own

    def _find_known_facts(self, client: "ProviderClient") -> ModelFacts:
        built_in = ModelFacts(window=client.tariff.window).over(client.format.facts)
        if self._listed is None:
            return built_in
        return self._listed.facts.over(built_in) if self._listed.is_recent else built_in.over(self._listed.facts)

    async def _get_client(self) -> "ProviderClient":
        async with self._opening:
            if self._client is None:
                self._client = await asyncio.to_thread(_create_client, self._endpoint, self.name, self._listed)
            return self._client


async def list_models(connection: Connection, key: str | None, headers: Mapping[str, str] | None = None) -> list[str]:
    client = await asyncio.to_thread(_create_client, Endpoint.of(connection, key, headers), connection.heavy_model)
    try:
        return await client.list_model_names()
    finally:
        await client.close()


def _create_client(endpoint: Endpoint, model_name: str, listed: ListedModel | None = None) -> "ProviderClient":
    """Creates the client. The first call takes seconds, because of the imports."""
    os.environ["PYDANTIC_AI_NO_BANNER"] = os.environ["PYDANTIC_AI_NO_VERSION_CHECK"] = "1"
    from banyan_desktop.models.hosted.client import ProviderClient

    client = ProviderClient(endpoint, model_name)
    if listed and (listed.is_recent or not client.tariff.is_known):
        rates = listed.price
        # The library adds what writing to a cache costs. Without it, all input has that rate, so that a cap holds.
        if rates and listed.cache_write and not client.tariff.is_known:
            rates = rates.model_copy(update={"input": listed.cache_write})
        client.tariff = replace(client.tariff, rates=rates)
    return client


def _check_pairing(messages: Sequence[Message]) -> None:
    """Checks that each call is followed by its one result before any other message, as providers require."""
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
