"""Train the shipped trigram, and write the pronunciations of its words that CMUdict lacks.

    python -m tools.train_language_model DATA [--models FOLDER]

It needs the extra `tools`. The result depends only on the data and the packages' versions.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Self

import click
import numpy as np
import wordfreq

from corpora import dictation_habits
from corpora.text import SOURCES, TARGETS, read_documents, without_recorded
from tangora.arrays import Doubles
from tangora.language.counts import count_ngrams
from tangora.language.mixing import Mixture, fit_mixture, mix
from tangora.language.ngram import NgramModel
from tangora.language.pruning import prune
from tangora.language.smoothing import kneser_ney
from tangora.language.tokens import BEGIN, END, UNKNOWN, Sentences, with_markers
from tangora.language.trie import Trie
from tangora.lexicon.dictionary import GENERATED, Lexicon, save_lexicon
from tangora.shipped import MODELS
from tangora.text.commands import COMMANDS
from tangora.text.normalise import cased_sentences
from tools.language_vocabulary import rank_words

_RAREST_FREQUENCY = 1e-8
_CASE_COMMANDS = ("<cap>", "<all-caps>", "<no-caps>")
_FUNCTION_WORDS = """
    a and are as at be but by for from has have in is it of off on or that the this to was were
    which will with would
""".split()


@dataclass(frozen=True)
class Recipe:
    """The shipped model's settings.

    Attributes
    ----------
    n_ngrams
        More predict a little better, and take longer to load.
    habits_weight, wordfreq_weight
        The held-out text is decades old and was never dictated, so it cannot fit these.
    """

    order: int = 3
    n_words: int = 50_000
    n_ngrams: int = 2_600_000
    sharpness: float = 0.7
    habits_weight: float = 0.03
    wordfreq_weight: float = 0.25
    n_habits: int = 5000
    seed: int = 1987


@dataclass(frozen=True)
class Texts:
    """Sentences by source. `cased` is `train` with its capitals."""

    cased: Mapping[str, Sentences]
    train: Mapping[str, Sentences]
    held_out: Sentences

    @classmethod
    def read(cls, data: Path, recipe: Recipe, without_authors: Collection[str] = ()) -> Self:
        def read_part(source: str, part: str) -> list[list[str]]:
            return [
                sentence
                for document in read_documents(data, source, part)
                if not any(author in document.author for author in without_authors)
                for sentence in cased_sentences(document.text)
            ]

        cased = {source: read_part(source, "train") for source in SOURCES}
        cased["everyday"] = without_recorded(cased["everyday"], data)
        real = [s for source in TARGETS for s in cased[source][: recipe.n_habits]]
        cased["habits"] = [
            *dictation_habits.letter_furniture(recipe.n_habits, recipe.seed),
            *dictation_habits.with_commands(real, recipe.seed),
            # `_spare_function_words` needs these bigrams to exist.
            *([command, word] for command in _CASE_COMMANDS for word in _FUNCTION_WORDS),
        ]
        # Letters have twice the words of mail; the two should have an equal say.
        held_out = read_part("letters", "dev")[::2] + read_part("mail", "dev")
        return cls(cased, {name: _lower(text) for name, text in cased.items()}, _lower(held_out))


def _lower(text: Sentences) -> Sentences:
    return [" ".join(sentence).lower().split() for sentence in text]


def word_frequencies(words: list[str]) -> Doubles:
    """(n_words,) How common each word is in today's English; markers and commands are not."""
    known = wordfreq.get_frequency_dict("en")
    frequencies: Doubles = np.array([known.get(word, _RAREST_FREQUENCY) for word in words])
    return frequencies / float(frequencies.sum())


def train_components(texts: Texts, words: list[str], order: int) -> dict[str, NgramModel]:
    """All real text pooled, which shares its counts best; and each kind that users dictate."""
    parts = {"pooled": [sentence for source in SOURCES for sentence in texts.train[source]]}
    prior = word_frequencies(words)
    return {
        name: kneser_ney(count_ngrams(text, words, order), prior)
        for name, text in (
            parts | {name: texts.train[name] for name in (*TARGETS, "habits")}
        ).items()
    }


def combine(components: Mapping[str, NgramModel], texts: Texts, recipe: Recipe) -> NgramModel:
    """Mix the components into one model, not yet pruned."""
    real = {name: model for name, model in components.items() if name != "habits"}
    fitted = fit_mixture(list(real.values()), texts.held_out, recipe.sharpness).weights
    weights = (*((1 - recipe.habits_weight) * w for w in fitted), recipe.habits_weight)
    click.echo(
        f"weights: {dict(zip(components, np.round(weights, 3).tolist(), strict=True))}", err=True
    )
    mixed = mix([*real.values(), components["habits"]], Mixture(weights, recipe.sharpness))
    return _modernise(_spare_function_words(mixed), recipe.wordfreq_weight)


def _spare_function_words(model: NgramModel) -> NgramModel:
    """Nobody asks for a capital on "on", so "a cap on spending" should keep its cap."""
    trie, log_probs = Trie.of_table(model.table), model.table.log_probs.copy()
    after_command = np.isin(trie.words, [model.ids[token] for token in _CASE_COMMANDS])
    is_function_word = np.isin(trie.words, [model.ids[word] for word in _FUNCTION_WORDS])
    log_probs[after_command[trie.parents] & is_function_word] -= np.log(50)
    return replace(model, table=trie.normalised_table(log_probs))


def _modernise(model: NgramModel, weight: float) -> NgramModel:
    """Mix today's frequencies into the unigrams alone: they score what no text has shown."""
    today = weight * word_frequencies(list(model.words))
    today[[model.ids[marker] for marker in (BEGIN, END, UNKNOWN)]] = 0
    log_probs, unigrams = model.table.log_probs.copy(), model.levels[1]
    with np.errstate(divide="ignore"):
        log_probs[unigrams] = np.log((1 - weight) * np.exp(log_probs[unigrams]) + today)
        frequencies = np.log((1 - weight) * np.exp(model.unigram_log_probs) + today)
    table = Trie.of_table(model.table).normalised_table(log_probs)
    return replace(model, table=table, unigram_log_probs=frequencies.astype(np.float32))


def train(texts: Texts, recipe: Recipe) -> tuple[NgramModel, Lexicon]:
    """The whole recipe. Gives the model, and each word's baseforms if CMUdict has none."""
    vocabulary = dict(islice(rank_words(texts.cased), recipe.n_words))
    components = train_components(texts, with_markers([*COMMANDS, *vocabulary]), recipe.order)
    return prune(combine(components, texts, recipe), recipe.n_ngrams), vocabulary


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--models", type=click.Path(path_type=Path), default=MODELS, help="Where to write.")
def main(data: Path, models: Path) -> None:
    model, vocabulary = train(Texts.read(data, Recipe()), Recipe())
    guessed = {word: vocabulary[word] for word in sorted(vocabulary) if vocabulary[word]}
    save_lexicon(guessed, models / "lexicon" / GENERATED.name)
    model.save(models / "language" / "trigram.safetensors")


if __name__ == "__main__":
    main()
