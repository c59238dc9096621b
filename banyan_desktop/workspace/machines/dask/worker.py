"""The Dask worker on another machine. It ends, with all that it started, when it is cut off or removed."""

import asyncio
import os
from collections.abc import Awaitable, Callable

import dask
from distributed import Worker

from banyan_desktop.workspace.machines.dask.tunnel import SCHEDULER, Tunnel, address_of

# Dask's own sampling would cost a busy core several percent.
QUIET = {"distributed.worker.profile.enabled": False, "distributed.admin.tick.interval": "1s"}
_LOOK_SECONDS = 1
_answer: Callable[[bytes], Awaitable[bytes]]


class _PortlessWorker(Worker):
    # WORKAROUND: Dask has no setting that keeps it from listening for HTTP.
    def start_http_server(self, *_: object, **__: object) -> None:
        """Does nothing, where Dask would open a port for its status pages."""


async def perform(request: bytes) -> bytes:
    """Answers a request. This is the only function that the scheduler's client submits."""
    return await _answer(request)


async def serve(
    name: str, slots: int, silence: float, scratch: str, answer: Callable[[bytes], Awaitable[bytes]]
) -> None:
    global _answer
    _answer = answer
    dask.config.set(QUIET)
    reading, writing = os.dup(0), os.dup(1)
    # Nothing else may read or print on the tunnel.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    carrying = asyncio.create_task(Tunnel(name, SCHEDULER).serve(reading, writing, silence))

    async def work() -> None:
        worker = await _PortlessWorker(
            address_of(SCHEDULER), host=address_of(name), nthreads=slots, memory_limit=0, local_directory=scratch
        )
        await worker.finished()

    tasks = [carrying, asyncio.create_task(work()), asyncio.create_task(_wait_for_removal(os.getcwd()))]
    for ended in (await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED))[0]:
        ended.result()


async def _wait_for_removal(home: str) -> None:
    """Returns once the machine has been removed, which may be by another process than the one that is connected."""
    while os.path.exists(os.path.join(home, "python")):
        await asyncio.sleep(_LOOK_SECONDS)
