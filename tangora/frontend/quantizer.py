"""Vectors -> symbols: the nearest prototype in each codebook."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from tangora.arrays import Floats, Symbols
from tangora.compiled import vector_kernel
from tangora.errors import TangoraError

# Vectors of shape (frames, inputs) -> whole numbers of shape (frames, codebooks).
Quantize = Callable[[Floats], ArrayLike]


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


@dataclass(frozen=True)
class OwnQuantizer(Quantizer):
    """A user's function in a quantizer's place. Its arrays are empty, and keep the sizes."""

    quantize: Quantize

    @classmethod
    def of(
        cls, quantize: Quantize, n_inputs: int, n_codebooks: int, n_symbols: int
    ) -> "OwnQuantizer":
        prototypes = np.empty((n_codebooks, n_symbols, 0), np.float32)
        return cls(np.empty((n_inputs, 0), np.float32), prototypes, quantize)

    def __call__(self, vectors: Floats) -> Symbols:
        n_codebooks, n_symbols, _ = self.prototypes.shape
        if not len(vectors):  # a short chunk completes no frame
            return np.empty((0, n_codebooks), np.uint8)
        symbols = np.asarray(self.quantize(vectors))
        symbols = symbols[:, None] if symbols.ndim == 1 else symbols
        is_whole = symbols.dtype.kind in "biu" and symbols.shape == (len(vectors), n_codebooks)
        if not is_whole or not 0 <= symbols.min() <= symbols.max() < n_symbols:
            raise TangoraError(
                f"the quantizer must give {n_codebooks} whole numbers for each frame, "
                f"from 0 to {n_symbols - 1}"
            )
        return symbols.astype(np.uint8)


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
