"""Pack the shipped dictionary from cmudict.dict, of github.com/cmusphinx/cmudict."""

import re
from pathlib import Path

import click

from tangora.lexicon.dictionary import CMUDICT, save_lexicon
from tangora.lexicon.phones import Baseform, parse_baseform
from tangora.textfiles import read_text

_ENTRY = re.compile(r"^([^\s(]+)\S* ([^#\n]+)", re.MULTILINE)


@click.command(help=__doc__)
@click.argument("source", type=click.Path(exists=True, path_type=Path))
def main(source: Path) -> None:
    lexicon: dict[str, list[Baseform]] = {}
    for word, phones in _ENTRY.findall(read_text(source)):
        lexicon.setdefault(word, []).append(parse_baseform(phones))
    save_lexicon(lexicon, CMUDICT)


if __name__ == "__main__":
    main()
