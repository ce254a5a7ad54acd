import itertools

import numpy as np

from tangora.training import sequence
from tangora.training.sequence import SCALE, Competitors, add_mutual_information


def test_the_gradient_matches_a_sum_over_every_string():
    rng = np.random.default_rng(0)
    labels, n_states = np.array([0, 0, 2, 2, 2, 1]), 3
    moves = rng.uniform(0.1, 1, (n_states, n_states)).astype(np.float32)
    apart = ~np.eye(n_states, dtype=bool)
    competitors = Competitors(
        np.arange(0, 7, 2, dtype=np.int32),
        np.nonzero(apart)[1].astype(np.int32),
        moves[apart],
        moves.diagonal().copy(),
    )
    likelihoods = rng.uniform(0.1, 1, (len(labels), n_states)).astype(np.float32)

    strings = np.array(list(itertools.product(range(n_states), repeat=len(labels))))
    probs = likelihoods[np.arange(len(labels)), strings].prod(axis=1)
    probs *= moves[strings[:, :-1], strings[:, 1:]].prod(axis=1)
    right = np.array([[key for key, _ in itertools.groupby(s)] == [0, 2, 1] for s in strings])
    assert len(labels) <= sequence._TOLERANCE  # so every timing of the right string counts

    def posteriors(weights):
        return np.tensordot(weights / weights.sum(), np.eye(n_states)[strings], 1)

    gradient = np.zeros((1, *likelihoods.shape), np.float32)
    add_mutual_information(gradient, likelihoods[None], labels[None].astype(np.int32), competitors)
    expected = SCALE / len(labels) * (posteriors(probs) - posteriors(probs * right))
    np.testing.assert_allclose(gradient[0], expected, atol=1e-6)
