"""The full profile: the model chooses its own tools."""

from dataclasses import dataclass

from banyan_desktop.agents import planner
from banyan_desktop.agents.acting import ACTING
from banyan_desktop.agents.briefs import executor_brief, system_prompt
from banyan_desktop.agents.loop import converse
from banyan_desktop.agents.reading import READING
from banyan_desktop.agents.remembering import ProjectMemory
from banyan_desktop.kernel.plan import Plan
from banyan_desktop.kernel.worker import GaveUp, Handle
from banyan_desktop.models.messages import Model


@dataclass(frozen=True)
class FullWorker:
    heavy: Model
    fast: Model
    memory: ProjectMemory

    async def plan(self, handle: Handle) -> Plan | GaveUp:
        return await planner.plan(handle, self.heavy, self.memory)

    async def execute(self, handle: Handle) -> GaveUp | None:
        system, brief = system_prompt("executor"), executor_brief(handle.assignment)
        outcome = await converse(handle, self.fast, self.memory, system=system, brief=brief, tools=[*READING, *ACTING])
        return outcome if isinstance(outcome, GaveUp) else None
