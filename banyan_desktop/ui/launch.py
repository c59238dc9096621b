"""Starts the window. In order: Qt, the data folder, the theme, the first paint, and only then the project and goals."""

import asyncio
import os
import signal
import sys

from PySide6.QtWidgets import QApplication, QWidget

from banyan_desktop.app.banyan import Banyan
from banyan_desktop.errors import BanyanError, ConfigurationError
from banyan_desktop.settings.paths import data_folder
from banyan_desktop.ui.session import Session
from banyan_desktop.ui.theme import SYSTEM, apply_theme, load_theme
from banyan_desktop.ui.widgets.dialogs import Form
from banyan_desktop.ui.widgets.text import Text
from banyan_desktop.ui.window import Window


def launch(folder: str | None) -> int:
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        raise ConfigurationError("There is no display for the window. “banyan --help” lists what works in a terminal.")
    import qasync

    application = QApplication(["banyan"])
    application.setApplicationName("Banyan")
    application.setStyle("Fusion")
    application.setQuitOnLastWindowClosed(False)
    with qasync.QEventLoop(application) as loop:
        asyncio.set_event_loop(loop)
        code: int = loop.run_until_complete(_live(application, folder))
    return code


def open_window(banyan: Banyan, folder: str | None) -> Window:
    """Needs a running loop."""
    window = Window(Session(banyan))
    try:
        window.use_theme(banyan.settings.load().theme)
    except BanyanError:
        # The window says what is wrong once it shows.
        window.use_theme(SYSTEM)
    window.show()
    window.session.spawn(window.session.start(folder))
    return window


async def _live(application: QApplication, folder: str | None) -> int:
    try:
        banyan = Banyan()
    except BanyanError as error:
        await _refuse(application, error)
        return error.exit_code
    window = open_window(banyan, folder)
    loop = asyncio.get_running_loop()
    ended: asyncio.Queue[int] = asyncio.Queue()
    window.closed.connect(lambda: ended.put_nowait(0))
    for number in (signal.SIGINT, signal.SIGTERM):
        if sys.platform != "win32":
            loop.add_signal_handler(number, ended.put_nowait, 128 + number)
    code = await ended.get()
    window.close()
    await window.session.close()
    return code


async def _refuse(application: QApplication, error: BanyanError) -> None:
    print(error, file=sys.stderr)
    apply_theme(application, load_theme(data_folder(), SYSTEM))
    owner = QWidget()
    await Form(owner, "Banyan cannot start", "Quit", Text(str(error)), leave="").run()
