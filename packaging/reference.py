"""Writes docs/reference.md from the code. Usage: .venv/bin/python packaging/reference.py [--print]"""

import asyncio
import enum
import inspect
import json
import re
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

import typer
from pydantic import BaseModel

from banyan_desktop import api
from banyan_desktop.app.banyan import Banyan
from banyan_desktop.cli.assistant import prompt
from banyan_desktop.cli.main import build_command_line
from banyan_desktop.node.http.application import build_routes
from banyan_desktop.node.mcp.tools import build_server
from banyan_desktop.settings.config import Settings
from banyan_desktop.settings.node import NodeSettings
from banyan_desktop.ui.menus import ACTIONS

_OPENING = """# Reference

Made from the code by `packaging/reference.py`. `banyan COMMAND --help` explains each option, and
[Scripting](scripting.md) has the formats.
`-C DIR`, `--connection NAME` and `--model NAME` go with any command."""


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
    ]
    return "\n\n".join([_OPENING, *sections]) + "\n"


if __name__ == "__main__":
    if sys.argv[1:] == ["--print"]:
        print(format_page(), end="")
    else:
        (Path(__file__).parents[1] / "docs" / "reference.md").write_text(format_page(), encoding="utf-8")
