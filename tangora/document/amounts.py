"""Reading an amount, and what its neighbours say about it."""

from typing import NamedTuple

from tangora.document.cardinals import (
    DIGITS,
    SCALES,
    read_digits,
    read_number,
    read_pair,
)
from tangora.document.drafts import Tokens
from tangora.document.wordlists import (
    CURRENCIES,
    FUNCTION_WORDS,
    LABELS,
)
from tangora.text import number_names
from tangora.text.commands import is_command

SMALLEST_FIGURE = 10


class Amount(NamedTuple):
    figure: str
    end: int
    is_small: bool = False


def read_amount(tokens: Tokens, start: int) -> Amount | None:
    """A whole number or a decimal. Round millions keep their word: "1.2 million"."""
    number = read_number(tokens, start)
    if number and number.is_ordinal:
        return None
    value, end = (number.value, number.end) if number else (0, start)
    decimals, after = _read_decimals(tokens, end)
    has_unit = is_unit(tokens[after])
    # "At one point two people left", "my point one more time".
    doubtful = not number or (tokens[start - 1], value) == ("at", 1)
    if decimals and (has_unit or not doubtful):
        if SCALES.get(tokens[after], 0) >= 10**6:
            return Amount(f"{value:,}.{decimals} {tokens[after]}", after + 1)
        return Amount(f"{value:,}.{decimals}", after)
    if not number:
        return None
    scale = SCALES.get(tokens[end - 1], 0)
    if scale >= 10**6 and value < 1000 * scale:
        return Amount(f"{value // scale} {tokens[end - 1]}", end)
    return Amount(f"{value:,}", end, value < SMALLEST_FIGURE)


def _read_decimals(tokens: Tokens, start: int) -> tuple[str, int]:
    if tokens[start] == "point":
        if tokens[start + 1] not in DIGITS and (pair := read_pair(tokens, start + 1)):
            return str(pair.value), pair.end
        return read_digits(tokens, start + 1)
    if [tokens[start + n] for n in range(3)] == ["and", "a", "half"] and is_unit(tokens[start + 3]):
        return "5", start + 3
    return "", start


def is_unit(word: str) -> bool:
    return word == "percent" or word in CURRENCIES or SCALES.get(word, 0) >= 10**6


def is_labelled(tokens: Tokens, start: int) -> bool:
    return tokens[start - 1] in LABELS


def ends_phrase(word: str) -> bool:
    """Whether a number before `word` cannot be counting it."""
    return not word or is_command(word) or word in FUNCTION_WORDS


def with_suffix(value: int) -> str:
    return f"{value:,}{number_names.ordinal(value)[-1][-2:]}"
