"""Typed text as pieces, which keep the sound of those that they take the place of."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import accumulate, pairwise

from tangora.document.letter import Letter, Piece
from tangora.editing.kinds import (
    Corrected,
    Mishearing,
    blank,
    is_said,
    is_word,
    mark_token,
    without_doubt,
)
from tangora.errors import TangoraError
from tangora.text.abbreviations import SHORT_FORMS, TITLES
from tangora.text.normalise import spoken_words
from tangora.transcript import Alternative, Word

_MOST_ALTERNATIVES = 6
_PART = r"""[^\s.,;:?!"“”‘’'()\[\]—/-]+"""
_PIECE = (
    rf"(?:{'|'.join([*TITLES, *SHORT_FORMS, '[A-HJ-Z]'])})\.(?![\w.])|(?:[A-Za-z]\.){{2,}}"
    rf"|{_PART}(?:[.,:'’]{_PART})*|\.\.\.|\S"
)
_UNWRITABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def checked_text(text: str) -> str:
    if found := _UNWRITABLE.search(text):
        raise TangoraError(f"a letter holds only printable characters, not {found[0]!r}")
    return text


def retyped(old: Sequence[Piece], text: str) -> list[Piece]:
    """Pieces that spell exactly `text`. Those of `old` that it leaves alone stay as they are."""
    pieces = []
    for was, new in _blocks([piece for piece in old if piece.text], text):
        if len(new) == 1 and new[0].text == "".join(piece.text for piece in was):
            pieces += [_spaced(was[0], new[0].space_before), *(_spaced(p, "") for p in was[1:])]
        else:
            pieces += _over(was, new, is_typing=True) if len(new) == 1 else new
    ending = text[len(text.rstrip()) :]
    return [*pieces, blank(ending)] if ending else pieces


def corrected(old: Sequence[Piece], text: str, *, was_said: bool) -> list[Piece]:
    """The words of `text`, in which there is no doubt, on the lines of `old`."""
    text = unicodedata.normalize("NFC", text)
    if text == " ".join(_text(old).split()):
        return list(map(without_doubt, old))
    pieces, spare = [], ""
    for was, new in _blocks([part for piece in old for part in _lines(piece)], text):
        if len(was) == len(new) == 1 and new[0].text in (was[0].text, *was[0].alternatives):
            new = [
                replace(without_doubt(was[0]), text=new[0].text, space_before=new[0].space_before)
            ]
        elif was_said and new:
            new = _as_said(was, _over(was, new))
        elif len(new) == 1:
            new = _over(was, new)
        breaks = [
            (n, each.space_before) for n, each in enumerate(was) if each.space_before.strip(" ")
        ]
        for place, space in [(0, spare), *breaks] if spare else breaks:
            spare = "" if place < len(new) else space
            if not spare:
                new[place] = _spaced(new[place], space)
        pieces += new
    return [*pieces, blank(spare)] if spare and pieces else pieces


def _split(text: str, whole: Sequence[str] = ()) -> list[Piece]:
    """Words and marks with no sound. Each of `whole`, such as a date, stays in one piece."""
    compounds = sorted({each for each in whole if len(re.findall(_PIECE, each)) > 1}, key=len)
    kept = "".join(rf"{re.escape(each)}(?!\w)|" for each in reversed(compounds))
    pieces: list[Piece] = []
    for space, run in re.findall(rf"(\s*)({kept}{_PIECE})", text.rstrip()):
        spoken = " ".join(spoken_words(run)) or run
        piece = Piece(run, (Word(spoken, spoken, 0, 0),), space)
        token = mark_token(piece) or spoken
        if run in "\"'" and (space or not pieces or pieces[-1].text in "(["):
            token = "<open-quote>"
        pieces.append(replace(piece, words=(Word(spoken, token, 0, 0),)))
    return pieces


def _blocks(old: Sequence[Piece], text: str) -> Iterator[tuple[Sequence[Piece], list[Piece]]]:
    """The pieces of `text` in runs, each after the old ones that it stands for."""
    new = _split(text, [form for piece in old for form in (piece.text, *piece.alternatives)])
    new_keys = [piece.text.lower() for piece in new]
    present = set(new_keys)

    def key(piece: Piece) -> str:
        """A word that was typed against, and is now set free, is known by what was heard."""
        own = piece.text.lower()
        return _heard(piece) if own not in present and _heard(piece) in present else own

    matcher = SequenceMatcher(None, list(map(key, old)), new_keys)
    for kind, first, end, new_first, new_end in matcher.get_opcodes():
        if kind == "equal":
            pairs = zip(old[first:end], new[new_first:new_end], strict=True)
            yield from (([was], [piece]) for was, piece in pairs)
        else:
            yield old[first:end], new[new_first:new_end]


def _heard(piece: Piece) -> str:
    """What a piece that was rewritten took the place of. Only that is a certain alternative."""
    others = piece.words[0].alternatives
    return others[0].spoken if others and others[0].confidence == 1 else ""


def _over(old: Sequence[Piece], new: Sequence[Piece], *, is_typing: bool = False) -> list[Piece]:
    """Share out the sound of `old`, which becomes the first alternative."""
    words = [word for piece in filter(is_said, old) for word in piece.words]
    if not words or words[-1].end_seconds <= words[0].start_seconds:
        return list(new)
    others = list(words[0].alternatives) if len(words) == 1 else []
    if not (is_typing and _heard(old[0])):  # half a word is no alternative
        others.insert(0, Alternative(" ".join(word.spoken for word in words), 1.0))
    has_words = any(map(is_word, new))
    sizes = [len(piece.text) * (is_word(piece) or not has_words) for piece in new]
    start, end = words[0].start_seconds, words[-1].end_seconds
    edges = [start + (end - start) * size / sum(sizes) for size in accumulate([0, *sizes])]
    alternatives = tuple(others[:_MOST_ALTERNATIVES]) if len(new) == 1 else ()
    return [
        replace(piece, words=(Word(word.spoken, word.token, begins, ends, 1.0, alternatives),))
        for piece, (begins, ends) in zip(new, pairwise(edges), strict=True)
        for word in piece.words
    ]


def _as_said(old: Sequence[Piece], new: list[Piece]) -> list[Piece]:
    if not any(is_said(piece) and is_word(piece) for piece in new):
        return new
    mishearing = Mishearing(_text(old), _text(new), new[0].start_seconds, new[-1].end_seconds)
    return [Corrected(**vars(piece), mishearing=mishearing) for piece in new]


def _lines(piece: Piece) -> list[Piece]:
    """A template is one piece of several lines, and its breaks are to be kept like any other."""
    return _split(piece.space_before + piece.text) if "\n" in piece.text else [piece]


def _spaced(piece: Piece, space: str) -> Piece:
    return piece if piece.space_before == space else replace(piece, space_before=space)


def _text(pieces: Sequence[Piece]) -> str:
    return Letter(pieces=tuple(pieces)).text.strip()
