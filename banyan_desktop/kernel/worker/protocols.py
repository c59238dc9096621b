"""Defines all that passes between the kernel and an agent. A worker gets a handle; only the kernel calls its work done.

A `key` names one action within the task's round, so that repeating it after a restart has no second effect. A method
that has to wait for a person or a task, or finds a limit reached, unwinds the worker by raising. The worker is called
again later, and goes on from its steps.
"""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from typing import Protocol

from banyan_desktop.extensions.active import ActiveExtensions
from banyan_desktop.extensions.servers.sign_ins import SignInNeededError
from banyan_desktop.kernel.budget.budgets import ModelCall
from banyan_desktop.kernel.checks.check_runs import CheckRun
from banyan_desktop.kernel.conversation.conversations import Conversation
from banyan_desktop.kernel.goals.plan import Plan
from banyan_desktop.kernel.peers.client import PeerClient
from banyan_desktop.kernel.proof.attempts import Verdict
from banyan_desktop.kernel.review.lead_review import LeadReviewer
from banyan_desktop.kernel.state.artifacts import Artifact
from banyan_desktop.kernel.state.decisions import Decision, Question
from banyan_desktop.kernel.state.evidence import Evidence
from banyan_desktop.kernel.state.limits import Limits
from banyan_desktop.kernel.state.mail import Mail
from banyan_desktop.kernel.state.records import Effort, Goal, StageKind, Task
from banyan_desktop.kernel.state.step_history import StepHistory
from banyan_desktop.kernel.state.step_records import Step
from banyan_desktop.models.images import Image
from banyan_desktop.models.messages import OutageError, UnreachableError, Usage
from banyan_desktop.settings.config import WebSearchSettings
from banyan_desktop.settings.connections import Price, Tier
from banyan_desktop.settings.extensions import Event
from banyan_desktop.store.request_payloads import ServerQuestion
from banyan_desktop.store.requests import Request
from banyan_desktop.workspace.commands.policy import Effect
from banyan_desktop.workspace.scope import Scope
from banyan_desktop.workspace.task_workspace import TaskWorkspace


@dataclass(frozen=True)
class Lead:
    id: str
    title: str
    objective: str


@dataclass(frozen=True)
class Assignment:
    task_id: str
    goal: str
    title: str
    objective: str
    artifact: str
    scope: Scope
    checks: Sequence[str]
    changes_dependencies: bool
    limits: Limits
    # The model that does the work: one that the user named, or else the tier's.
    model: str | None
    tier: Tier
    goal_effort: Effort | None
    ancestors: Sequence[str]
    # Those who may answer its questions, the nearest first.
    leads: Sequence[Lead]
    # The title and summary of each task that this one comes after, and of its neighbours that are done.
    dependencies: Sequence[tuple[str, str]]
    # Why the previous round failed, or why the previous plan was turned down.
    earlier_failure: str | None
    # The project's files: as they are now for a planner, and when the goal was taken up for others.
    files: Sequence[str]
    plans_goal: bool
    # It plans one part of a goal that is under way.
    is_part: bool
    must_split: bool
    in_background: bool
    is_assistant: bool
    # For a task under a stage, as in its contract.
    stage_kind: StageKind | None
    perspective: str
    diff_range: Sequence[str]
    # The places to show its agent, each a path or `path:first-last`.
    reads: Sequence[str]
    # What its planners and earlier stages left, by heading.
    material: Sequence[tuple[str, str]]
    # For a judge: the names of the plans.
    choices: Sequence[str]
    # Its lead looks at the work once the checks have passed.
    has_lead_review: bool
    # Another agent writes its tests first.
    has_independent_tests: bool
    # The custom or outside agent that does it, if not Banyan's own.
    agent: str


@dataclass(frozen=True)
class GaveUp:
    reason: str
    too_big: bool = False
    # It was no fault of the work, so a retry goes on from the last step.
    resumable: bool = False


@dataclass(frozen=True)
class EndedGoal:
    goal: Goal
    root: Task


class StepLog(Protocol):
    """The task's steps, and what passes between its agent and the user."""

    steps: StepHistory

    def record(self, *steps: Step, durable: bool = False) -> None:
        """Stores all of the steps or none, with their texts redacted."""

    def redact(self, text: str) -> str: ...

    def mail(self) -> list[Mail]:
        """Returns what the user wrote that no step has taken in."""

    def image(self, image_id: int) -> Image: ...

    def show_text(self, delta: str) -> None: ...

    def show_notice(self, message: str) -> None: ...


class TaskEnvironment(Protocol):
    """Where the task's commands run."""

    workspace: TaskWorkspace
    extensions: ActiveExtensions

    async def prepare_command(self, *, installs: bool = False) -> None:
        """Gives the workspace its dependencies. With `installs`, what the command adds to them is kept."""

    def preparing_sandbox(self) -> AbstractAsyncContextManager[None]:
        """Readies the sandbox for a first command while the block runs, which must leave the files alone."""

    async def sync_with_user_folder(self) -> None:
        """Exchanges changes with the user's folder, for work that is not isolated. Call it around each use of tools."""

    async def environment_facts(self, *, wait: bool) -> list[str]:
        """Says how the project's checks stood before any work. With `wait`, a trial under way gets some time."""

    def web_search(self) -> WebSearchSettings: ...

    def read_search_key(self) -> str | None:
        """Reads the key of the web search provider. Blocks."""

    async def run_hooks(self, event: Event, **facts: object) -> str | None:
        """Runs the event's hooks, and returns why one blocks it, if one does."""


