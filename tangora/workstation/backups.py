"""The routes that take a speaker out as one file, and bring one in."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from typing import Annotated

from fastapi import APIRouter, Form, Response, UploadFile
from fastapi.responses import StreamingResponse

from tangora.paths import home
from tangora.profile.archives import pack_speaker, unpack_speaker
from tangora.workstation.line import Json
from tangora.workstation.uploads import name_of

router = APIRouter(prefix="/api")

_BLOCK_BYTES = 1 << 20


@router.get("/speakers/{name}/backup")
def back_up(name: str) -> Response:
    """It is made whole first, so that a failure is told. With no name, it cannot be left behind."""
    with ExitStack() as stack:
        file = stack.enter_context(tempfile.TemporaryFile(dir=home()))
        pack_speaker(name, file)
        stack.pop_all()

    def blocks() -> Iterator[bytes]:
        with file:
            file.seek(0)
            while block := file.read(_BLOCK_BYTES):
                yield block

    headers = {"content-length": str(file.tell())}
    return StreamingResponse(blocks(), headers=headers, media_type="application/zip")


@router.post("/backups")
def bring_in(file: UploadFile, name: Annotated[str, Form()] = "") -> Json:
    return {"name": unpack_speaker(file.file, name_of(file), name.strip() or None)}
