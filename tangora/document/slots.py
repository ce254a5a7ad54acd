"""What is likely to stand between some words: a time, a sum, a mark, or the noun "period"?

A small network sees the words on either side of a gap, and never what was said in it, so all
the readings of a span are judged alike. `tools/recipes/slots.py` fits it on written text.
"""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import cache
from itertools import takewhile
from pathlib import Path
from typing import Self

import numpy as np

from tangora.arrays import Floats, Ints
from tangora.document.cardinals import CARDINALS, ORDINALS
from tangora.document.wordlists import ALPHABET, MONTHS
from tangora.shipped import MODELS
from tangora.storage import load_arrays, save_arrays
from tangora.text.marks import BREAKS, CLAUSE_ENDS, ITEMS

_KIND, _VERSION = "slot model", 1

# The nearest words are told apart by their place. Those further back only hint at the subject.
N_BEFORE, N_AFTER, N_DISTANT = 4, 4, 8
N_LEFT, N_RIGHT = N_DISTANT + N_BEFORE + 1, N_AFTER + 1
UNKNOWN, HIDDEN, BREAK = "<unknown>", "<hidden>", "<break>"
NUMBER, ORDINAL, LETTER, MONTH = "<number>", "<ordinal>", "<letter>", "<month>"

# No context rules a slot out: this share of its rate in letters is always left to it.
_FLOOR = 0.02
_STAND_INS = {
    **dict.fromkeys([*BREAKS, *ITEMS, "<tab>"], BREAK),
    **dict.fromkeys(MONTHS - {"may", "march"}, MONTH),
    **dict.fromkeys(ALPHABET - {"a", "i"}, LETTER),
    **dict.fromkeys([*CARDINALS, "oh", "nought", "naught"], NUMBER),
    **dict.fromkeys(ORDINALS, ORDINAL),
    **{"mister": "mr", "missus": "mrs", "dr": "doctor", "a.m.": "pm", "p.m.": "pm"},
    **{"<open-bracket>": "<open-parenthesis>", "<close-bracket>": "<close-parenthesis>"},
}


class Slot(IntEnum):
    """What may fill a gap."""

    WORD = 0
    ONE = auto()  # in words, and often a pronoun
    SMALL = auto()  # "two" to "nine", in words
    DIGIT = auto()  # the 5 of "page 5"
    NUMBER = auto()  # 250, 1,250, 3.5
    RANGE = auto()
    ORDINAL = auto()
    MONEY = auto()
    PERCENT = auto()
    WEIGHT = auto()
    MEASURE = auto()
    SIZE = auto()  # the 16-ounce of "16-ounce bottles"
    RATIO = auto()  # 120/80
    YEAR = auto()
    DATE = auto()
    TIME = auto()
    HOURS = auto()  # 9 to 5:30
    CODE = auto()  # four digits or more that count nothing
    TELEPHONE = auto()
    SORT_CODE = auto()
    SOCIAL_SECURITY = auto()
    HEALTH_NUMBER = auto()
    POSTCODE = auto()
    HOUSE = auto()
    MIXED = auto()  # letters and digits
    LETTERS = auto()
    EMAIL = auto()
    WEB = auto()
    FILE = auto()
    PERIOD_MARK = auto()
    PERIOD_WORD = auto()
    COLON_MARK = auto()
    COLON_WORD = auto()
    DASH_MARK = auto()
    DASH_WORD = auto()
    SLASH_MARK = auto()
    SLASH_WORD = auto()
    QUOTE_MARK = auto()
    QUOTE_WORD = auto()
    COMMA_MARK = auto()
    CAPITAL = auto()  # the place before a capitalised word
    CAP_WORD = auto()
    NOUN_PHRASE = auto()  # such as "new line" and "full stop", as words


def stand_in(token: str) -> str:
    """What the network is shown for a token."""
    return _STAND_INS.get(token, token)


def contexts(words: Ints, starts: Ints, ends: Ints, ids: Mapping[str, int]) -> Ints:
    """A row for each gap: `N_LEFT` of the `words` before it, and `N_RIGHT` of those after.

    The last on the left opens the gap's clause, and the last on the right is the next mark. They
    show that "if not paid in that" and "is two years." are no sentences.
    """
    marks = np.flatnonzero(np.isin(words, [ids[m] for m in (*CLAUSE_ENDS, BREAK) if m in ids]))
    opener = np.minimum(marks[np.searchsorted(marks, starts) - 1] + 1, starts - 1)
    closer = marks[np.searchsorted(marks, ends)]
    before = starts[:, None] + np.arange(-N_DISTANT - N_BEFORE, 0)
    after = ends[:, None] + np.arange(N_AFTER)
    seen: Ints = words[np.column_stack([before, opener, after, closer])]
    return seen


