"""Reading a profile through, to find now what would be stumbled on later."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from tangora.audio.reading import stream_samples
from tangora.audio.recordings import Recording
from tangora.errors import TangoraError
from tangora.language.counting.model import NgramModel
from tangora.model import AcousticModel
from tangora.profile.corrections import stored_corrections
from tangora.profile.drafts import DRAFT_ID, Draft
from tangora.profile.lessons import lessons
from tangora.profile.script import stored_states
from tangora.profile.store import Profile
from tangora.profile.waiting import waiting_takes
from tangora.profile.words import stored_words
from tangora.profile.writing import stored_writing
from tangora.storage import read_text

_Reading = Callable[[], object]


def check_for_listening(profile: Profile) -> None:
    """Refuse a profile with which nothing could be recognised."""
    for read in _for_listening(profile):
        read()


def damage_in(profile: Profile) -> list[str]:
    """A line for each file that is missing or cannot be read."""
    damage = []
    for read in (*_for_listening(profile), *_the_rest(profile)):
        try:
            read()
        except TangoraError as error:
            damage.append(str(error))
    return damage


def _for_listening(profile: Profile) -> Iterator[_Reading]:
    for voice in profile.summary().voices:
        yield partial(AcousticModel.load, profile.folder / voice.model)
    yield partial(stored_words, profile.words)
    yield partial(stored_writing, profile)
    yield partial(stored_corrections, profile)
    for lesson in lessons(profile):
        yield lesson.read_documents
        yield partial(NgramModel.load, lesson.language_model)
        yield partial(stored_words, lesson.words)
        yield partial(read_text, lesson.spellings)


def _the_rest(profile: Profile) -> Iterator[_Reading]:
    yield partial(stored_states, profile)
    stored = (profile.recordings / f"{stem}.flac" for stem in profile.summary().takes)
    for sound in (*stored, *waiting_takes(profile)):
        yield partial(_read_take, profile, sound)
    for folder in sorted(profile.drafts.glob("*")):
        if DRAFT_ID.fullmatch(folder.name) and any(folder.glob("[!.]*")):
            yield partial(_read_draft, profile, folder.name)


def _read_take(profile: Profile, sound: Path) -> None:
    def refuse(message: str) -> None:
        raise TangoraError(message)

    try:
        read_text(sound.with_suffix(".txt"))
        for _ in stream_samples(Recording(sound), warn=refuse):
            pass
    except TangoraError as error:
        cure = f'`tangora speakers drop "{profile.name}" {sound.stem}` gives it up'
        raise TangoraError(f"{error}; {cure}") from None


def _read_draft(profile: Profile, id: str) -> None:
    draft = Draft.open(id, profile.name)
    if any(word.end_seconds > word.start_seconds for word in draft.letter.words):
        draft.samples(0, 1)
