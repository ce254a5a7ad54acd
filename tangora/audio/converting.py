"""Samples at any rate, in any number of channels, to the recognizer's own."""

import numpy as np
import soxr

from tangora.arrays import Floats
from tangora.errors import TangoraError

SAMPLE_RATE = 16_000

_LOWEST_RATE, _HIGHEST_RATE = 4_000, 384_000
# Some programs store 32-bit integers as floats unscaled. Much more would overflow the spectrum.
_LOUDEST = 2.0**32


class Converter:
    """Takes the blocks of one recording, of shape (frames, channels), and gives 16 kHz mono."""

    def __init__(self, rate: int) -> None:
        if not _LOWEST_RATE <= rate <= _HIGHEST_RATE:
            raise TangoraError(
                f"a sample rate of {rate:,} Hz is outside {_LOWEST_RATE:,} to {_HIGHEST_RATE:,}"
            )
        self._resampler = None if rate == SAMPLE_RATE else soxr.ResampleStream(rate, SAMPLE_RATE, 1)
        self._agreement = np.zeros(1, np.float32)

    def push(self, block: Floats) -> Floats:
        if not -_LOUDEST <= block.min(initial=0) <= block.max(initial=0) <= _LOUDEST:
            raise TangoraError("damaged audio: some samples are huge or not numbers")
        return self._resampled(self._mono(block), last=False)

    def finish(self) -> Floats:
        """The samples that the resampler still holds."""
        return self._resampled(np.empty(0, np.float32), last=True)

    def _mono(self, block: Floats) -> Floats:
        """Average the channels, turning over any that would cancel the first."""
        if block.shape[1] == 1 or not len(block):
            return block[:, 0]
        # An offset that the channels share would pass for agreement.
        self._agreement = self._agreement + (block[:, 0] - block[:, 0].mean()) @ block
        gains: Floats = (np.where(self._agreement < 0, -1, 1) / block.shape[1]).astype(np.float32)
        return block @ gains

    def _resampled(self, samples: Floats, *, last: bool) -> Floats:
        if self._resampler is not None:
            samples = self._resampler.resample_chunk(samples, last=last)
        return samples
