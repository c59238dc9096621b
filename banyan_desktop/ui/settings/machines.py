"""Settings for the user's other computers."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFrame, QVBoxLayout, QWidget

from banyan_desktop.ui.session import Refresh, WindowSession
from banyan_desktop.ui.style.theme import Tone
from banyan_desktop.ui.widgets.controls import Button, Field, check_box, labelled
from banyan_desktop.ui.widgets.dialogs import Form, confirm
from banyan_desktop.ui.widgets.layout import Slot, arrange, column, item, row
from banyan_desktop.ui.widgets.text import Text

if TYPE_CHECKING:
    from banyan_desktop.app.setup.machines import MachineView

_ABOUT = (
    "Commands and checks can run on other Linux computers that you can reach, in the same sandbox. "
    "Agents, approvals, memory and keys stay here."
)


class MachineSettings(QFrame):
    def __init__(self, session: WindowSession) -> None:
        super().__init__()
        self._session, self._list = session, Slot()
        add = Button("Add a machine…", lambda: session.spawn(self._add()), "plus")
        arrange(QVBoxLayout(self), [Text(_ABOUT, tone="dim"), self._list, row(add, None), None])
        self._refresh = Refresh(
            session, self, self._load, session.settings_changed, session.focus_changed, on_show=True
        )

    async def _load(self) -> None:
        session, project = self._session, self._session.project
        settings = await session.call(session.banyan.settings.load)
        if settings.machines and not self._list.findChildren(Text):
            self._list.fill([Text("Reaching them…", tone="dim")])
        views = await session.call(lambda: session.banyan.machines.examine_all()) if settings.machines else []
        allowed = settings.of_project(project).machines if project else []
        if self._list.has_changed((views, project, allowed)):
            self._list.fill([column(*self._describe(view, project, allowed)) for view in views])

    def _describe(self, view: "MachineView", project: Path | None, allowed: list[str]) -> Iterator[QWidget]:
        session, machines, name = self._session, self._session.banyan.machines, view.name
        buttons = [Button("Remove", lambda: session.spawn(self._remove(view)))]
        if view.state == "outdated":
            buttons.insert(0, Button("Update", lambda: session.spawn(self._update(name)), look="primary"))
        for button in buttons:
            button.setAccessibleName(f"{button.text()} {name}")
        tone: Tone = "dim" if view.state == "ready" else "needs_you"
        yield item("desktop-tower", f"{name} ({view.machine.via})", view.summary, *buttons, tone=tone)
        if project:
            box = check_box(f"Send this project to {name}, and run its commands there")
            box.setChecked(name in allowed)
            box.toggled.connect(lambda on: session.perform(partial(machines.set_allowed, project, name, on)))
            yield box

    async def _add(self) -> None:
        name, via = Field("Name", hint="Such as box"), Field("Command that reaches it", hint="ssh box", face="mono")
        advice = (
            "It must need no password. Or give a Dask cluster's address, as tls://HOST:PORT. "
            "Banyan installs its worker there without root, which can take a minute."
        )
        files = [
            Field(label, face="mono") for label in ("Authority's file", "Your certificate's file", "Its key's file")
        ]
        for_tls = column(*map(labelled, files))

        async def add() -> None:
            chosen, command = name.text().strip(), via.text().strip()
            paths = [field.text().strip() if for_tls.isVisible() else "" for field in files]
            await self._session.change(
                lambda: self._session.banyan.machines.add(chosen, command or f"ssh {chosen}", 0, paths)
            )

        form = Form(self, "Add a machine", "Add", labelled(name), labelled(via, advice), for_tls)
        for_tls.hide()
        via.textChanged.connect(lambda text: for_tls.setVisible(text.strip().startswith("tls://")))
        await form.run(add)
        self._refresh.request()

    async def _update(self, name: str) -> None:
        await self._session.change(partial(self._session.banyan.machines.update, name))
        self._refresh.request()

    async def _remove(self, view: "MachineView") -> None:
        is_away = view.state == "unreachable"
        words = "Banyan's worker and its copies of your projects are deleted from it."
        if is_away:
            words = "It cannot be reached, so Banyan's files stay on it, in ~/.cache/banyan-worker."
        remove = partial(self._session.banyan.machines.remove, view.name, leave_files=is_away)
        await confirm(self._session, self, f"Remove {view.name}?", "Remove", Text(words), action=remove)
        self._refresh.request()
