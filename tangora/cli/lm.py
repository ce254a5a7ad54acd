"""`tangora lm`: make, measure and look into language models."""

from itertools import islice
from pathlib import Path
from typing import Any

import click

import tangora
from tangora.cli.lm_options import (
    POSITIVE,
    Paths,
    held_out_option,
    keep_apart,
    load,
    model_option,
    output_option,
    parse_units,
    parse_vocabulary,
    parse_weights,
    read,
    save,
    test_option,
    texts_argument,
    units_options,
    vocabulary_option,
)
from tangora.cli.lm_training import train
from tangora.cli.outputs import force_option, own_outputs
from tangora.cli.terminal import PATH, note
from tangora.paths import protect_inputs


@click.group(commands=[train])
def lm() -> None:
    """Make, measure and look into language models."""


@lm.command()
@texts_argument
@model_option
@vocabulary_option
@click.option("--no-punctuation", is_flag=True, help="As said by someone who leaves it out.")
@click.option("--score-unknown", is_flag=True, help="Score unknown words as the word <unk>.")
@click.option("--cache", is_flag=True, help="Mix in a cache of the last 2,000 words.")
@held_out_option
@units_options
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
    from tangora.language.cache import CacheConfig

    if held_out and not cache:
        raise tangora.TangoraError("--held-out fits the cache's weights, so it needs --cache")
    keep_apart(texts, held_out)
    model, config = load(lm), CacheConfig() if cache else None
    max_words, words = parse_vocabulary(vocabulary, units)
    sentences, punctuation = read(texts, units), not no_punctuation
    if held_out:
        config = tangora.fit_cache(
            model, [read(held_out, units)], punctuation=punctuation, score_unknown=score_unknown
        )
    result = tangora.perplexity(
        model,
        sentences,
        vocabulary=model.commonest(max_words) if max_words else words,
        punctuation=punctuation,
        score_unknown=score_unknown,
        cache=config,
    )
    if result.n_unknown == result.n_tokens and not score_unknown:  # only the ends were scored
        raise tangora.TangoraError(
            "the model knows no token of this text; give the --tokenised or --characters that it "
            "was trained with, and a text in its capitals"
        )
    click.echo(result)


@lm.command()
@model_option
@click.option("-n", "n_sentences", type=POSITIVE, default=5, show_default=True, help="Sentences.")
@click.option(
    "--order",
    type=click.IntRange(min=0),
    help="0 draws all tokens alike, 1 by frequency, 2 given the last.  [default: the model's]",
)
@click.option("--max-tokens", type=POSITIVE, default=100, show_default=True, help="In a sentence.")
@click.option("--seed", type=click.IntRange(min=0), help="To draw the same text again.")
@units_options
def sample(lm: Path | None, n_sentences: int, units: str | None, **settings: Any) -> None:
    """Draw sentences from a model: Shannon's approximations to a language."""
    for sentence in tangora.sample_sentences(load(lm), n_sentences, **settings):
        click.echo(parse_units(units).join(sentence))


@lm.command()
@click.argument("history", nargs=-1)
@model_option
@click.option("-n", "n_shown", type=POSITIVE, default=10, show_default=True, help="Words to show.")
@click.option("--word", "words", multiple=True, help="Show this word, however unlikely.")
@click.option("--mid-sentence", is_flag=True, help="HISTORY does not begin its sentence.")
@units_options
def predict(
    history: tuple[str, ...],
    lm: Path | None,
    n_shown: int,
    words: tuple[str, ...],
    mid_sentence: bool,
    units: str | None,
) -> None:
    """Show the likeliest words to follow HISTORY, the beginning of a sentence."""
    model, tokens = load(lm), parse_units(units).history(" ".join(history))
    if strangers := [token for token in (*tokens, *words) if token not in model.ids]:
        note(f"Warning: outside the vocabulary: {' '.join(strangers)}")
    probs = tangora.predict_next(model, tokens[1:] if mid_sentence else tokens)
    for word in words or islice(filter(probs.get, probs), n_shown):
        click.echo(f"{probs.get(word, 0):<10.4g}{word}")


