"""A Dask comm backend that carries all connections to one worker over the pipes of the command that started it.

So no port is opened on either side, and a worker cannot reach another.
"""

import asyncio
import os
import struct
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, closing, suppress
from enum import IntEnum
from itertools import count
from typing import Any

import msgpack
from distributed.comm.core import Comm, CommClosedError, Connector, Listener
from distributed.comm.registry import Backend, backends
from distributed.comm.utils import from_frames, to_frames

SCHEDULER = "scheduler"
# What a login script prints before this is passed over.
_GREETING = b"\0banyan tunnel\0"
_HEADER = struct.Struct("!IBH")
# A large message goes in pieces, so that Dask's heartbeats get through beside it.
_PIECE_BYTES = 60_000


class _Kind(IntEnum):
    OPEN = 0
    PART = 1
    LAST = 2
    CLOSE = 3


def address_of(name: str) -> str:
    return f"tunnel://{name}"


@asynccontextmanager
async def open_reader(descriptor: int) -> AsyncIterator[asyncio.StreamReader]:
    reader, pipe = asyncio.StreamReader(limit=1 << 20), os.fdopen(descriptor, "rb", buffering=0)
    loop = asyncio.get_running_loop()
    with closing((await loop.connect_read_pipe(lambda: asyncio.StreamReaderProtocol(reader), pipe))[0]):
        yield reader


class Tunnel:
    def __init__(self, own: str, peer: str) -> None:
        self.own, self.peer = own, peer
        self.comms: dict[int, _TunnelComm] = {}
        self._numbers = count(int(own == SCHEDULER), 2)
        self._outgoing: asyncio.Queue[tuple[bytes, asyncio.Event]] = asyncio.Queue()
        self._is_closed = False
        BACKEND.tunnels[peer] = self
        if own != SCHEDULER:
            self._outgoing.put_nowait((_GREETING, asyncio.Event()))

    async def serve(self, reading: int, writing: int, silence: float | None = None) -> None:
        """Carries the connections until a pipe ends, or nothing has come for `silence` seconds."""
        os.set_blocking(writing, False)
        sides = [asyncio.create_task(self._receive(reading, silence)), asyncio.create_task(self._transmit(writing))]
        try:
            await asyncio.wait(sides, return_when=asyncio.FIRST_COMPLETED)
        finally:
            self._is_closed = True
            del BACKEND.tunnels[self.peer]
            for side in sides:
                side.cancel()
            for comm in list(self.comms.values()):
                comm.abort()
            await asyncio.gather(*sides, return_exceptions=True)
            os.close(writing)
            while not self._outgoing.empty():
                self._outgoing.get_nowait()[1].set()

    def open(self, deserialize: bool) -> Comm:
        self.send(number := next(self._numbers), _Kind.OPEN)
        return _TunnelComm(self, number, deserialize)

    def send(self, number: int, kind: _Kind, piece: bytes = b"") -> asyncio.Event:
        """Queues a piece, and returns an event that is set once it has left the queue."""
        taken = asyncio.Event()
        if self._is_closed:
            taken.set()
        else:
            self._outgoing.put_nowait((_HEADER.pack(number, kind, len(piece)) + piece, taken))
        return taken

    async def _transmit(self, writing: int) -> None:
        loop, has_room = asyncio.get_running_loop(), asyncio.Event()
        while True:
            data, taken = await self._outgoing.get()
            taken.set()
            while data:
                try:
                    data = data[os.write(writing, data) :]
                except BlockingIOError:
                    has_room.clear()
                    loop.add_writer(writing, has_room.set)
                    try:
                        await has_room.wait()
                    finally:
                        loop.remove_writer(writing)

    async def _receive(self, reading: int, silence: float | None) -> None:
        async with open_reader(reading) as reader:
            if self.own == SCHEDULER:
                await reader.readuntil(_GREETING)
            while True:
                async with asyncio.timeout(silence):
                    number, kind, size = _HEADER.unpack(await reader.readexactly(_HEADER.size))
                    piece = await reader.readexactly(size)
                if kind == _Kind.OPEN and BACKEND.listener:
                    BACKEND.listener.accept(self, number)
                elif comm := self.comms.get(number):
                    comm.take(_Kind(kind), piece)


