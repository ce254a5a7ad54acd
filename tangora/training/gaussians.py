"""First alignments from nothing: one Gaussian a state, trained from a flat start."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import scipy.fft
import scipy.ndimage
import scipy.sparse

from tangora.acoustic.hmm import PAUSE, UNKNOWN, PhoneHmms, contexts_of
from tangora.arrays import Doubles, Floats, Ints
from tangora.training.corpus import Labels, Utterance

_N_CEPSTRA = 13
_SLOPE = np.array([-0.2, -0.1, 0, 0.1, 0.2])


@dataclass(frozen=True)
class Moments:
    """For each context that was seen, a row: its count, then sums, then sums of squares."""

    contexts: Ints
    rows: Doubles

    @classmethod
    def gather(cls, labelled: Iterable[tuple[Floats, Ints]]) -> "Moments":
        """Add up pairs of vectors (frames, dimensions) and their frames' contexts."""
        return cls.total(cls.of(vectors, contexts) for vectors, contexts in labelled)

    @classmethod
    def of(cls, vectors: Floats, contexts: Ints) -> "Moments":
        rows = np.hstack([np.ones((len(vectors), 1)), vectors, vectors**2])
        return cls._summed([cls(contexts, rows)])

    @classmethod
    def total(cls, summands: Iterable["Moments"]) -> "Moments":
        parts: list[Moments] = []
        for summand in summands:
            parts.append(summand)
            if len(parts) > 500:
                parts = [cls._summed(parts)]
        return cls._summed(parts)

    @classmethod
    def _summed(cls, parts: Sequence["Moments"]) -> "Moments":
        contexts = np.concatenate([part.contexts for part in parts])
        known = contexts != UNKNOWN
        distinct, groups = np.unique(contexts[known], return_inverse=True)
        rows = np.concatenate([part.rows for part in parts])[known]
        return cls(distinct, sum_rows(rows, groups, len(distinct)))


def sum_rows(rows: Doubles, groups: np.typing.ArrayLike, n_groups: int) -> Doubles:
    """The sum of the rows in each group."""
    membership = (np.ones(len(rows)), (groups, np.arange(len(rows))))
    sums: Doubles = scipy.sparse.csr_array(membership, shape=(n_groups, len(rows))) @ rows
    return sums


def mean_and_variance(rows: Doubles) -> tuple[Doubles, Doubles]:
    """Of each row of moments."""
    means, squares = np.split(rows[..., 1:] / np.maximum(rows[..., :1], 1e-9), 2, axis=-1)
    return means, np.maximum(squares - means**2, 1e-4)


def cepstra(features: Floats) -> Floats:
    """Cepstra and two derivatives, which suit diagonal Gaussians as band levels do not."""
    static = scipy.fft.dct(features, norm="ortho")[:, :_N_CEPSTRA]
    slope = scipy.ndimage.correlate1d(static, _SLOPE, axis=0, mode="nearest")
    return np.hstack([static, slope, scipy.ndimage.correlate1d(slope, _SLOPE, axis=0)])


def fit_gaussians(moments: Moments, hmms: PhoneHmms) -> Callable[[Floats], Floats]:
    """A function from vectors to the log-likelihood of each state, less a constant."""
    rows = sum_rows(moments.rows, hmms.states(moments.contexts), hmms.n_states)
    overall = rows.sum(axis=0)
    means, variances = mean_and_variance(rows + 5 * overall / overall[0])
    weights = np.hstack([means / variances, -0.5 / variances]).T.astype(np.float32)
    bias = (-0.5 * (means**2 / variances + np.log(variances)).sum(axis=1)).astype(np.float32)
    return lambda vectors: np.hstack([vectors, vectors**2]) @ weights + bias


def flat_start(utterance: Utterance) -> Labels:
    """Call the quiet frames pauses, and share the rest equally among the text's states."""
    labels = Labels.unknown(len(utterance.power))
    if not all(utterance.text) or not len(utterance.text) or not len(utterance.power):
        return labels
    loudness = scipy.ndimage.maximum_filter1d(np.log(utterance.power.sum(axis=1) + 1e-12), 7)
    quiet, loud = np.percentile(loudness, [2, 95])
    speech = loudness >= quiet + 0.25 * (loud - quiet)
    chain = np.concatenate([contexts_of(baseforms[0]) for baseforms in utterance.text])
    labels.contexts[:] = PAUSE
    labels.contexts[speech] = chain[np.arange(speech.sum()) * len(chain) // speech.sum()]
    return labels
