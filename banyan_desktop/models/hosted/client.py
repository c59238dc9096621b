"""Sends a request, and repeats it only in another form, after a refusal that cost nothing.

Errors leave here as ours and unchained, since a library's may quote the key.
"""

import asyncio
from dataclasses import replace

import httpx2
from pydantic_ai import messages as wire
from pydantic_ai.exceptions import AgentRunError, UserError
from pydantic_ai.models import ModelRequestParameters
from pydantic_ai.tools import ToolDefinition

from banyan_desktop.errors import BanyanError, ConfigurationError
from banyan_desktop.models.hosted import failures
from banyan_desktop.models.hosted.endpoint import Endpoint
from banyan_desktop.models.hosted.formats.base import WireFormat
from banyan_desktop.models.hosted.formats.conversation import to_history, to_reply
from banyan_desktop.models.hosted.prices import Tariff
from banyan_desktop.models.hosted.replay import prepare_replay
from banyan_desktop.models.hosted.retries import LostServerError, TransientError
from banyan_desktop.models.hosted.served import ServerProbe
from banyan_desktop.models.hosted.streaming import StreamReader
from banyan_desktop.models.hosted.transport import create_http_client
from banyan_desktop.models.messages import (
    Listener,
    ModelError,
    ModelRequest,
    Reply,
    ToolResult,
    UnreachableError,
    Usage,
)
from banyan_desktop.settings.connections import ModelFacts

LISTING_SECONDS = 30

# The provider libraries do not validate stream events, so a malformed one surfaces as a built-in error.
_FAILURES = (AgentRunError, BanyanError, httpx2.HTTPError, TimeoutError, ValueError, TypeError, AttributeError)
_ABORTED = ("error", "network_error", "insufficient_system_resource", "abort", "failed", "cancelled")


