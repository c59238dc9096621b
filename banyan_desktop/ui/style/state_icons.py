"""The icon and tone that go with each state. The words are in `app.views.wording`."""

from banyan_desktop.app.views.reviews import ReviewSummary
from banyan_desktop.kernel.state.evidence import Proof
from banyan_desktop.kernel.state.records import Goal, GoalState, ResultState, Role, Task, TaskState
from banyan_desktop.store.requests import Request
from banyan_desktop.ui.style.theme import Tone

StateIcon = tuple[str, Tone]

_REQUESTS: dict[str, StateIcon] = {
    "plan": ("tree-structure", "accent"),
    "command": ("terminal-window", "needs_you"),
    "question": ("question", "running"),
    "budget": ("coin", "needs_you"),
    "merge": ("git-merge", "accent"),
    "review": ("brain", "running"),
    "dispute": ("scales", "needs_you"),
    "access": ("key", "needs_you"),
    "registration": ("identification-card", "needs_you"),
    "environment": ("wrench", "needs_you"),
    "input": ("chat-circle-dots", "needs_you"),
    "sign_in": ("sign-in", "needs_you"),
    "scope": ("file-plus", "needs_you"),
    "trust": ("puzzle-piece", "needs_you"),
}
PARTS = {
    "settings": "sliders-horizontal",
    "server": "hard-drives",
    "hook": "anchor",
    "rules": "prohibit",
    "steering": "compass",
    "skill": "book-open",
    "command": "terminal",
    "agent": "robot",
    "folder": "folder",
}
CHECKS: dict[bool | None, StateIcon] = {True: ("check", "accent"), False: ("x", "failed"), None: ("circle", "dim")}
GRADES: dict[Proof, StateIcon] = {
    Proof.PROVEN: ("check-circle", "accent"),
    Proof.CHECKED: ("check", "text"),
    Proof.NONE: ("circle-wavy-question", "needs_you"),
}
_TASKS: dict[TaskState, StateIcon] = {
    TaskState.WAITING: ("circle", "dim"),
    TaskState.READY: ("circle", "dim"),
    TaskState.RUNNING: ("circle-half", "running"),
    TaskState.VERIFYING: ("circle-half", "running"),
    TaskState.BLOCKED: ("hand", "needs_you"),
    TaskState.DONE: ("check-circle", "accent"),
    TaskState.FAILED: ("x-circle", "failed"),
    TaskState.CANCELLED: ("minus-circle", "dim"),
}
_GOALS: dict[GoalState | ResultState, StateIcon] = {
    GoalState.AWAITING_APPROVAL: ("hand", "needs_you"),
    GoalState.RUNNING: ("circle-half", "running"),
    GoalState.PAUSED: ("pause-circle", "dim"),
    GoalState.BLOCKED: ("hand", "needs_you"),
    GoalState.DONE: ("git-merge", "needs_you"),
    GoalState.FAILED: ("x-circle", "failed"),
    GoalState.CANCELLED: ("minus-circle", "dim"),
    ResultState.MERGING: ("warning", "needs_you"),
    ResultState.UNDOING: ("warning", "needs_you"),
    ResultState.MERGED: ("git-merge", "accent"),
    ResultState.KEPT: ("git-branch", "accent"),
    ResultState.PUBLISHED: ("git-pull-request", "accent"),
    ResultState.DISCARDED: ("trash", "dim"),
}


def request_icon(request: Request) -> StateIcon:
    return _REQUESTS.get(request.payload.kind, ("hand", "needs_you"))


def task_icon(task: Task) -> StateIcon:
    if task.role == Role.SKETCH and task.state in (TaskState.WAITING, TaskState.READY):
        return "circle-dashed", "dim"
    if task.role == Role.ADVISER or task.is_stage:
        return ("warning", "needs_you") if task.state == TaskState.CANCELLED else _TASKS[task.state]
    return GRADES[task.proof] if task.proof and task.role != Role.SCOUT else _TASKS[task.state]


def grade_icon(task: Task) -> StateIcon:
    return GRADES[task.proof or Proof.NONE]


def goal_icon(goal: Goal) -> StateIcon:
    if goal.is_conversation and goal.state.ended and (goal.result or not goal.head):
        return "chat-circle", "dim"
    if goal.only_reports and goal.state == GoalState.DONE:
        return "clipboard-text", "dim"
    if goal.state == GoalState.DONE and not goal.result and goal.head == goal.snapshot:
        return "check-circle", "dim"
    return _GOALS[goal.result if goal.result and goal.state.ended else goal.state]


def review_icon(review: ReviewSummary) -> StateIcon:
    return "users-three", "text" if review.is_clean else "needs_you"
