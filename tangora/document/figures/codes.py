"""What names a thing and counts nothing: references, telephones, postcodes, houses and clauses."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from tangora.document.cardinals import (
    CARDINALS,
    DIGITS,
    MULTIPLIERS,
    ORDINALS,
    VALUES,
    read_numbers,
)
from tangora.document.figures.numerals import read_numerals
from tangora.document.figures.readings import LONGEST_RUN, Reading, Speech
from tangora.document.figures.units import COUNTED
from tangora.document.slots import Slot
from tangora.document.wordlists import ALPHABET, NATO, STREETS, ends_phrase

REPEATS = {"double": 2, "triple": 3, "treble": 3}
_JOINERS = {
    **dict.fromkeys(["<hyphen>", "<dash>", "hyphen", "dash"], "-"),
    **dict.fromkeys(["<slash>", "slash", "stroke", "oblique"], "/"),
    **{"dot": ".", "point": ".", "<colon>": ":", "<underscore>": "_"},
}
_DIGIT_LOG_PROB, _LETTER_LOG_PROB = -2.3, -3.2
_MOST_WAYS = 3  # of reading the same words as symbols

_STATES = """
    AL|AK|AZ|AR|CA|CO|CT|DE|DC|FL|GA|HI|ID|IL|IN|IA|KS|KY|LA|ME|MD|MA|MI|MN|MS|MO|MT|NE|NV|NH|NJ|NM
    |NY|NC|ND|OH|OK|OR|PA|PR|RI|SC|SD|TN|TX|UT|VT|VA|WA|WV|WI|WY
