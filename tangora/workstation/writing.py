"""The routes of a speaker's house style: their locale, and their replacements and templates."""

from fastapi import APIRouter
from pydantic import BaseModel

from tangora.personal.writing import (
    add_replacement,
    get_locale,
    list_replacements,
    remove_replacement,
    set_locale,
)
from tangora.workstation.line import Json

router = APIRouter(prefix="/api/writing")


class Replacement(BaseModel):
    phrase: str
    text: str


@router.get("")
def show(speaker: str | None = None) -> Json:
    return {"locale": get_locale(speaker), "replacements": [*list_replacements(speaker).items()]}


@router.put("/locale", status_code=204)
def choose_locale(locale: str, speaker: str | None = None) -> None:
    set_locale(locale, speaker=speaker)


@router.post("/replacements")
def add(replacement: Replacement, speaker: str | None = None) -> Json:
    return {"phrase": add_replacement(replacement.phrase, replacement.text, speaker=speaker)}


@router.delete("/replacements", status_code=204)
def remove(phrase: str, speaker: str | None = None) -> None:
    if phrase in list_replacements(speaker):
        remove_replacement(phrase, speaker=speaker)
