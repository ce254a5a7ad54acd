"""Tying contexts into states with phonetic decision trees (Bahl et al. 1991, Young et al. 1994)."""

import heapq
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from tangora.acoustic.hmm import CONTEXT_SHAPE, PAUSE, PhoneHmms
from tangora.arrays import Doubles, Flags, Longs
from tangora.training.gaussians import Moments, mean_and_variance
from tangora.training.questions import english_questions, learned_questions

_PAUSE_STAY = 0.9


@dataclass(order=True)
class _Leaf:
    """The contexts of one state, and the best question to split them by."""

    loss: float
    state: int
    seen: Longs = field(compare=False)  # rows of the moments
    every: Longs = field(compare=False)  # all contexts, seen or not
    side: int = field(default=0, compare=False)  # ask of the left phone, the phone or the right
    question: int = field(default=0, compare=False)


def grow_trees(
    moments: Moments, n_states: int, least_frames: int, own_phones: Sequence[str] = ()
) -> PhoneHmms:
    """Split monophone states, always where a Gaussian for each half gains most likelihood."""
    monophones = PhoneHmms.monophones(own_phones)
    questions = learned_questions(moments) if own_phones else english_questions()
    tying = monophones.tying.copy()

    def leaf(state: int, seen: Longs, every: Longs) -> _Leaf:
        rows, total = moments.rows[seen], moments.rows[seen].sum(axis=0)
        phones = np.unravel_index(moments.contexts[seen], CONTEXT_SHAPE)[:3]
        yes = np.stack([questions[:, side] @ rows for side in phones])
        gains = _log_likelihood(yes) + _log_likelihood(total - yes) - _log_likelihood(total)
        gains[np.minimum(yes[..., 0], total[0] - yes[..., 0]) < least_frames] = 0
        side, question = divmod(int(gains.argmax()), len(questions))
        return _Leaf(-gains.max(), state, seen, every, side, question)

    def answers(node: _Leaf, contexts: Longs) -> Flags:
        yes: Flags = questions[node.question, np.unravel_index(contexts, CONTEXT_SHAPE)[node.side]]
        return yes

    heap = sorted(
        leaf(
            state, np.flatnonzero(tying[moments.contexts] == state), np.flatnonzero(tying == state)
        )
        for state in range(PAUSE + 1, monophones.n_states)
    )
    while len(heap) + 1 < n_states and heap[0].loss < 0:
        node, new_state = heap[0], len(heap) + 1
        seen = answers(node, moments.contexts[node.seen].astype(np.int64))
        every = answers(node, node.every)
        tying[node.every[every]] = new_state
        heapq.heapreplace(heap, leaf(node.state, node.seen[~seen], node.every[~every]))
        heapq.heappush(heap, leaf(new_state, node.seen[seen], node.every[every]))
    stay_probs = np.full(len(heap) + 1, monophones.stay_probs[0])
    stay_probs[PAUSE] = _PAUSE_STAY
    return PhoneHmms(tying, stay_probs)


def _log_likelihood(rows: Doubles) -> Doubles:
    """Of frames under the Gaussian that fits them, less a constant for each frame."""
    values: Doubles = -0.5 * rows[..., 0] * np.log(mean_and_variance(rows)[1]).sum(axis=-1)
    return values
