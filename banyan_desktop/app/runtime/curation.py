"""One pass of the curator: candidate, gate, merge, contradiction check, publish.

A source is marked as read only after its cards are stored, so a failure or a crash loses no candidate.
"""

from collections import Counter
from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from banyan_desktop.agents.roles.curator import UnusableReply, candidates_in, extraction
from banyan_desktop.app.banyan import Banyan
from banyan_desktop.app.learning import harvest, remembering, templates
from banyan_desktop.app.learning.similar_cards import SimilarCard, SimilarCards
from banyan_desktop.app.runtime.account_budget import AccountBudget
from banyan_desktop.errors import BanyanError, InputError
from banyan_desktop.kernel.budget.budgets import LEARNING
from banyan_desktop.kernel.state.records import Role
from banyan_desktop.memory.access.callers import CURATOR
from banyan_desktop.memory.importing.items import digest
from banyan_desktop.memory.importing.report import Problem
from banyan_desktop.memory.knowledge import validation
from banyan_desktop.memory.knowledge.anchors import read_project_file
from banyan_desktop.memory.knowledge.card_files import Shipped, listing_key, read_card_files
from banyan_desktop.memory.knowledge.card_store import CardStore
from banyan_desktop.memory.knowledge.rules import LASTING
from banyan_desktop.memory.knowledge.similarity import Similarity
from banyan_desktop.memory.knowledge.sources import Source, SourceKind, cleaned, plain, split_passages
from banyan_desktop.memory.knowledge.transcripts import TranscriptFile
from banyan_desktop.memory.records import Draft
from banyan_desktop.memory.store import MemoryStore
from banyan_desktop.models.messages import Model, ModelError, OutageError
from banyan_desktop.text import plural
from banyan_desktop.workspace.commands.shell import in_thread

# Characters of a source for one call.
ROOM, COMPACT_ROOM = 12_000, 4000
# Of the latest unread tasks, those with lessons that a goal waits for before it is planned.
_LOOKED_AT, _CAUGHT_UP = 50, 3
_OUTCOMES = {
    "published": "new",
    "merged": "known already",
    "review": "to review",
    "disputed": "in dispute",
    "stale": "now stale",
}


@dataclass
class CurationReport:
    sources: int = 0
    remaining: int = 0
    counts: Counter[str] = field(default_factory=Counter)
    # The id of each card that was stored or confirmed, with what became of it.
    cards: list[tuple[str, str]] = field(default_factory=list)
    refused: list[Problem] = field(default_factory=list)
    errors: list[Problem] = field(default_factory=list)
    failure: BanyanError | None = None

    @property
    def summary(self) -> str:
        parts = []
        if self.sources:
            parts.append(f"Read {plural(self.sources, 'source')}.")
        elif not self.remaining:
            parts.append("Nothing new to read.")
        if cards := [f"{self.counts[name]:,} {word}" for name, word in _OUTCOMES.items() if self.counts[name]]:
            parts.append(f"Cards: {', '.join(cards)}.")
        if self.counts["templates"]:
            parts.append(f"Made {plural(self.counts['templates'], 'template')}.")
        if self.remaining:
            parts.append(f"Left for next time: {plural(self.remaining, 'source')}.")
        return " ".join(parts)


