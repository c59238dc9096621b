"""The memory as NWP actions."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, Literal

from fastapi import Header
from pydantic import AliasChoices, Field
from starlette.responses import Response

from banyan_desktop.errors import InputError
from banyan_desktop.identity.authority import READ, WRITE
from banyan_desktop.memory.records import Draft, Filters
from banyan_desktop.memory.search.results import MAX_HITS, parse_mode
from banyan_desktop.node.http.authentication import Authenticator, Principal
from banyan_desktop.node.http.errors import Json, Refusal
from banyan_desktop.node.http.routing import Body, CurrentPrincipal, Node, needs, router
from banyan_desktop.node.ids import require_id
from banyan_desktop.node.lite import frames
from banyan_desktop.node.lite.capsules import (
    RequestMessage,
    describe_body,
    estimate_tokens,
    manifest_response,
    schema_anchor,
)

MAX_MILLISECONDS = 30_000
_REQUEST_ID = r"^[ -~]{0,200}$"

routes = router("Actions", "/api/act")


class Invocation(Body):
    action_id: str
    params: dict[str, Any] = {}
    idempotency_key: str = Field(default="", max_length=500)
    timeout_ms: int = Field(default=0, ge=0)
    priority: Literal["low", "normal", "high"] = "normal"
    request_id: str = Field(default="", pattern=_REQUEST_ID)
    in_background: bool = Field(default=False, alias="async")


class RecallAction(Body):
    query: str
    namespace: str = ""
    k: int = Field(default=5, le=MAX_HITS, validation_alias=AliasChoices("k", "top_k"))
    mode: str = ""

    def run(self, principal: Principal) -> dict[str, Any]:
        filters = Filters(namespaces=(self.namespace,))
        hits = [
            {"memoryId": one.id, "namespace": one.namespace, "content": one.content, "score": hit.score}
            for hit in principal.memory.search(self.query, filters, k=self.k, mode=parse_mode(self.mode)).hits
            for one in [hit.memory]
        ]
        return {"count": len(hits), "hits": hits}


class Remember(Body):
    content: str
    namespace: str = ""

    def run(self, principal: Principal) -> dict[str, Any]:
        memory = principal.memory.add(Draft(content=self.content, namespace=self.namespace, agent=principal.author()))
        return {"memoryId": memory.id, "namespace": memory.namespace}


class _MemoryAction(Body):
    memory_id: str = Field(validation_alias=AliasChoices("memoryId", "memory_id"))


class Update(_MemoryAction):
    content: str

    def run(self, principal: Principal) -> dict[str, Any]:
        memory = principal.memory.edit(require_id(self.memory_id), content=self.content, agent=principal.author())
        return {"memoryId": memory.id, "updated": True}


class Forget(_MemoryAction):
    reason: str = ""

    def run(self, principal: Principal) -> dict[str, Any]:
        principal.memory.forget(require_id(self.memory_id), self.reason)
        return {"memoryId": require_id(self.memory_id), "forgotten": True}


@dataclass(frozen=True)
class _Action:
    parameters: type[RecallAction | Remember | Update | Forget]
    description: str
    capability: str = WRITE
    milliseconds: int = 5000


_ACTIONS = {
    "memory.recall": _Action(RecallAction, "Search memory.", READ, 10_000),
    "memory.remember": _Action(Remember, "Store a memory."),
    "memory.update": _Action(Update, "Replace the text of a memory."),
    "memory.forget": _Action(Forget, "Hide a memory from every search."),
}
_CATALOGUE = {
    "actions": {
        name: {
            "description": action.description,
            "async": False,
            "idempotent": action.parameters is not Remember,
            "timeout_ms_default": action.milliseconds,
            "required_capability": action.capability,
        }
        for name, action in _ACTIONS.items()
    }
}
_ANCHOR = schema_anchor(_CATALOGUE)


@routes.get("/actions", operation_id="list_actions", **needs("a caller"))
@routes.get("/.schema", **needs("a caller"))
def action_schema() -> Json:
    return Json(_CATALOGUE)


@routes.get("/.nwm", **needs("a caller"))
def action_manifest(node: Node) -> Json:
    capabilities = {"query": False, "stream": False, "token_budget_hint": True}
    return manifest_response(node, "action", _ANCHOR, capabilities, invoke="/api/act/invoke", schema="/api/act/.schema")


@routes.post("/invoke", **needs("a caller", requestBody=describe_body(Invocation)))
async def invoke(
    node: Node,
    principal: CurrentPrincipal,
    message: RequestMessage,
    echo: Annotated[str, Header(alias="X-NWP-Request-Id", pattern=_REQUEST_ID)] = "",
) -> Response:
    """A write that is repeated with its idempotency key, within a day, is answered as it was the first time."""
    invocation = message.read(frames.ACTION, Invocation)
    if (action := _ACTIONS.get(invocation.action_id)) is None:
        raise Refusal(404, f"The actions are {', '.join(_ACTIONS)}.", "NWP-ACTION-NOT-FOUND")
    principal.require(action.capability)
    if invocation.in_background:
        raise InputError("No action runs in the background.")
    parameters = action.parameters.model_validate(invocation.params)
    run: Callable[[], dict[str, Any]] = partial(parameters.run, principal)
    if invocation.idempotency_key and action.capability == WRITE:
        run = partial(
            _run_once, node, principal, invocation.idempotency_key, [invocation.action_id, parameters.model_dump()], run
        )
    try:
        async with asyncio.timeout(min(invocation.timeout_ms or action.milliseconds, MAX_MILLISECONDS) / 1000):
            result = await asyncio.to_thread(run)
    except TimeoutError as error:
        raise Refusal(504, "The action took too long, and may still finish. Repeat it with its key.") from error
    capsule = {"anchor_ref": _ANCHOR, "count": 1, "data": [result], "token_est": estimate_tokens(result)}
    headers = {"X-NWP-Node-Type": "action", "X-NWP-Request-Id": (invocation.request_id or echo).strip()}
    return message.respond(capsule, {name: value for name, value in headers.items() if value})


def _run_once(
    node: Authenticator, principal: Principal, key: str, request: object, run: Callable[[], dict[str, Any]]
) -> Any:
    with principal.memory.writing():
        return node.banyan.governance.write_once(principal.caller, key, request, run)
