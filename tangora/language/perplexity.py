"""How well a model predicts a text."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from tangora.arrays import Floats, Ints
from tangora.compiled import kernel
from tangora.errors import TangoraError
from tangora.language.counts import Sentences, encode, without_commands
from tangora.language.ngram import BEGIN, MARKERS, ROOT, UNKNOWN, NgramModel, NgramTable, lookup
from tangora.text.commands import COMMANDS


@dataclass(frozen=True)
class Perplexity:
    """A perplexity, with what is needed to compare it with another.

    Each known token and each sentence end is scored. Unknown tokens are only counted, so a
    model gains nothing by knowing fewer words.
    """

    perplexity: float
    vocabulary_size: int
    n_sentences: int
    n_tokens: int
    n_unknown: int

    @property
    def unknown_rate(self) -> float:
        return self.n_unknown / max(self.n_tokens, 1)

    def __str__(self) -> str:
        return (
            f"perplexity {self.perplexity:.1f} on {self.n_tokens:,} tokens in "
            f"{self.n_sentences:,} sentences; {self.n_unknown:,} tokens ({self.unknown_rate:.2%}) "
            f"are outside the vocabulary of {self.vocabulary_size:,} and are not scored"
        )


def perplexity(
    model: NgramModel,
    sentences: Sentences,
    *,
    vocabulary: Collection[str] | None = None,
    punctuation: bool = True,
) -> Perplexity:
    """Measure `model` on sentences of tokens.

    Parameters
    ----------
    vocabulary
        Score only these words and the commands, to compare models that know different words.
    punctuation
        False drops the commands, like a speaker who says none.
    """
    if not sentences:
        raise TangoraError("there is no text to measure perplexity on")
    if not punctuation:
        sentences = without_commands(sentences)
    known = np.ones(len(model.words), np.bool_)
    if vocabulary is not None:
        wanted = {*vocabulary, *MARKERS, *COMMANDS}
        known[:] = [word in wanted for word in model.words]
    vocabulary_size = int(known.sum()) - len(MARKERS)
    known[model.ids[UNKNOWN]] = False

    stream = encode(sentences, model.ids)
    scored = known[stream] & (stream != model.ids[BEGIN])
    mean = score_stream(model, stream)[scored].mean(dtype=np.float64)
    n_tokens, n_unknown = len(stream) - 2 * len(sentences), int((~known[stream]).sum())
    return Perplexity(float(np.exp(-mean)), vocabulary_size, len(sentences), n_tokens, n_unknown)


def score_stream(model: NgramModel, stream: Ints) -> Floats:
    """(n_tokens,) The log probability of each id from `encode`; 0 for "<s>"."""
    return _score_stream(model.table, stream, model.ids[BEGIN], model.start)


@kernel
def _score_stream(table: NgramTable, stream: Ints, begin: int, start: int) -> Floats:
    log_probs = np.zeros(len(stream), np.float32)
    state = ROOT
    for position, word in enumerate(stream):
        if word == begin:
            state = start
        else:
            log_probs[position], following = lookup(table, state, word)
            state = int(following)
    return log_probs
