"""The routes of enrolment: reading the script, and training on it."""

from fastapi import APIRouter, Request, WebSocket

from tangora.audio.levels import Endpointer
from tangora.audio.reading import SAMPLE_RATE
from tangora.personal.enrolling import enroll
from tangora.personal.recordings import list_recordings
from tangora.personal.script_reading import ScriptReading
from tangora.personal.speakers import describe_speaker
from tangora.personal.voice_training import LEAST_SECONDS
from tangora.profile.store import Profile
from tangora.progress import Progress
from tangora.workstation.jobs import Jobs
from tangora.workstation.line import Json, Line

router = APIRouter(prefix="/api/speakers/{name}")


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
    def work(progress: Progress) -> Json:
        report = enroll(name, progress=progress)
        return {
            "n_words": report.before.n_words,
            "errors_before": report.before.n_errors,
            "errors_after": report.after.n_errors,
            "n_rejected": len(report.rejected),
            "n_doubtful": len(report.doubtful),
            "kept_starter": report.kept_starter,
        }

    jobs: Jobs = request.app.state.jobs
    return jobs.start(Profile.find(name), work)


@router.get("/training")
def training(request: Request, name: str) -> Json:
    jobs: Jobs = request.app.state.jobs
    return jobs.status(Profile.find(name))


@router.delete("/training", status_code=204)
def cancel(request: Request, name: str) -> None:
    request.app.state.jobs.cancel(Profile.at(name))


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
