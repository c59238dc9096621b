"""Memory: filters, search as you type, and the selected memory. It needs no language model."""

from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QFrame, QMenu, QStackedWidget, QVBoxLayout

from banyan_desktop.app.memory.service import MemoryService
from banyan_desktop.memory.records import EVERYTHING, Filters, UnknownMemoryError
from banyan_desktop.memory.search.results import MAX_HITS, RELEVANT, Mode
from banyan_desktop.text import plural
from banyan_desktop.ui.actions import Actions
from banyan_desktop.ui.memory.answer import AnswerView
from banyan_desktop.ui.memory.detail import MemoryDetail
from banyan_desktop.ui.memory.entries import MemoryEntry, Place, entry_of, place_of
from banyan_desktop.ui.memory.filters import FacetList
from banyan_desktop.ui.memory.operations.transfers import SearchModelOffer, TransferBar, Transfers
from banyan_desktop.ui.memory.results import EntryList, SearchField
from banyan_desktop.ui.session import ASK, READ, Refresh, WindowSession
from banyan_desktop.ui.widgets.context_menu import add_context_menu
from banyan_desktop.ui.widgets.controls import ActionButton, Button, Pills
from banyan_desktop.ui.widgets.icons import Glyph
from banyan_desktop.ui.widgets.layout import Panes, arrange, column, placeholder, row
from banyan_desktop.ui.widgets.text import Line
from banyan_desktop.ui.wiki.forms import page_from

if TYPE_CHECKING:
    from banyan_desktop.ui.memory.reader.view import Reader

PAGE = 50
_MODES = {"hybrid": "Both", "lexical": "Words", "vector": "Meaning"}
_TRANSFERS = ("import_files", "import_folder", "link_folder", "export_lines", "export_markdown")
_ON_A_MEMORY = (
    *("read_memory", "ask_about_memory", "edit_memory", "pin_memory", "unpin_memory"),
    *("page_from_memory", "forget_memory", "purge_memory"),
)
_EMPTY = "Drop files or folders here: notes, documents, mail, or the export of a chat or a notes app."


@dataclass(frozen=True)
class _Search:
    query: str
    mode: Mode
    filters: Filters
    forgotten: bool


@dataclass(frozen=True)
class _Found:
    entries: list[MemoryEntry]
    summary: str
    complete: bool


