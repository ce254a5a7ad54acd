"""Capitals that follow from a word's place in a letter: addresses, signatures, "Room 12"."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from tangora.document.casing import Casing
from tangora.document.fragments import SETTLED, Fragment
from tangora.document.slots import Slot
from tangora.document.wordlists import (
    AUXILIARIES,
    CLOSINGS,
    DETERMINERS,
    GREETINGS,
    MINOR_WORDS,
    ROADS,
    STREETS,
    SUBJECTS,
    ends_phrase,
)
from tangora.text.commands import is_command
from tangora.text.marks import BREAKS, ITEMS, SENTENCE_ENDS

# With a number or a letter, these make a name.
_LABELS = frozenset(
    """
    apartment appendix article building chapter courtroom exhibit figure flat form gate part room
    schedule suite table terminal unit ward annex rule title route act interstate
    """.split()
)
_BRITISH_LABELS, _AMERICAN_LABELS = frozenset({"year", "class"}), frozenset({"section"})
_NAMING = {Slot.DIGIT, Slot.NUMBER, Slot.CODE, Slot.MIXED, Slot.LETTERS}
_LONGEST_STREET, _LONGEST_LINE = 4, 9


def write_headings(
    fragments: Sequence[Fragment], casing: Casing, is_british: bool
) -> list[Fragment]:
    written = list(fragments)
    labels = _LABELS | (_BRITISH_LABELS if is_british else _AMERICAN_LABELS)
    for place in [*_in_blocks(fragments), *_beside_figures(fragments, labels)]:
        fragment = fragments[place]
        is_word = fragment.token != SETTLED and not is_command(fragment.token)
        if is_word and fragment.text.islower() and fragment.words[0].written is None:
            written[place] = fragment._replace(text=casing.as_name(fragment.text))
        if (
            fragment.token in labels
            and place + 1 < len(fragments)
            and fragments[place + 1].slot in _NAMING
        ):
            figure = fragments[place + 1]  # "Suite 1200" counts nothing
            written[place + 1] = figure._replace(text=re.sub(r",(?=\d)", "", figure.text))
    return written


def _beside_figures(fragments: Sequence[Fragment], labels: frozenset[str]) -> Iterator[int]:
    for place, fragment in enumerate(fragments):
        is_labelled = fragment.slot in _NAMING and place and fragments[place - 1].token in labels
        if is_labelled and not _counts(fragments, place):
            yield place - 1
            if place > 1 and fragments[place - 2].token in ("conference", "meeting"):
                yield place - 2
        if fragment.slot is Slot.YEAR:
            yield from _statute(fragments, place - 1 - (fragments[place - 1].token == "of"))
        is_numbered = fragment.slot is Slot.ORDINAL and fragment.text[0].isdecimal()
        if is_numbered and any(each.token in ROADS for each in fragments[place + 1 : place + 2]):
            yield place + 1
        if fragment.slot is Slot.POSTCODE:
            yield from _town(fragments, place)
        if fragment.slot in (Slot.HOUSE, Slot.NUMBER, Slot.RANGE):
            yield from _street(fragments, place)


def _street(fragments: Sequence[Fragment], number: int) -> range:
    """The name after a house's number, or after any number if it ends a phrase as a road does."""
    following = (
        fragment.token for fragment in fragments[number + 1 : number + 2 + _LONGEST_STREET]
    )
    name = list(takewhile(lambda token: not ends_phrase(token), following))
    ends = [place for place, token in enumerate(name) if place and token in STREETS]
    is_named = fragments[number].slot is Slot.HOUSE or (name and name[-1] in ROADS)
    return range(number + 1, number + 2 + ends[-1]) if ends and is_named else range(0)


def _counts(fragments: Sequence[Fragment], figure: int) -> bool:
    """True in "we left the room 20 minutes later", but not in "a Part 36 offer"."""
    before = fragments[figure - 2].token if figure > 1 else ""
    after = fragments[figure + 1].token if figure + 1 < len(fragments) else ""
    if fragments[figure].slot in (Slot.DIGIT, Slot.LETTERS):
        return False
    is_plural = after.endswith("s") or ends_phrase(after)
    return before in ("last", "next") or (before in DETERMINERS and is_plural)


def _town(fragments: Sequence[Fragment], postcode: int) -> range:
    """All between a building's number and its postcode."""
    for place in range(postcode - 1, max(postcode - 2 * _LONGEST_LINE, -1), -1):
        fragment = fragments[place]
        if fragment.slot in (Slot.HOUSE, Slot.DIGIT, Slot.NUMBER):
            return range(place + 1, postcode)
        if (
            ends_phrase(fragment.token) and fragment.token != "<comma>"
        ) or "code" in fragment.token:
            break
    return range(0)


def _statute(fragments: Sequence[Fragment], last: int) -> Iterator[int]:
    """The name in "the Landlord and Tenant Act 1954"."""
    if last > 0 and fragments[last].token in ("act", "regulations", "rules"):
        for first in range(last - 1, max(last - _LONGEST_LINE, -1), -1):
            if fragments[first].token == "the":
                places = range(first + 1, last + 1)
                yield from (place for place in places if fragments[place].token not in MINOR_WORDS)
            if ends_phrase(fragments[first].token) and fragments[first].token not in MINOR_WORDS - {
                "the"
            }:
                return


def _in_blocks(fragments: Sequence[Fragment]) -> Iterator[int]:
    """The words of the short lines above the greeting, and below the closing."""
    lines: list[list[int]] = [[]]
    for place, fragment in enumerate(fragments):
        if fragment.token in BREAKS:
            lines.append([])
        else:
            lines[-1].append(place)
    texts = [[fragments[place].token for place in line] for line in lines]
    greeting = next((n for n, line in enumerate(texts) if line and line[0] in GREETINGS), 0)
    is_signature = False
    for number, (line, tokens) in enumerate(zip(lines, texts, strict=True)):
        is_short = len(line) <= _LONGEST_LINE and not _is_prose(tokens)
        has_address = any(fragments[place].slot in (Slot.HOUSE, Slot.POSTCODE) for place in line)
        is_formal = number == greeting and tokens[:1] == ["dear"]
        if is_short and (number < greeting or is_signature or has_address or is_formal):
            yield from (place for place in line if fragments[place].token not in MINOR_WORDS)
        closes = len(line) <= 5 and tokens[-1:] == ["<comma>"] and CLOSINGS.intersection(tokens)
        is_signature = bool(closes) or (is_signature and is_short)


def _is_prose(tokens: Sequence[str]) -> bool:
    marks = SENTENCE_ENDS | ITEMS | {"<colon>"}
    is_labelled = tokens[:1] != ["dear"] and "<colon>" in tokens
    words = (SUBJECTS | AUXILIARIES | marks) - {"may", "will", "<colon>"}
    return is_labelled or bool(words.intersection(tokens))
