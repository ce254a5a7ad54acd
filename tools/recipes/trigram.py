"""Train the shipped trigram, and write the pronunciations of its words that CMUdict lacks.

    python -m tools.recipes.trigram DATA TEXT [--products FILE]... [--reserve PATH]...

TEXT is what `tools.recipes.text` wrote. It needs the extra `tools`. The result depends only on
the data and the packages' versions.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path

import click
import numpy as np

from corpora import dictation_habits, letter_phrases
from corpora.prepared import Lines, as_cased_text, as_tokens, read_prepared
from corpora.reserved import Reserved, read_reserved
from corpora.text import SOURCES
from tangora.arrays import Doubles
from tangora.language.counting.counts import count_ngrams
from tangora.language.counting.mixing import Mixture, mix
from tangora.language.counting.model import NgramModel
from tangora.language.counting.pruning import prune
from tangora.language.counting.smoothing import kneser_ney
from tangora.language.counting.trie import Trie
from tangora.language.tokens import with_markers
from tangora.lexicon.dictionary import GENERATED, save_lexicon
from tangora.shipped import MODELS
from tangora.text.commands import COMMANDS
from tools.recipes.text_options import text_options
from tools.recipes.trigram_vocabulary import Ranked, WordLists, rank_words

WIDER_SOURCES = ("inboxes", "dialogues", "wikipedia")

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
    chosen_share
        How much of Wikipedia, the likest to letters and mail, is pooled with them.
    weights
        Of each part. No text at hand was ever dictated, so they are set and not fitted.
    expected_weight
        The share of the unigrams that goes by the vocabulary's expected rates.
    """

    order: int = 3
    n_words: int = 140_000
    n_ngrams: int = 4_500_000
    chosen_share: float = 0.2
    weights: Mapping[str, float] = field(
        default_factory=lambda: {
            "pooled": 0.19,
            "mail": 0.28,
            "letters": 0.1,
            "official": 0.15,
            "wikipedia": 0.12,
            "phrases": 0.07,
            "forms": 0.07,
            "commands": 0.02,
        }
    )
    sharpness: float = 0.9
    expected_weight: float = 0.25
    n_fillings: int = 12
    n_forms: int = 120_000
    n_commands: int = 20_000
    seed: int = 1987


