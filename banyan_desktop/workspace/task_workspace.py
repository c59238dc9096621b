"""Where one piece of work happens: a worktree, its files and its shell."""

import os
import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from banyan_desktop.errors import ConfigurationError
from banyan_desktop.workspace.code.language_servers import LanguageServers
from banyan_desktop.workspace.commands.shell import CommandResult, SandboxSetup, Shell, in_thread
from banyan_desktop.workspace.environment.host import Host
from banyan_desktop.workspace.environment.manifests import only_downloads
from banyan_desktop.workspace.environment.survey import (
    SandboxGrants,
    Survey,
    holds_dependencies,
    is_generated,
)
from banyan_desktop.workspace.files import Files
from banyan_desktop.workspace.git.ignores import CACHES, list_left_out
from banyan_desktop.workspace.git.worktree import Worktree, remove_folder
from banyan_desktop.workspace.network.proxy import NetworkAllowance
from banyan_desktop.workspace.sandbox import copies, layers, warm
from banyan_desktop.workspace.sandbox.git_view import write_view
from banyan_desktop.workspace.sandbox.layers import HOME, Layer
from banyan_desktop.workspace.sandbox.layout import LayoutBuilder, Stack
from banyan_desktop.workspace.sandbox.paths import is_within

if TYPE_CHECKING:
    from banyan_desktop.workspace.pool import WorkspacePool

SETUP_SECONDS = 1800
# It is in the name of each layer that a set-up command made.
SETUP_LAYER = "-setup-"
# A run that left less than this in its home, and nothing in the project, built nothing worth keeping.
_WORTH_KEEPING_BYTES = 1024**2


@dataclass(frozen=True)
class Dependencies:
    """Names the layers that a workspace gets on top of the user's own dependencies."""

    # Lowest first.
    installed: tuple[str, ...] = ()
    # The one that keeps what this workspace installs.
    own: str | None = None
    # Its commands may reach the package registries.
    registries: bool = False
    # The output of an earlier build.
    warm: str | None = None
    # Ports on which to note a command's tries to connect.
    watched_ports: tuple[int, ...] = ()

    @property
    def has_task_layers(self) -> bool:
        return bool(self.own) or any(SETUP_LAYER not in name for name in self.installed)


