"""The one gate. It says what a caller may reach, from names alone, and is asked again for every operation.

It fails closed: only a grant in force lets a caller in, and a caller of no known kind has none.
"""

import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from itertools import product
from pathlib import Path

from banyan_desktop.memory.access.callers import AGENTS, EVERYONE, MOUNTER, Caller
from banyan_desktop.memory.access.namespaces import LIBRARY, LIBRARY_NAMESPACES, PACK, WIKI, project_namespace
from banyan_desktop.memory.governance.unlocking import sealed_namespaces
from banyan_desktop.memory.records import DEFAULT_NAMESPACE, from_micros, now_micros, storable
from banyan_desktop.store.database import Database

_LAST_CHARACTER = "\U0010ffff"
_PACKS = """SELECT p.namespace, p.valid_until, m.namespace, p.signer = ''
        OR p.signer IN (SELECT key FROM publishers UNION ALL SELECT key FROM certificates WHERE revoked_at IS NULL)
    FROM packs p LEFT JOIN pack_mounts m ON m.pack = p.namespace AND m.enabled ORDER BY m.mounted_at"""


def holds(scope: str, namespace: str) -> bool:
    """Says whether a scope covers the namespace: as itself, as a wiki page above it, or as its pack in any version."""
    return namespace == scope or ((start := _prefix_of(scope)) is not None and namespace.startswith(start))


def is_in_library(namespace: str, source: str) -> bool:
    return bool(source) and namespace in LIBRARY_NAMESPACES


def _prefix_of(scope: str) -> str | None:
    if scope.startswith(WIKI):
        return scope if scope == WIKI else f"{scope}/"
    return f"{scope}@" if scope.startswith(PACK) else None


@dataclass(frozen=True)
class Grant:
    subject: str
    scope: str
    writes: bool = False
    expires_at: datetime | None = None
    own_only: bool = False
    """The client began this namespace, and reaches only what it wrote there."""


@dataclass(frozen=True)
class ReadableSet:
    """A set of memories, told by their namespaces, sources and writers. `covers` and `clause` say the same."""

    scopes: frozenset[str] | None
    """None is every namespace."""
    closed: frozenset[str] = frozenset()
    """Namespaces that are left out whatever the scopes say."""
    withheld: frozenset[str] = frozenset()
    """Sources that are left out."""
    shared: frozenset[str] | None = None
    """The only sources in the library that are not left out. None is all of them."""
    own_only: frozenset[str] = frozenset()
    """Namespaces in which all is left out but what `client` wrote."""
    client: str = ""

    @cached_property
    def _prefixes(self) -> tuple[str, ...]:
        return tuple(filter(None, map(_prefix_of, self.scopes or ())))

    def covers(self, namespace: str, source: str = "", client: str | None = None) -> bool:
        """Says whether such a memory is in the set. With no `client`, the writer is left out of account."""
        inside = self.scopes is None or namespace in self.scopes or namespace.startswith(self._prefixes)
        private = self.shared is not None and is_in_library(namespace, source) and source not in self.shared
        foreign = client is not None and namespace in self.own_only and client != self.client
        return inside and not (private or foreign or namespace in self.closed or source in self.withheld)

    def clause(self, namespace: str, source: str = "", client: str = "") -> tuple[str, list[object]]:
        """Returns an SQL condition over these columns, with its values."""
        clauses, values = ["1"], list[object]()
        if self.scopes is not None:
            ranges = f" OR {namespace} BETWEEN ? AND ?" * len(self._prefixes)
            # An empty list is a constant, for which SQLite finds no plan that uses a named index.
            named = self.scopes or [None]
            clauses.append(f"({namespace} IN ({placeholders(named)}){ranges})")
            values += [*named, *(end for start in self._prefixes for end in (start, start + _LAST_CHARACTER))]
        for column, left_out in ((namespace, self.closed), (source, self.withheld)):
            if column and left_out:
                clauses.append(f"{column} NOT IN ({placeholders(left_out)})")
                values += left_out
        if source and self.shared is not None:
            outside = f"{source} = '' OR {namespace} NOT IN ({placeholders(LIBRARY_NAMESPACES)})"
            clauses.append(f"({outside} OR {source} IN (SELECT value FROM json_each(?)))")
            values += [*LIBRARY_NAMESPACES, json.dumps(list(self.shared))]
        if client and self.own_only:
            clauses.append(f"({namespace} NOT IN ({placeholders(self.own_only)}) OR {client} = ?)")
            values += [*self.own_only, self.client]
        return " AND ".join(clauses), values


