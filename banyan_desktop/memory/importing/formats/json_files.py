"""JSON files, told apart by their shape: exports of chats and of notes, and lists of rows."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from banyan_desktop.errors import InputError
from banyan_desktop.memory.importing.formats import chats, note_apps
from banyan_desktop.memory.importing.formats.rows import parse_json, read_json_rows
from banyan_desktop.memory.importing.items import File, ForeignFileError, Item, Items
from banyan_desktop.memory.importing.report import Problem
from banyan_desktop.memory.records import Progress


class _Export(NamedTuple):
    unit: str
    name: str
    matches: Callable[[Mapping[str, Any]], bool]
    read: Callable[[Mapping[str, Any], str], Iterator[Item]]


_EXPORTS = (
    _Export("conversation", "ChatGPT or Claude conversation", chats.is_conversation, chats.read_conversation),
    _Export("page", "page of Roam", note_apps.is_roam_page, note_apps.read_roam_page),
    _Export("note", "note of Google Keep", note_apps.is_keep_note, note_apps.read_keep_note),
)


def read_json(file: File) -> Items:
    loaded = parse_json(file.data_text())
    if isinstance(loaded, dict) and isinstance(loaded.get("conversations"), list):
        loaded = loaded["conversations"]
    entries = loaded if isinstance(loaded, list) else [loaded]
    objects = [entry for entry in entries if isinstance(entry, dict)]
    if export := next((one for one in _EXPORTS if any(map(one.matches, objects))), None):
        yield from _read_export(export, entries, is_alone=entries is not loaded)
    elif any(isinstance(entry.get("content"), str) and "rating" not in entry for entry in objects):
        # ChatGPT's file of thumbs up and down has a “content” too; its “rating” gives it away.
        yield from read_json_rows(entries)
    elif any("data_files" in entry for entry in objects):
        raise ForeignFileError("It only lists an export's parts. Download the zip files that it names, to import.")
    elif entries:
        raise ForeignFileError(
            "It is neither an export of ChatGPT, Claude, Roam or Google Keep, nor a list of rows with “content”."
        )


def _read_export(export: _Export, entries: list[Any], *, is_alone: bool) -> Items:
    for number, entry in enumerate(entries, 1):
        yield Progress("", number - 1, len(entries))
        where = "" if is_alone else f"{export.unit} {number}"
        try:
            yield from export.read(entry, where)
        except (AttributeError, KeyError, TypeError):
            yield Problem(where, f"It is not laid out as a {export.name}.")
        except InputError as error:
            if is_alone:
                raise
            yield Problem(where, str(error))
