import numpy as np

from tangora.training.interpolation import (
    deleted_interpolation,
    fit_weights,
    output_estimators,
    relative_frequencies,
)


def sampled(truth, n_frames, rng):
    """Four blocks of counts, of shape (blocks, symbols, states)."""
    return rng.multinomial(n_frames, truth.T, (4, truth.shape[1])).swapaxes(1, 2).astype(float)


def test_the_weights_of_a_known_mixture_are_found():
    rng = np.random.default_rng(0)
    parts = [rng.dirichlet(np.full(30, 0.1), 20).T for _ in range(3)]
    blocks = sampled(np.tensordot([0.6, 0.3, 0.1], parts, 1), 500, rng)
    weights = fit_weights(blocks, lambda counts: parts)
    np.testing.assert_allclose(weights[:, 10], [0.6, 0.3, 0.1], atol=0.015)  # 1,500 counts


def test_smoothing_predicts_new_data_better_than_the_counts_or_any_flat_prior():
    rng = np.random.default_rng(1)
    distances = np.arange(60)[:, None] - rng.uniform(0, 60, 200)
    truth = relative_frequencies(np.exp(-(distances**2) / 18))
    blocks = sampled(truth, np.repeat([2, 50], 100), rng)
    smoothed = deleted_interpolation(blocks, output_estimators)
    np.testing.assert_allclose(smoothed.sum(axis=0), 1)
    for prior in (0, 0.01, 0.1, 1):
        padded = relative_frequencies(blocks.sum(axis=0) + prior)
        assert (truth * np.log(smoothed)).sum() > (truth * np.log(padded)).sum()


def test_a_state_trusts_its_own_counts_more_the_more_it_has():
    rng = np.random.default_rng(2)
    blocks = sampled(rng.dirichlet(np.ones(50), 100).T, np.repeat([3, 400], 50), rng)
    own = fit_weights(blocks, output_estimators)[0]
    assert own[3] < 0.3  # 9 counts
    assert own[10] > 0.8  # 1,200
