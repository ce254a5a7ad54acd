import numpy as np
import pytest

from tangora.acoustic.hmm import PhoneHmms
from tangora.language.counting.counts import count_ngrams
from tangora.language.counting.smoothing import kneser_ney
from tangora.language.tokens import with_markers
from tangora.lexicon.dictionary import cmudict
from tangora.search.decoder import SearchSpace
from tangora.search.lookahead import NATS_PER_COST, Memo, look_ahead
from tangora.search.settings import SearchSettings
from tangora.search.tree import ROOT
from tangora.search.vocabulary import Entry

WORDS = "a an and ant any to two tea team teams read red reed the then they".split()


def make_space(order):
    rng = np.random.default_rng(order)
    odds = 1 / np.arange(1, len(WORDS) + 1) ** 2
    sentences = [list(rng.choice(WORDS, 5, p=odds / odds.sum())) for _ in range(300)] + [WORDS]
    language = kneser_ney(count_ngrams(sentences, with_markers(WORDS), order))
    entries = [Entry(word, word, cmudict()[word], -rng.random()) for word in WORDS]
    return SearchSpace(entries, PhoneHmms.monophones(), language, SearchSettings())


def best_way(language, history, word):
    """The word's own n-gram at any length of history, or else its frequency."""
    table, backoff, ways = language.table, 0.0, []
    while history:
        children = range(*table.first_children[history : history + 2])
        ways += [backoff + table.log_probs[n] for n in children if table.words[n] == word]
        history, backoff = table.suffixes[history], backoff + table.backoffs[history]
    return max([*ways, backoff + language.unigram_log_probs[word]])


@pytest.mark.parametrize("order", [1, 2, 3, 4])
@pytest.mark.parametrize("n_forgotten", [0, 100_003])
def test_look_ahead_is_the_best_word_below_each_child(order, n_forgotten):
    space, memo, rng = make_space(order), Memo.empty(), np.random.default_rng(0)
    nodes, language = space.tree.nodes, space.language
    forks = [ROOT, *np.flatnonzero(nodes["n_children"] > 1)[2:]]
    for _ in range(400):
        history, fork = rng.integers(len(language.table.backoffs)), rng.choice(forks)
        memo.n_costs[0] += n_forgotten  # as if other forks had gone round the ring
        place = look_ahead(nodes, language.table, space.successors, memo, history, fork)
        children = nodes[nodes[fork]["first_child"] :][: nodes[fork]["n_children"]]
        for cost, child in zip(memo.costs[place:], children, strict=False):
            below = space.tree.endings[child["first_ending"] : child["end_below"]]
            best = max(best_way(language, history, each["word"]) + each["lift"] for each in below)
            assert -NATS_PER_COST * cost == pytest.approx(best, abs=order * NATS_PER_COST / 2)
