"""`tangora lm`: make, measure and look into language models."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import combinations, islice, product
from pathlib import Path
from typing import Any, TypeVar

import click

import tangora
from tangora.cli.terminal import PATH, bar, note

Command = TypeVar("Command", bound=Callable[..., None])
Paths = tuple[Path, ...]

_POSITIVE = click.IntRange(min=1)
_SMOOTHINGS = ["kneser-ney", "jelinek-mercer", "katz", "add-one", "relative-frequency"]
_N_TELLING_WORDS = 100


def _parse_weights(_: click.Context, __: click.Parameter, text: str | None) -> tuple[float, ...]:
    try:
        return tuple(float(Fraction(weight)) for weight in text.split(",")) if text else ()
    except (ValueError, ZeroDivisionError, OverflowError):
        raise click.BadParameter("give numbers with commas between, as in 1/2,0.3,0.2") from None


def _units(command: Command) -> Command:
    """Two flags that choose one `tangora.Units`, which is too slow to load for `--help`."""
    for name, meaning in (
        ("characters", "Take each line for a sentence, and each character for a token."),
        ("tokenised", "Take each line for a sentence and split it at spaces, without normalising."),
    ):
        command = click.option(f"--{name}", "units", flag_value=name, help=meaning)(command)
    return command


_texts = click.argument("texts", metavar="TEXT...", nargs=-1, required=True, type=PATH)
_model = click.option(
    "--lm", type=PATH, help="A model in tangora's format or ARPA.  [default: the shipped trigram]"
)
_output = click.option(
    "-o",
    "--output",
    type=PATH,
    required=True,
    help="Written as ARPA if it ends in .arpa, .lm, .gz or .xz.",
)
_vocabulary = click.option(
    "--vocabulary", metavar="FILE|N", help="A word list, or the N commonest words."
)
_held_out = click.option(
    "--held-out", type=PATH, multiple=True, help="Other text, which only fits the weights."
)
_test = click.option("--test", type=PATH, multiple=True, help="Other text, which is only measured.")


@click.group()
def lm() -> None:
    """Make, measure and look into language models."""


@lm.command()
@_texts
@_output
@click.option("--order", type=_POSITIVE, default=3, show_default=True, help="The longest n-gram.")
@click.option(
    "--smoothing", type=click.Choice(_SMOOTHINGS), default=_SMOOTHINGS[0], show_default=True
)
@click.option(
    "--weights", callback=_parse_weights, help="Jelinek-Mercer's, longest first: 0.5,0.3,0.2."
)
@click.option("--classes", type=_POSITIVE, help="Cluster the words into this many classes.")
@_held_out
@_test
@_vocabulary
@click.option("--max-ngrams", type=_POSITIVE, help="Prune the model to this size.")
@click.option("--no-markers", is_flag=True, help="Count no sentence's beginning or end.")
@_units
def train(
    texts: Paths,
    output: Path,
    classes: int | None,
    held_out: Paths,
    test: Paths,
    vocabulary: str | None,
    no_markers: bool,
    units: str | None,
    **settings: Any,
) -> None:
    """Train an n-gram model on TEXT: files or folders of txt, md, docx, eml or mbox."""
    tangora.protect_inputs(output, [*texts, *held_out, *test, vocabulary or ""])
    _keep_apart(texts, held_out, test)
    max_words, words = _parse_vocabulary(vocabulary, units)
    config = tangora.LanguageConfig(max_words=max_words, markers=not no_markers, **settings)
    if held_out and (config.smoothing != "jelinek-mercer" or config.weights):
        raise tangora.TangoraError("this smoothing has no weights to fit; --test measures a text")
    counted, fitted, measured = (_read(paths, units) for paths in (texts, held_out, test))
    model: tangora.LanguageModel = (
        tangora.train_class_model(counted, classes, config, vocabulary=words, held_out=fitted)
        if classes
        else tangora.train_language_model(counted, config, vocabulary=words, held_out=fitted)
    )
    _save(model, output, measured)


@lm.command()
@_texts
@_model
@_vocabulary
@click.option("--no-punctuation", is_flag=True, help="As said by someone who leaves it out.")
@click.option("--score-unknown", is_flag=True, help="Score unknown words as the word <unk>.")
@click.option("--cache", is_flag=True, help="Mix in a cache of the last 2,000 words.")
@_held_out
@_units
def perplexity(
    texts: Paths,
    lm: Path | None,
    vocabulary: str | None,
    no_punctuation: bool,
    score_unknown: bool,
    cache: bool,
    held_out: Paths,
    units: str | None,
) -> None:
    """Measure how well a model predicts TEXT. Lower is better."""
    if held_out and not cache:
        raise tangora.TangoraError("--held-out fits the cache's weights, so it needs --cache")
    _keep_apart(texts, held_out)
    model, config = _load(lm), tangora.CacheConfig() if cache else None
    max_words, words = _parse_vocabulary(vocabulary, units)
    sentences, punctuation = _read(texts, units), not no_punctuation
    if held_out:
        config = tangora.fit_cache(
            model, [_read(held_out, units)], punctuation=punctuation, score_unknown=score_unknown
        )
    result = tangora.perplexity(
        model,
        sentences,
        vocabulary=model.commonest(max_words) if max_words else words,
        punctuation=punctuation,
        score_unknown=score_unknown,
        cache=config,
    )
    click.echo(result)


@lm.command()
@_model
@click.option("-n", "n_sentences", type=_POSITIVE, default=5, show_default=True, help="Sentences.")
@click.option(
    "--order",
    type=click.IntRange(min=0),
    help="0 draws all tokens alike, 1 by frequency, 2 given the last.  [default: the model's]",
)
@click.option("--max-tokens", type=_POSITIVE, default=100, show_default=True, help="In a sentence.")
@click.option("--seed", type=click.IntRange(min=0), help="To draw the same text again.")
@_units
def sample(lm: Path | None, n_sentences: int, units: str | None, **settings: Any) -> None:
    """Draw sentences from a model: Shannon's approximations to a language."""
    for sentence in tangora.sample_sentences(_load(lm), n_sentences, **settings):
        click.echo(_parse_units(units).join(sentence))


