"""Dask's scheduler and client. Dask unpickles what a worker sends, so they run in a sandbox with no files or network.

Orders come on standard input and news leaves on standard output, as MessagePack lists. A worker's pipes come
through a socket.
"""

import asyncio
import os
import socket
import sys
from collections.abc import Coroutine

import dask
import msgpack
from distributed import Client, Scheduler, SchedulerPlugin

from banyan_desktop.workspace.machines.dask.tunnel import SCHEDULER, Tunnel, address_of, open_reader
from banyan_desktop.workspace.machines.dask.worker import QUIET, perform


class _PortlessScheduler(Scheduler):
    # WORKAROUND: Dask has no setting that keeps it from listening for HTTP.
    def start_http_server(self, *_: object, **__: object) -> None:
        """Does nothing, where Dask would open a port for its status pages."""


class _Coordinator(SchedulerPlugin):
    def __init__(self, client: Client, pipes: socket.socket) -> None:
        self._client, self._pipes = client, pipes
        self._news = os.fdopen(os.dup(1), "wb")
        # Tunnels by their worker's name, and requests by their id.
        self._running: dict[str, asyncio.Task[None]] = {}
        os.dup2(2, 1)

    def add_worker(self, scheduler: Scheduler, worker: str) -> None:
        self._tell("up", worker.rpartition("/")[2])

    def remove_worker(self, scheduler: Scheduler, worker: str, **_: object) -> None:
        self._tell("down", worker.rpartition("/")[2])

    async def follow_orders(self) -> None:
        orders = msgpack.Unpacker(max_buffer_size=0)
        async with open_reader(0) as reader:
            while data := await reader.read(1 << 20):
                orders.feed(data)
                for order in orders:
                    match order:
                        case ["connect", name]:
                            self._start(name, self._carry(name, *socket.recv_fds(self._pipes, 1, 2)[1]))
                        case ["ask", key, workers, takes_slot, request]:
                            self._start(key, self._ask(key, list(map(address_of, workers)), takes_slot, request))
                        case ["cancel", key] if key in self._running:
                            self._running[key].cancel()

    def _start(self, key: str, work: Coroutine[None, None, None]) -> None:
        self._running[key] = asyncio.create_task(work)
        self._running[key].add_done_callback(lambda _: self._running.pop(key))

    async def _carry(self, name: str, reading: int, writing: int) -> None:
        await Tunnel(SCHEDULER, name).serve(reading, writing)
        self._tell("down", name)

    async def _ask(self, key: str, workers: list[str], takes_slot: bool, request: bytes) -> None:
        try:
            if takes_slot:
                future = self._client.submit(perform, request, key=f"command-{key}", workers=workers)
                try:
                    reply = await future
                finally:
                    future.release()
            else:
                reply = (await self._client.run(perform, request, workers=workers))[workers[0]]
            self._tell("reply", key, reply)
        except Exception as error:
            self._tell("failed", key, repr(error))

    def _tell(self, *news: object) -> None:
        self._news.write(msgpack.packb(news))
        self._news.flush()


async def _coordinate(pipes: int, silence: float) -> None:
    dask.config.set(QUIET)
    # Dask looks at its workers once in each such span, so it can take two to notice.
    scheduler = await _PortlessScheduler(protocol="inproc", worker_ttl=silence / 2)
    await scheduler.listen(address_of(SCHEDULER))
    client = await Client(scheduler.address, asynchronous=True, direct_to_workers=False)
    scheduler.add_plugin(coordinator := _Coordinator(client, socket.socket(fileno=pipes)))
    await coordinator.follow_orders()
    # Dask's own shutdown would wait for workers that may be cut off.
    os._exit(0)


def main() -> None:
    asyncio.run(_coordinate(int(sys.argv[1]), float(sys.argv[2])))
