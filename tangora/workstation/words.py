"""The routes of a speaker's own words."""

from fastapi import APIRouter
from pydantic import BaseModel

from tangora.lexicon.phones import format_baseform
from tangora.personal.words import add_word, list_words, remove_word
from tangora.workstation.line import Json

router = APIRouter(prefix="/api/words")


class NewWord(BaseModel):
    written: str
    sounds_like: str = ""


@router.get("")
def index(speaker: str | None = None) -> list[Json]:
    return [
        {"written": word.written, "phones": list(map(format_baseform, word.baseforms))}
        for word in list_words(speaker)
    ]


@router.post("", status_code=204)
def add(word: NewWord, speaker: str | None = None) -> None:
    add_word(word.written, sounds_like=word.sounds_like.strip() or None, speaker=speaker)


@router.delete("", status_code=204)
def remove(written: str, speaker: str | None = None) -> None:
    remove_word(written, speaker=speaker)
