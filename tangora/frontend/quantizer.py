"""Vectors -> symbols: the nearest prototype in each codebook."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tangora.arrays import Floats, Symbols
from tangora.compiled import vector_kernel


@dataclass(frozen=True)
class Quantizer:
    """Projects a vector, cuts it into equal parts, and labels each part with its own codebook.

    Attributes
    ----------
    projection
        Shape (inputs, codebooks * dimensions).
    prototypes
        Shape (codebooks, symbols, dimensions), with at most 256 symbols.
    """

    projection: Floats
    prototypes: Floats

    @cached_property
    def _by_dimension(self) -> Floats:
        return np.ascontiguousarray(self.prototypes.transpose(0, 2, 1))

    def __call__(self, vectors: Floats) -> Symbols:
        """(frames, inputs) -> (frames, codebooks)."""
        return _nearest(vectors @ self.projection, self._by_dimension)


@vector_kernel
def _nearest(vectors: Floats, prototypes: Floats) -> Symbols:
    n_codebooks, n_dimensions, n_symbols = prototypes.shape
    symbols = np.empty((len(vectors), n_codebooks), np.uint8)
    distances = np.empty(n_symbols, np.float32)
    # Floats above zero sort as their bits do. With its symbol in the lowest byte of each distance,
    # a plain minimum, which vectorises, does the work of an argmin, which does not.
    bits = distances.view(np.int32)
    for t in range(len(vectors)):
        for codebook in range(n_codebooks):
            distances[:] = 0
            for dimension in range(n_dimensions):
                value = vectors[t, codebook * n_dimensions + dimension]
                for symbol in range(n_symbols):
                    difference = prototypes[codebook, dimension, symbol] - value
                    distances[symbol] += difference * difference
            least = np.int32(0x7FFFFFFF)
            for symbol in range(n_symbols):
                least = min(least, np.int32(bits[symbol] & ~0xFF | symbol))
            symbols[t, codebook] = least & 0xFF
    return symbols
