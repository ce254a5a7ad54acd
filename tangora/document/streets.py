"""Street addresses: the number of a house, and which words name its street."""

from typing import NamedTuple

from tangora.document.amounts import ends_phrase
from tangora.document.cardinals import is_number_word, read_groups, read_tens
from tangora.document.casing import Casing
from tangora.document.drafts import Match, Tokens
from tangora.document.wordlists import DETERMINERS, LABELS, MEASURES

STREETS = {"street", "road", "avenue", "boulevard"}
# "A two hour drive" and "a four lane road" are no addresses.
DOUBTFUL_STREETS = set(
    "circle court drive highway lane parkway place plaza square terrace way".split()
)
_NOT_NAMES = MEASURES | set("across along behind down near opposite outside past".split())
_BEFORE_ADDRESS = {"at", "to", "is", "of"}
_LONGEST_NUMBER = 7
_LONGEST_NAME = 4


class House(NamedTuple):
    number: str
    street: range


def write_house_number(casing: Casing, tokens: Tokens, start: int) -> Match | None:
    house = read_house(casing, tokens, start)
    return Match(house.number, house.street.start) if house else None


def read_house(casing: Casing, tokens: Tokens, start: int) -> House | None:
    """The address that begins at `start`, as in "one twenty three main street"."""
    if not is_number_word(tokens[start]):
        return None
    before = tokens[start - 1]
    if before in DETERMINERS or is_number_word(before):
        return None
    number, name = _read_house_number(tokens, start)
    is_placed = before == "at" and len(number) > 1
    if not number or not (street := _street_from(casing, tokens, name, is_placed)):
        return None
    after = tokens[street.stop]
    # "Five major road closures".
    is_closed = ends_phrase(after) or after in LABELS or casing.is_name(after)
    is_cued = before in _BEFORE_ADDRESS and (len(number) > 2 or casing.may_be_name(tokens[name]))
    return House(number, street) if is_closed or is_cued else None


def _read_house_number(tokens: Tokens, start: int) -> tuple[str, int]:
    # Numbered avenues are few, so "three fifty fifth avenue" is on the fifth and not the 55th.
    for name in range(start + 2, start + _LONGEST_NUMBER):
        if tokens[name + 1] == "avenue" and (nth := read_tens(tokens, name)) and nth.is_ordinal:
            number, length = read_groups(Tokens([tokens[n] for n in range(start, name)]), 0)
            if start + length == name:
                return number, name
    return read_groups(tokens, start)


def _street_from(casing: Casing, tokens: Tokens, start: int, is_placed: bool) -> range:
    for position in range(start, start + _LONGEST_NAME + 1):
        word = tokens[position]
        if word == "broadway" or (position > start and word in STREETS):
            return range(start, position + 1)
        if position > start and word in DOUBTFUL_STREETS and tokens[position + 1] not in STREETS:
            is_named = is_placed or casing.may_be_name(tokens[position - 1])
            return range(start, position + 1) if is_named else range(0)
        if ends_phrase(word) or word.removesuffix("s") in _NOT_NAMES or word in _NOT_NAMES:
            break
    return range(0)
