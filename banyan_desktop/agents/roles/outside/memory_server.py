"""Memory for an outside agent, over MCP. Its sandbox sees neither the data folder nor the node, so it gets a socket."""

import asyncio
import os
import sys
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from acp.schema import McpServerStdio
from mcp import types
from mcp.server.lowlevel import Server

from banyan_desktop.extensions.servers.lines import messages
from banyan_desktop.store.journal import new_id
from banyan_desktop.workspace.sandbox.confinement import MOUNTED_CHANNEL

_RELAY = """import os, socket, sys, threading
link = socket.socket(socket.AF_UNIX)
link.connect(sys.argv[1])
def copy_stream(read, write):
    while data := read(65536):
        write(data)
    os._exit(0)
threading.Thread(target=copy_stream, args=(lambda most: os.read(0, most), link.sendall)).start()
copy_stream(link.recv, open(1, "wb", 0).write)
"""
_RECALL = types.Tool(
    name="recall",
    description="Search the user's memory: their notes, and lessons from earlier work in this project.",
    input_schema={"type": "object", "properties": {"query": {"type": "string"}}, "required": ["query"]},
    annotations=types.ToolAnnotations(read_only_hint=True, open_world_hint=False),
)


@asynccontextmanager
async def memory_socket(channel: Path, recall: Callable[[str], Awaitable[str]]) -> AsyncIterator[McpServerStdio]:
    """Yields how to reach it from inside the sandbox."""

    async def list_tools(*_: Any) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_RECALL])

    async def call_tool(_: Any, asked: types.CallToolRequestParams) -> types.CallToolResult:
        found = await recall(str((asked.arguments or {}).get("query", "")))
        return types.CallToolResult(content=[types.TextContent(text=found)])

    async def serve(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        server = Server("banyan", on_list_tools=list_tools, on_call_tool=call_tool)
        try:
            async with messages(reader, writer, asyncio.Event()) as streams:
                await server.run(*streams, server.create_initialization_options())
        finally:
            writer.close()

    name, folder = f"{new_id()}.memory", os.open(channel, os.O_PATH)
    try:
        # A socket's path may have only 107 bytes.
        listening = await asyncio.start_unix_server(serve, f"/proc/self/fd/{folder}/{name}")
    finally:
        os.close(folder)
    try:
        relay = ["-I", "-S", "-c", _RELAY, f"{MOUNTED_CHANNEL}/{name}"]
        yield McpServerStdio(name="banyan", command=sys.executable, args=relay, env=[])
    finally:
        listening.close()
        (channel / name).unlink(missing_ok=True)
