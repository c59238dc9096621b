"""Gives a goal's workspaces the machines that it may use. Nothing of them is loaded until one is added."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from banyan_desktop.app.banyan import Banyan
from banyan_desktop.kernel.state.records import Goal
from banyan_desktop.settings.config import Settings
from banyan_desktop.workspace.pool import WorkspacePool

if TYPE_CHECKING:
    from banyan_desktop.workspace.machines.cluster import Cluster
    from banyan_desktop.workspace.machines.placement import MachineChoice, Placement


class GoalMachines:
    def __init__(self, banyan: Banyan) -> None:
        self._banyan = banyan
        self._cluster: Cluster | None = None

    def offer(
        self, pool: WorkspacePool, goal: Goal, settings: Callable[[], Settings], warn: Callable[[str], object]
    ) -> None:
        """Has the pool follow what the user allows and pins, also while the goal runs."""
        banyan = self._banyan
        placement: Placement | None = None

        def read_names() -> tuple[list[str], str]:
            pinned = banyan.database.value("SELECT machine FROM goals WHERE id = ?", goal.id) or ""
            return [pinned] if pinned else settings().of_project(goal.folder).machines, pinned

        def choose() -> "MachineChoice":
            from banyan_desktop.workspace.machines.placement import MachineChoice

            (names, pinned), known = read_names(), settings().machines
            return MachineChoice({name: known[name] for name in names if name in known}, pinned)

        def record(machine: str, seconds: float) -> None:
            banyan.store.journal.record("machine.ran", goal.id, machine=machine, seconds=round(seconds, 3))

        def find() -> "Placement | None":
            nonlocal placement
            if placement is None and (settings().machines or read_names()[1]):
                from banyan_desktop.workspace.machines.cluster import Cluster
                from banyan_desktop.workspace.machines.placement import Placement

                self._cluster = self._cluster or Cluster(pool.sandbox, banyan.home, banyan.machines.reach)
                placement = Placement(self._cluster, pool, choose, warn, record)
            return placement

        pool.machines = find

    async def close(self) -> None:
        if self._cluster:
            await self._cluster.close()
