"""The Help menu's dialogs."""

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QWidget

from banyan_desktop import __version__
from banyan_desktop.settings.paths import resource
from banyan_desktop.ui.menus import MENUS, list_actions
from banyan_desktop.ui.session import WindowSession
from banyan_desktop.ui.widgets.dialogs import show_dialog
from banyan_desktop.ui.widgets.layout import column, row, section
from banyan_desktop.ui.widgets.markdown import Markdown
from banyan_desktop.ui.widgets.text import Line, Text

_IN_THE_BOX = {
    "Send": "Return",
    "A new line": "Shift+Return",
    "Stop the assistant": "Esc",
    "Commands": "/",
    "Name a file": "@",
}


async def show_guide(parent: QWidget) -> None:
    guide = Markdown(resource("guide.md").read_text(encoding="utf-8"))
    await show_dialog(parent, "How Banyan works", guide, height=680, width=660)


async def show_shortcuts(parent: QWidget) -> None:
    sheets = {"In the message box": _IN_THE_BOX}
    for title, groups in MENUS.items():
        sheets[title.replace("&", "")] = {one.text.rstrip("…"): one.keys for one in list_actions(groups) if one.keys}
    left, right = (
        column(*(_sheet(title, sheets[title]) for title in titles), None)
        for titles in (list(sheets)[:3], list(sheets)[3:])
    )
    await show_dialog(parent, "Keyboard shortcuts", row(left, 32, right, 12, gap=0), height=800, width=860)


async def show_about(session: WindowSession, parent: QWidget) -> None:
    facts = f"Licensed under Apache-2.0. Your data is in {session.banyan.home}."
    await show_dialog(parent, f"Banyan {__version__}", Text(facts))


def _sheet(title: str, shortcuts: dict[str, str]) -> QWidget:
    native = {
        name: QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText) for name, keys in shortcuts.items()
    }
    return column(
        section(title),
        *(row(Line(name), Line(keys, "mono", "dim", fixed=True)) for name, keys in native.items()),
        gap=4,
    )
