"""Counts, ranges, money, percentages and measures."""

import math
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from tangora.document.cardinals import (
    BELOW_HUNDRED,
    CARDINALS,
    MULTIPLIERS,
    read_numbers,
    read_pairs,
    read_tens,
    with_suffix,
)
from tangora.document.figures.numerals import (
    SMALLEST_FIGURE,
    Numeral,
    read_numerals,
    value_log_prob,
)
from tangora.document.figures.readings import Reading, Speech
from tangora.document.figures.units import COUNTED, LESSER, read_units
from tangora.document.slots import Slot
from tangora.document.wordlists import AUXILIARIES, DETERMINERS, PREPOSITIONS, ends_phrase
from tangora.text.british import american
from tangora.text.commands import is_command
from tangora.text.marks import SENTENCE_ENDS

SIGNS = {"<dollar-sign>": "$", "<pound-sign>": "£", "<euro-sign>": "€"}

_CURRENCIES = {"dollar": "$", "pound": "£", "euro": "€"}
_CHANGE = {"cent", "cents", "pence", "penny", "p"}
_LINKS = {word: f" {word} " for word in ("to", "or", "through", "and")}
_LINKS |= dict.fromkeys(["<hyphen>", "<dash>", "dash"], "-")
_BEFORE_FIGURE = {"<numeral>", "<number-sign>", "<section-sign>", "<paragraph-sign>", "<plus-sign>"}
_BEFORE_FIGURE |= {"<minus-sign>", "<equals-sign>"}
_AFTER_FIGURE = {"<degree-sign>", "<cent-sign>", "<equals-sign>"}
_CENTS_LOG_PROBS = {99: -1.2, 50: -2.2, 95: -2.5, 25: -3.2, 75: -3.2}
_UNSAID_LOG_PROB = -3.0
_GRADES = {"grade", "grader", "graders"}  # there are twelve: "twenty first graders" are twenty


class _Amount(NamedTuple):
    """One numeral, or the two ends of a range and what is written between them."""

    ends: tuple[Numeral, ...]
    log_prob: float
    link: str = ""
    sign: str = ""

    def figures(self, currency: str = "") -> str:
        ends = (
            f"{end.value:,f}" if currency and end.is_paired else end.figure for end in self.ends
        )
        return self.sign + self.link.join(currency + end for end in ends)

    @property
    def end(self) -> int:
        return self.ends[-1].end

    @property
    def values(self) -> tuple[str, ...]:
        return tuple(end.claim for end in self.ends)


def read_amounts(speech: Speech, start: int) -> Iterator[Reading]:
    tokens = speech.tokens
    for numeral in read_numerals(tokens, start):
        for amount in [_Amount((numeral,), numeral.log_prob), *_ranges(tokens, start, numeral)]:
            yield from _bare(speech, start, amount)
            yield from _with_unit(speech, start, amount)
        yield from _ratios(tokens, numeral)
    yield from _prices(speech, start, speech.locale.currency, _UNSAID_LOG_PROB)
    yield from _rough_ranges(speech, start)
    yield from _ordinals(speech, start)
    yield from _heights(speech, start)


def read_signed(speech: Speech, start: int) -> Iterator[Reading]:
    """After "minus", or a sign of money."""
    tokens, before = speech.tokens, speech.tokens[start - 1]
    currency = SIGNS.get(tokens[start])
    # "The total minus forty" is a subtraction, but "minus forty degrees" hardly ever.
    is_sign = currency or before in {"", *AUXILIARIES, *PREPOSITIONS} or is_command(before)
    for numeral in read_numerals(tokens, start + 1):
        if not is_sign and tokens[numeral.end] != "degrees":
            continue
        amount = _Amount((numeral,), numeral.log_prob - 2, sign="" if currency else "-")
        slot = Slot.MONEY if currency else Slot.NUMBER
        yield Reading(
            amount.end, amount.figures(currency or ""), slot, amount.log_prob, amount.values
        )
        if not currency:
            yield from _with_unit(speech, start, amount)
    if currency:
        yield from _prices(speech, start + 1, currency, 0.0)


