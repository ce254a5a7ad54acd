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
@click.argument("rival", type=PATH, required=False)
@click.option("--homophones", is_flag=True, help="Count a word that sounds the same as right.")
@click.option("--as-written", is_flag=True, help="For other languages: accents and figures count.")
@click.option("--alignments", is_flag=True, help="Show what was heard under what was said.")
@click.option(
    "--confusions",
    metavar="N",
    type=click.IntRange(min=0),
    default=0,
    help="List the N commonest errors.",
)
def score(
    reference: Path,
    hypothesis: Path,
    rival: Path | None,
    homophones: bool,
    as_written: bool,
    alignments: bool,
    confusions: int,
) -> None:
    """Measure the word error rate of HYPOTHESIS against REFERENCE.

    Each is a text file, a folder of .txt files, a manifest, a standard corpus, or a trn, ctm, stm
    or Kaldi text file; recordings are paired by name. Capitals and punctuation are ignored, and
    numbers are read as words; but between NIST's formats words are taken as they stand, as sclite
    takes them. If the reference has spoken marks, such as "comma", transcribe with --format words.

    RIVAL is a second system's output: four tests then say whether either is better.
    """
    from tangora.scoring.printing import describe_comparison, describe_score

    systems = [hypothesis, rival] if rival else [hypothesis]
    reports = [
        tangora.score(reference, system, homophones=homophones, as_written=as_written)
        for system in systems
    ]
    tests = tangora.compare(*reports) if rival else []
    for system, report in zip(systems, reports, strict=True):
        if report.missing:
            _warn(f"{system}: missing, so counted as deleted", report.missing)
        if report.unscored:
            _warn(f"{reference}: no reference, so not scored", report.unscored)
        text = describe_score(report, with_alignments=alignments, n_confusions=confusions)
        click.echo(f"{system}\n{text}\n" if rival else text)
    if tests:
        click.echo(describe_comparison(tests, list(map(str, systems))))


def _warn(problem: str, names: Sequence[str]) -> None:
    shown = ", ".join(names[:_N_NAMES_SHOWN])
    others = f" and {len(names) - _N_NAMES_SHOWN} more" if len(names) > _N_NAMES_SHOWN else ""
    note(f"Warning: {problem}: {shown}{others}")
