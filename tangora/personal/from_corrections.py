"""What a correction teaches: words and a phrase at once, and a take for the next adaptation."""

import re
import secrets
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from itertools import filterfalse, takewhile
from typing import Protocol

from tangora.arrays import Floats
from tangora.audio.reading import SAMPLE_RATE
from tangora.document.casing import default_casing
from tangora.document.letter import Piece
from tangora.document.wordlists import MONTHS, WEEKDAYS
from tangora.editing.history import difference
from tangora.editing.kinds import Corrected, Mishearing, is_said, is_word
from tangora.errors import AlignmentError, TangoraError
from tangora.language.files import default_language_model
from tangora.model import AcousticModel
from tangora.personal.recordings import drop_recordings
from tangora.personal.words import remove_word, store_words, with_sample
from tangora.profile.corrections import Correction, own_names, stored_corrections, write_corrections
from tangora.profile.sounds import Source
from tangora.profile.store import Profile
from tangora.profile.waiting import keep_take
from tangora.profile.words import OwnWord, stored_words
from tangora.recognition.entries import sounds_of, spelled_sounds
from tangora.recognition.recognizer import Recognizer
from tangora.text.normalise import spoken_words
from tangora.transcript import Word

_NEIGHBOURS, _LONGEST_SLIP = 2, 3
_MARGIN_SECONDS = 0.1
_WORD = re.compile(r"[^\W\d_][\w'’]{1,40}")
_POSSESSIVE = re.compile(r"['’]s?$")


@dataclass(frozen=True)
class Taught:
    """`new_words` have joined the user's own, and `dropped_words` have left them.

    With `for_voice`, some sound waits to be learned.
    """

    new_words: tuple[str, ...] = ()
    for_voice: bool = False
    dropped_words: tuple[str, ...] = ()


class Spoken(Protocol):
    """What a teacher needs of a draft."""

    id: str
    speaker: str | None

    @property
    def pieces(self) -> list[Piece]: ...

    def samples_around(self, start_seconds: float, end_seconds: float) -> Floats: ...


class Teacher:
    """Follows a draft, whoever edits it. What a correction taught goes when it is undone or mended.

    A guest's corrections serve only guests, so they add nothing to the words that all share.
    """

    def __init__(self, draft: Spoken, listener: Callable[[], Recognizer] | None = None) -> None:
        """`listener` gives the speaker's recognizer, which only a correction has need of."""
        self._draft, self._seen = draft, draft.pieces.copy()
        self._listener = cache(listener or (lambda: Recognizer(draft.speaker)))

    def catch_up(self) -> Taught:
        """Learn from the edits since the last call. The draft should be saved first."""
        first, end, inserted = difference(self._seen, self._draft.pieces)
        removed, self._seen = self._seen[first:end], self._draft.pieces.copy()
        gone, come = _lacking(removed, inserted), _lacking(inserted, removed)
        mishearings = [piece.mishearing for piece in come if isinstance(piece, Corrected)]
        if not gone and not mishearings:
            return Taught()
        profile = Profile.open(self._draft.speaker)
        # To strike out a passage is no verdict on the spelling of a name in it.
        mended = [p for p in gone if len(gone) <= _LONGEST_SLIP or _overlaps(p, come)]
        dropped = _forget(
            profile, lambda each: each.draft == self._draft.id and _overlaps(each, mended)
        )
        lessons = [self._teach(profile, each) for each in dict.fromkeys(mishearings)]
        added = tuple(word for lesson in lessons for word in lesson.new_words)
        for_voice = any(lesson.for_voice for lesson in lessons)
        return Taught(added, for_voice, tuple(word for word in dropped if word not in added))

    def _teach(self, profile: Profile, mishearing: Mishearing) -> Taught:
        (heard, said, start, end), draft = mishearing, self._draft
        if any(
            c.draft == draft.id and _overlaps(c, [mishearing]) for c in stored_corrections(profile)
        ):
            return Taught()  # a passage has come back
        recognizer = self._listener()
        samples = draft.samples_around(start, end)
        try:
            aligned = recognizer.align(samples, said).words
        except AlignmentError:
            aligned = ()
        known = own_names(profile)
        names = tuple(name for name in _names(said, heard, known) if sounds_of(name))
        added = tuple(name for name in names if name not in known)
        words = [
            _sounded(name, _sample(name, said, aligned, samples), heard, recognizer.model)
            for name in (added if draft.speaker else ())
        ]
        # Sound that does not fit its text would teach the voice something false.
        for_voice = bool(draft.speaker and aligned) and all(word.confidence for word in aligned)
        phrase, take = _phrase(draft.pieces, mishearing), secrets.token_hex(8)
        correction = Correction(
            draft.id, start, end, heard, phrase, names, added, take, not draft.speaker
        )
        store_words(profile, words, Source(is_recorded=True))
        with profile.editing():
            write_corrections(profile, [*stored_corrections(profile), correction])
            if for_voice:
                keep_take(profile, take, samples, said)
        return Taught(added, for_voice)


