"""The samples of an uploaded recording."""

from collections.abc import Callable, Generator
from io import FileIO
from pathlib import Path

from fastapi import UploadFile

from tangora.arrays import Floats
from tangora.audio.reading import SAMPLE_RATE, stream_samples
from tangora.audio.recordings import Recording
from tangora.errors import TangoraError

# A small file can hold a great deal of silence.
LONGEST_UPLOAD_HOURS = 8

_LONGEST_NAME = 80


def name_of(upload: UploadFile) -> str:
    """For messages."""
    return repr((upload.filename or "the upload")[:_LONGEST_NAME])


def uploaded_samples(
    upload: UploadFile, warn: Callable[[str], None]
) -> Generator[Floats, None, None]:
    """In blocks, from the server's own spool: a file with no name, which ends with the process."""
    name, n_samples = name_of(upload), 0
    descriptor = upload.file.fileno()  # which moves a small upload out of memory
    upload.file.flush()
    file = FileIO(descriptor, closefd=False)
    file.seek(0)
    for block in stream_samples(Recording(Path(name)), warn=warn, file=file):
        n_samples += len(block)
        if n_samples > LONGEST_UPLOAD_HOURS * 3600 * SAMPLE_RATE:
            raise TangoraError(f"{name}: longer than {LONGEST_UPLOAD_HOURS} hours")
        yield block
