"""Where a goal is typed. What was typed stays until the goal is stored."""

from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QTextCursor
from PySide6.QtWidgets import QFileDialog, QFrame, QVBoxLayout

from banyan_desktop.ui.actions import Actions
from banyan_desktop.ui.frame import GOAL_HINT
from banyan_desktop.ui.session import Notice, Session
from banyan_desktop.ui.widgets.controls import ActionButton, Area, Button
from banyan_desktop.ui.widgets.dialogs import choose_paths
from banyan_desktop.ui.widgets.layout import arrange, row
from banyan_desktop.ui.widgets.text import Line


async def load_plan(session: Session, path: Path) -> None:
    if project := session.project:
        goal_id = await session.change(lambda: session.banyan.work.load_plan(project, path))
        session.focus(project, goal_id)
        session.go("work")
        session.kernel.drive(goal_id)


class _Entry(Area):
    sent = Signal()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (
            event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
            and not event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        ):
            self.sent.emit()
        else:
            super().keyPressEvent(event)


class GoalBox(QFrame):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._session = session
        self._sending = False
        self.setProperty("surface", "outline")
        self._entry = _Entry("Goal", hint=GOAL_HINT, lines=3)
        self._entry.setProperty("look", "bare")
        self._entry.setAcceptDrops(False)
        self._send = Button("Plan this goal", self._submit, "arrow-up", "primary", icon_only=True)
        self._send.setEnabled(False)
        self.model = Line("", "small", "dim")
        attach = ActionButton(actions["load_plan"], look="quiet", icon_only=True)
        arrange(QVBoxLayout(self), [self._entry, row(attach, self.model, self._send)], gap=4, margin=10)
        self.setFocusProxy(self._entry)
        self._entry.sent.connect(self._submit)
        self._entry.textChanged.connect(self._on_typed)
        session.suggested.connect(self._suggest)
        actions.bind({"new_goal": self._begin, "load_plan": lambda: session.spawn(self._pick_plan())})

    def _begin(self) -> None:
        self._session.focus(self._session.project)
        self._session.go("work")
        self.setFocus()

    def _suggest(self, text: str) -> None:
        # As an edit, so that Undo brings back what was typed before.
        self._entry.selectAll()
        self._entry.insertPlainText(text)
        self._entry.moveCursor(QTextCursor.MoveOperation.End)

    def _on_typed(self) -> None:
        self._send.setEnabled(bool(self._entry.value.strip()))

    def _submit(self) -> None:
        if self._entry.value.strip() and not self._sending:
            self._sending = True
            self._session.spawn(self._state_goal(self._entry.value))

    async def _state_goal(self, text: str) -> None:
        session, project = self._session, self._session.project
        try:
            if not await session.call(session.banyan.connections.is_ready):
                offer = ("Choose a model", lambda: session.go("settings", "models"))
                session.noticed.emit(Notice("No model is ready to plan this goal.", is_error=True, offer=offer))
            elif project:
                goal_id = await session.change(lambda: session.banyan.work.state_goal(project, text))
                self._entry.clear()
                session.focus(project, goal_id)
                session.kernel.drive(goal_id)
        finally:
            self._sending = False

    async def _pick_plan(self) -> None:
        kinds = "Plan files (*.json);;All files (*)"
        for path in await choose_paths(self, "Load a plan file", QFileDialog.FileMode.ExistingFile, kinds):
            await load_plan(self._session, path)
