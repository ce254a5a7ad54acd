"""The whole front end: samples in, symbols out, whatever the size of the chunks."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from tangora.arrays import Floats, Symbols
from tangora.frontend.adaptation import Adaptation
from tangora.frontend.network import Network
from tangora.frontend.overlap import Overlap
from tangora.frontend.quantizer import Quantizer
from tangora.frontend.spectrum import HOP, band_power


@dataclass(frozen=True)
class Neighbours:
    """The classic labeler's vector: a frame's features beside those of the frames around it."""

    reach: int

    frames_per_step = 1

    @property
    def steps_before(self) -> int:
        return self.reach

    steps_after = steps_before

    def __call__(self, features: Floats) -> Floats:
        around = np.arange(len(features))[:, None] + np.arange(-self.reach, self.reach + 1)
        stacked: Floats = features[np.clip(around, 0, len(features) - 1)]
        return stacked.reshape(len(features), around.shape[1] * features.shape[1])


@dataclass(frozen=True)
class Labeler:
    """`mean` is the speaker's mean log spectrum, from which adaptation starts."""

    filterbank: Floats
    mean: Floats
    encoder: Network | Neighbours
    quantizer: Quantizer

    def __call__(self, power: Floats) -> Symbols:
        """Label the band power of a whole recording: (frames, bands) -> (frames, codebooks)."""
        return self.quantizer(self.encoder(Adaptation(self.mean).push(power)))


class LabelStream:
    """One recording's way through a labeler."""

    def __init__(self, labeler: Labeler) -> None:
        encoder = labeler.encoder
        self._spectra = Overlap(
            partial(band_power, filterbank=labeler.filterbank),
            inputs_per_step=HOP,
            outputs_per_step=1,
            steps_before=1,
            steps_after=1,
        )
        self._adaptation = Adaptation(labeler.mean)
        self._vectors = Overlap(
            encoder,
            inputs_per_step=encoder.frames_per_step,
            outputs_per_step=encoder.frames_per_step,
            steps_before=encoder.steps_before,
            steps_after=encoder.steps_after,
        )
        self._quantizer = labeler.quantizer

    def push(self, samples: Floats, *, last: bool = False) -> Symbols:
        """The symbols that these 16 kHz samples complete, of shape (frames, codebooks)."""
        features = self._adaptation.push(self._spectra.push(samples, last=last))
        return self._quantizer(self._vectors.push(features, last=last))
