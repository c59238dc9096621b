"""The journal, the audit log, the spending and the disk of all projects."""

from PySide6.QtWidgets import QFrame, QStackedWidget, QVBoxLayout, QWidget

from banyan_desktop.ui.activity.audit import AuditView
from banyan_desktop.ui.activity.journal import JournalView
from banyan_desktop.ui.activity.spend import DiskView, SpendView
from banyan_desktop.ui.session import WindowSession
from banyan_desktop.ui.widgets.controls import Pills
from banyan_desktop.ui.widgets.layout import arrange, row
from banyan_desktop.ui.widgets.text import Line


class ActivityPage(QFrame):
    def __init__(self, session: WindowSession) -> None:
        super().__init__()
        self._views: dict[str, QWidget] = {
            "journal": JournalView(session),
            "audit": AuditView(session),
            "spend": SpendView(session),
            "disk": DiskView(session),
        }
        self._tabs, self._stack = Pills({key: key.capitalize() for key in self._views}), QStackedWidget()
        for view in self._views.values():
            self._stack.addWidget(view)
        heading = row(Line("Activity", "title", fixed=True), 8, self._tabs, None)
        arrange(QVBoxLayout(self), [heading, self._stack], margin=16, gap=12)
        self._tabs.chosen.connect(self.reveal)
        self.setFocusProxy(self._tabs.buttons["journal"])

    def reveal(self, item: str) -> None:
        if item:
            self._tabs.choose(item)
            self._stack.setCurrentWidget(self._views[item])