"""


class _Shape(NamedTuple):
    """A form of code, whose groups are written with `gap` between them.

    Attributes
    ----------
    american, british
        The log of how much likelier the form makes its symbols than any others, in each country.
    """

    pattern: str
    slot: Slot
    gap: str
    american: float
    british: float


_SHAPES = [
    (re.compile(shape.pattern, re.VERBOSE), shape)
    for shape in [
        _Shape(r"(\d{4,}|0\d+)", Slot.CODE, "", -1.7, -1.7),
        _Shape(r"(\d{3})", Slot.CODE, "", -4.0, -4.0),
        _Shape(r"(\d\d)", Slot.CODE, "", -6.0, -6.0),
        _Shape(r"(1)?([2-9]\d\d)-?(\d{3})-?(\d{4})", Slot.TELEPHONE, "-", 3.0, -5.0),
        _Shape(r"([2-9]\d\d)-?(\d{4})", Slot.TELEPHONE, "-", -0.5, -7.0),
        _Shape(r"([2-9]\d{5})", Slot.TELEPHONE, "", -7.0, -3.0),
        _Shape(r"(\d\d)-?(\d\d)-?(\d\d)", Slot.SORT_CODE, "-", -4.0, 0.0),
        _Shape(r"(\d{3})-?(\d\d)-?(\d{4})", Slot.SOCIAL_SECURITY, "-", 0.0, -5.0),
        _Shape(r"([1-9]\d\d)(\d{3})(\d{4})", Slot.HEALTH_NUMBER, " ", -4.0, 0.0),
        _Shape(r"(\d{5})(?:-?(\d{4}))?", Slot.POSTCODE, "-", -0.5, -4.0),
        _Shape(rf"({_STATES})(\d{{5}}(?:-\d{{4}})?)", Slot.POSTCODE, " ", 4.0, 2.0),
        _Shape(r"([A-Z]{1,2}\d[A-Z\d]?)(\d[A-Z]{2})", Slot.POSTCODE, " ", 3.0, 5.0),
        _Shape(r"([A-Z]{2}\d\d)([A-Z]{3})", Slot.MIXED, " ", -9.0, 1.0),  # a number plate
        _Shape(r"([A-Z]{2})(\d\d)(\d\d)(\d\d)([A-D])", Slot.MIXED, " ", -9.0, 1.0),  # insurance
        _Shape(r"([CTL]\d\d?)([CTLS]\d\d?)", Slot.MIXED, "-", 3.0, 3.0),  # vertebrae
        _Shape(r"(\d{1,3}K)", Slot.MONEY, "", 1.0, 1.0),
        _Shape(r"(I)(\d{1,3})", Slot.MIXED, "-", 1.0, -9.0),  # a highway
        _Shape(r"([0-3]?\d([-/.])[0-3]?\d\2(?:19|20)?\d\d)", Slot.DATE, "", 5.0, 5.0),
        _Shape(r"([0-3]?\d/[0-3]?\d)", Slot.DATE, "", -1.0, -1.0),
        _Shape(r"(\d+/\d+)", Slot.RATIO, "", 0.0, 0.0),
        _Shape(r"(\d+/\d+)", Slot.NUMBER, "", -2.0, -2.0),
        _Shape(r"((?:19|20)\d\d[-/](?:20)?\d\d)", Slot.YEAR, "", 7.0, 7.0),
        _Shape(r"(\d+(?:[-/:_]\d+)[\d./:_-]*|\d+(?:\.\d+){2,})", Slot.CODE, "", -1.0, -1.0),
        _Shape(r"(\d\d?(?:\.\d\d?){1,3}|\d{1,3}[A-E])", Slot.DIGIT, "", -1.5, -1.5),
        _Shape(r"(\d{1,3}[A-E])", Slot.MIXED, "", 1.0, 1.0),
        _Shape(r"((?=.*[A-Z]).*\d.*|[A-Z]+(?:/[A-Z]+)+)", Slot.MIXED, "", -1.0, -1.0),
    ]
]
_HOUSE = re.compile(r"[1-9]\d{0,4}[A-F]?")
_NOT_NAMES = COUNTED | set("across along behind down near opposite outside past".split())
_DWELLINGS = {"flat", "apartment", "unit", "suite"}
# If its letters are a known acronym this is seldom a code: "MCV 76", "stage 3 CKD".
_BESIDE_NUMBER = re.compile(
    r"([A-Z]{3,}|[A-Z]{2}(?=\d+\.))[1-9]\d{0,2}(?:\.\d+|[AB])?|\d\d?([A-Z]{3,})"
)
_CLAIMS = re.compile(r"\d+(?:\.\d+)*")


class Symbols(NamedTuple):
    text: str
    end: int
    log_prob: float


def read_codes(speech: Speech, start: int) -> Iterator[Reading]:
    tokens, is_british = speech.tokens, speech.locale.is_british
    if tokens[start] == "oh" and tokens[start + 1] in ALPHABET:
        return
    for text, end, log_prob in read_symbols(tokens, start):
        if not text[-1].isalnum() or text.isalpha() or is_within_digits(tokens, end):
            continue
        # At an edge, "a" and "I" may be words, so to take them for letters is a claim.
        edges = [word for word in (tokens[start], tokens[end - 1]) if word in ("a", "i")]
        values, log_prob = (*_CLAIMS.findall(text), *edges), log_prob - 2.0 * len(edges)
        values += ("/",) * ("stroke" in tokens[start:end] and text.replace("/", "").isdecimal())
        if _HOUSE.fullmatch(text) and not ends_phrase(tokens[end]):
            # In "flat three twelve High Street" the flat has a number too.
            way = _street_log_prob(tokens, end) - 6.0 * (tokens[start - 1] in _DWELLINGS)
            yield Reading(end, text, Slot.HOUSE, log_prob + way, values)
        if tokens[end - 1] == "a" and not ends_phrase(tokens[end]):  # "three forty nine a gallon"
            log_prob -= 5.0
        if tokens[start] == "a" and tokens[start + 1] in ALPHABET:  # "a P45", but "ABC001"
            log_prob += 2.0 if tokens[start + 2] in ALPHABET else -2.0
        if end > start + 1:
            is_safe = (len(text) > 4 or not text.isdecimal()) and not edges
            if found := _BESIDE_NUMBER.fullmatch(text):
                log_prob -= 2.0 + 3.0 * speech.casing.is_name((found[1] or found[2]).lower())
            for written, slot, gain in _forms(text, is_british):
                yield Reading(end, written, slot, log_prob + gain, values, is_safe)


def _street_log_prob(tokens: Sequence[str], start: int) -> float:
    """Most streets end in a word such as "road", and a few avenues have a small number."""
    name = list(takewhile(lambda word: not ends_phrase(word), tokens[start : start + 5]))
    if name[0] in _NOT_NAMES or not STREETS.intersection(name[1:]):
        return -8.0
    return 4.0 if name[1] == "avenue" and name[0] in ORDINALS else 0.0


def read_international(speech: Speech, start: int) -> Iterator[Reading]:
    """A telephone number after "plus"."""
    for digits, end, log_prob in read_symbols(speech.tokens, start + 1):
        if digits.isdecimal() and 10 <= len(digits) <= 15:
            yield Reading(end, _telephone(f"+{digits}"), Slot.TELEPHONE, log_prob, (digits,), True)


def read_area_code(speech: Speech, start: int) -> Iterator[Reading]:
    """The words "area code" are how the brackets of "(503) 555-0119" are said."""
    if first := speech.after(start, "area code"):
        for text, end, log_prob in read_symbols(speech.tokens, first):
            if found := re.fullmatch(r"([2-9]\d\d)-?(\d{3})-?(\d{4})", text):
                written, claims = found.expand(r"(\1) \2-\3"), tuple(_CLAIMS.findall(text))
                yield Reading(end, written, Slot.TELEPHONE, log_prob + 2, claims, True)


@lru_cache(maxsize=1024)
def _forms(text: str, is_british: bool) -> list[tuple[str, Slot, float]]:
    forms = [
        (
            shape.gap.join(filter(None, found.groups())) if shape.gap else text,
            shape.slot,
            shape.british if is_british else shape.american,
        )
        for pattern, shape in _SHAPES
        if (found := pattern.fullmatch(text))
    ]
    if found := re.fullmatch(r"(\d\d?)([A-F])(\d)", text):  # "Rule 12(b)(6)"
        forms += [(found.expand(r"\1(\2)(\3)").lower(), s, 0.0) for s in (Slot.DIGIT, Slot.NUMBER)]
    if re.fullmatch(r"0[1-9]\d{8,9}", text):
        # Nearly all have eleven digits.
        gain = 6.5 if len(text) == 11 else 3.0 if text.startswith(("0800", "01")) else -1.0
        forms.append((_telephone(text), Slot.TELEPHONE, gain - 5.0 * (not is_british)))
    return forms


def _telephone(number: str) -> str:
    """A British or international number, grouped as its area's are."""
    import phonenumbers  # most letters have none

    style = phonenumbers.PhoneNumberFormat
    try:
        parsed = phonenumbers.parse(number, "GB")
    except phonenumbers.NumberParseException:
        return number
    is_abroad = number.startswith("+")
    text = phonenumbers.format_number(parsed, style.INTERNATIONAL if is_abroad else style.NATIONAL)
    # The library drops a prefix that it takes for needless, and no digit may be lost.
    return text if re.sub("[ -]", "", text) == number else number


