"""The selected task: its contract, evidence, difference and steps."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QStackedWidget, QTabWidget, QVBoxLayout

from banyan_desktop.app.views import records, wording
from banyan_desktop.app.views.records import GoalView, MemoryUsed, TaskView
from banyan_desktop.kernel.state.records import Goal, GoalPhase, Role, Task, TaskState
from banyan_desktop.ui.actions import Actions
from banyan_desktop.ui.goal_widgets.contract import contract_parts
from banyan_desktop.ui.goal_widgets.proof import GradedDiff
from banyan_desktop.ui.session import Refresh, WindowSession
from banyan_desktop.ui.style.state_icons import task_icon
from banyan_desktop.ui.widgets.context import ContextChart
from banyan_desktop.ui.widgets.controls import ActionButton, MoreButton
from banyan_desktop.ui.widgets.icons import Glyph
from banyan_desktop.ui.widgets.layout import Sheet, arrange, column, placeholder, row
from banyan_desktop.ui.widgets.text import Text, shorten
from banyan_desktop.ui.work.forms.fork import retry_from
from banyan_desktop.ui.work.tasks.evidence import evidence
from banyan_desktop.ui.work.tasks.rows import title_of
from banyan_desktop.ui.work.tasks.steps import Steps

_CONTRACT, _EVIDENCE, _DIFF, _STEPS = range(4)
_MORE = ("replan_task", "cancel_task", "remove_task")


class TaskDetailPane(QFrame):
    def __init__(self, session: WindowSession, actions: Actions) -> None:
        super().__init__()
        self._session, self._actions = session, actions
        self._goal: GoalView | None = None
        self._view: TaskView | None = None
        self._tab_chosen = False
        self._phase: tuple[str, GoalPhase] | None = None
        self._glyph, self._title = Glyph("circle", lines=1.3), Text(face="title")
        self._state = Text(tone="dim", max_lines=3)
        self._contract, self._evidence = Sheet(gap=14), Sheet()
        self._diff, self._steps = GradedDiff(session, Qt.Orientation.Vertical), Steps(session)
        self._changes = QStackedWidget()
        self._changes.addWidget(placeholder("git-diff", "No changes", "Files appear here as they are changed."))
        self._changes.addWidget(self._diff)
        self._tabs = QTabWidget()
        self._tabs.setAccessibleName("Task detail")
        self._tabs.setUsesScrollButtons(False)
        pages = {"Task": self._contract, "Evidence": self._evidence, "Changes": self._changes, "Steps": self._steps}
        pages["Context"] = self._context = ContextChart(session)
        for name, page in pages.items():
            self._tabs.addTab(column(10, page, gap=0), name)
        self._tabs.tabBarClicked.connect(self._on_tab_clicked)
        self._steps.forked.connect(self._fork)
        more = MoreButton("More task actions", [actions[key] for key in _MORE])
        buttons = row(
            ActionButton(actions["edit_task"], "Edit"),
            ActionButton(actions["retry_task"], "Retry"),
            ActionButton(actions["retry_from"], "Retry from…"),
            None,
            more,
        )
        arrange(
            QVBoxLayout(self),
            [row(self._glyph, self._title, top=True), self._state, self._tabs, buttons],
            gap=6,
            margin=16,
        )
        # A tab is filled only while it shows.
        self._refreshes = [
            Refresh(session, self._contract, self._load_contract),
            Refresh(session, self._evidence, self._load_evidence),
            Refresh(session, self._changes, self._load_changes),
        ]

    def present(self, goal: GoalView, view: TaskView) -> None:
        task, earlier = view.task, self._view
        self._goal, self._view = goal, view
        self._glyph.change(*task_icon(task))
        self._title.setText(shorten(title_of(goal, task)))
        self._state.setText(view.waiting_on or wording.task_state(task).capitalize())
        streaming = goal.driven and task.state == TaskState.RUNNING
        self._context.present(task.id)
        self._steps.present(task.id, streaming=streaming, may_fork=self._actions["retry_from"].isEnabled())
        if self._phase != (phase := (goal.goal.id, goal.goal.phase)):
            self._phase, self._tab_chosen = phase, False
        if not self._tab_chosen and (not earlier or (earlier.task.id, earlier.task.state) != (task.id, task.state)):
            self._tabs.setCurrentIndex(_default_tab(goal, view))
        for refresh in self._refreshes:
            refresh.request()

    def _fork(self, step_id: int) -> None:
        if self._view:
            self._session.spawn(retry_from(self._session, self, self._view.task, step_id))

    def _on_tab_clicked(self) -> None:
        self._tab_chosen = True

    async def _load_contract(self) -> None:
        if not (self._goal and self._view):
            return
        task = self._view.task
        if self._contract.has_changed(task.id, task.contract, task.role):
            others = self._goal.tasks if task.contract.after else ()
            self._contract.fill(contract_parts(task, {other.task.key: other.task.title for other in others}))

    async def _load_evidence(self) -> None:
        if read := await self._read():
            goal, task, detail, memories = read
            grade = (task.evidence, goal.state.ended, goal.result)
            if self._evidence.has_changed(task.id, task.state, task.reason, grade, detail, memories):
                self._evidence.fill(evidence(self._session, goal, task, detail, memories))

    async def _load_changes(self) -> None:
        if read := await self._read():
            goal, task, detail, _ = read
            difference = detail.difference
            self._changes.setCurrentIndex(1 if difference and difference.files else 0)
            self._diff.present_graded(difference, goal, task)

    async def _read(self) -> tuple[Goal, Task, records.TaskDetail, list[MemoryUsed]] | None:
        if not (self._goal and self._view):
            return None
        banyan, goal, task = self._session.banyan, self._goal.goal, self._view.task
        try:
            read = await self._session.call(
                lambda: (goal, task, banyan.views.detail(task.id), banyan.memories_used(task.id))
            )
        except IndexError:
            # The plan was replaced meanwhile, and the new one is on its way.
            return None
        return read if task.id == self._view.task.id else None


def _default_tab(goal: GoalView, view: TaskView) -> int:
    task = view.task
    if task.contract.stage_kind and task.state.ended:
        return _EVIDENCE
    if goal.goal.phase == GoalPhase.PLANNING and not task.is_stage:
        return _STEPS
    if goal.goal.phase == GoalPhase.PLANNED or task.started_at is None:
        return _CONTRACT
    return _EVIDENCE if task.state.ended or task.role == Role.LEAD else _STEPS
