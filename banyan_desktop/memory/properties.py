"""The front matter of a Markdown note, or the other cells of a table's row, as text that is searched and shown."""

import re
from collections.abc import Iterator

from banyan_desktop.memory.records import Draft

MARKDOWN = (".md", ".markdown")
_MAX_CHARACTERS = 20_000
# These steer a program, and say nothing.
_SETTINGS = re.compile(r"(?i)css-?class(es)?|layout|publish|draft|permalink|u?u?id|(excalidraw|kanban|dg)-.*")


def properties_of(draft: Draft) -> str:
    """Returns a line for each property, unless the note has no other text and so consists of those lines."""
    lines = describe_properties(draft.metadata) if draft.location.lower().endswith((*MARKDOWN, ".csv", ".tsv")) else ""
    return "" if all(line in draft.content for line in lines.split("\n")) else lines


def describe_properties(front: object) -> str:
    if not isinstance(front, dict):
        return ""
    values = {name: ", ".join(_flatten(value)) for name, value in front.items() if not _SETTINGS.fullmatch(name)}
    return "\n".join(f"{name}: {value}" for name, value in values.items() if value)[:_MAX_CHARACTERS].strip()


def _flatten(value: object) -> Iterator[str]:
    match value:
        # This is how YAML reads a [[link]] that has no quotes around it.
        case [[str(target)]]:
            yield f"[[{target}]]"
        case list():
            yield from (text for one in value for text in _flatten(one))
        case dict():
            yield from (f"{name} {text}" for name, one in value.items() for text in _flatten(one))
        case str() if value.strip():
            yield " ".join(value.split())
