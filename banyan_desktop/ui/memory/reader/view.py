"""One whole note in the main pane, with Back and Forward through the links that were followed."""

import re
from dataclasses import dataclass, replace
from urllib.parse import unquote

from PySide6.QtCore import QEvent, Qt, QUrl, Signal
from PySide6.QtGui import QHideEvent, QKeyEvent, QKeySequence, QShowEvent
from PySide6.QtWidgets import QFrame, QStackedWidget, QVBoxLayout

from banyan_desktop.app.memory.service import MemoryService
from banyan_desktop.memory.originals import Original
from banyan_desktop.memory.places import find_anchor, page_at
from banyan_desktop.memory.records import Memory, UnknownMemoryError
from banyan_desktop.ui.actions import Actions
from banyan_desktop.ui.memory.entries import Place, source_of
from banyan_desktop.ui.memory.reader.markup import render_part
from banyan_desktop.ui.memory.reader.neighbours import Neighbours
from banyan_desktop.ui.memory.reader.parts import NotePart, split_note
from banyan_desktop.ui.memory.reader.pdf_view import PdfPages
from banyan_desktop.ui.memory.reader.text_view import NoteText
from banyan_desktop.ui.session import Refresh, WindowSession
from banyan_desktop.ui.style.theme import colour
from banyan_desktop.ui.widgets.controls import ActionButton, Field, Pills, icon_button
from banyan_desktop.ui.widgets.layout import arrange, column, row
from banyan_desktop.ui.widgets.opening import open_outside
from banyan_desktop.ui.widgets.text import Line

_ACTIONS = ("note_back", "note_forward", "open_original", "show_original")
# Enough text after the place to fill the view.
_CHARACTERS_IN_VIEW = 3000


@dataclass(frozen=True)
class _Note:
    memory: Memory
    original: Original
    parts: list[NotePart]

    @property
    def has_pages(self) -> bool:
        return self.original.is_whole_file and self.memory.location.lower().endswith(".pdf")


