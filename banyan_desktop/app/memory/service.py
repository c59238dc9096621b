"""Memory, for every way in. Methods block, so call them off any event loop; any thread may call any of them.

The values they return are in `banyan_desktop.memory.records`.
"""

import copy
import json
import os
import re
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Self, TypedDict, Unpack

from banyan_desktop.app.memory import access_requests, share_requests
from banyan_desktop.app.memory.background import BackgroundJobs
from banyan_desktop.app.memory.files import MemoryFiles
from banyan_desktop.app.memory.read_log import ReadLog
from banyan_desktop.app.memory.search_models import SearchModels
from banyan_desktop.errors import ConfigurationError, InputError
from banyan_desktop.memory import log
from banyan_desktop.memory.access.callers import USER, Caller
from banyan_desktop.memory.access.gate import Access
from banyan_desktop.memory.access.grants import Grants, last_visit
from banyan_desktop.memory.access.grounding import Grounding, needs_grounding
from banyan_desktop.memory.access.namespaces import LIBRARY_NAMESPACES, PACK, POOL
from banyan_desktop.memory.compare import DiffPiece, differences
from banyan_desktop.memory.embedding import catalog
from banyan_desktop.memory.embedding.status import EmbedderInfo, count_passages, count_pending, override
from banyan_desktop.memory.governance import audit
from banyan_desktop.memory.governance.erasure import Eraser
from banyan_desktop.memory.governance.retention import Retention
from banyan_desktop.memory.links import follow_link
from banyan_desktop.memory.places import find_anchor
from banyan_desktop.memory.records import (
    EVERYTHING,
    ClosedError,
    Draft,
    Event,
    Facets,
    Filters,
    Memory,
    OnProgress,
    RelatedMemory,
    UnknownMemoryError,
    ignore_progress,
    storable,
    to_micros,
)
from banyan_desktop.memory.search.results import MAX_HITS, MODES, Mode, Results
from banyan_desktop.memory.store import MemoryStore
from banyan_desktop.memory.wiki.pages import Wiki
from banyan_desktop.settings.config import SettingsFile
from banyan_desktop.settings.memory import COMPARER
from banyan_desktop.store.database import Database
from banyan_desktop.telemetry import traced

MAX_QUERY = 4000
_CATCH_UP = 64
_CATCH_UP_BESIDE_BACKGROUND = 4


class Changes(TypedDict, total=False):
    content: str
    namespace: str
    kind: str
    title: str
    tags: Sequence[str]
    author: str
    agent: str
    metadata: Any


def _with_shown_namespace(memory: Memory, access: Access, filters: Filters) -> Memory:
    if not memory.namespace.startswith(PACK):
        return memory
    return replace(memory, namespace=access.shown_namespace(memory.namespace, filters.namespaces))


