"""Splitting a lattice's nodes, so that each has a longer history than the search kept.

Paths that reach a node with the same last few words still merge, and go on with the history of the
best of them (Liu and others, "Efficient lattice rescoring using recurrent neural network language
models", 2014). Only the first pass's scores decide that. So all the histories are known before any
is scored, and a network can take them in one batch.
"""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tangora.arrays import Doubles, Longs, Records
from tangora.search.lattice import FIRST_NODE, PAUSE_ARC, SENTENCE_END_ARC, Lattice

NO_STRING = -1


@dataclass(frozen=True)
class Expansion:
    """A lattice's paths over more nodes, and the strings of entries that they spell.

    Attributes
    ----------
    arcs
        Copies of the lattice's, with other nodes. `Lattice.reweighed` mends their scores.
    strings
        Each as an earlier string and one more entry, or a sentence's end. The first is empty.
    string_of_arc : (n_arcs,)
        The string that an arc completes, or `NO_STRING` if it adds nothing.
    string_before_arc : (n_arcs,)
        The string of the path that it continues.
    deficits : (n_strings,)
        How far the best path that spells a string falls short of the best of all.
    """

    arcs: Records
    strings: list[tuple[int, int]]
    string_of_arc: Longs
    string_before_arc: Longs
    deficits: Doubles


class _Path(NamedTuple):
    """`gap` is how far it is below the best into the same node of the lattice."""

    gap: float
    string: int
    recent: tuple[int, ...]


def expand(
    lattice: Lattice, beam: float, n_recent: int, n_copies: int, *, first_node: int, is_open: bool
) -> Expansion:
    """Make up to `n_copies` of each node, for paths that differ in their last `n_recent` entries.

    Parameters
    ----------
    first_node
        New nodes are numbered from here, and the last node has the highest number.
    is_open
        Whether a sentence is under way where the lattice begins.
    """
    opening = () if is_open else (SENTENCE_END_ARC,)
    copies = {FIRST_NODE: [(FIRST_NODE, _Path(0.0, 0, opening))]}
    arrivals: dict[int, list[tuple[int, _Path]]] = defaultdict(list)
    strings = {(NO_STRING, PAUSE_ARC): 0}
    rows: list[tuple[int, int, int, int]] = []  # the lattice's arc, the new source, the strings
    gaps: list[float] = []
    targets: dict[int, int] = {}
    next_node = first_node

    def settle(node: int, most: int) -> list[tuple[int, _Path]]:
        """Group a node's arrivals. Those for which there is no room join the best."""
        nonlocal next_node
        groups: dict[tuple[int, ...], tuple[int, _Path]] = {}
        # Of equals the later arc wins, as in any lattice.
        for row, path in sorted(arrivals.pop(node), key=lambda each: (each[1].gap, -each[0])):
            if len(groups) < most:
                groups.setdefault(path.recent, (next_node + len(groups), path))
            targets[row] = groups[path.recent][0] if path.recent in groups else next_node
        next_node += len(groups)
        return list(groups.values())[::-1]

    columns = lattice.arcs[["source", "target", "entry", "loss"]].tolist()
    spares = (beam - lattice.deficits).tolist()
    for arc, ((source, target, entry, loss), spare) in enumerate(zip(columns, spares, strict=True)):
        if source not in copies:
            copies[source] = settle(source, n_copies)
        for node, (gap, string, recent) in copies[source]:
            if gap > spare:
                continue
            before = string
            # A recording's last arc is a sentence's end even if the sentence has ended.
            is_silent = entry == PAUSE_ARC or (entry == SENTENCE_END_ARC and entry in recent[-1:])
            if not is_silent:
                string = strings.setdefault((string, entry), len(strings))
                recent = (*recent, entry)[-n_recent:]
            arrivals[target].append((len(rows), _Path(gap + loss, string, recent)))
            rows.append((arc, node, NO_STRING if is_silent else string, before))
            gaps.append(gap)
    settle(int(lattice.arcs["target"][-1]), 1)

    originals, sources, string_of_arc, string_before_arc = np.array(rows).T
    arcs = lattice.arcs[originals]
    arcs["source"], arcs["target"] = sources, [targets[row] for row in range(len(rows))]
    deficits, is_said = np.append(0, np.full(len(strings) - 1, np.inf)), string_of_arc != NO_STRING
    np.minimum.at(deficits, string_of_arc[is_said], (lattice.deficits[originals] + gaps)[is_said])
    return Expansion(arcs, list(strings), string_of_arc, string_before_arc, deficits)
