"""The list of linked folders. None lies inside another, so each file has one owner."""

import zlib
from pathlib import Path
from typing import TYPE_CHECKING

from banyan_desktop.errors import InputError
from banyan_desktop.memory.records import DEFAULT_NAMESPACE, LinkedFolder, storable
from banyan_desktop.memory.store import MemoryStore
from banyan_desktop.store.database import Database

if TYPE_CHECKING:
    from filelock import BaseFileLock


def linked_folders(database: Database, store: MemoryStore) -> list[LinkedFolder]:
    rows = database.rows("SELECT path, namespace, problem FROM memory_folders ORDER BY path")
    return [LinkedFolder(Path(path), name, problem) for path, name, problem in rows if store.caller.reaches(name)]


def link(database: Database, store: MemoryStore, folder: Path, namespace: str | None) -> LinkedFolder:
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder.")
    if storable(str(folder)) != str(folder):
        raise InputError(f"The name of {storable(str(folder))} is not valid text. Rename it to link it.")
    namespace = storable(namespace or "").strip()
    with database.transaction(durable=True):
        for other in linked_folders(database, store):
            if other.path == folder and namespace in ("", other.namespace):
                return other
            if folder.is_relative_to(other.path) or other.path.is_relative_to(folder):
                raise InputError(f"{other.path} is already linked, to “{other.namespace}”. Unlink it first.")
        linked = LinkedFolder(folder, store.permitted(namespace or DEFAULT_NAMESPACE), "")
        database.insert("memory_folders", path=str(folder), namespace=linked.namespace)
    return linked


def unlink(database: Database, store: MemoryStore, folder: Path, *, forget: bool) -> int:
    with database.transaction(durable=True):
        if folder not in [linked.path for linked in linked_folders(database, store)]:
            raise InputError(f"{folder} is not linked.")
        database.execute("DELETE FROM memory_folders WHERE path = ?", str(folder))
    if not forget:
        return 0
    with turn_to_sync(database, folder):
        return store.retire(str(folder), store.locations(str(folder)), set())


def is_linked(database: Database, folder: LinkedFolder) -> bool:
    sql = "SELECT 1 FROM memory_folders WHERE path = ? AND namespace = ?"
    return database.row(sql, str(folder.path), folder.namespace) is not None


def turn_to_sync(database: Database, folder: Path) -> "BaseFileLock":
    """Without turns, one process would take a file that another had just imported for a deleted one."""
    from filelock import FileLock

    return FileLock(database.path.with_name(f"folder-{zlib.crc32(bytes(folder)):08x}.lock"))
