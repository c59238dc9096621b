"""Settings for running goals: the sandbox's state, autonomy, workers and limits."""

from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QButtonGroup, QFrame, QVBoxLayout

from banyan_desktop.app import wording
from banyan_desktop.settings.config import MAX_WORKERS, Autonomy, Settings
from banyan_desktop.ui.session import Refresh, Session
from banyan_desktop.ui.widgets.controls import Field, Number, labelled, radio
from banyan_desktop.ui.widgets.layout import Part, Slot, arrange, card, remark, row, section
from banyan_desktop.ui.widgets.text import Text

_LIMITS = (
    {"attempts": "Attempts at a task", "command_seconds": "Seconds for a command or check"},
    {"task_steps": "Steps of a task", "task_seconds": "Seconds of a task", "task_tokens": "Tokens of a task"},
    {"goal_steps": "Steps of a goal", "goal_seconds": "Seconds of work in a goal", "goal_tokens": "Tokens of a goal"},
)
_SANDBOXED = (
    "Commands and checks run in a sandbox. They can write only to their own copy of the folder, cannot see your "
    "credentials, and have no network unless it is granted."
)
_SET_UP = (
    "Installs dependencies in each task's copy of the folder, such as “npm ci”. It is needed where Banyan cannot "
    "share the installed ones, as on this computer."
)


class RunningSettings(QFrame):
    def __init__(self, session: Session) -> None:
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
        self._set_up = Field("Set-up command", face="mono")
        self._set_up_part = labelled(self._set_up, _SET_UP, name="Set-up command for this project")
        group = QButtonGroup(self)
        for level, button in self._levels.items():
            group.addButton(button)
            button.clicked.connect(partial(self._set_level, level))
        for key, number in self._limits.items():
            number.valueChanged.connect(partial(self._set_limit, key))
        self._workers.valueChanged.connect(self._set_workers)
        self._set_up.editingFinished.connect(self._save_set_up)
        first, *others = ([labelled(self._limits[key]) for key in line] for line in _LIMITS)
        parts: list[Part] = [
            *(section("Sandbox"), self._sandbox),
            *(section("Autonomy"), card(*self._levels.values(), surface="outline", gap=4), self._overridden),
            Text("No level merges into your folder: that is always your choice.", tone="dim"),
            *(section("Workers and limits"), row(labelled(self._workers), *first), *(row(*line) for line in others)),
            *(8, self._set_up_part),
        ]
        arrange(QVBoxLayout(self), parts)
        self._overridden.hide()
        Refresh(session, self, self._load, session.settings_changed, session.focus_changed)

    async def _load(self) -> None:
        banyan, project = self._session.banyan, self._session.project
        settings, effective, sandbox = await self._session.call(
            lambda: (banyan.settings.load(), banyan.effective_settings(), banyan.sandbox)
        )
        if self._sandbox.is_news(sandbox):
            problem = f"There is no sandbox, so commands and checks can touch anything you can. {sandbox.problem}"
            state = (
                remark("shield-check", _SANDBOXED, "accent")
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
        self._set_up_part.setVisible(project is not None and sandbox.kind != "bubblewrap")
        if not self._set_up.hasFocus():
            self._set_up.setText(settings.setup_commands.get(str(project), ""))

    def _set_level(self, level: Autonomy, _: bool = True) -> None:
        self._session.configure(lambda settings: setattr(settings, "autonomy", level))

    def _set_workers(self, value: int) -> None:
        self._session.configure(lambda settings: setattr(settings, "workers", value))

    def _set_limit(self, key: str, value: int) -> None:
        self._session.configure(lambda settings: setattr(settings.limits, key, value))

    def _save_set_up(self) -> None:
        project, command = str(self._session.project), self._set_up.text().strip()

        def edit(settings: Settings) -> None:
            settings.setup_commands.pop(project, None)
            settings.setup_commands |= {project: command} if command else {}

        self._session.configure(edit)
