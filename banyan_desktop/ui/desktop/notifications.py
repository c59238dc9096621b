"""Sends desktop notifications while the window is inactive, and withdraws them once they are out of date."""

import asyncio
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication, QWidget

from banyan_desktop.app.desktop.notifier import Notifier
from banyan_desktop.app.views.announcements import Announcement, grouped
from banyan_desktop.ui.session import PageName, Refresh, WindowSession

# What happens within this time is told together.
GATHER_SECONDS = 1.0


class Announcer(QObject):
    # Notifications call back on the kernel's thread.
    _opened = Signal(Announcement)
    _approved = Signal(Announcement)

    def __init__(self, session: WindowSession, window: QWidget) -> None:
        super().__init__(window)
        self._session, self._window = session, window
        self._source = session.banyan.follow_announcements()
        self._notifier = Notifier()
        self._shown: list[Announcement] = []
        self._opened.connect(self._open)
        self._approved.connect(self._approve)
        application = QGuiApplication.instance()
        assert isinstance(application, QGuiApplication)
        session.summed_up.connect(self._add_summary)
        changes = (session.work_changed, session.settings_changed, application.focusWindowChanged)
        self._refresh = Refresh(session, self, self._load, *changes)

    def _add_summary(self, summary: Announcement) -> None:
        self._source.add_summary(summary)
        self._refresh.request()

    async def withdraw(self) -> None:
        await self._session.on_kernel(self._notifier.withdraw())

    async def _load(self) -> None:
        session = self._session
        if await self._current() == self._shown:
            return
        await asyncio.sleep(GATHER_SECONDS)
        announcements, earlier = await self._current(), self._shown
        self._shown = announcements
        if not announcements:
            await self.withdraw()
        elif any(one not in earlier for one in announcements):
            one = grouped(announcements)
            on_approve = partial(self._approved.emit, one) if one.whole else None
            await session.on_kernel(
                self._notifier.show(one.title, one.body, partial(self._opened.emit, one), on_approve)
            )
            # Where there are no notifications, the task bar still shows that something happened.
            QApplication.alert(self._window)

    async def _current(self) -> list[Announcement]:
        is_active, banyan = QApplication.activeWindow() is not None, self._session.banyan
        return await self._session.call(
            lambda: self._source.current(seen=is_active or not banyan.settings.load().notifications)
        )

    def _open(self, clicked: Announcement) -> None:
        self._session.raise_requested.emit()
        if clicked.folder:
            self._session.focus(clicked.folder, clicked.goal_id)
        page: PageName = "approvals" if clicked.request_id else "work" if clicked.goal_id else "schedules"
        self._session.go(page, clicked.request_id)

    def _approve(self, clicked: Announcement) -> None:
        approve = partial(self._session.banyan.inbox.approve, clicked.request_id)
        self._session.perform(approve, then_drive=clicked.goal_id)
