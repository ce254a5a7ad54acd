import numpy as np
import pytest

from tangora.language.counting.estimation import LanguageConfig, train_language_model
from tangora.language.counting.mixing import Mixture, fit_mixture, mix
from tangora.language.perplexity import perplexity


@pytest.fixture(scope="module")
def models(babble):
    """Of different orders, with no words in common."""
    return [
        train_language_model(babble(300, seed=0, prefix="a")),
        train_language_model(babble(300, seed=1, prefix="b"), LanguageConfig(2)),
    ]


def test_a_seen_ngram_gets_the_weighted_mean(babble, probability):
    text = babble(200, seed=0)
    words = [f"w{rank}" for rank in range(150)]
    one = train_language_model(text, vocabulary=words)
    two = train_language_model(babble(200, seed=1), vocabulary=reversed(words))
    mixed = mix([one, two], Mixture((0.3, 0.7)))
    for ngram in (" ".join(sentence[:3]) for sentence in text[:50]):
        expected = 0.3 * probability(one, ngram) + 0.7 * probability(two, ngram)
        assert probability(mixed, ngram) == pytest.approx(expected, 1e-4)


@pytest.mark.parametrize("sharpness", [0, 1])
def test_mixtures_sum_to_one(models, total_probabilities, sharpness):
    mixed = mix(models, Mixture((0.2, 0.8), sharpness))
    np.testing.assert_allclose(total_probabilities(mixed), 1, rtol=1e-4)
    assert np.exp(mixed.unigram_log_probs).sum() == pytest.approx(1, 1e-4)


def test_em_recovers_the_proportions(babble, models):
    held_out = babble(300, seed=2, prefix="a") + babble(100, seed=3, prefix="b")
    assert fit_mixture(models, held_out, 0).weights == pytest.approx((0.75, 0.25), abs=0.04)


def test_the_history_picks_the_model(babble, models):
    text = babble(100, seed=2, prefix="a") + babble(100, seed=3, prefix="b")
    linear, bayesian = (perplexity(mix(models, Mixture((0.5, 0.5), s)), text) for s in (0, 1))
    assert bayesian.perplexity < 0.9 * linear.perplexity
