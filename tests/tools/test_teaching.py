import numpy as np
import pytest

from tangora.model import starter_model
from tangora.training.sequence import SCALE, Competitors, add_mutual_information

torch = pytest.importorskip("torch")

from tools.teaching.networks import vectors_of  # noqa: E402
from tools.teaching.sequences import PIECE_FRAMES, MutualInformation  # noqa: E402


def test_the_trained_network_is_the_one_that_ships():
    network = starter_model().labeler.encoder
    features = np.random.default_rng(0).normal(size=(2, 90, 40)).astype(np.float32)
    weights = {name: torch.tensor(array) for name, array in network.weights.items()}
    found = vectors_of(weights, torch.tensor(features)).numpy()
    np.testing.assert_allclose(found, network.forward(features), atol=2e-3)


def test_dense_mutual_information_points_as_the_sparse_one_does():
    hmms, rng = starter_model().hmms, np.random.default_rng(0)
    labels = np.repeat(rng.integers(1, hmms.n_states, 30), PIECE_FRAMES // 30).astype(np.int32)
    competitors = Competitors.of(hmms, np.tile(labels, (50, 1)))
    scores = rng.normal(0, 3, (PIECE_FRAMES, hmms.n_states)).astype(np.float32)
    sparse = np.zeros_like(scores)[None]
    likelihoods = np.exp(SCALE * (scores - scores.max(axis=1, keepdims=True)))[None]
    add_mutual_information(sparse, likelihoods, labels[None], competitors)

    given = torch.tensor(scores, requires_grad=True)
    MutualInformation(competitors, "cpu")(given, torch.tensor(labels).long()).backward()
    assert np.corrcoef(sparse.ravel(), given.grad.ravel())[0, 1] > 0.9
    assert 0.8 < np.linalg.norm(given.grad) / np.linalg.norm(sparse) < 1.25
