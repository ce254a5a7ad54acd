from collections import Counter
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest

from tangora.errors import TangoraError
from tangora.language.counting.counts import count_ngrams
from tangora.language.counting.estimation import LanguageConfig, train_language_model
from tangora.language.counting.smoothing import fit_interpolation, jelinek_mercer
from tangora.language.perplexity import perplexity
from tangora.language.tokens import with_markers

FOUR_SENTENCES = [s.split() for s in ("the dog ran", "the cat ran", "a dog sat", "the dog sat")]
SMOOTHINGS = ["kneser-ney", "jelinek-mercer", "katz", "add-one", "relative-frequency"]


def textbook_kneser_ney(text, order, n_words):
    """Chen and Goodman's formulas, written out over dictionaries."""
    seen = Counter(
        tokens[start:stop]
        for tokens in [("<s>", *sentence, "</s>") for sentence in text]
        for stop in range(2, len(tokens) + 1)
        for start in range(max(0, stop - order), stop)
    )
    counts = Counter(ngram[1:] for ngram in seen if len(ngram) > 1)
    counts.update({g: n for g, n in seen.items() if len(g) == order or g[0] == "<s>"})

    def prob(ngram):
        if not ngram:
            return 1 / n_words
        level = {g: n for g, n in counts.items() if len(g) == len(ngram)}
        n = Counter(level.values())
        y = n[1] / (n[1] + 2 * n[2])
        discount = [0, *(r - (r + 1) * y * n[r + 1] / n[r] for r in (1, 2, 3))]
        siblings = [count for g, count in level.items() if g[:-1] == ngram[:-1]]
        if not siblings:
            return prob(ngram[1:])
        own = counts[ngram] - discount[min(counts[ngram], 3)]
        return (own + sum(discount[min(c, 3)] for c in siblings) * prob(ngram[1:])) / sum(siblings)

    return prob


def test_kneser_ney_follows_the_textbook(babble, probability):
    text = babble(400, seed=0, n_words=400)
    model = train_language_model(text)
    expected = textbook_kneser_ney(text, 3, len(model.words) - 1)
    for sentence in babble(15, seed=1, n_words=400):
        tokens = ["<s>", *(word if word in model.ids else "<unk>" for word in sentence), "</s>"]
        for stop in range(2, len(tokens) + 1):
            ngram = tuple(tokens[max(0, stop - 3) : stop])
            assert probability(model, " ".join(ngram)) == pytest.approx(expected(ngram), rel=1e-4)


def test_jelinek_mercer_by_hand(probability):
    words = with_markers(word for sentence in FOUR_SENTENCES for word in sentence)
    model = jelinek_mercer(count_ngrams(FOUR_SENTENCES, words, 3), np.full((3, 48), 0.5))
    # "ran" follows 1 of 2 "the dog", 1 of 3 "dog", and is 2 of 16 tokens of 8 kinds.
    assert probability(model, "the dog ran") == pytest.approx(1 / 4 + 1 / 12 + 2 / 128 + 1 / 64)


def test_em_beats_any_fixed_weight_on_new_text(babble):
    words = with_markers(f"w{rank}" for rank in range(150))
    counts, held_out = (count_ngrams(babble(1000, seed), words, 3) for seed in (0, 1))

    def measure(weights):
        return perplexity(jelinek_mercer(counts, weights), babble(500, seed=2)).perplexity

    fitted = fit_interpolation(counts, held_out)
    assert measure(fitted) < min(measure(np.full_like(fitted, w)) for w in (0.2, 0.4, 0.6, 0.8))


@pytest.mark.parametrize("smoothing", SMOOTHINGS)
@pytest.mark.parametrize(("order", "markers"), [(1, True), (2, True), (3, False), (7, True)])
def test_distributions_sum_to_one(babble, total_probabilities, smoothing, order, markers):
    tiny = FOUR_SENTENCES, [["hello"]], [["a", "<comma>", "b"], []]
    all_pairs = [["a", "a", "<unk>", "a"], ["<unk>", "<unk>"]]
    for text in (*tiny, all_pairs, babble(300, seed=0)):
        model = train_language_model(text, LanguageConfig(order, smoothing, markers=markers))
        np.testing.assert_allclose(total_probabilities(model), 1, rtol=1e-4)


