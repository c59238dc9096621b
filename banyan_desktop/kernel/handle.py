"""The kernel's side of a worker's handle: it journals, asks, and enforces permissions and limits."""

from dataclasses import replace

from banyan_desktop.kernel import rules, steps
from banyan_desktop.kernel.checks import CheckRun, Phase, run_checks
from banyan_desktop.kernel.records import Task, TaskState
from banyan_desktop.kernel.run import Live, Run
from banyan_desktop.kernel.steps import Step, StepKind
from banyan_desktop.kernel.verification import verify_work
from banyan_desktop.kernel.worker import Assignment, Verdict
from banyan_desktop.store.requests import Request, RequestKind, RequestState
from banyan_desktop.workspace.desk import Desk
from banyan_desktop.workspace.policy import Allowed, Effect, NeedsApproval, Refused, judge

# The same action on the same files this often, among the latest actions, is a loop.
MAX_REPEATS = 8
_RECENT_ACTIONS = 30
_VERBS = {Effect.READ: "Read", Effect.EDIT: "Edit", Effect.COMMAND: "Run", Effect.NETWORK: "Run with network"}


class WaitingForPerson(Exception):
    pass


class LimitReached(Exception):
    pass


class TaskHandle:
    def __init__(self, run: Run, task: Task, desk: Desk) -> None:
        self._run = run
        self._task = task
        self.desk = desk
        self.assignment = _assignment(run, task)
        self.steps = steps.read(run.ledger, "task_id = ? AND round = ?", task.id, task.round)

    def reserve(self) -> None:
        self.notice("")
        limits, goal = self._run.settings().limits, self._run.goal()
        replies = [step.usage for step in self.steps if step.kind == StepKind.REPLY]
        for whose, used, limit, unit in (
            ("task", len(replies), limits.task_steps, "steps"),
            ("task", sum(usage.input_tokens + usage.output_tokens for usage in replies), limits.task_tokens, "tokens"),
            ("goal", goal.calls, limits.goal_steps, "steps"),
            ("goal", goal.input_tokens + goal.output_tokens, limits.goal_tokens, "tokens"),
            ("goal", goal.seconds, limits.goal_seconds, "seconds of work"),
        ):
            if used >= limit:
                raise LimitReached(f"The {whose} reached its limit of {limit:,.0f} {unit}. Limits are in Settings.")
        if self._repeats() >= MAX_REPEATS:
            raise LimitReached(f"The agent was stuck: it repeated the same action {MAX_REPEATS} times.")

    def record(self, step: Step, *, durable: bool = False) -> None:
        with self._run.writing_for(self._task, durable=durable) as task:
            self.steps.append(replace(step, id=steps.record(self._run.ledger, task, step)))
        if step.kind == StepKind.REPLY:
            self.notice("")

    def ask(self, key: str, question: str) -> str | None:
        return self._decision(key, RequestKind.QUESTION, question).answer

    def permit(self, key: str, effect: Effect, subject: str, preview: str = "") -> str | None:
        run = self._run
        sandboxed = run.office.sandbox.working
        in_force = rules.in_force(run.ledger, run.goal())
        match judge(effect, subject, autonomy=run.settings().autonomy, sandboxed=sandboxed, rules=in_force):
            case Refused(reason):
                return reason
            case Allowed():
                # A "no" stands even if the level was raised before the task went on.
                request = run.ledger.requests.with_key(self._scoped(key))
            case NeedsApproval(words):
                details = {"effect": effect, "subject": subject, "preview": preview, "sandboxed": sandboxed}
                summary = f"{_VERBS[effect]}: {subject}"
                request = self._decision(key, RequestKind.COMMAND, summary, rule_words=words, **details)
        if request is None or request.state == RequestState.APPROVED:
            return None
        return "the user denied it" + (f", saying: {request.answer}" if request.answer else "")

    def confirm_repeat(self, key: str, command: str) -> bool:
        request = self._decision(
            key,
            RequestKind.COMMAND,
            f"Outcome unknown, run again? {command}",
            effect=Effect.NETWORK,
            subject=command,
            preview="This command was interrupted while it had the network, so it may already have had its effect.",
            sandboxed=self._run.office.sandbox.working,
            rule_words=[],
        )
        return request.state == RequestState.APPROVED

    async def baseline(self) -> list[CheckRun]:
        assert self._task.base
        return await run_checks(self._run, self._task, self._task.contract.checks, self._task.base, Phase.BEFORE)

    async def verify(self, key: str, summary: str) -> Verdict:
        return await verify_work(self._run, self._task, self.desk, self._scoped(key), summary)

    def text(self, delta: str) -> None:
        self._run.on_live(Live(self._task.id, delta))

    def notice(self, message: str) -> None:
        self._run.on_live(Live(self._task.id, message, is_notice=True))

    def _decision(self, key: str, kind: RequestKind, summary: str, **details: object) -> Request:
        ledger = self._run.ledger
        with self._run.writing_for(self._task) as task:
            request = ledger.requests.with_key(self._scoped(key))
            if request and request.state != RequestState.OPEN:
                return request
            if request is None:
                ledger.requests.add(kind, task.goal_id, task.id, summary, key=self._scoped(key), **details)
            ledger.move_task(task, TaskState.BLOCKED)
        raise WaitingForPerson

    def _scoped(self, key: str) -> str:
        return f"{self._task.id}/{self._task.round}/{key}"

    def _repeats(self) -> int:
        actions, tree = [], None
        for step in self.steps:
            tree = step.tree or tree
            if step.kind == StepKind.REPLY:
                asked = [(call["name"], call["arguments"]) for call in step.data.get("calls", ())]
                actions.append((asked or step.text, tree))
        return actions[-_RECENT_ACTIONS:].count(actions[-1]) if actions else 0


def _assignment(run: Run, task: Task) -> Assignment:
    ancestors = run.ledger.ancestors(task)
    needed = {other.id: other for one in (*ancestors, task) for other in run.ledger.prerequisites(one)}
    return Assignment(
        goal=run.goal().text,
        title=task.title,
        objective=task.contract.objective,
        scope=run.ledger.scope(task),
        checks=task.contract.checks,
        changes_dependencies=task.contract.changes_dependencies,
        ancestors=[lead.contract.objective or lead.title for lead in ancestors[1:]],
        dependencies=[(other.title, other.summary or "") for other in needed.values()],
        setback=task.reason,
        files=run.office.files,
        command_seconds=run.settings().limits.command_seconds,
    )
