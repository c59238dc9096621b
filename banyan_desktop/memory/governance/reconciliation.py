"""Compares the memories with their records of provenance, a bounded stretch at a time. It reads no text."""

import sqlite3
import time
from dataclasses import dataclass, field

from banyan_desktop.memory.access.callers import USER
from banyan_desktop.memory.access.namespaces import WIKI
from banyan_desktop.memory.governance import audit
from banyan_desktop.store.database import Database

BATCH_SIZE, MAX_ITEMS = 1000, 100_000
MAX_LISTED = 1000
_NEXT = """SELECT n.number, m.id, m.namespace, p.label FROM (
        SELECT number FROM memories WHERE number > ?1 UNION SELECT memory FROM memory_provenance WHERE memory > ?1
        ORDER BY 1 LIMIT ?2
    ) n LEFT JOIN memories m ON m.number = n.number LEFT JOIN memory_provenance p ON p.memory = n.number
    ORDER BY n.number"""


@dataclass
class ReconcileReport:
    dry_run: bool
    scanned: int = 0
    ungoverned: int = 0
    """Memories with no record of provenance. Unless this is a dry run, they now have one."""
    orphaned: int = 0
    """Records with no memory. Unless this is a dry run, they are now gone."""
    hashes: dict[str, list[str]] = field(default_factory=lambda: {"ungoverned": [], "orphaned": []})
    complete: bool = False

    @property
    def summary(self) -> str:
        found = f"{self.ungoverned:,} without provenance, {self.orphaned:,} records without a memory"
        sentences = [f"Checked {self.scanned:,}: {found}."]
        if self.dry_run:
            sentences.append("Nothing was changed.")
        elif self.ungoverned or self.orphaned:
            sentences.append("All are mended.")
        if not self.complete:
            sentences.append("There is more to check.")
        return " ".join(sentences)


def reconcile(
    database: Database,
    *,
    dry_run: bool = False,
    batch_size: int = BATCH_SIZE,
    max_items: int = MAX_ITEMS,
    items_per_second: int = 0,
    restart: bool = False,
) -> ReconcileReport:
    """Finds and repairs gaps, going on from where the last run stopped. A dry run changes nothing."""
    report = ReconcileReport(dry_run)
    after = 0 if restart else database.value("SELECT reconciled FROM memory_state")
    while report.scanned < max_items and not report.complete:
        size = min(batch_size, max_items - report.scanned)
        with database.reading() if dry_run else database.transaction(durable=True):
            rows = database.rows(_NEXT, after, size + 1)
            rows, report.complete = rows[:size], len(rows) <= size
            ungoverned = [row for row in rows if row["label"] is None]
            orphaned = [row for row in rows if row["id"] is None]
            after = 0 if report.complete else rows[-1]["number"]
            if not dry_run:
                _repair(database, ungoverned, orphaned)
                database.execute("UPDATE memory_state SET reconciled = ?", after)
        report.scanned += len(rows)
        report.ungoverned += len(ungoverned)
        report.orphaned += len(orphaned)
        for kind, found in (("ungoverned", ungoverned), ("orphaned", orphaned)):
            hashes = report.hashes[kind]
            hashes += [audit.fingerprint(row["id"] or str(row["number"])) for row in found[: MAX_LISTED - len(hashes)]]
        if items_per_second and not report.complete:
            time.sleep(len(rows) / items_per_second)
    return report


def _repair(database: Database, ungoverned: list[sqlite3.Row], orphaned: list[sqlite3.Row]) -> None:
    for row in ungoverned:
        label = "manual" if row["namespace"].startswith(WIKI) else "legacy_unknown"
        database.insert("memory_provenance", memory=row["number"], label=label)
    for row in orphaned:
        database.execute("DELETE FROM memory_provenance WHERE memory = ?", row["number"])
    if ungoverned or orphaned:
        audit.record_change(database, USER, "provenance.mended", "", str(len(ungoverned) + len(orphaned)))
