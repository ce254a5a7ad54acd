"""What the commands of `tangora lm` share: options, and the texts and models that they name."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import combinations, product
from pathlib import Path
from typing import TypeVar

import click

import tangora
from tangora.cli.terminal import PATH, bar, note

Command = TypeVar("Command", bound=Callable[..., None])
Paths = tuple[Path, ...]

POSITIVE = click.IntRange(min=1)
_N_TELLING_WORDS = 100


def parse_weights(_: click.Context, __: click.Parameter, text: str | None) -> tuple[float, ...]:
    try:
        return tuple(float(Fraction(weight)) for weight in text.split(",")) if text else ()
    except (ValueError, ZeroDivisionError, OverflowError):
        raise click.BadParameter("give numbers with commas between, as in 1/2,0.3,0.2") from None


def units_options(command: Command) -> Command:
    """Two flags that choose one `tangora.Units`, which is too slow to load for `--help`."""
    for name, meaning in (
        ("characters", "Take each line for a sentence, and each character for a token."),
        ("tokenised", "Take each line for a sentence and split it at spaces, without normalising."),
    ):
        command = click.option(f"--{name}", "units", flag_value=name, help=meaning)(command)
    return command


texts_argument = click.argument("texts", metavar="TEXT...", nargs=-1, required=True, type=PATH)
model_option = click.option(
    "--lm",
    type=PATH,
    help="A model's file, or a Hugging Face model as hf:NAME or a folder.  "
    "[default: the shipped trigram]",
)
output_option = click.option(
    "-o",
    "--output",
    type=PATH,
    required=True,
    help="Written as ARPA if it ends in .arpa, .lm, .gz, .xz or .bz2.",
)
vocabulary_option = click.option(
    "--vocabulary", metavar="FILE|N", help="A word list, or the N commonest words."
)
held_out_option = click.option(
    "--held-out",
    type=PATH,
    multiple=True,
    help="Other text, which only fits weights or picks an epoch.",
)
test_option = click.option(
    "--test", type=PATH, multiple=True, help="Other text, which is only measured."
)


def load(path: Path | None) -> "tangora.LanguageModel":
    return tangora.load_any_language_model(path) if path else tangora.default_language_model()


def save(model: "tangora.LanguageModel", output: Path, test: Sequence[list[str]]) -> None:
    from tangora.language.counting.classes import ClassModel
    from tangora.language.counting.model import NgramModel

    tangora.save_language_model(model, output)
    parts = [p.ngrams for p in model.parts] if isinstance(model, ClassModel) else [model]
    for table in (part for part in parts if isinstance(part, NgramModel)):
        sizes = (f"{at.stop - at.start:,} {n}-grams" for n, at in enumerate(table.levels) if n)
        note(f"{output}: {', '.join(sizes)}")
    if test:
        click.echo(tangora.perplexity(model, test))


def parse_units(units: str | None) -> "tangora.Units":
    return tangora.Units(units or "spoken")


def read(paths: Paths, units: str | None) -> Sequence[list[str]]:
    if not paths:
        return []
    text = parse_units(units).read(paths, progress=bar)
    telling = [word for word in text.words[:_N_TELLING_WORDS] if word.isalpha()]
    if not units and 2 * sum(map(str.isascii, telling)) < len(telling):
        note(f"Warning: {paths[0]}: read as English; give --tokenised or --characters if it is not")
    return text


def keep_apart(*roles: Paths) -> None:
    """A text that gave counts or weights would flatter the model."""
    for role, other_role in combinations(roles, 2):
        for one, other in product(role, other_role):
            a, b = one.resolve(), other.resolve()
            if a.is_relative_to(b) or b.is_relative_to(a):
                raise tangora.TangoraError(
                    f"{other}: overlaps {one}; counts, weights and tests need separate texts"
                )


def parse_vocabulary(option: str | None, units: str | None) -> tuple[int | None, list[str] | None]:
    """A number of words, or a list of them."""
    from tangora.profile.words import read_vocabulary

    if option is None:
        return None, None
    if option.isdecimal():
        return POSITIVE(option), None
    if units:
        return None, list(tangora.Units.TOKENISED.read(option).words)
    return None, list(read_vocabulary(option))
