import math
import random

import pytest

from tangora.language.cache import Cache, CacheConfig, with_cache

N_WORDS = 12
UNIFORM = math.log(1 / N_WORDS)


def by_counting(window, config, history, word):
    static, cached = 1.0, 0.0
    for length in range(3):
        context = history[2 - length :]
        followers = [
            window[i]
            for i in range(length, len(window))
            if window[i - length : i] == context and -1 not in window[i - length : i + 1]
        ]
        share = config.weights[length] / (len(followers) + config.half_counts[length])
        static -= share * len(followers)
        cached += share * followers.count(word)
    return static / N_WORDS + cached


def test_an_empty_cache_changes_nothing():
    assert with_cache(Cache(N_WORDS).table, 3, 4, 5, -7.3) == -7.3


def test_probabilities_match_plain_counting_and_sum_to_one():
    rng, config = random.Random(0), CacheConfig(window_words=150)
    cache, text = Cache(N_WORDS, config), []
    table = cache.table
    for _ in range(30):
        added = [rng.randint(-1, rng.randint(2, N_WORDS - 2)) for _ in range(rng.randint(1, 40))]
        cache.add(added)
        text += added
        history = [rng.randint(-1, 3), rng.randint(-1, 3)]
        probs = [math.exp(with_cache(table, *history, word, UNIFORM)) for word in range(N_WORDS)]
        expected = [by_counting(text[-150:], config, history, word) for word in range(N_WORDS)]
        assert probs == pytest.approx(expected, 1e-5)
        assert sum(probs) == pytest.approx(1)


def test_a_hint_is_bounded():
    cache = Cache(N_WORDS)
    cache.hint(5)
    cache.hint(5)
    boosted = [math.exp(with_cache(cache.table, -1, -1, 5, math.log(p))) for p in (1e-9, 1e-4, 0.1)]
    assert boosted == pytest.approx([1e-6, 0.002, 0.1])
    assert with_cache(cache.table, -1, -1, 6, -20.0) == -20


def test_ids_are_checked():
    with pytest.raises(IndexError):
        Cache(N_WORDS).add([N_WORDS])