class CallBudget(Protocol):
    async def reserve(self, call: ModelCall) -> int | None:
        """Sets a call's cost aside until a step with its `model` is recorded. Returns the longest reply allowed."""

    def tokens_left(self, model: str, price: Price | None) -> float:
        """Returns how many tokens of fresh input to this model the task can still pay for."""

    def note_cost(self, usage: Usage | None) -> None:
        """Stores what to charge if the call gives no reply. Pass None while no request is out."""

    def note_wait(self, seconds: float, why: str) -> None:
        """Records that the provider is being left alone for this long."""

    async def wait_out_outage(self, outage: OutageError | UnreachableError, earlier: int) -> bool:
        """Waits for a provider, unless `earlier` waits were enough or somebody is waiting for the answer."""

    def command_seconds(self) -> float:
        """Returns how long the next command may take."""


class Permissions(Protocol):
    """Each method that returns text returns why the action is refused, and None if it may go ahead."""

    def permit(self, key: str, effect: Effect, subject: str, preview: str = "") -> str | None: ...

    def permit_installing(self, key: str, command: str) -> str | None:
        """Permits a command that may reach the package registries. The user is asked once for a task."""

    def request_scope(self, key: str, paths: Sequence[str], reason: str) -> str | None:
        """Widens the write scope by these files and folders."""

    def confirm_repeat(self, key: str, effect: Effect, subject: str) -> bool:
        """Asks whether to do again what was interrupted while it could reach outside."""

    def is_auto_approved(self, effect: Effect) -> bool:
        """Tells whether every read, or every edit, is decided without the person."""

    def private_hosts(self) -> Sequence[str]: ...


class Questions(Protocol):
    def decisions(self) -> dict[str, Decision]:
        """Returns the decisions that bind this task, by topic."""

    def record_answer(self, key: str, question: Question, answer: str, lead: Lead) -> None: ...

    def ask_user(self, key: str, question: Question) -> None:
        """Asks the person. Their answer is then among the decisions."""

    def find(self, key: str) -> Request | None: ...

    def pass_on(self, key: str, question: ServerQuestion) -> Request:
        """Asks the person a server's question, and returns the decided request."""

    def ask_to_sign_in(self, key: str, needed: SignInNeededError) -> None:
        """Waits for the person to sign in. It returns only if they have refused that in this goal."""


class Delegation(Protocol):
    def delegate(self, key: str, plan: Plan, reason: str = "") -> None:
        """Makes the task the lead of the plan's tasks. The worker must stop. Raises `AgentRequestError`."""

    def start_background(self, key: str, plan: Plan, reason: str) -> str:
        """Starts the plan's one task in the background, and returns its name. Raises `AgentRequestError`."""

    def endings(self) -> dict[str, str | None]:
        """Says how each of this round's background tasks ended, or None for one that has not."""

    async def wait_for(self, name: str) -> str:
        """Waits for a background task, brings its changes into the workspace, and says how it ended."""


class HandIn(Protocol):
    async def baseline(self) -> list[CheckRun]:
        """Runs the task's checks on the files as they were before the work."""

    async def verify(self, key: str, summary: str, undone: Sequence[str], lead: LeadReviewer | None) -> Verdict: ...

    async def keep_tests(self) -> None:
        """Keeps the new test files in the workspace, drops every other change, and locks those files."""

    def report(self, artifact: Artifact) -> None:
        """Ends an adviser's task. The worker must stop."""


class Handle(StepLog, TaskEnvironment, Protocol):
    """All that a worker gets. A function that needs less asks for one of the protocols above."""

    assignment: Assignment
    budget: CallBudget
    permissions: Permissions
    questions: Questions
    delegation: Delegation
    hand_in: HandIn
    peers: PeerClient


class Turn(Handle, Protocol):
    """The assistant's handle."""

    def conversation(self) -> Conversation: ...

    def goal(self) -> Goal: ...

    def project_checks(self) -> Sequence[str]:
        """Returns the checks that the user set for the project."""

    async def run_checks(self, commands: Sequence[str]) -> list[CheckRun]:
        """Runs checks on a clean checkout of the files, as for any task."""

    def evidence(self) -> Evidence | None:
        """Returns the grade that the last run of the checks gave its changes."""

    def save_plan(self, text: str) -> int: ...

    def start_goal(self, key: str, text: str) -> str: ...

    async def start_review(self, key: str, branch: str) -> bool:
        """Starts a review of a branch, its own changes or the user's uncommitted ones. False if there are none."""

    def ended_goals(self) -> list[EndedGoal]:
        """Returns the goals that it shows and that have ended."""

    def subject(self) -> Goal | None:
        """Returns the goal that the user's messages are about."""

    async def describe_subject(self) -> str: ...

    def tell_subject(self, text: str) -> str:
        """Gives that goal the user's wish, and returns what became of it."""

    async def consult(
        self, key: str, objective: str, agent: str, work: Callable[[Handle], Awaitable[GaveUp | None]]
    ) -> str:
        """Runs an agent that shares the workspace and the budget and may write nothing. Returns its last words."""


class Worker(Protocol):
    async def plan(self, handle: Handle) -> GaveUp | None:
        """Returns None once it has delegated."""

    async def execute(self, handle: Handle) -> GaveUp | None:
        """Returns None after a final verdict, or once it has delegated."""
