"""Wiki: the tree, the page or its editor, and what surrounds the page.

An unsaved edit is kept, by its page's id, until it is saved or discarded. Saving names the version that was edited.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from urllib.parse import unquote

from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QFrame, QStackedWidget, QVBoxLayout, QWidget

from banyan_desktop.app.banyan import Banyan
from banyan_desktop.memory.access.policy import MemoryGovernance
from banyan_desktop.memory.compare import differences
from banyan_desktop.memory.records import Event, Memory
from banyan_desktop.memory.wiki.pages import PageConflictError, PageSource, etag_of
from banyan_desktop.memory.wiki.paths import leaf, path_of
from banyan_desktop.ui.actions import Actions
from banyan_desktop.ui.memory.editor import comparison, offer_undo
from banyan_desktop.ui.memory.history import versions
from banyan_desktop.ui.memory.provenance import readers
from banyan_desktop.ui.session import Refresh, UnsavedEdit, WindowSession
from banyan_desktop.ui.widgets.context_menu import add_context_menu
from banyan_desktop.ui.widgets.controls import ActionButton, Button, Field, MoreButton
from banyan_desktop.ui.widgets.dialogs import Form
from banyan_desktop.ui.widgets.layout import Panes, Sheet, Slot, arrange, card, column, placeholder, row, section
from banyan_desktop.ui.widgets.lists import Row, link_list
from banyan_desktop.ui.widgets.markdown import Markdown
from banyan_desktop.ui.widgets.text import Line, Text
from banyan_desktop.ui.wiki.editor import SCHEME, PageEditor, linked
from banyan_desktop.ui.wiki.forms import EDITING, move_page, new_page
from banyan_desktop.ui.wiki.tree import PageTree

_EMPTY = "Pages are Markdown, linked with [[double brackets]]. They are searched with memory, and agents read them."
_SOURCES = {"changed": "changed since", "forgotten": "forgotten", "gone": "erased or locked", "current": ""}


@dataclass(frozen=True)
class _Shown:
    page: Memory
    links: dict[str, str | None]
    backlinks: list[str]
    sources: list[PageSource]
    history: list[Event]
    governed: MemoryGovernance


class WikiPage(QFrame):
    def __init__(self, session: WindowSession, actions: Actions) -> None:
        super().__init__()
        self._session, self._actions, self._edits = session, actions, session.unsaved_pages
        self._path, self._wants_editor = "", False
        self._page: Memory | None = None
        self._edit: UnsavedEdit | None = None
        self._tree, self._filter = PageTree(), Field("Find a page", hint="Find by name")
        self._title, self._banner, self._editor = Line(face="title"), Slot(), PageEditor()
        self._body, self._side, self._middle = Sheet(), Sheet(margin=16), QStackedWidget()
        self._side.setMinimumWidth(280)
        self._discard = Button("Discard", self._stop_editing)
        self._discard.hide()
        self._middle.addWidget(self._body)
        self._middle.addWidget(self._editor)
        heading = row(Line("Wiki", "title"), ActionButton(actions["new_page"], look="quiet", icon_only=True))
        left = column(heading, self._filter, self._tree, margin=12)
        left.setMinimumWidth(200)
        edit, save = ActionButton(actions["edit_page"], "Edit"), ActionButton(actions["save_page"], "Save", "primary")
        more = MoreButton("More for this page", [actions["move_page"], actions["delete_page"]])
        top = row(self._title, edit, self._discard, save, more)
        middle = column(top, self._banner, self._middle, margin=16, surface="panel")
        arrange(QVBoxLayout(self), [Panes(session.layout, "wiki", [(left, 230), (middle, 690), (self._side, 310)])])
        handlers = {
            "edit_page": lambda: self.reveal(self._path + EDITING),
            "save_page": lambda: session.spawn(self._save()),
            "move_page": lambda: session.spawn(move_page(session, self, self._path)),
            "delete_page": lambda: session.spawn(self._delete()),
        }
        actions.bind(handlers, enabled=False)
        add_context_menu(self._tree, lambda _: [actions[f"{verb}_page"] for verb in ("edit", "move", "delete", "new")])
        self.setFocusProxy(self._filter)
        self._tree.shown.connect(self.reveal)
        self._filter.textChanged.connect(self._tree.narrow)
        self._editor.edited.connect(self._keep_edit)
        self._refresh = Refresh(session, self, self._load, session.memory_changed)

    def reveal(self, item: str) -> None:
        if item:
            self._path, self._wants_editor = item.removesuffix(EDITING), item.endswith(EDITING)
            self._update_actions(None)
            self._refresh.request()

    def hideEvent(self, event: QHideEvent) -> None:
        self._update_actions(None)
        self._refresh.request()

    async def _load(self) -> None:
        asked, followed = self._path, self._page.id if self._page else ""
        paths, path, shown = await self._session.call(_read, self._session.banyan, asked, followed, self._edits)
        if asked != self._path or not self.isVisible():
            return
        self._path, page = path, shown.page if shown else None
        if page and self._wants_editor:
            self._edits.setdefault(page.id, UnsavedEdit(page, page.content))
        self._wants_editor, edit = False, self._edit_at(path, page)
        self._tree.present(paths, path)
        self._title.setText(path.replace("/", " › "))
        self._update_actions(page, edit, movable=bool(path))
        self._middle.setCurrentWidget(self._editor if edit else self._body)
        self._side.setVisible(shown is not None and not edit)
        if self._banner.has_changed(shown, edit and edit.base):
            self._banner.fill(self._warnings(shown, edit))
            if edit:
                self._editor.begin(edit.text)
        if self._body.has_changed(path, shown):
            self._body.fill(self._content(path, shown))
            self._side.fill(self._side_parts(shown) if shown else [])

    def _edit_at(self, path: str, page: Memory | None) -> UnsavedEdit | None:
        """Returns the unsaved edit at a path, even if its page has been deleted."""
        orphans = (edit for edit in self._edits.values() if path_of(edit.base.namespace) == path)
        return self._edits.get(page.id if page else "") or next(orphans, None)

    def _update_actions(self, page: Memory | None, edit: UnsavedEdit | None = None, *, movable: bool = False) -> None:
        self._page, self._edit = page, edit
        self._discard.setVisible(bool(edit))
        reading = {"edit_page": page, "delete_page": page, "move_page": movable}
        self._actions.allow({key: allowed and not edit for key, allowed in reading.items()} | {"save_page": edit})

    def _warnings(self, shown: _Shown | None, edit: UnsavedEdit | None) -> Iterator[QWidget]:
        if edit and (not shown or shown.page.content != edit.base.content):
            what = "changed" if shown else "deleted"
            yield card(Text(f"This page was {what} while you were editing. Your text is kept."), surface="needs_you")
        elif shown and not edit and any(one.state != "current" for one in shown.sources):
            confirm = partial(self._session.perform, partial(self._session.banyan.memory.wiki.confirm, self._path))
            words = Text("A memory that this page was made from has changed.")
            yield card(row(words, Button("It still holds", confirm, look="link")), surface="needs_you")

    def _content(self, path: str, shown: _Shown | None) -> list[QWidget | None]:
        if shown is None:
            create = Button("Write it" if path else "New page", partial(self._create, path), "plus", "primary")
            words = ("This folder has no page of its own", "Write one, or pick a page below it.")
            return [None, placeholder("book-open", *(words if path else ("No pages yet", _EMPTY)), create)]
        text = Markdown(linked(shown.page.content, shown.links))
        text.setAccessibleName("Page")
        text.cited.connect(partial(self._follow, shown))
        return [text]

    def _side_parts(self, shown: _Shown) -> Iterator[QWidget]:
        session = self._session
        yield section("Linked from")
        rows = [
            Row(path, leaf(path), "file-text", notes=((path.rpartition("/")[0], "dim"),)) for path in shown.backlinks
        ]
        yield link_list("Backlinks", rows, self.reveal) if rows else Text("No page links here.", tone="dim")
        if shown.sources:
            yield section("Made from")
            rows = [
                Row(one.memory_id, one.opening or "A memory", "brain", detail=_SOURCES[one.state])
                for one in shown.sources
            ]
            yield link_list("Sources", rows, partial(session.go, "memory"))
        yield from versions(session, self, shown.history)
        yield from readers(session, shown.governed)

    def _follow(self, shown: _Shown, address: str) -> None:
        if address.startswith(SCHEME):
            target = unquote(address.removeprefix(SCHEME))
            if path := shown.links.get(target):
                self.reveal(path)
            else:
                self._create(target)

    def _create(self, path: str) -> None:
        self._session.spawn(new_page(self._session, self, path))

    def _keep_edit(self) -> None:
        if self._edit:
            self._edit.text = self._editor.text

    def _stop_editing(self) -> None:
        if edit := self._edit:
            del self._edits[edit.base.id]
            self._update_actions(None)
            self._refresh.request()
            if edit.is_changed:
                self._session.notify("Discarded.", ("Undo", partial(self._resume, edit)))

    def _resume(self, edit: UnsavedEdit) -> None:
        self._edits[edit.base.id] = edit
        self._session.go("wiki", path_of(edit.base.namespace))

    async def _save(self) -> None:
        session, edit, path, wiki = self._session, self._edit, self._path, self._session.banyan.memory.wiki
        assert edit
        try:
            await session.change(wiki.write, path, edit.text, etag_of(edit.base))
        except PageConflictError:
            theirs = await session.call(wiki.find, path)
            write = partial(session.change, partial(wiki.write, path, edit.text, etag_of(theirs) if theirs else None))
            if theirs and theirs.content == edit.base.content:
                await write()
            else:
                changes = await session.call(differences, theirs.content if theirs else "", edit.text)
                legend = Text(
                    "Struck out: only in theirs, which stays in the history. Underlined: only in yours.", tone="dim"
                )
                title = "This page was changed meanwhile" if theirs else "This page was deleted meanwhile"
                form = Form(
                    self,
                    title,
                    "Save mine over it",
                    legend,
                    comparison(changes),
                    height=480,
                    cancel_label="Keep editing",
                )
                if not await form.run(write):
                    return
        self._edits.pop(edit.base.id, None)
        self._update_actions(None)
        self._refresh.request()

    async def _delete(self) -> None:
        page = await self._session.change(self._session.banyan.memory.wiki.delete, self._path)
        offer_undo(self._session, "Deleted.", page.id)


def _read(
    banyan: Banyan, path: str, page_id: str, edits: dict[str, UnsavedEdit]
) -> tuple[dict[str, bool], str, _Shown | None]:
    """Reads the page with that id if it has moved, or else the one at the path, or else the first."""
    wiki = banyan.memory.wiki
    with banyan.reading():
        ids, outdated = wiki.paths(), wiki.outdated()
        orphans = [path_of(edit.base.namespace) for key, edit in list(edits.items()) if key not in ids.values()]
        paths = {one: page in outdated for one, page in ids.items()} | dict.fromkeys(orphans, False)
        path = next((one for one, page in ids.items() if page == page_id), path)
        if not any(one == path or one.startswith(f"{path}/") for one in paths):
            path = next(iter(paths), "")
        if path not in ids:
            return paths, path, None
        page = wiki.get(path)
        around = (wiki.links(page), wiki.backlinks(page), wiki.sources(page.id), banyan.memory.history(page.id))
        return paths, path, _Shown(page, *around, banyan.governance.policy.of_memory(page.id))
