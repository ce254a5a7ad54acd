"""Spoken tokens as the text that a model of writing expects.

A token's text depends only on the tokens before it, so that its probability does too.
"""

import math
from typing import NamedTuple

from tangora.language.tokens import BEGIN, END, UNKNOWN
from tangora.text.commands import is_command
from tangora.text.marks import BREAKS, CLOSERS, MARKS, SENTENCE_ENDS

_DOTTED = {"mr", "mrs", "ms", "dr"}
# Where writing cannot tell two tokens apart, the less expected one gets this share.
_LOG_UNEXPECTED, _LOG_EXPECTED = math.log(0.05), math.log(0.95)
# For tokens that write nothing, such as "<scratch-that>".
_LOG_UNWRITTEN = math.log(1e-5)


class Written(NamedTuple):
    """One token in writing.

    Attributes
    ----------
    forms
        Its text, with any space before it, in each case that it might have.
    log_share
        The token's part of that text's probability.
    """

    forms: tuple[str, ...]
    log_share: float
    is_word: bool = False


class Pen(NamedTuple):
    """All that the tokens so far mean for the next."""

    joined: bool = True
    capital: bool = True
    stopped: bool = False
    says_marks: bool = False

    @property
    def log_goes_on(self) -> float:
        """The share of all tokens but "</s>", which after a spoken stop writes nothing."""
        return _LOG_UNEXPECTED if self.stopped else 0

    def write(self, token: str) -> tuple[Written, "Pen"]:
        if token == BEGIN:
            return Written(("",), 0), self._replace(capital=True, stopped=False)
        if token == END and self.stopped:
            return Written(("",), _LOG_EXPECTED), self._replace(stopped=False)
        share = self.log_goes_on
        if token in (END, "<period>"):
            # A sentence ends in a full stop whether or not the speaker says so.
            share += _LOG_EXPECTED if self.says_marks != (token == END) else _LOG_UNEXPECTED
        if token == END:
            return Written((".",), share), Pen(False, True, False, self.says_marks)
        if token in BREAKS:
            return Written((BREAKS[token],), share), Pen(says_marks=self.says_marks)
        if mark := MARKS.get(token):
            text = mark.text if self.joined or mark.joins_left else f" {mark.text}"
            stopped = token in SENTENCE_ENDS or (self.stopped and token in CLOSERS)
            return Written((text,), share), Pen(
                mark.joins_right, self.capital or stopped, stopped, True
            )
        if token == UNKNOWN or is_command(token):
            capital = self.capital or token == "<cap>"
            return Written(("",), share + _LOG_UNWRITTEN), self._replace(capital=capital)
        forms = tuple(form if self.joined else f" {form}" for form in self._cases(token))
        return Written(forms, share, is_word=True), Pen(False, False, False, self.says_marks)

    def _cases(self, word: str) -> tuple[str, ...]:
        titled = word[:1].upper() + word[1:]
        if word in _DOTTED:
            return (f"{titled}.",)
        return (titled,) if self.capital else (word, titled, word.upper())