def is_within_digits(tokens: Sequence[str], position: int) -> bool:
    """Whether `position` is deep in a string of digits, where no figure begins or ends."""
    return (
        tokens[position] in DIGITS
        and tokens[position - 1] in DIGITS
        and tokens[position + 1] in DIGITS
        and tokens[position - 2] in DIGITS
    )


def read_symbols(tokens: Sequence[str], start: int) -> Iterator[Symbols]:
    """Every string of digits, letters and joining marks that begins at `start`."""
    ways = {start: [Symbols("", start, 0.0)]}
    for position in range(start, start + LONGEST_RUN):
        if not ways:
            return
        earlier = sorted(ways.pop(position, ()), key=lambda way: -way.log_prob)[:_MOST_WAYS]
        if position > start:
            yield from earlier
        goes_on = earlier and (position == start or not _would_add_zero(tokens, position))
        for symbol in _next_symbols(tokens, position) if goes_on else ():
            for text, _, log_prob in earlier:
                if (joint := _joint_log_prob(text[-1:], symbol.text[0])) is not None:
                    longer = Symbols(
                        text + symbol.text, symbol.end, log_prob + joint + symbol.log_prob
                    )
                    ways.setdefault(symbol.end, []).append(longer)


def _would_add_zero(tokens: Sequence[str], position: int) -> bool:
    """A code may end after the "twenty" of "twenty four", but only "CF20 4ZD" goes on from it."""
    is_within = (
        20 <= CARDINALS.get(tokens[position - 1], 0) < 100
        and DIGITS.get(tokens[position], "0") != "0"
    )
    return is_within and not (tokens[position - 2] in ALPHABET and tokens[position + 1] in ALPHABET)


