"""Records each time that work is handed in, and what follows when a task has used up its attempts."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from banyan_desktop.kernel.checks.check_runs import CheckRun
from banyan_desktop.kernel.proof.rivals import start_rivals
from banyan_desktop.kernel.run import failures
from banyan_desktop.kernel.run.context import GoalRun
from banyan_desktop.kernel.state.records import Task, TaskState
from banyan_desktop.kernel.state.task_store import TaskStore
from banyan_desktop.text import plural


class AttemptOutcome(StrEnum):
    PASSED = "passed"
    CHECK_FAILED = "check_failed"
    OUT_OF_SCOPE = "out_of_scope"
    # Another task's doing, so it uses up no attempt.
    CONFLICT = "conflict"
    SENT_BACK = "sent_back"
    # It passed, and its lead asked the same agent for a change.
    AMENDED = "amended"
    # The sandbox lacked something, which uses up no attempt either.
    ENVIRONMENT = "environment"
    # It passed, and its agent was asked once to make the proof stronger.
    WEAK_PROOF = "weak_proof"

    @property
    def is_counted(self) -> bool:
        return self in (self.PASSED, self.CHECK_FAILED, self.OUT_OF_SCOPE, self.SENT_BACK)


@dataclass(frozen=True)
class Verdict:
    # The task is over, done or failed, and the worker must stop.
    final: bool
    feedback: str


@dataclass(frozen=True)
class Attempt:
    round: int
    key: str
    outcome: AttemptOutcome
    feedback: str


def attempts_of(store: TaskStore, task_id: str) -> list[Attempt]:
    rows = store.database.rows(
        """SELECT round, key, outcome, body FROM attempts JOIN texts ON texts.id = feedback_id
            WHERE task_id = ? ORDER BY attempts.id""",
        task_id,
    )
    return [Attempt(number, key, AttemptOutcome(outcome), feedback) for number, key, outcome, feedback in rows]


def attempts_in_round(store: TaskStore, task: Task) -> list[Attempt]:
    return [attempt for attempt in attempts_of(store, task.id) if attempt.round == task.round]


def count_used(attempts: Sequence[Attempt]) -> int:
    return sum(attempt.outcome.is_counted for attempt in attempts)


def was_asked_for_proof(store: TaskStore, task: Task) -> bool:
    return any(attempt.outcome == AttemptOutcome.WEAK_PROOF for attempt in attempts_in_round(store, task))


def reject(run: GoalRun, task: Task, key: str, outcome: AttemptOutcome, feedback: str, **columns: object) -> Verdict:
    with run.writing_for(task) as task:
        add_attempt(run, task, key, outcome, feedback)
        used = count_used(attempts_in_round(run.store, task))
        final = used >= run.settings().limits.attempts
        # Work that had passed before more was asked of it is delivered as it was, once its worker has stopped.
        if not final or was_asked_for_proof(run.store, task):
            run.store.move_task(task, TaskState.RUNNING, **columns)
        else:
            cause = feedback.removeprefix("The task is not done: ")
            reason = f"Not done after {plural(used, 'attempt')}: {cause[:1].lower()}{cause[1:]}"
            if not start_rivals(run, task, reason):
                failures.fail(run, task, reason, too_big=True, **columns)
    return Verdict(final, feedback)


def add_attempt(run: GoalRun, task: Task, key: str, outcome: AttemptOutcome, feedback: str) -> None:
    database, journal = run.store.database, run.store.journal
    feedback_id = journal.store_text(feedback)
    database.insert("attempts", task_id=task.id, round=task.round, key=key, outcome=outcome, feedback_id=feedback_id)
    database.update("tasks", task.id, attempts=task.attempts + outcome.is_counted)
    journal.record("attempt", run.goal_id, task.id, outcome=outcome)


def report_failures(results: Sequence[CheckRun]) -> str:
    return "\n\n".join([result.report() for result in results if not result.is_accepted][:5])
