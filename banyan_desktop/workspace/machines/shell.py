"""A shell whose commands may run on another machine.

The worktree here stays the truth. A step takes its tree there, and only an accepted reply changes it, so a step whose
machine is lost can simply run again.
"""

import asyncio
import os
import stat
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from banyan_desktop.errors import BanyanError
from banyan_desktop.store.journal import new_id
from banyan_desktop.workspace.commands.output import KEPT_BYTES, MAX_LOG_BYTES
from banyan_desktop.workspace.commands.shell import CommandResult, SandboxSetup, Shell, in_thread
from banyan_desktop.workspace.environment.test_reports import read_test_report
from banyan_desktop.workspace.git.command import GitError
from banyan_desktop.workspace.git.objects import NO_ENTRY
from banyan_desktop.workspace.machines.cluster import MachineLink, MachineLost
from banyan_desktop.workspace.machines.messages import (
    JobsQuery,
    MachineReply,
    ProjectVersion,
    SessionStep,
    SessionStop,
    ShellCall,
)
from banyan_desktop.workspace.machines.transfer import TransferError, accept_changed_files
from banyan_desktop.workspace.sandbox.faults import list_missing
from banyan_desktop.workspace.sandbox.paths import is_within_any
from banyan_desktop.workspace.sandbox.secrets import is_secret
from banyan_desktop.workspace.task_workspace import TaskWorkspace

if TYPE_CHECKING:
    from banyan_desktop.workspace.machines.placement import Placement

# A step that loses this many machines may be the cause.
_MOST_LOSSES = 3
_POLL_SECONDS = 0.2
_MOST_OUTPUT = 3 * KEPT_BYTES
_MOVED = "[This task has left {name}. Jobs and ignored files that its earlier commands left there are gone.]\n"
_UNKNOWN = "[{name} was lost while this had the network, so it was not run again. It may have had its effect.]"


class _OutcomeUnknown(Exception):
    """A command that can act on the outside world is never run twice."""


@dataclass(frozen=True)
class _RemoteJob:
    exit_code: int | None
    output: str

    def poll(self) -> tuple[int | None, str]:
        return self.exit_code, self.output


@dataclass(frozen=True)
class _Answer:
    link: MachineLink
    step: SessionStep
    reply: MachineReply


