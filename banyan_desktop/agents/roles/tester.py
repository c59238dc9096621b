"""Has another agent write a task's tests from its objective alone, before the worker starts on the same files."""

from functools import partial

from pydantic import Field

from banyan_desktop.agents.core.briefs import frame_material, sections, system_prompt
from banyan_desktop.agents.core.tool import Finished, PathAccess, Tool, ToolContext, ToolError
from banyan_desktop.agents.loop.agent import Agent
from banyan_desktop.agents.loop.role import AgentRole
from banyan_desktop.agents.loop.tool_calls import answer_calls
from banyan_desktop.agents.tools.commands import RunCommand
from banyan_desktop.agents.tools.read import READING
from banyan_desktop.kernel.change import sides
from banyan_desktop.kernel.state.mail import Mail
from banyan_desktop.kernel.state.step_records import ReplyStep, ResultStep, TestDisputedStep
from banyan_desktop.workspace.commands.policy import Effect
from banyan_desktop.workspace.commands.shell import in_thread
from banyan_desktop.workspace.scope import PROTECTED

MAX_REPLIES = 20


class WriteTest(Tool):
    """Create a new test file, or replace one that you created."""

    name = "write_file"
    may_write = plain = essential = True
    path: str
    content: str

    def touches(self) -> PathAccess:
        return PathAccess(writes=[self.path])

    async def run(self, context: ToolContext) -> ResultStep:
        handle = context.handle
        path = handle.workspace.files.resolve(self.path)
        is_own = any(path in step.changed for step in handle.steps.all(ResultStep))
        if not sides.is_test(path) or (handle.workspace.files.exists(path) and not is_own):
            raise ToolError(f"{path} is not a new test file. Name it as the project names its tests.")
        if handle.assignment.scope.refusal(path) == PROTECTED or handle.workspace.survey.refusal(path):
            raise ToolError(f"{path} is protected. Put it elsewhere, or finish with no test.")
        context.require(Effect.EDIT, path, self.content)
        context.begin(f"writing {path}")
        await in_thread(partial(handle.workspace.files.write, path, self.content))
        return ResultStep(f"Wrote {path}.", changed=[path])


class FinishTests(Tool):
    """Hand in the tests, or none if the objective has nothing to test."""

    name = "finish"
    plain = essential = True
    summary: str = ""

    async def run(self, context: ToolContext) -> Finished:
        context.begin("handing in the tests")
        return Finished()


class DisputeTest(Tool):
    """Call a test file wrong that another agent wrote for this task. You may then change it. The user sees why."""

    name = "dispute_test"
    plain = essential = True
    path: str
    reason: str = Field(min_length=1, max_length=1000, description="What it expects, and what the objective says.")

    async def run(self, context: ToolContext) -> str:
        handle = context.handle
        path = handle.workspace.files.resolve(self.path)
        if path in handle.steps.locked_tests:
            context.begin(f"calling {path} wrong")
            reason = handle.redact(" ".join(self.reason.split()))
            handle.record(TestDisputedStep(f"It calls {path} wrong: {reason}", path=path, reason=reason))
        elif not context.intent:
            raise ToolError(f"Only these are locked: {', '.join(handle.steps.locked_tests) or 'none'}.")
        return f"You may now change or remove {path}."


class Tester(Agent):
    profile = "tester"

    async def write_tests(self) -> None:
        """Keeps whatever tests there are when it finishes, gives up or has had its replies."""
        assignment = self.handle.assignment
        role = AgentRole(system_prompt("tester"), [*READING, WriteTest, RunCommand, FinishTests], FinishTests)
        brief = sections(
            (f"Write tests for this task: {assignment.title}", assignment.objective),
            ("It is one part of", "\n\n".join([assignment.goal, *assignment.ancestors])),
            *frame_material(assignment),
            ("The task's checks", "\n".join(assignment.checks)),
        )
        await self.open(brief)
        while len(self.handle.steps.all(ReplyStep)) < MAX_REPLIES and await self.step(role) is True:
            pass
        if len(self.handle.steps.all(ReplyStep)) >= MAX_REPLIES:
            await answer_calls(self.handle, self.context, role.tools)
        await self.handle.hand_in.keep_tests()

    async def mail(self) -> list[Mail]:
        """Leaves what the user writes for the worker."""
        return []
