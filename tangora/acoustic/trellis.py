"""Viterbi alignment and forward-backward on the HMM of a known text.

Both fill the same trellis, with a maximum or a sum. Only a band of nodes near the best is kept at
each frame, so time and memory grow with the length of the recording and not with its square.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tangora.acoustic.graph import START, Graph
from tangora.acoustic.hmm import UNKNOWN
from tangora.arrays import Doubles, Floats, Ints, Longs
from tangora.compiled import kernel
from tangora.errors import AlignmentError

BEAM = 600.0


class _Trellis(NamedTuple):
    """Frame t holds `values[offsets[t]:offsets[t + 1]]` for the nodes from `lowest[t]` on."""

    lowest: Longs
    offsets: Longs
    values: NDArray[Any]


@dataclass(frozen=True)
class Alignment:
    """The best path: its node, context and word at each frame."""

    log_prob: float
    nodes: Ints
    contexts: Ints
    words: Ints


@dataclass(frozen=True)
class Occupancy:
    """The sum over all paths, and the posterior of each state at each frame.

    `stays` holds how often each state is expected to be followed by its own loop.
    """

    log_prob: float
    posteriors: Floats
    stays: Doubles


def viterbi(graph: Graph, scores: Iterable[Floats], beam: float = BEAM) -> Alignment:
    """Align a text, given blocks of log-likelihoods of shape (frames, states)."""
    trellis, endings = _fill(graph, scores, beam, summing=False)
    nodes = _trace_back(graph, trellis, int(trellis.lowest[-1] + endings.argmax()))
    return Alignment(float(endings.max()), nodes, graph.contexts[nodes], graph.words[nodes])


def forward_backward(graph: Graph, scores: Floats, beam: float = BEAM) -> Occupancy:
    """Weigh every alignment of a text, given log-likelihoods of shape (frames, states)."""
    trellis, endings = _fill(graph, [scores], beam, summing=True)
    log_prob = float(np.logaddexp.reduce(endings))
    posteriors, stays = np.zeros_like(scores), np.zeros(scores.shape[1])
    _spread_back(graph, trellis, np.exp(endings - log_prob), posteriors, stays)
    return Occupancy(log_prob, posteriors, stays)


def _fill(
    graph: Graph, scores: Iterable[Floats], beam: float, *, summing: bool
) -> tuple[_Trellis, Doubles]:
    """The trellis, and the score of ending at each node of its last frame."""
    targets = np.repeat(np.arange(len(graph.states)), np.diff(graph.first_arc))
    reach = np.zeros(len(graph.states) + 1, np.int64)  # by source + 1, as START is -1
    np.maximum.at(reach, graph.sources + 1, targets + 1)
    reach = np.maximum.accumulate(reach)
    lowest, column = START, np.zeros(1)
    parts = []
    for block in scores:
        if len(block):
            part = _advance(graph, reach, block, lowest, column, beam, summing)
            lowest, column = int(part.lowest[-1]), part.values[part.offsets[-2] :]
            if not summing:  # tracing back only compares within a frame, so half the bits will do
                part = part._replace(values=(part.values - column.max()).astype(np.float32))
            parts.append(part)
    if not parts:
        raise AlignmentError("the recording is empty")
    endings = column + graph.final_log_probs[lowest : lowest + len(column)]
    if not np.isfinite(endings).any():
        raise AlignmentError("the recording ends before its text does")
    sizes = np.concatenate([[0], *(np.diff(part.offsets) for part in parts)])
    lowests, _, values = (np.concatenate(arrays) for arrays in zip(*parts, strict=True))
    return _Trellis(lowests, np.cumsum(sizes), values), endings


@kernel
def _advance(
    graph: Graph,
    reach: Longs,
    scores: Floats,
    low: int,
    column: Doubles,
    beam: float,
    summing: bool,
) -> _Trellis:
    lowest, offsets = np.empty(len(scores), np.int64), np.zeros(len(scores) + 1, np.int64)
    values = np.empty(64 * len(scores))
    fresh = np.empty(len(graph.states))
    for t in range(len(scores)):
        high = low + len(column)
        first, end = max(low, 0), reach[high]
        best, unknown_score = -np.inf, np.nan
        for node in range(first, end):
            total = -np.inf
            for arc in range(graph.first_arc[node], graph.first_arc[node + 1]):
                if low <= graph.sources[arc] < high:
                    arriving = column[graph.sources[arc] - low] + graph.log_probs[arc]
                    total = np.logaddexp(total, arriving) if summing else max(total, arriving)
            if graph.states[node] != UNKNOWN:
                total += scores[t, graph.states[node]]
            else:
                if np.isnan(unknown_score):
                    unknown_score = scores[t].max() - graph.unknown_shortfall
                total += unknown_score
            fresh[node] = total
            best = max(best, total)
        while fresh[first] < best - beam:
            first += 1
        while fresh[end - 1] < best - beam:
            end -= 1
        offsets[t + 1] = offsets[t] + end - first
        if offsets[t + 1] > len(values):
            values = np.concatenate((values, np.empty(offsets[t + 1])))
        column = values[offsets[t] : offsets[t + 1]]
        for i in range(len(column)):
            column[i] = fresh[first + i]
        lowest[t] = low = first
    return _Trellis(lowest, offsets, values[: offsets[-1]])


@kernel
def _arriving(graph: Graph, trellis: _Trellis, t: int, arc: int) -> float:
    """The score of taking an arc out of frame t."""
    index = trellis.offsets[t] + graph.sources[arc] - trellis.lowest[t]
    if trellis.offsets[t] <= index < trellis.offsets[t + 1]:
        return float(trellis.values[index] + graph.log_probs[arc])
    return -np.inf


@kernel
def _trace_back(graph: Graph, trellis: _Trellis, node: int) -> Ints:
    nodes = np.full(len(trellis.lowest), node, np.int32)
    for t in range(len(nodes) - 2, -1, -1):
        best = -np.inf
        for arc in range(graph.first_arc[nodes[t + 1]], graph.first_arc[nodes[t + 1] + 1]):
            score = _arriving(graph, trellis, t, arc)
            if score > best:
                best, nodes[t] = score, graph.sources[arc]
    return nodes


@kernel
def _spread_back(
    graph: Graph, trellis: _Trellis, later: Doubles, posteriors: Floats, stays: Doubles
) -> None:
    """Share each node's posterior among its arcs in proportion to the forward scores they bring."""
    for t in range(len(posteriors) - 1, -1, -1):
        earlier = np.zeros(trellis.offsets[t] - trellis.offsets[max(t - 1, 0)])
        for i in range(len(later)):
            if later[i] < 1e-12:
                continue
            node = trellis.lowest[t] + i
            state = graph.states[node]
            if state != UNKNOWN:
                posteriors[t, state] += later[i]
            if t == 0:
                continue
            total = -np.inf
            for arc in range(graph.first_arc[node], graph.first_arc[node + 1]):
                total = np.logaddexp(total, _arriving(graph, trellis, t - 1, arc))
            for arc in range(graph.first_arc[node], graph.first_arc[node + 1]):
                share = later[i] * np.exp(_arriving(graph, trellis, t - 1, arc) - total)
                if share > 0:
                    earlier[graph.sources[arc] - trellis.lowest[t - 1]] += share
                    if graph.sources[arc] == node and state != UNKNOWN:
                        stays[state] += share
        later = earlier
