"""Words on their way to the page."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from tangora.transcript import Word

# Takes the place of a token that no further rule may rewrite.
SETTLED = "<settled>"
# No rule looks further ahead than this without a match, which keeps formatting linear.
LONGEST_RUN = 60


class Draft(NamedTuple):
    """Some spoken words, and how they are to be written so far.

    Attributes
    ----------
    keeps_case
        True of "iPhone" and of an address, which take no capital to open a sentence.
    """

    token: str
    text: str
    words: tuple[Word, ...]
    keeps_case: bool = False


class Match(NamedTuple):
    """The tokens from where a rule was tried up to `end` are written as `text`."""

    text: str
    end: int
    keeps_case: bool = False


class Tokens:
    """A list that gives "" beyond either end, so that rules may look around freely."""

    def __init__(self, tokens: Sequence[str]) -> None:
        self._tokens = tokens

    def __getitem__(self, position: int) -> str:
        return self._tokens[position] if 0 <= position < len(self._tokens) else ""


Rule = Callable[[Tokens, int], Match | None]


def rewrite(drafts: Sequence[Draft], rules: Sequence[Rule]) -> list[Draft]:
    """From left to right, make one settled draft of all that the first fitting rule matches."""
    tokens = Tokens([draft.token for draft in drafts])
    result = []
    position = 0
    while position < len(drafts):
        for rule in rules:
            if match := rule(tokens, position):
                words = tuple(w for draft in drafts[position : match.end] for w in draft.words)
                result.append(Draft(SETTLED, match.text, words, match.keeps_case))
                position = match.end
                break
        else:
            result.append(drafts[position])
            position += 1
    return result
