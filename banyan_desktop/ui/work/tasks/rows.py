"""A goal as the rows of a tree. All that takes time in a large one is done here, off the UI thread.

The last row stands for the goal itself, whose checks run on the final result.
"""

from collections import Counter
from dataclasses import dataclass

from banyan_desktop.app.banyan import Banyan
from banyan_desktop.app.views import wording
from banyan_desktop.app.views.records import DecisionView, GoalView, TaskView
from banyan_desktop.app.views.timeline import Timeline, WorkerSpan
from banyan_desktop.kernel.state.records import GoalPhase, Role, Task, TaskState
from banyan_desktop.text import plural
from banyan_desktop.ui.style.state_icons import task_icon
from banyan_desktop.ui.style.theme import Tone
from banyan_desktop.ui.widgets.lists import Row, TonedText
from banyan_desktop.ui.work.tasks.timeline import merge_spans

GOAL_KEY = "goal"
TOP = ""


@dataclass(frozen=True)
class TaskRows:
    view: GoalView
    tasks: dict[str, TaskView]
    rows: dict[str, Row]
    # The keys under each group, and under TOP. Parents come first.
    children: dict[str, list[str]]
    # The rows that differ from the earlier ones, or None if the tree has another shape.
    changed: list[str] | None
    active: list[str]
    failed: list[str]
    # The stages that are done, with every task under them done.
    finished: set[str]
    progress: str
    shares: Counter[Tone]
    planning: Counter[str]
    recalled: int
    decisions: list[DecisionView]
    timeline: Timeline
    bars: list[WorkerSpan]
    now: float
    # When the tree was like this, if not now.
    past: float | None


def key_of(task: Task) -> str:
    """Returns a task's row key, which unlike its id survives an edit of the plan."""
    return GOAL_KEY if task.is_root else f"task/{task.key}"


def title_of(goal: GoalView, task: Task) -> str:
    if not task.is_root:
        return task.title
    if goal.goal.phase == GoalPhase.PLANNING:
        return "Planning"
    return "Report" if goal.goal.only_reports else "Final result"


def read_task_rows(banyan: Banyan, goal_id: str, earlier: TaskRows | None, event_id: int | None) -> TaskRows:
    """Reads the tree as it was after this event, or else as it is."""
    same_goal = earlier and earlier.view.goal.id == goal_id
    timeline = banyan.views.timeline(goal_id, earlier.timeline if earlier and same_goal else Timeline())
    if event_id and earlier and same_goal:
        view, past = banyan.views.goal_at(goal_id, event_id)
        now = max(earlier.now, timeline.clock)
    else:
        view, past = banyan.views.goal(goal_id, earlier.view if earlier and not earlier.past else None), None
        now = timeline.now(driven=view.driven)
    tasks, rows, changed = {}, {}, []
    children: dict[str, list[str]] = {TOP: []}
    keys: dict[str | None, str] = {None: TOP, goal_id: TOP}
    for one in (*view.tasks, view.root):
        key = key_of(one.task)
        keys.setdefault(one.task.id, key)
        children.setdefault(keys[one.task.parent_id], []).append(key)
        tasks[key] = one
        if earlier and earlier.tasks.get(key) is one:
            rows[key] = earlier.rows[key]
        else:
            rows[key] = _row(view, one)
            changed += [key] if not earlier or earlier.rows.get(key) != rows[key] else []
    # Reading this here keeps the first use, which is slow, off the UI thread.
    _ = view.caveats
    agents = view.work + view.stage_tasks
    unfinished_parents = {task.parent_id for task in view.stage_tasks if task.state != TaskState.DONE}
    return TaskRows(
        view=view,
        tasks=tasks,
        rows=rows,
        children=children,
        changed=changed if earlier and earlier.children == children else None,
        active=[key_of(task) for task in agents if task.state.active or task.state == TaskState.BLOCKED],
        failed=[key_of(task) for task in view.work if task.state == TaskState.FAILED],
        finished={key_of(stage) for stage, _ in view.briefs if stage.id not in unfinished_parents},
        progress=wording.progress(view),
        shares=Counter(task_icon(task)[1] for task in view.work or view.stage_tasks),
        planning=banyan.views.planning(goal_id),
        recalled=len(banyan.views.recalled(goal_id)),
        decisions=banyan.views.decisions(goal_id),
        timeline=timeline,
        bars=merge_spans(timeline, now),
        now=now,
        past=past,
    )


def _row(goal: GoalView, view: TaskView) -> Row:
    task = view.task
    (icon, tone), state = task_icon(task), wording.task_state(task)
    if task.is_root and task.state == TaskState.RUNNING and task.open_children:
        is_checked = goal.goal.phase == GoalPhase.APPROVED and not goal.goal.only_reports
        icon, tone, state = "flag", "dim", "checked last" if is_checked else "comes last"
    elif task.is_root and goal.goal.only_reports and task.state == TaskState.DONE:
        icon, tone, state = "clipboard-text", "dim", "finished"
    elif task.state.active and not goal.driven:
        icon, tone, state = "pause-circle", "dim", "stopped"
    notes: list[TonedText] = []
    pills: list[TonedText] = [(state, tone)]
    if goal.goal.phase == GoalPhase.PLANNED and not task.contract.stage_kind:
        checks = task.contract.checks
        icon, state = "flag" if task.is_root else icon, ""
        pills = [(plural(len(checks), "check"), "dim")] if checks else []
        if task.role == Role.SKETCH:
            pills.append(("sketch", "dim"))
        notes = [(", ".join(map(wording.pattern, task.contract.writes)), "dim")] if task.contract.writes else []
    elif view.activity and not view.waiting_on:
        notes, pills = [(view.activity, "dim")], []
    elif view.waiting_on and (task.state == TaskState.WAITING or view.activity):
        notes = [(view.waiting_on[0].lower() + view.waiting_on[1:].rstrip("."), "dim")]
        pills = pills if task.role == Role.SKETCH else []
    elif task.uncovered:
        notes = [(wording.gap_counts(task.uncovered), "needs_you")]
    attempt = task.attempts + 1 if task.state.active else task.attempts
    if attempt > 1 and task.role != Role.LEAD and not view.activity:
        notes.append((f"attempt {attempt}", "dim"))
    if task.sponsor_id:
        notes.append(("rival" if task.contract.is_rival else "background", "dim"))
    strong = task.role == Role.LEAD
    return Row(
        key_of(task), title_of(goal, task), icon, tone, "", tuple(pills), tuple(notes), state=state, strong=strong
    )
