"""What stands beside an open note: its facts, the notes that link to it, and related ones."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from PySide6.QtWidgets import QWidget

from banyan_desktop.app.views import wording
from banyan_desktop.memory.properties import properties_of
from banyan_desktop.memory.records import Memory, RelatedMemory, UnknownMemoryError
from banyan_desktop.ui.session import Refresh, WindowSession
from banyan_desktop.ui.widgets.layout import Sheet, remark, section
from banyan_desktop.ui.widgets.lists import Row, link_list
from banyan_desktop.ui.widgets.markdown import Markdown, link_notes

_MOST_LINKED, _MOST_SIMILAR = 200, 6
_GROUPS = {"linked from": "Backlinks", "similar": "Related notes", "links to": "Links"}


class Neighbours(Sheet):
    def __init__(
        self, session: WindowSession, on_open: Callable[[str], object], on_link: Callable[[str], object]
    ) -> None:
        super().__init__()
        self.setAccessibleName("About the note")
        self.setFixedWidth(230)
        self._session, self._on_open, self._on_link = session, on_open, on_link
        self._memory: Memory | None = None
        self._refresh = Refresh(session, self, self._load, session.memory_changed)

    def present(self, memory: Memory) -> None:
        self._memory = memory
        self._refresh.request()

    async def _load(self) -> None:
        if not (memory := self._memory):
            return
        with suppress(UnknownMemoryError):
            service = self._session.banyan.memory
            # A note that is linked both ways is related only once, as a link.
            related = await self._session.call(service.backlinks, memory.id, _MOST_LINKED)
            related += [
                one
                for one in await self._session.call(service.related, memory.id, _MOST_LINKED)
                if one.relation != "linked from"
            ]
            if memory is self._memory and self.has_changed(memory, related):
                self.fill(self._describe(memory, related))

    def _describe(self, memory: Memory, related: list[RelatedMemory]) -> Iterator[QWidget]:
        facts = {"calendar-blank": wording.day(memory.created_at), "user": memory.author, "tag": ", ".join(memory.tags)}
        yield from (remark(icon, text) for icon, text in facts.items() if text)
        if properties := properties_of(memory):
            yield section("Properties")
            text = Markdown(link_notes(properties))
            text.cited.connect(self._on_link)
            yield text
        for relation, heading in _GROUPS.items():
            others = [one.memory for one in related if one.relation == relation]
            shown = others[:_MOST_SIMILAR] if relation == "similar" else others
            if rows := [Row(one.id, one.title or one.content[:200]) for one in shown]:
                yield section(heading)
                yield link_list(heading, rows, self._on_open)
