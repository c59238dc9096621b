"""Work: the goal box, the goal's story, its live tree and the selected task. Before that, the first-launch steps."""

from collections import Counter
from dataclasses import dataclass

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QFrame, QStackedWidget, QVBoxLayout

from banyan_desktop.app.banyan import Banyan
from banyan_desktop.app.views import GoalView
from banyan_desktop.kernel.records import GoalState, Stage, TaskState
from banyan_desktop.ui.actions import Actions
from banyan_desktop.ui.session import Refresh, Session
from banyan_desktop.ui.settings.embedded import Download
from banyan_desktop.ui.widgets.controls import ActionButton
from banyan_desktop.ui.widgets.layout import Panes, arrange, column, narrow, row
from banyan_desktop.ui.widgets.text import Line, Text
from banyan_desktop.ui.work.detail import TaskDetail
from banyan_desktop.ui.work.goal_box import GoalBox
from banyan_desktop.ui.work.header import GoalHeader
from banyan_desktop.ui.work.steering import Steering
from banyan_desktop.ui.work.story import Story
from banyan_desktop.ui.work.tree import Node, TaskTree, key_of, nodes_of
from banyan_desktop.ui.work.welcome import Welcome

_HOW_IT_WORKS = (
    "Banyan plans it, and you approve the plan. Agents then work on copies of the folder, and checks prove each task. "
    "Your files change only when you merge."
)


@dataclass(frozen=True)
class _Loaded:
    view: GoalView
    nodes: list[Node]
    planning: Counter[str]
    recalled: int


class WorkPage(QStackedWidget):
    def __init__(self, session: Session, actions: Actions, download: Download) -> None:
        super().__init__()
        self._session, self._actions, self._download = session, actions, download
        self._box = GoalBox(session, actions)
        self._question = Text(face="hero").centred()
        self._good_for = Text(face="small", tone="dim").centred()
        self._box_place = QVBoxLayout()
        holder = QFrame()
        holder.setLayout(self._box_place)
        arrange(self._box_place, [self._box])
        words = column(self._question, Text(_HOW_IT_WORKS, tone="dim").centred(), 8, holder, self._good_for)
        self._blank = column(None, narrow(words, 620), None, 40, margin=16)
        self._goal = _GoalPanes(session, actions)
        self._welcome: Welcome | None = None
        self._opening = column()
        for page in (self._opening, self._blank, self._goal):
            self.addWidget(page)
        self._started = False
        session.focus_changed.connect(self._on_focus)
        self._refresh = Refresh(
            session, self, self._load, session.focus_changed, session.settings_changed, download.changed
        )

    def reveal(self, item: str) -> None:
        if not self._session.goal_id:
            self._box.setFocus()

    def _on_focus(self) -> None:
        self._started = True

    async def _load(self) -> None:
        session = self._session
        ready, model, good_for = await session.call(lambda: _model(session.banyan))
        self._box.model.setText(model)
        self._good_for.setText(good_for)
        if not self._started:
            return
        if session.goal_id:
            if self.currentWidget() is not self._goal:
                typing = self._box.hasFocus() or self.currentWidget() is self._opening
                self._goal.box_place.addWidget(self._box)
                self.setCurrentWidget(self._goal)
                if typing:
                    self._box.setFocus()
        elif session.project and ready:
            self._question.setText(f"What should be done in {session.project.name}?")
            if self.currentWidget() is not self._blank:
                self._box_place.addWidget(self._box)
                self.setCurrentWidget(self._blank)
                self._box.setFocus()
        else:
            if self._welcome is None:
                self._welcome = Welcome(session, self._actions, self._download)
                self.addWidget(self._welcome)
            self._welcome.present(session.project, model if ready else "")
            self.setCurrentWidget(self._welcome)


class _GoalPanes(QFrame):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._session = session
        self._view: GoalView | None = None
        self._following = True
        self._presenting = False
        self._steering = Steering(session, actions, self)
        self._story, self._header = Story(session, actions), GoalHeader(actions)
        self._tree, self._detail = TaskTree(), TaskDetail(session, actions)
        left = QFrame()
        self.box_place = QVBoxLayout(left)
        arrange(self.box_place, [Line("Goal", "strong"), self._story], gap=12, margin=16)
        add = row(ActionButton(actions["add_task"], look="link"), None)
        middle = column(self._header, self._tree, add, margin=16, gap=10, surface="panel")
        left.setMinimumWidth(230)
        middle.setMinimumWidth(280)
        panes = Panes(session.layout, "work", [(left, 330), (middle, 500), (self._detail, 400)])
        arrange(QVBoxLayout(self), [panes])
        self._tree.chosen.connect(self._on_chosen)
        self._tree.doubleClicked.connect(actions["edit_task"].trigger)
        # Clocks move, and a process that dies records nothing.
        self._tick = QTimer(self, singleShot=True, interval=1000)
        session.focus_changed.connect(self._steering.withdraw)
        self._refresh = Refresh(
            session, self, self._load, session.focus_changed, session.work_changed, self._tick.timeout
        )

    def hideEvent(self, event: QHideEvent) -> None:
        self._steering.withdraw()
        self._refresh()

    async def _load(self) -> None:
        if not (goal_id := self._session.goal_id):
            return
        loaded = await self._session.call(lambda: _load_goal(self._session.banyan, goal_id))
        if goal_id != self._session.goal_id or not self.isVisible():
            return
        earlier, view = self._view, loaded.view
        self._view = view
        if not earlier or (earlier.goal.id, earlier.goal.stage) != (goal_id, view.goal.stage):
            self._following = True
        self._presenting = True
        self._tree.present(loaded.nodes, _most_telling(view, self._tree.key) if self._following else self._tree.key)
        self._presenting = False
        self._show_task()
        self._header.present(view)
        self._story.present(view, loaded.planning, loaded.recalled)
        if view.goal.state in (GoalState.RUNNING, GoalState.BLOCKED):
            self._tick.start()

    def _on_chosen(self) -> None:
        if not self._presenting:
            self._following = False
            self._show_task()

    def _show_task(self) -> None:
        if view := self._view:
            chosen = next((one for one in view.tasks if key_of(one.task) == self._tree.key), view.root)
            self._steering.present(view, chosen.task)
            self._detail.present(view, chosen)


def _load_goal(banyan: Banyan, goal_id: str) -> _Loaded:
    view = banyan.views.goal(goal_id)
    return _Loaded(view, nodes_of(view), banyan.views.planning(goal_id), len(banyan.views.recalled(goal_id)))


def _most_telling(view: GoalView, current: str) -> str:
    """Until the person picks a task, the detail pane follows the work."""
    if view.goal.stage == Stage.PLANNED:
        return key_of(view.work[0])
    active = [key_of(task) for task in view.work if task.state.active or task.state == TaskState.BLOCKED]
    failed = [key_of(task) for task in view.work if task.state == TaskState.FAILED]
    between_tasks = not active and not view.goal.state.ended and view.root.task.open_children
    if current in active or between_tasks:
        return current
    return next(iter(active + failed), "goal")


def _model(banyan: Banyan) -> tuple[bool, str, str]:
    """Whether a model is ready, which one, and what to expect of it if it is small."""
    connections = banyan.connections
    if not connections.is_ready():
        return False, "No model yet", ""
    chosen = connections.choose()
    return True, connections.describe(chosen), chosen.caution
