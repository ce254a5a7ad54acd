"""Dates and years."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tangora.document.cardinals import (
    BELOW_HUNDRED,
    CARDINALS,
    ORDINALS,
    ZEROS,
    read_numbers,
    read_pairs,
    with_suffix,
)
from tangora.document.figures.readings import Reading, Speech
from tangora.document.slots import Slot
from tangora.document.wordlists import BEFORE_VERB, MONTHS, WEEKDAYS, ends_phrase
from tangora.text import number_names

_DECADES = {number_names.plural(number_names.cardinal(n))[0]: n for n in range(10, 100, 10)}
_DECADES["hundreds"] = 0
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
        yield from _with_next_year(speech, year)
    hundreds, plural = BELOW_HUNDRED.get(tokens[start], 0), tokens[start + 1]
    if hundreds and plural in _DECADES and (plural != "hundreds" or hundreds > 10):
        decade = f"{hundreds}{_DECADES[plural]:02}"  # "the 1960s"; a pulse "in the 120s"
        slot = Slot.YEAR if hundreds > 10 else Slot.NUMBER
        yield Reading(start + 2, f"{decade}s", slot, -4.0, (decade,))


def _with_next_year(speech: Speech, year: _Part) -> Iterator[Reading]:
    """A school's year or the taxman's, with its stroke unsaid: "twenty twenty six twenty seven"."""
    tokens, stroke = speech.tokens, "/" if speech.locale.is_british else "-"
    short = ((f"{pair.value:02}", pair.end) for pair in read_pairs(tokens, year.end))
    for text, end in [*short, *(other[:2] for other in _years(tokens, year.end))]:
        if str(int(year.text) + 1).endswith(text):
            values = (year.text, text)
            yield Reading(end, stroke.join(values), Slot.YEAR, year.log_prob - 3, values)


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
            after = tokens[days.end]
            if (
                tokens[days.end - 1] in CARDINALS
                and not ends_phrase(after)
                and after not in CARDINALS
            ):
                days = days._replace(log_prob=days.log_prob - 3)  # "by March twenty people had"
            parts = [days.text, month.capitalize()]
            text = " ".join(parts if is_british else parts[::-1])
            yield from _with_year(tokens, text, days, month, " " if is_british else ", ")
        return
    for days in _days(tokens, start, names_weekday=True):
        has_of = tokens[days.end] == "of"
        if (month := tokens[days.end + has_of]) in MONTHS:
            text = f"{days.text} {month.capitalize()}"
            if has_of and not is_british:
                ordinals = re.sub(r"\d+", lambda day: with_suffix(int(day[0])), days.text)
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


def _days(tokens: Sequence[str], start: int, names_weekday: bool = False) -> Iterator[_Part]:
    """One day, two, or a list: "3, 10 and 17"."""
    for first in _day(tokens, start):
        yield first
        is_list = tokens[first.end] == "<comma>" and tokens[first.end - 1] in ORDINALS
        if link := ", " if is_list else _LINKS.get(tokens[first.end]):
            weekday = tokens[first.end + 1]
            has_weekday = names_weekday and weekday in WEEKDAYS  # "15 to Friday 19 May"
            link += f"{weekday.capitalize()} " * has_weekday
            following = first.end + 1 + has_weekday
            for last in _days(tokens, following) if is_list else _day(tokens, following):
                if int(last.values[0]) > int(first.text) and len(last.values) > is_list:
                    # "June third and two of us" has no second day.
                    is_alike = (tokens[first.end - 1] in ORDINALS) == (
                        tokens[last.end - 1] in ORDINALS
                    )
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
            if min(int(first), int(second)) > 12:
                continue
            short = [(f"{n.value:02}", n.end, -6.5) for n in read_pairs(tokens, end)]
            for year, last, log_prob in [*(each[:3] for each in _years(tokens, end)), *short]:
                text = f"{first}/{second}/{year}"
                yield Reading(last, text, Slot.DATE, log_prob - 10, (text,))
