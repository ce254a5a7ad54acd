"""Correcting a draft: hearing a stretch of it, what else it may say, and replacing it."""

import unicodedata
from collections.abc import Sequence
from dataclasses import replace

from tangora.arrays import Floats
from tangora.document.letter import Letter, Piece
from tangora.errors import TangoraError
from tangora.personal.teaching import Taught, teach
from tangora.profile.drafts import Draft
from tangora.recognition.preferences import Preferences
from tangora.recognition.recognizer import Recognizer
from tangora.text.marks import BREAKS, MARKS, SENTENCE_ENDS
from tangora.text.normalise import spoken_words
from tangora.transcript import Alternative, Word

SPACES = ("", " ", "\n", "\n\n")

_MOST_PIECES, _MOST_CHARACTERS = 50, 500
_MOST_CHOICES = 6
_MARGIN_SECONDS = 0.15
_LONGEST_SOUND_SECONDS = 60
_MARK_TOKENS = {mark.text: token for token, mark in MARKS.items()}
_CLOSING = ".,;:?!)]%"


def sound_of(draft: Draft, first: int, last: int) -> Floats:
    """What was said for the pieces `first` to `last`, with a little of the pauses around it."""
    chosen = _chosen(draft, first, last)
    start, end = chosen[0].start_seconds, chosen[-1].end_seconds
    before = draft.pieces[first - 1].end_seconds if first else 0.0
    after = min((piece.start_seconds for piece in _said(draft.pieces[last + 1 :][:2])), default=1e9)
    start, end = max(start - _MARGIN_SECONDS, before), min(end + _MARGIN_SECONDS, after)
    return draft.samples(start, min(end, start + _LONGEST_SOUND_SECONDS))


def list_choices(draft: Draft, first: int, last: int) -> list[str]:
    """Other ways to write the pieces `first` to `last`, the likeliest first."""
    chosen = _chosen(draft, first, last)
    words = [word for piece in _said(chosen) for word in piece.words]
    rivals = [(place, other) for place, word in enumerate(words) for other in word.alternatives]
    rivals.sort(key=lambda rival: -rival[1].confidence)
    recognizer, preferences = Recognizer(draft.speaker), Preferences.of(draft.speaker)
    own = {" ".join(spoken_words(word.written)): word.written for word in preferences.own_words}
    commands = {phrase: token for token, said in preferences.commands.items() for phrase in said}
    choices = []
    for place, other in rivals[: 2 * _MOST_CHOICES]:
        token = commands.get(other.spoken)
        if len(words) == 1 and token in MARKS:
            choices.append(MARKS[token].text)
        elif token not in BREAKS:
            spoken, word = other.spoken, words[place]
            rival = replace(word, spoken=spoken, token=spoken, written=own.get(spoken))
            text = _written(recognizer, [*words[:place], rival, *words[place + 1 :]])
            choices.append(text[:1].upper() + text[1:] if _opens(draft.pieces, first) else text)
    present = _text(chosen)
    return [text for text in dict.fromkeys(choices) if text and text != present][:_MOST_CHOICES]


def correct(
    draft: Draft,
    first: int,
    last: int,
    text: str,
    *,
    space_before: str | None = None,
    learn: bool = True,
) -> Taught:
    """Write `text` in place of the pieces `first` to `last`, and save. No text deletes them.

    Parameters
    ----------
    space_before
        One of `SPACES`. By default it stays, unless a mark has become a word or a word a mark.
    learn
        Whether `text` is what was said, and not a change of mind.
    """
    text = unicodedata.normalize("NFC", " ".join(text.split()))
    if len(text) > _MOST_CHARACTERS or not text.isprintable():
        raise TangoraError(f"a correction is at most {_MOST_CHARACTERS} printable characters")
    if space_before is not None and space_before not in SPACES:
        raise TangoraError(f"{space_before!r} cannot stand between two words")
    revision = draft.revision
    with draft.editing():
        if draft.revision != revision:
            raise TangoraError("this draft has changed elsewhere; look at it again")
        old = _chosen(draft, first, last)
        heard = _text(old)
        teaches = learn and text != heard and bool(_said(old)) and bool(spoken_words(text))
        samples = sound_of(draft, first, last) if teaches else None
        new = [_piece(text, old, space_before)] if text else []
        _splice(draft, first, last, new)
        draft.save()
    return Taught() if samples is None else teach(draft, first, heard, samples)


def _chosen(draft: Draft, first: int, last: int) -> list[Piece]:
    if not 0 <= first <= last < min(len(draft.pieces), first + _MOST_PIECES):
        raise TangoraError(f"choose from 1 to {_MOST_PIECES} of the draft's words")
    return draft.pieces[first : last + 1]


def _said(pieces: Sequence[Piece]) -> list[Piece]:
    """Leave out the marks that were supplied."""
    return [piece for piece in pieces if piece.end_seconds > piece.start_seconds]


def _text(pieces: Sequence[Piece]) -> str:
    return Letter(pieces=tuple(pieces)).text.strip()


def _opens(pieces: Sequence[Piece], place: int) -> bool:
    """Whether a sentence or a line begins here."""
    if not place or "\n" in pieces[place].space_before:
        return True
    return _MARK_TOKENS.get(pieces[place - 1].text) in SENTENCE_ENDS


def _written(recognizer: Recognizer, words: Sequence[Word]) -> str:
    """As in the middle of a sentence, and at an even pace, so that no stop is supplied."""
    blank = Word("x", "x", 0, 0, written="x")
    paced = [
        replace(word, start_seconds=place, end_seconds=place + 1)
        for place, word in enumerate([blank, *words, blank])
    ]
    pieces = _said(recognizer.format(paced, "verbatim").pieces)
    return _text(pieces[1:-1])


def _piece(text: str, old: Sequence[Piece], space_before: str | None) -> Piece:
    """A piece in which there is no doubt. What it replaces is its first alternative."""
    if space_before is None:
        space_before = old[0].space_before
        if text[0] in _CLOSING:
            space_before = space_before.strip(" ")
        elif old[0].text[0] in _CLOSING:
            space_before = space_before or " "
    if text == _text(old):
        words = [replace(word, confidence=1.0) for piece in old for word in piece.words]
        return Piece(text, tuple(words), space_before)
    was = [word for piece in _said(old) for word in piece.words]
    others = [Alternative(" ".join(word.spoken for word in was), 1.0)] if was else []
    others += was[0].alternatives if len(was) == 1 else ()
    spoken = " ".join(spoken_words(text)) or text
    times = old[0].start_seconds, old[-1].end_seconds
    word = Word(spoken, spoken, *times, 1.0, tuple(others[:_MOST_CHOICES]), text)
    return Piece(text, (word,), space_before)


def _splice(draft: Draft, first: int, last: int, new: list[Piece]) -> None:
    old = draft.pieces[first : last + 1]
    draft.pieces[first : last + 1] = new
    place = first + len(new)
    if place < len(draft.pieces):
        following = draft.pieces[place]
        space = following.space_before
        if not new and (not first or "\n" in old[0].space_before):
            space = old[0].space_before  # it now begins the line
        elif following.text[0] not in _CLOSING and old[-1].text in _MARK_TOKENS:
            # The word after a hyphen that has gone needs its space back.
            space = space or (" " if not new or new[0].text[-1].isalnum() else "")
        draft.pieces[place] = replace(following, space_before=space)
    start, end = old[0].start_seconds, old[-1].end_seconds
    # Otherwise further dictation would write the deleted words again.
    draft.last_words = [
        word for word in draft.last_words if word.end_seconds <= start or word.start_seconds >= end
    ]
