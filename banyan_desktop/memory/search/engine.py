"""Runs searches. Each sees one snapshot of the database; models run outside both the snapshot and the lock."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from banyan_desktop.memory import log
from banyan_desktop.memory.access.gate import Access
from banyan_desktop.memory.embedding.catalog import Manifest
from banyan_desktop.memory.embedding.runtime import Floats, OnnxModel
from banyan_desktop.memory.governance.unlocking import open_seals
from banyan_desktop.memory.records import EVERYTHING, Filters, Memory, Span
from banyan_desktop.memory.search import relevance
from banyan_desktop.memory.search.chunk_table import ChunkTable, Ids, Mask
from banyan_desktop.memory.search.lexical import Lexicon, WordMatches
from banyan_desktop.memory.search.ranking import RankedChunks, Ranking
from banyan_desktop.memory.search.relevance import MatchSignals, QueryVector
from banyan_desktop.memory.search.results import Hit
from banyan_desktop.memory.search.turns import in_first_person
from banyan_desktop.memory.search.vectors import Vectors
from banyan_desktop.memory.store import MemoryStore
from banyan_desktop.memory.words import STOP_WORDS, Stemmer, find_spans, words_of
from banyan_desktop.settings.memory import Fusion
from banyan_desktop.store.database import Database

RERANK_DEPTH = 30
RERANK_WEIGHT = 0.12
# The reranker's verdict on unrelated text.
_LEAST_LOGIT = -11.0
RELATED_SIMILARITY = 0.7
_MEANING_RANK = 20


@dataclass(frozen=True)
class Query:
    text: str
    count: int = 10
    filters: Filters = EVERYTHING
    use_words: bool = True
    model: Manifest | None = None
    vector: Floats | None = None
    fusion: Fusion = "score"
    typing: bool = False
    embed: Callable[[str], Floats] | None = None
    exact: bool = False
    """Scores every vector, to measure what the quick scan loses."""


class SearchEngine:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._lock = threading.Lock()
        self._reset(-1, [])

    def _reset(self, epoch: int, seals: list[str]) -> None:
        self._epoch, self._seals = epoch, seals
        self._table = ChunkTable(self._database)
        self._stemmer = Stemmer()
        self._lexicon = Lexicon(self._database, self._table, self._stemmer, seals)
        self._vectors: Vectors | None = None

    def search(self, store: MemoryStore, query: Query, reranker: OnnxModel | None = None) -> tuple[list[Hit], Access]:
        """Returns the hits, and the access under which they were found."""
        wanted = max(query.count, RERANK_DEPTH if reranker else 0)
        spoken = self._embed_as_spoken(store, query)
        with self._lock, store.snapshot():
            scope, access = self._refresh_scope(store, query.filters), store.access()
            typed = words_of(query.text)[-1:] if query.typing and query.text[-1:].isalnum() else []
            words = self._lexicon.match(self._stemmer.terms(query.text), scope, *typed)
            meaning = None
            if query.model and query.vector is not None:
                meaning = self._match_meaning(self._vectors_of(query.model), query.vector, scope, exact=query.exact)
                meaning = replace(meaning, spoken=spoken)
            readable = int(np.count_nonzero(self._table.scope(access.reach, EVERYTHING)))
            evidence = MatchSignals(words if query.use_words else None, meaning, readable)
            ranked = Ranking(self._table, scope, evidence).top(query.text, wanted, query.fusion)
            if not len(ranked.chunks):
                return [], access
            hits = self._make_hits(store, ranked, words, meaning)
            if reranker is None:
                return hits, access
            leads = self._load_previous_turns(store, ranked.chunks[:RERANK_DEPTH], scope)
        return _rerank(reranker, query.text, hits, leads, ranked.margins)[: query.count], access

    def related(self, store: MemoryStore, memory: Memory, model: Manifest, count: int) -> list[Memory]:
        with self._lock, store.snapshot():
            scope = self._refresh_scope(store, EVERYTHING)
            vectors = self._vectors_of(model)
            own = self._table.chunks_of(memory.id)
            if not vectors.has(own).any():
                return []
            scope[own] = False
            meaning = self._match_meaning(vectors, vectors.centroid(own), scope)
            chunks = Ranking(self._table, scope, MatchSignals(None, meaning, 0)).top("", count, "rrf").chunks
            floor = model.unrelated + RELATED_SIMILARITY * (model.related - model.unrelated)
            close = chunks[vectors.cosines(meaning.query, chunks) > floor]
            return [memory for memory, _ in self._load_passages(store, close)]

    def _embed_as_spoken(self, store: MemoryStore, query: Query) -> Floats | None:
        """Embeds the query once more in the first person, if it names an author of what is searched."""
        if query.embed is None or (query.model and query.model.runtime == "hashing"):
            return None
        with self._lock, store.snapshot():
            self._refresh(store)
            named = {
                word: codes
                for word in set(words_of(query.text)) - STOP_WORDS
                if (codes := self._table.authors_named([word]))
            }
            if not named:
                return None
            authors = self._table["author"][self._refresh_scope(store, query.filters)]
            names = {word for word, codes in named.items() if np.isin(codes, authors).any()}
        return query.embed(in_first_person(query.text, names)) if names else None

    def _refresh(self, store: MemoryStore) -> None:
        """Follows the database. Nothing cached outlives a purge, or a change in which seals are open."""
        epoch, seals, revision = log.epoch(self._database), open_seals(self._database), store.revision()
        # The revision falls when lost tables are made again from the log.
        if (
            (epoch, seals) != (self._epoch, self._seals)
            or revision < self._table.revision
            or self._table.is_mostly_gaps
        ):
            self._reset(epoch, seals)
        self._table.refresh(revision)

    def _refresh_scope(self, store: MemoryStore, filters: Filters) -> Mask:
        """Returns the chunks to search."""
        self._refresh(store)
        scope = self._table.scope(store.access().within(filters.namespaces), filters)
        if filters.metadata or filters.folder:
            scope &= np.isin(self._table["memory"], store.numbers(filters))
        return scope

    def _vectors_of(self, model: Manifest) -> Vectors:
        if self._vectors is None or self._vectors.manifest.identity != model.identity:
            self._vectors = Vectors(self._database, self._table, model, self._seals)
        self._vectors.refresh()
        return self._vectors

    def _match_meaning(self, vectors: Vectors, vector: Floats, scope: Mask, *, exact: bool = False) -> QueryVector:
        return QueryVector(vectors, vector, *vectors.nearest(vector, scope, exact=exact))

    def _make_hits(
        self, store: MemoryStore, ranked: RankedChunks, words: WordMatches, meaning: QueryVector | None
    ) -> list[Hit]:
        chunks = ranked.chunks
        scores = relevance.scores(ranked.margins)
        cosines, embedded, similar = np.zeros(len(chunks), np.float32), np.zeros(len(chunks), np.bool_), ""
        if meaning:
            cosines, embedded = meaning.vectors.cosines(meaning.query, chunks), meaning.vectors.has(chunks)
            similar = "spelling" if meaning.vectors.manifest.runtime == "hashing" else "meaning"
        hits, passages = [], self._load_passages(store, chunks)
        marked = self._stemmer.pick_matching((memory.content[slice(*span)] for memory, span in passages), words.terms)
        for place, (memory, (start, stop)) in enumerate(passages):
            bm25, vector_rank = float(words.bm25[chunks[place]]), int(ranked.vector_ranks[place])
            reasons = {
                "words": bm25 > 0,
                similar: 0 < vector_rank <= _MEANING_RANK,
                "conversation": ranked.by_thread[place],
                "author": ranked.by_author[place],
                "date": ranked.by_date[place],
            }
            hits.append(
                Hit(
                    memory=memory,
                    score=round(float(scores[place]), 4),
                    passage=(start, stop),
                    spans=find_spans(memory.content[start:stop], marked, start) if bm25 else (),
                    reasons=tuple(reason for reason, holds in reasons.items() if holds) or (similar,),
                    lexical_rank=int(ranked.lexical_ranks[place]) or None,
                    vector_rank=vector_rank or None,
                    bm25=round(bm25, 4) if bm25 else None,
                    cosine=round(float(cosines[place]), 4) if embedded[place] else None,
                )
            )
        return hits

    def _load_previous_turns(self, store: MemoryStore, chunks: Ids, scope: Mask) -> list[str]:
        """Returns the end of the turn before each passage, which it may be answering."""
        previous = self._table["previous"][chunks]
        inside = scope[previous]
        leads = (memory.content[slice(*span)][-200:] for memory, span in self._load_passages(store, previous[inside]))
        return [next(leads) if has_one else "" for has_one in inside]

    def _load_passages(self, store: MemoryStore, chunks: Ids) -> list[tuple[Memory, Span]]:
        ids = self._table.ids[chunks].tolist()
        found = store.passages(ids)
        return [found[chunk_id] for chunk_id in ids]


def _add_context(hit: Hit, lead: str) -> str:
    memory, text = hit.memory, hit.text
    if memory.thread:
        speaker = f"{memory.author}: " if memory.author and not text.startswith(memory.author) else ""
        text = f"{memory.created_at:%d %B %Y}. {speaker}{text}"
    return "\n".join(filter(None, (memory.title, text, lead)))


def _rerank(reranker: OnnxModel, query: str, hits: list[Hit], leads: Sequence[str], margins: Floats) -> list[Hit]:
    """Adds the reranker's verdict to each hit's evidence. Those that it has not read get its lowest."""
    pairs = [(query, _add_context(hit, lead)) for hit, lead in zip(hits, leads, strict=False)]
    logits = np.full(len(hits), _LEAST_LOGIT, np.float32)
    logits[: len(pairs)] = np.maximum(reranker.run(pairs)[:, 0], _LEAST_LOGIT)
    margins = margins + np.float32(RERANK_WEIGHT) * logits
    scores = relevance.scores(margins)
    return [replace(hits[place], score=round(float(scores[place]), 4)) for place in np.argsort(-margins, kind="stable")]
