"""Times of day."""

from collections.abc import Iterator
from typing import NamedTuple

from tangora.document.cardinals import ZEROS, read_numbers, read_pairs
from tangora.document.figures.readings import Reading, Speech
from tangora.document.slots import Slot

_LINKS = {word: f" {word} " for word in "to and or until till through".split()}
_LINKS |= dict.fromkeys(["<hyphen>", "<dash>", "dash"], "-")
_HALVES = {"a.m.": "a", "am": "a", "p.m.": "p", "pm": "p"}
_MINUTE_LOG_PROBS = {30: -0.9, 15: -2.0, 45: -2.0, 0: -4.0}


class _Time(NamedTuple):
    hour: int
    minute: int | None
    half: str
    end: int
    log_prob: float

    @property
    def claim(self) -> str:
        return f"{self.hour}:{self.minute:02}" if self.minute else str(self.hour)


def read_times(speech: Speech, start: int) -> Iterator[Reading]:
    tokens = speech.tokens
    for time in _times(speech, start):
        text = _written(speech, start, time)
        if tokens[time.end - 1] == "o'clock":
            said = speech.said(start, time.end)
            yield Reading(time.end, said, Slot.TIME, time.log_prob, (time.claim,), True)
        elif time.minute is not None or time.half:
            yield Reading(time.end, text, Slot.TIME, time.log_prob, (time.claim,))
        link = _LINKS.get(tokens[time.end])
        if link and (link != " and " or tokens[start - 1] == "between"):
            for last in _times(speech, time.end + 1):
                both = text + link + _written(speech, time.end + 1, last)
                is_bare = both.replace(link, "").isdecimal()
                log_prob = time.log_prob + last.log_prob + 1 - 2 * is_bare
                yield Reading(last.end, both, Slot.HOURS, log_prob, (time.claim, last.claim))
    yield from _in_words(speech, start)


def _times(speech: Speech, start: int) -> Iterator[_Time]:
    tokens = speech.tokens
    first = start + (tokens[start] in ZEROS)
    for hour, end, is_ordinal in read_numbers(tokens, first):
        if is_ordinal or hour > (23 if first == start else 9):
            break
        is_military = hour > 12 or first > start
        log_prob = -5.5 if is_military else -2.5
        minutes: list[tuple[int | None, int, float]] = [] if is_military else [(None, end, -1.0)]
        if tokens[end] == "o'clock" or (is_military and tokens[end] == "hundred"):
            minutes.append((0, end + 1, -1.0))
        for minute, last, _ in read_pairs(tokens, end + (tokens[end] == "<colon>")):
            if minute < 60:
                usual = _MINUTE_LOG_PROBS.get(minute, -3.5 if minute % 5 == 0 else -6.5)
                minutes.append((minute, last, usual - 0.5))
        for minutes_past, last, way in minutes:
            way += 3.0 * (is_military and tokens[last] == "hours")
            yield _Time(hour, minutes_past, "", last, log_prob + way)
            half, after = _half(speech, last)
            if half and not is_military:
                shown = None if tokens[last - 1] == "o'clock" else minutes_past
                yield _Time(hour, shown, half, after, log_prob + way)


def _half(speech: Speech, start: int) -> tuple[str, int]:
    """The "a.m." or "p.m." at `start`, as it is written, and its end."""
    word, stop = speech.tokens[start], speech.locale.stop
    if word in ("a", "p") and speech.tokens[start + 1] == "m":
        return f" {word}{stop}m{stop}", start + 2
    if word in _HALVES and (word, speech.tokens[start + 1]) != ("am", "i"):
        return f" {_HALVES[word]}{stop}m{stop}", start + 1
    return "", start


def _written(speech: Speech, start: int, time: _Time) -> str:
    hour = f"{time.hour:02}" if speech.tokens[start] in ZEROS else str(time.hour)
    mark = ":" if time.hour > 12 or hour.startswith("0") else speech.locale.clock_mark
    minute = "" if time.minute is None else f"{mark}{time.minute:02}"
    return hour + minute + (time.half.strip() if speech.locale.is_british else time.half)


def _in_words(speech: Speech, start: int) -> Iterator[Reading]:
    """These stay as they were said: "half past ten", "five to nine a.m."."""
    tokens = speech.tokens
    ends = [n.end for n in read_numbers(tokens, start) if n.value in (5, 10, 20, 25)]
    for end in [start + 1] if tokens[start] in ("half", "quarter") else ends:
        is_british_half = tokens[start] == "half" and tokens[end] != "past"
        if tokens[end] not in ("past", "to", "after") and not is_british_half:
            continue
        for hour in read_numbers(tokens, end + (not is_british_half))[:1]:
            if 1 <= hour.value <= 12 and not hour.is_ordinal:
                said, (half, last) = speech.said(start, hour.end), _half(speech, hour.end)
                log_prob = -7.0 if tokens[end] != "past" and end in ends else -5.0
                claim = (said,) if end in ends else (str(hour.value),)
                yield Reading(last, said + half, Slot.TIME, log_prob, claim, True)
