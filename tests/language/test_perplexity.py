import numpy as np
import pytest

from tangora.language.counts import encode
from tangora.language.estimation import LanguageConfig, train_language_model
from tangora.language.perplexity import perplexity, score_stream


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
    np.testing.assert_array_equal(score_stream(model, encode(text, model.ids)), expected)
    assert perplexity(model, text).perplexity == pytest.approx(np.exp(-np.mean(of_known)))
