"""Scores as text for a terminal."""

import unicodedata
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from tangora.scoring.alignment import WordPair
from tangora.scoring.counts import ErrorCounts
from tangora.scoring.report import ScoreReport

if TYPE_CHECKING:  # scipy.stats takes a second to load
    from tangora.scoring.significance import Significance

_LINE_WIDTH = 80
_NO_WORD = "***"


def describe_score(
    report: ScoreReport, *, with_alignments: bool = False, n_confusions: int = 0
) -> str:
    """The totals, each speaker's if there are several, and the details that are asked for."""
    parts = [_totals(report)]
    if len(speakers := report.by_speaker()) > 1:
        parts.append(_speakers(speakers))
    if confusions := report.confusions().most_common(n_confusions):
        rows = [(said or _NO_WORD, heard or _NO_WORD, str(n)) for (said, heard), n in confusions]
        parts.append(_table([("Said", "Heard", "Times"), *rows], n_labels=2))
    if with_alignments:
        parts += (_alignment(name, pairs) for name, pairs in report.alignments.items())
    return "\n\n".join(parts)


def describe_comparison(tests: Sequence["Significance"], names: Sequence[str]) -> str:
    """What `compare` found of the two systems that have these names."""
    rows = [("Test", "On", "Better at the 95% level", "p")]
    for test in tests:
        better = "neither" if test.better is None else names[test.better]
        p_value = "<0.001" if test.p_value < 0.001 else f"{test.p_value:.3f}"
        units = test.unit.removesuffix("s") if test.n_units == 1 else test.unit
        rows.append((test.test, f"{test.n_units} {units}", better, p_value))
    return _table(rows, n_labels=3)


def _totals(report: ScoreReport) -> str:
    counts, interval = report.counts, _interval(report)
    rate = f"{counts.rate:.2%} (95% interval {interval})"
    return (
        f"Word error rate: {rate if interval else 'undefined, since the reference has no words'}\n"
        f"Recordings:      {len(report.alignments)}, {_n_flawed(report)} with errors\n"
        f"Reference words: {counts.n_words}, {counts.n_correct} correct\n"
        f"Errors:          {counts.n_errors}\n"
        f"  substitutions: {counts.n_substituted}\n"
        f"  deletions:     {counts.n_deleted}\n"
        f"  insertions:    {counts.n_inserted}"
    )


def _interval(report: ScoreReport) -> str:
    return " to ".join(f"{bound:.2%}" for bound in report.interval() or ())


def _n_flawed(report: ScoreReport) -> int:
    return sum(ErrorCounts.of(pairs).n_errors > 0 for pairs in report.alignments.values())


def _speakers(speakers: dict[str, ScoreReport]) -> str:
    rows = ["Speaker,Recordings,With errors,Words,Correct,Sub,Del,Ins,Rate,95% interval".split(",")]
    for speaker, own in speakers.items():
        counts = own.counts
        numbers = len(own.alignments), _n_flawed(own), counts.n_words, counts.n_correct
        errors = counts.n_substituted, counts.n_deleted, counts.n_inserted
        rate = f"{counts.rate:.2%}" if counts.n_words else ""
        rows.append([speaker or "(unnamed)", *map(str, numbers + errors), rate, _interval(own)])
    return _table(rows, n_labels=1)


def _alignment(name: str, pairs: Sequence[WordPair]) -> str:
    counts = ErrorCounts.of(pairs)
    blocks = (
        _table(list(zip(("Said:", "Heard:", ""), *columns, strict=True)), len(columns) + 1, gap=" ")
        for columns in _wrapped(pairs)
    )
    return "\n".join([f"{name}: {counts.n_errors} of {counts.n_words} wrong", *blocks]).rstrip()


def _wrapped(pairs: Sequence[WordPair]) -> Iterator[list[tuple[str, str, str]]]:
    """The columns of said, heard and the kind of error, as many at a time as fit a line."""
    columns: list[tuple[str, str, str]] = []
    used = 0
    for pair in pairs:
        kind = "I" if pair.reference is None else "D" if pair.hypothesis is None else "S"
        column = pair.reference or _NO_WORD, pair.hypothesis or _NO_WORD, kind * (not pair.correct)
        width = 1 + max(map(_width, column))
        if columns and len("Heard:") + used + width > _LINE_WIDTH:
            yield columns
            columns, used = [], 0
        columns.append(column)
        used += width
    if columns:
        yield columns


def _table(rows: Sequence[Sequence[str]], n_labels: int, gap: str = "  ") -> str:
    """The first `n_labels` columns are set to the left, and the others to the right."""
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]

    def padded(column: int, cell: str) -> str:
        padding = " " * (widths[column] - _width(cell))
        return cell + padding if column < n_labels else padding + cell

    return "\n".join(gap.join(map(padded, range(len(row)), row)).rstrip() for row in rows)


def _width(text: str) -> int:
    """In a terminal's cells, of which a Chinese character takes two and an accent none."""
    shown = (character for character in text if unicodedata.category(character) != "Mn")
    return sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in shown)
