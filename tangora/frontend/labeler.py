"""The whole front end: samples in, symbols out, whatever the size of the chunks."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from tangora.arrays import Floats, Symbols
from tangora.frontend.adaptation import SILENCE, Adaptation
from tangora.frontend.network import Network
from tangora.frontend.overlap import Overlap
from tangora.frontend.quantizer import Quantizer
from tangora.frontend.spectrum import HOP, spectrum_stream

_MARGIN_FRAMES = 5 * Network.frames_per_step


class Encoder(Protocol):
    """Features of shape (frames, bands) -> a vector for each frame.

    It works in steps of so many frames, and a step's vectors depend on at most so many steps
    before and after it. A stream needs no more to give the vectors of the whole recording.
    """

    @property
    def frames_per_step(self) -> int: ...
    @property
    def steps_before(self) -> int: ...
    @property
    def steps_after(self) -> int: ...
    def __call__(self, features: Floats, /) -> Floats: ...


@dataclass(frozen=True)
class Neighbours:
    """The classic labeler's vector: a frame's features beside those of the frames around it."""

    reach: int

    frames_per_step = 1

    @property
    def steps_before(self) -> int:
        return self.reach

    @property
    def steps_after(self) -> int:
        return self.reach

    def __call__(self, features: Floats) -> Floats:
        around = np.arange(len(features))[:, None] + np.arange(-self.reach, self.reach + 1)
        stacked: Floats = features[np.clip(around, 0, len(features) - 1)]
        return stacked.reshape(len(features), around.shape[1] * features.shape[1])


@dataclass(frozen=True)
class Labeler:
    """`mean` is the speaker's mean log spectrum, from which adaptation starts."""

    filterbank: Floats
    mean: Floats
    encoder: Encoder
    quantizer: Quantizer

    def __call__(self, power: Floats) -> Symbols:
        """Label the band power of a whole recording: (frames, bands) -> (frames, codebooks)."""
        features = np.concatenate([self.margin, Adaptation(self.mean).push(power), self.margin])
        return self.quantizer(self.encoder(features)[_MARGIN_FRAMES:-_MARGIN_FRAMES])

    @property
    def margin(self) -> Floats:
        """The silence that is taken to lie beyond each end, however closely a word is cut."""
        return np.full((_MARGIN_FRAMES, len(self.mean)), SILENCE, np.float32)


class LabelStream:
    """One recording's way through a labeler, with `overhang` frames of silence at each end."""

    def __init__(self, labeler: Labeler, overhang: int = 0) -> None:
        encoder = labeler.encoder
        self._spectra = spectrum_stream(labeler.filterbank)
        self._adaptation = Adaptation(labeler.mean)
        self._vectors = Overlap(
            encoder,
            np.empty((0, len(labeler.quantizer.projection)), np.float32),
            inputs_per_step=encoder.frames_per_step,
            outputs_per_step=encoder.frames_per_step,
            steps_before=encoder.steps_before,
            steps_after=encoder.steps_after,
        )
        self._labeler, self._overhang = labeler, overhang
        self._n_samples = 0
        self._waiting = labeler.margin
        self._n_labelled = -_MARGIN_FRAMES

    @property
    def n_frames_pending(self) -> int:
        """How far the symbols lag behind the samples."""
        return self._n_samples // HOP - self._n_labelled

    def push(self, samples: Floats, *, last: bool = False) -> Symbols:
        """The symbols that these 16 kHz samples complete, of shape (frames, codebooks)."""
        self._n_samples += len(samples)
        features = self._adaptation.push(self._spectra.push(samples, last=last))
        margin = self._labeler.margin
        features = np.concatenate([self._waiting, features, margin if last else margin[:0]])
        self._waiting = margin[:0]
        vectors = self._vectors.push(features, last=last)
        first = max(-self._overhang - self._n_labelled, 0)
        heard = vectors[first : self.n_frames_pending + self._overhang]
        self._n_labelled += len(vectors)
        return self._labeler.quantizer(heard)
