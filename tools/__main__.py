"""List the tools. Their source is read, not imported, since many need an extra."""

import ast
from collections.abc import Iterator
from pathlib import Path

import click

_ROOT = Path(__file__).parents[1]
GROUPS = ("recipes", "benchmarks", "replication")


def summary(source: Path) -> str:
    """The first line of a module's docstring."""
    docstring = ast.get_docstring(ast.parse(source.read_bytes())) or ""
    return docstring.partition("\n")[0]


def commands(group: str) -> Iterator[tuple[str, str]]:
    """The name and the summary of each module of `group` that can be run."""
    for source in sorted((_ROOT / "tools" / group).rglob("*.py")):
        if b'if __name__ == "__main__":' in source.read_bytes():
            module = ".".join(source.relative_to(_ROOT).with_suffix("").parts)
            yield module.removesuffix(".__main__"), summary(source)


@click.command()
def main() -> None:
    """List the recipes, benchmarks and replications."""
    listing = click.HelpFormatter()
    listing.write_text("Run each as `python -m NAME --help`. Start with docs/data.md.")
    for group in GROUPS:
        with listing.section(summary(_ROOT / "tools" / group / "__init__.py").rstrip(".")):
            listing.write_dl(list(commands(group)), col_max=40)
    click.echo(listing.getvalue(), nl=False)


if __name__ == "__main__":
    main()
