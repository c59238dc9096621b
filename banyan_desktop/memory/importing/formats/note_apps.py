"""The exports of Evernote, Bear, Roam and Google Keep: one memory a note, with its title, dates and tags."""

import base64
import binascii
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import PurePosixPath
from typing import Any
from xml.etree import ElementTree

from banyan_desktop.errors import InputError
from banyan_desktop.memory.importing.formats.notes import MAX_TITLE, date_in_name, find_references, read_markdown
from banyan_desktop.memory.importing.formats.rows import parse_json
from banyan_desktop.memory.importing.items import File, ForeignFileError, Item, Items, digest, parse_time
from banyan_desktop.memory.importing.report import Problem
from banyan_desktop.memory.records import MAX_TAGS, Draft
from banyan_desktop.settings.formats.html import html_to_text

_MAX_OUTLINE_DEPTH = 100
_IN_TRASH = "It is in its program's trash."


def read_evernote(file: File) -> Items:
    number = 0
    try:
        for _, note in ElementTree.iterparse(io.BytesIO(file.read().lstrip())):
            if note.tag != "note":
                continue
            number += 1
            try:
                yield from _read_evernote_note(file, note, f"note {number}")
            except (InputError, binascii.Error) as error:
                yield Problem(f"note {number}", str(error))
            note.clear()
    except ElementTree.ParseError as error:
        raise InputError(f"It is not valid XML: {error}.") from error


def _read_evernote_note(file: File, note: ElementTree.Element, where: str) -> Items:
    markup = re.sub(
        r"<en-todo\b[^<>]*>", lambda box: "[x] " if "true" in box[0] else "[ ] ", note.findtext("content", "")
    )
    title, created = note.findtext("title", ""), note.findtext("created")
    tasks = [
        f"- [{'x' if one.findtext('taskStatus') == 'completed' else ' '}] {one.findtext('title')}"
        for one in note.iterfind("task")
    ]
    text = "\n".join([html_to_text(markup).text, *tasks])
    tags = [tag.text or "" for tag in note.iterfind("tag")]
    item = _make_item(title, text, tags, parse_time(created), parse_time(note.findtext("updated")), where)
    author = note.findtext("note-attributes/author", "")
    yield replace(item, draft=replace(item.draft, author=author[:MAX_TITLE]))
    for number, resource in enumerate(note.iterfind("resource"), 1):
        if name := resource.findtext("resource-attributes/file-name"):
            data = base64.b64decode(resource.findtext("data", ""))
            yield file.attachment(f"{digest(title, created)[:8]}-{number}/", name, data)


def is_bundled_note(location: str) -> bool:
    path = PurePosixPath(location)
    return path.parent.suffix in (".textbundle", ".textpack", ".bearnote") and path.stem == "text"


def read_bundled_note(file: File) -> Items:
    """Reads the text of a TextBundle, as Bear and Ulysses write it, with the dates of the `info.json` beside it."""
    info = parse_json(beside.text()) if (beside := file.beside("info.json")) else {}
    facts = info.get("net.shinyfrog.bear") if isinstance(info, dict) else None
    facts = facts if isinstance(facts, dict) else {}
    if facts.get("trashed"):
        raise ForeignFileError(_IN_TRASH)
    for item in read_markdown(replace(file, location=f"{PurePosixPath(file.location).parent.stem}.md")):
        if isinstance(item, Item):
            # Bear closes a tag of several words with another #.
            long_tags = re.findall(r"(?<!\S)#(\w[\w/-]*(?: [\w/-]+){1,5})#(?!\S)", item.draft.content)
            beginnings = {tag.partition(" ")[0] for tag in long_tags}
            tags = (*(tag for tag in item.draft.tags if tag not in beginnings), *long_tags)
            item = replace(
                item,
                draft=replace(item.draft, tags=tags[:MAX_TAGS]),
                created_at=parse_time(facts.get("creationDate")) or item.created_at,
                updated_at=parse_time(facts.get("modificationDate")) or item.updated_at,
            )
        yield item


def is_keep_note(entry: Mapping[str, Any]) -> bool:
    return "userEditedTimestampUsec" in entry or ("isTrashed" in entry and "isArchived" in entry)


def read_keep_note(note: Mapping[str, Any], where: str) -> Iterator[Item]:
    if note.get("isTrashed"):
        raise ForeignFileError(_IN_TRASH)
    boxes = [f"- [{'x' if one.get('isChecked') else ' '}] {one['text']}" for one in note.get("listContent") or ()]
    addresses = [one["url"] for one in note.get("annotations") or () if one.get("url")]
    text = "\n".join([note.get("textContent") or "", *boxes, *addresses])
    created, edited = (
        parse_time(micros // 10**6) if (micros := note.get(name)) else None
        for name in ("createdTimestampUsec", "userEditedTimestampUsec")
    )
    tags = [label["name"] for label in note.get("labels") or ()]
    item = _make_item(note.get("title") or "", text, tags, created or edited, edited, where)
    yield item if where else replace(item, key="")


def is_roam_page(entry: Mapping[str, Any]) -> bool:
    children = entry.get("children")
    has_blocks = isinstance(children, list) and any(isinstance(one, dict) and "string" in one for one in children)
    return "title" in entry and (has_blocks or "edit-time" in entry)


def read_roam_page(page: Mapping[str, Any], where: str) -> Iterator[Item]:
    blocks = list(_walk_outline(page.get("children") or (), 0))
    text = "\n".join(f"{'  ' * depth}- {block.get('string', '')}" for depth, block in blocks)
    # Roam makes an empty page for each name that is linked to.
    if not text.strip("- \n"):
        return
    text = re.sub(r"\{\{(?:\[\[)?(TODO|DONE)(?:\]\])?\}\}", lambda box: "[x]" if box[1] == "DONE" else "[ ]", text)
    parts = [page, *(block for _, block in blocks)]
    times = [time for part in parts for name in ("create-time", "edit-time") if (time := part.get(name))]
    created = date_in_name(page["title"], whole=True) or parse_time(min(times, default=None))
    tags = [*find_references(text)[1], *re.findall(r"#\[\[([^\[\]\n]{1,100})\]\]", text)]
    yield _make_item(page["title"], text, tags, created, parse_time(max(times, default=None)), where)


def _walk_outline(blocks: Sequence[Mapping[str, Any]], depth: int) -> Iterator[tuple[int, Mapping[str, Any]]]:
    if depth > _MAX_OUTLINE_DEPTH:
        raise InputError(f"Its outline is more than {_MAX_OUTLINE_DEPTH} levels deep.")
    for block in blocks:
        yield depth, block
        yield from _walk_outline(block.get("children") or (), depth + 1)


def _make_item(
    title: str, text: str, tags: Sequence[str], created: datetime | None, updated: datetime | None, where: str
) -> Item:
    title, text = " ".join(title.split())[:MAX_TITLE], text.strip()
    draft = Draft(
        content=text or title, namespace="", title=title, tags=tuple(tags[:MAX_TAGS]), links=find_references(text)[0]
    )
    key = f"note/{digest(title, created)}" if title and created else None
    return Item(draft, where, key=key, portable=key is not None, created_at=created, updated_at=updated)
