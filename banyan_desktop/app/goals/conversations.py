"""Use cases for conversations. Methods block, and none calls a model: the caller then has the conversation driven."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from banyan_desktop.app.goals.history import History
from banyan_desktop.app.goals.work import GoalService
from banyan_desktop.app.views.queries import Views
from banyan_desktop.errors import BanyanError, InputError
from banyan_desktop.kernel.budget import budgets
from banyan_desktop.kernel.checks.check_runs import CheckRun
from banyan_desktop.kernel.conversation import conversations, resending
from banyan_desktop.kernel.conversation.conversations import STOPPED, Conversation, Mode
from banyan_desktop.kernel.goals import lifecycle
from banyan_desktop.kernel.results import results, steering
from banyan_desktop.kernel.state import mail, steps
from banyan_desktop.kernel.state.limits import Limits
from banyan_desktop.kernel.state.mail import MailKind
from banyan_desktop.kernel.state.records import Goal, ResultState
from banyan_desktop.kernel.state.step_records import GoalStartStep, SteeringStep, Step
from banyan_desktop.kernel.state.task_store import TaskStore
from banyan_desktop.settings.config import Settings, SettingsFile
from banyan_desktop.settings.connections import ModelChoice
from banyan_desktop.store.leases import Lease
from banyan_desktop.workspace.commands.policy import refusal
from banyan_desktop.workspace.git.repository import Repository

MAX_SHOWN_BYTES = 2 * 1024**2

_WIND_DOWN_SECONDS = 10


@dataclass(frozen=True)
class CheckResults:
    runs: list[CheckRun]
    # The files are still exactly those that were checked.
    fresh: bool

    @property
    def verdict(self) -> str:
        if not self.runs:
            return "Not tested yet"
        outcome = "passed" if all(run.passed for run in self.runs) else "failed"
        return f"The checks {outcome}" if self.fresh else f"Stale: the checks {outcome}, and files have changed since"


class Conversations:
    def __init__(
        self, store: TaskStore, settings: SettingsFile, work: GoalService, redact: Callable[[str], str]
    ) -> None:
        self._store, self._settings, self._work, self._redact = store, settings, work, redact

    def begin(self, folder: Path, title: str, mode: Mode, choice: ModelChoice) -> str:
        if folder == self._store.no_folder:
            mode = Mode.ASK
        limits = self._work.settings_for(folder).limits
        budget = Limits(tokens=limits.conversation_tokens, usd=limits.goal_usd or None)
        return conversations.create(self._store, self._work.project(folder), self._redact(title), budget, mode, choice)

    @contextmanager
    def starting_turn(self, known_id: str, folder: Path, title: str, mode: Mode, choice: ModelChoice) -> Iterator[str]:
        """Yields the id of the known conversation, or of a new one, which is kept only if the block succeeds."""
        with self._store.database.transaction(durable=True):
            yield known_id or self.begin(folder, title, mode, choice)

    def latest_step_id(self) -> int:
        return self._store.database.value("SELECT max(id) FROM steps") or 0

    def steps_after(self, conversation_id: str, step_id: int) -> list[Step]:
        return conversations.steps_after(self._store, conversation_id, step_id)

    def has_queued_message(self, conversation_id: str) -> bool:
        return bool(mail.waiting(self._store, "tasks.id = ?", conversation_id))

    def get(self, conversation_id: str) -> Conversation:
        return conversations.read(self._store, conversation_id)

    def find(self, reference: str, folder: Path) -> str:
        """Finds a conversation by its id or the start of one, or with no reference the project's latest."""
        if not reference:
            if latest := History(self._store).conversations(folder)[:1]:
                return latest[0].goal.id
            raise InputError(f"There is no conversation in {folder} yet. Begin one with “banyan -p”.")
        with suppress(InputError):
            if self._store.goal((task := self._work.find(reference, folder)).goal_id).is_conversation:
                return task.goal_id
        raise InputError(f"“{reference}” names no conversation. “banyan conversation list” shows them.")

    def around(self, goal_id: str) -> tuple[str, str]:
        """Returns the ids of the conversation and the task tree to show for this goal. Either may be empty."""
        goal = next(iter(self._store.goals("goals.id = ?", goal_id)), None)
        if goal is None:
            return "", ""
        return (goal.id, "") if goal.is_conversation else (goal.shown_in or "", goal.id)

    def started(self, conversation_id: str) -> list[Goal]:
        return self._store.goals("shown_in = ?", conversation_id)[::-1]

    def say(
        self, conversation_id: str, text: str, images: Sequence[str] = (), attachments: Sequence[mail.Attachment] = ()
    ) -> None:
        redact = self._redact
        masked = [replace(one, text=redact(one.text)) for one in attachments]
        conversations.send(self._store, conversation_id, MailKind.SAY, redact(text), images, masked)

    def resend(self, conversation_id: str, step_id: int, text: str = "") -> None:
        resending.resend(self._store, conversation_id, step_id, self._redact(text))

    def set_subject(self, conversation_id: str, goal_id: str) -> None:
        """Makes a goal what the next messages are about. One that is new to the conversation gets a card."""
        store = self._store
        with store.database.transaction(durable=True):
            if store.goal(goal_id).shown_in != conversation_id:
                steps.record(store, store.task(conversation_id), GoalStartStep("Took up a goal.", goal_id=goal_id))
            conversations.set_subject(store, conversation_id, goal_id)

    def state_goal(self, conversation_id: str, text: str) -> None:
        """Creates a goal in the user's own words. It has caps of its own, like one that is stated anywhere else."""
        with self._store.database.transaction(durable=True):
            self.set_subject(
                conversation_id, self._work.create_goal(self._store.goal(conversation_id).folder, self._redact(text))
            )

    def tell_goal(self, conversation_id: str, goal_id: str, text: str) -> None:
        """Gives a goal the user's wish with no model call, and notes that in the conversation."""
        store, text = self._store, self._redact(text)
        with store.database.transaction(durable=True):
            outcome = steering.tell_goal(store, goal_id, text)
            self.set_subject(conversation_id, goal_id)
            steps.record(store, store.task(conversation_id), SteeringStep(text, outcome=outcome))

    def go_on(self, conversation_id: str) -> bool:
        """Continues an unfinished turn. Returns False if the last one was finished."""
        goal = self._store.goal(conversation_id)
        if not goal.state.ended or self.has_queued_message(goal.id):
            conversations.wake(self._store, goal.id)
        elif goal.reason:
            conversations.send(self._store, goal.id, MailKind.ORDER, "Go on.")
        else:
            return False
        return True

    def stop(self, conversation_id: str, why: str = STOPPED) -> None:
        conversations.end_turn(self._store, conversation_id, why)

    def test(self, conversation_id: str) -> None:
        conversations.send(self._store, conversation_id, MailKind.TEST, "/test")

    def archive(self, conversation_id: str) -> None:
        conversations.send(self._store, conversation_id, MailKind.ARCHIVE, "/smol")

    def set_mode(self, conversation_id: str, mode: Mode) -> None:
        conversations.change(self._store, conversation_id, mode=mode)

    def set_model(self, conversation_id: str, choice: ModelChoice) -> None:
        conversations.change(self._store, conversation_id, **vars(choice))

    def set_plan(self, conversation_id: str, text: str) -> None:
        conversations.set_plan(self._store, conversation_id, text)

    def allow(self, conversation_id: str, more: Limits) -> None:
        """Sets its caps to what it has spent, and this much."""
        root = self._store.task(conversation_id)
        spent = {"tokens": root.spent_tokens, "usd": root.spent_usd}
        budgets.change(self._store, root.id, {unit: spent[unit] + limit for unit, limit in more.by_unit.items()})

    def start(self, conversation_id: str, goal: str = "") -> str:
        """Has the `goal` planned as a task tree, or else starts the plan in Build. Returns what to drive."""
        store, settings = self._store, self._work.settings_for(self._store.goal(conversation_id).folder)
        with store.database.transaction(durable=True):
            conversation = self.get(conversation_id)
            if goal.strip():
                budget, text = lifecycle.default_budget(settings.limits), self._redact(goal)
                made = conversations.start_goal(store, conversation_id, text, budget, supervised=settings.supervise)
                steps.record(store, store.task(conversation_id), GoalStartStep("Started a goal.", goal_id=made))
                return made
            plan = conversation.plan.strip()
            if not plan and conversation.mode == Mode.PLAN:
                plan = self._last_reply(conversation_id)
            if not plan:
                raise InputError("There is no plan to start. Ask for one in Plan mode, or name a goal after /start.")
            self.set_mode(conversation_id, Mode.BUILD)
            conversations.send(store, conversation_id, MailKind.ORDER, f"Carry out this plan.\n\n{plan}")
        return conversation_id

    def commit(self, conversation_id: str, message: str) -> str:
        """Commits its changes in the user's repository, and merges them first if need be."""
        goal = self._store.goal(conversation_id)
        if not goal.state.ended:
            raise InputError("The assistant is still working. Wait for it, or stop it.")
        if not (conversations.has_changes(goal) or goal.result == ResultState.MERGED):
            raise InputError("This conversation has no changes to commit.")
        if not goal.origin.is_repository:
            raise InputError(f"{goal.folder} is not a git repository. Merge the changes instead.")
        results.merge(self._store, goal.id)
        return results.commit(self._store, goal.id, message)

    def delete(self, conversation_id: str) -> None:
        self.stop(conversation_id)
        lease, deadline = Lease(self._store.database, conversation_id), time.monotonic() + _WIND_DOWN_SECONDS
        while not lease.acquire():
            if time.monotonic() > deadline:
                raise BanyanError("Another Banyan process is still busy with this conversation. Try again.")
        try:
            conversations.delete(self._store, conversation_id)
        finally:
            lease.release()
        # Its text is still in the database's free pages and in its log.
        self._store.database.compact()

    def tested(self, conversation_id: str) -> CheckResults:
        goal, root = self._store.goal(conversation_id), self._store.task(conversation_id)
        runs, repository = conversations.latest_checks(self._store, root), self._store.repository(goal)
        if not runs:
            return CheckResults([], False)
        folder = repository.tree_of(repository.snapshot())
        base, tree = (goal.snapshot, goal.head) if conversations.has_changes(goal) else (folder, folder)
        if root.base:
            base, tree = root.base, root.tree
        unmoved = folder in (tree, base and repository.tree_of(base))
        return CheckResults(runs, unmoved and all(run.tree == tree for run in runs))

    def set_up_project(
        self, folder: Path, *, isolated: bool | None = None, checks: Sequence[str] | None = None
    ) -> None:
        for command in checks or ():
            if reason := refusal(command):
                raise InputError(f"“{command}” cannot be a check: {reason}.")
        changes = {"isolated": isolated, "checks": checks and [one.strip() for one in checks if one.strip()]}

        def edit(settings: Settings) -> None:
            wanted = {name: value for name, value in changes.items() if value is not None}
            settings.projects[str(folder)] = settings.of_project(folder).model_copy(update=wanted)

        self._settings.change(edit)

    def files(self, folder: Path) -> list[str]:
        """Lists the files that can be mentioned."""
        repository = Repository(folder, self._store.database.path.parent, self._store.open_project(folder))
        return repository.files(repository.snapshot())

    def cited_file(self, conversation_id: str, path: str) -> str:
        """Returns a file's text as the assistant sees it."""
        goal, root = self._store.goal(conversation_id), self._store.task(conversation_id)
        repository = self._store.repository(goal)
        tree = root.tree or (goal.head if conversations.has_changes(goal) else None) or repository.snapshot()
        path = path.removeprefix(f"{goal.folder}/").removeprefix("./")
        if path not in repository.files(tree):
            raise InputError(f"The assistant cited {path}, which is not among the project's files.")
        return repository.blob(f"{tree}:{path}")[:MAX_SHOWN_BYTES].decode("utf-8-sig", errors="replace")

    def cited_memory(self, conversation_id: str, label: str) -> str:
        given = (memory_id for memory_id, _ in Views(self._store).recalled(conversation_id))
        if memory_id := next((one for one in given if label and one.startswith(label)), None):
            return memory_id
        raise InputError("The assistant cited a memory that it was not given.")

    def _last_reply(self, conversation_id: str) -> str:
        latest = "steps.id = (SELECT max(id) FROM steps WHERE task_id = ? AND kind = 'reply')"
        return "".join(step.text for step in steps.read(self._store, latest, conversation_id)).strip()
