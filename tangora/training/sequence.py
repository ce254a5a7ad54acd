"""Maximum mutual information (Bahl et al. 1986), without lattices (Povey et al. 2016).

A network trained on single frames says the same thing again at every frame of a long vowel, so its
scores add up to false certainty. Here the right string of states, timed as it likes within a few
frames, must instead beat all strings that a bigram of states allows.
"""

import itertools
from typing import NamedTuple

import numpy as np
import scipy.sparse

from tangora.acoustic.hmm import PAUSE, PhoneHmms, contexts_of
from tangora.arrays import Floats, Ints
from tangora.compiled import vector_kernel
from tangora.lexicon.dictionary import cmudict
from tangora.lexicon.phones import SILENCE

SCALE = 0.2  # of the log-likelihoods

_TOLERANCE = 6  # frames by which a state may stray from its label
_ONE_WORD_IN = 6
_LEAST_COUNT = 3
_JUMP = np.float32(1e-7)  # to any state, so that no string is impossible
_NEGLIGIBLE = np.float32(1e-5)


class Competitors(NamedTuple):
    """A bigram of states. Those after state i are `targets[first[i]:first[i + 1]]`."""

    first: Ints
    targets: Ints
    weights: Floats
    stay: Floats

    @classmethod
    def of(cls, hmms: PhoneHmms, states: Ints) -> "Competitors":
        """Count labels, and the dictionary too: one speaker's words leave most pairs unseen."""
        lexicon = cmudict()
        baseforms = (lexicon[word][0] for word in itertools.islice(lexicon, 0, None, _ONE_WORD_IN))
        chain = hmms.states(contexts_of(bytes([SILENCE]).join(baseforms)))
        string = np.concatenate(
            [chain, np.pad(states, ((0, 0), (1, 0)), constant_values=-1).ravel()]
        )
        source, target = string[:-1], string[1:]
        moves = (source != target) & (source >= 0) & (target >= 0)
        pairs = (np.ones(moves.sum(), np.float32), (source[moves], target[moves]))
        counts = scipy.sparse.csr_array(pairs, shape=(hmms.n_states, hmms.n_states))
        counts.data[counts.data < _LEAST_COUNT] = 0
        counts.eliminate_zeros()
        stay, leave = hmms.stay_probs**SCALE, (1 - hmms.stay_probs) ** SCALE
        stay[PAUSE] = leave[PAUSE] = 1  # as in the search
        weights = counts.data * np.repeat(
            leave / counts.sum(axis=1).clip(1), np.diff(counts.indptr)
        )
        return cls(
            counts.indptr.astype(np.int32),
            counts.indices.astype(np.int32),
            weights.astype(np.float32),
            stay.astype(np.float32),
        )


def add_mutual_information(
    gradient: Floats, likelihoods: Floats, states: Ints, competitors: Competitors
) -> None:
    """Add the gradient, by log-likelihood, of the mean over frames of -log P(labels | sound).

    Parameters
    ----------
    gradient, likelihoods
        Shape (sequences, frames, states). The likelihoods are raised to `SCALE` already.
    states
        Shape (sequences, frames). Negative where the state is unknown.
    """
    weight = np.float32(SCALE / states.size)
    for own_gradient, own, labels in zip(gradient, likelihoods, states, strict=True):
        own[labels < 0] = 1
        weights = weight * (labels >= 0)
        _add_all_strings(own_gradient, own, weights, competitors)
        _add_right_string(own_gradient, own, -weights, labels, competitors.stay)


@vector_kernel
def _add_all_strings(
    gradient: Floats, likelihoods: Floats, weights: Floats, competitors: Competitors
) -> None:
    """Add each state's posterior over all strings, by forward-backward on the likely states."""
    first, targets, moves, stay = competitors
    n_frames, n_states = likelihoods.shape
    alive, forward = np.empty(likelihoods.size, np.int32), np.empty(likelihoods.size, np.float32)
    offsets, totals = np.zeros(n_frames + 1, np.int64), np.empty(n_frames, np.float32)
    column = np.full(n_states, np.float32(1 / n_states))
    for t in range(n_frames):
        total = np.float32(0)
        for state in range(n_states):
            column[state] *= likelihoods[t, state]
            total += column[state]
        totals[t], end, least = total, offsets[t], _NEGLIGIBLE * total
        for state in range(n_states):
            alive[end] = state
            end += column[state] > least
        offsets[t + 1] = end
        for i in range(offsets[t], end):
            forward[i] = column[alive[i]] / total
        column[:] = _JUMP
        for i in range(offsets[t], end):
            state, mass = alive[i], forward[i]
            column[state] += mass * stay[state]
            for arc in range(np.uint32(first[state]), np.uint32(first[state + 1])):
                column[np.uint32(targets[arc])] += mass * moves[arc]

    later, earlier = np.zeros(n_states, np.float32), np.zeros(n_states, np.float32)
    jump = np.float32(1)  # a string may end anywhere
    for t in range(n_frames - 1, -1, -1):
        earlier[:] = 0
        for i in range(offsets[t], offsets[t + 1]):
            state = alive[i]
            backward = jump + stay[state] * later[state]
            for arc in range(np.uint32(first[state]), np.uint32(first[state + 1])):
                backward += moves[arc] * later[np.uint32(targets[arc])]
            gradient[t, state] += weights[t] * forward[i] * backward
            earlier[state] = backward * likelihoods[t, state] / totals[t]
        jump = np.float32(0)
        for i in range(offsets[t], offsets[t + 1]):
            jump += _JUMP * earlier[alive[i]]
        later, earlier = earlier, later


@vector_kernel
def _add_right_string(
    gradient: Floats, likelihoods: Floats, weights: Floats, labels: Ints, stay: Floats
) -> None:
    """Add each state's posterior over the timings of the labelled string."""
    n_frames = len(labels)
    runs, states = np.zeros(n_frames, np.int64), np.empty(n_frames, np.int64)
    for t in range(n_frames):
        runs[t] = runs[t - 1] + (labels[t] != labels[t - 1]) if t else 0
        states[runs[t]] = max(labels[t], PAUSE)

    # Column r + 1 is run r. Every timing leaves each run once, so leaving may as well be free.
    forward = np.zeros((n_frames + 1, runs[-1] + 2))
    forward[0, 0] = 1
    for t in range(n_frames):
        low, high = runs[max(t - _TOLERANCE, 0)], runs[min(t + _TOLERANCE, n_frames - 1)]
        total = 0.0
        for run in range(low, high + 1):
            arriving = forward[t, run] + forward[t, run + 1] * stay[states[run]]
            forward[t + 1, run + 1] = arriving * likelihoods[t, states[run]]
            total += forward[t + 1, run + 1]
        for run in range(low, high + 1):
            forward[t + 1, run + 1] /= total

    posteriors = np.zeros(runs[-1] + 2)
    posteriors[-1] = 1
    for t in range(n_frames - 1, -1, -1):
        for run in range(runs[-1] + 1):
            posterior = posteriors[run + 1]
            if posterior > 0:
                gradient[t, states[run]] += weights[t] * posterior
                entered, stayed = forward[t, run], forward[t, run + 1] * stay[states[run]]
                posteriors[run + 1] = posterior * stayed / (entered + stayed)
                posteriors[run] += posterior * entered / (entered + stayed)
