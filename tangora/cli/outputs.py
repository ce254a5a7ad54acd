"""How commands keep to the rule of `tangora.outputs`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from tangora import outputs
from tangora.paths import Paths

force_option = click.option(
    "--force", is_flag=True, help="Replace a file that is not this command's earlier output."
)


@contextmanager
def own_outputs(paths: Paths, force: bool, origin: str = "") -> Iterator[None]:
    """Around the work that writes `paths`, so that a refusal comes before any of it."""
    check(paths, force)
    yield
    outputs.record_outputs(paths, _command(), origin)


def check(paths: Paths, force: bool) -> None:
    if not force:
        outputs.check_replaceable(paths, _command())


def is_own(path: Path) -> bool:
    return outputs.is_replaceable(path, _command())


def _command() -> str:
    context = click.get_current_context()
    return "tangora" + context.command_path.removeprefix(context.find_root().command_path)
