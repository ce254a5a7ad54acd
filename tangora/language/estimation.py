"""From sentences to a finished model, in one call."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, get_args

from tangora.errors import TangoraError
from tangora.language.counts import Sentences, count_ngrams
from tangora.language.ngram import MARKERS, NgramModel, with_markers
from tangora.language.pruning import prune
from tangora.language.smoothing import fit_interpolation, jelinek_mercer, kneser_ney
from tangora.text.commands import is_command
from tangora.text.tokens import Text

Smoothing = Literal["kneser-ney", "jelinek-mercer"]


@dataclass(frozen=True)
class LanguageConfig:
    """How to train a language model.

    Attributes
    ----------
    max_words
        Keep only this many of the commonest words; the rest are counted as "<unk>".
    max_ngrams
        Prune to this size.
    """

    order: int = 3
    smoothing: Smoothing = "kneser-ney"
    max_words: int | None = None
    max_ngrams: int | None = None

    def __post_init__(self) -> None:
        if self.smoothing not in get_args(Smoothing):
            raise TangoraError(f"smoothing must be one of {', '.join(get_args(Smoothing))}")
        for name in ("order", "max_words", "max_ngrams"):
            if (value := getattr(self, name)) is not None and value < 1:
                raise TangoraError(f"{name} must be at least 1, not {value}")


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
    if not text.words:
        raise TangoraError("there is no text to train a language model on")
    words = with_markers(_choose_words(text, vocabulary, config.max_words))
    counts = count_ngrams(text, words, config.order)
    if config.smoothing == "kneser-ney":
        model = kneser_ney(counts)
    else:
        counted = counts
        if not held_out:
            cut = len(sentences) * 9 // 10
            counted, held_out = count_ngrams(sentences[:cut], words, config.order), sentences[cut:]
        weights = fit_interpolation(counted, count_ngrams(held_out, words, config.order))
        model = jelinek_mercer(counts, weights)
    return prune(model, config.max_ngrams) if config.max_ngrams else model


def _choose_words(text: Text, given: Iterable[str] | None, n: int | None) -> list[str]:
    ranked = text.commonest()
    if given is None:
        given = [token for token in ranked if token not in MARKERS and not is_command(token)][:n]
    # A list may hold phrases, but a model's token has no spaces.
    return [*filter(is_command, ranked), *" ".join(given).split()]
