"""The least costs of aligning two long texts, at every few hundredth word of the reference.

With NIST's weights, an alignment of i words with j costs 3 (i + j) less twice its score, where
a match scores 3 and a substitution 1. Write each word w as the three symbols "$ w w", and the best
score is the length of the longest common subsequence (Tiskin). A row of that table rises by 0 or 1
a symbol, so one integer holds 21 words of it, and a few operations advance them all (Hyyrö).
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tangora.arrays import Ints
from tangora.compiled import kernel

SUBSTITUTION_COST, GAP_COST = 4, 3
ROWS_APART = 256

_BEAM = 1500
_WORDS_IN_LIMB = 21
_N_BITS = np.uint64(3 * _WORDS_IN_LIMB)  # the last bit of the 64 takes the carry
_FLAT = np.uint64(2**63 - 1)
_DOLLARS = _FLAT // np.uint64(7)

_Limbs = NDArray[np.uint64]


@dataclass(frozen=True)
class Row:
    """A band of the table after `n_said` words. A clear bit is a rise in the score."""

    n_said: int
    first_column: int
    first_score: int
    limbs: _Limbs

    def costs(self) -> NDArray[np.int64]:
        """For each count of heard words from `first_column` on; exact on any best alignment."""
        return _costs(self.limbs, GAP_COST * (self.n_said + self.first_column), self.first_score)


def cost_rows(said: Ints, heard: Ints) -> tuple[list[Row], int]:
    """Every `ROWS_APART`th row from the 0th, and the least cost of all. Words count from 0."""
    _, bound = _rows_within(said, heard, None)
    return _rows_within(said, heard, bound)


def _rows_within(said: Ints, heard: Ints, bound: int | None) -> tuple[list[Row], int]:
    """Of the alignments that may cost at most `bound`; with none, of those near the best so far."""
    limbs = np.full(len(heard) // _WORDS_IN_LIMB + 1, _FLAT)
    slots = np.zeros(max(said.max(initial=0), heard.max(initial=0)) + 1, np.int32)
    found, left, right, score = [], 0, len(limbs), 0
    for n_said in range(0, len(said), ROWS_APART):
        row = Row(n_said, left * _WORDS_IN_LIMB, score, limbs[left:right])
        # The rest costs at least the gaps that lead to the diagonal through the table's last cell.
        diagonal = len(heard) - len(said) + n_said - row.first_column
        first, last = _promising(row.costs(), diagonal, -1 if bound is None else bound, _BEAM)
        dropped = limbs[left : left + first // _WORDS_IN_LIMB]
        score += int(np.bitwise_count(dropped ^ _FLAT).sum())
        end = left + (last + ROWS_APART) // _WORDS_IN_LIMB + 1
        limbs[end:right] = _FLAT  # should the band come back, these rises would be counted twice
        left, right = left + len(dropped), end
        found.append(Row(n_said, left * _WORDS_IN_LIMB, score, limbs[left:right].copy()))
        columns = heard[left * _WORDS_IN_LIMB : right * _WORDS_IN_LIMB]
        _advance(limbs[left:right], said[n_said : n_said + ROWS_APART], columns, slots)
    row = Row(len(said), left * _WORDS_IN_LIMB, score, limbs[left:])
    return found, int(row.costs()[len(heard) - row.first_column])


@kernel
def _promising(costs: NDArray[np.int64], diagonal: int, bound: int, beam: int) -> tuple[int, int]:
    """The first and last columns from which the whole may cost `bound`, or else nearly least."""
    for column in range(len(costs)):
        costs[column] += GAP_COST * abs(column - diagonal)
    bound = costs.min() + beam if bound < 0 else bound
    first, last = 0, len(costs) - 1
    while costs[first] > bound:
        first += 1
    while costs[last] > bound:
        last -= 1
    return first, last


@kernel
def _advance(limbs: _Limbs, said: Ints, heard: Ints, slots: Ints) -> None:
    """Take a band down by the words `said`. `slots` is 0 for every word, before and after."""
    for number, word in enumerate(said):
        slots[word] = number + 1
    matches = np.zeros((len(said) + 1, len(limbs)), np.uint64)
    for column, word in enumerate(heard):
        limb, place = divmod(column, _WORDS_IN_LIMB)
        matches[slots[word], limb] |= np.uint64(0b110) << np.uint64(3 * place)
    for word in said:
        match = matches[slots[word]]
        carry_1 = carry_2 = carry_3 = np.uint64(0)
        for limb in range(len(limbs)):
            bits, carry_1 = _step(limbs[limb], _DOLLARS, carry_1)
            bits, carry_2 = _step(bits, match[limb], carry_2)
            limbs[limb], carry_3 = _step(bits, match[limb], carry_3)
    for word in said:
        slots[word] = 0


@kernel
def _step(bits: np.uint64, match: np.uint64, carry: np.uint64) -> tuple[np.uint64, np.uint64]:
    total = bits + (bits & match) + carry
    return (total | bits & ~match) & _FLAT, total >> _N_BITS


@kernel
def _costs(limbs: _Limbs, gaps: int, score: int) -> NDArray[np.int64]:
    costs = np.empty(len(limbs) * _WORDS_IN_LIMB + 1, np.int64)
    cost = costs[0] = np.int64(gaps - 2 * score)
    for limb, bits in enumerate(limbs):
        for place in range(_WORDS_IN_LIMB):
            rises = ~np.int64(bits) >> 3 * place
            cost += GAP_COST - 2 * ((rises & 1) + (rises >> 1 & 1) + (rises >> 2 & 1))
            costs[limb * _WORDS_IN_LIMB + place + 1] = cost
    return costs
