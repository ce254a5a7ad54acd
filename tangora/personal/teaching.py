"""What a correction teaches: words and a phrase at once, and a take for the next adaptation."""

import re
import secrets
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import takewhile

from tangora.arrays import Floats
from tangora.audio.reading import SAMPLE_RATE
from tangora.document.casing import default_casing
from tangora.document.letter import Piece
from tangora.document.wordlists import MONTHS, WEEKDAYS
from tangora.errors import AlignmentError, TangoraError
from tangora.language.files import default_language_model
from tangora.personal.words import add_word, remove_word
from tangora.profile.corrections import Correction, stored_corrections, write_corrections
from tangora.profile.drafts import Draft
from tangora.profile.store import Profile
from tangora.profile.waiting import drop_take, keep_take
from tangora.profile.words import OwnWord, stored_words
from tangora.recognition.entries import sounds_of
from tangora.recognition.recognizer import Recognizer
from tangora.text.commands import is_command
from tangora.text.normalise import spoken_words
from tangora.transcript import Word

_NEIGHBOURS = 2
_MARGIN_SECONDS = 0.1
_WORD = re.compile(r"[^\W\d_][\w'’]{1,40}")
_POSSESSIVE = re.compile(r"['’]s?$")


@dataclass(frozen=True)
class Taught:
    """`new_words` have joined the user's own. With `for_voice`, the sound waits to be learned."""

    new_words: tuple[str, ...] = ()
    for_voice: bool = False


def teach(draft: Draft, place: int, heard: str, samples: Floats) -> Taught:
    """Learn that `samples` say the piece at `place`, and not `heard`."""
    profile, piece = Profile.open(draft.speaker), draft.pieces[place]
    _forget_earlier(profile, draft.id, piece)
    try:
        aligned = Recognizer(draft.speaker).align(samples, piece.text).words
    except AlignmentError:
        aligned = ()

    known = {word.written for word in stored_words(profile.words)}
    names = [name for name in _names(piece.text, heard, known) if sounds_of(name)]
    added = [name for name in names if name not in known]
    for name in added:
        _add(name, _sample(name, piece.text, aligned, samples), heard, draft.speaker)

    before = _plain(reversed(draft.pieces[max(place - _NEIGHBOURS, 0) : place]))
    after = _plain(draft.pieces[place + 1 : place + 1 + _NEIGHBOURS])
    phrase = " ".join([*reversed(before), piece.words[0].spoken, *after])
    times = piece.start_seconds, piece.end_seconds
    take = secrets.token_hex(8)
    correction = Correction(draft.id, *times, heard, phrase, tuple(names), tuple(added), take)
    # Sound that does not fit its text would teach the voice something false.
    for_voice = bool(draft.speaker and aligned) and all(word.confidence for word in aligned)
    with profile.editing():
        write_corrections(profile, [*stored_corrections(profile), correction])
        if for_voice:
            keep_take(profile, take, samples, piece.text)
    return Taught(tuple(added), for_voice)


def _forget_earlier(profile: Profile, draft: str, piece: Piece) -> None:
    """An earlier correction of the same sound was a slip, so what it taught is taken back."""
    with profile.editing():
        corrections = stored_corrections(profile)
        slips = [
            each
            for each in corrections
            if each.draft == draft
            and piece.start_seconds <= each.start_seconds
            and each.end_seconds <= piece.end_seconds
        ]
        if not slips:
            return
        kept = [each for each in corrections if each not in slips]
        write_corrections(profile, kept)
        for slip in slips:
            drop_take(profile, slip.take)
    needed = {name for each in kept for name in each.names}
    own = {word.written for word in stored_words(profile.words)}
    for name in own.intersection(name for slip in slips for name in slip.added) - needed:
        remove_word(name, speaker=profile.name)


def _names(text: str, heard: str, own: set[str]) -> Iterator[str]:
    """The words that the correction brings, and that are unknown, names or spelled unusually."""
    vocabulary, casing = default_language_model().ids, default_casing()
    before = set(_bare_words(heard))
    for word in dict.fromkeys(_bare_words(text)):
        spoken = spoken_words(word)
        if word in before or word.lower() in MONTHS | WEEKDAYS:
            continue
        is_unknown = any(part not in vocabulary for part in spoken)
        is_unusual = OwnWord(word).has_own_case or not word.isascii() or not word.isalpha()
        is_name = word[0].isupper() and casing.is_name(word.lower())
        is_contraction = "'" in word and word.lower() in vocabulary and not is_name
        if word in own or ((is_unknown or is_unusual or is_name) and not is_contraction):
            yield word


def _bare_words(text: str) -> list[str]:
    """Without the marks around them, and leaving out figures and addresses."""
    words = (_POSSESSIVE.sub("", run.strip('.,;:?!"“”()[]')) for run in re.split(r"[\s—-]+", text))
    return [word.replace("’", "'") for word in words if _WORD.fullmatch(word)]


def _sample(name: str, text: str, aligned: Iterable[Word], samples: Floats) -> Floats | None:
    """The sound of the name alone, if it can be found."""
    spoken = spoken_words(name)
    if spoken == spoken_words(text):
        return samples
    for word in aligned:
        if [word.spoken] == spoken and word.confidence:
            start, end = word.start_seconds - _MARGIN_SECONDS, word.end_seconds + _MARGIN_SECONDS
            return samples[max(round(start * SAMPLE_RATE), 0) : round(end * SAMPLE_RATE)]
    return None


def _add(name: str, sample: Floats | None, heard: str, speaker: str | None) -> None:
    """By its sample or, if no word can be heard in that, by its spelling."""
    try:
        add_word(name, audio=sample, heard_as=heard, speaker=speaker)
    except TangoraError:
        add_word(name, speaker=speaker)


def _plain(pieces: Iterable[Piece]) -> list[str]:
    """The spoken words of these neighbours, up to the first mark."""
    words = (piece.words[0] for piece in takewhile(lambda piece: len(piece.words) == 1, pieces))
    return [word.spoken for word in takewhile(lambda word: not is_command(word.token), words)]