def _ranges(tokens: Sequence[str], start: int, low: Numeral) -> Iterator[_Amount]:
    """The first end may borrow the scale of the second: "two to three hundred thousand"."""
    link = tokens[low.end]
    if link not in _LINKS or (link == "and" and tokens[start - 1] != "between"):
        return
    if low.fraction:
        return
    if tokens[start] == "one" and tokens[start - 1] in DETERMINERS:  # "limit each one to $5"
        return
    for high in read_numerals(tokens, low.end + 1):
        lows, scale, position = [low], 1, high.end - 1
        while tokens[position] in MULTIPLIERS and low.value < 1000:
            scale, position = scale * MULTIPLIERS[tokens[position]], position - 1
            value = Decimal(f"{(low.value * scale).normalize():f}")
            lows.append(low._replace(value=value, scale=high.scale))
        for first in lows:
            ratio = max(float(high.value), 1.0) / max(float(first.value), 1.0)
            log_prob = (
                -1.2 * max(abs(math.log(ratio)) - 1.1, 0) - 3.0 * (ratio < 1) - 4.0 * (ratio < 0.1)
            )
            # Given one end, the other is less of a surprise.
            log_prob += 0.7 * low.log_prob + high.log_prob - 1.5
            yield _Amount((first, high), log_prob, _LINKS[link])


def _bare(speech: Speech, start: int, amount: _Amount) -> Iterator[Reading]:
    tokens, end, values = speech.tokens, amount.end, amount.values
    figures, log_prob, said = amount.figures(), amount.log_prob, speech.said(start, end)
    is_range, before = len(values) > 1, tokens[start - 1]
    is_enclosed = (before, tokens[end]) == ("<open-parenthesis>", "<close-parenthesis>")
    if (
        before in _BEFORE_FIGURE
        or tokens[end] in _AFTER_FIGURE
        or (is_enclosed and end == start + 1)
    ):
        is_label = before in ("<section-sign>", "<paragraph-sign>", "<number-sign>")
        text = figures.replace(",", "") if is_label else figures
        yield Reading(end, text, Slot.WORD, log_prob, values)
    elif all(each.is_small for each in amount.ends):
        slot = Slot.RANGE if is_range else Slot.ONE if said == "one" else Slot.SMALL
        in_words = said if amount.link != "-" else figures
        yield Reading(end, in_words, slot, 0.0 if said == "one" else log_prob + 1.4, values, True)
        counts = tokens[end].endswith("s") and not ends_phrase(tokens[end])
        yield Reading(end, figures, Slot.DIGIT, log_prob + 0.7 - 1.5 * counts, values)
    elif any(each.needs_unit for each in amount.ends):
        said = speech.in_words(start, end) if "<hyphen>" not in tokens[start:end] else said
        yield Reading(end, said, Slot.RANGE if is_range else Slot.NUMBER, log_prob, values, True)
    else:
        if (before, *tokens[start : start + 2]) == ("at", "one", "point"):
            log_prob -= 0.0 if ends_phrase(tokens[end]) else 8.0  # "at one point two people left"
        if before in SENTENCE_ENDS and len(figures) == 2:  # a sentence does not open with a figure
            figures = speech.in_words(start, end)
        yield Reading(end, figures, Slot.RANGE if is_range else Slot.NUMBER, log_prob, values)
        # People leave "dollars" unsaid, and then it is not written either.
        yield Reading(end, figures, Slot.MONEY, log_prob + _UNSAID_LOG_PROB, values)
        if is_range:
            yield Reading(end, figures, Slot.NUMBER, log_prob - 1, values)


def _with_unit(speech: Speech, start: int, amount: _Amount) -> Iterator[Reading]:
    tokens, end, values, log_prob = speech.tokens, amount.end, amount.values, amount.log_prob
    word = tokens[end]
    if word in ("percent", "<percent-sign>") or (word, tokens[end + 1]) == ("per", "cent"):
        text = f"{amount.figures()}%"
        yield Reading(end + 1 + (word == "per"), text, Slot.PERCENT, log_prob, values)
    elif word in ("pence", "p") and amount.ends[-1].value < 1000:
        yield Reading(end + 1, f"{amount.figures()}p", Slot.MONEY, log_prob - 2.5, values)
    elif american(word) in COUNTED and tokens[start] != "a":
        is_small = all(each.is_small or each.needs_unit for each in amount.ends)
        is_small &= tokens[start] not in MULTIPLIERS
        count = speech.said(start, end) if is_small else amount.figures()
        count = count.replace(" ", "-") if len(values) == 1 else count
        last = end + 1 + (tokens[end + 1] in ("old", "olds"))
        # A count of one is singular anyway: "wait one minute".
        is_noun = values == ("1",) and ends_phrase(tokens[last]) and last == end + 1
        if not is_noun and tokens[last] not in _GRADES:
            name = "storey" if word == "story" and speech.locale.is_british else word
            text = "-".join([count, name, *tokens[end + 1 : last]])
            log_prob = _as_size(tokens, start, amount)
            yield Reading(last, text, Slot.SIZE, log_prob, values)
    if currency := _CURRENCIES.get(word.removesuffix("s")):
        yield from _money(speech, start, amount, currency)
    yield from _measures(speech, start, amount)


