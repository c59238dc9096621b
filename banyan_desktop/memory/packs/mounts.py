"""Which packs are mounted where. Records are stored first and are hidden until a mount names them."""

from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from pathlib import Path

from filelock import FileLock

from banyan_desktop.errors import InputError
from banyan_desktop.memory import log
from banyan_desktop.memory.access.callers import MOUNTER, USER
from banyan_desktop.memory.governance import audit
from banyan_desktop.memory.packs.archive import Archive
from banyan_desktop.memory.packs.manifest import version_key
from banyan_desktop.memory.records import OnProgress, Progress, from_micros, now_micros, storable, to_micros
from banyan_desktop.memory.store import MemoryStore
from banyan_desktop.store.database import Database

_BATCH = 500
_MOUNTS = """SELECT m.*, p.id AS pack_id, p.version, p.name, p.type, p.signer, p.valid_until
    FROM pack_mounts m JOIN packs p ON p.namespace = m.pack"""


class NotMountedError(InputError):
    pass


@dataclass(frozen=True)
class PackMount:
    namespace: str
    pack: str
    """The namespace of its records."""
    pack_id: str
    version: str
    name: str
    type: str
    signer: str
    valid_until: datetime | None
    path: str
    checksum: str
    mounted_at: datetime
    mounted_by: str
    enabled: bool
    pinned: bool


