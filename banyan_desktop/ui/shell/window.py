"""The window's content: menus, the sidebar, the pages and the tray. A page is loaded when it is first shown."""

from functools import partial
from pathlib import Path
from typing import Protocol, cast

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from banyan_desktop.text import plural
from banyan_desktop.ui.actions import Actions
from banyan_desktop.ui.approvals.rules import add_rule
from banyan_desktop.ui.desktop.closing import confirm_quit, should_stay_in_tray
from banyan_desktop.ui.desktop.notifications import Announcer
from banyan_desktop.ui.desktop.tray import Tray
from banyan_desktop.ui.memory.editor import write_memory
from banyan_desktop.ui.memory.operations import backups, learning, packs
from banyan_desktop.ui.memory.operations.transfers import Transfers
from banyan_desktop.ui.memory.quick import QuickSearch, quick_note
from banyan_desktop.ui.session import WindowSession
from banyan_desktop.ui.settings.models.embedded import Download
from banyan_desktop.ui.shell import help_dialogs
from banyan_desktop.ui.shell.drops import handle_drop
from banyan_desktop.ui.shell.frame import MainWindow
from banyan_desktop.ui.shell.notices import NoticeBar
from banyan_desktop.ui.shell.palette import Palette
from banyan_desktop.ui.shell.sidebar import PAGES, Sidebar, SidebarPage
from banyan_desktop.ui.shell.status import StatusBar
from banyan_desktop.ui.style.appearance import Appearance
from banyan_desktop.ui.widgets.dialogs import choose_folder
from banyan_desktop.ui.widgets.layout import LayoutBeforePaint, column
from banyan_desktop.ui.widgets.opening import open_outside
from banyan_desktop.ui.wiki.forms import new_page
from banyan_desktop.ui.work.page import WorkPage

# At login, the tray may start a little after Banyan.
_TRAY_WAIT_MILLISECONDS = 3000
_PROJECT_ACTIONS = (
    "show_folder",
    "add_rule",
    "new_goal",
    "load_plan",
    "new_schedule",
    "export_cards",
    "seed",
    "close_folder",
    "remember",
)


class Page(Protocol):
    def reveal(self, item: str) -> None: ...


