"""Block-wise quantisation, in the layout of ONNX Runtime's MatMulNBits."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lexiboost_inference.text.engines.base import Floats

# Clipping a block's extremes makes the steps finer for all its other weights.
CLIPS = (1.0, 0.94, 0.88, 0.82)
CHUNK_WEIGHTS = 1 << 16


@dataclass(frozen=True, slots=True)
class Quantized:
    weights: NDArray[np.uint8]
    scales: Floats
    zero_points: NDArray[np.uint8]


def quantize(matrix: Floats, bits: int, block: int) -> Quantized:
    rows, columns = matrix.shape
    blocks = np.pad(matrix, ((0, 0), (0, -columns % block))).reshape(-1, block)
    # Small chunks stay in the processor's cache through all the tries.
    step = CHUNK_WEIGHTS // block
    chunks = [_fit(blocks[start : start + step].T.copy(), bits) for start in range(0, len(blocks), step)]
    levels, scales, zero_points = (np.concatenate(part) for part in zip(*chunks, strict=True))
    return Quantized(
        _pack(levels, bits).reshape(rows, -1, block * bits // 8),
        scales.reshape(rows, -1),
        _pack(zero_points.reshape(rows, -1), bits),
    )


def _fit(blocks: Floats, bits: int) -> tuple[NDArray[np.uint8], Floats, NDArray[np.uint8]]:
    """For each column, the levels, scale and zero point with the least squared error among a few tries."""
    top = 2**bits - 1
    low = np.minimum(blocks.min(axis=0), 0)
    span = np.maximum(np.maximum(blocks.max(axis=0), 0) - low, 1e-12)
    zero = np.rint(-low / span * top)

    def steps_for(scale: Floats) -> Floats:
        steps: Floats = np.rint(blocks / scale)
        np.minimum(np.maximum(steps, -zero, out=steps), top - zero, out=steps)
        return steps

    best_gain, best_scale = np.zeros_like(span), span / top
    for clip in CLIPS if bits == 4 else CLIPS[:1]:
        steps = steps_for(span * clip / top)
        overlap = np.einsum("ij,ij->j", steps, blocks)
        scale = overlap / np.maximum(np.einsum("ij,ij->j", steps, steps), 1)
        better = overlap * scale > best_gain
        best_gain, best_scale = np.where(better, overlap * scale, best_gain), np.where(better, scale, best_scale)
    return (steps_for(best_scale) + zero).astype(np.uint8).T, best_scale, zero.astype(np.uint8)


def _pack(values: NDArray[np.uint8], bits: int) -> NDArray[np.uint8]:
    if bits == 8:
        return values
    values = np.pad(values, ((0, 0), (0, values.shape[1] % 2)))
    return (values[:, 0::2] | values[:, 1::2] << 4).astype(np.uint8)
