"""Smoothing output distributions by deleted interpolation (Jelinek and Mercer 1980).

A state's own counts are sharp but few, so they are mixed with blunter estimates. Judged on the
counts that made them, the sharpest would always win. So each block of the data is deleted in turn,
and the weights are those under which the other blocks best predict it.
"""

from collections.abc import Callable, Sequence

import numpy as np

from tangora.arrays import Doubles, Longs

# Counts of shape (symbols, states) -> estimates of P(symbol | state), each of that shape.
Estimators = Callable[[Doubles], Sequence[Doubles]]

_N_ITERATIONS = 20
_LEAST_WEIGHT = 1e-3


def deleted_interpolation(blocks: Doubles, estimators: Estimators) -> Doubles:
    """P(symbol | state), from counts of shape (blocks, symbols, states)."""
    counts = blocks.sum(axis=0)
    weights = fit_weights(blocks, estimators)[:, _buckets(counts)]
    mixed = np.einsum("es,eys->ys", weights, np.array(estimators(counts)))
    return relative_frequencies(mixed)


def fit_weights(blocks: Doubles, estimators: Estimators) -> Doubles:
    """Shape (estimators, buckets), by expectation-maximisation. See `_buckets`."""
    total = blocks.sum(axis=0)
    samples = []
    for deleted in blocks:
        kept, seen = np.maximum(total - deleted, 0), deleted > 1e-3
        predictions = np.array([estimate[seen] for estimate in estimators(kept)])
        samples.append((predictions, deleted[seen], _buckets(kept)[seen.nonzero()[1]]))
    probs, counts, buckets = (np.concatenate(part, axis=-1) for part in zip(*samples, strict=True))
    n_buckets = _buckets(total).max() + 1
    weights = np.full((len(probs), n_buckets), 1 / len(probs))
    for _ in range(_N_ITERATIONS):
        shares = relative_frequencies(weights[:, buckets] * probs) * counts
        credit = np.array([np.bincount(buckets, share, n_buckets) for share in shares], float)
        weights = relative_frequencies(relative_frequencies(credit) + _LEAST_WEIGHT)
    return weights


def _buckets(counts: Doubles) -> Longs:
    """States share their weights if their counts are within about a factor of 2."""
    buckets: Longs = np.log2(1 + counts.sum(axis=0)).astype(np.int64)
    return buckets


def relative_frequencies(counts: Doubles) -> Doubles:
    """Down each column. One with no counts is uniform."""
    padded = counts + 1e-30
    frequencies: Doubles = padded / padded.sum(axis=0)
    return frequencies


def confusions(counts: Doubles) -> Doubles:
    """P(symbol | another symbol from the same state), of shape (symbols, symbols)."""
    return relative_frequencies(relative_frequencies(counts) @ counts.T)


def output_estimators(counts: Doubles) -> list[Doubles]:
    """A state's own frequencies; those blurred by confusions, once and twice; and the uniform."""
    own, blur = relative_frequencies(counts), confusions(counts)
    blurred = blur @ own
    return [own, blurred, blur @ blurred, np.full(own.shape, 1 / len(own))]