@lm.command()
@click.argument("history", nargs=-1)
@_model
@click.option("-n", "n_shown", type=_POSITIVE, default=10, show_default=True, help="Words to show.")
@click.option("--word", "words", multiple=True, help="Show this word, however unlikely.")
@click.option("--mid-sentence", is_flag=True, help="HISTORY does not begin its sentence.")
@_units
def predict(
    history: tuple[str, ...],
    lm: Path | None,
    n_shown: int,
    words: tuple[str, ...],
    mid_sentence: bool,
    units: str | None,
) -> None:
    """Show the likeliest words to follow HISTORY, the beginning of a sentence."""
    model, tokens = _load(lm), _parse_units(units).history(" ".join(history))
    if strangers := [token for token in (*tokens, *words) if token not in model.ids]:
        note(f"Warning: outside the vocabulary: {' '.join(strangers)}")
    probs = tangora.predict_next(model, tokens[1:] if mid_sentence else tokens)
    for word in words or islice(filter(probs.get, probs), n_shown):
        click.echo(f"{probs.get(word, 0):<10.4g}{word}")


@lm.command()
@click.argument("models", metavar="MODEL MODEL...", nargs=-1, required=True, type=PATH)
@_output
@click.option("--weights", callback=_parse_weights, help="One for each model: 0.7,0.3.")
@_held_out
@_test
@click.option(
    "--sharpness",
    type=click.FloatRange(0, 1),
    default=0.0,
    help="How far the weights follow the history, from 0 (not at all) to 1 (by Bayes' rule).",
)
@_units
def mix(
    models: Paths, output: Path, held_out: Paths, test: Paths, units: str | None, **settings: Any
) -> None:
    """Interpolate models, with --weights or with those that fit --held-out text."""
    if len(models) < 2:
        raise tangora.TangoraError("give at least two models to mix")
    tangora.protect_inputs(output, [*models, *held_out, *test])
    _keep_apart(held_out, test)
    fitted, measured = _read(held_out, units), _read(test, units)
    model, mixture = tangora.mix_language_models([*map(_load, models)], held_out=fitted, **settings)
    note(f"weights: {','.join(f'{weight:.3f}' for weight in mixture.weights)}")
    _save(model, output, measured)


