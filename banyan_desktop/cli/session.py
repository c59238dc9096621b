"""What every command is given: the global options, the data folder, and the ways to start a window or a server."""

import asyncio
import os
import signal
import sys
from collections.abc import Awaitable, Callable
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import typer

from banyan_desktop.app.banyan import Banyan
from banyan_desktop.cli.output import show_notice
from banyan_desktop.kernel.state.records import Task
from banyan_desktop.settings.node import NodeSettings
from banyan_desktop.workspace.git.user_repository import require_folder

if TYPE_CHECKING:
    from banyan_desktop.app.memory.service import MemoryService
    from banyan_desktop.app.runtime.runner import Runner

WAITING_FOR_PERSON = 4
T = TypeVar("T")

ServeHttp = Callable[[Banyan, NodeSettings, Callable[[str], None], bool], None]


@dataclass
class CliSession:
    open_window: Callable[[str | None], int]
    serve_mcp: Callable[[str], None]
    serve_http: ServeHttp
    directory: str | None = field(default_factory=lambda: os.environ.get("BANYAN_WORKSPACE") or None)
    connection: str | None = None
    model: str | None = None
    resources: ExitStack = field(default_factory=ExitStack)
    """What is closed when the command ends. Closing the memory writes its reads to the audit log."""

    @cached_property
    def banyan(self) -> Banyan:
        return Banyan()

    @cached_property
    def memory(self) -> "MemoryService":
        return self.resources.enter_context(closing(self.banyan.memory))

    def known_keys(self) -> list[str]:
        """Returns the API keys that have been read, for the error log to leave out."""
        return self.banyan.secrets.list_known() if "banyan" in vars(self) else []

    @property
    def folder(self) -> Path:
        return Path(self.directory or ".").expanduser().resolve()

    def existing_folder(self) -> Path:
        require_folder(self.folder)
        return self.folder

    def find_task(self, reference: str) -> Task:
        # So that what is shown of it includes a call that a killed process had in flight.
        self.banyan.spending.charge_killed_calls()
        return self.banyan.work.find(reference, self.folder)

    def find_goal_id(self, reference: str) -> str:
        return self.find_task(reference).goal_id

    def find_result_id(self, reference: str) -> str:
        return self.banyan.work.find_result(reference, self.folder)


def cancel_on_signals() -> list[int]:
    """Makes the first SIGINT or SIGTERM cancel the current task. Returns a list that collects their numbers."""
    task = asyncio.current_task()
    received: list[int] = []

    def stop(number: int) -> None:
        received.append(number)
        if task and len(received) == 1:
            task.cancel()

    if sys.platform != "win32":
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, stop, number)
    return received


def run_once(session: CliSession, work: Callable[["Runner"], Awaitable[T]], when_stopped: str = "") -> T:
    """Runs one piece of work that needs a model, until it ends or a signal stops it."""
    from banyan_desktop.app.runtime.runner import Overrides, Runner

    async def run() -> T:
        runner = Runner(session.banyan, Overrides(session.connection, session.model), lambda _: None)
        received = cancel_on_signals()
        try:
            return await work(runner)
        except asyncio.CancelledError:
            if when_stopped:
                show_notice(when_stopped)
            raise typer.Exit(128 + received[0]) from None
        finally:
            await runner.close()

    return asyncio.run(run())
