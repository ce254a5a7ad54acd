"""From sentences to a trained network: one loop for all of them."""

import math
import time
import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from tangora.arrays import Doubles
from tangora.errors import TangoraError
from tangora.language.counting.estimation import UNSEEN_COUNT, choose_words
from tangora.language.interface import nest, unnest
from tangora.language.neural.batches import Batches
from tangora.language.neural.model import NeuralModel
from tangora.language.neural.networks import Architecture
from tangora.language.neural.operations import Weights
from tangora.language.neural.output import band_sizes, output_shapes
from tangora.language.tokens import BEGIN, Sentences, encode, pack_words
from tangora.progress import Progress, silent
from tangora.storage import load_arrays, save_arrays
from tangora.text.commands import is_command
from tangora.text.tokens import Text

if TYPE_CHECKING:
    from tangora.language.neural.descent import Descent

_CHECKPOINT_KIND, _CHECKPOINT_VERSION = "training checkpoint", 1
_CHECKPOINT_SECONDS = 60
_WARM_UP = 0.03
_VECTOR_SPREAD = 0.1


@dataclass(frozen=True)
class TrainingConfig:
    """How to train a network.

    Attributes
    ----------
    learning_rate
        At its peak, early on. It then falls in a straight line to 0 at the end of the last epoch.
    shortlist
        At most this many tokens get a vector of their own. None that was seen only once does.
    max_words
        Keep only this many of the commonest words; the rest are counted as "<unk>".
    """

    epochs: int = 6
    dropout: float = 0.2
    learning_rate: float = 0.015
    shortlist: int = 16_000
    max_words: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        for name in ("epochs", "shortlist", "max_words"):
            if (value := getattr(self, name)) is not None and value < 1:
                raise TangoraError(f"{name} must be at least 1, not {value}")
        if not 0 <= self.dropout < 1:
            raise TangoraError(f"dropout must be at least 0 and below 1, not {self.dropout}")
        if not 0 < self.learning_rate <= 1:
            raise TangoraError("the learning rate must be above 0 and at most 1")
        if self.seed < 0:
            raise TangoraError("the seed must not be negative")


class Epoch(NamedTuple):
    """How training stood after one pass. The perplexities score "<unk>" like any word.

    Attributes
    ----------
    cpu_seconds
        Since the start, over all the runs that it took.
    """

    number: int
    training_perplexity: float
    held_out_perplexity: float | None
    cpu_seconds: float

    def __str__(self) -> str:
        figures = f"{self.training_perplexity:.1f} in training"
        if self.held_out_perplexity:
            figures += f", {self.held_out_perplexity:.1f} held out"
        return f"epoch {self.number}: perplexity {figures}; {self.cpu_seconds:.0f} CPU seconds"


@dataclass
class _Run:
    """How far training has come: with `Descent`, what a checkpoint holds."""

    identity: int
    n_steps: int = 0
    epoch_loss: float = 0.0
    cpu_seconds: float = 0.0
    epochs: list[Epoch] = field(default_factory=list)
    best: Weights = field(default_factory=dict)

    def save(self, path: Path, descent: "Descent") -> None:
        arrays = descent.pack() | nest("best", self.best)
        settings = {name: value for name, value in vars(self).items() if name != "best"}
        save_arrays(path, _CHECKPOINT_KIND, _CHECKPOINT_VERSION, arrays, **settings)

    def resumed(self, path: Path, descent: "Descent") -> "_Run":
        arrays, settings = load_arrays(path, _CHECKPOINT_KIND, _CHECKPOINT_VERSION)
        if settings.get("identity") != self.identity:
            raise TangoraError(f"{path}: is of other text or settings; remove it to start afresh")
        try:
            descent.restore(arrays)
            epochs = [Epoch(*epoch) for epoch in settings.pop("epochs")]
            return _Run(**settings, epochs=epochs, best=unnest("best", arrays))
        except (KeyError, TypeError):
            raise TangoraError(f"{path}: damaged, or not a tangora {_CHECKPOINT_KIND}") from None


