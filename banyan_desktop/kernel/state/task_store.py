"""Reads goals and tasks, and changes their state. Every change of state commits together with its event."""

import time
from collections.abc import Sequence
from pathlib import Path

from banyan_desktop.kernel.state.records import NO_FOLDER, Contract, Goal, GoalState, Role, Task, TaskState
from banyan_desktop.store.database import Database
from banyan_desktop.store.journal import Journal, new_id
from banyan_desktop.store.requests import RequestQueue
from banyan_desktop.workspace.environment.manifests import MANIFESTS
from banyan_desktop.workspace.git.repository import Repository
from banyan_desktop.workspace.scope import Scope

_GOALS = "SELECT goals.*, projects.path AS folder FROM goals JOIN projects ON projects.id = project_id"


class TaskStore:
    def __init__(self, database: Database) -> None:
        self.database = database
        self.journal = Journal(database)
        self.requests = RequestQueue(database, self.journal)

    def open_project(self, folder: Path) -> str:
        with self.database.transaction():
            self.database.execute(
                "INSERT INTO projects VALUES (?, ?, ?) ON CONFLICT (path) DO UPDATE SET opened_at = excluded.opened_at",
                new_id(),
                str(folder),
                time.time(),
            )
            project_id: str = self.database.value("SELECT id FROM projects WHERE path = ?", str(folder))
        return project_id

    def move_project(self, old: Path, new: Path) -> None:
        """Changes a project's folder. `new` may have been opened, but has no goals."""
        with self.database.transaction(durable=True):
            if old != new:
                opened = self.database.value("SELECT id FROM projects WHERE path = ?", str(new))
                self.database.execute("DELETE FROM rules WHERE project_id = ?", opened)
                kept = "(SELECT id FROM projects WHERE path = ?)"
                move = f"UPDATE OR REPLACE schedules SET project_id = {kept} WHERE project_id = ?"
                self.database.execute(move, str(old), opened)
                self.database.execute("DELETE FROM projects WHERE id = ?", opened)
            self.database.execute("UPDATE projects SET path = ? WHERE path = ?", str(new), str(old))
            self.journal.record("project.moved", None)

    def projects(self) -> list[Path]:
        rows = self.database.rows("SELECT path FROM projects WHERE id != ? ORDER BY opened_at DESC", NO_FOLDER)
        return [Path(row[0]) for row in rows]

    @property
    def no_folder(self) -> Path:
        return self.database.path.parent / "No folder"

    def prepare_no_folder(self) -> None:
        """Makes the empty project of conversations that are about no folder. It moves with the data folder."""
        self.no_folder.mkdir(exist_ok=True)
        with self.database.transaction():
            upsert = "INSERT INTO projects VALUES (?, ?, 0) ON CONFLICT (id) DO UPDATE SET path = excluded.path"
            self.database.execute(upsert, NO_FOLDER, str(self.no_folder))

    def repository(self, goal: Goal) -> Repository:
        return Repository(goal.folder, self.database.path.parent, goal.project_id)

    def goal(self, goal_id: str) -> Goal:
        return self.goals("goals.id = ?", goal_id)[0]

    def goals(self, condition: str, *values: object) -> list[Goal]:
        """Returns the goals that meet an SQL condition, the newest first."""
        rows = self.database.rows(f"{_GOALS} WHERE {condition} ORDER BY goals.rowid DESC", *values)
        return [Goal.from_row(row) for row in rows]

    def published_branches(self, goal_id: str) -> list[str]:
        query = "SELECT DISTINCT branch FROM publications WHERE goal_id = ? AND is_pushed"
        return [branch for (branch,) in self.database.rows(query, goal_id)]

    def task(self, task_id: str) -> Task:
        """Returns a task, even one that was removed."""
        return Task.from_row(self.database.rows("SELECT * FROM tasks WHERE id = ?", task_id)[0])

    def tasks(self, condition: str, *values: object, limit: int = -1) -> list[Task]:
        """Returns the tasks that meet an SQL condition, in the plan's order, so parents come first."""
        # The plus keeps SQLite from walking the whole goal in order, where another index finds the few that match.
        query = f"SELECT * FROM tasks WHERE ({condition}) AND NOT removed ORDER BY +position LIMIT ?"
        return [Task.from_row(row) for row in self.database.rows(query, *values, limit)]

    def has_task(self, condition: str, *values: object) -> bool:
        return bool(self.database.value(f"SELECT 1 FROM tasks WHERE ({condition}) AND NOT removed LIMIT 1", *values))

    def subtree(self, task: Task) -> list[Task]:
        return self.tasks(
            """id IN (WITH RECURSIVE below (id) AS (
                SELECT ? UNION ALL SELECT tasks.id FROM tasks JOIN below ON tasks.parent_id = below.id
            ) SELECT id FROM below)""",
            task.id,
        )

    def ancestors(self, task: Task) -> list[Task]:
        """Returns the tasks above it, from the root down."""
        if task.parent_id is None:
            return []
        parent = self.task(task.parent_id)
        return [*self.ancestors(parent), parent]

    def lineage(self, task: Task) -> list[Task]:
        """Returns the tasks whose limits bind it, from the root down to the task itself."""
        above = task.sponsor_id or task.parent_id
        return [*self.lineage(self.task(above)), task] if above else [task]

    def background_tasks(self, task: Task) -> list[Task]:
        return self.tasks("sponsor_id = ?", task.id)

    def is_only_task(self, task: Task) -> bool:
        """Tells whether the plan has no other task that does any work."""
        others = "goal_id = ? AND role IN ('executor', 'sketch') AND sponsor_id IS NULL AND id != ?"
        return not self.has_task(others, task.goal_id, task.sponsor_id or task.id)

    def next_position(self, goal_id: str) -> int:
        position: int = self.database.value("SELECT max(position) + 1 FROM tasks WHERE goal_id = ?", goal_id)
        return position

    def prerequisites(self, task: Task) -> list[Task]:
        return self.tasks("id IN (SELECT after_id FROM dependencies WHERE task_id = ?)", task.id)

    def dependants(self, task: Task) -> list[Task]:
        return self.tasks("id IN (SELECT task_id FROM dependencies WHERE after_id = ?)", task.id)

    def scope(self, task: Task) -> Scope:
        within = None
        for ancestor in self.lineage(task)[:-1]:
            within = Scope(ancestor.contract.writes, ancestor.contract.protect, within=within)
        # A finding's owner repairs the whole goal.
        lead_id = task.goal_id if task.contract.stage_kind else task.parent_id
        repaired = self.repaired_scopes(self.task(lead_id)) if lead_id and task.role == Role.REPAIR else []
        protect = ["**"] if task.role in (Role.SCOUT, Role.ADVISER) else task.contract.protect
        granted = [*task.contract.granted, *(MANIFESTS if task.contract.changes_dependencies else ())]
        return Scope(task.contract.writes, protect, within=within, any_of=repaired, granted=granted)

    def repaired_scopes(self, lead: Task) -> list[Scope]:
        """Returns what a repair may change: whatever any task under its lead was allowed to."""
        return [self.scope(task) for task in self.subtree(lead) if task.role == Role.EXECUTOR]

    def build_repair_contract(self, lead: Task, objective: str, checks: Sequence[str]) -> Contract:
        """Returns a contract for changing a lead's finished work, within the scopes of its tasks."""
        scopes = self.repaired_scopes(lead) or [self.scope(lead)]
        writes = [pattern for scope in scopes for pattern in scope.writes if not pattern.startswith("!")]
        return Contract(
            objective,
            writes=list(dict.fromkeys(writes)) if all(scope.writes for scope in scopes) else [],
            protect=[pattern for pattern in scopes[0].protect if all(pattern in scope.protect for scope in scopes)],
            checks=list(dict.fromkeys(checks)),
            granted=list(dict.fromkeys(pattern for scope in scopes for pattern in scope.granted)),
        )

    def set_contract(self, task_id: str, contract: Contract) -> None:
        self.database.update("tasks", task_id, contract=contract.stored())

    def move_task(self, task: Task, state: TaskState, **columns: object) -> None:
        """Changes a task's state. A `worker` goes into the event, and all else into the task."""
        worker = columns.pop("worker", None)
        with self.database.transaction():
            now = time.time()
            started = task.started_at or (now if state.active else None)
            times = {"started_at": started, "ended_at": now if state.ended else None}
            waits = {"blocked_by": None, "wait_until": None}
            self.database.update("tasks", task.id, **{"state": state, **times, **waits, **columns})
            self.journal.record(
                "task.state", task.goal_id, task.id, state=state, **{"worker": worker} if worker else {}
            )

    def move_goal(self, goal_id: str, state: GoalState, reason: str | None = None, **columns: object) -> None:
        with self.database.transaction():
            self.database.update("goals", goal_id, state=state, reason=reason, **columns)
            self.journal.record("goal.state", goal_id, state=state)
