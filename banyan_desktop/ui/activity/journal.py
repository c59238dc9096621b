"""The journal, newest first, a page at a time."""

from datetime import datetime

from PySide6.QtWidgets import QFrame, QVBoxLayout

from banyan_desktop.app.banyan import Banyan
from banyan_desktop.app.views import wording
from banyan_desktop.app.views.journal import TOPICS, JournalEntry
from banyan_desktop.kernel.state.records import Goal
from banyan_desktop.text import capitalised
from banyan_desktop.ui.session import Refresh, WindowSession
from banyan_desktop.ui.style.state_icons import CHECKS, StateIcon
from banyan_desktop.ui.widgets.controls import Button, Dropdown, Pills
from banyan_desktop.ui.widgets.layout import Panes, Sheet, arrange, card, column, placeholder, row
from banyan_desktop.ui.widgets.lists import Row, RowList
from banyan_desktop.ui.widgets.text import Text

_PAGE = 200
_STATE_ICONS: dict[str, StateIcon] = {
    "goal": ("flag", "dim"),
    "step": ("terminal-window", "dim"),
    "request": ("hand", "needs_you"),
    "decision": ("scales", "running"),
    "budget": ("coin", "needs_you"),
    "provider": ("hourglass", "needs_you"),
}


class JournalView(QFrame):
    def __init__(self, session: WindowSession) -> None:
        super().__init__()
        self._session = session
        self._entries: dict[str, JournalEntry] = {}
        # The event before which each page shown so far begins.
        self._page_starts: list[int] = []
        self._offered: dict[str, str] = {}
        self._topic, self._goal = Pills({topic: topic.capitalize() for topic in TOPICS}), Dropdown("Goal")
        self._list, self._detail = RowList("Journal"), Sheet(margin=16, gap=12)
        self._newer = Button("Newer", self._show_newer, look="link")
        self._older = Button("Older", self._show_older, look="link")
        left = column(self._list, row(self._newer, None, self._older))
        panes = Panes(session.layout, "activity", [(left, 720), (column(self._detail, surface="outline"), 480)])
        layout = QVBoxLayout(self)
        arrange(layout, [row(self._topic, 8, self._goal), panes], gap=12)
        layout.setStretchFactor(panes, 1)
        self._refresh = Refresh(session, self, self._load, session.work_changed)
        self._topic.chosen.connect(self._narrow)
        self._goal.activated.connect(self._narrow)
        self._list.chosen.connect(self._show)

    def _narrow(self) -> None:
        self._page_starts = []
        self._refresh.request()

    def _show_older(self) -> None:
        self._page_starts.append(min(entry.event.id for entry in self._entries.values()))
        self._refresh.request()

    def _show_newer(self) -> None:
        self._page_starts = self._page_starts[:-1]
        self._refresh.request()

    async def _load(self) -> None:
        banyan = self._session.banyan
        before = self._page_starts[-1] if self._page_starts else None
        wanted = (self._topic.value, self._goal.value, before, _PAGE + 1)
        entries, goals = await self._session.call(lambda: (banyan.activity.page(*wanted), _read_all_goals(banyan)))
        offered = {"": "All goals"} | {goal.id: f"{goal.folder.name}: {goal.title}" for goal in goals}
        if offered != self._offered:
            self._offered = offered
            self._goal.offer(offered)
        self._entries = {str(entry.event.id): entry for entry in entries[:_PAGE]}
        self._list.fill([_row(entry) for entry in self._entries.values()])
        self._newer.setVisible(bool(self._page_starts))
        self._older.setVisible(len(entries) > _PAGE)
        self._show()

    def _show(self) -> None:
        entry = self._entries.get(self._list.key)
        if not self._detail.has_changed(entry, bool(self._entries)):
            return
        if entry is None:
            if self._entries:
                empty = placeholder("activity", "Select an entry", "Its text shows here.")
            else:
                empty = placeholder("activity", "Nothing yet", "Every step, check and decision is kept here.")
            self._detail.fill([None, empty])
            return
        calls = [f"{call['name']} {call['arguments']}" for call in entry.details.get("calls", ())]
        bodies = [card(Text(text, "mono")) for text in (entry.text, *calls) if text]
        show = Button("Show the goal", lambda: self._session.spawn(self._open(entry)), look="link")
        self._detail.fill([Text(entry.title, "title"), Text(_sentence(entry)), *bodies, row(show, None)])

    async def _open(self, entry: JournalEntry) -> None:
        goal = await self._session.call(self._session.banyan.work.goal, entry.event.goal_id or "")
        self._session.show_goal(goal.folder, goal.id)


def _read_all_goals(banyan: Banyan) -> list[Goal]:
    goals = [goal for one in banyan.work.projects() for goal in banyan.views.goals(one, conversations_too=True)]
    return sorted(goals, key=lambda goal: goal.created_at, reverse=True)


def _sentence(entry: JournalEntry) -> str:
    return ": ".join(filter(None, (capitalised(entry.headline), entry.details.get("command"))))


def _row(entry: JournalEntry) -> Row:
    event, moment = entry.event, datetime.fromtimestamp(entry.event.at)
    passed = event.data.get("passed", event.data["outcome"] == "passed" if "outcome" in event.data else None)
    icon, tone = _STATE_ICONS.get(event.kind.partition(".")[0], CHECKS[passed])
    when = f"{wording.day(moment)} {moment:%H:%M:%S}"
    return Row(str(event.id), _sentence(entry)[:200], icon, tone, notes=((entry.title[:40], "dim"), (when, "dim")))
