"""What everything working on one goal shares while a process holds its lease."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from weakref import WeakValueDictionary

from banyan_desktop.extensions.active import ActiveExtensions
from banyan_desktop.extensions.hooks import HookSandbox
from banyan_desktop.kernel.run.queued_merges import QueuedMerge
from banyan_desktop.kernel.state import rules
from banyan_desktop.kernel.state.records import Goal, Task
from banyan_desktop.kernel.state.task_store import TaskStore
from banyan_desktop.settings.config import Settings
from banyan_desktop.settings.extensions import Event
from banyan_desktop.store.leases import Lease
from banyan_desktop.workspace.commands.policy import Allowed, Effect, NeedsApproval, Refused, judge
from banyan_desktop.workspace.commands.shell import CommandResult
from banyan_desktop.workspace.pool import WorkspacePool
from banyan_desktop.workspace.task_workspace import TaskWorkspace


@dataclass(frozen=True)
class LiveText:
    """What a model is saying right now. It is not stored; the finished reply is."""

    task_id: str
    text: str
    # A notice, such as a retry, replaces what was streamed so far. An empty one only clears it.
    is_notice: bool = False


class TaskWithdrawn(Exception):
    """The task was cancelled or restarted while its worker was still going."""


class Suspended(Exception):
    """The task now waits for a person or another task, and gives up its worker slot."""


class AgentRequestError(Exception):
    """Says, in words for the model, why the kernel will not do what an agent asked."""


@dataclass
class GoalRun:
    store: TaskStore
    goal_id: str
    lease: Lease
    pool: WorkspacePool
    extensions: ActiveExtensions
    # Asked afresh each time, so that a change applies to work in progress.
    settings: Callable[[], Settings]
    on_live: Callable[[LiveText], None]
    # It waits for a person, and for a provider to recover, rather than ending.
    keeps_waiting: bool = False
    # The worker's model is fit to answer as a lead, and to split a task.
    can_lead: bool = True
    # Takes the user's known keys out of a text.
    redact_keys: Callable[[str], str] = lambda text: text
    # Returns the key for web search, if there is one. It blocks.
    read_search_key: Callable[[], str | None] = lambda: None
    setting_up: asyncio.Lock = field(default_factory=asyncio.Lock)
    # The trial of the project's checks, while a plan is being written.
    running_trial: asyncio.Task[None] | None = None
    merging: asyncio.Lock = field(default_factory=asyncio.Lock)
    merge_queue: list[QueuedMerge] = field(default_factory=list)
    # By commit, command and phase.
    check_turns: WeakValueDictionary[tuple[str, str, str], asyncio.Lock] = field(default_factory=WeakValueDictionary)
    hook_turns: defaultdict[str, asyncio.Lock] = field(default_factory=partial(defaultdict, asyncio.Lock))

    def goal(self) -> Goal:
        return self.store.goal(self.goal_id)

    def redact(self, text: str) -> str:
        return self.pool.given_secrets.mask(self.redact_keys(text))

    def head(self) -> str | None:
        commit: str | None = self.store.database.value("SELECT head FROM goals WHERE id = ?", self.goal_id)
        return commit

    def judge(self, effect: Effect, subject: str, paths: Sequence[str] = ()) -> Allowed | Refused | NeedsApproval:
        """Decides an action by the autonomy level and all rules. A read or an edit gives its `paths`."""
        stated = self.extensions.find_rule(effect, paths if effect in (Effect.READ, Effect.EDIT) else [subject])
        if stated and not stated.asks:
            return Refused(f"the rule {stated.text[:200]} denies it")
        goal = self.goal()
        is_for_server = effect in (Effect.LOOKUP, Effect.TOOL) and subject.startswith("mcp__")
        if goal.terms and is_for_server and not goal.terms.allows_tool(subject):
            return Refused("its server was added after this goal's schedule was saved")
        in_force, autonomy = rules.in_force(self.store, goal), self.settings().autonomy
        verdict = judge(effect, subject, autonomy=autonomy, sandboxed=self.pool.sandbox.working, rules=in_force)
        return NeedsApproval([]) if stated and not isinstance(verdict, Refused) else verdict

    def is_supervised(self) -> bool:
        return self.can_lead and self.goal().supervised

    async def run_hooks(
        self,
        event: Event,
        task_id: str,
        workspace: TaskWorkspace | None = None,
        warn: Callable[[str], object] | None = None,
        /,
        **facts: object,
    ) -> str | None:
        """Runs the event's hooks. Returns why one of them blocks it."""
        if not self.extensions.hooks(event, str(facts.get("tool", ""))):
            return None
        sandbox = None
        known: dict[str, object] = {"goal": {"id": self.goal_id, "title": self.goal().title}}
        if workspace:
            await workspace.shell.prepare()
            known["worktree"] = str(workspace.worktree.path)
            sandbox = HookSandbox(workspace.shell.root, partial(self._run_hook_in, workspace, task_id))
        if not event.startswith("goal"):
            known["task"] = {"id": task_id, "title": self.store.task(task_id).title}
        warn = warn or (lambda text: self.on_live(LiveText(task_id, self.redact(text), is_notice=True)))
        reason = await self.extensions.run_hooks(event, known | facts, sandbox, warn)
        return reason and self.redact(reason)

    async def _run_hook_in(self, workspace: TaskWorkspace, task_id: str, command: str, seconds: float) -> CommandResult:
        # Edits run side by side, but a shell takes one command at a time.
        async with self.hook_turns[task_id]:
            return await workspace.shell.run(command, seconds, here=True)

    @contextmanager
    def writing(self, *, durable: bool = False) -> Iterator[None]:
        with self.store.database.transaction(durable=durable):
            self.lease.confirm()
            yield

    @contextmanager
    def writing_for(self, task: Task, *, durable: bool = False) -> Iterator[Task]:
        """Opens a transaction on behalf of a task in progress. Yields the task as it is now."""
        with self.writing(durable=durable):
            yield self.current(task)

    def current(self, task: Task) -> Task:
        current = self.store.task(task.id)
        if not current.state.active or current.round != task.round or current.open_children:
            raise TaskWithdrawn
        return current
