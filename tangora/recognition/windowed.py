"""Labelling a stream with both labelers, a window at a time."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tangora.acoustic.hmm import PAUSE
from tangora.acoustic.tables import OutputTables
from tangora.arrays import Flags, Floats, Symbols
from tangora.best import BestModel
from tangora.frontend.adaptation import DECIBEL
from tangora.frontend.labeler import LabelStream
from tangora.frontend.spectrum import FRAMES_PER_SECOND, spectrum_stream
from tangora.frontend.windows import LONGEST_WINDOW_FRAMES, WindowCutter
from tangora.whisper.encoder import Memory, encode
from tangora.whisper.inputs import N_BANDS, level_of

_FRAMES_BEFORE, _FRAMES_AFTER = 60, 30  # that the encoder also hears, around a window
_FRAMES_BEFORE_START = 20  # of silence
_PAUSE_SLACK = 3.0  # nats by which silence may trail the best state
_LEAST_VOICE_FRAMES = 30
_FADING = 0.5 * DECIBEL / FRAMES_PER_SECOND  # so that a speaker who moves away is heard again
_FAINTEST_VOICE = 1e-4  # about 70 dB below full scale, so that hiss is never raised to speech


class LabelledWindow(NamedTuple):
    """One window: both labelers' symbols for each frame, and what the decoder will need."""

    symbols: Symbols
    memory: Memory


class WindowedLabels:
    """`waiting` holds the built-in labeler's symbols from `first_frame` on, where no window is."""

    def __init__(
        self, model: BestModel, overhang: int = 0, longest_frames: int = LONGEST_WINDOW_FRAMES
    ) -> None:
        self._model, self._overhang = model, overhang
        self._labels = LabelStream(model.builtin.labeler, overhang)
        self._spectra = spectrum_stream(model.borrowed.head.filterbank)
        self._cutter = WindowCutter(longest_frames)
        self._cuts: list[int] = []
        self._voice_level = _FAINTEST_VOICE
        self.first_frame = -overhang
        self.waiting: Symbols = np.empty((0, len(model.builtin.tables.codes)), np.uint8)
        self._power = np.zeros((_FRAMES_BEFORE_START + overhang, N_BANDS), np.float32)
        self._n_before = _FRAMES_BEFORE_START  # rows of `_power` before `first_frame`

    def push(self, samples: Floats, *, last: bool = False) -> Iterator[LabelledWindow]:
        """The windows that these samples complete. With `last`, there is always one."""
        symbols = self._labels.push(samples, last=last)
        self.waiting = np.concatenate([self.waiting, symbols])
        silence = np.zeros((self._overhang * last, N_BANDS), np.float32)
        self._power = np.concatenate([self._power, self._spectra.push(samples, last=last), silence])
        self._cuts += self._cutter.push(_pauses(self._model.builtin.tables, symbols))
        while self._cuts:
            n_frames = self._cuts[0] - self._overhang - self.first_frame
            if len(self._power) < self._n_before + n_frames + _FRAMES_AFTER:
                break
            del self._cuts[0]
            yield self._window(n_frames)
        if last:
            yield self._window(len(self.waiting))

    def _window(self, n_frames: int) -> LabelledWindow:
        borrowed, first = self._model.borrowed, self._n_before
        end = first + n_frames
        encoding = encode(self._power[: end + _FRAMES_AFTER], self._voice_level)
        symbols = borrowed.head(encoding)[first:end]
        voice = self._power[first:end][~_pauses(borrowed.tables, symbols)]
        heard_level = level_of(voice) if len(voice) >= _LEAST_VOICE_FRAMES else 0.0
        faded_level = self._voice_level * float(np.exp(-_FADING * n_frames))
        self._voice_level = max(heard_level, faded_level, _FAINTEST_VOICE)

        builtin, self.waiting = np.split(self.waiting, [n_frames])
        self.first_frame += n_frames
        self._n_before = min(end, _FRAMES_BEFORE)
        self._power = self._power[end - self._n_before :]
        return LabelledWindow(np.hstack([builtin, symbols]), encoding.memory_of(first, end))


def _pauses(tables: OutputTables, symbols: Symbols) -> Flags:
    blocks = (each[:, PAUSE] > each.max(axis=1) - _PAUSE_SLACK for each in tables.blocks(symbols))
    return np.concatenate([np.empty(0, np.bool_), *blocks])
