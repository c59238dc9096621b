"""Changes to who may reach what: grants, clients, pools and withheld sources. Only the user's ways in get one."""

import os
import re
import uuid
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from banyan_desktop.errors import InputError
from banyan_desktop.memory.access import library
from banyan_desktop.memory.access.callers import AGENTS, CLIENT, EVERYONE, USER, Caller
from banyan_desktop.memory.access.gate import Grant, load_grants, withheld_sources
from banyan_desktop.memory.access.namespaces import (
    LIBRARY,
    PACK,
    POOL,
    PRIVATE_NAMESPACE,
    RESERVED,
    USER_NAMESPACE,
    WIKI,
    namespace_label,
)
from banyan_desktop.memory.governance import audit
from banyan_desktop.memory.records import DEFAULT_NAMESPACE, MAX_NAME, from_micros, storable, to_micros
from banyan_desktop.memory.wiki.paths import match_case, page_path, path_of
from banyan_desktop.store.database import Database
from banyan_desktop.text import capitalised

MAX_CLIENTS = 1000
# For one caller.
MAX_GRANTS = 500
POOL_SCOPES = {"personal": "personal", "workspace": "local_workspace", "agent": "agent_session"}
_BY_LABEL = {namespace_label(one): one for one in (DEFAULT_NAMESPACE, USER_NAMESPACE)}
_UNITS = {"m": "minutes", "h": "hours", "d": "days", "w": "weeks"}


@dataclass(frozen=True)
class Client:
    subject: str
    used_at: datetime | None
    grants: tuple[Grant, ...]


@dataclass(frozen=True)
class Pool:
    id: str
    name: str
    scope: str
    owner: str
    members: tuple[str, ...]

    @property
    def namespace(self) -> str:
        return POOL + self.id


def parse_subject(text: str) -> str:
    """Parses a caller: `agents` of every project, `agents:FOLDER` of one, or else the name of an outside client."""
    text = text.strip()
    if not text or text == USER.subject:
        raise InputError("Name an outside client, or agents, or agents:FOLDER. You yourself reach everything.")
    if text.startswith(f"{AGENTS}:"):
        return Caller.agents_of(Path(os.path.expanduser(text.partition(":")[2]))).subject
    return text if text in (AGENTS, EVERYONE) else Caller.client(text.removeprefix(CLIENT)).subject


def subject_label(subject: str) -> str:
    kind, _, name = subject.partition(":")
    if subject == EVERYONE:
        return "all agents and clients"
    if kind == AGENTS:
        return f"agents in {Path(name).name or name}" if name else "agents of every project"
    if subject == CLIENT:
        return "an unnamed client"
    return f"the client {name}" if name else "you"


def parse_expiry(text: str) -> datetime | None:
    """Parses a time from now, such as 7d, or a date. Blank is never."""
    from banyan_desktop.memory.importing.items import parse_time

    span = re.fullmatch(r"(\d{1,4}) *(m|h|d|w|(?:minute|hour|day|week)s?)", text.strip().lower())
    try:
        moment = datetime.now(UTC) + timedelta(**{_UNITS[span[2][0]]: int(span[1])}) if span else parse_time(text)
    except InputError as error:
        raise InputError(
            f"“{text[:60]}” is no time. Write one such as 12h, 7d or 2w, or a date, year first."
        ) from error
    if moment and moment <= datetime.now(UTC):
        raise InputError(f"{text.strip()} is not in the future.")
    return moment


def admit(database: Database, caller: Caller) -> None:
    """Notes a new client, and turns its default into a grant that can be taken away."""
    with database.transaction():
        if database.row("SELECT 1 FROM clients WHERE subject = ?", caller.subject):
            return
        if database.value("SELECT count(*) FROM clients") >= MAX_CLIENTS:
            raise InputError(f"Banyan knows at most {MAX_CLIENTS:,} clients.")
        database.insert("clients", subject=caller.subject)
        database.execute("INSERT OR IGNORE INTO grants VALUES (?, ?, 1, NULL, 0)", caller.subject, DEFAULT_NAMESPACE)
        audit.record(database, caller, "client.admitted")


def last_visit(database: Database) -> int:
    return int(database.value("SELECT coalesce(max(used_at), 0) FROM clients"))


def is_in_use(database: Database, namespace: str) -> bool:
    if namespace in (DEFAULT_NAMESPACE, USER_NAMESPACE, PRIVATE_NAMESPACE) or namespace.startswith(RESERVED):
        return True
    tables = ["memories WHERE NOT forgotten AND", "memories INDEXED BY memories_forgotten WHERE forgotten AND"]
    tables += [f"{table} WHERE" for table in ("seals", "pack_mounts", "memory_folders", "retention_rules")]
    uses = [*(f"SELECT 1 FROM {table} namespace = ?1" for table in tables), "SELECT 1 FROM grants WHERE scope = ?1"]
    return database.row(" UNION ALL ".join(uses) + " LIMIT 1", namespace) is not None


