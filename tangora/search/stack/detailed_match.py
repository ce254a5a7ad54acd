"""The detailed match: P(sound | word) by the forward algorithm, for a word between two pauses."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tangora.acoustic.hmm import PAUSE, Chains
from tangora.arrays import Doubles, Floats, Ints, Longs
from tangora.compiled import kernel
from tangora.search.space import SearchSpace
from tangora.search.vocabulary import Vocabulary

_LEAST_LOG_PROB = -80.0  # single precision holds no less


class Stretch(NamedTuple):
    """Some frames, of which at least the first `lead` and the last `trail` are silent.

    `probs` has shape (frames, states), and is relative to each frame's best state.
    """

    probs: Floats
    lead: int = 0
    trail: int = 0

    @classmethod
    def of(cls, scores: Floats, lead: int = 0, trail: int = 0) -> "Stretch":
        relative = np.maximum(scores - scores.max(axis=1, keepdims=True), _LEAST_LOG_PROB)
        return cls(np.exp(relative), lead, trail)


class _Words(NamedTuple):
    """Entry e has the chains from `first_chains[e]` up to `first_chains[e + 1]`."""

    first_chains: Longs
    chains: Chains
    log_weights: Doubles  # in the units of unscaled acoustic scores
    stay_probs: Floats


class DetailedMatch:
    """As in the beam search, a pause costs only its outputs, and a word's best baseform counts."""

    def __init__(self, space: SearchSpace) -> None:
        chains = space.hmms.chains(Vocabulary.of(space.entries).all_sounds)
        first_chains = np.searchsorted(chains.owners, np.arange(len(space.entries) + 1))
        log_weights = chains.log_weights.astype(np.float64) / space.settings.acoustic_scale
        self._words = _Words(first_chains, chains, log_weights, space.hmms.stay_probs)

    def __call__(self, entries: Ints, stretch: Stretch) -> Doubles:
        """The log probability of the stretch for each entry, summed over all its paths."""
        return _match(self._words, entries, *stretch, 1)[0]

    def span(self, entry: int, stretch: Stretch) -> tuple[int, int]:
        """The likeliest frames for the word to start and end at."""
        (probs, lead, trail), entries = stretch, np.array([entry], np.int32)
        end = int(_match(self._words, entries, probs, lead, trail, 1)[1][0])
        # Backwards in time, a word ends where it starts.
        length = _match(self._words, entries, probs[:end][::-1].copy(), 0, lead, -1)[1][0]
        return end - int(length), end


@kernel
def _match(
    words: _Words, entries: Ints, probs: Floats, lead: int, trail: int, direction: int
) -> tuple[Doubles, Longs]:
    silence = np.concatenate((np.zeros(1), np.cumsum(np.log(probs[:, PAUSE].astype(np.float64)))))
    log_probs, ends = np.full(len(entries), -np.inf), np.zeros(len(entries), np.int64)
    chains = words.chains
    for i, entry in enumerate(entries):
        for chain in range(words.first_chains[entry], words.first_chains[entry + 1]):
            states = chains.states[chains.starts[chain] : chains.ends[chain]][::direction].copy()
            said = _forward(states, words.stay_probs, probs[: len(probs) - trail], lead)
            whole = said + silence[-1] - silence[: len(said)] + words.log_weights[chain]
            end = whole.argmax()
            if whole[end] > -np.inf:
                log_prob = whole[end] + math.log(np.exp(whole - whole[end]).sum())
                if log_prob > log_probs[i]:
                    log_probs[i], ends[i] = log_prob, end
    return log_probs, ends


@kernel
def _forward(states: NDArray[np.int16], stay_probs: Floats, probs: Floats, lead: int) -> Doubles:
    """log P(the first 0, 1, ... frames, and that a pause and the word have just ended)."""
    said = np.full(len(probs) + 1, -np.inf)
    column, waiting, log_scale = np.zeros(len(states)), 1.0, 0.0
    for t in range(len(probs)):
        arriving = waiting if t >= lead else 0.0
        total = waiting = waiting * probs[t, PAUSE]
        for node, state in enumerate(states):
            staying = column[node] * stay_probs[state]
            leaving = column[node] - staying
            column[node] = (staying + arriving) * probs[t, state]
            arriving, total = leaving, total + column[node]
        if column[-1] > 0:
            said[t + 1] = log_scale + math.log(column[-1] * (1 - stay_probs[states[-1]]))
        if total < 1e-100:  # rescale, long before doubles underflow
            column /= total
            waiting, log_scale = waiting / total, log_scale + math.log(total)
    return said
