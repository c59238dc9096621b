"""The compact profile, for weak models: the model picks files and writes their content, and code does the rest."""

from dataclasses import dataclass

from banyan_desktop.agents.compact import executor, planner
from banyan_desktop.agents.compact.sitting import CannotGoOn, Sitting
from banyan_desktop.agents.remembering import ProjectMemory
from banyan_desktop.kernel.plan import Plan
from banyan_desktop.kernel.worker import GaveUp, Handle
from banyan_desktop.models.messages import Model

__all__ = ["CompactWorker"]


@dataclass(frozen=True)
class CompactWorker:
    heavy: Model
    fast: Model
    memory: ProjectMemory

    async def plan(self, handle: Handle) -> Plan | GaveUp:
        try:
            return await planner.plan(Sitting(handle, self.heavy, self.memory))
        except CannotGoOn as reason:
            return GaveUp(str(reason))

    async def execute(self, handle: Handle) -> GaveUp | None:
        try:
            await executor.execute(Sitting(handle, self.fast, self.memory))
        except CannotGoOn as reason:
            return GaveUp(str(reason))
        return None
