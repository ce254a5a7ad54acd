"""Classes of words that keep the same company.

The aim is Brown's: the most mutual information between the classes of adjacent words, which is
the likeliest class bigram model. The search is Kneser and Ney's exchange algorithm (1993), which
moves each word in turn to its best class, and is far quicker than merging classes in pairs.
"""

from typing import NamedTuple

import numpy as np

from tangora.arrays import Doubles, Ints, Longs
from tangora.compiled import kernel, lean_kernel
from tangora.errors import TangoraError
from tangora.language.counting.counts import Counts
from tangora.language.tokens import UNKNOWN

# The two tables of class against class take 1.6 GB at this size.
_MAX_CLASSES = 10_000
_MAX_PASSES = 30
_N_TABULATED = 2**16
_LEAST_GAIN = 1e-6  # so that rounding cannot keep a word going to and fro


class _Side(NamedTuple):
    """The bigrams as seen from their first words, or from their second.

    Attributes
    ----------
    starts, neighbours, counts
        Word ``w`` has the entries ``starts[w]:starts[w + 1]`` of the other two.
    pairs : (n_classes, n_classes)
        Counts by the neighbour's class, and then the word's own.
    totals : (n_classes,)
        Counts by the word's own class.
    """

    starts: Longs
    neighbours: Ints
    counts: Ints
    pairs: Longs
    totals: Longs

    @classmethod
    def of(cls, words: Ints, neighbours: Ints, counts: Ints, classes: Ints) -> "_Side":
        pairs = np.zeros((classes.max() + 1,) * 2, np.int64)
        np.add.at(pairs, (classes[neighbours], classes[words]), counts)
        by_word = np.argsort(words, kind="stable")
        starts = np.searchsorted(words[by_word], np.arange(len(classes) + 1))
        return cls(starts, neighbours[by_word], counts[by_word], pairs, pairs.sum(axis=0))


def cluster_words(counts: Counts, n_classes: int, n_fixed: int) -> Ints:
    """(n_words,) Each word's class, from counts of order 2.

    The first `n_fixed` words keep the first classes to themselves, and the others share
    `n_classes` more; or fewer, if there are too few words. A word that was never seen has no
    company to judge by, so it joins the other strangers in the class of "<unk>".
    """
    trie = counts.trie
    if min(n_classes, len(counts.words)) > _MAX_CLASSES:
        raise TangoraError(f"at most {_MAX_CLASSES:,} classes can be found, not {n_classes:,}")
    seen = counts.counts[trie.levels[1]][n_fixed:]
    ranked = n_fixed + np.argsort(-seen, kind="stable")[: np.count_nonzero(seen)]
    # At first the commonest words have a class each, and all the rest are in the last.
    classes = np.arange(len(counts.words), dtype=np.int32)
    classes[n_fixed:] = counts.words.index(UNKNOWN)
    classes[ranked] = n_fixed + np.arange(len(ranked)).clip(max=n_classes - 1)

    bigrams = slice(trie.levels[1].stop, None)
    first, second, times = trie.parents[bigrams] - 1, trie.words[bigrams], counts.counts[bigrams]
    sides = _Side.of(first, second, times, classes), _Side.of(second, first, times, classes)
    table = np.arange(_N_TABULATED) * np.log(np.arange(_N_TABULATED).clip(1))
    for _ in range(_MAX_PASSES):
        if not _exchange(ranked, classes, n_fixed, *sides, table):
            break
    return classes


@kernel
def _exchange(
    words: Longs, classes: Ints, n_fixed: int, ahead: _Side, behind: _Side, table: Doubles
) -> int:
    """Move each of `words` to its best class, and say how many moved.

    With f(n) = n log n, the log likelihood is the sum of f over pairs of classes, less its sums
    over each side's totals. A word changes only its class's row and column.
    """
    n_classes, n_moved = len(ahead.totals), 0
    after, before = np.empty(n_classes, np.int64), np.empty(n_classes, np.int64)
    gains = np.empty(n_classes)
    for word in words:
        n_repeats = _tally(ahead, word, classes, after)
        _tally(behind, word, classes, before)
        old = classes[word]
        _shift(ahead, behind, old, after, before, n_repeats, -1)

        gains[:] = 0
        _add_gains(ahead, after, n_repeats, table, gains)
        _add_gains(behind, before, n_repeats, table, gains)
        for own in range(n_classes):  # the row and the column meet in one cell
            cell = ahead.pairs[own, own]
            gains[own] += _rise(cell, after[own] + before[own] + n_repeats, table)
            gains[own] -= _rise(cell, after[own], table) + _rise(cell, before[own], table)

        best = n_fixed + np.argmax(gains[n_fixed:])
        if gains[best] > gains[old] + _LEAST_GAIN:
            classes[word], n_moved = best, n_moved + 1
        _shift(ahead, behind, classes[word], after, before, n_repeats, 1)
    return n_moved


@lean_kernel
def _tally(side: _Side, word: int, classes: Ints, by_class: Longs) -> int:
    """Count the word's neighbours by class. Returns, apart, how often it is its own neighbour."""
    by_class[:] = n_repeats = 0
    for entry in range(side.starts[word], side.starts[word + 1]):
        if side.neighbours[entry] == word:
            n_repeats = side.counts[entry]
        else:
            by_class[classes[side.neighbours[entry]]] += side.counts[entry]
    return n_repeats


@lean_kernel
def _shift(
    ahead: _Side, behind: _Side, own: int, after: Longs, before: Longs, n_repeats: int, sign: int
) -> None:
    """Add a word's bigrams to the class `own`, or with `sign` -1 take them out."""
    for side, other, by_class in ((ahead, behind, after), (behind, ahead, before)):
        side.pairs[own, own] += sign * n_repeats
        side.totals[own] += sign * n_repeats
        for neighbour, count in enumerate(by_class):
            if count:
                side.pairs[neighbour, own] += sign * count
                other.pairs[own, neighbour] += sign * count
                side.totals[own] += sign * count


@lean_kernel
def _add_gains(
    side: _Side, by_class: Longs, n_repeats: int, table: Doubles, gains: Doubles
) -> None:
    total = n_repeats
    for neighbour, count in enumerate(by_class):
        if count:
            total += count
            for own in range(len(gains)):
                gains[own] += _rise(side.pairs[neighbour, own], count, table)
    for own in range(len(gains)):
        gains[own] -= _rise(side.totals[own], total, table)


@lean_kernel
def _rise(count: int, added: int, table: Doubles) -> float:
    """How much n log n grows from `count`. `table` holds its first values."""
    if count + added < len(table):
        return float(table[count + added] - table[count])
    return float((count + added) * np.log(count + added) - count * np.log(max(count, 1)))
