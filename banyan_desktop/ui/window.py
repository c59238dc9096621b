"""The one window. Pages are built when they are first shown."""

from collections.abc import Callable
from functools import partial
from typing import Protocol, cast

from PySide6.QtCore import QByteArray, QSize, QUrl, Signal
from PySide6.QtGui import QCloseEvent, QDesktopServices, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QApplication, QMainWindow, QStackedWidget, QWidget

from banyan_desktop.ui.actions import Actions
from banyan_desktop.ui.approvals.page import ApprovalsPage
from banyan_desktop.ui.approvals.rules import add_rule
from banyan_desktop.ui.drops import dropped_paths, take_drop
from banyan_desktop.ui.memory.editor import write_memory
from banyan_desktop.ui.memory.page import MemoryPage
from banyan_desktop.ui.memory.transfers import Transfers
from banyan_desktop.ui.notices import NoticeBar
from banyan_desktop.ui.palette import Palette
from banyan_desktop.ui.rail import PAGES, Rail
from banyan_desktop.ui.session import Refresh, Session
from banyan_desktop.ui.settings.embedded import Download
from banyan_desktop.ui.settings.page import SettingsPage
from banyan_desktop.ui.status import StatusBar
from banyan_desktop.ui.theme import Theme, apply_theme, load_theme
from banyan_desktop.ui.widgets.dialogs import choose_folder
from banyan_desktop.ui.widgets.layout import Panes, column
from banyan_desktop.ui.work.page import WorkPage


class Page(Protocol):
    def reveal(self, item: str) -> None: ...


class Window(QMainWindow):
    closed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._theme: Theme | None = None
        actions = self.commands = Actions(self)
        download, self._transfers = Download(session), Transfers(session, actions, self)
        self._makers: dict[str, Callable[[], QWidget]] = {
            "work": partial(WorkPage, session, actions, download),
            "approvals": partial(ApprovalsPage, session, actions),
            "memory": partial(MemoryPage, session, actions, self._transfers),
            "settings": partial(SettingsPage, session, actions, download, self._transfers),
        }
        self._pages: dict[str, QWidget] = {}
        self._page = ""
        self._stack = QStackedWidget()
        actions.bind({f"go_{page}": partial(session.navigated.emit, page, "") for page in PAGES})
        actions.bind(
            {
                "open_folder": lambda: session.spawn(self._open_folder()),
                "open_sample": lambda: session.spawn(session.open_sample()),
                "show_folder": lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(str(session.project))),
                "search_memory": partial(session.go, "memory"),
                "new_memory": lambda: session.spawn(write_memory(session, self, None)),
                "add_rule": lambda: session.spawn(add_rule(session, self)),
                "palette": lambda: session.spawn(Palette(self, actions).run()),
                "quit": self.close,
            }
        )
        session.navigated.connect(self._show_page)
        session.focus_changed.connect(self._name_project)
        content = column(self._stack, NoticeBar(session, actions), gap=0)
        panes = Panes(session.layout, "window", [(Rail(session, actions), 208), (content, 1232)])
        panes.setStretchFactor(0, 0)
        self.setCentralWidget(panes)
        self.setStatusBar(StatusBar(session, actions))
        self.setAcceptDrops(True)
        self.setMinimumSize(1024, 640)
        self.resize(self.screen().availableSize().boundedTo(QSize(1440, 880)))
        if isinstance(geometry := session.layout.value("geometry"), QByteArray):
            self.restoreGeometry(geometry)
        self._show_page("work", "")
        self._name_project()
        Refresh(
            session, self, self._load_theme, session.settings_changed, QGuiApplication.styleHints().colorSchemeChanged
        )

    def use_theme(self, key: str) -> None:
        theme = load_theme(self.session.banyan.home, key)
        if theme != self._theme:
            self._theme = theme
            apply_theme(cast(QApplication, QApplication.instance()), theme)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.session.layout.setValue("geometry", self.saveGeometry())
        self.closed.emit()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(dropped_paths(event)))

    def dropEvent(self, event: QDropEvent) -> None:
        take_drop(self.session, self._transfers, self._page, dropped_paths(event))

    def _show_page(self, name: str, item: str) -> None:
        if name not in self._pages:
            self._pages[name] = self._makers[name]()
            self._stack.addWidget(self._pages[name])
        self._page = name
        self._stack.setCurrentWidget(self._pages[name])
        cast(Page, self._pages[name]).reveal(item)

    def _name_project(self) -> None:
        project = self.session.project
        # Qt takes [*] in a title for its own mark, unless it is doubled.
        self.setWindowTitle(f"{project.name.replace('[*]', '[*][*]')} — Banyan" if project else "Banyan")
        self.commands.allow(dict.fromkeys(("show_folder", "add_rule", "new_goal", "load_plan"), project))

    async def _open_folder(self) -> None:
        if folder := await choose_folder(self, "Choose the folder to work in"):
            await self.session.open_project(folder)
            self.session.go("work")

    async def _load_theme(self) -> None:
        self.use_theme((await self.session.call(self.session.banyan.settings.load)).theme)
