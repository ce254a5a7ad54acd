"""The text before the selection, as the speech that a formatter would go on from."""

import re
from dataclasses import replace

from tangora.document.letter import Letter, Piece
from tangora.editing.editor import Editor
from tangora.editing.kinds import is_said, is_word
from tangora.text.commands import COMMANDS
from tangora.transcript import Word

_MOST_PIECES = 80
_USUAL_SECONDS, _SENTENCE_PAUSE_SECONDS, _LONGEST_PAUSE_SECONDS = 0.3, 1.5, 5.0
_SIGNED = re.compile(
    r"(^|\n|\. ).{0,20}\b(?i:sincerely|regards|faithfully|truly|yours|wishes|thanks|thank you|love"
    r"|best|cheers|respectfully)[,.]?\s*\n\s*([^\Wa-z\d]\S* ?){1,5}\Z"
)


def is_signed(editor: Editor) -> bool:
    """Whether the text ends with a closing and a name, after which nothing goes on the line."""
    return bool(_SIGNED.search(Letter(pieces=tuple(editor.pieces[-_MOST_PIECES:])).text))


def lead_in(editor: Editor, until_seconds: float, space: str, *, after_pause: bool) -> Letter:
    """The last words, and the last piece, as if they had been said just before this time.

    Edits bring together what was said apart, or typed, so the words are timed anew. A `space`
    follows them, in place of the one before the selection, and a long pause if `after_pause`.
    """
    first = editor.chosen.start
    pieces = [p for p in editor.pieces[max(first - _MOST_PIECES, 0) : first] if _counts(p)]
    if not pieces:
        return Letter()
    ending = _break(space or editor.gap().left)
    words = [word for piece in pieces for word in (*_break(piece.space_before), *piece.words)]
    timed: list[Word] = []
    later = words[-1].end_seconds + (_SENTENCE_PAUSE_SECONDS if after_pause else _USUAL_SECONDS)
    moved = until_seconds
    for word in reversed(words + ending):
        pause, length = later - word.end_seconds, word.end_seconds - word.start_seconds
        end = moved - (pause if length and 0 <= pause <= _LONGEST_PAUSE_SECONDS else _USUAL_SECONDS)
        later, moved = word.start_seconds, end - (length or _USUAL_SECONDS)
        timed.insert(0, replace(word, start_seconds=moved, end_seconds=end))
    last_words = timed[len(words) - len(pieces[-1].words) : len(words)]
    return Letter(tuple(timed), pieces=(Piece(pieces[-1].text, tuple(last_words)),))


def _counts(piece: Piece) -> bool:
    """A mark that was typed or supplied must not make someone seem to say their punctuation."""
    return is_word(piece) or is_said(piece)


def _break(space: str) -> list[Word]:
    token = "<new-paragraph>" if space.count("\n") > 1 else "<new-line>"
    return [Word(COMMANDS[token][0], token, 0, 0)] if "\n" in space else []
