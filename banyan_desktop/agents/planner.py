"""Reads the project and submits a plan. An invalid plan goes back to the model with the reason."""

from typing import Any

from pydantic import ConfigDict

from banyan_desktop.agents.acting import Ask
from banyan_desktop.agents.briefs import planner_brief, system_prompt
from banyan_desktop.agents.loop import converse
from banyan_desktop.agents.reading import READING
from banyan_desktop.agents.remembering import ProjectMemory
from banyan_desktop.agents.tools import Finished, Tool, ToolError, Use
from banyan_desktop.errors import InputError
from banyan_desktop.kernel.plan import Plan, parse_plan
from banyan_desktop.kernel.worker import GaveUp, Handle
from banyan_desktop.models.messages import Model

_TEXT = {"type": "string"}
_TEXTS = {"type": "array", "items": _TEXT}
# Several providers refuse recursive schemas, so this many levels are spelled out. Deeper plans are still accepted.
_LEVELS_SHOWN = 3


class SubmitPlan(Tool):
    """Submit the plan for the user's approval."""

    name = "submit_plan"
    model_config = ConfigDict(extra="allow")

    @classmethod
    def parameters(cls) -> dict[str, Any]:
        nested: dict[str, Any] = {}
        for _ in range(_LEVELS_SHOWN):
            fields = {
                **dict.fromkeys(("id", "title", "objective"), _TEXT),
                **dict.fromkeys(("after", "writes", "protect", "checks"), _TEXTS),
                "changes_dependencies": {"type": "boolean"},
            }
            task = {"type": "object", "properties": {**fields, **nested}, "required": ["id", "title"]}
            nested = {"tasks": {"type": "array", "items": task}}
        return {
            "type": "object",
            "properties": {"goal": _TEXT, "checks": _TEXTS, **nested},
            "required": ["goal", "tasks"],
        }

    async def use(self, use: Use) -> Finished:
        use.begin("submitting the plan")
        try:
            return Finished(parse_plan(self.model_extra))
        except InputError as error:
            raise ToolError(f"The plan is not valid: {error}. Correct it and submit it again.") from error


async def plan(handle: Handle, model: Model, memory: ProjectMemory) -> Plan | GaveUp:
    tools: list[type[Tool]] = [*READING, Ask, SubmitPlan]
    outcome = await converse(
        handle, model, memory, system=system_prompt("planner"), brief=planner_brief(handle), tools=tools
    )
    if isinstance(outcome, GaveUp):
        return outcome
    assert outcome.plan
    return outcome.plan
