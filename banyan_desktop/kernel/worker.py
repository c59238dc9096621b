"""All that the kernel knows about agents. A worker gets a handle, and only the kernel can call its work done."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from banyan_desktop.kernel.checks import CheckRun
from banyan_desktop.kernel.plan import Plan
from banyan_desktop.kernel.steps import Step
from banyan_desktop.workspace.desk import Desk
from banyan_desktop.workspace.policy import Effect
from banyan_desktop.workspace.scope import Scope


@dataclass(frozen=True)
class Assignment:
    goal: str
    title: str
    objective: str
    scope: Scope
    checks: Sequence[str]
    changes_dependencies: bool
    ancestors: Sequence[str]
    # The title and summary of each task that this one comes after.
    dependencies: Sequence[tuple[str, str]]
    # Why the previous round failed, or why the previous plan was turned down.
    setback: str | None
    # The project's files when the goal began.
    files: Sequence[str]
    command_seconds: float


@dataclass(frozen=True)
class Verdict:
    # The task is over, done or failed, and the worker must stop.
    final: bool
    feedback: str


@dataclass(frozen=True)
class GaveUp:
    reason: str


class Handle(Protocol):
    """A `key` names one action within the task's round, so that repeating it after a restart has no second effect.

    A method that has to wait for a person, or finds a limit reached, unwinds the worker by raising. The worker is
    called again later, and goes on from `steps`.
    """

    assignment: Assignment
    desk: Desk
    steps: list[Step]

    def reserve(self) -> None:
        """Call before each model call."""

    def record(self, step: Step, *, durable: bool = False) -> None: ...

    def ask(self, key: str, question: str) -> str | None:
        """The person's answer, or None if they declined."""

    def permit(self, key: str, effect: Effect, subject: str, preview: str = "") -> str | None:
        """None if the action may go ahead, and otherwise why not."""

    def confirm_repeat(self, key: str, command: str) -> bool:
        """Whether to run again a command that was interrupted while it could reach outside."""

    async def baseline(self) -> list[CheckRun]:
        """What the task's checks say about the files before the work."""

    async def verify(self, key: str, summary: str) -> Verdict: ...

    def text(self, delta: str) -> None: ...

    def notice(self, message: str) -> None: ...


class Worker(Protocol):
    async def plan(self, handle: Handle) -> Plan | GaveUp: ...

    async def execute(self, handle: Handle) -> GaveUp | None:
        """Returns None after a final verdict."""
