import numpy as np
import pytest

from tangora.language.cache import CacheConfig
from tangora.language.counting.estimation import LanguageConfig, train_language_model
from tangora.language.perplexity import perplexity
from tangora.language.recency import fit_cache


@pytest.mark.parametrize(
    "config",
    [
        LanguageConfig(1),
        LanguageConfig(3),
        LanguageConfig(5, max_words=50),
        LanguageConfig(4, max_ngrams=900),
        LanguageConfig(3, max_ngrams=1),
    ],
)
def test_a_whole_text_scores_exactly_as_a_word_at_a_time(babble, config):
    model = train_language_model(babble(500, seed=0), config)
    text = [*babble(400, seed=1, n_words=200), []]
    unknown, expected, of_known = model.ids["<unk>"], [], []
    for sentence in text:
        state = model.start
        expected.append(0)
        for word in (model.ids.get(token, unknown) for token in [*sentence, "</s>"]):
            log_prob, state = model.score(state, word)
            expected.append(log_prob)
            of_known += [log_prob] * (word != unknown)
    np.testing.assert_array_equal(model.score_text(text), expected)
    assert perplexity(model, text).perplexity == pytest.approx(np.exp(-np.mean(of_known)))


def test_it_says_what_was_scored():
    config = LanguageConfig(1, "relative-frequency", max_words=2, markers=False)
    model = train_language_model([["a", "a", "a", "a", "b", "b", "c", "d"]], config)
    left_out = perplexity(model, [["a", "x"]])
    assert left_out.perplexity == pytest.approx(2)
    assert str(left_out).endswith("of 2 and are not scored; the model has no sentence ends")
    scored = perplexity(model, [["a", "x"]], score_unknown=True)
    assert (scored.perplexity, scored.n_unknown) == (pytest.approx(8**0.5), 1)
    assert "scored as <unk>" in str(scored)


def test_one_impossible_token_makes_it_infinite():
    model = train_language_model([["a", "b"]], LanguageConfig(2, "relative-frequency"))
    result = perplexity(model, [["a", "a", "b"]])
    assert (result.perplexity, result.n_impossible) == (np.inf, 1)


def test_the_cache_holds_the_sentences_before_this_one():
    config = LanguageConfig(1, "relative-frequency", markers=False)
    model = train_language_model([list("abcd")], config)
    cache = CacheConfig(weights=(0.5, 0, 0), half_counts=(2, 1, 1))
    # Two words are in the window, which earns it half of its weight.
    expected = (1 / 4 * 1 / 4 * (3 / 4 * 1 / 4 + 1 / 4)) ** (-1 / 3)
    assert perplexity(model, [["a", "a"], ["a"]], cache=cache).perplexity == pytest.approx(expected)


def test_a_fitted_cache_is_trusted_as_far_as_the_text_repeats_itself(babble):
    model = train_language_model(babble(1000, seed=0))
    fresh, repeated = babble(60, seed=1), babble(10, seed=1) * 6
    assert sum(fit_cache(model, [fresh]).weights) < 0.4 < sum(fit_cache(model, [repeated]).weights)
