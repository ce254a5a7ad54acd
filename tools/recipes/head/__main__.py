"""Train the head of quality `best`. It is seeded, and resumes from WORK if it is stopped."""

import logging
from pathlib import Path

import click
import torch

from corpora.prepare.sets import ACOUSTIC_SETS, require
from corpora.speech import starter_corpus, wide_corpus
from corpora.surroundings import noises, rooms
from tangora.acoustic.hmm import PAUSE
from tangora.best import HEAD, HeadModel, Shares, states_of
from tangora.cli.terminal import bar
from tangora.frontend.head import Head
from tangora.frontend.network import Network
from tangora.frontend.spectrum import slaney_filterbank
from tangora.model import starter_model
from tangora.search.settings import SearchSettings
from tangora.search.tuning import Tuning
from tangora.training.codebooks import quantized
from tangora.training.distortion import Places
from tangora.training.personal import PAUSE_BONUS
from tangora.whisper.inputs import N_BANDS
from tools.common.bench import bench_command
from tools.recipes.head.stock import stock_up
from tools.recipes.head.training import HeadTraining
from tools.recipes.synthetic_words import synthetic_words

# Chosen on held-out speech; see the model's card.
_SHARES = Shares(builtin=0.1, head=1.15, decoder=1.25, word=0.3)
_SEARCH = SearchSettings(
    beam=14.0,
    word_beam=11.0,
    lattice_beam=10.0,
    most_tokens=2000,
    longest_step=1,
    tempo_exponent=0,
)
_TUNING = Tuning(_SEARCH, (-0.63, 0.45, -0.21, 0.59))


@bench_command
@click.option("--shards", "n_shards", default=6, help="Of three hours of scenes each.")
@click.option("--steps", "n_steps", default=1500)
@click.option("--output", type=click.Path(path_type=Path), default=HEAD)
def main(data: Path, work: Path, n_shards: int, n_steps: int, output: Path) -> None:
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("tools").setLevel(logging.INFO)
    require(data, *ACOUSTIC_SETS)
    torch.set_flush_denormal(True)
    filterbank, places = slaney_filterbank(N_BANDS), Places(rooms(data), noises(data))
    corpus = starter_corpus(data) + synthetic_words(work, bar) + wide_corpus(data)
    stock = list(
        bar(stock_up(corpus, places, filterbank, work / "stock", n_shards), "Encoding", None)
    )
    weights, vectors = HeadTraining(stock, n_steps, work / "checkpoint.safetensors").run()
    inlets = weights.pop("from_layers"), weights.pop("from_bands")
    quantizer, tables = quantized(weights, vectors)
    tables.bias[PAUSE] += PAUSE_BONUS  # or a crowd in a pause becomes a short word
    head = Head(filterbank, *inlets, Network(weights), quantizer)
    HeadModel(head, tables, states_of(starter_model().hmms), _SHARES, _TUNING).save(output)


if __name__ == "__main__":
    main()
