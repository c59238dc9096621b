"""The tools that only the assistant has."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, cast

from pydantic import BaseModel, Field

from banyan_desktop.agents.context.framing import framed
from banyan_desktop.agents.core.briefs import system_prompt
from banyan_desktop.agents.core.tool import MAX_RESULT_CHARACTERS, PathAccess, Tool, ToolContext, ToolError
from banyan_desktop.agents.loop.agent import Agent
from banyan_desktop.agents.loop.role import AgentRole
from banyan_desktop.agents.tools.lookup import INSPECTING
from banyan_desktop.agents.tools.read import READING
from banyan_desktop.agents.tools.web import WEB
from banyan_desktop.errors import InputError
from banyan_desktop.kernel.checks.check_runs import CheckRun
from banyan_desktop.kernel.goals.plan import MAX_TEXT
from banyan_desktop.kernel.state.evidence import Proof
from banyan_desktop.kernel.state.mail import MailKind
from banyan_desktop.kernel.state.step_records import (
    AttachmentStep,
    MessageStep,
    ReplyStep,
    ResultStep,
    StopStep,
    TodoItem,
    TurnEndStep,
)
from banyan_desktop.kernel.worker.protocols import GaveUp, Handle, Turn
from banyan_desktop.workspace.commands.policy import Effect
from banyan_desktop.workspace.commands.shell import in_thread
from banyan_desktop.workspace.environment.test_command import find_test_command

_NO_CHECKS = "This project has no checks: none are set, and no test command was found."


def _turn(context: ToolContext) -> Turn:
    return cast(Turn, context.handle)


async def test_commands(turn: Turn) -> Sequence[str]:
    if profile := turn.project_checks():
        return profile
    files = turn.workspace.files
    found = await in_thread(lambda: find_test_command(files, files.glob("*")))
    return [found] if found else []


def report(runs: Sequence[CheckRun]) -> str:
    return "\n\n".join(run.report() for run in runs) or _NO_CHECKS


class Todo(BaseModel):
    text: str = Field(min_length=1, max_length=300)
    state: Literal["open", "doing", "done"] = "open"


class SetTodos(Tool):
    """Replace the to-do list that the user sees. Keep one for work of three or more steps."""

    name = "set_todos"
    plain = True
    todos: list[Todo] = Field(max_length=30)

    def touches(self) -> PathAccess:
        return PathAccess()

    async def run(self, context: ToolContext) -> ResultStep:
        context.begin("updating the to-do list")
        return ResultStep("Noted.", todos=[TodoItem(todo.text, todo.state) for todo in self.todos])


class SavePlan(Tool):
    """Replace the plan, in Markdown. The user can edit it, and starts it when they agree."""

    name = "save_plan"
    plain = True
    essential = True
    plan: str = Field(min_length=1, max_length=MAX_TEXT)

    async def run(self, context: ToolContext) -> ResultStep:
        context.begin("saving the plan")
        return ResultStep("Saved.", told=[f"plan/{_turn(context).save_plan(self.plan)}"])


class Verify(Tool):
    """Run the project's checks on a clean checkout of the files.
    Only this can mark your changes as verified, if a check fails without them."""

    name = "verify"

    async def run(self, context: ToolContext) -> ResultStep:
        commands = await test_commands(_turn(context))
        if not commands:
            raise ToolError(_NO_CHECKS)
        for number, command in enumerate(commands):
            replace(context, key=f"{context.key}/{number}").require(Effect.COMMAND, command)
        context.begin("running the checks")
        runs = await _turn(context).run_checks(commands)
        evidence, grade = _turn(context).evidence(), ""
        if evidence and all(run.passed for run in runs):
            why_not = " ".join(["Nothing broke, but the changes are not verified.", *evidence.reasons])
            grade = f"\n\n{'The changes are verified.' if evidence.proof == Proof.PROVEN else why_not}"
        return ResultStep(report(runs) + grade, checks=[run.passed for run in runs])


class StartGoal(Tool):
    """Hand a big change to a planner and its agents. This ends your turn, and you later get only their summary.
    They start from the user's folder, without your unmerged changes, and see nothing of this conversation."""

    name = "start_goal"
    plain = True
    goal: str = Field(max_length=MAX_TEXT, description="A short title on the first line, then all that they must know.")

    async def run(self, context: ToolContext) -> ResultStep:
        if not self.goal.strip():
            raise ToolError("Say what the goal is.")
        context.begin("starting a goal")
        _turn(context).start_goal(context.key, self.goal)
        return ResultStep(
            "The goal is being planned. The user approves its plan, and merges its result.", ends_turn=True
        )