def claim(database: Database, caller: Caller, namespace: str) -> bool:
    """Gives a client the namespace that it begins, for what it writes there itself."""
    if not caller.is_client or is_in_use(database, namespace):
        return False
    _save_grant(database, caller, Grant(caller.subject, namespace, True, own_only=True))
    return True


def _save_grant(database: Database, actor: Caller, grant: Grant) -> None:
    with database.transaction(durable=True):
        if grant.subject.startswith(CLIENT):
            admit(database, Caller.client(grant.subject.removeprefix(CLIENT)))
        others = "SELECT count(*) FROM grants WHERE subject = ? AND scope != ? AND scope NOT GLOB 'library:*'"
        if not grant.scope.startswith(LIBRARY) and database.value(others, grant.subject, grant.scope) >= MAX_GRANTS:
            raise InputError(f"A caller has at most {MAX_GRANTS} grants, counting the namespaces that it began.")
        end = grant.expires_at and to_micros(grant.expires_at)
        database.execute(
            "INSERT OR REPLACE INTO grants VALUES (?, ?, ?, ?, ?)",
            *(grant.subject, grant.scope, grant.writes, end, grant.own_only),
        )
        action = "grant.write" if grant.writes else "grant.read"
        audit.record_change(database, actor, action, grant.scope, audit.fingerprint(grant.subject))


