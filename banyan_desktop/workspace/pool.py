"""What the workspaces of one goal share: the survey of its folder, its layers, and spare worktrees."""

import asyncio
import os
import threading
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Protocol

from banyan_desktop.errors import ConfigurationError
from banyan_desktop.workspace.commands.shell import SandboxSetup, Shell, in_thread
from banyan_desktop.workspace.environment.host import Host, examine_host
from banyan_desktop.workspace.environment.survey import (
    SandboxGrants,
    Survey,
    survey_project,
)
from banyan_desktop.workspace.git.repository import Change, Repository
from banyan_desktop.workspace.git.worktree import Merge, Worktree, remove_folder
from banyan_desktop.workspace.sandbox.confinement import Sandbox
from banyan_desktop.workspace.sandbox.layers import Layer
from banyan_desktop.workspace.sandbox.secrets import SecretValues
from banyan_desktop.workspace.task_workspace import SETUP_SECONDS, Dependencies, TaskWorkspace


class OtherMachines(Protocol):
    @property
    def pinned(self) -> str:
        """Returns the machine that alone may run commands, or nothing."""

    def widen(self, width: int) -> int:
        """Returns how many commands can run at once, if this computer alone could run `width`."""

    def open_shell(self, workspace: TaskWorkspace, build_setup: Callable[[], SandboxSetup]) -> Shell: ...


class SetupError(ConfigurationError):
    pass


@dataclass
class WorkspacePool:
    repository: Repository
    sandbox: Sandbox
    # Asked afresh, so that what the user gives applies to work in progress.
    access: Callable[[], SandboxGrants] = SandboxGrants
    machines: Callable[[], OtherMachines | None] = lambda: None
    survey: Survey = field(default_factory=Survey)
    # Of the files of secrets that the user gave the project.
    given_secrets: SecretValues = field(default_factory=lambda: SecretValues.read([]))
    # Still held, and so still known to be as they were left.
    spare: list[Worktree] = field(default_factory=list)
    # How long the last new worktree took to check out.
    checkout_seconds: float = 0
    _borrowed: int = 0
    _grown_at: float = 0
    _returned: asyncio.Event = field(default_factory=asyncio.Event)
    _borrowing: asyncio.Lock = field(default_factory=asyncio.Lock)
    _surveyed: tuple[str, SandboxGrants] | None = None
    _host: Host | None = None
    _survey_lock: threading.RLock = field(default_factory=threading.RLock)

    @property
    def files(self) -> list[str]:
        return self.survey.files

    @property
    def snapshot(self) -> str | None:
        """Returns the commit that the survey was made for."""
        return self._surveyed and self._surveyed[0]

    @property
    def width(self) -> int:
        """Returns how many checks to run side by side. Those that reach the user's servers could disturb each other."""
        width, machines = 1 if self.access().ports else os.cpu_count() or 1, self.machines()
        return machines.widen(width) if machines else width

    @property
    def pinned_machine(self) -> str:
        return machines.pinned if (machines := self.machines()) else ""

    def release_spare(self) -> None:
        while self.spare:
            self.spare.pop().release()

    def survey_folder(self, snapshot: str) -> None:
        """Surveys the user's folder. The rest of the computer is examined when the first command needs it."""
        with self._survey_lock:
            access = self.access()
            self.survey = survey_project(self.repository, snapshot, access.read)
            given = [self.repository.folder / path for path in self.survey.secrets if path in self.survey.included]
            # A password such as “postgres” is also a word of the sources, which a mask would make unreadable.
            self.given_secrets = SecretValues.read(given, partial(self.repository.pick_occurring, snapshot))
            self._surveyed, self._host = (snapshot, access), None

    def survey_again(self) -> None:
        """Repeats the last survey, if what the project was given has changed since."""
        with self._survey_lock:
            if self._surveyed and self._surveyed[1] != self.access():
                self.survey_folder(self._surveyed[0])

    def host(self) -> Host:
        with self._survey_lock:
            self._host = self._host or examine_host(self.repository, self.survey, self.access(), self.sandbox)
            return self._host

    def layer(self, name: str) -> Layer:
        return Layer(self.repository.area / "dependencies" / name)

    def has_layer(self, name: str) -> bool:
        return (self.repository.area / "dependencies" / name).exists()

    @asynccontextmanager
    async def workspace(self, dependencies: Dependencies) -> AsyncIterator[TaskWorkspace]:
        """Lends a workspace for a short while. Another's is awaited for as long as a new checkout would take."""
        asked_at = time.monotonic()
        async with self._borrowing:
            # One that is still being checked out will be free only after that.
            deadline = max(asked_at, self._grown_at + self.checkout_seconds) + self.checkout_seconds
            with suppress(TimeoutError):
                async with asyncio.timeout(deadline - time.monotonic()):
                    while self._borrowed and not self.spare:
                        self._returned.clear()
                        await self._returned.wait()
            if not self.spare and not self._borrowed:
                self._grown_at = time.monotonic()
            workspace = TaskWorkspace(self, dependencies)
        self._borrowed += 1
        try:
            yield workspace
        finally:
            self._borrowed -= 1
            await workspace.close()

    async def run_setup(self, layer: str, commit: str) -> None:
        """Runs the project's set-up command, and keeps what it installs as a layer."""
        draft = self.layer(f"{layer}.draft").folder
        await in_thread(partial(remove_folder, draft))
        async with self.workspace(Dependencies(own=draft.name, registries=True)) as workspace:
            await workspace.reset(commit)
            done = await workspace.shell.run(self.access().setup, SETUP_SECONDS, alone=True, here=True)
            if done.exit_code != 0:
                refused = ", ".join(dict.fromkeys(workspace.shell.traffic.refused))
                hint = f" It may not reach {refused}; see “banyan project --domain”." if refused else ""
                raise SetupError(f"The project's set-up command failed.{hint}\n{done.output}")
            await workspace.keep_ignored()
        draft.rename(draft.with_name(layer))

    def take_back(self, worktree: Worktree) -> None:
        self.spare.append(worktree)
        self._returned.set()

    async def changes(self, old: str, new: str) -> list[Change]:
        return await in_thread(partial(self.repository.changes, old, new))

    async def commit(self, tree: str, parent: str, message: str) -> str:
        return await in_thread(partial(self.repository.commit, tree, parent, message))

    async def merge(self, *, base: str, ours: str, theirs: str, yielding: bool = False) -> Merge:
        """Applies the difference from `base` to `theirs` onto `ours`, three-way."""
        if tree := await in_thread(partial(self.repository.merge_cleanly, base=base, ours=ours, theirs=theirs)):
            return Merge(tree, [])
        async with self.workspace(Dependencies()) as workspace:
            return await in_thread(
                partial(workspace.worktree.merge, base=base, ours=ours, theirs=theirs, yielding=yielding)
            )
