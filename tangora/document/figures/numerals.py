"""The ways to say a quantity: "two hundred fifty", "two fifty", "two and a half million"."""

import math
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from tangora.document.cardinals import (
    BELOW_HUNDRED,
    CARDINALS,
    DIGITS,
    MULTIPLIERS,
    SCALES,
    ZEROS,
    read_numbers,
    read_pairs,
)
from tangora.document.figures.readings import LONGEST_RUN

SMALLEST_FIGURE = 10

_DECIMALS = {"1/2": ".5", "1/4": ".25", "3/4": ".75"}
_PARTS = {"half": 2, "third": 3, "quarter": 4, "fourth": 4, "eighth": 8, "sixteenth": 16}
# "Half a million" and "several hundred" have no figure.
_VAGUE = set("half quarter quarters third thirds few several couple many some per".split())


class Numeral(NamedTuple):
    """A quantity, with the log probability of its value and of the way it was said.

    Attributes
    ----------
    scale
        The word that its figure keeps, as in "1.2 million".
    needs_unit
        True of "two and a half" and "a thousand", which are figures only before a unit.
    is_paired
        True of "two fifty", which could be taken for two numbers.
    fraction
        What follows the value, where no short decimal is exact: the 1/3 of "33 1/3".
    """

    value: Decimal
    end: int
    log_prob: float
    scale: str = ""
    needs_unit: bool = False
    is_paired: bool = False
    fraction: str = ""

    @property
    def figure(self) -> str:
        count = self.value / SCALES.get(self.scale, 1)
        if self.scale and 1 <= count < 1000:
            return f"{count.normalize():f} {self.scale}"
        # "Fourteen eighty" may be a score or a number as well as a count.
        return self.claim if self.is_paired or self.fraction else f"{self.value:,f}"

    @property
    def claim(self) -> str:
        return f"{self.value:f} {self.fraction}".removeprefix("0 " * bool(self.fraction)).strip()

    @property
    def is_small(self) -> bool:
        return len(self.claim) == 1


def value_log_prob(value: int) -> float:
    """Amounts are mostly short and round, and follow Benford's law."""
    if not value:
        return -5.0
    digits = str(value)
    significant = digits.rstrip("0")
    log_prob = -1.1 - 0.6 * max(len(digits) - 2, 0) + math.log(math.log10(1 + 1 / int(digits[0])))
    if len(digits) > 1:
        log_prob -= 0.7 + 2.3 * (len(significant) - 1)
    return log_prob + 1.2 * (len(significant) > 1 and significant[-1] == "5")


def read_numerals(tokens: Sequence[str], start: int) -> list[Numeral]:
    """Every quantity that begins at `start`."""
    numerals = []
    if tokens[start] != "a" and (part := _fraction(tokens, start)):
        numerals.append(Numeral(Decimal(0), part[1], -4.0, needs_unit=True, fraction=part[0]))
    for whole, takes_scale in _wholes(tokens, start):
        if whole.value or tokens[start] == "zero":  # "oh" is a number only before "point"
            numerals.append(whole)
        longer = list(_with_fraction(tokens, whole))
        numerals += longer
        for count in [whole, *longer] if takes_scale else longer:
            if (word := tokens[count.end]) in SCALES and not (count.scale or count.fraction):
                value = Decimal(f"{(count.value * SCALES[word]).normalize():f}")
                numerals.append(Numeral(value, count.end + 1, count.log_prob - 1, _kept(word)))
    return numerals


def _kept(word: str) -> str:
    return word if SCALES.get(word, 0) >= 10**6 else ""


def _wholes(tokens: Sequence[str], start: int) -> Iterator[tuple[Numeral, bool]]:
    """Each with whether a scale may follow it that `read_numbers` has not taken."""
    first, before = tokens[start], tokens[start - 1]
    if first == "point" and before not in CARDINALS:
        yield Numeral(Decimal(0), start, -4.0), False
    elif first in ZEROS - {"zero"}:
        yield Numeral(Decimal(0), start + 1, -2.5), False
    is_implied = first == "a" or first in MULTIPLIERS
    if before == "a" and first in MULTIPLIERS:
        before = tokens[start - 2] if tokens[start - 2] != "of" else tokens[start - 3]
    if is_implied and (before in _VAGUE or (before == "of" and tokens[start - 2] in _VAGUE)):
        return
    for value, end, is_ordinal in read_numbers(tokens, start):
        if is_ordinal:
            continue
        is_bare = is_implied and end == start + 1 + (first == "a")
        log_prob = value_log_prob(value) - 2.0 * (first in MULTIPLIERS)
        yield Numeral(Decimal(value), end, log_prob, _kept(tokens[end - 1]), is_bare), False
        if 0 < value < 100:
            for low in read_pairs(tokens, end):
                paired = 100 * value + low.value
                way = -2.4 if value >= 10 else -0.4 if low.value % 10 else -1.7
                log_prob = value_log_prob(paired) + way
                yield Numeral(Decimal(paired), low.end, log_prob, is_paired=True), True
    digits = [DIGITS.get(token, "") for token in tokens[start : start + 3]]
    if all(digits) and "0" not in digits[:2]:
        value = int("".join(digits))
        yield Numeral(Decimal(value), start + 3, value_log_prob(value) - 2.5), True


def _with_fraction(tokens: Sequence[str], whole: Numeral) -> Iterator[Numeral]:
    link, start = tokens[whole.end], whole.end + 1
    if link == "point":
        for digits, end in _decimals(tokens, start):
            log_prob = whole.log_prob - 1.5 - 2.0 * len(digits)
            yield Numeral(Decimal(f"{whole.value}.{digits}"), end, log_prob)
    elif link == "and" and (part := _fraction(tokens, start)):
        (fraction, end), log_prob = part, whole.log_prob - 2
        decimal, scale = _DECIMALS.get(fraction), SCALES.get(tokens[whole.end - 1])
        if decimal and scale:  # "a million and a half"
            yield Numeral(whole.value + int(Decimal(decimal) * scale), end, log_prob, whole.scale)
        elif decimal:
            yield Numeral(whole.value + Decimal(decimal), end, log_prob, needs_unit=whole.is_small)
        elif not scale:
            yield Numeral(whole.value, end, log_prob, needs_unit=True, fraction=fraction)


def _fraction(tokens: Sequence[str], start: int) -> tuple[str, int] | None:
    """Such as "a half" and "five eighths", and its end."""
    top = 1 if tokens[start] == "a" else BELOW_HUNDRED.get(tokens[start], 0)
    end = start + 2 + (tokens[start + 1] == "<hyphen>")
    name = tokens[end - 1]
    bottom = _PARTS.get(name.removesuffix("s"), 0)
    # "Two third graders" are no fraction, though "a three quarter inch pipe" has one.
    agrees = name.endswith("s") == (top > 1) or name == "quarter"
    return (f"{top}/{bottom}", end) if 0 < top < bottom and agrees else None


def _decimals(tokens: Sequence[str], start: int) -> Iterator[tuple[str, int]]:
    """Said as "two five", "twenty five", "double oh five" or "one twenty five"."""
    digits, position = "", start
    while position < start + LONGEST_RUN:
        word = tokens[position]
        if word == "double" and tokens[position + 1] in DIGITS:
            digits, position = digits + 2 * DIGITS[tokens[position + 1]], position + 2
        elif word in DIGITS:
            digits, position = digits + DIGITS[word], position + 1
        else:
            break
        yield digits, position
    if len(digits) < 2 and tokens[position] in BELOW_HUNDRED:
        for pair in read_pairs(tokens, position):
            yield f"{digits}{pair.value}", pair.end
