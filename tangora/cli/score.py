"""`tangora score`"""

from collections.abc import Sequence
from pathlib import Path

import click

import tangora
from tangora.cli.terminal import PATH, note

_N_NAMES_SHOWN = 10


@click.command()
@click.argument("reference", type=PATH)
@click.argument("hypothesis", type=PATH)
@click.option("--homophones", is_flag=True, help="Count a word that sounds the same as right.")
def score(reference: Path, hypothesis: Path, homophones: bool) -> None:
    """Measure the word error rate of HYPOTHESIS against REFERENCE.

    Each is a text file, a folder of .txt files or a .tsv manifest; recordings are paired by
    name. Capitals and punctuation are ignored, and numbers are read as words.
    """
    report = tangora.score(reference, hypothesis, homophones=homophones)
    if report.missing:
        _warn(f"{hypothesis}: missing, so counted as deleted", report.missing)
    if report.unscored:
        _warn(f"{reference}: no reference, so not scored", report.unscored)

    counts, interval = report.counts, report.interval()
    if interval:
        low, high = interval
        click.echo(f"Word error rate: {counts.rate:.2%} (95% interval {low:.2%} to {high:.2%})")
    else:
        click.echo("Word error rate: undefined, since the reference has no words")
    click.echo(f"Recordings:      {len(report.alignments)}")
    click.echo(f"Reference words: {counts.n_words}")
    click.echo(f"Errors:          {counts.n_errors}")
    click.echo(f"  substitutions: {counts.n_substituted}")
    click.echo(f"  deletions:     {counts.n_deleted}")
    click.echo(f"  insertions:    {counts.n_inserted}")


def _warn(problem: str, names: Sequence[str]) -> None:
    shown = ", ".join(names[:_N_NAMES_SHOWN])
    others = f" and {len(names) - _N_NAMES_SHOWN} more" if len(names) > _N_NAMES_SHOWN else ""
    note(f"Warning: {problem}: {shown}{others}")
