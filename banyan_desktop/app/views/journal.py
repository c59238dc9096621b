"""The journal with its texts filled in."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass, field
from typing import Any

from banyan_desktop.app.views import wording
from banyan_desktop.kernel.budget.budgets import Cap
from banyan_desktop.kernel.checks import check_runs
from banyan_desktop.kernel.state import decisions, steps
from banyan_desktop.kernel.state.limits import Limits
from banyan_desktop.kernel.state.records import Task
from banyan_desktop.kernel.state.step_records import ReplyStep, ResultStep, StepKind
from banyan_desktop.kernel.state.task_store import TaskStore
from banyan_desktop.store.journal import JournalEvent
from banyan_desktop.store.request_payloads import MergeOffer
from banyan_desktop.store.requests import RequestState
from banyan_desktop.text import plural

_STEPS = {StepKind.PROMPT: "was told", StepKind.REPLY: "the model replied", StepKind.RESULT: "result"}
_PLAIN = {
    "goal.created": "goal stated",
    "goal.claimed": "taken up",
    "goal.released": "nothing more to run for now",
    "goal.granted": "given more than its plan did",
    "goal.updated": "brought up to date with your edits",
    "goal.installed": "dependencies installed in your folder",
    "goal.restored": "stopped, with your folder as it was",
    "goal.committed": "committed",
    "comment": "you commented on the result",
    "peer.claims": "claims on files changed",
    "peer.message": "a peer sent a message",
    "rule.saved": "rule saved",
    "goal.listing": "renamed or archived by you",
    "goal.revised": "plan changed by you",
    "message.queued": "a message from you is queued",
    "message.withdrawn": "you took a message back",
    "conversation.changed": "conversation changed by you",
    "schedule.run": "started by its schedule",
    "schedule.settled": "outcome recorded in its schedule's history",
    "task.split": "too big for one agent, so it is being split",
}
# What the journal can be narrowed to, as patterns of its events' kinds.
TOPICS = {
    "everything": ("*",),
    "progress": ("goal.*", "task.*", "attempt"),
    "steps": ("step",),
    "checks": ("check", "attempt"),
    "decisions": ("request.*", "decision", "rule.*"),
    "limits": ("budget.*", "goal.budget", "provider.*"),
}


@dataclass(frozen=True)
class JournalEntry:
    event: JournalEvent
    title: str
    headline: str
    text: str = ""
    details: dict[str, Any] = field(default_factory=dict)


class Activity:
    """Reads and follows the journal."""

    def __init__(self, store: TaskStore) -> None:
        self._store = store

    def latest_id(self) -> int:
        return self._store.journal.latest()

    def events_since(self, event_id: int) -> list[JournalEvent]:
        return self._store.journal.since(event_id)

    def listening(self, listener: Callable[[], object]) -> AbstractContextManager[None]:
        """Calls `listener`, on the writer's thread, after each commit of this process that recorded events."""
        return self._store.journal.listening(listener)

    def entry(self, event: JournalEvent, title: str) -> JournalEntry:
        return entry_of(self._store, event, title)

    def of_task(self, task: Task) -> list[JournalEntry]:
        """Lists what happened to a task and those under it, the oldest first."""
        store = self._store
        below = {one.id for one in store.subtree(task)}
        events = [event for event in store.journal.of_goal(task.goal_id) if task.is_root or event.task_id in below]
        return [entry_of(store, event, _title(store, event)) for event in events]

    def page(self, topic: str, goal_id: str, before: int | None, limit: int) -> list[JournalEntry]:
        """Lists entries of one goal or of all, the newest first."""
        kinds = " OR ".join("kind GLOB ?" for _ in TOPICS[topic])
        events = self._store.journal.where(
            f"{'goal_id =' if goal_id else '+goal_id !='} ? AND id < ? AND ({kinds}) ORDER BY id DESC LIMIT ?",
            *(goal_id, before or 2**62, *TOPICS[topic], limit),
        )
        return [entry_of(self._store, event, _title(self._store, event)) for event in events]