class Grants:
    def __init__(self, database: Database) -> None:
        self._database = database

    def listed(self) -> list[Grant]:
        return load_grants(self._database)

    def grant(self, who: str, scope: str, *, writes: bool = False, expires_at: datetime | None = None) -> Grant:
        grant = Grant(self.read_subject(who), self.read_scope(scope), writes, expires_at)
        if writes and grant.scope.startswith(PACK):
            raise InputError("A pack can only be read.")
        if writes and grant.scope.startswith(LIBRARY):
            raise InputError("The library can only be read.")
        if grant.subject == EVERYONE and not grant.scope.startswith(LIBRARY):
            raise InputError("Only the library can be shared with everyone. Name a client, or agents.")
        _save_grant(self._database, USER, grant)
        return grant

    def widen(self, who: str, scope: str, *, writes: bool, expires_at: datetime | None) -> None:
        """Grants what was asked for, and takes nothing away."""
        found = load_grants(self._database, "subject = ? AND scope = ?", who, scope)
        held = next((one for one in found if not one.expires_at or one.expires_at > datetime.now(UTC)), None)
        if held and held.writes and not held.own_only:
            return
        if held and expires_at and not held.expires_at:
            raise InputError("It has some lasting access there, which a time would end too. Approve or deny it.")
        self.grant(who, scope, writes=writes or bool(held and held.writes), expires_at=expires_at)

    def reinstate(self, grant: Grant) -> None:
        """Gives a revoked grant again, on the same terms."""
        _save_grant(self._database, USER, grant)

    def share(self, who: str, path: Path | None, *, expires_at: datetime | None = None) -> list[Grant]:
        """Lets a caller read the imports at or below the path. With none, it is the library, later imports too."""
        with self._database.transaction(durable=True):
            sources = [""] if path is None else library.sources_at(self._database, path)
            if not sources:
                raise InputError(f"Nothing in your library was imported from {path}. See “banyan memory library”.")
            return [self.grant(who, LIBRARY + source, expires_at=expires_at) for source in sources]

    def unshare(self, who: str, path: Path | None) -> None:
        """Takes back the imports at or below the path. With none, it is all that was shared with the caller.

        If a wider share still lets the caller read some of that, it raises, after taking back the rest.
        """
        subject, chosen, wider = self.read_subject(who), [], []
        holders = (subject, EVERYONE, AGENTS if subject.startswith(AGENTS) else subject)
        with self._database.transaction(durable=True):
            for one in load_grants(self._database, "subject IN (?, ?, ?) AND scope GLOB 'library:*'", *holders):
                source = one.scope.removeprefix(LIBRARY)
                is_inside = path is None or library.is_under(source, path)
                if is_inside and one.subject == subject:
                    chosen.append(self.revoke(subject, one.scope))
                elif is_inside or not source or library.is_under(str(path), Path(source)):
                    wider.append(f"{namespace_label(one.scope)} is shared with {subject_label(one.subject)}")
        if wider:
            said = f"Taken back, but {wider[0]}" if chosen else capitalised(wider[0])
            raise InputError(f"{said}. Take that back {'too' if chosen else 'first'}.")
        if not chosen:
            raise InputError(f"Nothing {'there ' if path else ''}is shared with {subject_label(subject)}.")

    def revoke(self, who: str, scope: str) -> Grant:
        database, subject, scope = self._database, self.read_subject(who), self.read_scope(scope)
        with database.transaction(durable=True):
            if subject.startswith(CLIENT):
                admit(database, Caller.client(subject.removeprefix(CLIENT)))
            found = load_grants(database, "subject = ? AND scope = ?", subject, scope)
            if not found:
                raise InputError(f"There is no grant of {self.label(scope)} to {subject_label(subject)}.")
            database.execute("DELETE FROM grants WHERE subject = ? AND scope = ?", subject, scope)
            audit.record_change(database, USER, "grant.revoked", scope, audit.fingerprint(subject))
        return found[0]

    def read_subject(self, text: str) -> str:
        """Parses a caller as a person types it. An identity may go by its name, unless a client has that."""
        subject = parse_subject(text)
        if not subject.startswith(CLIENT) or self.is_known(subject):
            return subject
        issued = self._database.rows("SELECT DISTINCT nid FROM certificates WHERE revoked_at IS NULL")
        named = [nid for (nid,) in issued if nid.rpartition(":")[2] == subject.removeprefix(CLIENT)]
        return Caller.client(named[0]).subject if len(named) == 1 else subject

    def is_known(self, subject: str) -> bool:
        """Tells whether a caller is no client, or one that has connected or been given something."""
        return not subject.startswith(CLIENT) or bool(
            self._database.row("SELECT 1 FROM clients WHERE subject = ?", subject)
        )

    def read_scope(self, text: str) -> str:
        """Parses a scope as a person types it. A pool may go by its name, and a namespace by its label."""
        scope = storable(text).strip()
        if not scope or len(scope) > MAX_NAME:
            raise InputError("Name a namespace, or wiki:, wiki:PATH, pack:ID or pool:NAME.")
        if scope.startswith(LIBRARY):
            # A file's name may end in a space.
            return storable(text).lstrip()
        if (named := _BY_LABEL.get(scope)) and not is_in_use(self._database, scope):
            return named
        if scope.startswith(POOL):
            return self.pool(scope).namespace
        if scope.startswith(WIKI):
            scope = WIKI + (page_path(path) if (path := scope.removeprefix(WIKI).strip("/ ")) else "")
            if scope != WIKI and not load_grants(self._database, "scope = ?", scope):
                pages = "SELECT substr(namespace, 6) FROM memories WHERE NOT forgotten AND namespace GLOB 'wiki:*'"
                return WIKI + match_case(path_of(scope), [row[0] for row in self._database.rows(pages)])
        return scope

    def label(self, scope: str) -> str:
        name = self._database.value("SELECT name FROM pools WHERE ? = 'pool:' || id", scope)
        return f"Pool: {name}" if name else namespace_label(scope)

    def clients(self) -> list[Client]:
        grants = self.listed()
        return [
            Client(subject, used and from_micros(used), tuple(one for one in grants if one.subject == subject))
            for subject, used in self._database.rows("SELECT subject, used_at FROM clients")
        ]

    def pools(self) -> list[Pool]:
        grants = self.listed()
        return [
            Pool(**row, members=tuple(one.subject for one in grants if one.scope == POOL + row["id"]))
            for row in self._database.rows("SELECT * FROM pools ORDER BY name")
        ]

    def pool(self, reference: str) -> Pool:
        reference = reference.strip().removeprefix(POOL)
        for pool in self.pools():
            if reference in (pool.id, pool.name):
                return pool
        raise InputError(f"There is no pool “{reference}”.")

    def create_pool(self, name: str, scope: str = "workspace", owner: str = "") -> Pool:
        name = storable(name).strip()
        if not name or len(name) > MAX_NAME:
            raise InputError("A pool needs a name.")
        with self._database.transaction(durable=True):
            if any(pool.name == name for pool in self.pools()):
                raise InputError(f"There is a pool “{name}” already.")
            pool_id = uuid.uuid4().hex
            self._database.insert("pools", id=pool_id, name=name, scope=POOL_SCOPES[scope], owner=owner or USER.name)
            audit.record_change(self._database, USER, "pool.created", POOL + pool_id)
            if owner and owner != USER.name:
                self.grant(owner, POOL + pool_id, writes=True)
        return self.pool(pool_id)

    def adopt_pool(self, pool: Pool) -> None:
        """Adds a pool from another program, under the same id. One that is here already keeps its members."""
        with self._database.transaction(durable=True):
            known = self.pools()
            if any(one.id == pool.id for one in known):
                return
            name = f"{pool.name} ({pool.id})" if any(one.name == pool.name for one in known) else pool.name
            self._database.insert("pools", id=pool.id, name=name, scope=pool.scope, owner=pool.owner)
            audit.record_change(self._database, USER, "pool.created", pool.namespace)
            for member in pool.members:
                _save_grant(self._database, USER, Grant(Caller.client(member).subject, pool.namespace, True))

    def withheld(self) -> dict[str, str]:
        """Returns the folders whose memories only the user gets, each with why."""
        return withheld_sources(self._database)

    def stop_withholding(self, folder: Path) -> None:
        """Stops withholding a folder that was unlinked or narrowed."""
        with self._database.transaction(durable=True):
            if not self._database.execute("DELETE FROM withheld_sources WHERE path = ?", str(folder)).rowcount:
                raise InputError(f"{folder} was not unlinked or narrowed. A link that has lapsed is mended by linking.")
            audit.record_change(self._database, USER, "source.served", str(folder))
