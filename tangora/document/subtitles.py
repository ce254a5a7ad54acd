"""Subtitles: a letter cut into cues that can be read as they pass."""

import html
import textwrap
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tangora.document.letter import Letter, Piece

_LINE_LENGTH = 42
_LONGEST_CUE_SECONDS = 7.0


class _Cue(NamedTuple):
    start_seconds: float
    end_seconds: float
    text: str


def write_srt(letter: Letter, name: str) -> bytes:
    # SubRip has no escapes. An invisible word joiner keeps players from seeing a tag or a time.
    inert = str.maketrans({"<": "<\u2060", ">": "\u2060>", "{": "{\u2060"})
    return "".join(
        f"{number}\n{_times(cue, ',')}\n{cue.text.translate(inert)}\n\n"
        for number, cue in enumerate(_cues(letter), 1)
    ).encode()


def write_vtt(letter: Letter, name: str) -> bytes:
    cues = (
        f"{_times(cue, '.')}\n{html.escape(cue.text, quote=False)}\n\n" for cue in _cues(letter)
    )
    return f"WEBVTT\n\n{''.join(cues)}".encode()


def _cues(letter: Letter) -> Iterator[_Cue]:
    """At most two lines and one sentence each."""
    shown: list[Piece] = []
    for run in _unspaced_runs(letter.pieces):
        if shown and (
            "\n" in run[0].space_before
            or _ends_sentence(shown)
            or run[-1].end_seconds - shown[0].start_seconds > _LONGEST_CUE_SECONDS
            or len(_lines(shown + run)) > 2
        ):
            yield _cue(shown)
            shown = []
        shown += run
    if shown:
        yield _cue(shown)


def _unspaced_runs(pieces: Sequence[Piece]) -> list[list[Piece]]:
    runs: list[list[Piece]] = []
    for piece in pieces:
        if piece.space_before or not runs:
            runs.append([])
        runs[-1].append(piece)
    return runs


def _ends_sentence(pieces: Sequence[Piece]) -> bool:
    last = next((piece.text for piece in reversed(pieces) if piece.text not in '")]'), "")
    return last in (".", "?", "!")


def _lines(pieces: Sequence[Piece]) -> list[str]:
    text = "".join([piece.space_before + piece.text for piece in pieces]).strip()
    if len(text) <= _LINE_LENGTH and text.isprintable():  # most are, and textwrap is slow
        return [text]
    return textwrap.wrap(text, _LINE_LENGTH, break_long_words=False, break_on_hyphens=False)


def _cue(pieces: Sequence[Piece]) -> _Cue:
    return _Cue(pieces[0].start_seconds, pieces[-1].end_seconds, "\n".join(_lines(pieces)))


def _times(cue: _Cue, decimal_mark: str) -> str:
    stamps = []
    for time_seconds in (cue.start_seconds, cue.end_seconds):
        seconds, milliseconds = divmod(round(1000 * time_seconds), 1000)
        clock = f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"
        stamps.append(f"{clock}{decimal_mark}{milliseconds:03}")
    return " --> ".join(stamps)
