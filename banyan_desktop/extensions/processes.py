"""Programs that run as the user, outside the sandbox. Each ends, with all that it started, however Banyan does."""

import asyncio
import os
import shutil
import signal
import sys
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path

MAX_LINE_BYTES = 16_000_000
_KEPT_BYTES = 20_000
# Only Banyan holds the pipe's other end, so reading it ends when Banyan does.
_TETHER = '(read -r _ </dev/fd/"$0"; kill -KILL 0) </dev/null >/dev/null 2>&1 & exec "$@"'


@asynccontextmanager
async def tethered(
    command: Sequence[str], folder: Path, environment: Mapping[str, str]
) -> AsyncIterator[asyncio.subprocess.Process]:
    program = str(folder / command[0]) if os.path.dirname(command[0]) else command[0]
    if not (found := shutil.which(program, path=environment.get("PATH"))):
        raise FileNotFoundError(f"the program “{command[0]}” was not found")
    reading, writing = os.pipe()
    is_posix, pipe = sys.platform != "win32", asyncio.subprocess.PIPE
    try:
        process = await asyncio.create_subprocess_exec(
            *(["/bin/sh", "-c", _TETHER, str(reading)] * is_posix),
            *(found, *command[1:]),
            cwd=folder,
            env=environment,
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
            limit=MAX_LINE_BYTES,
            start_new_session=is_posix,
            pass_fds=[reading] * is_posix,
        )
        try:
            yield process
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL) if is_posix else process.kill()
            # Waiting also waits for its pipes, which one that left the group may hold, or that nobody drains.
            process._transport.close()  # type: ignore[attr-defined]
            await process.wait()
    finally:
        os.close(reading)
        os.close(writing)


class Tail:
    """Drains a stream, and keeps only its end."""

    def __init__(self, stream: asyncio.StreamReader | None, most_bytes: int = _KEPT_BYTES) -> None:
        assert stream
        self._kept, self._most_bytes = bytearray(), most_bytes
        self.is_whole = True
        self.draining = asyncio.create_task(self._drain(stream))

    @property
    def text(self) -> str:
        return self._kept.decode(errors="replace").strip()

    async def ending(self) -> str:
        """Of a program that has just ended."""
        await asyncio.wait([self.draining], timeout=1)
        return self.text

    async def _drain(self, stream: asyncio.StreamReader) -> None:
        while data := await stream.read(1 << 16):
            self._kept += data
            if len(self._kept) > self._most_bytes:
                del self._kept[: -self._most_bytes]
                self.is_whole = False
