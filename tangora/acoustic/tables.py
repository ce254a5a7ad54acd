"""Output tables: symbols in, the log-likelihood of every state out."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tangora.arrays import Floats, Symbols

_FRAMES_IN_CACHE = 150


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

    @cached_property
    def table(self) -> Floats:
        return self.codes @ self.factors

    @cached_property
    def _stacked(self) -> Floats:
        return np.vstack([*self.factors, self.bias])

    def blocks(self, symbols: Symbols) -> Iterator[Floats]:
        """The scores, a few frames at a time."""
        for first in range(0, len(symbols), _FRAMES_IN_CACHE):
            yield self.score(symbols[first : first + _FRAMES_IN_CACHE])

    def score(self, symbols: Symbols) -> Floats:
        """(frames, codebooks) -> (frames, states)."""
        n_codebooks, n_symbols, rank = self.codes.shape
        if rank == n_symbols:
            rows: Floats = self.table[np.arange(n_codebooks), symbols].sum(axis=1)
            return rows + self.bias
        # The factors fit in the processor's cache, and the whole table would not.
        rows = np.ones((len(symbols), n_codebooks * rank + 1), np.float32)
        chosen = self.codes.reshape(-1, rank).take(symbols + n_symbols * np.arange(n_codebooks), 0)
        rows[:, :-1] = chosen.reshape(len(symbols), n_codebooks * rank)
        return rows @ self._stacked
