"""A smaller model, by Stolcke's "Entropy-based pruning of backoff language models" (1998)."""

import numpy as np

from tangora.arrays import Doubles
from tangora.compiled import kernel
from tangora.errors import TangoraError
from tangora.language.counting.classes import ClassModel
from tangora.language.counting.model import NgramModel
from tangora.language.counting.table import NgramTable, lookup
from tangora.language.counting.trie import Trie
from tangora.language.interface import LanguageModel
from tangora.language.tokens import BEGIN, END


def prune_language_model(model: LanguageModel, n_ngrams: int) -> LanguageModel:
    """`prune` a word or class model. Each part of a mixture with classes keeps `n_ngrams`."""
    if isinstance(model, NgramModel):
        return prune(model, n_ngrams)
    if not isinstance(model, ClassModel):
        raise TangoraError(f"only n-grams can be pruned, and this is a {model.KIND}")
    parts = (part._replace(ngrams=prune(part.ngrams, n_ngrams)) for part in model.parts)
    return ClassModel(model.words, tuple(parts))


def prune(model: NgramModel, n_ngrams: int) -> NgramModel:
    """Keep the `n_ngrams` whose loss would change the model most. Every word stays."""
    if np.isneginf(model.table.backoffs).any():
        raise TangoraError("a model that is not smoothed has nothing to fall back on when pruned")
    trie = Trie.of_table(model.table)
    history_probs = np.ones(len(trie.words))
    history_probs[trie.levels[1]] = np.exp(model.unigram_log_probs)
    history_probs[1 + model.ids[BEGIN]] = history_probs[1 + model.ids[END]]
    for level in trie.levels[2:-1]:
        history_probs[level] = history_probs[trie.parents[level]] * np.exp(
            model.table.log_probs[level]
        )

    worth = history_probs[trie.parents] * _divergences(model.table)
    for level in reversed(trie.levels[2:]):  # an n-gram cannot outlive its prefix
        np.maximum.at(worth, trie.parents[level], worth[level])
    worth[: trie.levels[1].stop] = np.inf
    keep = np.zeros(len(worth), np.bool_)
    # In a tie the stable sort puts the prefix first.
    keep[np.argsort(-worth, kind="stable")[: 1 + max(n_ngrams, len(model.words))]] = True
    table = trie.subset(keep).normalised_table(model.table.log_probs[keep])
    return NgramModel(model.words, table, model.unigram_log_probs)


@kernel
def _divergences(table: NgramTable) -> Doubles:
    """(n_nodes,) The relative entropy, within its context, of removing each n-gram alone."""
    divergences = np.zeros(len(table.words))
    for context in range(1, len(table.backoffs)):
        first, stop = table.first_children[context], table.first_children[context + 1]
        left = max(1 - np.exp(table.log_probs[first:stop].astype(np.float64)).sum(), 1e-7)
        left_below = left / np.exp(table.backoffs[context])
        for node in range(first, stop):
            log_prob = np.float64(table.log_probs[node])
            below = np.float64(lookup(table, table.suffixes[context], table.words[node])[0])
            if log_prob > -np.inf:
                backoff = np.log((left + np.exp(log_prob)) / (left_below + np.exp(below)))
                divergences[node] = np.exp(log_prob) * (log_prob - below - backoff)
                divergences[node] += left * (table.backoffs[context] - backoff)
    return divergences
