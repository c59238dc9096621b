"""Runs a task's commands: no input, always a deadline, and nothing left running once the shell is closed."""

import asyncio
import os
import re
import shlex
import shutil
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol, TypeVar

import psutil

from banyan_desktop.errors import BanyanError
from banyan_desktop.store.journal import new_id
from banyan_desktop.workspace.commands.output import Output
from banyan_desktop.workspace.environment.host import Host
from banyan_desktop.workspace.git.worktree import Worktree
from banyan_desktop.workspace.network.connection import ProxyConnection
from banyan_desktop.workspace.network.proxy import NetworkAllowance, Traffic
from banyan_desktop.workspace.sandbox.confinement import MOUNTED_CHANNEL, Layout, Sandbox, outside_agent_mounts
from banyan_desktop.workspace.sandbox.exposure import exposed

T = TypeVar("T")

# Stays in the sandbox between commands, so that they share one loopback and a server outlives its command.
_RESIDENT = f"""while read -r n; do
"$0" {MOUNTED_CHANNEL}/$n.sh </dev/null >{MOUNTED_CHANNEL}/$n.pipe 2>&1; echo $?
done"""
# Marks every descendant, so that one which left its process group is still found.
_MARK = "BANYAN_SHELL"
_JOB_CONTROL_SECONDS = 30
_STOP_SECONDS = 0.2
_HALTED = (psutil.STATUS_STOPPED, psutil.STATUS_ZOMBIE)


@dataclass(frozen=True)
class CommandResult:
    # None if it was stopped at its deadline.
    exit_code: int | None
    output: str
    seconds: float
    # The start of its output, up to the log's limit. It is there until the worktree is reset.
    log: Path | None = None
    # Where it ran, if not on this computer.
    machine: str | None = None


@dataclass(frozen=True)
class SandboxSetup:
    """What a shell's sandboxes are started with."""

    layout: Layout
    host: Host
    allowance: NetworkAllowance


class Job(Protocol):
    def poll(self) -> tuple[int | None, str]:
        """Returns its exit code, if it has ended, and what it has printed."""


@dataclass(frozen=True)
class _LocalJob:
    """A command that goes on in the background. Its exit code is the last thing that it prints."""

    mark: str
    output: Output
    log: str

    def poll(self) -> tuple[int | None, str]:
        text = self.output.text(self.log)
        ended = re.search(rf"{self.mark} (\d+)\n", text)
        return (int(ended[1]), text.replace(ended[0], "")) if ended else (None, text)


async def in_thread(work: Callable[[], T]) -> T:
    """Runs `work` in a thread. A cancelled caller waits for it, so the two never touch the same files."""
    return await _finish_despite_cancel(asyncio.get_running_loop().run_in_executor(None, work))


async def _finish_despite_cancel(running: asyncio.Future[T]) -> T:
    try:
        return await asyncio.shield(running)
    finally:
        while not running.done():
            with suppress(asyncio.CancelledError):
                await asyncio.wait([running])
        running.exception()


