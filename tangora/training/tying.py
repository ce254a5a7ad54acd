"""Tying contexts into states with phonetic decision trees (Bahl et al. 1991, Young et al. 1994)."""

import heapq
from dataclasses import dataclass, field

import numpy as np

from tangora.acoustic.hmm import CONTEXT_SHAPE, N_PHONES, PAUSE, PhoneHmms
from tangora.arrays import Doubles, Flags, Longs
from tangora.lexicon.phones import PHONES, VOWELS, base_phone
from tangora.training.gaussians import Moments, mean_and_variance

_CLASSES = (
    " ".join(VOWELS), "IY IH EY EH AE", "UW UH OW AO AA", "IY IH Y", "IY EY AY OY Y", "UW UH W",
    "UW OW AW W", "AA AE AW AY", "AA AO AH AW AY", "AO OW OY", "AE EH", "AH IH", "EH EY",
    "ER R", "L W", "L R W Y", "L OW W AO", "M N NG", "P T K B D G", "P T K", "B D G",
    "F TH S SH HH", "V DH Z ZH", "F V TH DH", "S Z", "SH ZH CH JH", "S Z SH ZH CH JH",
    "P B M", "P B M F V W", "F V", "TH DH", "T D N", "T D", "T D N S Z", "T D N S Z L TH DH",
    "K G", "K G NG", "P T K F TH S SH CH HH", "P T K F TH S SH CH HH SIL", "HH SIL",
)  # fmt: skip
_PAUSE_STAY = 0.9


def _questions() -> Flags:
    """Sets of phones, of shape (questions, phones): classes, single phones and stresses."""
    bases = [base_phone(phone) for phone in range(N_PHONES)]
    sets = [names.split() for names in (*_CLASSES, *dict.fromkeys(bases))]
    stresses = [[name.endswith(digits) for name in PHONES] for digits in ("0", "1", ("1", "2"))]
    return np.array([[base in names for base in bases] for names in sets] + stresses)


_QUESTIONS = _questions()


@dataclass(order=True)
class _Leaf:
    """The contexts of one state, and the best question to split them by."""

    loss: float
    state: int
    seen: Longs = field(compare=False)  # rows of the moments
    every: Longs = field(compare=False)  # all contexts, seen or not
    side: int = field(default=0, compare=False)  # ask of the left phone, the phone or the right
    question: int = field(default=0, compare=False)


def grow_trees(moments: Moments, n_states: int, least_frames: int) -> PhoneHmms:
    """Split monophone states, always where a Gaussian for each half gains most likelihood."""
    monophones = PhoneHmms.monophones()
    tying = monophones.tying.copy()

    def leaf(state: int, seen: Longs, every: Longs) -> _Leaf:
        rows, total = moments.rows[seen], moments.rows[seen].sum(axis=0)
        phones = np.unravel_index(moments.contexts[seen], CONTEXT_SHAPE)[:3]
        yes = np.stack([_QUESTIONS[:, side] @ rows for side in phones])
        gains = _log_likelihood(yes) + _log_likelihood(total - yes) - _log_likelihood(total)
        gains[np.minimum(yes[..., 0], total[0] - yes[..., 0]) < least_frames] = 0
        side, question = divmod(int(gains.argmax()), len(_QUESTIONS))
        return _Leaf(-gains.max(), state, seen, every, side, question)

    def answers(node: _Leaf, contexts: Longs) -> Flags:
        yes: Flags = _QUESTIONS[node.question, np.unravel_index(contexts, CONTEXT_SHAPE)[node.side]]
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
