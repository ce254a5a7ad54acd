"""Lists whose numbers are spoken: "number one ... new line number two ..."."""

from collections.abc import Sequence
from typing import NamedTuple

from tangora.document.cardinals import read_tens
from tangora.document.fragments import Fragment, padded, words_of
from tangora.text.marks import BREAKS, SENTENCE_ENDS

_AFTER_NUMBER = {"<period>", "<comma>", "<colon>", "<close-parenthesis>", "<dash>"}


class _Marker(NamedTuple):
    start: int
    end: int
    number: int


def number_items(fragments: Sequence[Fragment]) -> list[Fragment]:
    """Make an item's marker of each number that opens a line and has a place in a sequence."""
    tokens = padded(fragment.token for fragment in fragments)
    markers = [found for start in range(len(fragments)) if (found := _marker(tokens, start))]
    numbered = list(fragments)
    numbers = [None, *(marker.number for marker in markers), None]
    for place, (start, end, number) in reversed(list(enumerate(markers, 1))):
        is_announced = number == 1 and "<colon>" in (tokens[start - 1], tokens[start - 2])
        if is_announced or numbers[place - 1] == number - 1 or numbers[place + 1] == number + 1:
            words = words_of(fragments[start:end])
            numbered[start:end] = [Fragment("<numbered-item>", f"{number}.", words)]
    return numbered


def _marker(tokens: Sequence[str], start: int) -> _Marker | None:
    before, is_named = tokens[start - 1], tokens[start] == "number"
    opens_line = not before or before in BREAKS
    if not opens_line and not (is_named and (before in SENTENCE_ENDS or before == "<colon>")):
        return None
    number = read_tens(tokens, start + is_named)
    if not number or number.is_ordinal:
        return None
    has_mark = tokens[number.end] in _AFTER_NUMBER
    is_marker = is_named or tokens[number.end] in ("<period>", "<close-parenthesis>")
    return _Marker(start, number.end + has_mark, number.value) if is_marker else None
