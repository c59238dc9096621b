"""Work shows one of three: its home, a conversation, or a goal in full. The one message box moves between them.

The last two are imported and built when they are first shown, so that the window starts sooner.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QStackedWidget, QVBoxLayout, QWidget

from banyan_desktop.ui.actions import Actions
from banyan_desktop.ui.conversation.commands import SlashCommands
from banyan_desktop.ui.conversation.composer import Composer
from banyan_desktop.ui.conversation.current import CurrentConversation
from banyan_desktop.ui.memory.operations.transfers import Transfers
from banyan_desktop.ui.session import WindowSession
from banyan_desktop.ui.settings.models.embedded import Download
from banyan_desktop.ui.widgets.layout import Panes, arrange, column, narrow
from banyan_desktop.ui.work.home import Home

if TYPE_CHECKING:
    from banyan_desktop.ui.conversation.pane import ConversationPane
    from banyan_desktop.ui.work.goal_panes import GoalPanes

# In heights of a line of text.
_THREAD_WIDTH = 44


@dataclass(frozen=True)
class _ConversationPage:
    widget: QWidget
    pane: "ConversationPane"
    box_place: QVBoxLayout


class WorkPage(QStackedWidget):
    def __init__(self, session: WindowSession, actions: Actions, download: Download, transfers: Transfers) -> None:
        super().__init__()
        self._session, self._actions = session, actions
        self._current = current = CurrentConversation(session, self)
        self._box, self._commands = Composer(current, actions), SlashCommands(current, actions, self)
        self._home = Home(session, actions, download, transfers, self._box)
        # The box takes typing while the last project is read.
        self._loading = column(
            None, narrow(column(self._box), _THREAD_WIDTH * self.fontMetrics().height()), None, margin=16
        )
        for page in (self._loading, self._home):
            self.addWidget(page)
        current.changed.connect(self._choose_view)
        self.setFocusProxy(self._box)

    def reveal(self, item: str) -> None:
        if not self._session.goal_id or self._current.id == self._session.goal_id:
            self._box.setFocus()

    def showEvent(self, event: QShowEvent) -> None:
        self._commands.allow()

    def hideEvent(self, event: QHideEvent) -> None:
        self._commands.allow()

    def _choose_view(self) -> None:
        session, current = self._session, self._current
        if current.subject != (session.project, session.goal_id):
            return
        if current.tree_id:
            self._goal.set_conversation_pane(self._conversation_page.pane if current.id else None)
            self._show(self._goal, self._goal.box_place, focus_box=False)
        elif current.id:
            page = self._conversation_page
            if page.box_place.indexOf(page.pane) < 0:
                page.box_place.insertWidget(0, page.pane, 1)
                page.pane.show()
            self._show(page.widget, page.box_place)
        else:
            self._home.follow_project()
            self._show(self._home, self._home.box_place)

    def _show(self, page: QWidget, place: QVBoxLayout, *, focus_box: bool = True) -> None:
        if self.currentWidget() is not page:
            focus_box = focus_box or self._box.hasFocus()
            place.addWidget(self._box)
            self.setCurrentWidget(page)
            if focus_box:
                self._box.setFocus()

    @cached_property
    def _goal(self) -> "GoalPanes":
        from banyan_desktop.ui.work.goal_panes import GoalPanes

        panes = GoalPanes(self._session, self._actions)
        self._box.sent.connect(panes.show_conversation)
        self.addWidget(panes)
        return panes

    @cached_property
    def _conversation_page(self) -> _ConversationPage:
        from banyan_desktop.ui.conversation.pane import ConversationPane
        from banyan_desktop.ui.conversation.side_tabs import SideTabs

        holder = QFrame()
        arrange(place := QVBoxLayout(holder), [], gap=12)
        pane, tabs = ConversationPane(self._current, self._actions), SideTabs(self._current, self._actions)
        thread = column(narrow(holder, _THREAD_WIDTH * self.fontMetrics().height()), margin=16)
        side = column(tabs, margin=16, surface="panel")
        page = Panes(self._session.layout, "conversation", [(thread, 800), (side, 430)])
        tabs.needed.connect(side.setVisible)
        tabs.follow()
        self._box.sent.connect(pane.go_to_end)
        pane.left.connect(self._box.setFocus)
        self.addWidget(page)
        return _ConversationPage(page, pane, place)
