"""Cards that wait for a person, as requests: batches to review, and pairs that contradict each other.

The cards' standings are the truth. A request holds only ids, and `sync_requests` makes the queue agree with the cards.
"""

from collections import defaultdict
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from banyan_desktop.errors import InputError
from banyan_desktop.kernel.state.task_store import TaskStore
from banyan_desktop.memory.access.namespaces import namespace_label
from banyan_desktop.memory.card import Citation, Standing
from banyan_desktop.memory.knowledge.card_store import CardStore
from banyan_desktop.memory.records import Memory
from banyan_desktop.settings.redaction import MASK, redacted
from banyan_desktop.store.request_payloads import CardDispute, CardReview
from banyan_desktop.store.requests import Request, RequestState
from banyan_desktop.text import plural

if TYPE_CHECKING:
    from banyan_desktop.app.learning.similar_cards import SimilarCards

BATCH = 20


class Reviews:
    def __init__(self, store: TaskStore, card_store: CardStore, similar_cards: Callable[[], "SimilarCards"]) -> None:
        self._store, self._card_store, self._similar_cards = store, card_store, similar_cards

    def cards_of(self, request: Request) -> dict[int, Memory]:
        """Returns the cards by their numbers in the request, from 1. Of an open one, only those that still wait."""
        ids = _card_ids(request)
        if request.state != RequestState.OPEN:
            firsts = {}
            for number, one in enumerate(ids, 1):
                # It may have been purged, or locked, since.
                with suppress(InputError):
                    firsts[number] = self._card_store.store.version(one, 1)
            return firsts
        waiting = Standing.REVIEW if isinstance(request.payload, CardReview) else Standing.DISPUTED
        return {ids.index(memory.id) + 1: memory for memory in self._card_store.among(ids, waiting)}

    def request_about(self, memory_id: str) -> str:
        """Returns the id of the open request that holds this card back, if there is one."""
        return next((one.id for one in self._store.requests.open() if memory_id in _card_ids(one)), "")

    def sync_requests(self) -> None:
        """Withdraws the requests whose cards no longer wait, and asks about the cards that have no request."""
        with self._store.database.transaction(durable=True):
            self._sync_disputes()
            self._sync_reviews()

    def keep(self, request: Request, numbers: Collection[int]) -> bool:
        """Keeps these cards. The others are forgotten, and are not proposed again in the same words."""
        ids, is_review = _card_ids(request), isinstance(request.payload, CardReview)
        rivals = {}
        if is_review and numbers:
            # A model compares them, which is too slow for a transaction.
            similar = self._similar_cards()
            rivals = {n: similar.of(one).rivals for n, one in self.cards_of(request).items() if n in numbers}
        state, answer = RequestState.APPROVED, None
        if not numbers:
            state = RequestState.DENIED
        elif len(numbers) < len(ids):
            state, answer = RequestState.ANSWERED, f"Kept {', '.join(map(str, sorted(numbers)))}"
        with self._store.database.transaction(durable=True):
            cards = self.cards_of(request)
            if not self._store.requests.decide(request.id, state, answer):
                return False
            for number, memory in cards.items():
                if number not in numbers:
                    self._card_store.store.forget(memory.id, "You turned it down.")
                elif is_review:
                    self._card_store.publish(memory.id, rivals.get(number, []))
                else:
                    self._card_store.remove_rival(memory.id, ids[1] if number == 1 else ids[0])
            self.sync_requests()
        return True

    def rewrite(self, request: Request, text: str) -> bool:
        """Gives the older card the new wording, so that it keeps its history, and forgets the newer."""
        if len(text.split()) < 2 and text.isascii():
            raise InputError("Keep 1, 2 or both, or write what is true as a sentence.")
        if MASK in redacted(text):
            raise InputError("That seems to hold a secret, and a card never does.")
        with self._store.database.transaction(durable=True):
            cards = self.cards_of(request)
            if not self._store.requests.decide(request.id, RequestState.ANSWERED, "Rewritten"):
                return False
            for place, memory in enumerate(cards.values()):
                if place:
                    self._card_store.store.forget(memory.id, "You rewrote it with the card that it contradicted.")
                elif memory.card:
                    said = Citation("Your rewrite", text.strip(), "user")
                    card = replace(memory.card, citations=(said,), anchors=(), changed=())
                    self._card_store.store.change(memory.id, content=text.strip(), card=card)
            self.sync_requests()
        return True

    def _sync_disputes(self) -> None:
        card_store, pairs = self._card_store, set()
        for memory in card_store.store.cards([Standing.DISPUTED]):
            assert memory.card
            rivals = card_store.among(memory.card.rivals, Standing.DISPUTED)
            for gone in {*memory.card.rivals, ""} - {rival.id for rival in rivals}:
                card_store.remove_rival(memory.id, gone)
            pairs |= {(rival.id, memory.id) for rival in rivals if _age(rival) < _age(memory)}
        for request in self._open(CardDispute):
            if (asked := tuple(_card_ids(request))) in pairs:
                pairs.remove(asked)
            else:
                self._store.requests.decide(request.id, RequestState.WITHDRAWN)
        for pair in sorted(pairs):
            self._ask(CardDispute, "Two cards contradict each other", card_store.among(pair, Standing.DISPUTED))

    def _sync_reviews(self) -> None:
        unasked = {memory.id: memory for memory in reversed(self._card_store.store.cards([Standing.REVIEW]))}
        for request in self._open(CardReview):
            waiting = unasked.keys() & _card_ids(request)
            for memory_id in waiting:
                del unasked[memory_id]
            if not waiting:
                self._store.requests.decide(request.id, RequestState.WITHDRAWN)
        by_scope = defaultdict(list)
        for memory in unasked.values():
            by_scope[memory.namespace].append(memory)
        for cards in by_scope.values():
            for batch in (cards[start : start + BATCH] for start in range(0, len(cards), BATCH)):
                self._ask(CardReview, f"{plural(len(batch), 'card')} to review", batch)

    def _open(self, kind: type[CardReview | CardDispute]) -> list[Request]:
        return [request for request in self._store.requests.open() if isinstance(request.payload, kind)]

    def _ask(self, kind: type[CardReview | CardDispute], summary: str, cards: list[Memory]) -> None:
        payload = kind(cards[0].namespace, [memory.id for memory in cards])
        self._store.requests.add(payload, f"{summary} in {namespace_label(payload.namespace)}")


def _card_ids(request: Request) -> list[str]:
    return request.payload.cards if isinstance(request.payload, CardReview | CardDispute) else []


def _age(memory: Memory) -> tuple[float, str]:
    return memory.created_at.timestamp(), memory.id
