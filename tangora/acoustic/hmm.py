"""Word HMMs: a baseform becomes a left-to-right chain of states, three to a phone.

A *context* names one third of a phone between two neighbours. There are too many to train each
one, so contexts that sound alike are tied to one *state*, which has an output table and a
probability of staying. Words are spoken apart, so a word's outer neighbours are silence.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tangora.arrays import Floats, Ints, Longs
from tangora.compiled import kernel
from tangora.lexicon.accent import Accent
from tangora.lexicon.dictionary import NEXT_WORD
from tangora.lexicon.phones import PHONES, SILENCE, Baseform, base_phone

STATES_PER_PHONE = 3
N_PHONES = len(PHONES)
CONTEXT_SHAPE = (N_PHONES, N_PHONES, N_PHONES, STATES_PER_PHONE)  # left, phone, right, position

PAUSE = 0  # both the context and the state of silence
UNKNOWN = -1  # the context and the state of a sound that belongs to no known word

Spans = tuple[NDArray[np.int16], Longs, Longs]  # states, and where each HMM starts and ends


class Chain(NamedTuple):
    """The HMM of one baseform: the context and the state of each node."""

    contexts: Ints
    states: Ints


class Chains(NamedTuple):
    """Many HMMs. Number n is ``states[starts[n] : ends[n]]``, a way to say word ``owners[n]``."""

    states: NDArray[np.int16]
    starts: Longs
    ends: Longs
    owners: Longs
    log_weights: Floats


@dataclass(frozen=True)
class PhoneHmms:
    """`tying` maps each context, a flat index into CONTEXT_SHAPE, to its state.

    A word has a chain for each variant that `accent` makes of its baseforms.
    """

    tying: NDArray[np.int16]
    stay_probs: Floats
    accent: Accent = field(default_factory=Accent, kw_only=True)

    @classmethod
    def monophones(cls, own_phones: Sequence[str] = ()) -> "PhoneHmms":
        """Tie everything but the phone and the position in it, English stress included."""
        bases = own_phones or list(map(base_phone, range(N_PHONES)))
        names = list(dict.fromkeys(bases[1:]))
        tying = np.full(CONTEXT_SHAPE, PAUSE, np.int16)
        for phone in range(1, len(bases)):
            first = 1 + names.index(bases[phone]) * STATES_PER_PHONE
            tying[:, phone] = first + np.arange(STATES_PER_PHONE)
        return cls(tying.ravel(), np.full(int(tying.max()) + 1, 0.7, np.float32))

    @property
    def n_states(self) -> int:
        return len(self.stay_probs)

    def states(self, contexts: Ints) -> Ints:
        return np.where(contexts == UNKNOWN, UNKNOWN, self.tying[contexts]).astype(np.int32)

    def states_within(self, contexts: Ints) -> Ints:
        """Every state that any of these contexts uses."""
        return np.unique(self.states(contexts))

    def chain(self, baseform: Baseform) -> Chain:
        contexts = contexts_of(baseform)
        return Chain(contexts, self.tying[contexts].astype(np.int32))

    def chains(self, words: Iterable[bytes]) -> Chains:
        """The HMMs of words, each given as its baseforms joined by NEXT_BASEFORM."""
        packed = np.frombuffer(NEXT_WORD.join([*words, b""]), np.uint8)
        ends_word = packed[packed >= N_PHONES] == ord(NEXT_WORD)
        phones, sources, log_weights = self.accent.rewrite(packed)
        gaps = np.flatnonzero(phones >= N_PHONES)
        starts = np.append(0, gaps[:-1] + 1)
        said = starts < gaps  # a word may have no baseform
        spaced = phones.copy()
        spaced[gaps] = SILENCE
        owners = (ends_word.cumsum() - ends_word)[sources[said]]
        spans = self._spell(spaced.tobytes(), starts[said], gaps[said])
        return Chains(*spans, owners, log_weights[said])

    def _spell(self, phones: bytes, starts: Longs, ends: Longs) -> Spans:
        """Turn spans of phones, which have silence between them, into spans of states."""
        states = _tied(contexts_of(phones), self.tying)
        return states, STATES_PER_PHONE * starts, STATES_PER_PHONE * ends


def contexts_of(baseform: Baseform) -> Ints:
    """The chain of contexts of one word, or of several with silence between them."""
    return _contexts(np.frombuffer(baseform, np.uint8))


@kernel
def _contexts(phones: NDArray[np.uint8]) -> Ints:
    contexts = np.full(len(phones) * STATES_PER_PHONE, PAUSE, np.int32)
    for i in range(len(phones)):
        if phones[i] != SILENCE:
            left = phones[i - 1] if i > 0 else SILENCE
            right = phones[i + 1] if i + 1 < len(phones) else SILENCE
            triphone = (np.int64(left) * N_PHONES + phones[i]) * N_PHONES + np.int64(right)
            for position in range(STATES_PER_PHONE):
                contexts[i * STATES_PER_PHONE + position] = triphone * STATES_PER_PHONE + position
    return contexts


@kernel
def _tied(contexts: Ints, tying: NDArray[np.int16]) -> NDArray[np.int16]:
    """numpy would first widen millions of indexes."""
    states = np.empty(len(contexts), np.int16)
    for i in range(len(contexts)):
        states[i] = tying[contexts[i]]
    return states
