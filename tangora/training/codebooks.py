"""Choosing prototypes, and turning a trained network into a labeler with output tables."""

import warnings

import numpy as np
from scipy.cluster.vq import kmeans2

from tangora.acoustic.hmm import PhoneHmms
from tangora.acoustic.tables import OutputTables
from tangora.arrays import Floats
from tangora.frontend.labeler import Labeler
from tangora.frontend.network import Network, Weights
from tangora.frontend.quantizer import Quantizer
from tangora.model import AcousticModel
from tangora.search.tuning import FIRST_TUNINGS
from tangora.training.examples import Supply

_N_CODEBOOKS, _N_SYMBOLS = 16, 256
_N_EXAMPLES = 200


def k_means(vectors: Floats, n_prototypes: int, seed: int = 0) -> Floats:
    """Prototypes of shape (n_prototypes, dimensions)."""
    rng = np.random.default_rng(seed)
    first = rng.choice(vectors, n_prototypes, replace=len(vectors) < n_prototypes)
    with warnings.catch_warnings(action="ignore"):  # a prototype that wins nothing does no harm
        prototypes: Floats = kmeans2(vectors, first, iter=12, minit="matrix")[0]
    return prototypes


def sample_vectors(weights: Weights, examples: Supply) -> Floats:
    """The network's output on a spread of frames from some examples."""
    vectors = Network(weights).forward(examples.batch(_N_EXAMPLES, np.random.default_rng(0))[0])
    return vectors.reshape(-1, vectors.shape[-1])[:: Network.frames_per_step + 1]


def principal_axes(vectors: Floats, state_weights: Floats) -> Floats:
    """A square projection onto uncorrelated axes, widest first.

    Distance along them is the change in the states' scores, which is what quantizing should keep.
    """
    # Moving all states' scores together changes nothing.
    contrasts = (state_weights - state_weights.mean(axis=1, keepdims=True)).astype(np.float64)
    metric = np.linalg.cholesky(contrasts @ contrasts.T / contrasts.shape[1])
    _, axes = np.linalg.eigh(np.cov(vectors @ metric, rowvar=False))
    projection: Floats = (metric @ axes[:, ::-1]).astype(np.float32)
    return projection


def quantized(weights: Weights, vectors: Floats) -> tuple[Quantizer, OutputTables]:
    """Put a product quantizer between a network and its state layer, which becomes tables."""
    # Deal the axes out back and forth, so that each codebook has a like share of the variance.
    hands = np.arange(vectors.shape[1]).reshape(-1, _N_CODEBOOKS)
    hands[1::2] = hands[1::2, ::-1]
    projection = np.ascontiguousarray(
        principal_axes(vectors, weights["states"])[:, hands.T.ravel()]
    )
    parts = np.split(vectors @ projection, _N_CODEBOOKS, axis=1)
    prototypes = np.stack([k_means(part, _N_SYMBOLS) for part in parts])
    factors = np.linalg.solve(projection, weights["states"])
    factors -= factors.mean(axis=1, keepdims=True)
    factors = factors.reshape(_N_CODEBOOKS, -1, factors.shape[1])
    tables = OutputTables(prototypes, factors, weights["states.bias"].copy())
    return Quantizer(projection, prototypes), tables


def quantized_model(
    weights: Weights, hmms: PhoneHmms, filterbank: Floats, mean: Floats, examples: Supply
) -> AcousticModel:
    quantizer, tables = quantized(weights, sample_vectors(weights, examples))
    network = Network({name: array.copy() for name, array in weights.items()})
    labeler = Labeler(filterbank, mean, network, quantizer)
    return AcousticModel(labeler, hmms, tables, "learned", FIRST_TUNINGS["learned"])
