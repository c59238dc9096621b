"""Finds the cards that a new one repeats or contradicts: search proposes, and the comparer decides."""

from dataclasses import dataclass, field
from functools import cached_property

from banyan_desktop.app.memory.service import MemoryService
from banyan_desktop.memory.access.namespaces import USER_NAMESPACE
from banyan_desktop.memory.card import Standing
from banyan_desktop.memory.embedding.catalog import manifest_of
from banyan_desktop.memory.embedding.runtime import OnnxModel
from banyan_desktop.memory.knowledge.similarity import Comparer, Similarity
from banyan_desktop.memory.records import Draft, Filters, Memory
from banyan_desktop.settings.memory import COMPARER

_DEPTH = 6
_CARDS = tuple(standing for standing in Standing if standing != Standing.TEMPLATE)


@dataclass
class SimilarCard:
    same: Memory | None = None
    rivals: list[str] = field(default_factory=list)


class SimilarCards:
    """It holds a model, so it is made for one piece of work and then dropped."""

    def __init__(self, memory: MemoryService) -> None:
        self._memory = memory

    @cached_property
    def _comparer(self) -> Comparer:
        return Comparer(OnnxModel.named(COMPARER) if manifest_of(COMPARER) else None)

    def compare(self, known: str, new: str) -> Similarity:
        return self._comparer.compare(known, new)

    def of(self, draft: Draft) -> SimilarCard:
        """Finds a draft's twin and rivals. Only cards of one scope conflict: a project may differ from its user."""
        filters = Filters(namespaces=(draft.namespace, USER_NAMESPACE), standings=_CARDS)
        found = SimilarCard()
        for hit in self._memory.search(draft.content, filters, k=_DEPTH, rerank=False).hits:
            if isinstance(draft, Memory) and draft.id == hit.memory.id:
                continue
            similarity = self.compare(hit.memory.content, draft.content)
            if similarity == Similarity.SAME:
                found.same = found.same or hit.memory
            elif similarity == Similarity.CONFLICT and hit.memory.namespace == draft.namespace:
                found.rivals.append(hit.memory.id)
        return found
