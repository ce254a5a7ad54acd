"""Rival continuations as a tree, so that what they share is scored once."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from tangora.arrays import Flags, Floats, Longs

Token = TypeVar("Token", bound=Hashable)

NO_PARENT = -1


@dataclass(frozen=True, eq=False)
class RivalTree(Generic[Token]):
    """A node for each distinct beginning of some sequences. Parents come before their children.

    Attributes
    ----------
    tokens, parents, depths : (n_nodes,)
        A first token has `NO_PARENT`, and depth 0.
    paths
        The nodes of each sequence.
    """

    tokens: list[Token]
    parents: Longs
    depths: Longs
    paths: list[list[int]]

    @classmethod
    def of(cls, sequences: Iterable[Iterable[Token]]) -> "RivalTree[Token]":
        nodes: dict[tuple[int, Token], int] = {}
        paths = []
        for sequence in sequences:
            path = [NO_PARENT]
            for token in sequence:
                path.append(nodes.setdefault((path[-1], token), len(nodes)))
            paths.append(path[1:])
        depths = np.zeros(len(nodes), np.int64)
        for path in paths:
            depths[path] = range(len(path))
        parents = np.array([parent for parent, _ in nodes], np.int64)
        return cls([token for _, token in nodes], parents, depths, paths)

    def levels(self) -> Sequence[Longs]:
        """The nodes at each depth."""
        order = np.argsort(self.depths, kind="stable")
        return np.split(order, np.cumsum(np.bincount(self.depths))[:-1])

    def ancestry(self) -> Flags:
        """(n_nodes, n_nodes) In each node's row, itself and the nodes that lead to it."""
        seen = np.eye(len(self.tokens), dtype=np.bool_)
        for node, parent in enumerate(self.parents):
            if parent != NO_PARENT:
                seen[node] |= seen[parent]
        return seen

    def along_paths(self, scores: Floats) -> list[Floats]:
        """From a score for each node to one for each token of each sequence."""
        return [scores[path] for path in self.paths]
