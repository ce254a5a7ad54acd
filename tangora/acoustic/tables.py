"""Output tables: symbols in, the log-likelihood of every state out."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from tangora.arrays import Floats, Symbols
from tangora.compiled import vector_kernel

# Adding rows is bound by memory, so it is done in 16 bits: steps of 1/128 nat, up to 256 nats.
_STEPS_PER_NAT = 128


@dataclass(frozen=True)
class OutputTables:
    """A state scores `bias[state]` plus `table[k, symbol[k], state]` for each codebook k.

    The classic table holds true log P(symbol | state), with no bias. The learned one has low rank,
    so it is kept as the product `codes @ factors`; its scores are log-likelihoods up to a term for
    each frame, which all word strings share.

    Attributes
    ----------
    codes
        Shape (codebooks, symbols, rank).
    factors
        Shape (codebooks, rank, states).
    bias
        Shape (states,).
    """

    codes: Floats
    factors: Floats
    bias: Floats

    @classmethod
    def of_distributions(cls, probs: Floats) -> "OutputTables":
        """From P(symbol | state), of shape (codebooks, symbols, states)."""
        n_codebooks, n_symbols, n_states = probs.shape
        identity = np.tile(np.eye(n_symbols, dtype=np.float32), (n_codebooks, 1, 1))
        return cls(identity, np.log(probs).astype(np.float32), np.zeros(n_states, np.float32))

    @property
    def table(self) -> Floats:
        return self.codes @ self.factors

    @cached_property
    def _steps(self) -> NDArray[np.int16]:
        steps = np.empty((*self.codes.shape[:2], len(self.bias)), np.int16)
        for codebook, (codes, factors) in enumerate(zip(self.codes, self.factors, strict=True)):
            steps[codebook] = np.rint(codes @ (factors * _STEPS_PER_NAT))
        return steps

    def score(self, symbols: Symbols) -> Floats:
        """(frames, codebooks) -> (frames, states)."""
        return _add_rows(self._steps, self.bias, symbols)


@vector_kernel
def _add_rows(steps: NDArray[np.int16], bias: Floats, symbols: Symbols) -> Floats:
    scores = np.empty((len(symbols), len(bias)), np.float32)
    total = np.empty(len(bias), np.int16)
    for t in range(len(symbols)):
        total[:] = 0
        for codebook in range(len(steps)):
            row = steps[codebook, symbols[t, codebook]]
            for state in range(len(bias)):
                total[state] += row[state]
        for state in range(len(bias)):
            scores[t, state] = bias[state] + np.float32(total[state]) * np.float32(
                1 / _STEPS_PER_NAT
            )
    return scores
