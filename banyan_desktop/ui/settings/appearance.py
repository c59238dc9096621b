"""Settings for the look of the window."""

from PySide6.QtWidgets import QFrame, QVBoxLayout

from banyan_desktop.ui.session import Refresh, Session
from banyan_desktop.ui.theme import SYSTEM, theme_files
from banyan_desktop.ui.widgets.controls import Choice, labelled
from banyan_desktop.ui.widgets.layout import arrange, section


class AppearanceSettings(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._theme = Choice("Theme")
        hint = f"Your own themes go in {session.banyan.home / 'themes'}, as files of twelve colours."
        arrange(QVBoxLayout(self), [section("Appearance"), labelled(self._theme, hint)])
        self._theme.activated.connect(self._save)
        Refresh(session, self, self._load, session.settings_changed)

    async def _load(self) -> None:
        banyan = self._session.banyan
        settings, files = await self._session.call(lambda: (banyan.settings.load(), theme_files(banyan.home)))
        self._theme.offer({SYSTEM: "Follow the system"} | {key: key.replace("-", " ").capitalize() for key in files})
        self._theme.choose(settings.theme)

    def _save(self) -> None:
        theme = self._theme.value
        self._session.configure(lambda settings: setattr(settings, "theme", theme))
