"""What all commands share: progress bars and common options."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TypeVar

import click

Item = TypeVar("Item")

PATH = click.Path(path_type=Path)
LOCALE = click.Choice(["en-GB", "en-US"], case_sensitive=False)

locale_option = click.option(
    "--locale",
    type=LOCALE,
    metavar="en-GB|en-US",
    help="British or American letters.  [default: the speaker's, or else the system's]",
)
jobs_option = click.option(
    "--jobs", type=click.IntRange(min=1), help="Cores to use.  [default: all]"
)
scheduler_option = click.option(
    "--scheduler", metavar="ADDRESS", help="Send the work on each recording to this Dask cluster."
)
search_option = click.option(
    "--search",
    type=click.Choice(["beam", "stack"]),
    default="beam",
    show_default=True,
    help="Stack is Tangora's own, and needs a pause after every word.",
)
speaker_option = click.option("--speaker", metavar="NAME", help="Someone who has enrolled.")


def bar(items: Iterable[Item], desc: str, total: int | None, /) -> Iterable[Item]:
    """A progress bar on standard error, if that is a terminal and the work takes a while."""
    if not (sys.stderr and sys.stderr.isatty()):
        return items
    from tqdm import tqdm  # a script's many short runs start sooner without

    return tqdm(items, desc, total, leave=False, delay=0.5)


def note(message: object) -> None:
    """Say something that is not the command's result."""
    click.echo(message, err=True)
