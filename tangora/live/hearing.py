"""One live recording on its way to a scribe."""

from collections.abc import Sequence

from tangora.arrays import Floats
from tangora.audio.reading import SAMPLE_RATE
from tangora.editing.voice.scribe import Heard, Scribe
from tangora.errors import TangoraError
from tangora.recognition.margins import Margins
from tangora.recognition.recognizer import Recognizer
from tangora.transcript import Word


class Hearing:
    """The first sample is at `start_seconds`. For the rest, see `Recognizer.stream`."""

    def __init__(
        self,
        recognizer: Recognizer,
        scribe: Scribe,
        start_seconds: float = 0.0,
        *,
        delay_seconds: float | None = None,
        hints: Sequence[str] = (),
        context: str = "",
    ) -> None:
        if delay_seconds is not None and not delay_seconds >= 0:
            raise TangoraError(f"a delay is 0 seconds or more, not {delay_seconds}")
        self._stream = recognizer.stream(hints=hints, context=context, delay_seconds=delay_seconds)
        self._scribe, self._start_seconds, self._n_samples = scribe, start_seconds, 0
        self._tentative: list[Word] = []
        self._margins = Margins()
        scribe.warm_up()

    @property
    def seconds(self) -> float:
        """The time that the sound has reached."""
        return self._start_seconds + self._n_samples / SAMPLE_RATE

    @property
    def tentative(self) -> list[Word]:
        """The words after those that are final, unless the scribe is asleep."""
        return [] if self._scribe.is_asleep else self._tentative

    def push(self, samples: Floats) -> Heard:
        is_over = self._scribe.awaits(self._tentative, self.seconds)
        self._stream.push(samples)
        self._margins.push(samples)
        self._n_samples += len(samples)
        words = self._timed(self._stream.commit(is_over=is_over))
        self._tentative = self._timed(self._stream.partial())
        return self._scribe.push(words, self._tentative, self.seconds)

    def finish(self) -> Heard:
        heard, self._tentative = self._scribe.conclude(self._timed(self._stream.finish().words)), []
        self._scribe.finish()
        return heard

    def _timed(self, words: list[Word]) -> list[Word]:
        return [word.later(self._start_seconds) for word in self._margins.measured(words)]
