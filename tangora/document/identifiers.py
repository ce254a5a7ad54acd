"""Numbers that name a thing and count nothing: telephones, rooms, orders and clauses."""

import string

from tangora.document.amounts import (
    ends_phrase,
    is_labelled,
    read_amount,
)
from tangora.document.cardinals import (
    DIGITS,
    is_number_word,
    read_digits,
    read_groups,
    read_number,
    read_pair,
    read_tens,
)
from tangora.document.dates import write_time
from tangora.document.drafts import Match, Tokens
from tangora.document.wordlists import (
    DETERMINERS,
    LABELS,
    RANGE_WORDS,
)
from tangora.text.commands import is_command

# These are verbs too, so "order two chairs" has no label.
_DOUBTFUL_LABELS = set(
    "account box case check claim code contract form invoice model order policy seat ticket".split()
)
_PLURAL_LABELS = {f"{label}s" for label in LABELS | _DOUBTFUL_LABELS}
_LETTERS = frozenset(string.ascii_lowercase)
_FEWEST_TELEPHONE_DIGITS_SAID = 3


def write_telephone(tokens: Tokens, start: int) -> Match | None:
    """Seven, ten or eleven digits, in any groups: "one eight hundred five five five twelve ten"."""
    digits, end = read_groups(tokens, start, round_hundreds=True)
    if sum(tokens[n] in DIGITS for n in range(start, end)) < _FEWEST_TELEPHONE_DIGITS_SAID:
        return None
    if (amount := read_number(tokens, start)) and amount.end >= end:
        return None
    if len(digits) == 7:
        return Match(f"{digits[:3]}-{digits[3:]}", end)
    if digits[0] != "0" and (len(digits) == 10 or (len(digits), digits[0]) == (11, "1")):
        parts = [digits[:-10], digits[-10:-7], digits[-7:-4], digits[-4:]]
        return Match("-".join(filter(None, parts)), end)
    return None


def write_code(tokens: Tokens, start: int) -> Match | None:
    """A number in groups, or with a letter: "invoice ten forty two", "apartment four b"."""
    digits, end = read_groups(tokens, start)
    if not digits:
        return None
    before = tokens[start - 1]
    label = tokens[start - 2] if before in ("is", "was", "are") else before
    if _is_lone_letter(tokens, end):
        has_label = label in LABELS or label in _DOUBTFUL_LABELS
        # "Page five a week ago", "on page five I said".
        is_word = tokens[end] == "i" or (tokens[end] == "a" and not ends_phrase(tokens[end + 1]))
        is_closed = tokens[end] != "a" and ends_phrase(tokens[end + 1])
        if not is_word and (has_label or is_closed):
            return Match(digits + tokens[end].upper(), end + 1)
    is_listed = label in _PLURAL_LABELS and (label == before or len(digits) > 2)
    if is_listed and tokens[end] in RANGE_WORDS:
        last, stop = read_groups(tokens, end + 1)
        if last and ends_phrase(tokens[stop]):
            return Match(f"{digits} {tokens[end]} {last}", stop)
    first = read_number(tokens, start)
    in_groups = not first or first.end < end
    if in_groups and len(digits) > 2 and ends_phrase(tokens[end]):
        # "My room is two ten" has a number, but "my flight is two ten" has a time.
        is_named = label in LABELS - {"flight"} or before in _DOUBTFUL_LABELS
        if is_named and not is_command(label):
            return Match(digits, end)
    return None


def write_lettered(tokens: Tokens, start: int) -> Match | None:
    """A letter and then a number: "gate b twelve", "q three"."""
    if not _is_lone_letter(tokens, start) or tokens[start] == "i":
        return None
    letter, (digits, end) = tokens[start].upper(), read_groups(tokens, start + 1)
    if letter == "Q" and tokens[start + 1] in ("one", "two", "three", "four"):
        return Match(letter + DIGITS[tokens[start + 1]], start + 2)
    is_closed = ends_phrase(tokens[end])
    has_label = is_labelled(tokens, start)
    is_code = (has_label and is_closed) if letter == "A" else (has_label or is_closed)
    return Match(letter + digits, end) if digits and is_code else None


def write_digit_string(tokens: Tokens, start: int) -> Match | None:
    digits, end = read_digits(tokens, start)
    if len(digits) == 3 and digits[1] == "0" and write_time(tokens, start):  # "at nine oh five"
        return None
    if len(digits) < (2 if is_labelled(tokens, start) else 3) or set(digits) == {"0"}:
        return None
    return Match(digits, end)


def write_label(tokens: Tokens, start: int) -> Match | None:
    if not is_labelled(tokens, start) or not (amount := read_amount(tokens, start)):
        return None
    if amount.figure.isdecimal() and (pair := read_pair(tokens, amount.end)):  # "room two ten"
        return Match(f"{amount.figure}{pair.value:02}", pair.end)
    if "." in amount.figure and tokens[amount.end] == "point":  # "section four point two point one"
        figure, end = amount.figure, amount.end
        while tokens[end] == "point" and (part := read_tens(tokens, end + 1)):
            figure, end = f"{figure}.{part.value}", part.end
        return Match(figure, end)
    if is_command(tokens[start - 1]) and tokens[start - 1] != "<number-sign>":
        return Match(amount.figure, amount.end)
    # "Number one priority", "leave the room one by one".
    if amount.is_small and (tokens[start - 2] in DETERMINERS or is_number_word(tokens[start - 2])):
        return None
    return Match(amount.figure.replace(",", ""), amount.end)


def _is_lone_letter(tokens: Tokens, position: int) -> bool:
    return tokens[position] in _LETTERS and tokens[position + 1] not in _LETTERS - {"i"}
