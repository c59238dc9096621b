"""What the open project supplies, whether it is trusted, and where each of its settings comes from."""

import json
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from banyan_desktop.app.views import wording
from banyan_desktop.extensions import project_settings
from banyan_desktop.extensions.parts import ExtensionPart
from banyan_desktop.extensions.setup import Setup
from banyan_desktop.text import plural
from banyan_desktop.ui.approvals.trust import part_cards, unsupported_cards
from banyan_desktop.ui.session import Refresh, WindowSession
from banyan_desktop.ui.style.theme import Tone
from banyan_desktop.ui.widgets.controls import Button, Collapsible
from banyan_desktop.ui.widgets.layout import Slot, card, item, remark, row, section
from banyan_desktop.ui.widgets.text import Line, Text

_NOTHING = "It could supply AGENTS.md, .banyan/config.toml, or a set-up for Claude Code, Codex, Cursor or VS Code."


class ProjectSettingsPane(Slot):
    def __init__(self, session: WindowSession) -> None:
        super().__init__()
        self._session = session
        self._origins: Collapsible | None = None
        # Nothing announces a change to the project's files.
        Refresh(session, self, self._load, session.settings_changed, session.focus_changed, on_show=True)

    async def _load(self) -> None:
        service, folder = self._session.banyan.extensions, self._session.project
        if folder is None:
            self.has_changed(None)
            self._origins = None
            self.fill([section("Trust"), Text("Open a folder to see what it supplies.", tone="dim")])
            return
        setup, values = await self._session.call(lambda: (service.read(folder), service.origins(folder)))
        if self.has_changed(folder, setup, values):
            origins = Collapsible(
                "Where each setting comes from", card(*map(_origin, values), surface="outline", gap=4)
            )
            if self._origins and self._origins.is_open:
                origins.toggle()
            self._origins = origins
            self.fill([section("Trust"), *self._trust(folder, setup), 8, origins])

    def _trust(self, folder: Path, setup: Setup) -> Iterator[QWidget]:
        trust, parts, waiting = self._session.banyan.extensions.trust, setup.project.parts, setup.waiting

        def button(name: str, operation: Callable[[Path, Sequence[ExtensionPart[object]]], None]) -> Button:
            change = partial(self._session.perform, partial(operation, folder, parts))
            return Button(name, change, look="primary" if name == "Trust" else "plain")

        revoke = [button("Stop trusting", trust.revoke)] if setup.marks is not None else []
        if waiting:
            state = "has changed" if revoke else "is not trusted"
            grant = button("Trust", trust.grant)
            yield item("warning", f"“{folder.name}” {state}", wording.TRUST_MEANS, grant, *revoke, tone="needs_you")
        elif parts:
            yield item("shield-check", f"“{folder.name}” is trusted", "A change to what runs asks again.", *revoke)
        else:
            yield item("folder", f"“{folder.name}” supplies nothing", _NOTHING, *revoke)
        yield from problem_cards(setup.project.problems)
        yield from unsupported_cards(setup.project.unsupported)
        for title, some in (("Not in use", waiting), ("In use", [one for one in parts if one not in waiting])):
            if some:
                yield section(title)
                yield from part_cards([(one.kind, one.name, one.shown) for one in some])


def problem_cards(problems: list[str]) -> list[QWidget]:
    heading = f"{plural(len(problems), 'problem')}. Agents wait for any that may hide a guard or a cap."
    if not problems:
        return []
    return [card(remark("warning", heading, "failed"), Text("\n".join(problems), max_lines=12), surface="failed")]


def _origin(one: project_settings.Value) -> QWidget:
    text, is_default = (
        f"{one.key} = {json.dumps(one.value, ensure_ascii=False)}",
        one.origin == project_settings.DEFAULT,
    )
    tone: Tone = "dim" if is_default else "text"
    return row(Text(text, "mono", tone), Line(f"from {one.origin}", "small", tone, fixed=True))
