import random
from collections import Counter
from itertools import pairwise
from math import log

import numpy as np
import pytest

from tangora.errors import TangoraError
from tangora.language.counting.estimation import (
    LanguageConfig,
    train_class_model,
    train_language_model,
)
from tangora.language.counting.mixing import mix_language_models
from tangora.language.files import (
    export_language_model,
    load_any_language_model,
    load_language_model,
    save_language_model,
)
from tangora.language.prediction import predict_next


def scores(model, text):
    return model.score_text(text)


def test_clustering_finds_the_classes_that_made_the_text():
    rng = random.Random(1)  # the search is greedy, and one seed in ten leaves two kinds merged
    kinds = [[f"{kind}{n}" for n in range(8)] for kind in "abcd"]
    text = [[rng.choice(kind) for kind in kinds] + ["<comma>"] for _ in range(200)]
    assert sorted(sorted(words) for _, words in train_class_model(text, 4).members()) == kinds


def test_a_listed_word_that_was_never_seen_is_expected_where_strangers_were():
    text = [["dear", "mr", name, "hello"] for name in "abcdef"]
    model = train_class_model(text, 3, vocabulary=["dear", "mr", "hello", "lee"])
    assert predict_next(model, ["mr"])["lee"] > 3 * predict_next(model, ["dear"])["lee"]


def test_no_single_move_improves_the_classes(babble):
    text = babble(300, seed=0, n_words=30)
    bigrams = Counter(pair for words in text for pair in pairwise(["<s>", *words, "</s>"]))

    def mutual_information(class_of):
        pairs, firsts, seconds = Counter(), Counter(), Counter()
        for (one, other), n in bigrams.items():
            one, other = class_of.get(one, one), class_of.get(other, other)
            pairs[one, other] += n
            firsts[one] += n
            seconds[other] += n
        return sum(n * log(n / firsts[a] / seconds[b]) for (a, b), n in pairs.items())

    found = {word: name for name, words in train_class_model(text, 5).members() for word in words}
    moved = [found | {word: name} for word in found for name in {*found.values()}]
    assert len({*found.values()}) == 5
    assert max(map(mutual_information, moved)) == pytest.approx(mutual_information(found), abs=1e-5)


@pytest.mark.parametrize("smoothing", ["kneser-ney", "jelinek-mercer"])
def test_with_a_class_to_each_word_it_is_the_word_model(babble, smoothing):
    text, config, test = babble(200, seed=0), LanguageConfig(3, smoothing), babble(30, seed=1)
    words, classes = train_language_model(text, config), train_class_model(text, 1000, config)
    np.testing.assert_allclose(scores(classes, test), scores(words, test), rtol=1e-5)


def test_kenlm_scores_an_export_as_we_do(tmp_path, babble):
    kenlm = pytest.importorskip("kenlm", reason="install the extra `kenlm`")
    model = train_class_model(babble(300, seed=0, n_words=40), 6)
    export_language_model(model, tmp_path / "model.arpa")
    rows = map(str.split, (tmp_path / "model.arpa.classes").read_text().splitlines())
    listed = {word: (name, float(share)) for name, share, word in rows}
    reference = kenlm.Model(str(tmp_path / "model.arpa"))
    for sentence in babble(20, seed=1, n_words=20):
        names, shares = zip(*map(listed.get, sentence), strict=True)
        expected = reference.score(" ".join(names)) * log(10) + sum(map(log, shares))
        assert scores(model, [sentence]).sum() == pytest.approx(expected, rel=1e-5)


@pytest.fixture(scope="module")
def models(babble):
    """With no words in common."""
    return [
        train_language_model(babble(300, seed=0, prefix="a")),
        train_class_model(babble(300, seed=1, prefix="b"), 10, LanguageConfig(2)),
    ]


def test_a_mixture_is_exact_for_every_word(models):
    mixed, _ = mix_language_models(models, weights=(0.3, 0.7))
    history = ["<s>", "b2", "a1"]
    one, other = (predict_next(model, history) for model in models)
    expected = {word: 0.3 * one.get(word, 0) + 0.7 * other.get(word, 0) for word in one | other}
    assert predict_next(mixed, history) == pytest.approx(expected, rel=1e-5)
    assert sum(expected.values()) == pytest.approx(1, rel=1e-5)


def test_em_recovers_the_proportions(babble, models):
    held_out = babble(300, seed=2, prefix="a") + babble(100, seed=3, prefix="b")
    _, mixture = mix_language_models(models, held_out=held_out)
    assert mixture.weights == pytest.approx((0.75, 0.25), abs=0.04)


def test_a_saved_mixture_scores_the_same_but_is_not_searched(tmp_path, babble, models):
    mixed, _ = mix_language_models(models, weights=(0.5, 0.5))
    save_language_model(mixed, tmp_path / "model")
    text = babble(10, seed=2, prefix="a") + babble(10, seed=2, prefix="b")
    loaded = load_any_language_model(tmp_path / "model")
    np.testing.assert_allclose(scores(loaded, text), scores(mixed, text), atol=0.02)
    assert [name for name, _ in loaded.members()] == [f"C{n}" for n in range(1, 11)]
    with pytest.raises(TangoraError, match="model: only word n-grams can be searched"):
        load_language_model(tmp_path / "model")
