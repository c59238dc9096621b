"""Markdown and plain text: one memory a file. Whatever is wrong with its front matter, the body is kept."""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import unquote

from banyan_desktop.errors import InputError
from banyan_desktop.memory.importing.formats.rows import parse_json, parse_names, parse_row
from banyan_desktop.memory.importing.items import File, Item, Items, parse_time, unix_lines
from banyan_desktop.memory.importing.report import Problem
from banyan_desktop.memory.properties import describe_properties
from banyan_desktop.memory.records import MAX_TAGS, Draft
from banyan_desktop.settings.formats.front_matter import FrontMatterError, split_front_matter

MAX_TITLE = 300
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_NUMERIC_DATE = re.compile(r"(?<!\d)((?:19|20)\d\d)([-_./ 年]?)(\d\d)(?:\2|月)(\d\d)日?(?:\d{4}|\d{6})?(?!\d)")
_WRITTEN_DATE = re.compile(rf"(?i)\b(?:{_DAY} {_MONTH}|{_MONTH} {_DAY}),? (?:19|20)\d\d\b")
_EMBEDDED_DATA = re.compile(
    r"data:[\w.+/-]{1,100}(?:;[\w=.-]{1,50}){0,3};base64,[\w+/=%-]{64,}(?:\n[A-Za-z0-9+/=]{60,})*"
)
_KNOWN = ("title", "tags", "tag", "author", "created_at", "created", "date", "aliases")


def body_of(text: str) -> str:
    return unix_lines(text).strip()


def read_text(file: File) -> Items:
    title = PurePosixPath(file.location).stem
    draft = Draft(content=_EMBEDDED_DATA.sub("data:", body_of(file.text())), namespace="", title=title)
    yield Item(draft, created_at=date_in_name(title), updated_at=file.modified_at)


def date_in_name(name: str, *, whole: bool = False) -> datetime | None:
    """Returns the date in a name, or with `whole` the date that it is. One that could be read two ways is none."""
    find = re.fullmatch if whole else re.search
    with suppress(InputError):
        if numeric := find(_NUMERIC_DATE, name):
            return parse_time(f"{numeric[1]}-{numeric[3]}-{numeric[4]}")
        if written := find(_WRITTEN_DATE, name):
            return parse_time(written[0])
    return None


def read_markdown(file: File) -> Items:
    text = file.text()
    front: dict[str, Any] = {}
    try:
        front, text = split_front_matter(text)
    except FrontMatterError as error:
        yield Problem("", f"Its front matter is not valid YAML ({error}), so it was imported as text.")
    body = body_of(text)
    if isinstance(front.get("banyan"), str):
        yield _read_exported(front, body)
        return
    front = {key.lower() if key.lower() in _KNOWN else key: value for key, value in front.items()}
    try:
        created_at = parse_time(front.get("created_at") or front.get("created") or front.get("date"))
    except InputError as error:
        created_at = None
        yield Problem("", f"{error} The note was imported without that date.")
    path = PurePosixPath(file.location).with_suffix("")
    # A daily note is about its day, whenever it was begun.
    day = date_in_name(path.name, whole=True) or date_in_name("/".join(path.parts[-3:]), whole=True)
    created_at = day or created_at or date_in_name(path.name)
    body = _EMBEDDED_DATA.sub("data:", body)
    heading = re.match(r"# +(.+)", body)
    said = describe_properties(front)
    title = _as_text(front.pop("title", "")) or (heading[1].strip() if heading else path.name)
    links, inline_tags = find_references(body)
    links = tuple(dict.fromkeys((*links, *find_references(said)[0])))
    tags = (*parse_names(front.pop("tags", None)), *parse_names(front.pop("tag", None)), *inline_tags)
    draft = Draft(
        content=body or said,
        namespace="",
        title=title[:MAX_TITLE],
        tags=tuple(dict.fromkeys(tags))[:MAX_TAGS],
        author=_as_text(front.pop("author", "")),
        links=links,
        metadata=front or None,
    )
    yield Item(draft, created_at=created_at, updated_at=file.modified_at)


def _as_text(value: object) -> str:
    return value.strip() if isinstance(value, str) else ", ".join(parse_names(value))


def _read_exported(front: dict[str, Any], body: str) -> Item:
    row = parse_json(front["banyan"])
    if not isinstance(row, dict):
        raise InputError("The “banyan” entry of its front matter is damaged.")
    # The exact text is there only when a file cannot carry it, and counts only while the body is unedited.
    exact = row.get("content")
    content = exact if isinstance(exact, str) and body_of(exact) == body else body
    item = parse_row(row | {"content": content, "title": front.get("title"), "tags": front.get("tags")}, "")
    return replace(item, key="")


def find_references(body: str) -> tuple[tuple[str, ...], list[str]]:
    """Returns the notes that it links to, without aliases and anchors, and its #tags. Code holds neither."""
    if not re.search(r"\[\[|\.md[)#]|#\w", body):
        return (), []
    from markdown_it import MarkdownIt

    # Blocks only: the inline pass costs ten times as much, and code spans are all that it would add.
    blocks = MarkdownIt().disable("inline").parse(body)
    prose = "\n".join(
        re.sub(r"(?s)(?<!`)(`+)(?!`).{1,2000}?(?<!`)\1(?!`)", " ", block.content)
        for block in blocks
        if block.type == "inline"
    )
    targets = [re.split(r"\\?\||[#^]", link)[0].strip() for link in re.findall(r"\[\[([^\[\]\n]+)\]\]", prose)]
    targets += [unquote(path) for path in re.findall(r"\]\(([^\s()#:]+)\.md[)#]", prose)]
    tags = [tag for tag in re.findall(r"(?<!\S)#([\w/-]{1,100})", prose) if not tag.isdigit()]
    return tuple(dict.fromkeys(filter(None, targets))), tags