def _joint_log_prob(last: str, first: str) -> float | None:
    if not first.isalnum():
        return 0.0 if last.isdecimal() or (last.isalpha() and first != ":") else None
    if last in (".", ":") and first.isalpha():
        return None
    return -0.7 if last.isalnum() and last.isalpha() != first.isalpha() else 0.0


def _next_symbols(tokens: Sequence[str], start: int) -> Iterator[Symbols]:
    word, following = tokens[start], tokens[start + 1]
    if word in _JOINERS:
        yield Symbols(_JOINERS[word], start + 1, -5.0 if word == "stroke" else -1.0)
    elif word in REPEATS and following in DIGITS:
        digits = DIGITS[following] * REPEATS[word]
        yield Symbols(digits, start + 2, _DIGIT_LOG_PROB * len(digits))
    elif word in ("double", "<cap>", "capital") and following in ALPHABET:
        yield Symbols(following.upper() * REPEATS.get(word, 1), start + 2, _LETTER_LOG_PROB - 2)
    elif word in NATO and (following in NATO or tokens[start - 1] in NATO):
        yield Symbols(word[0].upper(), start + 1, _LETTER_LOG_PROB - 1)
    elif word in ALPHABET or word == "zed":
        yield Symbols(word[0].upper(), start + 1, _LETTER_LOG_PROB)
    if word in DIGITS and following not in MULTIPLIERS:
        is_letter_too = word == "o" and (following not in VALUES or tokens[start - 1] in ALPHABET)
        opens_letters = (
            word == "o" and following in ALPHABET - {"o"} and tokens[start - 1] not in VALUES
        )
        yield Symbols(
            DIGITS[word], start + 1, _DIGIT_LOG_PROB - 3 * is_letter_too - 4 * opens_letters
        )
    elif word in VALUES and word not in MULTIPLIERS:
        yield from _groups(tokens, start)


def _groups(tokens: Sequence[str], start: int) -> Iterator[Symbols]:
    """A number as part of a code. "Eight hundred five" is 805, or 800 and then 5."""
    numbers = [
        number
        for number in read_numbers(tokens, start)
        if number.value < 10**5
        and not number.is_ordinal
        and "<hyphen>" not in tokens[start : number.end]
    ]
    for number in numbers:
        last = tokens[number.end - 1]
        if number is not numbers[-1] and number.value < 100:
            yield Symbols(str(number.value), number.end, 2 * _DIGIT_LOG_PROB)
        elif number is numbers[-1] or last == "hundred":
            digits = str(number.value)
            way = -0.3 if number.value < 100 else -1.0 if number.value < 10**4 else -4.0
            n_said = len(digits.rstrip("0")) + 0.5 if last in MULTIPLIERS else len(digits)
            way -= 2.0 * (number is not numbers[-1])
            way -= 4.0 * (last in MULTIPLIERS and tokens[number.end] in ALPHABET)
            yield Symbols(digits, number.end, _DIGIT_LOG_PROB * n_said + way)


def read_clauses(speech: Speech, start: int) -> Iterator[Reading]:
    """A number with subsections, such as 12(3)(b); or said twice, as in "thirty (30) days"."""
    tokens = speech.tokens
    if "<open-parenthesis>" not in tokens[start + 1 : start + 7]:
        return
    for number in read_numerals(tokens, start):
        text, end, log_prob = number.claim, number.end, number.log_prob
        while tokens[end] == "<open-parenthesis>":
            inner = [each for each in read_symbols(tokens, end + 1) if len(each.text) <= 3]
            inner = [each for each in inner if tokens[each.end] == "<close-parenthesis>"]
            if not inner or not inner[0].text.isalnum():
                break
            if inner[0].text == text and number.value > 3:
                text = speech.in_words(start, end) + " "
            text, end = f"{text}({inner[0].text.lower()})", inner[0].end + 1
            log_prob += inner[0].log_prob
            for slot in Slot.DIGIT, Slot.NUMBER:
                yield Reading(end, text, slot, log_prob, (number.claim, *_CLAIMS.findall(text)[1:]))
