"""Follows one streamed reply: passes its pieces on, bounds its size, and gives up on a server that falls silent."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from pydantic_ai import messages as wire
from pydantic_ai.models import StreamedResponse

from banyan_desktop.models.hosted.endpoint import Endpoint, StreamTimeouts
from banyan_desktop.models.loading import LateNotice
from banyan_desktop.models.messages import Listener, ModelError

MAX_REPLY_CHARACTERS = 2_000_000
MAX_CALLS = 200
_WAITING = "The server is loading the model, or reading the request…"


class StreamReader:
    def __init__(self, endpoint: Endpoint, patience: StreamTimeouts, listener: Listener) -> None:
        self._endpoint, self._patience, self._listener = endpoint, patience, listener
        self._deadline = asyncio.timeout(patience.first_content)
        self._notice = LateNotice(listener.notice, _WAITING if endpoint.is_local else "")
        self._has_content = False

    @property
    def seconds_waited(self) -> float:
        """Returns how long the server had been given, once it has timed out."""
        if not self._deadline.expired():
            return self._patience.silence
        return self._patience.more_content if self._has_content else self._patience.first_content

    @asynccontextmanager
    async def watching(self) -> AsyncIterator[None]:
        """Encloses the request and the reading of its reply."""
        with self._notice:
            async with self._deadline:
                yield

    async def read(self, stream: StreamedResponse) -> None:
        characters = calls = 0
        async for event in stream:
            added = _find_added(event)
            if added is None:
                continue
            self._has_content = True
            self._notice.end()
            self._deadline.reschedule(asyncio.get_running_loop().time() + self._patience.more_content)
            match event:
                case wire.PartStartEvent(part=wire.TextPart()) | wire.PartDeltaEvent(delta=wire.TextPartDelta()):
                    self._listener.text(added)
                case wire.PartStartEvent(part=wire.ToolCallPart()):
                    calls += 1
            self._listener.received(added)
            characters += len(added)
            if characters > MAX_REPLY_CHARACTERS or calls > MAX_CALLS:
                raise ModelError(
                    f"The reply from {self._endpoint.address} passed the limit of {MAX_REPLY_CHARACTERS:,} "
                    f"characters or {MAX_CALLS} tool calls."
                )


def _find_added(event: wire.ModelResponseStreamEvent) -> str | None:
    """Returns what an event adds to the reply, or None if it is of another kind."""
    match event:
        case wire.PartStartEvent(part=wire.TextPart(content=text) | wire.ThinkingPart(content=text)):
            return text
        case wire.PartDeltaEvent(delta=wire.TextPartDelta() | wire.ThinkingPartDelta() as delta):
            return delta.content_delta or ""
        case wire.PartStartEvent(part=wire.ToolCallPart(args=arguments)):
            return str(arguments or "")
        case wire.PartDeltaEvent(delta=wire.ToolCallPartDelta(args_delta=arguments)):
            return str(arguments or "")
    return None
