"""Money and percentages."""

from tangora.document.amounts import ends_phrase, read_amount
from tangora.document.cardinals import read_pair, read_tens
from tangora.document.drafts import Match, Tokens
from tangora.document.wordlists import (
    CURRENCIES,
)

_CHANGE = {"cent", "cents", "pence", "penny"}
_BEFORE_PRICE = set("charge charges cost costs fare fee paid pay price priced total".split())
_LINKS_TO_PRICE = set("about at is just now of only us was you".split())
_PER = {"day", "week", "month", "year", "pound", "gallon", "piece"}


def write_price(tokens: Tokens, start: int) -> Match | None:
    """A sum said in two parts: "it costs four ninety nine", "two fifty dollars"."""
    high = read_tens(tokens, start)
    if not high or high.is_ordinal or not (low := read_pair(tokens, high.end)):
        return None
    after = tokens[low.end]
    if after in ("dollars", "euros"):
        is_hundreds = high.value < 10  # "in twenty twenty dollars" names a year
        figure = f"{CURRENCIES[after]}{high.value}{low.value:02}"
        return Match(figure, low.end + 1) if is_hundreds else None
    cue = start - 1
    while cue > start - 4 and tokens[cue] in _LINKS_TO_PRICE:
        cue -= 1
    is_rate = after in ("per", "apiece") or (after == "a" and tokens[low.end + 1] in _PER)
    # "We paid at four thirty".
    is_time = low.value < 60 and tokens[start - 1] == "at" and tokens[cue] != "priced"
    is_cued = tokens[cue] in _BEFORE_PRICE and (ends_phrase(after) or after == "plus")
    is_year = tokens[start - 1] in ("in", "since") or (
        tokens[start - 1] == "of" and high.value > 18
    )
    if (is_cued or is_rate) and not is_time and not is_year:
        return Match(f"${high.value}.{low.value:02}", low.end)
    return None


def write_with_unit(tokens: Tokens, start: int) -> Match | None:
    if not (amount := read_amount(tokens, start)):
        return None
    figure, end, _ = amount
    unit = tokens[end]
    if unit in ("percent", "<percent-sign>"):
        return Match(f"{figure}%", end + 1)
    if (unit, tokens[end + 1]) == ("per", "cent"):
        return Match(f"{figure}%", end + 2)
    if unit not in CURRENCIES:
        return None
    money = CURRENCIES[unit] + figure
    change = read_tens(tokens, end + 1 + (tokens[end + 1] == "and"))
    if change and not change.is_ordinal and figure.replace(",", "").isdecimal():
        if tokens[change.end] in _CHANGE:
            return Match(f"{money}.{change.value:02}", change.end + 1)
        if tokens[end + 1] != "and" and change.value >= 10 and ends_phrase(tokens[change.end]):
            return Match(f"{money}.{change.value}", change.end)
    if unit.startswith("pound"):  # or else it may be a weight
        return Match(money, end + 2) if tokens[end + 1] == "sterling" else None
    return Match(money, end + 1)
