"""The journal with its texts filled in."""

from dataclasses import dataclass, field
from typing import Any

from banyan_desktop.app import wording
from banyan_desktop.kernel import checks, steps
from banyan_desktop.kernel.ledger import Ledger
from banyan_desktop.kernel.records import Task
from banyan_desktop.kernel.steps import StepKind
from banyan_desktop.store.journal import Event

_STEPS = {StepKind.PROMPT: "was told", StepKind.REPLY: "the model replied", StepKind.RESULT: "result"}
_PLAIN = {
    "goal.created": "goal stated",
    "goal.claimed": "run started",
    "goal.released": "run stopped",
    "goal.committed": "committed",
    "rule.saved": "rule saved",
}


@dataclass(frozen=True)
class Entry:
    event: Event
    title: str
    headline: str
    text: str = ""
    details: dict[str, Any] = field(default_factory=dict)


def read_log(ledger: Ledger, task: Task) -> list[Entry]:
    titles = {one.id: one.title for one in ledger.subtree(task)}
    events = [event for event in ledger.journal.of_goal(task.goal_id) if task.is_root or event.task_id in titles]
    return [entry_of(ledger, event, titles.get(event.task_id or task.id, "A removed task")) for event in events]


def entry_of(ledger: Ledger, event: Event, title: str) -> Entry:
    data = event.data
    match event.kind:
        case "step":
            (step,) = steps.read(ledger, "steps.id = ?", data["step"])
            details = {name: step.data[name] for name in ("tool", "calls", "memories") if name in step.data}
            if step.kind == StepKind.INTENT:
                return Entry(event, title, step.text, details={"activity": step.text})
            usage = {"usage": vars(step.usage)} if step.kind == StepKind.REPLY else {}
            return Entry(event, title, _STEPS[step.kind], step.text, details | usage)
        case "check":
            (run,) = checks.read(ledger, "id = ?", data["check"])
            verdict = f"check {'passed' if run.passed else 'failed'}{' before the work' * (run.phase == 'before')}"
            facts = {name: getattr(run, name) for name in ("command", "exit_code", "output", "seconds", "tree")}
            return Entry(event, title, verdict, run.report(), facts)
        case "request.opened" | "request.closed":
            request = ledger.requests.get(data["request"])
            answer = request.answer if "state" in data else None
            return Entry(event, title, f"{data.get('state', 'needs you')}: {request.summary}", answer or "")
        case "attempt":
            return Entry(event, title, wording.ATTEMPTS[data["outcome"]])
        case "goal.result":
            return Entry(event, title, data["result"] or "merge undone")
        case "goal.state" | "task.state":
            return Entry(event, title, f"{'goal ' * (event.kind == 'goal.state')}{data['state'].replace('_', ' ')}")
    return Entry(event, title, _PLAIN.get(event.kind, event.kind))