def forget_guests_word(written: str) -> None:
    _forget(Profile.open(None), lambda each: each.is_guests and written in each.names)


def _lacking(pieces: Sequence[Piece], others: Sequence[Piece]) -> list[Piece]:
    """The said `pieces` that are not among `others`, but for their spaces and opening capitals."""

    def key(piece: Piece) -> object:
        mishearing = piece.mishearing if isinstance(piece, Corrected) else None
        return mishearing, piece.start_seconds, piece.end_seconds, piece.text.lower()

    keys = set(map(key, others))
    return [piece for piece in pieces if is_said(piece) and key(piece) not in keys]


def _overlaps(one: Correction | Piece, others: Sequence[Mishearing | Piece]) -> bool:
    start, end = one.start_seconds, one.end_seconds
    return any(start < other.end_seconds and other.start_seconds < end for other in others)


def _forget(profile: Profile, is_slip: Callable[[Correction], bool]) -> list[str]:
    """Take back what some corrections taught. Returns the words that go with them."""
    if not any(map(is_slip, stored_corrections(profile))):
        return []
    with profile.editing():
        corrections, own = stored_corrections(profile), own_names(profile)
        slips, kept = list(filter(is_slip, corrections)), list(filterfalse(is_slip, corrections))
        added = own.intersection(name for slip in slips for name in slip.added)
        # A word that later corrections need becomes theirs to take back.
        kept = [
            replace(c, added=tuple(n for n in c.names if n in {*added, *c.added})) for c in kept
        ]
        write_corrections(profile, kept)
    dropped = sorted(added.difference(name for each in kept for name in each.names))
    if profile.name:
        for slip in slips:
            with suppress(TangoraError):  # it had no take, or the user has dropped that
                drop_recordings(profile.name, [slip.take])
    stored = {word.written for word in stored_words(profile.words)}
    for name in stored.intersection(
        dropped, (n for s in slips if not s.is_guests for n in s.added)
    ):
        remove_word(name, speaker=profile.name)
    return dropped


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


def _sounded(name: str, sample: Floats | None, heard: str, model: AcousticModel) -> OwnWord:
    """By its sample or, if no word can be heard in that, by its spelling."""
    word = OwnWord(name, spelled_sounds(name))
    with suppress(TangoraError):
        return word if sample is None else with_sample(word, sample, name, heard, model)
    return word


def _phrase(pieces: Sequence[Piece], mishearing: Mishearing) -> str:
    """The spoken words of a correction, and its neighbours up to the first mark."""
    own = [
        n for n, p in enumerate(pieces) if isinstance(p, Corrected) and p.mishearing == mishearing
    ]
    before = _plain(reversed(pieces[max(own[0] - _NEIGHBOURS, 0) : own[0]]))
    after = _plain(pieces[own[-1] + 1 : own[-1] + 1 + _NEIGHBOURS])
    return " ".join([*reversed(before), *spoken_words(mishearing.said), *after])


def _plain(pieces: Iterable[Piece]) -> list[str]:
    plain = takewhile(lambda piece: len(piece.words) == 1 and is_word(piece), pieces)
    return [piece.words[0].spoken for piece in plain]
