"""The reads that the window and the command line share."""

from collections import Counter
from contextlib import suppress
from pathlib import Path

from banyan_desktop.app.views.context_usage import ContextUsage, read_context
from banyan_desktop.app.views.estimates import Estimate, estimates
from banyan_desktop.app.views.goal_reader import check_views, read_goal
from banyan_desktop.app.views.interruptions import with_interruption
from banyan_desktop.app.views.records import DecisionView, GoalView, RequestView, Screenshot, TaskDetail, TreeDiff
from banyan_desktop.app.views.thread import EVERY_STEP, Thread, read_thread
from banyan_desktop.app.views.timeline import Timeline, goal_at, read_timeline
from banyan_desktop.kernel.checks import check_runs
from banyan_desktop.kernel.peers import peers
from banyan_desktop.kernel.peers.peers import Peer
from banyan_desktop.kernel.proof.attempts import attempts_of
from banyan_desktop.kernel.state import artifacts, decisions, mail, steps
from banyan_desktop.kernel.state.mail import Mail
from banyan_desktop.kernel.state.records import Effort, Goal, GoalPhase, Task, TaskState
from banyan_desktop.kernel.state.step_records import ResultStep, Step
from banyan_desktop.kernel.state.task_store import TaskStore
from banyan_desktop.models.images import Image
from banyan_desktop.models.messages import Usage
from banyan_desktop.store.leases import Lease
from banyan_desktop.store.requests import Request

_MOST_SCREENSHOTS = 6
_MOST_TEXT_BYTES = 200_000


