"""The full profile: the model chooses its own tools."""

from dataclasses import dataclass

from banyan_desktop.agents.core.briefs import (
    INDEPENDENT_TESTS,
    executor_brief,
    frame_material,
    planner_brief,
    sections,
    system_prompt,
)
from banyan_desktop.agents.core.excerpts import quote_places
from banyan_desktop.agents.core.model_calls import Models
from banyan_desktop.agents.core.recall import ProjectMemory
from banyan_desktop.agents.core.tool import Tool
from banyan_desktop.agents.loop.agent import Agent
from banyan_desktop.agents.loop.role import AgentRole
from banyan_desktop.agents.roles.tester import DisputeTest, Tester
from banyan_desktop.agents.tools.background import JOBS, RequestTask
from banyan_desktop.agents.tools.commands import Finish, RequestScope, RunCommand
from banyan_desktop.agents.tools.edit import EDITING
from banyan_desktop.agents.tools.lookup import INSPECTING
from banyan_desktop.agents.tools.peers import Peers
from banyan_desktop.agents.tools.planning import Split, SubmitPlan
from banyan_desktop.agents.tools.questions import Ask
from banyan_desktop.agents.tools.read import READING
from banyan_desktop.agents.tools.remember import RememberRule
from banyan_desktop.agents.tools.web import WEB, Browse
from banyan_desktop.errors import BanyanError
from banyan_desktop.kernel.state.step_records import TestsWrittenStep
from banyan_desktop.kernel.worker.protocols import GaveUp, Handle

_LOCKED = (
    "They are part of your work, so do not write the same tests again. They must pass, and you cannot edit them. "
    "If one is wrong, say why with `dispute_test`."
)
_TESTS_SHOWN = 6000


@dataclass(frozen=True)
class FullWorker:
    models: Models
    memory: ProjectMemory

    async def plan(self, handle: Handle) -> GaveUp | None:
        tools: list[type[Tool]] = [*READING, *INSPECTING, *WEB, RememberRule, Ask, SubmitPlan]
        role = AgentRole(system_prompt("planner"), tools, SubmitPlan, delegates=True)
        brief = planner_brief(handle, frame_material(handle.assignment))
        return await Agent(handle, self.models, self.memory).work(role, brief)

    async def execute(self, handle: Handle) -> GaveUp | None:
        agents, name = handle.extensions.setup.agents, handle.assignment.agent
        if name and name not in agents:
            raise BanyanError(f"There is no agent “{name}”, or it waits for your trust. See “banyan extensions list”.")
        if handle.assignment.stage_kind:
            from banyan_desktop.agents.roles.advisers import serve

            return await serve(handle, self.models, self.memory)
        is_begun = handle.steps.latest(TestsWrittenStep) or (
            handle.steps.opening and handle.steps.opening.opens != Tester.profile
        )
        if handle.assignment.has_independent_tests and not is_begun:
            await Tester(handle, self.models, self.memory).write_tests()
        delegating: list[type[Tool]] = [] if handle.assignment.in_background else [RequestTask, Split]
        tools: list[type[Tool]] = [
            *READING,
            *INSPECTING,
            *WEB,
            *EDITING,
            RunCommand,
            *JOBS,
            Browse,
            RememberRule,
            RequestScope,
            *delegating,
            Peers,
            Ask,
            Finish,
        ]
        brief, agent = executor_brief(handle.assignment), Agent(handle, self.models, self.memory)
        if (written := handle.steps.latest(TestsWrittenStep)) and written.tests:
            tools.append(DisputeTest)
            quoted = "" if agent.transcript.opening else await quote_places(handle, list(written.tests), _TESTS_SHOWN)
            brief += "\n\n" + sections((INDEPENDENT_TESTS, f"{', '.join(written.tests)}\n{_LOCKED}\n{quoted}".strip()))
        return await agent.work(AgentRole(system_prompt("executor"), tools, Finish, custom=agents.get(name)), brief)
