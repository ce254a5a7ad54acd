"""Several n-gram models merged into one, so that the search still makes a single lookup.

The weights depend on the history: a model that finds it likely gets more say in the next word
(Allauzen and Riley's Bayesian interpolation, 2011). After "please find" office mail leads, and
after "your excellency" the diplomats do.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import logsumexp, softmax

from tangora.arrays import Floats, Ints
from tangora.compiled import kernel
from tangora.language.counts import Sentences, count_ngrams
from tangora.language.ngram import BEGIN, ROOT, UNKNOWN, NgramModel, NgramTable, lookup
from tangora.language.trie import ABSENT, Trie

_EM_ITERATIONS = 40


@dataclass(frozen=True)
class Mixture:
    """Model m's weight after history h is proportional to ``weights[m] * P_m(h) ** sharpness``.

    Sharpness 0 is plain linear interpolation, and 1 is Bayes' rule.
    """

    weights: tuple[float, ...]
    sharpness: float = 0.0


def fit_mixture(
    models: Sequence[NgramModel], held_out: Sentences, sharpness: float = 0.5
) -> Mixture:
    """Find the weights that make `held_out` likeliest."""
    words = _all_words(models)
    counts = count_ngrams(held_out, words, max(model.order for model in models))
    events = np.flatnonzero(counts.is_longest)
    times = counts.counts[events]
    scores = [_score_nodes(model, words, counts.trie) for model in models]
    probs = np.exp([log_probs[events] for log_probs, _ in scores], dtype=np.float64)
    histories = counts.trie.parents[events]
    evidence = softmax([sharpness * joint[histories] for _, joint in scores], axis=0)

    weights = np.full(len(models), 1 / len(models))
    for _ in range(_EM_ITERATIONS):
        before = weights[:, None] * evidence
        before /= before.sum(axis=0)
        after = before * probs
        after /= after.sum(axis=0).clip(np.finfo(float).tiny)
        # With sharpness 0 this is the usual EM step. One imagined event keeps each model in.
        weights *= (after @ times + 1) / (before @ times + 1)
        weights /= weights.sum()
    return Mixture(tuple(weights.tolist()), sharpness)


def mix(models: Sequence[NgramModel], mixture: Mixture) -> NgramModel:
    """One model with every n-gram of `models`, each at exactly its mixed probability.

    Other n-grams back off, which approximates the mixture. A model gives no probability to a
    word that it lacks, and takes it for "<unk>" in a history.
    """
    words = _all_words(models)
    trie = _union(models, words)
    log_weights = np.log(mixture.weights)[:, None]
    scores = [_score_nodes(model, words, trie) for model in models]
    evidence = np.array([joint for _, joint in scores])
    shares = softmax(log_weights + mixture.sharpness * evidence, axis=0)
    probs = np.zeros(len(trie.words))
    for share, (log_probs, _) in zip(shares, scores, strict=True):
        probs += share[trie.parents] * np.exp(log_probs)

    frequencies = np.full((len(models), len(words)), -np.inf)
    for row, model in zip(frequencies, models, strict=True):
        row[_ids_in(words, model.words)] = model.unigram_log_probs
    with np.errstate(divide="ignore"):
        unigram_log_probs = logsumexp(log_weights + frequencies, axis=0).astype(np.float32)
        return NgramModel(words, trie.normalised_table(np.log(probs)), unigram_log_probs)


def _all_words(models: Sequence[NgramModel]) -> list[str]:
    return list(dict.fromkeys(word for model in models for word in model.words))


def _ids_in(vocabulary: Sequence[str], words: Sequence[str]) -> Ints:
    ids = {word: number for number, word in enumerate(vocabulary)}
    return np.array([ids.get(word, ABSENT) for word in words], np.int32)


def _union(models: Sequence[NgramModel], words: Sequence[str]) -> Trie:
    union = Trie.of_words(len(words))
    tries = [Trie.of_table(model.table) for model in models]
    ids = [_ids_in(words, model.words) for model in models]
    # For each model, where its nodes so far are in the union.
    nodes = [np.append(np.int32(ROOT), 1 + model_ids) for model_ids in ids]
    for length in range(2, max(model.order for model in models) + 1):
        levels = {
            m: trie.levels[length] for m, trie in enumerate(tries) if length < len(trie.levels)
        }
        parents = [nodes[m][tries[m].parents[level]] for m, level in levels.items()]
        last_words = [ids[m][tries[m].words[level]] for m, level in levels.items()]
        union, found = union.extended(np.concatenate(parents), np.concatenate(last_words))
        for m, part in zip(levels, np.split(found, np.cumsum([*map(len, parents)])), strict=False):
            nodes[m] = np.append(nodes[m], part)
    return union


def _score_nodes(model: NgramModel, words: Sequence[str], trie: Trie) -> tuple[Floats, Floats]:
    """Under `model`: (n_nodes,) log P(last word | others), and (n_contexts,) log P(all words)."""
    first_words = model.unigram_log_probs.copy()
    first_words[model.ids[BEGIN]] = 0
    return _walk(
        model.table,
        first_words,
        _ids_in(model.words, words)[trie.words],
        model.ids[UNKNOWN],
        trie.first_children,
    )


@kernel
def _walk(
    table: NgramTable, first_words: Floats, words: Ints, unknown: int, first_children: Ints
) -> tuple[Floats, Floats]:
    n_contexts = len(first_children) - 1
    log_probs = np.zeros(len(words), np.float32)
    joint = np.zeros(n_contexts, np.float32)
    states = np.full(n_contexts, ROOT, np.int32)
    for parent in range(n_contexts):
        for node in range(first_children[parent], first_children[parent + 1]):
            word = unknown if words[node] == ABSENT else words[node]
            log_prob, state = lookup(table, states[parent], word)
            log_probs[node] = -np.inf if words[node] == ABSENT else log_prob
            if node < n_contexts:
                step = first_words[word] if parent == ROOT else log_prob
                # The floor keeps a history that every model rules out from dividing 0 by 0.
                states[node], joint[node] = state, joint[parent] + max(step, -30)
    return log_probs, joint