class GoalStatus(Tool):
    """Show the goal in view: its tasks, what waits for the user, its proof and its difference."""

    name = "goal_status"
    essential = True

    async def run(self, context: ToolContext) -> str:
        context.require(Effect.READ, "the goal and its changes")
        context.begin("looking at the goal")
        return (await _turn(context).describe_subject())[:MAX_RESULT_CHARACTERS]


class TellGoal(Tool):
    """Pass the user's latest message to the goal in view. It changes a plan that waits, steers running work, retries
    what failed, or adds a task to a result that is not merged. This ends your turn."""

    name = "tell_goal"
    plain = True
    essential = True
    note: str = Field(default="", max_length=2000, description="Only what the message itself leaves unclear.")

    async def run(self, context: ToolContext) -> ResultStep:
        wish = _quote_wish(_turn(context))
        if (message := _turn(context).steps.latest(MessageStep)) and message.images and not self.note.strip():
            raise ToolError("The goal cannot see the user's images. Describe them in `note`.")
        context.begin("passing it on to the goal")
        note = f"\n\nThe assistant explains: {self.note}" if self.note.strip() else ""
        try:
            return ResultStep(_turn(context).tell_subject(wish + note), ends_turn=True)
        except InputError as error:
            raise ToolError(str(error)) from error


def _quote_wish(turn: Turn) -> str:
    """Returns the messages that the assistant has yet to answer, with their files. “Go on” means those before it."""
    parts: list[str] = []
    has_message = False
    for step in reversed(turn.steps.since(0)):
        match step:
            case MessageStep() if step.mail_kind == MailKind.SAY or "\n" in step.text:
                parts.append(step.text)
                has_message = True
            case AttachmentStep():
                parts.append(f"The attached file {step.path}:\n{framed(step.text)}")
            case ReplyStep(calls=[]) | ResultStep(ends_turn=True) | StopStep() | TurnEndStep() if has_message:
                break
    return "\n\n".join(reversed(parts))


class StartReview(Tool):
    """Have the panel review your changes, or with none the user's uncommitted ones. This ends your turn, and the user
    sees its findings."""

    name = "review_panel"
    plain = True
    essential = True
    branch: str = Field(default="", description="Review this branch instead.")

    async def run(self, context: ToolContext) -> str | ResultStep:
        context.begin("calling the review panel")
        try:
            started = await _turn(context).start_review(context.key, self.branch)
        except InputError as error:
            raise ToolError(str(error)) from error
        return ResultStep("The panel is at work.", ends_turn=True) if started else "There are no changes to review."


class Explore(Tool):
    """Have a read-only agent explore or review, and get only its answer. Several can run at once."""

    name = "subagent"
    task: str = Field(min_length=1, max_length=20_000, description="It sees nothing of this conversation.")
    purpose: Literal["explore", "review"] = "explore"
    agent: str = ""

    def touches(self) -> PathAccess:
        return PathAccess(["."])

    async def run(self, context: ToolContext) -> str:
        custom = context.handle.extensions.setup.agents.get(self.agent)
        if self.agent and not custom:
            raise ToolError(f"There is no agent “{self.agent}”.")
        context.begin(f"asking {self.agent or 'an agent'} to {self.purpose}: {self.task[:200]}")

        async def work(handle: Handle) -> GaveUp | None:
            assert context.models and context.memory
            role = AgentRole(system_prompt(f"subagent-{self.purpose}"), [*READING, *INSPECTING, *WEB], custom=custom)
            return await Agent(handle, context.models, context.memory).work(role, self.task)

        return (await _turn(context).consult(context.key, self.task, self.agent, work))[:MAX_RESULT_CHARACTERS]
