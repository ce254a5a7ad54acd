"""Whether one system is better than another, by the four tests of NIST's `sc_stats`.

Each takes the two systems' difference on some unit, and asks how often chance would give as much.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import stats

from tangora.arrays import Doubles
from tangora.errors import TangoraError
from tangora.scoring.alignment import WordPair
from tangora.scoring.counts import ErrorCounts
from tangora.scoring.report import ScoreReport

_LEVEL = 0.05
_BOUNDARY_WORDS = 2


@dataclass(frozen=True)
class Significance:
    """The outcome of one two-tailed test.

    Attributes
    ----------
    unit, n_units
        What the test takes to be independent, such as "speakers", and how many there are.
    better
        0 or 1 for the system that is better at the 95% level, or None.
    """

    test: str
    unit: str
    n_units: int
    p_value: float
    better: int | None


def compare(first: ScoreReport, second: ScoreReport) -> list[Significance]:
    """Matched pairs, McNemar, sign and Wilcoxon, for two systems scored on the same references.

    The last two compare speakers' error rates, or recordings' if there is only one speaker.
    """
    if _references(first) != _references(second):
        raise TangoraError("only systems that were scored on the same references can be compared")
    both = [(one, second.alignments[name]) for name, one in first.alignments.items()]
    segments = np.array([d for pair in both for d in _segment_differences(*pair)], np.float64)
    counts = [(ErrorCounts.of(one), ErrorCounts.of(other)) for one, other in both]
    flawed = np.array([bool(a.n_errors) - bool(b.n_errors) for a, b in counts], np.float64)

    unit = "recordings"
    if len(speakers := first.by_speaker()) > 1:
        by_name, unit = dict(zip(first.alignments, counts, strict=True)), "speakers"
        counts = [_pool([by_name[name] for name in own.alignments]) for own in speakers.values()]
    rates = np.array([(a.n_errors - b.n_errors) / a.n_words for a, b in counts if a.n_words])

    results = []
    for name, units, differences, test in (
        ("Matched pairs", "segments", segments, _matched_pairs),
        ("McNemar", "recordings", flawed, _mcnemar),
        ("Sign", unit, rates, _sign),
        ("Wilcoxon", unit, rates, _wilcoxon),
    ):
        # Ties are shared out from the side that is worse on the whole, whichever is given first.
        side = 1 if differences.sum() > 0 else -1
        excess, p_value = test(side * differences) if differences.any() else (0, 1.0)
        better = int(side * excess > 0) if p_value < _LEVEL else None
        results.append(Significance(name, units, len(differences), p_value, better))
    return results


def _references(report: ScoreReport) -> dict[str, list[str]]:
    return {
        name: [pair.reference for pair in alignment if pair.reference is not None]
        for name, alignment in report.alignments.items()
    }


def _pool(counts: Sequence[tuple[ErrorCounts, ErrorCounts]]) -> tuple[ErrorCounts, ErrorCounts]:
    first, second = zip(*counts, strict=True)
    return sum(first, ErrorCounts()), sum(second, ErrorCounts())


def _errors_by_place(alignment: Sequence[WordPair]) -> list[int]:
    """Errors at each reference word (the odd places) and in the gaps round them (the even)."""
    errors = [0]
    for pair in alignment:
        if pair.reference is None:
            errors[-1] += 1
        else:
            errors += int(not pair.correct), 0
    return errors


def _segment_differences(one: Sequence[WordPair], other: Sequence[WordPair]) -> Iterator[int]:
    """Errors are taken to be independent once both systems get two words in a row right."""
    difference, n_right = None, 0
    for place, (a, b) in enumerate(zip(*map(_errors_by_place, (one, other)), strict=True)):
        if a or b:
            difference, n_right = (difference or 0) + a - b, 0
        else:
            n_right += place % 2
        if n_right == _BOUNDARY_WORDS and difference is not None:
            yield difference
            difference = None
    if difference is not None:
        yield difference


# Each test gives its statistic's excess over what chance would give, and the p value.


def _matched_pairs(differences: Doubles) -> tuple[float, float]:
    if not np.ptp(differences):  # with no spread to measure the mean by, only the signs are left
        return _mcnemar(differences)
    return _normal(differences.mean() / stats.sem(differences))


def _mcnemar(differences: Doubles) -> tuple[float, float]:
    signs = np.sign(differences[differences != 0])
    return float(signs.sum()), float(stats.binomtest(int((signs > 0).sum()), len(signs)).pvalue)


def _sign(differences: Doubles) -> tuple[float, float]:
    return _mcnemar(_signs(differences, first_tie=-1))


def _wilcoxon(differences: Doubles) -> tuple[float, float]:
    """NIST's form. scipy's treats zeros and equal ranks otherwise, and so gives another p."""
    n, ranks = len(differences), stats.rankdata(np.abs(differences))
    signed = ranks @ _signs(differences, first_tie=1)
    return _normal(signed / np.sqrt(n * (n + 1) * (2 * n + 1) / 6))


def _signs(differences: Doubles, first_tie: int) -> Doubles:
    """Ties count for each side in turn."""
    ties = differences == 0
    return np.where(ties, -first_tie * (-1.0) ** np.cumsum(ties), np.sign(differences))


def _normal(z: float) -> tuple[float, float]:
    return z, float(2 * stats.norm.sf(abs(z)))