def test_commonest_words_go_by_frequency_and_not_by_contexts():
    text = [["san", "francisco", "<period>"]] * 9 + [[word, "to"] for word in "abcde"]
    assert train_language_model(text).commonest(3) == ["san", "francisco", "to"]


def test_words_beyond_the_limit_teach_it_where_unknown_words_stand(probability):
    text = [["dear", "mr", name, "hello"] for name in "abcdef"]
    model = train_language_model(text, LanguageConfig(max_words=3))
    assert probability(model, "mr <unk>") > 0.5


def test_bad_requests():
    with pytest.raises(TangoraError, match="no text"):
        train_language_model([[]])
    with pytest.raises(TangoraError, match="order"):
        LanguageConfig(order=0)


def test_the_worked_example_comes_out_exactly(probability):
    records = ["请 把 文件 发给 李工"] * 2 + ["请 把 报告 发给 王工", "请 把 报告 发给 张工"]
    text = [record.split() for record in records]
    plain = train_language_model(text, LanguageConfig(3, "relative-frequency", markers=False))
    assert probability(plain, "文件 发给 王工") == 0
    config = LanguageConfig(3, "jelinek-mercer", weights=(1 / 2, 3 / 10, 1 / 5), markers=False)
    model = train_language_model(text, config)
    for name, expected in (("王工", Fraction(17, 200)), ("李工", Fraction(67, 100))):
        # Single precision can tell apart any two fractions with such denominators.
        assert Fraction(probability(model, f"文件 发给 {name}")).limit_denominator(1000) == expected


@pytest.mark.parametrize(
    ("smoothing", "ngram", "expected"),
    [
        ("relative-frequency", "the dog ran", 1 / 2),
        ("relative-frequency", "cat dog sat", 2 / 3),  # an unseen history is shortened
        ("relative-frequency", "the dog cat", 0),
        ("add-one", "the dog ran", 2 / (2 + 8)),  # six words, "</s>" and "<unk>"
        ("add-one", "the dog cat", 1 / (2 + 8)),
        ("add-one", "<s> the", 4 / (4 + 8)),
        ("add-one", "cat dog sat", 1 / 8),
    ],
)
def test_the_simplest_methods_by_hand(probability, smoothing, ngram, expected):
    model = train_language_model(FOUR_SENTENCES, LanguageConfig(3, smoothing))
    assert probability(model, ngram) == pytest.approx(expected, rel=1e-5)


def test_katz_follows_the_textbook(babble, probability):
    text = babble(3000, seed=0, n_words=2000)
    model = train_language_model(text, LanguageConfig(2, "katz"))
    bigrams = Counter(pair for words in text for pair in pairwise(["<s>", *words, "</s>"]))
    n = Counter(bigrams.values())

    def discounted(r):
        spared = 6 * n[6] / n[1]
        return r if r > 5 else ((r + 1) * n[r + 1] / n[r] - r * spared) / (1 - spared)

    for history in ("<s>", "w0", "w9", "w40"):
        counts = {word: r for (before, word), r in bigrams.items() if before == history}
        seen = {word: discounted(r) / sum(counts.values()) for word, r in counts.items()}
        unseen = {word: probability(model, word) for word in model.words if word not in seen}
        weight = (1 - sum(seen.values())) / sum(unseen.values())
        expected = seen | {word: weight * below for word, below in unseen.items()}
        found = {word: probability(model, f"{history} {word}") for word in model.words}
        assert found == pytest.approx(expected, rel=1e-4)


def test_katz_leaves_something_for_the_unseen_when_no_count_is_small(probability):
    model = train_language_model([["a", "b"]] * 9, LanguageConfig(2, "katz"))
    assert probability(model, "a b") == pytest.approx(9 / 10)


@pytest.mark.parametrize(
    ("smoothing", "weights", "cause"),
    [
        ("katz", (0.5, 0.5), "for jelinek-mercer"),
        ("jelinek-mercer", (1,), "needs 2 weights"),
        ("jelinek-mercer", (0.6, 0.6), "more than 1"),
        ("jelinek-mercer", (1, -0.1), "negative"),
    ],
)
def test_bad_weights(smoothing, weights, cause):
    with pytest.raises(TangoraError, match=cause):
        LanguageConfig(2, smoothing, weights=weights)
