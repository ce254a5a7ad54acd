"""Words on their way to the page."""

from collections.abc import Iterable
from typing import NamedTuple

from tangora.document.slots import Slot
from tangora.transcript import Word

# Takes the place of a token that no later stage may rewrite.
SETTLED = "<settled>"


class Fragment(NamedTuple):
    """Some spoken words, and how they are to be written so far.

    Attributes
    ----------
    keeps_case
        True of "iPhone" and of an address, which take no capital to open a sentence.
    slot
        What kind of figure it is, if it is one.
    """

    token: str
    text: str
    words: tuple[Word, ...]
    keeps_case: bool = False
    slot: Slot = Slot.WORD
    alternatives: tuple[str, ...] = ()


def padded(tokens: Iterable[str]) -> list[str]:
    """A list that gives "" for some way beyond either end, so that one may look around freely."""
    return [*tokens, *[""] * 8]


def words_of(fragments: Iterable[Fragment]) -> tuple[Word, ...]:
    return tuple(word for fragment in fragments for word in fragment.words)
