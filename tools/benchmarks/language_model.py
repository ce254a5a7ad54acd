"""The figures of docs/language-model.md.

    python -m tools.benchmarks.language_model DATA [PART]...

With no PART it makes every table. The part `fit-cache` instead refits the cache's weights.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

import click
import numpy as np

from corpora.benchmarks import treebank
from corpora.text import Document, read_documents, spoken_sentences
from tangora.language.cache import CacheConfig
from tangora.language.counting.counts import count_ngrams, without_commands
from tangora.language.counting.smoothing import kneser_ney
from tangora.language.files import default_language_model
from tangora.language.perplexity import perplexity
from tangora.language.personal import personalise
from tangora.language.recency import cached_perplexity, fit_cache
from tangora.language.tokens import Sentences
from tangora.text.british import american
from tangora.text.conllu import read_trees
from tools.common.bench import data_command
from tools.common.tables import table

Rows = Iterator[Sequence[object]]

AUTHORS = ("Khrushchev", "Eisenhower", "Dulles")
VOCABULARY_SIZES = (5000, 20_000, 50_000, 140_000)
TESTS = ("Letters", "Web text")


def _said(documents: Iterable[Document]) -> list[list[str]]:
    return [[*map(american, sentence)] for sentence in spoken_sentences(documents)]


def _test_texts(data: Path) -> list[list[list[str]]]:
    web = [[*map(american, tree.words)] for tree in read_trees(treebank(data, "test"))]
    return [_said(read_documents(data, "letters", "test")), web]


def vocabulary(data: Path) -> Rows:
    """Running words outside the vocabulary."""
    ranked = default_language_model().commonest(max(VOCABULARY_SIZES))
    ranks = {word: rank for rank, word in enumerate(ranked)}
    texts = [
        np.array([ranks.get(word, len(ranks)) for word in chain(*without_commands(text))])
        for text in _test_texts(data)
    ]
    click.echo(f"The tests have {' and '.join(f'{len(text):,}' for text in texts)} words.")
    yield "Vocabulary", *TESTS
    for size in VOCABULARY_SIZES:
        yield f"{size:,}", *(f"{np.mean(text >= size):.2%}" for text in texts)


def perplexities(data: Path) -> Rows:
    model, tests = default_language_model(), _test_texts(data)
    yield "Punctuation", *TESTS
    for name, said in ("Left out", False), ("Spoken", True):
        yield name, *(f"{perplexity(model, t, punctuation=said).perplexity:.1f}" for t in tests)


def learn(data: Path) -> Rows:
    """What `tangora learn` gains on an author whom the base model has never read."""
    documents = chain(*(read_documents(data, source, "train") for source in ("letters", "memos")))
    others = _said(d for d in documents if not any(author in d.author for author in AUTHORS))
    base = kneser_ney(count_ngrams(others, default_language_model().words, 3))
    yield "Author", "Letters learned", "Test tokens", "Before", "After", "Gain", "Unknown tokens"
    parts = [read_documents(data, "letters", part) for part in ("train", "test")]
    for author in AUTHORS:
        own, test = ([letter for letter in part if author in letter.author] for part in parts)
        model = personalise(base, [letter.text for letter in own]).model
        text = _said(test)
        before, after = (perplexity(m, text, vocabulary=base.words) for m in (base, model))
        yield (
            author,
            len(own),
            f"{before.n_tokens:,}",
            f"{before.perplexity:.1f}",
            f"{after.perplexity:.1f}",
            f"{1 - after.perplexity / before.perplexity:.1%}",
            f"{before.n_unknown} → {perplexity(model, text).n_unknown}",
        )


def cache(data: Path) -> Rows:
    """The cache starts empty in each letter, and takes in each sentence when it ends."""
    model, letters = default_language_model(), _letters(data, "test")
    before, after = (
        cached_perplexity(model, letters)(config)
        for config in (CacheConfig(weights=(0, 0, 0)), CacheConfig())
    )
    yield "Without", "With the cache", "Gain"
    yield f"{before:.1f}", f"{after:.1f}", f"{1 - after / before:.1%}"


def cache_weights(data: Path) -> Rows:
    config = fit_cache(default_language_model(), _letters(data, "dev"))
    yield "Weights", "Half counts"
    yield np.round(config.weights, 3), np.round(config.half_counts, 1)


def _letters(data: Path, part: str) -> list[Sentences]:
    letters = read_documents(data, "letters", part)
    return [without_commands(_said([letter])) for letter in letters]


_TABLES: dict[str, Callable[[Path], Rows]] = {
    "vocabulary": vocabulary,
    "perplexity": perplexities,
    "cache": cache,
    "learn": learn,
}
_PARTS = _TABLES | {"fit-cache": cache_weights}


@data_command
@click.argument("parts", nargs=-1, type=click.Choice(list(_PARTS)))
def main(data: Path, parts: tuple[str, ...]) -> None:
    for part in parts or _TABLES:
        rows = [[*map(str, row)] for row in _PARTS[part](data)]
        click.echo(f"{part}\n\n{table(rows)}\n")


if __name__ == "__main__":
    main()
