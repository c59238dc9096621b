"""The memory server as an MCP Bundle: one file that a client installs, with no need for Python or for Banyan."""

import asyncio
import json
import sys
import zipfile
from pathlib import Path
from typing import Any

from mcp import Client, StdioServerParameters

from installers.project import PROJECT, TARGET, VERSION, BuildError, Job, draw_icon, remove, say, write
from installers.runtime import SEARCH_MODELS, Parts, Runtime, apart

# The window, the language models, and what fetches text recognition.
WITHOUT = (
    *("pyside6-essentials", "qasync", "qtawesome", "desktop-notifier"),
    *("pydantic-ai-slim", "onnx", "xllamacpp", "gguf", "llguidance", "distributed", "pip"),
)


def bundle(job: Job, parts: Parts) -> Path:
    runtime = parts.assemble("mcpb/server", without=WITHOUT, models=SEARCH_MODELS)
    root = runtime.root.parent
    _keep_only_the_server(runtime)
    say("Trying the memory server.")
    described = manifest(runtime.python.relative_to(root).as_posix(), job.homepage)
    described["tools"] = asyncio.run(try_server(described, root, apart(job.work / "mcpb-trial"), "vehicle wheels"))
    write(root / "manifest.json", json.dumps(described, indent=2) + "\n")
    draw_icon(root / "icon.png", 512)
    package = job.work / f"banyan-memory-{VERSION}-{TARGET}.mcpb"
    level = 1 if job.fast else 9
    with zipfile.ZipFile(package, "w", zipfile.ZIP_DEFLATED, compresslevel=level, strict_timestamps=False) as archive:
        for path in sorted(path for path in root.rglob("*") if path.is_file()):
            archive.write(path, path.relative_to(root))
    return package


def manifest(python: str, homepage: str) -> dict[str, Any]:
    """After version 0.3 of the specification, at github.com/modelcontextprotocol/mcpb."""
    return {
        "manifest_version": "0.3",
        "name": "banyan-memory",
        "display_name": "Banyan memory",
        "version": VERSION,
        "description": "Remember and recall your notes, chats and lessons, offline. Shared with Banyan Desktop.",
        "author": {"name": "Banyan Desktop"},
        **({"homepage": homepage} if homepage else {}),
        "license": PROJECT["license"],
        "icon": "icon.png",
        "keywords": ["memory", "notes", "search", "offline"],
        "compatibility": {"platforms": [sys.platform]},
        "server": {
            "type": "binary",
            "entry_point": python,
            "mcp_config": {"command": f"${{__dirname}}/{python}", "args": ["-P", "-m", "banyan_desktop", "mcp"]},
        },
    }


async def try_server(
    described: dict[str, Any], root: Path, environment: dict[str, str], query: str
) -> list[dict[str, str]]:
    """Starts the server as the manifest says, has it recall a note about tyres, and returns its tools."""
    start = described["server"]["mcp_config"]
    server = StdioServerParameters(
        command=start["command"].replace("${__dirname}", str(root)), args=start["args"], env=environment
    )
    async with Client(server) as client:
        for note in ("The car needs new tyres.", "Lunch is at noon."):
            await client.call_tool("remember", {"content": note})
        recalled = str((await client.call_tool("recall", {"query": query, "k": 1})).content)
        tools = (await client.list_tools()).tools
    if "tyres" not in recalled:
        raise BuildError(f"The memory server did not recall its note. It said: {recalled}")
    return [{"name": tool.name, "description": tool.description or ""} for tool in tools]


def _keep_only_the_server(runtime: Runtime) -> None:
    remove(runtime.programs, *(name + suffix for name in PROJECT["gui-scripts"] for suffix in ("", ".exe")))
    # Only the embedded language model loads this second copy of the runtime.
    remove(runtime.packages, "onnxruntime/capi/libonnxruntime.so*")
    remove(runtime.standard, "ensurepip")
    if runtime.python.is_symlink():
        # Clients unpack a link as a plain file.
        runtime.python.resolve().replace(runtime.python)
        remove(runtime.programs, "python")
