"""Finds a file's syntax errors, without running anything."""

import ast
import json
import re
import tomllib
from dataclasses import dataclass
from pathlib import PurePosixPath

from tree_sitter import Node

from banyan_desktop.workspace.code.grammars import GRAMMARS, MAX_CHARACTERS, parse_source

_MOST_ERRORS = 200


@dataclass(frozen=True)
class Diagnostic:
    line: int
    severity: str
    message: str

    def describe(self, path: str) -> str:
        return f"{path}:{self.line}: {self.severity}: {self.message}"


def has_parser(path: str) -> bool:
    return PurePosixPath(path).suffix in (*GRAMMARS, ".json", ".toml", ".yaml", ".yml")


def find_syntax_errors(path: str, text: str) -> list[Diagnostic]:
    suffix = PurePosixPath(path).suffix
    if not text.strip() or len(text) > MAX_CHARACTERS:
        return []
    try:
        if suffix not in GRAMMARS:
            return _check_data(suffix, text)
        errors = _list_error_nodes(parse_source(path, text).root_node, text.split("\n"))
        return _check_python(text, errors) if suffix.startswith(".py") else errors
    except (RecursionError, MemoryError):
        return []


def _check_python(text: str, errors: list[Diagnostic]) -> list[Diagnostic]:
    """Checks with Python's parser, which words its errors better but refuses the syntax of later versions."""
    try:
        ast.parse(text)
    except SyntaxError as error:
        if errors or isinstance(error, IndentationError):
            return [Diagnostic(error.lineno or 1, "syntax error", re.sub(r" (on|at) line \d+", "", error.msg))]
    return []


def _list_error_nodes(root: Node, lines: list[str]) -> list[Diagnostic]:
    pending, found = [root], list[Diagnostic]()
    while pending and len(found) < _MOST_ERRORS:
        node = pending.pop()
        if node.is_missing or node.is_error:
            row = node.start_point.row
            problem = f"“{node.type}” is missing" if node.is_missing else "this cannot be parsed"
            found.append(Diagnostic(row + 1, "syntax error", f"{problem}: {lines[row].strip()[:120]}"))
        else:
            pending += [child for child in reversed(node.children) if child.has_error]
    return found


def _check_data(suffix: str, text: str) -> list[Diagnostic]:
    import yaml

    try:
        if suffix == ".json":
            json.loads(text)
        elif suffix == ".toml":
            tomllib.loads(text)
        else:
            list(yaml.parse(text, yaml.SafeLoader))
    except (ValueError, yaml.YAMLError) as error:
        lines = re.findall(r"line (\d+)", str(error))
        message = getattr(error, "problem", "") or re.sub(r":? \(?(at )?line \d+.*", "", str(error))
        return [Diagnostic(int(lines[-1]) if lines else 1, "syntax error", message)]
    return []
