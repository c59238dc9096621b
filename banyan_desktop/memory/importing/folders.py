"""The list of linked folders. None lies inside another, so each file has one owner."""

import zlib
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from banyan_desktop.errors import InputError
from banyan_desktop.memory.access.namespaces import LIBRARY, PACK, WIKI
from banyan_desktop.memory.governance import audit
from banyan_desktop.memory.importing.report import LinkedFolder
from banyan_desktop.memory.records import DEFAULT_NAMESPACE, from_micros, storable, to_micros
from banyan_desktop.memory.store import MemoryStore
from banyan_desktop.store.database import Database

if TYPE_CHECKING:
    from filelock import BaseFileLock

UNLINKED, NARROWED = "Its folder was unlinked.", "Its folder was narrowed to a part that it is not in."


def linked_folders(database: Database, store: MemoryStore) -> list[LinkedFolder]:
    reach = store.access().reach
    return [folder for folder in _load_folders(database) if reach.covers(folder.namespace)]


def link(
    database: Database, store: MemoryStore, folder: Path, namespace: str | None, expires_at: datetime | None
) -> LinkedFolder:
    """Links a folder. Linking it again sets its expiry anew."""
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder.")
    if storable(str(folder)) != str(folder):
        raise InputError(f"The name of {storable(str(folder))} is not valid text. Rename it to link it.")
    namespace = importable(namespace)
    with database.transaction(durable=True):
        for other in _load_folders(database):
            if other.path == folder and namespace in ("", other.namespace):
                namespace = other.namespace
            elif folder.is_relative_to(other.path) or other.path.is_relative_to(folder):
                raise InputError(f"{other.path} is already linked, to “{other.namespace}”. Unlink it first.")
        linked = LinkedFolder(folder, store.require_writable(namespace or DEFAULT_NAMESPACE), "", expires_at)
        database.execute(
            """INSERT INTO memory_folders (path, namespace, expires_at) VALUES (?, ?, ?3)
            ON CONFLICT DO UPDATE SET expires_at = ?3""",
            *(str(folder), linked.namespace, expires_at and to_micros(expires_at)),
        )
        database.execute("DELETE FROM withheld_sources WHERE path = ?", str(folder))
        audit.record_change(database, store.caller, "source.linked", str(folder))
    return linked


def unlink(database: Database, store: MemoryStore, folder: Path, *, forget: bool) -> int:
    _withhold(database, store, folder, UNLINKED)
    if not forget:
        return 0
    with sync_lock(database, folder):
        return store.forget_missing(str(folder), store.locations(str(folder)), set())


def narrow(database: Database, store: MemoryStore, part: Path) -> LinkedFolder:
    """Links this part of a linked folder in place of the whole. The next sync takes over the memories inside it."""
    with database.transaction(durable=True):
        whole = next((one for one in linked_folders(database, store) if one.path in part.parents), None)
        if whole is None:
            raise InputError(f"{part} is not inside a linked folder.")
        _withhold(database, store, whole.path, NARROWED)
        database.execute(
            "INSERT OR IGNORE INTO grants SELECT subject, ?, 0, expires_at, 0 FROM grants WHERE scope = ?",
            *(f"{LIBRARY}{part}", f"{LIBRARY}{whole.path}"),
        )
        return link(database, store, part, whole.namespace, whole.expires_at)


def importable(namespace: str | None) -> str:
    namespace = storable(namespace or "").strip()
    if namespace.startswith((WIKI, PACK)):
        raise InputError(f"Nothing can be imported into “{namespace}”: that names a page or a pack.")
    if namespace.startswith(LIBRARY):
        raise InputError(f"“{namespace}” is no namespace. Name none, and the import goes to your library.")
    return namespace


def _withhold(database: Database, store: MemoryStore, folder: Path, reason: str) -> None:
    with database.transaction(durable=True):
        if folder not in [linked.path for linked in linked_folders(database, store)]:
            raise InputError(f"{folder} is not linked.")
        database.execute("DELETE FROM memory_folders WHERE path = ?", str(folder))
        database.execute("INSERT OR REPLACE INTO withheld_sources VALUES (?, ?)", str(folder), reason)
        audit.record_change(database, store.caller, "source.withheld", str(folder))


def _load_folders(database: Database) -> list[LinkedFolder]:
    rows = database.rows("SELECT path, namespace, problem, expires_at FROM memory_folders ORDER BY path")
    return [LinkedFolder(Path(path), name, problem, end and from_micros(end)) for path, name, problem, end in rows]


def is_linked(database: Database, folder: LinkedFolder) -> bool:
    sql = "SELECT 1 FROM memory_folders WHERE path = ? AND namespace = ?"
    return database.row(sql, str(folder.path), folder.namespace) is not None


def sync_lock(database: Database, folder: Path) -> "BaseFileLock":
    """Returns a folder's lock. Without it, a file that another process had just imported would pass for deleted."""
    from filelock import FileLock

    return FileLock(database.path.with_name(f"folder-{zlib.crc32(bytes(folder)):08x}.lock"))
