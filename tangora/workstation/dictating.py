"""The routes that bring speech to a draft, from the microphone or from a file.

It goes over the selection if the page has the latest revision, and otherwise at the end.
"""

from contextlib import closing
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response, UploadFile, WebSocket
from fastapi.responses import JSONResponse
from pydantic import BaseModel

from tangora.audio.reading import SAMPLE_RATE
from tangora.editing.history import Selection
from tangora.live.drafting import LONGEST_DRAFT_HOURS, DraftWriter, dictate_into
from tangora.profile.drafts import Draft
from tangora.workstation.line import Json, Line
from tangora.workstation.showing import Showing
from tangora.workstation.uploads import uploaded_samples

router = APIRouter(prefix="/api/drafts/{id}")


class Place(BaseModel):
    revision: int | None = None
    start: int = 0
    end: int = 0

    def within(self, draft: Draft) -> Selection | None:
        return Selection(self.start, self.end) if self.revision == draft.revision else None


@router.websocket("/speech")
async def dictate(
    socket: WebSocket,
    id: str,
    place: Annotated[Place, Depends()],
    speaker: str | None = None,
    recording: Annotated[str, Query(max_length=64)] = "",
    kept_from: Annotated[float, Query(ge=0, le=LONGEST_DRAFT_HOURS * 3600)] = 0.0,
    rate: int = SAMPLE_RATE,
    asleep: bool = False,
) -> None:
    """The client keeps the sound after the second `settled`, to send again if the line breaks."""

    def listen(line: Line) -> Json:
        draft = Draft.open(id, speaker)
        recognizer, showing = socket.app.state.recognizers.of(speaker), Showing(draft)
        with dictate_into(
            draft,
            recognizer,
            at=place.within(draft),
            recording=recording,
            kept_from_seconds=kept_from,
            asleep=asleep,
            on_page=True,
        ) as writer:
            line.send(showing.news() | {"send_from": draft.receipt.settled_length})
            told = None
            for samples in line:
                has_changed = writer.push(samples) is not None
                tentative = writer.tentative.start, writer.tentative.stop
                state = {"tentative": tentative, "settled": draft.receipt.settled_length}
                if has_changed or writer.notices or state != told:
                    line.send(showing.news() | state | _obeyed(writer))
                told = state
            if not line.is_dropped:
                writer.finish()
        return Showing(draft).news() | _obeyed(writer)

    line, lines = Line(socket, rate), socket.app.state.lines
    key = id, recording or line
    earlier, lines[key] = lines.get(key), line
    try:
        await line.serve(listen, earlier)
    finally:
        if lines.get(key) is line:
            del lines[key]


@router.post("/recordings")
def add_recording(
    request: Request,
    draft: Annotated[Draft, Depends(Draft.open)],
    file: UploadFile,
    place: Annotated[Place, Depends()],
) -> Response:
    recognizer = request.app.state.recognizers.of(draft.speaker)
    warnings: list[str] = []
    with closing(uploaded_samples(file, warnings.append)) as blocks:
        first = next(blocks, None)  # a file that is no recording leaves the draft untouched
        if first is not None:
            at = place.within(draft)
            with dictate_into(draft, recognizer, at=at, new_paragraph=True) as writer:
                writer.push(first)
                for samples in blocks:
                    writer.push(samples)
    return JSONResponse(Showing(draft).news() | {"warnings": warnings})


def _obeyed(writer: DraftWriter) -> Json:
    return {"notices": [notice._asdict() for notice in writer.notices], **vars(writer.taught)}
