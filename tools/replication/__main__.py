"""Rerun published experiments, and rewrite their tables and plots in docs/replication.md.

    python -m tools.replication DATA WORK [TABLE]...

To add a table, give it a function in `_TABLES` and a pair of comments on the page.
"""

from collections.abc import Callable, Iterable
from pathlib import Path

import click

from tools.common.bench import Bench, bench_command
from tools.common.tables import table
from tools.replication import language, recognition, scoring, searching
from tools.replication.page import with_table
from tools.replication.plots import plot

_PAGE = Path(__file__).parents[2] / "docs" / "replication.md"
_TABLES: dict[str, Callable[[Bench], Iterable[list[str]]]] = {
    "vocabulary": recognition.by_vocabulary,
    "enrolment": recognition.by_enrolment,
    "front-end": recognition.by_front_end,
    "baseforms": recognition.by_baseforms,
    "language-model": recognition.by_language_model,
    "search": searching.stack_against_beam,
    "fast-match": searching.fast_match,
    "penn-treebank": language.on_penn_treebank,
    "smoothing": language.by_order_and_smoothing,
    "brown": language.on_brown,
    "brown-conditions": language.brown_conditions,
    "penn-treebank-networks": language.networks_on_penn_treebank,
    "brown-network": language.network_on_brown,
    "sctk": scoring.beside_sctk,
}
_PLOTTED = ("enrolment",)


@bench_command
@click.argument("tables", nargs=-1, type=click.Choice(list(_TABLES)))
def main(data: Path, work: Path, tables: tuple[str, ...]) -> None:
    for name in tables or _TABLES:
        markdown = table(rows := list(_TABLES[name](Bench(data, work))))
        click.echo(f"{name}\n\n{markdown}\n")
        _PAGE.write_text(with_table(_PAGE.read_text("utf-8"), name, markdown), "utf-8")
        if name in _PLOTTED:
            (_PAGE.parent / "plots" / f"{name}.svg").write_bytes(plot(rows))


if __name__ == "__main__":
    main()
