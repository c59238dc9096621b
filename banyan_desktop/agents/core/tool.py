"""What a tool is: a class whose docstring and fields are what the model sees, and whose `context` acts."""

import json
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, ClassVar

from pydantic import BaseModel, ConfigDict

from banyan_desktop.agents.core.model_calls import Models
from banyan_desktop.agents.core.recall import ProjectMemory
from banyan_desktop.errors import BanyanError
from banyan_desktop.kernel.state.step_records import IntentStep, ResultStep
from banyan_desktop.kernel.worker.protocols import Handle
from banyan_desktop.models.messages import ToolSpec
from banyan_desktop.workspace.commands.policy import Effect

MAX_RESULT_CHARACTERS = 40_000
_NOT_SENT = ("title", "minLength", "minimum", "minItems")


class ToolError(BanyanError):
    """Goes back to the model, which can try something else."""


class Finished:
    """Ends the agent's loop."""


@dataclass(frozen=True)
class ToolContext:
    """One call of a tool."""

    handle: Handle
    key: str
    memory: ProjectMemory | None = None
    models: Models | None = None

    @property
    def intent(self) -> IntentStep | None:
        """Returns this call's intent. There is one before `begin` only if the call was interrupted, or had to wait."""
        return self.handle.steps.intents.get(self.key)

    def begin(self, intent: str | IntentStep, *, durable: bool = False) -> None:
        """Records what the tool is about to do, unless this call has begun before."""
        if not self.intent:
            step = IntentStep(intent) if isinstance(intent, str) else intent
            self.handle.record(replace(step, key=self.key), durable=durable)

    def require_mail_read(self) -> None:
        if not self.intent and self.handle.mail():
            raise ToolError("The user has written to you. Read that first.")

    def confirm_if_interrupted(self, effect: Effect, subject: str) -> "ToolContext":
        """Asks the user before repeating an interrupted action that reaches outside, and may have had its effect."""
        if not self.intent:
            return self
        tries = sum(key.startswith(f"{self.key}/") for key in self.handle.steps.intents)
        again = replace(self, key=f"{self.key}/{tries}")
        if not self.handle.permissions.confirm_repeat(again.key, effect, subject):
            raise ToolError("It was interrupted and its outcome is unknown. It was not run again.")
        return again

    def require(self, effect: Effect, subject: str, preview: str = "") -> None:
        if refusal := self.handle.permissions.permit(self.key, effect, subject, preview):
            raise ToolError(f"Not allowed: {refusal.rstrip('.')}.")


@dataclass(frozen=True)
class PathAccess:
    """The files or folders of a call that may run beside others."""

    reads: Sequence[str] = ()
    writes: Sequence[str] = ()


class Tool(BaseModel, ABC):
    model_config = ConfigDict(extra="forbid")
    name: ClassVar[str]
    # The worktree is snapshotted after it.
    may_write: ClassVar[bool] = False
    # Its results are Banyan's words or the user's. Any other's are framed as data.
    plain: ClassVar[bool] = False
    # It is offered even to a model whose window is small.
    essential: ClassVar[bool] = False

    @property
    def known_as(self) -> str:
        """Returns its name in hooks, and in a custom agent's list of tools."""
        return self.name

    @classmethod
    def is_available(cls, handle: Handle) -> bool:
        """Tells whether this task could use it. Each tool that is offered costs tokens in every request."""
        return True

    def touches(self) -> PathAccess | None:
        """Returns the paths that it uses, or None if it has to run alone."""
        return None

    @abstractmethod
    async def run(self, context: ToolContext) -> str | Finished | ResultStep: ...

    @classmethod
    def parameters(cls) -> dict[str, Any]:
        return parameters_of(cls)


def parameters_of(shape: type[BaseModel]) -> dict[str, Any]:
    schema = shape.model_json_schema()
    return _flatten_schema(schema, schema.get("$defs", {}))


def _flatten_schema(schema: dict[str, Any], named: dict[str, Any]) -> dict[str, Any]:
    """Rewrites a schema without references, which several providers refuse, or what only costs tokens."""
    schema = named[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema
    if "properties" in schema:
        fields = {name: _flatten_schema(field, named) for name, field in schema["properties"].items()}
        required = {"required": schema["required"]} if schema.get("required") else {}
        return {"type": "object", "properties": fields, **required}
    kept = {key: value for key, value in schema.items() if key not in _NOT_SENT and (value or key != "default")}
    return kept | ({"items": _flatten_schema(kept["items"], named)} if "items" in kept else {})


@cache
def spec_of(tool: type[Tool]) -> ToolSpec:
    return ToolSpec(tool.name, " ".join((tool.__doc__ or "").split()), tool.parameters())


def arguments_of(text: str) -> dict[str, Any]:
    try:
        # Half a surrogate pair is valid JSON, but no file or database takes it.
        arguments = json.loads(json.dumps(json.loads(text or "{}"), ensure_ascii=False).encode(errors="replace"))
    except (ValueError, RecursionError) as error:
        raise ToolError(f"The arguments are not valid JSON ({error}). Nothing was run.") from error
    if not isinstance(arguments, dict):
        raise ToolError("The arguments must be a JSON object. Nothing was run.")
    return {name: value for name, value in arguments.items() if value is not None}


def page_of(text: str, start: int) -> str:
    end = start + MAX_RESULT_CHARACTERS // 2
    if len(text) > end:
        return f"{text[start:end]}\n[It goes on. Ask again with start={end}.]"
    return text[start:] or "[Nothing is there.]"


def listing(lines: list[str], *, otherwise: str) -> str:
    kept: list[str] = []
    size = 0
    for line in lines:
        size += min(len(line), 400) + 1
        if size > MAX_RESULT_CHARACTERS // 2:
            return "\n".join([*kept, f"[{len(lines) - len(kept):,} more; narrow the search]"])
        kept.append(line[:400])
    return "\n".join(kept) or otherwise
