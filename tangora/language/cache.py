"""A cache trigram: what was said lately is likely to be said again.

After Jelinek, Merialdo, Roukos and Strauss, "A dynamic language model for speech
recognition" (1991). Relative frequencies in a window of recent words are interpolated with the
static model, each order trusted more the more often its history is in the window.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tangora.arrays import Flags, Floats, Ints, Longs
from tangora.compiled import hashed, lean_kernel

NO_WORD = -1

# An n-gram packs exactly into one key, with this many bits to a word.
_BITS = 21
_ANY = (1 << _BITS) - 2
_EMPTY = 0

# A hint multiplies a word's probability by at most the boost, and never past the ceiling.
_HINT_LOG_BOOST = math.log(1000)
_HINT_LOG_CEILING = math.log(0.002)


@dataclass(frozen=True)
class CacheConfig:
    """Order k has the weight ``weights[k] * n / (n + half_counts[k])``.

    Here n is the count of its history in the window. The defaults were fitted on letters.
    """

    window_words: int = 2000
    weights: tuple[float, float, float] = (0.07, 0.13, 0.18)
    half_counts: tuple[float, float, float] = (100.0, 2.4, 0.6)

    def __post_init__(self) -> None:
        if self.window_words < 1 or sum(self.weights) >= 1 or min(self.half_counts) <= 0:
            raise ValueError(f"{self} gives no probability distribution")


class CacheTable(NamedTuple):
    """What `with_cache` reads. `Cache` changes these arrays in place.

    Attributes
    ----------
    word_counts : (n_words + 1,)
        Occurrences in the window; the last entry is their total.
    hinted : (n_words,)
    keys, counts : (n_slots,)
        An open hash table of bigrams, trigrams and their histories.
    weights, half_counts : (3,)
    """

    word_counts: Ints
    hinted: Flags
    keys: Longs
    counts: Ints
    weights: Floats
    half_counts: Floats


class Cache:
    """The recent words of one document, as any ids below `n_words`."""

    def __init__(self, n_words: int, config: CacheConfig | None = None) -> None:
        if n_words >= _ANY:
            raise ValueError(f"a cache tells fewer than {_ANY} words apart, not {n_words}")
        self._config = config = config or CacheConfig()
        self._window = np.empty(0, np.int64)
        # Each word makes at most four entries, so the table is never over half full.
        n_slots = 1 << (8 * config.window_words).bit_length()
        self.table = CacheTable(
            word_counts=np.zeros(n_words + 1, np.int32),
            hinted=np.zeros(n_words, np.bool_),
            keys=np.full(n_slots, _EMPTY, np.int64),
            counts=np.zeros(n_slots, np.int32),
            weights=np.array(config.weights, np.float32),
            half_counts=np.array(config.half_counts, np.float32),
        )

    def add(self, word_ids: Sequence[int] | Ints) -> None:
        """Append to the window, forgetting its oldest words. No n-gram spans a `NO_WORD`."""
        added = np.asarray(word_ids, np.int64)
        if ((added < NO_WORD) | (added >= len(self.table.hinted))).any():
            raise IndexError("a word id is outside the cache's vocabulary")
        self._window = np.concatenate([self._window, added])[-self._config.window_words :]
        # The window is so small that counting it afresh beats deleting from a hash table.
        _recount(self.table, self._window)

    def hint(self, word_id: int) -> None:
        """Expect this word. It gains a bounded amount, so the sound can still overrule it."""
        self.table.hinted[word_id] = True


@lean_kernel
def _slot(keys: Longs, first: int, second: int, third: int) -> tuple[int, int]:
    """The slot that holds this n-gram, or the empty one where it belongs; and its key."""
    key = (first + 1) << 2 * _BITS | (second + 1) << _BITS | (third + 1)
    mask = len(keys) - 1
    slot = int(hashed(key ^ key >> 29, len(keys)))
    while keys[slot] != key and keys[slot] != _EMPTY:
        slot = (slot + 1) & mask
    return slot, key


@lean_kernel
def _count(keys: Longs, counts: Ints, first: int, second: int, word: int) -> None:
    """Count an n-gram, and its history."""
    for third in (word, _ANY):
        slot, key = _slot(keys, first, second, third)
        keys[slot] = key
        counts[slot] += 1


@lean_kernel
def _recount(table: CacheTable, window: Longs) -> None:
    table.word_counts[:] = 0
    table.keys[:] = _EMPTY
    table.counts[:] = 0
    before_last = last = NO_WORD
    for word in window:
        if word != NO_WORD:
            table.word_counts[word] += 1
            table.word_counts[-1] += 1
            if last != NO_WORD:
                _count(table.keys, table.counts, NO_WORD, last, word)
                if before_last != NO_WORD:
                    _count(table.keys, table.counts, before_last, last, word)
        before_last, last = last, word


@lean_kernel
def with_cache(
    cache_table: CacheTable, before_last: int, last: int, word: int, log_prob: float
) -> float:
    """Mix the cache into `log_prob`, the static model's score for `word`.

    `before_last` and `last` are the two words before it, or -1 where there is none.
    """
    word_counts, hinted, keys, counts, weights, half_counts = cache_table
    if hinted[word] and log_prob < _HINT_LOG_CEILING:
        log_prob = min(log_prob + _HINT_LOG_BOOST, _HINT_LOG_CEILING)
    if word_counts[-1] == 0:
        return log_prob

    share = weights[0] / (word_counts[-1] + half_counts[0])
    static_weight = 1.0 - share * word_counts[-1]
    cached = share * word_counts[word]
    for order in range(1, 3):
        first = before_last if order == 2 else NO_WORD
        if last == NO_WORD or word_counts[last] == 0 or (order == 2 and first == NO_WORD):
            break
        n_history = counts[_slot(keys, first, last, _ANY)[0]]
        share = weights[order] / (n_history + half_counts[order])
        static_weight -= share * n_history
        if word_counts[word]:
            cached += share * counts[_slot(keys, first, last, word)[0]]
    return math.log(static_weight * math.exp(log_prob) + cached)
