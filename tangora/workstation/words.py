"""The routes of a speaker's own words."""

from functools import lru_cache

from fastapi import APIRouter
from pydantic import BaseModel

from tangora.lexicon.phones import format_baseform
from tangora.personal.from_corrections import forget_guests_word
from tangora.personal.words import add_word, list_words, remove_word
from tangora.profile.corrections import own_names
from tangora.profile.sounds import Source, stored_sources
from tangora.profile.store import Profile
from tangora.profile.words import OwnWord
from tangora.recognition.entries import sounds_of
from tangora.workstation.line import Json

router = APIRouter(prefix="/api/words")


class NewWord(BaseModel):
    written: str
    sounds_like: str = ""


@router.get("")
def index(speaker: str | None = None) -> list[Json]:
    """A word that a guest's correction brought is in no list, and has no `phones`."""
    profile = Profile.open(speaker)
    sources = stored_sources(profile)
    sounds = {word.written: _sound(word) for word in list_words(speaker)}
    return [
        {"written": written, **sounds.get(written, {}), **vars(sources.get(written, Source()))}
        for written in sorted(own_names(profile), key=str.lower)
    ]


@router.post("")
def add(word: NewWord, speaker: str | None = None) -> Json:
    known = {each.written for each in list_words(speaker)}
    added = add_word(word.written, sounds_like=word.sounds_like.strip() or None, speaker=speaker)
    return {"written": added.written, "is_new": added.written not in known}


@router.delete("", status_code=204)
def remove(written: str, speaker: str | None = None) -> None:
    """Exactly this word, if it is still there."""
    if speaker is None:
        forget_guests_word(written)
    if any(word.written == written for word in list_words(speaker)):
        remove_word(written, speaker=speaker)


@lru_cache(maxsize=100_000)  # a page asks every few seconds, and sounding out a name takes a while
def _sound(word: OwnWord) -> Json:
    is_spelled = set(word.baseforms) <= set(sounds_of(word.written))
    return {"phones": "".join(map(format_baseform, word.baseforms[:1])), "is_spelled": is_spelled}
