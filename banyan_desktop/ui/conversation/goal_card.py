"""A goal inside its conversation: its plan, its live tree, what it asks for, and its result."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QApplication, QFrame, QVBoxLayout, QWidget

from banyan_desktop.app.views import wording
from banyan_desktop.app.views.records import GoalView
from banyan_desktop.kernel.state.records import Goal, GoalPhase, GoalState, ResultState
from banyan_desktop.store.request_payloads import MergeOffer, PlanApproval
from banyan_desktop.store.requests import Request
from banyan_desktop.ui.goal_widgets.contract import brief_contract
from banyan_desktop.ui.goal_widgets.pull_request import PullRequestCard
from banyan_desktop.ui.goal_widgets.request_cards import after_a_moment, merge_parts, request_card
from banyan_desktop.ui.goal_widgets.results import InstallOffer, ResultActions
from banyan_desktop.ui.goal_widgets.trial import trial_cards
from banyan_desktop.ui.session import Refresh, WindowSession
from banyan_desktop.ui.style.state_icons import goal_icon
from banyan_desktop.ui.widgets.controls import Button, link_row
from banyan_desktop.ui.widgets.icons import Glyph
from banyan_desktop.ui.widgets.layout import Slot, arrange, column, remark, row
from banyan_desktop.ui.widgets.lists import Row, RowList
from banyan_desktop.ui.widgets.markdown import Markdown
from banyan_desktop.ui.widgets.text import Line, Text
from banyan_desktop.ui.work.forms.caps import change_caps
from banyan_desktop.ui.work.tasks.rows import TOP, TaskRows, read_task_rows

# A larger plan is approved in its full view, where all of it can be read.
_MOST_TASKS, _MOST_REQUESTS = 8, 3


class GoalCard(QFrame):
    # The button that had the focus is about to go.
    left = Signal()

    def __init__(self, session: WindowSession, goal: Goal) -> None:
        super().__init__()
        self._session, self._goal = session, goal
        self._task_rows: TaskRows | None = None
        self._glyph, self._title, self._facts = Glyph(*goal_icon(goal)), Line(face="strong"), Text(tone="dim")
        self._tree, self._below = RowList("Tasks of the goal", fitted=True), Slot(gap=8)
        self._tree.hide()
        self._tree.opened.connect(self._open)
        heading = row(self._glyph, self._title, Button("Open the goal", self._open, look="link"))
        self.setProperty("surface", "outline")
        arrange(QVBoxLayout(self), [heading, self._facts, self._tree, self._below], margin=12, gap=6)
        # A process that dies records nothing.
        self._tick = QTimer(self, singleShot=True, interval=1000)
        self._refresh = Refresh(session, self, self._load, self._tick.timeout)

    def follow(self, goal: Goal) -> None:
        """Reads the goal again, unless it has ended and is as it was."""
        if goal != self._goal or not goal.state.ended:
            self._goal = goal
            self._refresh.request()

    def _open(self) -> None:
        self._session.focus(self._goal.folder, self._goal.id)

    async def _load(self) -> None:
        session = self._session
        self._task_rows = task_rows = await session.call(
            read_task_rows, session.banyan, self._goal.id, self._task_rows, None
        )
        view, goal = task_rows.view, task_rows.view.goal
        self._glyph.change(*goal_icon(goal))
        self._title.setText(goal.short_title)
        facts = [wording.goal_state(goal).capitalize(), task_rows.progress, wording.spend(view) if goal.calls else ""]
        self._facts.setText(" · ".join(filter(None, facts)))
        self._tree.fill(_choose_rows(task_rows), "")
        self._tree.setVisible(goal.phase != GoalPhase.PLANNED or len(view.tasks) > _MOST_TASKS)
        root = view.root.task
        terms = (root.contract, goal.effort, view.trial) if goal.phase == GoalPhase.PLANNED else None
        if self._below.has_changed(goal.state, goal.reason, goal.result, view.requests, terms, root.evidence):
            if self._below.isAncestorOf(QApplication.focusWidget() or self):
                self.left.emit()
            self._below.fill(self._parts(view))
        if goal.state == GoalState.RUNNING:
            self._tick.start()

    def _parts(self, view: GoalView) -> Iterator[QWidget]:
        session, goal, work = self._session, view.goal, self._session.banyan.work
        for request in view.requests[:_MOST_REQUESTS]:
            match request.payload:
                case PlanApproval():
                    yield from self._plan_parts(view, request)
                case MergeOffer():
                    yield from merge_parts(session, goal, view.root.task, request)
                case _:
                    yield request_card(session, goal, request)
        if len(view.requests) > _MOST_REQUESTS:
            yield link_row(f"See all {len(view.requests):,} requests", partial(session.go, "approvals"))
        if goal.state in (GoalState.PAUSED, GoalState.FAILED) and not goal.result:
            verb, act = ("Resume", work.resume) if goal.state == GoalState.PAUSED else ("Retry", work.retry)
            if goal.reason:
                yield Text(goal.reason.partition("\n\n")[0], tone="dim", max_lines=6)
            yield row(Button(verb, partial(session.perform, partial(act, goal.id), then_drive=goal.id)), None)
        elif goal.state == GoalState.RUNNING:
            yield link_row("Pause", partial(session.perform, partial(work.pause, goal.id)))
        elif goal.result == ResultState.PUBLISHED:
            yield PullRequestCard(session, goal)
        elif goal.result == ResultState.MERGED:
            yield link_row("Undo the merge", ResultActions(session, goal).undo)
            yield InstallOffer(session, goal)
        elif goal.state == GoalState.DONE and goal.only_reports and view.root.task.summary:
            yield Markdown(view.root.task.summary)

    def _plan_parts(self, view: GoalView, request: Request) -> Iterator[QWidget]:
        session, goal, root = self._session, view.goal, view.root.task
        if len(view.tasks) > _MOST_TASKS:
            yield row(Button("Read the plan", self._open, look="primary"), None)
            return
        yield from (brief_contract(one.task) for one in view.tasks if not one.task.contract.stage_kind)
        if root.contract.checks:
            yield remark("flag", "Checks on the final result", face="strong")
            yield from (row(24, Text(f"$ {command}", "mono"), gap=0) for command in root.contract.checks)
        if view.trial:
            yield from trial_cards(session, goal, view.trial)
        first = f"{wording.RESEARCH_FIRST} " if view.needs_research else ""
        cap = f"At most {wording.limits(root.contract.budget)}."
        yield Text(f"{first}{wording.effort(view)} {cap} Approving also approves the checks.", tone="dim")
        approve = partial(session.perform, partial(session.banyan.inbox.approve, request.id), then_drive=goal.id)
        deny = partial(session.perform, partial(session.banyan.inbox.deny, request.id))
        caps = Button("Change the cap", lambda: session.spawn(change_caps(session, self, root)), look="link")
        yield after_a_moment(
            column(
                row(Button("Approve", approve, "check", "primary"), Button("Edit", self._open), None),
                row(caps, Button("Cancel", deny, look="link"), None),
                gap=4,
            )
        )


def _choose_rows(task_rows: TaskRows) -> list[Row]:
    """Returns a small tree whole, and of a large one what is at work or has failed, and then its top."""

    def walk(parent: str, depth: int) -> Iterator[Row]:
        for key in task_rows.children.get(parent, ()):
            yield replace(task_rows.rows[key], depth=depth)
            yield from walk(key, depth + 1)

    if len(task_rows.rows) <= _MOST_TASKS:
        return list(walk(TOP, 0))
    keys = dict.fromkeys([*task_rows.active, *task_rows.failed[:_MOST_TASKS], *task_rows.children[TOP][:_MOST_TASKS]])
    return [task_rows.rows[key] for key in list(keys)[:_MOST_TASKS]]