@lm.command()
@click.argument("max_ngrams", type=_POSITIVE)
@_model
@_output
@_test
@_units
def prune(max_ngrams: int, lm: Path | None, output: Path, test: Paths, units: str | None) -> None:
    """Keep the MAX_NGRAMS n-grams whose loss would change a model most, and every word."""
    tangora.protect_inputs(output, [lm or "", *test])
    measured = _read(test, units)
    _save(tangora.prune_language_model(_load(lm), max_ngrams), output, measured)


@lm.command()
@click.argument("model", type=PATH)
@click.option("-n", "n_shown", type=_POSITIVE, help="Words to show of each.  [default: all]")
def classes(model: Path, n_shown: int | None) -> None:
    """List the classes of a MODEL from `train --classes`, with their commonest words first."""
    if not isinstance(loaded := _load(model), tangora.ClassModel):
        raise tangora.TangoraError(f"{model}: this model has no classes; train with --classes")
    for name, words in loaded.members():
        click.echo(f"{name}\t{' '.join(islice(words, n_shown))}")


@lm.command()
@click.argument("output", type=PATH)
@_model
def export(output: Path, lm: Path | None) -> None:
    """Write a model to OUTPUT as ARPA text, compressed if it ends in .gz or .xz.

    A class model's n-grams are of classes, whose words are listed in OUTPUT.classes.
    """
    tangora.protect_inputs([output, f"{output}.classes"], lm or [])
    tangora.export_language_model(_load(lm), output)


def _load(path: Path | None) -> "tangora.LanguageModel":
    return tangora.load_any_language_model(path) if path else tangora.default_language_model()


def _save(model: "tangora.LanguageModel", output: Path, test: Sequence[list[str]]) -> None:
    tangora.save_language_model(model, output)
    tables = [p.ngrams for p in model.parts] if isinstance(model, tangora.ClassModel) else [model]
    for table in tables:
        if not isinstance(table, tangora.NgramModel):
            continue
        sizes = (f"{at.stop - at.start:,} {n}-grams" for n, at in enumerate(table.levels) if n)
        note(f"{output}: {', '.join(sizes)}")
    if test:
        click.echo(tangora.perplexity(model, test))


def _parse_units(units: str | None) -> "tangora.Units":
    return tangora.Units(units or "spoken")


def _read(paths: Paths, units: str | None) -> Sequence[list[str]]:
    if not paths:
        return []
    text = _parse_units(units).read(paths, progress=bar)
    telling = [word for word in text.words[:_N_TELLING_WORDS] if word.isalpha()]
    if not units and 2 * sum(map(str.isascii, telling)) < len(telling):
        note(f"Warning: {paths[0]}: read as English; give --tokenised or --characters if it is not")
    return text


def _keep_apart(*roles: Paths) -> None:
    """A text that gave counts or weights would flatter the model."""
    for role, other_role in combinations(roles, 2):
        for one, other in product(role, other_role):
            a, b = one.resolve(), other.resolve()
            if a.is_relative_to(b) or b.is_relative_to(a):
                raise tangora.TangoraError(
                    f"{other}: overlaps {one}; counts, weights and tests need separate texts"
                )


def _parse_vocabulary(option: str | None, units: str | None) -> tuple[int | None, list[str] | None]:
    """A number of words, or a list of them."""
    if option is None:
        return None, None
    if option.isdecimal():
        return _POSITIVE(option), None
    if units:
        return None, list(tangora.Units.TOKENISED.read(option).words)
    return None, list(tangora.read_vocabulary(option))