class MemoryService:
    def __init__(self, database: Database, settings: SettingsFile) -> None:
        self._database = database
        self._store = MemoryStore(database, USER)
        self.models = SearchModels(database, settings)
        self._eraser, self._reads = Eraser(database, self.models.drop_index), ReadLog(database)
        self._background = BackgroundJobs(
            self.models,
            self.files.linked_folders,
            lambda folder, stop: self.files.sync(folder, ignore_progress, stop),
            Retention(database, self._eraser).run,
        )

    @property
    def files(self) -> MemoryFiles:
        return MemoryFiles(self._database, self._store)

    @property
    def wiki(self) -> Wiki:
        return Wiki(self._database, self._store)

    @property
    def embeds_in_background(self) -> bool:
        return self._background.running

    def as_caller(self, caller: Caller) -> Self:
        """Returns the memory as `caller` sees it, with the same index, models and background work."""
        view = copy.copy(self)
        view._store = MemoryStore(self._database, caller)
        return view

    def close(self) -> None:
        self._background.stop()
        self._reads.flush()
        self.models.close()

    def count_purges(self) -> int:
        return log.epoch(self._database)

    def revision(self) -> int:
        """Rises with every write by any process. It costs microseconds, so it can be polled."""
        return self._store.revision()

    def audit_revision(self) -> object:
        """Returns a value that changes whenever the audit log grows or a client calls."""
        return audit.latest(self._database), last_visit(self._database)

    # Reading

    @traced("memory.search")
    def search(
        self,
        query: str,
        filters: Filters = EVERYTHING,
        *,
        k: int = 10,
        mode: Mode = "hybrid",
        rerank: bool | None = None,
        typing: bool = False,
        given: Sequence[float] = (),
    ) -> Results:
        """Searches. `rerank` defaults to the setting. With `typing`, the last word also matches as a prefix.

        A `given` vector stands for the query's meaning.
        """
        if mode not in MODES:
            raise InputError(f"The search mode is one of {', '.join(MODES)}, not “{mode}”.")
        if k > MAX_HITS:
            raise InputError(f"A search returns at most {MAX_HITS:,} hits.")
        query = storable(query[:MAX_QUERY]).lstrip()
        if not (query or given) or k < 1:
            return Results(mode, ())
        from banyan_desktop.memory.embedding.runtime import parse_vector
        from banyan_desktop.memory.search.engine import Query

        settings = self.models.settings()
        notices, model, vector, embed, reranker = [], None, None, None, None
        if mode != "lexical":
            limit = self._choose_backlog_limit()
            choice = self.models.choose_for_search(limit)
            model = choice.serving
            embed = None if given else self.models.embedder(choice).query
            vector = embed(query) if embed else parse_vector(given, model)
            notices.append(choice.notice)
            if not self.models.catch_up(choice, limit):
                notices.append("Some memories are not embedded yet, and are found only by their words.")
        if rerank or (rerank is None and settings.rerank):
            reranker = self.models.reranker(settings.reranker)
            if reranker is None and rerank:
                raise ConfigurationError(f"{settings.reranker} is not downloaded. Run “banyan embedder download”.")
            notices.append("" if reranker else "Results are not reranked until the reranking model is downloaded.")
        asked = Query(query, k, filters, mode != "vector", model, vector, settings.fusion, typing, embed)
        hits, access = self.models.engine().search(self._store, asked, reranker)
        hits = (
            [replace(hit, memory=_with_shown_namespace(hit.memory, access, filters)) for hit in hits]
            if access.mounts
            else hits
        )
        if not access.caller.is_user:
            hits = list(filter(None, map(Grounding(self._database, settings).hit, hits)))
            self._record_read([hit.memory for hit in hits], filters, access)
        return Results(mode, tuple(hits), " ".join(filter(None, notices)))

    def closeness(self, one: str, other: str) -> float:
        """Returns about 0 for other subjects, 1 for a question and its answer, and 2 for two wordings of a request."""
        embedder = self.models.embedder(self.models.choice())
        model, cosine = embedder.manifest, embedder.query(one[:MAX_QUERY]) @ embedder.query(other[:MAX_QUERY])
        return (float(cosine) - model.unrelated) / max(model.related - model.unrelated, 0.01)

    @traced("memory.list")
    def browse(self, filters: Filters = EVERYTHING, *, offset: int = 0, limit: int = 100) -> list[Memory]:
        """Lists memories, the latest update first."""
        return self.disclosed(self._store.browse(filters, offset, limit), filters)

    @traced("memory.list")
    def page(self, filters: Filters, cursor: str, limit: int) -> tuple[list[Memory], str]:
        """Lists as `browse` does, with the cursor of the next page, if any. Writes in between repeat nothing."""
        place = re.fullmatch(r"(-?[0-9]{1,18})_([0-9a-f-]{36})", cursor)
        if cursor and not place:
            raise InputError("That is not a cursor. Give the one that came with the page before.")
        found = self._store.browse(filters, 0, limit + 1, (int(place[1]), place[2]) if place else None)
        following = f"{to_micros(found[limit - 1].updated_at)}_{found[limit - 1].id}" if len(found) > limit else ""
        return self.disclosed(found[:limit], filters), following

    def event_id(self, memory_id: str, version: int) -> str:
        return self._store.event_id(memory_id, version)

    def forgotten(self, namespaces: Sequence[str] = (), *, offset: int = 0, limit: int = 100) -> list[Memory]:
        """Lists forgotten memories, the last first. `restore(memory.id, memory.version)` brings one back."""
        return self._store.forgotten(Filters(namespaces=tuple(namespaces)), offset, limit)

    def count(self, filters: Filters = EVERYTHING) -> int:
        return self._store.count(filters)

    def facets(self, filters: Filters = EVERYTHING) -> Facets:
        facets, grants = self._store.facets(filters), Grants(self._database)
        named = [
            replace(one, label=grants.label(one.value)) if one.value.startswith(POOL) else one
            for one in facets.namespaces
        ]
        return replace(facets, namespaces=tuple(named))

    @traced("memory.get")
    def get(self, memory_id: str) -> Memory:
        return self._disclose_one(self._store.get(memory_id))

    def version(self, memory_id: str, version: int) -> Memory:
        return self._disclose_one(self._store.version(memory_id, version))

    def disclosed(self, memories: list[Memory], filters: Filters = EVERYTHING) -> list[Memory]:
        """Grounds what has passed the gate, and records that an agent or a client got it."""
        if self._store.caller.is_user:
            return memories
        access = self._store.access()
        if any(map(needs_grounding, memories)):
            memories = list(filter(None, map(Grounding(self._database, self.models.settings()).memory, memories)))
        self._record_read(memories, filters, access)
        return [_with_shown_namespace(memory, access, filters) for memory in memories]

    @traced("memory.history")
    def history(self, memory_id: str) -> list[Event]:
        """Lists a memory's events, the oldest first."""
        events = self._store.history(memory_id)
        shown = {one.version: one for one in self.disclosed([event.memory for event in events if event.memory])}
        return [replace(one, memory=shown.get(one.version)) for one in events if one.version in shown or not one.memory]

    def compare(self, memory_id: str, old: int, new: int) -> tuple[DiffPiece, ...]:
        return differences(self.version(memory_id, old).content, self.version(memory_id, new).content)

    def related(self, memory_id: str, limit: int = 8) -> list[RelatedMemory]:
        found = [RelatedMemory(other, "links to") for other in self._store.linked(memory_id, inward=False, limit=limit)]
        found += self.backlinks(memory_id, limit)
        choice = self.models.choice()
        self.models.catch_up(choice, self._choose_backlog_limit())
        similar = self.models.engine().related(self._store, self.get(memory_id), choice.serving, limit)
        distinct: dict[str, RelatedMemory] = {}
        for related in (*found, *(RelatedMemory(other, "similar") for other in similar)):
            distinct.setdefault(related.memory.id, related)
        return list(distinct.values())[:limit]

    def backlinks(self, memory_id: str, limit: int) -> list[RelatedMemory]:
        return [
            RelatedMemory(other, "linked from") for other in self._store.linked(memory_id, inward=True, limit=limit)
        ]

    def follow_link(self, memory_id: str, address: str) -> tuple[str, int]:
        """Returns the memory that a link in this one leads to, and the offset of what follows the link's #."""
        target, _, anchor = address.partition("#")
        linked = follow_link(self._store, self.get(memory_id), storable(target))
        return linked.id, find_anchor(linked.content, anchor)

    # Writing

    @traced("memory.write")
    def add(self, draft: Draft) -> Memory:
        with self.writing():
            return self._store.add(draft)

    @traced("memory.update")
    def edit(self, memory_id: str, **changes: Unpack[Changes]) -> Memory:
        with self.writing():
            return self._store.change(memory_id, **changes)

    def pin(self, memory_id: str, pinned: bool = True) -> Memory:
        return self._store.change(memory_id, pinned=pinned)

    @traced("memory.forget")
    def forget(self, memory_id: str, reason: str = "") -> int:
        """Returns the version that the forgetting is."""
        with self.writing():
            return self._store.forget(memory_id, reason)

    @traced("memory.restore")
    def restore(self, memory_id: str, version: int) -> Memory:
        with self.writing():
            return self._store.restore(memory_id, version)

    def undo(self, memory_id: str) -> Memory | None:
        """Reverses the memory's latest add, edit, pin, restore or forget. None means that it is now forgotten."""
        with self.writing():
            return self._store.undo(memory_id)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Goes around a write, and around any transaction that holds one. A client that is refused thereby asks."""
        caller, connection = self._store.caller, self._database.connection
        try:
            yield
        except ClosedError as error:
            access = self._store.access()
            if not connection.in_transaction and access_requests.ask(
                self._database, access, error.namespace, write=True
            ):
                error.args = (f"{error} The user has been asked, in Banyan's Approvals.",)
            raise
        if caller.is_client:
            self._reads.note(caller, ())
        elif self._database.seals.keys and not connection.in_transaction:
            # A memory may have been moved into a sealed namespace.
            self._eraser.scrub()

    def rebuild(self) -> None:
        self._store.rebuild()

    # Models and background work

    def start_background(self) -> None:
        """Embeds what is pending and follows linked folders, until stopped. `embedder_info` shows how far it is."""
        self._background.start()

    def embed_pending(self, *, progress: OnProgress = ignore_progress, cancel: threading.Event | None = None) -> int:
        stop = (cancel or threading.Event()).is_set
        return self.models.embed_pending(self.models.choose_by_languages(stop), progress, stop)

    def embedder_info(self) -> EmbedderInfo:
        settings = self.models.settings()
        choice = self.models.choice()
        return EmbedderInfo(
            model=choice.wanted,
            serving=choice.serving.name,
            runtime=choice.serving.runtime,
            dimensions=choice.serving.dimensions,
            downloadable=choice.missing,
            reranker_ready=catalog.manifest_of(settings.reranker) is not None,
            comparer_ready=catalog.manifest_of(COMPARER) is not None,
            notice=choice.notice,
            passages=count_passages(self._database),
            pending=count_pending(self._database, choice.serving),
            problem=self._background.problem,
            overridden=bool(override()),
        )

    # Other tools

    def mcp_configuration(self) -> str:
        """Returns JSON for a client's settings. It names this Python, so it works whatever the client's PATH is."""
        server: dict[str, object] = {"command": sys.executable, "args": ["-P", "-m", "banyan_desktop", "mcp"]}
        environment = {"BANYAN_HOME": str(self._database.path.parent)}
        environment |= {name: os.environ[name] for name in ("BANYAN_EMBEDDER", "XDG_CACHE_HOME") if name in os.environ}
        return json.dumps({"mcpServers": {"banyan": server | {"env": environment}}}, indent=2)

    def _disclose_one(self, memory: Memory) -> Memory:
        if shown := self.disclosed([memory]):
            return shown[0]
        raise UnknownMemoryError(memory.id)

    def _record_read(self, memories: list[Memory], filters: Filters, access: Access) -> None:
        if access.caller.is_client:
            self._reads.note(access.caller, [memory.id for memory in memories])
            for namespace in filters.namespaces:
                access_requests.ask(self._database, access, namespace, write=False)
            if any(map(access.within(filters.namespaces).covers, LIBRARY_NAMESPACES)):
                share_requests.ask(self._database, access)

    def _choose_backlog_limit(self) -> int:
        """Returns how much a search embeds first: less at the window than for a client, which expects its writes."""
        is_hurried = self._background.running and not self._store.caller.is_client
        return _CATCH_UP_BESIDE_BACKGROUND if is_hurried else _CATCH_UP
