"""Gives a goal what the user said about it, in the way that suits its state."""

from banyan_desktop.errors import InputError
from banyan_desktop.kernel.goals import lifecycle
from banyan_desktop.kernel.goals.plan import MAX_TEXT
from banyan_desktop.kernel.results import follow_ups
from banyan_desktop.kernel.state import decisions, mail
from banyan_desktop.kernel.state.records import Goal, GoalPhase, GoalState
from banyan_desktop.kernel.state.task_store import TaskStore


def can_be_told(goal: Goal) -> bool:
    """Tells whether a goal is still open to the user's wishes. Otherwise they are new work."""
    if goal.result or goal.only_reports or goal.state == GoalState.CANCELLED:
        return False
    return goal.state != GoalState.DONE or goal.head != goal.snapshot


def tell_goal(store: TaskStore, goal_id: str, text: str) -> str:
    """Returns a sentence on what became of the text. A new plan has to be approved like the first."""
    if not text.strip() or len(text) > MAX_TEXT:
        raise InputError(f"Say what should change, in at most {MAX_TEXT:,} characters.")
    with store.database.transaction(durable=True):
        goal = store.goal(goal_id)
        if not can_be_told(goal):
            raise InputError(f"“{goal.title}” is over, so this is new work.")
        if goal.state == GoalState.DONE:
            follow_ups.ask_for_changes(store, goal_id, text)
            return "The goal takes this up as another task, and its checks run again."
        if goal.state == GoalState.FAILED:
            lifecycle.retry(store, goal_id, cancelled_too=False)
        if store.goal(goal_id).state == GoalState.AWAITING_APPROVAL:
            lifecycle.replan(store, goal_id, text)
            return "The goal is being planned again."
        if goal.state != GoalState.FAILED and _is_only_checking(store, goal):
            raise InputError(
                "Its agents have finished, and only checks are left. Let the goal end, and send this then."
            )
        # A decision reaches the tasks that are yet to start. Mail keeps those at work from finishing without it.
        decisions.register_wish(store, goal_id, text)
        at_work = "goal_id = ? AND state IN ('running', 'verifying') AND open_children = 0"
        for task in store.tasks(at_work, goal_id):
            if task.role.writes or goal.phase == GoalPhase.PLANNING:
                mail.post(store, task.id, mail.MailKind.SAY, text)
    if goal.state == GoalState.FAILED:
        return "What failed is tried again, with this in mind."
    return "The goal's agents hear this before their next step. Finished tasks do not change."


def _is_only_checking(store: TaskStore, goal: Goal) -> bool:
    """Tells whether no agent that could act on a wish is sure to take another step."""
    able = (
        "goal_id = ? AND role IN ('executor', 'repair', 'sketch') AND state NOT IN ('verifying', 'done', 'cancelled')"
    )
    return goal.phase == GoalPhase.APPROVED and not store.has_task(able, goal.id)
