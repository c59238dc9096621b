"""What outside clients have read, for the audit log. It is written a moment later, so no read waits for a writer."""

import logging
import sqlite3
import threading
from collections.abc import Iterable
from contextlib import suppress

from banyan_desktop.errors import BanyanError, InputError
from banyan_desktop.memory.access import grants
from banyan_desktop.memory.access.callers import Caller
from banyan_desktop.memory.governance import audit
from banyan_desktop.memory.records import now_micros
from banyan_desktop.store.database import Database

FLUSH_SECONDS = 1.0
IDS_IN_A_RECORD = 100
_log = logging.getLogger(__name__)


class ReadLog:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._lock, self._writing = threading.Lock(), threading.Lock()
        self._unwritten: dict[Caller, set[str]] = {}
        self._timer: threading.Timer | None = None

    def note(self, caller: Caller, memory_ids: Iterable[str]) -> None:
        with self._lock:
            self._unwritten.setdefault(caller, set()).update(memory_ids)
            if self._timer is None:
                self._timer = threading.Timer(FLUSH_SECONDS, self.flush)
                self._timer.start()

    def flush(self) -> None:
        with self._writing:
            with self._lock:
                unwritten, self._unwritten = self._unwritten, {}
                if self._timer:
                    self._timer.cancel()
                self._timer = None
            for caller, ids in unwritten.items():
                try:
                    self._write(caller, sorted(ids))
                except (BanyanError, sqlite3.Error) as error:
                    _log.error("A client's reads were not recorded: %s", error)

    def _write(self, caller: Caller, ids: list[str]) -> None:
        database = self._database
        with database.transaction():
            # A client past the limit on their number still has its reads recorded.
            with suppress(InputError):
                grants.admit(database, caller)
            database.execute("UPDATE clients SET used_at = ? WHERE subject = ?", now_micros(), caller.subject)
            parts = [ids[start : start + IDS_IN_A_RECORD] for start in range(0, len(ids), IDS_IN_A_RECORD)]
            if parts:
                audit.record_all(database, caller, [("memory.read", " ".join(part), str(len(part))) for part in parts])
