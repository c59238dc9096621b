"""Purging. Other copies go first, then the rows in one transaction, then their bytes, and then there is a receipt.

A crash before the transaction leaves the memory there, to be purged again. One after it leaves `residue`, which the
next purge or the background work finishes.
"""

import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial

from banyan_desktop.errors import BanyanError, InputError
from banyan_desktop.memory import log
from banyan_desktop.memory.access.callers import USER, Caller
from banyan_desktop.memory.access.gate import ReadableSet, access_of
from banyan_desktop.memory.access.namespaces import PACK
from banyan_desktop.memory.governance import audit
from banyan_desktop.memory.governance.backup_copies import remove_damaged, rewrite_backups
from banyan_desktop.memory.governance.project_copies import erase_from_projects
from banyan_desktop.memory.governance.quotations import Quotations
from banyan_desktop.memory.log import IN_JSON
from banyan_desktop.memory.records import UnknownMemoryError, from_micros, normalize_id, now_micros, storable
from banyan_desktop.memory.store import FOLLOWS_A_FILE
from banyan_desktop.store.database import Database
from banyan_desktop.store.journal import new_id
from banyan_desktop.store.scratch import holding_copy_lock
from banyan_desktop.store.seals import seal_of
from banyan_desktop.telemetry import traced

REACHES = (
    "Its sentences also go from Banyan's own backups, agents' steps and files, cards, and wiki pages made from it."
)
BEYOND_REACH = (
    "Banyan cannot reach your own files, such as exports, packs and backups that you made, nor paraphrases, nor what "
    "a model's provider or an outside client has already received."
)


@dataclass(frozen=True)
class Receipt:
    id: str
    actor: str
    memories: int
    versions: int
    quotations: int
    """Stored steps, plans, requests, cards and files from which its words were erased."""
    pages: int
    """Wiki pages that were made from it, from which its words were erased."""
    digest: str
    """SHA-256 of the purged ids, sorted, one to a line."""
    finished_at: datetime


def refuse_pack(namespace: str) -> None:
    if namespace.startswith(PACK):
        raise InputError("A pack's records go when the pack is unmounted.")


class Eraser:
    def __init__(self, database: Database, on_erased: Callable[[], object]) -> None:
        """`on_erased` drops this process's caches. Other processes drop theirs before their next search."""
        self._database, self._on_erased = database, on_erased

    def purge(self, memory_ids: Sequence[str]) -> Receipt:
        wanted = list(map(normalize_id, memory_ids))
        closed = access_of(self._database, USER).closed
        rows = self._database.rows(f"SELECT id, namespace FROM memories WHERE id {IN_JSON}", json.dumps(wanted))
        known = {memory_id: namespace for memory_id, namespace in rows if namespace not in closed}
        for memory_id in wanted:
            if memory_id not in known:
                raise UnknownMemoryError(memory_id)
            refuse_pack(known[memory_id])
        return self._purge_where(f"id {IN_JSON}", json.dumps(wanted))

    def purge_namespace(self, namespace: str) -> Receipt:
        """Purges a namespace, forgotten memories too. It works on a sealed one whose key is lost."""
        condition, values = ReadableSet(frozenset([storable(namespace).strip()])).clause("namespace")
        refuse_pack(namespace.strip())
        return self._purge_where(condition, *values)

    @traced("memory.purge")
    def remove(
        self, caller: Caller, choose: Callable[[], list[int]], on_removed: Callable[[int], object] | None = None
    ) -> str:
        """Erases what `choose` returns, and returns the purge's id, or "" if there was nothing.

        `choose` is asked again inside the transaction, where `on_removed` gets the count.
        """
        database = self._database
        with holding_copy_lock(database.path.parent):
            if not (chosen := set(choose())):
                return ""
            copies = self._erase_copies(list(chosen))
            places = _collect_quotations(database, list(chosen)).find(database)
            with database.transaction(durable=True):
                if not (numbers := [number for number in choose() if number in chosen]):
                    return ""
                ids, quoted, purge_id = _select_ids(database, numbers), _collect_quotations(database, numbers), new_id()
                quotations = copies + quoted.erase(database, places)
                versions, pages, cards = _erase_rows(database, caller, numbers, quoted)
                database.insert(
                    "purges",
                    id=purge_id,
                    actor=caller.name,
                    memories=len(ids),
                    versions=versions,
                    quotations=quotations + cards,
                    pages=pages,
                    digest=hashlib.sha256("\n".join(ids).encode()).hexdigest(),
                )
                database.execute("UPDATE memory_state SET residue = residue + 1")
                audit.record_all(database, caller, [("memory.purge", memory_id, purge_id) for memory_id in ids])
                if on_removed:
                    on_removed(len(numbers))
        self._on_erased()
        return purge_id

    def scrub(self) -> None:
        """Removes erased bytes from the database's files, if anything was removed or sealed since the last time."""
        database = self._database
        if not database.value("SELECT residue FROM memory_state"):
            return
        from filelock import FileLock

        with FileLock(database.path.with_name("scrub.lock")):
            with database.transaction():
                if not (residue := database.value("SELECT residue FROM memory_state")):
                    return
                waiting = database.rows("SELECT id, digest FROM purges WHERE finished_at IS NULL")
                log.merge_word_index(database)
            if not database.compact():
                raise BanyanError(
                    "The text is gone from the tables, but not yet from the disk: another program is reading the "
                    "database. An open window finishes this by itself, and so does “banyan retention run”."
                )
            with database.transaction(durable=True):
                database.execute("UPDATE memory_state SET residue = max(residue - ?, 0)", residue)
                for purge_id, digest in waiting:
                    database.update("purges", purge_id, finished_at=now_micros())
                    audit.record(database, USER, "purge.receipt", purge_id, digest)

    def receipts(self) -> list[Receipt]:
        """Returns the receipts, newest first."""
        rows = self._database.rows("SELECT * FROM purges WHERE finished_at IS NOT NULL ORDER BY finished_at DESC")
        return [Receipt(**{**row, "finished_at": from_micros(row["finished_at"])}) for row in rows]

    def _purge_where(self, condition: str, *values: object) -> Receipt:
        purge_id = self.remove(USER, lambda: _select_numbers(self._database, condition, *values))
        if not purge_id:
            raise InputError("There is nothing there to purge.")
        self.scrub()
        return next(receipt for receipt in self.receipts() if receipt.id == purge_id)

    def _erase_copies(self, numbers: list[int]) -> int:
        """Erases the text from all but the database. Returns from how many files it went."""
        database, home = self._database, self._database.path.parent
        ids, quoted = _select_ids(database, numbers), _collect_quotations(database, numbers)
        count = erase_from_projects(database, quoted) + sum(map(quoted.erase_from_file, home.glob("logs/*")))
        rewrite_backups(database, partial(_erase_from_backup, ids, quoted))
        remove_damaged(home, ids)
        return count


