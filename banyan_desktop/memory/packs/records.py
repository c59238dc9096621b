"""A pack's records as memories, with the ids that existing clients expect."""

import hashlib
import uuid
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from banyan_desktop.errors import InputError
from banyan_desktop.memory.access.namespaces import PACK
from banyan_desktop.memory.chunks import chunks_of
from banyan_desktop.memory.embedding.backlog import packed
from banyan_desktop.memory.embedding.catalog import model_key
from banyan_desktop.memory.packs.archive import (
    PASSAGES,
    RECORDS,
    REVIEW,
    SOURCES,
    VECTORS,
    Archive,
    PackRecord,
    PackReview,
    PackSource,
    short_digest,
)
from banyan_desktop.memory.packs.manifest import PackManifest
from banyan_desktop.memory.records import Draft
from banyan_desktop.memory.store import PreparedItem


def namespace_of(manifest: PackManifest) -> str:
    return f"{PACK}{manifest.pack_id}@{manifest.version}"


def memory_id(manifest: PackManifest, record_id: str) -> str:
    raw = bytearray(hashlib.sha256(f"{manifest.pack_id}:{manifest.version}:{record_id}".encode()).digest()[:16])
    raw[6], raw[8] = raw[6] & 0x0F | 0x50, raw[8] & 0x3F | 0x80
    return str(uuid.UUID(bytes_le=bytes(raw)))


def drafts(archive: Archive) -> Iterator[tuple[str, Draft]]:
    """Yields each record's id and draft, without those that are empty or that the pack's own review rejected."""
    manifest, seen = archive.manifest, set()
    titles = {source.source_id: source.title for source in archive.rows(SOURCES, PackSource)}
    rejected = {one.record_id for one in archive.rows(REVIEW, PackReview) if (one.decision or "").lower() == "reject"}
    for record in archive.rows(RECORDS, PackRecord):
        if record.record_id in seen:
            raise InputError(f"It holds the record {record.record_id[:100]!r} twice.")
        seen.add(record.record_id)
        if record.record_id in rejected or not record.content.strip("\0").strip():
            continue
        facts = {"pack_id": manifest.pack_id, "pack_version": manifest.version, "record_id": record.record_id}
        draft = Draft(
            content=record.content,
            namespace=namespace_of(manifest),
            kind="pack",
            title=(titles.get(record.source_id or "") or "")[:300],
            source=f"Pack: {manifest.pack_id} {manifest.version.replace('/', '-')}",
            location=record.source_path or "",
            metadata=facts | ({} if record.confidence is None else {"confidence": record.confidence}),
        )
        yield record.record_id, draft.checked()


def prepare_items(archive: Archive) -> Iterator[PreparedItem]:
    """Yields the records, ready to store. A record's own vector stands for it only if it is one passage."""
    manifest, by_record, by_passage = archive.manifest, archive.vectors(VECTORS), archive.vectors(PASSAGES)
    model = model_key(manifest.embedder_profile or "")
    for record_id, draft in drafts(archive):
        chunks = chunks_of(draft)
        whole = by_record.get(record_id) if len(chunks) == 1 else None
        for place, chunk in enumerate(chunks):
            vector = np.frombuffer(by_passage.get(short_digest(chunk.words)) or whole or b"", "<f4")
            if model and np.isfinite(vector).all() and vector.any():
                chunks[place] = replace(chunk, pack_vector=(model, packed(vector[None])[0]))
        yield PreparedItem(draft, chunks, manifest.created_at, id=memory_id(manifest, record_id))
