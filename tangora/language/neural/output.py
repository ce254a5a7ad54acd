"""From a summary of the history to the next token's probability.

A token is scored by its own input vector (Press and Wolf, 2017). Scoring all of them at each step
would be most of the work, so the tokens are ranked by frequency and cut into bands (Grave and
others' adaptive softmax, 2017). The first softmax is over the commonest tokens and the names of
the other bands, and a second is needed only within the band of a rarer token.

Row 0 of the vectors is "<s>", which is never predicted.
"""

import numpy as np
from scipy.special import log_softmax

from tangora.arrays import Floats, Longs
from tangora.language.neural.networks import Shapes
from tangora.language.neural.operations import NUMPY, Array, Operations, Weights

_N_COMMONEST = 2000


def band_sizes(n_rows: int) -> list[int]:
    """Each band ends at twice the rank of the last: by Zipf's law they are about equally likely."""
    stops = [min(_N_COMMONEST, n_rows)]
    while stops[-1] < n_rows:
        stops.append(min(2 * stops[-1], n_rows))
    return np.diff([1, *stops]).tolist()  # type: ignore[no-any-return]


def output_shapes(n_rows: int, width: int) -> Shapes:
    n_names = len(band_sizes(n_rows)) - 1
    return {
        "vectors": (n_rows, width),
        "biases": (n_rows,),
        "band_vectors": (n_names, width),
        "band_biases": (n_names,),
    }


def score_rows(ops: Operations, weights: Weights, summaries: Array, rows: Longs) -> Array:
    """(n,) The log probability of each of `rows`, none of them 0, after (n, width) `summaries`."""
    sizes = band_sizes(len(weights["vectors"]))
    firsts = np.cumsum([1, *sizes])
    bands = np.searchsorted(firsts, rows, "right") - 1
    places = rows - firsts[bands]
    head, *tails = _softmaxes(ops, weights)
    columns = np.where(bands == 0, places, sizes[0] + bands - 1)
    log_probs = ops.log_softmax_at(ops.linear(summaries, *head), columns)
    for band, tail in enumerate(tails, 1):
        if len(chosen := np.flatnonzero(bands == band)):
            logits = ops.linear(ops.look_up(summaries, chosen), *tail)
            log_probs[chosen] += ops.log_softmax_at(logits, places[chosen])
    return log_probs


def score_all_rows(weights: Weights, summary: Floats) -> Floats:
    """(n_rows,)"""
    head, *tails = (
        log_softmax(NUMPY.linear(summary, *softmax)) for softmax in _softmaxes(NUMPY, weights)
    )
    commonest, names = np.split(head, [len(head) - len(tails)])
    rarer = (name + tail for name, tail in zip(names, tails, strict=True))
    return np.concatenate([[-np.inf], commonest, *rarer], dtype=np.float32)


def _softmaxes(ops: Operations, weights: Weights) -> list[tuple[Array, Array]]:
    """The matrix and the bias of each."""
    sizes = [1, *band_sizes(len(weights["vectors"]))]

    def by_band(name: str) -> list[Array]:
        _, commonest, *rarer = ops.split(weights[name], sizes, 0)
        return [ops.join([commonest, weights[f"band_{name}"]], 0), *rarer]

    return list(zip(by_band("vectors"), by_band("biases"), strict=True))
