"""The lines of an ARPA file, printed by compiled code: Python takes ten times as long."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from tangora.arrays import Ints, Longs
from tangora.compiled import inline_kernel, lean_kernel
from tangora.language.counting.table import NgramTable
from tangora.text.tokens import Bytes

LN_10 = math.log(10)
IMPOSSIBLE = -99.0
"""How ARPA writes the logarithm of 0."""

_PAGE_BYTES = 1 << 20
_N_DIGITS, _LONGEST_NUMBER = 7, len("-1.234567e-45")
_POWERS_OF_TEN = np.array([float(10**power) for power in range(54)])  # float32 ends at 1e-45
_TAB, _LINE_FEED, _SPACE, _MINUS, _POINT, _ZERO, _E = b"\t\n -.0e"


class Spellings(NamedTuple):
    """Word ``w`` is ``letters[starts[w]:starts[w + 1]]``, in UTF-8."""

    letters: Bytes
    starts: Longs


def spellings_of(words: Sequence[str]) -> Spellings:
    encoded = [word.encode() for word in words]
    return Spellings(np.frombuffer(b"".join(encoded), np.uint8), np.cumsum([0, *map(len, encoded)]))


def pages_of(
    table: NgramTable, parents: Ints, spellings: Spellings, level: slice, length: int
) -> Iterator[bytes]:
    """The lines of one level, whose n-grams have this `length`, about a megabyte at a time."""
    longest_line = 2 * (_LONGEST_NUMBER + 1) + length * (np.diff(spellings.starts).max() + 1)
    page, ngram = np.empty(_PAGE_BYTES + longest_line, np.uint8), np.empty(length, np.int32)
    node = level.start
    while node < level.stop:
        node, size = _fill(page, table, parents, spellings, node, level.stop, ngram)
        yield page[:size].tobytes()


@lean_kernel
def _fill(
    page: Bytes,
    table: NgramTable,
    parents: Ints,
    spellings: Spellings,
    node: int,
    stop: int,
    ngram: Ints,
) -> tuple[int, int]:
    """Print from `node` on until `page` is full. Returns the next node, and the bytes used."""
    letters, starts = spellings
    at = 0
    while node < stop and at < _PAGE_BYTES:
        ancestor = node
        for column in range(len(ngram) - 1, -1, -1):
            ngram[column], ancestor = table.words[ancestor], parents[ancestor]
        at = _print_log(page, at, table.log_probs[node])
        for column, word in enumerate(ngram):
            at = _put(page, at, _SPACE if column else _TAB)
            for letter in range(starts[word], starts[word + 1]):
                at = _put(page, at, letters[np.uint64(letter)])
        if node < len(table.backoffs):
            at = _print_log(page, _put(page, at, _TAB), table.backoffs[node])
        at = _put(page, at, _LINE_FEED)
        node += 1
    return node, at


@inline_kernel
def _print_log(page: Bytes, at: int, natural_log: np.float32) -> int:
    """Print it to base 10, as C's "%.7g" would. Returns the place after it."""
    log = np.float64(natural_log / np.float32(LN_10))
    if np.signbit(log):
        at = _put(page, at, _MINUS)
    if log == 0:
        return _put(page, at, _ZERO)
    size, n_decimals = min(abs(log), -IMPOSSIBLE), _N_DIGITS - 2
    while size * _POWERS_OF_TEN[n_decimals] < 10 ** (_N_DIGITS - 1) - 0.05:  # which rounds up
        n_decimals += 1
    # The digits of a float32 times a power of ten fit a double, so this rounds the true value.
    digits = np.uint32(np.rint(size * _POWERS_OF_TEN[n_decimals]))
    exponent = n_decimals - (_N_DIGITS - 1)
    if exponent <= 4:
        return _print_decimal(page, at, digits, n_decimals)
    at = _print_decimal(page, at, digits, _N_DIGITS - 1)
    for character in (_E, _MINUS, _ZERO + exponent // 10, _ZERO + exponent % 10):
        at = _put(page, at, character)
    return at


@inline_kernel
def _print_decimal(page: Bytes, at: int, digits: np.uint32, n_decimals: int) -> int:
    """Print ``digits / 10**n_decimals``, without the zeros at its end."""
    end = at + max(_N_DIGITS, n_decimals + 1) + 1
    point = end - n_decimals - 1
    for place in range(end - 1, at - 1, -1):
        if place == point:
            _put(page, place, _POINT)
        else:
            _put(page, place, _ZERO + int(digits % np.uint32(10)))
            digits = np.uint32(digits // np.uint32(10))
    while page[end - 1] == _ZERO:
        end -= 1
    return point if end == point + 1 else end


@inline_kernel
def _put(page: Bytes, at: int, character: int) -> int:
    page[np.uint64(at)] = character  # unsigned, which spares numba's test for a minus sign
    return at + 1
