"""The agent loop: finish the calls of the last reply, ask the model, repeat. It starts wherever the journal ends."""

from banyan_desktop.agents.core.excerpts import quote_places
from banyan_desktop.agents.core.model_calls import Models
from banyan_desktop.agents.core.news import news
from banyan_desktop.agents.core.reasoning import choose_effort
from banyan_desktop.agents.core.recall import ProjectMemory
from banyan_desktop.agents.core.tool import ToolContext
from banyan_desktop.agents.loop.role import AgentRole
from banyan_desktop.agents.loop.tool_calls import answer_calls
from banyan_desktop.agents.loop.transcript import Transcript, is_over
from banyan_desktop.agents.loop.user_messages import record_message
from banyan_desktop.kernel.state.mail import Mail
from banyan_desktop.kernel.state.records import StageKind
from banyan_desktop.kernel.state.step_history import StepHistory
from banyan_desktop.kernel.state.step_records import AsideStep, MessageStep, PromptStep, ReplyStep, ResultStep, StopStep
from banyan_desktop.kernel.worker.protocols import GaveUp, Handle
from banyan_desktop.models.loading import load_model
from banyan_desktop.models.messages import ContextOverflowError, Model

# Replies in a row that called no tool, or none that could be understood.
MAX_USELESS_REPLIES = 5
_FROM_TEMPLATES = (StageKind.CLARIFY, StageKind.SUSPECT, StageKind.DRAFT)


class Agent:
    profile = "full"

    def __init__(self, handle: Handle, models: Models, memory: ProjectMemory) -> None:
        self.handle, self.models, self.memory = handle, models, memory
        self.transcript = Transcript(handle, self.profile, memory)

    async def open(self, brief: str, shared: int = 0) -> None:
        """Begins the transcript with a brief, memories and news, unless it has begun.

        Other agents' briefs begin with the same `shared` characters.
        """
        if not self.transcript.opening:
            assignment = self.handle.assignment
            # An adviser's objective may be only its angle, such as “Threats”.
            subject = f"{assignment.goal}\n{assignment.objective}" if assignment.stage_kind else assignment.objective
            is_planning = assignment.plans_goal or assignment.stage_kind in _FROM_TEMPLATES
            template = await self.memory.template() if is_planning else []
            memories = [*await self.memory.offer(subject, assignment), *template]
            places = assignment.reads or self.memory.list_places(template)
            # A planner that was handed no places gets the code that the goal names.
            named_in = assignment.goal if is_planning and not assignment.reads else ""
            if places or named_in:
                room = await self.transcript.window(await self.model()) // 2
                excerpts = await quote_places(self.handle, places, room, named_in)
                if excerpts:
                    brief += f"\n\n# Places to start from, as they now are\n{excerpts}"
            known = await news(self.handle, is_opening=True)
            self.transcript.add_prompt(
                PromptStep("\n\n".join([brief, *known.values()]), memories=memories, told=list(known), shared=shared)
            )

    async def work(self, role: AgentRole, brief: str, shared: int = 0) -> GaveUp | None:
        await self.open(brief, shared)
        while (outcome := await self.step(role)) is True:
            pass
        return outcome or None

    async def step(self, role: AgentRole) -> GaveUp | bool:
        """Answers the last reply and asks for the next. Returns True if there is more to do."""
        handle, transcript = self.handle, self.transcript
        role, setup = role.for_task(handle), handle.extensions.setup
        if await answer_calls(handle, self.context, role.tools, role.allows):
            return False
        mail = await self.mail()
        fell_silent = role.ending is None and not mail and _has_fallen_silent(handle.steps)
        if not mail and role.ending is None and not fell_silent and is_over(handle.steps):
            return False
        last = next((step for step in reversed(handle.steps) if not isinstance(step, AsideStep)), None)
        if last and not mail and _useless_replies(handle.steps) >= MAX_USELESS_REPLIES:
            return GaveUp(
                f"The model made no usable tool call in {MAX_USELESS_REPLIES} replies. The last: {last.text[:500]}"
            )
        idle = role.ending is not None and isinstance(last, ReplyStep) and not mail
        if mail and not transcript.opening:
            # A conversation opens with the user's own words, whatever else is new.
            await record_message(handle, transcript, self.memory, await self.model(), mail.pop(0))
        if latest := await self.news(wait=idle):
            binds = any(name.startswith(("decision/", "steering/")) for name in latest)
            tree = await handle.workspace.snapshot() if role.ending else None
            transcript.add_prompt(PromptStep("\n\n".join(latest.values()), tree=tree, told=list(latest), binds=binds))
        elif idle and role.ending:
            reminder = f"Nobody reads plain replies. Go on with a tool, and end by calling {role.ending.name}."
            transcript.add_prompt(PromptStep(reminder))
        elif fell_silent:
            transcript.add_prompt(PromptStep("Your reply was empty. Go on, or tell the user what came of it."))
        model = await self.model()
        for one in mail:
            await record_message(handle, transcript, self.memory, model, one)
        try:
            system = role.instructions(setup, await transcript.window(model))
            effort = role.effort or await choose_effort(handle.assignment, model)
            async with handle.preparing_sandbox():
                await transcript.ask(model, system, role.offered, effort)
        except ContextOverflowError as error:
            return GaveUp(str(error), too_big=True)
        return True

    def context(self, key: str) -> ToolContext:
        return ToolContext(self.handle, key, self.memory, self.models)

    async def model(self) -> Model:
        model = await self.models(self.handle.assignment.tier, self.handle.assignment.model)
        await load_model(model, self.handle.show_notice)
        return model

    async def mail(self) -> list[Mail]:
        return self.handle.mail()

    async def news(self, *, wait: bool) -> dict[str, str]:
        return await news(self.handle, wait=wait)


def _has_fallen_silent(steps: StepHistory) -> bool:
    """Tells whether the model has just answered a tool's result with nothing, and nobody has ended the turn since."""
    said = (step for step in reversed(steps) if isinstance(step, StopStep) or not isinstance(step, AsideStep))
    last, before = next(said, None), next(said, None)
    is_empty = isinstance(last, ReplyStep) and not (last.calls or last.text.strip() or last.truncated)
    return is_empty and isinstance(before, ResultStep)


def _useless_replies(steps: StepHistory) -> int:
    """Counts replies since the one that last led to a tool being used, or since the user wrote."""
    count = 0
    for step in reversed(steps):
        if (
            isinstance(step, MessageStep)
            or step is steps.opening
            or (isinstance(step, ResultStep) and not step.malformed)
        ):
            break
        count += isinstance(step, ReplyStep)
    return count
