"""What the user and the assistant said, with what can be done to each."""

from collections.abc import Callable, Sequence
from functools import partial
from urllib.parse import unquote

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFrame, QVBoxLayout, QWidget

from banyan_desktop.app.views import wording
from banyan_desktop.app.views.thread import ChangeItem, MessageItem, ReplyItem
from banyan_desktop.text import plural
from banyan_desktop.ui.conversation.current import CurrentConversation
from banyan_desktop.ui.conversation.models import pick_model
from banyan_desktop.ui.session import Refresh, WindowSession
from banyan_desktop.ui.widgets.controls import Area, Button, icon_button
from banyan_desktop.ui.widgets.dialogs import Form
from banyan_desktop.ui.widgets.layout import Slot, arrange, card, column, remark, row, section
from banyan_desktop.ui.widgets.lists import Row, link_list
from banyan_desktop.ui.widgets.markdown import Markdown
from banyan_desktop.ui.widgets.text import Line, Text

_MEMORY = "memory:"
_TAKEN_BACK = "The changes that came of it, and that you have not merged, are taken back."


def bubble(text: str, *attached: QWidget) -> QWidget:
    return row(48, card(Text(text, max_lines=16), *attached, gap=4), gap=0)


class SaidMessage(QFrame):
    def __init__(self, current: CurrentConversation, item: MessageItem) -> None:
        super().__init__()
        self._current, self._item = current, item
        attached = [remark("paperclip", name, text_tone="dim") for name in item.attachments]
        if item.images:
            attached.append(remark("image", plural(item.images, "image"), text_tone="dim"))
        recalled = Line(
            f"Recalled {plural(item.recalled, 'memory', 'memories')}" if item.recalled else "", "small", "dim"
        )
        buttons = [icon_button("Copy this message", partial(_copy, item.text), "copy")]
        if item.is_message:
            buttons.append(icon_button("Edit and resend", lambda: current.session.spawn(self._edit()), "pencil-simple"))
        arrange(QVBoxLayout(self), [bubble(item.text, *attached), row(60, recalled, *buttons, gap=0)], gap=0)

    async def _edit(self) -> None:
        current, item = self._current, self._item
        field = Area("Your message", item.text, lines=4, max_lines=16)
        field.moveCursor(field.textCursor().MoveOperation.End)
        advice = "What followed this message is replaced." + (f" {_TAKEN_BACK}" if _has_changes(current, item) else "")
        form = Form(self, "Edit and resend", "Send", field, Text(advice, "small", "dim"))
        await form.run(lambda: current.resend(item.id, field.value))


class ReplyMessage(QFrame):
    def __init__(self, current: CurrentConversation, item: ReplyItem, on_cited: Callable[[str], object]) -> None:
        super().__init__()
        text = Markdown(item.text, cites=True)
        text.cited.connect(on_cited)
        self._again = row(
            icon_button("Try again", lambda: current.session.spawn(try_again(current, self)), "arrow-clockwise"),
            Button(
                "Try another model…", lambda: current.session.spawn(try_again(current, self, switch=True)), look="quiet"
            ),
            gap=0,
        )
        self._buttons = row(icon_button("Copy this reply", partial(_copy, item.text), "copy"), self._again, None, gap=0)
        sources = [_Sources(current.session, current.id, item.sources, on_cited)] if item.sources else []
        arrange(QVBoxLayout(self), [text, *sources, self._buttons], gap=2)

    def show_buttons(self, *, ends_turn: bool, is_last: bool) -> None:
        self._buttons.setVisible(ends_turn)
        self._again.setVisible(is_last)


async def try_again(current: CurrentConversation, parent: QWidget, *, switch: bool = False) -> None:
    """Sends the last message again, with `switch` to a model that the user picks."""
    if not (item := current.last_message) or (switch and not await pick_model(current, parent, "Try again")):
        return
    if _has_changes(current, item):
        await Form(parent, "Try again?", "Try again", Text(_TAKEN_BACK), destructive=True).run(
            partial(current.resend, item.id)
        )
    else:
        await current.resend(item.id)


class _Sources(Slot):
    """Lists what an answer cites. A note goes by its own title, whatever the model called it."""

    def __init__(
        self, session: WindowSession, conversation_id: str, links: Sequence[str], on_open: Callable[[str], object]
    ) -> None:
        super().__init__()
        self._session, self._conversation_id, self._links, self._on_open = session, conversation_id, links, on_open
        Refresh(session, self, self._load)

    async def _load(self) -> None:
        labels = [link.removeprefix(_MEMORY) for link in self._links if link.startswith(_MEMORY)]
        notes = await self._session.call(self._session.banyan.cited_notes, self._conversation_id, labels)
        rows = []
        for link in self._links:
            if not link.startswith(_MEMORY):
                rows.append(Row(link, unquote(link).replace("#L", ":"), "file", mono=True))
            elif note := notes.get(link.removeprefix(_MEMORY)):
                facts = " · ".join(filter(None, (note.location, wording.day(note.created_at))))
                rows.append(Row(link, note.title or note.content[:80], "file-text", notes=((facts, "dim"),)))
        if rows:
            self.fill([column(section("Sources"), link_list("Sources", rows, self._on_open), gap=2)])


def _has_changes(current: CurrentConversation, since: MessageItem) -> bool:
    thread = current.loaded
    if thread is None or not thread.goal.head or thread.goal.result:
        return False
    return any(isinstance(item, ChangeItem) and item.id > since.id for item in thread.items)


def _copy(text: str) -> None:
    QGuiApplication.clipboard().setText(text)
