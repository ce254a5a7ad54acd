"""The routes of speakers: reading the script, training on it, listing and removing them."""

import threading
from dataclasses import asdict

from fastapi import APIRouter, Request, WebSocket

from tangora.audio.levels import Endpointer
from tangora.audio.reading import SAMPLE_RATE
from tangora.errors import TangoraError
from tangora.personal.script_reading import ScriptReading, count_waiting_takes
from tangora.personal.speakers import (
    describe_speaker,
    list_speakers,
    list_unfinished_speakers,
    remove_speaker,
)
from tangora.profile.store import Profile
from tangora.workstation.guard import LARGEST_UPLOAD_MEGABYTES
from tangora.workstation.line import Json, Line
from tangora.workstation.training import Training

router = APIRouter(prefix="/api/speakers")

_starting = threading.Lock()


@router.get("")
def index(request: Request) -> Json:
    return {
        "speakers": list(map(_described, list_speakers())),
        "unfinished": list_unfinished_speakers(),
        "default": request.app.state.recognizers.default_speaker,
        "largest_upload_megabytes": LARGEST_UPLOAD_MEGABYTES,
    }


@router.delete("/{name}", status_code=204)
def remove(request: Request, name: str) -> None:
    remove_speaker(name)
    request.app.state.trainings.pop(Profile.at(name).name, None)


@router.get("/{name}/script")
def script(name: str) -> Json:
    reading = ScriptReading(name)
    return {"name": reading.name, "sentences": reading.sentences} | _progress(reading, 0)


@router.post("/{name}/script/{number}/skip")
def skip(name: str, number: int) -> Json:
    reading = ScriptReading(name)
    reading.skip(number)
    return _progress(reading, number)


@router.websocket("/{name}/script/{number}/speech")
async def record(socket: WebSocket, name: str, number: int, rate: int = SAMPLE_RATE) -> None:
    """One take, which ends at a pause or when the client says so."""

    def listen(line: Line) -> Json:
        reading, take = ScriptReading(name), Endpointer()
        if not any(map(take.push, line)) and line.is_dropped:
            return {}  # half a sentence must not replace a good take
        verdict = reading.submit(number, take.samples)
        return _progress(reading, number) | {"problem": verdict.problem, "message": str(verdict)}

    await Line(socket, rate).serve(listen)


@router.post("/{name}/training")
def train(request: Request, name: str) -> Json:
    trainings: dict[str, Training] = request.app.state.trainings
    name = str(Profile.at(name).name)
    with _starting:
        if name not in trainings or not trainings[name].is_running:
            trainings[name] = Training(name)
    return trainings[name].status


@router.get("/{name}/training")
def training(request: Request, name: str) -> Json:
    latest: Training | None = request.app.state.trainings.get(Profile.at(name).name)
    return latest.status if latest else {"state": "none"}


def _described(name: str) -> Json:
    try:
        facts = asdict(describe_speaker(name))
    except TangoraError as error:  # one damaged profile must not hide the others
        return {"name": name, "problem": str(error)}
    del facts["folder"]
    return facts | {"n_waiting": count_waiting_takes(name)}


def _progress(reading: ScriptReading, number: int) -> Json:
    return {
        "states": reading.states(),
        "next": reading.next_number(number),
        "n_waiting": count_waiting_takes(reading.name),
    }
