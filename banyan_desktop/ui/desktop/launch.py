"""Starts Qt, and hands over to a window that is open already before the rest of Banyan is imported."""

import builtins
import gc
import os
import sys

from PySide6.QtWidgets import QApplication

from banyan_desktop.app.desktop.heap import share_one_heap
from banyan_desktop.errors import BanyanError, ConfigurationError
from banyan_desktop.settings.paths import data_folder
from banyan_desktop.ui import PLAIN_IMPORT
from banyan_desktop.ui.desktop.instance import Instance

_MANY_MODULES, _OLDEST_GENERATION = 50, 2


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
    _freeze_imports()
    # WORKAROUND: PySide reads and keeps the source of each module that is imported after it, to look for
    # `from __feature__`. That costs a fifth of the start and 16 MB, and there is no switch for it.
    builtins.__import__ = PLAIN_IMPORT


def _freeze_imports() -> None:
    """Keeps full collections from walking imported libraries again and again, which stalls the window."""
    frozen = 0

    def after_collection(phase: str, details: dict[str, int]) -> None:
        nonlocal frozen
        was_full = phase == "stop" and details["generation"] == _OLDEST_GENERATION
        if was_full and len(sys.modules) > frozen + _MANY_MODULES:
            frozen = len(sys.modules)
            gc.freeze()

    gc.callbacks.append(after_collection)
