"""Counts to probabilities.

All methods but Katz's have the form P(w | h) = kept(h, w) + left(h) P(w | h without its first
word), and differ only in how much of each count they keep. See Chen and Goodman, "An empirical
study of smoothing techniques for language modeling" (1998).
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from tangora.arrays import Doubles, Ints, Longs
from tangora.compiled import kernel
from tangora.language.counting.counts import Counts, tally
from tangora.language.counting.model import NgramModel
from tangora.language.counting.table import ROOT, NgramTable
from tangora.language.counting.trie import ABSENT

# For texts too small to estimate the discounts of counts 1, 2 and more.
_FALLBACK_DISCOUNTS = (0.5, 1.0, 1.5)
_N_BUCKETS = 48
_EM_ITERATIONS = 40
_LARGEST_KATZ_COUNT = 5
_ROUNDING = 1e-11


def relative_frequency(counts: Counts) -> NgramModel:
    """No smoothing: what never followed a history cannot. An unseen history is shortened."""
    totals = counts.trie.sum_children(counts.counts).clip(1)
    model = _interpolate(counts, counts.counts / totals[counts.trie.parents], None)
    return replace(model, unigram_log_probs=model.table.log_probs[model.levels[1]])


def add_one(counts: Counts) -> NgramModel:
    """Laplace's rule, (c(h, w) + 1) / (c(h) + V). After an unseen history all words are alike."""
    longest = counts.counts * counts.is_longest
    totals = counts.trie.sum_children(longest) + counts.is_predicted.sum()
    return _interpolate(counts, longest / totals[counts.trie.parents], None)


def katz(counts: Counts) -> NgramModel:
    """Good-Turing discounts, and what they free goes only to the words not seen after a history."""
    trie, seen = counts.trie, counts.counts > 0
    discounted = counts.counts.astype(np.float64)
    for level in trie.levels[1:]:
        ratios = _good_turing_ratios(counts.counts[level])
        discounted[level] *= ratios[counts.counts[level].clip(0, len(ratios) - 1)]
    totals, n_seen = trie.sum_children(counts.counts), trie.sum_children(seen.astype(np.int64))
    n_unseen, kept = counts.is_predicted.sum() - n_seen, trie.sum_children(discounted)
    # Where all counts are too large to be discounted, one imagined event stands for the unseen.
    totals = np.where(n_unseen == 0, kept, totals + (kept == totals))
    probs = discounted / totals[trie.parents]

    unigrams = trie.levels[1]
    left = 1 - probs[unigrams].sum()
    probs[unigrams][counts.is_predicted & ~seen[unigrams]] = left / max(n_unseen[ROOT], 1)
    probs[ROOT] = 1
    with np.errstate(divide="ignore"):
        return _model(counts, trie.normalised_table(np.log(probs)), _prior_or_uniform(counts, None))


def _good_turing_ratios(counts: Ints) -> Doubles:
    """The share to keep of a count of 0, 1, and so on; the last entry serves all larger counts."""
    n = np.bincount(counts.clip(0, _LARGEST_KATZ_COUNT + 2), minlength=_LARGEST_KATZ_COUNT + 2)
    # A small text may have sound counts of counts only at the low end, or none.
    for largest in range(_LARGEST_KATZ_COUNT, 1, -1):
        r = np.arange(1, largest + 1)
        if n[r].all() and (spared := (largest + 1) * n[largest + 1] / n[1]) < 1:
            ratios = ((r + 1) * n[r + 1] / (r * n[r]) - spared) / (1 - spared)
            if ((ratios > 0) & (ratios < 1)).all():
                return np.array([1, *ratios, 1])
    return np.array([1, 1 - _FALLBACK_DISCOUNTS[0], 1])


