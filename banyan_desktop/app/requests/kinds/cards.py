"""Cards to review, and two cards that contradict each other. `learning.reviews` applies the choice."""

import re

from banyan_desktop.app.requests.handler import DecisionScope, RequestHandler, Services
from banyan_desktop.app.views import wording
from banyan_desktop.errors import InputError
from banyan_desktop.memory.card import Card
from banyan_desktop.store.request_payloads import (
    CardDispute,
    CardReview,
)


class _CardsHandler(RequestHandler[CardReview | CardDispute]):
    title = "Memory needs you"
    how_to_decide: str

    def read_particulars(self, services: Services) -> dict[str, str]:
        parts = {}
        for number, memory in services.knowledge.reviews.cards_of(self.request).items():
            card = memory.card or Card()
            lines = [memory.content, *map(wording.citation, card.citations[:1])]
            if isinstance(self.payload, CardReview):
                lines.append(card.reason)
            parts[f"{number}. {memory.title} ({memory.kind})"] = "\n".join(lines)
        return parts | {"To decide": self.how_to_decide}

    def approve(self, services: Services, reach: DecisionScope) -> bool:
        return services.knowledge.reviews.keep(self.request, self._numbers)

    def on_decided(self, services: Services) -> None:
        """Does nothing, since the cards change in the transaction that decides."""

    @property
    def _numbers(self) -> range:
        return range(1, len(self.payload.cards) + 1)

    def _parse_choice(self, text: str) -> set[int] | None:
        """Returns the numbers of the cards to keep, or None if the text is no such choice."""
        choice = text.strip().lower().rstrip(".")
        if choice in ("both", "all", "keep both", "keep all"):
            return set(self._numbers)
        if choice in ("none", "neither"):
            return set()
        if not re.fullmatch(r"(?:keep )?\d{1,3}(?:[ ,]+(?:and )?\d{1,3})*", choice):
            return None
        numbers = set(map(int, re.findall(r"\d+", choice)))
        if not numbers.issubset(self._numbers):
            raise InputError(f"The cards are numbered from 1 to {len(self._numbers)}.")
        return numbers


class CardReviewHandler(_CardsHandler):
    how_to_decide = "Approve keeps all, and deny none. Answer with numbers, such as “1 3”, to keep those."

    def deny(self, services: Services, reach: DecisionScope, note: str | None) -> bool:
        return services.knowledge.reviews.keep(self.request, [])

    def answer(self, services: Services, text: str) -> bool:
        if (numbers := self._parse_choice(text)) is None:
            raise InputError("Give the numbers of the cards to keep, such as “1 3”, or “all” or “none”.")
        return services.knowledge.reviews.keep(self.request, numbers)


class CardDisputeHandler(_CardsHandler):
    how_to_decide = "Answer 1 or 2 to keep that one, “both”, or a new wording in place of both."

    def deny(self, services: Services, reach: DecisionScope, note: str | None) -> bool:
        """Turns the newer card down."""
        return services.knowledge.reviews.keep(self.request, [1])

    def answer(self, services: Services, text: str) -> bool:
        if (numbers := self._parse_choice(text)) is None:
            return services.knowledge.reviews.rewrite(self.request, text)
        return services.knowledge.reviews.keep(self.request, numbers)
