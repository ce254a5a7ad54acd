"""What is likely to stand between some words: a time, a sum, a mark, or the noun "period"?

A small network sees the words on either side of a gap, and never what was said in it, so all
the readings of a span are judged alike. `tools/train_slots.py` fits it on written text.
"""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import cache
from itertools import takewhile
from pathlib import Path
from typing import Self

import numpy as np

from tangora.arrays import Floats
from tangora.document.cardinals import CARDINALS, ORDINALS
from tangora.document.wordlists import ALPHABET, MONTHS
from tangora.shipped import MODELS
from tangora.storage import load_arrays, save_arrays
from tangora.text.marks import BREAKS, ITEMS

_KIND, _VERSION = "slot model", 1

# The nearest words are told apart by their place. Those further back only hint at the subject.
N_BEFORE, N_AFTER, N_DISTANT = 4, 3, 8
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

    def log_probs(self, contexts: Sequence[Sequence[int]]) -> list[list[float]]:
        """For each of `Surroundings.around`, the log probability of every slot."""
        if not contexts:
            return []
        seen = self.vectors[np.array(contexts)].astype(np.float32)
        near = seen[:, N_DISTANT:].reshape(len(contexts), -1)
        inputs = np.concatenate([seen[:, :N_DISTANT].mean(axis=1), near], axis=1)
        scores = np.maximum(inputs @ self.hidden + self.hidden_bias, 0) @ self.output
        odds = np.exp(scores + self.output_bias - scores.max(axis=1, keepdims=True))
        shares = odds / odds.sum(axis=1, keepdims=True)
        log_probs: list[list[float]] = np.log(shares + _FLOOR * np.exp(self.log_rates)).tolist()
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


class Surroundings:
    """Spoken tokens as written text would show them: a run of digits or letters is one word."""

    def __init__(self, tokens: Sequence[str], ids: Mapping[str, int]) -> None:
        unknown, margin = ids[UNKNOWN], [ids[BREAK]] * (N_DISTANT + N_BEFORE)
        self._hidden, self._figures = ids.get(HIDDEN, 0), {ids[NUMBER], ids[LETTER]}
        self._ids, self._places = margin.copy(), list[int]()
        for word, length in _runs(tokens, ids):
            self._places += [len(self._ids)] * length
            self._ids.append(ids.get(word, unknown))
        self._places += [len(self._ids), len(margin) - 1]  # just past each end
        self._ids += margin

    def around(self, start: int, end: int) -> tuple[int, ...]:
        """The words on both sides of the tokens `start:end`."""
        before, after = self._places[start - 1] + 1, self._places[end]
        return (
            *self._ids[before - N_DISTANT - N_BEFORE : before],
            *self._ids[after : after + N_AFTER],
        )

    def one_sided(self, start: int, end: int) -> tuple[int, ...] | None:
        """Like `around`, hiding each side on which another figure stands; None if none does."""
        seen = self.around(start, end)
        before, after = seen[:-N_AFTER], seen[-N_AFTER:]
        if before[-1] in self._figures or self._places[start - 1] == self._places[start]:
            before = (self._hidden,) * len(before)
        if after[0] in self._figures or self._places[end - 1] == self._places[end]:
            after = (self._hidden,) * N_AFTER
        return None if before + after == seen else before + after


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
