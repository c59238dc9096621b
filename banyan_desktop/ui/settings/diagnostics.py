"""Diagnostics: each part of the installation is tried for real, and what fails names its remedy."""

import asyncio
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QVBoxLayout, QWidget

from banyan_desktop import __version__
from banyan_desktop.app.maintenance.error_log import log_path
from banyan_desktop.ui.session import WindowSession
from banyan_desktop.ui.style.state_icons import StateIcon
from banyan_desktop.ui.widgets.bars import ProgressBar
from banyan_desktop.ui.widgets.controls import Button
from banyan_desktop.ui.widgets.icons import Glyph
from banyan_desktop.ui.widgets.layout import Slot, arrange, column, row, section
from banyan_desktop.ui.widgets.text import Line, Text

if TYPE_CHECKING:
    from banyan_desktop.app.maintenance.doctor import Diagnosis

_STATES: dict[str, tuple[StateIcon, str]] = {
    "ok": (("check-circle", "accent"), "works"),
    "warning": (("warning", "needs_you"), "needs attention"),
    "failed": (("x-circle", "failed"), "failed"),
}
_ABOUT = "Tries the sandbox, git, keyring, notifications, models and database for real. It makes one small model call."
_IN_DEPTH = (
    "Testing the connection in depth tries tools, streaming, usage and caching, with about 12,000 tokens for a model."
)


class Diagnostics(QFrame):
    _found = Signal(object, int)

    def __init__(self, session: WindowSession) -> None:
        super().__init__()
        self._session = session
        self._findings: list[Diagnosis] = []
        self._running: asyncio.Task[None] | None = None
        self._start = Button("Try everything", partial(self._begin, in_depth=False), "play", "primary")
        self._in_depth = Button("Test the connection in depth", partial(self._begin, in_depth=True))
        self._copy = Button("Copy the report", self._copy_report, "copy")
        self._meter, self._list = ProgressBar("Progress"), Slot()
        self._busy = row(self._meter, Button("Stop", self._stop))
        where = Text(
            f"Banyan {__version__}. Unexpected errors are logged in {log_path(session.banyan.home)}.", "small", "dim"
        )
        buttons = row(self._start, self._in_depth, self._copy, None)
        parts = (section("Diagnostics"), Text(f"{_ABOUT} {_IN_DEPTH}", tone="dim"), buttons, self._busy)
        arrange(QVBoxLayout(self), [*parts, self._list, where])
        self._busy.hide()
        self._copy.hide()
        self._found.connect(self._add)

    def _begin(self, *, in_depth: bool) -> None:
        self._running = self._session.spawn(self._run(in_depth=in_depth))

    def _stop(self) -> None:
        if self._running:
            self._running.cancel()

    async def _run(self, *, in_depth: bool) -> None:
        self._findings = []
        self._list.fill([])
        self._meter.show_share(0, 0)
        self._start.setEnabled(False)
        self._in_depth.setEnabled(False)
        self._busy.show()
        try:
            await self._session.on_kernel(self._examine(in_depth=in_depth))
        finally:
            self._start.setEnabled(True)
            self._in_depth.setEnabled(True)
            self._busy.hide()
            self._copy.show()

    async def _examine(self, *, in_depth: bool) -> None:
        from banyan_desktop.app.maintenance.doctor import Doctor

        banyan = self._session.banyan
        doctor = Doctor(banyan.home, self._session.kernel.login_path, lambda: banyan)
        async for finding in (
            doctor.examine_connection(None, None, self._session.notify) if in_depth else doctor.examine()
        ):
            self._found.emit(finding, 0 if in_depth else len(doctor.names))

    def _add(self, finding: "Diagnosis", total: int) -> None:
        self._findings.append(finding)
        self._meter.show_share(len(self._findings), total)
        self._list.fill(map(_card, self._findings))

    def _copy_report(self) -> None:
        lines = [f"{one.name} ({one.state}): {one.detail} {one.remedy}".strip() for one in self._findings]
        self._session.copy("\n".join([f"Banyan {__version__}", *lines]))


def _card(finding: "Diagnosis") -> QWidget:
    mark, word = _STATES[finding.state]
    remedy = [Text(finding.remedy)] if finding.remedy else []
    words = column(Line(f"{finding.name}: {word}", "strong"), Text(finding.detail, tone="dim"), *remedy, gap=2)
    return row(Glyph(*mark), words, margin=10, surface="outline", top=True)
