"""Word error rates: alignment, counts and intervals."""

from tangora.scoring.alignment import WordPair, align_words
from tangora.scoring.counts import ErrorCounts, count_errors
from tangora.scoring.intervals import error_interval

__all__ = ["ErrorCounts", "WordPair", "align_words", "count_errors", "error_interval"]
