"""Viterbi alignment and forward-backward on the HMM of a known text.

Both fill the same trellis, with a maximum or a sum. Only a band of nodes near the best is kept at
each frame, so time and memory grow with the length of the recording and not with its square.
"""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tangora.acoustic.graph import START, Graph
from tangora.acoustic.hmm import UNKNOWN
from tangora.arrays import Doubles, Floats, Ints, Longs
from tangora.compiled import kernel, lean_kernel
from tangora.errors import AlignmentError

BEAM = 600.0

_BLOCK_FRAMES, _BLOCKS_KEPT = 100, 30


class _Column(NamedTuple):
    """The scores of the nodes from `lowest` on, after some frame."""

    lowest: int
    values: Doubles


_BEGINNING = _Column(START, np.zeros(1))


class _Trellis(NamedTuple):
    """Column t holds `values[offsets[t]:offsets[t + 1]]` for the nodes from `lowest[t]` on."""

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


def in_blocks(frames: NDArray[Any]) -> list[NDArray[Any]]:
    """Scores or symbols, cut to the size that suits `viterbi`."""
    return np.split(frames, range(_BLOCK_FRAMES, len(frames), _BLOCK_FRAMES))


def viterbi(
    graph: Graph,
    blocks: Sequence[NDArray[Any]],
    beam: float = BEAM,
    score: Callable[[NDArray[Any]], Floats] = np.asarray,
) -> Alignment:
    """Align a text, given blocks that `score` turns into log-likelihoods of shape (frames, states).

    The trellis of an hour would take gigabytes. So of all but the latest blocks only the first
    column is kept, and they are filled again on the way back. That is quick, as the nodes beyond
    the path, which are most of the band, are then left out.
    """
    reach, n_nodes, columns = _reach(graph), len(graph.states), [_BEGINNING]
    if not any(map(len, blocks)):
        raise AlignmentError("the recording is empty")
    latest: deque[_Trellis] = deque(maxlen=_BLOCKS_KEPT)
    for block in blocks:
        trellis = _fill(graph, reach, score(block), columns[-1], n_nodes, beam, False)
        columns.append(_last_column(trellis))
        latest.append(_halved(trellis))
    endings = _endings(graph, columns[-1])
    node, parts = columns[-1].lowest + int(endings.argmax()), []
    for number in reversed(range(len(blocks))):
        if latest:
            trellis = latest.pop()
        else:
            scores, before = score(blocks[number]), columns[number]
            trellis = _halved(_fill(graph, reach, scores, before, node + 1, np.inf, False))
        path = _trace_back(graph, trellis, node)
        node = int(path[0])
        parts.append(path[1:])
    nodes = np.concatenate(parts[::-1])
    return Alignment(float(endings.max()), nodes, graph.contexts[nodes], graph.words[nodes])


def forward_backward(graph: Graph, scores: Floats, beam: float = BEAM) -> Occupancy:
    """Weigh every alignment of a text, given log-likelihoods of shape (frames, states)."""
    if not len(scores):
        raise AlignmentError("the recording is empty")
    trellis = _fill(graph, _reach(graph), scores, _BEGINNING, len(graph.states), beam, True)
    endings = _endings(graph, _last_column(trellis))
    log_prob = float(np.logaddexp.reduce(endings))
    posteriors, stays = np.zeros_like(scores), np.zeros(scores.shape[1])
    _spread_back(graph, trellis, np.exp(endings - log_prob), posteriors, stays)
    return Occupancy(log_prob, posteriors, stays)


def _reach(graph: Graph) -> Ints:
    """Arcs from the nodes below n lead only to nodes below `reach[n]`."""
    targets = np.repeat(np.arange(len(graph.states), dtype=np.int32), np.diff(graph.first_arc))
    reach = np.zeros(len(graph.states) + 1, np.int32)
    np.maximum.at(reach, graph.sources + 1, targets + 1)
    return np.maximum.accumulate(reach)


def _last_column(trellis: _Trellis) -> _Column:
    """A copy, since a view would keep the whole trellis."""
    return _Column(int(trellis.lowest[-1]), trellis.values[trellis.offsets[-2] :].copy())