class ProviderClient:
    def __init__(self, endpoint: Endpoint, model_name: str) -> None:
        self._endpoint = endpoint
        self._model_name = model_name
        self._has_answered = False
        # What the server's refusals have shown.
        self._lacks_responses, self._may_reason = False, True
        try:
            self._http = create_http_client(endpoint)
            self.format = self._create_format()
        except (httpx2.InvalidURL, UserError, ValueError) as error:
            raise ConfigurationError(
                f"Cannot use {endpoint.address} ({endpoint.quote(str(error))}): correct the connection in Settings."
            ) from None
        self.tariff = Tariff.of(endpoint, model_name)
        self.probe = ServerProbe(self._http, endpoint, model_name)

    async def ask(
        self, request: ModelRequest, facts: ModelFacts, listener: Listener, answering: asyncio.Event
    ) -> Reply:
        """Returns the reply, and sets `answering` as soon as the server begins it."""
        afresh = False
        while True:
            wire_format = self.format
            request = request if self._may_reason else replace(request, effort="")
            replay = prepare_replay(
                request, self._endpoint.address, is_bound=wire_format.binds_reasoning, afresh=afresh
            )
            try:
                return replay.stamp(await self._send(wire_format, replay.request, facts, listener, answering))
            except failures.StaleReasoningError:
                if afresh:
                    raise
                afresh = True
            except (failures.AdaptableError, failures.NoRouteError) as refusal:
                # Another request may have adapted the format meanwhile.
                if self.format is wire_format and not self._adapt_to(refusal, request):
                    raise

    async def list_model_names(self) -> list[str]:
        try:
            async with asyncio.timeout(LISTING_SECONDS):
                return sorted(set(await self.format.list_model_names()))
        except TimeoutError:
            failure: BanyanError = ModelError(f"{self._endpoint.address} did not list its models in time.")
        except _FAILURES as error:
            failure = failures.explain(error, self._endpoint, None, self._endpoint.idle_seconds)
        raise failure from None

    async def close(self) -> None:
        await self._http.aclose()

    def _create_format(self) -> WireFormat:
        endpoint, name = self._endpoint, self._model_name
        if endpoint.kind == "anthropic":
            from banyan_desktop.models.hosted.formats.anthropic_messages import AnthropicMessages

            return AnthropicMessages(endpoint, name, self._http)
        from banyan_desktop.models.hosted.formats.chat_completions import ChatCompletions
        from banyan_desktop.models.hosted.formats.openai_profiles import prefers_responses
        from banyan_desktop.models.hosted.formats.responses import Responses

        is_left_open = not endpoint.format and not self._lacks_responses
        if endpoint.format == "responses" or (is_left_open and prefers_responses(endpoint, name)):
            return Responses(endpoint, name, self._http, may_reason=self._may_reason)
        return ChatCompletions(endpoint, name, self._http)

    def _adapt_to(self, refusal: BanyanError, request: ModelRequest) -> bool:
        """Does without what the server turned out not to have. Returns False if that would change nothing."""
        is_responses = self.format.name == "responses"
        if isinstance(refusal, failures.NoReasoningError):
            if not (self._may_reason and (request.effort or is_responses)):
                return False
            self._may_reason = False
        elif is_responses and not (self._endpoint.format or self._has_answered or self._is_openai_itself):
            self._lacks_responses = True
        else:
            return False
        self.format = self._create_format()
        return True

    @property
    def _is_openai_itself(self) -> bool:
        return self._endpoint.service == "openai" and self._endpoint.is_vendors_own

    async def _send(
        self,
        wire_format: WireFormat,
        request: ModelRequest,
        facts: ModelFacts,
        listener: Listener,
        answering: asyncio.Event,
    ) -> Reply:
        history, settings = to_history(request, wire_format), wire_format.settings(request, facts)
        tools = [
            ToolDefinition(name=t.name, description=t.description, parameters_json_schema=t.parameters, strict=False)
            for t in request.tools
        ]
        patience = self._endpoint.patience(reasons=bool(facts.reasoning or request.effort))
        settings["timeout"] = patience.silence
        reader, parameters = (
            StreamReader(self._endpoint, patience, listener),
            ModelRequestParameters(function_tools=tools),
        )
        stream, finished, refused = None, False, False
        listener.sent()
        try:
            async with reader.watching(), wire_format.model.request_stream(history, settings, parameters) as stream:
                self._has_answered = True
                answering.set()
                await reader.read(stream)
        except _FAILURES as error:
            failure = failures.explain(error, self._endpoint, self._model_name, reader.seconds_waited)
            refused = stream is None and failures.was_refused(error)
        else:
            finished = _has_ended(stream.get())
            try:
                return self._finish_reply(stream.get(), wire_format, request)
            except ModelError as unusable:
                failure = unusable
        if isinstance(failure, UnreachableError) and self._has_answered:
            # The address was right a moment ago, so the server may be restarting or the network changing.
            failure = TransientError(str(failure), final=LostServerError)
        if refused:
            listener.refused()
        else:
            listener.discarded(Usage() if stream is None else self._price_response(stream.get()), finished=finished)
            if isinstance(failure, failures.AdaptableError):
                # What was set aside for the request is spent, so it cannot be sent again from here.
                failure = ModelError(str(failure))
        if isinstance(failure, ModelError):
            failure.paid = not refused
        raise failure from None

    def _finish_reply(self, response: wire.ModelResponse, wire_format: WireFormat, request: ModelRequest) -> Reply:
        address, details = self._endpoint.address, response.provider_details or {}
        if response.finish_reason == "content_filter":
            why = self._endpoint.quote(details.get("refusal") or "its content filter stopped the reply")
            raise ModelError(f"{address} declined to answer: {why}")
        if not _has_ended(response):
            reason = details.get("finish_reason") or "no finish reason"
            raise TransientError(f"{address} ended its reply unfinished ({reason}).")
        reply = to_reply(response, wire_format, self._price_response(response))
        if not reply.is_empty or (reply.truncated and request.max_tokens):
            return reply
        if reply.truncated:
            raise ModelError(f"“{self._model_name}” reached its token limit before it wrote any answer.")
        if wire_format.may_end_empty and any(isinstance(message, ToolResult) for message in request.messages):
            return reply
        raise TransientError(
            f"“{self._model_name}” answered with neither text nor a tool call. "
            f"Check that the server at {address} has the right tool parser and chat template for this model.",
            # Waiting does not mend a server's set-up.
            final=ModelError,
        )

    def _price_response(self, response: wire.ModelResponse) -> Usage:
        return self.tariff.price(response.usage, response.model_name, (response.provider_details or {}).get("billed"))


def _has_ended(response: wire.ModelResponse) -> bool:
    details = response.provider_details or {}
    reason = details.get("finish_reason")
    return (bool(reason) and reason not in _ABORTED) or "refusal" in details
