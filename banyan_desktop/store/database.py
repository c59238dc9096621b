"""One SQLite file, shared by threads and processes. Every write happens inside `transaction`."""

import os
import sqlite3
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from banyan_desktop.errors import BanyanError, ConfigurationError
from banyan_desktop.store import disks
from banyan_desktop.store.schema import VERSION, migrate
from banyan_desktop.store.seals import Seals

BUSY_SECONDS = 30
# About where SQLite's own checkpoints begin.
_LOG_BYTES = 4_000_000


class _Closer:
    """A connection is in a cycle with its cache, and would keep its files open until a full collection."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def __del__(self) -> None:
        # It refuses from another thread, where the last use of the whole database may end.
        with suppress(sqlite3.ProgrammingError):
            self._connection.close()


class _ThreadState(threading.local):
    connection: sqlite3.Connection | None = None
    closer: _Closer | None = None
    durable = False

    def __init__(self) -> None:
        self.after_commit: list[Callable[[], object]] = []


class Database:
    """Safe to share between threads: each gets its own connection, which closes when the thread ends."""

    def __init__(self, path: Path) -> None:
        if sqlite3.sqlite_version_info < (3, 35):
            raise ConfigurationError(f"Banyan needs SQLite 3.35 or newer; this Python has {sqlite3.sqlite_version}.")
        self.path = path
        self.seals = Seals()
        self._thread = _ThreadState()
        self._log = Path(f"{os.path.realpath(path)}-wal")
        # A write-ahead log needs memory that all its users share, which a network folder cannot give.
        self._has_log = not disks.is_on_network(self._log.parent)
        try:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            version = self._version()
            self._set_journal_mode("wal" if self._has_log else "delete")
            if version < VERSION:
                with self.transaction(durable=True):
                    if (version := self._version()) < VERSION:
                        if version:
                            from banyan_desktop.store.backups import write_automatic

                            write_automatic(path.parent, f"format-{VERSION}", database_only=True)
                        migrate(self.connection)
        except (sqlite3.Error, OSError) as error:
            raise ConfigurationError(f"The database {path} cannot be opened: {self._cause(error)}.") from error

    @property
    def connection(self) -> sqlite3.Connection:
        if self._thread.connection is None:
            connection = sqlite3.connect(self.path, timeout=BUSY_SECONDS, isolation_level=None)
            connection.row_factory = sqlite3.Row
            connection.execute("PRAGMA foreign_keys = ON")
            connection.execute(f"PRAGMA synchronous = {'NORMAL' if self._has_log else 'FULL'}")
            connection.execute("PRAGMA wal_autocheckpoint = 0")
            connection.execute(f"PRAGMA journal_size_limit = {_LOG_BYTES}")
            self._thread.connection, self._thread.closer = connection, _Closer(connection)
        return self._thread.connection

    def execute(self, sql: str, *values: Any) -> sqlite3.Cursor:
        return self.connection.execute(sql, values)

    def execute_many(self, sql: str, rows: Iterable[Sequence[Any]]) -> None:
        self.connection.executemany(sql, rows)

    def rows(self, sql: str, *values: Any) -> list[sqlite3.Row]:
        return self.execute(sql, *values).fetchall()

    def row(self, sql: str, *values: Any) -> sqlite3.Row | None:
        found: sqlite3.Row | None = self.execute(sql, *values).fetchone()
        return found

    def value(self, sql: str, *values: Any) -> Any:
        found = self.row(sql, *values)
        return None if found is None else found[0]

    def insert(self, table: str, **columns: Any) -> int:
        marks = ", ".join("?" * len(columns))
        cursor = self.execute(f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({marks})", *columns.values())
        return cursor.lastrowid or 0

    def update(self, table: str, row_id: str | int, **columns: Any) -> None:
        assignments = ", ".join(f"{name} = ?" for name in columns)
        self.execute(f"UPDATE {table} SET {assignments} WHERE id = ?", *columns.values(), row_id)

    @contextmanager
    def transaction(self, *, durable: bool = False) -> Iterator[None]:
        """Joins the thread's open transaction, if any. Never await inside one.

        Any commit survives a crash of the process. A durable one also survives a power cut, and costs a disk flush.
        """
        connection = self.connection
        if connection.in_transaction:
            yield
            return
        if self._has_log and durable != self._thread.durable:
            connection.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
            self._thread.durable = durable
        try:
            connection.execute("BEGIN IMMEDIATE")
            if self._is_log_long():
                self._checkpoint()
                # Only a transaction that begins after the checkpoint can start the log anew.
                connection.rollback()
                connection.execute("BEGIN IMMEDIATE")
            yield
            connection.execute("COMMIT")
        except BaseException as error:
            connection.rollback()
            self._thread.after_commit.clear()
            if isinstance(error, sqlite3.OperationalError):
                raise BanyanError(f"The database {self.path} cannot be written: {self._cause(error)}.") from error
            raise
        callbacks, self._thread.after_commit = self._thread.after_commit, []
        for callback in callbacks:
            callback()

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Makes the reads inside the block see one moment."""
        if self.connection.in_transaction:
            yield
            return
        self.execute("BEGIN")
        try:
            yield
        finally:
            self.connection.rollback()

    def after_commit(self, callback: Callable[[], object]) -> None:
        if callback not in self._thread.after_commit:
            self._thread.after_commit.append(callback)

    def compact(self) -> bool:
        """Rewrites the file with only its live rows, and empties the write-ahead log. False if a reader holds it."""
        try:
            self.execute("VACUUM")
            # SQLite waits for readers, but not for another checkpoint, which the next writer makes of so long a log.
            deadline = time.monotonic() + BUSY_SECONDS
            while self.value("PRAGMA wal_checkpoint(TRUNCATE)"):
                if time.monotonic() > deadline:
                    return False
                time.sleep(0.01)
            return True
        except sqlite3.OperationalError as error:
            raise BanyanError(f"The database {self.path} cannot be rewritten: {self._cause(error)}.") from error

    def find_damage(self) -> str:
        """Writes once and checks every page. Returns the first damage found, if any."""
        with self.transaction(durable=True):
            self.execute(f"PRAGMA user_version = {self._version()}")
        verdict: str = self.value("PRAGMA quick_check(1)")
        return "" if verdict == "ok" else verdict

    def _version(self) -> int:
        version: int = self.value("PRAGMA user_version")
        if version > VERSION:
            raise ConfigurationError(
                f"The database {self.path} was written by a newer version of Banyan (format {version}; this one "
                f"reads up to {VERSION}). Update Banyan to open it. Nothing was changed."
            )
        return version

    def _cause(self, error: Exception) -> str:
        """Names an error's cause. With no room for the index of its log, SQLite reports only an I/O error."""
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        may_be_full = code in (sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN)
        return "the disk is full" if may_be_full and disks.is_full(self.path.parent) else str(error)

    def _is_log_long(self) -> bool:
        try:
            return self._log.stat().st_size > _LOG_BYTES
        except FileNotFoundError:
            return False

    def _checkpoint(self) -> None:
        """Copies the log into the database. Call it while this thread's connection holds the write lock.

        Before SQLite 3.51.3, a checkpoint beside another connection's commit can lose that commit, and SQLite's
        automatic ones take no write lock: https://sqlite.org/wal.html#walresetbug
        """
        # The log keeps all that could not be copied, as on a full disk, and the next transaction tries again.
        with suppress(sqlite3.OperationalError), closing(sqlite3.connect(self.path, timeout=BUSY_SECONDS)) as other:
            other.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()

    def _set_journal_mode(self, mode: str) -> None:
        # SQLite does not apply the busy timeout to this switch, so processes that start together must retry.
        deadline = time.monotonic() + BUSY_SECONDS
        while True:
            try:
                self.value(f"PRAGMA journal_mode = {mode}")
                return
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
                time.sleep(0.01)
