"""Perplexities on the Penn Treebank and the Brown corpus, beside the published ones."""

from collections.abc import Iterator
from itertools import chain
from typing import get_args

from corpora.benchmarks import Benchmark, brown, penn_treebank
from tangora.language.cache import CacheConfig
from tangora.language.counting.estimation import (
    LanguageConfig,
    Smoothing,
    train_class_model,
    train_language_model,
)
from tangora.language.counting.mixing import mix_language_models
from tangora.language.counting.model import NgramModel
from tangora.language.interface import LanguageModel
from tangora.language.perplexity import perplexity
from tangora.language.recency import fit_cache
from tangora.language.tokens import UNKNOWN, Sentences
from tools.common.bench import Bench
from tools.replication.networks import trained_network

Rows = Iterator[list[str]]

_HEADER = ["Model", "Validation", "Test", "Published test", "Difference"]
_N_CLASSES = 500


def on_penn_treebank(bench: Bench) -> Rows:
    corpus = penn_treebank(bench.data)
    yield _HEADER
    yield _row("Kneser-Ney 3-gram", _train(corpus, 3), corpus, "148.3 (M)")
    model = _train(corpus, 5)
    yield _row("Kneser-Ney 5-gram", model, corpus, "141.2 (S)")
    cache = fit_cache(model, [corpus.valid], score_unknown=True)
    yield _row("The same, with a cache", model, corpus, "125.7 (S)", cache)


def by_order_and_smoothing(bench: Bench) -> Rows:
    corpus, orders = penn_treebank(bench.data), range(1, 6)
    yield ["Smoothing", *(f"{order}-gram" for order in orders)]
    for smoothing in reversed(get_args(Smoothing)):
        figures = (_measure(_train(corpus, order, smoothing), corpus.test) for order in orders)
        yield [f"`{smoothing}`", *(f"{figure:,.1f}".replace("inf", "∞") for figure in figures)]


def on_brown(bench: Bench) -> Rows:
    corpus = brown(bench.data)
    yield _HEADER
    yield _row(
        "Deleted interpolation 3-gram", _train(corpus, 3, "jelinek-mercer"), corpus, "336 (S)"
    )
    words = _train(corpus, 3)
    yield _row("Kneser-Ney 3-gram", words, corpus, "323 (S)")
    yield _row("Kneser-Ney 5-gram", _train(corpus, 5), corpus, "321 (S)")
    classes = train_class_model(corpus.train, _N_CLASSES, vocabulary=corpus.vocabulary)
    classes.save(bench.models / "brown-classes.safetensors")
    yield _row(f"{_N_CLASSES} classes, 3-gram", classes, corpus, "312 (S)")
    mixed, _ = mix_language_models([words, classes], held_out=corpus.valid)
    yield _row("The classes mixed with the Kneser-Ney 3-gram", mixed, corpus)


def networks_on_penn_treebank(bench: Bench) -> Rows:
    corpus = penn_treebank(bench.data)
    trigram = _train(corpus, 3)
    yield [*_HEADER, "Training, CPU seconds"]
    for name, recipe, published in (
        ("RNN", "penn-rnn", "124.7 (S)"),
        ("LSTM", "penn-lstm", "114.5 (S)"),
    ):
        network, _, seconds = trained_network(bench, recipe)
        yield [*_row(name, network, corpus, published), f"{seconds:.0f}"]
        mixed, _ = mix_language_models([trigram, network], held_out=corpus.valid)
        yield [*_row("The same, mixed with the Kneser-Ney 3-gram", mixed, corpus), ""]


def network_on_brown(bench: Bench) -> Rows:
    corpus = brown(bench.data)
    trigram = _train(corpus, 3, "jelinek-mercer")
    network, _, seconds = trained_network(bench, "brown-feed-forward")
    mixed, _ = mix_language_models([trigram, network], held_out=corpus.valid)
    baseline = _measure(trigram, corpus.test)
    yield [*_HEADER, "Below deleted interpolation", "Training, CPU seconds"]
    for name, model, published, cost in (
        ("Feed-forward network", network, "268 (S)", f"{seconds:.0f}"),
        ("The same, mixed with the deleted interpolation 3-gram", mixed, "252 (S)", ""),
    ):
        row = _row(name, model, corpus, published)
        yield [*row, f"{1 - float(row[2]) / baseline:.1%}", cost]


def brown_conditions(bench: Bench) -> Rows:
    corpus = brown(bench.data)
    parts = corpus.train, corpus.valid, corpus.test
    sizes = [sum(map(len, part)) + len(part) for part in parts]
    n_rare = sum(token == UNKNOWN for token in chain.from_iterable(corpus.test))
    yield ["", "Training", "Validation", "Test", "Vocabulary", f"`{UNKNOWN}` in the test"]
    # The rare words' symbol and the paragraph's end are in the vocabulary too.
    yield [
        "Ours",
        *(f"{n:,}" for n in (*sizes, len(corpus.vocabulary) + 2)),
        f"{n_rare / sizes[2]:.1%}",
    ]
    yield ["Published (S)", "800,000", "200,000", "181,041", "16,383", ""]


def _train(corpus: Benchmark, order: int, smoothing: Smoothing = "kneser-ney") -> NgramModel:
    config = LanguageConfig(order, smoothing)
    return train_language_model(
        corpus.train, config, vocabulary=corpus.vocabulary, held_out=corpus.valid
    )


def _measure(model: LanguageModel, text: Sentences, cache: CacheConfig | None = None) -> float:
    return perplexity(model, text, score_unknown=True, cache=cache).perplexity


def _row(
    name: str,
    model: LanguageModel,
    corpus: Benchmark,
    published: str = "",
    cache: CacheConfig | None = None,
) -> list[str]:
    """`published` is a figure, and the mark of how far it can be trusted."""
    valid, test = (_measure(model, text, cache) for text in (corpus.valid, corpus.test))
    difference = f"{test / float(published.split()[0]) - 1:+z.1%}" if published else ""
    return [name, f"{valid:.1f}", f"{test:.1f}", published, difference]
