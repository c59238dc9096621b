"""Finds anything by a few letters: commands, settings, goals, conversations, wiki pages and notes."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QWidget

from banyan_desktop.app.goals.history import HistoryEntry
from banyan_desktop.app.views import wording
from banyan_desktop.memory.access.namespaces import WIKI
from banyan_desktop.memory.records import folded
from banyan_desktop.memory.search.results import RELEVANT
from banyan_desktop.ui.actions import Actions
from banyan_desktop.ui.session import READ, Refresh, WindowSession
from banyan_desktop.ui.settings.sections import ADVANCED, EVERYDAY
from banyan_desktop.ui.style.state_icons import goal_icon
from banyan_desktop.ui.widgets.controls import Field
from banyan_desktop.ui.widgets.dialogs import run_dialog
from banyan_desktop.ui.widgets.lists import Row, TonedText
from banyan_desktop.ui.widgets.picker import Picker

_NATIVE = QKeySequence.SequenceFormat.NativeText
_MOST_OF_A_KIND, _MOST_WORK = 6, 200

# Rows with what choosing each does, under their heading.
_Found = dict[str, list[tuple[Row, Callable[[], object]]]]


class Palette(Picker):
    def __init__(self, parent: QWidget, session: WindowSession, actions: Actions, *, only_work: bool = False) -> None:
        """With `only_work` it searches goals and conversations alone, and lists them all at first."""
        hint = (
            "Words of a goal or a conversation" if only_work else "A command, goal, conversation, note, page or setting"
        )
        super().__init__(parent, "Find", Field("Find", hint=hint), "Found")
        self.resize(620, 460)
        self._session, self._only_work = session, only_work
        self._actions = (
            [] if only_work else [one for key, one in actions.all.items() if one.isEnabled() and key != "palette"]
        )
        self._choices: dict[str, Callable[[], object]] = {}
        self.words.textChanged.connect(lambda: self._show({}, "Searching…"))
        self._show({}, "Searching…")
        Refresh(session, self, self._load, self.words.textChanged)

    async def run(self) -> None:
        if not await run_dialog(self):
            return
        if self.matches.key:
            self._choices[self.matches.key]()
        else:
            # Enter came before the search had answered.
            found = await self._session.call(self._find_stored, self.words.text())
            for _, choose in [one for listed in found.values() for one in listed][:1]:
                choose()

    async def _load(self) -> None:
        typed = self.words.text()
        found = await self._session.call(self._find_stored, typed)
        if typed == self.words.text():
            self._show(found, "Nothing matches", keep_choice=True)

    def _show(self, stored: _Found, otherwise: str, *, keep_choice: bool = False) -> None:
        found, rows, chosen = self._find_built_in(self.words.text()) | stored, [], self.matches.key
        for heading, listed in found.items():
            rows += [Row("", heading), *(row for row, _ in listed)] if listed else []
        self._choices = {row.key: choose for listed in found.values() for row, choose in listed}
        self.offer(rows, otherwise)
        if keep_choice and chosen in self._choices:
            self.matches.select(chosen)

    def _find_built_in(self, typed: str) -> _Found:
        actions = sorted(
            (one for one in self._actions if _matches(typed, one.text())),
            key=lambda one: not folded(one.text()).startswith(folded(typed)),
        )
        found: _Found = {"Commands": [], "Settings": []}
        for action in actions[:_MOST_OF_A_KIND] if typed.strip() else actions:
            keys: TonedText = action.shortcut().toString(_NATIVE), "dim"
            found["Commands"].append(
                (Row(f"command:{action.text()}", action.text(), action.data(), notes=(keys,)), action.trigger)
            )
        for section, names in (EVERYDAY | ADVANCED).items() if typed.strip() and not self._only_work else ():
            for name in [name for name in (section.title, *names) if _matches(typed, name)][:1]:
                row = Row(f"setting:{section.key}", name, section.icon, notes=((f"Settings › {section.title}", "dim"),))
                found["Settings"].append((row, partial(self._session.go, "settings", section.key)))
        return found

    def _find_stored(self, typed: str) -> _Found:
        """Searches the database, off the UI thread."""
        session, banyan = self._session, self._session.banyan
        if not typed.strip() and not self._only_work:
            return {}
        work = banyan.history.search(None, typed)[: _MOST_WORK if self._only_work else _MOST_OF_A_KIND]
        found: _Found = {
            "Goals and conversations": [
                (_work_row(one), partial(session.show_goal, one.goal.folder, one.goal.id)) for one in work
            ]
        }
        if self._only_work:
            return found
        hits = [
            hit.memory
            for hit in banyan.memory.search(typed, k=_MOST_OF_A_KIND, typing=True, rerank=False).hits
            if hit.score > RELEVANT or hit.spans
        ]
        pages = [path for path in banyan.memory.wiki.paths() if _matches(typed, path)]
        pages += [one.namespace.removeprefix(WIKI) for one in hits if one.namespace.startswith(WIKI)]
        found["Wiki pages"] = [
            (Row(f"page:{path}", path, "book-open"), partial(session.go, "wiki", path))
            for path in list(dict.fromkeys(pages))[:_MOST_OF_A_KIND]
        ]
        found["Notes"] = [
            (
                Row(f"note:{one.id}", one.title or one.content[:100], "note", notes=((one.location, "dim"),)),
                partial(session.go, "memory", READ + one.id),
            )
            for one in hits
            if not one.namespace.startswith(WIKI)
        ]
        return found


def _matches(typed: str, text: str) -> bool:
    return all(word in folded(text) for word in folded(typed).split())


def _work_row(listed: HistoryEntry) -> Row:
    goal = listed.goal
    facts: TonedText = f"{goal.folder.name} · {wording.ago(listed.active_at)}", "dim"
    pills: tuple[TonedText, ...] = (("archived", "dim"),) if goal.archived else ()
    kind = "conversation" if goal.is_conversation else "goal"
    return Row(f"work:{goal.id}", goal.short_title, *goal_icon(goal), pills=pills, notes=(facts,), state=kind)
