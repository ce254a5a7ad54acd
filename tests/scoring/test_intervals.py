import pytest
from scipy import stats

from tangora.scoring import WordPair, align_words, error_interval

ONE_IN_TEN_WRONG = [WordPair(f"w{n}", "x", correct=n % 10 > 0) for n in range(500)]


def test_distinct_words_give_the_binomial_interval():
    expected = [n / 500 for n in stats.binom.interval(0.95, 500, 0.1)]
    assert error_interval(ONE_IN_TEN_WRONG) == pytest.approx(expected, abs=0.003)


def test_repeating_the_same_words_adds_no_certainty():
    assert error_interval(ONE_IN_TEN_WRONG * 20) == error_interval(ONE_IN_TEN_WRONG)


def test_insertions_count_wherever_they_stand():
    assert error_interval(align_words(["yes"], ["um", "yes", "er"])) == (2, 2)
    assert error_interval(align_words([], ["um"])) is None
