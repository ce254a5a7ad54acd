"""The routes of drafts: dictating into one, correcting it and taking it away."""

import io
import math
from contextlib import closing
from dataclasses import replace
from typing import Annotated, Literal

import soundfile
from fastapi import APIRouter, Depends, Request, Response, UploadFile, WebSocket
from pydantic import BaseModel

from tangora.audio.reading import SAMPLE_RATE
from tangora.document.letter import Letter
from tangora.document.writers import render
from tangora.errors import TangoraError
from tangora.live.drafting import dictate_into
from tangora.personal.correcting import correct, list_choices, sound_of
from tangora.profile.drafts import Draft, list_drafts
from tangora.workstation.line import Json, Line
from tangora.workstation.uploads import uploaded_samples

router = APIRouter(prefix="/api/drafts")

Opened = Annotated[Draft, Depends(Draft.open)]

_DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"


class Change(BaseModel):
    """The arguments of `correct`, and the revision of the draft that the user was looking at."""

    revision: int
    first: int
    last: int
    text: str
    space_before: str | None = None
    learn: bool = True


@router.get("")
def index(speaker: str | None = None) -> list[Json]:
    return [_heading(id, speaker) for id in list_drafts(speaker)]


@router.post("")
def begin(speaker: str | None = None) -> Json:
    return _shown(Draft.new(speaker))


@router.get("/{id}")
def show(draft: Opened) -> Json:
    return _shown(draft)


@router.delete("/{id}", status_code=204)
def remove(id: str, speaker: str | None = None) -> None:
    Draft(id, speaker).remove()  # unopened, so that a damaged one can go too


@router.websocket("/{id}/speech")
async def dictate(
    socket: WebSocket, id: str, speaker: str | None = None, rate: int = SAMPLE_RATE
) -> None:
    """Each message replaces the pieces from the place `from` on."""

    def listen(line: Line) -> Json:
        draft = Draft.open(id, speaker)
        with dictate_into(draft, socket.app.state.recognizers.of(speaker)) as writer:
            line.send(_shown(draft))
            for samples in line:
                if (first := writer.push(samples)) is not None:
                    line.send(_shown(draft, first, writer.tentative_after_seconds))
        return _shown(draft)

    await Line(socket, rate).serve(listen)


@router.post("/{id}/recordings")
def add_recording(request: Request, draft: Opened, file: UploadFile) -> Json:
    recognizer = request.app.state.recognizers.of(draft.speaker)
    warnings: list[str] = []
    with closing(uploaded_samples(file, warnings.append)) as blocks:
        first = next(blocks, None)  # a file that is no recording leaves the draft untouched
        if first is not None:
            with dictate_into(draft, recognizer) as writer:
                writer.push(first)
                for samples in blocks:
                    writer.push(samples)
    return _shown(draft) | {"warnings": warnings}


@router.get("/{id}/sound")
def sound(draft: Opened, first: int, last: int) -> Response:
    content = io.BytesIO()
    soundfile.write(content, sound_of(draft, first, last), SAMPLE_RATE, "PCM_16", format="WAV")
    return Response(content.getvalue(), media_type="audio/wav")


@router.get("/{id}/choices")
def choices(draft: Opened, first: int, last: int) -> list[str]:
    return list_choices(draft, first, last)


@router.post("/{id}/corrections")
def change(draft: Opened, body: Change) -> Json:
    draft.revision = body.revision
    taught = correct(
        draft, body.first, body.last, body.text, space_before=body.space_before, learn=body.learn
    )
    return _shown(draft) | vars(taught)


@router.get("/{id}/letter.{extension}")
def download(draft: Opened, extension: Literal["txt", "docx"]) -> Response:
    """The page is where a letter is proofread, so the file has no highlights."""
    sure = (
        replace(piece, words=tuple(replace(word, confidence=1.0) for word in piece.words))
        for piece in draft.pieces
    )
    format, kind = ("text", "text/plain") if extension == "txt" else ("docx", _DOCX)
    content = render(Letter(pieces=tuple(sure)), format, draft.title)
    disposition = f'attachment; filename="letter-{draft.id[:15]}.{extension}"'
    return Response(content, media_type=kind, headers={"content-disposition": disposition})


def _heading(id: str, speaker: str | None) -> Json:
    try:
        draft = Draft.open(id, speaker)
    except TangoraError:  # one damaged draft must not hide the others
        return {"id": id, "title": "Unreadable draft", "saved_at": None}
    return {"id": id, "title": draft.title, "saved_at": draft.saved_at}


def _shown(draft: Draft, first: int = 0, tentative_after_seconds: float = math.inf) -> Json:
    pieces = [
        {
            "text": piece.text,
            "space_before": piece.space_before,
            "spoken": " ".join(word.spoken for word in piece.words),
            "end": round(piece.end_seconds, 2),
            "doubtful": piece.is_doubtful,
            "tentative": piece.end_seconds > tentative_after_seconds,
        }
        for piece in draft.pieces[first:]
    ]
    return {"id": draft.id, "revision": draft.revision, "from": first, "pieces": pieces}
