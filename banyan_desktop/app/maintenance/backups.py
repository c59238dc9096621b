"""Backing up and restoring the data folder. Restoring needs no working database, and first backs up any there is."""

import shutil
import sqlite3
import tempfile
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from filelock import FileLock, Timeout

from banyan_desktop.app.banyan import Banyan
from banyan_desktop.errors import BanyanError, InputError
from banyan_desktop.kernel.goals import lifecycle
from banyan_desktop.kernel.state.task_store import TaskStore
from banyan_desktop.memory import log
from banyan_desktop.memory.access.callers import USER
from banyan_desktop.memory.access.gate import load_grants, placeholders
from banyan_desktop.memory.access.namespaces import namespace_label
from banyan_desktop.memory.access.policy import Policy
from banyan_desktop.memory.card import SHOWN
from banyan_desktop.memory.governance import audit
from banyan_desktop.memory.governance.unlocking import sealed_namespaces
from banyan_desktop.store import backups
from banyan_desktop.store.backups import DATABASE, SUFFIX
from banyan_desktop.store.database import Database
from banyan_desktop.text import plural

_RESTORED = "It was restored from a backup."


@dataclass(frozen=True)
class RestoreReport:
    memories: int
    locked: tuple[str, ...]
    """Sealed namespaces whose keys are not on this computer."""
    unpurged: int
    """Memories that were purged after the backup was made, and are now back."""
    earlier: Path | None
    """Where what was there before has been kept."""
    unsealed: tuple[str, ...]
    """Namespaces that were sealed after the backup was made."""
    regranted: tuple[str, ...]
    """Grants and NIDs that were taken away after the backup was made."""

    @property
    def summary(self) -> str:
        lines = [f"Restored, with {plural(self.memories, 'memory', 'memories')}."]
        if self.earlier:
            lines.append(f"What was there before is in {self.earlier}.")
        if self.unpurged:
            lines.append(f"Memories that you had purged since are back: {self.unpurged:,}.")
        lines += [f"“{namespace_label(one)}” is no longer sealed. Seal it again." for one in self.unsealed]
        lines += [f"In force again: {one}." for one in self.regranted]
        lines += [
            f"“{namespace_label(namespace)}” is sealed, and its key is not on this computer. It cannot be read until "
            "you unlock it with its recovery key."
            for namespace in self.locked
        ]
        return "\n".join(lines)


@dataclass(frozen=True)
class _Undone:
    """Precautions that were taken since the backup."""

    purges: int = 0
    seals: tuple[str, ...] = ()
    revocations: tuple[str, ...] = ()


def default_name() -> str:
    return f"banyan-{datetime.now():%Y-%m-%d-%H%M%S}{SUFFIX}"


def has_data(home: Path) -> bool:
    return (home / DATABASE).exists()


def create(banyan: Banyan, target: Path) -> Path:
    target = target.expanduser().resolve()
    target = target / default_name() if target.is_dir() else target
    if target.exists() and not target.name.endswith(SUFFIX):
        raise InputError(f"{target} exists, and is not named as a backup is. Choose another name.")
    audit.record(banyan.database, USER, "backup.begun")
    try:
        backups.write(banyan.home, target)
    except (OSError, sqlite3.Error) as error:
        raise InputError(f"{target} cannot be written: {getattr(error, 'strerror', None) or error}.") from error
    return target


def check(home: Path, backup: Path) -> None:
    with backups.unpacked(backup.expanduser(), home):
        pass


