"""Opening the microphone as soon as it is asked for, however busy the recognizer is."""

import threading
from collections.abc import Callable, Iterator
from queue import Empty, SimpleQueue

import numpy as np

from tangora.arrays import Floats
from tangora.audio.sources import Microphone
from tangora.desktop.cues import Cues
from tangora.desktop.switch import Switch
from tangora.errors import TangoraError

_SECONDS_BETWEEN_LOOKS = 0.1

# The blocks of one recording, and then None.
_Tape = SimpleQueue[Floats | None]


class Recorder:
    """Records on a thread of its own whenever the switch is on, until it `is_stopping`."""

    def __init__(
        self, microphone: Microphone, switch: Switch, cues: Cues, is_stopping: Callable[[], bool]
    ) -> None:
        self._microphone, self._switch, self._cues = microphone, switch, cues
        self._is_stopping = is_stopping
        self._tapes: SimpleQueue[_Tape] = SimpleQueue()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def recordings(self, meanwhile: Callable[[], None]) -> Iterator[Iterator[Floats]]:
        """Each as its blocks, which may still be arriving. Between them, it calls `meanwhile`."""
        while self._thread.is_alive() or not self._tapes.empty():
            meanwhile()
            try:
                tape = self._tapes.get(timeout=_SECONDS_BETWEEN_LOOKS)
            except Empty:
                continue
            yield _blocks(tape)

    def _run(self) -> None:
        while not self._is_stopping():
            if self._switch.wait(_SECONDS_BETWEEN_LOOKS):
                try:
                    self._record()
                except TangoraError as problem:  # it may be plugged in again
                    self._switch.turn(on=False)
                    self._cues.say(str(problem))

    def _record(self) -> None:
        tape, has_begun, has_ended = _Tape(), False, False
        try:
            for samples in self._microphone:
                if not has_begun:
                    has_begun = True
                    self._cues.announce(is_listening=True)
                    self._tapes.put(tape)
                tape.put(samples)
                # Only once, since a stop after the last block would end the next recording.
                if not has_ended and (has_ended := self._is_stopping() or not self._switch.wait()):
                    self._microphone.stop()
        finally:
            tape.put(None)
            if has_begun:
                self._cues.announce(is_listening=False)


def _blocks(tape: _Tape) -> Iterator[Floats]:
    """All that waits is one block, which is the quickest way to catch up."""
    while True:
        waiting = [tape.get(), *(tape.get() for _ in range(tape.qsize()))]
        if blocks := [samples for samples in waiting if samples is not None]:
            yield np.concatenate(blocks)
        if waiting[-1] is None:
            return