class Window(QObject):
    quitting = Signal()

    def __init__(self, session: WindowSession, frame: MainWindow) -> None:
        super().__init__(frame)
        self.session, self.frame = session, frame
        actions = self.commands = Actions(frame)
        Appearance(session, actions, frame)
        self._download, self.transfers = Download(session), Transfers(session, actions, frame)
        self._work = WorkPage(session, actions, self._download, self.transfers)
        self._pages: dict[str, QWidget] = {}
        self._page, self._is_quitting = "", False
        self._stack = QStackedWidget()
        self._bind_actions()
        self.tray, self._announcer = Tray(session, actions, frame), Announcer(session, frame)
        session.navigated.connect(self._show_page)
        session.focus_changed.connect(self._show_project)
        session.raise_requested.connect(self.bring_to_front)
        session.relocate_requested.connect(lambda old: session.spawn(self._find_folder(old)))
        content = column(self._stack, NoticeBar(session, actions), gap=0)
        frame.setCentralWidget(SidebarPage(session, Sidebar(session, actions), content))
        LayoutBeforePaint(frame)
        frame.setStatusBar(StatusBar(session, actions, self.transfers.changed))
        frame.close_requested.connect(lambda: session.spawn(self._close()))
        frame.session_ending.connect(self.quitting)
        frame.dropped.connect(lambda paths: handle_drop(session, self.transfers, self._page, paths))
        self._show_page("work", "")
        self._show_project()

    async def start(self, path: Path | None) -> None:
        is_file = path is not None and path.is_file()
        await self.session.start(None if is_file else path)
        if path and is_file:
            handle_drop(self.session, self.transfers, "", [path])

    def start_hidden(self) -> None:
        QTimer.singleShot(_TRAY_WAIT_MILLISECONDS, self, self._show_without_tray)

    def bring_to_front(self, path: str = "") -> None:
        frame = self.frame
        frame.setWindowState(frame.windowState() & ~Qt.WindowState.WindowMinimized)
        frame.show()
        frame.raise_()
        frame.activateWindow()
        if path:
            handle_drop(self.session, self.transfers, "", [Path(path)])

    async def shut_down(self) -> None:
        self.frame.save_geometry()
        self.frame.hide()
        self.tray.hide()
        await self._announcer.withdraw()
        await self.session.close()

    def _make_page(self, name: str) -> QWidget:
        session, actions = self.session, self.commands
        if name == "approvals":
            from banyan_desktop.ui.approvals.page import ApprovalsPage

            return ApprovalsPage(session, actions)
        if name == "schedules":
            from banyan_desktop.ui.schedules.page import SchedulesPage

            return SchedulesPage(session)
        if name == "memory":
            from banyan_desktop.ui.memory.page import MemoryPage

            return MemoryPage(session, actions, self.transfers)
        if name == "wiki":
            from banyan_desktop.ui.wiki.page import WikiPage

            return WikiPage(session, actions)
        if name == "activity":
            from banyan_desktop.ui.activity.page import ActivityPage

            return ActivityPage(session)
        if name == "settings":
            from banyan_desktop.ui.settings.page import SettingsPage

            return SettingsPage(session, actions, self._download, self.transfers)
        return self._work

    def _bind_actions(self) -> None:
        session, actions, frame = self.session, self.commands, self.frame
        actions.bind({f"go_{page}": partial(self._enter_page, page) for page in PAGES})
        actions.bind(
            {
                "open_folder": lambda: session.spawn(self._open_folder()),
                "about": lambda: session.spawn(help_dialogs.show_about(session, frame)),
                "guide": lambda: session.spawn(help_dialogs.show_guide(frame)),
                "shortcuts": lambda: session.spawn(help_dialogs.show_shortcuts(frame)),
                "choose_theme": partial(session.go, "settings", "desktop"),
                "new_schedule": partial(session.go, "schedules", "new"),
                "close_folder": partial(session.show_goal, None),
                "find_conversation": lambda: session.spawn(Palette(frame, session, actions, only_work=True).run()),
                "open_sample": lambda: session.spawn(session.open_sample()),
                "show_folder": lambda: open_outside(session.project) if session.project else None,
                "pause_all": lambda: session.spawn(self._pause_all()),
                "search_memory": partial(session.go, "memory"),
                "new_memory": lambda: session.spawn(write_memory(session, frame, None)),
                "quick_note": lambda: session.spawn(quick_note(session, frame)),
                "quick_search": lambda: session.spawn(QuickSearch(session, frame).run()),
                "consolidate": lambda: session.spawn(learning.consolidate(session, actions)),
                "seed": lambda: session.spawn(learning.seed(session, actions, frame)),
                "export_cards": lambda: session.spawn(learning.export_cards(session)),
                "new_page": lambda: session.spawn(new_page(session, frame)),
                "mount_pack": lambda: session.spawn(packs.pick_and_mount(session, self.transfers)),
                "build_pack": lambda: session.spawn(packs.build(session, self.transfers)),
                "back_up": lambda: session.spawn(backups.back_up(session, self.transfers)),
                "restore_backup": lambda: session.spawn(backups.pick_and_restore(session, self.transfers)),
                "add_rule": lambda: session.spawn(add_rule(session, frame)),
                "diagnostics": partial(session.go, "settings", "diagnostics"),
                "palette": lambda: session.spawn(Palette(frame, session, actions).run()),
                "close": frame.close,
                "quit": lambda: session.spawn(self._quit()),
            }
        )

    def _enter_page(self, name: str) -> None:
        self.session.navigated.emit(name, "")
        self._pages[name].setFocus(Qt.FocusReason.ShortcutFocusReason)

    def _show_page(self, name: str, item: str) -> None:
        if name not in self._pages:
            self._pages[name] = self._make_page(name)
            self._stack.addWidget(self._pages[name])
        self._page = name
        self._stack.setCurrentWidget(self._pages[name])
        cast(Page, self._pages[name]).reveal(item)

    def _show_project(self) -> None:
        project = self.session.project
        # Qt takes [*] in a title for its own mark, unless it is doubled.
        self.frame.setWindowTitle(f"{project.name.replace('[*]', '[*][*]')} — Banyan" if project else "Banyan")
        self.commands.allow(dict.fromkeys(_PROJECT_ACTIONS, project))

    def _show_without_tray(self) -> None:
        if not self.tray.isSystemTrayAvailable() and self.frame.isHidden():
            self.frame.showMinimized()

    async def _find_folder(self, old: Path) -> None:
        from banyan_desktop.app.maintenance.move_project import move_project

        if new := await choose_folder(self.frame, f"Where is {old.name} now? An empty folder gets its files back"):
            said = await self.session.change(move_project, self.session.banyan, old, new)
            await self.session.open_project(new)
            self.session.notify(said)

    async def _open_folder(self) -> None:
        if folder := await choose_folder(self.frame, "Choose the folder to work in"):
            await self.session.open_project(folder)
            self.session.go("work")

    async def _pause_all(self) -> None:
        paused = await self.session.change(self.session.banyan.work.pause_all)
        self.session.notify(f"Paused {plural(len(paused), 'goal')}.", ("Resume", partial(self._resume, paused)))

    def _resume(self, goal_ids: list[str]) -> None:
        for goal_id in goal_ids:
            self.session.perform(partial(self.session.banyan.work.resume, goal_id), then_drive=goal_id)

    async def _close(self) -> None:
        if await should_stay_in_tray(self.session):
            self.frame.hide()
        else:
            await self._quit()

    async def _quit(self) -> None:
        if self._is_quitting:
            return
        self._is_quitting = True
        try:
            if await confirm_quit(
                self.session, self.frame, downloading=self._download.running, importing=self.transfers.busy
            ):
                self.quitting.emit()
        finally:
            self._is_quitting = False
