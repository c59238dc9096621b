"""One run of an import. Items are stored in batches, so a stop at any point is mended by importing again."""

import json
import threading
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from banyan_desktop.errors import InputError
from banyan_desktop.memory.access.grants import Pool
from banyan_desktop.memory.access.namespaces import LIBRARY, PACK, WIKI
from banyan_desktop.memory.chunks import chunks_of
from banyan_desktop.memory.importing import ocr
from banyan_desktop.memory.importing.folders import importable
from banyan_desktop.memory.importing.items import File, ForeignFileError, Item, Items, Omission, digest
from banyan_desktop.memory.importing.listing import FileListing, list_folder
from banyan_desktop.memory.importing.moves import Moves
from banyan_desktop.memory.importing.report import ImportReport, Problem, UnreadFile
from banyan_desktop.memory.importing.sources import Opened, Opener
from banyan_desktop.memory.records import DEFAULT_NAMESPACE, OnProgress, Origin, Progress, storable
from banyan_desktop.memory.store import MemoryStore, Outcome, PreparedItem
from banyan_desktop.memory.wiki.paths import page_path, path_of
from banyan_desktop.settings.formats.pdf import NoTextError

BATCH_ITEMS = 1000
BATCH_CHARACTERS = 1_000_000
MAX_PROBLEMS = 1000
_Count = Outcome | Literal["removed", "ignored", "problems"]


@dataclass
class _Reading:
    """What has come of one file on disk."""

    path: Path
    location: str
    source: Path
    opener: Opener
    places: set[str] = field(default_factory=set)
    is_whole: bool = True


