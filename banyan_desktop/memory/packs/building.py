"""Makes a pack from files or from memories."""

import hashlib
import mimetypes
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath
from typing import Any

from pydantic import ValidationError

from banyan_desktop.errors import InputError
from banyan_desktop.memory.access.namespaces import WIKI
from banyan_desktop.memory.chunks import chunks_of
from banyan_desktop.memory.embedding.runtime import Embedder, unit
from banyan_desktop.memory.importing.items import decode_text
from banyan_desktop.memory.importing.listing import list_folder
from banyan_desktop.memory.packs import archive as entries
from banyan_desktop.memory.packs.archive import Archive, dump_json_lines, dump_vectors, short_digest
from banyan_desktop.memory.packs.manifest import PackManifest, PackPermissions
from banyan_desktop.memory.packs.records import drafts
from banyan_desktop.memory.records import MAX_CONTENT, Memory, OnProgress, Progress, storable
from banyan_desktop.memory.words import from_indexed
from banyan_desktop.settings.formats.documents import explain

SUFFIXES = (".md", ".markdown", ".txt", ".json", ".csv")


@dataclass(frozen=True)
class PackDocument:
    path: str
    title: str
    content: str
    data: bytes = field(repr=False)


def read_pack_documents(source: Path) -> Iterator[PackDocument]:
    if not source.exists():
        raise InputError(f"{source} does not exist.")
    names, folder = (list(list_folder(source).files), source) if source.is_dir() else ([source.name], source.parent)
    for name in names:
        path = folder / name
        # A link could carry a file from elsewhere into something that is then handed on.
        if path.suffix.lower() not in SUFFIXES or not path.is_file() or not path.resolve().is_relative_to(folder):
            continue
        try:
            if path.stat().st_size > 4 * MAX_CONTENT:
                raise InputError(f"A record holds at most {MAX_CONTENT:,} characters.")
            data = path.read_bytes()
            yield PackDocument(storable(name), storable(path.stem), decode_text(data), data)
        except (InputError, OSError) as error:
            raise InputError(f"{path}: {error}") from error


def list_left_out(source: Path) -> list[str]:
    """Lists a folder's files that are of no kind that a pack takes."""
    names = list_folder(source).files if source.is_dir() else []
    return [name for name in names if Path(name).suffix.lower() not in SUFFIXES]


def documents_of(memories: Iterable[Memory]) -> Iterator[PackDocument]:
    for memory in memories:
        name = memory.namespace.removeprefix(WIKI) + ".md" if memory.namespace.startswith(WIKI) else memory.id
        yield PackDocument(name, memory.title, memory.content, memory.content.encode())


def make_manifest(**given: Any) -> PackManifest:
    """Makes a manifest. With no id, one is made from the name."""
    usual = {"pack_type": "knowledge", "content_types": ["document"], "target_scopes": ["user", "agent"]}
    slug = re.sub(r"[^a-z0-9]+", "-", str(given.get("name", "")).lower()).strip("-")[:100]
    pack_id = slug if len(slug) > 2 else f"pack-{short_digest(str(given.get('name')))[:6]}"
    usual |= {"version": "0.1.0", "pack_id": pack_id}
    fixed = {"format_version": 2, "created_at": datetime.now(UTC), "permissions": PackPermissions()}
    try:
        return PackManifest.model_validate(usual | {name: value for name, value in given.items() if value} | fixed)
    except ValidationError as error:
        raise InputError(f"The pack cannot be built: {explain(error)}.") from error


def built(manifest: PackManifest, documents: Iterable[PackDocument]) -> Archive:
    sources: list[dict[str, object]] = []
    records: list[dict[str, object]] = []
    size = 0
    for one in documents:
        if not one.content.strip():
            continue
        size += len(one.data)
        if size > entries.MAX_BYTES or len(records) == entries.MAX_RECORDS:
            raise InputError(
                f"A pack holds at most {entries.MAX_RECORDS:,} records and {entries.MAX_BYTES // 10**6} MB."
            )
        source_id, record_id = (f"{kind}_{short_digest(one.path)}" for kind in ("source", "memory"))
        kind = "text/markdown" if PurePosixPath(one.path).suffix in (".md", "") else mimetypes.guess_type(one.path)[0]
        checksum = f"sha256:{hashlib.sha256(one.data).hexdigest()}"
        facts = {"media_type": kind or "text/plain", "checksum": checksum, "size_bytes": len(one.data)}
        sources.append({"source_id": source_id, "path": one.path, "title": one.title, **facts})
        place = {"record_id": record_id, "source_id": source_id, "source_path": one.path}
        records.append({**place, "kind": "document", "content": one.content})
    if not records:
        raise InputError(f"There is nothing to put in the pack. It takes memories, or {', '.join(SUFFIXES)} files.")
    checksums = {f"sources/{one['source_id']}.json": one["checksum"] for one in sources}
    described = manifest.model_copy(update={"checksums": checksums, "indexes": _indexes(vector=False)})
    return Archive(
        {entries.SOURCES: dump_json_lines(sources), entries.RECORDS: dump_json_lines(records)}
    ).with_manifest(described)


def embedded(archive: Archive, embedder: Embedder, progress: OnProgress) -> Archive:
    by_record: dict[str, bytes] = {}
    by_passage: dict[str, bytes] = {}
    records = list(drafts(archive))
    for done, (record_id, draft) in enumerate(records):
        progress(Progress("Embedding", done, len(records)))
        passages = [chunk.words for chunk in chunks_of(draft)]
        vectors = embedder.passages(list(map(from_indexed, passages))).astype("<f4")
        by_record[record_id] = unit(vectors.mean(axis=0)).astype("<f4").tobytes()
        if len(passages) > 1:
            for words, vector in zip(passages, vectors, strict=True):
                by_passage[short_digest(words)] = vector.tobytes()
    model, files = embedder.manifest, {entries.VECTORS: by_record, entries.PASSAGES: by_passage}
    added = {name: dump_vectors(found, model.dimensions) for name, found in files.items() if found}
    changes = {"embedder_profile": model.name, "indexes": _indexes(vector=True)}
    return Archive({**archive.entries, **added}).with_manifest(archive.manifest.model_copy(update=changes))


def _indexes(*, vector: bool) -> dict[str, bool]:
    return {"keyword": True, "vector": vector, "graph": False}