def _measures(speech: Speech, start: int, amount: _Amount) -> Iterator[Reading]:
    tokens, end, values = speech.tokens, amount.end, amount.values
    for unit in read_units(tokens, end, speech.locale):
        word = tokens[end]
        # One letter may be anything, but several words that name a unit can be little else.
        log_prob = (
            6.0
            if unit.end > end + 1 and len(word) > 1
            else -2.0 * (len(unit.text) == len(word) == 1)
        )
        text = amount.figures() + " " * (unit.text[0] != "°") + unit.text
        is_plain = american(unit.text) == american(word) and not amount.ends[-1].is_paired
        if values[-1] == "1" or not unit.is_singular:
            whole = amount.log_prob + log_prob - 1.5
            yield Reading(unit.end, text, unit.slot, whole, values, is_plain)
        if not tokens[unit.end - 1].endswith("s") and tokens[start] != "a":
            adjective = f"{amount.figures()}-{unit.text}" if unit.is_singular else text
            whole = _as_size(tokens, start, amount) + log_prob
            yield Reading(unit.end, adjective, Slot.SIZE, whole, values, is_plain)
        # "Seven pounds eleven ounces", "five foot ten".
        if (
            (lesser := LESSER.get(word))
            and (part := read_tens(tokens, unit.end))
            and part.value < 16
        ):
            last = part.end + tokens[part.end].startswith(lesser)
            whole = amount.log_prob + log_prob - (3.0 if last > part.end else 5.0)
            both = " ".join([text, str(part.value), *tokens[part.end : last]])
            yield Reading(last, both, unit.slot, whole, (*values, str(part.value)), is_plain)


def _as_size(tokens: Sequence[str], start: int, amount: _Amount) -> float:
    """A plural wants a count: "twenty five dollar bills" may well be twenty of them."""
    noun = tokens[amount.end + 1]
    lacks_noun = ends_phrase(noun) or noun.removesuffix("s") in CARDINALS
    log_prob = amount.log_prob - 2 - 1.5 * amount.ends[-1].is_paired - 3.0 * lacks_noun
    if not _has_plural(tokens, amount.end + 1) or tokens[start - 1] not in CARDINALS:
        return log_prob
    # The count may even have swallowed the size's "one": "two hundred page notebooks".
    is_swallowed = tokens[start] in MULTIPLIERS and tokens[start - 2] not in CARDINALS
    return log_prob + (10.0 if is_swallowed else 2.5)


def _has_plural(tokens: Sequence[str], start: int) -> bool:
    return any(word.endswith("s") and not ends_phrase(word) for word in tokens[start : start + 2])


def _money(speech: Speech, start: int, amount: _Amount, currency: str) -> Iterator[Reading]:
    tokens, end, text = speech.tokens, amount.end + 1, amount.figures(currency)
    # "Pounds" may be a weight, so its sign is a claim of its own.
    sign = (currency,) if currency == "£" else ()
    rarity = -3.0 if sign and not speech.locale.is_british else 0.0
    log_prob, is_singular = amount.log_prob + rarity, not tokens[amount.end].endswith("s")
    if is_singular and tokens[start] != "a":
        size_log_prob = _as_size(tokens, start, amount) + rarity + 1
        yield Reading(end, text, Slot.SIZE, size_log_prob, amount.values + sign)
    log_prob -= 3.0 * (is_singular and amount.values[-1] != "1" and not _has_plural(tokens, end))
    if tokens[end] == "<open-parenthesis>" and tokens[end + 1] in SIGNS:  # as lawyers repeat it
        text = speech.in_words(start, end)
    if tokens[end] == "sterling":
        yield Reading(end + 1, text, Slot.MONEY, log_prob + 3, amount.values + sign)
    yield Reading(end, text, Slot.MONEY, log_prob, amount.values + sign)
    if not amount.values[-1].isdecimal() or amount.ends[-1].scale:
        return
    has_and = tokens[end] == "and"
    pairs = read_pairs(tokens, end + has_and)
    for change in pairs or filter(None, [read_tens(tokens, end + has_and)]):
        is_named = tokens[change.end] in _CHANGE
        if is_named or (pairs and not has_and):
            cents = f".{change.value:02}"
            values = (*amount.values[:-1], amount.values[-1] + cents, *sign)
            way = 0.5 * _CENTS_LOG_PROBS.get(change.value, -5.0) + (-rarity if is_named else -1.0)
            yield Reading(change.end + is_named, text + cents, Slot.MONEY, log_prob + way, values)


