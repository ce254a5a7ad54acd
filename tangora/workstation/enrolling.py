"""The routes of enrolment: reading the script, and training on it."""

import threading

from fastapi import APIRouter, Request, WebSocket

from tangora.audio.levels import Endpointer
from tangora.audio.reading import SAMPLE_RATE
from tangora.personal.enrolment import LEAST_SECONDS
from tangora.personal.recordings import list_recordings
from tangora.personal.script_reading import ScriptReading
from tangora.personal.speakers import describe_speaker
from tangora.profile.store import Profile
from tangora.workstation.line import Json, Line
from tangora.workstation.training import Training

router = APIRouter(prefix="/api/speakers/{name}")

_starting = threading.Lock()


@router.get("/script")
def script(name: str) -> Json:
    reading = _reading(name)
    return {"sentences": reading.sentences, "least_seconds": LEAST_SECONDS} | _progress(reading)


@router.post("/script/{number}/skip")
def skip(name: str, number: int) -> Json:
    reading = _reading(name)
    reading.skip(number)
    return _progress(reading)


@router.websocket("/script/{number}/speech")
async def record(socket: WebSocket, name: str, number: int, rate: int = SAMPLE_RATE) -> None:
    """One take, which ends at a pause or when the client says so."""

    def listen(line: Line) -> Json:
        reading, take = _reading(name), Endpointer()
        line.send({"send_from": 0})
        if not any(map(take.push, line)) and line.is_dropped:
            return {}  # half a sentence must not replace a good take
        Profile.find(name)  # nor may a take bring back someone who was deleted meanwhile
        verdict = reading.submit(number, take.samples)
        return _progress(reading) | {"problem": verdict.problem, "message": str(verdict)}

    await Line(socket, rate).serve(listen)


@router.post("/training")
def train(request: Request, name: str) -> Json:
    trainings: dict[Profile, Training] = request.app.state.trainings
    profile = Profile.find(name)
    with _starting:
        if profile not in trainings or not trainings[profile].is_running:
            trainings[profile] = Training(name)
    return trainings[profile].status


@router.get("/training")
def training(request: Request, name: str) -> Json:
    latest: Training | None = request.app.state.trainings.get(Profile.find(name))
    return latest.status if latest else {"state": "none"}


@router.delete("/training", status_code=204)
def cancel(request: Request, name: str) -> None:
    if latest := request.app.state.trainings.get(Profile.at(name)):
        latest.cancel()


def _reading(name: str) -> ScriptReading:
    Profile.find(name)
    return ScriptReading(name)


def _progress(reading: ScriptReading) -> Json:
    recordings, voices = list_recordings(reading.name), describe_speaker(reading.name).voices
    return {
        "states": reading.states(),
        "seconds": sum(recording.seconds or 0 for recording in recordings),
        "n_waiting": sum(recording.is_waiting for recording in recordings),
        "is_outdated": any(voice.is_in_use and voice.is_outdated for voice in voices),
    }