def kneser_ney(counts: Counts, prior: Doubles | None = None) -> NgramModel:
    """Interpolated modified Kneser-Ney.

    Parameters
    ----------
    prior : (n_words,)
        The distribution beneath the unigrams; uniform by default.
    """
    trie = counts.trie
    # A short n-gram matters only where longer ones fail, so it counts its distinct contexts.
    suffixes = trie.suffixes[trie.levels[1].stop :]
    adjusted = tally(suffixes, np.ones(len(suffixes), np.bool_), 0, len(trie.words))
    np.copyto(adjusted, counts.counts, where=counts.is_longest)
    kept = np.zeros(len(adjusted))
    for contexts, level in pairwise(trie.levels):
        bounds = trie.first_children[contexts.start : contexts.stop + 1]
        _discount(bounds, adjusted, kneser_ney_discounts(adjusted[level]), kept)
    return _interpolate(counts, kept, prior)


@kernel
def _discount(bounds: Ints, counts: Ints, discounts: Doubles, kept: Doubles) -> None:
    """Fill in the share of its context's count that each n-gram keeps. `bounds` part contexts."""
    for context in range(len(bounds) - 1):
        first, stop = bounds[context], bounds[context + 1]
        total = max(counts[first:stop].sum(), 1)
        for node in range(first, stop):
            kept[node] = (counts[node] - discounts[min(counts[node], 3)]) / total


def kneser_ney_discounts(counts: Ints | Longs) -> Doubles:
    """(4,) What to take from a count of 0, 1, 2, or more."""
    n = np.array([np.count_nonzero(counts == times) for times in range(1, 5)])
    if n.all():
        r = np.arange(1, 4)
        discounts = r - (r + 1) * n[0] / (n[0] + 2 * n[1]) * n[1:] / n[:-1]
        if (discounts > 0).all():
            return np.array([0, *discounts])
    return np.array([0, *_FALLBACK_DISCOUNTS])


def jelinek_mercer(counts: Counts, weights: Doubles, prior: Doubles | None = None) -> NgramModel:
    """Deleted interpolation, with `weights` from `fit_interpolation` or `fixed_interpolation`."""
    trie = counts.trie
    totals = trie.sum_children(counts.counts)
    trust = np.zeros(trie.n_contexts)
    for length, level in enumerate(trie.levels[:-1]):
        # A tiny text may have longer histories than the part that fitted the weights.
        by_bucket = weights[min(length, len(weights) - 1)]
        trust[level] = by_bucket[_bucket(totals[level])] / totals[level].clip(1)
    return _interpolate(counts, counts.counts * trust[trie.parents], prior)


def fixed_interpolation(shares: Sequence[float]) -> Doubles:
    """The weights that give each order a fixed share, longest first. The rest goes to the prior.

    The share of an unseen history is divided among the shorter ones, in proportion.
    """
    rising = np.array(shares[::-1], np.float64)
    with_shorter = rising.cumsum() + max(1 - rising.sum(), 0)
    trust = np.divide(rising, with_shorter, out=np.ones(len(rising)), where=with_shorter > 0)
    return np.repeat(trust[:, None], _N_BUCKETS, axis=1)


def fit_interpolation(counts: Counts, held_out: Counts, prior: Doubles | None = None) -> Doubles:
    """Find by EM how far to trust a relative frequency, given how often its history was seen.

    Returns
    -------
    (order, n_buckets) The weight for each length of history and range of counts.
    """
    order = len(counts.trie.levels) - 1
    events = np.flatnonzero(held_out.is_longest)
    times = held_out.counts[events]
    frequencies, buckets = _relative_frequencies(counts, held_out, events)
    floor = _prior_or_uniform(counts, prior)[held_out.trie.words[events]]

    weights = np.full((order, _N_BUCKETS), 0.5)
    weights[:, 0] = 0  # an unseen history has no relative frequencies
    for _ in range(_EM_ITERATIONS):
        trust = np.take_along_axis(weights, buckets, axis=1)
        probs = [floor]
        for length in range(order):
            probs.append(trust[length] * frequencies[length] + (1 - trust[length]) * probs[-1])
        # Each event falls from the longest history until one of them emits it.
        arriving = times.astype(np.float64)
        for length in reversed(range(order)):
            emitted = arriving * trust[length] * frequencies[length] / probs[length + 1]
            # One imagined event each way keeps sparse buckets off 0 and 1.
            n_emitted = np.bincount(buckets[length], emitted, _N_BUCKETS) + 1
            n_arriving = np.bincount(buckets[length], arriving, _N_BUCKETS) + 2
            weights[length, 1:] = (n_emitted / n_arriving)[1:]
            arriving -= emitted
    # The whole text may have commoner histories than the part that was counted here.
    for length in range(order):
        top = buckets[length].max(initial=1)
        weights[length, top:] = weights[length, top]
    return weights