def generate_text(mail: Lines, reserved: Reserved, recipe: Recipe) -> dict[str, Lines]:
    """What is dictated, but missing from the real text."""
    some = mail[:: len(mail) // recipe.n_commands]
    generated = {
        "phrases": dict.fromkeys(letter_phrases.phrases(recipe.n_fillings, recipe.seed)),
        "forms": letter_phrases.forms(recipe.n_forms, recipe.seed),
        "commands": chain(
            dictation_habits.with_commands(some, recipe.seed),
            dictation_habits.edits(some[::2], recipe.seed),
            # `_spare_function_words` needs these bigrams to exist.
            (f"{command} {word}" for command in _CASE_COMMANDS for word in _FUNCTION_WORDS),
        ),
    }
    return {
        name: [line for line in lines if line.split() not in reserved]
        for name, lines in generated.items()
    }


def choose_vocabulary(texts: Mapping[str, Lines], lists: WordLists, size: int) -> list[Ranked]:
    cased = {source: as_cased_text(lines) for source, lines in texts.items()}
    return list(islice(rank_words(cased, lists), size))


@dataclass(frozen=True)
class Estimator:
    """Makes Kneser-Ney models over one vocabulary, whose `prior` lies beneath their unigrams."""

    words: Sequence[str]
    prior: Doubles
    order: int

    @classmethod
    def over(cls, vocabulary: Sequence[Ranked], order: int) -> "Estimator":
        rates = {ranked.word: ranked.rate for ranked in vocabulary}
        words = with_markers([*COMMANDS, *rates])
        prior = np.array([rates.get(word, 1e-9) for word in words])
        return cls(words, prior / prior.sum(), order)

    def model(self, *parts: Lines) -> NgramModel:
        counts = count_ngrams(as_tokens(chain(*parts)), self.words, self.order)
        return kneser_ney(counts, self.prior)


def likest(lines: Lines, wanted: Lines, estimator: Estimator, share: float) -> Lines:
    """The `lines` that a model of `wanted` likes best, beside one of as much of their own kind.

    This is the method of Moore and Lewis, "Intelligent selection of language model training data".
    """
    bigrams, text = replace(estimator, order=2), as_tokens(lines)
    one_in = sum(map(len, lines)) // sum(map(len, wanted))
    like, unlike = (bigrams.model(part).score_text(text) for part in (wanted, lines[::one_in]))
    starts = text.bounds[:-1] + 2 * np.arange(len(text))
    gains = np.add.reduceat(like - unlike, starts) / (1 + np.diff(text.bounds))
    return [lines[n] for n in np.flatnonzero(gains > np.quantile(gains, 1 - share))]


def train_parts(
    texts: Mapping[str, Lines], estimator: Estimator, recipe: Recipe
) -> dict[str, NgramModel]:
    """Real text pooled, which shares its counts best; and each kind that needs a say of its own."""
    mail = [*texts["mail"], *texts["inboxes"]]
    wanted = [*mail, *texts["letters"], *texts["everyday"], *texts["phrases"]]
    chosen = likest(texts["wikipedia"], wanted, estimator, recipe.chosen_share)
    others = (texts[source] for source in (*SOURCES, "inboxes", "dialogues"))
    return {
        "pooled": estimator.model(chosen, *others),
        "mail": estimator.model(mail),
        "letters": estimator.model(texts["letters"]),
        "official": estimator.model(
            *(texts[source] for source in ("letters", "memos", "speeches"))
        ),
        "wikipedia": prune(estimator.model(texts["wikipedia"]), 2 * recipe.n_ngrams),
    } | {name: estimator.model(texts[name]) for name in ("phrases", "forms", "commands")}


def combine(parts: Mapping[str, NgramModel], prior: Doubles, recipe: Recipe) -> NgramModel:
    mixture = Mixture(tuple(recipe.weights.values()), recipe.sharpness)
    mixed = _spare_function_words(mix([parts[name] for name in recipe.weights], mixture))
    return prune(_with_expected(mixed, prior, recipe.expected_weight), recipe.n_ngrams)


def _spare_function_words(model: NgramModel) -> NgramModel:
    """Nobody asks for a capital on "on", so "a cap on spending" should keep its cap."""
    trie, log_probs = Trie.of_table(model.table), model.table.log_probs.copy()
    after_command = np.isin(trie.words, [model.ids[token] for token in _CASE_COMMANDS])
    is_function_word = np.isin(trie.words, [model.ids[word] for word in _FUNCTION_WORDS])
    log_probs[after_command[trie.parents] & is_function_word] -= np.log(50)
    return replace(model, table=trie.normalised_table(log_probs))


def _with_expected(model: NgramModel, rates: Doubles, weight: float) -> NgramModel:
    """Mix the expected rates into the unigrams alone: they score what no text has shown."""
    log_probs, unigrams = model.table.log_probs.copy(), model.levels[1]
    log_probs[unigrams] = np.log((1 - weight) * np.exp(log_probs[unigrams]) + weight * rates)
    frequencies = np.log((1 - weight) * np.exp(model.unigram_log_probs) + weight * rates)
    table = Trie.of_table(model.table).normalised_table(log_probs)
    return replace(model, table=table, unigram_log_probs=frequencies.astype(np.float32))


@click.command(help=__doc__)
@text_options
@click.option("--models", type=click.Path(path_type=Path), default=MODELS, help="Where to write.")
def main(
    data: Path,
    text: Path,
    products: tuple[Path, ...],
    reserve: tuple[Path, ...],
    scowl: Path,
    models: Path,
) -> None:
    recipe = Recipe()
    texts = {source: read_prepared(text, source) for source in (*SOURCES, *WIDER_SOURCES)}
    texts |= generate_text(texts["mail"] + texts["inboxes"], read_reserved(data, reserve), recipe)
    vocabulary = choose_vocabulary(texts, WordLists.read(scowl, products), recipe.n_words)
    estimator = Estimator.over(vocabulary, recipe.order)
    model = combine(train_parts(texts, estimator, recipe), estimator.prior, recipe)
    guessed = {word: baseforms for word, _, baseforms in sorted(vocabulary) if baseforms}
    save_lexicon(guessed, models / "lexicon" / GENERATED.name)
    model.save(models / "language" / "trigram.safetensors")


if __name__ == "__main__":
    main()
