"""Writes docs/reference.md from the code. Usage: .venv/bin/python packaging/reference.py [--print]"""

import asyncio
import dataclasses
import enum
import importlib
import inspect
import json
import pkgutil
import re
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

import typer
from pydantic import BaseModel

from banyan_desktop import api
from banyan_desktop.agents import tools
from banyan_desktop.agents.core.tool import Tool, spec_of
from banyan_desktop.app.banyan import Banyan
from banyan_desktop.cli.assistant import prompt
from banyan_desktop.cli.main import build_command_line
from banyan_desktop.memory.importing.registry import FORMATS
from banyan_desktop.node.http.application import build_routes
from banyan_desktop.node.mcp.tools import build_server
from banyan_desktop.settings.config import Settings
from banyan_desktop.settings.node import NodeSettings
from banyan_desktop.ui.menus import ACTIONS

_OPENING = """# Reference

Made from the code by `packaging/reference.py`. `banyan COMMAND --help` explains each option, and
[Scripting](scripting.md) has the formats.
`-C DIR`, `--connection NAME` and `--model NAME` go with any command."""
_INTERNAL_FIELDS = ("origin", "card", "grounding")


def format_table(title: str, heads: Sequence[str], rows: Iterable[Sequence[str]], opening: str = "") -> str:
    lines = (
        " | ".join(" ".join(cell.split()).replace("|", r"\|") for cell in row)
        for row in (heads, ["---"] * len(heads), *rows)
    )
    return "\n\n".join(filter(None, [f"## {title}", opening, "\n".join(f"| {line} |" for line in lines)]))


def command_rows(command: Any, name: str) -> Iterator[tuple[str, str, str]]:
    for word, below in sorted(getattr(command, "commands", {}).items()):
        if hasattr(below, "commands"):
            yield from command_rows(below, f"{name}{word} ")
            continue
        named = [
            (one, (one.metavar or one.name.upper()).strip("[]"))
            for one in below.params
            if one.param_type_name != "option"
        ]
        arguments = "".join(f" {word}" if one.required else f" [{word}]" for one, word in named)
        options = " ".join(one.opts[0] for one in below.params if one.param_type_name == "option")
        yield f"`{name}{word}{arguments}`", below.help.partition("\n\n")[0], f"`{options}`" if options else ""


def turn_option_rows() -> Iterator[tuple[str, str]]:
    for one in typer.main.get_command(prompt.commands).params:
        if one.param_type_name == "option":
            choices = ", ".join(list_choices(one))
            yield f"`{' '.join(one.opts)}`", ". ".join(filter(None, [choices, getattr(one, "help", "")]))


def list_choices(parameter: Any) -> list[str]:
    """Returns the values that a parameter is limited to, if it is."""
    kind = parameter.type_descriptor.annotation
    if isinstance(kind, enum.EnumType):
        return list(kind)
    return list(get_args(kind)) if get_origin(kind) is Literal else []


def setting_rows(model: BaseModel, heading: str = "") -> Iterator[tuple[str, str]]:
    plain = {key: value for key, value in model if not isinstance(value, BaseModel | dict)}
    yield heading or "At the top", ", ".join(f"`{key} = {json.dumps(value)}`" for key, value in plain.items())
    for key, value in model:
        if isinstance(value, BaseModel):
            yield from setting_rows(value, f"`[{key}]`")
    if tables := [f"`{key}`" for key, value in model if isinstance(value, dict)]:
        yield "Tables by name, empty at first", ", ".join(tables)


def route_rows() -> Iterator[tuple[str, str]]:
    with tempfile.TemporaryDirectory() as home:
        description = build_routes(Banyan(Path(home)), NodeSettings()).openapi()
    for path, methods in sorted(description["paths"].items()):
        for method, route in methods.items():
            yield f"`{method.upper()} {path}`", f"{route['summary'].capitalize()}. {route.get('description', '')}"


def tool_rows() -> Iterator[tuple[str, str, str]]:
    admit: Any = None
    for tool in asyncio.run(build_server(admit).list_tools()):
        fields = tool.input_schema["properties"].items()
        names = [f"{name}={json.dumps(one['default'])}" if "default" in one else name for name, one in fields]
        yield f"`{tool.name}`", f"`{', '.join(names)}`", tool.description or ""


