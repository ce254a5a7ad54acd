"""P(outcome | stack) for the predictor, the tagger and the constructor.

A *chain* lists places in the stack, the most telling first. It is smoothed like an n-gram, by
Kneser and Ney's method, with the chain for a history: the last place is the first to be dropped.
No one order suits both words and tags, so each part is the mean of several chains.
"""

from typing import NamedTuple

import numpy as np

from tangora.arrays import Doubles, Floats, Ints
from tangora.compiled import lean_kernel
from tangora.language.counting.table import find_child
from tangora.language.counting.trie import ABSENT
from tangora.storage import Arrays


class Table(NamedTuple):
    """The histories are a trie, as in `NgramTable`, in which node ``1 + c`` begins chain ``c``.

    Attributes
    ----------
    chains : (n_chains, longest)
        Filled out with `ABSENT`.
    values, first_children
        The trie.
    first_outcomes : (n_histories + 1,)
        Where each history's run of `outcomes` and `kept` begins.
    outcomes, kept : (n_events,)
        What has followed a history, in order; and its discounted relative frequency.
    left : (n_histories,)
        The probability that is left for the next shorter history.
    n_outcomes
        Beneath the shortest history, so many outcomes are all alike.
    """

    chains: Ints
    values: Ints
    first_children: Ints
    first_outcomes: Ints
    outcomes: Ints
    kept: Floats
    left: Floats
    n_outcomes: int

    def pack(self) -> Arrays:
        """In half precision, and with no more bytes to a number than it needs."""
        numbers = {
            "values": self.values,
            "n_children": np.diff(self.first_children),
            "n_events": np.diff(self.first_outcomes),
            "outcomes": self.outcomes,
            "n_outcomes": np.array([self.n_outcomes]),
        }
        arrays: Arrays = {
            "chains": self.chains,
            "log_kept": np.log(self.kept).astype(np.float16),
            "log_left": np.log(self.left).astype(np.float16),
        }
        for name, array in numbers.items():
            arrays[name] = array.astype(np.min_scalar_type(array.max(initial=0)))
        return arrays

    @classmethod
    def unpack(cls, arrays: Arrays) -> "Table":
        values, outcomes = (arrays[name].astype(np.int32) for name in ("values", "outcomes"))
        first_children = np.cumsum(np.insert(arrays["n_children"], 0, 1), dtype=np.int32)
        first_outcomes = np.cumsum(np.insert(arrays["n_events"], 0, 0), dtype=np.int32)
        # The kernels check no bounds.
        if (first_children[-1], first_outcomes[-1]) != (len(values), len(outcomes)):
            raise ValueError("the table does not hold together")
        kept, left = (np.exp(arrays[name], dtype=np.float32) for name in ("log_kept", "log_left"))
        # Rounding has left each history's total a little off 1.
        histories = np.repeat(np.arange(len(left), dtype=np.int32), arrays["n_events"])
        totals = left + np.bincount(histories, kept, len(left)).astype(np.float32)
        return cls(
            arrays["chains"],
            values,
            first_children,
            first_outcomes,
            outcomes,
            kept / totals[histories],
            left / totals,
            int(arrays["n_outcomes"][0]),
        )


@lean_kernel
def _longer(table: Table, history: int, stack: Ints, chain: int, length: int) -> int:
    """The node that adds the next place of a chain to `history`, or `ABSENT`."""
    if length == table.chains.shape[1] or table.chains[chain, length] == ABSENT:
        return ABSENT
    value = stack[table.chains[chain, length]]
    return find_child(table.values, table.first_children, history, value)


@lean_kernel
def probability(table: Table, stack: Ints, outcome: int) -> float:
    total = 0.0
    for chain in range(len(table.chains)):
        history, length, prob = 1 + chain, 0, 1 / table.n_outcomes
        while history != ABSENT:
            event = find_child(table.outcomes, table.first_outcomes, history, outcome)
            prob = prob * table.left[history] + (0 if event == ABSENT else table.kept[event])
            history, length = _longer(table, history, stack, chain, length), length + 1
        total += prob
    return total / len(table.chains)


@lean_kernel
def distribution(table: Table, stack: Ints, probs: Doubles, path: Ints) -> None:
    """Fill `probs` with every outcome's `probability`. `path` is room for a chain's histories."""
    probs[:] = 0
    floor = 0.0
    for chain in range(len(table.chains)):
        history, length = 1 + chain, 0
        while history != ABSENT:
            path[length] = history
            history, length = _longer(table, history, stack, chain, length), length + 1
        share = 1 / len(table.chains)
        for history in path[length - 1 :: -1]:
            for event in range(table.first_outcomes[history], table.first_outcomes[history + 1]):
                probs[table.outcomes[event]] += share * table.kept[event]
            share *= table.left[history]
        floor += share / table.n_outcomes
    for outcome in range(len(probs)):
        probs[outcome] += floor
