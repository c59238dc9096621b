"""The file formats that can be imported. To add one, write a reader and list it in `FORMATS`."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PurePosixPath

from banyan_desktop.memory.importing.formats import documents, json_files, mail, note_apps, notes, rows
from banyan_desktop.memory.importing.items import File, Items
from banyan_desktop.settings.formats.office import OFFICE_SUFFIXES

MB = 1_000_000
ARCHIVES = (".zip", ".bear2bk", ".bearbk", ".bearnote", ".textpack")
PICTURES = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".webp")


@dataclass(frozen=True)
class ImportFormat:
    suffixes: tuple[str, ...]
    """In lower case, with the dot."""
    read: Callable[[File], Items]
    max_bytes: int


FORMATS = (
    ImportFormat((".md", ".markdown"), notes.read_markdown, 50 * MB),
    ImportFormat((".txt", ".text", ".rst", ".org"), notes.read_text, 20 * MB),
    ImportFormat((".html", ".htm"), documents.read_html, 50 * MB),
    ImportFormat((".csv", ".tsv"), rows.read_csv, 1000 * MB),
    ImportFormat((".jsonl", ".ndjson"), rows.read_json_lines, 1000 * MB),
    ImportFormat((".json",), json_files.read_json, 1000 * MB),
    ImportFormat((".pdf",), documents.read_pdf, 500 * MB),
    ImportFormat(OFFICE_SUFFIXES, documents.read_office, 500 * MB),
    ImportFormat(PICTURES, documents.read_picture, 100 * MB),
    ImportFormat((".eml",), mail.read_email, 100 * MB),
    ImportFormat((".mbox",), mail.read_mailbox, 1000 * MB),
    ImportFormat((".enex",), note_apps.read_evernote, 1000 * MB),
)
FORMAT_BY_SUFFIX = {suffix: one for one in FORMATS for suffix in one.suffixes}
_BUNDLED_NOTE = ImportFormat((), note_apps.read_bundled_note, 50 * MB)
# Files that their place tells the kind of: a Maildir's messages, and the mailboxes of Apple Mail and Thunderbird.
_BY_PLACE = {
    ".eml": re.compile(r"(^|/)(cur|new)/\d{9,}[._][^/]+$"),
    ".mbox": re.compile(r"(^|/)(mbox|INBOX|Inbox|Sent|\w+\.sbd/[^./]+)$"),
}


def find_format(path: str) -> ImportFormat | None:
    if note_apps.is_bundled_note(path):
        return _BUNDLED_NOTE
    # A Maildir file is named after its host, whose ending may be that of an Org file.
    if re.search(r"(^|/)(cur|new)/\d{9,}\.\w+\.[^/]+\.org$", path):
        return FORMAT_BY_SUFFIX[".eml"]
    by_place = (FORMAT_BY_SUFFIX[suffix] for suffix, place in _BY_PLACE.items() if place.search(path))
    return FORMAT_BY_SUFFIX.get(PurePosixPath(path).suffix.lower()) or next(by_place, None)
