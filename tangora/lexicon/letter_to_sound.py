"""A joint-sequence model: an n-gram over graphones, searched for a spelling's likeliest readings.

After Bisani and Ney, "Joint-sequence models for grapheme-to-phoneme conversion" (2008). Words are
read from the last letter to the first, since English endings decide both the stress and the
vowels before them: "photograph", "photography".
"""

import re
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np

from tangora.arrays import Floats, Ints
from tangora.compiled import kernel
from tangora.errors import TangoraError
from tangora.language.counting.counts import count_ngrams
from tangora.language.counting.model import NgramModel
from tangora.language.counting.pruning import prune
from tangora.language.counting.smoothing import kneser_ney
from tangora.language.counting.table import NgramTable, lookup
from tangora.language.tokens import END, MARKERS, with_markers
from tangora.lexicon.dictionary import Lexicon
from tangora.lexicon.graphones import Graphone, align_graphones
from tangora.lexicon.phones import Baseform
from tangora.shipped import MODELS
from tangora.text.normalise import spoken_words

DEFAULT_PATH = MODELS / "letter-to-sound" / "graphones.safetensors"
MAX_LETTERS = 100
PLAIN_SPELLING = re.compile(r"[a-z']+")

_BEAM_SIZE = 40
# Nearly every word has one primary stress, which an n-gram sees too little of the word to ensure.
_STRESS_LOG_PENALTY = -4.0


class LetterToSound:
    """Guesses pronunciations. `model` is an n-gram over graphones' tokens, last letter first."""

    def __init__(self, model: NgramModel) -> None:
        self.model = model
        self._phones: dict[int, Baseform] = {}
        readings = defaultdict(list)
        for number, token in enumerate(model.words):
            if token not in MARKERS:
                letter, self._phones[number] = Graphone.of_token(token)
                readings[letter].append(number)
        self._readings = {letter: np.array(ids, np.int32) for letter, ids in readings.items()}
        self._is_stressed = np.array(["1" in token for token in model.words])

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(NgramModel.load(path))

    def save(self, path: Path) -> None:
        self.model.save(path)

    def pronounce(self, word: str, n: int = 1) -> list[tuple[Baseform, float]]:
        """The likeliest baseforms of one word, best first. Case, accents and hyphens are ignored.

        Returns
        -------
        Up to `n` baseforms, each with the natural log of its probability given the spelling.

        Raises
        ------
        TangoraError
            If the word has no letters that the model knows, or has digits or letters that it
            does not: leaving those out would give the sound of another word.
        """
        paths, log_probs = self._search(self._letters(word))
        totals: dict[Baseform, float] = defaultdict(float)
        for path, prob in zip(paths.tolist(), np.exp(log_probs - log_probs.max()), strict=True):
            if baseform := b"".join(self._phones[graphone] for graphone in path):
                totals[baseform] += prob
        if not totals:
            raise TangoraError(f"{word!r}: all its letters are silent")
        ranked = sorted(totals, key=totals.__getitem__, reverse=True)[:n]
        return [(form, float(np.log(totals[form] / sum(totals.values())))) for form in ranked]

    def _letters(self, word: str) -> str:
        if len(word) > MAX_LETTERS:
            raise TangoraError(f"{word[:20]!r}...: a word has at most {MAX_LETTERS} letters")
        # Normalising folds the accents, but would spell out digits and run them into the rest.
        plain = word if any(map(str.isdigit, word)) else "".join(spoken_words(word))
        for character in plain.lower():
            if character.isalnum() and character not in self._readings:
                raise TangoraError(f"{word!r}: cannot guess the sound of {character!r} in it")
        if not any(map(str.isalpha, plain)):
            raise TangoraError(f"{word!r}: has no letters to pronounce")
        return "".join(letter for letter in plain if letter in self._readings)

    def _search(self, letters: str) -> tuple[Ints, Floats]:
        """A beam of whole readings: (n, n_letters) graphones, and (n,) joint log probabilities."""
        table = self.model.table
        paths = np.empty((1, 0), np.int32)
        states = np.array([self.model.start], np.int32)
        log_probs = np.zeros(1, np.float32)
        for letter in reversed(letters):
            readings = self._readings[letter]
            steps, following = _look_up_all(table, states, readings)
            stressed = self._is_stressed[paths].any(axis=1, keepdims=True)
            second_stress = stressed & self._is_stressed[readings]
            steps += log_probs[:, None] + _STRESS_LOG_PENALTY * second_stress
            best = np.argsort(-steps, axis=None)[:_BEAM_SIZE]
            rows, columns = np.unravel_index(best, steps.shape)
            paths = np.column_stack([readings[columns], paths[rows]])
            states, log_probs = following[rows, columns], steps[rows, columns]

        endings, _ = _look_up_all(table, states, np.array([self.model.ids[END]], np.int32))
        unstressed = ~self._is_stressed[paths].any(axis=1)
        return paths, log_probs + endings[:, 0] + _STRESS_LOG_PENALTY * unstressed


@kernel
def _look_up_all(table: NgramTable, states: Ints, words: Ints) -> tuple[Floats, Ints]:
    """(n_states, n_words) each: `lookup`'s log probabilities and following states."""
    log_probs = np.empty((len(states), len(words)), np.float32)
    following = np.empty(log_probs.shape, np.int32)
    for row, state in enumerate(states):
        for column, word in enumerate(words):
            log_probs[row, column], following[row, column] = lookup(table, state, word)
    return log_probs, following


def train_letter_to_sound(
    lexicon: Lexicon, *, order: int = 7, n_ngrams: int = 340_000
) -> LetterToSound:
    """Align the words of `lexicon` that are plain letters, and fit a pruned Kneser-Ney model."""
    entries = [
        (word, baseform)
        for word in filter(PLAIN_SPELLING.fullmatch, lexicon)
        for baseform in lexicon[word]
    ]
    token = cache(Graphone.token)
    words = [[*map(token, reversed(graphones))] for graphones in align_graphones(entries)]
    vocabulary = with_markers(sorted({graphone for word in words for graphone in word}))
    return LetterToSound(prune(kneser_ney(count_ngrams(words, vocabulary, order)), n_ngrams))


@cache
def default_letter_to_sound() -> LetterToSound:
    """The model that comes with the package, trained on CMUdict."""
    return LetterToSound.load(DEFAULT_PATH)
