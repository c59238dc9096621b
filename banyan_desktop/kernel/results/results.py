"""What the user does with a finished goal's changes. None of these loses the result: it can be merged later."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from banyan_desktop.errors import InputError
from banyan_desktop.kernel.conversation import conversations
from banyan_desktop.kernel.conversation.commit_message import describe_changes, word_subject
from banyan_desktop.kernel.proof.conflict_markers import has_own_markers
from banyan_desktop.kernel.results.follow_ups import KEY_PREFIX
from banyan_desktop.kernel.state import graph
from banyan_desktop.kernel.state.records import Goal, GoalState, ResultState
from banyan_desktop.kernel.state.task_store import TaskStore
from banyan_desktop.store.request_payloads import MergeOffer
from banyan_desktop.store.requests import RequestState
from banyan_desktop.telemetry import traced
from banyan_desktop.workspace.git.user_repository import find_head
from banyan_desktop.workspace.results import delivery
from banyan_desktop.workspace.results.delivery import ConflictError, Delivery, StoppedError

_APPLIED = (ResultState.MERGING, ResultState.MERGED, ResultState.UNDOING)


@traced("kernel.merge")
def merge(store: TaskStore, goal_id: str, *, unverified: bool = False, markers: bool = False) -> Delivery | None:
    """Applies the changes to the user's working files. None if that had been done already.

    With `markers`, a conflict is written into its file and does not stop the merge.
    """
    repository = store.repository(store.goal(goal_id))
    with repository.folder_lock:
        goal, snapshot, head = _finished(store, goal_id)
        if goal.result == ResultState.MERGED:
            return None
        if goal.state != GoalState.DONE and not unverified:
            raise InputError(
                f"This goal {'failed' if goal.state == GoalState.FAILED else 'was cancelled'}, so its result is not "
                "verified. Keep it as a branch, or merge it with --unverified."
            )
        if not markers:
            _require_resolved(store, goal, snapshot, head)

        def announce(planned: Delivery) -> None:
            # Noted first, so that a merge cut short can still be finished or undone.
            before, after = (
                (goal.before_merge, goal.after_merge) if goal.result in _APPLIED else (planned.before, planned.after)
            )
            _record(store, goal, ResultState.MERGING, before_merge=before, after_merge=after)

        try:
            with _unless_nothing_changed(store, goal):
                done = delivery.deliver(repository, snapshot, head, "mark" if markers else "stop", announce)
        except ConflictError as conflict:
            advice = (
                f"Have an agent bring the result up to date with “banyan recovery update {goal.id}”, or write conflict "
                f"markers with “banyan recovery merge {goal.id} --markers”."
            )
            raise ConflictError(conflict.paths, advice) from None
        _record(store, goal, ResultState.MERGED, RequestState.APPROVED)
    return done


def undo(store: TaskStore, goal_id: str) -> None:
    repository = store.repository(store.goal(goal_id))
    with repository.folder_lock:
        goal = store.goal(goal_id)
        if goal.is_conversation and not goal.state.ended:
            raise InputError("The assistant is in the middle of a turn. Let it finish, or stop it.")
        if goal.result not in _APPLIED or not goal.before_merge or not goal.after_merge:
            raise InputError("This goal is not merged, so there is nothing to undo.")
        with _unless_nothing_changed(store, goal):
            delivery.deliver(
                repository,
                goal.after_merge,
                goal.before_merge,
                announce=lambda _: _record(store, goal, ResultState.UNDOING),
            )
        with store.database.transaction(durable=True):
            is_published = _is_published_as_it_is(store, goal)
            _record(store, goal, ResultState.PUBLISHED if is_published else None)
            if goal.state == GoalState.DONE and not is_published and not store.requests.open(goal.id):
                graph.offer_merge(store, goal.id)


def _is_published_as_it_is(store: TaskStore, goal: Goal) -> bool:
    pushes = "kind = 'goal.result' AND json_extract(data, '$.result') = 'published'"
    events = store.journal.where(f"goal_id = ? AND (kind IN ('goal.revised', 'goal.updated') OR {pushes})", goal.id)
    return bool(events) and events[-1].kind == "goal.result"


@contextmanager
def _unless_nothing_changed(store: TaskStore, goal: Goal) -> Iterator[None]:
    """Puts the goal's record back as it was if a delivery stops with the folder as it was."""
    try:
        yield
    except StoppedError as error:
        if not error.is_partial:
            with store.database.transaction(durable=True):
                around = {"before_merge": goal.before_merge, "after_merge": goal.after_merge}
                store.database.update("goals", goal.id, result=goal.result, **around)
                store.journal.record("goal.restored", goal.id)
        raise


