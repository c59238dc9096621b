"""Use cases for pack files."""

import hashlib
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from banyan_desktop.app.memory.service import MemoryService
from banyan_desktop.errors import InputError
from banyan_desktop.identity.authority import Authority
from banyan_desktop.identity.keys import Signer
from banyan_desktop.memory.access.callers import USER
from banyan_desktop.memory.access.grants import Grants
from banyan_desktop.memory.embedding.catalog import HASHING
from banyan_desktop.memory.governance.erasure import Eraser
from banyan_desktop.memory.governance.unlocking import sealed_namespaces
from banyan_desktop.memory.importing.folders import importable
from banyan_desktop.memory.packs import SUFFIX, building, records
from banyan_desktop.memory.packs.archive import PASSAGES, VECTORS, Archive, read_archive, read_file
from banyan_desktop.memory.packs.manifest import PackManifest
from banyan_desktop.memory.packs.mounts import Mounts, PackMount
from banyan_desktop.memory.packs.trust import PackTrust, Publishers
from banyan_desktop.memory.reading import MemoryReader
from banyan_desktop.memory.records import DEFAULT_NAMESPACE, Filters, Progress, ignore_progress, storable
from banyan_desktop.store.database import Database
from banyan_desktop.store.private_files import write_private
from banyan_desktop.store.scratch import scratch_folder

# With a longer backlog than this, a mounted pack waits its turn to be embedded.
_SHORT_BACKLOG = 200
OnProgress = Callable[[Progress], object]


class UntrustedError(InputError):
    def __init__(self, trust: PackTrust, advice: str = "") -> None:
        super().__init__(f"{trust.reason} {advice}".strip())
        self.trust = trust


@dataclass(frozen=True)
class Inspection:
    manifest: PackManifest
    encrypted: bool
    trust: PackTrust | None = None
    """None, like what follows, while it is encrypted."""
    records: int | None = None
    problem: str = ""
    """Why it cannot be mounted, whoever signed it."""


@dataclass(frozen=True, kw_only=True)
class PackOptions:
    """How a pack is written."""

    embed: bool = True
    sign: bool = False
    """With this data folder's own key, unless `sign_key` gives another."""
    sign_key: str = ""
    key_id: str = ""
    passphrase: str = ""


