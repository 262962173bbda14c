import numpy as np
import pytest

from lexiboost_inference.quantize import quantize, rotation


@pytest.mark.parametrize("width", [1, 48, 576])
def test_rotated_levels_give_the_same_products_and_survive_zeros(width):
    random = np.random.default_rng(0)
    matrix, inputs = random.normal(size=(2, 40, width)).astype(np.float32)
    matrix[0] = 0
    levels, scales = quantize(matrix)
    turn = rotation(width)
    products = (inputs.reshape(-1, len(turn)) @ turn).reshape(inputs.shape) @ levels * scales
    assert np.linalg.norm(products - inputs @ matrix.T) < 0.02 * np.linalg.norm(products)
    assert 2 * 255 * int(np.abs(levels).max()) < 2**15


def test_a_huge_value_is_shared_out():
    assert np.abs(np.eye(64) @ rotation(2048)).max() == 1 / 8