def keep(store: TaskStore, goal_id: str) -> Goal:
    goal, snapshot, head = _finished(store, goal_id)
    if goal.branch is None or not delivery.has_branch(goal.folder, goal.branch):
        _require_resolved(store, goal, snapshot, head)
        name = name_branch(goal.title, goal.id)
        branch = delivery.keep_branch(store.repository(goal), goal.origin, snapshot, head, name, describe(store, goal))
        result = goal.result if goal.result in _APPLIED else ResultState.KEPT
        _record(store, goal, result, RequestState.ANSWERED, branch=branch)
    return store.goal(goal_id)


def name_branch(title: str, goal_id: str) -> str:
    return "banyan/" + (re.sub(r"\W+", "-", title.lower())[:40].strip("-") or goal_id)


def mark_published(store: TaskStore, goal_id: str) -> None:
    goal = store.goal(goal_id)
    _record(store, goal, goal.result if goal.result in _APPLIED else ResultState.PUBLISHED, RequestState.ANSWERED)


def discard(store: TaskStore, goal_id: str) -> None:
    with store.database.transaction(durable=True):
        goal, _, _ = _finished(store, goal_id)
        if goal.result in _APPLIED:
            state = "merged" if goal.result == ResultState.MERGED else "partly in your folder"
            raise InputError(f"This goal is {state}. Undo the merge first.")
        _record(store, goal, ResultState.DISCARDED, RequestState.DENIED)


def commit(store: TaskStore, goal_id: str, message: str = "") -> str:
    goal, _, _ = _finished(store, goal_id)
    if goal.result != ResultState.MERGED:
        raise InputError("Merge this goal before committing it.")
    name = delivery.commit_merged(goal.folder, _list_changed(store, goal), message.strip() or describe(store, goal))
    store.journal.record("goal.committed", goal.id, commit=name)
    return name


def describe(store: TaskStore, goal: Goal) -> str:
    """Returns a commit message. A conversation's title is its first question, which says nothing of its changes."""
    if goal.is_conversation:
        return describe_changes(store, goal.id, _list_changed(store, goal))
    planned = store.tasks("parent_id = ? AND state = 'done' AND key NOT GLOB ?", goal.id, f"{KEY_PREFIX}*")
    return word_subject(goal.title, [task.title for task in planned if not task.is_stage])


def _list_changed(store: TaskStore, goal: Goal) -> list[str]:
    changes = store.repository(goal).changes(goal.snapshot, goal.head) if goal.snapshot and goal.head else []
    earlier = conversations.read(store, goal.id).uncommitted if goal.is_conversation else []
    return sorted({*(change.path for change in changes), *earlier})


def _require_resolved(store: TaskStore, goal: Goal, snapshot: str, head: str) -> None:
    """Refuses a conversation's changes if the turn that was to resolve a conflict stopped before it had."""
    if goal.is_conversation and has_own_markers(store.repository(goal), snapshot, head):
        raise InputError("A conflict is not resolved yet. Have the assistant go on, or discard the changes.")


def _finished(store: TaskStore, goal_id: str) -> tuple[Goal, str, str]:
    goal = store.goal(goal_id)
    if not goal.state.ended or not goal.snapshot or not goal.head:
        raise InputError(f"“{goal.title}” has no result{'' if goal.state.ended else ' yet'}.")
    return goal, goal.snapshot, goal.head


def _record(
    store: TaskStore, goal: Goal, result: ResultState | None, decision: RequestState | None = None, **columns: object
) -> None:
    # A conversation's later commit needs to know which of the user's commits came before the merge.
    is_merge = goal.is_conversation and decision == RequestState.APPROVED
    place = {"merged": goal.head, "onto": find_head(goal.folder)} if is_merge else {}
    with store.database.transaction(durable=True):
        store.database.update("goals", goal.id, result=result, **columns)
        store.journal.record("goal.result", goal.id, result=result, **place)
        for request in store.requests.open(goal.id):
            if decision and isinstance(request.payload, MergeOffer):
                store.requests.decide(request.id, decision)
