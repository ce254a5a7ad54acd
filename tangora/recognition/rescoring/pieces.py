"""A long lattice as short ones, each of which ends where its paths meet."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from tangora.arrays import Doubles, Longs, Records
from tangora.compiled import kernel
from tangora.search.lattice import ARC, FIRST_NODE, PAUSE_ARC, Lattice, best_path

# A longer piece has fewer cuts, but each of its paths must be spelled out from its beginning.
_SHORTEST_FRAMES, _LONGEST_FRAMES = 1000, 2000


class Cutter:
    """Takes a decoder's lattices as they come, and gives them back in pieces.

    Each piece but the first opens with a pause that stands in for all before it.
    """

    def __init__(self, beam: float) -> None:
        self._beam = beam
        self._arcs = np.empty(0, ARC)  # as the decoder scored them
        self._cut_frame, self._final_frame = 0, -math.inf

    def push(self, lattice: Lattice, final_frame: float = math.inf) -> Iterator[Lattice]:
        """The pieces that are now whole. What ends after `final_frame` will be given again."""
        new = lattice.arcs[lattice.arcs["end"] > self._final_frame]
        arcs, self._final_frame = np.concatenate([self._arcs, new]), final_frame
        whole, kept = Lattice.reweighed(arcs, np.zeros(len(arcs)), self._beam)
        opening, first = arcs[:0], 0
        for last in kept[self._cuts(whole)]:
            yield self._piece(np.concatenate([opening, arcs[first : last + 1]]))
            opening, first = _pause_into(arcs[last : last + 1]), last + 1
        rest = np.concatenate([opening, arcs[first:]])
        self._arcs = rest[rest["end"] <= final_frame]
        if final_frame == math.inf:
            yield self._piece(rest)

    def _cuts(self, lattice: Lattice) -> list[int]:
        """The last arc of each piece. If paths never quite meet, the least likely are cut off."""
        arcs = lattice.arcs
        steps = arcs[best_path(arcs, arcs["target"][-1])][:-1]
        steps = steps[steps["end"] <= self._final_frame]
        lasts, detours = _detours(arcs, lattice.deficits, steps["target"].copy())
        ends, cuts = steps["end"].copy(), []
        while len(ends) and ends[-1] > self._cut_frame + _LONGEST_FRAMES:
            limits = self._cut_frame + np.array([_SHORTEST_FRAMES, _LONGEST_FRAMES])
            first, end = np.searchsorted(ends, limits, "right")
            step = first + detours[first : max(end, first + 1)].argmax()
            self._cut_frame = int(ends[step])
            cuts.append(int(lasts[step]))
        return cuts

    def _piece(self, arcs: Records) -> Lattice:
        return Lattice.reweighed(arcs, np.zeros(len(arcs)), self._beam)[0]


def joined(pieces: Sequence[Lattice]) -> Lattice:
    """One lattice of pieces, of which each opens with a pause into the last one's last node."""
    first, *later = pieces
    return Lattice(
        np.concatenate([first.arcs, *(piece.arcs[1:] for piece in later)]),
        np.concatenate([first.deficits, *(piece.deficits[1:] for piece in later)]),
    )


def opened(lattice: Lattice) -> Lattice:
    """As a piece: all its paths begin with one pause, however many ways led to its beginning."""
    arcs = lattice.arcs.copy()
    is_first = arcs["source"] == FIRST_NODE
    opening = np.zeros(1, ARC)
    opening["entry"], opening["target"] = PAUSE_ARC, arcs["target"].max() + 1
    if len(stumps := arcs[is_first & (arcs["entry"] == PAUSE_ARC) & (arcs["start"] > 0)]):
        opening["forward"] = stumps["forward"].max()
    arcs["source"][is_first] = opening["target"]
    return Lattice(np.concatenate([opening, arcs]), np.append(0.0, lattice.deficits))


def _pause_into(arc: Records) -> Records:
    """An arc from the first node, with the score of the best path to where `arc` leads."""
    pause = arc.copy()
    pause["source"], pause["entry"], pause["start"] = FIRST_NODE, PAUSE_ARC, arc["end"]
    pause["forward"], pause["loss"] = arc["forward"] + arc["loss"], 0
    return pause


@kernel
def _detours(arcs: Records, deficits: Doubles, nodes: Longs) -> tuple[Longs, Doubles]:
    """For some nodes of one path: the last arc into each, and the least deficit of going round."""
    first_in, last_in = {np.int64(FIRST_NODE): 0}, {np.int64(FIRST_NODE): 0}
    for i in range(len(arcs)):
        first_in[arcs[i].target], last_in[arcs[i].target] = first_in.get(arcs[i].target, i), i
    lasts, detours = np.empty(len(nodes), np.int64), np.full(len(nodes), np.inf)
    for n, node in enumerate(nodes):
        lasts[n] = last_in[node]
    for i in range(len(arcs)):
        n = int(np.searchsorted(lasts, first_in[arcs[i].source]))
        while n < len(nodes) and lasts[n] < i:
            if nodes[n] != arcs[i].source:
                detours[n] = min(detours[n], deficits[i])
            n += 1
    return lasts, detours
