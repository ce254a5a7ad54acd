from collections import Counter
from itertools import chain

import numpy as np
import pytest

from tangora.language.counting.estimation import (
    LanguageConfig,
    train_class_model,
    train_language_model,
)
from tangora.language.prediction import predict_next, sample_sentences


def test_the_next_word_has_the_probability_that_a_text_is_scored_by(babble):
    text = babble(300, seed=0)
    for model in (
        train_language_model(text, LanguageConfig(4, "katz", max_ngrams=900)),
        train_class_model(text, 10),
    ):
        for sentence in babble(10, seed=1):
            expected = np.exp(model.score_text([sentence])[-1])
            probs = predict_next(model, ["<s>", *sentence])
            assert probs["</s>"] == pytest.approx(expected, rel=1e-5)
            assert [*probs.values()] == sorted(probs.values(), reverse=True)


@pytest.fixture(scope="module")
def draw():
    text = [list("abc")] * 3 + [list("dbe")]
    model = train_language_model(text, LanguageConfig(3, "relative-frequency"))
    return lambda order: sample_sentences(model, 400, order=order, max_tokens=5, seed=0)


@pytest.mark.parametrize(
    ("order", "expected"),
    [
        (3, {"abc": 3 / 4, "dbe": 1 / 4}),
        (2, {"abc": 9 / 16, "abe": 3 / 16, "dbc": 3 / 16, "dbe": 1 / 16}),
    ],
)
def test_a_higher_order_remembers_more(draw, order, expected):
    shares = {text: n / 400 for text, n in Counter(map("".join, draw(order))).items()}
    assert shares == pytest.approx(expected, abs=0.05)


@pytest.mark.parametrize(("order", "expected"), [(1, [3, 4, 3, 1, 1]), (0, [1] * 5)])
def test_the_lowest_orders_draw_by_frequency_or_evenly(draw, order, expected):
    sentences = draw(order)
    counts = Counter(chain(*sentences))
    shares = [counts[token] / counts.total() for token in "abcde"]
    assert shares == pytest.approx(np.divide(expected, sum(expected)), abs=0.04)
    assert all(sentences)
    assert sentences == draw(order)
