import numpy as np
import pytest

from tangora.best import shipped_head
from tangora.whisper.encoder import Encoding

torch = pytest.importorskip("torch")

from tools.recipes.head.networks import let_in, vectors_of  # noqa: E402


def test_the_head_that_is_trained_is_the_one_that_runs():
    head, rng = shipped_head().head, np.random.default_rng(0)
    bands, taps = (rng.standard_normal(shape, np.float32) for shape in ((90, 80), (45, 1536)))
    arrays = head.network.weights | {"from_layers": head.from_layers, "from_bands": head.from_bands}
    weights = {name: torch.tensor(array) for name, array in arrays.items()}
    theirs = vectors_of(
        weights, let_in(weights, torch.tensor(taps)[None], torch.tensor(bands)[None])
    )
    ours = head.network(head.features(Encoding(bands, taps, None)))
    np.testing.assert_allclose(theirs[0].numpy(), ours, atol=2e-3)
