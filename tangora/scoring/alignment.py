"""Which recognized word stands for which word that was said."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import kaldialign

from tangora.errors import TangoraError
from tangora.scoring.cutting import pieces
from tangora.scoring.homophones import sound_alike, sound_classes

_GAP = -1
# kaldialign's table of every word against every other takes 1.6 GB at this length.
_MAX_WORDS = 20_000


@dataclass(frozen=True)
class WordPair:
    """One column of an alignment. An insertion has no reference, a deletion no hypothesis."""

    reference: str | None
    hypothesis: str | None
    correct: bool


def align_words(
    reference: Sequence[str], hypothesis: Sequence[str], homophones: bool = False
) -> list[WordPair]:
    """Align at the least cost by NIST's weights: 4 a substitution, 3 a deletion or insertion.

    Parameters
    ----------
    reference, hypothesis
        The words that were said and those that were recognized, both normalised.
    homophones
        Count a word as correct if it shares a pronunciation with the reference word.
    """
    words = list(dict.fromkeys([*reference, *hypothesis]))
    classes = sound_classes(words) if homophones else range(len(words))
    label = dict(zip(words, classes, strict=True))
    columns = _columns([label[word] for word in reference], [label[word] for word in hypothesis])
    said, heard = iter(reference), iter(hypothesis)
    pairs = []
    for said_label, heard_label in columns:
        if said_label == _GAP:
            pairs.append(WordPair(None, next(heard), correct=False))
        elif heard_label == _GAP:
            pairs.append(WordPair(next(said), None, correct=False))
        else:
            # A class is only a guide: "read" puts "red" and "reed" in one, yet they differ.
            one, other = next(said), next(heard)
            correct = one == other or (homophones and sound_alike(one, other))
            pairs.append(WordPair(one, other, correct))
    return pairs


def _columns(reference: list[int], hypothesis: list[int]) -> Iterator[tuple[int, int]]:
    for in_reference, in_hypothesis in pieces(reference, hypothesis):
        said, heard = reference[in_reference], hypothesis[in_hypothesis]
        if len(said) * len(heard) > _MAX_WORDS**2:
            raise TangoraError(f"over {_MAX_WORDS:,} words in a row differ too much to be aligned")
        yield from kaldialign.align(said, heard, _GAP, sclite_mode=True)
