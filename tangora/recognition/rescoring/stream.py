"""A stream whose words are final only when a second language model has seen them."""

import math

from tangora.frontend.spectrum import FRAMES_PER_SECOND
from tangora.language.cache import Cache
from tangora.model import AcousticModel
from tangora.recognition.confidence import confident_words, timed_words
from tangora.recognition.rescoring.pieces import joined
from tangora.recognition.rescoring.second_pass import SecondPass
from tangora.recognition.stream import BeamStream, Recognition
from tangora.search.space import SearchSpace
from tangora.transcript import Word


class RescoredStream(BeamStream):
    """A word stays tentative until its piece of the lattice is whole: up to 20 s of speech."""

    def __init__(
        self,
        model: AcousticModel,
        space: SearchSpace,
        cache: Cache,
        second: SecondPass,
        *,
        follow: bool,
    ) -> None:
        super().__init__(model, space, cache, follow=follow, delay_seconds=math.inf)
        self._second = second
        self._waiting: list[Word] = []  # final in the search, but not yet rescored

    def commit(self, *, is_over: bool = False) -> list[Word]:
        if not (committed := self._decoder.commit()):
            return []
        lattice, n_words = committed
        arcs = lattice.arcs[lattice.best_words[:n_words]]
        self._waiting += timed_words(arcs, self._space)
        if not (pieces := self._second.push(lattice, final_frame=int(arcs["end"][-1]))):
            return []
        cut_seconds = pieces[-1].arcs["end"][-1] / FRAMES_PER_SECOND
        self._waiting = [word for word in self._waiting if word.end_seconds > cut_seconds]
        return confident_words(joined(pieces), self._space, self._model.tuning.confidence)

    def partial(self) -> list[Word]:
        return self._waiting + super().partial()

    def finish(self) -> Recognition:
        return self._second.finish(super().finish())
