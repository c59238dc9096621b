"""Beside the thread: the changes that wait, the plan, the checks and the context."""

from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QStackedWidget, QTabWidget, QVBoxLayout, QWidget

from banyan_desktop.app.goals.conversations import CheckResults
from banyan_desktop.app.views import wording
from banyan_desktop.app.views.thread import ChangeItem, ChecksItem
from banyan_desktop.kernel.conversation.conversations import Mode, has_changes
from banyan_desktop.kernel.state.records import ResultState
from banyan_desktop.ui.actions import Actions
from banyan_desktop.ui.conversation import forms
from banyan_desktop.ui.conversation.current import CurrentConversation
from banyan_desktop.ui.goal_widgets.proof import GradedDiff
from banyan_desktop.ui.goal_widgets.results import ResultActions
from banyan_desktop.ui.session import Refresh
from banyan_desktop.ui.style.state_icons import CHECKS, StateIcon
from banyan_desktop.ui.widgets.context import ContextChart
from banyan_desktop.ui.widgets.controls import ActionButton, Button, link_row
from banyan_desktop.ui.widgets.layout import Sheet, Slot, arrange, card, column, placeholder, remark, row
from banyan_desktop.ui.widgets.text import Text

_SAVE_MILLISECONDS = 400
_RESULT_TEXTS = {
    ResultState.MERGED: "Merged into your folder.",
    ResultState.KEPT: "Kept as a branch.",
    ResultState.PUBLISHED: "Pushed as a branch.",
    ResultState.DISCARDED: "Discarded. They can be merged until the assistant makes others.",
}


class SideTabs(QTabWidget):
    # Whether any tab has something to show.
    needed = Signal(bool)

    def __init__(self, current: CurrentConversation, actions: Actions) -> None:
        super().__init__()
        self._current, self._plan_version = current, ("", 0)
        # The conversation for which a tab was asked for.
        self._asked_for = ""
        self._context = ContextChart(current.session, ActionButton(actions["archive_context"], look="link"))
        self._pages = {
            "Changes": _Changes(current, actions),
            "Plan": _Plan(current, actions),
            "Checks": _ChecksPane(current, actions),
            "Context": self._context,
        }
        self.setAccessibleName("Beside the conversation")
        self.setUsesScrollButtons(False)
        for name, page in self._pages.items():
            self.addTab(column(10, page, gap=0), name)
        current.wanted.connect(self._show)
        current.changed.connect(self.follow)

    def _show(self, name: str) -> None:
        self.setCurrentIndex(list(self._pages).index(name))
        self._asked_for = self._current.id
        self.needed.emit(True)

    def follow(self) -> None:
        if thread := self._current.loaded:
            self._context.present(thread.goal.id)
            has_work = thread.goal.head or any(isinstance(item, ChangeItem | ChecksItem) for item in thread.items)
            has_plan = thread.conversation.plan or thread.conversation.mode == Mode.PLAN
            self.needed.emit(bool(has_work or has_plan or self._asked_for == thread.goal.id))
            earlier, self._plan_version = self._plan_version, (thread.goal.id, thread.conversation.plan_version)
            if earlier[0] == thread.goal.id and earlier != self._plan_version:
                self._show("Plan")


class _Changes(QStackedWidget):
    def __init__(self, current: CurrentConversation, actions: Actions) -> None:
        super().__init__()
        self._current, self._actions = current, actions
        self._diff, self._choices = GradedDiff(current.session, Qt.Orientation.Vertical), Slot()
        self.addWidget(
            placeholder("git-diff", "No changes", "What the assistant changes appears here, for you to merge.")
        )
        self.addWidget(column(self._choices, self._diff))
        self._seen: object = None
        Refresh(current.session, self, self._load, current.changed)

    async def _load(self) -> None:
        session, thread = self._current.session, self._current.loaded
        seen = thread and (
            thread.goal.id,
            thread.goal.head,
            thread.goal.result,
            thread.root.tree,
            thread.root.uncovered,
        )
        if thread is None or seen == self._seen:
            return
        difference = (await session.call(session.banyan.views.detail, thread.goal.id)).difference
        self._seen, goal, result = seen, thread.goal, ResultActions(session, thread.goal)
        self.setCurrentIndex(1 if difference and difference.files else 0)
        self._diff.present_graded(difference, goal, thread.root)
        commit = ActionButton(self._actions["commit_changes"], "Commit")
        if thread.root.tree:
            self._choices.fill([Text("The assistant is still working.", tone="dim")])
        elif has_changes(goal):
            keep = [link_row("Keep as a branch", result.keep)] if goal.origin.is_repository else []
            buttons = row(
                Button("Merge", result.merge, "git-merge", "primary"), commit, Button("Discard", result.discard), None
            )
            self._choices.fill([buttons, *keep])
        elif goal.result:
            back = Button("Undo", result.undo) if goal.result == ResultState.MERGED else Button("Merge", result.merge)
            self._choices.fill([Text(_RESULT_TEXTS[goal.result], tone="dim"), row(back, commit, None)])


