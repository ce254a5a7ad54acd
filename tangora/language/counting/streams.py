"""Scoring a whole text under an n-gram model."""

from itertools import pairwise

import numpy as np

from tangora.arrays import Flags, Floats, Ints
from tangora.compiled import kernel
from tangora.language.counting.table import ROOT, NgramTable

_ABSENT = -1
_N_LANES, _STEPS_A_TURN = 1024, 4


def score_stream(table: NgramTable, n_lengths: int, stream: Ints, begin: int) -> Floats:
    """(n_tokens,) The log probability of each id from `encode`; 0 for `begin`.

    The scores are those of `lookup`. But a known text need not wait for each state in turn, so
    all its n-grams of one length are searched for together, which is several times quicker.
    """
    nodes = np.empty((n_lengths, len(stream)), np.int32)
    np.add(stream, 1, out=nodes[0])
    predicted = stream != begin
    for shorter, longer in pairwise(nodes):
        longer[:1] = _ABSENT
        _find_all(table, shorter[:-1], stream[1:], predicted[1:], longer[1:])
    return _back_off(table, nodes, predicted)


@kernel
def _find_all(table: NgramTable, contexts: Ints, words: Ints, wanted: Flags, found: Ints) -> None:
    """`find_child` for many at once. The bisections take turns, so their reads overlap."""
    found[:] = _ABSENT
    # Unsigned, which spares numba's test of each index for a minus sign.
    entries, nodes = np.empty(_N_LANES, np.uint32), np.empty(_N_LANES, np.uint32)
    sizes, sought = np.empty(_N_LANES, np.uint32), np.empty(_N_LANES, np.int32)
    for first in range(0, len(words), _N_LANES):
        n_lanes = min(_N_LANES, len(words) - first)
        for lane in range(n_lanes):
            entry = np.uint32(first + lane)
            context = np.uint32(max(contexts[entry], ROOT))
            entries[lane], sought[lane] = entry, words[entry]
            nodes[lane] = table.first_children[context]
            size = table.first_children[context + np.uint32(1)] - table.first_children[context]
            sizes[lane] = size * (wanted[entry] & (context != ROOT))
        while True:
            n_open = 0
            for lane in range(n_lanes):
                kept = np.uint32(n_open)
                n_open += sizes[lane] > 0
                entries[kept], sought[kept] = entries[lane], sought[lane]
                nodes[kept], sizes[kept] = nodes[lane], sizes[lane]
            if not (n_lanes := n_open):
                break
            for _ in range(_STEPS_A_TURN):
                for lane in range(n_lanes):
                    half = sizes[lane] >> 1
                    nodes[lane] += half * (
                        table.words[np.uint32(nodes[lane] + half)] <= sought[lane]
                    )
                    sizes[lane] -= half
            for lane in range(n_lanes):
                is_there = table.words[nodes[lane]] == sought[lane]
                found[entries[lane]] = (nodes[lane] + 1) * is_there + _ABSENT
                sizes[lane] *= (sizes[lane] > 1) & (not is_there)


@kernel
def _back_off(table: NgramTable, nodes: Ints, predicted: Flags) -> Floats:
    """`nodes[n - 1]` holds the n-gram that ends at each position, if the model has it."""
    log_probs = np.zeros(len(predicted), np.float32)
    for position in range(len(predicted)):
        if predicted[position]:
            row = len(nodes) - 1
            while nodes[row, position] == _ABSENT:
                row -= 1
                if position and nodes[row, position - 1] != _ABSENT:
                    log_probs[position] += table.backoffs[nodes[row, position - 1]]
            log_probs[position] += table.log_probs[nodes[row, position]]
    return log_probs
