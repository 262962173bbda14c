"""Linear layers in integers, with one scale for each row of input and one for each output.

Processors multiply that form fastest, but a transformer has a few huge values that would leave no precision for the
others. So inputs and weights are both rotated first, which shares such a value out and leaves their product as it is.
"""

import math

import numpy as np
from numpy.typing import NDArray

# A larger block would share a huge value out further, but cost more to rotate.
ROTATED_BLOCK = 64
# Without VNNI, two products are added in 16 bits, where larger weights would overflow.
TOP_WEIGHT = 64
# Keeps a row of zeros from being divided by zero.
TINY = 1e-12


def rotation(width: int) -> NDArray[np.float32]:
    """A Hadamard matrix, by which each block of a row of this width is multiplied."""
    size = math.gcd(width, ROTATED_BLOCK)
    places = np.arange(size)
    signs = (-1.0) ** np.bitwise_count(places[:, None] & places)
    return np.asarray(signs / math.sqrt(size), np.float32)


def quantize(matrix: NDArray[np.float32]) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """From [outputs, inputs] to rotated levels of [inputs, outputs], and the scale of each output."""
    turn = rotation(matrix.shape[1])
    rotated = (matrix.reshape(-1, len(turn)) @ turn).reshape(matrix.shape)
    scales = np.maximum(np.abs(rotated).max(axis=1), TINY) / TOP_WEIGHT
    rotated /= scales[:, None]
    return np.ascontiguousarray(np.rint(rotated, out=rotated).astype(np.int8).T), scales
