"""One recording on its way through the recognizer. A file is a stream like any other."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tangora.arrays import Floats
from tangora.frontend.labeler import LabelStream
from tangora.language.cache import Cache
from tangora.model import AcousticModel
from tangora.recognition.confidence import WEIGHTS, confident_words, timed_word
from tangora.search.decoder import Decoder, SearchSpace
from tangora.search.lattice import Lattice
from tangora.transcript import Word


@dataclass(frozen=True)
class Recognition:
    """All that the search found. The lattice's arcs name entries of `space.entries`."""

    lattice: Lattice
    space: SearchSpace
    recipe: str

    @cached_property
    def words(self) -> list[Word]:
        return confident_words(self.lattice, self.space, WEIGHTS[self.recipe])

    def n_best(self, n: int) -> list[tuple[list[str], float]]:
        """The best strings of tokens and their scores, best first."""
        return [
            ([self.space.entries[entry].token for entry in entries], log_prob)
            for entries, log_prob in self.lattice.n_best(n)
        ]


class Stream:
    """Takes 16 kHz mono samples in chunks of any size. `Recognizer.stream` makes one."""

    def __init__(
        self, model: AcousticModel, space: SearchSpace, cache: Cache, *, follow: bool
    ) -> None:
        self._model, self._space = model, space
        self._labels = LabelStream(model.labeler)
        self._decoder = Decoder(space, cache, follow=follow)

    def push(self, samples: Floats) -> None:
        self._advance(np.asarray(samples, np.float32), last=False)

    def partial(self) -> list[Word]:
        """The best words so far, with no confidences. Later speech may change the last few."""
        spans = self._decoder.partial()[["entry", "start", "end"]].tolist()
        return [timed_word(self._space.entries[entry], start, end) for entry, start, end in spans]

    def finish(self) -> Recognition:
        self._advance(np.empty(0, np.float32), last=True)
        return Recognition(self._decoder.finish(), self._space, self._model.recipe)

    def _advance(self, samples: Floats, *, last: bool) -> None:
        for scores in self._model.scores(self._labels.push(samples, last=last)):
            self._decoder.advance(scores)
