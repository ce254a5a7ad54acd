"""Numbers as people write them: dates, times, money, telephone numbers and plain amounts.

Each rule reads the tokens from one position on. The first that matches wins, and a small number
that none matches stays a word.
"""

from tangora.document.amounts import (
    SMALLEST_FIGURE,
    Amount,
    ends_phrase,
    is_unit,
    read_amount,
    with_suffix,
)
from tangora.document.cardinals import DIGITS, is_number_word, read_number, read_pair, read_tens
from tangora.document.dates import write_date, write_time, write_year
from tangora.document.drafts import Match, Tokens
from tangora.document.identifiers import (
    write_code,
    write_digit_string,
    write_label,
    write_telephone,
)
from tangora.document.money import write_price, write_with_unit
from tangora.document.wordlists import CURRENCIES, DETERMINERS, MEASURES, RANGE_WORDS

_OTHER_STARTS = {"a", "oh", "point", "double", "triple"}
_WIDEST_RANGE = 5
_FRACTIONS = {"half", "quarter", "quarters", "third", "thirds"}


def write_number(tokens: Tokens, start: int) -> Match | None:
    """The written form of the number that begins at `start`, unless it is best left in words."""
    if not is_number_word(tokens[start]) and tokens[start] not in _OTHER_STARTS:
        return None
    if tokens[start] == "a" and not is_number_word(tokens[start + 1]):
        return None
    if tokens[start] == "a" and {tokens[start - 2], tokens[start - 1]} & _FRACTIONS:
        return None  # "half a million dollars"
    for rule in _RULES:
        if match := rule(tokens, start):
            return match
    return None


def _ordinal(tokens: Tokens, start: int) -> Match | None:
    number = read_number(tokens, start)
    if not number or not number.is_ordinal:
        return None
    if number.value >= SMALLEST_FIGURE and not is_number_word(tokens[start - 1]):
        return None if tokens[start - 1] == "a" else Match(with_suffix(number.value), number.end)
    return (
        Match(with_suffix(number.value), number.end) if tokens[start - 1] == "<numeral>" else None
    )


def _measure(tokens: Tokens, start: int) -> Match | None:
    """A unit in the singular makes an adjective: "30-day", "five-year-old"."""
    amount = read_amount(tokens, start)
    if not amount or tokens[start] == "a" or tokens[amount.end] not in MEASURES:
        return None
    if amount.figure == "1" and tokens[start - 1] != "a":  # "one day we will"
        return None
    end = amount.end + 1 + (tokens[amount.end + 1] == "old")
    count = tokens[start] if amount.is_small else amount.figure
    return Match("-".join([count, *(tokens[n] for n in range(amount.end, end))]), end)


def _hundreds(tokens: Tokens, start: int) -> Match | None:
    """Hundreds without the word: "four ninety nine"."""
    pair = read_pair(tokens, start + 1) if DIGITS.get(tokens[start], "0") != "0" else None
    if pair and ends_phrase(tokens[pair.end]):
        return Match(f"{DIGITS[tokens[start]]}{pair.value:02}", pair.end)
    return None


def _range_start(tokens: Tokens, start: int) -> Match | None:
    """The first number borrows from the second: "$5 to $10", "2,000 or 3,000"."""
    low = read_amount(tokens, start)
    if not low or not (high := _other_end(tokens, start, low.end)):
        return None
    figure = low.figure
    scale = {"hundred": 100, "thousand": 1000}.get(tokens[high.end - 1])
    if scale and figure.isdecimal() and high.figure.replace(",", "").isdecimal():
        # "Two to three hundred" is 200 to 300, but "fifty to one hundred" is as said.
        scaled = int(figure) * scale
        if scaled < int(high.figure.replace(",", "")) < _WIDEST_RANGE * scaled:
            figure = f"{scaled:,}"
    money = write_with_unit(tokens, low.end + 1)
    if money and money.text[0] in CURRENCIES.values():
        figure = money.text[0] + figure
    return Match(figure, low.end) if figure != low.figure else None


def _plain(tokens: Tokens, start: int) -> Match | None:
    amount = read_amount(tokens, start)
    if not amount or (tokens[start] == "a" and amount.end == start + 2):  # "a thousand thanks"
        return None
    if amount.is_small and not (
        _closes_range_of_figures(tokens, start)
        or _opens_range_of_figures(tokens, start, amount.end)
        or _is_beside_slash(tokens, start, amount.end)
    ):
        return None
    return Match(amount.figure, amount.end)


def _other_end(tokens: Tokens, start: int, end: int) -> Amount | None:
    """The second number of a range whose first is `start:end`."""
    if tokens[end] not in RANGE_WORDS or (tokens[end] == "and" and tokens[start - 1] != "between"):
        return None
    if tokens[start] == "one" and tokens[start - 1] in DETERMINERS:  # "limit each one to $5"
        return None
    return read_amount(tokens, end + 1)


def _opens_range_of_figures(tokens: Tokens, start: int, end: int) -> bool:
    """Both ends of "5 to 10%" are figures."""
    if not (other := _other_end(tokens, start, end)):
        return False
    if time := write_time(tokens, end + 1):
        return time.text[0].isdecimal()
    return not other.is_small or is_unit(tokens[other.end])


def _is_beside_slash(tokens: Tokens, start: int, end: int) -> bool:
    """True of each part of "12/5/2024"."""
    sides = (tokens[start - 1], tokens[start - 2]), (tokens[end], tokens[end + 1])
    return any(mark == "<slash>" and is_number_word(word) for mark, word in sides)


def _closes_range_of_figures(tokens: Tokens, start: int) -> bool:
    other = read_tens(tokens, start - 2)
    is_range = tokens[start - 3] == "from" and tokens[start - 1] == "to"
    return is_range and other is not None and other.value >= SMALLEST_FIGURE


_RULES = (
    write_telephone,
    write_code,
    write_digit_string,
    write_price,
    write_time,
    write_date,
    write_with_unit,
    write_year,
    write_label,
    _ordinal,
    _measure,
    _hundreds,
    _range_start,
    _plain,
)
