"""REST memory."""

from dataclasses import replace
from typing import Annotated, Any

from fastapi import Query

from banyan_desktop.app.memory.memory_json import event_json, memory_json, results_json
from banyan_desktop.memory.records import Draft, Filters, UnknownMemoryError
from banyan_desktop.memory.search.results import MAX_HITS, parse_mode
from banyan_desktop.node.http.errors import Json
from banyan_desktop.node.http.routing import CamelBody, CurrentPrincipal, needs, router
from banyan_desktop.node.ids import require_id
from banyan_desktop.node.rest import responses

routes = router("Memory", "/api/memory")


class MemoryChange(CamelBody):
    content: str
    agent_nid: str = ""
    metadata: Any = None


class NewMemory(MemoryChange):
    namespace: str = ""


@routes.post("", **needs("memory.write", responses.WrittenResponse))
def write(principal: CurrentPrincipal, body: NewMemory) -> Json:
    agent = principal.author(body.agent_nid)
    draft = Draft(content=body.content, namespace=body.namespace, metadata=body.metadata, agent=agent)
    return Json({"memoryId": principal.memory.add(draft).id})


@routes.get("", **needs("memory.read", responses.MemoryListResponse))
def list_memories(
    principal: CurrentPrincipal,
    namespace: str = "",
    limit: Annotated[int, Query(ge=1, le=MAX_HITS)] = 50,
    cursor: str = "",
) -> Json:
    """The latest update first. `nextCursor` leads to the next page, and is null on the last."""
    items, following = principal.memory.page(Filters(namespaces=(namespace,)), cursor, limit)
    return Json({"items": list(map(memory_json, items)), "nextCursor": following or None})


@routes.get("/search", **needs("memory.read", responses.SearchResponse))
def search(
    principal: CurrentPrincipal,
    q: str,
    mode: str = "hybrid",
    namespace: str = "",
    k: Annotated[int, Query(le=MAX_HITS)] = 10,
    offset: Annotated[int, Query(ge=0, lt=MAX_HITS)] = 0,
) -> Json:
    found = principal.memory.search(q, Filters(namespaces=(namespace,)), k=k + offset, mode=parse_mode(mode))
    return Json(results_json(replace(found, hits=found.hits[offset:])))


@routes.get("/{memory_id}", **needs("memory.read", responses.MemoryResponse))
def read(principal: CurrentPrincipal, memory_id: str) -> Json:
    memory = principal.memory.get(require_id(memory_id))
    return Json(memory_json(memory) | {"latestEventId": principal.memory.event_id(memory.id, memory.version)})


@routes.put("/{memory_id}", **needs("memory.write", responses.ChangedResponse))
def update(principal: CurrentPrincipal, memory_id: str, body: MemoryChange) -> Json:
    """Metadata and agent are replaced too, by nothing if they are left out."""
    agent = principal.author(body.agent_nid)
    memory = principal.memory.edit(require_id(memory_id), content=body.content, metadata=body.metadata, agent=agent)
    return Json({"eventId": principal.memory.event_id(memory.id, memory.version)})


@routes.delete("/{memory_id}", **needs("memory.write", responses.ChangedResponse))
def forget(principal: CurrentPrincipal, memory_id: str, reason: str = "") -> Json:
    version = principal.memory.forget(memory_id := require_id(memory_id), reason)
    return Json({"eventId": principal.memory.event_id(memory_id, version)})


@routes.get("/{memory_id}/trace", **needs("memory.read", list[responses.EventResponse]))
def trace(principal: CurrentPrincipal, memory_id: str) -> Json:
    """Oldest first. Empty for a memory that is unknown, or hidden from the caller."""
    try:
        return Json(list(map(event_json, principal.memory.history(require_id(memory_id)))))
    except UnknownMemoryError:
        return Json([])
