"""Opens a file with its reader, within the limits. Archives and attachments are never unpacked to disk."""

import io
import stat
import unicodedata
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from pathlib import Path, PurePosixPath

from banyan_desktop.errors import InputError
from banyan_desktop.memory.importing.formats import lite
from banyan_desktop.memory.importing.items import File, ForeignFileError, Items
from banyan_desktop.memory.importing.listing import MAX_FILES, describe_unknown_kind, find_ignored, is_hidden
from banyan_desktop.memory.importing.registry import ARCHIVES, MB, find_format
from banyan_desktop.memory.importing.report import Problem
from banyan_desktop.memory.records import storable
from banyan_desktop.store.backups import ZIP_ERRORS

MAX_UNPACKED = 4000 * MB
MAX_RATIO = 200
MAX_ARCHIVE_DEPTH = 2
MAX_ATTACHMENT_DEPTH = 10
_ENCRYPTED, _NAMED_IN_UTF8 = 0x1, 0x800

Opened = Iterator[tuple[str, Items]]
"""Each file's location, with its items."""


def _suffix(location: str) -> str:
    return PurePosixPath(location).suffix.lower()


class Opener:
    """Opens one file on disk, giving each file in it: itself, unless it is an archive."""

    def __init__(self, recognize: Callable[[bytes], str] | None) -> None:
        self._recognize = recognize
        self._unpacked = 0

    def open(self, path: Path, location: str) -> Opened:
        if not stat.S_ISREG(path.stat().st_mode):
            raise InputError("It is not an ordinary file.")
        if _suffix(location) in ARCHIVES:
            yield from self._open_archive(path, location, 1, 0)
        elif _suffix(location) in lite.SUFFIXES:
            yield location, lite.read_database(path)
        else:
            yield location, _read(self._describe(path, location), path.as_posix())

    def open_inner(self, file: File, archives_above: int = 0) -> Opened:
        """Opens a file that is inside another."""
        try:
            if file.depth > MAX_ATTACHMENT_DEPTH:
                raise InputError(f"Attachments are read at most {MAX_ATTACHMENT_DEPTH} deep.")
            if _suffix(file.location) not in ARCHIVES:
                yield file.location, _read(file, file.location)
            elif archives_above == MAX_ARCHIVE_DEPTH:
                raise InputError(f"Archives are read at most {MAX_ARCHIVE_DEPTH} deep.")
            else:
                yield from self._open_archive(io.BytesIO(file.read()), file.location, archives_above + 1, file.depth)
        except InputError as error:
            yield file.location, iter([Problem("", str(error))])

    def _describe(self, path: Path, location: str) -> File:
        def beside(name: str) -> File | None:
            other = path.with_name(name)
            return self._describe(other, name) if other.is_file() and not other.is_symlink() else None

        status = path.stat()
        modified_at = datetime.fromtimestamp(status.st_mtime, UTC)
        return File(location, status.st_size, modified_at, path.read_bytes, beside, self._recognize)

    def _open_archive(self, packed: Path | io.BytesIO, location: str, level: int, depth: int) -> Opened:
        try:
            archive = zipfile.ZipFile(packed)
        except ZIP_ERRORS as error:
            raise InputError(f"It cannot be read as a zip archive: {error}.") from error
        with archive:
            entries = {_name_of(entry): entry for entry in archive.infolist() if not entry.is_dir()}
            if len(entries) > MAX_FILES:
                raise InputError(f"The archive holds more than {MAX_FILES:,} files.")
            visible = sorted(name for name in entries if not is_hidden(name))
            ignored = find_ignored(visible)
            self._require_room([entries[name] for name in visible if name not in ignored])

            def describe(name: str) -> File:
                def beside(other: str) -> File | None:
                    return describe(path) if (path := str(PurePosixPath(name).with_name(other))) in entries else None

                read = partial(_unpack, archive, entries[name])
                return File(f"{location}/{name}", entries[name].file_size, None, read, beside, self._recognize, depth)

            for name in visible:
                if name in ignored:
                    yield f"{location}/{name}", _refuse(ignored[name])
                else:
                    yield from self.open_inner(describe(name), level)

    def _require_room(self, entries: list[zipfile.ZipInfo]) -> None:
        size = sum(entry.file_size for entry in entries)
        self._unpacked += size
        if self._unpacked > MAX_UNPACKED:
            raise InputError(f"The archive unpacks to more than {MAX_UNPACKED // MB:,} MB.")
        if size > max(10 * MB, MAX_RATIO * sum(entry.compress_size for entry in entries)):
            raise InputError(f"The archive unpacks to more than {MAX_RATIO} times its size.")


def _name_of(entry: zipfile.ZipInfo) -> str:
    # macOS writes names in UTF-8 without saying so, and Python then reads them in the code page of DOS.
    if not entry.flag_bits & _NAMED_IN_UTF8:
        with suppress(UnicodeError):
            return storable(unicodedata.normalize("NFC", entry.filename.encode("cp437").decode()))
    return storable(entry.filename)


def _unpack(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    if entry.flag_bits & _ENCRYPTED:
        raise InputError("It is protected by a password. Unpack the archive first.")
    try:
        with archive.open(entry) as stream:
            return stream.read(entry.file_size + 1)
    except ZIP_ERRORS as error:
        raise InputError(f"It cannot be unpacked: {error}.") from error


def _refuse(reason: str) -> Items:
    """Raises once it is read, as a reader does."""
    yield from ()
    raise ForeignFileError(reason)


def _read(file: File, whole_path: str) -> Items:
    file_format = find_format(whole_path)
    if file_format is None:
        raise ForeignFileError(describe_unknown_kind(file.location))
    if file.size > file_format.max_bytes:
        raise InputError(f"It is larger than {file_format.max_bytes // MB:,} MB, the limit for its kind.")
    if file.size:
        yield from file_format.read(file)
