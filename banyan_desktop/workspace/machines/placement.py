"""Decides which machines may take a goal's commands, and keeps them supplied with its files.

Dask then picks the least busy of those.
"""

import asyncio
import os
import platform
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from banyan_desktop.errors import BanyanError
from banyan_desktop.settings.machines import Machine
from banyan_desktop.workspace.commands.shell import SandboxSetup, Shell, in_thread
from banyan_desktop.workspace.environment.versions import ask_versions, find_mismatch, list_used_tools
from banyan_desktop.workspace.git.objects import EMPTY_TREE
from banyan_desktop.workspace.machines.cluster import Cluster, MachineLink
from banyan_desktop.workspace.machines.installation import MachineError
from banyan_desktop.workspace.machines.messages import Introduction, Preparation, ProjectVersion
from banyan_desktop.workspace.machines.transfer import Delta, make_delta
from banyan_desktop.workspace.pool import WorkspacePool
from banyan_desktop.workspace.sandbox.paths import is_within
from banyan_desktop.workspace.task_workspace import TaskWorkspace

# A first command waits this long for a machine, and otherwise runs here while the machine gets ready.
_FIRST_WAIT_SECONDS = 10
_RETRY_SECONDS = 60
# Before a pinned run pauses, once its machine has worked.
RECONNECT_PAUSES = (1, 4, 15)
_KEPT_TREES = 200


class UnfitMachineError(MachineError):
    """Trying again would not help."""


@dataclass(frozen=True)
class MachineChoice:
    # Those that the user has allowed for the project, or the one that the goal is pinned to.
    machines: Mapping[str, Machine]
    pinned: str = ""


@dataclass(frozen=True)
class _Preparing:
    project: ProjectVersion
    machine: Machine
    started: float
    task: "asyncio.Task[MachineLink | MachineError]"

    @property
    def outcome(self) -> MachineLink | MachineError | None:
        return self.task.result() if self.task.done() and not self.task.cancelled() else None


