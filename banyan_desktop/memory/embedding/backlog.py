"""Stored vectors, each under its model's identity.

Chunks are embedded in the order of their ids, so a model's highest embedded id says what is left, after any crash.
"""

from collections.abc import Iterable

import numpy as np

from banyan_desktop.memory.embedding.runtime import Embedder, Floats
from banyan_desktop.memory.embedding.status import EMBEDDED_UP_TO
from banyan_desktop.memory.words import readable
from banyan_desktop.store.database import Database


def store_vectors(database: Database, identity: str, chunks: Iterable[int], vectors: Floats) -> None:
    """A vector is kept as int8 at its own scale; its length is known to be one."""
    peaks = np.maximum(np.abs(vectors).max(axis=1, keepdims=True), 1e-9)
    packed = np.rint(vectors / peaks * 127).astype(np.int8)
    with database.transaction():
        database.execute("INSERT OR IGNORE INTO memory_models (identity) VALUES (?)", identity)
        model = database.value("SELECT id FROM memory_models WHERE identity = ?", identity)
        # The chunk may have been forgotten, or embedded by another process, while the model ran.
        database.execute_many(
            "INSERT OR IGNORE INTO memory_vectors SELECT ?, id, ? FROM memory_chunks WHERE id = ?",
            ((model, vector.tobytes(), chunk) for chunk, vector in zip(chunks, packed, strict=True)),
        )


def embed_next(database: Database, embedder: Embedder, limit: int) -> int:
    rows = database.rows(
        f"SELECT rowid, words FROM memory_words WHERE rowid > {EMBEDDED_UP_TO} ORDER BY rowid LIMIT ?",
        *(embedder.manifest.identity, limit),
    )
    if rows:
        vectors = embedder.passages([readable(words) for _, words in rows])
        store_vectors(database, embedder.manifest.identity, [chunk for chunk, _ in rows], vectors)
    return len(rows)
