"""What was heard, before any formatting."""

from dataclasses import dataclass, field, replace

USUAL_MARGIN_SECONDS = 0.05


@dataclass(frozen=True, slots=True)
class Alternative:
    """Something else that may have been said in a word's place."""

    spoken: str
    confidence: float


@dataclass(frozen=True, slots=True)
class Word:
    """One entry of the vocabulary, found in a recording.

    Attributes
    ----------
    spoken
        What was said, in lower case. A command or a user's phrase may be several words.
    token
        Its name in the language model: "period" for the word, "<period>" for the command.
    confidence
        The probability that `spoken` is right.
    written
        The spelling that the user gave to a word of their own, such as "McKinsey" or "Q3".
    margins
        The seconds of silence that its times include, at its start and at its end.
    """

    spoken: str
    token: str
    start_seconds: float
    end_seconds: float
    confidence: float = 1.0
    alternatives: tuple[Alternative, ...] = ()
    written: str | None = None
    margins: tuple[float, float] = field(
        default=(USUAL_MARGIN_SECONDS, USUAL_MARGIN_SECONDS), repr=False, compare=False
    )

    @property
    def audible_from(self) -> float:
        return self.start_seconds + self.margins[0]

    @property
    def audible_until(self) -> float:
        return self.end_seconds - self.margins[1]

    def later(self, seconds: float) -> "Word":
        start, end = self.start_seconds + seconds, self.end_seconds + seconds
        return replace(self, start_seconds=start, end_seconds=end) if seconds else self
