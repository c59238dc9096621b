"""Settings for how long and how safely memory is kept: backups, seals and retention."""

from functools import partial

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFrame, QVBoxLayout, QWidget

from banyan_desktop.app.governance.wording import receipt
from banyan_desktop.app.governance.wording import rule as rule_in_words
from banyan_desktop.memory.governance.erasure import BEYOND_REACH, REACHES
from banyan_desktop.memory.governance.retention import MAX_DAYS, Action, RetentionRule
from banyan_desktop.memory.governance.sealing import NOT_SEALED, Seal
from banyan_desktop.text import plural
from banyan_desktop.ui.actions import Actions
from banyan_desktop.ui.memory.namespaces import LabelledChoice, namespaces
from banyan_desktop.ui.session import Notice, Refresh, WindowSession
from banyan_desktop.ui.widgets.controls import (
    ActionButton,
    Button,
    Dropdown,
    Field,
    Number,
    check_box,
    icon_button,
    labelled,
)
from banyan_desktop.ui.widgets.dialogs import Form, show_dialog
from banyan_desktop.ui.widgets.layout import Part, Slot, arrange, card, item, row, section
from banyan_desktop.ui.widgets.text import Text

_BACKUPS = (
    "One checked file with your memories, goals and settings, without API keys. Only what is sealed is encrypted in "
    "it. Banyan makes one by itself before an upgrade or a restore."
)
_SEALS = "A sealed namespace is stored encrypted, under a key in the system keyring. Grants still decide who reads it."
_RULES = "Archiving hides a memory, and can be undone. Purging erases it. Pinned memories are spared."
_ACTIONS = {"archive": "Archive them", "purge": "Purge them for good"}


def _limits() -> Text:
    return Text(BEYOND_REACH, "small", "dim")