def _prices(speech: Speech, start: int, currency: str, way: float) -> Iterator[Reading]:
    """A sum in two parts: "four ninety nine", "a dollar fifty"."""
    tokens = speech.tokens
    wholes = [(n.value, n.end) for n in read_numbers(tokens, start) if not n.is_ordinal]
    if tokens[start] == "a" and tokens[start + 1] in _CURRENCIES:
        wholes, currency, way = [(1, start + 2)], _CURRENCIES[tokens[start + 1]], 0.0
    for whole, end in wholes:
        for cents in read_pairs(tokens, end) if 0 < whole < 100 else ():
            figure = f"{whole}.{cents.value:02}"
            log_prob = value_log_prob(whole) + _CENTS_LOG_PROBS.get(cents.value, -5.0) + way - 1.0
            yield Reading(cents.end, currency + figure, Slot.MONEY, log_prob, (figure,))


def _ratios(tokens: Sequence[str], top: Numeral) -> Iterator[Reading]:
    link = tokens[top.end]
    if link == "by" or (link, tokens[top.end + 1]) == ("out", "of"):
        for bottom in read_numerals(tokens, top.end + 1 + (link == "out")):
            is_word = top.is_small or top.needs_unit
            if is_word and not bottom.is_small and not bottom.needs_unit:  # "8 out of 10"
                yield Reading(top.end, top.figure, Slot.SMALL, top.log_prob + 2, (top.claim,))
    elif top.value == 20 and link in BELOW_HUNDRED:  # the "twenty forty" of an eye test
        for bottom in read_numerals(tokens, top.end):
            if bottom.value % 5 == 0 and 10 <= bottom.value <= 400:
                text = f"20/{bottom.figure}"
                yield Reading(bottom.end, text, Slot.RATIO, -5.0, ("20", "/", bottom.claim))
    elif link == "over" and top.value < 1000:
        for bottom in read_numerals(tokens, top.end + 1):
            is_pressure = 30 <= bottom.value < top.value <= 260
            log_prob = -8.0 if is_pressure else top.log_prob + bottom.log_prob - 2
            text = f"{top.figure}/{bottom.figure}"
            yield Reading(bottom.end, text, Slot.RATIO, log_prob, (top.claim, "/", bottom.claim))


def _rough_ranges(speech: Speech, start: int) -> Iterator[Reading]:
    """Neighbouring round numbers, which stay words: "ten fifteen minutes", "two three hundred"."""
    tokens, end = speech.tokens, start + 1
    first = low = BELOW_HUNDRED.get(tokens[start], 0)
    while low and end < start + 3:
        high = BELOW_HUNDRED.get(tokens[end], 0)
        if not (high == low + 1 <= 12 or (low % 5 == high % 5 == 0 and low < high <= 2 * low)):
            return
        low, end = high, end + 1
        last = end
        while tokens[last] in MULTIPLIERS:
            last += 1
        if end == start + 2 or last > end:
            said, log_prob = speech.said(start, last), value_log_prob(first) - 2
            yield Reading(last, said, Slot.RANGE, log_prob, (said,), True)
            if tokens[last][:-1] in _CURRENCIES:
                text = f"{said} {tokens[last]}"
                yield Reading(last + 1, text, Slot.MONEY, log_prob - 1.5, (said,), True)


def _heights(speech: Speech, start: int) -> Iterator[Reading]:
    """Feet and inches, which stay words: "she is five four"."""
    feet, inches = (BELOW_HUNDRED.get(word, 0) for word in speech.tokens[start : start + 2])
    if feet in (5, 6) and 0 < inches < 10 and speech.tokens[start - 1] in ("is", "am", "about"):
        said = speech.said(start, start + 2)
        yield Reading(start + 2, said, Slot.MEASURE, -6.0, (said,), True)


def _ordinals(speech: Speech, start: int) -> Iterator[Reading]:
    before = speech.tokens[start - 1]
    for value, end, is_ordinal in read_numbers(speech.tokens, start):
        if is_ordinal and (value <= 12 or speech.tokens[end] not in _GRADES):
            is_fraction = before in ("a", "one") and speech.tokens[end] == "of"
            is_large = value >= SMALLEST_FIGURE or _is_paired_with_large(speech.tokens, end)
            is_figure = before == "<numeral>" or (is_large and not is_fraction)
            text = with_suffix(value) if is_figure else speech.said(start, end)
            log_prob = value_log_prob(value) + 1.0 * (value < SMALLEST_FIGURE)
            slot = Slot.WORD if before == "<numeral>" else Slot.ORDINAL
            yield Reading(end, text, slot, log_prob, (str(value),), not is_figure)


def _is_paired_with_large(tokens: Sequence[str], end: int) -> bool:
    """True of the "first" of "the first and the fifteenth", which are written alike."""
    others = read_numbers(tokens, end + 1 + (tokens[end + 1] == "the"))
    return tokens[end] in _LINKS and any(
        n.is_ordinal and n.value >= SMALLEST_FIGURE for n in others
    )
