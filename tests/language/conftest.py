import random

import numpy as np
import pytest

from tangora.language.counting.table import lookup


@pytest.fixture(scope="session")
def babble():
    """Makes seeded sentences with Zipf's frequencies and some order to them."""

    def sentences(n, seed, n_words=150, prefix="w"):
        rng = random.Random(seed)
        weights = [1 / rank**1.3 for rank in range(1, n_words + 1)]
        text = []
        for _ in range(n):
            ranks = rng.choices(range(n_words), weights, k=rng.randint(1, 9))
            for i in range(1, len(ranks)):
                if rng.random() < 0.4:
                    ranks[i] = (3 * ranks[i - 1] + 1) % n_words
            text.append([f"{prefix}{rank}" for rank in ranks])
        return text

    return sentences


@pytest.fixture(scope="session")
def total_probabilities():
    """Gives, for some states of a model, the sum of P(word | state) over all words."""

    def totals(model):
        n_states = len(model.table.backoffs)
        return [
            sum(np.exp(lookup(model.table, state, word)[0]) for word in range(len(model.words)))
            for state in [model.start, *range(0, n_states, 1 + n_states // 25)]
        ]

    return totals


@pytest.fixture(scope="session")
def probability():
    """Gives P(last token | those before it), with no other history."""

    def of(model, text):
        state = 0
        for token in text.split():
            log_prob, state = model.score(state, model.ids[token])
        return np.exp(log_prob)

    return of