class MovableShell(Shell):
    def __init__(
        self, placement: "Placement", workspace: TaskWorkspace, build_setup: Callable[[], SandboxSetup]
    ) -> None:
        super().__init__(placement.pool.sandbox, workspace.worktree, build_setup)
        self._placement, self._workspace, self._cluster = placement, workspace, placement.cluster
        self._turn = asyncio.Lock()
        self._session, self._epoch = new_id(), 0
        # An agent's commands stay where the first one ran, with its builds and servers.
        self._place: tuple[MachineLink, ProjectVersion] | None = None
        self._stays_here = False
        self._sent: dict[str, tuple[int, int] | None] = {}
        self._watching: asyncio.Task[None] | None = None
        self._notice = ""

    async def run(
        self, command: str, seconds: float, *, network: bool = False, alone: bool = False, here: bool = False
    ) -> CommandResult:
        run_here = partial(super().run, command, seconds, network=network, alone=alone)
        if here:
            return await run_here()
        async with self._turn:
            try:
                answer = await self._ask(ShellCall("run", command, seconds, network, alone))
            except _OutcomeUnknown as error:
                return self._with_notice(CommandResult(1, str(error), 0))
            if answer:
                there = await in_thread(partial(self._to_completed, answer))
                self._placement.on_ran(answer.link.name, there.seconds)
                if self._is_doubtful(answer, there):
                    return self._with_notice(await self._compare(answer, there, run_here))
                if await self._accept(answer):
                    return self._with_notice(there)
            self._stays_here |= not alone
            with self._using_a_core():
                return self._with_notice(await run_here())

    async def start_job(self, name: str, command: str) -> None:
        async with self._turn:
            answer = await self._ask(ShellCall("start_job", command, job=name))
            if not answer or not await self._accept(answer):
                self._stays_here = True
                await super().start_job(name, command)

    async def stop_job(self, name: str) -> None:
        if not isinstance(self.jobs.get(name), _RemoteJob):
            await super().stop_job(name)
            return
        await self._call_session(ShellCall("stop_job", job=name))

    async def collect(self) -> None:
        if self._list_running():
            await self._call_session(ShellCall("collect"))

    async def close(self) -> None:
        if self._place:
            self._cluster.tell(self._place[0], SessionStop(self._session, self._epoch))
            self._epoch += 1
        await super().close()

    async def release(self) -> None:
        if self._watching:
            self._watching.cancel()
            await asyncio.wait([self._watching])
        self._leave([self._place[0]] if self._place else [])
        self._stays_here, self._notice = False, ""
        await super().release()

    async def _ask(self, call: ShellCall) -> _Answer | None:
        """Has a machine make the call. None if it is to be made here."""
        await self.prepare()
        for losses in range(1, _MOST_LOSSES + 1):
            project = self._placement.describe_project(self._workspace)
            if not (links := await self._find_links(call, project)):
                break
            try:
                answer = await self._send(links, project, call)
            except MachineLost as error:
                if call.network:
                    raise _OutcomeUnknown(_UNKNOWN.format(name=links[0].name)) from error
                if losses == _MOST_LOSSES:
                    self._placement.give_up(links[0].name, f"{error} That happened {losses} times in one command.")
            else:
                if answer:
                    return answer
        return None

    async def _find_links(self, call: ShellCall, project: ProjectVersion) -> list[MachineLink]:
        workspace, placement = self._workspace, self._placement
        dependencies = workspace.dependencies
        # What a task installed, a file of secrets, and a check's earlier build are here and nowhere else.
        needs_here = dependencies.has_task_layers or workspace.has_secrets or (call.alone and dependencies.warm)
        is_bound = self._stays_here or call.network or needs_here or (self._place and placement.find_reason_to_stay())
        must_stay = is_bound and not placement.pinned
        if self._place:
            link, was = self._place
            if not must_stay and placement.is_usable(link) and replace(was, tree="") == replace(project, tree=""):
                return [link]
            self._leave([link])
        if must_stay:
            return []
        links = await placement.find_links(project)
        is_full = self._cluster.count_free_slots(links) <= 0
        return [] if is_full and placement.free_cores > 0 and not placement.pinned else links

    async def _send(self, links: Sequence[MachineLink], project: ProjectVersion, call: ShellCall) -> _Answer | None:
        """Returns None, and gives the machine up, if it cannot make the call."""
        project = self._place[1] if self._place else project
        try:
            with self._cluster.occupying(links):
                step = await self._build_step(links, project, call)
                link, reply = await self._cluster.ask(links, step, takes_slot=call.action == "run" or len(links) > 1)
        except TransferError as error:
            link, reply = links[0], MachineReply(error=str(error))
        except BaseException:
            self._leave(links)
            raise
        if reply.error:
            self._give_up(link, reply.error)
            return None
        self._placement.note_arrival(link, project, step.deltas, step.base, step.tree)
        if call.alone:
            self._session, self._sent = new_id(), {}
        else:
            self._place = link, project
            link.sessions.add(self._session)
        return _Answer(link, step, reply)

    async def _build_step(self, links: Sequence[MachineLink], project: ProjectVersion, call: ShellCall) -> SessionStep:
        def build() -> SessionStep:
            worktree, dependencies = self._worktree, self._workspace.dependencies
            base, tree = worktree.repository.tree_of(worktree.base), worktree.snapshot()
            deltas = self._placement.make_deltas(links, project.id, [base, tree])
            files = (deltas, base, tree, dependencies, list(worktree.outputs), self._read_loose_files(tree))
            return SessionStep(project, self._session, self._epoch, call, *files)

        return await in_thread(build)

    def _read_loose_files(self, tree: str) -> dict[str, tuple[int, bytes] | None]:
        """Reads the ignored files that have not been sent as they are. One of secrets goes only if it was given."""
        worktree, pool = self._worktree, self._placement.pool
        folder, survey = pool.repository.folder, pool.survey

        def is_private(path: str) -> bool:
            return (
                path in survey.secrets or is_secret(folder, path) or is_within_any(os.path.dirname(path), survey.hidden)
            )

        given = [
            path
            for path in survey.included
            if is_within_any(str(folder / path), pool.access().read) or not is_private(path)
        ]
        files: dict[str, tuple[int, bytes] | None] = {}
        for path in {*given, *worktree.edited_paths}:
            target = worktree.path / path
            if pool.repository.objects.find(tree, path) != NO_ENTRY or target.resolve() != target:
                continue
            found = os.stat(target) if target.is_file() else None
            if (mark := found and (found.st_mtime_ns, found.st_size)) != self._sent.get(path):
                self._sent[path], files[path] = mark, found and (stat.S_IMODE(found.st_mode), target.read_bytes())
        return files

    async def _accept(self, answer: _Answer) -> bool:
        """Makes a reply's changes to the files here. The kernel judges them later, as it does any agent's."""
        step, reply, worktree = answer.step, answer.reply, self._worktree
        if reply.files and not step.call.alone:
            try:
                tree = await in_thread(partial(accept_changed_files, worktree.repository, step.tree, reply.files))
                await in_thread(partial(worktree.apply, step.tree, tree))
            except (TransferError, GitError, OSError, ValueError) as error:
                await self._workspace.follow(worktree.base, step.tree)
                self._give_up(answer.link, f"What it returned was refused. {error}")
                return False
            self._placement.note_arrival(answer.link, step.project, [], tree)
        self.traffic.connections, self.traffic.refused, self.traffic.tried_ports = reply.traffic
        if self._place:
            self._show_jobs(reply)
        return True

    def _to_completed(self, answer: _Answer) -> CommandResult:
        reply, log = answer.reply, self.channel / f"{new_id()}.log"
        log.write_bytes(reply.log[:MAX_LOG_BYTES])
        return CommandResult(reply.exit_code, reply.output[:_MOST_OUTPUT], max(reply.seconds, 0), log, answer.link.name)

    def _is_doubtful(self, answer: _Answer, there: CommandResult) -> bool:
        """Tells whether a failure may be the machine's. Counted as the code's, it could pass for proof."""
        call, comparable = answer.step.call, self._placement.comparable
        if there.exit_code == 0 and call.alone:
            comparable.add((answer.link.name, call.command))
        if there.exit_code == 0 or self._placement.pinned or (answer.link.name, call.command) in comparable:
            return False
        return call.alone or (bool(list_missing(there.output)) and not answer.reply.jobs)

    async def _compare(
        self, answer: _Answer, there: CommandResult, run_here: Callable[[], Awaitable[CommandResult]]
    ) -> CommandResult:
        """Runs a command here too, and returns that result. A machine on which it fails otherwise is given up."""
        command = answer.step.call.command
        self._leave([answer.link] if self._place else [])
        self._stays_here |= not answer.step.call.alone
        with self._using_a_core():
            here = await run_here()

        def describe(done: CommandResult) -> object:
            return done.exit_code, read_test_report(command, done.output), list_missing(done.output)

        if describe(here) != describe(there):
            ending = there.output.strip()[-300:]
            self._give_up(answer.link, f"“{command[:200]}” came out otherwise than on this computer. {ending}")
        return here

    def _show_jobs(self, reply: MachineReply) -> None:
        self.jobs = {name: _RemoteJob(code, text[:_MOST_OUTPUT]) for name, (code, text) in reply.jobs.items()}
        if self._list_running() and (not self._watching or self._watching.done()):
            self._watching = self._cluster.spawn(self._watch_jobs())

    def _list_running(self) -> list[str]:
        return [name for name, job in self.jobs.items() if isinstance(job, _RemoteJob) and job.exit_code is None]

    async def _watch_jobs(self) -> None:
        while self._place and self._list_running():
            place, epoch = self._place, self._epoch
            try:
                _, reply = await self._cluster.ask([place[0]], JobsQuery(self._session))
            except MachineLost:
                async with self._turn:
                    if self._place is place:
                        self._leave([place[0]])
                continue
            if (self._place, self._epoch) == (place, epoch):
                running = {name: reply.jobs.get(name, (0, "")) for name in self._list_running()}
                if any(code is not None for code, _ in running.values()):
                    # For a pinned goal, its next command meets the same fault, and pauses it.
                    with suppress(BanyanError):
                        await self._call_session(ShellCall("collect"))
                else:
                    self.jobs |= {name: _RemoteJob(None, text[:_MOST_OUTPUT]) for name, (_, text) in running.items()}
            await asyncio.sleep(_POLL_SECONDS)

    async def _call_session(self, call: ShellCall) -> None:
        """Makes a call that means nothing on any other machine."""
        async with self._turn:
            with suppress(MachineLost):
                if self._place and (answer := await self._send([self._place[0]], self._place[1], call)):
                    await self._accept(answer)

    def _give_up(self, link: MachineLink, why: str) -> None:
        self._leave([link])
        self._placement.give_up(link.name, f"On {link.name}: {why}")

    def _leave(self, links: Sequence[MachineLink]) -> None:
        """Ends the session on these machines. The next call begins another."""
        for link in links:
            link.sessions.discard(self._session)
            self._cluster.tell(link, SessionStop(self._session, None))
        if self._place:
            self._notice = _MOVED.format(name=self._place[0].name)
            self.jobs.clear()
        self._place, self._session, self._sent = None, new_id(), {}

    def _with_notice(self, done: CommandResult) -> CommandResult:
        notice, self._notice = self._notice, ""
        return replace(done, output=notice + done.output)

    @contextmanager
    def _using_a_core(self) -> Iterator[None]:
        self._placement.free_cores -= 1
        try:
            yield
        finally:
            self._placement.free_cores += 1