class Shell:
    def __init__(self, sandbox: Sandbox, worktree: Worktree, build_setup: Callable[[], SandboxSetup]) -> None:
        """`build_setup` blocks. It is called before the first command, and again after `discard_sandbox`."""
        self._sandbox = sandbox
        self._worktree = worktree
        self._build_setup = build_setup
        self._setup_lock = asyncio.Lock()
        self._setup: SandboxSetup | None = None
        self._connections: list[ProxyConnection] = []
        self.traffic = Traffic()
        self.contained = sandbox.working
        self._mounted = sandbox.kind == "bubblewrap"
        # Where commands see the worktree.
        self.root = worktree.repository.folder if self._mounted else worktree.path
        self.channel = worktree.scratch / "channel"
        self._visible_channel = MOUNTED_CHANNEL if self._mounted else str(self.channel)
        self._program = shutil.which("bash") or "/bin/sh"
        self._mark = new_id()
        self._processes: list[asyncio.subprocess.Process] = []
        self._resident: asyncio.subprocess.Process | None = None
        self.jobs: dict[str, Job] = {}

    async def run(
        self, command: str, seconds: float, *, network: bool = False, alone: bool = False, here: bool = False
    ) -> CommandResult:
        """Runs a command. With `alone` or `network` it gets a sandbox of its own, which ends with it.

        `here` is for a command that needs this computer's programs, and keeps it from any other machine.
        """
        await self.prepare()
        started = time.monotonic()
        self.traffic.clear()
        with exposed(self._worktree.repository.home) if network else nullcontext():
            exit_code, output, log = await self._execute(command, seconds, network=network, alone=alone)
        elapsed = time.monotonic() - started
        if network and not self._has_background_work():
            # A sandbox that stayed would go on seeing its overlays as they were.
            await self.close()
        text = await in_thread(lambda: output.finish(None if alone else log))
        return CommandResult(exit_code, text, elapsed, self.channel / os.path.basename(log))

    async def start_job(self, name: str, command: str) -> None:
        mark = new_id()
        # Job control gives it a process group of its own, by which it can be stopped.
        job = f'(set -m; {shlex.quote(self._program)} -c {shlex.quote(command)} & echo $! >"$TMPDIR/{mark}"; wait $!'
        _, output, log = await self._execute(f'{job}; echo "{mark} $?") &', _JOB_CONTROL_SECONDS)
        self.jobs[name] = _LocalJob(mark, output, log)

    async def stop_job(self, name: str) -> None:
        job = self.jobs[name]
        assert isinstance(job, _LocalJob)
        group = f'"$TMPDIR/{job.mark}"'
        await self.run(f"until [ -s {group} ]; do sleep 0.01; done; kill -KILL -$(cat {group})", _JOB_CONTROL_SECONDS)

    async def collect(self) -> None:
        """Brings what running jobs have written into the worktree. Here, they write to it themselves."""

    async def has_program(self, name: str) -> bool:
        # The project's own folders are found in the user's folder, from which they are mounted.
        return bool(shutil.which(name, path=(await self.prepare()).layout.variables["PATH"]))

    async def serve(self, command: str) -> asyncio.subprocess.Process:
        """Starts a program to talk to through its pipes. In the sandbox it can change no file of the project."""
        return await self._start([self._program, "-c", command], None, network=False, writes=False)

    async def start_process(
        self, command: Sequence[str], environment: Mapping[str, str], logins: Sequence[Path], *, network: bool
    ) -> asyncio.subprocess.Process:
        """Starts an outside agent, which may change the files."""
        if not self._mounted:
            raise BanyanError("An outside agent runs only inside bubblewrap, which this computer does not have.")
        if not (found := shutil.which(os.path.expanduser(command[0]))):
            raise BanyanError(f"The program “{command[0]}” was not found.")
        program = os.path.realpath(found)
        mounts = outside_agent_mounts(program, logins, (await self.prepare()).layout)
        return await self._start(
            [program, *command[1:]], None, network=network, mounts=mounts, extra_variables=environment
        )

    async def prepare(self) -> SandboxSetup:
        """Lays out the sandbox if that is due. Call it before anything but a file tool changes the files."""

        def build() -> SandboxSetup:
            setup = self._build_setup()
            self._worktree.track_commands(watched=self._mounted)
            return setup

        async with self._setup_lock:
            self._setup = self._setup or await in_thread(build)
            return self._setup

    async def discard_sandbox(self) -> None:
        """Ends everything that was started, and has the next command lay its sandbox out afresh."""
        await self.close()
        self._setup = None

    async def release(self) -> None:
        """Does the same when the worktree's files are no longer needed."""
        await self.discard_sandbox()

    async def _execute(
        self, command: str, seconds: float, *, network: bool = False, alone: bool = False
    ) -> tuple[int | None, Output, str]:
        name = new_id()
        await self.prepare()
        (self.channel / f"{name}.sh").write_text(command, encoding="utf-8", errors="replace")
        shared = self._mounted and not (alone or network)
        reading, writing = self._named_pipe(name) if shared else os.pipe()
        output = Output(reading, self.channel / f"{name}.log")
        exit_code = None
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    if shared:
                        exit_code = await self._run_resident(name, writing)
                    else:
                        script = f"{self._visible_channel}/{name}.sh"
                        process = await self._start([self._program, script], writing, network=network)
                        exit_code = await process.wait()
        finally:
            os.close(writing)
            if exit_code is None or alone:
                await self.close()
        return exit_code, output, f"{self._visible_channel}/{name}.log"

    async def close(self) -> None:
        """Ends everything that was started. The shell can be used again."""
        processes, self._processes, self._resident = self._processes, [], None
        self.jobs.clear()
        to_kill = []
        for process in processes:
            if process.returncode is None:
                with suppress(psutil.Error):
                    to_kill.append(outer := psutil.Process(process.pid))
                    # A child forked while they are listed would outlive bubblewrap, and keep its pipes open.
                    outer.suspend()
                    deadline = time.monotonic() + _STOP_SECONDS
                    while outer.status() not in _HALTED and time.monotonic() < deadline:
                        time.sleep(0.001)
                    to_kill += outer.children(recursive=True)
        if processes and not self._mounted:
            everyone = psutil.process_iter(["environ"])
            to_kill += [other for other in everyone if (other.info["environ"] or {}).get(_MARK) == self._mark]
        for other in to_kill:
            with suppress(psutil.Error):
                other.kill()
        for process in processes:
            if process.stdin:
                process.stdin.close()
            await process.wait()
        while self._connections:
            await self._connections.pop().close()

    def _has_background_work(self) -> bool:
        if not self._mounted or self.jobs:
            return True
        # Bubblewrap's two processes and the resident shell are always there.
        with suppress(psutil.Error):
            running = [psutil.Process(one.pid) for one in self._processes if one.returncode is None]
            return sum(1 + len(one.children(recursive=True)) for one in running) > 3
        return False

    async def _run_resident(self, name: str, errors: int) -> int:
        if self._resident is None:
            self._resident = await self._start([self._program, "-c", _RESIDENT, self._program], None, network=False)
        resident = self._resident
        assert resident.stdin and resident.stdout and resident.stderr
        resident.stdin.write(f"{name}\n".encode())
        if (status := await resident.stdout.readline()).strip().isdigit():
            return int(status)
        await self.close()
        os.write(errors, b"The sandbox ended. " + await resident.stderr.read(2000))
        return 1

    async def _start(
        self,
        command: list[str],
        output: int | None,
        *,
        network: bool,
        writes: bool = True,
        mounts: Sequence[str] = (),
        extra_variables: Mapping[str, str] | None = None,
    ) -> asyncio.subprocess.Process:
        setup = await self.prepare()
        allowance = replace(setup.allowance, registries=True, everything=True) if network else setup.allowance
        connection = ProxyConnection(setup.host, allowance, self.traffic, is_isolated=self._mounted and not network)
        self._connections.append(connection)
        variables = connection.variables(setup.layout.variables, self.channel, self._visible_channel)
        prefix = self._sandbox.prefix(setup.layout, network=network, writes=writes, extra_mounts=mounts)
        variables.update(extra_variables or {})
        starting = self._spawn([*prefix, *connection.wrap(command)], output, variables, connection)
        # Cancelled halfway, asyncio kills only the outer process, and then waits for ever for the inner one's pipes.
        return await _finish_despite_cancel(asyncio.create_task(starting))

    async def _spawn(
        self, arguments: list[str], output: int | None, variables: Mapping[str, str], connection: ProxyConnection
    ) -> asyncio.subprocess.Process:
        # Started from the loop's own thread, because bubblewrap dies with the thread that started it.
        process = await asyncio.create_subprocess_exec(
            *arguments,
            cwd=self._worktree.path,
            env={**variables, _MARK: self._mark},
            stdin=asyncio.subprocess.PIPE if output is None else asyncio.subprocess.DEVNULL,
            stdout=asyncio.subprocess.PIPE if output is None else output,
            stderr=asyncio.subprocess.PIPE if output is None else output,
            start_new_session=True,
            pass_fds=connection.descriptors,
        )
        self._processes.append(process)
        await connection.open()
        return process

    def _named_pipe(self, name: str) -> tuple[int, int]:
        path = self.channel / f"{name}.pipe"
        os.mkfifo(path)
        reading = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
        # Held open until the command ends, or the reader would see the end before the command begins.
        writing = os.open(path, os.O_WRONLY)
        os.set_blocking(reading, True)
        return reading, writing