class Packs:
    def __init__(self, database: Database, memory: MemoryService, authority: Authority) -> None:
        self._database, self._memory = database, memory
        self.mounts, self.publishers = Mounts(database), Publishers(database, authority)

    def drafted(self, source: Path | str, manifest: PackManifest, *, encrypted: bool) -> Archive:
        """Builds a pack from a file or folder, or else from a namespace."""
        if isinstance(source, Path):
            return building.built(manifest, building.read_pack_documents(source.expanduser().resolve()))
        filters = Filters(namespaces=(Grants(self._database).read_scope(source),), packs=False)
        if filters.namespaces[0] in sealed_namespaces(self._database) and not encrypted:
            raise InputError(f"“{source}” is sealed, so a pack of it needs a passphrase.")
        return building.built(manifest, building.documents_of(MemoryReader(self._database, USER).in_order(filters)))

    def write(self, archive: Archive, target: Path, options: PackOptions, progress: OnProgress) -> Inspection:
        if target.is_dir() or (target.exists() and not _is_pack(target)):
            raise InputError(f"{target} exists, and is not a pack. Choose another name.")
        signer = Signer.given(options.sign_key) if options.sign_key else None
        if options.key_id and not (signer or options.sign):
            raise InputError("A key id needs a key to sign with.")
        choice = self._memory.models.choice()
        if options.embed and choice.serving is not HASHING and VECTORS not in archive.entries:
            archive = building.embedded(archive, self._memory.models.embedder(choice), progress)
        if signer or options.sign:
            archive = archive.signed(signer or self.publishers.own_signer(), options.key_id or None)
        # What is handed on has been read back as its reader will read it.
        inspection = self._inspect_archive(read_archive(archive.zipped()), encrypted=bool(options.passphrase))
        content = (archive.encrypted(options.passphrase) if options.passphrase else archive).zipped()
        try:
            with scratch_folder(self._database.path.parent, target.parent) as scratch:
                write_private(scratch / "draft", content)
                (scratch / "draft").replace(target)
        except OSError as error:
            raise InputError(f"{target} cannot be written: {error.strerror}.") from error
        return inspection

    def rewrite(self, path: Path, target: Path, options: PackOptions, progress: OnProgress) -> Inspection:
        """Rewrites a pack as format 2, with vectors and a signature if asked for. An encrypted one stays so."""
        with _naming_file(path):
            outer = read_archive(read_file(path))
            archive = outer.decrypted(options.passphrase)
            if (trust := self.publishers.judge(archive)).outcome == "BadSignature":
                raise UntrustedError(trust)
        archive = archive.with_manifest(archive.manifest.model_copy(update={"format_version": 2}))
        return self.write(
            archive, target, options if outer.manifest.encryption else replace(options, passphrase=""), progress
        )

    def manifest(self, path: Path) -> PackManifest:
        with _naming_file(path):
            return read_archive(read_file(path)).manifest

    def inspect(self, path: Path, passphrase: str = "", *, key: str = "") -> Inspection:
        with _naming_file(path):
            outer = read_archive(read_file(path))
            if outer.manifest.encryption and not passphrase:
                return Inspection(outer.manifest, encrypted=True)
            return self._inspect_archive(
                outer.decrypted(passphrase), encrypted=bool(outer.manifest.encryption), key=key
            )

    def mount(
        self,
        path: Path,
        namespace: str = "",
        *,
        passphrase: str = "",
        accept_key: str = "",
        untrusted: bool = False,
        mounted_by: str = "",
        progress: OnProgress = ignore_progress,
    ) -> tuple[PackMount, bool]:
        """Mounts a pack. `accept_key` is a key that the user was shown; with `untrusted`, it counts as unsigned."""
        path, namespace = path.expanduser().resolve(), importable(namespace) or DEFAULT_NAMESPACE
        namespace = Grants(self._database).read_scope(namespace)
        if namespace in sealed_namespaces(self._database):
            raise InputError(
                f"“{namespace}” is sealed, and a pack's records are not encrypted. Choose another namespace."
            )
        with _naming_file(path):
            data = read_file(path)
            archive = read_archive(data).decrypted(passphrase)
            found = self._inspect_archive(archive, encrypted=False)
            trust, manifest = found.trust, found.manifest
            assert trust
            accepting = trust.outcome == "UntrustedPublisher" and bool(trust.key) and trust.key == accept_key
            signer = trust.key if trust.outcome == "Trusted" or accepting else ""
            if trust.outcome == "BadSignature" or (trust.outcome == "UntrustedPublisher" and not (signer or untrusted)):
                raise UntrustedError(trust)
            if found.problem:
                raise InputError(found.problem)
            if not signer and not untrusted and any(one.signer for one in self.mounts.listed(manifest.pack_id)):
                raise UntrustedError(trust, "The version that is mounted was signed.")
            backlog = self._memory.embedder_info().pending
            mounted = self.mounts.add(
                archive,
                signer=signer,
                namespace=namespace,
                path=path,
                checksum=f"sha256:{hashlib.sha256(data).hexdigest()}",
                mounted_by=mounted_by or USER.name,
                progress=progress,
            )
        if accepting:
            self.publishers.accept(signer, manifest.publisher or f"The publisher of {manifest.name}")
        if backlog <= _SHORT_BACKLOG and not self._memory.embeds_in_background:
            self._memory.embed_pending(progress=progress)
        return mounted

    def unmount(self, pack_id: str, namespace: str = "", version: str = "") -> list[PackMount]:
        """Unmounts a pack and scrubs its text from the disk, since it may have been encrypted."""
        gone = self.mounts.remove(pack_id, namespace, version)
        Eraser(self._database, self._memory.models.drop_index).scrub()
        return gone

    def _inspect_archive(self, archive: Archive, *, encrypted: bool, key: str = "") -> Inspection:
        manifest, now, trust = archive.manifest, datetime.now(UTC), self.publishers.judge(archive, key)
        if trust.outcome == "BadSignature":
            return Inspection(manifest, encrypted, trust)
        count = sum(1 for _ in records.drafts(archive))
        for name in (VECTORS, PASSAGES):
            archive.vectors(name)
        problem = ""
        if manifest.valid_until and manifest.valid_until <= now:
            problem = f"It expired on {manifest.valid_until:%Y-%m-%d}."
        elif manifest.valid_from and manifest.valid_from > now:
            problem = f"It is not valid before {manifest.valid_from:%Y-%m-%d}."
        elif manifest.permissions and not manifest.permissions.allow_recall:
            problem = "Its publisher does not allow it to be recalled."
        return Inspection(manifest, encrypted, trust, count, problem)


def describe(mount: PackMount) -> str:
    expired = mount.valid_until is not None and mount.valid_until <= datetime.now(UTC)
    states = ["in use" if mount.enabled else "not in use", "pinned" if mount.pinned else ""]
    states += ["expired" if expired else "", "signed" if mount.signer else "unsigned"]
    return " · ".join(filter(None, states))


def _is_pack(path: Path) -> bool:
    return path.suffix == SUFFIX or (zipfile.is_zipfile(path) and zipfile.Path(path, "manifest.json").exists())


@contextmanager
def _naming_file(path: Path) -> Iterator[None]:
    """Names the file in any refusal, which keeps its type."""
    try:
        yield
    except InputError as error:
        error.args = (f"{storable(path.name)} cannot be used. {error}",)
        raise
