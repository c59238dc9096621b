"""Writing and editing a memory, and comparing its versions."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtGui import QTextCharFormat
from PySide6.QtWidgets import QWidget

from banyan_desktop.app.desktop.editor import open_file
from banyan_desktop.app.views import wording
from banyan_desktop.memory.compare import DiffPiece
from banyan_desktop.memory.records import Draft, Memory
from banyan_desktop.ui.memory.namespaces import LabelledChoice, namespaces
from banyan_desktop.ui.session import WindowSession
from banyan_desktop.ui.style.theme import colour
from banyan_desktop.ui.widgets.controls import Area, Button, Field, Suggestions, labelled
from banyan_desktop.ui.widgets.dialogs import Form, show_dialog
from banyan_desktop.ui.widgets.layout import Part, card, row
from banyan_desktop.ui.widgets.text import MAX_SHOWN, Text

_KINDS = ("note", "fact", "decision", "preference")
_WHO_READS = "Agents read General, About me and their own project, and clients General. Type a name to start another."


def offer_undo(session: WindowSession, text: str, memory_id: str) -> None:
    session.notify(text, ("Undo", partial(session.perform, partial(session.banyan.memory.undo, memory_id))))


async def write_memory(session: WindowSession, parent: QWidget, memory: Memory | None) -> None:
    service, project = session.banyan.memory, session.project
    facets, known = await session.call(lambda: (service.facets(), namespaces(session.banyan, project)))
    if memory and (await session.call(session.banyan.governance.policy.of_memory, memory.id)).linked:
        await _edit_linked(session, parent, memory, LabelledChoice("Kept in", known, memory.namespace))
        return
    draft = memory or Draft(content="")
    content = Area("Text", draft.content, "Markdown works", lines=8, max_lines=14)
    title, tags = Field("Title", draft.title, "Optional"), Field("Tags", ", ".join(draft.tags), "With commas between")
    namespace, kind = LabelledChoice("Kept in", known, draft.namespace), Suggestions("Kind")
    kind.suggest(dict.fromkeys([*_KINDS, *(facet.value for facet in facets.kinds)]))
    kind.setEditText(draft.kind)

    async def save() -> None:
        typed = Draft(
            content=content.value if content.document().isModified() else draft.content,
            title=title.text(),
            namespace=namespace.value,
            kind=kind.currentText(),
            tags=tuple(tags.text().split(",")) if tags.isModified() else draft.tags,
        )
        if memory:
            # Only what was changed here, so that another writer's change to the rest stands.
            changes = {
                name: getattr(typed, name)
                for name in ("content", "title", "namespace", "kind", "tags")
                if getattr(typed, name) != getattr(memory, name)
            }
            saved = await session.change(service.edit, memory.id, **changes)
        else:
            saved = await session.change(service.add, typed)
            session.go("memory", saved.id)
        if not memory or saved.version != memory.version:
            offer_undo(session, "Saved.", saved.id)

    parts = (
        labelled(content),
        row(labelled(title), labelled(tags)),
        row(labelled(namespace), labelled(kind)),
        Text(_WHO_READS, "small", "dim"),
    )
    await Form(parent, "Edit the memory" if memory else "New memory", "Save", *parts).run(save)


async def _edit_linked(session: WindowSession, parent: QWidget, memory: Memory, namespace: LabelledChoice) -> None:
    """Offers the file in place of the text, which the next scan would replace."""
    banyan, file = session.banyan, Path(memory.source, memory.location)

    async def move() -> None:
        saved = await session.change(banyan.memory.edit, memory.id, namespace=namespace.value)
        if saved.version != memory.version:
            offer_undo(session, "Moved.", saved.id)

    def edit_file() -> None:
        session.perform(lambda: open_file(banyan.settings.load().editor, file, 1))
        form.reject()

    parts: list[Part] = [Text("It follows this file in a linked folder. Change the file, and the memory follows.")]
    parts.append(card(Text(str(file), "mono")))
    if await session.call(file.is_file):
        parts.append(row(Button("Open in your editor", edit_file, "pencil-simple"), None))
    form = Form(parent, "A linked memory", "Move", *parts, labelled(namespace, "Only its namespace is kept here."))
    await form.run(move)


def comparison(differences: Sequence[DiffPiece]) -> Text:
    shown = Text()
    shown.setAccessibleName("Comparison")
    cursor = shown.textCursor()
    for difference in differences:
        text_format, text = QTextCharFormat(), difference.text
        if difference.change == "same":
            text = f"{text[:300]} […] {text[-300:]}" if len(text) > 1000 else text
        else:
            added = difference.change == "added"
            text_format.setBackground(colour("accent" if added else "failed", 48))
            text_format.setFontUnderline(added)
            text_format.setFontStrikeOut(not added)
        cursor.insertText(wording.visible(text[:MAX_SHOWN].replace("\r\n", "\n")), text_format)
    return shown


async def compare(session: WindowSession, parent: QWidget, memory: Memory, version: int, *, restorable: bool) -> None:
    differences = await session.call(session.banyan.memory.compare, memory.id, version, memory.version)
    shown = comparison(differences)
    same = all(difference.change == "same" for difference in differences)
    legend = Text(
        "The text is the same; only its labels differ." if same else "Struck out: only then. Underlined: only now.",
        tone="dim",
    )
    title = "That version, and the current one"
    if not restorable:
        await show_dialog(parent, title, legend, shown, height=480)
    elif await Form(parent, title, "Restore that version", legend, shown, height=480, cancel_label="Close").run():
        await restore(session, memory.id, version)


async def restore(session: WindowSession, memory_id: str, version: int) -> None:
    await session.change(session.banyan.memory.restore, memory_id, version)
    offer_undo(session, "Restored.", memory_id)


async def purge(session: WindowSession, parent: QWidget, memory_id: str) -> None:
    from banyan_desktop.app.governance.wording import receipt
    from banyan_desktop.memory.governance.erasure import BEYOND_REACH, REACHES

    async def erase() -> None:
        done = await session.change(lambda: session.banyan.governance.eraser.purge([memory_id]))
        session.notify(receipt(done), ("Show the receipt", partial(session.go, "activity", "audit")))

    what = Text(f"Every version is erased from the disk. {REACHES} This cannot be undone.")
    limits = Text(BEYOND_REACH, tone="dim")
    await Form(parent, "Purge this memory?", "Purge", what, limits, destructive=True).run(erase)
