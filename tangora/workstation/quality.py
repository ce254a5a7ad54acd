"""The routes by which the page offers quality `best`, and downloads it when it is asked to."""

from fastapi import APIRouter, Request

from tangora.personal.models import download_models
from tangora.progress import Progress
from tangora.whisper.files import DOWNLOAD_MEGABYTES, has_best
from tangora.workstation.line import Json

router = APIRouter(prefix="/api/best")

_JOB = "download"


@router.get("")
def status(request: Request) -> Json:
    is_offered = not has_best() and request.app.state.recognizers.quality is None
    facts = {"is_offered": is_offered, "megabytes": DOWNLOAD_MEGABYTES}
    return {**facts, **request.app.state.jobs.status(_JOB)}


@router.post("")
def download(request: Request) -> Json:
    def work(progress: Progress) -> Json:
        download_models(progress=progress)
        return {}

    request.app.state.jobs.start(_JOB, work)
    return status(request)
