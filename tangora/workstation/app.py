"""The routes, the page and the guard, put together."""

import mimetypes
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp

from tangora.errors import TangoraError
from tangora.profile.drafts import OutdatedError
from tangora.workstation import (
    backups,
    dictating,
    drafts,
    enrolling,
    quality,
    speakers,
    transcriptions,
    words,
    writing,
)
from tangora.workstation.guard import Guard, refusal
from tangora.workstation.jobs import Jobs
from tangora.workstation.recognizers import Recognizers
from tangora.workstation.wording import for_page

_ROUTES = backups, dictating, drafts, enrolling, quality, speakers, transcriptions, words, writing


def make_app(recognizers: Recognizers, *, token: str, is_local: bool) -> ASGIApp:
    # FastAPI's pages of documentation load scripts from outside, and its traces could be exported.
    app = FastAPI(
        openapi_url=None,
        telemetry={"auto_configure": False, "tracing": False, "metrics": False, "logs": False},
    )
    app.state.recognizers, app.state.jobs, app.state.lines = recognizers, Jobs(), {}
    for routes in _ROUTES:
        app.include_router(routes.router)
    for kind in TangoraError, OSError, HTTPException, RequestValidationError:
        app.add_exception_handler(kind, _explain)
    # Windows may have these registered as plain text, which a browser will not run.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/", StaticFiles(directory=Path(__file__).parent / "static", html=True))
    return Guard(app, token=token, is_local=is_local)


def _explain(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return refusal(error.status_code, error.detail)
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        return refusal(400, f"{first['loc'][-1]}: {first['msg']}")
    status = 409 if isinstance(error, OutdatedError) else 500 if isinstance(error, OSError) else 400
    is_for_page = request.url.path.startswith("/api/")
    return refusal(status, for_page(error) if is_for_page else str(error))
