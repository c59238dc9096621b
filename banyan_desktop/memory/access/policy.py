"""Explains the gate's decisions to the user. Nothing here reads a memory's text."""

from dataclasses import dataclass

from banyan_desktop.errors import InputError
from banyan_desktop.memory.access.callers import AGENTS, CLIENT, EVERYONE, RETENTION, USER, Caller
from banyan_desktop.memory.access.gate import Access, Grant, access_of, holds, is_in_library
from banyan_desktop.memory.access.grants import Grants, is_in_use, subject_label
from banyan_desktop.memory.access.namespaces import LIBRARY, PACK, WIKI, project_of
from banyan_desktop.memory.card import SHOWN
from banyan_desktop.memory.governance import audit
from banyan_desktop.memory.records import UnknownMemoryError, normalize_id
from banyan_desktop.memory.store import FOLLOWS_A_FILE
from banyan_desktop.store.database import Database
from banyan_desktop.text import capitalised

PROVENANCE = {
    "manual": "Written by hand",
    "imported": "Imported",
    "learnt": "Learnt from finished work",
    "client": "Written by an outside client",
    "pack": "From a pack",
    "derived": "Made from memories",
    "legacy_unknown": "Not known: it is older than the audit log",
    "": "Not recorded: it is older than the audit log",
}


@dataclass(frozen=True)
class AccessDecision:
    allowed: bool
    reason: str
    record: int
    """The number of its audit record."""


@dataclass(frozen=True)
class MemoryGovernance:
    place: str
    """The label of its namespace."""
    lifecycle: str
    """`in use`, `forgotten`, `archived`, or the standing of a card that is not served."""
    provenance: str
    sealed: bool
    readers: tuple[str, ...]
    """Subjects, besides the user."""
    withheld: str
    """Why nobody else gets it, if that is so whatever the grants."""
    in_library: bool
    linked: bool
    """It follows a file in a linked folder, and is changed there."""


