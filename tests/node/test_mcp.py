"""The stdio server, through the official client."""

import asyncio
import json
import os
import re
import subprocess
import sys
import uuid
from pathlib import Path

import psutil
from mcp import Client, StdioServerParameters
from mcp.types import Implementation

import banyan_desktop
from banyan_desktop.memory.records import Draft


def converse(memory, talk, **options):
    """Starts the server from the configuration that Banyan offers for pasting."""
    offered = json.loads(memory.mcp_configuration())["mcpServers"]["banyan"]
    # The client passes on few variables, and the server has to be the code under test.
    offered["env"]["PYTHONPATH"] = str(Path(banyan_desktop.__file__).parents[1])
    server = StdioServerParameters(**offered)

    async def run():
        async with Client(server, **options) as client:

            async def call(tool, *, error=False, **arguments):
                result = await client.call_tool(tool, arguments)
                (block,) = result.content
                assert (result.is_error, result.structured_content) == (error, None), block.text
                return block.text

            await talk(client, call)

    asyncio.run(run())


def test_the_tools_answer_as_existing_clients_expect(memory, cli):
    cli("access", "grant", "mcp", "food")

    async def talk(client, call):
        required = {tool.name: tool.input_schema.get("required", []) for tool in (await client.list_tools()).tools}
        assert required == {
            "recall": ["query"],
            "search": ["query"],
            "list": [],
            "remember": ["content"],
            "update": ["memoryId", "content"],
            "forget": ["memoryId"],
        }
        assert await call("list") == "No memories found."
        tea = (await call("remember", content="Green tea")).removeprefix("Stored. id=")
        assert memory.get(tea).content == "Green tea"
        cake = memory.add(Draft(content="Tea cake", namespace="food")).id

        both = rf"\[1\] score=\d\.\d{{3}} id={tea} ns=default\nGreen tea\n\n\[2\] score=\S+ id={cake} ns=food\nTea cake"
        assert re.fullmatch(both, await call("recall", query="green tea", mode="anything"))
        assert await call("search", query="tea", k=1) == await call("recall", query="tea", k=1)
        assert await call("recall", query="green", namespace="food", mode="LEXICAL") == "No matching memories found."

        assert await call("update", memoryId=tea, content="Black tea") == f"Updated. id={tea}"
        assert re.fullmatch(rf"\[1\] id={tea} ns=default updated=\S+\+00:00\nBlack tea", await call("list", limit=1))
        assert await call("list", limit=-1) == "No memories found."
        assert await call("forget", memoryId=tea, reason="Gone") == f"Forgotten. id={tea}"
        assert [event.caller for event in memory.history(tea)] == ["mcp"] * 3

        assert await call("forget", memoryId="7") == "Invalid memory ID: '7'. Must be a UUID."
        assert "no memory" in await call("update", memoryId=str(uuid.uuid4()), content="x", error=True)
        assert "needs some text" in await call("remember", content="", error=True)

        for text in ('{"a": [1]}', "null", "2024"):
            stored = await call("remember", content=text, namespace=text)
            assert memory.get(stored.removeprefix("Stored. id=")).namespace == text
            assert (await call("recall", query=text, namespace=text)).endswith(f"\n{text}")

    converse(memory, talk)


def test_a_client_goes_by_its_name_and_asks_for_more_through_approvals(memory, cli):
    secret = memory.add(Draft(content="The salary figures", namespace="private")).id

    async def talk(client, call):
        assert await call("recall", query="salary") == "No matching memories found."
        assert "no memory" in await call("forget", memoryId=secret, error=True)
        assert cli.json("inbox") == []
        for namespace in ("private", "private", "nowhere"):
            assert await call("recall", query="salary", namespace=namespace) == "No matching memories found."
        assert cli.request()["summary"] == "May the client Editor read private?"
        cli("approve", cli.request()["id"])
        assert "salary figures" in await call("recall", query="salary")
        assert "that it wrote" in await call("update", memoryId=secret, content="Doubled", error=True)
        assert "has been asked" in await call("remember", content="More", namespace="private", error=True)
        cli("deny", cli.request()["id"])
        assert "asked" not in await call("remember", content="More", namespace="private", error=True)

    converse(memory, talk, client_info=Implementation(name="Editor", version="1"))
    assert cli.json("inbox") == [] and "The client Editor read 1 memory" in cli("audit", "list").out


def test_stdout_is_protocol_only_while_loading_and_importing_and_the_server_ends_with_stdin(model, memory, cli, write):
    memory.files.link_folder(write("notes/first.md", "Amounts are integer cents.").parent)
    cli("memory", "share", "test")
    write("notes/many.jsonl", [{"content": f"row {number}"} for number in range(300)])
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    server = subprocess.Popen([Path(sys.executable).with_name("banyan-mcp")], text=True, **pipes)

    def send(method, parameters, **number):
        message = {"jsonrpc": "2.0", "method": method, "params": parameters, **number}
        print(json.dumps(message), file=server.stdin, flush=True)
        return number and json.loads(server.stdout.readline())

    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    assert send("initialize", hello, id=1)["result"]["serverInfo"]["name"] == "banyan"
    send("notifications/initialized", {})
    answer = send("tools/call", {"name": "recall", "arguments": {"query": "money amounts"}}, id=2)
    assert "integer cents" in answer["result"]["content"][0]["text"]
    assert psutil.Process(server.pid).children() == []
    rest, log = server.communicate(timeout=30)
    assert (rest, server.returncode) == ("", 0)
    offered = json.loads(log[log.index("{") :])["mcpServers"]["banyan"]
    assert offered["env"]["BANYAN_HOME"] == os.environ["BANYAN_HOME"]


def test_a_long_memory_is_recalled_whole_by_its_id_if_the_client_may_read_it(memory):
    text = " ".join(f"Tide {number} turns." for number in range(500))
    own, private = (memory.add(Draft(content=text, namespace=name)).id for name in ("default", "private"))

    async def talk(client, call):
        assert "Recall its id" in await call("recall", query="tide")
        assert await call("recall", query=own) == f"[1] score=1.000 id={own} ns=default\n{text}"
        assert private not in await call("recall", query=private)

    converse(memory, talk)
