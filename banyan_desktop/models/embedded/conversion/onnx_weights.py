"""Reads the weights back from a model that is stored as ONNX, so that it becomes GGUF with no second download."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnx
from numpy.typing import NDArray

from banyan_desktop.models.embedded.conversion.weights import Floats, Tensor

_BLOCK = 32


@dataclass(frozen=True)
class _Vector:
    values: Floats

    @property
    def shape(self) -> tuple[int, int]:
        return 1, len(self.values)

    def read_rows(self, start: int, stop: int) -> Floats:
        return self.values[None]


@dataclass(frozen=True)
class _Matrix:
    """The inputs of a MatMulNBits: weight = (level - zero point) * scale, in blocks."""

    folder: Path
    levels: onnx.TensorProto
    scales: onnx.TensorProto
    zeros: onnx.TensorProto

    @property
    def shape(self) -> tuple[int, int]:
        return self.levels.dims[0], self.levels.dims[1] * _BLOCK

    def read_rows(self, start: int, stop: int) -> Floats:
        levels, scales, zeros = (self._read(part, start, stop) for part in (self.levels, self.scales, self.zeros))
        if self.levels.dims[2] < _BLOCK:
            levels, zeros = _split_bytes(levels), _split_bytes(zeros)[:, : scales.shape[1]]
        blocks = levels.reshape(stop - start, -1, _BLOCK).astype(np.float32)
        return np.asarray((blocks - zeros[..., None]) * scales[..., None], np.float32).reshape(stop - start, -1)

    def _read(self, part: onnx.TensorProto, start: int, stop: int) -> NDArray[np.uint8]:
        place = {entry.key: entry.value for entry in part.external_data}
        kind, width = onnx.helper.tensor_dtype_to_np_dtype(part.data_type), int(np.prod(part.dims[1:]))
        offset = int(place["offset"]) + start * width * kind.itemsize
        values = np.fromfile(self.folder / place["location"], kind, (stop - start) * width, offset=offset)
        return values.reshape(stop - start, width)


def _split_bytes(packed: NDArray[np.uint8]) -> NDArray[np.uint8]:
    return np.stack([packed & 15, packed >> 4], axis=-1).reshape(len(packed), -1)


def list_onnx_tensors(folder: Path) -> dict[str, Tensor]:
    graph = onnx.load(folder / "model.onnx", load_external_data=False).graph
    stored = {part.name: part for part in graph.initializer}
    layers = [name.removesuffix(".levels") for name in stored if name.endswith(".levels")]
    tensors: dict[str, Tensor] = {
        layer: _Matrix(folder, *(stored[f"{layer}.{part}"] for part in ("levels", "scales", "zeros")))
        for layer in layers
    }
    # The gains have no names there, only their order: two in each layer, and then the last.
    gains = [stored[node.input[1]] for node in graph.node if node.op_type == "SimplifiedLayerNormalization"]
    kinds = ("input_layernorm", "post_attention_layernorm")
    names = [f"model.layers.{index}.{kind}" for index in range(len(gains) // 2) for kind in kinds]
    for name, gain in zip([*names, "model.norm"], gains, strict=True):
        tensors[name] = _Vector(onnx.numpy_helper.to_array(gain))
    return tensors