class Placement:
    def __init__(
        self,
        cluster: Cluster,
        pool: WorkspacePool,
        choose: Callable[[], MachineChoice],
        warn: Callable[[str], object],
        on_ran: Callable[[str, float], object],
    ) -> None:
        """`on_ran` hears of each command that a machine ran, with its seconds."""
        self.cluster, self.pool, self.on_ran = cluster, pool, on_ran
        self._choose, self._warn = choose, warn
        self.free_cores = os.cpu_count() or 1
        # Machines, each with a check that has passed there.
        self.comparable: set[tuple[str, str]] = set()
        self._preparing: dict[str, _Preparing] = {}
        self._unfit: set[str] = set()
        self._said: set[str] = set()
        self._wait_until: float | None = None
        self._has_connected = False

    @property
    def pinned(self) -> str:
        return self._choose().pinned

    def widen(self, width: int) -> int:
        choice = self._choose()
        usable = [machine for name, machine in choice.machines.items() if name not in self._unfit]
        slots = sum(machine.width for machine in usable)
        return max(slots, 1) if choice.pinned else width + (0 if self.find_reason_to_stay() else slots)

    def open_shell(self, workspace: TaskWorkspace, build_setup: Callable[[], SandboxSetup]) -> Shell:
        from banyan_desktop.workspace.machines.shell import MovableShell

        return MovableShell(self, workspace, build_setup)

    def describe_project(self, workspace: TaskWorkspace) -> ProjectVersion:
        repository, access = self.pool.repository, self.pool.access()
        tree = repository.tree_of(self.pool.snapshot or workspace.worktree.base)
        return ProjectVersion(repository.area.name, str(repository.folder), tree, access.domains, access.setup)

    async def find_links(self, project: ProjectVersion) -> list[MachineLink]:
        """Returns the machines that are ready for the project. With none, a command runs here."""
        choice = self._choose()
        if choice.pinned:
            return [await self._wait_for_pinned(choice, project)]
        usable = {name: machine for name, machine in choice.machines.items() if name not in self._unfit}
        if usable and (reason := self.find_reason_to_stay()):
            self._say(f"Commands stay on this computer, since {reason}.")
            return []
        preparing = [self._keep_preparing(name, machine, project, _RETRY_SECONDS) for name, machine in usable.items()]
        self._wait_until = self._wait_until or (time.monotonic() + _FIRST_WAIT_SECONDS if usable else None)
        if preparing and self._wait_until and time.monotonic() < self._wait_until:
            await asyncio.wait([one.task for one in preparing], timeout=self._wait_until - time.monotonic())
        outcomes = [one.outcome for one in preparing]
        return [one for one in outcomes if isinstance(one, MachineLink) and not one.down.is_set()]

    def is_usable(self, link: MachineLink) -> bool:
        is_allowed = self._choose().machines.get(link.name) == link.machine
        return is_allowed and link.name not in self._unfit and not link.down.is_set()

    def give_up(self, name: str, why: str) -> None:
        """Stops using a machine for this run. For a pinned one it raises, which pauses the goal."""
        if self.pinned:
            raise MachineError(why)
        self._unfit.add(name)
        self._say(f"{why.rstrip()}\nThis run goes on without {name}.")

    def make_deltas(self, links: Sequence[MachineLink], project_id: str, trees: Sequence[str]) -> list[Delta]:
        """Returns what any of these machines may lack of the trees. Blocks."""
        first, *others = (list(link.trees[project_id]) for link in links)
        shared = [tree for tree in first if all(tree in other for other in others)]
        deltas, blobs = [], [link.blobs[project_id] for link in links]
        for tree in trees:
            if tree not in shared:
                deltas.append(make_delta(self.pool.repository, shared[-1] if shared else EMPTY_TREE, tree, blobs))
                shared.append(tree)
        return deltas

    def note_arrival(self, link: MachineLink, project: ProjectVersion, deltas: Sequence[Delta], *trees: str) -> None:
        known = link.trees[project.id]
        link.blobs[project.id].update(blob for delta in deltas for blob in delta.contents)
        for tree in trees:
            known[tree] = known.pop(tree, None)
        for tree in [one for one in known if one != project.tree][:-_KEPT_TREES]:
            del known[tree]

    def find_reason_to_stay(self) -> str:
        pool, access = self.pool, self.pool.access()

        def is_file_of_project(path: str) -> bool:
            return is_within(path, str(pool.repository.folder)) and not os.path.isdir(path)

        if access.ports or access.variables or not all(map(is_file_of_project, access.read)):
            return "the project was given its ports, variables or folders"
        if pool.survey.repository and pool.survey.repository.root != pool.repository.folder:
            return "the project is one part of a repository"
        if pool.survey.dependencies and not access.setup:
            return "the project has no set-up command that would install its dependencies elsewhere"
        return ""

    async def _wait_for_pinned(self, choice: MachineChoice, project: ProjectVersion) -> MachineLink:
        if not (machine := choice.machines.get(choice.pinned)):
            raise MachineError(f"The goal is pinned to {choice.pinned}, which was removed. Run it with “--on here”.")
        pauses = list(RECONNECT_PAUSES if self._has_connected else ())
        while True:
            outcome = await asyncio.shield(self._keep_preparing(choice.pinned, machine, project, 0).task)
            if isinstance(outcome, MachineLink):
                self._has_connected = True
                return outcome
            if not pauses or isinstance(outcome, UnfitMachineError):
                raise outcome
            await asyncio.sleep(pauses.pop(0))

    def _keep_preparing(self, name: str, machine: Machine, project: ProjectVersion, retry: float) -> _Preparing:
        last = self._preparing.get(name)
        if last and (last.project, last.machine) == (project, machine):
            outcome = last.outcome
            is_up = isinstance(outcome, MachineLink) and not outcome.down.is_set()
            failed_lately = isinstance(outcome, MachineError) and time.monotonic() < last.started + retry
            if is_up or failed_lately or not last.task.done():
                return last
        task = self.cluster.spawn(self._try_to_prepare(name, machine, project))
        self._preparing[name] = _Preparing(project, machine, time.monotonic(), task)
        return self._preparing[name]

    async def _try_to_prepare(self, name: str, machine: Machine, project: ProjectVersion) -> MachineLink | MachineError:
        try:
            return await self._prepare(name, machine, project)
        except BanyanError as raised:
            error = raised if isinstance(raised, MachineError) else UnfitMachineError(f"For {name}: {raised}")
        if isinstance(error, UnfitMachineError):
            with suppress(MachineError):
                self.give_up(name, str(error))
        elif not self.pinned:
            self._say(str(error))
        return error

    async def _prepare(self, name: str, machine: Machine, project: ProjectVersion) -> MachineLink:
        repository, own_system = self.pool.repository, f"{platform.system()} {platform.machine()}"
        if machine.system != own_system and not self.pinned:
            raise UnfitMachineError(f"{name} is {machine.system}, and this computer is {own_system}.")
        link = await self.cluster.connect(name, machine)
        tools = [] if self.pinned else await in_thread(partial(list_used_tools, self.pool.files))
        _, found = await self.cluster.ask([link], Introduction(project.id, tools))
        if mismatch := find_mismatch(await asyncio.to_thread(ask_versions, tools), found.toolchains):
            raise UnfitMachineError(f"{name} {mismatch}.")
        had = [tree for tree in found.trees[:1] if repository.objects.read_loose(tree)[0] == "tree"]
        delta = await in_thread(partial(make_delta, repository, had[0] if had else EMPTY_TREE, project.tree, [()]))
        excludes = (repository.path / "info" / "exclude").read_bytes()
        if error := (await self.cluster.ask([link], Preparation(project, delta, excludes)))[1].error:
            raise UnfitMachineError(f"On {name}: {error}")
        self.note_arrival(link, project, [delta], project.tree)
        return link

    def _say(self, text: str) -> None:
        if text not in self._said:
            self._said.add(text)
            self._warn(text)
