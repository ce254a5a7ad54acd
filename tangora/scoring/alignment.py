"""Which recognized word stands for which word that was said."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from tangora.arrays import Ints
from tangora.compiled import kernel
from tangora.scoring.costs import GAP_COST, ROWS_APART, SUBSTITUTION_COST, cost_rows
from tangora.scoring.homophones import sound_alike, sound_classes

_PAIR, _INSERTION, _DELETION = range(3)


@dataclass(frozen=True)
class WordPair:
    """One column of an alignment. An insertion has no reference, a deletion no hypothesis."""

    reference: str | None
    hypothesis: str | None
    correct: bool


def align_words(
    reference: Sequence[str], hypothesis: Sequence[str], homophones: bool = False
) -> list[WordPair]:
    """Align at the least cost by NIST's weights: 4 a substitution, 3 a deletion or insertion.

    Parameters
    ----------
    reference, hypothesis
        The words that were said and those that were recognized, both normalised.
    homophones
        Count a word as correct if it shares a pronunciation with the reference word.
    """
    words = list(dict.fromkeys([*reference, *hypothesis]))
    classes = sound_classes(words) if homophones else range(len(words))
    label = dict(zip(words, classes, strict=True))
    steps = _steps([label[word] for word in reference], [label[word] for word in hypothesis])
    said, heard = iter(reference), iter(hypothesis)

    @cache  # most pairs recur
    def pair(one: str | None, other: str | None) -> WordPair:
        if one is None or other is None:
            return WordPair(one, other, correct=False)
        # A class is only a guide: "read" puts "red" and "reed" in one, yet they differ.
        return WordPair(one, other, one == other or (homophones and sound_alike(one, other)))

    return [
        pair(None if step == _INSERTION else next(said), None if step == _DELETION else next(heard))
        for step in steps
    ]


def _steps(reference: list[int], hypothesis: list[int]) -> list[int]:
    """Traced from the end, a few hundred words at a time, so that the table is never whole."""
    said, heard = np.array(reference, np.int32), np.array(hypothesis, np.int32)
    if len(said) <= ROWS_APART:
        steps, column = _cheapest_steps(said, heard, GAP_COST * np.arange(len(heard) + 1))
        return [_INSERTION] * column + list(steps.tolist())
    rows, cost = cost_rows(said, heard)
    pieces, column = [], len(heard)
    for row in reversed(rows):
        words = said[row.n_said : row.n_said + ROWS_APART]
        above = row.costs()[: column - row.first_column + 1]
        # From further left, the gaps alone would cost more than the best alignment does.
        gaps = np.abs(np.arange(len(above))[::-1] - len(words))
        skipped = int((above + GAP_COST * gaps <= cost).argmax())
        first = row.first_column + skipped
        steps, offset = _cheapest_steps(words, heard[first:column], above[skipped:])
        pieces.append(steps)
        column, cost = first + offset, above[skipped + offset]
    return [_INSERTION] * column + list(np.concatenate(pieces[::-1]).tolist())


@kernel
def _cheapest_steps(said: Ints, heard: Ints, above: NDArray[np.int64]) -> tuple[Ints, int]:
    """The steps from a row whose costs are `above`, and the column at which they leave it.

    Ties go as in sclite: to a pair, then an insertion. Other rules give other counts.
    """
    last_steps = np.full((len(said) + 1, len(heard) + 1), _DELETION, np.uint8)
    costs = above.copy()
    for row in range(1, len(said) + 1):
        diagonal, costs[0] = costs[0], costs[0] + GAP_COST
        for column in range(1, len(heard) + 1):
            cost, step = diagonal + SUBSTITUTION_COST * (said[row - 1] != heard[column - 1]), _PAIR
            if costs[column - 1] + GAP_COST < cost:
                cost, step = costs[column - 1] + GAP_COST, _INSERTION
            if costs[column] + GAP_COST < cost:
                cost, step = costs[column] + GAP_COST, _DELETION
            diagonal, costs[column], last_steps[row, column] = costs[column], cost, step

    row, column = len(said), len(heard)
    steps, first = np.empty(row + column, np.int32), row + column
    while row:
        first -= 1
        steps[first] = step = last_steps[row, column]
        row, column = row - (step != _INSERTION), column - (step != _DELETION)
    return steps[first:], column
