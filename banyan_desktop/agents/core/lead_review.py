"""The lead's look at work whose checks have passed. It sees the difference and the summary, never the transcript."""

from collections import Counter
from dataclasses import replace
from typing import Literal

from pydantic import BaseModel, Field, ValidationError

from banyan_desktop.agents.context.framing import framed
from banyan_desktop.agents.core.briefs import INDEPENDENT_TESTS, executor_brief, sections, system_prompt
from banyan_desktop.agents.core.excerpts import without_base64
from banyan_desktop.agents.core.model_calls import call_model
from banyan_desktop.agents.core.reasoning import choose_effort
from banyan_desktop.agents.core.tool import ToolContext, ToolError, arguments_of, parameters_of
from banyan_desktop.errors import ConfigurationError
from banyan_desktop.kernel.review.lead_review import Submission
from banyan_desktop.kernel.state.step_records import (
    Judgement,
    LeadReviewStep,
    MessageStep,
    ResultStep,
    Ruling,
)
from banyan_desktop.models.messages import ModelError, ModelRequest, Prompt, Reply, ToolSpec
from banyan_desktop.settings.formats.documents import explain
from banyan_desktop.text import truncate

MAX_TRIES = 3

_MOST_CHARACTERS = 80_000
_WORDS = {
    Judgement.ACCEPT: "accepted it",
    Judgement.AMEND: "asked for a change",
    Judgement.SEND_BACK: "sent it back",
    Judgement.ESCALATE: "passed its doubt up",
}


class _Given(BaseModel):
    judgement: Literal["accept", "amend", "redispatch", "escalate"]
    reason: str = Field(min_length=1, max_length=2000)
    contract: str = Field(default="", max_length=4000, description="For amend and redispatch: what must be different.")


_RULE = ToolSpec("rule", "Give your ruling.", parameters_of(_Given))


async def review_as_lead(context: ToolContext, submission: Submission) -> Ruling:
    handle = context.handle
    assert context.models
    model = await context.models(handle.assignment.limits.tier or "heavy", None)
    room = min((await model.facts()).window or _MOST_CHARACTERS, _MOST_CHARACTERS)
    effort = await choose_effort(handle.assignment, model, as_lead=True)
    rules = await context.memory.quote_rules() if context.memory else ""
    while True:
        tries = [step for step in handle.steps.all(LeadReviewStep) if step.key == context.key]
        if tries and tries[-1].ruling:
            return tries[-1].ruling
        if len(tries) >= MAX_TRIES:
            return Ruling(Judgement.UNCHECKED, tries[-1].problem)
        again = f"\n\nYour last reply could not be used: {tries[-1].problem}" if tries else ""
        request = ModelRequest(
            system_prompt("sceptic"),
            [Prompt(handle.redact(_brief(context, submission, room) + rules) + again)],
            [_RULE],
            effort=effort,
        )
        try:
            reply = await call_model(handle, model, request)
        except ConfigurationError:
            raise
        except ModelError as error:
            handle.record(LeadReviewStep(f"Its lead could not be asked. {error}", key=context.key, problem=str(error)))
            continue
        try:
            ruling = _ruling_in(reply)
            step = LeadReviewStep(
                f"Its lead {_WORDS[ruling.judgement]}: {ruling.reason}", key=context.key, ruling=ruling
            )
        except ToolError as error:
            step = LeadReviewStep(f"Its lead's reply could not be used. {error}", key=context.key, problem=str(error))
        handle.record(replace(step, usage=reply.usage, model=model.name))


def _brief(context: ToolContext, submission: Submission, room: int) -> str:
    # The steps before the latest opening are those of the agent that wrote the tests.
    opening = context.handle.steps.opening
    results = [step for step in context.handle.steps.all(ResultStep) if not opening or step.id > opening.id]
    counts = Counter(f"{step.tool} (failed)" if step.failed else step.tool for step in results)
    decided = (f"- {one.question} {one.answer}" for one in context.handle.questions.decisions().values())
    tests = ", ".join(context.handle.steps.locked_tests)
    earlier = [step.ruling for step in context.handle.steps.all(LeadReviewStep)]
    return sections(
        ("Work that waits for your ruling", framed(executor_brief(context.handle.assignment))),
        (INDEPENDENT_TESTS, tests and f"{tests}. They belong in the difference, whatever the task may change."),
        ("Decided so far", "\n".join(decided)),
        ("What the user wrote to it", "\n".join(step.text for step in context.handle.steps.all(MessageStep))),
        ("What you have asked of it", "\n".join(f"- {one.contract}" for one in earlier if one and one.contract)),
        ("Its checks", "The kernel ran them on this work, and they pass."),
        ("Its summary", framed(submission.summary)),
        ("How often it used each tool", ", ".join(f"{name}: {number}" for name, number in counts.items()) or "Never."),
        ("Flagged by code: it", "\n".join(f"- {flag}" for flag in submission.flags)),
        ("Its difference", framed(truncate(without_base64(submission.patch), room))),
    )


def _ruling_in(reply: Reply) -> Ruling:
    if not reply.calls or reply.calls[0].name != _RULE.name:
        raise ToolError("It did not call `rule`.")
    try:
        given = _Given.model_validate(arguments_of(reply.calls[0].arguments))
    except ValidationError as error:
        raise ToolError(explain(error)) from error
    if given.judgement in (Judgement.AMEND, Judgement.SEND_BACK) and not given.contract.strip():
        raise ToolError("Say in `contract` what must be different.")
    return Ruling(Judgement(given.judgement), given.reason, given.contract.strip())
