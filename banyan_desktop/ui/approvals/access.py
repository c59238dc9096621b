"""A request for a namespace, for imports from the library, or for an identity."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QWidget

from banyan_desktop.app.views.records import RequestView
from banyan_desktop.memory.access.namespaces import WIKI
from banyan_desktop.memory.records import Filters
from banyan_desktop.store.request_payloads import LibrarySharing, NamespaceAccess
from banyan_desktop.text import plural
from banyan_desktop.ui.approvals.panels import Build, Panel
from banyan_desktop.ui.session import WindowSession
from banyan_desktop.ui.widgets.controls import Button, check_box, link_row
from banyan_desktop.ui.widgets.layout import Sheet, card, remark, row
from banyan_desktop.ui.widgets.text import Line, Text

_MAX_TICKS = 200


class AccessPanel(Panel):
    def __init__(self, session: WindowSession, view: RequestView, access: NamespaceAccess) -> None:
        self._access = access
        super().__init__(session, view)

    def buttons(self) -> list[Button]:
        return [
            Button("Allow", self.approve, "check", "primary"),
            Button("Allow for a day", partial(self.answer, "1 day")),
            Button("Deny", self.deny),
        ]

    async def load(self) -> Build:
        filters = Filters(namespaces=(self._access.namespace,))
        return partial(self._build, await self.session.call(self.session.banyan.memory.count, filters))

    def _build(self, count: int) -> list[QWidget]:
        own = " It could also add its own." if self._access.write else ""
        if self._access.write and self._access.namespace.startswith(WIKI):
            own = " It could also write, change and delete pages."
        read = f"It could read {plural(count, 'memory', 'memories')}, and any added there later."
        facts = (
            remark("brain", read + own),
            remark("eye-slash", "Until you allow it, it is kept out. Once denied, it cannot ask again."),
        )
        change = Button("All grants", partial(self.session.go, "settings", "access"), look="link")
        return [Sheet(*facts, row(change, None), gap=12)]


class SharingPanel(Panel):
    def __init__(self, session: WindowSession, view: RequestView, sharing: LibrarySharing) -> None:
        self._sources = sharing.sources
        self._ticks: list[QCheckBox] = []
        super().__init__(session, view)

    def buttons(self) -> list[Button]:
        return [
            Button("Share the ticked", self.approve, "check", "primary"),
            Button("Share all", super().approve),
            Button("Share none", self.deny),
        ]

    def approve(self) -> None:
        if numbers := " ".join(str(number) for number, tick in enumerate(self._ticks, 1) if tick.isChecked()):
            self.answer(numbers)
        else:
            self.session.notify("Tick what to share, or choose “Share none”.")

    async def load(self) -> Build:
        imports = await self.session.call(lambda: self.session.banyan.governance.imports())
        return partial(self._build, {one.source: one.memories for one in imports})

    def _build(self, counts: dict[str, int]) -> list[QWidget]:
        about = "Until you share them, only you and the assistant read these. What others read goes to their models."
        parts: list[QWidget] = [Text(about, tone="dim")] if self.is_open else []
        for number, source in enumerate(self._sources[:_MAX_TICKS], 1):
            name = f"{number}. {Path(source).name[:60]}"
            heading = check_box(name) if self.is_open else Line(name, "strong")
            if isinstance(heading, QCheckBox):
                self._ticks.append(heading)
            size = Line(plural(counts.get(source, 0), "memory", "memories"), "small", "dim", fixed=True)
            parts.append(card(row(heading, None, size), Text(source, "small", "dim"), gap=4))
        if (more := len(self._sources) - _MAX_TICKS) > 0:
            parts.append(Text(f"And {more:,} more, which “Share all” includes.", tone="dim"))
        library = Button("Your library", partial(self.session.go, "settings", "access"), look="link")
        return [Sheet(*parts, row(library, None), gap=12)]


class RegistrationPanel(Panel):
    def build(self) -> list[QWidget]:
        clients = partial(self.session.go, "settings", "clients")
        return [Sheet(*self.particulars(), link_row("All clients", clients), gap=12)]
