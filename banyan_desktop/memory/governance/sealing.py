"""Sealing a namespace: its text, labels and vectors are stored only under its own data key."""

import os
from dataclasses import dataclass

from banyan_desktop.errors import InputError
from banyan_desktop.memory import log
from banyan_desktop.memory.access.callers import USER
from banyan_desktop.memory.access.grants import Grants
from banyan_desktop.memory.access.namespaces import PACK, WIKI
from banyan_desktop.memory.governance import audit
from banyan_desktop.memory.governance.backup_copies import rewrite_backups
from banyan_desktop.memory.governance.erasure import Eraser
from banyan_desktop.memory.governance.unlocking import format_recovery_key, open_with_recovery_key, sealed_namespaces
from banyan_desktop.settings.secrets import NoKeyringError, read_seal_key, save_seal_key
from banyan_desktop.store.database import Database
from banyan_desktop.store.seals import encrypt, new_seal_id

NOT_SEALED = (
    "A seal does not encrypt your own files, such as exports and backups that you made, nor what agents have quoted "
    "from it in their steps and files."
)
_KEY_BYTES = 32


@dataclass(frozen=True)
class Seal:
    namespace: str
    locked: bool


class Sealing:
    def __init__(self, database: Database, eraser: Eraser) -> None:
        self._database, self._eraser = database, eraser

    def listed(self) -> list[Seal]:
        return [Seal(namespace, not seal) for namespace, seal in sorted(sealed_namespaces(self._database).items())]

    def seal(self, namespace: str, *, keyring: bool = True) -> str:
        """Returns the recovery key, which is stored nowhere. Show it first, and then `finish`."""
        database, namespace = self._database, Grants(self._database).read_scope(namespace)
        if namespace.startswith((WIKI, PACK)):
            raise InputError("Pages and packs cannot be sealed.")
        if namespace in sealed_namespaces(database):
            # The first time may have been cut short before the backups were done.
            self.finish()
            raise InputError(f"“{namespace}” is sealed already.")
        if database.row("SELECT 1 FROM pack_mounts WHERE namespace = ?", namespace):
            raise InputError(f"A pack is mounted in “{namespace}”, and packs cannot be sealed. Unmount it first.")
        seal, key, recovery = new_seal_id(), os.urandom(_KEY_BYTES), os.urandom(_KEY_BYTES)
        try:
            wrapped = _wrap_with_keyring(seal, key) if keyring else None
        except NoKeyringError as error:
            raise NoKeyringError(
                "The system keyring is missing or locked, so nothing was sealed. You can seal without a keyring, and "
                "give the recovery key each time that Banyan starts."
            ) from error
        database.seals.keys[seal] = key
        with database.transaction(durable=True):
            database.insert(
                "seals", id=seal, namespace=namespace, under_keyring=wrapped, under_recovery=encrypt(recovery, key)
            )
            self._rewrite(namespace, "namespace.sealed")
        return format_recovery_key(recovery)

    def finish(self) -> None:
        """Scrubs the plain text of what was sealed from the database's files and the automatic backups."""
        self._eraser.scrub()
        rewrite_backups(self._database, self._seal_copy)

    def unseal(self, namespace: str) -> None:
        namespace, _ = self._find(namespace)
        if not sealed_namespaces(self._database)[namespace]:
            raise InputError(f"“{namespace}” is locked. Unlock it with its recovery key first.")
        with self._database.transaction(durable=True):
            self._database.execute("DELETE FROM seals WHERE namespace = ?", namespace)
            self._rewrite(namespace, "namespace.unsealed")

    def unlock(self, namespace: str, recovery_key: str, *, keyring: bool = True) -> bool:
        """Opens it for this process. True if the keyring took a key too, so that it stays open."""
        database, (namespace, seal) = self._database, self._find(namespace)
        under_recovery = database.value("SELECT under_recovery FROM seals WHERE id = ?", seal)
        key = open_with_recovery_key(under_recovery, recovery_key)
        if key is None:
            raise InputError(f"That is not the recovery key of “{namespace}”.")
        try:
            wrapped = _wrap_with_keyring(seal, key) if keyring else None
        except NoKeyringError:
            wrapped = None
        database.seals.keys[seal] = key
        with database.transaction(durable=True):
            if wrapped:
                database.update("seals", seal, under_keyring=wrapped)
            audit.record_change(database, USER, "namespace.unlocked", namespace)
        return bool(wrapped)

    def _find(self, namespace: str) -> tuple[str, str]:
        namespace = Grants(self._database).read_scope(namespace)
        if seal := self._database.value("SELECT id FROM seals WHERE namespace = ?", namespace):
            return namespace, seal
        raise InputError(f"“{namespace}” is not sealed.")

    def _rewrite(self, namespace: str, action: str) -> None:
        _reseal(self._database, namespace)
        audit.record_change(self._database, USER, action, namespace)

    def _seal_copy(self, copy: Database) -> bool:
        changed = False
        with copy.transaction():
            for seal in self._database.rows("SELECT * FROM seals"):
                plain = not copy.row("SELECT 1 FROM seals WHERE namespace = ?", seal["namespace"])
                if plain and seal["id"] in copy.seals.keys:
                    copy.insert("seals", **seal)
                    changed |= bool(_reseal(copy, seal["namespace"]))
        return changed


def _reseal(database: Database, namespace: str) -> int:
    rows = database.rows("SELECT number FROM memories WHERE namespace = ?", namespace)
    with log.Writer.open(database, USER) as writer:
        for (number,) in rows:
            writer.reseal(number, namespace)
    return len(rows)


def _wrap_with_keyring(seal: str, key: bytes) -> bytes:
    # An entry that is there is kept, because backups hold the data key wrapped in it.
    wrapping = read_seal_key(seal) or os.urandom(_KEY_BYTES)
    save_seal_key(seal, wrapping)
    return encrypt(wrapping, key)
