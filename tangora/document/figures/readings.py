"""What the grammar is given, and what it gives."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tangora.document.cardinals import hyphenated
from tangora.document.casing import Casing
from tangora.document.context import Context
from tangora.document.locales import Locale
from tangora.document.slots import Slot

# No reading is longer than this, which keeps formatting linear.
LONGEST_RUN = 40


class Reading(NamedTuple):
    """The tokens from some start up to `end` may be written as `text`.

    Attributes
    ----------
    log_prob
        That a figure of this slot has this value, and is said in these words.
    values
        What it claims. Two ways through a span that make the same claims differ only in style.
    adds_nothing
        True if it only joins up what was said, and so is safe to write when in doubt.
    """

    end: int
    text: str
    slot: Slot
    log_prob: float
    values: tuple[str, ...] = ()
    adds_nothing: bool = False
    keeps_case: bool = False


@dataclass(frozen=True)
class Speech:
    """Padded tokens, and what is known of their speaker."""

    tokens: Sequence[str]
    locale: Locale
    casing: Casing
    context: Context

    def said(self, start: int, end: int) -> str:
        return " ".join(self.tokens[start:end]).replace(" <hyphen> ", "-")

    def in_words(self, start: int, end: int) -> str:
        return hyphenated(self.tokens[start:end])

    def after(self, start: int, phrase: str) -> int:
        """The end of `phrase` if it is said at `start`, or else 0."""
        words = phrase.split()
        return start + len(words) if self.tokens[start : start + len(words)] == words else 0


Grammar = Callable[[Speech, int], Iterable[Reading]]