class _Plan(QFrame):
    def __init__(self, current: CurrentConversation, actions: Actions) -> None:
        super().__init__()
        self._current, self._actions = current, actions
        # The conversation and the version that the editor holds.
        self._loaded_plan = ("", 0)
        self._editor = QPlainTextEdit()
        self._editor.setAccessibleName("The plan")
        self._editor.setPlaceholderText(
            "With “Write a plan first”, the plan is written here. You can edit it, or write your own."
        )
        self._editor.setTabChangesFocus(True)
        self._start = Button("Start", lambda: current.session.spawn(self._begin()), "play", "primary")
        arrange(QVBoxLayout(self), [self._editor, row(self._start, None)])
        self._saving = QTimer(self, singleShot=True, interval=_SAVE_MILLISECONDS)
        self._saving.timeout.connect(lambda: current.session.spawn(self._save()))
        self._editor.textChanged.connect(self._on_edited)
        current.changed.connect(self._follow)
        self._on_edited()
        self._follow()

    def _follow(self) -> None:
        thread = self._current.loaded
        if thread is None or (now := (thread.goal.id, thread.conversation.plan_version)) == self._loaded_plan:
            return
        if self._saving.isActive() and now[0] != self._loaded_plan[0]:
            self._saving.stop()
            set_plan = self._current.session.banyan.conversations.set_plan
            self._current.session.perform(partial(set_plan, self._loaded_plan[0], self._editor.toPlainText()))
        if not self._saving.isActive():
            self._loaded_plan = now
            if self._editor.toPlainText() != thread.conversation.plan:
                self._editor.setPlainText(thread.conversation.plan)

    def _on_edited(self) -> None:
        self._start.setEnabled(bool(self._editor.toPlainText().strip()))
        if self._editor.document().isUndoAvailable() or self._editor.document().isRedoAvailable():
            self._saving.start()

    async def _save(self) -> None:
        session = self._current.session
        await session.change(session.banyan.conversations.set_plan, self._loaded_plan[0], self._editor.toPlainText())

    async def _begin(self) -> None:
        self._saving.stop()
        await self._save()
        await self._actions.slash_handlers["start_plan"]("")


class _ChecksPane(Sheet):
    def __init__(self, current: CurrentConversation, actions: Actions) -> None:
        session, self._runs = current.session, Slot()
        edit = Button("Change the checks…", lambda: session.spawn(forms.checks(session, self)), look="link")
        super().__init__(row(ActionButton(actions["run_checks"], "Run"), edit, None), self._runs, gap=12)
        self._current = current
        application = QGuiApplication.instance()
        assert isinstance(application, QGuiApplication)
        # Coming back from an editor is when files have most likely changed.
        Refresh(session, self, self._load, current.changed, application.focusWindowChanged)

    async def _load(self) -> None:
        session, conversation_id = self._current.session, self._current.id
        if conversation_id:
            tested = await session.call(session.banyan.conversations.tested, conversation_id)
            if self._runs.has_changed(tested):
                self._runs.fill(_runs(tested))


def _runs(tested: CheckResults) -> list[QWidget]:
    if not tested.runs:
        return [Text("Not tested yet. /test runs the project's checks on exactly the assistant's files.", tone="dim")]
    mark: StateIcon = CHECKS[all(run.passed for run in tested.runs)] if tested.fresh else ("clock", "needs_you")
    parts: list[QWidget] = [remark(mark[0], tested.verdict, mark[1], face="strong")]
    for run in tested.runs:
        icon, tone = CHECKS[run.passed]
        output = [Text(run.output.strip(), "mono", "dim", max_lines=16)] if run.output.strip() else []
        took = Text(f"{wording.ago(run.at).capitalize()}, in {wording.duration(run.seconds)}", "small", "dim")
        parts.append(card(remark(icon, run.command, tone, face="mono"), took, *output, gap=4))
    return parts
