"""What a network is made of, besides the arithmetic and indexing that all arrays share."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.special import softmax

from tangora.arrays import Floats, Longs

Array = Any
"""NumPy's or PyTorch's."""
Weights = dict[str, Array]

NORM_FLOOR = 1e-5


class Operations:
    """In NumPy, for scoring. Training replaces each with PyTorch's, which has a derivative."""

    def constant(self, values: Floats) -> Array:
        return values

    def look_up(self, table: Array, rows: Longs) -> Array:
        return table[rows]

    def linear(self, x: Array, matrix: Array, bias: Array | None = None) -> Array:
        # One large product is quicker than one for each lane.
        y = (x.reshape(-1, x.shape[-1]) @ matrix.T).reshape(*x.shape[:-1], len(matrix))
        return y if bias is None else y + bias

    def tanh(self, x: Array) -> Array:
        return np.tanh(x)

    def sigmoid(self, x: Array) -> Array:
        return 0.5 + 0.5 * np.tanh(0.5 * x)

    def relu(self, x: Array) -> Array:
        return np.maximum(x, 0)

    def normalise(self, x: Array) -> Array:
        """Scale the last axis to a mean square of 1."""
        return x / np.sqrt((x * x).mean(-1, keepdims=True) + NORM_FLOOR)

    def softmax(self, x: Array) -> Array:
        return softmax(x, -1)

    def log_softmax_at(self, logits: Array, columns: Longs) -> Array:
        """(n,) The log probability of one column in each row of (n, n_columns) `logits`."""
        shifted = logits - logits.max(-1, keepdims=True)
        return shifted[np.arange(len(columns)), columns] - np.log(np.exp(shifted).sum(-1))

    def join(self, arrays: Sequence[Array], axis: int) -> Array:
        return np.concatenate(arrays, axis)

    def split(self, x: Array, sizes: Sequence[int], axis: int) -> Sequence[Array]:
        return np.split(x, np.cumsum(sizes)[:-1], axis)

    def dropout(self, x: Array) -> Array:
        return x


NUMPY = Operations()
