"""The one window. Pages are built when they are first shown."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Protocol, cast

from PySide6.QtCore import QByteArray, QSize, Qt, QTimer, QUrl, Signal
from PySide6.QtGui import QCloseEvent, QDesktopServices, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QMainWindow, QStackedWidget, QWidget

from banyan_desktop.app import wording
from banyan_desktop.ui.actions import Actions
from banyan_desktop.ui.announcer import Announcer
from banyan_desktop.ui.approvals.page import ApprovalsPage
from banyan_desktop.ui.approvals.rules import add_rule
from banyan_desktop.ui.drops import dropped_paths, take_drop
from banyan_desktop.ui.leaving import agrees_to_quit, stays_in_tray
from banyan_desktop.ui.look import Look
from banyan_desktop.ui.memory.editor import write_memory
from banyan_desktop.ui.memory.page import MemoryPage
from banyan_desktop.ui.memory.quick import QuickSearch, quick_note
from banyan_desktop.ui.memory.transfers import Transfers
from banyan_desktop.ui.notices import NoticeBar
from banyan_desktop.ui.palette import Palette
from banyan_desktop.ui.rail import PAGES, Rail
from banyan_desktop.ui.session import Session
from banyan_desktop.ui.settings.embedded import Download
from banyan_desktop.ui.settings.page import SettingsPage
from banyan_desktop.ui.status import StatusBar
from banyan_desktop.ui.tray import Tray
from banyan_desktop.ui.widgets.dialogs import choose_folder
from banyan_desktop.ui.widgets.layout import Panes, column
from banyan_desktop.ui.work.page import WorkPage

# At login, the tray may start a little after Banyan.
_TRAY_MILLISECONDS = 3000


class Page(Protocol):
    def reveal(self, item: str) -> None: ...


class Window(QMainWindow):
    quitting = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        actions = self.commands = Actions(self)
        Look(session, actions, self)
        self._download, self._transfers = Download(session), Transfers(session, actions, self)
        self._makers: dict[str, Callable[[], QWidget]] = {
            "work": partial(WorkPage, session, actions, self._download),
            "approvals": partial(ApprovalsPage, session, actions),
            "memory": partial(MemoryPage, session, actions, self._transfers),
            "settings": partial(SettingsPage, session, actions, self._download, self._transfers),
        }
        self._pages: dict[str, QWidget] = {}
        self._page, self._leaving = "", False
        self._stack = QStackedWidget()
        self._bind_actions()
        self.tray, self._announcer = Tray(session, actions, self), Announcer(session, self)
        session.navigated.connect(self._show_page)
        session.focus_changed.connect(self._name_project)
        session.summoned.connect(self.summon)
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

    async def start(self, path: Path | None) -> None:
        is_file = path is not None and path.is_file()
        await self.session.start(None if is_file else path)
        if path and is_file:
            take_drop(self.session, self._transfers, "work", [path])

    def start_hidden(self) -> None:
        QTimer.singleShot(_TRAY_MILLISECONDS, self, self._show_without_tray)

    def summon(self, path: str = "") -> None:
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.show()
        self.raise_()
        self.activateWindow()
        if path:
            take_drop(self.session, self._transfers, "work", [Path(path)])

    async def shut_down(self) -> None:
        self._remember_place()
        self.hide()
        self.tray.hide()
        await self._announcer.withdraw()
        await self.session.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        self._remember_place()
        # Logging out must not wait for an answer, and goals go on at the next start.
        if cast(QGuiApplication, QGuiApplication.instance()).isSavingSession():
            self.quitting.emit()
        else:
            event.ignore()
            self.session.spawn(self._close())

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(dropped_paths(event)))

    def dropEvent(self, event: QDropEvent) -> None:
        take_drop(self.session, self._transfers, self._page, dropped_paths(event))

    def _bind_actions(self) -> None:
        session, actions = self.session, self.commands
        actions.bind({f"go_{page}": partial(session.navigated.emit, page, "") for page in PAGES})
        actions.bind(
            {
                "open_folder": lambda: session.spawn(self._open_folder()),
                "open_sample": lambda: session.spawn(session.open_sample()),
                "show_folder": lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(str(session.project))),
                "pause_all": lambda: session.spawn(self._pause_all()),
                "search_memory": partial(session.go, "memory"),
                "new_memory": lambda: session.spawn(write_memory(session, self, None)),
                "quick_note": lambda: session.spawn(quick_note(session, self)),
                "quick_search": lambda: session.spawn(QuickSearch(session, self).run()),
                "add_rule": lambda: session.spawn(add_rule(session, self)),
                "diagnostics": partial(session.go, "settings", "diagnostics"),
                "palette": lambda: session.spawn(Palette(self, actions).run()),
                "close": self.close,
                "quit": lambda: session.spawn(self._quit()),
            }
        )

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

    def _show_without_tray(self) -> None:
        if not self.tray.isSystemTrayAvailable() and self.isHidden():
            self.showMinimized()

    def _remember_place(self) -> None:
        if self.isVisible():
            self.session.layout.setValue("geometry", self.saveGeometry())

    async def _open_folder(self) -> None:
        if folder := await choose_folder(self, "Choose the folder to work in"):
            await self.session.open_project(folder)
            self.session.go("work")

    async def _pause_all(self) -> None:
        paused = await self.session.change(self.session.banyan.work.pause_all)
        self.session.tell(f"Paused {wording.count(len(paused), 'goal')}.", ("Resume", partial(self._resume, paused)))

    def _resume(self, goal_ids: list[str]) -> None:
        for goal_id in goal_ids:
            self.session.do(partial(self.session.banyan.work.resume, goal_id), then_drive=goal_id)

    async def _close(self) -> None:
        if await stays_in_tray(self.session):
            self.hide()
        else:
            await self._quit()

    async def _quit(self) -> None:
        if self._leaving:
            return
        self._leaving = True
        try:
            if await agrees_to_quit(
                self.session, self, downloading=self._download.running, importing=self._transfers.busy
            ):
                self.quitting.emit()
        finally:
            self._leaving = False
