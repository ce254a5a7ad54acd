"""Scoring a set of recognized texts against what was said."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from tangora.errors import TangoraError
from tangora.scoring.alignment import WordPair, align_words
from tangora.scoring.counts import ErrorCounts
from tangora.scoring.intervals import error_interval
from tangora.scoring.transcripts import is_collection, read_transcripts
from tangora.text.normalise import spoken_words


@dataclass(frozen=True)
class ScoreReport:
    """How a set of hypotheses compares with its references.

    Attributes
    ----------
    alignments
        One for each reference, by the recording's name.
    missing
        References that had no hypothesis. All their words count as deleted.
    unscored
        Hypotheses that had no reference.
    """

    alignments: Mapping[str, list[WordPair]]
    missing: tuple[str, ...] = ()
    unscored: tuple[str, ...] = ()

    @property
    def pairs(self) -> list[WordPair]:
        """All the alignments, end to end."""
        return [pair for alignment in self.alignments.values() for pair in alignment]

    @property
    def counts(self) -> ErrorCounts:
        return ErrorCounts.of(self.pairs)

    def interval(self) -> tuple[float, float] | None:
        """A 95% interval of ``counts.rate`` by resampling distinct words, if there are any."""
        return error_interval(self.pairs)


def score(
    reference: Path | str, hypothesis: Path | str, *, homophones: bool = False
) -> ScoreReport:
    """Score recognized text against what was said.

    Parameters
    ----------
    reference, hypothesis
        Each a text file, a folder of .txt files or a .tsv manifest. Two files are compared
        whatever their names; otherwise transcripts are paired by name.
    homophones
        Count a word as correct if it shares a pronunciation with the reference word.
    """
    reference, hypothesis = Path(reference), Path(hypothesis)
    references, hypotheses = read_transcripts(reference), read_transcripts(hypothesis)
    if not is_collection(reference) and not is_collection(hypothesis):
        hypotheses = dict(zip(references, hypotheses.values(), strict=True))
    if references.keys().isdisjoint(hypotheses):
        raise TangoraError(
            f"{hypothesis}: no transcript has the name of one in {reference}, "
            f"such as {next(iter(references))!r}"
        )
    return score_texts(references, hypotheses, homophones=homophones)


def score_texts(
    references: Mapping[str, str], hypotheses: Mapping[str, str], *, homophones: bool = False
) -> ScoreReport:
    """Like `score`, for texts in memory, by name. Both sides are read as spoken words."""
    alignments = {}
    for name, text in references.items():
        said, heard = spoken_words(text), spoken_words(hypotheses.get(name, ""))
        try:
            alignments[name] = align_words(said, heard, homophones)
        except TangoraError as error:
            raise TangoraError(f"{name}: {error}; score it in parts") from None
    return ScoreReport(
        alignments,
        missing=tuple(name for name in references if name not in hypotheses),
        unscored=tuple(name for name in hypotheses if name not in references),
    )
