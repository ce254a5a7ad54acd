"""How well a model predicts a text."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from tangora.arrays import Flags, Floats, Ints, Longs
from tangora.compiled import kernel
from tangora.errors import TangoraError
from tangora.language.cache import CacheConfig
from tangora.language.counting.counts import without_commands
from tangora.language.interface import scored_tokens
from tangora.language.own import AnyModel, as_language_model
from tangora.language.recency import rescore_with_cache
from tangora.language.tokens import BEGIN, END, MARKERS, UNKNOWN, Sentences, encode, number
from tangora.text.commands import COMMANDS
from tangora.text.tokens import Text


@dataclass(frozen=True)
class Perplexity:
    """A perplexity, with what is needed to compare it with another.

    Attributes
    ----------
    n_impossible
        Scored tokens that have no probability. One makes the perplexity infinite.
    scores_unknown, scores_ends
        Whether unknown tokens, and the ends of sentences, are in the average.
    """

    perplexity: float
    vocabulary_size: int
    n_sentences: int
    n_tokens: int
    n_unknown: int
    n_impossible: int
    scores_unknown: bool
    scores_ends: bool

    @property
    def unknown_rate(self) -> float:
        return self.n_unknown / max(self.n_tokens, 1)

    def __str__(self) -> str:
        return (
            f"perplexity {self.perplexity:.1f} on {self.n_tokens:,} tokens in "
            f"{self.n_sentences:,} sentences; {self.n_unknown:,} tokens ({self.unknown_rate:.2%}) "
            f"are outside the vocabulary of {self.vocabulary_size:,} and are "
            + (f"scored as {UNKNOWN}" if self.scores_unknown else "not scored")
            + ("" if self.scores_ends else "; the model has no sentence ends")
            + (f"; {self.n_impossible:,} have probability 0" if self.n_impossible else "")
        )


def perplexity(
    model: AnyModel,
    sentences: Sentences,
    *,
    vocabulary: Collection[str] | None = None,
    punctuation: bool = True,
    score_unknown: bool = False,
    cache: CacheConfig | None = None,
) -> Perplexity:
    """Measure `model` on the known tokens and the ends of some sentences.

    Parameters
    ----------
    vocabulary
        Score only these words and the commands, to compare models that know different words.
    punctuation
        False drops the commands, like a speaker who says none.
    score_unknown
        Take "<unk>" for a word like any other, as most benchmarks do. A model then gains by
        knowing fewer words.
    cache
        Mix in a cache of the sentences so far.
    """
    model = as_language_model(model)
    if not sentences:
        raise TangoraError("there is no text to measure perplexity on")
    if score_unknown and vocabulary is not None:
        raise TangoraError("unknown words can be scored only over the model's own vocabulary")
    if not punctuation:
        sentences = without_commands(sentences)
    known = np.ones(len(model.words), np.bool_)
    if vocabulary is not None:
        wanted = {*vocabulary, *MARKERS, *COMMANDS}
        known[:] = [word in wanted for word in model.words]
    vocabulary_size = int(known.sum()) - len(MARKERS)
    known[model.ids[UNKNOWN]] = False
    scored = scored_tokens(model, score_unknown) & (known | score_unknown)

    text = Text.of(sentences)
    log_probs = model.score_text(text)
    if cache:
        stream = encode(text, model.ids)
        log_probs = rescore_with_cache(stream, log_probs, scored, model.ids[BEGIN], cache)
    ids, scores_ends = number(text.words, model.ids), bool(scored[model.ids[END]])
    total, n_scored, n_impossible, n_unknown = _total(
        log_probs, text.tokens, text.bounds, scored[ids], known[ids], scores_ends
    )
    if not n_scored:
        raise TangoraError("the model knows no token of this text")
    return Perplexity(
        perplexity=float(np.exp(-total / n_scored)),
        vocabulary_size=vocabulary_size,
        n_sentences=len(sentences),
        n_tokens=len(text.tokens),
        n_unknown=n_unknown,
        n_impossible=n_impossible,
        scores_unknown=score_unknown,
        scores_ends=scores_ends,
    )


@kernel
def _total(
    log_probs: Floats, tokens: Ints, bounds: Longs, scored: Flags, known: Flags, scores_ends: bool
) -> tuple[float, int, int, int]:
    """The sum over the scored tokens; and how many are scored, impossible and unknown."""
    total, n_scored, n_impossible, n_unknown = 0.0, 0, 0, 0
    for sentence in range(len(bounds) - 1):
        shift, end = 2 * sentence + 1, bounds[sentence + 1]  # `log_probs` has the markers too
        for position in range(bounds[sentence], end + 1):
            counts = scores_ends
            if position < end:
                counts = scored[tokens[position]]
                n_unknown += not known[tokens[position]]
            if counts:
                total, n_scored = total + log_probs[position + shift], n_scored + 1
                n_impossible += log_probs[position + shift] == -np.inf
    return total, n_scored, n_impossible, n_unknown
