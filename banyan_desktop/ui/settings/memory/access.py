"""Settings for access: who may read what, pools, withheld folders, a way to try a decision, and grounding."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFrame, QVBoxLayout, QWidget

from banyan_desktop.app.governance.wording import shared_with
from banyan_desktop.memory.access.callers import CLIENT
from banyan_desktop.memory.access.gate import Grant
from banyan_desktop.memory.access.grants import Pool, parse_expiry, subject_label
from banyan_desktop.memory.access.library import Import
from banyan_desktop.memory.access.namespaces import POOL
from banyan_desktop.memory.importing.folders import NARROWED, UNLINKED
from banyan_desktop.memory.records import now_micros, to_micros
from banyan_desktop.ui.memory.namespaces import LabelledChoice, callers, namespaces
from banyan_desktop.ui.memory.operations.sharing import share
from banyan_desktop.ui.session import Notice, Refresh, WindowSession
from banyan_desktop.ui.style.state_icons import CHECKS
from banyan_desktop.ui.widgets.controls import Button, Dropdown, Field, check_box, icon_button, labelled
from banyan_desktop.ui.widgets.dialogs import Form, show_dialog
from banyan_desktop.ui.widgets.layout import Part, Slot, arrange, item, remark, row, section
from banyan_desktop.ui.widgets.text import Text

_ABOUT = (
    "You reach everything. A project's agents also reach its own namespace. A new outside client gets the notes in "
    "General and what it writes itself, changes only its own, and asks for more in Approvals."
)
_LIBRARY = "What you import or link. You and the assistant read it; goals and clients get only what you share."
_GROUNDING = {"off": "Off", "advisory": "Mark what is unsupported", "required": "Withhold what is unsupported"}
_CHECKS = "The words of a card, or of a page made from memories, are looked for in its sources before it is served."
_MAX_LISTED = 200


async def grant_access(session: WindowSession, parent: QWidget, subject: str = "", scope: str = "") -> None:
    banyan = session.banyan
    who, what = await _read_choosers(session, subject, scope)
    writes, until = check_box("Also write there", bool(scope)), Field("For", hint="Ever, or such as 7d")

    async def save() -> None:
        terms = partial(
            banyan.governance.grants.grant, writes=writes.isChecked(), expires_at=parse_expiry(until.text())
        )
        await session.change(terms, who.value, what.value)

    parts = (labelled(who, "Or type a client's name."), row(labelled(what), labelled(until)), writes)
    await Form(parent, "Give access", "Allow", *parts).run(save)


def grant_item(session: WindowSession, grant: Grant, words: str) -> QWidget:
    grants = session.banyan.governance.grants
    again = partial(grants.reinstate, grant)
    notice = Notice("Revoked.", offer=("Undo", partial(session.perform, again)))
    revoke = partial(session.perform, partial(grants.revoke, grant.subject, grant.scope), notice)
    expired = bool(grant.expires_at and to_micros(grant.expires_at) <= now_micros())
    icon = "app-window" if grant.subject.startswith(CLIENT) else "robot"
    return item(icon, words, "Expired" if expired else "", icon_button(f"Revoke: {words}", revoke, "x"))


async def _read_choosers(
    session: WindowSession, subject: str = "", scope: str = ""
) -> tuple[LabelledChoice, LabelledChoice]:
    banyan = session.banyan
    who, what = await session.call(
        lambda: (callers(banyan), namespaces(banyan, session.project, wiki=True, packs=True))
    )
    return LabelledChoice("Who", who, subject), LabelledChoice("What", what, scope)


class AccessSettings(QFrame):
    def __init__(self, session: WindowSession) -> None:
        super().__init__()
        self._session = session
        self._grants, self._library, self._pools, self._withheld = Slot(), Slot(), Slot(), Slot()
        self._grounding = Dropdown("Check claims against their sources", _GROUNDING)
        give = Button("Give access…", lambda: session.spawn(grant_access(session, self)), "plus")
        trial = Button("Try a decision…", lambda: session.spawn(self._evaluate()))
        new_pool = Button("New pool…", lambda: session.spawn(self._create_pool()), "plus")
        share_all = Button("Share the whole library…", lambda: session.spawn(share(session, self, [])))
        parts: list[Part] = [
            *(section("Your library"), self._library, row(share_all, None), 8),
            *(section("Who can read what"), Text(_ABOUT, tone="dim"), self._grants, row(give, trial, None), 8),
            *(section("Shared pools"), self._pools, row(new_pool, None), self._withheld, 8),
            *(section("Grounding"), labelled(self._grounding, _CHECKS)),
        ]
        arrange(QVBoxLayout(self), parts)
        self._grounding.activated.connect(lambda: session.set_setting("memory.grounding", self._grounding.value))
        Refresh(session, self, self._load, session.audited, session.settings_changed)

    async def _load(self) -> None:
        session, banyan = self._session, self._session.banyan
        governance = await session.call(lambda: banyan.governance)
        grants, imports, pools, withheld, settings = await session.call(
            lambda: (
                {one: governance.policy.describe(one) for one in governance.grants.listed()[:_MAX_LISTED]},
                governance.imports(),
                governance.grants.pools(),
                governance.grants.withheld(),
                banyan.memory.models.settings(),
            )
        )
        self._grounding.choose(settings.grounding)
        if self._grants.has_changed(grants):
            self._grants.fill(grant_item(session, grant, words) for grant, words in grants.items())
        if self._library.has_changed(imports):
            self._library.fill([Text(_LIBRARY, tone="dim"), *map(self._import, imports[:_MAX_LISTED])])
        if self._pools.has_changed(pools):
            about = Text("A pool is a namespace that only its members read and write.", tone="dim")
            self._pools.fill([about, *map(self._pool, pools)])
        if self._withheld.has_changed(withheld):
            self._withheld.fill(self._folders(withheld))

    def _import(self, one: Import) -> QWidget:
        path = Path(one.source)
        button = Button("Share…", lambda: self._session.spawn(share(self._session, self, [path])))
        button.setAccessibleName(f"Share {path.name}")
        return item("books", one.source, shared_with(one), button)

    def _pool(self, pool: Pool) -> QWidget:
        add = Button(
            "Add a member…", lambda: self._session.spawn(grant_access(self._session, self, scope=pool.namespace))
        )
        members = ", ".join(map(subject_label, pool.members)) or "no members"
        return item("users-three", pool.name, f"{members} · clients call it {POOL}{pool.id}", add)

    def _folders(self, withheld: dict[str, str]) -> Iterator[QWidget]:
        if withheld:
            yield section("Served to you alone")
        for path, reason in withheld.items():
            serve = partial(
                self._session.perform, partial(self._session.banyan.governance.grants.stop_withholding, Path(path))
            )
            buttons = [Button("Serve anyway", serve)] if reason in (UNLINKED, NARROWED) else []
            yield item("folder-simple", path, reason, *buttons, tone="needs_you")

    async def _create_pool(self) -> None:
        name, grants = Field("Name"), self._session.banyan.governance.grants
        await Form(self, "New pool", "Create", labelled(name)).run(
            lambda: self._session.change(grants.create_pool, name.text())
        )

    async def _evaluate(self) -> None:
        session, (who, what) = self._session, await _read_choosers(self._session)
        write, answer = check_box("Ask about writing"), Slot()

        async def ask() -> None:
            evaluate = partial(session.banyan.governance.policy.evaluate, namespace=what.value, write=write.isChecked())
            found = await session.change(evaluate, who.value)
            icon, tone = CHECKS[found.allowed]
            answer.fill([remark(icon, f"{'Allowed' if found.allowed else 'Denied'}. {found.reason}", tone)])

        about = Text("This reads no text, and changes nothing but the audit log.", tone="dim")
        asking = row(write, None, Button("Would it be let in?", lambda: session.spawn(ask())))
        choosers = row(labelled(who), labelled(what))
        await show_dialog(self, "Try a decision", about, choosers, asking, answer, height=340)
