"""Use cases for cards and templates. Methods block, and none calls a language model."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING

from banyan_desktop.app.learning import harvest, ratings, templates
from banyan_desktop.app.learning.anchoring import MergedWork
from banyan_desktop.app.learning.harvest import DISCARDED
from banyan_desktop.app.learning.ratings import GOALS_TO_EARN, TASKS_TO_EARN, Rating
from banyan_desktop.app.learning.reviews import Reviews
from banyan_desktop.app.memory.service import MemoryService
from banyan_desktop.errors import InputError
from banyan_desktop.kernel.budget import budgets
from banyan_desktop.kernel.budget.budgets import Cap
from banyan_desktop.kernel.state.task_store import TaskStore
from banyan_desktop.memory.access.callers import RULES, USER
from banyan_desktop.memory.access.namespaces import USER_NAMESPACE, project_namespace, project_of
from banyan_desktop.memory.card import IN_USE, Standing
from banyan_desktop.memory.knowledge.card_store import CardStore
from banyan_desktop.memory.knowledge.sources import SourceKind
from banyan_desktop.memory.records import Filters, Memory
from banyan_desktop.memory.store import MemoryStore
from banyan_desktop.settings.config import Settings, SettingsFile
from banyan_desktop.text import plural

if TYPE_CHECKING:
    from banyan_desktop.app.learning.similar_cards import SimilarCards

NIGHT_HOUR = 3
# A text, with whether it speaks for a card, against it, or neither.
_Reason = tuple[str, bool | None]


@dataclass(frozen=True)
class CardTrust:
    reasons: list[_Reason]
    # What used it: a goal's id and a title.
    users: list[tuple[str, str]]
    # The open request that holds it back, if one does.
    request_id: str


class Knowledge:
    def __init__(self, store: TaskStore, settings: SettingsFile, memory: MemoryService) -> None:
        self._store, self._settings, self._memory = store, settings, memory
        self._card_store = CardStore(store.database, MemoryStore(store.database, USER))
        self._by_rule = CardStore(store.database, MemoryStore(store.database, RULES))
        self.reviews = Reviews(store, self._card_store, self._similar_cards)

    def cards(self, project: Path, standings: Sequence[str]) -> list[Memory]:
        """Lists the project's cards and the user's, the newest first."""
        self.apply_rules([project])
        return self._card_store.store.cards(standings, [project_namespace(project), USER_NAMESPACE])

    def apply_rules(self, projects: Sequence[Path]) -> int:
        """Applies the rules that need no model. Returns how many cards turned stale."""
        self._withhold_discarded(projects)
        turned = sum(self._by_rule.mark_stale_cards(one, MergedWork(self._store, one).explains) for one in projects)
        ratings.promote(self._store, self._by_rule)
        self.reviews.sync_requests()
        return turned

    def _withhold_discarded(self, projects: Sequence[Path]) -> None:
        """Has the cards reviewed that agents drew from work which was discarded afterwards."""
        query = """SELECT tasks.id, (SELECT max(at) FROM events WHERE goal_id = goals.id AND kind = 'goal.result')
            FROM goals JOIN tasks ON goal_id = goals.id WHERE result = 'discarded'"""
        if not (discarded_at := {task_id: at or 0 for task_id, at in self._store.database.rows(query)}):
            return
        for memory in self._by_rule.store.cards(IN_USE, list(map(project_namespace, projects))):
            sources = memory.card.citations if memory.card else ()
            if sources and all(one.voice != SourceKind.USER and one.task_id in discarded_at for one in sources):
                # One that has changed since then was kept by the user.
                changed_at = self._by_rule.store.history(memory.id)[-1].occurred_at.timestamp()
                if changed_at < max(discarded_at[one.task_id] for one in sources):
                    self._by_rule.amend(memory.id, standing=Standing.REVIEW, reason=DISCARDED)

    def quarantine(self, memory_id: str) -> None:
        if self._card_store.get(memory_id)[1].standing not in IN_USE:
            raise InputError("Only a card that is in use can be quarantined.")
        self._card_store.amend(memory_id, standing=Standing.QUARANTINED, reason="You quarantined it.")

    def trust(self, memory_id: str) -> None:
        self._card_store.trust(memory_id, project_of(self._card_store.get(memory_id)[0].namespace))

    def why(self, memory_id: str) -> CardTrust:
        memory, card = self._card_store.get(memory_id)
        if card.standing == Standing.TEMPLATE:
            return self._explain_template(memory_id)
        rated = ratings.ratings_of(self._store, memory_id)
        uses = [one for one in rated if one.rating == "used" and one.verified]
        reasons: list[_Reason] = [(card.reason, False)] if card.reason else []
        if memory.is_rule:
            reasons.append(("A rule in your own words, which never goes stale", True))
        if memory.pinned:
            reasons.append(("Pinned, so every agent in its scope gets it", True))
        if card.citations:
            reasons.append(("Its quotation was found in its source", True))
        reasons += [(f"Learnt when “{command}” failed and then passed", True) for command in card.checks[:2]]
        reasons += _describe_uses(uses, wrong=sum(one.rating == "wrong" for one in rated), standing=card.standing)
        unchanged = [one.path for one in card.anchors if one.path not in card.changed]
        reasons += [(f"{path} is unchanged since it was learnt", True) for path in unchanged]
        return CardTrust(reasons, [(one.goal_id, one.title) for one in uses], self.reviews.request_about(memory_id))

    def export(self, project: Path) -> tuple[int, int]:
        """Writes cards into the project's folder. Returns how many it now has, and how many files were written."""
        from banyan_desktop.memory.knowledge.card_files import ship

        self.apply_rules([project])
        store, scope = self._card_store.store, (project_namespace(project),)
        cards = [one for one in store.cards([Standing.ACTIVE, Standing.CRITICAL], scope) if one.kind != "preference"]
        gone = [*store.cards([Standing.QUARANTINED], scope), *store.forgotten(Filters(namespaces=scope), 0, 100_000)]
        earlier = [event.memory for one in cards if one.version > 1 for event in store.history(one.id) if event.memory]
        # What came from the project's files is not ours to remove.
        ours = [
            one for one in (*gone, *earlier) if one.card and not any(".banyan/" in c.label for c in one.card.citations)
        ]
        return len(cards), ship(project, cards, ours)

    def switch(self, project: Path, *, recall: bool | None = None, learning: bool | None = None) -> None:
        """Switches recall and learning on or off. What finishes while learning is off is never learnt from."""
        if learning and str(project) in self._settings.load().learning.without_learning:
            with self._store.database.transaction(durable=True):
                for finished in harvest.unread(self._store):
                    if finished.folder == project:
                        harvest.mark(self._store, finished.key)

        def edit(settings: Settings) -> None:
            for name, on in (("without_recall", recall), ("without_learning", learning)):
                if on is not None:
                    others = [folder for folder in getattr(settings.learning, name) if folder != str(project)]
                    setattr(settings.learning, name, others if on else [*others, str(project)])

        self._settings.change(edit)

    def require_learning(self, project: Path) -> None:
        if str(project) in self._settings.load().learning.without_learning:
            raise InputError(
                "Learning is off for this project. Switch it on with “banyan knowledge switch --learning”."
            )

    def unread(self, host: str = "") -> list[harvest.FinishedTask]:
        closed = self._settings.load().learning.without_learning
        return [one for one in harvest.unread(self._store, host) if str(one.folder) not in closed]

    def spent(self) -> Cap:
        return budgets.learning_cap(self._store, self._settings.load().learning.daily_tokens)

    def problem(self) -> str:
        """Returns why the curator last stopped short, if it did."""
        return harvest.latest_problem(self._store)

    def is_due(self, host: str, *, idle: bool) -> bool:
        """Tells whether to run the curator: when idle, or once a night has passed over something unread."""
        from banyan_desktop.memory.knowledge.card_files import listing_key

        learning = self._settings.load().learning
        if not learning.background:
            return False
        listings = (listing_key(one) for one in self._store.projects() if str(one) not in learning.without_learning)
        if idle and any(key and not harvest.is_read(self._store, key) for key in listings):
            return True
        night = (datetime.now() - timedelta(hours=NIGHT_HOUR)).replace(hour=NIGHT_HOUR, minute=0, second=0)
        return any(
            one.tries < harvest.MAX_TRIES and (idle or one.ended_at < night.timestamp()) for one in self.unread(host)
        )

    def _explain_template(self, memory_id: str) -> CardTrust:
        found = templates.outcomes(self._store, memory_id)
        good, bad = (sum(one.verified is verdict for one in found) for verdict in (True, False))
        planned = [(one.goal_id, one.title) for one in found if one.planned]
        reasons: list[_Reason] = [(f"{plural(good, 'goal')} of this shape ended verified", True)]
        if bad:
            reasons.append((f"{plural(bad, 'goal')} failed, or ended unverified or discarded", False))
        reasons.append((f"{plural(len(planned), 'plan')} started from it", None))
        if templates.has_fared_badly(self._store, memory_id):
            reasons.append(("It has fared too badly to be offered to planners", False))
        return CardTrust(reasons, planned, "")

    def _similar_cards(self) -> "SimilarCards":
        from banyan_desktop.app.learning.similar_cards import SimilarCards

        return SimilarCards(self._memory)


def _describe_uses(uses: Sequence[Rating], *, wrong: int, standing: Standing) -> list[_Reason]:
    goals = len({one.goal_id for one in uses})
    used = f"Used in {plural(len(uses), 'verified task')} of {plural(goals, 'goal')}" if uses else "Not used yet"
    if wrong:
        return [(f"{used}, and rated wrong {plural(wrong, 'time')}", False)]
    record: list[_Reason] = [(f"{used}, never rated wrong", True) if uses else (used, None)]
    if standing == Standing.CRITICAL:
        record.append(("In the critical set, so every agent in its scope gets it", True))
    elif standing == Standing.ACTIVE and uses:
        record.append((f"{TASKS_TO_EARN} tasks of {GOALS_TO_EARN} goals earn a place in the critical set", None))
    return record
