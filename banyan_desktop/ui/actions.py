"""Makes the window's actions and menus, and binds what they do."""

from collections.abc import Callable, Coroutine, Mapping
from typing import Any

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from banyan_desktop.ui.menus import MENUS, ActionSpec, Groups, Submenu
from banyan_desktop.ui.widgets.icons import icon


class Actions:
    def __init__(self, window: QMainWindow) -> None:
        self.all: dict[str, QAction] = {}
        # For slash commands, which get the text that follows them.
        self.slash_handlers: dict[str, Callable[[str], Coroutine[Any, Any, object]]] = {}
        for title, groups in MENUS.items():
            self._fill(window, window.menuBar().addMenu(title), groups)

    def __getitem__(self, key: str) -> QAction:
        return self.all[key]

    def bind(self, handlers: Mapping[str, Callable[[], object]], *, enabled: bool = True) -> None:
        for key, handler in handlers.items():
            self.all[key].triggered.connect(lambda _=False, handler=handler: handler())
            self.all[key].setEnabled(enabled)

    def allow(self, allowed: Mapping[str, object]) -> None:
        for key, enabled in allowed.items():
            self.all[key].setEnabled(bool(enabled))

    def _fill(self, window: QMainWindow, menu: QMenu, groups: Groups) -> None:
        for group in groups:
            menu.addSeparator()
            for entry in group:
                if isinstance(entry, Submenu):
                    self._fill(window, menu.addMenu(entry.title), entry.groups)
                else:
                    menu.addAction(self.all.setdefault(entry.key, _make_action(window, entry)))


def _make_action(window: QMainWindow, spec: ActionSpec) -> QAction:
    action = QAction(spec.text, window)
    action.setIconText(spec.text.rstrip("…"))
    action.setShortcut(QKeySequence(spec.keys))
    action.setAutoRepeat(False)
    action.setEnabled(False)
    action.setData(spec.icon)
    if spec.icon:
        action.setIcon(icon(spec.icon, "dim"))
    return action
