"""The word strings that came close to winning, as a graph."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tangora.arrays import Doubles, Flags, Longs, Records
from tangora.compiled import kernel

# An arc is a pause, perhaps of no length, and then a word from frame `start` up to frame `end`.
# Arcs are kept in an order in which all those into a node come before any out of it.
ARC = np.dtype([
    ("source", np.int64),
    ("target", np.int64),
    ("entry", np.int32),  # of the vocabulary, or one of the two below
    ("start", np.int32),
    ("end", np.int32),
    ("language", np.float32),  # the word's log probability
    ("opinion", np.float32),  # what a second pass has added to that
    ("forward", np.float64),  # the score of the best path up to and through this arc
    ("loss", np.float64),  # how far that is below the best path into its target
], align=True)  # fmt: skip
PAUSE_ARC, SENTENCE_END_ARC = -1, -2
FIRST_NODE = 0


class Hypothesis(NamedTuple):
    entries: tuple[int, ...]
    log_prob: float


@dataclass(frozen=True)
class Lattice:
    """The last arc's target is the one node at which all paths end.

    `deficits` says for each arc how far the best path through it falls short of the best of all.
    """

    arcs: Records
    deficits: Doubles

    @classmethod
    def pruned(cls, arcs: Records, beam: float) -> "Lattice":
        deficits = path_deficits(arcs, arcs["target"][-1:].copy(), beam)
        kept = deficits <= beam
        return cls(arcs.compress(kept), deficits[kept])

    @classmethod
    def reweighed(cls, arcs: Records, gains: Doubles, beam: float) -> tuple["Lattice", Longs]:
        """With `gains` added to the arcs' scores; and which of the arcs it keeps.

        The arcs may be any from a lattice, or copies over split nodes, in the same order.
        """
        arcs = arcs.copy()
        reached = np.flatnonzero(_reweigh(arcs, gains))
        deficits = path_deficits(arcs[reached], arcs["target"][-1:].copy(), beam)
        kept = deficits <= beam
        return cls(arcs[reached[kept]], deficits[kept]), reached[kept]

    @property
    def log_prob(self) -> float:
        """The score of the best path."""
        return float(self.arcs["forward"][-1] + self.arcs["loss"][-1])

    @cached_property
    def best_words(self) -> Longs:
        """The arcs of the best path that are words."""
        on_path = best_path(self.arcs, self.arcs["target"][-1])
        return np.flatnonzero(on_path & (self.arcs["entry"] >= 0))

    @cached_property
    def arcs_before(self) -> Records:
        """For each arc, the best one into its source; all zeros at the first node."""
        winners = np.concatenate([np.zeros(1, ARC), self.arcs.compress(self.arcs["loss"] == 0)])
        order = np.argsort(winners["target"], kind="stable")
        return winners.take(order[np.searchsorted(winners["target"][order], self.arcs["source"])])

    def n_best(self, n: int) -> list[Hypothesis]:
        """The `n` best distinct strings of entries, best first."""
        return [hypothesis for hypothesis, _ in zip(self._hypotheses(), range(n), strict=False)]

    def _hypotheses(self) -> Iterator[Hypothesis]:
        """A best-first search backwards. It is exact, since every node has a path of no loss."""
        into: dict[int, list[tuple[int, int, float]]] = {}
        for source, target, entry, loss in self.arcs[
            ["source", "target", "entry", "loss"]
        ].tolist():
            into.setdefault(target, []).append((source, entry, loss))
        endings: dict[
            tuple[int, int], int
        ] = {}  # (entry, the ending that follows it) -> its number
        links = [(0, 0)]
        heap, seen = [(0.0, int(self.arcs["target"][-1]), 0)], set()
        while heap:
            total, node, ending = heapq.heappop(heap)
            if (node, ending) in seen:
                continue
            seen.add((node, ending))
            for source, entry, loss in into.get(node, ()):
                longer = ending
                if entry >= 0:
                    longer = endings.setdefault((entry, ending), len(links))
                    if longer == len(links):
                        links.append((entry, ending))
                heapq.heappush(heap, (total + loss, source, longer))
            if node == FIRST_NODE:
                entries = []
                while ending:
                    entry, ending = links[ending]
                    entries.append(entry)
                yield Hypothesis(tuple(entries), self.log_prob - total)


def arcs_after(arcs: Records, frame: int, goals: Longs) -> Records:
    """The arcs that end after `frame`. A pause from the first node stands in for all before."""
    early, late = np.split(arcs, [np.searchsorted(arcs["end"], frame, "right")])
    needed = np.isin(early["target"], np.concatenate([late["source"], goals]))
    stumps = early[needed & (early["loss"] == 0)]
    stumps["source"], stumps["entry"], stumps["start"] = FIRST_NODE, PAUSE_ARC, stumps["end"]
    return np.concatenate([stumps, late])


@kernel
def path_deficits(arcs: Records, goals: Longs, beam: float) -> Doubles:
    """The least sum of losses from each arc to any goal; infinite if that is beyond the beam."""
    first, end = _span(arcs)
    onward = np.full(end - first, np.inf)
    for goal in goals:
        if first <= goal < end:
            onward[goal - first] = 0
    deficits = np.empty(len(arcs))
    for i in range(len(arcs) - 1, -1, -1):
        arc = arcs[i]
        deficits[i] = arc.loss + onward[arc.target - first]
        if deficits[i] > beam:
            deficits[i] = np.inf
        elif arc.source >= first:
            onward[arc.source - first] = min(onward[arc.source - first], deficits[i])
    return deficits


@kernel
def _span(arcs: Records) -> tuple[int, int]:
    """A range of nodes that holds all the arcs' targets."""
    first = last = arcs[0].target if len(arcs) else FIRST_NODE
    for arc in arcs:
        first, last = min(first, arc.target), max(last, arc.target)
    return first, last + 1


@kernel
def _reweigh(arcs: Records, gains: Doubles) -> Flags:
    """Mend the forward scores and losses, and mark the arcs that a path still leads to.

    It follows how far each node's score has fallen, so that where none has, no bit changes.
    """
    falls, reached = {np.int64(FIRST_NODE): 0.0}, np.zeros(len(arcs), np.bool_)
    for i in range(len(arcs)):
        arc = arcs[i]
        if arc.source in falls:
            reached[i], fall = True, falls[arc.source] - gains[i]
            arc.forward, arc.loss = arc.forward - fall, arc.loss + fall
            if arc.target not in falls or arc.loss < falls[arc.target]:
                falls[arc.target] = arc.loss
    for i in range(len(arcs)):
        arcs[i].loss -= falls.get(arcs[i].target, 0.0)
    return reached


@kernel
def best_path(arcs: Records, node: int) -> Flags:
    """Mark the arcs of the best path into a node."""
    on_path = np.zeros(len(arcs), np.bool_)
    for i in range(len(arcs) - 1, -1, -1):
        if arcs[i].target == node and arcs[i].loss == 0:
            on_path[i], node = True, arcs[i].source
    return on_path


@kernel
def last_shared(arcs: Records, on_path: Flags, goals: Longs) -> Longs:
    """For each goal, the last marked arc that its own best path takes too, or -1."""
    shared = {np.int64(FIRST_NODE): -1}
    for i in range(len(arcs)):
        if arcs[i].loss == 0:
            shared[arcs[i].target] = i if on_path[i] else shared.get(arcs[i].source, -1)
    found = np.empty(len(goals), np.int64)
    for i in range(len(goals)):
        found[i] = shared.get(goals[i], -1)
    return found
