"""Numbers as people write them: dates, times, money, telephone numbers and plain amounts.

Each rule reads the tokens from one position on. The first that matches wins, and a small number
that none matches stays a word.
"""

from typing import NamedTuple

from tangora.document.cardinals import (
    DIGITS,
    SCALES,
    is_number_word,
    read_digits,
    read_number,
    read_pair,
    read_tens,
)
from tangora.document.drafts import Match, Tokens
from tangora.document.wordlists import DETERMINERS, FUNCTION_WORDS, MONTHS
from tangora.text import number_names
from tangora.text.commands import is_command

_SMALLEST_FIGURE = 10
_OTHER_STARTS = {"a", "oh", "point", "double", "triple"}
_CURRENCIES = {
    "dollar": "$",
    "dollars": "$",
    "euro": "€",
    "euros": "€",
    "pound": "£",
    "pounds": "£",
}
_CHANGE = {"cent", "cents", "pence", "penny"}
_DECADES = {number_names.plural(number_names.cardinal(n))[0]: n for n in range(20, 100, 10)}
_BEFORE_TIME = set("at by until till from to before after around about between is it's".split())
_BEFORE_YEAR = {"in", "since", "year", "until", "of", "from", "by"}
_FRACTIONS = {"half", "quarter", "quarters", "third", "thirds"}
_RANGE_WORDS = {"to", "or", "and", "through"}
# A number after one of these names something, and is a figure however small.
_LABELS = set(
    """
    apartment article chapter channel extension figure flight gate grade item level line number
    page paragraph platform room route section step suite table unit version volume
    <numeral> <number-sign> <dollar-sign>
""".split()
)


class _Amount(NamedTuple):
    figure: str
    end: int
    is_small: bool = False


def write_number(tokens: Tokens, start: int) -> Match | None:
    """The written form of the number that begins at `start`, unless it is best left in words."""
    if not is_number_word(tokens[start]) and tokens[start] not in _OTHER_STARTS:
        return None
    if tokens[start] == "a" and {tokens[start - 2], tokens[start - 1]} & _FRACTIONS:
        return None  # "half a million dollars"
    for rule in (_digit_string, _time, _date, _with_unit, _year, _label, _ordinal, _plain):
        if match := rule(tokens, start):
            return match
    return None


def _digit_string(tokens: Tokens, start: int) -> Match | None:
    digits, end = read_digits(tokens, start)
    if len(digits) == 3 and digits[1] == "0" and _time(tokens, start):  # "at nine oh five"
        return None
    if len(digits) < (2 if _is_labelled(tokens, start) else 3) or set(digits) == {"0"}:
        return None
    if len(digits) == 7:
        digits = f"{digits[:3]}-{digits[3:]}"
    elif digits[0] != "0" and (len(digits) == 10 or (len(digits), digits[0]) == (11, "1")):
        digits = "-".join(filter(None, [digits[:-10], digits[-10:-7], digits[-7:-4], digits[-4:]]))
    return Match(digits, end)


def _time(tokens: Tokens, start: int) -> Match | None:
    hour = read_tens(tokens, start)
    last_hour = 23 if tokens[start - 1] == "at" else 12  # elsewhere, "nineteen thirty" is a year
    if not hour or hour.is_ordinal or not 1 <= hour.value <= last_hour:
        return None
    minute = read_pair(tokens, hour.end)
    if minute and minute.value >= 60:
        return None
    figure = f"{hour.value}:{minute.value:02}" if minute else str(hour.value)
    end = minute.end if minute else hour.end
    if not minute and tokens[end] == "o'clock":
        end += 1
    if tokens[end] in ("a.m.", "p.m.", "pm") or (tokens[end] == "am" and tokens[end + 1] != "i"):
        return Match(f"{figure} {tokens[end][0]}.m.", end + 1)
    if tokens[end] in ("a", "p") and tokens[end + 1] == "m":
        return Match(f"{figure} {tokens[end]}.m.", end + 2)
    if not minute:
        return Match(tokens[start], hour.end) if tokens[hour.end] == "o'clock" else None
    # "Two fifteen minute breaks" is no time.
    cued = tokens[start - 1] in _BEFORE_TIME or _ends_phrase(tokens[end])
    if cued and not _is_labelled(tokens, start) and tokens[end] not in _CURRENCIES:
        return Match(figure, end)
    return None


