"""The compact profile, for weak models: the model picks files and writes their content, and code does the rest."""

from dataclasses import dataclass

from banyan_desktop.agents.compact import executor, planner
from banyan_desktop.agents.compact.sitting import CannotGoOn
from banyan_desktop.kernel.plan import Plan
from banyan_desktop.kernel.worker import GaveUp, Handle
from banyan_desktop.models.messages import Model

__all__ = ["CompactWorker"]


@dataclass(frozen=True)
class CompactWorker:
    heavy: Model
    fast: Model

    async def plan(self, handle: Handle) -> Plan | GaveUp:
        try:
            return await planner.plan(handle, self.heavy)
        except CannotGoOn as reason:
            return GaveUp(str(reason))

    async def execute(self, handle: Handle) -> GaveUp | None:
        try:
            await executor.execute(handle, self.fast)
        except CannotGoOn as reason:
            return GaveUp(str(reason))
        return None
