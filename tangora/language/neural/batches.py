"""A training text, cut into batches. Each depends only on the seed and its own number."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tangora.arrays import Flags, Longs

N_STEPS = 32
"""Tokens of each lane in a batch, which is as far back as a gradient reaches."""

_MOST_LANES = 64
_FEWEST_BATCHES = 50
_SENTENCES_IN_RUN = 40


@dataclass(frozen=True, eq=False)
class Batches:
    """Each epoch cuts the text into lanes at new places, and reads the lanes side by side.

    A speaker may say the punctuation or leave it out. So each epoch also drops the commands from
    half of the text, in runs long enough for a network to tell which kind of speaker it has.

    Attributes
    ----------
    rows, is_command : (n_tokens,)
        The running text, as rows of the words' vectors. Row 0 begins a sentence.
    """

    rows: Longs
    is_command: Flags
    seed: int

    @cached_property
    def _n_tokens(self) -> int:
        return len(self.rows) - int(self.is_command.sum()) // 2

    @property
    def n_lanes(self) -> int:
        """Fewer for a short text, which would otherwise take too few steps to learn anything."""
        return min(max(self._n_tokens // (_FEWEST_BATCHES * N_STEPS), 1), _MOST_LANES)

    def __len__(self) -> int:
        """Batches in an epoch."""
        return -(-self._n_tokens // (self.n_lanes * N_STEPS))

    def of_epoch(self, epoch: int, first: int = 0) -> Iterator[Longs]:
        """(n_lanes, N_STEPS + 1) rows. The last column is the next batch's first."""
        random = np.random.default_rng([self.seed, epoch])
        runs = np.cumsum(self.rows == 0) // _SENTENCES_IN_RUN
        unpunctuated = random.random(runs[-1] + 1) < 0.5
        text = self.rows[~(self.is_command & unpunctuated[runs])]
        starts = random.integers(len(text)) + np.arange(self.n_lanes) * len(text) // self.n_lanes
        for batch in range(first, len(self)):
            yield text.take(starts[:, None] + batch * N_STEPS + np.arange(N_STEPS + 1), mode="wrap")
