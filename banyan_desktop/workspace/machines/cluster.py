"""This process's connections to machines. It starts Dask's scheduler and workers, and gets only bytes from them."""

import asyncio
import os
import signal
import socket
from collections import defaultdict
from collections.abc import Callable, Coroutine, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from subprocess import DEVNULL, PIPE
from typing import TypeVar

import msgpack

from banyan_desktop.settings.machines import Machine
from banyan_desktop.store.journal import new_id
from banyan_desktop.workspace.machines.confinement import confine_coordinator
from banyan_desktop.workspace.machines.installation import Launch, MachineError, build_start_script, explain_failure
from banyan_desktop.workspace.machines.messages import (
    MAX_REPLY_BYTES,
    MachineReply,
    MachineRequest,
    pack_request,
    unpack_reply,
)
from banyan_desktop.workspace.sandbox.confinement import Sandbox

ResultT = TypeVar("ResultT")
# Within this time Dask gives up a silent worker, and a worker its silent scheduler.
SILENCE_SECONDS = 30.0
_CONNECT_SECONDS, _ENDING_SECONDS, _IDLE_SECONDS = 60, 2, 600
_KEPT_ERROR_BYTES = 2000


class MachineLost(MachineError):
    """No reply will come. Whatever the request did there has no effect here."""


@dataclass(eq=False)
class MachineLink:
    """One life of one worker. No later one has its name, so nothing that was meant for it reaches another."""

    name: str
    machine: Machine
    worker: str = field(default_factory=new_id)
    up: asyncio.Event = field(default_factory=asyncio.Event)
    down: asyncio.Event = field(default_factory=asyncio.Event)
    # By project: the trees that it has, the latest last, and the blobs that it was sent.
    trees: dict[str, dict[str, None]] = field(default_factory=lambda: defaultdict(dict))
    blobs: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    # Those of agents, which keep it connected.
    sessions: set[str] = field(default_factory=set)


@dataclass(frozen=True)
class _Pending:
    links: Sequence[MachineLink]
    reply: asyncio.Future[bytes]


