"""A client that names a namespace beyond its grants asks for it thereby. Its answer never shows that it did."""

from contextlib import suppress

from banyan_desktop.errors import InputError
from banyan_desktop.memory.access import grants
from banyan_desktop.memory.access.gate import Access, ReadableSet, holds
from banyan_desktop.memory.access.grants import Grants, subject_label
from banyan_desktop.memory.access.namespaces import LIBRARY, PACK, POOL, WIKI
from banyan_desktop.memory.records import MAX_NAME, storable
from banyan_desktop.store.database import Database
from banyan_desktop.store.journal import Journal
from banyan_desktop.store.request_payloads import LibrarySharing, NamespaceAccess
from banyan_desktop.store.requests import RequestQueue, RequestState

MAX_OPEN, MAX_OPEN_IN_ALL = 10, 100


def ask(database: Database, access: Access, namespace: str, *, write: bool) -> bool:
    """Asks the user, unless they have denied this before. Returns whether a request now waits."""
    caller, scope = access.caller, storable(namespace[:MAX_NAME]).strip()
    if not caller.is_client or not scope or scope.startswith(LIBRARY) or (write and scope.startswith(PACK)):
        return False
    if scope.startswith((POOL, WIKI)):
        # An approval is stored under the name as it resolves.
        with suppress(InputError):
            scope = Grants(database).read_scope(scope)
    if any(holds(one.scope, scope) and (one.writes if write else not one.own_only) for one in access.grants):
        return False
    queue, key = RequestQueue(database, Journal(database)), f"access/{write}/{caller.subject}\n{scope}"
    if earlier := queue.with_key(key):
        return earlier.state == RequestState.OPEN
    if not write and not _holds_anything(database, scope, caller.subject):
        return False
    with database.transaction():
        waiting = [one.subject for one in queue.open_payloads(NamespaceAccess)]
        waiting += [one.subject for one in queue.open_payloads(LibrarySharing)]
        if queue.with_key(key) or waiting.count(caller.subject) >= MAX_OPEN or len(waiting) >= MAX_OPEN_IN_ALL:
            return False
        grants.admit(database, caller)
        who, what = subject_label(caller.subject), Grants(database).label(scope)
        summary = f"May {who} {'read and write' if write else 'read'} {what}?"
        queue.add(NamespaceAccess(caller.subject, scope, write), summary, key=key)
    return True


def _holds_anything(database: Database, scope: str, client: str) -> bool:
    """Tells whether a scope has something that the client did not write."""
    inside, values = ReadableSet(frozenset([scope])).clause("namespace")
    sql = f"""SELECT 1 FROM memories WHERE NOT forgotten AND client != ? AND {inside}
        UNION ALL SELECT 1 FROM pack_mounts WHERE {inside} LIMIT 1"""
    return database.row(sql, client, *values, *values) is not None