def _halved(trellis: _Trellis) -> _Trellis:
    """Tracing back only compares within a column, so half the bits will do."""
    best, values = trellis.values[trellis.offsets[-2] :].max(), np.empty_like(trellis.values, "f4")
    return trellis._replace(values=np.subtract(trellis.values, best, out=values))


def _endings(graph: Graph, last: _Column) -> Doubles:
    """The score of ending at each node of the last column."""
    endings = last.values + graph.final_log_probs[last.lowest : last.lowest + len(last.values)]
    if not np.isfinite(endings).any():
        raise AlignmentError("the recording ends before its text does")
    return endings


@kernel
def _fill(
    graph: Graph,
    reach: Ints,
    scores: Floats,
    before: _Column,
    n_nodes: int,
    beam: float,
    summing: bool,
) -> _Trellis:
    """The column `before`, and then one for each frame, of the first `n_nodes` nodes only."""
    lowest, offsets = np.empty(len(scores) + 1, np.int64), np.zeros(len(scores) + 2, np.int64)
    low, column = before.lowest, before.values[: n_nodes - before.lowest]
    values = np.concatenate((column, np.empty(len(scores) * (len(column) + 64))))
    lowest[0], offsets[1] = low, len(column)
    for t in range(len(scores)):
        first, end = max(low, 0), min(reach[low + len(column)], n_nodes)
        start = offsets[t + 1]
        if start + end - first > len(values):
            values = np.concatenate((values, np.empty(start + end - first)))
        fresh = values[start : start + end - first]
        least = _step(graph, scores[t], low, column, first, fresh, summing) - beam
        kept_from, kept_to = 0, len(fresh)
        while fresh[kept_from] < least:
            kept_from += 1
        while fresh[kept_to - 1] < least:
            kept_to -= 1
        low, column = first + kept_from, fresh[: kept_to - kept_from]
        kept = fresh[kept_from:]
        for i in range(len(column) if kept_from else 0):
            column[i] = kept[i]
        lowest[t + 1], offsets[t + 2] = low, start + len(column)
    return _Trellis(lowest, offsets, values[: offsets[-1]])


@lean_kernel
def _step(
    graph: Graph,
    scores: Floats,
    low: int,
    column: Doubles,
    first: int,
    fresh: Doubles,
    summing: bool,
) -> float:
    """Fill `fresh`, from node `first` on, from `column`, from node `low` on. Returns its best."""
    best, unknown_score = -np.inf, np.nan
    first_arc, states = graph.first_arc[first:], graph.states[first:]
    for i in range(len(fresh)):
        total = -np.inf
        # Unsigned, so that numba makes no check for an index from the end.
        for arc in range(np.uint32(first_arc[i]), np.uint32(first_arc[i + 1])):
            source = np.uint32(graph.sources[arc] - low)
            if source < len(column):
                arriving = column[source] + graph.log_probs[arc]
                total = np.logaddexp(total, arriving) if summing else max(total, arriving)
        if states[i] != UNKNOWN:
            total += scores[np.uint32(states[i])]
        else:
            if np.isnan(unknown_score):
                unknown_score = _largest(scores) - graph.unknown_shortfall
            total += unknown_score
        fresh[i] = total
        best = max(best, total)
    return best


@lean_kernel
def _largest(scores: Floats) -> float:
    """numba's own `max` allocates."""
    largest = scores[0]
    for score in scores:
        largest = max(largest, score)
    return float(largest)


@kernel
def _arriving(graph: Graph, trellis: _Trellis, t: int, arc: int) -> float:
    """The score of taking an arc out of column t."""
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
    for t in range(len(posteriors), 0, -1):
        earlier = np.zeros(trellis.offsets[t] - trellis.offsets[t - 1])
        for i in range(len(later)):
            if later[i] < 1e-12:
                continue
            node = trellis.lowest[t] + i
            state = graph.states[node]
            if state != UNKNOWN:
                posteriors[t - 1, state] += later[i]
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