def _title(store: TaskStore, event: JournalEvent) -> str:
    title = store.database.value("SELECT title FROM tasks WHERE id = ?", event.task_id or event.goal_id)
    return str(title or "A removed task")


def entry_of(store: TaskStore, event: JournalEvent, title: str) -> JournalEntry:
    data = event.data
    match event.kind:
        case "step":
            (step,) = steps.read(store, "steps.id = ?", data["step"])
            details: dict[str, Any] = {}
            if step.memories or step.kind in (StepKind.PROMPT, StepKind.RESULT):
                details["memories"] = list(map(asdict, step.memories))
            if isinstance(step, ResultStep):
                details["tool"] = step.tool
            elif isinstance(step, ReplyStep) and step.calls:
                details["calls"] = list(map(asdict, step.calls))
            if step.kind == StepKind.INTENT:
                return JournalEntry(event, title, step.text, details={"activity": step.text})
            usage = {"usage": step.usage.to_json(), "model": step.model} if step.model else {}
            if step.kind == StepKind.ASIDE:
                return JournalEntry(event, title, step.text, details=usage)
            return JournalEntry(event, title, _STEPS[step.kind], step.text, details | usage)
        case "check":
            (run,) = check_runs.read(store, "id = ?", data["check"])
            verdict = "check passed" if run.passed else "check failed"
            if run.excuse:
                verdict = "check failed only where it did before"
            elif not run.phase.judges_work:
                verdict += " before the work"
            facts = {name: getattr(run, name) for name in ("command", "exit_code", "output", "seconds", "tree")}
            return JournalEntry(event, title, verdict, run.report(), facts)
        case "request.opened" | "request.closed":
            request = store.requests.get(data["request"])
            answer = request.answer if "state" in data else None
            state = data.get("state", "needs you")
            if isinstance(request.payload, MergeOffer) and state == RequestState.ANSWERED:
                return JournalEntry(event, title, "the result went to a branch, so it no longer waits")
            return JournalEntry(event, title, f"{state}: {request.summary}", answer or "")
        case "decision":
            (decision,) = decisions.read(store, "decisions.id = ?", data["decision"])
            return JournalEntry(event, title, f"decided: {decision.question}", decision.answer)
    return JournalEntry(event, title, _headline(event))


def _headline(event: JournalEvent) -> str:
    """Words an event that refers to no stored text."""
    data = event.data
    match event.kind:
        case "budget.warning":
            spent = wording.against(Cap(None, data["unit"], data["limit"], data["spent"], data.get("estimated", False)))
            return f"warning: {spent} spent today" if data["daily"] else f"warning: {spent} spent"
        case "goal.budget":
            kept = wording.limits(Limits().changed(data))
            return f"cap set to {kept}" if kept else "cap taken away"
        case "goal.grown":
            return f"added {plural(len(data['added']), 'background task' if data['background'] else 'task')}"
        case "goal.pinned":
            return f"pinned to {data['machine']}" if data["machine"] else "no longer pinned to a machine"
        case "machine.ran":
            return f"a command ran on {data['machine']} for {wording.duration(data['seconds'])}"
        case "goal.effort":
            return f"effort set to {data['effort']}"
        case "goal.drift":
            return "took in your edits" if data["taken_in"] else "compared your edits with the work"
        case "goal.template":
            return (
                "planning from a template" if data["planned"] else "outcome kept, to guide the plans of similar goals"
            )
        case "trial":
            return "tried the checks" if data["finished"] else "trying the checks"
        case "provider.wait":
            return f"waiting {wording.duration(data['seconds'])} for the model's provider"
        case "attempt":
            return wording.ATTEMPTS[data["outcome"]]
        case "goal.result":
            return str(data["result"] or "merge undone")
        case "goal.state":
            return f"goal {data['state']}".replace("_", " ")
        case "task.state":
            return str(data["state"]).replace("_", " ")
    return _PLAIN.get(event.kind, event.kind)
