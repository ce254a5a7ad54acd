"""Which words the shipped language model knows, and how those outside CMUdict sound."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import chain

import wordfreq

from tangora.language.tokens import Sentences
from tangora.lexicon.dictionary import cmudict
from tangora.lexicon.phones import Baseform
from tangora.spelling.letter_to_sound import default_letter_to_sound
from tangora.text.normalise import spoken_words

# A guess at what people dictate. The letters and memoranda are old, and wordfreq is recent.
_SHARES = {
    "letters": 0.2,
    "memos": 0.2,
    "mail": 0.15,
    "speeches": 0.04,
    "everyday": 0.04,
    "habits": 0.02,
}
_WORDFREQ_SHARE = 0.35
# One sighting says little about a word's frequency, and may be a misprint.
_DISCOUNT = 0.8
_MIN_SIGHTINGS = 3
_SHORTEST_WEB_WORD = 5
_SPELLING = re.compile(r"(?!.*(.)\1\1)[a-z]{2,}(?:'s)?")


def rank_words(cased_texts: Mapping[str, Sentences]) -> Iterator[tuple[str, tuple[Baseform, ...]]]:
    """Words by falling expected frequency, each with its baseforms if CMUdict has none."""
    frequencies = Counter[str]()
    expected = {word: _WORDFREQ_SHARE * f for word, f in wordfreq.get_frequency_dict("en").items()}
    in_capitals = Counter[str]()
    for source, text in cased_texts.items():
        written = Counter(chain.from_iterable(text))
        counts = Counter[str]()
        for word, count in written.items():
            counts[word.lower()] += count
            in_capitals[word.lower()] += count * word.removesuffix("'s").isupper()
        frequencies += counts
        scale = _SHARES[source] / counts.total()
        for word, count in counts.items():
            expected[word] = expected.get(word, 0) + scale * (count - _DISCOUNT)

    lexicon = cmudict()
    sounds_taken: set[Baseform] = set()
    for word in sorted(expected, key=lambda word: (-expected[word], word)):
        if word in lexicon and spoken_words(word) == [word]:
            sounds_taken.update(lexicon[word])
            yield word, ()
        elif _is_plausible(word, frequencies[word]):
            baseforms = _guess_baseforms(word, in_capitals[word] > frequencies[word] / 2)
            # What sounds like a commoner word is mostly a misspelling of it: "dont", "seperate".
            if word.endswith("'s") or sounds_taken.isdisjoint(baseforms):
                sounds_taken.update(baseforms)
                yield word, baseforms


def _is_plausible(word: str, sightings: int) -> bool:
    """The web's short unknown words are mostly abbreviations and noises."""
    if not _SPELLING.fullmatch(word):
        return False
    return sightings >= _MIN_SIGHTINGS or (
        len(word) >= _SHORTEST_WEB_WORD and wordfreq.zipf_frequency(word, "en") >= 3
    )


def _guess_baseforms(word: str, is_acronym: bool) -> tuple[Baseform, ...]:
    stem = word.removesuffix("'s")
    has_vowel = not set(stem).isdisjoint("aeiouy")
    baseforms = []
    if not has_vowel or (is_acronym and len(stem) <= 4):
        names = [f"{letter}." for letter in stem]
        names[-1] += word[len(stem) :]
        baseforms.append(b"".join(cmudict()[name][0] for name in names))
    if has_vowel and not (is_acronym and len(stem) <= 3):
        baseforms.append(default_letter_to_sound().pronounce(word)[0][0])
    return tuple(dict.fromkeys(baseforms))
