"""Models that predict a word's class from the classes before it, and then the word.

After Brown, Della Pietra, deSouza, Lai and Mercer, "Class-based n-gram models of natural language"
(1992). A word model is the case of one word to a class, so the same type holds mixtures of both.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from tangora.arrays import Floats, Ints
from tangora.language.counting.model import NgramModel
from tangora.language.interface import LanguageModel, Settings, nest, unnest
from tangora.language.tokens import (
    Sentences,
    Tokens,
    encode,
    number,
    pack_words,
    unpack_words,
)
from tangora.storage import Arrays


class Part(NamedTuple):
    """One term of a mixture: P(class | classes before) P(word | class), times a weight.

    Attributes
    ----------
    classes : (n_words,)
        Each word's id in `ngrams`.
    log_shares : (n_words,)
        Log P(word | class), with the weight.
    """

    ngrams: NgramModel
    classes: Ints
    log_shares: Floats


@dataclass(frozen=True, eq=False)
class ClassModel(LanguageModel):
    """P(word | history) as the sum of its `parts`."""

    KIND, VERSION = "class model", 1

    words: Sequence[str]
    parts: tuple[Part, ...]

    @property
    def order(self) -> int:
        return max(part.ngrams.order for part in self.parts)

    @cached_property
    def unigram_log_probs(self) -> Floats:
        """(n_words,) How common each word is."""
        return _add([p.ngrams.unigram_log_probs[p.classes] + p.log_shares for p in self.parts])

    def score_text(self, sentences: Sentences) -> Floats:
        return self._score_stream(encode(sentences, self.ids))

    def score_continuations(self, history: Tokens, continuations: Sequence[Tokens]) -> list[Floats]:
        recent = history[-self.order :]
        streams = (number([*recent, *tokens], self.ids) for tokens in continuations)
        return [self._score_stream(stream)[len(recent) :] for stream in streams]

    def _score_stream(self, stream: Ints) -> Floats:
        return _add(
            [p.ngrams.score_stream(p.classes[stream]) + p.log_shares[stream] for p in self.parts]
        )

    def next_log_probs(self, history: Tokens) -> Floats:
        recent = number(history[-self.order :], self.ids)
        return _add(
            [
                ngrams.distribution_after(classes[recent])[classes] + log_shares
                for ngrams, classes, log_shares in self.parts
            ]
        )

    def members(self) -> Iterator[tuple[str, dict[str, float]]]:
        """Each class's name, and its words' probabilities within it, commonest first.

        A token that stands for itself, such as a marker, is left out.
        """
        for ngrams, classes, log_shares in self.parts:
            groups: dict[str, dict[str, float]] = {name: {} for name in ngrams.words}
            shares = np.exp(log_shares, dtype=np.float64)
            totals = np.bincount(classes, shares)
            for word in np.argsort(-shares, kind="stable")[: np.count_nonzero(shares)]:
                own = classes[word]
                groups[ngrams.words[own]][self.words[word]] = float(shares[word] / totals[own])
            yield from ((name, words) for name, words in groups.items() if [*words] != [name])

    def pack(self) -> tuple[Arrays, Settings]:
        arrays: Arrays = {"words": pack_words(self.words)}
        for n, (ngrams, classes, log_shares) in enumerate(self.parts):
            arrays |= nest(n, ngrams.pack()[0] | {"classes": classes, "shares": log_shares})
        return arrays, {"n_parts": len(self.parts)}

    @classmethod
    def unpack(cls, arrays: Arrays, settings: Settings) -> Self:
        words, parts = unpack_words(arrays["words"]), []
        for n in range(settings["n_parts"]):
            own = unnest(n, arrays)
            ngrams, classes = NgramModel.unpack(own, {}), own["classes"]
            if len(classes) != len(words) or not np.isin(classes, range(len(ngrams.words))).all():
                raise ValueError("a word has no class")
            parts.append(Part(ngrams, classes, own["shares"]))
        return cls(words, tuple(parts))


def _add(terms: Sequence[Floats]) -> Floats:
    total: Floats = np.logaddexp.reduce(terms)
    return total
