"""Samples -> the power in each frequency band, every 10 ms."""

from functools import partial

import numpy as np

from tangora.arrays import Floats, Longs
from tangora.audio.reading import SAMPLE_RATE
from tangora.compiled import vector_kernel
from tangora.frontend.overlap import Overlap

FRAMES_PER_SECOND = 100
HOP = SAMPLE_RATE // FRAMES_PER_SECOND
_FFT_SIZE = 512
_WINDOW = _FFT_SIZE * np.hanning(402)[1:-1].astype(np.float32)  # 25 ms
_FRAMES_IN_CACHE = 128


def mel_filterbank(n_bands: int) -> Floats:
    """Weights of shape (FFT bins, bands). Models store them, as librosa is slow to load."""
    import librosa

    weights = librosa.filters.mel(
        sr=SAMPLE_RATE, n_fft=_FFT_SIZE, n_mels=n_bands, fmin=60, fmax=7600, htk=True, norm=None
    )
    return np.ascontiguousarray(weights.T, np.float32)


def slaney_filterbank(n_bands: int) -> Floats:
    """Whisper's bands, scaled for our longer transform."""
    import librosa

    weights = librosa.filters.mel(sr=SAMPLE_RATE, n_fft=_FFT_SIZE, n_mels=n_bands)
    return np.ascontiguousarray(weights.T * (len(_WINDOW) / _FFT_SIZE), np.float32)


def band_power(samples: Floats, filterbank: Floats, starts: Longs | None = None) -> Floats:
    """Power of shape (frames, bands). Frame t is centred on the HOP samples from `starts[t]`.

    By default they follow one another. Set closer, they slow the speech and keep its pitch.
    """
    samples = np.ascontiguousarray(samples, np.float32)
    starts = HOP * np.arange(len(samples) // HOP) if starts is None else starts
    power = np.empty((len(starts), filterbank.shape[1]), np.float32)
    frames = np.zeros((_FRAMES_IN_CACHE, _FFT_SIZE), np.float32)
    by_band = np.ascontiguousarray(filterbank.T)
    is_used = by_band != 0
    firsts, ends = is_used.argmax(axis=1), len(filterbank) - is_used[:, ::-1].argmax(axis=1)
    for first in range(0, len(power), _FRAMES_IN_CACHE):
        block = power[first : first + _FRAMES_IN_CACHE]
        _cut_frames(samples, starts[first:], _WINDOW, frames[: len(block)])
        # Without a norm, numpy would work in double precision. The window makes up for it.
        spectra = np.fft.rfft(frames[: len(block)], norm="forward")
        _sum_bands(_squared(spectra), by_band, firsts, ends, block)
    return power


def spectrum_stream(filterbank: Floats) -> Overlap:
    """`band_power` for samples that come in chunks."""
    return Overlap(
        partial(band_power, filterbank=filterbank),
        np.empty((0, filterbank.shape[1]), np.float32),
        inputs_per_step=HOP,
        outputs_per_step=1,
        steps_before=1,
        steps_after=1,
    )


@vector_kernel
def _cut_frames(samples: Floats, starts: Longs, window: Floats, frames: Floats) -> None:
    for row in range(len(frames)):
        start = starts[row] - (len(window) - HOP) // 2
        piece = samples[max(start, 0) : start + len(window)]
        n_missing = max(-start, 0)
        frame, taper = frames[row, n_missing:], window[n_missing:]
        offset = np.float32(0)  # a DC offset would leak into the low bands
        for i in range(len(piece)):
            offset += piece[i]
        offset /= np.float32(len(piece))
        frames[row, : len(window)] = 0
        for i in range(len(piece)):
            frame[i] = (piece[i] - offset) * taper[i]


@vector_kernel
def _squared(spectra: np.typing.NDArray[np.complexfloating]) -> Floats:
    power = np.empty(spectra.shape, np.float32)
    for row in range(spectra.shape[0]):
        for i in range(spectra.shape[1]):
            power[row, i] = spectra[row, i].real ** 2 + spectra[row, i].imag ** 2
    return power


@vector_kernel
def _sum_bands(power: Floats, by_band: Floats, firsts: Longs, ends: Longs, sums: Floats) -> None:
    """BLAS would round by the number of rows, and Whisper's 8 bits magnify the last digit."""
    for row in range(len(power)):
        for band in range(len(by_band)):
            total = np.float32(0)
            for i in range(np.uint64(firsts[band]), np.uint64(ends[band])):
                total += power[row, i] * by_band[band, i]
            sums[row, band] = total
