"""Train the networks that the tables report on, or load them if WORK has them already.

    python -m tools.replication.networks DATA WORK [MODEL]...

It needs the extra `neural`. A run that is stopped goes on from its checkpoint.
"""

import json
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

import click

from corpora.benchmarks import Benchmark, brown, penn_treebank
from corpora.text import TARGETS, read_documents, spoken_sentences, without_recorded
from tangora.language.files import default_language_model, load_any_language_model
from tangora.language.interface import LanguageModel
from tangora.language.neural.networks import Architecture, FeedForward, Lstm, Rnn, Transformer
from tangora.language.neural.training import Epoch, TrainingConfig, train_network
from tangora.storage import write_atomically
from tangora.textfiles import read_text
from tools.common.bench import Bench, bench_command

# One document in so many. Most of the text is memoranda, which are least like what is dictated.
_ONE_IN = {"letters": 1, "mail": 1, "everyday": 1, "speeches": 1, "memos": 4}
# Choosing among a few epochs takes little text, and scoring it counts as training time.
_MOST_HELD_OUT = 1500


@cache
def dictation(data: Path) -> Benchmark:
    """Punctuated text for the models that are judged on dictation, and the shipped tokens."""

    def read(part: str, one_in: dict[str, int]) -> list[list[str]]:
        chosen = (read_documents(data, source, part)[::n] for source, n in one_in.items())
        return [sentence for documents in chosen for sentence in spoken_sentences(documents)]

    targets, words = dict.fromkeys(TARGETS, 1), list(default_language_model().words)
    train = without_recorded(read("train", _ONE_IN), data)
    return Benchmark(train, read("dev", targets), read("test", targets), words)


class NetworkRecipe(NamedTuple):
    corpus: Callable[[Path], Benchmark]
    network: Architecture
    config: TrainingConfig


_ON_DICTATION = TrainingConfig(epochs=3, dropout=0.1, learning_rate=0.01)
RECIPES = {
    "dictation-lstm": NetworkRecipe(dictation, Lstm(), _ON_DICTATION),
    "dictation-feed-forward": NetworkRecipe(dictation, FeedForward(), _ON_DICTATION),
    "dictation-rnn": NetworkRecipe(dictation, Rnn(), _ON_DICTATION),
    "dictation-transformer": NetworkRecipe(dictation, Transformer(), _ON_DICTATION),
    "penn-rnn": NetworkRecipe(penn_treebank, Rnn(), TrainingConfig(epochs=5, learning_rate=0.01)),
    "penn-lstm": NetworkRecipe(penn_treebank, Lstm(), TrainingConfig(epochs=5)),
    "brown-feed-forward": NetworkRecipe(
        brown, FeedForward(), TrainingConfig(epochs=5, dropout=0.3)
    ),
}


class Trained(NamedTuple):
    model: LanguageModel
    path: Path
    cpu_seconds: float


def trained_network(bench: Bench, name: str) -> Trained:
    """The model of one of the `RECIPES`, as its file holds it."""
    path, log, checkpoint = (
        bench.models / f"{name}.{suffix}" for suffix in ("safetensors", "json", "checkpoint")
    )
    if not path.exists():
        read_corpus, network, config = RECIPES[name]
        corpus, epochs = read_corpus(bench.data), []

        def report(epoch: Epoch) -> None:
            click.echo(f"{name}, {epoch}", err=True)
            epochs.append(epoch._asdict())

        model = train_network(
            corpus.train,
            network,
            config,
            vocabulary=corpus.vocabulary,
            held_out=corpus.valid[:: 1 + len(corpus.valid) // _MOST_HELD_OUT],
            checkpoint=checkpoint,
            report=report,
        )
        write_atomically(log, json.dumps(epochs, indent=1).encode())
        model.save(path)
        checkpoint.unlink()
    seconds = json.loads(read_text(log))[-1]["cpu_seconds"]
    return Trained(load_any_language_model(path), path, seconds)


@bench_command
@click.argument("names", metavar="[MODEL]...", nargs=-1, type=click.Choice(list(RECIPES)))
def main(data: Path, work: Path, names: tuple[str, ...]) -> None:
    for name in names or RECIPES:
        _, path, seconds = trained_network(Bench(data, work), name)
        click.echo(f"{path}: {seconds:.0f} CPU seconds")


if __name__ == "__main__":
    main()
