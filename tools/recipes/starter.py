"""Train the starter model: `python -m tools.recipes.starter DATA WORK`.

It is seeded, and resumes from WORK if it is stopped.
"""

import logging
from pathlib import Path

import click

import tangora
from corpora.speech import starter_corpus
from tangora.cli.terminal import bar
from tangora.model import STARTER
from tools.recipes.synthetic_words import synthetic_words


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("work", type=click.Path(file_okay=False, path_type=Path))
@click.option("--output", type=click.Path(path_type=Path), default=STARTER)
@click.option("--jobs", type=click.IntRange(min=1))
def main(data: Path, work: Path, output: Path, jobs: int | None) -> None:
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("tangora").setLevel(logging.INFO)
    corpus = starter_corpus(data) + synthetic_words(work, bar)
    tangora.train(corpus, work, jobs=jobs, progress=bar).save(output)


if __name__ == "__main__":
    main()
