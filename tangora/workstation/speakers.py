"""The routes of speakers: who there is, what is stored of each, and adding and removing them."""

from contextlib import suppress
from dataclasses import asdict

from fastapi import APIRouter, HTTPException, Request, Response
from pydantic import BaseModel

from tangora.errors import TangoraError
from tangora.personal.recordings import drop_recordings, list_recordings
from tangora.personal.script_reading import ScriptReading, count_waiting_takes
from tangora.personal.speakers import (
    describe_speaker,
    list_speakers,
    list_unfinished_speakers,
    remove_speaker,
)
from tangora.personal.writing import get_locale, set_locale
from tangora.profile.drafts import list_drafts
from tangora.profile.store import Profile
from tangora.workstation.guard import LARGEST_UPLOAD_MEGABYTES
from tangora.workstation.line import Json
from tangora.workstation.wording import for_page

router = APIRouter(prefix="/api/speakers")


class Newcomer(BaseModel):
    name: str


@router.get("")
def index(request: Request) -> Json:
    """Every page asks for this every few seconds, so it reads little."""
    trained, is_running = list_speakers(), request.app.state.jobs.is_running
    return {
        "speakers": [
            {
                "name": name,
                "is_trained": name in trained,
                "is_training": is_running(Profile.at(name)),
            }
            for name in sorted([*trained, *list_unfinished_speakers()], key=str.lower)
        ],
        "default": request.app.state.recognizers.default_speaker,
        "largest_upload_megabytes": LARGEST_UPLOAD_MEGABYTES,
    }


@router.post("")
def begin(newcomer: Newcomer) -> Json:
    """A name that is taken is answered with its owner's way of writing it, and nothing is done."""
    reading = ScriptReading(" ".join(newcomer.name.split()))
    if not (is_taken := Profile.at(reading.name).is_begun):
        reading.begin()
        set_locale(get_locale(reading.name), speaker=reading.name)  # so that it goes with a backup
    return {"name": reading.name, "is_taken": is_taken}


@router.get("/{name}")
def show(name: str) -> Json:
    try:
        facts = asdict(describe_speaker(name))
    except TangoraError as error:  # a damaged speaker is still shown, and can be deleted
        return {"name": name, "problem": for_page(error)}
    n_bytes = 0
    for path in facts.pop("folder").rglob("[!.]*"):
        with suppress(FileNotFoundError):  # a training or a deletion has just taken it
            n_bytes += path.stat().st_size if path.is_file() else 0
    return facts | {
        "n_waiting": count_waiting_takes(name),
        "n_drafts": len(list_drafts(name)),
        "n_bytes": n_bytes,
    }


@router.delete("/{name}", status_code=204)
def remove(request: Request, name: str) -> None:
    request.app.state.jobs.forget(Profile.at(name))
    remove_speaker(name)


@router.get("/{name}/recordings")
def recordings(name: str) -> list[Json]:
    shown = "id", "seconds", "text", "is_doubtful", "is_waiting"
    return [{fact: getattr(each, fact) for fact in shown} for each in list_recordings(name)]


@router.get("/{name}/recordings/{id}")
def sound(name: str, id: str) -> Response:
    for recording in list_recordings(name):
        if recording.id == id:
            return Response(recording.path.read_bytes(), media_type="audio/flac")
    raise HTTPException(404, "this recording has been dropped")


@router.delete("/{name}/recordings/{id}", status_code=204)
def drop(name: str, id: str) -> None:
    if any(recording.id == id for recording in list_recordings(name)):
        drop_recordings(name, [id])