def method_rows() -> Iterator[tuple[str, str]]:
    for name, method in vars(api.Memories).items():
        if not name.startswith("_"):
            signature = inspect.signature(method)
            bare = [one.replace(annotation=one.empty) for one in list(signature.parameters.values())[1:]]
            returned = re.sub(r"banyan_desktop(\.\w+)*\.", "", inspect.formatannotation(signature.return_annotation))
            yield f"`{name}{inspect.Signature(bare)}`", f"`{returned}`"


def key_rows() -> Iterator[tuple[str, str]]:
    for one in (one for one in ACTIONS if one.keys or one.slash):
        yield one.text.rstrip("…"), ", ".join(filter(None, [one.keys, f"`{one.slash}`" if one.slash else ""]))


def value_rows() -> Iterator[tuple[str, str]]:
    """Lists the API's records, with the fields that are promised."""
    for name in api.__all__:
        if dataclasses.is_dataclass(kind := getattr(api, name)):
            fields = [one.name for one in dataclasses.fields(kind) if one.name not in _INTERNAL_FIELDS]
            yield f"`{name}`", ", ".join(f"`{field}`" for field in fields)


def agent_tool_rows() -> Iterator[tuple[str, str, str]]:
    modules = [one.name for one in pkgutil.iter_modules(tools.__path__, f"{tools.__name__}.")]
    for module in map(importlib.import_module, [*modules, "banyan_desktop.agents.roles.assistant.tools"]):
        for tool in vars(module).values():
            is_own = inspect.isclass(tool) and issubclass(tool, Tool) and tool.__module__ == module.__name__
            if is_own and "name" in vars(tool):
                spec = spec_of(tool)
                arguments = ", ".join(spec.parameters.get("properties", ()))
                yield f"`{spec.name}`", arguments and f"`{arguments}`", spec.description


def limit_rows() -> Iterator[Sequence[str]]:
    def fill_in(found: re.Match[str]) -> str:
        value = getattr(importlib.import_module(f"banyan_desktop.{found[1]}"), found[2])
        return format_bytes(value) if found[3] else f"{value:,}"

    for line in Path(__file__).with_name("limits.txt").read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            yield re.sub(r"\{([\w.]+):(\w+)( bytes)?\}", fill_in, line).split(" | ")
    for size in sorted({one.max_bytes for one in FORMATS}):
        suffixes = " ".join(suffix for one in FORMATS if one.max_bytes == size for suffix in one.suffixes)
        yield f"An imported `{suffixes}`", format_bytes(size)


def format_bytes(count: int) -> str:
    units = {"GB": 10**9, "MB": 10**6, "GiB": 2**30, "MiB": 2**20, "kB": 1000, "bytes": 1}
    return next(f"{count // size:,} {unit}" for unit, size in units.items() if count % size == 0)


def format_page() -> str:
    sections = [
        format_table(
            "Keys in the window",
            ("Action", "Keys"),
            key_rows(),
            "Every action is also in a menu, and in the Ctrl+K palette.",
        ),
        format_table("Commands", ("`banyan …`", "Does", "Options"), command_rows(build_command_line(), "")),
        format_table("One turn of the assistant", ("`banyan -p [PROMPT] …`", "Meaning"), turn_option_rows()),
        format_table("Settings", ("In `settings.toml`", "Keys and defaults"), setting_rows(Settings())),
        format_table("MCP tools", ("Tool", "Arguments", "Does"), tool_rows()),
        format_table(
            "Routes", ("Route", "Does"), route_rows(), "A running node describes them in full at `/openapi.json`."
        ),
        format_table("Python", ("Method of `Memories`", "Returns"), method_rows()),
        format_table("Python values", ("Type", "Fields"), value_rows()),
        format_table(
            "Agents' tools",
            ("Tool", "Arguments", "The model is told"),
            sorted(agent_tool_rows()),
            "A role or a mode has only some of them. Hooks match these names.",
        ),
        format_table("Limits", ("Of", "At most"), limit_rows(), "Those that you can change are under Settings."),
    ]
    return "\n\n".join([_OPENING, *sections]) + "\n"


if __name__ == "__main__":
    if sys.argv[1:] == ["--print"]:
        print(format_page(), end="")
    else:
        (Path(__file__).parents[1] / "docs" / "reference.md").write_text(format_page(), encoding="utf-8")
