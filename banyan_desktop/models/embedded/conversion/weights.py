"""Reads a model's weights a few rows at a time, so that memory does not grow with the model."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from banyan_desktop.models.messages import ModelError

Floats = NDArray[np.float32]


class Tensor(Protocol):
    """A matrix. A vector is one of a single row."""

    @property
    def shape(self) -> tuple[int, int]: ...

    def read_rows(self, start: int, stop: int) -> Floats: ...


@dataclass(frozen=True)
class _PublishedTensor:
    path: Path
    offset: int
    shape: tuple[int, int]

    def read_rows(self, start: int, stop: int) -> Floats:
        width = self.shape[1]
        halves = np.fromfile(self.path, "<u2", (stop - start) * width, offset=self.offset + start * width * 2)
        # A bfloat16 is the upper half of a float32.
        return (halves.astype(np.uint32) << 16).view(np.float32).reshape(-1, width)


def list_tensors(paths: Iterable[Path]) -> dict[str, Tensor]:
    """Indexes safetensors files by layer. Their own library maps each file whole, which counts as gigabytes."""
    tensors: dict[str, Tensor] = {}
    for path in paths:
        with path.open("rb") as source:
            header = json.loads(source.read(int.from_bytes(source.read(8), "little")))
            base = source.tell()
        header.pop("__metadata__", None)
        for name, entry in header.items():
            if entry["dtype"] != "BF16":
                raise ModelError(f"The model cannot be converted: {name} is {entry['dtype']}, not BF16.")
            rows, columns = [1, *entry["shape"]][-2:]
            tensors[name.removesuffix(".weight")] = _PublishedTensor(
                path, base + entry["data_offsets"][0], (rows, columns)
            )
    return tensors