class MemoryPage(QFrame):
    def __init__(self, session: WindowSession, actions: Actions, transfers: Transfers) -> None:
        super().__init__()
        self._session, self._actions = session, actions
        self._reader: Reader | None = None
        self._answer, self._is_answering = AnswerView(session), False
        self._search: _Search | None = None
        self._limit, self._complete, self._filling = PAGE, True, False
        # A memory that was asked for by a link, and may not be in the list.
        self._revealed = ""
        self._facets, self._list, self._detail = FacetList(), EntryList(), MemoryDetail(session, actions)
        self._query, self._modes = SearchField(), Pills(_MODES)
        self._query.setProperty("look", "bare")
        self._summary = Line("Loading…", tone="dim")
        self._summary.setAccessibleName("Summary")
        menu = QMenu(self)
        menu.addActions([actions[key] for key in _TRANSFERS])
        files = Button("Import…")
        files.setMenu(menu)
        box = row(2, Glyph("magnifying-glass"), self._query, margin=4, surface="outline", gap=6)
        self._clear = Button("Clear the filters", self._facets.clear)
        self._to_page = Button("Make a page", self._make_page, look="link")
        self._to_page.hide()
        self._states = QStackedWidget()
        imports = (ActionButton(actions[key]) for key in ("import_files", "link_folder"))
        self._empty = placeholder("brain", "Nothing here yet", _EMPTY, *imports)
        self._no_match = placeholder(
            "magnifying-glass", "Nothing found", "Try fewer words, or other ones.", self._clear
        )
        for state in (self._list, self._empty, self._no_match, self._answer):
            self._states.addWidget(state)
        self._ask = Button("Ask", self._ask_question, "chat-circle-text")
        self._ask.setToolTip("Answer this from your notes  Ctrl+Enter")
        QShortcut(QKeySequence("Ctrl+Return"), self._query, self._ask.click, context=Qt.ShortcutContext.WidgetShortcut)
        top = row(box, self._ask, files, ActionButton(actions["new_memory"], "New", "primary"))
        self._tools = row(4, self._summary, self._to_page, self._modes)
        middle = column(
            top,
            self._tools,
            SearchModelOffer(session, transfers),
            TransferBar(transfers),
            self._states,
            margin=16,
            surface="panel",
        )
        left = column(self._facets, margin=8)
        left.setMinimumWidth(184)
        self._browser = Panes(session.layout, "memory", [(left, 200), (middle, 630), (self._detail, 400)])
        self._views = QStackedWidget()
        self._views.addWidget(self._browser)
        arrange(QVBoxLayout(self), [self._views])
        self._detail.opened.connect(self._read)
        self._answer.opened.connect(self._read)
        self._answer.closed.connect(self._close_answer)
        self._query.textChanged.connect(self._close_answer)
        self._query.stepped.connect(self._list.keyPressEvent)
        self._query.returnPressed.connect(self._list.setFocus)
        self._list.chosen.connect(self._on_chosen)
        add_context_menu(self._list, lambda _: [actions[key] for key in _ON_A_MEMORY])
        self.setFocusProxy(self._query)
        self._list.more_wanted.connect(self._want_more)
        self._list.activated.connect(self._read_current)
        changes = (session.memory_changed, session.settings_changed, transfers.changed, self._facets.changed)
        self._refresh = Refresh(session, self, self._load, *changes, self._query.textChanged, self._modes.chosen)
        Refresh(session, self, self._load_facets, *changes)

    def showEvent(self, event: QShowEvent) -> None:
        banyan, project = self._session.banyan, self._session.project
        self._session.perform(lambda: banyan.knowledge.apply_rules([project] if project else []))

    def reveal(self, item: str) -> None:
        self._views.setCurrentWidget(self._browser)
        if item.startswith(ASK):
            self._query.setText(item.removeprefix(ASK))
            self._ask_question()
            return
        if item.startswith(READ):
            item = item.removeprefix(READ)
            self._session.spawn(self._read_if_imported(item))
        if item:
            self._close_answer()
            self._revealed = item
            self._detail.present(item, None)
            self._refresh.request()
        else:
            self._query.setFocus()
            self._query.selectAll()

    async def _read_if_imported(self, memory_id: str) -> None:
        with suppress(UnknownMemoryError):
            if (await self._session.call(self._session.banyan.memory.get, memory_id)).location:
                self._read(Place(memory_id))

    def _read_current(self) -> None:
        if (entry := self._list.current) and not self._facets.showing_forgotten:
            self._read(place_of(entry.id, entry.hit))

    def _read(self, place: Place) -> None:
        if self._reader is None:
            from banyan_desktop.ui.memory.reader.view import Reader

            self._reader = Reader(self._session, self._actions)
            self._reader.closed.connect(self._close_reader)
            self._views.addWidget(self._reader)
        self._reader.open(place)
        self._views.setCurrentWidget(self._reader)

    def _close_reader(self) -> None:
        self._views.setCurrentWidget(self._browser)
        (self._query if self._is_answering else self._list).setFocus()

    def _ask_question(self) -> None:
        self._query.setFocus()
        if not (question := self._query.text().strip()):
            self._session.notify("Type your question in the search box first.")
            return
        self._is_answering = True
        self._answer.ask(question)
        self._refresh.request()

    def _close_answer(self) -> None:
        self._answer.stop()
        self._is_answering = False
        self._refresh.request()

    async def _load(self) -> None:
        facets = self._facets
        search = _Search(self._query.text(), cast(Mode, self._modes.value), facets.filters, facets.showing_forgotten)
        fresh = search != self._search
        if fresh:
            self._limit, self._revealed = PAGE, self._revealed if self._search is None else ""
        found = await self._session.call(_find, self._session.banyan.memory, search, self._limit)
        self._search, self._complete = search, found.complete
        current = self._list.current
        self._filling = True
        self._list.fill(found.entries, self._revealed or (current.id if current and not fresh else ""), from_top=fresh)
        if self._revealed and not any(entry.id == self._revealed for entry in found.entries):
            self._list.selectionModel().clear()
        self._filling = False
        self._summary.setText(found.summary)
        self._to_page.setVisible(len(self._good_matches()) > 1)
        self._clear.setVisible(facets.narrowed)
        nothing = self._no_match if search.query.strip() or facets.narrowed else self._empty
        self._states.setCurrentWidget(self._answer if self._is_answering else self._list if found.entries else nothing)
        self._tools.setVisible(not self._is_answering)
        # It stays while a search finds nothing, or the panes would jump as you type.
        self._detail.setVisible(self._states.currentWidget() not in (self._empty, self._answer) or bool(self._revealed))
        self._show_current()

    async def _load_facets(self) -> None:
        memory, filters = self._session.banyan.memory, self._facets.filters
        everything = await self._session.call(memory.facets)
        narrowed = everything if filters == EVERYTHING else await self._session.call(memory.facets, filters)
        self._facets.present(everything, narrowed)

    def _good_matches(self) -> list[str]:
        return [entry.id for entry in self._list.entries if entry.hit and entry.hit.score > RELEVANT]

    def _make_page(self) -> None:
        self._session.spawn(page_from(self._session, self, self._good_matches()))

    def _want_more(self) -> None:
        if not self._complete and self._limit == len(self._list.entries):
            self._limit *= 2
            self._refresh.request()

    def _on_chosen(self) -> None:
        if not self._filling:
            self._revealed = ""
            self._show_current()

    def _show_current(self) -> None:
        current = self._list.current
        if current:
            self._revealed = ""
        self._detail.present(current.id if current else self._revealed, current.hit if current else None)


def _find(memory: MemoryService, search: _Search, limit: int) -> _Found:
    if search.forgotten:
        entries = [entry_of(one) for one in memory.forgotten(limit=limit)]
        return _Found(entries, "Forgotten memories are never searched", len(entries) < limit)
    if not search.query.strip():
        entries = [entry_of(one) for one in memory.browse(search.filters, limit=limit)]
        total = memory.count(search.filters)
        return _Found(entries, f"{plural(total, 'memory', 'memories')}, latest first", len(entries) >= total)
    results = memory.search(search.query, search.filters, k=min(limit, MAX_HITS), mode=search.mode, typing=True)
    hits, weak = results.hits, "Only weak matches" if results.hits else "No match"
    complete, relevant = len(hits) < limit, sum(hit.score > RELEVANT for hit in hits)
    more = "+" if not complete and relevant == len(hits) else ""
    summary = f"{relevant:,}{more} good {'match' if relevant == 1 else 'matches'}" if relevant else weak
    if "not embedded" in results.notice:
        summary += " so far"
    return _Found([entry_of(hit) for hit in hits], summary, complete)
