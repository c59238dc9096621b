"""Both ends of a child process that reports in JSON lines. The child exits once its input closes, for any reason."""

import asyncio
import contextlib
import json
import os
import re
import signal
import sys
import tempfile
import threading
import traceback
from collections.abc import Callable
from typing import IO, Any, NoReturn, Self

from banyan_desktop.errors import BanyanError, ConfigurationError, InputError
from banyan_desktop.models.messages import ModelError

Event = dict[str, Any]
Send = Callable[[Event], None]

_ERRORS: dict[str, type[BanyanError]] = {kind.__name__: kind for kind in (ConfigurationError, InputError)}
_LLAMA_ERROR = re.compile(r"error loading model[^:]*: (.*)")
_EXIT_SECONDS = 5


def to_error_event(error: BanyanError) -> Event:
    return {"error": str(error), "kind": next((name for name in _ERRORS if isinstance(error, _ERRORS[name])), "")}


def raise_if_error(event: Event) -> None:
    if "error" in event:
        raise _ERRORS.get(event["kind"], ModelError)(event["error"])


class Child:
    def __init__(self, process: asyncio.subprocess.Process, log: IO[bytes]) -> None:
        self._process = process
        self._log = log

    @classmethod
    async def start(cls, module: str, *arguments: str) -> Self:
        with contextlib.ExitStack() as on_failure:
            log = on_failure.enter_context(tempfile.TemporaryFile())
            process = await asyncio.create_subprocess_exec(
                # -P keeps the working folder, often the user's project, from shadowing our imports.
                *(sys.executable, "-P", "-m", f"{__package__}.{module}", *arguments),
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                stderr=log,
                env=os.environ | {"HF_HUB_DISABLE_TELEMETRY": "1"},
                # Ctrl+C is the parent's to handle.
                start_new_session=True,
            )
            on_failure.pop_all()
        return cls(process, log)

    @property
    def running(self) -> bool:
        return self._process.returncode is None

    async def receive(self) -> Event:
        assert self._process.stdout
        line = await self._process.stdout.readline()
        if not line.endswith(b"\n"):
            raise await self.explain_loss()
        event: Event = json.loads(line)
        return event

    async def explain_loss(self) -> ModelError:
        """Returns the error for a child that no longer answers."""
        try:
            cause = self._describe_exit(await asyncio.wait_for(self._process.wait(), _EXIT_SECONDS))
        except TimeoutError:
            cause = "it no longer answers."
        return ModelError(f"The embedded model’s process stopped unexpectedly: {cause}")

    async def stop(self) -> None:
        with contextlib.suppress(ProcessLookupError):
            self._process.kill()
        self._log.close()
        await self._process.wait()

    def _describe_exit(self, status: int) -> str:
        if self._log.closed:
            return "it was closed while in use."
        if status == -9:
            return "it was killed, perhaps because memory ran out."
        if status == -signal.SIGILL:
            return "this processor lacks instructions that llama.cpp needs, such as AVX2."
        self._log.seek(0)
        log = self._log.read().decode(errors="replace").strip()
        lines = _LLAMA_ERROR.findall(log) or (log.splitlines() if status > 0 else [])
        return lines[-1][:500] if lines else f"exit status {status}."


def run_as_child(work: Callable[[Send], None]) -> NoReturn:
    """Does `work`, while another thread waits for the parent to go."""
    # The pipes move to private descriptors, so that nothing a library prints or reads can reach them.
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)

    def listen() -> None:
        try:
            incoming.read()
        finally:
            os._exit(0)

    def send(event: Event) -> None:
        outgoing.write(json.dumps(event).encode() + b"\n")
        outgoing.flush()

    threading.Thread(target=listen, daemon=True).start()
    try:
        work(send)
    except Exception:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)
