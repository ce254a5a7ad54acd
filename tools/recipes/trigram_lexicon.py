"""How the shipped vocabulary sounds, where CMUdict does not say or says only the American way."""

import math
from pathlib import Path

import corpora
from tangora.lexicon.dictionary import cmudict
from tangora.lexicon.letter_to_sound import default_letter_to_sound
from tangora.lexicon.phones import Baseform, parse_baseform, possessive
from tangora.storage import read_text

# A guess is kept if it is this likely beside the best.
_LEAST_LOG_RATIO = math.log(0.2)

_LISTED = Path(corpora.__file__).with_name("pronunciations.txt")
# CMUdict has too few of these for the letter-to-sound model to have learned them.
_MEDICAL_ENDINGS = {
    "itis": "AY1 T IH0 S",
    "opathy": "AA1 P AH0 TH IY0",
    "oscopy": "AA1 S K AH0 P IY0",
    "emia": "IY1 M IY0 AH0",
    "azole": "AH0 Z OW2 L",
    "statin": "S T AE1 T IH0 N",
    "olol": "AH0 L AA2 L",
    "cycline": "S AY1 K L IY0 N",
    "etine": "AH0 T IY2 N",
    "dipine": "D IH0 P IY2 N",
    "apine": "AH0 P IY2 N",
    "azine": "AH0 Z IY2 N",
    "idine": "IH0 D IY2 N",
    "amine": "AH0 M IY2 N",
}


def listed_baseforms() -> dict[str, list[Baseform]]:
    listed: dict[str, list[Baseform]] = {}
    for line in read_text(_LISTED).splitlines():
        if not line.startswith("#"):
            word, phones = line.split(maxsplit=1)
            listed.setdefault(word, []).append(parse_baseform(phones))
    return listed


def guess_baseforms(word: str, is_acronym: bool, most: int) -> tuple[Baseform, ...]:
    """The names of its letters if it may be said so, and up to `most` readings as a word."""
    stem = word.removesuffix("'s")
    if stem != word:
        forms = cmudict().get(stem) or guess_baseforms(stem, is_acronym, most)
        return tuple(map(possessive, forms))
    has_vowel = not set(word).isdisjoint("aeiouy")
    baseforms = []
    if not has_vowel or (is_acronym and len(word) <= 5):
        baseforms.append(b"".join(cmudict()[f"{letter}."][0] for letter in word))
    if has_vowel and not (is_acronym and len(word) <= 3):
        ranked = default_letter_to_sound().pronounce(word, most)
        baseforms += [form for form, score in ranked if score - ranked[0][1] > _LEAST_LOG_RATIO]
    for ending, phones in _MEDICAL_ENDINGS.items():
        if word.endswith(ending) and len(stem := word.removesuffix(ending)) >= 4:
            baseforms += [form + parse_baseform(phones) for form in guess_baseforms(stem, False, 1)]
    return tuple(dict.fromkeys(baseforms))