class Cluster:
    def __init__(self, sandbox: Sandbox, data_folder: Path, reach: Callable[[Machine], Launch]) -> None:
        """`reach` gives the command that starts a shell on a machine."""
        self._sandbox, self._data_folder, self._reach = sandbox, data_folder, reach
        self._coordinator: tuple[asyncio.subprocess.Process, socket.socket] | None = None
        self._starting = asyncio.Lock()
        self._connecting: dict[Machine, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._links: dict[str, MachineLink] = {}
        self._pending: dict[str, _Pending] = {}
        self._occupied: list[Sequence[MachineLink]] = []
        self._tasks: set[asyncio.Task[object]] = set()
        self._idle: asyncio.TimerHandle | None = None

    def count_free_slots(self, links: Sequence[MachineLink]) -> int:
        busy = sum(not set(links).isdisjoint(one) for one in self._occupied)
        return sum(link.machine.width for link in links) - busy

    @contextmanager
    def occupying(self, links: Sequence[MachineLink]) -> Iterator[None]:
        """Counts one slot of these machines as taken."""
        self._occupied.append(links)
        try:
            yield
        finally:
            self._occupied.remove(links)

    async def connect(self, name: str, machine: Machine) -> MachineLink:
        async with self._connecting[machine]:
            if link := next((one for one in self._links.values() if one.machine == machine), None):
                return link
            await self._start_coordinator()
            link = MachineLink(name, machine)
            self._links[link.worker] = link
            running, coming_up = self.spawn(self._run_worker(link)), self.spawn(link.up.wait())
            try:
                await asyncio.wait([running, coming_up], timeout=_CONNECT_SECONDS, return_when=asyncio.FIRST_COMPLETED)
            finally:
                coming_up.cancel()
                if not link.up.is_set():
                    self._drop(link)
            if not link.up.is_set():
                raise running.result() if running.done() else MachineError(f"{name} did not answer in time.")
            return link

    async def ask(
        self, links: Sequence[MachineLink], request: MachineRequest, *, takes_slot: bool = False
    ) -> tuple[MachineLink, MachineReply]:
        """Has Dask put a request to one of these workers, and to another of them if that one is lost.

        Only a request that `takes_slot` is placed, so any other must name one worker.
        """
        key, packed = new_id(), await asyncio.to_thread(pack_request, request)
        self._pending[key] = pending = _Pending(links, asyncio.get_running_loop().create_future())
        try:
            self._fail_if_lost(pending)
            self._order("ask", key, [link.worker for link in links], takes_slot, packed)
            reply = await asyncio.to_thread(unpack_reply, await pending.reply)
        finally:
            del self._pending[key]
            self._order("cancel", key)
            self._restart_idle_timer()
        return next((link for link in links if link.worker == reply.worker), links[0]), reply

    def tell(self, link: MachineLink, request: MachineRequest) -> None:
        """Sends a request whose reply nobody waits for."""
        self._order("ask", new_id(), [link.worker], False, pack_request(request))

    def spawn(self, work: Coroutine[None, None, ResultT]) -> asyncio.Task[ResultT]:
        """Starts work that ends, at the latest, when this closes."""
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.discard)
        return task

    async def close(self) -> None:
        if self._idle:
            self._idle.cancel()
        for task in (tasks := list(self._tasks)):
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _start_coordinator(self) -> None:
        async with self._starting:
            if self._coordinator is None:
                launch = confine_coordinator(self._sandbox, self._data_folder)
                ours, theirs = socket.socketpair()
                with theirs:
                    process = await asyncio.create_subprocess_exec(
                        *(*launch.command, str(theirs.fileno()), str(SILENCE_SECONDS)),
                        env=launch.variables,
                        pass_fds=[theirs.fileno()],
                        start_new_session=True,
                        stdin=PIPE,
                        stdout=PIPE,
                        stderr=DEVNULL,
                    )
                self._coordinator = process, ours
                self.spawn(self._follow_news(process, ours))

    async def _follow_news(self, process: asyncio.subprocess.Process, pipes: socket.socket) -> None:
        assert process.stdin and process.stdout
        news = msgpack.Unpacker(max_buffer_size=MAX_REPLY_BYTES)
        try:
            with suppress(ValueError, TypeError, msgpack.UnpackException):
                while data := await process.stdout.read(1 << 20):
                    news.feed(data)
                    for one in news:
                        self._take(one)
        finally:
            self._coordinator = None
            for link in list(self._links.values()):
                self._drop(link)
            pipes.close()
            process.stdin.close()
            await _end(process, 0)

    def _take(self, news: object) -> None:
        match news:
            case ["up", str(worker)] if worker in self._links:
                self._links[worker].up.set()
            case ["down", str(worker)] if worker in self._links:
                self._drop(self._links[worker])
            case ["reply", str(key), bytes(reply)] if key in self._pending and not self._pending[key].reply.done():
                self._pending[key].reply.set_result(reply)
            case ["failed", str(key), str(why)] if key in self._pending and not self._pending[key].reply.done():
                self._pending[key].reply.set_exception(MachineLost(f"A worker failed: {why[:500]}"))

    async def _run_worker(self, link: MachineLink) -> MachineError:
        """Keeps a worker's command for as long as its link is up. Returns why it ended."""
        launch = self._reach(link.machine)
        (its_input, to_it), (from_it, its_output) = os.pipe(), os.pipe()
        try:
            os.write(to_it, build_start_script(link.machine, link.worker, SILENCE_SECONDS))
            process = await asyncio.create_subprocess_exec(
                *launch.command,
                env=launch.variables,
                start_new_session=True,
                stdin=its_input,
                stdout=its_output,
                stderr=PIPE,
            )
            if self._coordinator:
                with suppress(OSError):
                    socket.send_fds(self._coordinator[1], [b"."], [from_it, to_it])
                    self._order("connect", link.worker)
        except OSError as error:
            self._drop(link)
            return explain_failure(link.name, None, str(error).encode())
        finally:
            for descriptor in (its_input, to_it, from_it, its_output):
                os.close(descriptor)
        errors = bytearray()
        reading = asyncio.create_task(_keep_end(process, errors))
        try:
            await link.down.wait()
        finally:
            self._drop(link)
            await _end(process, _ENDING_SECONDS)
            reading.cancel()
        return explain_failure(link.name, process.returncode, bytes(errors))

    def _drop(self, link: MachineLink) -> None:
        """Closes a link, so that no late reply can come through it."""
        link.down.set()
        if self._links.pop(link.worker, None):
            self._order("cancel", link.worker)
        for pending in self._pending.values():
            self._fail_if_lost(pending)

    def _fail_if_lost(self, pending: _Pending) -> None:
        if all(link.down.is_set() for link in pending.links) and not pending.reply.done():
            names = ", ".join(link.name for link in pending.links)
            pending.reply.set_exception(MachineLost(f"The connection to {names} was lost."))

    def _order(self, *order: object) -> None:
        if self._coordinator and (orders := self._coordinator[0].stdin):
            orders.write(msgpack.packb(order))

    def _restart_idle_timer(self) -> None:
        if self._idle:
            self._idle.cancel()
        self._idle = asyncio.get_running_loop().call_later(_IDLE_SECONDS, self._disconnect_if_idle)

    def _disconnect_if_idle(self) -> None:
        if self._pending or any(link.sessions for link in self._links.values()):
            self._restart_idle_timer()
        elif self._coordinator and (orders := self._coordinator[0].stdin):
            orders.close()


async def _keep_end(process: asyncio.subprocess.Process, errors: bytearray) -> None:
    while process.stderr and (data := await process.stderr.read(1 << 16)):
        errors[:] = (errors + data)[-_KEPT_ERROR_BYTES:]


async def _end(process: asyncio.subprocess.Process, patience: float) -> None:
    """Lets a process end by itself for a while, and then kills it with its group."""
    try:
        with suppress(TimeoutError):
            await asyncio.wait_for(process.wait(), patience)
    finally:
        if process.returncode is None:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
        with suppress(TimeoutError):
            await asyncio.wait_for(process.wait(), _ENDING_SECONDS)
