"""From sentences to a finished model, in one call."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal, get_args

import numpy as np

from tangora.errors import TangoraError
from tangora.language.counting import smoothing
from tangora.language.counting.classes import ClassModel, Part
from tangora.language.counting.clustering import cluster_words
from tangora.language.counting.counts import Counts, count_ngrams
from tangora.language.counting.model import NgramModel
from tangora.language.counting.pruning import prune
from tangora.language.tokens import MARKERS, UNKNOWN, Sentences, with_markers
from tangora.text.commands import is_command
from tangora.text.tokens import Text

Smoothing = Literal["kneser-ney", "jelinek-mercer", "katz", "add-one", "relative-frequency"]

_FROM_COUNTS_ALONE: dict[Smoothing, Callable[[Counts], NgramModel]] = {
    "kneser-ney": smoothing.kneser_ney,
    "katz": smoothing.katz,
    "add-one": smoothing.add_one,
    "relative-frequency": smoothing.relative_frequency,
}
# A listed word that the text lacks must still have some probability.
UNSEEN_COUNT = 0.5


@dataclass(frozen=True)
class LanguageConfig:
    """How to train a language model.

    Attributes
    ----------
    max_words
        Keep only this many of the commonest words; the rest are counted as "<unk>".
    max_ngrams
        Prune to this size.
    weights
        Jelinek-Mercer's weight on each order, longest first, in place of fitted ones. What they
        leave of 1 is spread evenly over the vocabulary.
    markers
        False counts no sentence's beginning or end, as textbooks' examples often do.
    """

    order: int = 3
    smoothing: Smoothing = "kneser-ney"
    max_words: int | None = None
    max_ngrams: int | None = None
    weights: tuple[float, ...] = ()
    markers: bool = True

    def __post_init__(self) -> None:
        if self.smoothing not in get_args(Smoothing):
            raise TangoraError(f"smoothing must be one of {', '.join(get_args(Smoothing))}")
        for name in ("order", "max_words", "max_ngrams"):
            if (value := getattr(self, name)) is not None and value < 1:
                raise TangoraError(f"{name} must be at least 1, not {value}")
        if self.weights and self.smoothing != "jelinek-mercer":
            raise TangoraError(f"weights are for jelinek-mercer, not {self.smoothing}")
        if self.weights and len(self.weights) != self.order:
            raise TangoraError(f"order {self.order} needs {self.order} weights, longest first")
        if not (min(self.weights, default=0) >= 0 and sum(self.weights) <= 1 + 1e-9):
            raise TangoraError("weights must not be negative, or add up to more than 1")


def train_language_model(
    sentences: Sentences,
    config: LanguageConfig | None = None,
    *,
    vocabulary: Iterable[str] | None = None,
    held_out: Sentences | None = None,
) -> NgramModel:
    """Estimate an n-gram model from sentences of tokens, such as `read_sentences` gives.

    Parameters
    ----------
    vocabulary
        The words to model, in place of those of `sentences`. Its punctuation is always kept.
    held_out
        Other text, to fit Jelinek-Mercer's weights. Without it they are fitted on a tenth of
        `sentences`, which is counted again afterwards.
    """
    config, text = config or LanguageConfig(), Text.of(sentences)
    return _estimate(text, choose_words(text, vocabulary, config.max_words), config, held_out)


def train_class_model(
    sentences: Sentences,
    n_classes: int,
    config: LanguageConfig | None = None,
    *,
    vocabulary: Iterable[str] | None = None,
    held_out: Sentences | None = None,
) -> ClassModel:
    """Cluster the words, and estimate an n-gram model of their classes.

    The other parameters are those of `train_language_model`. Each marker and command is a class
    by itself, besides the `n_classes`.
    """
    if n_classes < 1:
        raise TangoraError(f"there must be at least 1 class, not {n_classes}")
    config, text = config or LanguageConfig(), Text.of(sentences)
    words = choose_words(text, vocabulary, config.max_words)
    bigrams = count_ngrams(text, words, 2, markers=config.markers)
    loners = [word for word in words if word in MARKERS or is_command(word)]
    classes = cluster_words(bigrams, n_classes, n_fixed=len(loners))
    names = [*loners, *(f"C{n + 1}" for n in range(classes.max() + 1 - len(loners)))]
    name_of = {word: names[number] for word, number in zip(words, classes.tolist(), strict=True)}

    def as_classes(sentences: Sentences) -> Text:
        return Text.of([name_of.get(word, UNKNOWN) for word in sentence] for sentence in sentences)

    ngrams = _estimate(as_classes(text), names, config, as_classes(held_out or []))
    seen = np.maximum(bigrams.counts[bigrams.trie.levels[1]], UNSEEN_COUNT)
    log_shares = np.log(seen / np.bincount(classes, seen)[classes], dtype=np.float32)
    return ClassModel(words, (Part(ngrams, classes, log_shares),))


def _estimate(
    text: Text, words: Sequence[str], config: LanguageConfig, held_out: Sentences | None
) -> NgramModel:
    count = partial(count_ngrams, words=words, order=config.order, markers=config.markers)
    counts = count(text)
    if config.smoothing != "jelinek-mercer":
        model = _FROM_COUNTS_ALONE[config.smoothing](counts)
    elif config.weights:
        model = smoothing.jelinek_mercer(counts, smoothing.fixed_interpolation(config.weights))
    else:
        cut = len(text) * 9 // 10
        counted, held_out = (counts, held_out) if held_out else (count(text[:cut]), text[cut:])
        weights = smoothing.fit_interpolation(counted, count(held_out))
        model = smoothing.jelinek_mercer(counts, weights)
    return prune(model, config.max_ngrams) if config.max_ngrams else model


def choose_words(text: Text, given: Iterable[str] | None, n: int | None) -> list[str]:
    """The markers, then the commands, then the words."""
    if not text.words:
        raise TangoraError("there is no text to train a language model on")
    ranked = text.commonest()
    if given is None:
        given = [token for token in ranked if token not in MARKERS and not is_command(token)][:n]
    # A list may hold phrases, but a model's token has no spaces.
    words = " ".join(given).split()
    return with_markers([*filter(is_command, [*ranked, *words]), *words])