def restore(home: Path, backup: Path) -> RestoreReport:
    """Restores a backup. Other processes may stay open: to them it is one transaction."""
    with backups.unpacked(backup.expanduser(), home) as staged:
        try:
            incoming = Database(staged / DATABASE)
        except BanyanError as error:
            raise InputError(str(error).replace(str(staged / DATABASE), f"in {backup}")) from error
        with closing(incoming.connection):
            _require_no_run(home)
            earlier, undone = _set_current_aside(home, incoming, backup.expanduser())
            audit.record(incoming, USER, "backup.restored")
            # They may have gone further since, so none starts again unasked.
            for goal in (store := TaskStore(incoming)).goals("state = 'running'"):
                lifecycle.pause(store, goal.id, _RESTORED if goal.terms else None)
            incoming.execute("UPDATE schedules SET paused = ? WHERE paused IS NULL", _RESTORED)
            locked = tuple(namespace for namespace, seal in sealed_namespaces(incoming).items() if not seal)
            count = incoming.value(
                f"SELECT count(*) FROM memories WHERE NOT forgotten AND standing IN ({placeholders(SHOWN)})", *SHOWN
            )
        for folder in staged.iterdir():
            if folder.is_dir() and folder.name not in ("backups", "identity"):
                shutil.copytree(folder, home / folder.name, dirs_exist_ok=True, copy_function=shutil.move)
        backups.copy_database(staged / DATABASE, home / DATABASE)
        (home / "identity").mkdir(mode=0o700, exist_ok=True)
        for file in (*staged.glob("identity/*"), *(path for name in backups.FILES for path in staged.glob(name))):
            file.replace(home / file.relative_to(staged))
    return RestoreReport(count, locked, undone.purges, earlier, undone.seals, undone.revocations)


def _require_no_run(home: Path) -> None:
    for lock in home.glob("locks/*"):
        try:
            FileLock(lock).acquire(blocking=False).lock.release()
        except Timeout as error:
            raise InputError("A goal or another job is running. Pause it, and then restore.") from error


def _set_current_aside(home: Path, incoming: Database, backup: Path) -> tuple[Path | None, _Undone]:
    if not has_data(home):
        return None, _Undone()
    try:
        current = Database(home / DATABASE)
        with closing(current.connection):
            is_damaged = bool(current.find_damage())
            if not is_damaged:
                undone = _find_undone(current, incoming)
                counters = (log.revision(current), log.epoch(current))
                event = current.value("SELECT coalesce(max(id), 0) FROM events")
    except (BanyanError, sqlite3.DatabaseError) as error:
        # One that is only busy, or on a full disk, may be in use and must stay where it is.
        code = getattr(error.__cause__ or error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
        if code not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR):
            raise BanyanError(f"{error} Nothing was restored.") from error
        is_damaged = True
    if is_damaged:
        aside = Path(tempfile.mkdtemp(dir=home, prefix="replaced-"))
        for file in home.glob(f"{DATABASE}*"):
            file.rename(aside / file.name)
        # The restore overwrites these too.
        for kept in (home / name for name in (*backups.FILES, "identity", "agents", "providers", "themes")):
            if kept.is_dir():
                shutil.copytree(kept, aside / kept.name)
            elif kept.exists():
                shutil.copy2(kept, aside)
        return aside, _Undone()
    # Whatever follows these counters in a running process has to see them rise.
    with incoming.transaction():
        incoming.execute(
            "UPDATE memory_state SET revision = 1 + max(revision, ?), epoch = 1 + max(epoch, ?)", *counters
        )
        incoming.execute("UPDATE sqlite_sequence SET seq = max(seq, ?) WHERE name = 'events'", event)
    return backups.write_automatic(home, "restore", spare=backup), undone


def _find_undone(current: Database, incoming: Database) -> _Undone:
    def both(sql: str) -> list[set[str]]:
        return [{row[0] for row in database.rows(sql)} for database in (current, incoming)]

    purged, _ = both("SELECT target FROM audit WHERE action = 'memory.purge'")
    sealed_now, sealed_then = both("SELECT namespace FROM seals")
    revoked_now, revoked_then = both("SELECT nid FROM certificates WHERE revoked_at IS NOT NULL")
    _, issued_then = both("SELECT nid FROM certificates")
    grants = set(load_grants(incoming)) - set(load_grants(current))
    return _Undone(
        sum(bool(incoming.row("SELECT 1 FROM memories WHERE id = ?", memory_id)) for memory_id in purged),
        tuple(sorted(sealed_now - sealed_then)),
        tuple(sorted([*map(Policy(incoming).describe, grants), *(revoked_now & issued_then - revoked_then)])),
    )
