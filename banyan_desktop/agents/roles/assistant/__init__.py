"""The assistant: the agent loop with a person at the other end. A turn ends with a plain reply."""

from collections.abc import Callable

from banyan_desktop.agents.core.briefs import system_prompt
from banyan_desktop.agents.core.model_calls import Models
from banyan_desktop.agents.core.recall import ProjectMemory
from banyan_desktop.agents.core.tool import Tool
from banyan_desktop.agents.loop.agent import Agent
from banyan_desktop.agents.loop.role import AgentRole
from banyan_desktop.agents.loop.tool_calls import answer_calls
from banyan_desktop.agents.roles.assistant import compact, updates
from banyan_desktop.agents.roles.assistant.tools import (
    Explore,
    GoalStatus,
    SavePlan,
    SetTodos,
    StartGoal,
    StartReview,
    TellGoal,
    Verify,
    report,
    test_commands,
)
from banyan_desktop.agents.tools.background import JOBS
from banyan_desktop.agents.tools.commands import RunCommand
from banyan_desktop.agents.tools.edit import EDITING
from banyan_desktop.agents.tools.lookup import INSPECTING
from banyan_desktop.agents.tools.peers import Peers
from banyan_desktop.agents.tools.questions import Ask
from banyan_desktop.agents.tools.read import READING, RecallMemory
from banyan_desktop.agents.tools.remember import RememberRule
from banyan_desktop.agents.tools.web import WEB, Browse
from banyan_desktop.kernel.conversation.conversations import Mode
from banyan_desktop.kernel.state.mail import Mail, MailKind
from banyan_desktop.kernel.state.step_records import (
    AsideStep,
    ChecksStep,
    ReplyStep,
    ResultStep,
    StopStep,
    TurnEndStep,
)
from banyan_desktop.kernel.worker.protocols import GaveUp, Turn

__all__ = ["Assistant"]

_ALWAYS: list[type[Tool]] = [*READING, *INSPECTING, *WEB, RememberRule, Explore, SetTodos, Peers, Ask]
# A tool that is not listed for the mode cannot be called, whatever the model was offered earlier.
_TOOLS: dict[Mode, list[type[Tool]]] = {
    Mode.PLAN: [*_ALWAYS, SavePlan],
    Mode.BUILD: [*_ALWAYS, *EDITING, RunCommand, *JOBS, Browse, Verify, StartGoal],
    Mode.REVIEW: [*_ALWAYS, StartReview],
    Mode.ASK: _ALWAYS,
}
_WITHOUT_FOLDER: list[type[Tool]] = [RecallMemory, *WEB, RememberRule, Ask]


class Assistant(Agent):
    profile = "conversation"

    def __init__(self, turn: Turn, models: Models, memory: ProjectMemory, is_compact: Callable[[], bool]) -> None:
        super().__init__(turn, models, memory)
        self._turn, self._is_compact = turn, is_compact

    async def converse(self) -> GaveUp | None:
        """Takes a turn. The mode and the model are looked up at each step, since the user may switch either."""
        while True:
            role = self._choose_role()
            outcome = await (self._compact_step(role) if self._is_compact() else self.step(role))
            if outcome is not True:
                return outcome or self._cut_off()

    async def mail(self) -> list[Mail]:
        """Does what needs no model, and leaves the rest."""
        for mail in self._turn.mail():
            if mail.kind == MailKind.TEST:
                commands = await test_commands(self._turn)
                self._turn.show_notice("Running the checks…" if commands else "")
                runs = await self._turn.run_checks(commands) if commands else []
                self._turn.show_notice("")
                self._turn.record(ChecksStep(report(runs), mail_id=mail.id, checks=[run.passed for run in runs]))
            elif mail.kind == MailKind.ARCHIVE:
                saved = await self.transcript.archive_all(await self.model())
                text = "" if saved else "There is too little here for archiving to save any room."
                self._turn.record(AsideStep(text, mail_id=mail.id))
        return [mail for mail in self._turn.mail() if mail.kind in (MailKind.SAY, MailKind.ORDER)]

    async def news(self, *, wait: bool) -> dict[str, str]:
        return await super().news(wait=wait) | updates.untold(self._turn)

    def _choose_role(self) -> AgentRole:
        conversation, goal = self._turn.conversation(), self._turn.goal()
        if not goal.has_folder:
            return AgentRole(system_prompt("assistant-no-folder"), _WITHOUT_FOLDER, effort=conversation.choice.effort)
        parts = (system_prompt("assistant"), system_prompt(f"mode-{conversation.mode}"))
        system, tools = (
            "\n".join([*parts, f"The project is the folder “{goal.folder.name}”."]),
            _TOOLS[conversation.mode],
        )
        if conversation.subject_id:
            tools = [*tools, GoalStatus, *([TellGoal] if conversation.mode == Mode.BUILD else [])]
        return AgentRole(system, tools, effort=conversation.choice.effort, delegates=True)

    def _cut_off(self) -> GaveUp | None:
        reply = self._turn.steps.latest(ReplyStep)
        if reply is None or not reply.truncated:
            return None
        if any(isinstance(step, StopStep | TurnEndStep | ResultStep) for step in self._turn.steps.since(reply.id)):
            return None
        return GaveUp("The answer was cut off at the model's limit for one reply.")

    async def _compact_step(self, role: AgentRole) -> bool:
        await answer_calls(self._turn, self.context, role.tools)
        return await compact.step(self._turn, self.transcript, self.memory, await self.model(), await self.mail())
