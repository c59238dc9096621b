"""One goal: its progress, its live tree and the selected task, side by side."""

from datetime import datetime

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QFrame, QVBoxLayout, QWidget

from banyan_desktop.kernel.state.records import GoalPhase, GoalState
from banyan_desktop.ui.actions import Actions
from banyan_desktop.ui.session import Refresh, WindowSession
from banyan_desktop.ui.widgets.context_menu import add_context_menu
from banyan_desktop.ui.widgets.controls import ActionButton, Button, Pills
from banyan_desktop.ui.widgets.layout import Panes, arrange, column, row, section
from banyan_desktop.ui.widgets.text import Line
from banyan_desktop.ui.work.goal_actions import GoalActions
from banyan_desktop.ui.work.header import GoalHeader
from banyan_desktop.ui.work.progress import GoalProgress
from banyan_desktop.ui.work.tasks.detail import TaskDetailPane
from banyan_desktop.ui.work.tasks.rows import GOAL_KEY, TaskRows, key_of, read_task_rows
from banyan_desktop.ui.work.tasks.timeline import TimelineBar
from banyan_desktop.ui.work.tasks.tree import TaskTree

_TASK_ACTIONS = ("edit_task", "add_task", "remove_task", "replan_task", "retry_task", "retry_from", "cancel_task")


class GoalPanes(QFrame):
    def __init__(self, session: WindowSession, actions: Actions) -> None:
        super().__init__()
        self._session = session
        self._task_rows: TaskRows | None = None
        self._following = True
        self._goal_actions = GoalActions(session, actions, self)
        self._progress, self._header = GoalProgress(session, actions), GoalHeader(actions)
        self._tree, self._detail = TaskTree(), TaskDetailPane(session, actions)
        left = QFrame()
        self.box_place = QVBoxLayout(left)
        self._heading = Line("Goal", "strong")
        self._pane: QWidget | None = None
        self._sides = Pills({"goal": "Goal", "conversation": "Conversation"})
        self._sides.chosen.connect(self._show_side)
        arrange(self.box_place, [self._heading, self._sides, self._progress], gap=12, margin=16)
        self._show_side()
        add = row(ActionButton(actions["add_task"], look="link"), None)
        self._timeline, self._moment = TimelineBar(), Line(face="small", tone="dim", fixed=True)
        self._back = Button("Back to now", self._timeline.go_live, look="link")
        heading = section("Timeline", self._moment, self._back)
        heading.setMinimumHeight(self._back.sizeHint().height() + 4)
        self._history = column(heading, self._timeline, gap=4)
        middle = column(self._header, self._tree, add, self._history, margin=16, gap=10, surface="panel")
        left.setMinimumWidth(230)
        middle.setMinimumWidth(280)
        arrange(QVBoxLayout(self), [Panes(session.layout, "work", [(left, 330), (middle, 500), (self._detail, 400)])])
        self._tree.chosen.connect(self._on_chosen)
        add_context_menu(self._tree, lambda _: [actions[key] for key in _TASK_ACTIONS])
        self._tree.doubleClicked.connect(actions["edit_task"].trigger)
        # Clocks move, and a process that dies records nothing.
        self._tick = QTimer(self, singleShot=True, interval=1000)
        session.focus_changed.connect(self._goal_actions.disable_all)
        session.focus_changed.connect(self._timeline.go_live)
        session.focus_changed.connect(lambda: self._sides.choose("goal"))
        changes = (session.focus_changed, session.work_changed, self._tick.timeout, self._timeline.valueChanged)
        self._refresh = Refresh(session, self, self._load, *changes)

    def set_conversation_pane(self, pane: QWidget | None) -> None:
        """Offers the conversation about the goal as a tab beside its progress."""
        if self._pane and not pane and self.box_place.indexOf(self._pane) >= 0:
            self._pane.hide()
        if pane and self.box_place.indexOf(pane) < 0:
            self.box_place.insertWidget(2, pane, 1)
        self._pane = pane
        self._show_side()

    def show_conversation(self) -> None:
        self._sides.choose("conversation")

    def _show_side(self) -> None:
        in_conversation = self._pane is not None and self._sides.value == "conversation"
        self._heading.setVisible(self._pane is None)
        self._sides.setVisible(self._pane is not None)
        self._progress.setVisible(not in_conversation)
        if self._pane:
            self._pane.setVisible(in_conversation)

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self._goal_actions.disable_all()
            self._refresh.request()

    async def _load(self) -> None:
        session, earlier = self._session, self._task_rows
        _, goal_id = await session.call(session.banyan.conversations.around, session.goal_id)
        if not goal_id:
            return
        task_rows = await session.call(read_task_rows, session.banyan, goal_id, earlier, self._timeline.selected_event)
        await self._tree.present(task_rows)
        self._task_rows, view = task_rows, task_rows.view
        if not earlier or (earlier.view.goal.id, earlier.view.goal.phase) != (goal_id, view.goal.phase):
            self._following = True
        if self._following:
            self._tree.select(_task_to_follow(task_rows, self._tree.key))
        self._show_task()
        self._timeline.present(task_rows.timeline, task_rows.bars, task_rows.now)
        self._history.setVisible(bool(task_rows.bars) and view.goal.phase == GoalPhase.APPROVED)
        self._back.setVisible(task_rows.past is not None)
        if task_rows.past:
            self._moment.setText(f"as at {datetime.fromtimestamp(task_rows.past):%H:%M:%S} · {task_rows.progress}")
            return
        self._moment.setText("drag to look back")
        self._header.present(view, task_rows.progress, task_rows.shares)
        self._progress.present(view, task_rows.planning, task_rows.recalled, task_rows.decisions)
        if view.goal.state == GoalState.RUNNING:
            self._tick.start()

    def _on_chosen(self) -> None:
        self._following = False
        self._show_task()

    def _show_task(self) -> None:
        task_rows = self._task_rows
        if task_rows and task_rows.view.goal.id == self._session.goal_id and self.isVisible():
            chosen = task_rows.tasks[self._tree.key]
            if task_rows.past:
                self._goal_actions.disable_all()
            else:
                self._goal_actions.present(task_rows.view, chosen.task)
            self._detail.present(task_rows.view, chosen)


def _task_to_follow(task_rows: TaskRows, current: str) -> str:
    """Returns the task to show until the person picks one."""
    view = task_rows.view
    if view.goal.phase == GoalPhase.PLANNED:
        return key_of(view.work[0])
    if view.goal.only_reports and view.briefs:
        return key_of(view.briefs[0][0])
    between_tasks = not task_rows.active and not view.goal.state.ended and view.root.task.open_children
    if current in task_rows.active or between_tasks:
        return current
    return next(iter(task_rows.active + task_rows.failed), GOAL_KEY)