def _date(tokens: Tokens, start: int) -> Match | None:
    day = read_tens(tokens, start)
    if not day or not 1 <= day.value <= 31:
        return None
    if day.is_ordinal and tokens[day.end] == "of" and tokens[day.end + 1] in MONTHS:
        return Match(_with_suffix(day.value), day.end)
    if tokens[start - 1] in MONTHS:
        year = _year(tokens, day.end)
        if year and not _year(tokens, start):
            return Match(f"{day.value}, {year.text}", year.end)
        # "In June two people left", "June two thousand nine" and "June twenty ten" have no day.
        if day.is_ordinal or (_ends_phrase(tokens[day.end]) and tokens[start - 2] != "in"):
            return Match(str(day.value), day.end)
    elif tokens[day.end] in MONTHS and tokens[start - 1] != "the":
        return Match(str(day.value), day.end) if _ends_date(tokens, day.end + 1) else None
    return None


def _with_unit(tokens: Tokens, start: int) -> Match | None:
    if not (amount := _read_amount(tokens, start)):
        return None
    figure, end, _ = amount
    unit = tokens[end]
    if unit in ("percent", "<percent-sign>"):
        return Match(f"{figure}%", end + 1)
    if (unit, tokens[end + 1]) == ("per", "cent"):
        return Match(f"{figure}%", end + 2)
    if unit not in _CURRENCIES:
        return None
    money = _CURRENCIES[unit] + figure
    change = read_tens(tokens, end + 1 + (tokens[end + 1] == "and"))
    if change and not change.is_ordinal and figure.replace(",", "").isdecimal():
        if tokens[change.end] in _CHANGE:
            return Match(f"{money}.{change.value:02}", change.end + 1)
        if tokens[end + 1] != "and" and change.value >= 10 and _ends_phrase(tokens[change.end]):
            return Match(f"{money}.{change.value}", change.end)
    if unit.startswith("pound"):  # or else it may be a weight
        return Match(money, end + 2) if tokens[end + 1] == "sterling" else None
    return Match(money, end + 1)


def _year(tokens: Tokens, start: int) -> Match | None:
    number = read_number(tokens, start)
    if not number or number.is_ordinal:
        return None
    if 10 <= number.value <= 20:
        if tokens[number.end] in _DECADES:
            return Match(f"{number.value}{_DECADES[tokens[number.end]]}s", number.end + 1)
        low = read_pair(tokens, number.end)
        return Match(f"{number.value}{low.value:02}", low.end) if low else None
    if 1100 <= number.value < 2100 and _ends_phrase(tokens[number.end]):
        before = tokens[start - 1]
        if before in _BEFORE_YEAR or before in MONTHS or is_number_word(before):
            return Match(str(number.value), number.end)
    return Match(str(number.value), number.end) if 2000 < number.value < 2050 else None


def _label(tokens: Tokens, start: int) -> Match | None:
    if not _is_labelled(tokens, start) or not (amount := _read_amount(tokens, start)):
        return None
    if amount.figure.isdecimal() and (pair := read_pair(tokens, amount.end)):  # "room two ten"
        return Match(f"{amount.figure}{pair.value:02}", pair.end)
    if is_command(tokens[start - 1]) and tokens[start - 1] != "<number-sign>":
        return Match(amount.figure, amount.end)
    # "Number one priority", "leave the room one by one".
    if amount.is_small and (tokens[start - 2] in DETERMINERS or is_number_word(tokens[start - 2])):
        return None
    return Match(amount.figure.replace(",", ""), amount.end)


