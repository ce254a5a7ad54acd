"""Word error rates: alignment, counts and intervals."""

from tangora.scoring.alignment import WordPair, align_words
from tangora.scoring.counts import ErrorCounts, count_errors
from tangora.scoring.intervals import error_interval
from tangora.scoring.report import ScoreReport, score, score_texts

__all__ = [
    "ErrorCounts",
    "ScoreReport",
    "WordPair",
    "align_words",
    "count_errors",
    "error_interval",
    "score",
    "score_texts",
]
