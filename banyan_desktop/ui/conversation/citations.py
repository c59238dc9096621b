"""Opens what the assistant cited. A citation of something that does not exist says so."""

import re
from urllib.parse import unquote

from PySide6.QtWidgets import QAbstractItemView, QWidget

from banyan_desktop.ui.session import READ, WindowSession
from banyan_desktop.ui.widgets.dialogs import Form
from banyan_desktop.ui.widgets.source.diff import PatchView
from banyan_desktop.ui.widgets.source.patch import read_file

_PLACE = re.compile(r"(?s)(.*?)(?:(?:#L|:)(\d{1,9})(?:-L?\d+)?|#.*)?")


async def open_citation(session: WindowSession, parent: QWidget, conversation_id: str, link: str) -> None:
    conversations = session.banyan.conversations
    if link.startswith("memory:"):
        label = link.removeprefix("memory:")
        session.go("memory", READ + await session.call(conversations.cited_memory, conversation_id, label))
        return
    place = _PLACE.fullmatch(link)
    assert place
    path, number = unquote(place[1]), int(place[2] or 0)
    lines = await session.call(lambda: read_file(conversations.cited_file(conversation_id, path), path))
    view = PatchView()
    view.setAccessibleName("File")
    view.setLayoutMode(PatchView.LayoutMode.SinglePass)
    view.setMinimumSize(820, 420)
    view.lines.replace(lines)
    row = next((row for row, line in enumerate(lines) if line.number == number), None)
    beyond = f", which has no line {number}" if number and row is None else ""
    form = Form(parent, f"{path}{beyond}", "Close", view, cancel_label="")
    if row is not None:
        view.setCurrentIndex(view.lines.start_of(row))
        view.scrollTo(view.currentIndex(), QAbstractItemView.ScrollHint.PositionAtCenter)
    await form.run()