class Importer:
    def __init__(
        self,
        store: MemoryStore,
        namespace: str | None,
        progress: OnProgress,
        cancel: threading.Event,
        *,
        linked: bool = False,
    ) -> None:
        self._store, self._progress, self._cancel, self._linked = store, progress, cancel, linked
        self._namespace = importable(namespace)
        self._closed = store.access().closed
        self._batch: list[PreparedItem] = []
        self._characters = 0
        self._problems: list[Problem] = []
        self._position = Progress("", 0, 0)
        self.counts: Counter[_Count] = Counter()
        self.pools: list[Pool] = []
        self.moves: Moves | None = None
        # The locations that could not be read. What they gave before is kept.
        self.failed: set[str] = set()
        self._unread: list[UnreadFile] = []
        self._recognizer = ocr.Recognizer() if ocr.is_downloaded() else None

    def import_sources(self, paths: Sequence[Path]) -> None:
        files = []
        for source in paths:
            if source.is_dir():
                files += [(source / location, location, source) for location in self.list_files(source).files]
            else:
                files.append((source, source.name, source))
        for done, (path, location, source) in enumerate(files):
            if self._cancel.is_set():
                return
            self.report_progress(location, done, len(files))
            self.import_file(path, location, source=source)

    def list_files(self, folder: Path) -> FileListing:
        listing = list_folder(folder)
        self.counts["ignored"] += len(listing.ignored)
        for location, message in listing.unreadable.items():
            self.report_problem(str(folder / location), message)
        for location, reason in (listing.unreadable | listing.away | listing.ignored).items():
            self._report_unread(str(folder / location), reason)
        return listing

    def report_progress(self, location: str, done: int, total: int) -> None:
        self._position = Progress(storable(location), done, total)
        self._progress(self._position)

    def import_file(self, path: Path, location: str, *, source: Path) -> set[str] | None:
        """Imports a file. Returns the places of its items, or None if some of it could not be read."""
        reading = _Reading(path, location, source, Opener(self._recognizer.read if self._recognizer else None))
        try:
            self._import_opened(reading, reading.opener.open(path, location))
        except (InputError, OSError, MemoryError) as error:
            self.report_problem(str(path), _describe_error(error))
            self._report_unread(str(path), _describe_error(error))
            return None
        return reading.places if reading.is_whole and not self._cancel.is_set() else None

    def report_problem(self, source: str, message: str) -> None:
        self.counts["problems"] += 1
        if len(self._problems) < MAX_PROBLEMS:
            self._problems.append(Problem(storable(source), storable(message)))

    def flush(self) -> None:
        batch, self._batch, self._characters = self._batch, [], 0
        self.counts.update(self._store.import_items(batch, linked=self._linked))

    def finish(self) -> ImportReport:
        self.flush()
        self._store.end_import()
        if self._recognizer:
            self._recognizer.close()
        unlisted = self.counts["problems"] - len(self._problems)
        more = [Problem("", f"{unlisted:,} more problems are not listed.")] if unlisted else []
        counts: dict[str, int] = {name: count for name, count in self.counts.items() if name != "problems"}
        unread = tuple(sorted(self._unread, key=lambda one: one.source))
        return ImportReport(**counts, errors=(*self._problems, *more), unread=unread, cancelled=self._cancel.is_set())

    def _report_unread(self, source: str, reason: str) -> None:
        self._unread.append(UnreadFile(storable(source), storable(reason)))

    def _import_opened(self, reading: _Reading, opened: Opened) -> None:
        for location, items in opened:
            name = str(reading.path) + location.removeprefix(reading.location)
            reason = self._import_items(reading, items, name, location)
            if self._cancel.is_set():
                return
            if reason:
                self._report_unread(name, reason)

    def _import_items(self, reading: _Reading, items: Items, name: str, location: str) -> str:
        """Imports the items of one file, which may be inside another. If it gave no memory, returns why."""
        repeats: Counter[str] = Counter()
        has_given, reason = False, ""

        def note(problem: Problem) -> str:
            self.report_problem(_join_place(name, problem.source), problem.message)
            reading.is_whole &= isinstance(problem, Omission)
            return reason or problem.message

        try:
            for item in items:
                if self._cancel.is_set():
                    break
                if isinstance(item, Progress):
                    self._report_file_progress(item)
                elif isinstance(item, Pool):
                    self.pools.append(item)
                elif isinstance(item, File):
                    self._import_opened(reading, reading.opener.open_inner(item))
                elif isinstance(item, Problem):
                    reason = note(item)
                elif not item.where and not item.draft.content.strip():
                    self.counts["skipped"] += 1
                else:
                    try:
                        prepared = self._prepare(item, name, str(reading.source), location, repeats)
                    except InputError as error:
                        reason = note(Problem(item.where, str(error)))
                    else:
                        self._queue(reading, prepared)
                        has_given = True
        except (InputError, OSError, MemoryError) as error:
            if isinstance(error, ForeignFileError) and name != str(reading.source):
                self.counts["ignored"] += 1
                reason = str(error)
            else:
                # Such a failure will recur, so it is no cause to read a whole mailbox again at every sync.
                is_inner = isinstance(error, InputError) and name != str(reading.path)
                kind = Omission if is_inner or isinstance(error, NoTextError) else Problem
                reason = note(kind("", _describe_error(error)))
                self.failed.add(storable(location))
        return "" if has_given else reason or "It holds no text."

    def _report_file_progress(self, within: Progress) -> None:
        """Reports progress inside a file. The count is of files, unless there is only one."""
        if self._position.total == 1:
            self._progress(replace(within, label=self._position.label))
        else:
            self._progress(replace(self._position, label=f"{self._position.label} ({within.done / within.total:.0%})"))

    def _queue(self, reading: _Reading, prepared: PreparedItem) -> None:
        if self._linked and prepared.draft.origin:
            reading.places.add(prepared.draft.origin.place)
        if self.moves and (number := self.moves.claim(storable(reading.location), prepared.draft.content)):
            prepared = replace(prepared, moved_from=number)
        self._batch.append(prepared)
        self._characters += len(prepared.draft.content)
        if len(self._batch) >= BATCH_ITEMS or self._characters >= BATCH_CHARACTERS:
            self.flush()

    def _prepare(self, item: Item, name: str, source: str, location: str, repeats: Counter[str]) -> PreparedItem:
        draft = item.draft
        namespace = self._namespace or draft.namespace.strip() or DEFAULT_NAMESPACE
        if namespace.startswith((PACK, LIBRARY)) or namespace in self._closed:
            raise InputError(
                f"“{namespace}” cannot be written to: it names a pack or the library, or is sealed and locked."
            )
        if namespace.startswith(WIKI):
            page_path(path_of(namespace))
        if item.id and not self._linked:
            earlier = [
                self._prepare(step, name, source, location, repeats) if isinstance(step, Item) else step
                for step in item.earlier
            ]
            moved = namespace != draft.namespace and not item.stamp
            # In another namespace it is a copy, which is known by the id that it was copied from.
            copy = digest(namespace, item.id)
            origin = Origin(copy, copy, digest(item.updated_at, draft.content)) if moved else draft.origin
            draft = draft.checked(namespace=namespace, origin=origin)
            return PreparedItem(
                draft, chunks_of(draft), item.created_at, item.updated_at, item.id, earlier, item.stamp, item.ending
            )
        content_digest = digest(
            *(draft.content, draft.kind, draft.title, draft.author, draft.thread, *draft.tags),
            "" if draft.metadata is None else json.dumps(draft.metadata, sort_keys=True),
            item.created_at,
        )
        key = item.key
        if key is None:
            # Saying the same thing twice in one conversation makes two turns.
            if draft.thread:
                repeats[content_digest] += 1
            key = f"{content_digest}/{repeats[content_digest]}"
        elif item.portable and not draft.thread and draft.kind != "email":
            # Two notes of one export can have the same title and time.
            repeats[key] += 1
            key = f"{key}/{repeats[key]}" if repeats[key] > 1 else key
        if item.portable or item.key is None:
            likeness = digest(namespace, key)
            origin = Origin(likeness + digest(name), likeness, content_digest)
        else:
            origin = Origin(digest(namespace, name), digest(namespace, content_digest), content_digest)
        draft = draft.checked(namespace=namespace, source=source, location=location, origin=origin)
        created_at = item.created_at or item.updated_at
        return PreparedItem(draft, chunks_of(draft), created_at, item.updated_at, is_dated=bool(item.created_at))


def _join_place(file_name: str, part: str) -> str:
    return f"{file_name}, {part}" if part else file_name


def _describe_error(error: InputError | OSError | MemoryError) -> str:
    if isinstance(error, MemoryError):
        return "There is too little free memory to read it. Split it into smaller files."
    return f"{error.strerror or error}." if isinstance(error, OSError) else str(error)
