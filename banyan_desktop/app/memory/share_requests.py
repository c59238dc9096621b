"""Requests to share the library. A caller has one open at a time, and is asked about each import only once."""

import json

from banyan_desktop.memory.access import library
from banyan_desktop.memory.access.callers import EVERYONE
from banyan_desktop.memory.access.gate import Access
from banyan_desktop.memory.access.grants import subject_label
from banyan_desktop.memory.access.namespaces import LIBRARY, LIBRARY_NAMESPACES
from banyan_desktop.store.database import Database
from banyan_desktop.store.journal import Journal, new_id
from banyan_desktop.store.request_payloads import (
    LibrarySharing,
)
from banyan_desktop.store.requests import RequestQueue, RequestState

MAX_LISTED = 200
MAX_OPEN = 20


def unasked(database: Database, access: Access) -> list[str]:
    """Lists the imports that a request for this caller would offer now."""
    reach = access.reach
    if reach.shared is None or not (private := set(library.sources(database)) - reach.shared - reach.withheld):
        return []
    for subject in (EVERYONE, access.caller.subject):
        prefix = _key(subject)
        for state, details in database.rows(
            "SELECT state, details FROM requests WHERE key >= ? AND key < ?", prefix, f"{prefix}~"
        ):
            if state == RequestState.OPEN and subject != EVERYONE:
                return []
            private -= set(json.loads(details)["sources"])
    reached = json.dumps([namespace for namespace in LIBRARY_NAMESPACES if reach.covers(namespace)])
    is_reached = f"SELECT 1 FROM {library.ROWS} AND source = ? AND namespace IN (SELECT value FROM json_each(?))"
    return [source for source in sorted(private) if database.row(is_reached, source, reached)][:MAX_LISTED]


def ask(database: Database, access: Access) -> None:
    """Asks the user which imports to share with this caller, unless there is nothing new to ask about."""
    if not unasked(database, access) or _is_full(database, access):
        return
    subject = access.caller.subject
    with database.transaction():
        if sources := unasked(database, access):
            payload = LibrarySharing(subject, LIBRARY, write=False, sources=sources)
            summary = f"May {subject_label(subject)} read what you imported?"
            RequestQueue(database, Journal(database)).add(payload, summary, key=_key(subject) + new_id())


def _key(subject: str) -> str:
    return f"library/{subject}\n"


def _is_full(database: Database, access: Access) -> bool:
    """Clients name themselves, so one program could otherwise fill Approvals under many names."""
    waiting = database.value("SELECT count(*) FROM requests WHERE state = 'open' AND key GLOB 'library/client:*'")
    return access.caller.is_client and bool(waiting >= MAX_OPEN)
