"""The stretches of text that commands name without quoting them. Each ends at the caret."""

from bisect import bisect_right
from collections.abc import Sequence

from tangora.document.letter import Piece
from tangora.editing.kinds import is_said, is_word
from tangora.editing.typist import sentence_starts

_LONGEST_SENTENCE = 200


def last_words(pieces: Sequence[Piece], end: int, n_words: int) -> int:
    """Where the last so many words before `end` begin."""
    first = end
    for place in range(end - 1, -1, -1):
        if is_word(pieces[place]):
            first, n_words = place, n_words - 1
            if not n_words:
                break
    return first


def last_sentence(pieces: Sequence[Piece], end: int) -> int:
    """Where it begins, whether or not it is finished."""
    first = max(end - _LONGEST_SENTENCE, 0)
    starts = (first + start for start in sentence_starts(pieces[first:end]))
    return max((start for start in starts if start < end), default=first)


def last_utterance(pieces: Sequence[Piece], end: int, starts_seconds: Sequence[float]) -> int:
    """Where what was last said in one breath begins, though never before its sentence does."""
    sentence = last_sentence(pieces, end)
    said = [place for place in range(sentence, end) if is_said(pieces[place])]
    if not said:
        return sentence
    latest = pieces[said[-1]].start_seconds
    n_earlier = bisect_right(starts_seconds, latest)
    since = starts_seconds[n_earlier - 1] if n_earlier else 0
    earlier = (place for place in reversed(said) if pieces[place].start_seconds < since)
    return next(earlier, sentence - 1) + 1
