"""How cards earn and lose their place. Only a use in a task that the kernel verified counts for a card."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from banyan_desktop.kernel.state.task_store import TaskStore
from banyan_desktop.memory.card import IN_USE, Standing
from banyan_desktop.memory.knowledge.card_store import CardStore

TASKS_TO_EARN, GOALS_TO_EARN = 3, 2
# In each scope.
MAX_CRITICAL = 12
_RATED = "card_ratings r JOIN tasks t ON t.id = r.task_id"
_COUNTS = "t.state = 'done' AND t.proof = 'proven' AND t.round = r.round"


@dataclass(frozen=True)
class Rating:
    rating: str
    task_id: str
    goal_id: str
    title: str
    verified: bool


def rate(store: TaskStore, card_store: CardStore, task_id: str, ratings: Mapping[str, Sequence[str]]) -> None:
    with store.database.transaction(durable=True):
        task = store.task(task_id)
        for rating, memory_ids in ratings.items():
            for memory in card_store.among(memory_ids, *IN_USE):
                row = (memory.id, rating, task.id, task.round)
                # A call that is repeated after a restart must not undo what the user has decided since.
                if not store.database.execute("INSERT OR IGNORE INTO card_ratings VALUES (?, ?, ?, ?)", *row).rowcount:
                    continue
                if rating != "used" and not memory.is_rule:
                    standing = Standing.QUARANTINED if rating == "wrong" else Standing.STALE
                    card_store.amend(
                        memory.id, standing=standing, reason=f"The agent of “{task.title}” rated it {rating}."
                    )


def ratings_of(store: TaskStore, memory_id: str) -> list[Rating]:
    """Lists a card's ratings, the latest first."""
    query = f"""SELECT rating, t.id, goal_id, title, max({_COUNTS}) FROM {_RATED} WHERE memory_id = ?
        GROUP BY rating, t.id ORDER BY started_at DESC"""
    return [Rating(*row) for row in store.database.rows(query, memory_id)]


def promote(store: TaskStore, card_store: CardStore) -> None:
    """Fills each scope's critical set with the cards that have the most uses."""
    earned = f"""SELECT memory_id, count(DISTINCT t.id) AS uses FROM {_RATED} WHERE rating = 'used' AND {_COUNTS}
        AND memory_id NOT IN (SELECT memory_id FROM card_ratings WHERE rating = 'wrong')
        GROUP BY memory_id HAVING uses >= ? AND count(DISTINCT goal_id) >= ?"""
    if not (uses := {row[0]: row[1] for row in store.database.rows(earned, TASKS_TO_EARN, GOALS_TO_EARN)}):
        return
    with store.database.transaction(durable=True):
        by_scope = defaultdict(list)
        for memory in (*card_store.store.cards([Standing.CRITICAL]), *card_store.among(list(uses), Standing.ACTIVE)):
            by_scope[memory.namespace].append(memory)
        for cards in by_scope.values():
            for place, memory in enumerate(sorted(cards, key=lambda one: -uses.get(one.id, 0))):
                card_store.amend(memory.id, standing=Standing.CRITICAL if place < MAX_CRITICAL else Standing.ACTIVE)
