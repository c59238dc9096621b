"""Sharing imports from the user's library with goals and clients."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from banyan_desktop.memory.access.callers import EVERYONE
from banyan_desktop.memory.access.grants import parse_expiry, subject_label
from banyan_desktop.text import capitalised
from banyan_desktop.ui.memory.namespaces import LabelledChoice, callers
from banyan_desktop.ui.session import WindowSession
from banyan_desktop.ui.widgets.controls import Field, labelled
from banyan_desktop.ui.widgets.dialogs import Form
from banyan_desktop.ui.widgets.layout import row
from banyan_desktop.ui.widgets.text import Text

_SENT = "What they read is sent to their models. You can take it back under Settings › Access."


async def share(session: WindowSession, parent: QWidget, paths: Sequence[Path]) -> None:
    """Asks with whom to share these imports. With no paths, it is the whole library."""
    known = await session.call(callers, session.banyan)
    who = LabelledChoice("With", known | {EVERYONE: capitalised(subject_label(EVERYONE))})
    until = Field("For", hint="Ever, or such as 7d")

    async def save() -> None:
        grant = partial(session.banyan.governance.grants.share, who.value, expires_at=parse_expiry(until.text()))
        await session.change(lambda: [grant(path) for path in paths] if paths else grant(None))
        session.notify("Shared.")

    if not paths:
        what = "your whole library, and later imports"
    else:
        what = paths[0].name if len(paths) == 1 else f"{len(paths):,} imports"
    parts = (row(labelled(who, "Or type a client's name."), labelled(until), top=True), Text(_SENT, tone="dim"))
    await Form(parent, f"Share {what}", "Share", *parts).run(save)
