"""Use cases for projects, goals and their results."""

import shutil
import time
from collections.abc import Callable, Sequence
from functools import partial
from itertools import count
from pathlib import Path

from banyan_desktop.app.goals import installing
from banyan_desktop.app.goals.plan_draft import PlanDraft
from banyan_desktop.app.setup.extensions import Extensions
from banyan_desktop.errors import InputError
from banyan_desktop.kernel.conversation import conversations
from banyan_desktop.kernel.goals import lifecycle, revision, tree
from banyan_desktop.kernel.goals.plan import Plan, read_plan
from banyan_desktop.kernel.results import results, steering, updating
from banyan_desktop.kernel.state import decisions, mail
from banyan_desktop.kernel.state.limits import Limits
from banyan_desktop.kernel.state.records import Goal, GoalPhase, Role, Task
from banyan_desktop.kernel.state.task_store import TaskStore
from banyan_desktop.settings.paths import resource
from banyan_desktop.workspace import storage
from banyan_desktop.workspace.git.user_repository import require_folder
from banyan_desktop.workspace.results.delivery import Delivery

SHORTEST_PREFIX = 4
# A worktree is kept this long for the project's next goal, which then need not check every file out again.
# The packages that a published goal installed, for following up its pull request.
KEEP_PUBLISHED_SECONDS = 14 * 24 * 3600
KEEP_WORKTREES_SECONDS = 7 * 24 * 3600


