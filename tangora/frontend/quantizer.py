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
        dimensions = tuple(range(self.prototypes.shape[2]))
        return _nearest(vectors @ self.projection, self._by_dimension, dimensions)


@vector_kernel
def _nearest(vectors: Floats, prototypes: Floats, dimensions: tuple[int, ...]) -> Symbols:
    """A tuple's length is known when compiling, so the loop over `dimensions` is unrolled."""
    n_codebooks, _, n_symbols = prototypes.shape
    symbols = np.empty((len(vectors), n_codebooks), np.uint8)
    for codebook in range(n_codebooks):
        first = codebook * len(dimensions)
        for t in range(len(vectors)):
            least = np.int32(0x7FFFFFFF)
            for symbol in range(n_symbols):
                distance = np.float32(0)
                for i in range(len(dimensions)):
                    difference = prototypes[codebook, i, symbol] - vectors[t, first + i]
                    distance += difference * difference
                # Floats above zero sort as their bits do. With the symbol in the lowest byte, a
                # plain minimum, which vectorises, does the work of an argmin, which does not.
                bits = np.float32(distance).view(np.int32)
                least = min(least, np.int32(bits & ~0xFF | symbol))
            symbols[t, codebook] = least & 0xFF
    return symbols
