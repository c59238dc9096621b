"""Use cases for pages, as one caller sees them. Versions, comparing and restoring are those of any memory."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from banyan_desktop.errors import InputError
from banyan_desktop.memory.access.gate import holds
from banyan_desktop.memory.access.namespaces import WIKI, namespace_label
from banyan_desktop.memory.governance import audit
from banyan_desktop.memory.governance.unlocking import sealed_namespaces
from banyan_desktop.memory.records import Draft, Filters, Memory, UnknownMemoryError, folded, to_micros
from banyan_desktop.memory.store import MemoryStore
from banyan_desktop.memory.wiki.paths import Directory, leaf, match_case, page_path, path_of, replace_links
from banyan_desktop.store.database import Database

MAX_SOURCES = 500
ANY = "*"
SourceState = Literal["current", "changed", "forgotten", "gone"]


class UnknownPageError(InputError):
    def __init__(self, path: str) -> None:
        super().__init__(f"There is no page “{path}”.")


class PageConflictError(InputError):
    """The page is not as the writer last saw it."""


@dataclass(frozen=True)
class PageSource:
    memory_id: str
    version: int
    state: SourceState
    opening: str


def etag_of(page: Memory) -> str:
    """Returns a strong ETag: it differs after every change, and is never used again."""
    return f'"{hashlib.sha256(f"{page.id}/{page.version}/{to_micros(page.updated_at)}".encode()).hexdigest()[:20]}"'


class Wiki:
    def __init__(self, database: Database, store: MemoryStore) -> None:
        self._database, self._store = database, store

    def paths(self) -> dict[str, str]:
        """Returns each page's id by its path, in the order of a tree."""
        found = {path_of(namespace): page_id for page_id, namespace in self._store.places(Filters(namespaces=(WIKI,)))}
        return dict(sorted(found.items(), key=lambda item: folded(item[0]).split("/")))

    def find(self, path: str) -> Memory | None:
        """Finds a page by its path, in any case."""
        return next(iter(self._store.labelled("page", [folded(page_path(path))])), None)

    def get(self, path: str) -> Memory:
        if page := self.find(path):
            return page
        raise UnknownPageError(page_path(path))

    def follow(self, target: str, linked_from: str = "") -> str | None:
        return Directory(self.paths()).resolve(target, linked_from)

    def write(self, path: str, content: str, etag: str | None = None) -> Memory:
        """Saves a page. `etag` is that of the version that was edited, `*` for any, or None for a new page."""
        with self._database.transaction(durable=True):
            page = self.find(path)
            if page is None and etag in (None, ANY):
                return self._store.add(
                    Draft(content=content, namespace=WIKI + match_case(page_path(path), self.paths()))
                )
            return self._store.change(self._get_unchanged(path, etag).id, content=content)

    def delete(self, path: str, etag: str = ANY) -> Memory:
        """Forgets a page, so that it can be brought back. Pages below it stay."""
        with self._database.transaction(durable=True):
            page = self._get_unchanged(path, etag)
            self._store.forget(page.id, "The page was deleted.")
        return page

    def move(self, old: str, new: str) -> tuple[str, int]:
        """Moves a page or folder with all below it. Returns its new path, and how many pages' links were rewritten."""
        with self._database.transaction(durable=True):
            before = self.paths()
            old, new = match_case(page_path(old), before), page_path(new)
            # What moves has no say, or a name could never change its case.
            new = match_case(new, [path for path in before if not holds(WIKI + old, WIKI + path)])
            moves = {path: new + path.removeprefix(old) for path in before if holds(WIKI + old, WIKI + path)}
            if not moves:
                raise UnknownPageError(old)
            if folded(new).startswith(f"{folded(old)}/"):
                raise InputError(f"“{old}” cannot be moved into itself.")
            then, now = Directory(before), Directory(moves.get(path, path) for path in before)
            names = {folded(leaf(path)) for pair in moves.items() for path in pair}
            linking = [page for page in self._store.labelled("link", list(names)) if page.namespace.startswith(WIKI)]
            affected = {path_of(page.namespace): page for page in linking}
            affected |= {path: self._store.get(before[path]) for path in moves}
            rewritten = 0
            # When a folder moves up, a page may take the place of one that was above it.
            for path, page in sorted(affected.items(), key=lambda item: item[0].count("/")):
                content = _relink(page.content, path, moves, then, now)
                if content != page.content:
                    rewritten += 1
                self._store.change(page.id, content=content, namespace=WIKI + moves.get(path, path), client=page.client)
            if self._store.caller.is_user and self._store.count(Filters(namespaces=(WIKI + new,))) == len(moves):
                self._move_rules(WIKI + old, WIKI + new)
        return new, rewritten

    def links(self, page: Memory) -> dict[str, str | None]:
        """Returns where each link leads. A page that the caller may not read is as one that does not exist."""
        directory = Directory(self.paths())
        return {target: directory.resolve(target, path_of(page.namespace)) for target in page.links}

    def backlinks(self, page: Memory) -> list[str]:
        directory, path = Directory(self.paths()), path_of(page.namespace)
        return sorted(
            origin
            for other in self._store.labelled("link", [folded(leaf(path))])
            if other.namespace.startswith(WIKI) and (origin := path_of(other.namespace)) != path
            if any(directory.resolve(target, origin) == path for target in other.links)
        )

    def compose(self, path: str, memory_ids: list[str]) -> Memory:
        """Makes a page of these memories, or adds them to one. It remembers the versions that it took."""
        if not 0 < len(memory_ids) <= MAX_SOURCES:
            raise InputError(f"A page is made from 1 to {MAX_SOURCES} memories at a time.")
        with self._database.transaction(durable=True):
            memories = {memory.id: memory for memory in map(self._store.get, memory_ids)}
            page = self.find(path)
            if page and page.id in memories:
                raise InputError("A page cannot be made from itself.")
            parts = [page.content.rstrip()] if page else []
            for memory in memories.values():
                if memory.namespace in sealed_namespaces(self._database):
                    raise InputError(f"{namespace_label(memory.namespace)} is sealed, and a page is not encrypted.")
                if memory.title and not memory.content.lstrip().startswith("#"):
                    parts.append(f"## {memory.title}")
                parts.append(memory.content.strip())
            made = self.write(path, "\n\n".join(parts) + "\n", ANY)
            self._database.execute_many(
                "INSERT OR REPLACE INTO page_sources VALUES (?, ?, ?)",
                [(made.id, memory.id, memory.version) for memory in memories.values()],
            )
            if page is None:
                number = self._database.value("SELECT number FROM memories WHERE id = ?", made.id)
                self._database.execute("UPDATE memory_provenance SET label = 'derived' WHERE memory = ?", number)
        return made

    def sources(self, page_id: str) -> list[PageSource]:
        """Lists what a page was made from. Only the user learns of sources that they cannot read."""
        sql = "SELECT memory_id, version FROM page_sources WHERE page_id = ? ORDER BY rowid"
        found = [self._source(memory_id, version) for memory_id, version in self._database.rows(sql, page_id)]
        return [one for one in found if self._store.caller.is_user or one.state in ("current", "changed")]

    def outdated(self) -> set[str]:
        """Returns the ids of the pages with a source that has changed or gone."""
        rows = self._database.rows(
            """SELECT DISTINCT page_id FROM page_sources s LEFT JOIN memories m ON m.id = s.memory_id
            WHERE m.version IS NOT s.version"""
        )
        return {page_id for (page_id,) in rows if any(one.state != "current" for one in self.sources(page_id))}

    def confirm(self, path: str) -> None:
        """Records the writer's word that the page holds for its sources as they are now."""
        with self._database.transaction(durable=True):
            page = self.get(path)
            self._store.require_writable(page.namespace)
            for source in self.sources(page.id):
                row, key = "WHERE page_id = ? AND memory_id = ?", (page.id, source.memory_id)
                if source.state == "changed":
                    latest = self._store.get(source.memory_id).version
                    self._database.execute(f"UPDATE page_sources SET version = ? {row}", latest, *key)
                elif source.state != "current":
                    self._database.execute(f"DELETE FROM page_sources {row}", *key)
            audit.record_change(self._database, self._store.caller, "page.confirmed", page.namespace)

    def _source(self, memory_id: str, version: int) -> PageSource:
        try:
            taken = self._store.version(memory_id, version)
        except InputError:
            return PageSource(memory_id, version, "gone", "")
        state: SourceState = "forgotten"
        with suppress(UnknownMemoryError):
            state = "current" if self._store.get(memory_id).content == taken.content else "changed"
        return PageSource(memory_id, version, state, taken.title or taken.content[:200])

    def _get_unchanged(self, path: str, etag: str | None) -> Memory:
        page = self.find(path)
        if page is None:
            if etag == ANY:
                raise UnknownPageError(page_path(path))
            raise PageConflictError(f"“{page_path(path)}” was moved or deleted since you read it. Nothing was saved.")
        if etag is None:
            raise PageConflictError(f"There is a page “{path_of(page.namespace)}” already. Nothing was saved.")
        if etag != ANY and etag.strip().strip('"') != etag_of(page).strip('"'):
            raise PageConflictError(f"“{path_of(page.namespace)}” was changed since you read it. Nothing was saved.")
        return page

    def _move_rules(self, old: str, new: str) -> None:
        """Moves grants and retention rules with their pages. Not for a move that would put other pages under them."""
        for table, column in (("grants", "scope"), ("retention_rules", "namespace")):
            self._database.execute(
                f"""UPDATE OR IGNORE {table} SET {column} = ?2 || substr({column}, length(?1) + 1)
                WHERE {column} = ?1 OR substr({column}, 1, length(?1) + 1) = ?1 || '/'""",
                *(old, new),
            )
        audit.record_change(self._database, self._store.caller, "page.moved", old, audit.fingerprint(new))


def _relink(content: str, path: str, moves: dict[str, str], then: Directory, now: Directory) -> str:
    """Rewrites links so that each leads to the page that it led to."""
    here = moves.get(path, path)

    def rewrite(target: str, rest: str) -> str:
        led_to = then.resolve(target, path)
        if led_to and now.resolve(target, here) != (wanted := moves.get(led_to, led_to)):
            target = now.shortest(wanted, here)
        return f"[[{target}{rest}]]"

    return replace_links(content, rewrite)
