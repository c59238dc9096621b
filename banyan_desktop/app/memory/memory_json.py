"""The JSON that scripts and clients receive. Fields may be added; none may be renamed or removed."""

from dataclasses import asdict
from typing import Any

from banyan_desktop.memory.places import describe_place
from banyan_desktop.memory.records import Event, Memory
from banyan_desktop.memory.search.results import RRF_K, Hit, Results

_EVENT_TYPES = {"write": (0, "Write"), "update": (1, "Update"), "forget": (2, "Tombstone")}


def memory_json(memory: Memory) -> dict[str, Any]:
    return {
        "memoryId": memory.id,
        "namespace": memory.namespace,
        "content": memory.content,
        "metadata": memory.metadata,
        "agentNid": memory.agent or None,
        "createdAt": memory.created_at.isoformat(),
        "updatedAt": memory.updated_at.isoformat(),
        "version": memory.version,
        "kind": memory.kind,
        "tags": memory.tags,
        "pinned": memory.pinned,
        "client": memory.client or None,
        "grounding": memory.grounding or None,
        "card": memory.card and asdict(memory.card),
        **{name: getattr(memory, name) or None for name in ("title", "author", "thread", "source", "location")},
    }


def results_json(results: Results) -> dict[str, Any]:
    return {"mode": results.mode, "hits": [_hit_json(hit) for hit in results.hits]}


def _hit_json(hit: Hit) -> dict[str, Any]:
    return memory_json(hit.memory) | {
        "score": hit.score,
        "lexicalRank": hit.lexical_rank,
        "vectorRank": hit.vector_rank,
        "rrfScore": round(sum(1 / (RRF_K + rank) for rank in (hit.lexical_rank, hit.vector_rank) if rank), 6),
        "cosine": hit.cosine,
        "bm25": hit.bm25,
        "passage": hit.passage,
        "place": describe_place(hit.memory, hit.focus) or None,
        "reasons": hit.reasons,
    }


def event_json(event: Event) -> dict[str, Any]:
    number, name = _EVENT_TYPES[event.type]
    reason = {"reason": event.reason} if event.reason else None
    return {
        "eventId": event.id,
        "memoryId": event.memory_id,
        "type": number,
        "typeName": name,
        "content": event.memory.content if event.memory else None,
        "metadata": event.memory.metadata if event.memory else reason,
        "agentNid": (event.memory and event.memory.agent) or None,
        "namespace": event.namespace,
        "occurredAt": event.occurred_at.isoformat(),
        "version": event.version,
        "caller": event.caller,
    }
