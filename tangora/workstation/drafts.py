"""The routes of drafts: dictating into one, editing it and taking it away.

A request names the revision that its page shows, and is refused if the draft has gone beyond it.
Places in the text are counted in code points.
"""

import io
from contextlib import closing
from typing import Annotated, Literal

import soundfile
from fastapi import APIRouter, Depends, Query, Request, Response, UploadFile, WebSocket
from fastapi.responses import JSONResponse
from pydantic import BaseModel

from tangora.audio.reading import SAMPLE_RATE
from tangora.document.letter import Letter
from tangora.document.writers import render
from tangora.editing.history import Selection
from tangora.editing.kinds import without_doubt
from tangora.live.drafting import dictate_into
from tangora.personal.correcting import list_choices, sound_of
from tangora.personal.teaching import Teacher
from tangora.personal.writing import get_locale
from tangora.profile.drafts import Draft, list_headings
from tangora.workstation.line import Json, Line
from tangora.workstation.showing import Showing
from tangora.workstation.uploads import uploaded_samples

router = APIRouter(prefix="/api/drafts")

_DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
_LONGEST_KEPT_SECONDS = 8 * 3600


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


@router.websocket("/{id}/speech")
async def dictate(
    socket: WebSocket,
    id: str,
    speaker: str | None = None,
    revision: int | None = None,
    start: int = 0,
    end: int = 0,
    recording: Annotated[str, Query(max_length=64)] = "",
    kept_from: Annotated[float, Query(ge=0, le=_LONGEST_KEPT_SECONDS)] = 0.0,
    rate: int = SAMPLE_RATE,
) -> None:
    """The client keeps the sound after the second `settled`, to send again if the line breaks."""

    def listen(line: Line) -> Json:
        draft = Draft.open(id, speaker)
        recognizer, showing = socket.app.state.recognizers.of(speaker), Showing(draft)
        at = Selection(start, end) if revision == draft.revision else None
        with dictate_into(
            draft, recognizer, at=at, recording=recording, kept_from_seconds=kept_from
        ) as writer:
            line.send(showing.news() | {"send_from": draft.receipt.settled_length})
            told = None
            for samples in line:
                has_changed = writer.push(samples) is not None
                tentative = writer.tentative.start, writer.tentative.stop
                state = {"tentative": tentative, "settled": draft.receipt.settled_length}
                if has_changed or state != told:
                    line.send(showing.news() | state)
                told = state
            if not line.is_dropped:
                writer.finish()
        return Showing(draft).news()

    line, lines = Line(socket, rate), socket.app.state.lines
    key = id, recording or line
    earlier, lines[key] = lines.get(key), line
    try:
        await line.serve(listen, earlier)
    finally:
        if lines.get(key) is line:
            del lines[key]


@router.post("/{id}/recordings")
def add_recording(
    request: Request,
    draft: Opened,
    file: UploadFile,
    revision: int | None = None,
    start: int = 0,
    end: int = 0,
) -> Response:
    recognizer = request.app.state.recognizers.of(draft.speaker)
    at = Selection(start, end) if revision == draft.revision else None
    warnings: list[str] = []
    with closing(uploaded_samples(file, warnings.append)) as blocks:
        first = next(blocks, None)  # a file that is no recording leaves the draft untouched
        if first is not None:
            with dictate_into(draft, recognizer, at=at, new_paragraph=True) as writer:
                writer.push(first)
                for samples in blocks:
                    writer.push(samples)
    return JSONResponse(Showing(draft).news() | {"warnings": warnings})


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
