"""One live recording: samples in, and out the words and text that have become final."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from tangora.arrays import Floats
from tangora.document.letter import Letter, Piece
from tangora.editing.editor import Editor
from tangora.editing.voice.interpreter import Notice
from tangora.editing.voice.scribe import Heard, Scribe
from tangora.live.hearing import Hearing
from tangora.live.passage import Passage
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
    notices
        What each spoken edit did.
    """

    words: Sequence[Word]
    pieces: Sequence[Piece]
    tentative: Sequence[Word] = ()
    pending: Sequence[Piece] = ()
    notices: Sequence[Notice] = ()

    @property
    def text(self) -> str:
        """To be appended to the text of the updates before."""
        return Letter(pieces=tuple(self.pieces)).text

    @property
    def pending_text(self) -> str:
        return Letter(pieces=tuple(self.pending)).text


class Dictation:
    """Writes as it listens, in constant memory. Spoken edits reach the text that is pending.

    Parameters
    ----------
    delay_seconds
        The longest that a word stays tentative, and that text is held back, though that is at
        least two seconds. With none, the words are those that the whole recording would give.
    style, hints, context
        As for `Recognizer.transcribe`.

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
    ) -> None:
        hold = hold_seconds(delay_seconds)
        self._scribe = Scribe(Editor(), recognizer.conventions, style=style, hold_seconds=hold)
        self._hearing = Hearing(
            recognizer, self._scribe, delay_seconds=delay_seconds, hints=hints, context=context
        )
        self._passage = Passage(self._scribe, recognizer)

    @property
    def seconds(self) -> float:
        """The time that the sound has reached."""
        return self._hearing.seconds

    def push(self, samples: Floats) -> Update:
        """Take 16 kHz mono samples, any number of them."""
        return self._update(self._passage.push(self._hearing, samples), self.seconds)

    def finish(self) -> Update:
        """End the recording, which makes all the rest final."""
        return self._update(self._passage.finish(self._hearing), math.inf)

    def _update(self, heard: Heard, seconds: float) -> Update:
        scribe = self._scribe
        pieces = scribe.release(seconds)
        pending = [piece for piece in scribe.editor.pieces[scribe.n_fixed :] if piece.text]
        return Update(heard.words, pieces, self._hearing.tentative, pending, heard.notices)


def hold_seconds(delay_seconds: float | None) -> float:
    """How long text that cannot be taken back may be held."""
    return math.inf if delay_seconds is None else max(delay_seconds, _LEAST_HOLD_SECONDS)
