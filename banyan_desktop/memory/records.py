"""What a memory is, with its history and the filters that select it. Plain frozen values, with times in UTC."""

import json
import time
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, fields
from datetime import UTC, datetime, timedelta
from itertools import chain
from typing import Any, Literal

from banyan_desktop.errors import InputError
from banyan_desktop.memory.card import SHOWN, Card

DEFAULT_NAMESPACE = "default"

MAX_CONTENT = 5_000_000
MAX_METADATA = 1_000_000
MAX_METADATA_DEPTH = 64
MAX_NAME = 4096
MAX_TAGS = 1000

EventType = Literal["write", "update", "forget"]
Span = tuple[int, int]

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)


class UnknownMemoryError(InputError):
    """No such memory, as far as this caller may know."""

    def __init__(self, memory_id: str) -> None:
        super().__init__(f"There is no memory with the id {storable(memory_id)}.")


class ClosedError(InputError):
    """The caller may not write there."""

    def __init__(self, namespace: str, message: str) -> None:
        super().__init__(message)
        self.namespace = namespace


class NotWriterError(InputError):
    """A client may not change what another wrote."""


def to_micros(moment: datetime) -> int:
    return ((moment if moment.tzinfo else moment.replace(tzinfo=UTC)) - _EPOCH) // _MICROSECOND


def now_micros() -> int:
    return time.time_ns() // 1000


def from_micros(micros: int) -> datetime:
    return _EPOCH + timedelta(microseconds=micros)


def storable(text: str) -> str:
    """Removes what SQLite cannot hold: NUL, and halves of surrogate pairs."""
    text = text.replace("\0", "")
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def normalize_id(memory_id: str) -> str:
    """Returns a typed id as it is stored."""
    return storable(memory_id).strip().lower()


def folded(name: str) -> str:
    """Returns the form in which tags and link targets are compared."""
    return unicodedata.normalize("NFC", storable(name)).strip().casefold()


@dataclass(frozen=True, slots=True)
class Origin:
    """Digests by which an import recognises an item that it has seen before."""

    place: str
    """The item's place in one file."""
    likeness: str
    """The item, wherever its file is now."""
    digest: str
    """What the item held when it was last imported."""


@dataclass(frozen=True, kw_only=True, slots=True)
class Draft:
    """Everything about a memory that its writer chooses."""

    content: str
    namespace: str = DEFAULT_NAMESPACE
    kind: str = "note"
    title: str = ""
    tags: tuple[str, ...] = ()
    author: str = ""
    agent: str = ""
    """The NID of the outside agent that wrote this version: verified, or else as it claimed."""
    client: str = ""
    """The subject of the outside client that wrote this text. Empty for the user's and Banyan's own."""
    thread: str = ""
    source: str = ""
    """The file or folder that was imported."""
    location: str = ""
    """The file within `source`."""
    links: tuple[str, ...] = ()
    pinned: bool = False
    metadata: Any = None
    origin: Origin | None = None
    card: Card | None = None

    @property
    def standing(self) -> str:
        return self.card.standing if self.card else ""

    def checked(self, **changes: Any) -> "Draft":
        """Returns the draft, with any changes, as it will be stored. Raises InputError if it cannot be."""
        values = {name: getattr(self, name) for name in DRAFT_FIELDS} | changes
        content, tags = values["content"], values["tags"]
        if len(content) > MAX_CONTENT:
            raise InputError(f"A memory holds at most {MAX_CONTENT:,} characters; this has {len(content):,}.")
        if len(tags) > MAX_TAGS:
            raise InputError(f"A memory has at most {MAX_TAGS:,} tags; this has {len(tags):,}.")
        values["content"] = storable(content)
        if not values["content"].strip():
            raise InputError("A memory needs some text.")
        if values["metadata"] is not None:
            _check_metadata(values["metadata"])
        for name in ("namespace", "kind", "title", "author", "agent", "client", "thread"):
            values[name] = values[name] and _clean_name(name, values[name])
        values["namespace"] = values["namespace"] or DEFAULT_NAMESPACE
        values["kind"] = values["kind"] or "note"
        tags = [folded(_clean_name("tag", tag)).lstrip("# ") for tag in tags]
        values["tags"] = tuple(dict.fromkeys(tag for tag in tags if tag))
        values["links"] = tuple(map(storable, values["links"]))
        values["source"], values["location"] = storable(values["source"]), storable(values["location"])
        return Draft(**values)


