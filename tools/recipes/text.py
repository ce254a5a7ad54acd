"""Clean the text that the trigram and the capitals are trained on, and drop reserved sentences.

    python -m tools.recipes.text DATA TEXT [--reserve PATH]...

For each source it writes TEXT/NAME.spoken.txt: a sentence a line, as spoken tokens with their
capitals. The three wider sources also get NAME.written.txt, with their figures and marks.
"""

from collections.abc import Iterable
from pathlib import Path

import click

from corpora import wider_text, word_lists
from corpora.prepare.sets import require
from corpora.reserved import RESERVED_SETS, Reserved, read_reserved
from corpora.text import SOURCES, read_documents
from tangora.text.normalise import cased_sentences
from tools.common.bench import data_command

_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
_WIDER_FOLDERS = ("dialogues", "maildir", "wikipedia")


def write_wider(name: str, found: Iterable[str], reserved: Reserved, folder: Path) -> None:
    """Each sentence counts once: mail quotes itself, and the dialogues began as templates."""
    n_kept = n_dropped = 0
    with (
        (folder / f"{name}.written.txt").open("w", encoding="utf-8") as written,
        (folder / f"{name}.spoken.txt").open("w", encoding="utf-8") as spoken,
    ):
        for sentence in dict.fromkeys(found):
            said = list(cased_sentences(sentence))
            if any(map(reserved.is_echoed_in, said)):
                n_dropped += 1
                continue
            n_kept += 1
            written.write(sentence + "\n")
            spoken.writelines(" ".join(part) + "\n" for part in said)
    click.echo(f"{name}: kept {n_kept:,} sentences, and dropped {n_dropped:,} as reserved")


@data_command
@click.argument("text", type=click.Path(file_okay=False, path_type=Path))
@click.option("--reserve", type=click.Path(exists=True, path_type=Path), multiple=True)
@click.option("--scowl", type=_FOLDER, default=word_lists.SCOWL)
def main(data: Path, text: Path, reserve: tuple[Path, ...], scowl: Path) -> None:
    require(data, *_WIDER_FOLDERS, *RESERVED_SETS)
    text.mkdir(parents=True, exist_ok=True)
    reserved = read_reserved(data, reserve)
    ordinary, names = word_lists.ordinary_words(scowl), word_lists.common_personal_names()
    anonymous = wider_text.mailboxes(data / "maildir", "inbox", ordinary, names)
    write_wider("dialogues", wider_text.dialogues(data / "dialogues"), reserved, text)
    write_wider("inboxes", anonymous, reserved, text)
    write_wider("wikipedia", wider_text.wikipedia(data / "wikipedia"), reserved, text)
    for source in SOURCES:
        documents = read_documents(data, source, "train")
        said = (sentence for document in documents for sentence in cased_sentences(document.text))
        lines = (" ".join(sentence) + "\n" for sentence in said if sentence not in reserved)
        (text / f"{source}.spoken.txt").write_text("".join(lines), "utf-8")


if __name__ == "__main__":
    main()
