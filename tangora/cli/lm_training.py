"""`tangora lm train`: one command for every kind of model."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import click

import tangora
from tangora.cli.lm_options import (
    POSITIVE,
    Paths,
    held_out_option,
    keep_apart,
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
from tangora.cli.outputs import force_option, own_outputs
from tangora.cli.terminal import PATH, bar, note
from tangora.paths import protect_inputs

_SMOOTHINGS = ["kneser-ney", "jelinek-mercer", "katz", "add-one", "relative-frequency"]
_SIZES = ("width", "hidden", "layers", "order", "heads", "window")
_SCHEDULE = ("epochs", "dropout", "learning_rate", "shortlist", "seed", "checkpoint", "held_out")


class _Inputs(NamedTuple):
    """What every kind of model is trained from."""

    kind: str
    texts: Paths
    output: Path
    units: str | None
    max_words: int | None
    words: list[str] | None


def _train_ngrams(
    inputs: _Inputs,
    classes: int = 0,
    held_out: Paths = (),
    no_markers: bool = False,
    **settings: Any,
) -> "tangora.LanguageModel":
    config = tangora.LanguageConfig(max_words=inputs.max_words, markers=not no_markers, **settings)
    if held_out and (config.smoothing != "jelinek-mercer" or config.weights):
        raise tangora.TangoraError("this smoothing has no weights to fit; --test measures a text")
    text, fitted = read(inputs.texts, inputs.units), read(held_out, inputs.units)
    if classes:
        return tangora.train_class_model(
            text, classes, config, vocabulary=inputs.words, held_out=fitted
        )
    return tangora.train_language_model(text, config, vocabulary=inputs.words, held_out=fitted)


def _train_structured(inputs: _Inputs, **settings: Any) -> "tangora.LanguageModel":
    from tangora.language.files import check_model_path
    from tangora.text.conllu import is_treebank

    check_model_path(inputs.output, "structured model")
    config = tangora.StructuredConfig(max_words=inputs.max_words, **settings)
    prose = tuple(path for path in inputs.texts if not is_treebank(path))
    trees = parse_units(inputs.units).read_trees(path for path in inputs.texts if path not in prose)
    unparsed = read(prose, inputs.units) if trees else ()
    return tangora.train_structured_model(
        trees, config, vocabulary=inputs.words, unparsed=unparsed, progress=bar
    )


def _train_network(
    inputs: _Inputs, held_out: Paths = (), checkpoint: Path | None = None, **settings: Any
) -> "tangora.LanguageModel":
    from tangora.language.files import check_model_path
    from tangora.language.neural.networks import network_named

    check_model_path(inputs.output, "network")
    if checkpoint and checkpoint.resolve() == inputs.output.resolve():
        raise tangora.TangoraError(f"{checkpoint}: the checkpoint and the model need a file each")
    sizes = {name: settings.pop(name) for name in _SIZES if name in settings}
    network = network_named(inputs.kind, **sizes)
    config = tangora.TrainingConfig(max_words=inputs.max_words, **settings)
    return tangora.train_network(
        read(inputs.texts, inputs.units),
        network,
        config,
        vocabulary=inputs.words,
        held_out=read(held_out, inputs.units),
        checkpoint=checkpoint,
        report=note,
        progress=bar,
    )


class _Recipe(NamedTuple):
    """`train` is given those of its `options` that the user gave. Any other is refused."""

    train: Callable[..., "tangora.LanguageModel"]
    options: tuple[str, ...]


_NETWORK = ("width", "hidden", "layers", *_SCHEDULE)
_RECIPES = {
    "ngram": _Recipe(
        _train_ngrams,
        ("order", "smoothing", "weights", "classes", "max_ngrams", "no_markers", "held_out"),
    ),
    "structured": _Recipe(_train_structured, ("n_parses",)),
    "feed-forward": _Recipe(_train_network, (*_NETWORK, "order")),
    "rnn": _Recipe(_train_network, _NETWORK),
    "lstm": _Recipe(_train_network, _NETWORK),
    "transformer": _Recipe(_train_network, (*_NETWORK, "heads", "window")),
}


@click.command()
@texts_argument
@output_option
@force_option
@click.option("--model", type=click.Choice(list(_RECIPES)), default="ngram", show_default=True)
@held_out_option
@test_option
@vocabulary_option
@units_options
@click.option("--order", type=POSITIVE, help="The longest n-gram.  [default: 3; feed-forward: 5]")
@click.option("--smoothing", type=click.Choice(_SMOOTHINGS), help="[default: kneser-ney]")
@click.option(
    "--weights", callback=parse_weights, help="Jelinek-Mercer's, longest first: 0.5,0.3,0.2."
)
@click.option("--classes", type=POSITIVE, help="Cluster the words into this many classes.")
@click.option("--max-ngrams", type=POSITIVE, help="Prune the model to this size.")
@click.option("--no-markers", is_flag=True, help="Count no sentence's beginning or end.")
@click.option("--n-parses", type=POSITIVE, help="Structured: partial parses kept.  [default: 16]")
@click.option("--width", type=POSITIVE, help="Networks: the length of a word's vector.")
@click.option("--hidden", type=POSITIVE, help="Networks: units in a hidden layer.")
@click.option("--layers", type=POSITIVE, help="Networks: how many layers.")
@click.option("--heads", type=POSITIVE, help="Transformer: heads of attention.")
@click.option("--window", type=POSITIVE, help="Transformer: tokens that a layer attends to.")
@click.option("--shortlist", type=POSITIVE, help="Networks: words with vectors of their own.")
@click.option("--epochs", type=POSITIVE, help="Networks: passes over the text.")
@click.option("--dropout", type=float, help="Networks: the share of units left out in training.")
@click.option("--learning-rate", type=float, help="Networks: at its peak.")
@click.option("--seed", type=click.IntRange(min=0), help="Networks: for all that is random.")
@click.option("--checkpoint", type=PATH, help="Networks: save progress here, and resume from it.")
def train(
    texts: Paths,
    output: Path,
    force: bool,
    model: str,
    test: Paths,
    vocabulary: str | None,
    units: str | None,
    **options: Any,
) -> None:
    """Train a model on TEXT: documents, mail or folders of them; or conllu files."""
    source = click.get_current_context().get_parameter_source
    given = {
        k: v for k, v in options.items() if source(k) is not click.core.ParameterSource.DEFAULT
    }
    if strays := [name for name in given if name not in _RECIPES[model].options]:
        raise tangora.TangoraError(f"--{strays[0].replace('_', '-')} is not for --model {model}")
    protect_inputs(output, [*texts, *options["held_out"], *test, vocabulary or ""])
    keep_apart(texts, options["held_out"], test)
    inputs = _Inputs(model, texts, output, units, *parse_vocabulary(vocabulary, units))
    with own_outputs(output, force):
        measured = read(test, units)
        save(_RECIPES[model].train(inputs, **given), output, measured)
