"""What kind of thing a piece is: a word or a mark; said, supplied, typed or corrected."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from tangora.document.letter import Piece
from tangora.text.marks import MARKS
from tangora.transcript import Word

_TOKENS = {mark.text: token for token, mark in MARKS.items()} | {
    "“": "<open-quote>",
    "‘": "<open-quote>",
    "”": "<close-quote>",
    "’": "<close-quote>",
    "'": "<close-quote>",
    '"': "<close-quote>",
}


class Mishearing(NamedTuple):
    """These seconds were written down as `heard`, and say `said`."""

    heard: str
    said: str
    start_seconds: float
    end_seconds: float


@dataclass(frozen=True)
class Corrected(Piece):
    """Part of what the user says was said. A voice learns from it for as long as it stands."""

    mishearing: Mishearing = field(kw_only=True)


def blank(space: str) -> Piece:
    """What holds the spaces and breaks that end a text. No other piece is empty."""
    return Piece("", (Word("", "", 0, 0),), space)


def without_doubt(piece: Piece) -> Piece:
    words = tuple(replace(word, confidence=1.0) for word in piece.words)
    return replace(piece, words=words, alternatives=())


def mark_token(piece: Piece) -> str | None:
    """Which of `MARKS` this is. A straight quote may be either, so its word decides."""
    token = _TOKENS.get(piece.text)
    return piece.words[0].token if token and piece.words[0].token in MARKS else token


def is_word(piece: Piece) -> bool:
    return any(map(str.isalnum, piece.text))


def is_said(piece: Piece) -> bool:
    """Whether it has a sound, as what was typed or supplied has not."""
    return piece.end_seconds > piece.start_seconds


def is_supplied(piece: Piece) -> bool:
    """Whether this is a mark that the speaker did not say, and nobody typed."""
    return bool(piece.text) and not piece.words[0].spoken
