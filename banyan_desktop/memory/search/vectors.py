"""One model's vectors, by place. A large scope is scanned by sign bits, and its best part scored exactly."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from banyan_desktop.memory.embedding.catalog import Manifest
from banyan_desktop.memory.embedding.runtime import Floats, unit
from banyan_desktop.memory.embedding.status import storage_key
from banyan_desktop.memory.search.chunk_table import ChunkTable, Ids, Mask, grow
from banyan_desktop.store.database import Database

# Up to this many, every vector is scored.
EXACT_UP_TO = 8000
SHORTLIST = 1500
SHORTLIST_SHARE = 0.012
_SAMPLE = 512
_PAGE = 4096
# Rows whose sign bits are compared at a time, which stay in the processor's cache.
_SCAN = 32_768


def sample_evenly(ids: Ids, count: int) -> Ids:
    return ids[:: max(1, len(ids) // count)]


class Vectors:
    def __init__(self, database: Database, table: ChunkTable, manifest: Manifest, seals: Sequence[str]) -> None:
        self._database = database
        self._table = table
        self.manifest = manifest
        self._usual_query: Floats = np.array(manifest.usual_query or [0] * manifest.dimensions, np.float32)
        self.usual_passage: Floats = np.array(manifest.usual_passage, np.float32)
        self._read_below = 1
        self._next_chunk_by_seal: dict[str | None, int] = dict.fromkeys([None, *seals], 1)
        self._values: NDArray[np.int8] = np.zeros((1, manifest.dimensions), np.int8)
        self._scales: Floats = np.zeros(1, np.float32)
        # Each chunk's cosine with the model's usual query.
        self.to_usual_query: Floats = np.zeros(1, np.float32)
        # One array for each 64 dimensions, so that a scan runs along contiguous memory.
        self._signs: list[NDArray[np.uint64]] = [np.zeros(1, np.uint64) for _ in range(0, manifest.dimensions, 64)]
        self._signed_below = 1
        self._centre: Floats = np.zeros(manifest.dimensions, np.float32)
        self._centred_on = 0

    def refresh(self) -> None:
        size = self._table.size
        self._values, self._scales = grow(self._values, size), grow(self._scales, size)
        self.to_usual_query = grow(self.to_usual_query, size)
        for seal in self._next_chunk_by_seal:
            self._read(seal)

    def _read(self, seal: str | None) -> None:
        cursor = self._database.execute(
            """SELECT chunk, vector FROM memory_vectors
            WHERE model = (SELECT id FROM memory_models WHERE identity = ?) AND chunk >= ? ORDER BY chunk""",
            *(storage_key(self.manifest.identity, seal), self._next_chunk_by_seal[seal]),
        )
        while rows := cursor.fetchmany(_PAGE):
            places = self._table.places(np.array([row[0] for row in rows]))
            packed = [self._database.seals.open(row[1]) for row in rows] if seal else [row[1] for row in rows]
            values = np.frombuffer(b"".join(packed), np.int8).reshape(len(rows), -1)
            wide = values.astype(np.float32)
            self._values[places] = values
            self._scales[places] = 1 / np.sqrt(np.maximum(np.einsum("ij,ij->i", wide, wide), 1))
            self.to_usual_query[places] = np.einsum("ij,j->i", wide, self._usual_query) * self._scales[places]
            self._next_chunk_by_seal[seal] = rows[-1][0] + 1
            self._read_below = max(self._read_below, int(places[-1]) + 1)
            self._signed_below = min(self._signed_below, int(places[0]))

    def has(self, chunks: Ids) -> Mask:
        return self._scales[chunks] > 0

    def of(self, chunks: Ids) -> Floats:
        return self._values[chunks] * self._scales[chunks, None]

    def cosines(self, query: Floats, chunks: Ids) -> Floats:
        """Returns each chunk's cosine with the query, or zero if it is not embedded yet."""
        # einsum, unlike a BLAS product, starts no threads, and widens the int8 rows a few at a time.
        cosines: Floats = np.einsum("ij,j->i", self._values.take(chunks, axis=0), query) * self._scales[chunks]
        return cosines

    def mean_cosine(self, query: Floats, scope: Mask) -> float:
        return float(self.cosines(query, sample_evenly(np.flatnonzero(self._keep_embedded(scope)), _SAMPLE)).mean())

    def nearest(self, query: Floats, scope: Mask, *, exact: bool = False) -> tuple[Ids, Floats]:
        """Returns chunks that include the nearest, and their cosines."""
        ids = np.flatnonzero(scope := self._keep_embedded(scope))
        shortlist = max(SHORTLIST, int(len(ids) * SHORTLIST_SHARE))
        if len(ids) > EXACT_UP_TO and not exact:
            distances = self._distances(query)
            below = np.bincount(distances[sample_evenly(ids, 8 * _SAMPLE)]).cumsum()
            limit = int(np.searchsorted(below, below[-1] * shortlist / len(ids)))
            ids = np.flatnonzero((distances <= limit) & scope)
        return ids, self.cosines(query, ids)

    def _keep_embedded(self, scope: Mask) -> Mask:
        scope = scope[: self._read_below]
        return scope & (self._scales[: self._read_below] > 0) if len(self._next_chunk_by_seal) > 1 else scope

    def _distances(self, query: Floats) -> NDArray[np.unsignedinteger]:
        self._update_sign_bits()
        centred = query - self._centre
        strength = np.abs(centred)
        # The query's weak dimensions say more about noise than about direction, so they are left out.
        wanted, strong = self._bits(np.stack([centred > 0, strength > np.sort(strength)[len(strength) * 2 // 5]]))
        distances = np.zeros(self._read_below, np.min_scalar_type(int(np.bitwise_count(strong).sum())))
        for start in range(0, self._read_below, _SCAN):
            rows = slice(start, min(start + _SCAN, self._read_below))
            differing = np.empty(rows.stop - start, np.uint64)
            for signs, word, mask in zip(self._signs, wanted, strong, strict=True):
                np.bitwise_xor(signs[rows], word, out=differing)
                differing &= mask
                distances[rows] += np.bitwise_count(differing)
        return distances

    def _update_sign_bits(self) -> None:
        if self._read_below > 2 * self._centred_on:
            # Embeddings share a large common part; only the signs of what is left tell them apart.
            self._centre = self.of(sample_evenly(np.flatnonzero(self._scales), 8 * _SAMPLE)).mean(axis=0)
            self._centred_on, self._signed_below = self._read_below, 1
        self._signs = [grow(signs, self._read_below) for signs in self._signs]
        for start in range(self._signed_below, self._read_below, _PAGE):
            page = slice(start, min(start + _PAGE, self._read_below))
            bits = self._bits(self._values[page] * self._scales[page, None] > self._centre)
            for signs, words in zip(self._signs, bits.T, strict=True):
                signs[page] = words
        self._signed_below = self._read_below

    def _bits(self, flags: Mask) -> NDArray[np.uint64]:
        packed = np.zeros((len(flags), 8 * len(self._signs)), np.uint8)
        packed[:, : (flags.shape[1] + 7) // 8] = np.packbits(flags, axis=1)
        return packed.view(np.uint64)

    def centroid(self, chunks: Ids) -> Floats:
        return unit(self.of(chunks).mean(axis=0))
