"""Work shows one of three: the first-launch steps, the goal box alone, or a goal with the box beside it."""

from PySide6.QtCore import QPoint, QRect, Signal
from PySide6.QtWidgets import QFrame, QStackedWidget, QVBoxLayout

from banyan_desktop.app.banyan import Banyan
from banyan_desktop.ui.actions import Actions
from banyan_desktop.ui.session import Refresh, Session
from banyan_desktop.ui.settings.embedded import Download
from banyan_desktop.ui.widgets.layout import arrange, column, narrow
from banyan_desktop.ui.widgets.text import Text
from banyan_desktop.ui.work.goal_box import GoalBox
from banyan_desktop.ui.work.goal_panes import GoalPanes
from banyan_desktop.ui.work.welcome import Welcome

_HOW_IT_WORKS = (
    "Banyan plans it, and you approve the plan. Agents then work on copies of the folder, and checks prove each task. "
    "Your files change only when you merge."
)


class WorkPage(QStackedWidget):
    # It has chosen what to show.
    settled = Signal()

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
        self._goal = GoalPanes(session, actions)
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

    def place_of_box(self) -> QRect:
        """Where the goal box is in the window, for the next start. It is empty during the first-launch steps."""
        shown = self.currentWidget() in (self._blank, self._goal)
        return QRect(self._box.mapTo(self.window(), QPoint()), self._box.size()) if shown else QRect()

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
        self.settled.emit()


def _model(banyan: Banyan) -> tuple[bool, str, str]:
    """Whether a model is ready, which one, and what to expect of it if it is small."""
    connections = banyan.connections
    if not connections.is_ready():
        return False, "No model yet", ""
    chosen = connections.choose()
    return True, connections.describe(chosen), chosen.caution
