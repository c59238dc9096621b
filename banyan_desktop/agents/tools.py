"""What a tool is: a class whose docstring and fields are what the model sees, and whose `use` acts."""

import json
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cache
from typing import Any, ClassVar

from pydantic import BaseModel

from banyan_desktop.agents.calls import Models
from banyan_desktop.agents.remembering import ProjectMemory
from banyan_desktop.errors import BanyanError
from banyan_desktop.kernel.steps import Step, StepKind
from banyan_desktop.kernel.worker import Handle
from banyan_desktop.models.messages import ToolSpec
from banyan_desktop.workspace.policy import Effect

MAX_RESULT_CHARACTERS = 40_000


class ToolError(BanyanError):
    """Goes back to the model, which can try something else."""


class Finished:
    """Ends the agent's loop."""


@dataclass(frozen=True)
class Noted:
    """A result, with facts that its step keeps."""

    text: str
    data: dict[str, Any]


@dataclass(frozen=True)
class Use:
    """One call of a tool."""

    handle: Handle
    key: str
    memory: ProjectMemory | None = None
    models: Models | None = None

    @property
    def intent(self) -> Step | None:
        """There is one before `begin` only if this call was interrupted, or had to wait."""
        intents = (step for step in reversed(self.handle.steps) if step.kind == StepKind.INTENT)
        return next((step for step in intents if step.data["key"] == self.key), None)

    def begin(self, activity: str, *, durable: bool = False, **data: object) -> None:
        if not self.intent:
            self.handle.record(Step(StepKind.INTENT, activity, {"key": self.key, **data}), durable=durable)

    def require(self, effect: Effect, subject: str, preview: str = "") -> None:
        if refusal := self.handle.permit(self.key, effect, subject, preview):
            raise ToolError(f"Not allowed: {refusal.rstrip('.')}.")


class Tool(BaseModel, ABC):
    name: ClassVar[str]
    # The worktree is snapshotted after it.
    may_write: ClassVar[bool] = False

    @abstractmethod
    async def use(self, use: Use) -> str | Finished | Noted: ...

    @classmethod
    def parameters(cls) -> dict[str, Any]:
        schema = cls.model_json_schema()
        fields = {
            name: {k: v for k, v in field.items() if k != "title"} for name, field in schema["properties"].items()
        }
        return {"type": "object", "properties": fields, "required": schema.get("required", [])}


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


def listing(lines: list[str], *, otherwise: str) -> str:
    kept: list[str] = []
    size = 0
    for line in lines:
        size += min(len(line), 400) + 1
        if size > MAX_RESULT_CHARACTERS // 2:
            return "\n".join([*kept, f"[{len(lines) - len(kept):,} more; narrow the search]"])
        kept.append(line[:400])
    return "\n".join(kept) or otherwise
