"""Starts Qt, and hands over to a window that is open already before the rest of Banyan is imported."""

import builtins
import gc
import os
import sys

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from banyan_desktop.app.desktop.heap import share_one_heap
from banyan_desktop.errors import BanyanError, ConfigurationError
from banyan_desktop.settings.paths import data_folder
from banyan_desktop.ui import PLAIN_IMPORT
from banyan_desktop.ui.desktop.instance import Instance


def launch(path: str | None, *, hidden: bool = False) -> int:
    """Runs the window and returns the exit code. `path` is a folder to work in, a plan file, or a file to import."""
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        print("There is no display for the window. “banyan --help” lists what works in a terminal.", file=sys.stderr)
        return ConfigurationError.exit_code
    share_one_heap()
    application = QApplication(["banyan-desktop", "-style", "Fusion"])
    application.setApplicationName("Banyan")
    application.setDesktopFileName("banyan-desktop")
    application.setQuitOnLastWindowClosed(False)
    if path:
        path = os.path.abspath(os.path.expanduser(path))
    instance = Instance(data_folder())
    try:
        if not instance.claim_or_hand_over(path or (None if hidden else "")):
            return 0
    except BanyanError as error:
        from banyan_desktop.ui.desktop.application import show_startup_error

        return show_startup_error(application, error)
    tune_interpreter()
    from banyan_desktop.ui.desktop.application import run_window

    return run_window(application, instance, path, hidden=hidden)


def tune_interpreter() -> None:
    """Sets the interpreter up for a window that runs beside agents. Call it after Qt is imported."""
    # One repaint needs the interpreter hundreds of times, and each time waits for a busy thread to hand it over.
    sys.setswitchinterval(0.00005)
    # What start-up imports lives as long as the window, and each full collection would walk it all again.
    QTimer.singleShot(0, gc.freeze)
    # WORKAROUND: PySide reads and keeps the source of each module that is imported after it, to look for
    # `from __feature__`. That costs a fifth of the start and 16 MB, and there is no switch for it.
    builtins.__import__ = PLAIN_IMPORT
