"""The words that a context has n-grams for, in the tree's order.

A search meets few of a model's millions of contexts, so each is listed only when it is met.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tangora.arrays import Ints, Records
from tangora.compiled import inline_kernel, lean_kernel
from tangora.language.counting.model import NgramModel
from tangora.language.counting.table import NgramTable
from tangora.language.tokens import UNKNOWN

# Each is the index of an ending, and then a byte for its cost.
Packed = NDArray[np.uint32]

NATS_PER_COST = 0.125
COST_BITS, MOST_COST = 8, 255
_ROOM = 1 << 22
_FEW = 40  # up to so many are quicker to sort by insertion
_SPOKEN = np.dtype([("ending", np.uint32), ("lift", np.float32)])


class Successors(NamedTuple):
    """The endings of word `w` are `by_word[firsts[w] : firsts[w + 1]]`.

    The list of context `c` follows its length, which is `lists[places[c]]`. Place 0 is for those
    that have no list yet, and holds how much of `lists` is used.
    """

    firsts: Ints
    by_word: Records
    places: Ints
    lists: Packed
    tallies: Ints

    @classmethod
    def empty(cls, endings: Records, language: NgramModel, room: int = _ROOM) -> "Successors":
        # "<unk>" may stand for thousands, so it always backs off.
        known = np.flatnonzero(endings["word"] != language.ids[UNKNOWN])
        words = endings["word"][known].astype(np.int64)
        by_word = np.empty(len(known), _SPOKEN)
        by_word["ending"] = np.sort(words << 32 | known)  # keeps the low half
        by_word["lift"] = endings["lift"][by_word["ending"]]
        firsts = np.bincount(words + 1, minlength=len(language.words) + 1).cumsum(dtype=np.int32)
        places = np.zeros(len(language.table.backoffs), np.int32)
        lists = np.zeros(room + 2 * len(known) + 2, np.uint32)
        return cls(firsts, by_word, places, lists, np.empty(256, np.int32))


@inline_kernel
def successors_of(successors: Successors, ngrams: NgramTable, context: int) -> tuple[int, int]:
    """Where the context's list starts and ends in `successors.lists`, until the next call."""
    place = np.int64(successors.places[context] or _list(successors, ngrams, context))
    return int(place + 1), int(place + 1 + successors.lists[place])


@inline_kernel
def cost_of(log_prob: float) -> int:
    return int(min(max(0.5 - log_prob / NATS_PER_COST, 0), MOST_COST))


@lean_kernel
def _list(successors: Successors, ngrams: NgramTable, context: int) -> int:
    firsts, by_word, places, lists, tallies = successors
    if lists[0] + 2 * len(by_word) + 2 > len(lists):  # no room for the longest list and its copy
        places[:], lists[0] = 0, 0
    place = end = np.int64(lists[0]) + 1
    for node in range(ngrams.first_children[context], ngrams.first_children[context + 1]):
        word = ngrams.words[node]
        for each in by_word[firsts[word] : firsts[word + 1]]:
            end += 1
            lists[end] = each.ending << COST_BITS | cost_of(ngrams.log_probs[node] + each.lift)
    run = lists[place + 1 : end + 1]
    if len(run) <= _FEW:
        _insertion_sort(run)
    else:
        _radix_sort(run, lists[end + 1 :][: len(run)], tallies)
    lists[0], lists[place], places[context] = end, len(run), place
    return int(place)


@inline_kernel
def _insertion_sort(run: Packed) -> None:
    for i in range(1, len(run)):
        value, place = run[i], i
        while place > 0 and run[place - 1] > value:
            run[place], place = run[place - 1], place - 1
        run[place] = value


@inline_kernel
def _radix_sort(run: Packed, spare: Packed, tallies: Ints) -> None:
    """By the three bytes above the cost. numba's own sort would allocate, and is slower."""
    for shift in range(COST_BITS, 32, 8):
        tallies[:] = 0
        for i in range(len(run)):
            spare[i] = run[i]
            tallies[run[i] >> shift & 255] += 1
        total = 0
        for digit in range(256):
            tallies[digit], total = total, total + tallies[digit]
        for value in spare:
            run[tallies[value >> shift & 255]] = value
            tallies[value >> shift & 255] += 1
