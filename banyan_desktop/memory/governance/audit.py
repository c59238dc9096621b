"""A hash chain of what was done to memory, written in the transaction that does it. It holds no text.

Each write moves a signed head. The chain is continued from that head and never from the last row, so that a later
write cannot cover up a cut tail.
"""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from banyan_desktop.memory.access.callers import Caller
from banyan_desktop.memory.records import from_micros, now_micros
from banyan_desktop.store.database import Database

CHECKPOINT_EVERY = 1000
BROKEN = "audit.broken"
_KEY = "audit"
_START = bytes(32)

# An action, its target, and a detail such as a version number.
AuditEntry = tuple[str, str, str]


@dataclass(frozen=True)
class AuditRecord:
    sequence: int
    at: datetime
    actor: str
    action: str
    target: str
    detail: str
    hash: str


@dataclass(frozen=True)
class ChainVerdict:
    records: int
    head: str
    problem: str = ""


def fingerprint(name: str) -> str:
    """Hashes a namespace, a path or another name that a person chose."""
    return hashlib.sha256(name.encode(errors="replace")).hexdigest()[:16]


def record(database: Database, caller: Caller, action: str, target: str = "", detail: str = "") -> int:
    return record_all(database, caller, [(action, target, detail)])


def record_change(database: Database, caller: Caller, action: str, name: str, detail: str = "") -> None:
    """Records a change of what is served, and raises the revision so that every view of memory follows."""
    with database.transaction(durable=True):
        database.execute(
            "UPDATE memory_state SET revision = 1 + max(revision, (SELECT coalesce(max(revision), 0) FROM memories))"
        )
        record(database, caller, action, fingerprint(name), detail)


def record_all(database: Database, caller: Caller, entries: Iterable[AuditEntry]) -> int:
    """Appends the entries, and returns the number of the last."""
    from banyan_desktop.identity import keys

    actor = caller.subject if caller.is_client else caller.name
    with database.transaction():
        head = database.row("SELECT * FROM audit_checkpoints WHERE kind = 'head'")
        was_begun = database.value("SELECT audited FROM memory_state")
        last, signer = latest(database), keys.Signer.load_or_create(database.path.parent, _KEY)
        sequence, chain = (head["sequence"], head["hash"]) if head else (0, _START)
        if head:
            sound = keys.is_valid_signature(signer.public, head["signature"], _signed_message("head", sequence, chain))
        else:
            sound = not last and not was_begun
            database.execute("UPDATE memory_state SET audited = 1")
        if not sound or last > sequence:
            sequence, chain, entries = last, _START, [(BROKEN, "", ""), *entries]
        rows, marks, at = [], [], now_micros()
        for entry in entries:
            sequence += 1
            chain = _extend_chain(chain, (sequence, at, actor, *entry))
            rows.append((sequence, at, actor, *entry, chain))
            if sequence % CHECKPOINT_EVERY == 0:
                marks.append(("mark", sequence, chain))
        database.execute_many("INSERT INTO audit VALUES (?, ?, ?, ?, ?, ?, ?)", rows)
        database.execute("DELETE FROM audit_checkpoints WHERE kind = 'head'")
        database.execute_many(
            "INSERT OR REPLACE INTO audit_checkpoints VALUES (?, ?, ?, ?)",
            [(*mark, signer.sign(_signed_message(*mark))) for mark in (*marks, ("head", sequence, chain))],
        )
    return int(sequence)


def latest(database: Database) -> int:
    return int(database.value("SELECT coalesce(max(sequence), 0) FROM audit"))


def read(database: Database, *, before: int | None = None, limit: int = 200) -> list[AuditRecord]:
    """Returns records, newest first."""
    rows = database.rows(
        "SELECT * FROM audit WHERE sequence < ? ORDER BY sequence DESC LIMIT ?", before or 2**62, limit
    )
    return [AuditRecord(**{**row, "at": from_micros(row["at"]), "hash": row["hash"].hex()}) for row in rows]


def verify(database: Database, expected: str = "") -> ChainVerdict:
    """Checks the chain. `expected` is a head noted earlier, which reveals a database swapped for an older copy."""
    from banyan_desktop.identity import keys

    path = keys.key_path(database.path.parent, _KEY)
    with database.reading():
        checkpoints = database.rows("SELECT * FROM audit_checkpoints ORDER BY sequence")
        wanted, hashes = {row["sequence"] for row in checkpoints}, {}
        count, chain, met = 0, _START, not expected
        for *fields, stored in database.execute("SELECT * FROM audit ORDER BY sequence"):
            count += 1
            if fields[0] != count:
                return ChainVerdict(count - 1, "", f"Record {count:,} is missing.")
            if fields[3] == BROKEN:
                problem = f"Before record {count:,}, the signed end of the log was changed or lost."
                return ChainVerdict(count - 1, "", problem)
            if (chain := _extend_chain(chain, fields)) != stored:
                return ChainVerdict(count - 1, "", f"Record {count:,} was edited, or is out of order.")
            met = met or chain.hex() == expected.strip().lower()
            if count in wanted:
                hashes[count] = chain
        is_used = count or database.value("SELECT audited FROM memory_state")
    heads = [row["sequence"] for row in checkpoints if row["kind"] == "head"]
    if is_used and not heads:
        return ChainVerdict(count, "", "The signed end of the log is missing.")
    if checkpoints and not path.exists():
        return ChainVerdict(count, "", f"The key that signs the log, {path}, is missing.")
    key = keys.Signer.load_or_create(database.path.parent, _KEY).public if checkpoints else ""
    for kind, sequence, chained, signature in checkpoints:
        if sequence > count:
            problem = f"The log ends at record {count:,}, but was signed up to {sequence:,}: it was cut."
            return ChainVerdict(count, "", problem)
        if hashes.get(sequence) != chained or not keys.is_valid_signature(
            key, signature, _signed_message(kind, sequence, chained)
        ):
            problem = f"The log was rewritten at or before record {sequence:,}: its signature is wrong."
            return ChainVerdict(count, "", problem)
    if heads and heads[0] < count:
        return ChainVerdict(count, "", f"The records after {heads[0]:,} are not signed.")
    return ChainVerdict(count, chain.hex(), "" if met else "The expected hash is not in this log.")


def _extend_chain(chain: bytes, fields: Iterable[object]) -> bytes:
    return hashlib.sha256(chain + json.dumps(fields, default=repr).encode()).digest()


def _signed_message(kind: str, sequence: int, chain: bytes) -> bytes:
    return f"banyan audit {kind} {sequence} {chain.hex()}".encode()
