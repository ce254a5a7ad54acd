"""The networks' arithmetic, against PyTorch's own layers."""

import numpy as np
import pytest

from tangora.language.neural.networks import FeedForward, Lstm, Rnn, Transformer
from tangora.language.neural.operations import NUMPY
from tangora.language.neural.output import output_shapes, score_all_rows, score_rows

torch = pytest.importorskip("torch", reason="install the extra `neural`")

NETWORKS = [FeedForward(8, 6, 2, order=4), Rnn(8, 6), Lstm(8, 6, 2), Transformer(8, 6, window=4)]
INPUTS = np.random.default_rng(0).normal(size=(3, 11, 8)).astype(np.float32)


def random_weights(shapes):
    random = np.random.default_rng(1)
    return {name: random.normal(0, 0.5, shape).astype(np.float32) for name, shape in shapes.items()}


def as_tensors(weights):
    return {name: torch.tensor(array) for name, array in weights.items()}


def read(network, weights):
    return network.read(NUMPY, weights, INPUTS, network.start(len(INPUTS)))[0]


@pytest.mark.parametrize(("ours", "theirs"), [(Rnn, torch.nn.RNN), (Lstm, torch.nn.LSTM)])
def test_recurrent_layers_are_pytorchs(ours, theirs):
    network, reference = ours(8, 6, layers=2), theirs(8, 6, num_layers=2, batch_first=True)
    weights = random_weights(network.shapes())
    names = {"weight_ih": "input", "weight_hh": "loop", "bias_ih": "bias", "bias_hh": "bias"}
    state = {
        f"{a}_l{n}": weights[f"{n}.{b}"] * (a != "bias_hh")
        for a, b in names.items()
        for n in (0, 1)
    }
    reference.load_state_dict(as_tensors(state))
    expected = reference(torch.tensor(INPUTS))[0].detach().numpy() @ weights["exit"].T
    np.testing.assert_allclose(read(network, weights), expected, atol=1e-5)


def test_a_transformer_layer_is_pytorchs():
    network = Transformer(8, 6, layers=1, heads=2, window=4)
    weights = random_weights(network.shapes())
    layer = torch.nn.TransformerEncoderLayer(
        8, 2, 6, 0, batch_first=True, norm_first=True, bias=False
    )
    layer.norm1 = layer.norm2 = norm = torch.nn.RMSNorm(8, 1e-5, elementwise_affine=False)
    state = {
        "self_attn.in_proj_weight": np.vstack([weights["0.query"], weights["0.key_value"]]),
        "self_attn.out_proj.weight": weights["0.gather"],
        "linear1.weight": weights["0.expand"],
        "linear2.weight": weights["0.shrink"],
    }
    layer.load_state_dict(as_tensors(state))
    mask = [
        [[slope * (j - i) if i - 4 < j <= i else -np.inf for j in range(11)] for i in range(11)]
        for slope in (1.0, 0.25) * len(INPUTS)
    ]
    expected = norm(layer(torch.tensor(INPUTS), torch.tensor(mask))).detach().numpy()
    # Our first steps also attend to the empty state.
    found = read(network, weights)[:, 3:]
    np.testing.assert_allclose(found, expected[:, 3:] @ weights["exit"].T, atol=1e-4)


@pytest.mark.parametrize("network", NETWORKS, ids=lambda network: network.NAME)
def test_training_reads_in_stretches_what_scoring_reads_whole(network):
    from tangora.language.neural.descent import TorchOperations

    weights, ops = random_weights(network.shapes()), TorchOperations(torch.device("cpu"), dropout=0)
    state, found = [*map(torch.tensor, network.start(len(INPUTS)))], []
    for stretch in torch.tensor(INPUTS).split([1, 6, 4], 1):
        summaries, state = network.read(ops, as_tensors(weights), stretch, state)
        found.append(summaries)
    np.testing.assert_allclose(torch.cat(found, 1).numpy(), read(network, weights), atol=1e-4)


@pytest.mark.parametrize("n_rows", [2, 2000, 2001, 9000])
def test_the_bands_make_one_distribution(n_rows):
    from tangora.language.neural.descent import TorchOperations

    weights, summary = random_weights(output_shapes(n_rows, 8)), INPUTS[0, 0]
    log_probs = score_all_rows(weights, summary)
    assert np.exp(log_probs).sum() == pytest.approx(1, abs=1e-5)
    rows = np.array([1, 1999, 2000, 2001, 3999, 4000, 8000, 8999]).clip(max=n_rows - 1)
    summaries, ops = np.tile(summary, (len(rows), 1)), TorchOperations(torch.device("cpu"), 0)
    for found in (
        score_rows(NUMPY, weights, summaries, rows),
        score_rows(ops, as_tensors(weights), torch.tensor(summaries), rows).numpy(),
    ):
        np.testing.assert_allclose(found, log_probs[rows], atol=1e-4)


@pytest.mark.parametrize("shape", [(6, 20), (20, 6)])
@pytest.mark.parametrize(("precision", "error"), [("bfloat16", 1e-6), ("float32", 0.01)])
def test_muon_is_pytorchs(shape, precision, error):
    from tangora.language.neural.muon import Muon

    random = torch.Generator().manual_seed(0)
    ours, theirs = (torch.ones(shape, requires_grad=True) for _ in range(2))
    optimisers = (
        Muon(ours, 0.1, getattr(torch, precision)),
        torch.optim.Muon([theirs], weight_decay=0.1, adjust_lr_fn="match_rms_adamw"),
    )
    for _ in range(4):
        ours.grad = torch.randn(shape, generator=random)
        theirs.grad = ours.grad.clone()
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = 0.1
            optimiser.step()
    assert (ours - 1).abs().max() > 0.1
    assert (ours - theirs).abs().max() < error
