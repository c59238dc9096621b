"""Switching a conversation's connection, model and effort: by a dialog, or by keys that the user bound."""

from contextlib import suppress
from functools import partial

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QKeySequenceEdit, QWidget

from banyan_desktop.app.setup.connections import FROM_ENVIRONMENT, ChosenConnection
from banyan_desktop.app.views import wording
from banyan_desktop.errors import BanyanError, InputError
from banyan_desktop.settings.connections import ModelChoice
from banyan_desktop.ui.conversation.current import CurrentConversation
from banyan_desktop.ui.menus import ACTIONS
from banyan_desktop.ui.session import Refresh
from banyan_desktop.ui.widgets.controls import Dropdown, Suggestions, labelled
from banyan_desktop.ui.widgets.dialogs import Form
from banyan_desktop.ui.widgets.layout import row

_EFFORTS = {"": "The model's default", "low": "Low", "medium": "Medium", "high": "High"}
_HELD = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier | Qt.KeyboardModifier.MetaModifier


async def pick_model(current: CurrentConversation, parent: QWidget, verb: str = "Switch") -> bool:
    session, connections, now = current.session, current.session.banyan.connections, current.choice

    def usable() -> dict[str, ChosenConnection]:
        found = {name: ChosenConnection(name, connection) for name, connection in connections.saved().items()}
        found |= {"": connections.choose()} if connections.in_use() == FROM_ENVIRONMENT else {}
        return {name: chosen for name, chosen in found.items() if not chosen.missing_downloads}

    offered, in_use = await session.call(lambda: (usable(), connections.in_use()))
    if not offered:
        session.go("settings", "models")
        return False
    connection = Dropdown("Connection", {name: chosen.name for name, chosen in offered.items()})
    model, effort, keys = Suggestions("Model"), Dropdown("Reasoning effort", _EFFORTS), QKeySequenceEdit()
    keys.setAccessibleName("Shortcut")
    keys.setMaximumSequenceLength(1)
    keys.setClearButtonEnabled(True)
    connection.choose(now.connection or in_use.removesuffix(FROM_ENVIRONMENT))
    effort.choose(now.effort)

    async def suggest() -> None:
        model.suggest((chosen := offered[connection.value]).models)
        with suppress(BanyanError):
            if chosen.connection.kind != "embedded":
                model.suggest(
                    dict.fromkeys([*chosen.models, *await session.on_kernel(connections.offered_models(chosen))])
                )

    async def save() -> None:
        choice = ModelChoice.model_validate(
            {"connection": connection.value, "model": model.currentText().strip(), "effort": effort.value}
        )
        bound = _bindable(keys.keySequence())
        await current.set_choice(choice)
        if bound:
            session.configure(lambda settings: settings.model_shortcuts.update({bound: choice}))

    model.setEditText(now.model or offered[connection.value].models[0])
    connection.activated.connect(lambda: model.setEditText(offered[connection.value].models[0]))
    Refresh(session, model, suggest, connection.activated)
    shortcut = labelled(keys, "Optional. Press the keys that should switch to this choice from now on.")
    return await Form(
        parent, "Switch the model", verb, row(labelled(connection), labelled(effort)), labelled(model), shortcut
    ).run(save)


def _bindable(keys: QKeySequence) -> str:
    if keys.isEmpty():
        return ""
    pressed = keys[0]  # type: ignore[index]
    if not (pressed.keyboardModifiers() & _HELD or Qt.Key.Key_F1 <= pressed.key() <= Qt.Key.Key_F35):
        raise InputError("A shortcut needs Ctrl or Alt, or a function key.")
    for spec in ACTIONS:
        if QKeySequence(spec.keys) == keys:
            raise InputError(f"{spec.keys} is the shortcut of “{spec.text.rstrip('…')}”. Choose another.")
    return keys.toString()


class ModelShortcuts(QObject):
    def __init__(self, current: CurrentConversation, page: QWidget) -> None:
        super().__init__(page)
        self._current, self._page = current, page
        self._shortcuts: list[QShortcut] = []
        Refresh(current.session, page, self._load, current.session.settings_changed)

    async def _load(self) -> None:
        session = self._current.session
        bound = (await session.call(session.banyan.settings.load)).model_shortcuts
        for shortcut in self._shortcuts:
            shortcut.setEnabled(False)
            shortcut.deleteLater()
        self._shortcuts = [
            QShortcut(QKeySequence(keys), self._page, partial(self._switch, choice)) for keys, choice in bound.items()
        ]

    def _switch(self, choice: ModelChoice) -> None:
        async def switch() -> None:
            await self._current.set_choice(choice)
            self._current.session.notify(f"The assistant now uses {wording.choice(choice)}.")

        self._current.session.spawn(switch())
