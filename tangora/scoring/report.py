"""Scoring a set of recognized texts against what was said."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from tangora.errors import TangoraError
from tangora.scoring.alignment import WordPair, align_words
from tangora.scoring.counts import ErrorCounts
from tangora.scoring.intervals import error_interval
from tangora.scoring.layouts import TranscriptLayout
from tangora.scoring.spellings import in_full
from tangora.scoring.transcripts import read_transcripts
from tangora.text.normalise import spoken_words
from tangora.text.plain_words import plain_words


def as_spoken(text: str) -> list[str]:
    return in_full(spoken_words(text))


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
    speakers
        Who speaks in each recording, where the reference says.
    """

    alignments: Mapping[str, list[WordPair]]
    missing: tuple[str, ...] = ()
    unscored: tuple[str, ...] = ()
    speakers: Mapping[str, str] = field(default_factory=dict)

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

    def by_speaker(self) -> dict[str, "ScoreReport"]:
        """Each speaker's recordings. Those with no speaker named are under ""."""
        groups: dict[str, dict[str, list[WordPair]]] = {}
        for name, alignment in self.alignments.items():
            groups.setdefault(self.speakers.get(name, ""), {})[name] = alignment
        return {speaker: ScoreReport(group) for speaker, group in groups.items()}

    def confusions(self) -> Counter[tuple[str | None, str | None]]:
        """How often each error was made, as (said, heard). None stands for no word."""
        return Counter((pair.reference, pair.hypothesis) for pair in self.pairs if not pair.correct)


def score(
    reference: Path | str,
    hypothesis: Path | str,
    *,
    homophones: bool = False,
    as_written: bool = False,
) -> ScoreReport:
    """Score recognized text against what was said.

    Parameters
    ----------
    reference, hypothesis
        Each a text file, a folder of .txt files, a manifest, or a trn, ctm, stm or Kaldi text
        file. Two text files are compared whatever their names; otherwise transcripts are paired
        by name. Between NIST's formats, words are compared as they stand, as sclite does.
    homophones
        Count a word as correct if it shares a pronunciation with the reference word.
    as_written
        For other languages: ignore only capitals and punctuation, so that accents count.
    """
    reference, hypothesis = Path(reference), Path(hypothesis)
    said, heard = read_transcripts(reference), read_transcripts(hypothesis)
    references, hypotheses = said.by_name, heard.by_name
    layouts = {said.layout, heard.layout}
    if (
        TranscriptLayout.PLAIN in layouts
        and None not in layouts
        and len(references) == len(hypotheses) == 1
    ):
        hypotheses = dict(zip(references, hypotheses.values(), strict=True))
    if references.keys().isdisjoint(hypotheses):
        read_as = f"read as {said.layout.value}, " if said.layout else ""
        own = f" in this file of {heard.layout.value}" if heard.layout else ""
        raise TangoraError(
            f"{hypothesis}: no transcript{own} has the name of one in {reference}, "
            f"{read_as}such as {next(iter(references))!r}"
        )
    is_nists = layouts <= {TranscriptLayout.TRN, TranscriptLayout.STM, TranscriptLayout.CTM}
    report = score_texts(
        {name: transcript.text for name, transcript in references.items()},
        {name: transcript.text for name, transcript in hypotheses.items()},
        homophones=homophones,
        words_of=plain_words if as_written else _as_they_stand if is_nists else as_spoken,
    )
    return replace(report, speakers={name: t.speaker for name, t in references.items()})


def score_texts(
    references: Mapping[str, str],
    hypotheses: Mapping[str, str],
    *,
    homophones: bool = False,
    words_of: Callable[[str], list[str]] = as_spoken,
) -> ScoreReport:
    """Like `score`, for texts in memory, by name. `words_of` reads both sides."""
    alignments = {
        name: align_words(words_of(text), words_of(hypotheses.get(name, "")), homophones)
        for name, text in references.items()
    }
    return ScoreReport(
        alignments,
        missing=tuple(name for name in references if name not in hypotheses),
        unscored=tuple(name for name in hypotheses if name not in references),
    )


def _as_they_stand(text: str) -> list[str]:
    return text.lower().split()
