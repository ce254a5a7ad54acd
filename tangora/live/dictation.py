"""One live recording: samples in, and out the words and text that have become final."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from tangora.arrays import Floats
from tangora.audio.reading import SAMPLE_RATE
from tangora.document.letter import Letter, Piece
from tangora.editing.kinds import is_supplied
from tangora.errors import TangoraError
from tangora.live.typist import Typist
from tangora.recognition.recognizer import Recognizer
from tangora.transcript import Word

# However short the delay, text waits for the next words: "twenty five dollars" is "$25".
_LEAST_HOLD_SECONDS = 2.0


@dataclass(frozen=True)
class Update:
    """What some more sound has brought.

    Attributes
    ----------
    words, pieces
        What has just become final, as spoken and as written. Each is given once.
    tentative, pending
        All that follows it so far, as spoken and as written. The next update replaces these.
    """

    words: Sequence[Word]
    pieces: Sequence[Piece]
    tentative: Sequence[Word] = ()
    pending: Sequence[Piece] = ()

    @property
    def text(self) -> str:
        """To be appended to the text of the updates before."""
        return Letter(pieces=tuple(self.pieces)).text

    @property
    def pending_text(self) -> str:
        return Letter(pieces=tuple(self.pending)).text


class Dictation:
    """Writes as it listens, in constant memory.

    Parameters
    ----------
    delay_seconds
        The longest that a word stays tentative, and that text is held back, though that is at
        least two seconds. With none, the words are those that the whole recording would give.
    style, hints, context
        As for `Recognizer.transcribe`.
    typist, start_seconds
        To go on with an earlier text: what writes it, and the time of the first sample.

    Examples
    --------
    >>> dictation = Dictation(Recognizer("anna"))  # doctest: +SKIP
    >>> for samples in Microphone():  # doctest: +SKIP
    ...     print(dictation.push(samples).text, end="")
    """

    def __init__(
        self,
        recognizer: Recognizer,
        *,
        delay_seconds: float | None = None,
        style: str = "clean",
        hints: Sequence[str] = (),
        context: str = "",
        typist: Typist | None = None,
        start_seconds: float = 0.0,
    ) -> None:
        if delay_seconds is not None and not delay_seconds >= 0:
            raise TangoraError(f"a delay is 0 seconds or more, not {delay_seconds}")
        self._stream = recognizer.stream(hints=hints, context=context, delay_seconds=delay_seconds)
        hold = math.inf if delay_seconds is None else max(delay_seconds, _LEAST_HOLD_SECONDS)
        self._typist = typist or Typist(partial(recognizer.format, style=style), hold_seconds=hold)
        self._start_seconds, self._n_samples = start_seconds, 0
        # Models load and kernels compile on first use, which had better not be the first word.
        recognizer.format([Word("comma", "comma", 0, 1)], style)

    @property
    def seconds(self) -> float:
        """The time that the sound has reached."""
        return self._start_seconds + self._n_samples / SAMPLE_RATE

    def push(self, samples: Floats) -> Update:
        """Take 16 kHz mono samples, any number of them."""
        if samples.ndim != 1 or samples.dtype.kind != "f" or not np.isfinite(samples).all():
            raise TangoraError("samples must be one channel of finite floats, at 16 kHz")
        self._stream.push(samples)
        self._n_samples += len(samples)
        words, tentative = (
            self._shifted(self._stream.commit()),
            self._shifted(self._stream.partial()),
        )
        pieces = self._typist.push(words, tentative, self.seconds)
        pending = self._typist.pending
        if pending and is_supplied(pending[-1]):  # a stop that would trail the speaker along
            pending = pending[:-1]
        return Update(words, pieces, tentative, pending)

    def finish(self) -> Update:
        """End the recording, which makes all the rest final."""
        words = self._shifted(self._stream.finish().words)
        return Update(words, self._typist.finish(words))

    def _shifted(self, words: list[Word]) -> list[Word]:
        if not (shift := self._start_seconds):
            return words
        return [
            replace(w, start_seconds=w.start_seconds + shift, end_seconds=w.end_seconds + shift)
            for w in words
        ]
