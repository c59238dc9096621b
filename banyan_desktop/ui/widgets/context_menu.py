"""Gives a list a menu for the row under the pointer, or with the Menu key for the current one."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QModelIndex, QPoint, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QAbstractItemView, QMenu

from banyan_desktop.ui.widgets.text import caption

# One of the window's actions, or a label with what it does.
Entry = QAction | tuple[str, Callable[[], object]]


def add_context_menu(view: QAbstractItemView, entries: Callable[[QModelIndex], Sequence[Entry]]) -> None:
    """Gives a list a menu. The row is selected first, so that the window's actions are about it."""

    def show(point: QPoint) -> None:
        index = view.indexAt(point)
        if not index.flags() & Qt.ItemFlag.ItemIsSelectable:
            return
        view.setCurrentIndex(index)
        menu = QMenu(view)
        menu.aboutToHide.connect(menu.deleteLater)
        for entry in entries(index):
            if isinstance(entry, QAction):
                menu.addAction(entry)
            else:
                menu.addAction(caption(entry[0]), entry[1])
        menu.popup(view.viewport().mapToGlobal(point))

    view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
    view.customContextMenuRequested.connect(show)
