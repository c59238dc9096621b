"""Hands a web page, a file or a folder to the desktop."""

from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QCursor, QDesktopServices, QGuiApplication
from PySide6.QtWidgets import QToolTip


def open_outside(place: str | Path) -> None:
    """Opens an address or a path. If no program takes it, it is copied, so that the click is never silent."""
    address = QUrl.fromLocalFile(str(place)) if isinstance(place, Path) else QUrl(place)
    if not QDesktopServices.openUrl(address):
        QGuiApplication.clipboard().setText(str(place))
        QToolTip.showText(QCursor.pos(), "No program here can open this, so its address was copied.")
