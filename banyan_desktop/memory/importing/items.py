"""What every reader takes and gives. A reader yields a Problem for a bad part, and raises InputError for a bad file."""

import hashlib
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from banyan_desktop.errors import InputError
from banyan_desktop.memory.access.grants import Pool
from banyan_desktop.memory.importing.report import Problem
from banyan_desktop.memory.records import Draft, ForgetEvent, ImportedEvent, Progress
from banyan_desktop.settings.formats.encodings import decode

_MILLISECONDS_FROM = 10**11


@dataclass(frozen=True)
class File:
    location: str
    size: int
    modified_at: datetime | None
    read: Callable[[], bytes]
    beside: Callable[[str], "File | None"] = lambda _: None
    """Finds the file of a given name in the same folder."""
    recognize: Callable[[bytes], str] | None = None
    """Reads the text in a picture, if that has been downloaded."""
    depth: int = 0
    """How many files it is attached inside."""

    def attachment(self, folder: str, name: str, data: bytes) -> "File":
        """Returns a file that is inside this one. `folder` tells it from others of its name, and ends with a slash."""
        name = " ".join(re.split(r"[/\\]", name)[-1].split()).lstrip(".")[-200:] or "attachment"
        inner = replace(self, location=f"{self.location}/{folder}{name}", size=len(data), depth=self.depth + 1)
        return replace(inner, read=lambda: data, beside=lambda _: None)

    def text(self) -> str:
        return decode_text(self.read())

    def data_text(self) -> str:
        """Returns the text without the code fence that data copied from a chat comes in. Lines keep their numbers."""
        text = self.text()
        fenced = re.fullmatch(r"(?s)\s*```\w*(\n.*\n)```\s*", text)
        return fenced[1] if fenced else text


@dataclass(frozen=True, slots=True)
class Item:
    draft: Draft
    """An empty namespace leaves the choice to the import."""
    where: str = ""
    """Its place in the file, for a person: “line 3”."""
    key: str | None = ""
    """What tells it from the file's other items even after it changes. None when only its contents do."""
    portable: bool = False
    """The key holds in any file, as a chat message's id does."""
    created_at: datetime | None = None
    updated_at: datetime | None = None
    id: str | None = None
    """Set where ids are kept: for Banyan's own exports, and Lite's database."""
    earlier: Sequence["Item | ForgetEvent"] = ()
    stamp: ImportedEvent | None = None
    ending: ForgetEvent | None = None


Items = Iterator[Item | File | Pool | Problem | Progress]
"""A reader also gives the files that are attached, and says now and then how far through its own it is."""


class Omission(Problem):
    """A part that was left out, and that reading the file again would not bring."""


class ForeignFileError(InputError):
    """A file of a kind that holds no memories. Among others in a folder, it is passed over."""


def digest(*parts: object) -> str:
    """Hashes the parts. The result is stored with each imported memory, so this may never change."""
    return hashlib.blake2b("\0".join(map(str, parts)).encode(errors="surrogatepass"), digest_size=12).hexdigest()


def decode_text(data: bytes) -> str:
    """Decodes a text file, with Unix line endings. Raises InputError if it is not one."""
    try:
        text = decode(data)
    except UnicodeDecodeError as error:
        raise InputError(f"It is not a text file, or is damaged at byte {error.start:,}.") from error
    if text.count("\0") > max(1, len(text) // 100):
        raise InputError("It is not a text file: it is full of NUL bytes. If it is one, save it as UTF-8.")
    return unix_lines(text.replace("\0", ""))


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def parse_time(value: object) -> datetime | None:
    """Parses a date, or seconds or milliseconds since 1970. With no zone it is UTC."""
    text = "" if value is None else str(value).strip()
    if not text:
        return None
    try:
        # As milliseconds these would be in 1976, or centuries ahead.
        if re.fullmatch(r"(19|20)\d\d[01]\d[0-3]\d[0-2]\d([0-5]\d){1,2}", text):
            return datetime.strptime(text.ljust(14, "0"), "%Y%m%d%H%M%S").replace(tzinfo=UTC)
        if re.fullmatch(r"\d{9,}(\.\d+)?", text) or value == 0 or isinstance(value, float):
            seconds = float(text)
            return datetime.fromtimestamp(seconds / 1000 if seconds >= _MILLISECONDS_FROM else seconds, UTC)
        time = (
            datetime.fromisoformat(text) if re.fullmatch(r"\d{4}-\d\d-\d\d(T\S+)?", text) else _parse_written_date(text)
        )
        return time.replace(tzinfo=time.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError, OSError) as error:
        raise InputError(f"“{text[:60]}” is not a date. Write it as 2025-03-01 or 2025-03-01T09:30:00Z.") from error


def _parse_written_date(text: str) -> datetime:
    from dateutil import parser

    if len(text) > 100:
        raise ValueError(text)
    year_first = bool(re.match(r"\d{4}", text))
    one = parser.parse(text, default=datetime(2000, 1, 1), dayfirst=bool(re.match(r"\d\d?\.\d\d?\.", text)))
    other = parser.parse(text, default=datetime(2004, 1, 1), dayfirst=not year_first)
    if one.year != other.year:
        raise ValueError(text)
    if one != other:
        raise InputError(f"“{text}” could be {one:%d %B} or {other:%d %B}. Write it year first, as {one:%Y-%m-%d}.")
    return one
