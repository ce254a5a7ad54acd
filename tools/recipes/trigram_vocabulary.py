"""Which words the shipped language model knows, and how common it expects each to be."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from string import ascii_lowercase
from typing import NamedTuple, Self

import numpy as np
import wordfreq

from corpora import word_lists
from tangora.lexicon.dictionary import cmudict
from tangora.lexicon.phones import Baseform
from tangora.text.british import american
from tangora.text.normalise import spoken_words
from tangora.text.tokens import Text
from tools.recipes.trigram_lexicon import guess_baseforms, listed_baseforms

# A guess at what people dictate. The letters and memoranda are old, and wordfreq is recent.
_SHARES = {
    "letters": 0.07,
    "memos": 0.07,
    "mail": 0.08,
    "inboxes": 0.12,
    "speeches": 0.02,
    "everyday": 0.04,
    "dialogues": 0.02,
    "wikipedia": 0.13,
    "phrases": 0.04,
    "forms": 0.01,
}
_WORDFREQ_SHARE = 0.4
# One sighting says little about a word's frequency, and may be a misprint.
_DISCOUNT = 0.8
_MIN_SIGHTINGS = 5
_SHORTEST_WEB_WORD = 5
# An encyclopedia's rare names are less use in a letter than the dictionary's rare words.
_ORDINARY_ADVANTAGE, _POSSESSIVE_HANDICAP = 5.0, 2.0
_LISTED_RATE = 3e-7
# A slip of the keys is this much rarer than the word that was meant.
_MISPRINT_RATIO = 30
_SPELLING_CHECKERS_RATE = 2e-8
# A rare acronym is still written when its letters are heard, and rare words need few guesses.
_COMMON_RATE = 2e-7
_SPELLING = re.compile(r"(?!.*(.)\1\1)(?:o')?[a-z]{2,24}(?:'s)?")


class Ranked(NamedTuple):
    """`baseforms` is empty if CMUdict's are all that the word has."""

    word: str
    rate: float
    baseforms: tuple[Baseform, ...]


@dataclass(frozen=True)
class WordLists:
    """What vouches for a spelling. `rates` has words as written, and the sets have tokens."""

    rates: word_lists.Rates
    usual: set[str]
    ordinary: set[str]
    names: set[str]

    @classmethod
    def read(cls, scowl: Path, products: Iterable[Path]) -> Self:
        def listed(size: int, *kinds: str) -> set[str]:
            globs = (
                f"{part}-{kind}" for part in ("english", "american", "british") for kind in kinds
            )
            return {_token(word) for glob in globs for word in word_lists.scowl(scowl, glob, size)}

        rates = word_lists.products(products) | word_lists.medical_words()
        for more in (word_lists.places(), word_lists.personal_names(), word_lists.medicines()):
            rates |= {word: max(rate, rates.get(word, 0)) for word, rate in more.items()}
        usual = {word for word in listed(40, "words") if not word.endswith("'s")}
        return cls(rates, usual, listed(95, "words"), listed(80, "upper", "proper-names"))


@dataclass(frozen=True)
class Sightings:
    """How often each token was seen in the texts, and the rate that they lead one to expect."""

    all: Counter[str]
    in_capitals: Counter[str]
    in_lower_case: Counter[str]
    rates: dict[str, float]

    @classmethod
    def of(cls, cased_texts: Mapping[str, Text]) -> Self:
        self = cls(Counter(), Counter(), Counter(), defaultdict(float))
        for source, share in _SHARES.items():
            text, counts = cased_texts[source], Counter[str]()
            for word, count in zip(text.words, np.bincount(text.tokens).tolist(), strict=True):
                counts[word.lower()] += count
                self.in_capitals[word.lower()] += count * word.removesuffix("'s").isupper()
                self.in_lower_case[word.lower()] += count * word.islower()
            self.all.update(counts)
            for word, count in counts.items():
                self.rates[word] += share * (count - _DISCOUNT) / len(text.tokens)
        return self


def _token(written: str) -> str:
    return american(written.lower())


def rank_words(cased_texts: Mapping[str, Text], lists: WordLists) -> Iterator[Ranked]:
    """Words by how much they are worth a place."""
    listed, sightings = listed_baseforms(), Sightings.of(cased_texts)
    rates = _expected_rates(sightings, lists, listed)
    own = {*map(_token, lists.rates), *map(_token, cased_texts["phrases"].words), *listed}
    lexicon, sounds_taken = cmudict(), set[Baseform]()

    def worth(word: str) -> float:
        if word.endswith("'s"):
            return rates[word] / _POSSESSIVE_HANDICAP
        return rates[word] * (_ORDINARY_ADVANTAGE if word in lists.ordinary else 1)

    for word in sorted(rates, key=lambda word: (-worth(word), word)):
        rate, seen = rates[word], sightings.all[word]
        is_acronym = sightings.in_capitals[word] > seen / 2
        is_name = sightings.in_lower_case[word] < seen / 2
        is_vouched_for = word in own or word in lists.ordinary or word in lists.names
        if not (is_vouched_for or is_name) and _is_misprint(word, rates, lists.usual):
            continue
        if word in listed:
            baseforms = (*lexicon.get(word, ()), *listed[word])
        elif word in lexicon and spoken_words(word) == [word]:
            sounds_taken.update(lexicon[word])
            yield Ranked(word, rate, ())
            continue
        elif not _SPELLING.fullmatch(word) or (
            (is_acronym or len(word) < 4) and rate < _COMMON_RATE
        ):
            continue
        elif is_vouched_for or _is_attested(word, seen):
            baseforms = guess_baseforms(word, is_acronym, 3 if rate >= _COMMON_RATE else 1)
        else:
            continue
        # What sounds like a commoner word is mostly another spelling of it: "dont", "thru".
        is_safe = word.endswith("'s") or (word in own and len(word) > 4) or word in listed
        if is_safe or word in lists.usual or baseforms[0] not in sounds_taken:
            sounds_taken.update(baseforms)
            yield Ranked(word, rate, tuple(dict.fromkeys(baseforms)))


def _expected_rates(
    sightings: Sightings, lists: WordLists, listed: Iterable[str]
) -> dict[str, float]:
    rates = defaultdict[str, float](float)
    web = {word: _WORDFREQ_SHARE * rate for word, rate in wordfreq.get_frequency_dict("en").items()}
    floors = dict.fromkeys(lists.usual, _SPELLING_CHECKERS_RATE) | dict.fromkeys(
        listed, _LISTED_RATE
    )
    for part in (web, floors, lists.rates, sightings.rates):
        for word, rate in part.items():
            rates[_token(word)] += rate
    return rates


def _is_misprint(word: str, rates: Mapping[str, float], usual: set[str]) -> bool:
    """Whether one letter more, less, changed or moved gives a usual word that is far commoner."""
    if len(word) < _SHORTEST_WEB_WORD or not word.isalpha():
        return False
    near = set()
    for cut in range(len(word)):
        head, tail = word[:cut], word[cut:]
        near |= {head + tail[1:], head + tail[1:2] + tail[0] + tail[2:]}
        near |= {head + letter + rest for letter in ascii_lowercase for rest in (tail, tail[1:])}
    near.discard(word[:-1])  # a new plural is no misprint
    return any(rates[meant] > _MISPRINT_RATIO * rates[word] for meant in near & usual)


def _is_attested(word: str, sightings: int) -> bool:
    """The web's short unknown words are mostly abbreviations and noises."""
    return sightings >= _MIN_SIGHTINGS or (
        len(word) >= _SHORTEST_WEB_WORD and wordfreq.zipf_frequency(word, "en") >= 3
    )
