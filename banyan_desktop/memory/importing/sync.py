"""Makes memory follow a linked folder, never the reverse. What cannot be read is not taken for deleted."""

import threading
from pathlib import PurePosixPath

from filelock import Timeout

from banyan_desktop.memory.importing import ocr
from banyan_desktop.memory.importing.folders import is_linked, sync_lock
from banyan_desktop.memory.importing.importer import Importer
from banyan_desktop.memory.importing.moves import Moves
from banyan_desktop.memory.importing.report import ImportReport, LinkedFolder
from banyan_desktop.memory.records import OnProgress, storable
from banyan_desktop.memory.store import MemoryStore
from banyan_desktop.store.database import Database

_EMPTY = "It is empty, like the place of a drive that is away. If you deleted its notes, unlink it and forget them."


def sync(
    database: Database,
    store: MemoryStore,
    folder: LinkedFolder,
    progress: OnProgress,
    cancel: threading.Event,
    *,
    every_file: bool = False,
) -> ImportReport:
    """Imports a linked folder's changes. With `every_file`, the report also names unchanged files with no memory."""
    try:
        with sync_lock(database, folder.path).acquire(cancel_check=cancel.is_set):
            if not is_linked(database, folder):
                return ImportReport()
            importer = Importer(store, folder.namespace, progress, cancel, linked=True)
            return _apply_changes(database, store, folder, importer, cancel, every_file)
    except Timeout:
        return ImportReport(cancelled=True)


def _apply_changes(
    database: Database,
    store: MemoryStore,
    folder: LinkedFolder,
    importer: Importer,
    cancel: threading.Event,
    every_file: bool,
) -> ImportReport:
    source = str(folder.path)
    rows = database.rows("SELECT location, signature FROM memory_files WHERE folder = ?", source)
    seen = {row["location"]: row["signature"] for row in rows}
    listing = importer.list_files(folder.path)
    # A file is read again once its scans can be.
    reader = "/ocr" if ocr.is_downloaded() else ""
    signatures = {
        name: f"{info.st_size}/{info.st_mtime_ns}/{info.st_ctime_ns}{reader}" for name, info in listing.files.items()
    }
    away = set(map(storable, listing.unreadable | listing.away))
    if len(seen) > 1 and not away and not any(folder.path.iterdir()):
        # The place of a drive that is not mounted is an empty folder.
        away.add(".")
        importer.report_problem(source, _EMPTY)
    importer.moves = Moves(store, source, seen, {storable(name): one for name, one in signatures.items()}, away)
    changed = [name for name, signature in signatures.items() if every_file or seen.get(storable(name)) != signature]
    read, places = {}, set[str]()
    for done, name in enumerate(changed):
        if cancel.is_set() or not is_linked(database, folder):
            break
        importer.report_progress(name, done, len(changed))
        # A file with problems is read again each time, so that they stay reported until they are mended.
        if (found := importer.import_file(folder.path / name, name, source=folder.path)) is not None:
            read[storable(name)] = signatures[name]
            places |= found
    importer.flush()
    present = set(map(storable, signatures))
    untouched = (present - read.keys()) | away | importer.failed | set(map(storable, listing.ignored))
    # A location's parents are the folders above it, and the archive that it may be in.
    revised = {
        location
        for location in store.locations(source)
        if location not in untouched and untouched.isdisjoint(map(str, PurePosixPath(location).parents))
    }
    importer.counts["removed"] += store.forget_missing(source, revised, places)
    report = importer.finish()
    problem = f"{report.errors[0].source}: {report.errors[0].message}" if report.errors else ""
    with database.transaction():
        if database.execute("UPDATE memory_folders SET problem = ? WHERE path = ?", problem, source).rowcount:
            database.execute_many(
                "DELETE FROM memory_files WHERE folder = ? AND location = ?",
                ((source, name) for name in seen.keys() - present if "." not in away),
            )
            database.execute_many(
                "INSERT OR REPLACE INTO memory_files VALUES (?, ?, ?)", ((source, *entry) for entry in read.items())
            )
    return report
