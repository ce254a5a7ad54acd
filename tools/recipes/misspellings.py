"""List the words of the shipped trigram that are slips of its authors' keys."""

from importlib.resources import files
from pathlib import Path

import click

from corpora.word_lists import scowl
from tangora.document.casing import Kind, default_casing
from tangora.language.files import default_language_model
from tangora.lexicon.dictionary import MISSPELLINGS
from tangora.storage import write_atomically


@click.command(help=__doc__)
@click.option("--scowl", "folder", type=Path, default="/usr/share/dict/scowl", show_default=True)
def main(folder: Path) -> None:
    known = files("codespell_lib").joinpath("data/dictionary.txt").read_text("utf-8")
    slips = {line.partition("->")[0] for line in known.splitlines()}
    slips -= {word.lower() for word in scowl(folder, "*", 70)}
    words = slips.intersection(default_language_model().words)
    unwanted = (word for word in words if default_casing().look_up(word)[1] is not Kind.NAME)
    write_atomically(MISSPELLINGS, "".join(f"{word}\n" for word in sorted(unwanted)).encode())


if __name__ == "__main__":
    main()
