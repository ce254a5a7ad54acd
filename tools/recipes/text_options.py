"""The arguments of the recipes that learn from the prepared text."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import click

from corpora import word_lists

Main = TypeVar("Main", bound=Callable[..., None])

_PATH = click.Path(exists=True, path_type=Path)
_PARAMETERS = (
    click.argument("data", type=_PATH),
    click.argument("text", type=_PATH),
    click.option("--products", type=_PATH, multiple=True, help="Names of companies or programs."),
    click.option("--reserve", type=_PATH, multiple=True, help="More sentences never to count."),
    click.option("--scowl", type=_PATH, default=word_lists.SCOWL),
)


def text_options(main: Main) -> Main:
    for parameter in reversed(_PARAMETERS):
        main = parameter(main)
    return main
