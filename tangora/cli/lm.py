"""`tangora lm`: train, measure and export language models."""

from pathlib import Path
from typing import Literal

import click

import tangora
from tangora.cli.terminal import PATH, bar, note

_POSITIVE = click.IntRange(min=1)

_texts = click.argument("texts", metavar="TEXT...", nargs=-1, required=True, type=PATH)
_tokenised = click.option(
    "--tokenised",
    is_flag=True,
    help="Take each line for a sentence and split it at spaces, without normalising.",
)
_model = click.option(
    "--lm", type=PATH, help="A model in tangora's format or ARPA.  [default: the shipped trigram]"
)
_vocabulary = click.option(
    "--vocabulary", metavar="FILE|N", help="A word list, or the N commonest words."
)


@click.group()
def lm() -> None:
    """Train, measure and export language models."""


@lm.command()
@_texts
@click.option(
    "-o",
    "--output",
    type=PATH,
    required=True,
    help="Written as ARPA if it ends in .arpa, .lm, .gz or .xz.",
)
@click.option("--order", type=_POSITIVE, default=3, show_default=True, help="The longest n-gram.")
@click.option(
    "--smoothing",
    type=click.Choice(["kneser-ney", "jelinek-mercer"]),
    default="kneser-ney",
    show_default=True,
)
@click.option(
    "--held-out",
    type=PATH,
    multiple=True,
    help="Text that is not counted: it fits Jelinek-Mercer's weights, and is measured.",
)
@_vocabulary
@click.option("--max-ngrams", type=_POSITIVE, help="Prune the model to this size.")
@_tokenised
def train(
    texts: tuple[Path, ...],
    output: Path,
    order: int,
    smoothing: Literal["kneser-ney", "jelinek-mercer"],
    held_out: tuple[Path, ...],
    vocabulary: str | None,
    max_ngrams: int | None,
    tokenised: bool,
) -> None:
    """Train an n-gram model on TEXT: files or folders of txt, md, docx, eml or mbox."""
    tangora.protect_inputs(output, [*texts, *held_out, vocabulary or ""])
    max_words, words = _parse_vocabulary(vocabulary, tokenised)
    config = tangora.LanguageConfig(order, smoothing, max_words, max_ngrams)
    other_text = tangora.read_sentences(held_out, tokenised=tokenised)
    sentences = tangora.read_sentences(texts, tokenised=tokenised, progress=bar)
    model = tangora.train_language_model(sentences, config, vocabulary=words, held_out=other_text)
    tangora.save_language_model(model, output)
    sizes = (f"{level.stop - level.start:,} {n}-grams" for n, level in enumerate(model.levels) if n)
    note(f"{output}: {', '.join(sizes)}")
    if other_text:
        note(f"held out: {tangora.perplexity(model, other_text)}")


@lm.command()
@_texts
@_model
@_vocabulary
@click.option("--no-punctuation", is_flag=True, help="As said by someone who leaves it out.")
@_tokenised
def perplexity(
    texts: tuple[Path, ...],
    lm: Path | None,
    vocabulary: str | None,
    no_punctuation: bool,
    tokenised: bool,
) -> None:
    """Measure how well a model predicts TEXT. Lower is better."""
    model = _load(lm)
    max_words, words = _parse_vocabulary(vocabulary, tokenised)
    if max_words:
        words = model.commonest(max_words)
    sentences = tangora.read_sentences(texts, tokenised=tokenised, progress=bar)
    punctuation = not no_punctuation
    click.echo(tangora.perplexity(model, sentences, vocabulary=words, punctuation=punctuation))


@lm.command()
@click.argument("output", type=PATH)
@_model
def export(output: Path, lm: Path | None) -> None:
    """Write a model to OUTPUT as ARPA text, compressed if it ends in .gz or .xz."""
    tangora.protect_inputs(output, lm or [])
    tangora.write_arpa(_load(lm), output)


def _load(path: Path | None) -> "tangora.NgramModel":
    return tangora.load_language_model(path) if path else tangora.default_language_model()


def _parse_vocabulary(option: str | None, tokenised: bool) -> tuple[int | None, list[str] | None]:
    """A number of words, or a list of them."""
    if option is None:
        return None, None
    if option.isdecimal():
        return _POSITIVE(option), None
    listed = tangora.read_vocabulary(option)
    return None, [word.written for word in listed.values()] if tokenised else list(listed)
