"""The models of the table of rescoring. All but the last learn from one text and one vocabulary."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from huggingface_hub import hf_hub_download

import tangora
from corpora.benchmarks import Benchmark, treebank
from tangora.language.counting.estimation import Smoothing
from tangora.language.interface import LanguageModel
from tangora.storage import write_atomically
from tangora.textfiles import read_text
from tools.common.bench import Bench
from tools.replication.networks import dictation, trained_network

_N_CLASSES = 500


class Source(NamedTuple):
    """What to give `--rescore`, the files that it reads, and what its training took."""

    name: Path | str
    files: list[Path]
    cpu_seconds: float | None


def _trained(name: str, train: Callable[[Benchmark], LanguageModel], bench: Bench) -> Source:
    path, log = (bench.models / f"dictation-{name}.{end}" for end in ("safetensors", "seconds"))
    if not path.exists():
        corpus, start = dictation(bench.data), time.process_time()
        model = train(corpus)
        write_atomically(log, f"{time.process_time() - start}".encode())
        model.save(path)
    return Source(path, [path], float(read_text(log)))


def _ngrams(order: int, smoothing: Smoothing, bench: Bench) -> Source:
    def train(corpus: Benchmark) -> LanguageModel:
        config = tangora.LanguageConfig(order, smoothing)
        return tangora.train_language_model(
            corpus.train, config, vocabulary=corpus.vocabulary, held_out=corpus.valid
        )

    return _trained(f"{smoothing}-{order}", train, bench)


def _classes(bench: Bench) -> Source:
    def train(corpus: Benchmark) -> LanguageModel:
        return tangora.train_class_model(corpus.train, _N_CLASSES, vocabulary=corpus.vocabulary)

    return _trained("classes", train, bench)


def _structured(bench: Bench) -> Source:
    def train(corpus: Benchmark) -> LanguageModel:
        trees = tangora.read_trees(treebank(bench.data, "train"))
        return tangora.train_structured_model(
            trees, vocabulary=corpus.vocabulary, unparsed=corpus.train
        )

    return _trained("structured", train, bench)


def _network(kind: str, bench: Bench) -> Source:
    _, path, cpu_seconds = trained_network(bench, f"dictation-{kind}")
    return Source(path, [path], cpu_seconds)


def _pretrained(name: str, _: Bench) -> Source:
    return Source(f"hf:{name}", [Path(hf_hub_download(name, "model.safetensors"))], None)


MODELS: dict[str, tuple[str, Callable[[Bench], Source]]] = {
    "unigram": ("Unigram", partial(_ngrams, 1, "kneser-ney")),
    "bigram": ("Bigram, Kneser-Ney", partial(_ngrams, 2, "kneser-ney")),
    "frequency": ("Trigram, relative frequency", partial(_ngrams, 3, "relative-frequency")),
    "add-one": ("Trigram, add-one", partial(_ngrams, 3, "add-one")),
    "katz": ("Trigram, Katz", partial(_ngrams, 3, "katz")),
    "jelinek-mercer": ("Trigram, Jelinek-Mercer", partial(_ngrams, 3, "jelinek-mercer")),
    "trigram": ("Trigram, Kneser-Ney", partial(_ngrams, 3, "kneser-ney")),
    "4-gram": ("4-gram, Kneser-Ney", partial(_ngrams, 4, "kneser-ney")),
    "5-gram": ("5-gram, Kneser-Ney", partial(_ngrams, 5, "kneser-ney")),
    "classes": (f"Trigram of {_N_CLASSES} classes", _classes),
    "structured": ("Structured", _structured),
    "feed-forward": ("Feed-forward network", partial(_network, "feed-forward")),
    "rnn": ("RNN", partial(_network, "rnn")),
    "lstm": ("LSTM", partial(_network, "lstm")),
    "transformer": ("Transformer", partial(_network, "transformer")),
    "distilgpt2": ("distilgpt2", partial(_pretrained, "distilbert/distilgpt2")),
}
