"""Holds what the parts of a worker's handle share: the task, its steps, and its way of asking the user."""

from collections.abc import Sequence
from dataclasses import replace

from banyan_desktop.kernel.budget.meter import Meter
from banyan_desktop.kernel.run import failures
from banyan_desktop.kernel.run.context import GoalRun, LiveText, Suspended, TaskWithdrawn
from banyan_desktop.kernel.state import graph, mail, steps
from banyan_desktop.kernel.state.mail import Mail
from banyan_desktop.kernel.state.records import Contract, Task
from banyan_desktop.kernel.state.step_history import StepHistory
from banyan_desktop.kernel.state.step_records import AsideStep, ResultStep, Step
from banyan_desktop.kernel.worker.assignment import build_assignment
from banyan_desktop.models.images import Image, accept_images
from banyan_desktop.store.request_payloads import RequestPayload
from banyan_desktop.store.requests import Request, RequestState
from banyan_desktop.workspace.task_workspace import TaskWorkspace


class ActiveTask:
    def __init__(
        self,
        run: GoalRun,
        task: Task,
        workspace: TaskWorkspace,
        meter: Meter,
        files: Sequence[str],
        known: StepHistory | None = None,
    ) -> None:
        self.run, self.store, self.task = run, run.store, task
        self.workspace, self.meter = workspace, meter
        self.lineage = run.store.lineage(task)
        self.assignment = build_assignment(run, self.lineage, files)
        self.steps = StepHistory(steps.read_round(run.store, task.id, task.round)) if known is None else known

    def record(self, *steps: Step, durable: bool = False) -> None:
        priced = [replace(one, usage=self.meter.priced(one.model, one.usage)) if one.model else one for one in steps]
        calls = [step for step in priced if step.model]
        try:
            with self.run.writing_for(self.task, durable=durable) as task:
                for step in priced:
                    self.append_step(task, step)
        except TaskWithdrawn:
            # Nobody wants the reply any more, but it was paid for.
            for step in calls:
                with self.run.writing():
                    self.append_step(self.task, AsideStep(step.text, usage=step.usage, model=step.model))
            raise
        finally:
            if calls:
                self.show_notice("")

    def append_step(self, task: Task, step: Step) -> None:
        """Stores a step and charges its call. Call it in a transaction."""
        step = replace(step, text=self.redact(step.text))
        if isinstance(step, ResultStep) and step.new_images:
            images, notes = accept_images(step.new_images)
            ids = [self.store.journal.store_text(image.data) for image in images]
            step = replace(step, text=step.text + notes, new_images=(), images=ids)
        self.steps.append(replace(step, id=steps.record(self.store, task, step), round=task.round))
        if step.model:
            self.meter.charge(step.model, step.usage)

    def redact(self, text: str) -> str:
        return self.run.redact(text)

    def mail(self) -> list[Mail]:
        return mail.waiting(self.store, "tasks.id = ?", self.task.id)

    def image(self, image_id: int) -> Image:
        return Image.from_stored(self.store.journal.text(image_id))

    def show_text(self, delta: str) -> None:
        self.run.on_live(LiveText(self.task.id, delta))

    def show_notice(self, message: str) -> None:
        self.run.on_live(LiveText(self.task.id, message, is_notice=True))

    def check_limits(self) -> None:
        limits, own = self.run.settings().limits, [step for step in self.steps if step.round == self.task.round]
        if self.store.database.value("SELECT calls FROM goals WHERE id = ?", self.run.goal_id) >= limits.goal_steps:
            raise failures.StuckError(
                f"the goal reached its limit of {limits.goal_steps:,} steps. Limits are in Settings"
            )
        failures.check_limits(own, limits)
        failures.check_progress(own, writes=self.task.role.writes)

    def current(self) -> Task:
        return self.run.current(self.task)

    def scoped(self, key: str) -> str:
        """Makes a worker's key unique among all tasks and rounds."""
        return f"{self.task.id}/{self.task.round}/{key}"

    def find_request(self, key: str) -> Request | None:
        return self.store.requests.with_key(self.scoped(key))

    def decision_or_suspend(self, key: str, payload: RequestPayload, summary: str) -> Request:
        """Returns the decided request of this key. Until there is one, it asks the user and suspends the task."""
        with self.run.writing_for(self.task) as task:
            if (request := self.find_request(key)) is None:
                request_id = self.store.requests.add(
                    payload, summary, goal_id=task.goal_id, task_id=task.id, key=self.scoped(key)
                )
            elif request.state == RequestState.OPEN:
                request_id = request.id
            else:
                return request
            graph.block(self.store, task, request_id)
        raise Suspended

    def change_contract(self, contract: Contract) -> None:
        with self.run.writing_for(self.task, durable=True) as task:
            self.store.set_contract(task.id, contract)
            self.store.journal.record("goal.granted", task.goal_id, task.id)
        scope = self.store.scope(self.store.task(task.id))
        self.assignment = replace(self.assignment, scope=scope, changes_dependencies=contract.changes_dependencies)


def describe_denial(request: Request | None) -> str | None:
    if request is None or request.state == RequestState.APPROVED:
        return None
    return f"the user denied it, saying: {request.answer}" if request.answer else "the user denied it"
