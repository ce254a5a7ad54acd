import numpy as np
import pytest
from scipy.special import log_softmax

from tangora.frontend.network import Network, NetworkShape
from tangora.training.gradients import loss_and_gradients
from tangora.training.objective import TrainingObjective


@pytest.fixture(scope="module")
def problem():
    rng = np.random.default_rng(0)
    shape = NetworkShape(n_bands=6, width=16, hidden=24, n_blocks=5, n_outputs=8)
    weights = Network.random(shape, rng).weights
    weights["states"] = rng.normal(0, 0.5, (8, 11)).astype(np.float32)
    weights["states.bias"] = rng.normal(0, 0.5, 11).astype(np.float32)
    features = rng.standard_normal((2, 30, 6), np.float32)
    states = rng.integers(-1, 11, (2, 30)).astype(np.int32)
    return (
        weights,
        features,
        states,
        TrainingObjective(np.log(rng.dirichlet(np.ones(11)), dtype=np.float32)),
    )


def test_loss_is_the_cross_entropy_of_the_known_frames(problem):
    weights, features, states, objective = problem
    scores = Network(weights).forward(features) @ weights["states"] + weights["states.bias"]
    chosen = np.take_along_axis(
        log_softmax(scores + objective.log_prior, -1), states[..., None], -1
    )[..., 0]
    expected = -chosen[states >= 0].sum() / states.size
    assert loss_and_gradients(*problem)[0] == pytest.approx(expected, rel=1e-5)


def test_gradients_match_finite_differences(problem):
    weights, *data = problem
    _, gradients = loss_and_gradients(weights, *data)
    assert gradients.keys() == weights.keys()
    for name, gradient in gradients.items():
        slope = np.linalg.norm(gradient)
        nudge = 2e-3 * gradient / slope
        up, down = (
            loss_and_gradients(weights | {name: weights[name] + sign * nudge}, *data)[0]
            for sign in (1, -1)
        )
        assert (up - down) / 4e-3 == pytest.approx(slope, rel=0.03), name
