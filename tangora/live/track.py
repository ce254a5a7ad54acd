"""A draft's sound on its way to the disk. What is said asleep is stored as silence."""

from io import FileIO
from pathlib import Path

import numpy as np

from tangora.arrays import Floats
from tangora.audio.reading import SAMPLE_RATE
from tangora.profile.drafts import SAMPLE_TYPE
from tangora.storage import writing

# "Wake up" is known only some time after it was said.
_SECONDS_IN_MEMORY = 15


class Track:
    """Appends to `file`, once that has been cut or lengthened to `seconds`."""

    def __init__(self, file: FileIO, path: Path, seconds: float, *, is_asleep: bool) -> None:
        self._file, self._path, self._is_asleep = file, path, is_asleep
        self._end, self._recent = round(seconds * SAMPLE_RATE), bytearray()
        self._silence_from(self._end)

    def append(self, samples: Floats) -> None:
        data = np.clip(samples * (1 << 15), -(1 << 15), (1 << 15) - 1).astype(SAMPLE_TYPE).tobytes()
        del self._recent[: -_SECONDS_IN_MEMORY * SAMPLE_RATE * SAMPLE_TYPE.itemsize]
        self._recent += data
        self._end += len(samples)
        if self._is_asleep:
            self._silence_from(self._end)
        else:
            self._write(data)

    def sleep(self, seconds: float) -> None:
        """As from this time, which has passed."""
        self._is_asleep = True
        self._silence_from(min(round(seconds * SAMPLE_RATE), self._end))

    def wake(self, seconds: float) -> None:
        self._is_asleep = False
        n_bytes = max(self._end - round(seconds * SAMPLE_RATE), 0) * SAMPLE_TYPE.itemsize
        data = self._recent[max(len(self._recent) - n_bytes, 0) :]
        with writing(self._path):
            self._file.truncate(self._end * SAMPLE_TYPE.itemsize - len(data))
        self._write(bytes(data))

    def _silence_from(self, first: int) -> None:
        with writing(self._path):
            for n_samples in first, self._end:
                self._file.truncate(n_samples * SAMPLE_TYPE.itemsize)

    def _write(self, data: bytes) -> None:
        with writing(self._path):
            while data:
                data = data[self._file.write(data) :]
