"""Times of day, dates and years."""

from tangora.document.amounts import ends_phrase, is_labelled, with_suffix
from tangora.document.cardinals import is_number_word, read_number, read_pair, read_tens
from tangora.document.drafts import Match, Tokens
from tangora.document.wordlists import CURRENCIES, MEASURES, MONTHS, RANGE_WORDS, WEEKDAYS
from tangora.text import number_names

_DECADES = {number_names.plural(number_names.cardinal(n))[0]: n for n in range(20, 100, 10)}
_BEFORE_TIME = set("at by until till from to before after around about between is it's".split())
_BEFORE_YEAR = {"in", "since", "year", "until", "of", "from", "by"}
_EVENTS = set("appointment bus call class flight meeting session show slot train".split())


def write_time(tokens: Tokens, start: int) -> Match | None:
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
    cued = tokens[start - 1] in _BEFORE_TIME or ends_phrase(tokens[end]) or tokens[end] in _EVENTS
    counts = tokens[end] in CURRENCIES or tokens[end] in MEASURES
    if cued and not counts and not is_labelled(tokens, start):
        return Match(figure, end)
    return None


def write_date(tokens: Tokens, start: int) -> Match | None:
    day = read_tens(tokens, start)
    if not day or not 1 <= day.value <= 31:
        return None
    if day.is_ordinal and tokens[day.end] == "of" and tokens[day.end + 1] in MONTHS:
        return Match(with_suffix(day.value), day.end)
    if day.is_ordinal and tokens[start - 1] == "the" and _follows_day(tokens, start - 2):
        return Match(with_suffix(day.value), day.end) if ends_phrase(tokens[day.end]) else None
    # "On June third and two of us left" has no second day.
    is_alike = day.is_ordinal or tokens[start - 1] != "and"
    closes_range = is_alike and _follows_day(tokens, start - 1) and _ends_date(tokens, day.end)
    if tokens[start - 1] in MONTHS or closes_range:
        year = write_year(tokens, day.end)
        if year and not write_year(tokens, start):
            return Match(f"{day.value}, {year.text}", year.end)
        # "In June two people left", "June two thousand nine" and "June twenty ten" have no day.
        if day.is_ordinal or (ends_phrase(tokens[day.end]) and tokens[start - 2] != "in"):
            return Match(str(day.value), day.end)
    elif tokens[day.end] in MONTHS and tokens[start - 1] != "the":
        return Match(str(day.value), day.end) if _ends_date(tokens, day.end + 1) else None
    return None


def write_weekday(tokens: Tokens, start: int) -> Match | None:
    """The comma of "Monday, June 3"."""
    if tokens[start] in WEEKDAYS and tokens[start + 1] in MONTHS and write_date(tokens, start + 2):
        return Match(f"{tokens[start].capitalize()},", start + 1)
    return None


def write_year(tokens: Tokens, start: int) -> Match | None:
    number = read_number(tokens, start)
    if not number or number.is_ordinal:
        return None
    if 10 <= number.value <= 20:
        if tokens[number.end] in _DECADES:
            return Match(f"{number.value}{_DECADES[tokens[number.end]]}s", number.end + 1)
        low = read_pair(tokens, number.end)
        return Match(f"{number.value}{low.value:02}", low.end) if low else None
    if 1100 <= number.value < 2100 and ends_phrase(tokens[number.end]):
        before = tokens[start - 1]
        if before in _BEFORE_YEAR or before in MONTHS or is_number_word(before):
            return Match(str(number.value), number.end)
    return Match(str(number.value), number.end) if 2000 < number.value < 2050 else None


def _follows_day(tokens: Tokens, link: int) -> bool:
    """Whether `link` is the "to" of "June third to"."""
    return tokens[link] in RANGE_WORDS and any(
        tokens[start - 1] in MONTHS and (day := read_tens(tokens, start)) and day.end == link
        for start in (link - 1, link - 2)
    )


def _ends_date(tokens: Tokens, position: int) -> bool:
    return ends_phrase(tokens[position]) or write_year(tokens, position) is not None
