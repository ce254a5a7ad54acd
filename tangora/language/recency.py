"""What the cache gains on a text, and the weights under which it gains most."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from tangora.arrays import Doubles, Flags, Floats, Ints
from tangora.compiled import kernel
from tangora.errors import TangoraError
from tangora.language.cache import NO_WORD, Cache, CacheConfig, CacheTable, with_cache
from tangora.language.counting.counts import without_commands
from tangora.language.interface import LanguageModel, scored_tokens
from tangora.language.tokens import BEGIN, Sentences, encode

_MAX_TRIALS = 80


def rescore_with_cache(
    stream: Ints, log_probs: Floats, scored: Flags, begin: int, config: CacheConfig
) -> Floats:
    """Mix in a cache that starts empty, and takes in a sentence's `scored` tokens at its end."""
    words = np.where(scored[stream], stream, NO_WORD).astype(np.int32)
    recent, rescored = Cache(len(scored), config), log_probs.copy()
    for start, stop in pairwise([*np.flatnonzero(stream == begin).tolist(), len(stream)]):
        _rescore(recent.table, words[start + 1 : stop], rescored[start + 1 : stop])
        recent.add(words[start + 1 : stop])
    return rescored


@kernel
def _rescore(table: CacheTable, words: Ints, log_probs: Floats) -> None:
    before_last = last = NO_WORD
    for position, word in enumerate(words):
        if word != NO_WORD:
            log_probs[position] = with_cache(table, before_last, last, word, log_probs[position])
        before_last, last = last, word


def cached_perplexity(
    model: LanguageModel, documents: Sequence[Sentences], *, score_unknown: bool = False
) -> Callable[[CacheConfig], float]:
    """The perplexity of `documents` as a function of the cache, which starts empty in each."""
    scored, begin = scored_tokens(model, score_unknown), model.ids[BEGIN]
    streams = [encode(document, model.ids) for document in documents]
    static = list(zip(streams, map(model.score_text, documents), strict=True))
    counted = scored[np.concatenate(streams)]

    def measure(config: CacheConfig) -> float:
        log_probs = np.concatenate([rescore_with_cache(*s, scored, begin, config) for s in static])
        return float(np.exp(-log_probs[counted].mean(dtype=np.float64)))

    return measure


def fit_cache(
    model: LanguageModel,
    documents: Sequence[Sentences],
    *,
    punctuation: bool = True,
    score_unknown: bool = False,
) -> CacheConfig:
    """The cache's weights and half counts that make some held-out `documents` likeliest.

    The options are those of `perplexity`.
    """
    from scipy.optimize import minimize  # slow to load, and the recognizer never needs it

    texts = documents if punctuation else [*map(without_commands, documents)]
    measure, default = cached_perplexity(model, texts, score_unknown=score_unknown), CacheConfig()
    if not np.isfinite(measure(default)):
        raise TangoraError("no cache can be fitted: the model gives this text no probability")

    def config(point: Doubles) -> CacheConfig:
        odds, half_counts = np.exp(point).reshape(2, 3)
        weights = odds / (1 + odds.sum())
        return CacheConfig(weights=tuple(weights.tolist()), half_counts=tuple(half_counts.tolist()))

    odds = np.array(default.weights) / (1 - sum(default.weights))
    best = minimize(
        lambda point: measure(config(point)),
        np.log([*odds, *default.half_counts]),
        method="L-BFGS-B",
        bounds=[(-10, 10)] * 6,
        options={"eps": 0.01, "maxfun": _MAX_TRIALS},
    )
    return config(best.x)