class Reader(QFrame):
    closed = Signal()

    def __init__(self, session: WindowSession, actions: Actions) -> None:
        super().__init__()
        self.setProperty("surface", "panel")
        self._session, self._actions = session, actions
        self._visits: list[Place] = []
        self._index = 0
        self._note: _Note | None = None
        # What the view was made from, and which of the note's parts it holds.
        self._subject: object = None
        self._shown = range(0)
        self._title, self._file = Line(face="title"), Line(face="small", tone="dim")
        self._text, self._pages, self._views = NoteText(), PdfPages(session), QStackedWidget()
        self._views.addWidget(self._text)
        self._views.addWidget(self._pages)
        self._modes = Pills({"pages": "Pages", "text": "Text"})
        self._wanted = Field("Find in the note", hint="Find")
        self._wanted.setFixedWidth(130)
        self._wanted.returnPressed.connect(self._find_next)
        self._beside = Neighbours(session, lambda memory_id: self._visit(Place(memory_id)), self._follow)
        self._forward = icon_button("Forward", actions["note_forward"].trigger, "arrow-right")
        top = row(
            icon_button("Back", actions["note_back"].trigger, "arrow-left"),
            *(self._forward, column(self._title, self._file, gap=0), self._wanted, self._modes),
            *(ActionButton(actions[key], look="quiet") for key in ("open_original", "show_original")),
            icon_button("Close the note", self.closed.emit, "x"),
        )
        arrange(QVBoxLayout(self), [top, row(self._views, self._beside, gap=16)], margin=16, gap=12)
        handlers = (lambda: self._step(-1), lambda: self._step(1), self._open_original, self._show_original)
        actions.bind(dict(zip(_ACTIONS, handlers, strict=True)), enabled=False)
        self._text.anchorClicked.connect(
            lambda address: self._follow(address.toString(QUrl.ComponentFormattingOption.FullyEncoded))
        )
        self._modes.chosen.connect(self._leave)
        self._refresh = Refresh(session, self, self._load, session.memory_changed, session.settings_changed)
        self._extending = Refresh(session, self._text, self._extend, self._text.neared_edge)

    def open(self, place: Place) -> None:
        self._visits, self._index, self._subject, self._note = [place], 0, None, None
        self._text.clear()
        self._views.setCurrentWidget(self._text)
        self._refresh.request()

    def showEvent(self, event: QShowEvent) -> None:
        self._update_actions()

    def hideEvent(self, event: QHideEvent) -> None:
        self._actions.allow(dict.fromkeys(_ACTIONS, False))

    def event(self, event: QEvent) -> bool:
        # Here the window's key for searching the memory searches this note.
        is_override = event.type() == QEvent.Type.ShortcutOverride
        if is_override and isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Find):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.closed.emit()
        elif event.matches(QKeySequence.StandardKey.Find):
            self._wanted.setFocus()
            self._wanted.selectAll()
        else:
            super().keyPressEvent(event)

    async def _load(self) -> None:
        if not self._visits:
            return
        visit = self._visits[self._index]
        try:
            note = await self._session.call(_open_note, self._session.banyan.memory, visit.memory_id)
        except UnknownMemoryError:
            self._text.clear()
            self._session.notify("That note is no longer in the memory.")
            self.closed.emit()
            return
        subject = (note.memory, colour("text"), self.font())
        if visit is not self._visits[self._index] or subject == self._subject:
            return
        offset = min(visit.offset if self._subject is None else self._get_offset(), len(note.memory.content) - 1)
        shows_pages = note.has_pages and self._modes.value == "pages"
        wanted = [
            number
            for number, part in enumerate(note.parts)
            if offset < part.stop and part.start < offset + _CHARACTERS_IN_VIEW and not shows_pages
        ]
        size = self._text.page_size
        rendered = await self._session.call(
            lambda: [render_part(note.memory, note.original, note.parts[number], size) for number in wanted]
        )
        if visit is not self._visits[self._index]:
            return
        self._note, self._subject = note, subject
        self._shown = range(wanted[0], wanted[-1] + 1) if wanted else range(0)
        self._show_heading(note)
        self._views.setCurrentWidget(self._pages if shows_pages else self._text)
        if shows_pages and note.original.path:
            self._pages.present(note.original.path, page_at(note.memory.content, offset), visit.words)
        else:
            self._text.present(rendered, offset, visit.words)
            self._extending.request()
        if not self._beside.isAncestorOf(self.focusWidget() or self) and not self._wanted.hasFocus():
            (self._pages if shows_pages else self._text).setFocus()
        self._beside.present(note.memory)

    def _show_heading(self, note: _Note) -> None:
        self._title.setText(note.memory.title or note.memory.kind.capitalize())
        self._file.setText(source_of(note.memory))
        self._modes.setVisible(note.has_pages)
        self._update_actions()

    async def _extend(self) -> None:
        """Adds the part before or after those in view, if the view is near it."""
        note, shown = self._note, self._shown
        if not note or not shown:
            return
        at_end = shown.stop < len(note.parts) and self._text.is_near_end
        if at_end or (shown.start > 0 and self._text.is_near_start):
            part = note.parts[shown.stop if at_end else shown.start - 1]
            rendered = await self._session.call(render_part, note.memory, note.original, part, self._text.page_size)
            if note is self._note:
                self._shown = range(shown.start, shown.stop + 1) if at_end else range(shown.start - 1, shown.stop)
                self._text.extend(rendered, at_start=not at_end)
                self._extending.request()

    def _update_actions(self) -> None:
        path, can_go_on = self._note and self._note.original.path, self._index + 1 < len(self._visits)
        self._forward.setEnabled(can_go_on)
        if self.isVisible():
            self._actions.allow(dict(zip(_ACTIONS, (True, can_go_on, path, path), strict=True)))

    def _get_offset(self) -> int:
        if self._note and self._views.currentWidget() is self._pages:
            return find_anchor(self._note.memory.content, f"page={self._pages.page}")
        return self._text.offset

    def _leave(self) -> None:
        """Keeps the place in view, to come back to."""
        if self._subject:
            self._visits[self._index] = replace(self._visits[self._index], offset=self._get_offset())
        self._subject = None
        self._refresh.request()

    def _visit(self, place: Place) -> None:
        self._leave()
        self._visits[self._index + 1 :] = [place]
        self._index += 1

    def _find_next(self) -> None:
        """Goes to the next place with the words, and after the last to the first."""
        if not self._note or not (words := tuple(self._wanted.text().split())):
            return
        visit, content = self._visits[self._index], self._note.memory.content
        pattern = re.compile(r"\s+".join(map(re.escape, words)), re.IGNORECASE)
        start = visit.offset + 1 if visit.words == words else self._get_offset()
        if found := pattern.search(content, start) or pattern.search(content):
            self._visits[self._index], self._subject = Place(visit.memory_id, found.start(), words), None
            self._refresh.request()
        else:
            self._session.notify(f"This note does not have “{' '.join(words)}”.")

    def _step(self, step: int) -> None:
        if self._index + step < 0:
            self.closed.emit()
        elif self._index + step < len(self._visits):
            self._leave()
            self._index += step

    def _follow(self, address: str) -> None:
        async def visit(memory_id: str) -> None:
            self._visit(Place(*await self._session.call(self._session.banyan.memory.follow_link, memory_id, target)))

        scheme, _, rest = address.partition(":")
        target = unquote(rest)
        if scheme.lower() in ("http", "https"):
            open_outside(address)
        elif scheme == "copy":
            self._session.copy(target)
        elif self._note:
            self._session.spawn(visit(self._note.memory.id))

    def _open_original(self) -> None:
        if self._note and self._note.original.path:
            open_outside(self._note.original.path)

    def _show_original(self) -> None:
        if self._note and self._note.original.path:
            open_outside(self._note.original.path.parent)


def _open_note(service: MemoryService, memory_id: str) -> _Note:
    memory = service.get(memory_id)
    return _Note(memory, Original(memory), split_note(memory.content))
