"""Dividing a word's phones among its letters, learned from a dictionary by EM.

A graphone is one letter with the phones that it stands for: none, one or two. "Axe" is
(a, AE1) (x, K S) (e, nothing). With one letter to each, all the readings of a word are equally
long, so a search can compare them letter by letter.
"""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from tangora.arrays import Doubles, Ints, Longs, Symbols
from tangora.compiled import kernel
from tangora.lexicon.phones import (
    PHONES,
    SILENCE,
    Baseform,
    base_phone,
    format_baseform,
    parse_baseform,
)

MAX_PHONES = 2
_EM_ITERATIONS = 10

# No word has silence in it, so that number is free to mean "no phone".
_NO_PHONE = SILENCE
# Stress has no bearing on which letter makes a vowel, so its three forms share their counts.
_WITHOUT_STRESS = np.array([parse_baseform(base_phone(p))[0] for p in range(len(PHONES))], np.uint8)


class Graphone(NamedTuple):
    letter: str
    phones: Baseform

    def token(self) -> str:
        """Its name in an n-gram model, such as "x:K+S"."""
        return f"{self.letter}:{format_baseform(self.phones).replace(' ', '+')}"

    @classmethod
    def of_token(cls, token: str) -> Self:
        return cls(token[0], parse_baseform(token[2:].replace("+", " ")))


class _Entries(NamedTuple):
    """A dictionary end to end: entry i has ``letters[letter_starts[i]:letter_starts[i + 1]]``."""

    letters: Longs
    letter_starts: Longs
    phones: Symbols
    phone_starts: Longs


def align_graphones(entries: Sequence[tuple[str, Baseform]]) -> list[list[Graphone]]:
    """The likeliest graphones of each (spelling, baseform).

    Entries with too many phones for their letters, such as "w" and "mr", are left out.
    """
    entries = [(word, phones) for word, phones in entries if len(phones) <= MAX_PHONES * len(word)]
    spellings, baseforms = [word for word, _ in entries], [phones for _, phones in entries]
    alphabet, letters = np.unique([*map(ord, "".join(spellings))], return_inverse=True)
    packed = _Entries(
        letters,
        np.cumsum([0, *map(len, spellings)]),
        _WITHOUT_STRESS[np.frombuffer(b"".join(baseforms), np.uint8)],
        np.cumsum([0, *map(len, baseforms)]),
    )
    # Starting from "one phone a letter, as a rule" keeps EM from pairing phones at random.
    probs = np.full((len(alphabet), len(PHONES), len(PHONES)), 0.01)
    probs[:, :, _NO_PHONE] = 1
    for _ in range(_EM_ITERATIONS):
        counts = _expected_counts(packed, probs)
        probs = counts / counts.sum(axis=(1, 2), keepdims=True)

    sizes = iter(_best_sizes(packed, probs).tolist())
    aligned = []
    for word, phones in entries:
        graphones, start = [], 0
        for letter, size in zip(word, sizes, strict=False):
            graphones.append(Graphone(letter, phones[start : start + size]))
            start += size
        aligned.append(graphones)
    return aligned


@kernel
def _entry(entries: _Entries, number: int) -> tuple[Longs, Symbols]:
    return (
        entries.letters[entries.letter_starts[number] : entries.letter_starts[number + 1]],
        entries.phones[entries.phone_starts[number] : entries.phone_starts[number + 1]],
    )


@kernel
def _cell(letter: int, phones: Symbols, end: int, size: int) -> tuple[int, int, int]:
    """Where the tables keep `letter` read as the `size` phones before `end`."""
    first = np.int64(phones[end - size]) if size > 0 else _NO_PHONE
    second = np.int64(phones[end - 1]) if size > 1 else _NO_PHONE
    return letter, int(first), int(second)


@kernel
def _expected_counts(entries: _Entries, probs: Doubles) -> Doubles:
    """Forward-backward on each entry's grid of letters by phones, too small to underflow."""
    counts = np.zeros_like(probs)
    for number in range(len(entries.letter_starts) - 1):
        letters, phones = _entry(entries, number)
        forward = np.zeros((len(letters) + 1, len(phones) + 1))
        forward[0, 0] = 1
        for i, letter in enumerate(letters):
            for end in range(len(phones) + 1):
                for size in range(min(end, MAX_PHONES) + 1):
                    prob = probs[_cell(letter, phones, end, size)]
                    forward[i + 1, end] += forward[i, end - size] * prob

        backward = np.zeros_like(forward)
        backward[-1, -1] = 1 / forward[-1, -1]
        for i in range(len(letters) - 1, -1, -1):
            for end in range(len(phones) + 1):
                for size in range(min(end, MAX_PHONES) + 1):
                    cell = _cell(letters[i], phones, end, size)
                    onward = probs[cell] * backward[i + 1, end]
                    backward[i, end - size] += onward
                    counts[cell] += forward[i, end - size] * onward
    return counts


@kernel
def _best_sizes(entries: _Entries, probs: Doubles) -> Ints:
    """(n_letters,) How many phones each letter takes on its entry's Viterbi path."""
    sizes = np.empty(len(entries.letters), np.int32)
    for number in range(len(entries.letter_starts) - 1):
        letters, phones = _entry(entries, number)
        best = np.zeros((len(letters) + 1, len(phones) + 1))
        best[0, 0] = 1
        choices = np.zeros(best.shape, np.int32)
        for i, letter in enumerate(letters):
            for end in range(len(phones) + 1):
                for size in range(min(end, MAX_PHONES) + 1):
                    prob = best[i, end - size] * probs[_cell(letter, phones, end, size)]
                    # Either letter of "ll" could take the phone: rounding must not choose.
                    if prob > best[i + 1, end] * (1 + 1e-9):
                        best[i + 1, end], choices[i + 1, end] = prob, size

        end = len(phones)
        for i in range(len(letters), 0, -1):
            sizes[entries.letter_starts[number] + i - 1] = choices[i, end]
            end -= choices[i, end]
    return sizes
