"""Approvals: the queue of all projects on the left, and the selected request on the right."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QFrame, QStackedWidget, QVBoxLayout, QWidget

from banyan_desktop.app.requests.kinds import handler_for
from banyan_desktop.app.views import wording
from banyan_desktop.app.views.records import RequestView
from banyan_desktop.store import request_payloads as payloads
from banyan_desktop.store.requests import RequestState
from banyan_desktop.ui.actions import Actions
from banyan_desktop.ui.approvals.access import AccessPanel, RegistrationPanel, SharingPanel
from banyan_desktop.ui.approvals.memory_cards import DisputePanel, ReviewPanel
from banyan_desktop.ui.approvals.merge import MergePanel
from banyan_desktop.ui.approvals.panels import (
    BudgetPanel,
    CommandPanel,
    DeniablePanel,
    EnvironmentPanel,
    Panel,
    QuestionPanel,
)
from banyan_desktop.ui.approvals.plan import PlanPanel
from banyan_desktop.ui.approvals.rules import RulesPanel
from banyan_desktop.ui.approvals.server_question import ServerQuestionPanel
from banyan_desktop.ui.approvals.sign_in import SignInPanel
from banyan_desktop.ui.approvals.trust import TrustPanel
from banyan_desktop.ui.session import Refresh, WindowSession
from banyan_desktop.ui.style.state_icons import GRADES, request_icon
from banyan_desktop.ui.widgets.context_menu import Entry, add_context_menu
from banyan_desktop.ui.widgets.controls import ActionButton, Pills
from banyan_desktop.ui.widgets.layout import Panes, arrange, column, placeholder, row
from banyan_desktop.ui.widgets.lists import Row, RowList
from banyan_desktop.ui.widgets.text import Line

# When a request takes the place of one just decided, a double click must not decide it unseen.
SETTLE_MILLISECONDS = 500


class ApprovalsPage(QFrame):
    def __init__(self, session: WindowSession, actions: Actions) -> None:
        super().__init__()
        self._session, self._actions = session, actions
        self._requests: dict[str, RequestView] = {}
        self._wanted = ""
        self._panel: Panel | None = None
        self._tabs = Pills({"open": "Open", "decided": "Decided", "rules": "Rules"})
        self._list = RowList("Requests")
        self._right = QStackedWidget()
        self._right.setProperty("surface", "panel")
        self._others: dict[str, QWidget] = {
            "open": placeholder(
                "tray",
                "Nothing needs you",
                "Plans, commands, questions, caps, merges, cards and clients wait here until you decide.",
                ActionButton(actions["go_work"], "Back to Work"),
            ),
            "decided": placeholder("tray", "Nothing decided yet", "Your latest 200 decisions are kept here."),
            "rules": RulesPanel(session, actions),
        }
        for page in self._others.values():
            self._right.addWidget(page)
        left = column(row(Line("Needs you", "title", fixed=True), None, self._tabs), self._list, margin=16, gap=12)
        arrange(QVBoxLayout(self), [Panes(session.layout, "approvals", [(left, 380), (self._right, 850)])])
        self._delay = QTimer(self, singleShot=True, interval=SETTLE_MILLISECONDS)
        self._delay.timeout.connect(self._update_buttons)
        self._list.chosen.connect(self._on_chosen)
        add_context_menu(self._list, lambda _: self._entries())
        self.setFocusProxy(self._list)
        actions.bind(
            {
                "approve": lambda: self._panel.submit() if self._panel else None,
                "deny": lambda: self._panel.deny() if self._panel else None,
            },
            enabled=False,
        )
        self._refresh = Refresh(session, self, self._load, session.work_changed, self._tabs.chosen)

    def reveal(self, item: str) -> None:
        if item:
            self._wanted = item
            self._tabs.choose("open")
            self._refresh.request()

    def hideEvent(self, event: QHideEvent) -> None:
        self._actions.allow({"approve": False, "deny": False})
        self._refresh.request()

    async def _load(self) -> None:
        tab, views = self._tabs.value, self._session.banyan.views
        found = [] if tab == "rules" else await self._session.call(lambda: views.requests(decided=tab == "decided"))
        if tab != self._tabs.value:
            return
        self._requests = {view.request.id: view for view in found}
        wanted, self._wanted = self._wanted, ""
        key = next((key for key in (wanted, self._list.key, *self._requests) if key in self._requests), "")
        self._list.fill([_row(view) for view in found], key)
        if tab == "open":
            self._tabs.buttons["open"].relabel(f"Open {len(found)}" if found else "Open")
        await self._show(key, unasked=key != wanted and self._panel is not None)

    def _entries(self) -> list[Entry]:
        view, session = self._requests[self._list.key], self._session
        entries: list[Entry] = [self._actions["approve"], self._actions["deny"]]
        if view.of_goal:
            entries.append((f"Show the {view.whose}", lambda: session.show_goal(view.goal.folder, view.goal.id)))
        return [*entries, ("Copy its text", lambda: session.copy(view.request.summary))]

    def _on_chosen(self, key: str) -> None:
        self._session.spawn(self._show(key, unasked=False))

    async def _show(self, key: str, *, unasked: bool) -> None:
        view, earlier = self._requests.get(key), self._panel
        if view and earlier and (earlier.request, earlier.view.folder) == (view.request, view.folder):
            self._update_buttons()
            return
        self._panel = panel = _panel_for(self._session, view) if view else None
        self._actions.allow({"approve": False, "deny": False})
        if panel:
            panel.enable_buttons(False)
            self._right.addWidget(panel)
        self._right.setCurrentWidget(panel or self._others[self._tabs.value])
        if earlier:
            earlier.deleteLater()
        if unasked:
            self._delay.start()
        if panel:
            build = await panel.load()
            if panel is self._panel:
                panel.present(build())
                self._update_buttons()

    def _update_buttons(self) -> None:
        panel = self._panel
        ready = bool(panel and panel.can_be_decided and self.isVisible() and not self._delay.isActive())
        self._actions.allow({"approve": ready, "deny": ready})
        if panel:
            panel.enable_buttons(ready)


def _panel_for(session: WindowSession, view: RequestView) -> Panel:
    match payload := view.request.payload:
        case payloads.PlanApproval():
            return PlanPanel(session, view)
        case payloads.CommandApproval():
            return CommandPanel(session, view, payload)
        case payloads.AgentQuestion():
            return QuestionPanel(session, view, payload)
        case payloads.BudgetIncrease() | payloads.PriceQuestion():
            return BudgetPanel(session, view, payload)
        case payloads.MergeOffer():
            return MergePanel(session, view)
        case payloads.CardReview():
            return ReviewPanel(session, view)
        case payloads.CardDispute():
            return DisputePanel(session, view)
        case payloads.NamespaceAccess():
            return AccessPanel(session, view, payload)
        case payloads.LibrarySharing():
            return SharingPanel(session, view, payload)
        case payloads.IdentityRegistration():
            return RegistrationPanel(session, view)
        case payloads.SetupTrust():
            return TrustPanel(session, view, payload)
        case payloads.EnvironmentRemedy():
            return EnvironmentPanel(session, view, payload)
        case payloads.ServerQuestion():
            return ServerQuestionPanel(session, view, payload)
        case payloads.SignInNeeded():
            return SignInPanel(session, view, payload)
        case _:
            # Other requests need only their summary and particulars.
            return DeniablePanel(session, view)


def _row(view: RequestView) -> Row:
    request = view.request
    subject = view.task_title if request.task_id != request.goal_id else ""
    when = wording.ago(request.decided_at or request.created_at)
    state = handler_for(request).outcome() if request.state != RequestState.OPEN else ""
    (icon, tone), grade = request_icon(request), ""
    # A conversation's grade is that of its present changes.
    if isinstance(request.payload, payloads.MergeOffer) and view.proof and not (state and view.goal.is_conversation):
        (icon, tone), grade = GRADES[view.proof], wording.GRADES[view.proof].lower()
    detail = " · ".join(filter(None, [state, grade, subject, view.goal.folder.name if view.of_goal else "", when]))
    return Row(request.id, request.summary[:300], icon, "dim" if state else tone, detail, strong=not state)
