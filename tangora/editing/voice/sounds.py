"""How alike two runs of words sound: 0 if they are the same, and about 1 if nothing is."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, partial

import numpy as np

from tangora.arrays import Doubles, Floats, Longs
from tangora.compiled import kernel
from tangora.lexicon.phones import PHONES, SILENCE, VOWELS, Baseform, base_phone
from tangora.transcript import Word

# The phones that some words may have been, each string with what it costs to suppose so.
Sound = dict[bytes, float]

_ALIKE = (
    *("P B", "T D", "K G", "P T K", "B D G", "F V", "TH DH", "S Z", "SH ZH CH JH", "F TH S"),
    *("V DH Z", "D DH", "B V", "M N NG", "L R W", "R ER", "L OW", " ".join(VOWELS)),
)
_ALIKE_COST, _GAP_COST = 0.5, 0.8
_ALTERNATIVE_COST, _FAINT_COST, _FAINT_BELOW = 0.06, 0.14, 0.01
_MOST_STRINGS = 16
_MOST_REMEMBERED = 5_000

_NAMES = [base_phone(phone) for phone in range(len(PHONES))]
_UNSTRESSED = bytes(map(_NAMES.index, _NAMES)).ljust(256, b"\0")
_COSTS = np.ones((len(PHONES), len(PHONES)), np.float32)
for _group in _ALIKE:
    _phones = [_NAMES.index(name) for name in _group.split()]
    _COSTS[np.ix_(_phones, _phones)] = _ALIKE_COST
np.fill_diagonal(_COSTS, 0)


class Ear:
    def __init__(self, pronounce: Callable[[str], Sequence[Baseform]]) -> None:
        self.phrase = lru_cache(_MOST_REMEMBERED)(partial(_phrase, pronounce))

    def heard(self, words: Iterable[Word]) -> Sound:
        """With the rivals that the recognizer found for them."""
        return joined(map(self._word, words))

    def _word(self, word: Word) -> Sound:
        others = {
            phones: _ALTERNATIVE_COST if rival.confidence > _FAINT_BELOW else _FAINT_COST
            for rival in reversed(word.alternatives)
            for phones in self.phrase(rival.spoken)
        }
        return others | self.phrase(word.spoken)


def _phrase(pronounce: Callable[[str], Sequence[Baseform]], spoken: str) -> Sound:
    """What cannot be pronounced is given no sound, and so matches nothing."""
    return joined(
        {form.translate(_UNSTRESSED, bytes([SILENCE])): 0.0 for form in pronounce(word)}
        for word in spoken.split()
    )


def joined(sounds: Iterable[Sound]) -> Sound:
    strings = [(0.0, b"")]
    for sound in sounds:
        longer = (
            (cost + more, head + tail) for cost, head in strings for tail, more in sound.items()
        )
        strings = sorted(longer)[:_MOST_STRINGS]
    return {phones: cost for cost, phones in reversed(strings) if phones}


def distance(heard: Sound, meant: Sound, *, so_far: bool = False) -> float:
    """With `so_far`, `heard` need only be the beginning of `meant`."""
    costs = (
        cost + more + _edit_rate(one, other, _COSTS, so_far)
        for one, cost in heard.items()
        for other, more in meant.items()
    )
    return min(costs, default=math.inf)


def distances(heard: Sound, phones: bytes, ends: Longs) -> Doubles:
    """To each of many baseforms. They lie in a row in `phones`, with one byte after each."""
    others = phones.translate(_UNSTRESSED)
    rates = [cost + _edit_rates(one, others, ends, _COSTS) for one, cost in heard.items()]
    least: Doubles = np.min([np.full(len(ends), np.inf), *rates], axis=0)
    return least


@kernel
def _edit_rate(one: bytes, other: bytes, costs: Floats, so_far: bool) -> float:
    row = np.arange(len(other) + 1) * _GAP_COST
    for phone in one:
        diagonal = row[0]
        row[0] += _GAP_COST
        for n in range(len(other)):
            changed, diagonal = diagonal + costs[phone, other[n]], row[n + 1]
            row[n + 1] = min(changed, diagonal + _GAP_COST, row[n] + _GAP_COST)
    # numba's `row.min()` would import scipy.linalg, and slow every start.
    return float(min(row) / len(one) if so_far else row[-1] / max(len(one), len(other)))


@kernel
def _edit_rates(one: bytes, others: bytes, ends: Longs, costs: Floats) -> Doubles:
    """Infinite for those that are much longer or shorter."""
    rates, start = np.full(len(ends), np.inf), 0
    for number, end in enumerate(ends):
        if abs(end - start - len(one)) <= 1 + len(one) // 5:
            rates[number] = _edit_rate(one, others[start:end], costs, False)
        start = end + 1
    return rates
