import numpy as np
import pytest

from tangora.acoustic.hmm import PhoneHmms
from tangora.language.counting.counts import count_ngrams
from tangora.language.counting.smoothing import kneser_ney
from tangora.language.tokens import with_markers
from tangora.lexicon.dictionary import cmudict
from tangora.search.lookahead import Memo, look_ahead
from tangora.search.settings import SearchSettings
from tangora.search.space import SearchSpace
from tangora.search.successors import COST_BITS, NATS_PER_COST, Successors, cost_of, successors_of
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
    """The word's own n-gram at any length of history, or else its unigram."""
    table, backoff, ways = language.table, 0.0, []
    while history:
        children = range(*table.first_children[history : history + 2])
        ways += [backoff + table.log_probs[n] for n in children if table.words[n] == word]
        history, backoff = table.suffixes[history], backoff + table.backoffs[history]
    return max([*ways, backoff + table.log_probs[1 + word]])


@pytest.mark.parametrize("order", [1, 2, 3, 4])
@pytest.mark.parametrize("n_forgotten", [0, 100_003])
def test_look_ahead_is_the_best_word_below_each_child(order, n_forgotten):
    space, rng = make_space(order), np.random.default_rng(0)
    memo = Memo.empty(Successors.empty(space.tree.endings, space.language, room=50))
    nodes, language = space.tree.nodes, space.language
    forks = [ROOT, *np.flatnonzero(nodes["n_children"] > 1)[2:]]
    for _ in range(400):
        history, fork = rng.integers(len(language.table.backoffs)), rng.choice(forks)
        memo.n_costs[0] += n_forgotten  # as if other forks had gone round the ring
        place = look_ahead(nodes, language.table, memo, history, fork)
        children = nodes[nodes[fork]["first_child"] :][: nodes[fork]["n_children"]]
        for cost, child in zip(memo.costs[place:], children, strict=False):
            below = space.tree.endings[child["first_ending"] : child["end_below"]]
            best = max(best_way(language, history, each["word"]) + each["lift"] for each in below)
            assert -NATS_PER_COST * cost == pytest.approx(best, abs=order * NATS_PER_COST / 2)


def test_a_long_list_of_successors_is_in_the_trees_order():
    words = sorted(cmudict())[::100]
    sentences = [["a", word] for word in words[1::2]]
    language = kneser_ney(count_ngrams(sentences, with_markers(["a", *words]), 2))
    entries = [Entry(word, word, cmudict()[word]) for word in words]
    endings = SearchSpace(entries, PhoneHmms.monophones(), language, SearchSettings()).tree.endings
    history, seen = language.score(0, language.ids["a"])[1], {language.ids[w] for w in words[1::2]}
    expected = [
        number << COST_BITS | cost_of(language.score(history, word)[0])
        for number, word in enumerate(endings["word"].tolist())
        if word in seen
    ]
    successors = Successors.empty(endings, language)
    first, end = successors_of(successors, language.table, history)
    assert successors.lists[first:end].tolist() == expected