class Views:
    def __init__(self, store: TaskStore) -> None:
        self._store = store

    def goals(self, folder: Path, *, conversations_too: bool = False) -> list[Goal]:
        stored = self._store.goals("path = ? AND (? OR phase != 'conversation')", str(folder), conversations_too)
        return [with_interruption(self._store, goal) for goal in stored]

    def unfinished_goals(self) -> list[Goal]:
        return self._store.goals("state = 'running'")

    def interrupted_goals(self) -> list[Goal]:
        """Lists the goals to take up at a start: those that ran, waited for trust, or had their plan tried."""
        tried = self._store.goals("state = 'awaiting_approval' AND NOT json_extract(trial, '$.is_finished')")
        unplanned = [
            one for one in self._store.goals("state = 'blocked' AND calls = 0") if one.phase == GoalPhase.PLANNING
        ]
        return [*self.unfinished_goals(), *unplanned, *tried]

    def running_goals(self) -> list[Goal]:
        """Lists the goals that some process is running now."""
        return [goal for goal in self.unfinished_goals() if Lease(self._store.database, goal.id).is_taken()]

    def goal(self, goal_id: str, earlier: GoalView | None = None) -> GoalView:
        return read_goal(self._store, goal_id, earlier)

    def goal_at(self, goal_id: str, event_id: int) -> tuple[GoalView, float]:
        return goal_at(self._store, goal_id, event_id)

    def timeline(self, goal_id: str, earlier: Timeline) -> Timeline:
        return read_timeline(self._store, goal_id, earlier)

    def thread(self, conversation_id: str, most_steps: int = EVERY_STEP, earlier: Thread | None = None) -> Thread:
        return read_thread(self._store, conversation_id, most_steps, earlier)

    def context(self, task_id: str) -> ContextUsage | None:
        return read_context(self._store, task_id)

    def estimates(self, goal: Goal) -> dict[Effort, Estimate]:
        return estimates(self._store, goal)

    def overlaps(self, goal_id: str) -> list[tuple[Goal, list[str]]]:
        """Lists the peers that work on the same files, with those files."""
        return [one for goal in self._store.goals("goals.id = ?", goal_id) for one in peers.overlaps(self._store, goal)]

    def peers(self, folder: Path) -> list[Peer]:
        return [peers.describe(self._store, goal) for goal in peers.with_work(self._store, folder)]

    def detail(self, task_id: str) -> TaskDetail:
        store = self._store
        task = store.task(task_id)
        sums = (
            "coalesce(sum(input_tokens), 0), coalesce(sum(output_tokens), 0), coalesce(sum(cached_tokens), 0), sum(usd)"
            ", coalesce(sum(estimated_tokens), 0)"
        )
        whose = "IN (SELECT id FROM tasks WHERE goal_id = ?)" if task.is_root else "= ?"
        usage = Usage(*store.database.rows(f"SELECT {sums} FROM steps WHERE task_id {whose}", task_id)[0])
        evidence = check_views(task, check_runs.read(store, "task_id = ?", task_id))
        left = artifacts.of(store, task_id) if task.state == TaskState.DONE else None
        attempts, report = attempts_of(store, task_id), left.text if left else ""
        return TaskDetail(evidence, attempts, usage, self._difference(task), report, self._list_screenshots(task))

    def between(self, goal_id: str, old: str, new: str) -> TreeDiff:
        repository = self._store.repository(self._store.goal(goal_id))
        files = repository.sizes(old, new)
        may_move = len(files) > 1 and any(not one.added for one in files)
        return TreeDiff(goal_id, old, new, files, repository.renames(old, new) if may_move else {})

    def file_patch(self, difference: TreeDiff, path: str) -> str:
        """Returns a file's patch, with notes that say where a file was moved from, and how large a binary one is."""
        repository = self._store.repository(self._store.goal(difference.goal_id))
        origin = next((old for old, moved in difference.renames.items() if moved.path == path), path)
        patch = repository.patch(difference.old, difference.new, origin, path, renames=origin != path)
        notes = [f"Renamed from {' '.join(origin.split())}."] if origin != path else []
        if any(one.path == path and one.added is None for one in difference.files):
            sizes = {"before": repository.size(difference.old, origin), "now": repository.size(difference.new, path)}
            notes.append(", ".join(f"{size:,} bytes {when}" for when, size in sizes.items() if size is not None) + ".")
        return "".join(f"\\ {note}\n" for note in notes) + patch

    def patch(self, difference: TreeDiff, *paths: str) -> str:
        repository = self._store.repository(self._store.goal(difference.goal_id))
        return repository.patch(difference.old, difference.new, *paths)

    def new_text(self, difference: TreeDiff, path: str) -> str:
        """Returns a changed file as it is now, or nothing if it is gone or large."""
        repository = self._store.repository(self._store.goal(difference.goal_id))
        found = repository.read_blobs([f"{difference.new}:{path}"], _MOST_TEXT_BYTES)
        return b"".join(found.values()).decode(errors="replace")

    def steps(self, task_id: str, after: int = 0) -> list[Step]:
        return steps.read(self._store, "task_id = ? AND steps.id > ?", task_id, after)

    def image(self, image_id: int) -> Image | None:
        """Returns an image of a step, unless it has been erased."""
        stored = self._store.database.value("SELECT body FROM texts WHERE id = ?", image_id)
        with suppress(ValueError):
            return Image.from_stored(stored) if stored else None
        return None

    def recalled(self, task_id: str) -> list[tuple[str, int]]:
        """Lists the id and version of each memory that the task's agent was given."""
        rows = self._store.database.rows(
            """SELECT DISTINCT json_extract(memory.value, '$.id'), json_extract(memory.value, '$.version')
                FROM steps JOIN texts ON texts.id = data_id, json_each(body, '$.memories') memory
                WHERE task_id = ? AND kind != 'reply' ORDER BY steps.id""",
            task_id,
        )
        return [(memory_id, version) for memory_id, version in rows]

    def requests(self, *, decided: bool = False) -> list[RequestView]:
        store = self._store

        def view(request: Request) -> RequestView:
            if not request.goal_id:
                return RequestView(request, None, "")
            task = store.task(request.task_id)
            return RequestView(request, store.goal(request.goal_id), task.title, task.proof)

        with store.database.reading():
            return list(map(view, store.requests.decided(limit=200) if decided else store.requests.open()))

    def decisions(self, goal_id: str) -> list[DecisionView]:
        store, made = self._store, decisions.read(self._store, "goal_id = ?", goal_id)
        views = []
        for one in made:
            scopes = {task.id for task in store.lineage(store.task(one.scope_id))}
            later = (other for other in made if other.topic == one.topic and other.version > one.version)
            lead = store.task(one.lead_id).title if one.lead_id else None
            views.append(DecisionView(one, lead, any(other.scope_id in scopes for other in later)))
        return views

    def mail(self, goal_id: str) -> list[tuple[Mail, Task]]:
        """Lists what no agent of the goal has read yet."""
        return [(one, self._store.task(one.task_id)) for one in mail.waiting(self._store, "goal_id = ?", goal_id)]

    def listeners(self, goal_id: str) -> list[Task]:
        """Lists the first tasks that can be written to."""
        working = "goal_id = ? AND state IN ('running', 'blocked', 'ready') AND open_children = 0"
        planning = "(SELECT phase FROM goals WHERE id = goal_id) = 'planning'"
        return self._store.tasks(f"{working} AND (role != 'lead' OR {planning})", goal_id, limit=20)

    def planning(self, goal_id: str) -> Counter[str]:
        """Counts how often the planner used each tool."""
        results = steps.read(self._store, "task_id = ? AND kind = 'result'", goal_id)
        return Counter(step.tool for step in results if isinstance(step, ResultStep) and not step.failed)

    def _list_screenshots(self, task: Task) -> list[Screenshot]:
        """Lists the last picture of each page that the task's agent opened, or for a goal any of its agents."""
        rows = self._store.database.rows(
            f"""SELECT json_extract(body, '$.page'), json_extract(body, '$.images[0]'), steps.tree IS tasks.tree
                FROM tasks JOIN steps ON task_id = tasks.id AND steps.round = tasks.round
                JOIN texts ON texts.id = data_id
                WHERE {"goal_id" if task.is_root else "tasks.id"} = ? AND kind = 'result' AND instr(body, '"page"')
                ORDER BY steps.id""",
            task.id,
        )
        latest = {page: Screenshot(page, image, bool(is_current)) for page, image, is_current in rows if page and image}
        return list(latest.values())[-_MOST_SCREENSHOTS:]

    def _difference(self, task: Task) -> TreeDiff | None:
        goal = self._store.goal(task.goal_id)
        in_hand = not task.is_root or (goal.is_conversation and task.base)
        old, new = (task.base, task.tree) if in_hand else (goal.snapshot, goal.head)
        if task.contract.diff_range:
            old, new = task.contract.diff_range
        return self.between(goal.id, old, new) if old and new else None
