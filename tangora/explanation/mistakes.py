"""Where the words that were heard differ from those that were said, and why the right ones lost."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import pairwise

from tangora.explanation.rescoring import Margin, Substituter
from tangora.recognition.confidence import Evidence
from tangora.scoring.alignment import align_words
from tangora.scoring.spellings import in_full

_NEAR_TIE = 1.0


class Cause(StrEnum):
    VOCABULARY = "not in the vocabulary"
    PRUNED = "pruned"
    SOUND = "outscored on sound"
    LANGUAGE = "outscored on language"


@dataclass(frozen=True)
class Mistake:
    """A run of errors between two right words: `said`, where the words at `places` were heard.

    `margin` is that of the right words, unless some of them are `unknown` to the vocabulary.
    """

    places: range
    said: tuple[str, ...]
    cause: Cause
    margin: Margin | None = None
    unknown: tuple[str, ...] = ()


def find_mistakes(
    substituter: Substituter, evidence: Sequence[Evidence], reference: Sequence[str]
) -> Iterator[Mistake]:
    heard = [substituter.space.entries[entry].spoken for entry in substituter.heard]
    for places, said in _runs_of_errors(heard, reference):
        choices = substituter.spell(said)
        if not all(choices):
            unknown = tuple(word for word in said if word not in substituter.entries_by_sound)
            yield Mistake(places, said, Cause.VOCABULARY, unknown=unknown)
            continue
        margin = substituter.margin(places.start, places.stop, choices)
        # The search pools frames and this does not, so the lattice settles a near tie.
        was_weighed = len(places) == 1 and " ".join(said) in evidence[places.start].rivals
        if sum(margin) > (_NEAR_TIE if was_weighed else 0):
            cause = Cause.PRUNED
        else:
            cause = Cause.SOUND if margin.sound < margin.language else Cause.LANGUAGE
        yield Mistake(places, said, cause, margin)


def _runs_of_errors(
    heard: Sequence[str], reference: Sequence[str]
) -> Iterator[tuple[range, tuple[str, ...]]]:
    """A phrase that was heard as one entry is right only if all of it is."""
    owners = [place for place, word in enumerate(reference) for _ in in_full([word])]
    matches, n_said = [], 0  # for each word heard, its place among `owners` if it is right
    for pair in align_words(in_full(reference), in_full(heard)):
        if pair.hypothesis is not None:
            matches.append(n_said if pair.correct else -2)
        n_said += pair.reference is not None
    right, first = [(-1, 0, 0)], 0  # a place, and the words of the reference that it covers
    for place, phrase in enumerate(heard):
        own = matches[first : (first := first + len(in_full([phrase])))]
        if own[0] >= 0 and own == list(range(own[0], own[0] + len(own))):
            right.append((place, owners[own[0]], owners[own[-1]] + 1))
    right.append((len(heard), len(reference), len(reference)))
    for (before, _, start), (after, end, _) in pairwise(right):
        if after > before + 1 or end > start:
            yield range(before + 1, after), tuple(reference[start:end])