def _ordinal(tokens: Tokens, start: int) -> Match | None:
    number = read_number(tokens, start)
    if not number or not number.is_ordinal:
        return None
    if number.value >= _SMALLEST_FIGURE and not is_number_word(tokens[start - 1]):
        return None if tokens[start - 1] == "a" else Match(_with_suffix(number.value), number.end)
    return (
        Match(_with_suffix(number.value), number.end) if tokens[start - 1] == "<numeral>" else None
    )


def _plain(tokens: Tokens, start: int) -> Match | None:
    amount = _read_amount(tokens, start)
    if not amount or (tokens[start] == "a" and amount.end == start + 2):  # "a thousand thanks"
        return None
    in_range = _closes_range_of_figures(tokens, start) or _opens_range_of_figures(
        tokens, amount.end
    )
    if amount.is_small and not in_range:
        return None
    return Match(amount.figure, amount.end)


def _read_amount(tokens: Tokens, start: int) -> _Amount | None:
    """A whole number or a decimal. Round millions keep their word: "1.2 million"."""
    number = read_number(tokens, start)
    if number and number.is_ordinal:
        return None
    value, end = (number.value, number.end) if number else (0, start)
    decimals, after = _read_decimals(tokens, end)
    has_unit = _is_unit(tokens[after])
    # "At one point two people left", "my point one more time".
    doubtful = not number or (tokens[start - 1], value) == ("at", 1)
    if decimals and (has_unit or not doubtful):
        if SCALES.get(tokens[after], 0) >= 10**6:
            return _Amount(f"{value:,}.{decimals} {tokens[after]}", after + 1)
        return _Amount(f"{value:,}.{decimals}", after)
    if not number:
        return None
    scale = SCALES.get(tokens[end - 1], 0)
    if scale >= 10**6 and value < 1000 * scale:
        return _Amount(f"{value // scale} {tokens[end - 1]}", end)
    return _Amount(f"{value:,}", end, value < _SMALLEST_FIGURE)


def _read_decimals(tokens: Tokens, start: int) -> tuple[str, int]:
    if tokens[start] == "point":
        if tokens[start + 1] not in DIGITS and (pair := read_pair(tokens, start + 1)):
            return str(pair.value), pair.end
        return read_digits(tokens, start + 1)
    if [tokens[start + n] for n in range(3)] == ["and", "a", "half"] and _is_unit(
        tokens[start + 3]
    ):
        return "5", start + 3
    return "", start


def _is_unit(word: str) -> bool:
    return word == "percent" or word in _CURRENCIES or SCALES.get(word, 0) >= 10**6


def _opens_range_of_figures(tokens: Tokens, end: int) -> bool:
    """Both ends of "5 to 10%" are figures."""
    if tokens[end] not in _RANGE_WORDS or not (other := _read_amount(tokens, end + 1)):
        return False
    if tokens[end] == "and" and tokens[end - 2] != "between":
        return False
    time = _time(tokens, end + 1)
    if time:
        return time.text.endswith(".m.")
    return not other.is_small or _is_unit(tokens[other.end])


def _closes_range_of_figures(tokens: Tokens, start: int) -> bool:
    other = read_tens(tokens, start - 2)
    is_range = tokens[start - 3] == "from" and tokens[start - 1] == "to"
    return is_range and other is not None and other.value >= _SMALLEST_FIGURE


def _is_labelled(tokens: Tokens, start: int) -> bool:
    return tokens[start - 1] in _LABELS


def _ends_phrase(word: str) -> bool:
    """Whether a number before `word` cannot be counting it."""
    return not word or is_command(word) or word in FUNCTION_WORDS


def _ends_date(tokens: Tokens, position: int) -> bool:
    return _ends_phrase(tokens[position]) or _year(tokens, position) is not None


def _with_suffix(value: int) -> str:
    return f"{value:,}{number_names.ordinal(value)[-1][-2:]}"
