"""The one path by which memories are written. Each write passes the gate inside its own transaction."""

import json
import sqlite3
import time
import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from banyan_desktop.errors import InputError
from banyan_desktop.memory import log
from banyan_desktop.memory.access import grants
from banyan_desktop.memory.access.namespaces import LIBRARY, PACK, WIKI
from banyan_desktop.memory.chunks import Chunk, chunks_of
from banyan_desktop.memory.reading import MemoryReader
from banyan_desktop.memory.records import (
    DRAFT_FIELDS,
    ClosedError,
    Draft,
    Filters,
    ForgetEvent,
    ImportedEvent,
    Memory,
    NotWriterError,
    folded,
    from_micros,
    storable,
)
from banyan_desktop.memory.wiki.paths import as_page, path_of

BATCH_SECONDS = 0.1
IMPORT_CACHE_KB = 64_000
ARCHIVED = "Archived by a retention rule."
_SOURCE_GONE = "It is no longer in its linked folder."
# Of a row in `memories`: the next scan of a linked folder brings it in line with its file.
FOLLOWS_A_FILE = "place IS NOT NULL AND source IN (SELECT path FROM memory_folders)"
_FROM_THE_FILE = ("content", "kind", "title", "tags", "author", "thread", "metadata")

Outcome = Literal["added", "updated", "skipped"]


@dataclass(frozen=True, slots=True)
class PreparedItem:
    """An imported item, checked and chunked ahead of the transaction that stores it."""

    draft: Draft
    chunks: Sequence[Chunk]
    created_at: datetime | None = None
    updated_at: datetime | None = None
    id: str | None = None
    earlier: Sequence["PreparedItem | ForgetEvent"] = ()
    stamp: ImportedEvent | None = None
    ending: ForgetEvent | None = None
    is_dated: bool = False
    """It says itself when it was written, so `created_at` is not just the time of its file."""
    moved_from: int | None = None
    """The number of the memory that it was before its file was moved."""

    @property
    def steps(self) -> list["PreparedItem | ForgetEvent"]:
        return [*self.earlier, self, *filter(None, [self.ending])]


def _make_memory(draft: Draft, memory_id: str, version: int, created_at: datetime, updated_at: datetime) -> Memory:
    draft = _normalize_page(draft)
    chosen = {name: getattr(draft, name) for name in DRAFT_FIELDS}
    return Memory(id=memory_id, version=version, created_at=created_at, updated_at=updated_at, **chosen)


def _normalize_page(draft: Draft) -> Draft:
    return as_page(draft) if draft.namespace.startswith(WIKI) else draft


def _is_same(one: Draft, other: Draft) -> bool:
    return all(getattr(one, name) == getattr(other, name) for name in DRAFT_FIELDS)


