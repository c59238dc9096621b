"""A backup is a zip of one moment of the database, the files that it refers to, and a list of their digests."""

import hashlib
import json
import lzma
import shutil
import sqlite3
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath

from banyan_desktop.errors import InputError
from banyan_desktop.store.scratch import scratch_folder

DATABASE = "banyan.db"
SUFFIX = ".banyanbackup"
KEPT_AUTOMATIC = 3
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, ValueError, OSError)
_LIST = "backup.json"
_MAX_LIST = 500_000_000
# API keys, checkouts and logs are left out.
FILES = ("settings.toml", "AGENTS.md")
_KEPT = (*FILES, "themes/*", "agents/**/*", "providers/*", "identity/*", "packs/*", "projects/*/history.git/**/*")


def write(home: Path, target: Path, *, database_only: bool = False, source: Path | None = None) -> None:
    """Backs up the data folder, or an unpacked `source`. The file appears only once it has been read back."""
    source = source or home
    with scratch_folder(home, target.parent) as scratch:
        snapshot, draft = Path(scratch, DATABASE), Path(scratch, "draft")
        copy_database(source / DATABASE, snapshot)
        _check_database(snapshot, f"The database in {source}")
        # The histories are read after the database and drop objects only in a purge, so they hold all that it names.
        files = {DATABASE: snapshot} | ({} if database_only else dict(_kept_files(source)))
        digests = {}
        draft.touch(mode=0o600)
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for name, path in files.items():
                if path.is_dir():
                    digests[f"{name}/"] = ""
                    continue
                with suppress(FileNotFoundError), path.open("rb") as file:
                    digest = hashlib.sha256()
                    with archive.open(name, "w", force_zip64=True) as entry:
                        while block := file.read(1 << 20):
                            digest.update(block)
                            entry.write(block)
                    digests[name] = digest.hexdigest()
            archive.writestr(_LIST, json.dumps({"files": digests}))
        with zipfile.ZipFile(draft) as archive:
            if damaged := archive.testzip():
                raise InputError(f"The backup could not be read back: {damaged} is damaged.")
        draft.replace(target)


def write_automatic(home: Path, occasion: str, *, database_only: bool = False, spare: Path | None = None) -> Path:
    """Writes a backup, and removes the oldest for the same kind of occasion, unless that is `spare`."""
    (home / "backups").mkdir(mode=0o700, exist_ok=True)
    target = home / "backups" / f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}-before-{occasion}{SUFFIX}"
    write(home, target, database_only=database_only)
    alike = [one for one in automatic(home) if f"-before-{occasion.partition('-')[0]}" in one.name]
    for old in alike[:-KEPT_AUTOMATIC]:
        if not (spare and old.samefile(spare)):
            old.unlink()
    return target


def automatic(home: Path) -> list[Path]:
    """Lists the automatic backups, the oldest first."""
    return sorted(home.glob(f"backups/*-before-*{SUFFIX}"))


@contextmanager
def unpacked(backup: Path, home: Path) -> Iterator[Path]:
    """Yields a temporary folder with the backup's files, each checked against its digest."""
    with scratch_folder(home, home) as scratch:
        try:
            with zipfile.ZipFile(backup) as archive:
                _unpack(archive, scratch)
        except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
            raise InputError(f"{backup} cannot be read: {error.strerror}.") from error
        except (*ZIP_ERRORS, KeyError, TypeError, AttributeError) as error:
            raise InputError(f"{backup} is damaged, or is not a backup of Banyan: {error}.") from error
        _check_database(Path(scratch, DATABASE), f"The database in {backup}")
        yield scratch


def copy_database(source: Path, target: Path) -> None:
    """Copies with one transaction on each side, so that others may go on using both."""
    with closing(sqlite3.connect(source, timeout=30)) as old, closing(sqlite3.connect(target, timeout=30)) as new:
        old.backup(new)


def _kept_files(home: Path) -> Iterator[tuple[str, Path]]:
    for path in (path for pattern in _KEPT for path in home.glob(pattern)):
        name = path.relative_to(home).as_posix()
        if "/history.git/worktrees" not in name and path.suffix != ".lock" and not path.name.startswith("folder-index"):
            yield name, path


def _unpack(archive: zipfile.ZipFile, folder: Path) -> None:
    if archive.getinfo(_LIST).file_size > _MAX_LIST:
        raise ValueError("its list of files is too large")
    if sum(entry.file_size for entry in archive.infolist()) > shutil.disk_usage(folder).free:
        raise InputError("The backup unpacks to more than the free space on this disk.")
    digests = json.loads(archive.read(_LIST))["files"]
    if DATABASE not in digests:
        raise ValueError("it holds no database")
    roots = {DATABASE, *(pattern.partition("/")[0] for pattern in _KEPT)}
    for name, expected in digests.items():
        parts = PurePosixPath(name).parts
        if not parts or parts[0] not in roots or ".." in parts or "\\" in name:
            raise ValueError(f"it names a file outside the data folder, {name!r}")
        if name.endswith("/"):
            (folder / name).mkdir(parents=True, exist_ok=True)
            continue
        path = Path(archive.extract(name, folder))
        path.chmod(0o600)
        with path.open("rb") as file:
            if hashlib.file_digest(file, "sha256").hexdigest() != expected:
                raise ValueError(f"{name} has been changed")


def _check_database(path: Path, name: str) -> None:
    try:
        with closing(sqlite3.connect(path)) as connection:
            (verdict,) = connection.execute("PRAGMA quick_check(1)").fetchone()
    except sqlite3.DatabaseError as error:
        verdict = str(error)
    if verdict != "ok":
        raise InputError(f"{name} is damaged: {verdict}.")
