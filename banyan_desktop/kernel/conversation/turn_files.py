"""The files of a conversation's turn: the folder as it is, with the changes that the user has not dealt with.

With isolation off, the work is still done in a worktree and a sandbox, and each change is at once merged.
"""

import json
from collections.abc import Sequence
from functools import partial

from banyan_desktop.kernel.conversation import conversations
from banyan_desktop.kernel.run.context import GoalRun
from banyan_desktop.kernel.state import steps
from banyan_desktop.kernel.state.records import Goal, ResultState, Task
from banyan_desktop.kernel.state.step_records import AsideStep
from banyan_desktop.workspace.commands.shell import in_thread
from banyan_desktop.workspace.git.user_repository import list_committed_since, origin_of
from banyan_desktop.workspace.results import delivery
from banyan_desktop.workspace.task_workspace import TaskWorkspace


async def begin(run: GoalRun, root: Task, *, isolated: bool) -> None:
    goal, repository = run.goal(), run.pool.repository
    # An ignored file that the assistant wrote stays in view.
    base = await in_thread(partial(repository.snapshot_after, goal.head) if goal.head else repository.snapshot)
    origin = await in_thread(partial(origin_of, goal.folder))
    tree, waiting = repository.tree_of(base), conversations.has_changes(goal)
    conflicts: list[str] = []
    if waiting:
        assert goal.snapshot and goal.head
        merge = await run.pool.merge(base=goal.snapshot, ours=base, theirs=goal.head)
        base, tree, conflicts = (
            (goal.snapshot, goal.head, merge.conflicts) if merge.conflicts else (base, merge.tree, [])
        )
    changed = await in_thread(partial(_list_uncommitted, run, goal, origin.head))
    with run.writing_for(root):
        update = run.store.database.update
        update("tasks", root.id, base=base, tree=tree)
        update("goals", root.id, drift=json.dumps(conflicts), **{} if conflicts else {"origin": origin.stored()})
        uncommitted = json.dumps(sorted(changed.intersection(origin.uncommitted)))
        update("conversations", root.id, delivered=None if isolated or waiting else base, uncommitted=uncommitted)
        if waiting and not isolated:
            note = "Isolation stays on until the earlier changes are merged or discarded."
            steps.record(run.store, root, AsideStep(note))


def _list_uncommitted(run: GoalRun, goal: Goal, head: str | None) -> set[str]:
    """Lists the files of earlier turns that were not committed since. In the others, what differs is the user's."""
    earlier = set(conversations.read(run.store, goal.id).uncommitted)
    changed = earlier - list_committed_since(goal.folder, goal.origin.head, head) if earlier else earlier
    if goal.result == ResultState.MERGED and goal.snapshot and goal.head:
        of_this = "goal_id = ? AND kind = 'goal.result' AND json_extract(data, '$.merged') = ?"
        merges = run.store.journal.where(of_this, goal.id, goal.head)
        merged_onto = merges[-1].data["onto"] if merges else goal.origin.head
        paths = {change.path for change in run.pool.repository.changes(goal.snapshot, goal.head)}
        changed |= paths - list_committed_since(goal.folder, merged_onto, head)
    return changed


async def merge_job_changes(run: GoalRun, root: Task, workspace: TaskWorkspace, left: str) -> None:
    """Adds to this turn what background jobs wrote since the workspace was `left` as that tree."""
    assert root.base and root.tree
    if (now := await workspace.snapshot()) == left:
        return
    before, ours = [await run.pool.commit(tree, root.base, "Between turns") for tree in (left, root.tree)]
    merge = await run.pool.merge(base=before, ours=ours, theirs=now, yielding=True)
    with run.writing_for(root):
        note = AsideStep("A background job changed files.", tree_before=root.tree, tree=merge.tree)
        steps.record(run.store, root, note)


async def sync_with_user_folder(run: GoalRun, root: Task, workspace: TaskWorkspace) -> Sequence[str]:
    """Makes the folder and the worktree the same, if isolation is off. Repeating it after a crash changes nothing.

    Returns the files in which the user's own edits won.
    """
    delivered, repository = conversations.read(run.store, root.id).delivered, run.pool.repository
    if not delivered:
        return []
    root = run.current(root)
    assert root.base and root.tree
    base, tree = root.base, root.tree

    def deliver() -> delivery.Delivery:
        with repository.folder_lock:
            if tree == repository.tree_of(delivered):
                return delivery.Delivery(now := repository.snapshot_after(tree), now)
            return delivery.deliver(repository, delivered, tree, "yield")

    done = await in_thread(deliver)
    if repository.tree_of(done.before) != repository.tree_of(delivered):
        # The user's own edits join the starting point, so that undoing the turn leaves them alone.
        merge = await run.pool.merge(base=delivered, ours=done.before, theirs=base, yielding=True)
        base = await run.pool.commit(merge.tree, done.before, "Before the turn")
        await workspace.follow(base, repository.tree_of(done.after))
    with run.writing_for(root):
        run.store.database.update("tasks", root.id, base=base, tree=repository.tree_of(done.after))
        run.store.database.update("conversations", root.id, delivered=done.after)
    return done.conflicts
