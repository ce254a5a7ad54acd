import math
from types import SimpleNamespace

import numpy as np
import pytest

import tangora
from tangora.language.counting.proposing import proposer
from tangora.language.own import as_language_model

TEXT = [["a", "b", "a"], ["b", "b"], ["a", "c", "b", "a"]]


class Coin:
    words = ("heads", "tails")

    def __init__(self, answer=None):
        self.asked, self.answer = [], answer

    def log_prob(self, history, word):
        self.asked.append((*history, word))
        return self.answer or math.log(0.75 if word == "heads" else 0.25)


def by_word(model):
    def log_prob(history, word):
        return model.next_log_probs(history)[model.ids[word]]

    return SimpleNamespace(words=model.words, log_prob=log_prob)


def by_batch(model):
    return SimpleNamespace(words=model.words, score_continuations=model.score_continuations)


@pytest.mark.parametrize("disguise", [by_word, by_batch])
def test_a_trigram_in_disguise_does_all_that_it_did(disguise):
    trigram, test = tangora.train_language_model(TEXT), [["b", "a", "new", "c"], ["a"]]
    own = disguise(trigram)
    for options in ({}, {"score_unknown": True}):
        expected, found = (vars(tangora.perplexity(m, test, **options)) for m in (trigram, own))
        assert found == pytest.approx(expected)
    assert tangora.predict_next(own, ["b"]) == pytest.approx(tangora.predict_next(trigram, ["b"]))
    assert tangora.sample_sentences(own, 5, seed=1) == tangora.sample_sentences(trigram, 5, seed=1)
    both, _ = tangora.mix_language_models([trigram, own], held_out=test)
    assert both.score_text(test) == pytest.approx(trigram.score_text(test), abs=1e-6)


def test_perplexity_by_hand():
    result = tangora.perplexity(Coin(), [["heads", "edge"], ["tails"]])
    assert result.perplexity == pytest.approx((0.75 * 0.25) ** -0.5)
    assert (result.n_unknown, result.scores_ends) == (1, False)


def test_it_is_shown_only_its_own_words_and_asked_each_thing_once():
    coin = Coin()
    history = ["edge", "tails", "</s>", "<s>"]
    as_language_model(coin).score_continuations(history, [["heads"], ["heads", "edge", "tails"]])
    assert coin.asked == [("<s>", "tails", "heads"), ("<s>", "tails", "heads", "tails")]


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        (object(), "object is not a language model: it needs `words`.*and a method `log_prob"),
        (SimpleNamespace(words=["a"]), "it needs a method `log_prob"),
        (SimpleNamespace(words="a b", log_prob=min), "it needs `words`, a list [a-z ]*$"),
        (SimpleNamespace(words=["new york"], log_prob=min), "holds 'new york'"),
        (Coin, r"give an instance, Coin\(\)"),
        (Coin(0.75), "Coin gave 0.75 for 'heads'; it must give the natural logarithm"),
        (Coin(math.nan), "Coin gave nan"),
        (Coin("likely"), "not numbers"),
        (SimpleNamespace(words=["heads"], score_continuations=lambda *_: [[]]), "each token"),
    ],
)
def test_what_is_wrong_is_named(model, cause):
    with pytest.raises(tangora.TangoraError, match=cause):
        tangora.perplexity(model, [["heads"]])


def test_it_is_not_saved_by_half(tmp_path):
    both, _ = tangora.mix_language_models([Coin(), Coin()], weights=[0.5, 0.5])
    for model in (Coin(), both):
        with pytest.raises(tangora.TangoraError, match="cannot be saved"):
            tangora.save_language_model(model, tmp_path / "own.safetensors")
    assert not (tmp_path / "own.safetensors").exists()


def test_the_stand_in_is_half_the_model_and_half_even():
    trigram = tangora.train_language_model(TEXT)
    stand_in = proposer(as_language_model(by_batch(trigram)), general=None)
    found, own = (tangora.predict_next(m, ["<s>", "a"]) for m in (stand_in, trigram))
    evens = [found[word] - own[word] / 2 for word in ("a", "b", "c")]
    assert evens == pytest.approx(np.full(3, evens[0]), abs=1e-6)
    assert evens[0] > 0.1
    assert sum(found.values()) == pytest.approx(1, abs=1e-5)