class Curation:
    def __init__(self, banyan: Banyan, model: Callable[[], Awaitable[Model]], *, compact: bool, weak: bool) -> None:
        """All that a `weak` model proposes needs review."""
        self._banyan, self._store, self._model = banyan, banyan.store, model
        self._compact, self._room = compact, COMPACT_ROOM if compact else ROOM
        self._card_store = CardStore(banyan.database, MemoryStore(banyan.database, CURATOR))
        self._similar_cards = SimilarCards(banyan.memory)
        self._settings = banyan.settings.load()
        self._all_doubt = "You asked to review every card." if self._settings.learning.review_all else ""
        self._model_doubt = "The embedded model wrote it." if weak else self._all_doubt
        self.report = CurationReport()

    async def run(
        self,
        projects: Sequence[Path],
        transcripts: Sequence[TranscriptFile],
        tell: Callable[[str], object],
        *,
        insist: bool,
        host: str,
    ) -> CurationReport:
        """Runs one pass. Without `insist`, it skips what has often failed, and what the model's `host` never saw."""
        report, knowledge = self.report, self._banyan.knowledge
        unread = await in_thread(partial(knowledge.unread, "" if insist else host))
        finished = [one for one in unread if insist or one.tries < harvest.MAX_TRIES]
        parts = await in_thread(lambda: [part for transcript in transcripts for part in self._parts(transcript)])
        waiting: list[Callable[[], Source]] = [partial(self._clean, part) for part in parts]
        waiting += [
            partial(harvest.source_of, self._store, self._card_store.store, one, self._room) for one in finished
        ]
        report.remaining = len(waiting)
        try:
            await self._learn_without_model(projects, finished)
            was_refused = False
            for read in waiting:
                source = await in_thread(read)
                try:
                    await self._learn_from(source, tell)
                    was_refused = False
                except BanyanError as error:
                    # One source that a provider refuses must not hold up the others. Two in a row point to the account.
                    is_refused = isinstance(error, ModelError) and not isinstance(error, OutageError | UnusableReply)
                    unusable = isinstance(error, UnusableReply) or (is_refused and not was_refused)
                    was_refused = is_refused
                    harvest.mark(self._store, source.key, str(error), counts=unusable)
                    report.errors.append(Problem(self._clean(source).label, str(error)))
                    report.failure = error
                    if not unusable:
                        break
        finally:
            report.counts["stale"] = await in_thread(partial(knowledge.apply_rules, projects))
        return report

    async def catch_up(self, project: Path, host: str) -> None:
        """Makes the project's templates, and reads its latest lessons, for a goal that is about to be planned."""
        unread = [one for one in await in_thread(self._banyan.knowledge.unread) if one.folder == project]
        await self._learn_without_model([], unread)
        if self._compact or not self._settings.learning.background:
            return
        known_there = {one.key for one in await in_thread(partial(self._banyan.knowledge.unread, host))}
        latest = [one for one in unread[-_LOOKED_AT:] if one.key in known_there and not one.tries]
        for finished in [one for one in latest if harvest.has_lessons(self._store, one)][-_CAUGHT_UP:]:
            source = await in_thread(
                partial(harvest.source_of, self._store, self._card_store.store, finished, self._room)
            )
            try:
                await self._learn_from(source, str)
            except BanyanError as error:
                harvest.mark(self._store, source.key, str(error), counts=True)
                return

    def _clean(self, source: Source) -> Source:
        return cleaned(source, self._secrets)

    @property
    def _secrets(self) -> list[str]:
        return self._banyan.secrets.list_known()

    def _parts(self, transcript: TranscriptFile) -> Iterator[Source]:
        project, seen = transcript.project, set()
        for passages in transcript.conversations:
            whole = Source(
                key="",
                label=transcript.name,
                project=project,
                passages=passages,
                read_file=partial(read_project_file, project),
            )
            for part in split_passages(self._clean(whole).passages, self._room):
                key = f"transcript:{digest(project, *((one.heading, plain(one.text)) for one in part))}"
                if key not in seen and not harvest.is_read(self._store, key):
                    seen.add(key)
                    yield replace(whole, key=key, passages=part)

    async def _learn_without_model(self, projects: Sequence[Path], finished: Sequence[harvest.FinishedTask]) -> None:
        """Takes in shipped cards and templates one at a time, since a cancellation waits for the thread."""
        for project in projects:
            if str(project) in self._settings.learning.without_learning:
                continue
            listing = listing_key(project)
            found: list[Shipped | Problem] = await in_thread(partial(list, read_card_files(project)))
            for shipped in found:
                if isinstance(shipped, Problem):
                    self.report.errors.append(shipped)
                elif not harvest.is_read(self._store, shipped[0].key):
                    await in_thread(partial(self._keep_candidates, self._clean(shipped[0]), [shipped[1]], ""))
                    harvest.mark(self._store, shipped[0].key)
            if listing and not harvest.is_read(self._store, listing):
                harvest.mark(self._store, listing)
        for task in (self._store.task(one.task_id) for one in finished):
            if task.is_root and task.role != Role.ASSISTANT:
                await in_thread(partial(self._make_template, task.id))

    def _make_template(self, goal_id: str) -> None:
        store, memories = self._store, self._card_store.store
        if not templates.ended_verified(store, goal := store.goal(goal_id)) or templates.is_made(store, goal_id):
            return
        draft = templates.draft_of(store, goal, self._secrets)
        assert draft.origin
        if known := memories.known_as(draft.origin):
            alike = [known[0]]
        else:
            found = (hit.memory for hit in templates.matches(self._banyan.memory, goal))
            alike = [one for one in found if templates.are_alike(one.title, goal.title)]
        with store.database.transaction(durable=True):
            templates.link(store, goal_id, (alike[0] if alike else memories.add(draft)).id, planned=False)
        if not alike:
            self.report.counts["templates"] += 1

    async def _learn_from(self, source: Source, tell: Callable[[str], object]) -> None:
        proposed: list[object] = []
        if self._is_worth_a_call(self._clean(source)):
            # Opening it reads its key, which is then known as a secret.
            model = await self._model()
            source = self._clean(source)
            tell(f"Reading “{source.label}”")
            budget = AccountBudget(self._store, self._banyan.settings.load(), model, LEARNING)
            try:
                proposed = candidates_in(await budget.ask(extraction(source)))
            except UnusableReply:
                proposed = candidates_in(await budget.ask(extraction(source)))
            self.report.sources += 1
        source = self._clean(source)
        requests = list(validation.find_remember_requests(source))
        # A rule stays in the user's words, so a model's wording of it is left out.
        rules = [str(one["quote"]) for one in requests if LASTING.search(str(one["quote"]))]
        proposed = [one for one in proposed if not any(_overlap(rule, _quote_of(one)) for rule in rules)]
        quoted = await in_thread(partial(self._keep_candidates, source, proposed, self._model_doubt))
        asked = [one for one in requests if not any(_overlap(str(one["quote"]), quote) for quote in quoted)]
        await in_thread(partial(self._keep_candidates, source, asked, self._all_doubt))
        harvest.mark(self._store, source.key)
        self.report.remaining -= 1

    def _is_worth_a_call(self, source: Source) -> bool:
        spoken = [one for one in source.passages if one.voice]
        # Under the compact profile, code writes the summary.
        return any(not (self._compact and one.heading == harvest.SUMMARY) for one in spoken)

    def _keep_candidates(self, source: Source, proposed: Sequence[object], doubt: str) -> list[str]:
        """Returns the quotations of the candidates that passed the gate."""
        quoted = []
        for one in proposed:
            try:
                draft = validation.admit(one, source, doubt, self._secrets)
                assert draft.card
                quoted.append(draft.card.citations[0].quote)
                memory_id, outcome = self._store_card(draft, source)
            except validation.CandidateRefused as why:
                self.report.refused.append(Problem(source.label, str(why)))
            else:
                self.report.cards.append((memory_id, outcome))
                self.report.counts[outcome] += 1
        return quoted

    def _store_card(self, draft: Draft, source: Source) -> tuple[str, str]:
        assert draft.origin and draft.card
        if draft.card.citations[0].voice != SourceKind.USER:
            compare = self._similar_cards.compare
            if any(compare(text, draft.content) == Similarity.SAME for text in source.recalled):
                raise validation.CandidateRefused("it repeats a memory that its agent was given")
        known, forgotten = self._card_store.store.known_as(draft.origin) or (None, False)
        if known and (forgotten or plain(known.content) != plain(draft.content)):
            raise validation.CandidateRefused("you have turned it down, forgotten it or rewritten it")
        similar = SimilarCard(known) if known else self._similar_cards.of(draft)
        is_known_rule = similar.same and similar.same.is_rule
        if draft.card.is_rule and not is_known_rule and not similar.rivals:
            try:
                return remembering.store_card(self._store.database, draft).id, "published"
            except InputError as error:
                raise validation.CandidateRefused("its scope has as many rules as it may") from error
        if similar.same:
            self._card_store.merge(similar.same.id, draft)
            return similar.same.id, "merged"
        return self._card_store.add(draft, similar.rivals)


def _quote_of(candidate: object) -> str:
    return str(candidate.get("quote", "")) if isinstance(candidate, dict) else ""


def _overlap(one: str, other: str) -> bool:
    return bool(plain(other)) and (plain(one) in plain(other) or plain(other) in plain(one))
