"""Whether a pack's signature holds, and whose it is: a NID of the local authority, or a key that the user accepted."""

from dataclasses import dataclass
from typing import Literal

from banyan_desktop.errors import InputError
from banyan_desktop.identity import keys
from banyan_desktop.identity.authority import Authority
from banyan_desktop.memory.access.callers import USER
from banyan_desktop.memory.governance import audit
from banyan_desktop.memory.packs.archive import Archive
from banyan_desktop.memory.records import storable
from banyan_desktop.store.database import Database

Outcome = Literal["Trusted", "Unsigned", "UntrustedPublisher", "BadSignature"]


@dataclass(frozen=True)
class PackTrust:
    outcome: Outcome
    reason: str
    key: str = ""
    """The key that the signature is known to fit."""
    key_id: str = ""


class Publishers:
    def __init__(self, database: Database, authority: Authority) -> None:
        self._database, self._authority = database, authority

    def accepted(self) -> dict[str, str]:
        """Returns the accepted publishers' names by key."""
        return dict(map(tuple, self._database.rows("SELECT key, name FROM publishers ORDER BY name")))

    def accept(self, key: str, name: str) -> None:
        key = keys.public_key(key)
        with self._database.transaction(durable=True):
            name = storable(name)[:300].strip() or "An unnamed publisher"
            self._database.execute("INSERT OR REPLACE INTO publishers VALUES (?, ?)", key, name)
            audit.record_change(self._database, USER, "publisher.accepted", key)

    def remove(self, key: str) -> None:
        """Stops trusting a key. Its packs stay mounted, and are served to the user alone."""
        key = keys.public_key(key)
        with self._database.transaction(durable=True):
            if not self._database.execute("DELETE FROM publishers WHERE key = ?", key).rowcount:
                raise InputError("That key was not accepted.")
            audit.record_change(self._database, USER, "publisher.removed", key)

    def own_signer(self) -> keys.Signer:
        with self._database.transaction(durable=True):
            signer = keys.Signer.load_or_create(self._database.path.parent, "publisher")
            if signer.public not in self.accepted():
                self.accept(signer.public, "You")
        return signer

    def judge(self, archive: Archive, only_key: str = "") -> PackTrust:
        """Checks a pack's signature. With `only_key`, the question is just whether that key signed it."""
        signature = archive.signature
        if signature is None:
            return PackTrust("Unsigned", "It is not signed, so nothing shows who made it or that it is unchanged.")
        key_id = signature.key_id or ""
        if signature.digest.lower() != archive.digest or signature.algorithm.lower() != "ed25519":
            return PackTrust("BadSignature", "It has been changed since it was signed.", key_id=key_id)

        def is_signer(key: str) -> bool:
            try:
                return keys.is_valid_signature(
                    keys.public_key(key), bytes.fromhex(signature.signature), archive.digest.encode()
                )
            except (ValueError, InputError):
                return False

        known = {keys.public_key(only_key): "that key"} if only_key else self.accepted()
        certificate = None if only_key else self._authority.find(key_id)
        issued = certificate.frame["pub_key"] if certificate else ""
        if certificate and certificate.status == "active":
            known[issued] = certificate.nid
        if signer := next(filter(is_signer, known), None):
            return PackTrust("Trusted", f"It is signed by {known[signer]}.", signer, key_id)
        if certificate and is_signer(issued):
            reason = f"It is signed by {key_id}, which is {certificate.status}."
            return PackTrust("UntrustedPublisher", reason, "", key_id)
        # Another authority may have given the same NID to another key.
        if signature.public_key and not only_key and is_signer(signature.public_key):
            key = keys.public_key(signature.public_key)
            reason = f"It is signed by a key that you have not accepted: {key}."
            return PackTrust("UntrustedPublisher", reason, key, key_id)
        if only_key or certificate or signature.public_key:
            return PackTrust("BadSignature", "Its signature is not that of the key it should have.", key_id=key_id)
        reason = "It is signed by a key that is not known here. Ask its publisher."
        return PackTrust("UntrustedPublisher", reason, "", key_id)
