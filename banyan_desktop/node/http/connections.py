"""Closes connections that stall. Uvicorn does that only after a response, so others would pile up."""

import asyncio
import time
from typing import Any, cast

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from uvicorn.protocols.http.auto import AutoHTTPProtocol

from banyan_desktop.node.http.bodies import STALL_SECONDS

MAX_CONNECTIONS = 500
IDLE_SECONDS = 5
# Seconds that a client may take while others need its place.
_GRACE_SECONDS_WHEN_FULL = 1


class ConnectionWatch:
    """Stands on both sides of uvicorn, as its protocol and as its application, to see who is being waited for."""

    def __init__(self, application: ASGIApp) -> None:
        self._application = application
        # By the addresses of both ends.
        self._open: dict[tuple[object, ...], _Connection] = {}

    def make_protocol(self, **arguments: Any) -> asyncio.Protocol:
        return _Connection(self, AutoHTTPProtocol(**arguments))

    async def answer(self, scope: Scope, receive: Receive, send: Send) -> None:
        connection = self._open.get((*(scope.get("client") or ()), *(scope.get("server") or ())))
        if connection is None:
            await self._application(scope, receive, send)
            return

        async def receive_and_note() -> Message:
            message = await receive()
            connection.owes_body = message.get("more_body", False)
            return message

        headers = Headers(scope=scope)
        connection.owes_body = "transfer-encoding" in headers or headers.get("content-length", "0") != "0"
        connection.requests += 1
        try:
            await self._application(scope, receive_and_note, send)
        finally:
            connection.requests -= 1
            connection.since = time.monotonic()

    def add(self, connection: "_Connection") -> None:
        """Adds a connection. Past the limit it drops the one that has stalled longest, so that none is shut out."""
        self._open[connection.ends] = connection
        if len(self._open) > MAX_CONNECTIONS:
            oldest = min((one for one in self._open.values() if one.is_awaited), key=lambda one: one.since)
            if time.monotonic() - oldest.since > _GRACE_SECONDS_WHEN_FULL:
                self.remove(oldest)
                oldest.transport.abort()

    def remove(self, connection: "_Connection") -> None:
        if self._open.get(connection.ends) is connection:
            del self._open[connection.ends]


class _Connection(asyncio.Protocol):
    def __init__(self, connections: ConnectionWatch, http: asyncio.Protocol) -> None:
        self._connections, self._http = connections, http
        # When it was opened, or last answered.
        self.since = time.monotonic()
        self.requests, self.owes_body, self._is_behind = 0, False, False

    @property
    def is_awaited(self) -> bool:
        """Tells whether it is the client's turn: to ask, to send the rest of a body, or to read."""
        return not self.requests or self.owes_body or self._is_behind

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)
        # A client that has left already has no address.
        addresses = (transport.get_extra_info(end) or () for end in ("peername", "sockname"))
        self.ends = tuple(part for address in addresses for part in address[:2])
        self._http.connection_made(transport)
        self._close_if_stalled(0)
        self._connections.add(self)

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        self._connections.remove(self)
        self._http.connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        self._http.data_received(data)

    def pause_writing(self) -> None:
        self._is_behind = True
        self._http.pause_writing()

    def resume_writing(self) -> None:
        self._is_behind = False
        self._http.resume_writing()

    def _close_if_stalled(self, unsent_before: int) -> None:
        unsent = self.transport.get_write_buffer_size()
        if unsent and unsent == unsent_before:
            # It has stopped reading its answer, and closing would wait for that.
            self.transport.abort()
        elif not self.requests and time.monotonic() - self.since >= IDLE_SECONDS:
            self.transport.close()
        delay = STALL_SECONDS if unsent else IDLE_SECONDS
        self._timer = asyncio.get_running_loop().call_later(delay, self._close_if_stalled, unsent)