DRAFT_FIELDS = tuple(field.name for field in fields(Draft))


def _clean_name(what: str, text: str) -> str:
    if len(text) > MAX_NAME:
        raise InputError(f"The {what} is too long: at most {MAX_NAME:,} characters.")
    return storable(text).strip()


def _check_metadata(metadata: Any) -> None:
    try:
        size = len(json.dumps(metadata, allow_nan=False))
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError(f"The metadata is not JSON: {error}.") from error
    if size > MAX_METADATA:
        raise InputError(f"The metadata is too large: at most {MAX_METADATA:,} characters of JSON.")
    level = [metadata]
    for _ in range(MAX_METADATA_DEPTH + 1):
        containers = [item.values() if isinstance(item, dict) else item for item in level if type(item) in (dict, list)]
        level = list(chain.from_iterable(containers))
        if not level:
            return
    raise InputError(f"The metadata is nested more than {MAX_METADATA_DEPTH} levels deep.")


@dataclass(frozen=True, kw_only=True, slots=True)
class Memory(Draft):
    id: str
    version: int
    created_at: datetime
    updated_at: datetime
    grounding: str = ""
    """Set by advisory grounding: `unsupported`, or `unchecked` when time ran out."""

    @property
    def is_rule(self) -> bool:
        """Tells whether it is a rule in force. Unpinned, a rule is a card like any other."""
        return self.pinned and self.card is not None and self.card.is_rule


@dataclass(frozen=True)
class ImportedEvent:
    """An event as another program recorded it."""

    id: str
    occurred_at: datetime


@dataclass(frozen=True)
class ForgetEvent:
    """A step in an exported history, between two versions."""

    reason: str
    stamp: ImportedEvent | None = None


@dataclass(frozen=True)
class Event:
    """One entry in a memory's history."""

    id: str
    memory_id: str
    namespace: str
    type: EventType
    version: int
    occurred_at: datetime
    caller: str
    memory: Memory | None
    """The memory as the event left it; None when it was forgotten."""
    reason: str = ""


@dataclass(frozen=True, kw_only=True)
class Filters:
    """A memory passes when it has one of the values of each field given; of `tags` it needs all."""

    namespaces: tuple[str, ...] = ()
    kinds: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()
    since: datetime | None = None
    until: datetime | None = None
    """Memories created at this instant are left out."""
    pinned: bool = False
    standings: tuple[str, ...] = SHOWN
    packs: bool = True
    """Whether the records of mounted packs are listed too."""
    metadata: tuple[tuple[str, str], ...] = ()
    """Keys at the top of the metadata, each with the text that it must have."""
    folder: str = ""
    """A folder inside the source, such as `trips/2025`."""


EVERYTHING = Filters()


@dataclass(frozen=True)
class Facet:
    value: str
    label: str
    count: int


@dataclass(frozen=True)
class Facets:
    total: int
    pinned: int
    namespaces: tuple[Facet, ...]
    kinds: tuple[Facet, ...]
    tags: tuple[Facet, ...]
    sources: tuple[Facet, ...]
    standings: tuple[Facet, ...]
    folders: tuple[Facet, ...]
    """Once a source is chosen: the folders in it, or in the chosen folder."""


@dataclass(frozen=True)
class Progress:
    label: str
    done: int
    total: int


OnProgress = Callable[[Progress], object]


def ignore_progress(_: Progress) -> None:
    pass


@dataclass(frozen=True)
class RelatedMemory:
    memory: Memory
    relation: Literal["links to", "linked from", "similar"]


@dataclass(frozen=True)
class RecalledMemory:
    """A memory chosen for a prompt. Record its id, version and passage, and resolve them when the text is needed."""

    id: str
    version: int
    passage: Span
