"""The grammar of English number names.

`text2num` reads these too, but it takes "between one hundred and two hundred" for 102 and 100,
and knows neither "a hundred" nor "oh".
"""

from typing import NamedTuple

from tangora.document.drafts import LONGEST_RUN, Tokens
from tangora.text import number_names

_BELOW_HUNDRED = {number_names.cardinal(n)[0]: n for n in [*range(20), *range(20, 100, 10)]}
SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
_MULTIPLIERS = {"hundred": 100, **SCALES}
_VALUES = _BELOW_HUNDRED | _MULTIPLIERS
_CARDINAL_OF = {number_names.ordinal(n)[-1]: name for name, n in _VALUES.items() if n}
DIGITS = {name: str(n) for name, n in _BELOW_HUNDRED.items() if n < 10} | {"oh": "0"}
_REPEATS = {"double": 2, "triple": 3}
_LARGEST_GROUP = 10**5


class Number(NamedTuple):
    value: int
    end: int
    is_ordinal: bool = False


def is_number_word(word: str) -> bool:
    return word in _VALUES or word in _CARDINAL_OF


def read_number(tokens: Tokens, start: int) -> Number | None:
    """The longest cardinal or ordinal that begins at `start`."""
    total, ceiling = 0, 10**15
    best = None
    position = start
    while group := _read_hundreds(tokens, position, first=position == start):
        scale = SCALES.get(_name(tokens[group.end]), 1) if not group.is_ordinal else 1
        if group.value * scale >= ceiling or (best and not group.value):
            break
        total += group.value * scale
        if scale == 1:
            return Number(total, group.end, group.is_ordinal)
        best = Number(total, group.end + 1, tokens[group.end] in _CARDINAL_OF)
        if best.is_ordinal:
            break
        ceiling, position = scale, best.end + (tokens[best.end] == "and")
    return best


def _read_hundreds(tokens: Tokens, start: int, first: bool) -> Number | None:
    if first and tokens[start] == "a" and tokens[start + 1] in _MULTIPLIERS:
        count: Number | None = Number(1, start + 1)
    else:
        count = read_tens(tokens, start)
    if not count or count.is_ordinal or _name(tokens[count.end]) != "hundred":
        return count
    hundreds = Number(100 * count.value, count.end + 1, tokens[count.end] in _CARDINAL_OF)
    rest = read_tens(tokens, hundreds.end + (tokens[hundreds.end] == "and"))
    # In "one hundred and two hundred", the "two" begins another number.
    if hundreds.is_ordinal or not rest or not rest.value or tokens[rest.end] == "hundred":
        return hundreds
    return rest._replace(value=hundreds.value + rest.value)


def read_tens(tokens: Tokens, start: int) -> Number | None:
    """A number below a hundred."""
    value = _BELOW_HUNDRED.get(_name(tokens[start]))
    if value is None:
        return None
    if value >= 20 and tokens[start] in _BELOW_HUNDRED:
        position = start + 1 + (tokens[start + 1] == "<hyphen>")
        if 0 < (units := _BELOW_HUNDRED.get(_name(tokens[position]), 0)) < 10:
            return Number(value + units, position + 1, tokens[position] in _CARDINAL_OF)
    return Number(value, start + 1, tokens[start] in _CARDINAL_OF)


def read_pair(tokens: Tokens, start: int) -> Number | None:
    """Two digits, as they end a year or a time: "forty five", "oh five"."""
    if tokens[start] in ("oh", "o", "zero") and tokens[start + 1] in DIGITS:
        return Number(int(DIGITS[tokens[start + 1]]), start + 2)
    pair = read_tens(tokens, start)
    if pair and pair.value >= 10 and not pair.is_ordinal and tokens[pair.end] not in _MULTIPLIERS:
        return pair
    return None


def read_digits(tokens: Tokens, start: int) -> tuple[str, int]:
    """Digits said one by one, perhaps none, and the position after them."""
    digits: list[str] = []
    position = start
    while len(digits) < LONGEST_RUN:
        repeats = _REPEATS.get(tokens[position], 1)
        name = position + (repeats > 1)
        if tokens[name] not in DIGITS:
            break
        digits.append(DIGITS[tokens[name]] * repeats)
        position = name + 1
    return "".join(digits), position


def read_groups(tokens: Tokens, start: int, round_hundreds: bool = False) -> tuple[str, int]:
    """Like `read_digits`, for a number said in groups: "twelve oh five", "one twenty three".

    With `round_hundreds`, "eight hundred five" is 800 and 5, as in a telephone number.
    """
    digits, position = "", start
    while len(digits) < LONGEST_RUN:
        word, following = tokens[position], tokens[position + 1]
        if word in _REPEATS and following in DIGITS:
            group, end = DIGITS[following] * _REPEATS[word], position + 2
        elif word == "oh" or (word == "o" and digits and following in DIGITS):
            group, end = "0", position + 1
        elif round_hundreds and word in DIGITS and following == "hundred":
            group, end = f"{DIGITS[word]}00", position + 2
        else:
            number = read_number(tokens, position) if word != "a" else None
            if not number or number.is_ordinal or number.value >= _LARGEST_GROUP:
                break
            group, end = str(number.value), number.end
        digits, position = digits + group, end
    return digits, position


def _name(word: str) -> str:
    return _CARDINAL_OF.get(word, word)
