"""Dates and years."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tangora.document.cardinals import ZEROS, read_numbers, read_pairs, with_suffix
from tangora.document.figures.readings import Reading, Speech
from tangora.document.slots import Slot
from tangora.document.wordlists import BEFORE_VERB, MONTHS, WEEKDAYS
from tangora.text import number_names

_DECADES = {number_names.plural(number_names.cardinal(n))[0]: n for n in range(10, 100, 10)}
_LINKS = {word: f" {word} " for word in "to and or until till through".split()}
_LINKS |= dict.fromkeys(["<hyphen>", "<dash>"], "-")
_MONTH_LOG_PROB, _DAY_LOG_PROB = -2.5, -3.4


class _Part(NamedTuple):
    """A year, a day or two days."""

    text: str
    end: int
    log_prob: float
    values: tuple[str, ...]


def read_years(speech: Speech, start: int) -> Iterator[Reading]:
    tokens = speech.tokens
    for year in _years(tokens, start):
        yield Reading(year.end, year.text, Slot.YEAR, year.log_prob, year.values)
    if tokens[start] in ("eighteen", "nineteen", "twenty") and tokens[start + 1] in _DECADES:
        decade = f"{read_numbers(tokens, start)[0].value}{_DECADES[tokens[start + 1]]}"
        yield Reading(start + 2, f"{decade}s", Slot.YEAR, -4.0, (decade,))


def read_dates(speech: Speech, start: int) -> Iterator[Reading]:
    tokens = speech.tokens
    if tokens[start] in WEEKDAYS:
        comma = "" if speech.locale.is_british else ","
        for date in _dates(speech, start + 1):
            yield date._replace(text=f"{tokens[start].capitalize()}{comma} {date.text}")
    else:
        yield from _dates(speech, start)
        yield from _in_numbers(tokens, start)


def _dates(speech: Speech, start: int) -> Iterator[Reading]:
    tokens, is_british = speech.tokens, speech.locale.is_british
    if (month := tokens[start]) in MONTHS:
        if month in ("may", "march") and tokens[start - 1] in BEFORE_VERB - {"to"} | {"he", "she"}:
            return
        for year in _years(tokens, start + 1):
            text, log_prob = f"{month.capitalize()} {year.text}", _MONTH_LOG_PROB + year.log_prob
            yield Reading(year.end, text, Slot.DATE, log_prob - 1.5, year.values)
        for days in _days(tokens, start + 1):
            parts = [days.text, month.capitalize()]
            text = " ".join(parts if is_british else parts[::-1])
            yield from _with_year(tokens, text, days, month, " " if is_british else ", ")
        return
    for days in _days(tokens, start):
        has_of = tokens[days.end] == "of"
        if (month := tokens[days.end + has_of]) in MONTHS:
            text = f"{days.text} {month.capitalize()}"
            if has_of and not is_british:
                link = days.text.strip("0123456789")
                ordinals = link.join(with_suffix(int(day)) for day in days.values)
                text = f"{'the ' * (tokens[start] == 'the')}{ordinals} of {month.capitalize()}"
            way = -1.5 * (not is_british) - 1.5 * (not is_british and not has_of)
            days = days._replace(end=days.end + has_of + 1, log_prob=days.log_prob + way)
            yield from _with_year(tokens, text, days, month, ", " if "of" in text else " ")


def _with_year(
    tokens: Sequence[str], text: str, days: _Part, month: str, gap: str
) -> Iterator[Reading]:
    # "May" and "march" are verbs too, so to take them for months is a claim.
    values = (month, *days.values) if month in ("may", "march") else days.values
    log_prob = _MONTH_LOG_PROB + days.log_prob
    yield Reading(days.end, text, Slot.DATE, log_prob - 0.5, values)
    has_comma = tokens[days.end] == "<comma>"
    for year in _years(tokens, days.end + has_comma):
        dated = text + (", " if has_comma else gap) + year.text
        yield Reading(year.end, dated, Slot.DATE, log_prob + year.log_prob, values + year.values)


def _days(tokens: Sequence[str], start: int) -> Iterator[_Part]:
    for first in _day(tokens, start):
        yield first
        if link := _LINKS.get(tokens[first.end]):
            for last in _day(tokens, first.end + 1):
                if int(last.text) > int(first.text):
                    # "June third and two of us" has no second day.
                    is_alike = abs(first.log_prob - last.log_prob) < 1
                    log_prob = first.log_prob - (3.0 if is_alike else 10.0)
                    text, values = first.text + link + last.text, first.values + last.values
                    yield _Part(text, last.end, log_prob, values)


def _day(tokens: Sequence[str], start: int) -> Iterator[_Part]:
    has_article = tokens[start] == "the"
    for value, end, is_ordinal in read_numbers(tokens, start + has_article):
        if 1 <= value <= 31 and (is_ordinal or not has_article):
            yield _Part(str(value), end, _DAY_LOG_PROB - 2.0 * (not is_ordinal), (str(value),))


def _years(tokens: Sequence[str], start: int) -> Iterator[_Part]:
    for number, end, is_ordinal in read_numbers(tokens, start):
        found = [] if is_ordinal else [(number, end, -0.3 if number >= 2000 else -3.0)]
        if 10 <= number <= 20 and not is_ordinal:
            found = [(100 * number + low.value, low.end, 0.0) for low in read_pairs(tokens, end)]
        for year, last, way in found:
            if 1000 < year < 2100:
                usual = -3.2 if 2015 <= year <= 2035 else -5.0 if 1900 <= year < 2060 else -9.0
                yield _Part(str(year), last, usual + way, (str(year),))


def _in_numbers(tokens: Sequence[str], start: int) -> Iterator[Reading]:
    """With the strokes left unsaid: "oh three oh seven nineteen fifty nine"."""

    def parts(position: int) -> list[tuple[str, int]]:
        if tokens[position] in ZEROS:
            return [(f"{n.value:02}", n.end) for n in read_pairs(tokens, position) if n.value]
        return [(day.text, day.end) for day in _day(tokens, position) if day.log_prob < -4]

    for first, middle in parts(start):
        for second, end in parts(middle):
            for year in _years(tokens, end) if min(int(first), int(second)) <= 12 else ():
                text = f"{first}/{second}/{year.text}"
                yield Reading(year.end, text, Slot.DATE, year.log_prob - 10, (text,))
