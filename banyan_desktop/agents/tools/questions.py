"""A question climbs from the register, through the task's leads, to the person. A lead never sees a transcript."""

from dataclasses import replace
from typing import Annotated

from pydantic import Field

from banyan_desktop.agents.core.briefs import lead_brief, system_prompt
from banyan_desktop.agents.core.model_calls import call_model
from banyan_desktop.agents.core.news import name_of
from banyan_desktop.agents.core.reasoning import choose_effort
from banyan_desktop.agents.core.tool import Tool, ToolContext, ToolError, arguments_of
from banyan_desktop.errors import ConfigurationError
from banyan_desktop.kernel.state.decisions import Decision, Question
from banyan_desktop.kernel.state.step_records import AdviceStep, IntentStep, ResultStep
from banyan_desktop.kernel.worker.protocols import Lead
from banyan_desktop.models.messages import ModelError, ModelRequest, Prompt, Reply, ToolSpec

_MAX_ANSWER = 2000
_ANSWER = ToolSpec(
    "answer",
    "Decide the question.",
    {"type": "object", "properties": {"text": {"type": "string"}}, "required": ["text"]},
)
_PASS_UP = ToolSpec("pass_up", "Leave the question to those above you.", {"type": "object", "properties": {}})


class Ask(Tool):
    """Ask for a decision, and wait for it. Whoever answers sees only what you write here."""

    name = "ask"
    plain = True
    essential = True
    question: str = Field(min_length=1, max_length=4000)
    recommendation: str = Field(default="", max_length=1000)
    alternatives: list[Annotated[str, Field(max_length=500)]] = Field(default=[], max_length=5)
    evidence: str = Field(default="", max_length=4000)
    push_back: bool = Field(default=False, description="Object to the last answer, with evidence. Allowed once.")

    async def run(self, context: ToolContext) -> ResultStep:
        handle = context.handle
        question = Question(self.question, self.recommendation, self.alternatives, self.evidence)
        if self.push_back and not context.intent:
            disputed = self._disputed(context, question)
            context.begin(
                IntentStep(
                    "objecting to an answer",
                    topic=disputed.topic,
                    question=disputed.question,
                    disputed=disputed.answer,
                    decided_by=disputed.lead_id,
                )
            )
        context.begin(IntentStep("asking a question", topic=question.topic))
        leads, begun = list(handle.assignment.leads), context.intent
        assert begun
        if self.push_back:
            question = replace(question, text=begun.question, disputed=begun.disputed)
            ids = [lead.id for lead in leads]
            leads = leads[ids.index(begun.decided_by) + 1 :] if begun.decided_by in ids else []
        # In a conversation, the same words may be about something else by now.
        is_assistant = handle.assignment.is_assistant
        if self.push_back or is_assistant or question.topic not in handle.questions.decisions():
            await _ask_upward(context, question, leads)
        decision = handle.questions.decisions()[question.topic]
        # A task also gets it as news, which is never archived as results are.
        return ResultStep(decision.answer, told=[name_of(decision)] if is_assistant else [])

    def _disputed(self, context: ToolContext, question: Question) -> Decision:
        standing = context.handle.questions.decisions()
        asked = [step for step in context.handle.steps.all(IntentStep) if step.topic]
        decision = standing.get(question.topic) or (standing.get(asked[-1].topic) if asked else None)
        if decision is None:
            raise ToolError("There is no answer to object to. Ask without push_back.")
        if any(step.topic == decision.topic and step.disputed for step in asked):
            raise ToolError(f"You have objected once, and this answer stands: {decision.answer}")
        if not self.evidence.strip():
            raise ToolError("An objection needs evidence.")
        return decision


async def _ask_upward(context: ToolContext, question: Question, leads: list[Lead]) -> None:
    for lead in leads:
        if answer := await _ask_lead(context, question, lead):
            context.handle.questions.record_answer(context.key, question, answer, lead)
            return
    context.handle.questions.ask_user(context.key, question)


async def _ask_lead(context: ToolContext, question: Question, lead: Lead) -> str:
    """Asks one lead. Returns nothing if it passes the question up, or its model fails."""
    handle, key = context.handle, f"{context.key}/{lead.id}"
    if given := next((step for step in handle.steps.all(AdviceStep) if step.key == key), None):
        return given.answer
    assert context.models
    model = await context.models(handle.assignment.limits.tier or "heavy", None)
    brief = lead_brief(handle.assignment, lead, question, handle.questions.decisions().values())
    brief += handle.redact(await context.memory.quote_rules()) if context.memory else ""
    effort = await choose_effort(handle.assignment, model, as_lead=True)
    try:
        reply = await call_model(
            handle, model, ModelRequest(system_prompt("lead"), [Prompt(brief)], [_ANSWER, _PASS_UP], effort=effort)
        )
    except ConfigurationError:
        raise
    except ModelError as error:
        text = f"The lead of “{lead.title}” could not be asked. {error}"
        handle.record(AdviceStep(text, key=key, answer=""))
        return ""
    answer = _answer_in(reply)
    text = f"The lead of “{lead.title}” " + (f"decided: {answer}" if answer else "passed the question up.")
    handle.record(AdviceStep(text, key=key, answer=answer, usage=reply.usage, model=model.name))
    return answer


def _answer_in(reply: Reply) -> str:
    if not reply.calls or reply.calls[0].name != _ANSWER.name:
        return ""
    try:
        return str(arguments_of(reply.calls[0].arguments).get("text", "")).strip()[:_MAX_ANSWER]
    except ToolError:
        return ""
