"""Settings for running goals: the sandbox's state, autonomy, caps, workers and limits."""

from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QButtonGroup, QFrame, QVBoxLayout, QWidget

from banyan_desktop.app.goals.spending import read_amount
from banyan_desktop.app.views import wording
from banyan_desktop.kernel.state.limits import MAX_DEPTH
from banyan_desktop.settings.config import MAX_WORKERS
from banyan_desktop.settings.connections import Price
from banyan_desktop.ui.session import Refresh, WindowSession
from banyan_desktop.ui.settings.sandbox_access import SandboxAccess
from banyan_desktop.ui.settings.web_search import WebSearchRow
from banyan_desktop.ui.widgets.controls import Button, Collapsible, Field, Number, check_box, labelled, radio
from banyan_desktop.ui.widgets.layout import Part, Slot, arrange, card, column, remark, row, section
from banyan_desktop.ui.widgets.text import Text

_LIMITS = (
    {"attempts": "Attempts at a task", "command_seconds": "Seconds for a command or check"},
    {"task_steps": "Steps of a task", "task_seconds": "Seconds of a task", "task_tokens": "Tokens of a task"},
    {"goal_steps": "Steps of a goal", "goal_seconds": "Seconds of work in a goal", "goal_depth": "Levels of a goal"},
    {
        "turn_steps": "Steps of the assistant's turn",
        "conversation_tokens": "Tokens of a new conversation",
        "proof_seconds": "Seconds for proof experiments",
    },
)
_CAPS = {
    "goal_tokens": "Tokens for each goal",
    "goal_usd": "Dollars for each goal",
    "daily_tokens": "Tokens in a day",
    "daily_usd": "Dollars in a day",
}


class RunningSettings(QFrame):
    def __init__(self, session: WindowSession) -> None:
        super().__init__()
        self._session = session
        self._sandbox = Slot()
        self._levels = {
            level: radio(f"{level.capitalize()}: {text[0].lower()}{text[1:]}")
            for level, text in wording.AUTONOMY.items()
        }
        self._overridden = remark("info", "BANYAN_AUTONOMY in the environment overrides this choice.", "needs_you")
        self._workers = Number("Tasks that run at once", 1, MAX_WORKERS)
        self._limits = {key: Number(name, 1, 2**31 - 1) for line in _LIMITS for key, name in line.items()}
        self._limits["goal_depth"].setMaximum(MAX_DEPTH)
        self._limits["proof_seconds"].setMinimum(0)
        self._caps = {key: Field(name, hint="No cap" if key.endswith("usd") else "") for key, name in _CAPS.items()}
        self._prices = Slot()
        self._supervise = check_box("Let the planner answer agents' questions, and split tasks that keep failing")
        self._supervise.clicked.connect(lambda on: session.set_setting("supervise", on))
        for key, field in self._caps.items():
            field.editingFinished.connect(partial(self._set_cap, key))
        self._private = Field(
            "Private hosts that agents may fetch pages from", hint="Such as localhost:8000", face="mono"
        )
        self._private.editingFinished.connect(self._save_private_hosts)
        group = QButtonGroup(self)
        for level, button in self._levels.items():
            group.addButton(button)
            button.clicked.connect(lambda _=False, level=level: session.set_setting("autonomy", level))
        for key, number in self._limits.items():
            number.valueChanged.connect(partial(session.set_setting, f"limits.{key}"))
        self._workers.valueChanged.connect(partial(session.set_setting, "workers"))
        first, *others = ([labelled(self._limits[key]) for key in line] for line in _LIMITS)
        limits = [row(labelled(self._workers), *first), *(row(*line) for line in others)]
        parts: list[Part] = [
            *(section("Spending caps"), row(*map(labelled, self._caps.values())), self._prices, 8),
            *(
                section("What needs your approval"),
                card(*self._levels.values(), surface="outline", gap=4),
                self._overridden,
            ),
            *(Text("No level merges into your folder: that is always your choice.", tone="dim"), 8),
            *(section("Sandbox"), self._sandbox, SandboxAccess(session), 8),
            *(section("Web search"), WebSearchRow(session), 8),
            Collapsible("Agents at once, and other limits", column(*limits, self._supervise, labelled(self._private))),
        ]
        arrange(QVBoxLayout(self), parts)
        self._overridden.hide()
        Refresh(session, self, self._load, session.settings_changed, session.focus_changed)

    async def _load(self) -> None:
        banyan = self._session.banyan
        settings, effective, sandbox = await self._session.call(
            lambda: (banyan.settings.load(), banyan.effective_settings(), banyan.sandbox)
        )
        if self._sandbox.has_changed(sandbox):
            problem = f"{wording.NO_SANDBOX} {sandbox.problem}"
            state = (
                remark("shield-check", wording.SANDBOXED, "accent")
                if sandbox.working
                else remark("shield-warning", problem, "failed")
            )
            self._sandbox.fill([card(state, surface="outline" if sandbox.working else "failed")])
        self._levels[settings.autonomy].setChecked(True)
        self._overridden.setVisible(effective.autonomy != settings.autonomy)
        numbers = {self._workers: settings.workers} | {
            number: getattr(settings.limits, key) for key, number in self._limits.items()
        }
        for number, value in numbers.items():
            if not number.hasFocus():
                with QSignalBlocker(number):
                    number.setValue(min(round(value), number.maximum()))
        for key, field in self._caps.items():
            if not field.hasFocus():
                field.setText(f"{cap:,.15g}" if (cap := getattr(settings.limits, key)) else "")
        if not self._private.hasFocus():
            self._private.setText(" ".join(settings.private_hosts))
        self._supervise.setChecked(settings.supervise)
        if self._prices.has_changed(settings.prices):
            self._prices.fill(map(self._price_row, settings.prices, settings.prices.values()))

    def _price_row(self, model: str, price: Price) -> QWidget:
        text = f"{model} costs ${price.input:g} in and ${price.output:g} out, for a million tokens."
        forget = partial(self._session.configure, lambda settings: settings.prices.pop(model, None))
        return row(Text(text, tone="dim"), Button("Forget this price", forget, look="link"))

    def _set_cap(self, key: str) -> None:
        typed, unit = self._caps[key].text().strip() or "0", key.partition("_")[2]
        self._session.configure(lambda settings: setattr(settings.limits, key, read_amount(unit, typed)))

    def _save_private_hosts(self) -> None:
        words = self._private.text().lower().replace(",", " ").split()
        hosts = [word.rpartition("://")[2].partition("/")[0] for word in words]
        self._session.set_setting("private_hosts", hosts)
