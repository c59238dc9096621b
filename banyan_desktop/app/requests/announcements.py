"""Collects what to tell a person who is not looking: a request, a finished goal, a failure, a cap that is near."""

from banyan_desktop.app.requests.kinds import handler_for
from banyan_desktop.app.views import wording
from banyan_desktop.app.views.announcements import Announcement
from banyan_desktop.app.views.journal import entry_of
from banyan_desktop.kernel.conversation.conversations import STOPPED
from banyan_desktop.kernel.state.records import Goal, GoalState
from banyan_desktop.kernel.state.task_store import TaskStore
from banyan_desktop.store.request_payloads import MergeOffer
from banyan_desktop.store.requests import Request

# Two short lines, which the common notification servers show without cutting.
MAX_WHOLE = 80
_MAX_BODY = 200


class Announcements:
    """Collects news from now on. An item stays until it is dealt with or `seen`."""

    def __init__(self, store: TaskStore) -> None:
        self._store = store
        self._latest = store.journal.latest()
        self._unseen: dict[str, None] = {}
        self._warnings: dict[str, str] = {}
        self._summary: list[Announcement] = []

    def current(self, *, seen: bool) -> list[Announcement]:
        store = self._store
        for event in store.journal.since(self._latest):
            self._latest = event.id
            if event.kind == "request.opened":
                self._unseen[event.data["request"]] = None
            elif event.kind == "goal.state" and event.goal_id:
                self._unseen[event.goal_id] = None
            elif event.kind == "budget.warning" and event.goal_id and event.goal_id == event.task_id:
                self._warnings[event.goal_id] = entry_of(store, event, "").headline.removeprefix("warning: ")
        if seen:
            self._unseen.clear()
            self._warnings.clear()
            self._summary = []
        requests = {request.id: request for request in store.requests.open()} if self._unseen else {}
        merging = {request.goal_id for request in requests.values() if isinstance(request.payload, MergeOffer)}
        found = {}
        for key in self._unseen:
            if key in requests:
                if not self._is_scheduled_result(requests[key]):
                    found[key] = self._of_request(requests[key])
            elif key not in merging and (goals := store.goals("goals.id = ?", key)) and (news := _of_goal(goals[0])):
                found[key] = news
        self._unseen = dict.fromkeys(found)
        for goal in map(store.goal, self._warnings):
            if goal.state == GoalState.RUNNING:
                found[f"warning/{goal.id}"] = _about(goal, "Near its cap", f"{self._warnings[goal.id]}: {goal.title}")
        return [*found.values(), *self._summary]

    def add_summary(self, summary: Announcement) -> None:
        self._summary = [summary]

    def _is_scheduled_result(self, request: Request) -> bool:
        """Tells whether a request is left to the summary of the schedules."""
        return isinstance(request.payload, MergeOffer) and self._store.goal(request.goal_id).terms is not None

    def _of_request(self, request: Request) -> Announcement:
        headline = handler_for(request).headline(self._store)
        body = headline.body
        if not request.goal_id:
            return Announcement(headline.title, _one_line(body), None, "", request.id)
        whole = headline.is_whole and len(body) <= MAX_WHOLE and _one_line(body) == body
        return _about(self._store.goal(request.goal_id), headline.title, body, request.id, whole)


def _of_goal(goal: Goal) -> Announcement | None:
    if goal.is_conversation and goal.state.ended:
        title = "The assistant stopped" if goal.reason else "The assistant has answered"
        return None if goal.reason == STOPPED else _about(goal, title, goal.reason or goal.title)
    titles = {GoalState.DONE: "Done", GoalState.FAILED: "A goal failed", GoalState.PAUSED: "A goal had to pause"}
    # A pause without a reason was the person's own.
    if goal.state not in titles or goal.result or goal.terms or (goal.state == GoalState.PAUSED and not goal.reason):
        return None
    return _about(goal, titles[goal.state], f"{goal.title}: {goal.reason}" if goal.reason else goal.title)


def _about(goal: Goal, title: str, body: str, request_id: str = "", whole: bool = False) -> Announcement:
    title = f"{title} ({_one_line(goal.folder.name)})"
    return Announcement(title, _one_line(body), goal.folder, goal.id, request_id, whole)


def _one_line(text: str) -> str:
    line = wording.visible(" ".join(text[: 10 * _MAX_BODY].split()))
    return line if len(line) <= _MAX_BODY else line[: _MAX_BODY - 1] + "…"
