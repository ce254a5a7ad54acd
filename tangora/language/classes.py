"""Models that predict a word's class from the classes before it, and then the word.

After Brown, Della Pietra, deSouza, Lai and Mercer, "Class-based n-gram models of natural language"
(1992). A word model is the case of one word to a class, so the same type holds mixtures of both.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from tangora.arrays import Flags, Floats, Ints
from tangora.errors import TangoraError
from tangora.language.ngram import (
    BEGIN,
    END,
    UNKNOWN,
    NgramModel,
    commonest,
    pack_words,
    unpack_words,
)
from tangora.language.streams import score_stream
from tangora.storage import Arrays, load_arrays, save_arrays

KIND, _VERSION = "class model", 1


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
class ClassModel:
    """P(word | history) as the sum of its `parts`."""

    words: Sequence[str]
    parts: tuple[Part, ...]

    @cached_property
    def ids(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.words)}

    @property
    def order(self) -> int:
        return max(part.ngrams.order for part in self.parts)

    @cached_property
    def unigram_log_probs(self) -> Floats:
        """(n_words,) How common each word is."""
        return add_logs([p.ngrams.unigram_log_probs[p.classes] + p.log_shares for p in self.parts])

    def commonest(self, n: int) -> list[str]:
        return commonest(self.words, self.unigram_log_probs)[:n]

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

    def save(self, path: Path) -> None:
        arrays: Arrays = {"words": pack_words(self.words)}
        for n, part in enumerate(self.parts):
            own = part.ngrams.to_arrays() | {"classes": part.classes, "shares": part.log_shares}
            arrays |= {f"{n}/{name}": array for name, array in own.items()}
        save_arrays(path, KIND, _VERSION, arrays, n_parts=len(self.parts))

    @classmethod
    def load(cls, path: Path) -> Self:
        arrays, settings = load_arrays(path, KIND, _VERSION)
        words, parts = unpack_words(arrays["words"]), []
        for n in range(settings["n_parts"]):
            own = {
                name.partition("/")[2]: arrays[name] for name in arrays if name.startswith(f"{n}/")
            }
            ngrams, classes = NgramModel.from_arrays(own, path), own["classes"]
            if len(classes) != len(words) or not np.isin(classes, range(len(ngrams.words))).all():
                raise TangoraError(f"{path}: damaged, or not a tangora {KIND}")
            parts.append(Part(ngrams, classes, own["shares"]))
        return cls(words, tuple(parts))


LanguageModel = NgramModel | ClassModel


def parts_of(model: LanguageModel) -> tuple[Part, ...]:
    if isinstance(model, ClassModel):
        return model.parts
    n_words = len(model.words)
    return (Part(model, np.arange(n_words, dtype=np.int32), np.zeros(n_words, np.float32)),)


def score_text(model: LanguageModel, stream: Ints) -> Floats:
    """`score_stream` for either kind of model."""
    if isinstance(model, NgramModel):
        return score_stream(model, stream)
    return add_logs(
        [score_stream(p.ngrams, p.classes[stream]) + p.log_shares[stream] for p in model.parts]
    )


def scored_tokens(model: LanguageModel, score_unknown: bool) -> Flags:
    """(n_words,) The tokens that count in a perplexity. A model may have no sentence ends."""
    scored = np.ones(len(model.words), np.bool_)
    scored[model.ids[BEGIN]] = False
    scored[model.ids[END]] = model.unigram_log_probs[model.ids[END]] > -np.inf
    scored[model.ids[UNKNOWN]] = score_unknown
    return scored


def add_logs(terms: Sequence[Floats]) -> Floats:
    total: Floats = np.logaddexp.reduce(terms)
    return total
