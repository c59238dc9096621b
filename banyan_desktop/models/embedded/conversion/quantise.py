"""Packs weights as llama.cpp's Q4_K, which the gguf package can read but not write.

A block of 256 weights has eight groups of 32. A weight is its group's scale times a 4-bit level, less the group's
offset. Scales and offsets have six bits, as multiples of two half-precision numbers at the head of the block.
"""

import numpy as np
from numpy.typing import NDArray

from banyan_desktop.models.embedded.conversion.weights import Floats

BLOCK = 256
_GROUP = 32
_TINY = np.float32(1e-12)

Bytes = NDArray[np.uint8]


def pack_q4_k(rows: Floats) -> Bytes:
    # One group to a column: numpy reduces across rows far faster than along short ones.
    groups = np.ascontiguousarray(rows.reshape(-1, _GROUP).T)
    offsets = -np.minimum(groups.min(axis=0), 0)
    scales = (groups.max(axis=0) + offsets) / np.float32(15)
    scales, offsets = _fit(groups, _round_to_levels(groups, scales, offsets))
    (scale_unit, scale_steps), (offset_unit, offset_steps) = _round_to_six_bits(scales), _round_to_six_bits(offsets)
    scales, offsets = (
        np.multiply(steps, unit, dtype=np.float32).ravel()
        for unit, steps in ((scale_unit, scale_steps), (offset_unit, offset_steps))
    )
    pairs = _round_to_levels(groups, scales, offsets).astype(np.uint8).T.reshape(-1, 4, 2, _GROUP)
    parts = [
        scale_unit.view(np.uint8),
        offset_unit.view(np.uint8),
        scale_steps[:, :4] | (scale_steps[:, 4:] >> 4 << 6),
        offset_steps[:, :4] | (offset_steps[:, 4:] >> 4 << 6),
        (scale_steps[:, 4:] & 15) | (offset_steps[:, 4:] << 4),
        (pairs[:, :, 0] | (pairs[:, :, 1] << 4)).reshape(len(pairs), -1),
    ]
    return np.concatenate(parts, axis=1, dtype=np.uint8).reshape(len(rows), -1)


def _round_to_levels(groups: Floats, scales: Floats, offsets: Floats) -> Floats:
    levels: Floats = groups + offsets
    levels *= 1 / np.maximum(scales, _TINY)
    return np.clip(np.rint(levels, out=levels), 0, 15, out=levels)


def _fit(groups: Floats, levels: Floats) -> tuple[Floats, Floats]:
    """Returns the scales and offsets that suit these levels best, by least squares."""
    mean_level, mean_weight = levels.mean(axis=0), groups.mean(axis=0)
    covariance = np.einsum("ij,ij->j", levels, groups) / _GROUP - mean_level * mean_weight
    variance = np.einsum("ij,ij->j", levels, levels) / _GROUP - mean_level**2
    # A group of one value has no slope to fit.
    scales = np.where(variance > 0, covariance / np.maximum(variance, _TINY), mean_weight / np.maximum(mean_level, 1))
    scales = np.maximum(scales, 0)
    return scales, np.maximum(scales * mean_level - mean_weight, 0)


def _round_to_six_bits(values: Floats) -> tuple[NDArray[np.float16], Bytes]:
    blocks = values.reshape(-1, BLOCK // _GROUP)
    unit = (blocks.max(axis=1, keepdims=True) / 63).astype(np.float16)
    return unit, np.clip(np.rint(blocks / np.maximum(unit.astype(np.float32), _TINY)), 0, 63).astype(np.uint8)