class TaskWorkspace:
    def __init__(self, pool: "WorkspacePool", dependencies: Dependencies, outputs: Sequence[str] = ()) -> None:
        """`outputs` are patterns of ignored files that count as work."""
        self._pool, self.dependencies, self.outputs = pool, dependencies, list(outputs)
        self.worktree = pool.spare.pop() if pool.spare else Worktree(pool.repository)
        self.files = Files(self.worktree, self._locate_ignored)
        if machines := pool.machines():
            self.shell = machines.open_shell(self, self._build_setup)
        else:
            self.shell = Shell(pool.sandbox, self.worktree, self._build_setup)
        # Withheld files of secrets were copied in at the last reset.
        self.has_secrets = False
        self.language_servers = LanguageServers(self.shell, self.worktree, self.files)
        # Outside agents that wait here with their task. They end with the shell.
        self.outside_agents: dict[str, Any] = {}
        self._builder: LayoutBuilder | None = None
        # What the project had been given at the last reset or update.
        self._access: SandboxGrants | None = None

    @property
    def survey(self) -> Survey:
        return self._pool.survey

    @property
    def is_in_use(self) -> bool:
        """Tells whether a command has run since the last reset."""
        return self._builder is not None

    async def reset(self, base: str, tree: str | None = None, *, secrets: Sequence[str] = ()) -> None:
        """Checks out the files afresh. `secrets` are withheld files that are copied in this once."""
        await self.shell.release()
        self._builder, self.has_secrets = None, bool(secrets)

        def reset() -> None:
            self._pool.survey_again()
            is_new, started = not self.worktree.base, time.monotonic()
            copies.set_copies_aside(self.worktree)
            self.worktree.reset(base, tree)
            if is_new:
                self._pool.checkout_seconds = time.monotonic() - started
            self._access = self._pool.access()
            self.worktree.outputs = list(self.outputs)
            self.worktree.copy_from_project([*self.survey.included, *secrets])

        await in_thread(reset)
        if (command := self._pool.access().setup) and self._pool.sandbox.kind != "bubblewrap":
            done = await self.shell.run(command, SETUP_SECONDS, network=True, alone=True, here=True)
            if done.exit_code != 0:
                raise ConfigurationError(f"The project's set-up command failed:\n{done.output[-2000:]}")

    async def follow(self, base: str, tree: str) -> None:
        """Moves to other files, and leaves ignored files and running processes as they are."""

        def follow() -> None:
            self.worktree.follow(base, tree)
            if self._builder:
                write_view(self.worktree, self._pool.host().history, mounted=self.shell.root != self.worktree.path)

        await in_thread(follow)

    async def update(self, dependencies: Dependencies) -> None:
        """Takes other layers, and whatever the user has given since. If that changes anything, processes end."""
        access = self._pool.access()
        if dependencies != self.dependencies:
            self.dependencies = dependencies
            await self.shell.discard_sandbox()
        if self._access not in (None, access):
            self._access = access
            await self.shell.discard_sandbox()
            await in_thread(self._pool.survey_again)
            await in_thread(partial(self.worktree.copy_from_project, self.survey.included))

    async def run_command(self, command: str, seconds: float, *, network: bool) -> CommandResult:
        """Runs an agent's command, and keeps what it installed."""
        before = await self.ignored() if self.dependencies.own else None
        done = await self.shell.run(command, seconds, network=network)
        has_downloaded = network or self.shell.traffic.connections
        await self.keep_installed(before if has_downloaded else None, any_folder=only_downloads(command))
        return done

    async def snapshot(self) -> str:
        await self.shell.collect()
        return await in_thread(self.worktree.snapshot)

    async def ignored(self) -> dict[str, float]:
        """Lists the topmost ignored files and folders, each with the time of its last change."""
        await self.shell.prepare()
        return await in_thread(self._list_ignored)

    def host(self) -> Host:
        """Returns what commands see of the computer. Blocks."""
        return self._pool.host()

    async def keep_installed(self, before: dict[str, float] | None, *, any_folder: bool = False) -> None:
        """Moves what a command installed into the workspace's own layer.

        That is any new folder of packages. If the command downloaded something, `before` is what was ignored before
        it, and the generated files that it made count too. So do all its folders, with `any_folder`.
        """

        def is_installed(path: str, changed_at: float) -> bool:
            place = self.worktree.path / path
            if place.is_symlink() or _is_empty_folder(place):
                return False
            is_downloaded = before is not None and before.get(path) != changed_at and path not in self.survey.outputs
            if place.is_dir():
                return holds_dependencies(place) or (is_downloaded and any_folder)
            return is_downloaded and is_generated(place)

        if self.dependencies.own is None or self._pool.sandbox.kind != "bubblewrap":
            return
        ignored = await self.ignored()
        if installed := [path for path, changed_at in ignored.items() if is_installed(path, changed_at)]:
            await self.shell.discard_sandbox()
            await in_thread(partial(self._move_into, self._pool.layer(self.dependencies.own), installed))

    async def keep_ignored(self) -> None:
        """Moves all that is ignored and new into the workspace's own layer."""
        assert self.dependencies.own
        users_own = {*self.survey.outputs, *self.survey.generated}
        new = [path for path in await self.ignored() if path not in users_own]
        await self.shell.discard_sandbox()
        await in_thread(partial(self._move_into, self._pool.layer(self.dependencies.own), new))

    async def keep_build(self, name: str, commit: str, started: float) -> None:
        """Keeps what the last command built as a layer, if it built anything. Reset before further use."""
        await self.shell.close()
        await in_thread(lambda: self._keep_build(name, self._pool.repository.tree_of(commit), started))

    async def close(self) -> None:
        try:
            try:
                while self.outside_agents:
                    await self.outside_agents.popitem()[1].close()
            finally:
                await self.shell.release()
        except BaseException:
            self.worktree.release()
            raise
        self._pool.take_back(self.worktree)

    def _build_setup(self) -> SandboxSetup:
        """Lays out the sandbox for the present layers and grants."""
        pool, wanted, worktree = self._pool, self.dependencies, self.worktree
        own, built = (pool.layer(name) if name else None for name in (wanted.own, wanted.warm))
        is_first, access = self._builder is None, pool.access()
        stack = Stack([pool.layer(name) for name in wanted.installed], own, built)
        self._builder = LayoutBuilder(pool.sandbox, worktree, pool.survey, pool.host(), stack)
        layout = self._builder.build()
        if is_first and (built or self._builder.shows_dated_output):
            files = set(pool.repository.files(tree := worktree.snapshot()))
            changed = {change.path for change in pool.repository.changes(built.index.tree, tree)} if built else files
            warm.date_sources(worktree, files, changed, built.index.started if built else time.time())
        allowance = NetworkAllowance(wanted.registries, access.domains, access.ports, wanted.watched_ports)
        return SandboxSetup(layout, pool.host(), allowance)

    def _locate_ignored(self, path: str) -> list[tuple[Path, str]]:
        """Lists where commands find an ignored path that the worktree lacks: folders, topmost first, and its rest."""
        pool, wanted, survey = self._pool, self.dependencies, self.survey
        stack = [pool.layer(name) for name in (*wanted.installed, wanted.own, wanted.warm) if name]
        users = [*survey.dependencies, *survey.outputs]
        places = [*users, *(place for layer in stack for place in layer.index.places if layers.is_in_project(place))]
        place = next((one for one in places if is_within(path, one)), None)
        if place is None or (self.is_in_use and place in self.worktree.copy_stamps):
            return []
        # Commands see these only without their logins.
        if os.path.realpath(pool.repository.folder / path) in map(os.path.realpath, pool.host().registries.files):
            return []
        own = f"{pool.repository.folder}/{place}" if place in users else None
        folders = [*map(Path, layers.list_sources(place, own, stack)), self.worktree.overlays.get(place)]
        return [(folder, os.path.relpath(path, place)) for folder in reversed(folders) if folder]

    def _list_ignored(self) -> dict[str, float]:
        worktree = self.worktree
        ignored, _ = list_left_out(worktree.path, worktree.repository.files(worktree.snapshot()), worktree.git)
        brought = {*self.survey.included, *self.survey.secrets}
        wanted = [path for path in ignored if path not in brought and os.path.basename(path) not in CACHES]
        return {path: os.lstat(worktree.path / path).st_mtime for path in wanted}

    def _keep_build(self, name: str, tree: str, started: float) -> None:
        assert self._builder
        uppers = {place: path for place, path in self._builder.scratch_places.items() if any(path.iterdir())}
        is_cached = HOME in uppers and layers.is_large(uppers[HOME], most_bytes=_WORTH_KEEPING_BYTES)
        if self.worktree.is_unchanged() and not is_cached and uppers.keys() <= {HOME}:
            return
        ignored = {
            path: at for path, at in self._list_ignored().items() if not _is_empty_folder(self.worktree.path / path)
        }
        is_built = any(at >= started for at in ignored.values()) or uppers.keys() - {HOME}
        # A run that changed the sources has built something else than this tree.
        if self._pool.has_layer(name) or self.worktree.snapshot() != tree or not (is_built or is_cached):
            return
        draft = self._pool.layer(f"{name}-{self.worktree.area.name}.draft")
        remove_folder(draft.folder)
        draft = self._pool.layer(draft.folder.name)
        draft.index.tree, draft.index.started = tree, started
        self._move_into(draft, ignored, replaces=True)
        for place, path in uppers.items():
            draft.take(place, path, replaces=False)
        try:
            draft.folder.rename(draft.folder.with_name(name))
        except OSError:
            # Another workspace was quicker.
            remove_folder(draft.folder)

    def _move_into(self, layer: Layer, paths: Collection[str], *, replaces: bool = False) -> None:
        self.worktree.forget_known_edits()
        for path in paths:
            if not _is_empty_folder(self.worktree.path / path):
                layer.take(path, self.worktree.path / path, replaces=replaces)


def _is_empty_folder(path: os.PathLike[str]) -> bool:
    return os.path.isdir(path) and not os.listdir(path)
