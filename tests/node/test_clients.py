"""The official MCP client, and the NPS SDK's NWP client."""

import asyncio
import hashlib
import json

import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from nps_sdk.core.frames import EncodingTier
from nps_sdk.nwp.client import NwpClient
from nps_sdk.nwp.frames import ActionFrame, QueryFrame, VectorSearchOptions

from tests.support.served import nid, outcome

pytestmark = pytest.mark.slow


def test_mcp_is_served_to_both_generations_and_a_write_needs_what_the_mode_says(start, cli, memory):
    node, writer = start("--nid-auth", "WritesRequired"), nid(cli, "writer")

    async def call(mode, headers, tool, **arguments):
        async with (
            httpx2.AsyncClient(headers=headers, trust_env=False) as http,
            Client(streamable_http_client(f"{node.url}/mcp", http_client=http), mode=mode) as client,
        ):
            assert len((await client.list_tools()).tools) == 6
            return client.protocol_version, (await client.call_tool(tool, arguments)).content[0].text

    versions = set()
    for mode in ("legacy", "auto"):
        version, stored = asyncio.run(call(mode, writer, "remember", content=f"Tea by {mode}"))
        versions.add(version)
        assert memory.get(stored.removeprefix("Stored. id=")).agent == "urn:nps:agent:local.banyan:writer"
        assert f"Tea by {mode}" in asyncio.run(call(mode, {}, "recall", query=mode))[1]
    assert len(versions) == 2
    message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "remember", "arguments": {}}}
    assert outcome(node.post("/mcp", json=message)) == (401, "NIP-AUTH-REQUIRED")
    assert outcome(node.post("/mcp", json=message, headers=nid(cli, "r", "memory.read"))) == (
        403,
        "NIP-AUTHZ-CAPABILITY",
    )
    assert node.post("/api/memory/query", json={}).json()["count"] == 2


def test_nwp_in_json_and_through_the_sdk_in_both_encodings(node, memory):
    for text, metadata in (("Green tea", {"a": "1"}), ("Black tea", {"a": 1}), ("Strong coffee " * 5000, None)):
        node.post("/api/memory", json={"content": text, "metadata": metadata})
    anchor = f"sha256:{hashlib.sha256(node.get('/api/memory/.schema').content).hexdigest()}"
    assert node.get("/api/memory/.nwm").json()["schema_anchors"] == {"default": anchor}
    assert node.get("/.nwm").json()["auth"]["trusted_issuers"] == ["urn:nps:ca:local.banyan:root"]
    asked = {"filter": {"text": "tea", "metadata": {"a": "1"}}, "fields": ["content", "nonsense"]}
    answer = node.post("/api/memory/query", json=asked)
    assert answer.json() == {
        "anchor_ref": anchor,
        "count": 1,
        "data": [{"content": "Green tea"}],
        "next_cursor": "",
        "token_est": 6,
    }
    assert (answer.headers["content-type"], answer.headers["x-nwp-tokens"]) == ("application/nwp-capsule", "6")
    assert node.post("/api/memory/query", json=asked, headers={"X-NWP-Budget": "5"}).json()["count"] == 0
    lines = [json.loads(line) for line in node.post("/api/memory/stream", json={}).text.splitlines()]
    assert [(one["seq"], one["is_last"], len(one["data"]), "anchor_ref" in one) for one in lines] == [
        (0, False, 3, True),
        (1, True, 0, False),
    ]
    assert node.get("/api/memory/query").status_code == 405
    assert node.post("/api/memory/query", json={"filter": 1}).json()["error"] == "NWP-QUERY-FILTER-INVALID"
    vector = tuple(map(float, memory.models.embedder(memory.models.choice()).query("Black tea")))

    async def talk(tier):
        async with NwpClient(f"{node.url}/api/memory", default_tier=tier) as client:
            assert (await client.query(QueryFrame())).data[0]["content"].startswith("Strong coffee")
            near = VectorSearchOptions(field="embedding", vector=vector, threshold=0.9)
            assert [row["content"] for row in (await client.query(QueryFrame(vector_search=near))).data] == [
                "Black tea"
            ]
            parts = [part async for part in client.stream(QueryFrame(filter={"text": "green"}, limit=1))]
            assert [row["content"] for part in parts for row in part.data] == ["Green tea"]
        async with NwpClient(f"{node.url}/api/act", default_tier=tier) as client:
            assert (await client.invoke(ActionFrame("memory.recall", {"query": "tea", "top_k": 2}))).data[0][
                "count"
            ] == 2

    for tier in (EncodingTier.JSON, EncodingTier.MSGPACK):
        asyncio.run(talk(tier))


def test_actions_replay_by_key_and_name_their_faults(node, memory):
    def invoke(action, key=None, **params):
        asked = {"action_id": f"memory.{action}", "params": params, "idempotency_key": key, "request_id": "r1"}
        return node.post("/api/act/invoke", json=asked)

    first, again = (invoke("remember", "k", content="Tea") for _ in range(2))
    assert (first.json(), first.headers["x-nwp-request-id"], memory.count()) == (again.json(), "r1", 1)
    memory_id = first.json()["data"][0]["memoryId"]
    assert invoke("update", memory_id=memory_id, content="Coffee").json()["data"] == [
        {"memoryId": memory_id, "updated": True}
    ]
    assert [invoke("forget", "f", memoryId=memory_id).json()["data"][0]["forgotten"] for _ in range(2)] == [True, True]
    faults = [invoke("remember", "k", content="Other"), invoke("dream"), invoke("recall")]
    assert [(fault.status_code, fault.json()["error"]) for fault in faults] == [
        (409, "NWP-ACTION-IDEMPOTENCY-CONFLICT"),
        (404, "NWP-ACTION-NOT-FOUND"),
        (400, "NWP-ACTION-PARAMS-INVALID"),
    ]
    assert node.get("/api/act/actions").json()["actions"]["memory.remember"]["idempotent"] is False