def train_network(
    sentences: Sentences,
    network: Architecture,
    config: TrainingConfig | None = None,
    *,
    vocabulary: Iterable[str] | None = None,
    held_out: Sentences | None = None,
    checkpoint: Path | str | None = None,
    report: Callable[[Epoch], object] = lambda epoch: None,
    progress: Progress = silent,
) -> NeuralModel:
    """Train `network` on sentences of tokens, taken as one running text. This needs PyTorch.

    Parameters
    ----------
    vocabulary
        The words to model, in place of those of `sentences`. Its punctuation is always kept.
    held_out
        Other text. The result is the network of the epoch that predicted it best, or else the last.
    checkpoint
        Written each minute and each epoch. If it is there already, training goes on from it, to
        the very weights that an unbroken run would reach on the same processor.
    report
        Told of each epoch, including those that a checkpoint holds.
    """
    config, text = config or TrainingConfig(), Text.of(sentences)
    model = _untrained(text, choose_words(text, vocabulary, config.max_words), network, config)
    ids = encode(text, model.ids)
    commands = np.array([is_command(word) for word in model.words])
    batches = Batches(model.rows[ids], commands[ids], config.seed)
    descent = _descent(model, batches.n_lanes, config.dropout)
    # A step's loss is over rows. Telling apart the rare words that share one adds this.
    times_predicted = np.where(commands[ids], 0.5, ids != model.ids[BEGIN])
    sharing_loss = -float(np.average(model.log_shares[ids], weights=times_predicted))

    identity = zlib.crc32(repr((network, asdict(config))).encode())
    for array in (pack_words(model.words), ids, encode(held_out or [], model.ids)):
        identity = zlib.crc32(array.data, identity)
    run, path = _Run(identity), Path(checkpoint) if checkpoint else None
    if path and path.exists():
        run = run.resumed(path, descent)
    for epoch in run.epochs:
        report(epoch)

    started, saved = time.process_time() - run.cpu_seconds, time.monotonic()
    for number in range(len(run.epochs), config.epochs):
        first = run.n_steps - number * len(batches)
        remaining = batches.of_epoch(number, first)
        for batch in progress(remaining, f"Epoch {number + 1}", len(batches) - first):
            if path and time.monotonic() - saved >= _CHECKPOINT_SECONDS:
                run.cpu_seconds, saved = time.process_time() - started, time.monotonic()
                run.save(path, descent)
            rate = config.learning_rate * _pace(
                (run.n_steps + 0.5) / (config.epochs * len(batches))
            )
            loss = descent.step(batch, rate, hash((config.seed, run.n_steps)))
            if not loss < 100:
                raise TangoraError("training has diverged; try a lower learning rate")
            run.n_steps, run.epoch_loss = run.n_steps + 1, run.epoch_loss + loss

        latest = replace(model, weights=descent.weights())
        measured = _perplexity(latest, held_out) if held_out else None
        if all((measured or 0) <= (epoch.held_out_perplexity or 0) for epoch in run.epochs):
            run.best = latest.weights
        trained, run.epoch_loss = math.exp(run.epoch_loss / len(batches) + sharing_loss), 0.0
        run.cpu_seconds = time.process_time() - started
        run.epochs.append(Epoch(number + 1, trained, measured, run.cpu_seconds))
        if path:
            run.save(path, descent)
        report(run.epochs[-1])
    return replace(model, weights=run.best)


def _descent(model: NeuralModel, n_lanes: int, dropout: float) -> "Descent":
    try:
        from tangora.language.neural.descent import Descent
    except ImportError:
        raise TangoraError(
            "training a network needs PyTorch; in tangora's folder, run: pip install '.[neural]'"
        ) from None
    return Descent(model.network, model.weights, n_lanes, dropout)


def _pace(done: float) -> float:
    """The share of the peak learning rate, when this share of the steps is done."""
    return min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))


def _perplexity(model: NeuralModel, text: Sentences) -> float:
    predicted = encode(text, model.ids) != model.ids[BEGIN]
    return math.exp(-model.score_text(text)[predicted].mean(dtype=np.float64))


def _untrained(
    text: Text, words: Sequence[str], network: Architecture, config: TrainingConfig
) -> NeuralModel:
    """A network with random weights, which predicts each word by about its frequency."""
    ids = {word: number for number, word in enumerate(words)}
    counts = np.bincount(encode(text, ids), minlength=len(words)).astype(np.float64)
    counts[ids[BEGIN]] = np.inf
    ranks = np.argsort(-counts, kind="stable")
    counts = counts[ranks[1:]] + UNSEEN_COUNT
    frequencies = counts / counts.sum()
    n_own = min(config.shortlist, int((counts >= 2).sum()), len(counts) - 1)
    by_row = np.append(frequencies[:n_own], frequencies[n_own:].sum())
    weights = _first_weights(network, by_row, np.random.default_rng(config.seed))
    unigram_log_probs = np.append(-np.inf, np.log(frequencies)).astype(np.float32)
    return NeuralModel([words[rank] for rank in ranks], unigram_log_probs, network, weights)


def _first_weights(
    network: Architecture, frequencies: Doubles, random: np.random.Generator
) -> Weights:
    """`frequencies` are of each row but the first."""
    n_rows = 1 + len(frequencies)
    weights = {
        name: random.normal(0, (3 * shape[1]) ** -0.5, shape) if shape[1:] else np.zeros(shape)
        for name, shape in (network.shapes() | output_shapes(n_rows, network.width)).items()
    }
    weights["vectors"] = random.normal(0, _VECTOR_SPREAD, (n_rows, network.width))
    weights["biases"][1:] = np.log(frequencies)
    rare_bands = np.cumsum(band_sizes(n_rows))[:-1]
    weights["band_biases"][:] = np.log(
        [band.sum() for band in np.split(frequencies, rare_bands)[1:]]
    )
    return {name: array.astype(np.float32) for name, array in weights.items()}
