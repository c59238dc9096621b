"""Lets a client repeat a write whose answer it lost. The write and its answer are stored in one transaction."""

import hashlib
import json
import time
from collections.abc import Callable
from typing import Any

from banyan_desktop.errors import InputError
from banyan_desktop.memory.access.callers import Caller
from banyan_desktop.store.database import Database

KEPT_SECONDS = 24 * 3600


class KeyReusedError(InputError):
    pass


def once(database: Database, caller: Caller, key: str, request: object, write: Callable[[], dict[str, Any]]) -> Any:
    """Calls `write` once for each key. Its answer must hold no text of a memory, since a purge does not look here."""
    own_key, asked, now = _digest(caller.subject, key), _digest(key, request), time.time()
    with database.transaction(durable=True):
        database.execute("DELETE FROM action_results WHERE expires_at < ?", now)
        if earlier := database.row("SELECT request, result FROM action_results WHERE key = ?", own_key):
            if earlier["request"] != asked:
                raise KeyReusedError("That idempotency key was used for another request.")
            return json.loads(earlier["result"])
        result = write()
        row = {"key": own_key, "request": asked, "result": json.dumps(result), "expires_at": now + KEPT_SECONDS}
        database.insert("action_results", **row)
    return result


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()
