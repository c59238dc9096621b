"""Renames and archives goals and conversations, and exports and deletes conversations."""

import json
import re
from functools import partial

from PySide6.QtWidgets import QFileDialog, QWidget

from banyan_desktop.app.views.thread_export import as_json, as_markdown
from banyan_desktop.kernel.conversation.conversations import has_changes
from banyan_desktop.kernel.state.records import Goal
from banyan_desktop.store.private_files import write_private
from banyan_desktop.ui.session import WindowSession
from banyan_desktop.ui.widgets.controls import Field, labelled
from banyan_desktop.ui.widgets.dialogs import Form, choose_paths, confirm
from banyan_desktop.ui.widgets.text import Text


async def rename(session: WindowSession, parent: QWidget, goal: Goal) -> None:
    name = Field("Name", goal.short_title)
    name.selectAll()

    async def save() -> None:
        await session.change(session.banyan.history.rename, goal.id, name.text())

    await Form(
        parent, f"Rename the {'conversation' if goal.is_conversation else 'goal'}", "Rename", labelled(name)
    ).run(save)


async def archive(session: WindowSession, goal: Goal) -> None:
    history = session.banyan.history
    await session.change(history.archive, goal.id)
    if goal.id == session.goal_id and goal.state.ended:
        session.focus(session.project)
    undo = partial(session.perform, partial(history.archive, goal.id, archived=False))
    session.notify(f"Archived “{goal.short_title}”. A search still finds it.", ("Undo", undo))


async def export(session: WindowSession, parent: QWidget, conversation: Goal) -> None:
    name = re.sub(r"\W+", "-", conversation.title.lower())[:50].strip("-") or "conversation"
    kinds, mode = "Markdown (*.md);;JSON, with every result (*.json)", QFileDialog.FileMode.AnyFile
    for path in await choose_paths(parent, "Export the conversation", mode, kinds, save_as=f"{name}.md"):
        thread = await session.call(session.banyan.views.thread, conversation.id)
        text = json.dumps(as_json(thread), indent=2) if path.suffix == ".json" else as_markdown(thread)
        await session.call(write_private, path, text)
        session.notify(f"Exported to {path}.")


async def delete(session: WindowSession, parent: QWidget, conversation: Goal) -> None:
    lost = " Its changes are not merged, and are lost with it." if has_changes(conversation) else ""
    warning = Text(f"This cannot be undone.{lost} The goals that it started, and what was learnt from it, stay.")
    remove = partial(session.banyan.conversations.delete, conversation.id)
    await confirm(session, parent, f"Delete “{conversation.title}”?", "Delete", warning, action=remove)
