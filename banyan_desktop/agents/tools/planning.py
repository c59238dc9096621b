"""Tools that turn a task into the lead of others. An invalid plan goes back to the model with the reason."""

from typing import Any

from pydantic import ConfigDict

from banyan_desktop.agents.core.tool import Finished, Tool, ToolContext, ToolError
from banyan_desktop.errors import InputError
from banyan_desktop.kernel.goals.plan import Plan, parse_plan
from banyan_desktop.kernel.worker.protocols import Handle

_TEXT = {"type": "string"}
_TEXTS = {"type": "array", "items": _TEXT}
_BUDGET = {
    "type": "object",
    "properties": {
        **{unit: {"type": "integer"} for unit in ("tokens", "seconds", "children", "depth")},
        "usd": {"type": "number"},
        "tier": {"type": "string", "enum": ["fast", "heavy"]},
    },
}
_EFFORT = {"type": "string", "enum": ["standard", "deep"], "description": "Leave it out for a small goal."}
_REASON = {"type": "string", "description": "Why, if this takes more depth or tasks than the envelope allows."}


def plan_from(arguments: dict[str, Any], handle: Handle) -> Plan:
    try:
        (plan := parse_plan(arguments)).require_agents(handle.extensions.setup.executors)
        return plan
    except InputError as error:
        raise ToolError(f"The plan is not valid: {error}. Correct it and submit it again.") from error


class SubmitPlan(Tool):
    """Submit the plan."""

    name = "submit_plan"
    plain = True
    essential = True
    model_config = ConfigDict(extra="allow")
    reason: str = ""

    @classmethod
    def parameters(cls) -> dict[str, Any]:
        terms = {"goal": _TEXT, "findings": _TEXT, "checks": _TEXTS, "effort": _EFFORT, "reason": _REASON}
        properties = terms | _tasks(levels=2)
        return {"type": "object", "properties": properties, "required": ["goal", "tasks"]}

    async def run(self, context: ToolContext) -> Finished:
        context.require_mail_read()
        context.begin("submitting the plan")
        plan = plan_from({"goal": context.handle.assignment.title, **(self.model_extra or {})}, context.handle)
        context.handle.delegation.delegate(context.key, plan, self.reason)
        return Finished()


class Split(SubmitPlan):
    """If the task is too big for one agent, hand it to two or more smaller ones. Your changes so far are dropped."""

    name = "split"
    essential = False

    @classmethod
    def parameters(cls) -> dict[str, Any]:
        # Every executor is sent this with each request, so it has only the usual fields. The others are accepted.
        fields: dict[str, Any] = dict.fromkeys(("id", "title", "objective"), _TEXT)
        fields |= dict.fromkeys(("after", "reads", "writes", "checks"), _TEXTS)
        tasks = {"type": "array", "items": {"type": "object", "properties": fields, "required": ["id", "title"]}}
        return {"type": "object", "properties": {"reason": _REASON, "tasks": tasks}, "required": ["tasks"]}


def _tasks(levels: int) -> dict[str, Any]:
    """Spells the schema out by level, since several providers refuse recursion. Deeper plans are still accepted."""
    fields = {
        **dict.fromkeys(("id", "title", "objective", "sketch", "artifact", "agent"), _TEXT),
        **dict.fromkeys(("after", "reads", "writes", "protect", "checks"), _TEXTS),
        "changes_dependencies": {"type": "boolean"},
        "budget": _BUDGET,
        **(_tasks(levels - 1) if levels > 1 else {}),
    }
    return {"tasks": {"type": "array", "items": {"type": "object", "properties": fields, "required": ["id", "title"]}}}
