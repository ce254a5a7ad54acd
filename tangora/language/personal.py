"""A user's own writing mixed into a general model."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from tangora.errors import TangoraError
from tangora.language.counting.counts import count_ngrams
from tangora.language.counting.mixing import Mixture, fit_mixture, mix
from tangora.language.counting.model import NgramModel
from tangora.language.counting.smoothing import kneser_ney
from tangora.language.perplexity import Perplexity, perplexity
from tangora.language.tokens import Sentences
from tangora.text.british import american
from tangora.text.normalise import sentences

_HOLD_BACK_ONE_IN = 5
_SHARPNESS = 0.5
# Form letters predict each other too well, and the user will dictate other things too.
_MAX_WEIGHT = 0.6
_SAYABLE = re.compile(r"(?=.{1,24}$)[a-z]+(?:'[a-z]*)?")


@dataclass(frozen=True)
class PersonalModel:
    """What `personalise` made, and what it gained.

    Attributes
    ----------
    new_words
        Those that the base model lacked, commonest first. They need pronunciations.
    weight
        The share of the user's own n-grams.
    before, after
        On the held-back text, and both over the base model's vocabulary.
    n_unknown_after
        Tokens of the held-back text that the rest did not supply either.
    """

    model: NgramModel
    new_words: tuple[str, ...]
    weight: float
    n_tokens: int
    before: Perplexity
    after: Perplexity
    n_unknown_after: int

    def __str__(self) -> str:
        return (
            f"Read {self.n_tokens:,} words and marks; {len(self.new_words):,} words are new.\n"
            f"On {self.before.n_tokens:,} held back, perplexity went from "
            f"{self.before.perplexity:.1f} to {self.after.perplexity:.1f} (both over the "
            f"{self.before.vocabulary_size:,} words known before), and unknown words from "
            f"{self.before.n_unknown:,} to {self.n_unknown_after:,}."
        )


def personalise(base: NgramModel, documents: Sequence[str]) -> PersonalModel:
    """Mix the n-grams and words of `documents` into `base`.

    A fifth of the text is held back to fit the weight and measure the gain. The model that is
    returned has learned from all of it.
    """
    kept, held_back = _split([found for text in documents if (found := _folded(text, base))])
    trial = _own_model(base, kept)
    weight = min(fit_mixture([base, trial], held_back, _SHARPNESS).weights[1], _MAX_WEIGHT)
    mixture = Mixture((1 - weight, weight), _SHARPNESS)
    after = perplexity(mix([base, trial], mixture), held_back, vocabulary=base.words)

    own = _own_model(base, kept + held_back)
    return PersonalModel(
        model=mix([base, own], mixture),
        new_words=tuple(own.words[len(base.words) :]),
        weight=weight,
        n_tokens=sum(map(len, kept + held_back)),
        before=perplexity(base, held_back),
        after=after,
        n_unknown_after=perplexity(trial, held_back).n_unknown,
    )


def _folded(text: str, base: NgramModel) -> list[list[str]]:
    """In the spelling of `base`: "colour" must not become a rival of "color"."""
    return [
        [american(word) if american(word) in base.ids else word for word in sentence]
        for sentence in sentences(text)
    ]


def _split(documents: list[list[list[str]]]) -> tuple[list[list[str]], list[list[str]]]:
    """Hold back whole documents if there are enough, for a document resembles itself."""
    if len(documents) >= _HOLD_BACK_ONE_IN:
        held_back = list(chain.from_iterable(documents[_HOLD_BACK_ONE_IN - 1 :: _HOLD_BACK_ONE_IN]))
        kept = [part for n, part in enumerate(documents, 1) if n % _HOLD_BACK_ONE_IN]
        return list(chain.from_iterable(kept)), held_back
    text = list(chain.from_iterable(documents))
    if len(text) < 2:
        raise TangoraError("too little text to learn from: give at least two sentences")
    cut = len(text) * (_HOLD_BACK_ONE_IN - 1) // _HOLD_BACK_ONE_IN
    return text[:cut], text[cut:]


def _own_model(base: NgramModel, text: Sentences) -> NgramModel:
    """A model of `text` alone, which falls back on the base model's word frequencies."""
    unknown = Counter(word for word in chain.from_iterable(text) if word not in base.ids)
    new_words = [word for word, _ in unknown.most_common() if _SAYABLE.fullmatch(word)]
    prior = np.append(np.exp(base.unigram_log_probs, dtype=np.float64), np.zeros(len(new_words)))
    return kneser_ney(count_ngrams(text, [*base.words, *new_words], base.order), prior)
