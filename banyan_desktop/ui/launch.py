"""Starts the window. In order: Qt, the data folder, any window already open, the first paint, then the rest."""

import asyncio
import os
import signal
import sys
import threading
from pathlib import Path

from PySide6.QtWidgets import QApplication, QWidget

from banyan_desktop.app.banyan import Banyan
from banyan_desktop.app.error_log import logging_errors
from banyan_desktop.errors import BanyanError, ConfigurationError
from banyan_desktop.settings.paths import data_folder
from banyan_desktop.ui.instance import Instance
from banyan_desktop.ui.session import Session
from banyan_desktop.ui.theme import SYSTEM, apply_theme, load_theme
from banyan_desktop.ui.tray import application_icon
from banyan_desktop.ui.widgets.dialogs import Form
from banyan_desktop.ui.widgets.text import Text
from banyan_desktop.ui.window import Window


def launch(path: str | None, *, hidden: bool = False) -> int:
    """`path` is a folder to work in, a plan file, or a file to import."""
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        print("There is no display for the window. “banyan --help” lists what works in a terminal.", file=sys.stderr)
        return ConfigurationError.exit_code
    import qasync

    application = QApplication(["banyan-desktop"])
    application.setApplicationName("Banyan")
    application.setDesktopFileName("banyan-desktop")
    application.setWindowIcon(application_icon())
    application.setStyle("Fusion")
    application.setQuitOnLastWindowClosed(False)
    with qasync.QEventLoop(application) as loop:
        asyncio.set_event_loop(loop)
        code: int = loop.run_until_complete(
            _live(application, path and os.path.abspath(os.path.expanduser(path)), hidden)
        )
    return code


def open_window(banyan: Banyan, path: str | None, *, hidden: bool = False) -> Window:
    """Needs a running loop."""
    window = Window(Session(banyan))
    if hidden:
        window.start_hidden()
    else:
        window.show()
    window.session.spawn(window.start(Path(path) if path else None))
    return window


async def _live(application: QApplication, path: str | None, hidden: bool) -> int:
    try:
        banyan = Banyan()
        instance = Instance(banyan.home)
        if not instance.claim_or_hand_over(None if hidden and not path else path or ""):
            return 0
    except (BanyanError, OSError) as error:
        print(error, file=sys.stderr)
        apply_theme(application, load_theme(data_folder(), SYSTEM))
        owner = QWidget()
        await Form(owner, "Banyan cannot start", "Quit", Text(str(error)), leave="").run()
        return error.exit_code if isinstance(error, BanyanError) else ConfigurationError.exit_code
    with logging_errors(banyan.home, lambda: list(banyan.secrets.seen)):
        window = open_window(banyan, path, hidden=hidden)
        _report_stray_errors(window.session)
        instance.summoned.connect(window.summon)
        ended: asyncio.Queue[int] = asyncio.Queue()
        window.quitting.connect(lambda: ended.put_nowait(0))
        if sys.platform != "win32":
            for number in (signal.SIGINT, signal.SIGTERM):
                asyncio.get_running_loop().add_signal_handler(number, ended.put_nowait, 128 + number)
        code = await ended.get()
        instance.stop_listening()
        await window.shut_down()
        instance.release()
    return code


def _report_stray_errors(session: Session) -> None:
    loop = asyncio.get_running_loop()

    def report(error: BaseException | None) -> None:
        if error and not loop.is_closed():
            loop.call_soon_threadsafe(session.report, error)

    sys.excepthook = lambda _, error, __: report(error)
    threading.excepthook = lambda details: report(details.exc_value)
    loop.set_exception_handler(lambda _, context: report(context.get("exception")))
