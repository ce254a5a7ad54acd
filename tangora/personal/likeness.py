"""Noticing recordings of another person among a speaker's own.

The same phones differ between two people by a steady offset of the spectrum, as they do between
two microphones. Recordings are split in two by that offset, for as long as the parts lie far apart.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import scipy.fft

from tangora.acoustic.hmm import CONTEXT_SHAPE, PAUSE
from tangora.arrays import Doubles, Flags, Floats, Ints, Longs
from tangora.frontend.adaptation import DECIBEL

_N_CEPSTRA = 36
_BELOW_PEAK, _FLOOR = 30 * DECIBEL, 70 * DECIBEL
# One word says too little of a voice, so short recordings are judged with their neighbours.
_LEAST_FRAMES = 200
_MOST_FRAMES = 2000
_FRAMES_PER_DRAW = 12  # neighbouring frames are alike, so this many count as one
# The mean squared offset, in variances of a phone's frames.
_MOST_DISTANCE = 0.12


@dataclass(frozen=True)
class Timbre:
    """The cepstra of a recording's speech, and the phone of each frame."""

    cepstra: Floats
    phones: Ints

    @classmethod
    def of(cls, power: Floats, contexts: Ints) -> "Timbre":
        log_power = np.log(power + power.max() * np.exp(-_FLOOR) + 1e-20)
        loudness = np.log(power.sum(axis=1) + 1e-20)
        is_loud = loudness > np.percentile(loudness, 99) - _BELOW_PEAK
        frames = np.flatnonzero(is_loud & (contexts > PAUSE))
        frames = frames[:: 1 + len(frames) // _MOST_FRAMES]
        cepstra = scipy.fft.dct(log_power[frames], norm="ortho")[:, 1 : 1 + _N_CEPSTRA]
        return cls(cepstra, np.unravel_index(contexts[frames], CONTEXT_SHAPE)[1].astype(np.int32))


def unlike_the_rest(timbres: Sequence[Timbre], trusted: Collection[int] = ()) -> list[int]:
    """The numbers of the odd ones. The rest is the part with more trusted speech, or with more."""
    runs = list(_runs(timbres, trusted))
    if len(runs) < 2:
        return []
    sizes = np.array([sum(len(timbres[n].phones) for n in run) for run in runs])
    trusted_sizes = sizes * [run[0] in trusted for run in runs]
    offsets = _offsets([timbres[n] for run in runs for n in run], sizes)
    rest = np.arange(len(runs))
    while len(rest) > 1:
        side, distance = _split(offsets[rest], sizes[rest])
        if distance < _MOST_DISTANCE:
            break
        parts = rest[side], rest[~side]
        rest = max(parts, key=lambda part: (trusted_sizes[part].sum(), sizes[part].sum()))
    return [n for place in np.setdiff1d(range(len(runs)), rest) for n in runs[place]]


def _runs(timbres: Sequence[Timbre], trusted: Collection[int]) -> Iterator[list[int]]:
    """Neighbours with enough speech between them, all trusted or none."""
    for is_trusted in True, False:
        run, n_frames = [], 0
        for number, timbre in enumerate(timbres):
            if (number in trusted) == is_trusted:
                run.append(number)
                n_frames += len(timbre.phones)
                if n_frames >= _LEAST_FRAMES:
                    yield run
                    run, n_frames = [], 0


def _offsets(timbres: Sequence[Timbre], sizes: Longs) -> Doubles:
    """Fit cepstrum = the phone's mean + the run's offset, and whiten by what is left over."""
    cepstra = np.concatenate([each.cepstra for each in timbres])
    phones = np.concatenate([each.phones for each in timbres])
    runs = np.repeat(np.arange(len(sizes)), sizes)
    offsets = _means(cepstra, runs)
    for _ in range(3):
        centred = cepstra - _means(cepstra - offsets[runs], phones)[phones]
        offsets = _means(centred, runs)
    covariance = np.cov((centred - offsets[runs]).T) + 1e-3 * np.eye(cepstra.shape[1])
    return np.linalg.solve(np.linalg.cholesky(covariance), offsets.T).T.astype(np.float64)


def _means(rows: Floats | Doubles, groups: Ints | Longs) -> Doubles:
    sums = np.stack([np.bincount(groups, column) for column in rows.T], axis=1)
    means: Doubles = sums / np.maximum(np.bincount(groups), 1)[:, None]
    return means


def _split(offsets: Doubles, sizes: Longs) -> tuple[Flags, float]:
    """The best cut across the main axis, and the distance between its sides less chance's share."""
    centred = offsets - np.average(offsets, axis=0, weights=sizes)
    axis = np.linalg.svd(centred * np.sqrt(sizes)[:, None], full_matrices=False)[2][0]
    order = np.argsort(centred @ axis)
    n_before = np.cumsum(sizes[order])[:-1]
    scarcity = 1 / n_before + 1 / (sizes.sum() - n_before)
    gaps = np.cumsum((centred * sizes[:, None])[order], axis=0)[:-1] * scarcity[:, None]
    distances = np.mean(gaps**2, axis=1)
    cut = int(np.argmax(distances / scarcity))
    side = np.isin(np.arange(len(sizes)), order[: cut + 1])
    return side, float(distances[cut] - _FRAMES_PER_DRAW * scarcity[cut])
