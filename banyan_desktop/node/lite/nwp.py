"""The memory as an NWP node: manifests, schema, query and stream."""

import json
import uuid
from itertools import accumulate
from typing import Annotated, Any, Literal

from fastapi import Header
from pydantic import Field
from starlette.responses import Response

from banyan_desktop.memory.records import Filters, Memory
from banyan_desktop.memory.search.results import Hit
from banyan_desktop.node.http.authentication import Principal
from banyan_desktop.node.http.errors import Json, Refusal
from banyan_desktop.node.http.routing import Body, CurrentPrincipal, Node, needs, router
from banyan_desktop.node.lite import frames
from banyan_desktop.node.lite.capsules import (
    RequestMessage,
    describe_body,
    estimate_tokens,
    manifest_response,
    schema_anchor,
)

DEFAULT_ROWS, MAX_ROWS, ROWS_PER_LINE = 20, 200, 50
MAX_METADATA_KEYS = 100
_FIELDS = (
    ("memory_id", "text", False, "The memory's id"),
    ("namespace", "text", False, "Its namespace"),
    ("content", "text", False, "Its text"),
    ("agent_nid", "text", True, "The agent that wrote it"),
    ("created_at", "text", False, "When it was written"),
    ("updated_at", "text", False, "When it was last changed"),
    ("score", "real", True, "Relevance in 0..1; above 0.50 is relevant"),
    ("lex_rank", "int", True, "Its rank by words"),
    ("vec_rank", "int", True, "Its rank by meaning"),
)
_SCHEMA = {"fields": [{"name": name, "type": kind, "nullable": nullable} for name, kind, nullable, _ in _FIELDS]}
_ANCHOR = schema_anchor(_SCHEMA)
_HEADERS = {"X-NWP-Schema": _ANCHOR, "X-NWP-Node-Type": "memory"}
_CAPABILITIES = dict.fromkeys(("query", "stream", "vector_search", "token_budget_hint"), True)
_CAPABILITIES |= dict.fromkeys(("subscribe", "ext_frame"), False)
_ENDPOINTS = {"query": "/api/memory/query", "stream": "/api/memory/stream"}

routes = router("NWP")
Budget = Annotated[int | None, Header(alias="X-NWP-Budget", ge=0)]


class Filter(Body):
    text: str = ""
    namespace: str = ""
    metadata: dict[str, str] = Field(default={}, max_length=MAX_METADATA_KEYS)


class VectorSearch(Body):
    field: str
    vector: list[float] = Field(min_length=1)
    top_k: int = Field(default=MAX_ROWS, ge=0)
    threshold: float = -1
    """The least cosine."""
    metric: Literal["cosine", "dot_product", "euclidean"] = "cosine"
    """Stored vectors have unit length, so each gives the same order."""


class NwpQuery(Body):
    filter: Filter = Filter()
    limit: int = Field(default=DEFAULT_ROWS, ge=0)
    fields: list[str] = []
    vector_search: VectorSearch | None = None
    token_budget: int | None = Field(default=None, ge=0)


def _row(memory: Memory, hit: Hit | None = None) -> dict[str, Any]:
    times = (memory.created_at.isoformat(), memory.updated_at.isoformat())
    ranking = (hit.score, hit.lexical_rank, hit.vector_rank) if hit else (0, None, None)
    values = (memory.id, memory.namespace, memory.content, memory.agent or None, *times, *ranking)
    return dict(zip((field[0] for field in _FIELDS), values, strict=True))


def _find_rows(principal: Principal, query: NwpQuery, budget: int | None) -> list[dict[str, Any]]:
    text, limit = query.filter.text.strip(), min(query.limit or DEFAULT_ROWS, MAX_ROWS)
    filters = Filters(namespaces=(query.filter.namespace,), metadata=tuple(query.filter.metadata.items()))
    if by := query.vector_search:
        count = min(limit, by.top_k or limit)
        found = principal.memory.search(
            text, filters, k=count, mode="hybrid" if text else "vector", given=by.vector, rerank=None if text else False
        )
        rows = [
            _row(hit.memory, hit) for hit in found.hits if (-1 if hit.cosine is None else hit.cosine) >= by.threshold
        ]
    elif text:
        rows = [_row(hit.memory, hit) for hit in principal.memory.search(text, filters, k=limit).hits]
    else:
        rows = list(map(_row, principal.memory.browse(filters, limit=limit)))
    if wanted := set(query.fields):
        rows = [{name: value for name, value in row.items() if name in wanted} for row in rows]
    if budget is None:
        budget = query.token_budget
    if budget is None:
        return rows
    return [row for row, spent in zip(rows, accumulate(map(estimate_tokens, rows)), strict=True) if spent <= budget]


