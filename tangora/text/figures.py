"""Whatever is written with digits: amounts, money, dates, times and telephone numbers."""

import re
from collections.abc import Callable

from tangora.text import number_names as names

MONTHS = """
    January February March April May June July August September October November December
""".split()

_AMOUNT = r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)*|\.\d+"
_MERIDIEM = r"(?i:[ ]?(?P<half>[ap])(?:\.m\b(?:\.(?![ ]*$|[ ]+(?-i:[A-Z][a-z])))?|m\b))"
_CURRENCIES = {
    "$": ("dollar", "cent", "cents"),
    "£": ("pound", "penny", "pence"),
    "€": ("euro", "cent", "cents"),
}
_SCALES = {"k": "thousand", "m": "million", "mm": "million", "b": "billion", "bn": "billion"}
_SCALE = r"[ -](?:thousand|million|billion|trillion)\b|(?:k|mm?|bn?)\b"


def _money(match: re.Match[str]) -> list[str]:
    unit, cent, cents = _CURRENCIES[match["sign"]]
    if match["scale"]:
        scale = match["scale"].strip(" -").lower()
        return [*names.quantity(match["amount"]), _SCALES.get(scale, scale), unit + "s"]
    whole, _, decimals = match["amount"].partition(".")
    if len(decimals) not in (0, 2):
        return [*names.quantity(match["amount"]), unit + "s"]
    words = [*names.quantity(whole or "0"), unit if whole == "1" else unit + "s"]
    if not decimals.strip("0"):
        return words
    change = [*names.cardinal(int(decimals)), cent if int(decimals) == 1 else cents]
    return [*words, "and", *change] if whole.strip("0") else change


def _time(match: re.Match[str]) -> list[str]:
    hour, minute = int(match["hour"]), int(match["minute"] or 0)
    half = [match["half"].lower() + ".m."] if match["half"] else []
    if minute or not 1 <= hour <= 12:
        return names.in_pairs(hour, minute) + half
    return names.cardinal(hour) + (half or ["o'clock"])


def _iso_date(match: re.Match[str]) -> list[str]:
    month, day = MONTHS[int(match["month"]) - 1], names.ordinal(int(match["day"]))
    return [month, *day, "<comma>", *names.bare_number(match["year"])]


def _fraction(match: re.Match[str]) -> list[str]:
    part = names.fraction(int(match["top"]), int(match["bottom"]))
    if not match["whole"]:
        return part
    return [*names.quantity(match["whole"]), "and", "a" if part[0] == "one" else part[0], *part[1:]]


_Reader = Callable[[re.Match[str]], list[str]]

# The first that matches wins.
_READERS: list[tuple[str, _Reader]] = [
    (rf"(?P<sign>[$£€])[ ]?(?P<amount>{_AMOUNT})(?P<scale>(?i:{_SCALE}))?", _money),
    (r"(?P<year>\d{4})-(?P<month>0[1-9]|1[0-2])-(?P<day>[0-3]\d)\b", _iso_date),
    (
        r"(?:1-)?(?:\(\d{3}\)[ ]?|\d{3}[-. ])\d{3}[-.]\d{4}\b|\d{3}-(?!\d[05]00)\d{4}\b",
        lambda match: names.digits(match[0]),
    ),
    (rf"(?P<hour>[01]?\d)(?:[:.](?P<minute>[0-5]\d))?{_MERIDIEM}", _time),
    (rf"(?P<hour>[012]?\d):(?P<minute>[0-5]\d)(?!\d)(?:{_MERIDIEM})?", _time),
    (
        r"(?:(?P<whole>\d+)[ -]+)?(?<!/)(?=1/[23458]|2/[35]|3/[458]|[57]/8)"
        r"(?P<top>\d)/(?P<bottom>\d)(?![\d/])",
        _fraction,
    ),
    (
        r"(\d{1,9})(?:(?i:st|nd|rd|th)|(?<=[23])d)\b",
        lambda match: names.ordinal(int(match[1])),
    ),
    (r"(\d{1,3}0)'?s\b", lambda match: names.plural(names.bare_number(match[1]))),
    (rf"({_AMOUNT})[ ]?%", lambda match: [*names.quantity(match[1]), "percent"]),
    (_AMOUNT, lambda match: names.bare_number(match[0])),
]
_PATTERNS = [(re.compile(pattern), reader) for pattern, reader in _READERS]
_DAY = re.compile(r"(?:[12]\d|3[01]|0?[1-9])(?![\w%]|[.,:]\d)")

FIGURE_START = r"(?:[$£€][ ]?\.?|(?<![\w.])\.)?\d|\(\d{3}\)[ ]?\d{3}[-.]\d{4}\b"


def read_figure(text: str, position: int, previous: str) -> tuple[list[str], int]:
    """Say the figure at `position`, where `FIGURE_START` matches.

    Parameters
    ----------
    previous
        The token before it: a number after a month is a day.

    Returns
    -------
    The words, and the position after the figure.
    """
    if previous in MONTHS and (day := _DAY.match(text, position)):
        return names.ordinal(int(day[0])), day.end()
    for pattern, reader in _PATTERNS:
        if match := pattern.match(text, position):
            return reader(match), match.end()
    raise ValueError(f"no figure at position {position}")
