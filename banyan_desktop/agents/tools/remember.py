"""The tool that keeps what the user said to keep."""

from pydantic import Field

from banyan_desktop.agents.core.tool import Tool, ToolContext, ToolError
from banyan_desktop.errors import InputError
from banyan_desktop.kernel.state.step_records import MessageStep
from banyan_desktop.memory.knowledge.validation import MAX_TEXT

_RECENT_MESSAGES = 20


class RememberRule(Tool):
    """Keep a rule or fact that the user wants to hold in later work too. Give their own words."""

    name = "remember"
    plain = True
    text: str = Field(min_length=1, max_length=MAX_TEXT)

    async def run(self, context: ToolContext) -> str:
        assert context.memory
        handle = context.handle
        context.begin("keeping something for later work")
        said = [step.text for step in handle.steps.all(MessageStep)[-_RECENT_MESSAGES:]]
        said += [one.answer for one in handle.questions.decisions().values() if one.lead_id is None]
        try:
            return await context.memory.remember(handle.redact(self.text.strip()), list(map(handle.redact, said)))
        except InputError as error:
            raise ToolError(str(error)) from error
