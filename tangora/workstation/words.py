"""The routes of a speaker's own words."""

from fastapi import APIRouter
from pydantic import BaseModel

from tangora.lexicon.phones import format_baseform
from tangora.personal.teaching import forget_guests_word
from tangora.personal.words import add_word, list_words, remove_word
from tangora.profile.corrections import own_names
from tangora.profile.sounds import Source, stored_sources
from tangora.profile.store import Profile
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
    phones = {word.written: list(map(format_baseform, word.baseforms[:1])) for word in list_words(speaker)}
    return [
        {"written": written, "phones": phones.get(written), **vars(sources.get(written, Source()))}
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