@dataclass(frozen=True)
class SlotModel:
    """One hidden layer over the vectors of the neighbouring words.

    Attributes
    ----------
    ids
        Each word's row of `vectors`.
    log_rates
        How often each slot occurs in letters, whatever the context.
    """

    ids: Mapping[str, int]
    vectors: Floats
    hidden: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats
    log_rates: Floats

    def log_probs(self, rows: Ints) -> Floats:
        """For each row of `contexts`, the log probability of every slot."""
        seen = self.vectors[rows].astype(np.float32)
        near = seen[:, N_DISTANT:].reshape(len(rows), -1)
        inputs = np.concatenate([seen[:, :N_DISTANT].mean(axis=1), near], axis=1)
        scores = np.maximum(inputs @ self.hidden + self.hidden_bias, 0) @ self.output
        odds = np.exp(scores + self.output_bias - scores.max(axis=1, keepdims=True))
        shares = odds / odds.sum(axis=1, keepdims=True)
        log_probs: Floats = np.log(shares + _FLOOR * np.exp(self.log_rates))
        return log_probs

    def save(self, path: Path) -> None:
        arrays = {name: array for name, array in vars(self).items() if name != "ids"}
        words = np.frombuffer("\n".join(self.ids).encode(), np.uint8)
        save_arrays(path, _KIND, _VERSION, {"words": words, **arrays})

    @classmethod
    def load(cls, path: Path) -> Self:
        arrays, _ = load_arrays(path, _KIND, _VERSION)
        words = arrays.pop("words").tobytes().decode().split("\n")
        return cls(dict(zip(words, range(len(words)), strict=True)), **arrays)


@cache
def default_slots() -> SlotModel:
    """The model that comes with the package."""
    return SlotModel.load(MODELS / "slots" / "slots.safetensors")


class WrittenContext:
    """Spoken tokens as written text would show them: a run of digits or letters is one word."""

    def __init__(self, tokens: Sequence[str], ids: Mapping[str, int]) -> None:
        unknown, self._ids = ids[UNKNOWN], ids
        # The network has only seen running text, so a recording is shown as a part of some.
        margin = [*[unknown] * N_LEFT, ids["<period>"], ids[BREAK]]
        words, places = margin.copy(), list[int]()
        for word, length in _runs(tokens, ids):
            places += [len(words)] * length
            words.append(ids.get(word, unknown))
        self._places = np.array([*places, len(words), len(margin) - 1])  # just past each end
        self._words = np.array([*words, ids[BREAK], *[unknown] * N_AFTER])

    def around(self, spans: Sequence[tuple[int, int]]) -> Ints:
        """The `contexts` of some spans of the tokens."""
        starts, ends = np.array(spans).T
        return contexts(self._words, self._places[starts - 1] + 1, self._places[ends], self._ids)

    def one_sided(self, spans: Sequence[tuple[int, int]]) -> Ints:
        """Like `around`, hiding each side on which another figure stands."""
        starts, ends = np.array(spans).T
        seen, figures = self.around(spans), [self._ids[NUMBER], self._ids[LETTER]]
        for side, outer, inner in [
            (slice(N_LEFT), self._places[starts - 1], self._places[starts]),
            (slice(N_LEFT, None), self._places[ends], self._places[ends - 1]),
        ]:
            seen[np.isin(self._words[outer], figures) | (outer == inner), side] = self._ids[HIDDEN]
        return seen


def _runs(tokens: Sequence[str], known: Container[str]) -> list[tuple[str, int]]:
    """Each word for the network, and how many tokens it stands for."""
    runs: list[tuple[str, int]] = []
    position = 0
    while position < len(tokens):
        word, length = _STAND_INS.get(tokens[position], tokens[position]), 1
        if tokens[position] in ALPHABET:
            acronym = "".join(takewhile(ALPHABET.__contains__, tokens[position : position + 6]))
            if len(acronym) > 1 and acronym.strip("ai") and acronym in known:
                word, length = "pm" if acronym == "am" else acronym, len(acronym)
        position += length
        # The words of one command all bear its token.
        if word[:1] == "<" and runs and runs[-1][0] == word:
            length += runs.pop()[1]
        runs.append((word, length))
    return runs
