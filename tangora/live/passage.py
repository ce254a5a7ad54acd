"""Dictation that has no draft, but whose corrections still teach."""

import secrets
from collections import deque

import numpy as np
from numpy.typing import NDArray

from tangora.arrays import Floats
from tangora.audio.reading import SAMPLE_RATE
from tangora.document.letter import Piece
from tangora.editing.voice.scribe import Heard, Scribe
from tangora.live.hearing import Hearing
from tangora.personal.from_corrections import Teacher
from tangora.recognition.recognizer import Recognizer

_SECONDS_KEPT = 180
_MARGIN_SECONDS = 0.1


class Passage:
    """Stands in for a draft before a `Teacher`. Its last minutes of sound are only in memory."""

    def __init__(self, scribe: Scribe, recognizer: Recognizer) -> None:
        self.id, self.speaker = secrets.token_hex(8), recognizer.speaker
        self._scribe, self._recognizer = scribe, recognizer
        self._blocks: deque[NDArray[np.float16]] = deque([np.empty(0, np.float16)])
        self._first = self._end = 0

    @property
    def pieces(self) -> list[Piece]:
        return self._scribe.editor.pieces

    def push(self, hearing: Hearing, samples: Floats) -> Heard:
        """The hearing's times must be those of all the sound that this has been given."""
        teacher, was_asleep = self._teacher(), self._scribe.is_asleep
        heard = hearing.push(samples)
        self.keep(np.zeros_like(samples) if was_asleep and self._scribe.is_asleep else samples)
        return self._learn(teacher, heard)

    def finish(self, hearing: Hearing) -> Heard:
        return self._learn(self._teacher(), hearing.finish())

    def keep(self, samples: Floats) -> None:
        self._blocks.append(samples.astype(np.float16))
        self._end += samples.size
        while self._end - self._first - self._blocks[0].size > _SECONDS_KEPT * SAMPLE_RATE:
            self._first += self._blocks.popleft().size

    def samples_around(self, start_seconds: float, end_seconds: float) -> Floats:
        first = max(round((start_seconds - _MARGIN_SECONDS) * SAMPLE_RATE), 0) - self._first
        end = round((end_seconds + _MARGIN_SECONDS) * SAMPLE_RATE) - self._first
        return np.concatenate(self._blocks)[max(first, 0) : end * (first >= 0)].astype(np.float32)

    def _teacher(self) -> Teacher:
        """A new one each time, since text that has merely left the editor was not struck out."""
        return Teacher(self, lambda: self._recognizer)

    def _learn(self, teacher: Teacher, heard: Heard) -> Heard:
        if heard.notices:
            teacher.catch_up()
        return heard
