"""Settings for the window's look, and for how Banyan lives on the desktop."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QFrame, QSystemTrayIcon, QVBoxLayout

from banyan_desktop.app.desktop import launcher
from banyan_desktop.ui.actions import Actions
from banyan_desktop.ui.session import Refresh, WindowSession
from banyan_desktop.ui.settings.themes import ThemeGallery, read_themes
from banyan_desktop.ui.widgets.controls import ActionButton, Button, Field, check_box, labelled
from banyan_desktop.ui.widgets.layout import arrange, card, row, section
from banyan_desktop.ui.widgets.text import Text

_EDITOR = "The command that opens a result's file. It may hold {file} and {line}."
_SWITCHES = {
    "notifications": "Notify me of requests, finished goals and failures",
    "close_to_tray": "Keep running in the tray when the window is closed",
    "keep_awake": "Keep the computer awake while agents work",
}


class DesktopSettings(QFrame):
    def __init__(self, session: WindowSession, actions: Actions) -> None:
        super().__init__()
        self._session = session
        self._theme = ThemeGallery()
        self._editor = Field("Editor", hint="The first known one that is installed", face="mono")
        self._editor.editingFinished.connect(lambda: session.set_setting("editor", self._editor.text().strip()))
        self._switches = {key: check_box(text) for key, text in _SWITCHES.items()}
        self._login = check_box("Start Banyan when I log in")
        self._no_tray = Text("This desktop has no tray, so closing the window quits.", tone="dim")
        self._install = Button(
            "Add Banyan to the applications menu", lambda: session.spawn(self._change(launcher.install))
        )
        hint = f"Your own themes go in {session.banyan.home / 'themes'}, as files of twelve colours."
        zoom = row(*(ActionButton(actions[key]) for key in ("zoom_in", "zoom_out", "zoom_reset")), None)
        behaviour = card(*self._switches.values(), self._login, self._no_tray, surface="outline", gap=4)
        parts = (section("Theme"), self._theme, Text(hint, "small", "dim"), zoom, section("On the desktop"), behaviour)
        arrange(QVBoxLayout(self), [*parts, labelled(self._editor, _EDITOR), row(self._install, None)])
        self._install.hide()
        self._no_tray.hide()
        self._theme.chosen.connect(partial(session.set_setting, "theme"))
        for key, box in self._switches.items():
            box.clicked.connect(lambda on, key=key: session.set_setting(key, on))
        self._login.clicked.connect(self._set_login)
        self._refresh = Refresh(session, self, self._load, session.settings_changed)

    async def _load(self) -> None:
        banyan = self._session.banyan
        settings, themes, installed, at_login = await self._session.call(
            lambda: (
                banyan.settings.load(),
                read_themes(banyan.home),
                launcher.is_installed(),
                launcher.starts_at_login(),
            )
        )
        self._theme.present(themes, settings.theme)
        for key, box in self._switches.items():
            box.setChecked(getattr(settings, key))
        if not self._editor.hasFocus():
            self._editor.setText(settings.editor)
        self._login.setChecked(at_login)
        self._install.setVisible(not installed)
        self._no_tray.setVisible(not QSystemTrayIcon.isSystemTrayAvailable())

    def _set_login(self) -> None:
        self._session.spawn(self._change(partial(launcher.set_start_at_login, self._login.isChecked())))

    async def _change(self, change: Callable[[], object]) -> None:
        try:
            await self._session.call(change)
        finally:
            self._refresh.request()
