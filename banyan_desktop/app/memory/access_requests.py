"""A client that names a namespace beyond its grants asks for it thereby. Its answer never shows that it did."""

from banyan_desktop.memory.access import grants
from banyan_desktop.memory.access.gate import Access, Reach, holds
from banyan_desktop.memory.access.grants import Grants, subject_label
from banyan_desktop.memory.access.namespaces import LIBRARY, PACK
from banyan_desktop.memory.records import MAX_NAME, storable
from banyan_desktop.store.database import Database
from banyan_desktop.store.journal import Journal
from banyan_desktop.store.request_payloads import LibrarySharing, NamespaceAccess
from banyan_desktop.store.requests import RequestQueue, RequestState

MAX_OPEN, MAX_OPEN_IN_ALL = 10, 100


def ask(database: Database, access: Access, namespace: str, *, write: bool) -> bool:
    """Asks the user, unless they have denied this before. Returns whether a request now waits."""
    caller, scope = access.caller, storable(namespace[:MAX_NAME]).strip()
    granted = any(holds(one.scope, scope) and (one.writes or not write) for one in access.grants)
    if not caller.is_client or not scope or granted or (write and scope.startswith(PACK)):
        return False
    if scope.startswith(LIBRARY):
        return False
    queue, key = RequestQueue(database, Journal(database)), f"access/{write}/{caller.subject}\n{scope}"
    if earlier := queue.with_key(key):
        return earlier.state == RequestState.OPEN
    if not write and not _holds_anything(database, scope):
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


def _holds_anything(database: Database, scope: str) -> bool:
    inside, values = Reach(frozenset([scope])).clause("namespace")
    sql = f"SELECT 1 FROM memories WHERE NOT forgotten AND {inside} UNION ALL SELECT 1 FROM pack_mounts WHERE {inside}"
    return database.row(f"{sql} LIMIT 1", *values, *values) is not None
