"""What every kind of model must do alike."""

import numpy as np
import pytest

from tangora.language.counting.estimation import (
    LanguageConfig,
    train_class_model,
    train_language_model,
)
from tangora.language.files import load_any_language_model, save_language_model
from tangora.language.mixed import MixedModel
from tangora.language.neural.networks import FeedForward, Lstm, Rnn, Transformer
from tangora.language.neural.training import TrainingConfig, train_network
from tangora.language.prediction import sample_sentences
from tangora.language.structured.training import StructuredConfig, train_structured_model
from tangora.language.tokens import number, running_text
from tangora.text.conllu import Tree


def trained(network):
    def train(text):
        pytest.importorskip("torch", reason="install the extra `neural`")
        return train_network(text, network, TrainingConfig(1, shortlist=20, max_words=30))

    return train


KINDS = {
    "feed-forward": trained(FeedForward(8, 12, layers=2, order=3)),
    "rnn": trained(Rnn(8, 12)),
    "lstm": trained(Lstm(8, 12, layers=2)),
    "transformer": trained(Transformer(8, 12, heads=2, window=5)),
    "ngram": lambda text: train_language_model(text, LanguageConfig(4, max_words=25)),
    "classes": lambda text: train_class_model(text, 5, LanguageConfig(max_words=20)),
    "structured": lambda text: train_structured_model(
        [Tree(words, [word[-1] for word in words], [*range(1, len(words)), -1]) for words in text],
        StructuredConfig(max_words=25),
    ),
    "mixed": lambda text: MixedModel((KINDS["ngram"](text), KINDS["classes"](text)), (0.3, 0.7)),
}


@pytest.fixture(scope="module", params=KINDS)
def model(request, babble):
    return KINDS[request.param](babble(200, seed=0, n_words=40))


@pytest.fixture(scope="module")
def text(babble):
    return [*babble(3, seed=1, n_words=40), ["w1", "stranger", "w22", "w0"]]


def test_a_text_is_scored_by_distributions_that_see_nothing_to_the_right(model, text):
    tokens = running_text(text)
    expected = np.zeros(len(tokens))
    for n, word in enumerate(number(tokens, model.ids)):
        if tokens[n] != "<s>":
            log_probs = model.next_log_probs(tokens[:n])
            assert np.exp(log_probs).sum() == pytest.approx(1, abs=1e-4)
            expected[n] = log_probs[word]
    np.testing.assert_allclose(model.score_text(text), expected, atol=1e-4)


@pytest.mark.parametrize("cut", [0, 1, 3, 12])
def test_rivals_score_together_as_they_do_in_a_text(model, text, cut):
    texts = [text, text[:3], [*text[:3], ["w1", "w2"]], [*text[:3], ["w1", "w3"], ["w1"]], text]
    rivals = [running_text(rival)[cut:] for rival in texts]
    *scores, nothing = model.score_continuations(running_text(text)[:cut], [*rivals, []])
    assert len(nothing) == 0
    for found, rival in zip(scores, texts, strict=True):
        np.testing.assert_allclose(found, model.score_text(rival)[cut:], atol=1e-4)


def test_it_scores_the_same_from_its_file(tmp_path, model, text):
    save_language_model(model, tmp_path / "model")
    loaded = load_any_language_model(tmp_path / "model")
    np.testing.assert_allclose(loaded.score_text(text), model.score_text(text), atol=0.02)


@pytest.mark.parametrize("order", [None, 1])
def test_a_sample_has_no_markers(model, order):
    drawn = {token for words in sample_sentences(model, 30, order=order, seed=0) for token in words}
    assert len(drawn) > 5
    assert all(token.startswith("w") for token in drawn)
