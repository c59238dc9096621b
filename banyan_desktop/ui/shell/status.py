"""The status bar. A missing sandbox is said here all the time, in red."""

from functools import partial

from PySide6.QtCore import QTimer, SignalInstance
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QStatusBar

from banyan_desktop.app.views import wording
from banyan_desktop.kernel.budget.budgets import amount
from banyan_desktop.settings.config import Autonomy, Settings
from banyan_desktop.text import plural
from banyan_desktop.ui.actions import Actions
from banyan_desktop.ui.session import Refresh, WindowSession
from banyan_desktop.ui.widgets.controls import Button
from banyan_desktop.ui.widgets.icons import icon
from banyan_desktop.ui.widgets.text import restyle, tooltip

_ASKS = {
    Autonomy.ASK: "Asks before everything",
    Autonomy.CONSERVATIVE: "Asks before edits",
    Autonomy.BALANCED: "Asks for plans and network",
    Autonomy.AUTO_ACCEPT: "Approves plans itself",
    Autonomy.YOLO: "Asks only before merging",
}


class StatusBar(QStatusBar):
    def __init__(self, session: WindowSession, actions: Actions, model_changed: SignalInstance) -> None:
        super().__init__()
        self._session = session
        self._settings: Settings | None = None
        self.setSizeGripEnabled(False)
        to_running = partial(session.go, "settings", "running")
        self._sandbox = Button("Trying the sandbox…", to_running, "shield", "quiet")
        self._autonomy = Button("", to_running, look="quiet")
        self._workers = Button("", to_running, look="quiet")
        self._memory = Button("", partial(session.go, "settings", "memory"), look="quiet")
        keys = actions["palette"].shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        for button in (self._sandbox, self._autonomy, self._workers):
            self.addWidget(button)
        self._today = Button("", partial(session.go, "activity", "spend"), look="quiet")
        self.addPermanentWidget(self._memory)
        self.addPermanentWidget(self._today)
        self.addPermanentWidget(Button(f"{keys} finds anything", actions["palette"].trigger, look="quiet"))
        self._embedding = QTimer(self, singleShot=True, interval=1000)
        Refresh(session, self, self._load_work, session.settings_changed, session.focus_changed)
        Refresh(session, self, self._load_today, session.work_changed, session.settings_changed)
        session.streamed.connect(self._show_workers)
        changes = (session.settings_changed, session.memory_changed, model_changed, self._embedding.timeout)
        Refresh(session, self, self._load_memory, *changes)

    async def _load_work(self) -> None:
        banyan = self._session.banyan
        self._settings = settings = await self._session.call(banyan.effective_settings, None, self._session.project)
        self._autonomy.relabel(_ASKS[settings.autonomy])
        self._show_workers()
        sandbox = await self._session.call(lambda: banyan.sandbox)
        self._sandbox.setIcon(icon("shield-check", "accent") if sandbox.working else icon("shield-warning", "failed"))
        self._sandbox.relabel("Sandbox on, network off" if sandbox.working else "No sandbox")
        self._sandbox.setToolTip(tooltip(sandbox.problem))
        restyle(self._sandbox, "tone", "dim" if sandbox.working else "failed")

    async def _load_today(self) -> None:
        spending = self._session.banyan.spending
        days, caps = await self._session.call(lambda: (spending.by("day", 1), spending.today()))
        used = days[-1].usage.usd if days else None
        self._today.relabel(
            f"Today {amount('usd', used) if used else wording.tokens(round(caps[0].spent)) + ' tokens'}"
            + (wording.ESTIMATED if caps[0].estimated else "")
        )
        self._today.setToolTip(tooltip("\n".join(map(wording.against, caps))))
        restyle(self._today, "tone", "needs_you" if any(cap.nearly_spent for cap in caps) else "dim")

    def _show_workers(self) -> None:
        if self._settings:
            agents = plural(self._settings.workers, "agent")
            self._workers.relabel(f"{self._session.kernel.busy_workers} of {agents} at work")

    async def _load_memory(self) -> None:
        memory = self._session.banyan.memory
        total, info = await self._session.call(lambda: (memory.count(), memory.embedder_info()))
        if info.problem:
            state = "indexing has stopped"
        elif info.pending:
            state = f"{1 - info.pending / max(info.passages, info.pending):.0%} indexed"
        else:
            state = "searched by words" if info.hashing else "ready to search"
        self._memory.relabel(f"{plural(total, 'memory', 'memories')}, {state}")
        self._memory.setToolTip(tooltip(info.problem or info.notice))
        restyle(self._memory, "tone", "needs_you" if info.problem else "dim")
        if info.pending or info.problem:
            self._embedding.start()
