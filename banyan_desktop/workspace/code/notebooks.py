"""Shows and edits a Jupyter notebook as cells. What an edit does not touch is saved as it was."""

import json
import re
import secrets
from typing import Any, Literal

from banyan_desktop.errors import InputError

CellKind = Literal["code", "markdown", "raw"]

_OUTPUT_CHARACTERS = 1500
_COLOURS = re.compile(r"\x1b\[[\d;]*m")
# Cells have ids from this version of the format on.
_FIRST_WITH_IDS = (4, 5)


def is_notebook(path: str) -> bool:
    return path.lower().endswith(".ipynb")


class Notebook:
    def __init__(self, text: str) -> None:
        """An empty text gives a new notebook."""
        empty: dict[str, Any] = {"cells": [], "metadata": {}, "nbformat": 4, "nbformat_minor": 5}
        try:
            self._data: dict[str, Any] = json.loads(text) if text.strip() else empty
            self._cells: list[dict[str, Any]] = self._data["cells"]
            self.sources = ["".join(cell["source"]) for cell in self._cells]
        except (ValueError, KeyError, TypeError, RecursionError) as error:
            raise InputError(f"It is not a notebook of format 4: {error}.") from error
        indented = re.match(r'\{\n([ \t]+)"', text)
        self._indent = indented[1] if indented else " "
        self._escapes = text.isascii() and "\\u" in text
        self._ending = "\n" if text.endswith("\n") or not text else ""

    def render(self) -> str:
        lines = []
        for number, (cell, source) in enumerate(zip(self._cells, self.sources, strict=True), 1):
            lines += [f"[Cell {number}, {cell.get('cell_type')}]", source]
            outputs = cell["outputs"] if isinstance(cell.get("outputs"), list) else []
            if output := "\n".join(map(_describe_output, outputs)).strip():
                lines += [f"[Output of cell {number}]", _shorten(output)]
        return "\n".join(lines)

    def replace(self, number: int, source: str, kind: CellKind | None = None) -> None:
        """Gives a cell another source. Its output goes, since it is no longer that source's."""
        cell = self._cells[self._index(number)]
        cell.update(cell_type=kind or cell.get("cell_type"), source=source.splitlines(keepends=True))
        if cell["cell_type"] == "code":
            cell.pop("attachments", None)
            cell.update(execution_count=None, outputs=[])
        else:
            cell.pop("execution_count", None)
            cell.pop("outputs", None)

    def insert(self, number: int, source: str, kind: CellKind) -> None:
        """Adds a cell that then has this number."""
        if number > len(self._cells) + 1:
            raise InputError(f"It has {len(self._cells)} cells, so a new one can be number {len(self._cells) + 1}.")
        has_ids = (self._data.get("nbformat", 4), self._data.get("nbformat_minor", 0)) >= _FIRST_WITH_IDS
        self._cells.insert(number - 1, {"metadata": {}} | ({"id": secrets.token_hex(4)} if has_ids else {}))
        self.replace(number, source, kind)
        self._cells[number - 1] = dict(sorted(self._cells[number - 1].items()))

    def delete(self, number: int) -> None:
        del self._cells[self._index(number)]

    def dump(self) -> str:
        return json.dumps(self._data, indent=self._indent, ensure_ascii=self._escapes) + self._ending

    def _index(self, number: int) -> int:
        if number > len(self._cells):
            raise InputError(f"It has no cell {number}, only {len(self._cells)}.")
        return number - 1


def _describe_output(output: Any) -> str:
    match output:
        case {"ename": name, "evalue": value}:
            return f"{name}: {value}"
        case {"text": str() | list() as text}:
            return _COLOURS.sub("", "".join(map(str, text))).rstrip()
        case {"data": dict() as data}:
            others = [
                f"[{kind}, {len(str(body)):,} characters, not shown]"
                for kind, body in data.items()
                if kind != "text/plain"
            ]
            return "\n".join(filter(None, [_describe_output({"text": data.get("text/plain", "")}), *others]))
    return ""


def _shorten(output: str) -> str:
    if len(output) <= _OUTPUT_CHARACTERS:
        return output
    half = _OUTPUT_CHARACTERS // 2
    return f"{output[:half]}\n[{len(output) - 2 * half:,} characters are left out]\n{output[-half:]}"
