"""Forward-backward re-estimation of discrete output distributions."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tangora.acoustic.graph import Graph
from tangora.acoustic.trellis import forward_backward
from tangora.arrays import Doubles, Floats, Symbols
from tangora.training.gaussians import sum_rows


@dataclass(frozen=True)
class ExpectedCounts:
    """`outputs` has shape (symbols, states), and `stays` counts each state's loops."""

    log_prob: float
    outputs: Doubles
    stays: Doubles


def expected_counts(
    graphs: Sequence[Graph], symbols: Sequence[Symbols], output_probs: Floats
) -> ExpectedCounts:
    """The expectation step, for symbol strings of shape (frames,) and P(symbol | state)."""
    with np.errstate(divide="ignore"):
        table = np.log(output_probs).astype(np.float32)
    log_prob, outputs, stays = 0.0, np.zeros(table.shape), np.zeros(table.shape[1])
    for graph, string in zip(graphs, symbols, strict=True):
        occupancy = forward_backward(graph, table[string])
        log_prob += occupancy.log_prob
        outputs += sum_rows(occupancy.posteriors.astype(np.float64), string, len(table))
        stays += occupancy.stays
    return ExpectedCounts(log_prob, outputs, stays)


def smoothed(counts: Doubles, fallback: Doubles, weight: float) -> Floats:
    """Relative frequencies down each column, with `weight` counts shared out as `fallback` is."""
    padded = counts + weight * fallback
    probs: Floats = (padded / padded.sum(axis=0)).astype(np.float32)
    return probs
