"""The embedder that needs no download. It knows spelling, not meaning: texts are close when their letters are."""

import zlib
from collections.abc import Sequence

import numpy as np

from banyan_desktop.memory.embedding.catalog import HASHING
from banyan_desktop.memory.embedding.runtime import Floats, unit
from banyan_desktop.memory.words import STOP_WORDS, words_of


class HashingEmbedder:
    def __init__(self) -> None:
        self.manifest = HASHING
        # A Hadamard rotation keeps every cosine and makes the vectors dense, which the sign-bit scan relies on.
        self._rotation: Floats = np.ones((1, 1), np.float32)
        while len(self._rotation) < HASHING.dimensions:
            self._rotation = np.block([[self._rotation, self._rotation], [self._rotation, -self._rotation]])

    def query(self, text: str) -> Floats:
        return self.passages([text]).ravel()

    def passages(self, texts: Sequence[str]) -> Floats:
        # einsum, unlike a BLAS product, starts no threads of its own.
        return unit(np.einsum("ij,jk->ik", np.stack([self._hashed(text) for text in texts]), self._rotation))

    def close(self) -> None:
        pass

    def _hashed(self, text: str) -> Floats:
        words = words_of(text)
        marked = [f"<{word}>" for word in [word for word in words if word not in STOP_WORDS] or words]
        grams = {word[start : start + 4] for word in marked for start in range(max(1, len(word) - 3))}
        hashes = np.array([zlib.crc32(gram.encode()) for gram in grams], np.int64)
        signs = (hashes >> 31) * 2.0 - 1
        return np.bincount(hashes % HASHING.dimensions, signs, HASHING.dimensions).astype(np.float32)
