"""Shells on a worker of someone's own Dask cluster. It is sent as text, and needs only Python's standard library."""

import asyncio
from subprocess import PIPE

# One that nobody has read from for this long has lost its client.
_FORGOTTEN_SECONDS = 120
_WAIT_SECONDS = 10
# Each with what it has printed, by descriptor, and then its exit code under 0.
_shells: dict[str, tuple[asyncio.subprocess.Process, "asyncio.Queue[tuple[int, bytes]]", "asyncio.Task[None]"]] = {}


async def start(key: str) -> None:
    process = await asyncio.create_subprocess_exec("sh", stdin=PIPE, stdout=PIPE, stderr=PIPE)
    printed: asyncio.Queue[tuple[int, bytes]] = asyncio.Queue(16)

    async def collect(number: int, stream: asyncio.StreamReader | None) -> None:
        while stream and (data := await stream.read(1 << 16)):
            await asyncio.wait_for(printed.put((number, data)), _FORGOTTEN_SECONDS)

    async def follow() -> None:
        try:
            await asyncio.gather(collect(1, process.stdout), collect(2, process.stderr))
            await asyncio.wait_for(printed.put((0, b"%d" % await process.wait())), _FORGOTTEN_SECONDS)
        finally:
            asyncio.get_running_loop().call_later(_FORGOTTEN_SECONDS, _shells.pop, key)

    _shells[key] = process, printed, asyncio.create_task(follow())


async def write(key: str, data: bytes) -> None:
    """Writes to a shell, or with no data closes its input."""
    stream = _shells[key][0].stdin
    if stream and data:
        stream.write(data)
    elif stream:
        stream.close()


async def read(key: str) -> list[tuple[int, bytes]]:
    printed = _shells[key][1]
    waiting = asyncio.ensure_future(printed.get())
    if not (await asyncio.wait([waiting], timeout=_WAIT_SECONDS))[0]:
        waiting.cancel()
        return []
    return [waiting.result(), *(printed.get_nowait() for _ in range(printed.qsize()))]
