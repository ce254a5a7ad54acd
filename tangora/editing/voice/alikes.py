"""The words of a vocabulary that sound like a given one."""

from functools import cached_property

import numpy as np

from tangora.arrays import Longs
from tangora.editing.voice.sounds import Sound, distances
from tangora.lexicon.dictionary import NEXT_BASEFORM, NEXT_WORD
from tangora.search.vocabulary import Entry, Vocabulary
from tangora.text.commands import is_command
from tangora.text.obscenities import is_obscene

MOST_DISTANCE = 0.45
_MOST_ALIKES = 100


class Alikes:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary

    def of(self, sound: Sound) -> list[tuple[Entry, float]]:
        """Each with its distance, the nearest first."""
        phones, ends, owners = self._baseforms
        found = np.full(len(self._vocabulary), np.inf)
        np.minimum.at(found, owners, distances(sound, phones, ends))
        near = np.flatnonzero(found <= MOST_DISTANCE)
        near = near[np.argsort(found[near], kind="stable")[:_MOST_ALIKES]]
        pairs = ((self._vocabulary[n], float(found[n])) for n in near.tolist())
        return [(e, cost) for e, cost in pairs if not (is_command(e.token) or is_obscene(e.spoken))]

    @cached_property
    def _baseforms(self) -> tuple[bytes, Longs, Longs]:
        """All in a row; where each ends; and the number of its entry."""
        packed = NEXT_WORD.join([*self._vocabulary.all_sounds, b""])
        codes = np.frombuffer(packed, np.uint8)
        ends = np.flatnonzero(codes >= ord(NEXT_BASEFORM))
        return packed, ends, np.searchsorted(np.flatnonzero(codes == ord(NEXT_WORD)), ends)
