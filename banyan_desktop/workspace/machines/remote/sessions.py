"""Answers requests on a machine. Each session is a workspace like those at home, in the same sandbox."""

import asyncio
import math
from dataclasses import astuple, dataclass, field, replace
from functools import partial

from banyan_desktop.errors import BanyanError
from banyan_desktop.workspace.commands.shell import in_thread
from banyan_desktop.workspace.environment.versions import ask_versions
from banyan_desktop.workspace.git.worktree import Worktree
from banyan_desktop.workspace.machines.messages import (
    Introduction,
    JobsQuery,
    MachineReply,
    MachineRequest,
    Preparation,
    SessionStep,
    SessionStop,
    ShellCall,
    pack_reply,
    unpack_request,
)
from banyan_desktop.workspace.machines.remote.projects import ProjectCopies
from banyan_desktop.workspace.machines.transfer import list_changed_files, store_delta
from banyan_desktop.workspace.task_workspace import TaskWorkspace


@dataclass
class _Session:
    workspace: TaskWorkspace
    epoch: int
    # The trees that both sides last agreed on. Jobs may have written more since.
    base: str = ""
    tree: str = ""
    running: "asyncio.Task[MachineReply] | None" = None
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)


class Sessions:
    def __init__(self, worker: str, projects: ProjectCopies) -> None:
        self._worker, self._projects = worker, projects
        self._open: dict[str, _Session] = {}
        # The last epoch that was stopped, by session. A stop can overtake the step that it is for.
        self._stopped: dict[str, float] = {}

    async def answer(self, packed: bytes) -> bytes:
        try:
            reply = await self._answer(await asyncio.to_thread(unpack_request, packed))
        except (BanyanError, OSError) as error:
            reply = MachineReply(error=str(error))
        return await asyncio.to_thread(pack_reply, replace(reply, worker=self._worker))

    async def close(self) -> None:
        await asyncio.gather(*(self._stop(SessionStop(name, None)) for name in list(self._open)))

    async def _answer(self, request: MachineRequest) -> MachineReply:
        match request:
            case Introduction():
                toolchains = await asyncio.to_thread(ask_versions, request.toolchains)
                return MachineReply(trees=self._projects.list_trees(request.project_id), toolchains=toolchains)
            case Preparation():
                await self._projects.prepare(request)
            case SessionStep():
                return await self._take_step(request)
            case JobsQuery():
                session = self._open.get(request.session)
                return MachineReply(jobs=_poll_jobs(session.workspace) if session else {})
            case SessionStop():
                await self._stop(request)
        return MachineReply()

    async def _take_step(self, step: SessionStep) -> MachineReply:
        if step.epoch <= self._stopped.get(step.session, -1):
            return MachineReply(error="It was stopped.")
        pool, set_up = self._projects.prepared[step.project]
        installed = (*set_up, *filter(pool.has_layer, step.dependencies.installed))
        step = replace(step, dependencies=replace(step.dependencies, installed=installed, warm=None))
        if not (session := self._open.get(step.session)):
            session = self._open[step.session] = _Session(TaskWorkspace(pool, step.dependencies), step.epoch)
        await self._end_epoch(session, step.epoch - 1)
        try:
            async with session.lock:
                session.epoch, session.running = step.epoch, asyncio.create_task(_perform(session, step))
                await asyncio.wait([running := session.running])
            return MachineReply(error="It was stopped.") if running.cancelled() else running.result()
        finally:
            if step.call.alone and step.session in self._open:
                del self._open[step.session]
                await session.workspace.close()

    async def _stop(self, stop: SessionStop) -> None:
        self._stopped[stop.session] = epoch = math.inf if stop.epoch is None else stop.epoch
        if session := (self._open.pop(stop.session, None) if stop.epoch is None else self._open.get(stop.session)):
            await self._end_epoch(session, epoch)
            if stop.epoch is None:
                await session.workspace.close()

    async def _end_epoch(self, session: _Session, epoch: float) -> None:
        if session.epoch <= epoch:
            if session.running:
                session.running.cancel()
            async with session.lock:
                if session.epoch <= epoch:
                    await session.workspace.shell.close()


async def _perform(session: _Session, step: SessionStep) -> MachineReply:
    workspace, repository = session.workspace, session.workspace.worktree.repository
    await _bring_up_to_date(session, step)
    reply = await _call(workspace, step.call)
    # A job that is seen to have ended has written all that it will.
    reply.jobs, reply.traffic = _poll_jobs(workspace), astuple(workspace.shell.traffic)
    if not step.call.alone:
        after = await workspace.snapshot()
        reply.files = await in_thread(partial(list_changed_files, repository, step.tree, after))
        session.tree = after
    return reply


async def _bring_up_to_date(session: _Session, step: SessionStep) -> None:
    workspace, worktree = session.workspace, session.workspace.worktree
    for delta in step.deltas:
        await in_thread(partial(store_delta, worktree.repository, delta))
    workspace.outputs = step.outputs
    await workspace.update(step.dependencies)
    if step.base != session.base:
        base = await in_thread(
            partial(worktree.repository.commit, step.base, None, "The files that the task began with")
        )
        if session.base:
            await workspace.follow(base, step.tree)
        else:
            await workspace.reset(base, None if step.tree == step.base else step.tree)
    elif step.tree != session.tree:
        await in_thread(partial(worktree.apply, session.tree, step.tree))
    session.base, session.tree, worktree.outputs = step.base, step.tree, step.outputs
    if step.loose_files:
        await in_thread(partial(_place, worktree, step.loose_files))


def _place(worktree: Worktree, files: dict[str, tuple[int, bytes] | None]) -> None:
    worktree.exclude(files)
    for path, file in files.items():
        target = worktree.path / path
        if target.parent.resolve() == target.parent and not target.is_dir():
            worktree.record_edit(path)
            target.unlink(missing_ok=True)
            if file:
                target.parent.mkdir(parents=True, exist_ok=True)
                target.touch(file[0])
                target.write_bytes(file[1])


async def _call(workspace: TaskWorkspace, call: ShellCall) -> MachineReply:
    match call.action:
        case "run":
            run = partial(workspace.shell.run, alone=True) if call.alone else workspace.run_command
            done = await run(call.command, call.seconds, network=call.network)
            log = done.log.read_bytes() if done.log else b""
            return MachineReply(exit_code=done.exit_code, output=done.output, seconds=done.seconds, log=log)
        case "start_job":
            await workspace.shell.start_job(call.job, call.command)
        case "stop_job" if call.job in workspace.shell.jobs:
            await workspace.shell.stop_job(call.job)
    return MachineReply()


def _poll_jobs(workspace: TaskWorkspace) -> dict[str, tuple[int | None, str]]:
    return {name: job.poll() for name, job in workspace.shell.jobs.items()}