@lm.command()
@click.argument("models", metavar="MODEL MODEL...", nargs=-1, required=True, type=PATH)
@output_option
@force_option
@click.option("--weights", callback=parse_weights, help="One for each model: 0.7,0.3.")
@held_out_option
@test_option
@click.option(
    "--sharpness",
    type=click.FloatRange(0, 1),
    default=0.0,
    help="How far the weights follow the history, from 0 (not at all) to 1 (by Bayes' rule).",
)
@units_options
def mix(
    models: Paths,
    output: Path,
    force: bool,
    held_out: Paths,
    test: Paths,
    units: str | None,
    **settings: Any,
) -> None:
    """Interpolate models, with --weights or with those that fit --held-out text.

    A MODEL is of any kind that --lm takes, or the word `shipped`.
    """
    if len(models) < 2:
        raise tangora.TangoraError("give at least two models to mix")
    protect_inputs(output, [*models, *held_out, *test])
    keep_apart(held_out, test)
    with own_outputs(output, force):
        fitted, measured = read(held_out, units), read(test, units)
        model, mixture = tangora.mix_language_models(
            [*map(load, models)], held_out=fitted, **settings
        )
        note(f"weights: {','.join(f'{weight:.3f}' for weight in mixture.weights)}")
        save(model, output, measured)


@lm.command()
@click.argument("max_ngrams", type=POSITIVE)
@model_option
@output_option
@force_option
@test_option
@units_options
def prune(
    max_ngrams: int, lm: Path | None, output: Path, force: bool, test: Paths, units: str | None
) -> None:
    """Keep the MAX_NGRAMS n-grams whose loss would change a model most, and every word."""
    protect_inputs(output, [lm or "", *test])
    with own_outputs(output, force):
        measured = read(test, units)
        save(tangora.prune_language_model(load(lm), max_ngrams), output, measured)


@lm.command()
@click.argument("model", type=PATH)
@click.option("-n", "n_shown", type=POSITIVE, help="Words to show of each.  [default: all]")
def classes(model: Path, n_shown: int | None) -> None:
    """List the classes of a MODEL from `train --classes`, with their commonest words first."""
    from tangora.language.counting.classes import ClassModel

    if not isinstance(loaded := load(model), ClassModel):
        raise tangora.TangoraError(f"{model}: this model has no classes; train with --classes")
    for name, words in loaded.members():
        click.echo(f"{name}\t{' '.join(islice(words, n_shown))}")


@lm.command()
@click.argument("model", type=PATH)
@click.argument("words", metavar="[WORD]...", nargs=-1)
@click.option("-n", "n_shown", type=POSITIVE, default=8, show_default=True, help="Of each word.")
def neighbours(model: Path, words: tuple[str, ...], n_shown: int) -> None:
    """List the words whose vectors in a network are nearest each WORD's, or every word's."""
    from tangora.language.neural.model import NeuralModel

    if not isinstance(loaded := load(model), NeuralModel):
        raise tangora.TangoraError(f"{model}: this model has no word vectors; train a network")
    for word in words or loaded.words_with_vectors:
        click.echo(f"{word}\t{' '.join(loaded.neighbours(word, n_shown))}")


@lm.command()
@click.argument("output", type=PATH)
@model_option
@force_option
def export(output: Path, lm: Path | None, force: bool) -> None:
    """Write a model to OUTPUT as ARPA text, compressed if it ends in .gz, .xz or .bz2.

    A class model's n-grams are of classes, whose words are listed in OUTPUT.classes.
    """
    from tangora.language.counting.classes import ClassModel

    model = load(lm)
    written = [output, Path(f"{output}.classes")] if isinstance(model, ClassModel) else [output]
    protect_inputs(written, lm or [])
    with own_outputs(written, force):
        tangora.export_language_model(model, output)
