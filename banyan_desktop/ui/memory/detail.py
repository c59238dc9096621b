"""The selected memory: its text, why it matched, where it came from, its history, and what is related."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from urllib.parse import unquote

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QFrame, QVBoxLayout, QWidget

from banyan_desktop.app.banyan import Banyan
from banyan_desktop.app.learning.knowledge import CardTrust
from banyan_desktop.app.views import wording
from banyan_desktop.memory.access.grants import subject_label
from banyan_desktop.memory.access.namespaces import PACK, WIKI
from banyan_desktop.memory.access.policy import PROVENANCE, MemoryGovernance
from banyan_desktop.memory.card import IN_USE, SHOWN, Standing
from banyan_desktop.memory.records import Event, Memory, RelatedMemory, UnknownMemoryError
from banyan_desktop.memory.search.results import Hit
from banyan_desktop.memory.wiki.paths import path_of
from banyan_desktop.ui.actions import Actions
from banyan_desktop.ui.memory import editor
from banyan_desktop.ui.memory.entries import Place, match_reason, place_of
from banyan_desktop.ui.memory.history import versions
from banyan_desktop.ui.memory.operations.sharing import share
from banyan_desktop.ui.memory.provenance import provenance, readers
from banyan_desktop.ui.session import Refresh, WindowSession
from banyan_desktop.ui.widgets.controls import ActionButton, Button, MoreButton, link_row
from banyan_desktop.ui.widgets.layout import Sheet, arrange, card, remark, row, section
from banyan_desktop.ui.widgets.lists import Row, link_list
from banyan_desktop.ui.widgets.markdown import Markdown, link_notes
from banyan_desktop.ui.widgets.text import Text, shorten
from banyan_desktop.ui.wiki.forms import page_from

_KEYS = ("read_memory", "edit_memory", "pin_memory", "unpin_memory", "forget_memory")
_FOLDED = 3000


class MemoryDetail(QFrame):
    opened = Signal(Place)

    def __init__(self, session: WindowSession, actions: Actions) -> None:
        super().__init__()
        self._session, self._actions = session, actions
        self._id = ""
        self._hit: Hit | None = None
        self._memory: Memory | None = None
        self._title, self._body = Text(face="title"), Sheet()
        self._body.setAccessibleName("The selected memory")
        buttons = [ActionButton(actions[key], look="quiet", icon_only=True) for key in _KEYS]
        more = MoreButton(
            "More for this memory", [actions[key] for key in ("ask_about_memory", "page_from_memory", "purge_memory")]
        )
        arrange(QVBoxLayout(self), [row(self._title, *buttons, more, gap=0, top=True), self._body], margin=16, gap=12)
        self.setMinimumWidth(300)
        handlers: dict[str, Callable[[], object]] = {
            "read_memory": self._open,
            "ask_about_memory": self._ask_about,
            "edit_memory": self._edit,
            "pin_memory": partial(self._pin, True),
            "unpin_memory": partial(self._pin, False),
            "forget_memory": lambda: session.spawn(self._forget(self._memory)),
            "trust_card": lambda: session.perform(partial(session.banyan.knowledge.trust, self._id)),
            "quarantine_card": lambda: session.spawn(self._quarantine(self._id)),
            "purge_memory": lambda: session.spawn(editor.purge(session, self, self._id)),
            "page_from_memory": lambda: session.spawn(page_from(session, self, [self._id])),
        }
        actions.bind(handlers, enabled=False)
        self._refresh = Refresh(session, self, self._load, session.memory_changed)

    def present(self, memory_id: str, hit: Hit | None) -> None:
        if memory_id != self._id:
            self._update_actions(None)
        self._id, self._hit = memory_id, hit
        self._refresh.request()

    def hideEvent(self, event: QHideEvent) -> None:
        self._update_actions(None)
        self._refresh.request()

    async def _load(self) -> None:
        memory_id, hit = self._id, self._hit
        history, related, trust, governed = await self._session.call(_read, self._session.banyan, memory_id)
        if memory_id != self._id or not self.isVisible():
            return
        self._update_actions(history[-1].memory if history else None, purgeable=bool(history))
        if not self._body.has_changed(history, related, trust, governed, hit):
            return
        memory = next((event.memory for event in reversed(history) if event.memory), None)
        self._title.setText(shorten(memory.title or memory.kind.capitalize()) if memory else "")
        parts: list[QWidget] = []
        if memory and governed:
            parts += self._about(memory, hit, trust, governed)
            parts += versions(self._session, self, history, linked=governed.linked)
            parts += readers(self._session, governed)
            parts += self._sharing(memory, governed)
            parts += self._related(related)
        self._body.fill(parts)

    def _update_actions(self, memory: Memory | None, *, purgeable: bool = False) -> None:
        self._memory = memory
        in_pack = memory is not None and memory.namespace.startswith(PACK)
        editable = None if in_pack else memory
        standing = editable.standing if editable else None
        self._actions.allow(
            {
                "read_memory": memory,
                "ask_about_memory": memory,
                "page_from_memory": memory,
                "purge_memory": purgeable and not in_pack,
                "edit_memory": editable,
                "forget_memory": editable,
                "pin_memory": editable and not editable.pinned and standing in SHOWN,
                "unpin_memory": editable and editable.pinned,
                "trust_card": standing in (Standing.STALE, Standing.QUARANTINED),
                "quarantine_card": standing in IN_USE,
            }
        )

    def _about(
        self, memory: Memory, hit: Hit | None, trust: CardTrust | None, governed: MemoryGovernance
    ) -> Iterator[QWidget]:
        if self._memory is None:
            bring_back = Button("Bring it back", partial(self._restore, memory, memory.version), look="link")
            yield card(row(Text(f"This memory is {governed.lifecycle}."), bring_back), surface="needs_you")
        if len(memory.content) > _FOLDED and self._memory:
            excerpt = hit.text if hit else memory.content[:_FOLDED]
            yield self._text(memory, f"{excerpt}…")
            yield link_row("Read it all", self._open)
        else:
            yield self._text(memory, memory.content)
        if hit:
            yield section("Why it matched")
            yield remark("target", f"{match_reason(hit).capitalize()}; relevance {hit.score:.0%}")
            if words := list(dict.fromkeys(memory.content[slice(*span)].casefold() for span in hit.spans)):
                yield remark("text-aa", ", ".join(words[:12]))
        if memory.card and trust:
            yield from provenance(self._session, self._actions, memory.card, trust)
        else:
            yield section("Where it came from")
        facts = {
            "file-text": _file_of(memory),
            "map-pin": PROVENANCE[governed.provenance],
            "user": memory.author,
            "app-window": memory.client and f"Its text is by {subject_label(memory.client)}",
            "calendar-blank": wording.day(memory.created_at),
            "archive": f"{governed.place} · {memory.kind} · {governed.lifecycle}",
            "tag": ", ".join(memory.tags),
        }
        yield from (remark(icon, text) for icon, text in facts.items() if text)

    def _sharing(self, memory: Memory, governed: MemoryGovernance) -> Iterator[QWidget]:
        if governed.in_library and self._memory:
            sharing = partial(share, self._session, self, [Path(memory.source)])
            yield link_row("Share its import…", lambda: self._session.spawn(sharing()))

    def _related(self, related: list[RelatedMemory]) -> Iterator[QWidget]:
        if related:
            yield section("Related")
            rows = [
                Row(one.memory.id, one.memory.title or one.memory.content[:200], notes=((one.relation, "dim"),))
                for one in related
            ]
            yield link_list("Related memories", rows, partial(self._session.go, "memory"))

    def _restore(self, memory: Memory, version: int) -> None:
        self._session.spawn(editor.restore(self._session, memory.id, version))

    def _ask_about(self) -> None:
        self._session.note_offered.emit(self._id)
        self._session.go("work")

    def _open(self) -> None:
        self.opened.emit(place_of(self._id, self._hit))

    def _text(self, memory: Memory, shown: str) -> Markdown:
        text = Markdown(link_notes(shown.removeprefix(f"# {memory.title}\n")))
        text.cited.connect(lambda address: self._session.spawn(self._follow(memory.id, address)))
        return text

    async def _follow(self, memory_id: str, address: str) -> None:
        target = unquote(address.removeprefix("note:"))
        self.opened.emit(Place(*await self._session.call(self._session.banyan.memory.follow_link, memory_id, target)))

    def _edit(self) -> None:
        if self._memory and self._memory.namespace.startswith(WIKI):
            self._session.go("wiki", path_of(self._memory.namespace))
        else:
            self._session.spawn(editor.write_memory(self._session, self, self._memory))

    def _pin(self, pinned: bool) -> None:
        self._session.perform(partial(self._session.banyan.memory.pin, self._id, pinned))

    async def _quarantine(self, memory_id: str) -> None:
        await self._session.change(self._session.banyan.knowledge.quarantine, memory_id)
        editor.offer_undo(self._session, "Quarantined.", memory_id)

    async def _forget(self, memory: Memory | None) -> None:
        if memory:
            await self._session.change(self._session.banyan.memory.forget, memory.id)
            editor.offer_undo(self._session, f"Forgotten: {shorten(memory.title or memory.content)}", memory.id)


def _file_of(memory: Memory) -> str:
    """Returns a memory's file. One that was imported by itself is both the source and the location."""
    inside = "" if Path(memory.source).name == memory.location else memory.location
    return "/".join(filter(None, [memory.source, inside]))


def _read(
    banyan: Banyan, memory_id: str
) -> tuple[list[Event], list[RelatedMemory], CardTrust | None, MemoryGovernance | None]:
    """Reads what the pane shows, or nothing if the memory has been purged, locked or unmounted meanwhile."""
    with suppress(UnknownMemoryError):
        history, governed = banyan.memory.history(memory_id), banyan.governance.policy.of_memory(memory_id)
        if memory := history[-1].memory:
            trust = banyan.knowledge.why(memory_id) if memory.card else None
            return history, banyan.memory.related(memory_id, 6), trust, governed
        return history, [], None, governed
    return [], [], None, None
