"""Turning words into text as they come, without ever taking text back.

A final word is not yet final text: "twenty" may become "$25", and "scratch that" removes a
sentence. So the latest words stay open, and are formatted anew, after some of those already
written, whenever one arrives. Both runs are bounded, and so is the cost of a word.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from tangora.document.layout import in_force_since
from tangora.document.letter import Letter, Piece
from tangora.editing.kinds import is_supplied
from tangora.text.marks import MARKS, SENTENCE_ENDS
from tangora.transcript import Word

Format = Callable[[Sequence[Word]], Letter]

_CONTEXT_WORDS = 80
_LONGEST_SENTENCE = 60
_MOST_OPEN_WORDS = 400
# Before this many words, a speaker who says the stops may be taken for one who leaves them out.
_WORDS_TO_SHOW_HABITS = 50
LONG_SILENCE_SECONDS = 5.0


class Typist:
    """Writes a sentence once `n_held` words and marks follow it, or a long silence does.

    Parameters
    ----------
    hold_seconds
        Anything is written once it ended this long ago, in mid-sentence too.
    earlier
        Text to go on from: its last piece, and the last words that were said.
    patient
        Silence writes nothing. This is for those who can show open text and take it back.
    """

    def __init__(
        self,
        format: Format,
        *,
        n_held: int = 3,
        hold_seconds: float = math.inf,
        earlier: Letter | None = None,
        patient: bool = False,
    ) -> None:
        self._format, self._n_held, self._hold_seconds = format, n_held, hold_seconds
        self._silence_seconds = math.inf if patient else LONG_SILENCE_SECONDS
        self._last: Piece | None = None
        self._letter = Letter()
        self._context: list[Word] = []
        self._open = list(earlier.words) if earlier else []
        self._tentative: Sequence[Word] = ()
        self.pending: list[Piece] = []
        self._write(earlier.pieces[-1:] if earlier else [])

    @property
    def last_words(self) -> list[Word]:
        return self._context + self._open

    def push(self, words: Sequence[Word], tentative: Sequence[Word], seconds: float) -> list[Piece]:
        """Take new final words, `seconds` into the recording, and return the new final pieces.

        `pending` then holds the text after them, tentative words included.
        """
        if words or tentative != self._tentative:
            self._open += words
            self._tentative = tentative
            self.pending = self._new_pieces([*self._open, *tentative])
        final = self.pending[: self._n_final(seconds)]
        self.pending = self.pending[len(final) :]
        self._write(final)
        if len(self._open) > _MOST_OPEN_WORDS:  # fillers, or text that was scratched
            keep = self.pending[0].start_seconds if self.pending else math.inf
            recent = self._open[-_CONTEXT_WORDS].start_seconds
            self._open = [word for word in self._open if word.start_seconds >= min(keep, recent)]
        return final

    def finish(self, words: Sequence[Word]) -> list[Piece]:
        """Take the last words, and return all the text that is not yet written."""
        self._open += words
        final, self.pending = self._new_pieces(self._open), []
        self._write(final)
        return final

    def _n_final(self, seconds: float) -> int:
        said_until = self._open[-1].end_seconds if self._open else -math.inf
        pieces = [piece for piece in self.pending if piece.end_seconds <= said_until]
        if pieces and is_supplied(pieces[-1]):
            pieces.pop()  # it may be there only because nothing follows yet
        if not pieces:
            return 0
        if len(self._open) > _MOST_OPEN_WORDS:
            return len(pieces)
        is_silent = not self._tentative and seconds - said_until >= self._silence_seconds
        starts = list(sentence_starts(pieces))
        if is_silent and starts and starts[-1] == len(pieces):
            return len(pieces)

        limit = len(pieces) - self._n_held
        if len(self.last_words) < _WORDS_TO_SHOW_HABITS:
            limit = min([limit, *(n for n, piece in enumerate(pieces) if is_supplied(piece))])
        n_final = max((start for start in starts if start <= limit), default=0)
        n_overdue = sum(piece.end_seconds <= seconds - self._hold_seconds for piece in pieces)
        return max(n_final, n_overdue, len(pieces) - self._n_held - _LONGEST_SENTENCE)

    def _write(self, pieces: Sequence[Piece]) -> None:
        if pieces:
            self._last = pieces[-1]
            n_written = sum(word.end_seconds <= pieces[-1].end_seconds for word in self._open)
            said = (self._context + self._open[:n_written])[-_MOST_OPEN_WORDS:]
            # "Caps on" and a list's numbers bear on the words that follow, however far.
            since = in_force_since(self._letter, pieces[-1].end_seconds)
            n_bearing = sum(word.start_seconds >= since for word in said)
            self._context = said[-max(_CONTEXT_WORDS, n_bearing + 2) :]
            self._open = self._open[n_written:]

    def _new_pieces(self, words: Sequence[Word]) -> list[Piece]:
        last = self._last
        self._letter = self._format([*self._context, *words])
        if last is None:
            return list(self._letter.pieces)
        old, new = _split(self._letter.pieces, last)
        if old and (old[-1].text, old[-1].end_seconds) == (last.text, last.end_seconds):
            return new
        # These words would change what is written. They follow it as if it were a fixed phrase.
        fixed = replace(last.words[-1], spoken="x", token="x", written=last.text)
        old, new = _split(self._format([*([] if _ends(last) else [fixed]), *words]).pieces, last)
        if new and not old and not new[0].space_before:
            mark = MARKS.get(new[0].words[0].token)
            new[0] = replace(new[0], space_before="" if mark and mark.joins_left else " ")
        return new


def sentence_starts(pieces: Sequence[Piece]) -> Iterator[int]:
    """Where each sentence or line but the first begins; `len(pieces)` too, if one ends there."""
    ended = False
    for place, piece in enumerate(pieces):
        if place and ("\n" in piece.space_before or (ended and piece.space_before)):
            yield place
        ended = _ends(piece) or (ended and not piece.space_before)
    if ended:
        yield len(pieces)


def _ends(piece: Piece) -> bool:
    word = piece.words[-1]
    return word.token in SENTENCE_ENDS or (word.written or "").endswith((".", "?", "!"))


def _split(pieces: Sequence[Piece], last: Piece) -> tuple[list[Piece], list[Piece]]:
    """Those up to the one last written, and those after it. A supplied mark has no length."""
    n_old = sum(
        piece.start_seconds < last.end_seconds
        or (piece.start_seconds, piece.end_seconds) == (last.start_seconds, last.end_seconds)
        for piece in pieces
    )
    return list(pieces[:n_old]), list(pieces[n_old:])