class MemoryStore(MemoryReader):
    def require_writable(self, namespace: str) -> str:
        """Returns the namespace if the caller may write to it. Call it inside the transaction that does."""
        access = self.access()
        if access.may_write(namespace) or grants.claim(self._database, self.caller, namespace):
            return namespace
        if namespace.startswith(PACK):
            raise ClosedError(namespace, "A pack's records cannot be changed. To be rid of them, unmount the pack.")
        if namespace.startswith(LIBRARY):
            raise InputError(f"“{namespace}” is no namespace. The library holds what you import or link.")
        if self.caller.is_user and namespace in access.closed:
            raise ClosedError(namespace, f"“{namespace}” is sealed and locked. Unlock it with its recovery key.")
        raise ClosedError(namespace, f"The namespace “{namespace}” is closed to this caller.")

    def add(self, draft: Draft) -> Memory:
        now = datetime.now(UTC)
        memory = _make_memory(draft.checked(client=self._client), str(uuid.uuid4()), 1, now, now)
        chunks = chunks_of(memory)
        with self._writer() as writer:
            self._require_free_path(memory)
            writer.write(memory, chunks)
        return memory

    def change(self, memory_id: str, **changes: Any) -> Memory:
        """Changes the given fields of the latest version. Changing nothing writes nothing."""
        with self._writer() as writer:
            row = self._get_row(memory_id)
            before = self._load(row)
            self._require_own(row)
            draft = _normalize_page(before.checked(**changes))
            if _is_same(draft, before):
                return before
            if draft.content != before.content and "agent" not in changes:
                draft = replace(draft, agent="")
            if draft.content != before.content and "client" not in changes:
                draft = replace(draft, client=self._client)
            self._require_not_linked(row, draft)
            updated_at = before.updated_at if changes.keys() <= {"pinned", "card"} else datetime.now(UTC)
            return self._update(writer, row, draft, updated_at)

    def forget(self, memory_id: str, reason: str = "") -> int:
        """Returns the version that the forgetting is."""
        with self._writer() as writer:
            row = self._get_row(memory_id)
            self._forget(writer, row, reason)
        return int(row["version"]) + 1

    def restore(self, memory_id: str, version: int) -> Memory:
        """Makes an earlier version the latest, as a new event. It also brings back a forgotten memory."""
        with self._writer() as writer:
            row = self._get_row(memory_id, forgotten_too=True)
            draft = self._prepare_restore(row, self.version(memory_id, version))
            if row["namespace"].startswith(WIKI):
                # A page stays where it is, because links have followed it there.
                draft = replace(draft, namespace=row["namespace"])
            return self._update(writer, row, draft, datetime.now(UTC))

    def undo(self, memory_id: str) -> Memory | None:
        """Reverses the latest event with a new one. None means that the memory is now forgotten."""
        with self._writer() as writer:
            row = self._get_row(memory_id, forgotten_too=True)
            events = self.history(memory_id)
            if len(events) > 1 and (before := events[-2].memory):
                return self._update(writer, row, self._prepare_restore(row, before), before.updated_at)
            self._forget(writer, row, "Undone.")
            return None

    def import_items(self, items: Sequence[PreparedItem], *, linked: bool) -> list[Outcome]:
        """Stores imported items. Those of a linked folder are known by their place alone."""
        outcomes: list[Outcome] = []
        # A batch touches pages all over two indexes; in the default 2 MB they would be written more than once.
        self._database.execute(f"PRAGMA cache_size = -{IMPORT_CACHE_KB}")
        # New ids of one batch share their first two digits, so that they land on few pages of a large index.
        prefix = uuid.uuid4().hex[:2]
        self._in_batches(items, lambda writer, item: outcomes.append(self._import_item(writer, item, linked, prefix)))
        return outcomes

    def end_import(self) -> None:
        """Shrinks the cache again. Otherwise each thread that has ever imported would keep the larger one."""
        self._database.execute("PRAGMA cache_size = -2000")

    def locations(self, source: str, *, forgotten_too: bool = False) -> set[str]:
        sql = "SELECT DISTINCT location FROM memories m WHERE source = ? AND {}"
        wheres = [
            self._build_where(Filters(), forgotten=forgotten)
            for forgotten in ([False, True] if forgotten_too else [False])
        ]
        return {row[0] for where, values in wheres for row in self._database.rows(sql.format(where), source, *values)}

    def read_locations(self, source: str, locations: Iterable[str]) -> Iterator[tuple[str, int, str]]:
        """Yields the location, number and text of each memory that follows one of these files, forgotten ones too."""
        reached, values = self.access().reach.clause("m.namespace", "m.source", "m.client")
        sql = f"{log.CURRENT} WHERE m.source = ? AND m.location IN (SELECT value FROM json_each(?))"
        listed = json.dumps(list(locations))
        for row in self._database.execute(f"{sql} AND m.place NOTNULL AND {reached}", source, listed, *values):
            yield row["location"], row["number"], self._load(row).content

    def forget_missing(self, source: str, locations: Iterable[str], keep: set[str]) -> int:
        """Forgets what came from these files, except at the places to keep."""
        where, values = self._build_where(Filters())
        sql = f"SELECT number, place FROM memories m WHERE source = ? AND location = ? AND place NOTNULL AND {where}"
        rows = (row for location in locations for row in self._database.rows(sql, source, location, *values))
        gone = [number for number, place in rows if place not in keep]
        self.forget_all(gone, _SOURCE_GONE)
        return len(gone)

    def forget_all(self, numbers: Iterable[int], reason: str) -> None:
        def forget(writer: log.Writer, number: int) -> None:
            if row := self._find_row("m.number = ? AND NOT m.forgotten", number):
                self._forget(writer, row, reason)

        self._in_batches(numbers, forget)

    def rebuild(self) -> None:
        """Projects every memory from the log again. Passages that come out the same keep their vectors."""
        reach = self.access().reach
        rows = self._database.rows("SELECT memory, namespace, max(version) FROM memory_events GROUP BY memory")
        self._in_batches([row[0] for row in rows if reach.covers(row[1])], log.Writer.project_again)

    def _import_item(self, writer: log.Writer, item: PreparedItem, linked: bool, prefix: str) -> Outcome:
        draft, origin, now = item.draft, item.draft.origin, datetime.now(UTC)
        number, sql = None, "SELECT number, namespace FROM memories WHERE id = ?"
        if item.id and (same := self._database.row(sql, item.id)):
            if item.stamp:
                return self._catch_up(writer, item, item.id)
            if same["namespace"] == draft.namespace:
                number = same["number"]
            else:
                item = replace(item, id=None)
        if number is None and origin:
            number = self._find_imported(origin, anywhere=not linked and not item.id) or item.moved_from
        if number is None:
            sql = "SELECT 1 FROM purged_places WHERE place IN (?, ?)"
            was_purged = linked and origin and self._database.row(sql, origin.place, origin.likeness)
            if was_purged or self._is_path_taken(draft.namespace, ""):
                return "skipped"
            self._replay(writer, item.id or prefix + str(uuid.uuid4())[2:], item.steps, item.created_at or now)
            return "added"
        if (row := self._find_row("m.number = ?", number)) is None:
            return "skipped"
        return self._import_over(writer, row, item, linked)

    def _import_over(self, writer: log.Writer, row: sqlite3.Row, item: PreparedItem, linked: bool) -> Outcome:
        """Updates the memory that an item was imported as before, if the item is newer."""
        draft, origin, now = item.draft, item.draft.origin, datetime.now(UTC)
        stored = self._load(row)
        if row["id"] == item.id:
            older = item.updated_at is not None and item.updated_at < stored.updated_at
            if row["forgotten"] or older or _is_same(draft, stored):
                return "skipped"
            later_events = self.history(stored.id)[len(item.earlier) :]
            if any(event.memory and _is_same(draft, event.memory) for event in later_events):
                return "skipped"
            self._update(writer, row, draft, max(item.updated_at or now, stored.updated_at), item.chunks)
            return "updated"
        # What the person forgot stays forgotten. What only went missing returns, as does an archived file once edited.
        has_moved = row["number"] == item.moved_from
        is_edited = origin and stored.origin and stored.origin.digest != origin.digest
        returning = (_SOURCE_GONE, ARCHIVED) if is_edited else (_SOURCE_GONE,)
        if row["forgotten"] and (reason := self.history(stored.id)[-1].reason) not in returning:
            if has_moved:
                # The log has to hold its new place, or its next edit there would bring it back.
                self._update(writer, row, replace(stored, location=draft.location, origin=origin), stored.updated_at)
                self._forget(writer, self._get_row(stored.id), reason)
            return "skipped"
        chunks: Sequence[Chunk] | None = item.chunks
        if origin and stored.origin and stored.origin.digest == origin.digest:
            # The item is as it was, so the person's own edits stand.
            if not row["forgotten"] and not has_moved and (not linked or stored.source == draft.source):
                return "skipped"
            draft = replace(
                stored, source=draft.source, location=draft.location, origin=origin if has_moved else stored.origin
            )
            chunks = None
        draft = replace(draft, pinned=stored.pinned, namespace=stored.namespace)
        self._update(writer, row, draft, item.updated_at or now, chunks, item.created_at if item.is_dated else None)
        return "added" if row["forgotten"] else "updated"

    def _catch_up(self, writer: log.Writer, item: PreparedItem, memory_id: str) -> Outcome:
        """Adds the events that the other program has had since, unless the memory has also changed here."""
        if (row := self._find_row("m.id = ?", memory_id)) is None:
            return "skipped"
        steps, done = item.steps, row["version"]
        if done >= len(steps) or not (last := steps[done - 1].stamp) or last.id != self.event_id(memory_id, done):
            return "skipped"
        self._replay(writer, memory_id, steps[done:], from_micros(row["created_at"]), row["number"], done)
        return "updated"

    def _replay(
        self,
        writer: log.Writer,
        memory_id: str,
        steps: Sequence[PreparedItem | ForgetEvent],
        created_at: datetime,
        number: int = 0,
        done: int = 0,
    ) -> None:
        for version, step in enumerate(steps, done + 1):
            if isinstance(step, ForgetEvent):
                self._forget(writer, self._get_row(memory_id, forgotten_too=True), step.reason, step.stamp)
                continue
            memory = _make_memory(step.draft, memory_id, version, created_at, step.updated_at or created_at)
            self.require_writable(memory.namespace)
            if number:
                writer.update(number, memory, step.chunks, step.stamp)
            else:
                number = writer.write(memory, step.chunks, step.stamp)

    def _in_batches(self, items: Iterable[Any], apply: Callable[[log.Writer, Any], object]) -> None:
        pending = list(items)[::-1]
        while pending:
            with self._writer() as writer:
                deadline = time.monotonic() + BATCH_SECONDS
                apply(writer, pending.pop())
                while pending and time.monotonic() < deadline:
                    apply(writer, pending.pop())
            if pending:
                # Waiting writers poll for the lock, and would never find it free without a gap.
                time.sleep(BATCH_SECONDS / 5)

    def _update(
        self,
        writer: log.Writer,
        row: sqlite3.Row,
        draft: Draft,
        updated_at: datetime,
        chunks: Sequence[Chunk] | None = None,
        created_at: datetime | None = None,
    ) -> Memory:
        created_at = created_at or from_micros(row["created_at"])
        memory = _make_memory(draft, row["id"], row["version"] + 1, created_at, updated_at)
        self._require_own(row)
        self._require_free_path(memory)
        writer.update(row["number"], memory, chunks or chunks_of(memory))
        return memory

    def _forget(self, writer: log.Writer, row: sqlite3.Row, reason: str, stamp: ImportedEvent | None = None) -> None:
        self._require_own(row)
        writer.forget(row["number"], replace(self._load(row), version=row["version"] + 1), storable(reason), stamp)

    @contextmanager
    def _writer(self) -> Iterator[log.Writer]:
        database = self._database
        with self._cache_access(database.transaction(durable=True)), log.Writer.open(database, self.caller) as writer:
            yield writer

    @property
    def _client(self) -> str:
        return self.caller.subject if self.caller.is_client else ""

    def _require_own(self, row: sqlite3.Row) -> None:
        """Refuses a client what another wrote. Pages are edited jointly, by those whom the user gave them."""
        if self.caller.is_client and row["client"] != self._client and not row["namespace"].startswith((WIKI, PACK)):
            raise NotWriterError("A client can change or forget only the memories that it wrote.")
        self.require_writable(row["namespace"])

    def _require_not_linked(self, row: sqlite3.Row, draft: Draft) -> None:
        """Refuses a change that the next scan of a linked folder would replace."""
        stored = self._load(row)
        differs = any(getattr(draft, name) != getattr(stored, name) for name in _FROM_THE_FILE)
        if differs and self._database.row(f"SELECT 1 FROM memories WHERE id = ? AND {FOLLOWS_A_FILE}", stored.id):
            raise InputError(
                f"This memory follows {Path(stored.source, stored.location)} in a linked folder, so nothing was "
                "changed. Edit that file, or unlink the folder."
            )

    def _prepare_restore(self, row: sqlite3.Row, earlier: Draft) -> Draft:
        """Makes an earlier version fit to be the latest."""
        stored = self._load(row)
        # What was last imported stays as it is, or the next import would take the file for changed.
        draft = replace(earlier, origin=stored.origin, source=stored.source, location=stored.location)
        if row["forgotten"] and self.history(stored.id)[-1].reason == _SOURCE_GONE:
            # It no longer follows its file, or the next scan would forget it again.
            return replace(draft, origin=None)
        self._require_not_linked(row, draft)
        return draft

    def _require_free_path(self, memory: Memory) -> None:
        if self._is_path_taken(self.require_writable(memory.namespace), memory.id):
            raise InputError(f"There is a page “{path_of(memory.namespace)}” already.")

    def _is_path_taken(self, namespace: str, memory_id: str) -> bool:
        """Says whether another page has this path of the wiki."""
        sql = """SELECT 1 FROM memory_labels l JOIN memories m ON m.number = l.memory
            WHERE l.type = 'page' AND l.label = ? AND m.id != ?"""
        return namespace.startswith(WIKI) and bool(self._database.row(sql, folded(path_of(namespace)), memory_id))
