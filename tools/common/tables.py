"""Figures as Markdown."""

from collections.abc import Iterable

from tangora.scoring import ScoreReport


def table(rows: Iterable[list[str]]) -> str:
    """The first row is the header."""
    header, *body = rows
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *body])


def percent(rate: float) -> str:
    return f"{100 * rate:.1f}"


def with_interval(scores: ScoreReport) -> str:
    return f"{percent(scores.counts.rate)} ({'-'.join(map(percent, scores.interval() or ()))})"
