"""Extends a task's handle for the assistant, with a turn's limits and a conversation's powers."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from functools import partial

from banyan_desktop.errors import BanyanError
from banyan_desktop.kernel.budget.meter import Meter
from banyan_desktop.kernel.change.parts import SplitChange
from banyan_desktop.kernel.checks.check_runs import CheckRun, Phase, run_checks
from banyan_desktop.kernel.conversation import conversations, review_subjects, turn_files
from banyan_desktop.kernel.conversation.conversations import Conversation
from banyan_desktop.kernel.conversation.goal_status import describe_goal
from banyan_desktop.kernel.goals import lifecycle
from banyan_desktop.kernel.proof.grading import grade
from banyan_desktop.kernel.results import steering
from banyan_desktop.kernel.run import failures
from banyan_desktop.kernel.state.evidence import Evidence, Proof
from banyan_desktop.kernel.state.records import Contract, Goal, Recipe, Role, Task, TaskState
from banyan_desktop.kernel.state.step_records import (
    GoalStartStep,
    MessageStep,
    OverwriteStep,
    ReplyStep,
    Step,
)
from banyan_desktop.kernel.worker.handle import TaskHandle
from banyan_desktop.kernel.worker.protocols import EndedGoal, GaveUp, Handle
from banyan_desktop.store.journal import new_id
from banyan_desktop.text import plural
from banyan_desktop.workspace.commands.shell import in_thread

# Enough to hold the actions among which a loop is looked for.
_RECENT_STEPS = 200
# These say what the changes under way are for.
_RECENT_MESSAGES = 5


class _ScoutHandle(TaskHandle):
    count_call: Callable[[], None]

    def check_limits(self) -> None:
        super().check_limits()
        self.count_call()


class TurnHandle(TaskHandle):
    _calls = 0
    # What the model has said of the reply that it is in the middle of.
    unfinished = ""

    def conversation(self) -> Conversation:
        return conversations.read(self.store, self.task.id)

    def goal(self) -> Goal:
        return self.run.goal()

    def project_checks(self) -> Sequence[str]:
        return self.run.settings().of_project(self.goal().folder).checks

    async def run_checks(self, commands: Sequence[str]) -> list[CheckRun]:
        with self.run.writing_for(self.task) as root:
            self.store.set_contract(root.id, replace(root.contract, checks=list(commands)))
        assert root.base and root.tree
        commit = await self.run.pool.commit(root.tree, root.base, root.title)
        results = await run_checks(self.run, root, commands, commit, Phase.WORK)
        evidence = Evidence(Proof.NONE, commit)
        if all(one.passed for one in results):
            request = "\n".join(step.text for step in self.steps.all(MessageStep)[-_RECENT_MESSAGES:])
            change = await in_thread(
                partial(SplitChange, self.run.pool.repository, root.base, commit, commands, request)
            )
            evidence = (await grade(self.run, root, change, results, each_part=True)).evidence
        with self.run.writing_for(self.task):
            self.store.database.update("tasks", root.id, **evidence.stored())
        return results

    def evidence(self) -> Evidence | None:
        return self.current().evidence

    def save_plan(self, text: str) -> int:
        with self.run.writing_for(self.task):
            return conversations.set_plan(self.store, self.task.id, text)

    def start_goal(self, key: str, text: str, diff_range: Sequence[str] = ()) -> str:
        if started := next((step for step in self.steps.all(GoalStartStep) if step.key == key), None):
            return started.goal_id
        settings = self.run.settings()
        with self.run.writing_for(self.task, durable=True) as root:
            budget, supervised = lifecycle.default_budget(settings.limits), settings.supervise
            goal_id = conversations.start_goal(self.store, root.id, text, budget, supervised=supervised)
            if diff_range:
                lifecycle.begin_recipe(self.store, goal_id, Recipe.REVIEW, diff_range)
            self.append_step(root, GoalStartStep("Started a goal.", goal_id=goal_id, key=key))
        return goal_id

    async def start_review(self, key: str, branch: str) -> bool:
        subject = await in_thread(
            partial(review_subjects.choose, self.store, self.goal().folder, branch, "", self.task.id)
        )
        if subject:
            self.start_goal(key, subject.title, subject.diff_range)
        return bool(subject)

    def ended_goals(self) -> list[EndedGoal]:
        goals = self.store.goals("shown_in = ? AND state IN ('done', 'failed', 'cancelled')", self.task.id)
        return [EndedGoal(goal, self.store.task(goal.id)) for goal in reversed(goals)]

    def subject(self) -> Goal | None:
        # The assistant hears of the goal in view just before it takes in the mail that waits.
        return self._subject_of(max((one.id for one in self.mail()), default=self._last_mail_id()))

    def _subject_of(self, mail_id: int | None) -> Goal | None:
        written_under = self.store.database.value("SELECT subject_id FROM messages WHERE id = ?", mail_id)
        subject_id = written_under or self.conversation().subject_id
        return self.store.goal(subject_id) if subject_id else None

    async def describe_subject(self) -> str:
        goal = self._subject_of(self._last_mail_id())
        return await in_thread(partial(describe_goal, self.store, goal)) if goal else ""

    def tell_subject(self, text: str) -> str:
        with self.run.writing_for(self.task, durable=True):
            goal = self._subject_of(self._last_mail_id())
            assert goal
            # A turn that was killed just after this takes its last step again.
            if self.store.database.value("SELECT is_passed_on FROM messages WHERE id = ?", self._last_mail_id()):
                return "The goal has been told."
            outcome = steering.tell_goal(self.store, goal.id, text)
            self.store.database.execute("UPDATE messages SET is_passed_on = 1 WHERE id = ?", self._last_mail_id())
            return outcome

    def _last_mail_id(self) -> int | None:
        said = self.steps.latest(MessageStep)
        return said.mail_id if said else None

    async def consult(
        self, key: str, objective: str, agent: str, work: Callable[[Handle], Awaitable[GaveUp | None]]
    ) -> str:
        with self.run.writing_for(self.task) as root:
            scout = self._scout(root, key, Contract(objective, agent=agent))
            if scout.state.ended:
                return scout.summary or ""
            self.store.move_task(scout, TaskState.RUNNING)
        meter = Meter(self.run, scout)
        handle = _ScoutHandle(self.run, self.store.task(scout.id), self.workspace, meter, self.assignment.files)
        handle.count_call = self._count_call
        try:
            gave_up = await work(handle)
        except (failures.LimitReached, failures.StuckError) as error:
            gave_up = GaveUp(str(error))
        finally:
            meter.release()
        if gave_up:
            summary = f"It did not finish: {gave_up.reason}"
        else:
            last = handle.steps.all(ReplyStep)[-1]
            summary = f"Its answer was cut off after this much: {last.text}" if last.truncated else last.text
        with self.run.writing_for(scout) as scout:
            self.store.move_task(scout, TaskState.DONE, summary=summary)
        return summary

    async def sync_with_user_folder(self) -> None:
        if paths := await turn_files.sync_with_user_folder(self.run, self.task, self.workspace):
            text = f"Your own edits to {', '.join(paths)} were kept, and the assistant's last change to them was not."
            self.record(OverwriteStep(text, paths=paths))

    def show_text(self, delta: str) -> None:
        self.unfinished += delta
        super().show_text(delta)

    def show_notice(self, message: str) -> None:
        self.unfinished = ""
        super().show_notice(message)

    def _count_call(self) -> None:
        allowed = self.run.settings().limits.turn_steps
        if self._calls >= allowed:
            raise BanyanError(f"The turn reached its limit of {plural(allowed, 'step')}.")
        self._calls += 1

    def check_limits(self) -> None:
        self._count_call()
        said = self.steps.latest(MessageStep)
        failures.check_progress(self.steps.since(said.id if said else 0, _RECENT_STEPS), writes=False)

    def append_step(self, task: Task, step: Step) -> None:
        changed = step.tree and task.tree and step.tree != task.tree
        super().append_step(task, replace(step, tree_before=task.tree) if changed else step)

    def _scout(self, root: Task, key: str, contract: Contract) -> Task:
        store = self.store
        if not store.tasks("goal_id = ? AND key = ?", root.id, key):
            store.database.insert(
                "tasks",
                id=new_id(),
                goal_id=root.id,
                parent_id=root.id,
                position=store.next_position(root.id),
                key=key,
                title=" ".join(contract.objective[:80].split()),
                contract=contract.stored(),
                role=Role.SCOUT,
                state=TaskState.READY,
            )
        return store.tasks("goal_id = ? AND key = ?", root.id, key)[0]
