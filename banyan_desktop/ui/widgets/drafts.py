"""Keeps what is typed in a field, so that it outlives a change of view, quitting and a crash."""

import asyncio

from PySide6.QtCore import QObject
from PySide6.QtGui import QTextCursor

from banyan_desktop.ui.session import WindowSession
from banyan_desktop.ui.widgets.controls import Area


class KeptDraft(QObject):
    def __init__(self, session: WindowSession, area: Area, place: str = "") -> None:
        super().__init__(area)
        self._session, self._area, self._place = session, area, ""
        self._loading: asyncio.Task[None] | None = None
        area.textChanged.connect(self._save)
        area.destroyed.connect(lambda: self._loading and self._loading.cancel())
        # What the field begins with gives way to a draft, and what is typed before that is read does not.
        self._initial = area.value
        if place:
            self.move_to(place, carry=True)

    def move_to(self, place: str, *, carry: bool) -> None:
        """Shows the draft of another place. With `carry`, what is typed goes along, unless there is one."""
        if place == self._place:
            return
        left, self._place = self._place, ""
        if not carry:
            self._area.clear()
        self._place = place
        if self._loading:
            self._loading.cancel()
        stored = asyncio.wrap_future(self._session.banyan.drafts.load(place))
        self._loading = self._session.spawn(self._show(stored, self._area.value if left else self._initial, left))

    def drop(self) -> None:
        self._session.banyan.drafts.save(self._place, "")

    async def _show(self, stored: asyncio.Future[str], carried: str, left: str) -> None:
        if text := await stored:
            self._area.setPlainText(text + self._area.value.removeprefix(carried))
            self._area.moveCursor(QTextCursor.MoveOperation.End)
        elif self._area.value != self._initial:
            self._save()
            if carried and left:
                self._session.banyan.drafts.save(left, "")

    def _save(self) -> None:
        if self._place:
            self._session.banyan.drafts.save(self._place, self._area.value)
