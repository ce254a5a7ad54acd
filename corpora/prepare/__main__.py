"""Build the sets of DATA, each from its corpus's own home. docs/data.md describes them.

With no SET, it builds those that the manual's figures are measured on. A folder's name, such as
`text`, stands for all the sets in it. If it is stopped, the same command goes on.
"""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import click
from filelock import FileLock, Timeout

from corpora.prepare.sets import DOWNLOADS, FOR_MEASURING, SETS
from corpora.prepare.sources import ByHand
from tangora.errors import TangoraError
from tangora.storage import clear_scratch


def _chosen(_: click.Context, __: click.Parameter, names: tuple[str, ...]) -> list[str]:
    chosen = []
    for name in names:
        if not (found := [each for each in SETS if f"{each}/".startswith(f"{name.rstrip('/')}/")]):
            raise click.BadParameter(f"{name!r} is not one of {', '.join(SETS)}")
        chosen += found
    return [*dict.fromkeys(chosen or FOR_MEASURING)]


def _copies(_: click.Context, __: click.Parameter, pairs: tuple[str, ...]) -> dict[str, Path]:
    known, copies = sorted({s.name for each in SETS.values() for s in each.sources}), {}
    for name, _equals, path in (pair.partition("=") for pair in pairs):
        if name not in known or not path:
            raise click.BadParameter(f"write NAME=PATH, where NAME is one of {', '.join(known)}")
        copies[name] = Path(path).expanduser()
        if not copies[name].exists():
            raise click.BadParameter(f"{path}: no such file or folder")
    return copies


def plan(names: Iterable[str], copies: Mapping[str, Path]) -> Iterator[str]:
    """The size, licence and origin of each source."""
    n_megabytes = 0
    for source in dict.fromkeys(source for name in names for source in SETS[name].sources):
        yield f"{source.name}: about {source.megabytes:,} MB. {source.licence}."
        if copy := copies.get(source.name):
            yield f"    from {copy}"
        elif isinstance(source, ByHand):
            yield f"    to be fetched by hand from {source.url}"
        else:
            yield f"    from {source.url} ({source.pin})"
            n_megabytes += source.megabytes
    yield f"To download: about {n_megabytes:,} MB at most."


def build(data: Path, names: Iterable[str], copies: Mapping[str, Path]) -> list[str]:
    """One set's failure does not stop the others. It returns those that failed."""
    failed = []
    for name in names:
        try:
            SETS[name].prepare(data, copies)
            click.echo(f"{name}: built")
        except (TangoraError, OSError) as error:
            click.echo(f"{name}: {error}", err=True)
            failed.append(name)
    return failed


@click.command(help=__doc__, epilog=f"The sets: {', '.join(SETS)}.")
@click.argument("data", type=click.Path(file_okay=False, path_type=Path))
@click.argument("names", metavar="[SET]...", nargs=-1, callback=_chosen)
@click.option(
    "--source",
    "copies",
    metavar="NAME=PATH",
    multiple=True,
    callback=_copies,
    help="A local copy to use in place of a download: a folder, git repository or archive.",
)
@click.option("--dry-run", is_flag=True, help="State the sizes and licences, and do no more.")
def main(data: Path, names: list[str], copies: dict[str, Path], dry_run: bool) -> None:
    if present := [name for name in names if SETS[name].is_in(data)]:
        click.echo(f"Already in {data}: {', '.join(present)}.")
    if not (absent := [name for name in names if name not in present]):
        return
    click.echo("\n".join(plan(absent, copies)))
    if dry_run:
        return
    try:
        with FileLock(data / DOWNLOADS / ".lock", timeout=0):
            clear_scratch(data / DOWNLOADS)
            failed = build(data, absent, copies)
    except Timeout:
        raise click.ClickException(f"{data}: another command is building there") from None
    except OSError as error:
        raise click.ClickException(f"{data}: cannot write: {error.strerror}") from None
    if failed:
        raise click.ClickException(f"not built: {', '.join(failed)}")


if __name__ == "__main__":
    main()
