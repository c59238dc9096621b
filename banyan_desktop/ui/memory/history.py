"""A memory's or a page's versions, each with links to compare and restore it."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtWidgets import QWidget

from banyan_desktop.app.views import wording
from banyan_desktop.memory.access.callers import RETENTION, USER
from banyan_desktop.memory.card import Standing
from banyan_desktop.memory.records import Event
from banyan_desktop.ui.memory import editor
from banyan_desktop.ui.session import WindowSession
from banyan_desktop.ui.widgets.controls import Button
from banyan_desktop.ui.widgets.layout import row, section
from banyan_desktop.ui.widgets.text import Line, Text

_STANDINGS: dict[str, str] = {
    Standing.CRITICAL: "Put in the critical set",
    Standing.STALE: "Marked stale",
    Standing.DISPUTED: "Withheld",
    Standing.QUARANTINED: "Quarantined",
}
_CALLERS = {USER.name: "you", "agent": "an agent"}
_MAX_EVENTS = 30


def versions(
    session: WindowSession, parent: QWidget, history: list[Event], *, linked: bool = False
) -> Iterator[QWidget]:
    """Yields a row for each version. A `linked` memory follows its file, so its versions cannot be restored."""
    yield section("History")
    current = history[-1].memory

    def compare(version: int) -> None:
        assert current
        session.spawn(editor.compare(session, parent, current, version, restorable=not linked))

    def restore(version: int) -> None:
        session.spawn(editor.restore(session, history[-1].memory_id, version))

    uses = {"compare": compare} if linked else {"compare": compare, "restore": restore}
    changes = list(zip([None, *history], history, strict=False))
    for earlier, event in reversed(changes[-_MAX_EVENTS:]):
        offered = uses if current and event.memory and event is not history[-1] else {}
        links = [Button(name, partial(use, event.version), look="link") for name, use in offered.items()]
        when = Line(wording.day(event.occurred_at), tone="dim", fixed=True)
        yield row(Text(_describe_event(earlier, event)), *links, 4, when, gap=0, top=True)
    if len(history) > _MAX_EVENTS:
        yield Text(f"And {len(history) - _MAX_EVENTS:,} earlier changes.", tone="dim")


def _describe_event(earlier: Event | None, event: Event) -> str:
    before, after = earlier.memory if earlier else None, event.memory
    if after is None:
        verb = "Archived" if event.caller == RETENTION.name else "Forgotten"
    elif before is None and earlier:
        verb = "Brought back"
    elif before is None and after.card:
        verb = "Learnt"
    elif before is None:
        verb = "Imported" if after.source else "Written"
    elif before.content == after.content and before.card != after.card:
        verb = "Confirmed" if before.standing == after.standing else _STANDINGS.get(after.standing, "Put in use")
    elif before.namespace != after.namespace:
        verb = "Moved"
    elif before.pinned != after.pinned:
        verb = "Pinned" if after.pinned else "Unpinned"
    else:
        verb = "Edited"
    return f"{verb} by {_CALLERS.get(event.caller, event.caller)}"
