import numpy as np
import pytest

from tangora.language.counting.estimation import LanguageConfig, train_language_model
from tangora.language.counting.pruning import _divergences, prune
from tangora.language.counting.trie import Trie


def distribution(table, state, model):
    changed = type(model)(model.words, table, model.unigram_log_probs)
    return np.array([changed.score(state, word)[0] for word in range(1, len(model.words))])


@pytest.mark.parametrize("size", [1, 400, 2000])
def test_pruned_models_have_the_size_and_sum_to_one(babble, total_probabilities, size):
    model = train_language_model(babble(500, seed=0), LanguageConfig(4))
    pruned = prune(model, size)
    assert len(pruned.table.words) - 1 == max(size, len(model.words))
    np.testing.assert_allclose(total_probabilities(pruned), 1, rtol=1e-4)


def test_the_criterion_is_the_relative_entropy_of_really_removing_the_ngram(babble):
    model = train_language_model(babble(100, seed=0))
    trie, predicted = Trie.of_table(model.table), _divergences(model.table)
    for node in range(trie.n_contexts, len(trie.words), 40):
        keep = np.arange(len(trie.words)) != node
        without = trie.subset(keep).normalised_table(model.table.log_probs[keep])
        before, after = (distribution(t, trie.parents[node], model) for t in (model.table, without))
        assert predicted[node] == pytest.approx(np.exp(before) @ (before - after), abs=1e-5)
