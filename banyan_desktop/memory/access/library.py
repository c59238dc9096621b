"""The user's library: what was imported or linked into General or About me, told by its sources."""

from dataclasses import dataclass
from pathlib import Path

from banyan_desktop.memory.access.gate import load_grants
from banyan_desktop.memory.access.namespaces import LIBRARY
from banyan_desktop.memory.records import now_micros, storable, to_micros
from banyan_desktop.store.database import Database

# Spelt as the index is, or SQLite would not use it.
ROWS = """memories INDEXED BY memories_in_library
    WHERE NOT forgotten AND source != '' AND namespace IN ('default', 'user')"""


@dataclass(frozen=True)
class Import:
    source: str
    memories: int
    shared_with: tuple[str, ...]
    """Subjects."""


def sources(database: Database) -> list[str]:
    """Lists them in order. It steps from one to the next, so it costs the same however many memories each has."""
    rows = database.rows(
        f"""WITH RECURSIVE found (name) AS (
            SELECT (SELECT source FROM {ROWS} ORDER BY source LIMIT 1)
            UNION ALL SELECT (SELECT source FROM {ROWS} AND source > name ORDER BY source LIMIT 1)
            FROM found WHERE name IS NOT NULL
        ) SELECT name FROM found WHERE name IS NOT NULL"""
    )
    return [name for (name,) in rows]


def sources_at(database: Database, path: Path) -> list[str]:
    """Lists those at or below the path, with any linked folder that is still empty."""
    linked = (row[0] for row in database.rows("SELECT path FROM memory_folders WHERE namespace IN ('default', 'user')"))
    return sorted(source for source in {*sources(database), *linked} if is_under(source, path))


def is_under(source: str, path: Path) -> bool:
    return Path(source).is_relative_to(storable(str(path)))


def imports(database: Database) -> list[Import]:
    readers: dict[str, list[str]] = {"": []}
    for grant in load_grants(database, "scope GLOB 'library:*'"):
        if grant.expires_at is None or to_micros(grant.expires_at) > now_micros():
            readers.setdefault(grant.scope.removeprefix(LIBRARY), []).append(grant.subject)
    return [
        Import(source, count, tuple(sorted({*readers[""], *readers.get(source, ())})))
        for source, count in database.rows(f"SELECT source, count(*) FROM {ROWS} GROUP BY source")
    ]
