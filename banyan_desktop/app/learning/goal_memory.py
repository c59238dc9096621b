"""What a goal's agents get from memory: the critical set, cards about their files and checks, and what matches."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

from banyan_desktop.app.learning import ratings, remembering, templates
from banyan_desktop.app.learning.knowledge import Knowledge
from banyan_desktop.app.memory import share_requests
from banyan_desktop.app.memory.answers import HITS_SHOWN, opening_of
from banyan_desktop.app.memory.service import MemoryService
from banyan_desktop.errors import InputError
from banyan_desktop.kernel.state.records import Goal
from banyan_desktop.kernel.state.task_store import TaskStore
from banyan_desktop.memory.access.callers import Caller
from banyan_desktop.memory.access.namespaces import USER_NAMESPACE, project_namespace
from banyan_desktop.memory.card import CARD_KINDS, IN_USE, SHOWN, Citation, Standing
from banyan_desktop.memory.knowledge.anchors import find_mentioned_paths
from banyan_desktop.memory.knowledge.card_store import CardStore
from banyan_desktop.memory.knowledge.sources import SourceKind
from banyan_desktop.memory.records import Filters, Memory, RecalledMemory, Span, folded
from banyan_desktop.memory.search.results import RELEVANT
from banyan_desktop.memory.store import MemoryStore
from banyan_desktop.settings.config import Settings

_DEPTH, _CLOSEST = 20, 5
_MOST_ANCHORED, _MOST_MATCHED = 5, 10
_TOKENS_TO_FRAME = 20
_WHOLE_CHARACTERS = 12_000
_NOTES = Filters(standings=("",))

_Found = tuple[Memory, Span]


class GoalMemory:
    def __init__(
        self,
        store: TaskStore,
        memory: MemoryService,
        knowledge: Knowledge,
        goal: Goal,
        settings: Callable[[], Settings],
    ) -> None:
        self._knowledge = knowledge
        caller = Caller.assistant_of(goal.folder) if goal.is_conversation else Caller.agents_of(goal.folder)
        self._store, self._goal, self._settings = store, goal, settings
        self._memory, self._memory_store = memory.as_caller(caller), MemoryStore(store.database, caller)
        self._own = memory.as_caller(replace(caller, within=(USER_NAMESPACE, project_namespace(goal.folder))))

    def search(self, query: str, token_budget: int) -> list[RecalledMemory]:
        if not self._may_recall:
            raise InputError("The user has switched recall off for this project.")
        wiki = self._memory.wiki
        if link := re.fullmatch(r"\s*\[\[([^|#]+).*\]\]\s*", query):
            path = wiki.follow(link[1])
            named = [wiki.get(path)] if path else self._memory_store.labelled("name", [folded(link[1])], limit=1)
            if named:
                return _references([(named[0], (0, _WHOLE_CHARACTERS))])
        # A question in other words than its note scores low, and the assistant can judge for itself.
        found = _fitting(self._matching(query, _CLOSEST if self._goal.is_conversation else 0), token_budget)
        if not self._goal.has_folder:
            given = {memory.id for memory, _ in found}
            hits = self._memory.search(query, _NOTES, k=HITS_SHOWN).hits
            found += [(hit.memory, opening_of(hit.passage)) for hit in hits if hit.memory.id not in given]
        return _references(found)

    def assemble(self, query: str, about: Sequence[str], token_budget: int) -> list[RecalledMemory]:
        """Chooses the memories for a prompt. The critical set may take half of the budget, and rules take none."""
        if not self._may_recall:
            return []
        store = self._memory_store
        critical = [*store.pinned(Filters(kinds=CARD_KINDS), 100), *store.cards([Standing.CRITICAL])]
        anchored = store.labelled(
            "anchor", [*about, *find_mentioned_paths(query[:4000])], Filters(standings=IN_USE), _MOST_ANCHORED
        )
        # With no folder the notes are all that there is, so a question in other words must not lose them.
        closest = 0 if self._goal.has_folder else _CLOSEST
        others = sorted(
            [*map(_whole, anchored), *self._matching(query, closest)], key=lambda one: one[0].standing == Standing.STALE
        )
        rules = self.rules()
        ruled = {rule.id for rule in rules}
        first = _fitting((_whole(one) for one in critical if one.id not in ruled), token_budget // 2)
        return rules + _references(_fitting([*first, *(one for one in others if one[0].id not in ruled)], token_budget))

    def rules(self) -> list[RecalledMemory]:
        scopes = (USER_NAMESPACE, project_namespace(self._goal.folder))
        return _references(map(_whole, remembering.list_rules(self._memory_store, *scopes))) if self._may_recall else []

    def remember(self, text: str, said: Sequence[str]) -> str:
        goal = self._goal
        # An assistant writes the text of a goal that it starts.
        said = said if goal.conversation_id or goal.is_conversation else [goal.text, *said]
        citation = Citation(goal.title, text, SourceKind.USER, goal.id)
        kept = remembering.keep_from_agent(self._store.database, goal.folder, text, said, citation)
        self._knowledge.reviews.sync_requests()
        if kept.is_rule:
            scope = "all of the user's projects" if kept.namespace == USER_NAMESPACE else "this project"
            return f"Kept in the user's words, as a rule for {scope}: {kept.content}"
        if kept.standing == Standing.REVIEW:
            return "Those are not the user's words, so it waits for their review in Approvals."
        return "It is known already."

    def template(self) -> list[RecalledMemory]:
        for hit in templates.matches(self._own, self._goal) if self._may_recall else ():
            if not templates.has_fared_badly(self._store, hit.memory.id):
                templates.link(self._store, self._goal.id, hit.memory.id, planned=True)
                return _references([(hit.memory, (0, _WHOLE_CHARACTERS))])
        return []

    def resolve(self, memory_id: str, version: int) -> Memory | None:
        """Returns that version, unless the memory has since been forgotten, withheld or put out of reach."""
        try:
            offered = self._memory_store.get(memory_id).standing in (*SHOWN, Standing.TEMPLATE)
            return self._memory.version(memory_id, version) if offered else None
        except InputError:
            return None

    def rate(self, task_id: str, rated: Mapping[str, Sequence[str]]) -> None:
        ratings.rate(self._store, CardStore(self._store.database, self._memory_store), task_id, rated)

    @property
    def _may_recall(self) -> bool:
        return str(self._goal.folder) not in self._settings().learning.without_recall

    def _matching(self, query: str, closest: int = 0) -> list[_Found]:
        """Searches cards and notes apart, so that many imported notes neither crowd cards out nor raise their bar.

        The `closest` notes are given however weakly they match.
        """
        cards = self._own.search(query, Filters(standings=IN_USE), k=_MOST_MATCHED, rerank=False).hits
        notes = self._memory.search(query, _NOTES, k=_DEPTH).hits
        self._ask_for_library(query)
        relevant = [hit for hit in (*cards, *notes) if hit.score > RELEVANT]
        return [(hit.memory, hit.passage) for hit in (*relevant, *notes[:closest])]

    def _ask_for_library(self, query: str) -> None:
        """Asks the user to share, once an import would have been recalled. The goal goes on without it."""
        database, access = self._store.database, self._memory_store.access()
        if sources := share_requests.unasked(database, access):
            owner = self._memory.as_caller(Caller.assistant_of(self._goal.folder))
            best = owner.search(query, Filters(sources=tuple(sources)), k=1, rerank=False).hits
            if best and best[0].score > RELEVANT:
                share_requests.ask(database, access)


def _whole(memory: Memory) -> _Found:
    return memory, (0, len(memory.content))


def _fitting(found: Iterable[_Found], token_budget: int) -> list[_Found]:
    kept: dict[str, _Found] = {}
    for memory, passage in found:
        # Three bytes a token errs on the safe side for prose, code and CJK alike.
        tokens = len(memory.content[slice(*passage)].encode()) // 3 + _TOKENS_TO_FRAME
        if memory.id not in kept and tokens <= token_budget:
            token_budget -= tokens
            kept[memory.id] = memory, passage
    return list(kept.values())


def _references(found: Iterable[_Found]) -> list[RecalledMemory]:
    return [RecalledMemory(memory.id, memory.version, passage) for memory, passage in found]
