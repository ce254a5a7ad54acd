"""Rewrite rules over baseforms, in the phonologists' notation.

"AE > AA / N _ S|T #" reads: AE becomes AA after N, and before an S or T that ends the word. A rule
sees one phone to its left and two to its right. "vowel" and "consonant" stand for all of them, and
"#" for a word's edge. A vowel without a digit matches any stress, and takes that of the old vowel.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tangora.lexicon.phones import CONSONANTS, PHONES, VOWELS, base_phone, parse_baseform

LONGEST_REPLACEMENT = 2
_MOST_RULES = 63
_N_BYTES = 256  # those that are no phone lie between words
_CLASSES = {"vowel": VOWELS, "consonant": CONSONANTS, "#": ("SIL",)}


class RuleTable(NamedTuple):
    """Rules in the form that kernels read.

    Attributes
    ----------
    fits
        Shape (4, bytes). Bit r says whether rule r allows the byte as the phone before, the phone
        itself, the next and the one after that.
    replacements
        Shape (rules, phones, LONGEST_REPLACEMENT), padded with 0.
    """

    fits: NDArray[np.int64]
    replacements: NDArray[np.uint8]

    @classmethod
    def of(cls, rules: Sequence[str]) -> "RuleTable":
        if len(rules) > _MOST_RULES:
            raise ValueError(f"an accent may have {_MOST_RULES} rules, not {len(rules)}")
        fits = np.zeros((4, _N_BYTES), np.int64)
        replacements = np.zeros((len(rules), len(PHONES), LONGEST_REPLACEMENT), np.uint8)
        for number, rule in enumerate(rules):
            change, _, context = rule.partition("/")
            (old, new), (before, _, after) = change.split(">"), context.partition("_")
            following = [*after.split(), "", ""][: max(2, len(after.split()))]
            for row, names in zip(fits, [before.strip(), old.strip(), *following], strict=True):
                row[_matching(names)] |= 1 << number
            for phone in _matching(old.strip()):
                stress = PHONES[phone].removeprefix(base_phone(phone))
                phones = [name + stress if name in VOWELS else name for name in new.split()]
                replacements[number, phone, : len(phones)] = [*parse_baseform(" ".join(phones))]
        return cls(fits, replacements)


def _matching(names: str) -> list[int]:
    if not names:
        return list(range(_N_BYTES))
    wanted = {each for name in names.split("|") for each in _CLASSES.get(name, (name,))}
    if unknown := wanted - {*PHONES, *VOWELS}:
        raise ValueError(f"no phone is called {min(unknown)}")
    phones = [n for n, name in enumerate(PHONES) if name in wanted or base_phone(n) in wanted]
    return phones + list(range(len(PHONES), _N_BYTES)) * ("SIL" in wanted)