class _TunnelComm(Comm):
    def __init__(self, tunnel: Tunnel, number: int, deserialize: bool) -> None:
        super().__init__(deserialize)
        self._tunnel, self._number = tunnel, number
        self._pieces: list[bytes] = []
        self._messages: asyncio.Queue[bytes | None] = asyncio.Queue()
        # Dask reads these two by name when it connects.
        self._local_addr, self._peer_addr = address_of(tunnel.own), address_of(tunnel.peer)
        tunnel.comms[number] = self

    @property
    def local_address(self) -> str:
        return self._local_addr

    @property
    def peer_address(self) -> str:
        return self._peer_addr

    def take(self, kind: _Kind, piece: bytes) -> None:
        self._pieces.append(piece)
        if kind == _Kind.LAST:
            self._messages.put_nowait(b"".join(self._pieces))
            self._pieces.clear()
        elif kind == _Kind.CLOSE:
            self.abort()

    async def read(self, deserializers: Any = None) -> Any:
        if (message := await self._messages.get()) is None:
            self._messages.put_nowait(None)
            raise CommClosedError(f"The connection to {self._tunnel.peer} is closed.")
        return await from_frames(msgpack.unpackb(message), self.deserialize, deserializers, self.allow_offload)

    async def write(self, msg: Any, serializers: Any = None, on_error: Any = "message") -> int:
        context = {"sender": self.local_info, "recipient": self.remote_info, **self.handshake_options}
        frames = await to_frames(msg, self.allow_offload, serializers=serializers, on_error=on_error, context=context)
        message = msgpack.packb(list(map(bytes, frames)))
        for start in range(0, len(message), _PIECE_BYTES):
            if self.closed():
                raise CommClosedError(f"The connection to {self._tunnel.peer} is closed.")
            kind = _Kind.PART if start + _PIECE_BYTES < len(message) else _Kind.LAST
            await self._tunnel.send(self._number, kind, message[start : start + _PIECE_BYTES]).wait()
        return len(message)

    async def close(self) -> None:
        self.abort()

    def abort(self) -> None:
        if self._tunnel.comms.pop(self._number, None):
            self._messages.put_nowait(None)
            self._tunnel.send(self._number, _Kind.CLOSE)

    def closed(self) -> bool:
        return self._number not in self._tunnel.comms


class _TunnelListener(Listener):
    prefix = "tunnel://"

    def __init__(self, name: str, handle: Callable[[Comm], Awaitable[None]], deserialize: bool) -> None:
        self._name, self._handle, self._deserialize = name, handle, deserialize
        self._serving: set[asyncio.Task[None]] = set()

    @property
    def listen_address(self) -> str:
        return address_of(self._name)

    @property
    def contact_address(self) -> str:
        return self.listen_address

    async def start(self) -> None:
        BACKEND.listener = self

    def stop(self) -> None:
        BACKEND.listener = None

    def accept(self, tunnel: Tunnel, number: int) -> None:
        serving = asyncio.create_task(self._serve(_TunnelComm(tunnel, number, self._deserialize)))
        self._serving.add(serving)
        serving.add_done_callback(self._serving.discard)

    async def _serve(self, comm: Comm) -> None:
        with suppress(CommClosedError):
            await self.on_connection(comm)
            await self._handle(comm)


class _TunnelBackend(Backend, Connector):
    def __init__(self) -> None:
        # By the name of the other side.
        self.tunnels: dict[str, Tunnel] = {}
        self.listener: _TunnelListener | None = None

    async def connect(self, address: str, deserialize: bool = True, **_: object) -> Comm:
        if not (tunnel := self.tunnels.get(self.get_address_host(address))):
            raise CommClosedError(f"There is no connection to {address}.")
        return tunnel.open(deserialize)

    def get_connector(self) -> Connector:
        return self

    def get_listener(self, loc: str, handle_comm: Any, deserialize: bool, **_: object) -> Listener:
        return _TunnelListener(self.get_address_host(loc), handle_comm, deserialize)

    def get_address_host(self, loc: str) -> str:
        return loc.partition(":")[0]

    def get_address_host_port(self, loc: str) -> tuple[str, int]:
        return self.get_address_host(loc), 0

    def resolve_address(self, loc: str) -> str:
        return loc

    def get_local_address_for(self, loc: str) -> str:
        return loc


backends["tunnel"] = BACKEND = _TunnelBackend()