class Policy:
    def __init__(self, database: Database) -> None:
        self._database, self._grants = database, Grants(database)

    def evaluate(self, who: str, *, memory_id: str = "", namespace: str = "", write: bool = False) -> AccessDecision:
        """Decides whether a caller may read or write, and returns only once the audit record is on disk."""
        if bool(memory_id) == bool(namespace):
            raise InputError("Ask about either one memory or one namespace.")
        caller = USER if who.strip() == USER.subject else _caller(self._grants.read_subject(who))
        client: str | None = None
        if memory_id:
            namespace, source, client = self._locate(memory_id)
        else:
            namespace, source = self._grants.read_scope(namespace), ""
        allowed, reason = self._explain(access_of(self._database, caller), namespace, source, client, write)
        with self._database.transaction(durable=True):
            action, verdict = "write" if write else "read", "allow" if allowed else "deny"
            detail = f"{audit.fingerprint(caller.subject)} {action} {verdict}"
            target = normalize_id(memory_id) or audit.fingerprint(namespace)
            number = audit.record(self._database, USER, "policy.evaluated", target, detail)
        return AccessDecision(allowed, reason, number)

    def of_memory(self, memory_id: str) -> MemoryGovernance:
        database = self._database
        namespace, source, client = self._locate(memory_id)
        memory_id = normalize_id(memory_id)
        places = [namespace, *(place for place, pack in access_of(database, USER).mounts if pack == namespace)]
        subjects = [AGENTS, *(Caller.agents_of(project).subject for place in places if (project := project_of(place)))]
        subjects += [
            grant.subject
            for grant in self._grants.listed()
            if grant.subject != EVERYONE
            and (grant.scope in (LIBRARY, LIBRARY + source) or any(holds(grant.scope, one) for one in places))
        ]
        # A client with no name stands for any that has yet to connect.
        accesses = [access_of(database, _caller(subject)) for subject in dict.fromkeys([*subjects, CLIENT])]
        readers = [access.caller.subject for access in accesses if access.reach.covers(namespace, source, client)]
        label = "SELECT label FROM memory_provenance JOIN memories ON number = memory WHERE id = ?"
        forgotten, standing, by = database.rows(
            """SELECT m.forgotten, m.standing, e.caller FROM memories m
            JOIN memory_events e ON e.memory = m.number AND e.version = m.version WHERE m.id = ?""",
            memory_id,
        )[0]
        if forgotten:
            lifecycle = "archived" if by == RETENTION.name else "forgotten"
        else:
            lifecycle = "in use" if standing in SHOWN else standing
        return MemoryGovernance(
            place=self._grants.label(namespace),
            lifecycle=lifecycle,
            provenance=database.value(label, memory_id) or "",
            sealed=bool(database.row("SELECT 1 FROM seals WHERE namespace = ?", namespace)),
            readers=tuple(one for one in readers if AGENTS not in readers or not one.startswith(f"{AGENTS}:")),
            withheld=accesses[0].closed.get(namespace) or accesses[0].withheld.get(source, ""),
            in_library=is_in_library(namespace, source),
            linked=bool(database.row(f"SELECT 1 FROM memories WHERE id = ? AND {FOLLOWS_A_FILE}", memory_id)),
        )

    def _locate(self, memory_id: str) -> tuple[str, str, str]:
        row = self._database.row("SELECT namespace, source, client FROM memories WHERE id = ?", normalize_id(memory_id))
        if row is None:
            raise UnknownMemoryError(memory_id)
        return row["namespace"], row["source"], row["client"]

    def _explain(
        self, access: Access, namespace: str, source: str, client: str | None, write: bool
    ) -> tuple[bool, str]:
        caller = access.caller
        if barred := access.closed.get(namespace) or access.withheld.get(source):
            return False, barred
        if write and namespace.startswith(PACK):
            return False, "A pack can only be read."
        if caller.is_user:
            return True, "You reach everything."
        if access.reach.covers(namespace) and not access.reach.covers(namespace, source):
            return False, f"It is in your library, and is not shared with {subject_label(caller.subject)}."
        if client not in (None, caller.subject) and access.reach.covers(namespace):
            if namespace in access.reach.own_only:
                return False, "In a namespace that it began, a client reaches only what it wrote."
            if write and caller.is_client and not namespace.startswith(WIKI):
                return False, "A client changes only what it wrote."
        places = [namespace, *(place for place, pack in access.mounts if holds(namespace, pack))]

        def covering(grants: tuple[Grant, ...]) -> list[Grant]:
            return [one for one in grants if any(holds(one.scope, place) for place in places)]

        if granted := [grant for grant in covering(access.grants) if grant.writes or not write]:
            return True, f"{self.describe(granted[0])}."
        if write and caller.is_client and not is_in_use(self._database, namespace):
            return True, "Nothing uses this namespace yet, and a client may begin one."
        if reading := covering(access.grants):
            return False, f"{self.describe(reading[0])}, but not write there."
        if lapsed := covering(access.lapsed):
            return False, f"The grant has expired: {self.describe(lapsed[0])}."
        return False, f"No grant to {subject_label(caller.subject)} covers {self._grants.label(namespace)}."

    def describe(self, grant: Grant) -> str:
        who, until = subject_label(grant.subject), grant.expires_at and grant.expires_at.astimezone()
        verb = "read and write" if grant.writes else "read"
        ending = f" until {until:%Y-%m-%d %H:%M}" if until else ""
        part = "its own memories in " if grant.own_only else ""
        return f"{capitalised(who)} may {verb} {part}{self._grants.label(grant.scope)}{ending}"


def describe_readers(governed: MemoryGovernance) -> str:
    names = ["any new outside client" if one == CLIENT else subject_label(one) for one in governed.readers]
    if governed.in_library and not governed.withheld:
        return ", ".join(["You", "the assistant", *names]) + ". It is in your library."
    return ", ".join(["You", *names]) if names else f"Only you. {governed.withheld}".strip()


def _caller(subject: str) -> Caller:
    return Caller(subject, subject)
