"""The letter of a whole recording, with its commands obeyed."""

import logging
from collections.abc import Sequence
from dataclasses import replace

from tangora.document.letter import Letter, Piece
from tangora.editing.editor import Editor
from tangora.editing.voice.conventions import Conventions
from tangora.editing.voice.scribe import Scribe
from tangora.transcript import Word


def write_letter(words: Sequence[Word], conventions: Conventions, style: str) -> Letter:
    """A command that could not be obeyed is logged as a warning."""
    scribe = Scribe(Editor(), conventions, style=style)
    heard = scribe.conclude(words)
    letter = conventions.format(heard.words, style)
    if not heard.notices:
        return letter
    scribe.finish()
    for notice in heard.notices:
        if not notice.is_done:
            logging.getLogger(__name__).warning(
                '"%s" changed nothing. %s', notice.command, notice.message
            )
    return replace(letter, pieces=_in_order(scribe.editor.letter.pieces))


def _in_order(pieces: Sequence[Piece]) -> tuple[Piece, ...]:
    """Subtitles need rising times, so what was put in later is timed at the gap that it fills."""
    ordered, limit = list(pieces), max((piece.end_seconds for piece in pieces), default=0)
    for place, piece in reversed(list(enumerate(pieces))):
        if piece.end_seconds > limit or not piece.end_seconds:  # a mark that was chosen has no time
            words = (replace(word, start_seconds=limit, end_seconds=limit) for word in piece.words)
            ordered[place] = replace(piece, words=tuple(words))
        limit = ordered[place].start_seconds
    return tuple(ordered)