@routes.get("/.nwm", **needs("nothing"))
def node_manifest(node: Node) -> Json:
    settings = node.settings
    auth = {"required": settings.nid_auth != "anonymous-allowed", "identity_type": "nip", "scope_check": "issuer"}
    auth |= {"trusted_issuers": node.verifier.issuer_nids(), "required_capabilities": [], "ocsp_url": ""}
    return Json(
        {
            "nwp": "1.0",
            "node_type": "memory",
            "node_id": settings.node_id,
            "display_name": "Banyan Memory Node",
            "wire_formats": ["application/nwp-frame", "application/json"],
            "preferred_format": "application/nwp-frame",
            "capabilities": _CAPABILITIES,
            "endpoints": _ENDPOINTS | {"schema": "/.schema", "invoke": ""},
            "auth": auth,
            "data_sources": ["sqlite+nip-ca" if settings.ca else "sqlite"],
            "tokenizer_support": ["approximate"],
            "min_assurance_level": "low",
            "schema_anchors": {},
            "graph": {"refs": [], "max_depth": 2},
        }
    )


@routes.get("/.schema", **needs("nothing"))
def node_schema() -> Json:
    fields = [
        {"name": name, "type": kind, "description": about, "nullable": nullable, "columnName": name}
        for name, kind, nullable, about in _FIELDS
    ]
    return Json({"tableName": "memories", "primaryKey": "memory_id", "fields": fields})


@routes.get("/api/memory/.nwm", **needs("a caller"))
def memory_manifest(node: Node) -> Json:
    return manifest_response(node, "memory", _ANCHOR, _CAPABILITIES, **_ENDPOINTS, schema="/api/memory/.schema")


@routes.get("/api/memory/.schema", **needs("a caller"))
def memory_schema() -> Json:
    return Json(_SCHEMA, headers=_HEADERS)


@routes.post("/api/memory/query", **needs("memory.read", requestBody=describe_body(NwpQuery)))
def query(principal: CurrentPrincipal, message: RequestMessage, budget: Budget = None) -> Response:
    """Takes JSON, or a binary frame as application/x-nps-frame, and answers in the same."""
    rows = _find_rows(principal, message.read(frames.QUERY, NwpQuery), budget)
    tokens = sum(map(estimate_tokens, rows))
    capsule = {"anchor_ref": _ANCHOR, "count": len(rows), "data": rows, "next_cursor": "", "token_est": tokens}
    return message.respond(capsule, _HEADERS | {"X-NWP-Tokens": str(tokens)})


@routes.post("/api/memory/stream", **needs("memory.read", requestBody=describe_body(NwpQuery)))
def stream(principal: CurrentPrincipal, message: RequestMessage, budget: Budget = None) -> Response:
    """One JSON object a line. A binary request gets one final frame, because the SDK reads a chunk as one frame."""
    rows = _find_rows(principal, message.read(frames.QUERY, NwpQuery), budget)
    first = {"stream_id": uuid.uuid4().hex, "seq": 0, "is_last": True, "anchor_ref": _ANCHOR, "data": rows}
    if message.frame:
        return message.respond(first, _HEADERS, frames.STREAM)
    parts = [*(rows[start : start + ROWS_PER_LINE] for start in range(0, len(rows), ROWS_PER_LINE)), []]
    lines = (
        (first if seq == 0 else {"stream_id": first["stream_id"]}) | {"seq": seq, "is_last": not part, "data": part}
        for seq, part in enumerate(parts)
    )
    body = "".join(f"{json.dumps(line)}\n" for line in lines)
    return Response(body, headers=_HEADERS, media_type="application/nwp-capsule")


def _only_post() -> Response:
    raise Refusal(405, "This route takes POST.", headers={"Allow": "POST"})


# Or these would be taken for the id of a memory.
for _path in _ENDPOINTS.values():
    routes.api_route(_path, methods=["GET", "PUT", "DELETE"], include_in_schema=False, **needs("nothing"))(_only_post)
