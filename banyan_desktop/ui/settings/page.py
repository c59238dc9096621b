"""Settings. Every change is saved as it is made."""

from PySide6.QtWidgets import QFrame, QStackedWidget, QVBoxLayout, QWidget

from banyan_desktop.ui.actions import Actions
from banyan_desktop.ui.memory.operations.transfers import Transfers
from banyan_desktop.ui.session import WindowSession
from banyan_desktop.ui.settings.desktop import DesktopSettings
from banyan_desktop.ui.settings.diagnostics import Diagnostics
from banyan_desktop.ui.settings.extensions import ExtensionSettings
from banyan_desktop.ui.settings.machines import MachineSettings
from banyan_desktop.ui.settings.memory.access import AccessSettings
from banyan_desktop.ui.settings.memory.clients import ClientSettings
from banyan_desktop.ui.settings.memory.learning import LearningSettings
from banyan_desktop.ui.settings.memory.packs import PackSettings
from banyan_desktop.ui.settings.memory.retention import RetentionSettings
from banyan_desktop.ui.settings.memory.search import SearchSettings
from banyan_desktop.ui.settings.models.connections import ModelSettings
from banyan_desktop.ui.settings.models.embedded import Download
from banyan_desktop.ui.settings.project import ProjectSettingsPane
from banyan_desktop.ui.settings.running import RunningSettings
from banyan_desktop.ui.settings.sections import ADVANCED, EVERYDAY
from banyan_desktop.ui.widgets.layout import Panes, Sheet, arrange, column, narrow
from banyan_desktop.ui.widgets.lists import Row, RowList
from banyan_desktop.ui.widgets.text import Line


class SettingsPage(QFrame):
    def __init__(self, session: WindowSession, actions: Actions, download: Download, transfers: Transfers) -> None:
        super().__init__()
        bodies: dict[str, QWidget] = {
            "models": ModelSettings(session, download),
            "running": RunningSettings(session),
            "memory": column(
                SearchSettings(session, actions, transfers), LearningSettings(session, actions, transfers), gap=16
            ),
            "clients": ClientSettings(session),
            "keeping": RetentionSettings(session, actions),
            "desktop": DesktopSettings(session, actions),
            "project": ProjectSettingsPane(session),
            "extensions": ExtensionSettings(session),
            "machines": MachineSettings(session),
            "access": AccessSettings(session),
            "packs": PackSettings(session, actions),
            "diagnostics": Diagnostics(session),
        }
        self._sheets = {key: Sheet(narrow(body, 760), margin=20) for key, body in bodies.items()}
        self._list, self._stack = RowList("Sections"), QStackedWidget()
        self._list.fill([*EVERYDAY, Row("", "Advanced"), *ADVANCED], "models")
        for sheet in self._sheets.values():
            self._stack.addWidget(sheet)
        left = column(Line("Settings", "title"), self._list, margin=16, gap=12)
        left.setMinimumWidth(196)
        arrange(QVBoxLayout(self), [Panes(session.layout, "settings", [(left, 200), (self._stack, 1030)])])
        self._list.chosen.connect(self.reveal)
        self.setFocusProxy(self._list)

    def reveal(self, item: str) -> None:
        if item:
            self._list.select(item)
            self._stack.setCurrentWidget(self._sheets[item])