def _relative_frequencies(counts: Counts, held_out: Counts, events: Longs) -> tuple[Doubles, Longs]:
    """(order, n_events) each: an event's frequency after each history, and that one's bucket."""
    totals = counts.trie.sum_children(counts.counts)
    located = counts.trie.locate(held_out.trie)
    shape = len(counts.trie.levels) - 1, len(events)
    frequencies, buckets = np.zeros(shape), np.zeros(shape, np.int64)
    ngrams = events.copy()
    for length, level in reversed(list(enumerate(held_out.trie.levels[1:]))):
        here = np.flatnonzero(ngrams >= level.start)
        if length < len(frequencies):
            nodes, contexts = located[ngrams[here]], located[held_out.trie.parents[ngrams[here]]]
            total = np.where(contexts == ABSENT, 0, totals[contexts])
            frequencies[length, here] = (nodes != ABSENT) * counts.counts[nodes] / total.clip(1)
            buckets[length, here] = _bucket(total)
        ngrams[here] = held_out.trie.suffixes[ngrams[here]]
    return frequencies, buckets


def _bucket(history_counts: Doubles) -> Longs:
    """Two buckets to each doubling; bucket 0 holds the count 0 alone."""
    return (2 * np.log2(1 + history_counts)).astype(np.int64).clip(0, _N_BUCKETS - 1)


def _prior_or_uniform(counts: Counts, prior: Doubles | None) -> Doubles:
    weights = np.where(counts.is_predicted, 1 if prior is None else prior, 0).astype(np.float64)
    return weights / float(weights.sum())


def _interpolate(counts: Counts, kept: Doubles, prior: Doubles | None) -> NgramModel:
    """Give what each context does not keep to the next shorter one. `kept` is overwritten."""
    trie, prior = counts.trie, _prior_or_uniform(counts, prior)
    left = _share_out(trie.first_children, trie.suffixes, prior, kept)
    # Every word is a unigram, so nothing backs off from the root.
    kept[ROOT] = left[ROOT] = 1
    with np.errstate(divide="ignore"):
        return _model(counts, trie.table(np.log(kept, out=kept), np.log(left, out=left)), prior)


@kernel
def _share_out(first_children: Ints, suffixes: Ints, prior: Doubles, probs: Doubles) -> Doubles:
    """Turn the shares that n-grams keep into their `probs`. Returns what each context leaves."""
    left = np.empty(len(first_children) - 1)
    # Short contexts come first, so each n-gram finds its suffix's probability ready.
    for context in range(len(left)):
        first, stop = first_children[context], first_children[context + 1]
        rest = 1 - probs[first:stop].sum()
        left[context] = 0 if rest < _ROUNDING else rest
        for node in range(first, stop):
            below = prior[node - first] if context == ROOT else probs[suffixes[node]]
            probs[node] += left[context] * below
    return left


def _model(counts: Counts, table: NgramTable, prior: Doubles) -> NgramModel:
    # Witten and Bell's estimate: new words come as often as they have so far.
    seen = counts.counts[counts.trie.levels[1]]
    frequencies = seen + max(int(np.count_nonzero(seen)), 1) * prior
    with np.errstate(divide="ignore"):
        unigram_log_probs = np.log(frequencies / frequencies.sum()).astype(np.float32)
    return NgramModel(counts.words, table, unigram_log_probs)
