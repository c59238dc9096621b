"""Settings for language models: the saved connections, and the embedded model."""

from functools import partial

from PySide6.QtWidgets import QFrame, QVBoxLayout, QWidget

from banyan_desktop.app.banyan import Banyan
from banyan_desktop.app.setup.connections import FROM_ENVIRONMENT, ChosenConnection
from banyan_desktop.settings.connections import EMBEDDED
from banyan_desktop.ui.session import Refresh, WindowSession
from banyan_desktop.ui.settings.models.connection_form import ConnectionForm
from banyan_desktop.ui.settings.models.embedded import Download, EmbeddedPanel
from banyan_desktop.ui.settings.models.model_facts import ModelFactsSettings
from banyan_desktop.ui.widgets.controls import Button, icon_button
from banyan_desktop.ui.widgets.dialogs import Form, confirm
from banyan_desktop.ui.widgets.icons import Glyph
from banyan_desktop.ui.widgets.layout import Slot, arrange, card, column, remark, row, section
from banyan_desktop.ui.widgets.text import Line, Text


class ModelSettings(QFrame):
    def __init__(self, session: WindowSession, download: Download) -> None:
        super().__init__()
        self._session = session
        self._connections = Slot()
        add = row(Button("Add a connection…", partial(self._edit, None), "plus"), None)
        about = Text("A change applies when a goal is next planned, started or resumed.", tone="dim")
        embedded = card(EmbeddedPanel(session, download), surface="outline")
        parts = [section("Connections"), self._connections, add, about, section("Embedded model"), embedded]
        arrange(QVBoxLayout(self), [*parts, ModelFactsSettings(session)])
        Refresh(session, self, self._load, session.settings_changed, download.changed)

    async def _load(self) -> None:
        listed, in_use, overridden = await self._session.call(_read, self._session.banyan)
        if not self._connections.has_changed(listed, in_use):
            return
        parts = [self._card(chosen, text, in_use=chosen.name == in_use, locked=overridden) for chosen, text in listed]
        if overridden:
            parts.append(remark("info", "A BANYAN_ variable in the environment chooses the connection.", "needs_you"))
        self._connections.fill(
            parts or [Text("None yet. Add a server or a key, or download the embedded model below.")]
        )

    def _card(self, chosen: ChosenConnection, description: str, *, in_use: bool, locked: bool) -> QWidget:
        session, name = self._session, chosen.name
        buttons = [Button("Test connection", lambda: session.spawn(self._test(chosen)))]
        if not in_use and not locked:
            buttons.insert(0, Button("Use", partial(session.perform, partial(session.banyan.connections.use, name))))
        if name not in (EMBEDDED, FROM_ENVIRONMENT):
            buttons.append(icon_button(f"Edit {name}", partial(self._edit, chosen), "pencil-simple"))
            buttons.append(icon_button(f"Remove {name}", lambda: session.spawn(self._remove(chosen)), "trash"))
        mark = Glyph("check-circle", "accent") if in_use else Glyph("circle")
        words = column(Line(f"{name} (in use)" if in_use else name, "strong"), Text(description, tone="dim"), gap=2)
        return row(mark, words, *buttons, margin=12, surface="outline")

    def _edit(self, chosen: ChosenConnection | None) -> None:
        fields = ConnectionForm(self._session, editing=chosen)
        title, verb = ("Edit the connection", "Save") if chosen else ("Add a connection", "Save and use it")
        form = Form(self, title, verb, fields, height=560)
        fields.tried.connect(form.hide_problem)
        self._session.spawn(form.run(fields.save))

    async def _test(self, chosen: ChosenConnection) -> None:
        self._session.notify(f"Asking {chosen.models[0]} to call a tool…")
        testing = self._session.banyan.connections.test(chosen, notify=self._session.notify)
        self._session.notify(await self._session.on_kernel(testing))

    async def _remove(self, chosen: ChosenConnection) -> None:
        remove = partial(self._session.banyan.connections.remove, chosen.name)
        warning = Text("Its saved key is deleted with it.")
        await confirm(self._session, self, f"Remove “{chosen.name}”?", "Remove", warning, action=remove)


def _read(banyan: Banyan) -> tuple[list[tuple[ChosenConnection, str]], str, bool]:
    connections = banyan.connections
    listed = [ChosenConnection(name, connection) for name, connection in connections.saved().items()]
    if connections.in_use() == FROM_ENVIRONMENT:
        listed.insert(0, connections.choose())
    described = [(chosen, connections.describe(chosen)) for chosen in listed if not chosen.missing_downloads]
    return described, connections.in_use(), connections.is_overridden()
