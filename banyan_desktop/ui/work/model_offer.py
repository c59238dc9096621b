"""Offers a model while none is ready: the best that is at hand first, and then every other way to get one."""

from PySide6.QtWidgets import QFrame, QVBoxLayout, QWidget

from banyan_desktop.app.setup import discovery
from banyan_desktop.app.setup.discovery import DiscoveredService
from banyan_desktop.settings.connections import presets
from banyan_desktop.ui.session import Refresh, WindowSession
from banyan_desktop.ui.settings.models.connection_form import ConnectionForm
from banyan_desktop.ui.settings.models.embedded import Download, EmbeddedPanel
from banyan_desktop.ui.widgets.controls import Button, Collapsible, Dropdown, Pills
from banyan_desktop.ui.widgets.icons import Glyph
from banyan_desktop.ui.widgets.layout import Slot, arrange, item, row
from banyan_desktop.ui.widgets.text import Line, Text

_KINDS = {"embedded": "On this computer", "local": "A local server", "hosted": "An API key"}
_LOST = "Your goals and memories are safe. Get the model again, or choose another."


class ModelOffer(QFrame):
    def __init__(self, session: WindowSession, download: Download) -> None:
        super().__init__()
        self._session, self._download = session, download
        self._title, self._lead, self._found = Line(face="strong"), Text(tone="dim"), Slot()
        self._kinds, self._forms, ways = Pills(_KINDS, "wide"), dict[str, QWidget](), QFrame()
        self._form_place = QVBoxLayout(ways)
        arrange(self._form_place, [self._kinds], gap=12)
        self._others = Collapsible("Other ways: the embedded model, another server, an API key", ways)
        self._others.hide()
        self.setProperty("surface", "outline")
        arrange(QVBoxLayout(self), [row(Glyph("cpu"), self._title), self._lead, self._found, self._others], margin=12)
        self._kinds.chosen.connect(self._show_kind)
        self._show_kind(self._kinds.value)
        Refresh(session, self, self._look_around, on_show=True)

    def present(self, *, lost: bool) -> None:
        """Shows the offer. `lost` means that the chosen model cannot be used now."""
        self._title.setText("Your model is not ready" if lost else "Choose a model")
        self._lead.setText(_LOST if lost else "You can change this in Settings. Searching your notes needs none.")

    async def _look_around(self) -> None:
        session = self._session
        known, _ = await session.call(presets, session.banyan.home)
        found = await session.on_kernel(discovery.find_at_hand(known))
        if self._found.has_changed(found):
            self._found.fill(self._offer(one, is_best=one is found[0]) for one in found)
            self._others.fold.setVisible(bool(found))
            if self._others.is_open == bool(found):
                self._others.toggle()
            self._others.show()

    def _offer(self, found: DiscoveredService, *, is_best: bool) -> QWidget:
        label, controls = found.preset.label, list[QWidget]()
        about = f"Your key is in {found.variable}. What you ask about is sent to {label}, which charges for it."
        models = Dropdown(f"Model of {label}", {name: name for name in found.models})
        if found.models:
            about = "It is running on this computer."
            models.setMinimumWidth(180)
            controls.append(models)

        def use() -> None:
            self._session.spawn(self._use(found, models.value))

        controls.append(Button(f"Use {label}", use, look="primary" if is_best else "plain"))
        return item(
            "hard-drives" if found.models else "key", f"{label}, recommended" if is_best else label, about, *controls
        )

    async def _use(self, found: DiscoveredService, model: str) -> None:
        self._found.setEnabled(False)
        try:
            model = await self._session.on_kernel(discovery.use(self._session.banyan.connections, found, model))
        finally:
            self._found.setEnabled(True)
        self._session.notify(f"Now using {model}.")

    def _show_kind(self, kind: str) -> None:
        if kind not in self._forms:
            if kind == "embedded":
                self._forms[kind] = EmbeddedPanel(self._session, self._download)
            else:
                self._forms[kind] = ConnectionForm(self._session, local=kind == "local").with_own_button()
            self._form_place.addWidget(self._forms[kind])
        for name, form in self._forms.items():
            form.setVisible(name == kind)
