"""The figures of docs/language-model.md.

    python -m tools.measure_language_model DATA [PART]...

With no PART it makes every table. The part `fit-cache` instead refits the cache's weights.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

import click
import numpy as np

from corpora.text import SOURCES, TARGETS, read_documents, spoken_sentences
from tangora.language.cache import CacheConfig
from tangora.language.counts import count_ngrams, without_commands
from tangora.language.files import default_language_model
from tangora.language.ngram import NgramModel
from tangora.language.perplexity import perplexity
from tangora.language.personal import personalise
from tangora.language.recency import cached_perplexity, fit_cache
from tangora.language.smoothing import fit_interpolation, jelinek_mercer
from tangora.language.tokens import Sentences
from tools.language_vocabulary import rank_words
from tools.train_language_model import (
    Recipe,
    Texts,
    combine,
    train,
    train_components,
    word_frequencies,
)

Rows = Iterator[Sequence[object]]

AUTHORS = ("Khrushchev", "Eisenhower", "Dulles")
VOCABULARY_SIZES = (5000, 10_000, 20_000, 30_000, 40_000, 50_000, 60_000)


def _test_texts(data: Path) -> list[list[list[str]]]:
    return [spoken_sentences(read_documents(data, source, "test")) for source in TARGETS]


def vocabulary(data: Path) -> Rows:
    """Running words outside the vocabulary."""
    ranked = islice(rank_words(Texts.read(data, Recipe()).cased), max(VOCABULARY_SIZES))
    ranks = {word: rank for rank, (word, _) in enumerate(ranked)}
    texts = [
        np.array([ranks.get(word, len(ranks)) for word in chain(*without_commands(text))])
        for text in _test_texts(data)
    ]
    yield "Words", *TARGETS, "Both"
    for size in VOCABULARY_SIZES:
        yield f"{size:,}", *(f"{np.mean(text >= size):.2%}" for text in (*texts, np.hstack(texts)))


def smoothing(data: Path) -> Rows:
    """Perplexity, all over the shipped vocabulary."""
    recipe, shipped, tests = Recipe(), default_language_model(), _test_texts(data)
    texts, words = Texts.read(data, recipe), list(shipped.words)

    def row(name: str, model: NgramModel) -> Sequence[object]:
        results = [perplexity(model, t, punctuation=said) for said in (False, True) for t in tests]
        return (
            name,
            f"{len(model.table.words) / 1e6:.1f} M",
            *(f"{r.perplexity:.1f}" for r in results),
        )

    yield "Trigram", "N-grams", *TARGETS, *(f"{source}, punctuated" for source in TARGETS)
    counts = count_ngrams(
        [s for source in SOURCES for s in texts.train[source]], words, recipe.order
    )
    prior = word_frequencies(words)
    weights = fit_interpolation(counts, count_ngrams(texts.held_out, words, recipe.order), prior)
    yield row("Jelinek-Mercer, pooled", jelinek_mercer(counts, weights, prior))
    components = train_components(texts, words, recipe.order)
    yield row("Kneser-Ney, pooled", components["pooled"])
    yield row("Kneser-Ney, mixed", combine(components, texts, recipe))
    yield row("The same, pruned (shipped)", shipped)


def learn(data: Path) -> Rows:
    """What `tangora learn` gains on an author whom the base model has never read."""
    base, _ = train(Texts.read(data, Recipe(), without_authors=AUTHORS), Recipe())
    yield "Author", "Letters learned", "Test tokens", "Before", "After", "Gain", "Unknown tokens"
    parts = [read_documents(data, "letters", part) for part in ("train", "test")]
    for author in AUTHORS:
        own, test = ([letter for letter in part if author in letter.author] for part in parts)
        model = personalise(base, [letter.text for letter in own]).model
        text = spoken_sentences(test)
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
    return [without_commands(spoken_sentences([letter])) for letter in letters]


_TABLES: dict[str, Callable[[Path], Rows]] = {
    "vocabulary": vocabulary,
    "smoothing": smoothing,
    "cache": cache,
    "learn": learn,
}
_PARTS = _TABLES | {"fit-cache": cache_weights}


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("parts", nargs=-1, type=click.Choice(list(_PARTS)))
def main(data: Path, parts: tuple[str, ...]) -> None:
    for part in parts or _TABLES:
        heading, *rows = _PARTS[part](data)
        click.echo(f"\n{part}\n")
        for row in (heading, ["---"] * len(heading), *rows):
            click.echo(f"| {' | '.join(map(str, row))} |")


if __name__ == "__main__":
    main()
