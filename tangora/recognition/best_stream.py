"""A stream at quality `best`: words are tentative until their window has been heard twice."""

from collections.abc import Collection

import numpy as np

from tangora.arrays import Floats
from tangora.audio.samples import checked_samples
from tangora.best import BestModel
from tangora.frontend.spectrum import FRAMES_PER_SECOND
from tangora.frontend.windows import LONGEST_WINDOW_FRAMES
from tangora.language.cache import Cache
from tangora.recognition.confidence import confident_words, timed_words
from tangora.recognition.rescoring.by_ear import ByEar
from tangora.recognition.rescoring.pieces import joined, opened
from tangora.recognition.rescoring.second_pass import SecondPass
from tangora.recognition.stream import OVERHANG_FRAMES, Recognition
from tangora.recognition.windowed import LabelledWindow, WindowedLabels
from tangora.search.decoder import Decoder
from tangora.search.lattice import Lattice
from tangora.search.space import SearchSpace
from tangora.transcript import Word

_SHORTEST_WINDOW_FRAMES = 200


class BestStream:
    """A delay shortens the windows, though not below two seconds."""

    def __init__(
        self,
        model: BestModel,
        space: SearchSpace,
        cache: Cache,
        second: SecondPass | None,
        *,
        hints: Collection[str],
        follow: bool,
        delay_seconds: float,
    ) -> None:
        self._model, self._space, self._cache = model, space, cache
        self._second, self._hints = second or SecondPass(space, (), ()), hints
        longest = max(delay_seconds * FRAMES_PER_SECOND, _SHORTEST_WINDOW_FRAMES)
        longest = int(min(longest, LONGEST_WINDOW_FRAMES))
        self._labels = WindowedLabels(model, OVERHANG_FRAMES, longest)
        self._decoder = Decoder(space, cache, follow=follow, overhang=OVERHANG_FRAMES)
        self._pieces: list[Lattice] = []  # final, but not yet committed
        self._guesser: Decoder | None = None  # searches the built-in labeler's symbols alone
        self._n_guessed = 0

    def push(self, samples: Floats) -> None:
        for window in self._labels.push(checked_samples(samples)):
            self._settle(window, is_last=False)

    def commit(self, *, is_over: bool = False) -> list[Word]:
        words, self._pieces = self._settled_words(), []
        return words

    def partial(self) -> list[Word]:
        first_frame, waiting = self._labels.first_frame, self._labels.waiting
        if not self._guesser:
            quick = self._space.searched_with(self._model.builtin.tuning.search)
            self._guesser, self._n_guessed = Decoder(quick, self._cache), 0
        for scores in self._model.builtin.tables.blocks(waiting[self._n_guessed :]):
            self._guesser.advance(scores)
        self._n_guessed = len(waiting)
        arcs = self._guesser.partial()
        for edge in "start", "end":
            arcs[edge] = (arcs[edge] + first_frame).clip(0)
        return self._settled_words() + timed_words(arcs, self._space)

    def finish(self) -> Recognition:
        *windows, last = self._labels.push(np.empty(0, np.float32), last=True)
        for window in windows:
            self._settle(window, is_last=False)
        self._settle(last, is_last=True)
        return Recognition(joined(self._pieces), self._space, self._model.tuning.confidence)

    def _settle(self, window: LabelledWindow, *, is_last: bool) -> None:
        for scores in self._model.tables.blocks(window.symbols):
            self._decoder.advance(scores)
        piece = self._decoder.finish() if is_last else self._decoder.cut()
        ear = ByEar(self._space.entries, self._hints, self._model.borrowed.shares, window.memory)
        self._pieces.append(self._second.rescored(opened(piece), ear))
        self._guesser = None

    def _settled_words(self) -> list[Word]:
        weights = self._model.tuning.confidence
        return [w for each in self._pieces for w in confident_words(each, self._space, weights)]
