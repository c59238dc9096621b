"""The fields of a connection to a server. It can be tried before it is saved."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Self

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QVBoxLayout

from banyan_desktop.app.setup.connection_secrets import KeyAndHeaders
from banyan_desktop.app.setup.connections import ANY_MODEL, ChosenConnection, choose_protocol, make_connection
from banyan_desktop.errors import BanyanError, InputError
from banyan_desktop.settings.connections import find_service, presets
from banyan_desktop.settings.headers import parse_headers
from banyan_desktop.text import plural
from banyan_desktop.ui.session import WindowSession
from banyan_desktop.ui.style.theme import Tone
from banyan_desktop.ui.widgets.controls import (
    Area,
    Button,
    Collapsible,
    Dropdown,
    Field,
    Suggestions,
    check_box,
    labelled,
    secret_field,
)
from banyan_desktop.ui.widgets.layout import arrange, column, row
from banyan_desktop.ui.widgets.text import Text, restyle

_OTHER = "another"
_FORMATS = {
    "": "Whichever suits the server and model",
    "chat": "OpenAI Chat Completions",
    "responses": "OpenAI Responses",
    "anthropic": "Anthropic Messages",
}
# Stands for the value of a header that is not shown again.
_SAVED = "(saved)"
_ASKING = "Asking the server…"
_KEY_PLACES = {
    "keyring": "In the system keyring",
    "environment": "In an environment variable",
    "memory": "In memory, until Banyan quits",
    "file": "In a file that only you can read",
    "none": "There is no key",
}


class ConnectionForm(QFrame):
    tried = Signal()
    _noticed = Signal(str)

    def __init__(
        self, session: WindowSession, *, local: bool | None = None, editing: ChosenConnection | None = None
    ) -> None:
        """`local` limits the services offered to servers on this computer, or to hosted ones."""
        super().__init__()
        self._session, self._editing = session, editing
        self._running: asyncio.Task[None] | None = None
        self._presets, _ = presets(session.banyan.home)
        services = {key: preset.label for key, preset in self._presets.items() if local in (None, preset.local)}
        self._service = Dropdown("Service", services | {_OTHER: "Another server"})
        self._name, self._address = Field("Name"), Field("Address", hint="https://example.com/v1")
        self._place = Dropdown("Keep the key", _KEY_PLACES)
        self._key, self._variable = secret_field("API key"), Field("Variable", hint="OPENAI_API_KEY")
        self._heavy, self._fast = Suggestions("Model for planning"), Suggestions("Model for tasks, if another")
        self._compact = check_box("Compact profile, for a small model that cannot use tools well")
        self._format, self._headers = Dropdown("Format", _FORMATS), Area("Extra headers", hint="Name: value")
        headers = labelled(self._headers, "One to a line. Their values are kept as a key is.")
        self._more = Collapsible("Format and headers", column(labelled(self._format), headers, gap=10))
        self._listed_address = ""
        self._key_field, self._variable_field = labelled(self._key), labelled(self._variable)
        self._outcome = Text(max_lines=6)
        self._outcome.setAccessibleName("Outcome")
        self._outcome.hide()
        self._buttons = row(
            Button("List its models", partial(self._attempt, _ASKING, self._list_models)),
            Button("Test connection", partial(self._attempt, "Asking the model to call a tool…", self._test)),
            None,
        )
        rows = [
            row(labelled(self._service), labelled(self._name)),
            labelled(self._address),
            row(labelled(self._place), self._key_field, self._variable_field),
            row(labelled(self._heavy), labelled(self._fast)),
        ]
        arrange(QVBoxLayout(self), [*rows, self._compact, self._more, self._buttons, self._outcome], gap=10)
        self._place.currentIndexChanged.connect(self._show_key_field)
        self._address.editingFinished.connect(self._list_unasked)
        self._noticed.connect(self._show_progress)
        if editing:
            self._fill(editing)
        else:
            self._service.currentIndexChanged.connect(self._apply_preset)
            self._apply_preset()
        self._show_key_field()

    def with_own_button(self) -> Self:
        layout = self._buttons.layout()
        assert layout
        layout.addWidget(Button("Save and use it", partial(self._attempt, "Saving…", self.save), look="primary"))
        return self

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if not self._editing:
            self._list_unasked()

    async def save(self) -> str:
        session, connections, name = self._session, self._session.banyan.connections, self._name.text().strip()
        if not self._editing and name in await session.call(connections.saved):
            raise InputError(f"There is a connection “{name}” already. Give this one another name.")
        connection = (await self._choose_with_model()).connection
        await session.change(connections.save, name, connection, self._typed(), use=not self._editing)
        return "Saved."

    def _fill(self, chosen: ChosenConnection) -> None:
        connection = chosen.connection
        known = (key for key, preset in self._presets.items() if preset.base_url == connection.base_url)
        self._service.choose(next(known, find_service(connection.base_url) or connection.service or _OTHER))
        self._service.setEnabled(False)
        self._name.setText(chosen.name)
        self._name.setReadOnly(True)
        self._address.setText(connection.base_url)
        self._place.choose(connection.key_source)
        self._key.setPlaceholderText("Leave empty to keep the saved one")
        self._variable.setText(connection.key_variable)
        self._heavy.setEditText(connection.heavy_model)
        self._fast.setEditText(connection.fast_model)
        self._compact.setChecked(connection.compact)
        self._format.choose("anthropic" if connection.kind == "anthropic" else connection.format)
        self._headers.setPlainText("\n".join(f"{name}: {_SAVED}" for name in connection.header_names))
        if connection.format or connection.header_names:
            self._more.toggle()

    def _apply_preset(self) -> None:
        preset = self._presets.get(self._service.value)
        self._name.setText(self._service.value if preset else "my-server")
        self._address.setText(preset.base_url if preset else "")
        self._place.choose("keyring" if preset and not preset.local else "none")
        self._format.choose("")
        for field in (self._heavy, self._fast):
            field.clear()
        if self._running:
            self._running.cancel()
        self._outcome.hide()
        self._listed_address = ""
        self._list_unasked()

    def _show_key_field(self) -> None:
        self._key_field.setVisible(self._place.value in ("keyring", "memory", "file"))
        self._variable_field.setVisible(self._place.value == "environment")

    def _list_unasked(self) -> None:
        """Lists a local server's models. No secret goes anywhere before the user asks for that."""
        preset = self._presets.get(self._service.value)
        has_secrets = self._place.value != "none" or self._headers.value.strip()
        is_new = self._address.text() != self._listed_address
        if self.isVisible() and preset and preset.local and is_new and not has_secrets:
            self._listed_address = self._address.text()
            self._attempt(_ASKING, self._list_models)

    def _typed(self) -> KeyAndHeaders:
        headers = parse_headers(self._headers.value.splitlines())
        key = "" if self._key_field.isHidden() else self._key.text()
        return KeyAndHeaders(key, {name: value for name, value in headers.items() if value != _SAVED})

    def _chosen(self) -> ChosenConnection:
        service, address = self._service.value, self._address.text().strip()
        fields = self._editing.connection.model_dump() if self._editing else {}
        fields |= choose_protocol(service, self._presets.get(service), address, self._format.value) | {
            "base_url": address,
            "heavy_model": self._heavy.currentText().strip() or ANY_MODEL,
            "fast_model": self._fast.currentText().strip(),
            "profile": "compact" if self._compact.isChecked() else "full",
            "key_source": self._place.value,
            "key_variable": self._variable.text().strip(),
            "header_names": list(parse_headers(self._headers.value.splitlines())),
        }
        return ChosenConnection(self._name.text().strip(), make_connection(**fields))

    async def _choose_with_model(self) -> ChosenConnection:
        if not self._heavy.currentText().strip():
            listed = await self._list_models()
            if not self._heavy.currentText().strip():
                raise InputError(listed)
        return self._chosen()

    async def _list_models(self) -> str:
        chosen, connections = self._chosen(), self._session.banyan.connections
        models = await self._session.on_kernel(connections.offered_models(chosen, self._typed()))
        self._heavy.suggest(models)
        self._fast.suggest(models)
        if not models:
            return "It offers no model yet. Download or load one there first."
        if not self._heavy.currentText():
            self._heavy.setEditText(chosen.suggest_model(models))
        return f"It offers {plural(len(models), 'model')}. Pick from the lists above."

    async def _test(self) -> str:
        chosen, connections = await self._choose_with_model(), self._session.banyan.connections
        return await self._session.on_kernel(connections.test(chosen, self._typed(), self._noticed.emit))

    def _attempt(self, progress_text: str, action: Callable[[], Awaitable[str]]) -> None:
        async def attempt() -> None:
            try:
                self._show_outcome(await action(), "accent")
            except BanyanError as error:
                self._show_outcome(str(error), "failed")

        self.tried.emit()
        self._show_progress(progress_text)
        if self._running:
            self._running.cancel()
        task = self._running = self._session.spawn(attempt())
        self.destroyed.connect(lambda: task.cancel())

    def _show_progress(self, text: str) -> None:
        self._show_outcome(text, "dim")

    def _show_outcome(self, text: str, tone: Tone) -> None:
        restyle(self._outcome, "tone", tone)
        self._outcome.setText(text)
        self._outcome.show()
