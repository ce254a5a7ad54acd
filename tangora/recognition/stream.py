"""One recording on its way through the recognizer. A file is a stream like any other."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from tangora.arrays import Floats
from tangora.audio.samples import checked_samples
from tangora.frontend.labeler import LabelStream
from tangora.frontend.spectrum import FRAMES_PER_SECOND
from tangora.language.cache import Cache
from tangora.model import AcousticModel
from tangora.recognition.confidence import confident_words, timed_words
from tangora.search.decoder import Decoder
from tangora.search.lattice import Lattice
from tangora.search.space import SearchSpace
from tangora.transcript import Word

_LEAST_PATIENCE_FRAMES, _OVER_AFTER_FRAMES = 1, 50
# The states of a word reach a little into the silence around it, even if a recording has none.
OVERHANG_FRAMES = 4


@dataclass(frozen=True)
class Recognition:
    """All that the search found. The lattice's arcs name entries of `space.entries`."""

    lattice: Lattice
    space: SearchSpace
    confidence_weights: tuple[float, ...]

    @cached_property
    def words(self) -> list[Word]:
        return confident_words(self.lattice, self.space, self.confidence_weights)

    def n_best(self, n: int) -> list[tuple[list[str], float]]:
        """The best strings of tokens and their scores, best first."""
        return [
            ([self.space.entries[entry].token for entry in entries], log_prob)
            for entries, log_prob in self.lattice.n_best(n)
        ]


class Stream(Protocol):
    """One recording, as `Recognizer.stream` begins it."""

    def push(self, samples: Floats) -> None:
        """Take 16 kHz mono samples, in chunks of any size."""

    def commit(self, *, is_over: bool = False) -> list[Word]:
        """The words that have become final since the last call. The stream then forgets them.

        The last word before a silence may wait for the next, unless the utterance `is_over`.
        """

    def partial(self) -> list[Word]:
        """The tentative words after those committed."""

    def finish(self) -> Recognition:
        """End the recording. The result holds the words that were not committed."""


class BeamStream:
    """The stream of quality `fast`: a word is final once every live path has it."""

    def __init__(
        self,
        model: AcousticModel,
        space: SearchSpace,
        cache: Cache,
        *,
        follow: bool,
        delay_seconds: float,
    ) -> None:
        self._delay_frames = delay_seconds * FRAMES_PER_SECOND
        self._model, self._space = model, space
        self._labels = LabelStream(model.labeler, OVERHANG_FRAMES)
        self._decoder = Decoder(space, cache, follow=follow, overhang=OVERHANG_FRAMES)

    def push(self, samples: Floats) -> None:
        self._advance(checked_samples(samples), last=False)

    def commit(self, *, is_over: bool = False) -> list[Word]:
        delay = min(self._delay_frames, _OVER_AFTER_FRAMES if is_over else math.inf)
        patience = delay - self._labels.n_frames_pending
        if not (committed := self._decoder.commit(max(patience, _LEAST_PATIENCE_FRAMES))):
            return []
        lattice, n_words = committed
        return confident_words(lattice, self._space, self._model.tuning.confidence, n_words)

    def partial(self) -> list[Word]:
        return timed_words(self._decoder.partial(), self._space)

    def finish(self) -> Recognition:
        self._advance(np.empty(0, np.float32), last=True)
        return Recognition(self._decoder.finish(), self._space, self._model.tuning.confidence)

    def _advance(self, samples: Floats, *, last: bool) -> None:
        for scores in self._model.tables.blocks(self._labels.push(samples, last=last)):
            self._decoder.advance(scores)