class RetentionSettings(QFrame):
    def __init__(self, session: WindowSession, actions: Actions) -> None:
        super().__init__()
        self._session, self._seals, self._rules = session, Slot(), Slot()
        backups = row(ActionButton(actions["back_up"]), ActionButton(actions["restore_backup"]), None)
        seal = Button("Seal a namespace…", lambda: session.spawn(self._seal()), "lock-simple")
        add = Button("Add a rule…", lambda: session.spawn(self._add_rule()), "plus")
        purge = Button("Purge a namespace…", lambda: session.spawn(self._purge()), "fire")
        parts: list[Part] = [
            *(section("Backups"), Text(_BACKUPS, tone="dim"), backups, 8),
            *(section("Sealed namespaces"), self._seals, row(seal, None), 8),
            *(section("Retention"), self._rules, row(add, purge, None)),
        ]
        arrange(QVBoxLayout(self), parts)
        Refresh(session, self, self._load, session.memory_changed)

    async def _load(self) -> None:
        governance = await self._session.call(lambda: self._session.banyan.governance)
        label = governance.grants.label
        seals, rules = await self._session.call(
            lambda: (
                {one: label(one.namespace) for one in governance.sealing.listed()},
                {one: rule_in_words(one, label(one.namespace)) for one in governance.retention.rules()},
            )
        )
        if self._seals.has_changed(seals):
            self._seals.fill([Text(_SEALS, tone="dim"), *map(self._sealed, seals, seals.values())])
        if self._rules.has_changed(rules):
            self._rules.fill([Text(_RULES, tone="dim"), *map(self._rule, rules, rules.values())])

    def _sealed(self, seal: Seal, label: str) -> QWidget:
        session = self._session
        if seal.locked:
            unlock = Button("Unlock…", lambda: session.spawn(self._unlock(seal.namespace, label)), look="primary")
            return item("lock-simple", label, "Locked: its key is not on this computer", unlock, tone="needs_you")
        unseal = partial(session.banyan.governance.sealing.unseal, seal.namespace)
        button = Button("Unseal", partial(session.perform, unseal, Notice("Unsealed.")))
        return item("lock-simple", label, "Sealed, and open here", button)

    def _rule(self, rule: RetentionRule, words: str) -> QWidget:
        remove = partial(self._session.perform, partial(self._session.banyan.governance.retention.remove, rule.id))
        icon = "fire" if rule.action == "purge" else "archive"
        return item(icon, words, "", icon_button(f"Remove: {words}", remove, "x"))

    async def _namespace(self, *, wiki: bool) -> LabelledChoice:
        session = self._session
        return LabelledChoice("Kept in", await session.call(namespaces, session.banyan, session.project, wiki=wiki))

    async def _seal(self) -> None:
        session, governance, key = self._session, self._session.banyan.governance, ""
        place, keyring = await self._namespace(wiki=False), check_box("Keep its key in the system keyring", True)

        async def seal() -> None:
            nonlocal key
            key = await session.change(governance.sealing.seal, place.value, keyring=keyring.isChecked())

        form = Form(self, "Seal a namespace", "Seal", labelled(place), keyring, Text(NOT_SEALED, "small", "dim"))
        if await form.run(seal):
            session.perform(governance.sealing.finish)
            shown = Text(key, "mono")
            shown.setAccessibleName("Recovery key")
            about = Text("Keep it away from this computer. It is shown only now, and opens this namespace anywhere.")
            copy = Button("Copy", lambda: QGuiApplication.clipboard().setText(key), "copy")
            await show_dialog(self, "Your recovery key", about, card(shown), row(copy, None), verb="I have kept it")

    async def _unlock(self, namespace: str, label: str) -> None:
        key, session = Field("Recovery key", face="mono"), self._session

        async def unlock() -> None:
            kept = await session.change(session.banyan.governance.sealing.unlock, namespace, key.text())
            session.notify("Unlocked." if kept else "Unlocked until Banyan quits: there is no keyring to keep the key.")

        await Form(self, f"Unlock {label}", "Unlock", labelled(key)).run(unlock)

    async def _add_rule(self) -> None:
        session, retention = self._session, self._session.banyan.governance.retention
        place = await self._namespace(wiki=True)
        action = Dropdown("Then", _ACTIONS)
        days = Number("Days unchanged", 1, MAX_DAYS)
        days.setValue(365)
        rule: RetentionRule | None = None

        async def draft() -> None:
            nonlocal rule
            verb: Action = "purge" if action.value == "purge" else "archive"
            rule = await session.call(retention.drafted, place.value, verb, days.value())

        form = Form(self, "Add a retention rule", "Save", labelled(place), row(labelled(days), labelled(action)))
        if not await form.run(draft):
            return
        assert rule
        count = len(await session.call(retention.due, rule))
        due = plural(count, "memory", "memories")
        if rule.action == "archive":
            warning = Text(f"This archives {due} now, and others as they age. They are brought back one by one.")
            is_wanted = not count or await Form(self, "Archive by this rule?", "Archive", warning).run()
        else:
            warning = Text(f"This purges {due} now, and others as they age. {REACHES} That cannot be undone.")
            is_wanted = await Form(self, "Purge by this rule?", "Purge", warning, _limits(), destructive=True).run()
        if is_wanted:
            await session.change(retention.keep, rule)
            await session.change(retention.run)
            session.notify(f"The rule is saved, and has {rule.action}d {due}.")

    async def _purge(self) -> None:
        session, governance, place = self._session, self._session.banyan.governance, await self._namespace(wiki=True)
        locked = {one.namespace: one.namespace for one in await session.call(governance.sealing.listed) if one.locked}
        place.suggest([*(place.itemText(at) for at in range(place.count())), *locked])
        place.setEditText("")

        async def purge() -> None:
            scope = await session.call(governance.grants.read_scope, place.value)
            session.notify(receipt(await session.change(governance.eraser.purge_namespace, scope)))

        warning = Text(f"Every version of each memory in it is erased, pinned or not. {REACHES} This cannot be undone.")
        await Form(self, "Purge a namespace", "Purge", labelled(place), warning, _limits(), destructive=True).run(purge)
