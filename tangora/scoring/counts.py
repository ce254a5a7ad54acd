"""The word error rate and the counts behind it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from tangora.scoring.alignment import WordPair, align_words


@dataclass(frozen=True)
class ErrorCounts:
    """The outcome of an alignment. Pool several with ``sum(counts, ErrorCounts())``."""

    n_correct: int = 0
    n_substituted: int = 0
    n_deleted: int = 0
    n_inserted: int = 0

    @classmethod
    def of(cls, alignment: Sequence[WordPair]) -> Self:
        n_correct = sum(pair.correct for pair in alignment)
        n_deleted = sum(pair.hypothesis is None for pair in alignment)
        n_inserted = sum(pair.reference is None for pair in alignment)
        n_substituted = len(alignment) - n_correct - n_deleted - n_inserted
        return cls(n_correct, n_substituted, n_deleted, n_inserted)

    @property
    def n_words(self) -> int:
        """The length of the reference."""
        return self.n_correct + self.n_substituted + self.n_deleted

    @property
    def n_errors(self) -> int:
        return self.n_substituted + self.n_deleted + self.n_inserted

    @property
    def rate(self) -> float:
        """Errors per reference word; infinite if words were inserted where none was said."""
        if not self.n_words:
            return math.inf if self.n_errors else 0.0
        return self.n_errors / self.n_words

    def __add__(self, other: "ErrorCounts") -> "ErrorCounts":
        return ErrorCounts(
            self.n_correct + other.n_correct,
            self.n_substituted + other.n_substituted,
            self.n_deleted + other.n_deleted,
            self.n_inserted + other.n_inserted,
        )


def count_errors(
    reference: Sequence[str], hypothesis: Sequence[str], homophones: bool = False
) -> ErrorCounts:
    """Count the errors in the alignment that `align_words` makes of the same arguments."""
    return ErrorCounts.of(align_words(reference, hypothesis, homophones))
