"""The top-level window. It remembers its place, and reports closing and drops."""

from pathlib import Path
from typing import cast

from PySide6.QtCore import QByteArray, QSettings, QSize, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QMainWindow


class MainWindow(QMainWindow):
    close_requested = Signal()
    # The desktop session is ending.
    session_ending = Signal()
    dropped = Signal(list)

    def __init__(self, home: Path) -> None:
        super().__init__()
        self.saved_layout = QSettings(str(home / "window.ini"), QSettings.Format.IniFormat, self)
        self.setWindowTitle("Banyan")
        self.setAcceptDrops(True)
        self.setMinimumSize(1024, 640)
        # The size leaves out the title bar, which would push the status bar off a small screen.
        self.resize((self.screen().availableSize() - QSize(16, 48)).boundedTo(QSize(1440, 880)))
        if isinstance(geometry := self.saved_layout.value("geometry"), QByteArray):
            self.restoreGeometry(geometry)

    def save_geometry(self) -> None:
        if self.isVisible():
            self.saved_layout.setValue("geometry", self.saveGeometry())

    def closeEvent(self, event: QCloseEvent) -> None:
        self.save_geometry()
        # Logging out must not wait for an answer, and goals go on at the next start.
        if cast(QGuiApplication, QGuiApplication.instance()).isSavingSession():
            self.session_ending.emit()
        else:
            event.ignore()
            self.close_requested.emit()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(_paths(event)))

    def dropEvent(self, event: QDropEvent) -> None:
        self.dropped.emit(_paths(event))


def _paths(event: QDropEvent) -> list[Path]:
    return [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