class Mounts:
    def __init__(self, database: Database) -> None:
        self._database = database

    def listed(self, pack_id: str = "", namespace: str = "") -> list[PackMount]:
        """Lists mounts, each pack's versions in rising order."""
        rows = self._database.rows(f"{_MOUNTS} WHERE ?1 IN ('', p.id) AND ?2 IN ('', m.namespace)", pack_id, namespace)
        mounts = []
        for row in rows:
            times = {name: row[name] and from_micros(row[name]) for name in ("valid_until", "mounted_at")}
            mounts.append(PackMount(**{**row, **times, "enabled": bool(row["enabled"]), "pinned": bool(row["pinned"])}))
        return sorted(mounts, key=lambda one: (one.namespace, one.pack_id, version_key(one.version)))

    def add(
        self,
        archive: Archive,
        *,
        signer: str,
        namespace: str,
        path: Path,
        checksum: str,
        mounted_by: str,
        progress: OnProgress,
    ) -> tuple[PackMount, bool]:
        """Mounts a pack, and says whether the mount is new. A newer version comes into use, unless one is pinned."""
        from banyan_desktop.memory.packs.records import namespace_of

        database, manifest, pack = self._database, archive.manifest, namespace_of(archive.manifest)
        with self._lock():
            try:
                self._remove_unmounted()
                stored = database.value("SELECT digest FROM packs WHERE namespace = ?", pack)
                if stored not in (None, archive.digest):
                    raise InputError(f"Version {manifest.version} is mounted already, with other contents. Unmount it.")
                if stored is None:
                    self._store(archive, pack, signer, progress)
                with database.transaction(durable=True):
                    if signer:
                        database.execute("UPDATE packs SET signer = ? WHERE namespace = ?", signer, pack)
                    others = self.listed(manifest.pack_id, namespace)
                    is_new = all(one.pack != pack for one in others)
                    if is_new:
                        facts = (storable(str(path)), checksum, now_micros(), storable(mounted_by)[:300])
                        database.execute(
                            "INSERT INTO pack_mounts VALUES (?, ?, ?, ?, ?, ?, 0, 0)", namespace, pack, *facts
                        )
                        self._audit("pack.mounted", pack, namespace)
                    mount = self._get_mount(manifest.pack_id, namespace, manifest.version)
                    rank = version_key(mount.version)
                    ahead = [one for one in others if one.enabled and (one.pinned or version_key(one.version) >= rank)]
                    return (self._enable(mount) if is_new and not ahead else mount), is_new
            finally:
                self._remove_unmounted()

    def upgrade(self, pack_id: str, namespace: str = "", version: str = "") -> PackMount:
        return self._switch(pack_id, namespace, version, newer=True)

    def roll_back(self, pack_id: str, namespace: str = "", version: str = "") -> PackMount:
        return self._switch(pack_id, namespace, version, newer=False)

    def pin(self, pack_id: str, namespace: str = "", version: str = "", *, pinned: bool = True) -> PackMount:
        with self._database.transaction(durable=True):
            return self._enable(self._get_mount(pack_id, namespace, version), pinned=pinned)

    def remove(self, pack_id: str, namespace: str = "", version: str = "") -> list[PackMount]:
        """Unmounts every version, or the one named. If that was in use, the newest of the others takes its place."""
        database = self._database
        with self._lock():
            with database.transaction(durable=True):
                versions = self._versions(pack_id, namespace)
                gone = [self._get_mount(pack_id, namespace, version)] if version else versions
                for mount in gone:
                    sql = "DELETE FROM pack_mounts WHERE namespace = ? AND pack = ?"
                    database.execute(sql, mount.namespace, mount.pack)
                    self._audit("pack.unmounted", mount.pack, mount.namespace)
                if (left := [one for one in versions if one not in gone]) and gone[0].enabled:
                    self._enable(left[-1])
            self._remove_unmounted()
        return gone

    def _switch(self, pack_id: str, namespace: str, version: str, *, newer: bool) -> PackMount:
        with self._database.transaction(durable=True):
            current, versions = self._get_mount(pack_id, namespace, ""), self._versions(pack_id, namespace)
            if current.pinned:
                raise InputError(f"{pack_id} is pinned to version {current.version}. Unpin it first.")
            place = versions.index(current)
            direction, others = ("newer", versions[place + 1 :]) if newer else ("older", versions[:place])
            if not version and not others:
                raise InputError(f"No version of {pack_id} {direction} than {current.version} is mounted.")
            return self._enable(self._get_mount(pack_id, namespace, version or others[-1].version))

    def _enable(self, mount: PackMount, *, pinned: bool = False) -> PackMount:
        self._database.execute(
            """UPDATE pack_mounts SET enabled = (pack = ?1), pinned = (pack = ?1 AND ?2)
            WHERE namespace = ?3 AND pack IN (SELECT namespace FROM packs WHERE id = ?4)""",
            *(mount.pack, pinned, mount.namespace, mount.pack_id),
        )
        self._audit("pack.pinned" if pinned else "pack.enabled", mount.pack, mount.namespace)
        return self._get_mount(mount.pack_id, mount.namespace, mount.version)

    def _versions(self, pack_id: str, namespace: str) -> list[PackMount]:
        found = self.listed(pack_id or " ", namespace)
        if not found:
            where = f" in “{namespace}”" if namespace else ""
            raise NotMountedError(f"The pack “{pack_id}” is not mounted{where}.")
        if len(places := sorted({one.namespace for one in found})) > 1:
            raise InputError(f"{pack_id} is mounted in {', '.join(places)}. Say which namespace.")
        return found

    def _get_mount(self, pack_id: str, namespace: str, version: str) -> PackMount:
        """Returns the mount of this version or, with none given, the one in use."""
        for mount in self._versions(pack_id, namespace):
            if mount.version == version or (not version and mount.enabled):
                return mount
        raise NotMountedError(f"Version {version} of {pack_id} is not mounted.")

    def _store(self, archive: Archive, pack: str, signer: str, progress: OnProgress) -> None:
        from banyan_desktop.memory.packs.records import drafts, prepare_items

        manifest, total = archive.manifest, sum(1 for _ in drafts(archive))
        facts = (manifest.pack_id, manifest.version, manifest.name, manifest.pack_type, archive.digest, signer)
        until = manifest.valid_until and to_micros(manifest.valid_until)
        with self._database.transaction(durable=True):
            self._database.execute("INSERT INTO packs VALUES (?, ?, ?, ?, ?, ?, ?, ?)", pack, *facts, until)
        store, items = MemoryStore(self._database, MOUNTER), prepare_items(archive)
        for done in range(0, total, _BATCH):
            progress(Progress("Mounting", done, total))
            store.import_items(list(islice(items, _BATCH)), linked=False)
        store.end_import()

    def _remove_unmounted(self) -> None:
        """Removes the versions that no mount names: those just unmounted, and any whose mounting was cut short."""
        database = self._database
        for (pack,) in database.rows("SELECT namespace FROM packs EXCEPT SELECT pack FROM pack_mounts"):
            with log.Writer.open(database, MOUNTER) as writer:
                writer.erase([row[0] for row in database.rows("SELECT number FROM memories WHERE namespace = ?", pack)])
                database.execute("DELETE FROM packs WHERE namespace = ?", pack)
                database.execute("UPDATE memory_state SET residue = residue + 1")
                audit.record_change(database, MOUNTER, "pack.removed", pack)

    def _audit(self, action: str, pack: str, namespace: str) -> None:
        audit.record_change(self._database, USER, action, pack, audit.fingerprint(namespace))

    def _lock(self) -> FileLock:
        return FileLock(self._database.path.with_name("packs.lock"))
