"""The grammar of English number names.

`text2num` reads these too, but it gives one reading: it takes "between one hundred and two
hundred" for 102 and 100, and knows neither "a hundred" nor "oh".
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tangora.text import number_names

BELOW_HUNDRED = {number_names.cardinal(n)[0]: n for n in [*range(20), *range(20, 100, 10)]}
SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
MULTIPLIERS = {"hundred": 100, **SCALES}
CARDINALS = BELOW_HUNDRED | MULTIPLIERS
ORDINALS = {number_names.ordinal(n)[-1]: n for n in CARDINALS.values() if n}
VALUES = CARDINALS | ORDINALS
ZEROS = frozenset({"zero", "oh", "o", "nought", "naught"})
DIGITS = {name: str(n) for name, n in BELOW_HUNDRED.items() if n < 10} | dict.fromkeys(ZEROS, "0")


class Number(NamedTuple):
    value: int
    end: int
    is_ordinal: bool = False


def is_number_word(word: str) -> bool:
    return word in VALUES


def read_numbers(tokens: Sequence[str], start: int) -> list[Number]:
    """Every cardinal or ordinal that begins at `start` of padded `tokens`, the shortest first.

    Examples
    --------
    >>> [number.value for number in read_numbers(["two", "hundred", "and", "five", "", ""], 0)]
    [2, 200, 205]
    """
    if tokens[start] == "zero":
        return [Number(0, start + 1)]
    position = start + (tokens[start] == "a" and tokens[start + 1] in MULTIPLIERS)
    total, group = 0, int(tokens[position] in MULTIPLIERS)
    room, ceiling = 0 if group else 100, 10**15  # what may be added must be less than these
    numbers = []
    while value := VALUES.get(tokens[position]):
        if value < room:
            group, room = group + value, 10 if value >= 20 else 0
        elif value == 100 and 0 < group < (10 if total else 100):
            group, room = 100 * group, 100
        elif value > 100 and 0 < group * value < ceiling:
            total, group, room, ceiling = total + group * value, 0, 100, value
        else:
            break
        numbers.append(Number(total + group, position + 1, tokens[position] in ORDINALS))
        if numbers[-1].is_ordinal:
            break
        position += 1
        if (tokens[position], room) in (("and", 100), ("<hyphen>", 10)):
            position += VALUES.get(tokens[position + 1], 100) < room
    return numbers


def read_tens(tokens: Sequence[str], start: int) -> Number | None:
    """The longest number below a hundred."""
    if VALUES.get(tokens[start], 100) >= 100:
        return None
    return [number for number in read_numbers(tokens, start) if number.value < 100][-1]


def read_pairs(tokens: Sequence[str], start: int) -> list[Number]:
    """Two digits, as they end a year or a time: "forty", "forty five", "oh five"."""
    if tokens[start] in ZEROS and tokens[start + 1] in DIGITS:
        return [Number(int(DIGITS[tokens[start + 1]]), start + 2)]
    if BELOW_HUNDRED.get(tokens[start], 0) < 10:
        return []
    return [n for n in read_numbers(tokens, start) if n.value < 100 and not n.is_ordinal]


def hyphenated(words: Iterable[str]) -> str:
    """A number's words as they are written: "two hundred twenty-five"."""
    text, last = "", 0
    for word in filter("<hyphen>".__ne__, words):
        value = VALUES.get(word, 0)
        text += ("-" if 20 <= last < 100 and 0 < value < 10 else " ") + word
        last = value
    return text[1:]


def with_suffix(value: int) -> str:
    return f"{value:,}{number_names.ordinal(value)[-1][-2:]}"
