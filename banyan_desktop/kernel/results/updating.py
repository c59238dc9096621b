"""Brings a result up to date with the user's files, when their own edits conflict with it."""

from banyan_desktop.errors import InputError
from banyan_desktop.kernel.conversation import conversations
from banyan_desktop.kernel.goals import lifecycle, tree
from banyan_desktop.kernel.goals.plan import PlanTask
from banyan_desktop.kernel.proof.conflict_markers import RESOLVING
from banyan_desktop.kernel.results.follow_ups import require_installed_packages
from banyan_desktop.kernel.review import review_rounds
from banyan_desktop.kernel.state import mail
from banyan_desktop.kernel.state.records import Contract, GoalState, ResultState
from banyan_desktop.kernel.state.task_store import TaskStore
from banyan_desktop.text import list_some
from banyan_desktop.workspace.git.user_repository import origin_of
from banyan_desktop.workspace.git.worktree import Worktree
from banyan_desktop.workspace.scope import pattern_for

_OBJECTIVE = (
    "The user edited {paths} while the work was being done, and the two conflict. Resolve the conflict, so that both "
    "the user's edits and the work are kept. Between `<<<<<<< HEAD` and `=======` stands the user's version, and from "
    "there to `>>>>>>>` the work's. Remove those markers. Where a file has none, one side removed it or it is not "
    "text, so decide which version is right."
)


def bring_up_to_date(store: TaskStore, goal_id: str) -> list[str]:
    """Moves the result onto the folder as it is, and queues its checks again. Returns the files that conflict."""
    goal = store.goal(goal_id)
    if goal.state != GoalState.DONE or not goal.snapshot or not goal.head or goal.only_reports:
        raise InputError("Only a finished result can be brought up to date.")
    if goal.result not in (None, ResultState.DISCARDED, ResultState.KEPT, ResultState.PUBLISHED):
        raise InputError("This result is in your folder already, at least in part. Undo the merge first.")
    require_installed_packages(store, goal)
    repository, origin = store.repository(goal), origin_of(goal.folder)
    if origin.branch in (goal.branch, *store.published_branches(goal_id)):
        raise InputError(f"Your folder is on {origin.branch}, this result's own branch. Switch back first.")
    now = repository.snapshot(also=[*repository.files(goal.snapshot), *repository.files(goal.head)])
    if not repository.changes(goal.snapshot, now):
        raise InputError("Your folder has not changed since this result was made, so it is up to date.")
    worktree = Worktree(repository)
    try:
        merge = worktree.merge(base=goal.snapshot, ours=now, theirs=goal.head)
    finally:
        worktree.release()
    head = repository.commit(merge.tree, now, "The work so far")
    objective = _OBJECTIVE.format(paths=list_some(merge.conflicts))
    with store.database.transaction(durable=True):
        if store.goal(goal_id) != goal:
            raise InputError("This goal has just been changed by something else. Look at it again.")
        store.database.update(
            "goals", goal_id, snapshot=now, head=head, origin=origin.stored(), drift=None, result=None, branch=None
        )
        store.database.execute("DELETE FROM comments WHERE goal_id = ?", goal_id)
        if goal.is_conversation:
            conversations.change(store, goal_id, mode=conversations.Mode.BUILD)
            order = objective if merge.conflicts else "The user has edited the folder since your changes."
            conversations.send(store, goal_id, mail.MailKind.ORDER, f"{order} Then run the checks again.")
            return merge.conflicts
        root, added = store.task(goal_id), []
        if merge.conflicts:
            title = f"Resolve the conflict with your edits to {list_some(merge.conflicts)}"[:200]
            planned = PlanTask(id=f"{RESOLVING}{store.next_position(goal_id)}", title=title, objective=objective)
            writes = [pattern_for(path) for path in merge.conflicts]
            contract = Contract(objective, writes=writes, checks=review_rounds.final_checks(store, root))
            added.append(tree.add_task(store, goal_id, goal_id, planned, contract))
        store.database.update("tasks", goal_id, base=now)
        store.journal.record("goal.updated", goal_id, added=added)
        lifecycle.reopen(store, [store.task(goal_id)], goal_id)
    return merge.conflicts
