"""Sound as it happens, from a microphone or a pipe.

Iterating gives blocks of 16 kHz mono samples. `stop` may be called from a signal handler or another
thread; the blocks then end once all that has arrived has been given.
"""

import io
import queue
import threading
from collections.abc import Iterator
from typing import Any, BinaryIO

import numpy as np

from tangora.arrays import Floats
from tangora.audio.converting import SAMPLE_RATE, Converter
from tangora.audio.pcm import stream_bytes
from tangora.audio.reading import log_warning
from tangora.errors import CutOffError, TangoraError

_BLOCK_SECONDS = 0.03
_PATIENCE_SECONDS = 0.2
_MOST_QUEUED = 4
# After a stop: enough to empty the queue and the pipe, but not a long file on standard input.
_LAST_BLOCKS = _MOST_QUEUED + 4


class Pipe:
    """WAV, or bare 16-bit little-endian PCM at `rate`, such as a recorder's standard output."""

    def __init__(self, file: BinaryIO, rate: int = SAMPLE_RATE, n_channels: int = 1) -> None:
        # A buffered reader waits for whole blocks, and holds a lock that Python needs to exit.
        read = file.raw.read if isinstance(file, io.BufferedReader) else file.read
        self._blocks = stream_bytes(lambda n_bytes: read(n_bytes) or b"", rate, n_channels)
        self._arrived: queue.Queue[Floats | Exception | None] = queue.Queue(_MOST_QUEUED)
        self._stopped = False

    def stop(self) -> None:
        self._stopped = True

    def __iter__(self) -> Iterator[Floats]:
        threading.Thread(target=self._read, daemon=True).start()
        n_since_stop = 0
        while n_since_stop < _LAST_BLOCKS:
            stopped = self._stopped
            try:
                block = self._arrived.get(timeout=_PATIENCE_SECONDS)
            except queue.Empty:
                if stopped:
                    return
                continue
            if isinstance(block, CutOffError) and not self._stopped:  # Ctrl-C stops a recorder too
                log_warning("the input is cut off: it ended before the length in its header")
            if block is None or isinstance(block, CutOffError):
                return
            if isinstance(block, Exception):
                raise block
            n_since_stop += stopped
            yield block

    def _read(self) -> None:
        try:
            for block in self._blocks:
                self._arrived.put(block)
        except Exception as error:  # raised again in the thread that iterates
            self._arrived.put(error)
        else:
            self._arrived.put(None)


class Microphone:
    """An input device, by number or by part of its name; by default, the system's.

    It is open only while it is iterated. `n_overflows` counts the times that the system lost sound.
    """

    def __init__(self, device: int | str | None = None) -> None:
        self._library = _sounddevice()
        self._device = int(device) if isinstance(device, str) and device.isdecimal() else device
        try:
            facts = self._library.query_devices(self._device, "input")
        except (ValueError, self._library.PortAudioError):
            problem = "no microphone was found"
            if names := "; ".join(f"{n}: {name}" for n, name in list_microphones().items()):
                problem = f"choose one microphone with --device ({names})"
            raise TangoraError(problem) from None
        self.name: str = facts["name"]
        self._rate = round(facts["default_samplerate"])
        self._stopped = False
        self.n_overflows = 0

    def stop(self) -> None:
        self._stopped = True

    def __iter__(self) -> Iterator[Floats]:
        arrived: queue.SimpleQueue[Floats] = queue.SimpleQueue()
        converter = Converter(self._rate)

        def receive(block: Floats, n_frames: int, time: object, status: Any) -> None:
            self.n_overflows += bool(status.input_overflow)
            arrived.put(block.copy())

        def backlog() -> Floats:
            """All that waits, in one block, which is the quickest way to catch up."""
            blocks = [arrived.get() for _ in range(arrived.qsize())]
            return np.concatenate([np.empty((0, 1), np.float32), *blocks])

        try:
            with self._library.InputStream(
                device=self._device,
                samplerate=self._rate,
                channels=1,
                dtype="float32",
                blocksize=round(self._rate * _BLOCK_SECONDS),
                callback=receive,
            ) as stream:
                while not self._stopped:
                    try:
                        block = arrived.get(timeout=_PATIENCE_SECONDS)
                    except queue.Empty:
                        if not stream.active:
                            raise TangoraError(f"{self.name}: the microphone is gone") from None
                    else:
                        yield converter.push(np.concatenate([block, backlog()]))
        except self._library.PortAudioError as error:
            raise TangoraError(f"{self.name}: cannot record: {error}") from None
        finally:
            self._stopped = False
        yield np.concatenate([converter.push(backlog()), converter.finish()])


def list_microphones() -> dict[int, str]:
    """The names of the input devices, by their numbers."""
    devices = enumerate(_sounddevice().query_devices())
    return {number: device["name"] for number, device in devices if device["max_input_channels"]}


def _sounddevice() -> Any:
    try:
        import sounddevice
    except ImportError:
        raise TangoraError(
            "the microphone needs sounddevice; in tangora's folder, run: "
            "pip install '.[microphone]'"
        ) from None
    except OSError:
        raise TangoraError(
            "the microphone needs the PortAudio library; on Debian or Ubuntu, run: "
            "sudo apt install libportaudio2"
        ) from None
    return sounddevice