def _erase_from_backup(ids: list[str], quoted: Quotations, copy: Database) -> bool:
    numbers = _select_numbers(copy, f"id {IN_JSON}", json.dumps(ids))
    count = erase_from_projects(copy, quoted)
    with copy.transaction():
        count += quoted.erase(copy, quoted.find(copy)) + sum(_erase_rows(copy, USER, numbers, quoted))
    return bool(count)


def _erase_rows(database: Database, caller: Caller, numbers: list[int], quoted: Quotations) -> tuple[int, int, int]:
    """Erases the memories, and their words from the pages and cards made of them. Counts versions, pages and cards."""
    listed = json.dumps(numbers)
    # By its likeness too, so that it does not return when its file is moved.
    for mark in ("place", "likeness"):
        marks = f"SELECT {mark} FROM memories WHERE number {IN_JSON} AND {FOLLOWS_A_FILE}"
        database.execute(f"INSERT OR IGNORE INTO purged_places {marks}", listed)
    made = f"SELECT page_id FROM page_sources WHERE memory_id IN (SELECT id FROM memories WHERE number {IN_JSON})"
    derived = database.rows(
        f"""SELECT number, standing, t.content FROM memories m JOIN memory_texts t ON t.id = m.text
        WHERE (standing != '' OR m.id IN ({made})) AND number NOT {IN_JSON}""",
        *(listed, listed),
    )
    with log.Writer.open(database, caller) as writer:
        redacted = [
            standing
            for number, standing, content in derived
            if _is_readable(database, content) and writer.redact(number, quoted.redact_text)
        ]
        versions = writer.erase(numbers)
    pages = redacted.count("")  # Only a card has a standing.
    return versions, pages, len(redacted) - pages


def _select_numbers(database: Database, condition: str, *values: object) -> list[int]:
    return [row[0] for row in database.rows(f"SELECT number FROM memories WHERE {condition}", *values)]


def _select_ids(database: Database, numbers: list[int]) -> list[str]:
    rows = database.rows(f"SELECT id FROM memories WHERE number {IN_JSON}", json.dumps(numbers))
    return sorted(row["id"] for row in rows)


def _collect_quotations(database: Database, numbers: list[int]) -> Quotations:
    rows = database.execute(f"{log.EVENTS} WHERE e.memory {IN_JSON} AND e.type != 'forget'", json.dumps(numbers))
    return Quotations.of(database.seals.text(row["content"]) for row in rows if _is_readable(database, row["content"]))


def _is_readable(database: Database, content: str | bytes) -> bool:
    return seal_of(content) in (None, *database.seals.keys)