class GoalService:
    def __init__(self, store: TaskStore, extensions: Extensions, redact: Callable[[str], str]) -> None:
        self._redact = redact
        self._store = store
        self._home = store.database.path.parent
        self._extensions = extensions
        self.settings_for = extensions.settings_for_new_work

    def project(self, folder: str | Path) -> Path:
        """Returns the folder's real path, if goals can be run in it."""
        path = Path(folder).expanduser().resolve()
        require_folder(path)
        if Path.home().resolve().is_relative_to(path) or path.is_relative_to(self._home / "projects"):
            raise InputError(f"{path} is too broad to be a project. Choose the folder that holds the work itself.")
        if not str(path).isprintable():
            raise InputError(f"The name of {str(path)!r} has characters that cannot be shown. Rename the folder.")
        return path

    @property
    def no_folder(self) -> Path:
        """Returns the empty project of conversations that are about no folder."""
        return self._store.no_folder

    def prepare_no_folder(self) -> None:
        self._store.prepare_no_folder()

    def open_project(self, folder: str | Path) -> Path:
        path = self.project(folder)
        self._store.open_project(path)
        return path

    def goal(self, goal_id: str) -> Goal:
        return self._store.goal(goal_id)

    def task(self, task_id: str) -> Task:
        return self._store.task(task_id)

    def has_failed_task(self, goal_id: str) -> bool:
        return self._store.has_task("goal_id = ? AND state = 'failed'", goal_id)

    def projects(self) -> list[Path]:
        """Returns every known project, the latest first, even if its folder is gone."""
        return self._store.projects()

    def recent_projects(self) -> list[Path]:
        return [folder for folder in self._store.projects() if folder.is_dir()]

    def copy_sample(self, folder: Path | None = None) -> tuple[Path, str]:
        """Copies the sample project, and returns its folder and the goal that goes with it."""
        if folder is None:
            samples = self._home / "samples"
            names = (samples / ("sample" if number == 1 else f"sample-{number}") for number in count(1))
            folder = next(path for path in names if not path.exists())
        elif folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise InputError(f"{folder} is not empty. Name a new folder for the sample.")
        # Installers compile every .py file they see, the sample's too.
        compiled = shutil.ignore_patterns("__pycache__")
        shutil.copytree(resource("sample/project"), folder, dirs_exist_ok=True, ignore=compiled)
        return self.open_project(folder), resource("sample/goal.txt").read_text(encoding="utf-8").strip()

    def find(self, reference: str, folder: Path) -> Task:
        """Finds a task or a goal's root by id, the start of one, a key of the project's newest goal, or `root`."""
        newest = self._store.database.value(
            """SELECT goals.id FROM goals JOIN projects ON projects.id = project_id
                WHERE path = ?
                ORDER BY phase = 'conversation' OR recipe IS 'review' OR recipe IS 'learn', goals.rowid DESC""",
            str(folder),
        )
        if reference == "root" and newest is None:
            require_folder(folder)
            raise InputError(f"There is no goal for {folder} yet. State one with “banyan chat”.")
        found = self._store.tasks("id = ?", newest if reference == "root" else reference)
        found = found or self._store.tasks("goal_id = ? AND key = ?", newest, reference)
        if not found and len(reference) >= SHORTEST_PREFIX:
            found = self._store.tasks("id BETWEEN ? AND ?", reference, reference + "~", limit=2)
        if len(found) != 1:
            raise InputError(f"“{reference}” names {'several goals or tasks' if found else 'no goal or task'}.")
        return found[0]

    def find_result(self, reference: str, folder: Path) -> str:
        """Finds a goal's id. With `root`, a conversation's changes come before a goal that was dealt with earlier."""
        goal = self._store.goal(self.find(reference, folder).goal_id)
        if reference != "root" or not (goal.result or goal.is_conversation or goal.only_reports):
            return goal.id
        latest: str | None = self._store.database.value(
            """SELECT goal_id FROM events WHERE kind IN ('goal.state', 'goal.result') AND goal_id IN (
                SELECT id FROM goals WHERE project_id = ? AND head NOT NULL AND (id = ? OR phase = 'conversation')
            ) ORDER BY id DESC""",
            *(goal.project_id, goal.id),
        )
        return latest or goal.id

    def create_goal(self, folder: Path, text: str, budget: Limits | None = None) -> str:
        settings = self.settings_for(folder := self.project(folder))
        budget = lifecycle.default_budget(settings.limits).changed(budget.by_unit if budget else {})
        return lifecycle.create(self._store, folder, self._redact(text), budget, supervised=settings.supervise)

    def load_plan(self, folder: Path, path: Path) -> str:
        folder, plan = self.project(folder), read_plan(path)
        plan.require_agents(self._extensions.read_and_ask_for_trust(folder).executors)
        budget = lifecycle.default_budget(self.settings_for(folder).limits)
        with self._store.database.transaction(durable=True):
            goal_id = lifecycle.create(self._store, folder, plan.goal, budget, supervised=False)
            lifecycle.propose(self._store, goal_id, plan)
        return goal_id

    def plan_of(self, goal_id: str) -> Plan:
        return tree.stored_plan(self._store, goal_id)

    def revise_plan(self, goal_id: str, plan: Plan) -> None:
        with self._store.database.transaction(durable=True):
            if self._is_under_way(goal_id):
                revision.revise(self._store, goal_id, plan)
            else:
                lifecycle.propose(self._store, goal_id, plan)

    def edit_plan(self, goal_id: str) -> PlanDraft:
        return PlanDraft(self.plan_of(goal_id), partial(self.revise_plan, goal_id))

    def replan(self, task_id: str, feedback: str) -> None:
        """Asks for a new plan: the whole one before approval, and afterwards what is unfinished of this task."""
        with self._store.database.transaction(durable=True):
            goal_id, feedback = self._store.task(task_id).goal_id, self._redact(feedback)
            if self._is_under_way(goal_id):
                revision.replan(self._store, task_id, feedback)
            else:
                lifecycle.replan(self._store, goal_id, feedback)

    def retry_from(self, task_id: str, step_id: int, note: str, model: str) -> None:
        revision.retry_from(self._store, self._store.task(task_id), step_id, note, model)

    def overrule(self, decision: int, answer: str) -> None:
        decisions.overrule(self._store, decision, answer)

    def pause(self, goal_id: str) -> bool:
        return lifecycle.pause(self._store, goal_id)

    def pause_all(self) -> list[str]:
        return [goal.id for goal in self._store.goals("state = 'running'") if self.pause(goal.id)]

    def resume(self, goal_id: str) -> None:
        lifecycle.resume(self._store, goal_id)

    def cancel(self, task_id: str) -> None:
        goal = self._store.goal(self._store.task(task_id).goal_id)
        if goal.is_conversation:
            conversations.end_turn(self._store, goal.id, conversations.STOPPED)
        else:
            lifecycle.cancel(self._store, task_id)

    def tell(self, task_id: str, text: str, images: Sequence[str] = ()) -> None:
        """Sends a message, which the task's agent reads at its next step."""
        send = conversations.send if self._store.task(task_id).role == Role.ASSISTANT else mail.post
        send(self._store, task_id, mail.MailKind.SAY, self._redact(text), images)

    def tell_goal(self, goal_id: str, text: str) -> str:
        return steering.tell_goal(self._store, goal_id, self._redact(text))

    def take_back(self, mail_id: int) -> None:
        if not mail.take_back(self._store, mail_id):
            raise InputError("The agent has read it already.")

    def retry(self, task_id: str) -> None:
        lifecycle.retry(self._store, task_id)

    def merge(self, goal_id: str, *, unverified: bool = False, markers: bool = False) -> Delivery | None:
        return results.merge(self._store, goal_id, unverified=unverified, markers=markers)

    def bring_up_to_date(self, goal_id: str) -> list[str]:
        return updating.bring_up_to_date(self._store, goal_id)

    def offered_install(self, goal_id: str) -> str:
        goal = self._store.goal(goal_id)
        return installing.offered_command(self._store, goal, self.settings_for(goal.folder))

    def install(self, goal_id: str) -> str:
        return installing.install(self._store, goal_id, self.settings_for(self._store.goal(goal_id).folder))

    def undo(self, goal_id: str) -> None:
        results.undo(self._store, goal_id)

    def keep(self, goal_id: str) -> Goal:
        return results.keep(self._store, goal_id)

    def discard(self, goal_id: str) -> None:
        results.discard(self._store, goal_id)

    def commit(self, goal_id: str, message: str = "") -> str:
        return results.commit(self._store, goal_id, message)

    def disk_use(self) -> storage.DiskUse:
        return storage.disk_use(self._home)

    def clean(self, unused_for: float = KEEP_WORKTREES_SECONDS) -> None:
        """Removes idle worktrees, and the layers of dependencies and build output that no goal can need again."""

        def is_needed(task_id: str) -> bool:
            query = """SELECT 1 FROM tasks JOIN goals ON goals.id = goal_id
                WHERE tasks.id = ?
                AND (coalesce(result, 'merging') IN ('merging', 'undoing') OR phase = 'conversation'
                    OR (result = 'published' AND instr(dependencies, tasks.id) AND tasks.ended_at > ?))"""
            return bool(self._store.database.value(query, task_id, time.time() - KEEP_PUBLISHED_SECONDS))

        storage.clean(self._home, unused_for=unused_for, is_needed=is_needed)

    def _is_under_way(self, goal_id: str) -> bool:
        return self._store.goal(goal_id).phase == GoalPhase.APPROVED
