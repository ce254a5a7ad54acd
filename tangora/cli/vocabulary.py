"""`tangora words` and `tangora learn`."""

from pathlib import Path

import click

import tangora
from tangora.cli.outputs import force_option
from tangora.cli.terminal import PATH, bar, note, speaker_option


@click.group()
def words() -> None:
    """Keep your own names, jargon and phrases. Without --speaker, they serve everyone."""


@words.command()
@click.argument("word")
@click.option("--sounds-like", metavar="TEXT", help='Such as "shiv awn" for Siobhan.')
@click.option("--phones", multiple=True, help='In CMUdict\'s phones, such as "SH AH0 V AO1 N".')
@click.option("--audio", type=PATH, help="A recording of the word alone.")
@speaker_option
def add(
    word: str,
    sounds_like: str | None,
    phones: tuple[str, ...],
    audio: Path | None,
    speaker: str | None,
) -> None:
    """Add WORD, as it is to be written. Its spelling alone is enough."""
    click.echo(
        tangora.add_word(word, sounds_like=sounds_like, phones=phones, audio=audio, speaker=speaker)
    )


@words.command("list")
@speaker_option
def list_words(speaker: str | None) -> None:
    """Print each word and its phones."""
    for word in tangora.list_words(speaker):
        click.echo(word)


@words.command()
@click.argument("word")
@speaker_option
def remove(word: str, speaker: str | None) -> None:
    """Forget WORD."""
    tangora.remove_word(word, speaker=speaker)


@words.command("import")
@click.argument("file", type=PATH)
@speaker_option
def import_words(file: Path, speaker: str | None) -> None:
    """Add the words in FILE: one a line, with phones after a tab if you like."""
    note(f"{len(tangora.import_words(file, speaker=speaker))} words are new or changed.")


@words.command()
@click.argument("file", type=PATH, required=False)
@speaker_option
@force_option
@click.pass_context
def export(context: click.Context, file: Path | None, speaker: str | None, force: bool) -> None:
    """Write the words to FILE, or print them, in the form that `import` reads."""
    if file:
        tangora.export_words(file, speaker=speaker, force=force)
    else:
        context.invoke(list_words, speaker=speaker)


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, type=PATH)
@speaker_option
@click.option("--undo", is_flag=True, help="Forget what the last `learn` taught.")
def learn(paths: tuple[Path, ...], speaker: str | None, undo: bool) -> None:
    """Learn your words and turns of phrase from documents, mail, or folders of them."""
    if undo == bool(paths):
        raise click.UsageError("give either documents to learn from, or --undo")
    if undo:
        note(f"Undone; {tangora.unlearn(speaker=speaker)} earlier sets of documents remain.")
    else:
        note(tangora.learn(paths, speaker=speaker, progress=bar))
