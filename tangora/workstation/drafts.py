"""The routes of drafts: listing them, editing one and taking it away.

A request names the revision that its page shows, and is refused if the draft has gone beyond it.
Places in the text are counted in code points.
"""

import io
from typing import Annotated, Literal

import soundfile
from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel

from tangora.audio.reading import SAMPLE_RATE
from tangora.document.letter import Letter
from tangora.document.writers import render
from tangora.editing.kinds import without_doubt
from tangora.personal.correcting import list_choices, sound_of
from tangora.personal.from_corrections import Teacher
from tangora.personal.writing import get_locale
from tangora.profile.drafts import Draft, list_headings
from tangora.workstation.line import Json
from tangora.workstation.showing import Showing

router = APIRouter(prefix="/api/drafts")

_DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"


def _as_seen(id: str, speaker: str | None = None, revision: int | None = None) -> Draft:
    draft = Draft.open(id, speaker)
    draft.require(revision)
    return draft


def _with_choice(draft: Annotated[Draft, Depends(_as_seen)], start: int, end: int) -> Draft:
    draft.editor.select(start, end)
    return draft


Opened = Annotated[Draft, Depends(Draft.open)]
Seen = Annotated[Draft, Depends(_as_seen)]
Chosen = Annotated[Draft, Depends(_with_choice)]


class Change(BaseModel):
    """One of the editor's actions, and the selection that it acts on."""

    action: Literal["type", "delete", "correct", "undo", "redo"]
    start: int = 0
    end: int = 0
    text: str = ""
    was_said: bool = True


# A JSONResponse spares FastAPI a walk through every piece, which is felt in a long draft.
@router.get("")
def index(speaker: str | None = None) -> Response:
    return JSONResponse([heading._asdict() for heading in list_headings(speaker)])


@router.post("")
def begin(speaker: str | None = None) -> Json:
    return Showing(Draft.new(speaker)).news()


@router.get("/{id}")
def show(draft: Opened, revision: int | None = None) -> Response:
    """There is no content for a page that has the latest revision."""
    if revision == draft.revision:
        return Response(status_code=204)
    return JSONResponse(Showing(draft).news())


@router.delete("/{id}", status_code=204)
def remove(id: str, speaker: str | None = None) -> None:
    Draft(id, speaker).remove()  # unopened, so that a damaged one can go too


@router.post("/{id}/edits")
def edit(request: Request, draft: Opened, revision: int, change: Change) -> Response:
    with draft.editing(revision):
        editor, showing = draft.editor, Showing(draft, is_known=True)
        teacher = Teacher(draft, lambda: request.app.state.recognizers.of(draft.speaker))
        editor.select(change.start, change.end)
        if change.action == "type":
            editor.type(change.text)
        elif change.action == "correct":
            editor.correct(change.text, was_said=change.was_said)
        else:
            getattr(editor, change.action)()
        draft.save()
    return JSONResponse(showing.news() | vars(teacher.catch_up()))


@router.get("/{id}/sound")
def sound(draft: Chosen) -> Response:
    content, chosen = io.BytesIO(), draft.editor.chosen
    samples = sound_of(draft, chosen.start, chosen.stop - 1)
    soundfile.write(content, samples, SAMPLE_RATE, "PCM_16", format="WAV")
    return Response(content.getvalue(), media_type="audio/wav")


@router.get("/{id}/choices")
def choices(request: Request, draft: Chosen) -> list[str]:
    recognizer, chosen = request.app.state.recognizers.of(draft.speaker), draft.editor.chosen
    return list_choices(draft, chosen.start, chosen.stop - 1, recognizer)


@router.get("/{id}/letter.{extension}")
def download(draft: Seen, extension: Literal["txt", "docx"]) -> Response:
    """The page is where a letter is proofread, so the file has no highlights."""
    pieces = tuple(map(without_doubt, draft.letter.pieces))
    sure = Letter(pieces=pieces, locale=get_locale(draft.speaker))
    format, kind = ("text", "text/plain") if extension == "txt" else ("docx", _DOCX)
    return Response(render(sure, format, draft.title), media_type=kind)
