"""Cutting two long texts into pairs of pieces that align just as the whole would.

An alignment keeps a table of every word against every other. Costs alone need only one row of
it, and only near its diagonal, and they show the points that every best alignment passes.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from tangora.arrays import Ints

SUBSTITUTION_COST, GAP_COST = 4, 3
_FAR = 2**30
_PIECE = 200
_SHORT = 1000
_FIRST_REACH = 64


def pieces(reference: Sequence[int], hypothesis: Sequence[int]) -> list[tuple[slice, slice]]:
    """The stretch of each text in each piece. Words are numbers from 0."""
    cuts = [(0, 0), (len(reference), len(hypothesis))]
    if min(cuts[1]) > _SHORT:
        cuts[1:1] = _forced_points(np.array(reference, np.int32), np.array(hypothesis, np.int32))
    return [(slice(a, b), slice(c, d)) for (a, c), (b, d) in pairwise(cuts)]


def _forced_points(said: Ints, heard: Ints) -> list[tuple[int, int]]:
    n, surplus = len(said), len(heard) - len(said)
    # No best alignment strays further than the cost of some alignment would pay for.
    bound = _costs(said, heard, _FIRST_REACH, range(n, n + 1))[n][
        -1 - _FIRST_REACH + min(surplus, 0)
    ]
    reach = min((int(bound) // GAP_COST - abs(surplus)) // 2 + 1, n, len(heard))
    rows = range(_PIECE, n, _PIECE)
    before = _costs(said, heard, reach, rows)
    after = _costs(said[::-1], heard[::-1], reach, range(n % _PIECE, n, _PIECE))
    points = []
    for row in rows:
        through = before[row].astype(np.int64) + after[n - row][::-1]
        best = np.flatnonzero(through == through.min())
        if len(best) == 1:
            points.append((row, row + min(surplus, 0) - reach + int(best[0])))
    return points


def _costs(said: Ints, heard: Ints, reach: int, rows: range) -> dict[int, Ints]:
    """For each of `rows`, the least cost of that many said words against each count of heard ones.

    The counts are those within `reach` of the diagonals through the table's two corners.
    """
    surplus = len(heard) - len(said)
    left, width = reach - min(surplus, 0), 2 * reach + abs(surplus) + 1
    padded = np.pad(heard, (left, width), constant_values=-1)
    slope = GAP_COST * np.arange(width, dtype=np.int32)
    # Costs are kept less the slope, so that a run of insertions is a running minimum.
    row = np.where(np.arange(width) < left, _FAR, -slope[left]).astype(np.int32)
    kept = {}
    for number, word in enumerate(said.tolist()):
        following = row + (padded[number : number + width] != word) * np.int32(SUBSTITUTION_COST)
        np.minimum(following[:-1], row[1:] + 2 * GAP_COST, out=following[:-1])
        row = np.minimum.accumulate(following)
        if number + 1 in rows:
            kept[number + 1] = row + slope
    return kept
