"""`tangora format`, `tangora locale` and `tangora replacements`."""

import sys
from pathlib import Path

import click

import tangora
from tangora.cli.outputs import force_option, own_outputs
from tangora.cli.terminal import LOCALE, PATH, locale_option, note, speaker_option
from tangora.document.writers import format_for
from tangora.textfiles import decode_text, read_text

_TEXT = click.Path(path_type=Path, allow_dash=True)


@click.command("format")
@click.argument("file", type=_TEXT, default="-")
@locale_option
@speaker_option
@click.option("--style", type=click.Choice(["clean", "verbatim"]), default="clean")
@click.option("-o", "--output", type=PATH, help="A file, in its extension's format.")
@force_option
def format_typed(
    file: Path,
    locale: str | None,
    speaker: str | None,
    style: str,
    output: Path | None,
    force: bool,
) -> None:
    """Turn the spoken words typed in FILE, or on standard input, into the letter.

    Whatever is in doubt is listed on standard error, with its alternatives.
    """
    if output and output.exists() and file.exists() and output.samefile(file):
        raise click.UsageError(f"{output} is the input; write elsewhere")
    letter = tangora.format_text(_read(file), speaker=speaker, locale=locale, style=style)
    if output:
        with own_outputs(output, force):
            tangora.save_letter(letter, output, format_for(output), file.stem)
    else:
        click.echo(tangora.render(letter), nl=False)
    for piece in letter.pieces:
        if piece.alternatives:
            note(f"Doubtful: {'  or  '.join([piece.text, *piece.alternatives])}")


@click.command()
@click.argument("name", metavar="[en-GB|en-US]", type=LOCALE, required=False)
@speaker_option
def locale(name: str | None, speaker: str | None) -> None:
    """Show or set whether letters are British or American. Without --speaker, for everyone."""
    if name:
        tangora.set_locale(name, speaker=speaker)
    click.echo(tangora.get_locale(speaker))


@click.group()
def replacements() -> None:
    """Keep phrases that stand for any text. Without --speaker, they serve everyone."""


@replacements.command()
@click.argument("phrase")
@click.argument("text", required=False)
@click.option("--file", type=_TEXT, help='Take the text from this file, or "-".')
@speaker_option
def add(phrase: str, text: str | None, file: Path | None, speaker: str | None) -> None:
    """Write TEXT whenever PHRASE is said."""
    if (text is None) == (file is None):
        raise click.UsageError("give either TEXT or --file")
    text = _read(file).removesuffix("\n") if file else text
    note(f'Say "{tangora.add_replacement(phrase, text or "", speaker=speaker)}".')


@replacements.command("list")
@speaker_option
def list_replacements(speaker: str | None) -> None:
    """Print each phrase, with its text indented below."""
    for phrase, text in tangora.list_replacements(speaker).items():
        click.echo("\n    ".join([phrase, *text.split("\n")]))


@replacements.command()
@click.argument("phrase")
@speaker_option
def remove(phrase: str, speaker: str | None) -> None:
    """Forget PHRASE."""
    tangora.remove_replacement(phrase, speaker=speaker)


def _read(file: Path) -> str:
    is_input = str(file) == "-"
    return decode_text(sys.stdin.buffer.read(), "standard input") if is_input else read_text(file)
