"""Lists, searches, renames and archives goals and conversations."""

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from banyan_desktop.app.views.interruptions import with_interruption
from banyan_desktop.kernel.conversation import conversations
from banyan_desktop.kernel.state.records import Goal
from banyan_desktop.kernel.state.task_store import TaskStore

_MOST_WORDS = 12
_HOLDS_WORD = """ AND (goals.text GLOB ?{0} OR name GLOB ?{0} OR phase = 'conversation' AND EXISTS (
    SELECT 1 FROM steps JOIN texts ON texts.id = text_id
    WHERE task_id = goals.id AND kind IN ('prompt', 'reply') AND body GLOB ?{0}))"""


@dataclass(frozen=True)
class HistoryEntry:
    """A goal or a conversation."""

    goal: Goal
    active_at: float
    # The goals that a conversation shows, the newest first.
    shown: tuple[Goal, ...] = ()

    @property
    def foremost(self) -> Goal:
        """Returns whichever of these has the state that a list should show."""
        if not self.goal.state.ended or conversations.has_changes(self.goal):
            return self.goal
        return min(self.shown, key=lambda one: (one.state.ended, bool(one.result)), default=self.goal)


class History:
    def __init__(self, store: TaskStore) -> None:
        self._store = store

    def search(self, folder: Path | None, query: str = "") -> list[HistoryEntry]:
        """Lists, the latest first, those of one project or of all whose text or messages hold every word."""
        store, words = self._store, [_any_case(word[:200]) for word in query.split()[:_MOST_WORDS]]
        condition = "(?1 IS NULL OR path = ?1)" + "".join(_HOLDS_WORD.format(2 + n) for n in range(len(words)))
        with store.database.reading():
            found = [with_interruption(store, one) for one in store.goals(condition, folder and str(folder), *words)]
            active = dict(map(tuple, store.database.rows("SELECT id, active_at FROM conversations")))
        shown = defaultdict(list)
        for goal in found:
            shown[goal.shown_in].append(goal)
        listed = (HistoryEntry(goal, active.get(goal.id, goal.created_at), tuple(shown[goal.id])) for goal in found)
        return sorted(listed, key=lambda one: -one.active_at)

    def conversations(self, folder: Path, query: str = "") -> list[HistoryEntry]:
        return [one for one in self.search(folder, query) if one.goal.is_conversation]

    def recent(self, folder: Path) -> list[HistoryEntry]:
        """Lists the conversations, and the goals that are in none. What is archived shows only while it is at work."""
        listed = (one for one in self.search(folder) if not one.goal.shown_in)
        return [one for one in listed if not (one.goal.archived and one.foremost.state.ended)]

    def rename(self, goal_id: str, name: str) -> None:
        with self._store.database.transaction(durable=True):
            self._store.database.update("tasks", goal_id, title=conversations.title_of(name))
            self._change(goal_id, name=conversations.title_of(name))

    def archive(self, goal_id: str, archived: bool = True) -> None:
        self._change(goal_id, archived=archived)

    def _change(self, goal_id: str, **columns: object) -> None:
        with self._store.database.transaction(durable=True):
            self._store.database.update("goals", goal_id, **columns)
            self._store.journal.record("goal.listing", goal_id)


def _any_case(word: str) -> str:
    """Returns a GLOB pattern, since SQLite's LIKE knows the cases of ASCII alone."""

    def either(found: re.Match[str]) -> str:
        return f"[{''.join(sorted({found[0], found[0].lower()[0], found[0].upper()[0]}))}]"

    return "*" + re.sub(r"[^\W\d_]|[*?\[]", either, word) + "*"
