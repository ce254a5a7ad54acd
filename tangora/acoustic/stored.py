"""Word HMMs that are stored strings of states: fenonic baseforms, and whole-word models.

A word that the speaker was heard to say has a string of its own. Any other is spelled by joining
the strings of its contexts. In a fenonic model the states are fenones, one for each symbol.
"""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from tangora.acoustic.hmm import Chain, PhoneHmms, Spans, contexts_of
from tangora.arrays import Ints, Longs
from tangora.lexicon.phones import Baseform
from tangora.storage import Arrays


@dataclass(frozen=True)
class StoredHmms(PhoneHmms):
    """`tying` maps each context to one of `strings`. `heard` goes by a word's phonetic baseform."""

    strings: Sequence[Sequence[int]]
    heard: Mapping[Baseform, Sequence[int]]

    @property
    def is_fenonic(self) -> bool:
        """Beside whole words, each tied context is still a state of its own."""
        return any(list(string) != [number] for number, string in enumerate(self.strings))

    def chain(self, baseform: Baseform) -> Chain:
        states, contexts = np.array(self._string(baseform), np.int32), contexts_of(baseform)
        if baseform in self.heard:  # its phones are no longer known, so they share it equally
            return Chain(contexts[np.arange(len(states)) * len(contexts) // len(states)], states)
        lengths = [len(self.strings[number]) for number in self.tying[contexts]]
        return Chain(np.repeat(contexts, lengths), states)

    def _spell(self, phones: bytes, starts: Longs, ends: Longs) -> Spans:
        strings = [self._string(phones[start:end]) for start, end in zip(starts, ends, strict=True)]
        bounds = np.cumsum([0, *map(len, strings)])
        return np.fromiter(itertools.chain(*strings), np.int16), bounds[:-1], bounds[1:]

    def states_within(self, contexts: Ints) -> Ints:
        tied = np.unique(self.tying[contexts])
        return np.unique(np.concatenate([self.strings[number] for number in tied])).astype(np.int32)

    def _string(self, baseform: Baseform) -> Sequence[int]:
        if baseform in self.heard:
            return self.heard[baseform]
        tied = self.tying[contexts_of(baseform)].tolist()
        return [state for number in tied for state in self.strings[number]]

    def to_arrays(self) -> Arrays:
        """What it has besides `tying` and `stay_probs`."""
        parts = {"strings": self.strings, "words": self.heard, "heard": self.heard.values()}
        # Each sequence is followed by -1.
        return {
            name: np.array([item for each in part for item in (*each, -1)], np.int16)
            for name, part in parts.items()
        }

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "StoredHmms":
        strings, words, heard = (
            [each[:-1].tolist() for each in np.split(flat, np.flatnonzero(flat < 0) + 1)[:-1]]
            for flat in (arrays["strings"], arrays["words"], arrays["heard"])
        )
        by_baseform = dict(zip(map(bytes, words), heard, strict=True))
        return cls(arrays["tying"], arrays["stay_probs"], strings, by_baseform)
