"""Which recognized word stands for which word that was said."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from tangora.arrays import Ints
from tangora.compiled import kernel
from tangora.errors import TangoraError
from tangora.scoring.cutting import GAP_COST, SUBSTITUTION_COST, pieces
from tangora.scoring.homophones import sound_alike, sound_classes

_PAIR, _INSERTION, _DELETION = range(3)
# The table of every word against every other takes 400 MB at this length.
_MAX_WORDS = 20_000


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
    pairs = []
    for step in steps:
        if step == _INSERTION:
            pairs.append(WordPair(None, next(heard), correct=False))
        elif step == _DELETION:
            pairs.append(WordPair(next(said), None, correct=False))
        else:
            # A class is only a guide: "read" puts "red" and "reed" in one, yet they differ.
            one, other = next(said), next(heard)
            correct = one == other or (homophones and sound_alike(one, other))
            pairs.append(WordPair(one, other, correct))
    return pairs


def _steps(reference: list[int], hypothesis: list[int]) -> Iterator[int]:
    for in_reference, in_hypothesis in pieces(reference, hypothesis):
        said, heard = reference[in_reference], hypothesis[in_hypothesis]
        if len(said) * len(heard) > _MAX_WORDS**2:
            raise TangoraError(f"over {_MAX_WORDS:,} words in a row differ too much to be aligned")
        yield from _cheapest_steps(np.array(said, np.int32), np.array(heard, np.int32)).tolist()


@kernel
def _cheapest_steps(said: Ints, heard: Ints) -> Ints:
    """Ties go as in sclite: to a pair, then an insertion. Other rules give other counts."""
    last_steps = np.full((len(said) + 1, len(heard) + 1), _INSERTION, np.uint8)
    last_steps[1:, 0] = _DELETION
    costs = GAP_COST * np.arange(len(heard) + 1)
    for row in range(1, len(said) + 1):
        diagonal, costs[0] = costs[0], GAP_COST * row
        for column in range(1, len(heard) + 1):
            cost, step = diagonal + SUBSTITUTION_COST * (said[row - 1] != heard[column - 1]), _PAIR
            if costs[column - 1] + GAP_COST < cost:
                cost, step = costs[column - 1] + GAP_COST, _INSERTION
            if costs[column] + GAP_COST < cost:
                cost, step = costs[column] + GAP_COST, _DELETION
            diagonal, costs[column], last_steps[row, column] = costs[column], cost, step

    row, column = len(said), len(heard)
    steps, first = np.empty(row + column, np.int32), row + column
    while row or column:
        first -= 1
        steps[first] = step = last_steps[row, column]
        row, column = row - (step != _INSERTION), column - (step != _DELETION)
    return steps[first:]
