"""The left sidebar: the project, the pages, and the project's goals and conversations."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QFrame, QMenu, QVBoxLayout, QWidget

from banyan_desktop.app.goals.history import HistoryEntry
from banyan_desktop.app.views import wording
from banyan_desktop.ui.actions import Actions
from banyan_desktop.ui.conversation import manage
from banyan_desktop.ui.session import Refresh, WindowSession
from banyan_desktop.ui.style.state_icons import goal_icon
from banyan_desktop.ui.widgets.context_menu import Entry, add_context_menu
from banyan_desktop.ui.widgets.controls import ActionButton, Switcher
from banyan_desktop.ui.widgets.icons import Glyph
from banyan_desktop.ui.widgets.layout import Panes, Slot, arrange, column, row, section
from banyan_desktop.ui.widgets.lists import Row, RowList
from banyan_desktop.ui.widgets.text import Line, caption, tooltip

PAGES = ("work", "approvals", "schedules", "memory", "wiki", "activity", "settings")
_RECENT_PROJECTS, _RECENT_WORK = 12, 100
# The width of a window that has room for the whole sidebar: in pixels, and in heights of a line of text.
_ROOMY_PIXELS, _ROOMY_LINES = 1180, 70


class Sidebar(QFrame):
    def __init__(self, session: WindowSession, actions: Actions) -> None:
        super().__init__()
        self._session, self._actions = session, actions
        self._page = "work"
        self._projects = QMenu(self)
        self._offered: list[tuple[Path, bool]] | None = None
        self._project = Switcher("folder-simple", self._projects)
        self._pages = RowList("Pages", fitted=True)
        self._recent, self._listed = RowList("Recent"), dict[str, HistoryEntry]()
        self._brand = row(4, Glyph("tree", "accent", 1.5), Line("Banyan", "title"), margin=4)
        self._heading = Slot()
        self._work = column(self._heading, self._recent, gap=4)
        arrange(layout := QVBoxLayout(self), [self._brand, self._project, self._pages, self._work, None], margin=8)
        layout.setStretchFactor(self._work, 1)
        self.is_slim: bool | None = None
        self.make_slim(False)
        self._show_pages(0)
        self._pages.chosen.connect(self._go)
        self._recent.chosen.connect(self._open_goal)
        self._recent.opened.connect(self._open_goal)
        add_context_menu(self._recent, lambda _: self._entries())
        session.navigated.connect(self._on_navigated)
        Refresh(session, self, self._load, session.work_changed, session.focus_changed)

    def make_slim(self, slim: bool) -> None:
        """Switches between the full sidebar and the slim one, which leaves a narrow window's room to the pages."""
        actions, line = self._actions, self.fontMetrics().height()
        self.setMinimumWidth(6 * line - 4 if slim else 12 * line)
        self.setMaximumWidth(self.minimumWidth() if slim else 40 * line)
        if slim != self.is_slim:
            self.is_slim = slim
            self._brand.setVisible(not slim)
            new, find = actions["new_conversation"], actions["find_conversation"]
            if slim:
                self._heading.fill([row(None, ActionButton(new, "New", "link"), None, gap=0)])
            else:
                buttons = (ActionButton(action, look="quiet", icon_only=True) for action in (find, new))
                self._heading.fill([row(8, section("Recent", *buttons), gap=0)])
            for listed in (self._pages, self._recent):
                listed.stack(slim)

    async def _load(self) -> None:
        banyan, project = self._session.banyan, self._session.project
        projects, recent, waiting = await self._session.call(
            lambda: (
                [(one, one.is_dir()) for one in banyan.work.projects()[:_RECENT_PROJECTS]],
                banyan.history.recent(project or banyan.work.no_folder)[:_RECENT_WORK],
                banyan.inbox.count_open(),
            )
        )
        self._project.relabel(project.name if project else "No folder")
        self._project.setToolTip(tooltip(str(project or "")))
        if projects != self._offered and not self._projects.isVisible():
            self._fill_project_menu(projects)
        self._show_pages(waiting)
        self._listed = {one.goal.id: one for one in recent}
        rows = [
            Row(key, one.goal.short_title, *goal_icon(one.foremost), state=wording.goal_state(one.foremost))
            for key, one in self._listed.items()
        ]
        self._recent.fill(rows, self._selected())

    def _selected(self) -> str:
        """Returns the row of what is in view. For a goal, that may be its conversation."""
        shown = self._session.goal_id if self._page == "work" else ""
        return next((key for key, one in self._listed.items() if shown in (key, *(goal.id for goal in one.shown))), "")

    def _entries(self) -> list[Entry]:
        session, goal = self._session, self._listed[self._recent.key].goal
        entries: list[Entry] = [
            ("Rename…", lambda: session.spawn(manage.rename(session, self, goal))),
            ("Archive", lambda: session.spawn(manage.archive(session, goal))),
        ]
        if goal.is_conversation:
            entries.append(("Export…", lambda: session.spawn(manage.export(session, self, goal))))
            entries.append(("Delete…", lambda: session.spawn(manage.delete(session, self, goal))))
        return entries

    def _fill_project_menu(self, projects: list[tuple[Path, bool]]) -> None:
        self._offered = projects
        self._projects.clear()
        for project in (one for one, is_there in projects if is_there):
            self._projects.addAction(caption(f"{project.name} — {project.parent}"), partial(self._switch, project))
        self._projects.addSeparator()
        if gone := [one for one, is_there in projects if not is_there]:
            menu = self._projects.addMenu("Find a project that has moved")
            for project in gone:
                menu.addAction(caption(str(project)), partial(self._session.relocate_requested.emit, project))
        self._projects.addActions(
            [self._actions[key] for key in ("open_folder", "close_folder", "open_sample", "show_folder")]
        )

    def _show_pages(self, waiting: int) -> None:
        rows = []
        for page in PAGES:
            action = self._actions[f"go_{page}"]
            badge = f"{waiting:,}" if waiting and page == "approvals" else ""
            rows.append(Row(page, action.text(), action.data(), "dim", badge=badge))
        self._pages.fill(rows, self._page)

    def _switch(self, project: Path) -> None:
        self._session.spawn(self._session.open_project(project))

    def _go(self, page: str) -> None:
        self._session.navigated.emit(page, "")

    def _open_goal(self, goal_id: str) -> None:
        self._session.show_goal(self._session.project, goal_id)

    def _on_navigated(self, page: str) -> None:
        self._page = page
        self._pages.select(page)
        self._recent.select(self._selected())


class SidebarPage(Panes):
    """The sidebar beside the pages."""

    def __init__(self, session: WindowSession, sidebar: Sidebar, pages: QWidget) -> None:
        super().__init__(session.layout, "window", [(sidebar, 208), (pages, 1232)])
        self._sidebar = sidebar
        self.setStretchFactor(0, 0)

    def event(self, event: QEvent) -> bool:
        handled = super().event(event)
        if event.type() in (QEvent.Type.Resize, QEvent.Type.FontChange):
            was_slim = self._sidebar.is_slim
            self._sidebar.make_slim(self.width() < max(_ROOMY_PIXELS, _ROOMY_LINES * self.fontMetrics().height()))
            if self._sidebar.is_slim:
                # A splitter would keep the old place of its handle, and leave a gap.
                self.setSizes([self._sidebar.maximumWidth(), self.width()])
            elif was_slim:
                self.restore_sizes()
        return handled
