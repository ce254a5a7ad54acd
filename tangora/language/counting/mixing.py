"""Several n-gram models merged into one, so that the search still makes a single lookup.

The weights depend on the history: a model that finds it likely gets more say in the next word
(Allauzen and Riley's Bayesian interpolation, 2011). After "please find" office mail leads, and
after "your excellency" the diplomats do.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, repeat

import numpy as np
from scipy.special import logsumexp, softmax

from tangora.arrays import Doubles, Floats, Ints
from tangora.compiled import kernel
from tangora.errors import TangoraError
from tangora.language.counting.classes import ClassModel, Part
from tangora.language.counting.counts import count_ngrams
from tangora.language.counting.model import NgramModel
from tangora.language.counting.table import ROOT, NgramTable, lookup
from tangora.language.counting.trie import ABSENT, Trie
from tangora.language.interface import LanguageModel
from tangora.language.mixed import MixedModel, all_words
from tangora.language.own import AnyModel, as_language_model
from tangora.language.tokens import BEGIN, UNKNOWN, Sentences, encode, number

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
    words = all_words(models)
    counts = count_ngrams(held_out, words, max(model.order for model in models))
    events = np.flatnonzero(counts.is_longest)
    times = counts.counts[events]
    scores = [_score_nodes(model, words, counts.trie) for model in models]
    probs = np.exp([log_probs[events] for log_probs, _ in scores], dtype=np.float64)
    histories = counts.trie.parents[events]
    evidence = softmax([sharpness * joint[histories] for _, joint in scores], axis=0)
    return Mixture(_fit_weights(probs, evidence, times), sharpness)


def fit_weights(probs: Doubles) -> tuple[float, ...]:
    """The fixed weights that make a text likeliest, from its (n_models, n_tokens) probabilities."""
    return _fit_weights(probs, np.ones_like(probs), np.ones(probs.shape[1], np.int32))


def _fit_weights(probs: Doubles, evidence: Doubles, times: Ints) -> tuple[float, ...]:
    """By EM. `probs` and `evidence` are (n_models, n_events), and `times` counts each event."""
    weights = np.full(len(probs), 1 / len(probs))
    for _ in range(_EM_ITERATIONS):
        before = weights[:, None] * evidence
        before /= before.sum(axis=0)
        after = before * probs
        after /= after.sum(axis=0).clip(np.finfo(float).tiny)
        # With sharpness 0 this is the usual EM step. One imagined event keeps each model in.
        weights *= (after @ times + 1) / (before @ times + 1)
        weights /= weights.sum()
    return tuple(weights.tolist())


def mix(models: Sequence[NgramModel], mixture: Mixture) -> NgramModel:
    """One model with every n-gram of `models`, each at exactly its mixed probability.

    Other n-grams back off, which approximates the mixture. A model gives no probability to a
    word that it lacks, and takes it for "<unk>" in a history.
    """
    words = all_words(models)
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


def mix_language_models(
    models: Sequence[AnyModel],
    *,
    weights: Sequence[float] = (),
    held_out: Sentences = (),
    sharpness: float = 0.0,
) -> tuple[LanguageModel, Mixture]:
    """Mix models by the `weights` given, or by those that make `held_out` likeliest.

    N-gram models merge into one, as by `mix`. Other kinds help most on unseen n-grams, which a
    merged model has no place for; so if there is one, all are kept whole and mixed exactly.
    """
    if bool(weights) == bool(held_out):
        raise TangoraError("to mix models, give either their weights or held-out text to fit them")
    if weights and not (
        len(weights) == len(models) and min(weights) > 0 and abs(sum(weights) - 1) < 1e-6
    ):
        raise TangoraError(f"give {len(models)} weights, each above 0, that add up to 1")
    mixture, parts = Mixture(tuple(weights), sharpness), tuple(map(as_language_model, models))
    ngrams = [model for model in models if isinstance(model, NgramModel)]
    if len(ngrams) == len(models):
        mixture = fit_mixture(ngrams, held_out, sharpness) if held_out else mixture
        return mix(ngrams, mixture), mixture
    if sharpness:
        raise TangoraError("only word n-grams mix by their histories: the sharpness must be 0")

    mixed = MixedModel(parts, mixture.weights)
    if held_out:
        predicted = encode(held_out, mixed.ids) != mixed.ids[BEGIN]
        probs = np.exp(mixed.score_text_by_each(held_out)[:, predicted], dtype=np.float64)
        mixture = Mixture(fit_weights(probs))
    counting = [model for model in models if isinstance(model, NgramModel | ClassModel)]
    if len(counting) < len(models):
        return MixedModel(parts, mixture.weights), mixture
    # As one class model, a mixture of counts can still be pruned and have its classes listed.
    weighted = map(_parts_over, repeat(mixed.words), counting, mixture.weights)
    return ClassModel(mixed.words, tuple(chain.from_iterable(weighted))), mixture


def _parts_over(words: Sequence[str], model: NgramModel | ClassModel, weight: float) -> list[Part]:
    """`model` over more words. It gives them no probability, and "<unk>" as their class."""
    ids = number(words, model.ids)
    log_weights = np.where([*map(model.knows, words)], math.log(weight), -np.inf).astype(np.float32)
    if isinstance(model, NgramModel):
        return [Part(model, ids, log_weights)]
    return [Part(p.ngrams, p.classes[ids], p.log_shares[ids] + log_weights) for p in model.parts]


def _ids_in(vocabulary: Sequence[str], words: Sequence[str]) -> Ints:
    ids = {word: n for n, word in enumerate(vocabulary)}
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
