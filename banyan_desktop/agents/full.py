"""The full profile: the model chooses its own tools."""

from dataclasses import dataclass

from banyan_desktop.agents.acting import ACTING, Finish
from banyan_desktop.agents.asking import Ask
from banyan_desktop.agents.background import JOBS, RequestTask
from banyan_desktop.agents.briefs import executor_brief, planner_brief, system_prompt
from banyan_desktop.agents.calls import Models
from banyan_desktop.agents.loop import converse
from banyan_desktop.agents.planner import Split, SubmitPlan
from banyan_desktop.agents.reading import READING
from banyan_desktop.agents.remembering import ProjectMemory
from banyan_desktop.agents.tools import Tool
from banyan_desktop.kernel.worker import GaveUp, Handle


@dataclass(frozen=True)
class FullWorker:
    models: Models
    memory: ProjectMemory

    async def plan(self, handle: Handle) -> GaveUp | None:
        return await self._converse(handle, "planner", planner_brief(handle), [Ask, SubmitPlan])

    async def execute(self, handle: Handle) -> GaveUp | None:
        delegating: list[type[Tool]] = [] if handle.assignment.in_background else [RequestTask, Split]
        tools: list[type[Tool]] = [*ACTING, *JOBS, *delegating, Ask, Finish]
        return await self._converse(handle, "executor", executor_brief(handle.assignment), tools)

    async def _converse(self, handle: Handle, role: str, brief: str, tools: list[type[Tool]]) -> GaveUp | None:
        system = system_prompt(role)
        return await converse(handle, self.models, self.memory, system=system, brief=brief, tools=[*READING, *tools])
