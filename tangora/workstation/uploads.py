"""The samples of an uploaded recording."""

import shutil
import tempfile
from collections.abc import Callable, Generator
from pathlib import Path

from fastapi import UploadFile

from tangora.arrays import Floats
from tangora.audio.reading import SAMPLE_RATE, stream_samples
from tangora.audio.recordings import Recording
from tangora.errors import TangoraError

# A small file can hold a great deal of silence.
LONGEST_UPLOAD_HOURS = 8

_LONGEST_NAME = 80


def uploaded_samples(
    upload: UploadFile, warn: Callable[[str], None]
) -> Generator[Floats, None, None]:
    """In blocks, from a private copy that lasts until the iterator ends or is closed."""
    name, n_samples = repr((upload.filename or "the upload")[:_LONGEST_NAME]), 0
    with tempfile.TemporaryDirectory(prefix="tangora-") as folder:
        path = Path(folder) / "upload"
        with path.open("wb") as copy:
            shutil.copyfileobj(upload.file, copy)

        def renamed(message: object) -> str:
            return str(message).replace(str(path), name)

        try:
            for block in stream_samples(Recording(path), warn=lambda text: warn(renamed(text))):
                n_samples += len(block)
                if n_samples > LONGEST_UPLOAD_HOURS * 3600 * SAMPLE_RATE:
                    raise TangoraError(f"{path}: longer than {LONGEST_UPLOAD_HOURS} hours")
                yield block
        except TangoraError as error:
            raise TangoraError(renamed(error)) from None