@dataclass(frozen=True)
class Access:
    caller: Caller
    grants: tuple[Grant, ...]
    lapsed: tuple[Grant, ...]
    closed: Mapping[str, str]
    """Namespaces that are not served, each with why."""
    withheld: Mapping[str, str] = field(default_factory=dict)
    """Sources that are not served, each with why."""
    mounts: tuple[tuple[str, str], ...] = ()
    """The packs in use: where each is mounted, and the namespace of its records."""

    @cached_property
    def reach(self) -> ReadableSet:
        whole = ReadableSet(None, frozenset(self.closed), frozenset(self.withheld))
        if not self.caller.is_user:
            scopes = {grant.scope for grant in self.grants}
            library = {scope for scope in scopes if scope.startswith(LIBRARY)}
            shared = frozenset(scope.removeprefix(LIBRARY) for scope in library)
            own_only = frozenset(grant.scope for grant in self.grants if grant.own_only)
            whole = replace(
                whole,
                scopes=self._with_packs(scopes - library - own_only) | own_only,
                shared=None if self.caller.reads_library or LIBRARY in library else shared,
                own_only=own_only,
                client=self.caller.subject,
            )
        return self._narrow(whole, self.caller.within)

    def within(self, namespaces: Iterable[str]) -> ReadableSet:
        """Narrows the reach to these namespaces. Blank names are ignored, and with none left it is the whole reach."""
        return self._narrow(self.reach, [name for namespace in namespaces if (name := storable(namespace).strip())])

    def may_write(self, namespace: str) -> bool:
        if namespace.startswith(PACK):
            return self.caller == MOUNTER
        if namespace.startswith(LIBRARY):
            return False
        granted = self.caller.is_user or any(one.writes and holds(one.scope, namespace) for one in self.grants)
        return granted and self.reach.covers(namespace)

    def shown_namespace(self, namespace: str, asked: Iterable[str]) -> str:
        """Returns the namespace to show. For a pack's records, that is where the caller knows it to be mounted."""
        places = [place for place, pack in self.mounts if pack == namespace and self.reach.covers(place)]
        return next((place for place in (*asked, *places) if place in places), namespace)

    def _with_packs(self, scopes: Iterable[str]) -> frozenset[str]:
        scopes = frozenset(scopes)
        return scopes | {pack for place, pack in self.mounts if place in scopes}

    def _narrow(self, reach: ReadableSet, asked: Iterable[str]) -> ReadableSet:
        wanted = frozenset(asked)
        if not wanted:
            return reach
        # Naming a namespace that the caller cannot read must not tell which packs are mounted there.
        wanted |= self._with_packs(filter(reach.covers, wanted))
        if reach.scopes is None:
            return replace(reach, scopes=wanted)
        pairs = list(product(wanted, reach.scopes))
        inner = {one for one, other in pairs if holds(other, one)}
        inner |= {other for one, other in pairs if holds(one, other)}
        return replace(reach, scopes=frozenset(inner))


def access_of(database: Database, caller: Caller) -> Access:
    now = now_micros()
    locked = "It is sealed, and its key is not at hand."
    closed = {namespace: locked for namespace, seal in sealed_namespaces(database).items() if not seal}
    mounts = []
    packs = [] if caller == MOUNTER else database.rows(_PACKS)
    for pack, valid_until, place, trusted in packs:
        if place is None:
            closed[pack] = "This version of the pack is not in use."
        elif not caller.is_user and valid_until is not None and valid_until <= now:
            closed[pack] = "The pack has expired."
        elif not caller.is_user and not trusted:
            closed[pack] = "The pack's publisher is no longer trusted."
        else:
            mounts.append((place, pack))
    if caller.is_user:
        return Access(caller, (), (), closed, mounts=tuple(mounts))
    grants, moment = _grants_of(database, caller), from_micros(now)
    lapsed = tuple(grant for grant in grants if grant.expires_at and grant.expires_at <= moment)
    in_force = tuple(grant for grant in grants if grant not in lapsed)
    return Access(caller, in_force, lapsed, closed, withheld_sources(database), tuple(mounts))


def withheld_sources(database: Database) -> dict[str, str]:
    withheld: dict[str, str] = dict(map(tuple, database.rows("SELECT path, reason FROM withheld_sources")))
    for path, expires_at in database.rows("SELECT path, expires_at FROM memory_folders"):
        if expires_at is not None and expires_at <= now_micros():
            withheld[path] = "The link to its folder has expired."
        elif not (os.path.isdir(path) and os.access(path, os.R_OK | os.X_OK)):
            withheld[path] = "Its folder cannot be reached."
    return withheld


def load_grants(database: Database, condition: str = "1", *values: object) -> list[Grant]:
    rows = database.rows(f"SELECT * FROM grants WHERE {condition}", *values)
    return [
        Grant(who, scope, bool(writes), end if end is None else from_micros(end), bool(own_only))
        for who, scope, writes, end, own_only in rows
    ]


def _grants_of(database: Database, caller: Caller) -> list[Grant]:
    subject = caller.subject
    if caller.is_client:
        is_new = not database.row("SELECT 1 FROM clients WHERE subject = ?", subject)
        first = [Grant(subject, DEFAULT_NAMESPACE, True)] if is_new else []
        return load_grants(database, "subject IN (?, ?)", EVERYONE, subject) + first
    kind, _, folder = subject.partition(":")
    if kind != AGENTS:
        return []
    own = [Grant(subject, project_namespace(Path(folder)), True)] if folder else []
    return own + load_grants(database, "subject IN (?, ?, ?)", EVERYONE, AGENTS, subject)


def placeholders(values: Iterable[object]) -> str:
    """Returns an SQL placeholder for each value."""
    return ", ".join("?" for _ in values)
